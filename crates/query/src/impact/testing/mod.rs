//! Finds the tests that can run a change, past the places where its dependents end.
//!
//! A framework calls a method of any class that is handed to it, a client follows a redirect, and
//! middleware runs for every request. None of that makes a caller worth listing, and each makes a
//! test worth running.

mod command;
mod table;

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::Arc;

use roadsign_facts::Semantics;
use roadsign_model::mentions::WordKey;
use roadsign_model::{
    Confidence, Direction, Doubt, Edge, EdgeType, FileKey, Node, NodeId, NodeKind, Relation, Role,
    Strategy, SymbolKind,
};
use rustc_hash::FxHashSet;

pub use command::commands;

use self::table::Table;
use super::Reached;
use super::spread::{dependents, is_redirect};
use crate::graph::{Graph, NodeExt, is_module};
use crate::occurrences::words;
use crate::walk::{OWNS, SENDS};

/// How many nodes are visited at the usual budget. Past that, any test may be affected.
const USUAL_VISITS: usize = 2500;

/// The tests that a change reaches, and why others may be affected too.
#[derive(Default)]
pub struct Tests {
    pub reached: Vec<Reached>,
    pub doubt: Option<Doubt>,
    /// A file of each project whose every test should be run.
    pub whole_suites: Vec<FileKey>,
}

/// How the walk came to a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    Plain,
    /// Through a redirect, which only some tests follow.
    Redirected,
    /// The module's import runs the change.
    Imported,
}

struct Walk<'g> {
    graph: &'g Graph<'g>,
    queue: VecDeque<(Reached, Way)>,
    seen: FxHashSet<(NodeId, Way)>,
    /// The requests that tests send.
    requests: OnceCell<Vec<Arc<Node>>>,
    tests: Tests,
}

/// Walks from `starts`, and from the `possible` uses of each whose name is no other symbol's.
pub fn find(graph: &Graph, starts: &[Reached], possible: &[Edge], room: usize) -> Tests {
    let (queue, seen, requests, tests) = Default::default();
    let mut walk = Walk { graph, queue, seen, requests, tests };
    starts.iter().for_each(|&start| walk.pass(start, Way::Plain));
    for &edge in possible {
        walk.reach(&Reached::start(edge.to, Relation::Changed), edge, Way::Plain);
    }
    while let Some((from, way)) = walk.queue.pop_front() {
        if walk.seen.len() > USUAL_VISITS.max(room) {
            walk.tests.doubt = Some(Doubt::AnyTest { through: None });
            break;
        }
        walk.visit(&from, way);
    }
    walk.tests
}

/// Whether an unsettled line with a symbol's name most likely means it.
pub fn is_only_namesake(graph: &Graph, node: &Node) -> bool {
    node.is(SymbolKind::is_callable) && graph.symbols_named(&node.name).len() == 1
}

/// What stands for a use that no edge accounts for.
pub fn possible_use(from: NodeId, to: NodeId, line: u32) -> Edge {
    let (strategy, confidence) = (Strategy::Receiver, Confidence::Fuzzy);
    Edge { from, edge_type: EdgeType::Calls, line, to, strategy, confidence }
}

impl Walk<'_> {
    /// Goes on from a node that is no result.
    fn pass(&mut self, next: Reached, way: Way) {
        if !self.seen.contains(&(next.node, Way::Plain)) && self.seen.insert((next.node, way)) {
            self.queue.push_back((next, way));
        }
    }

    fn add(&mut self, next: Reached, way: Way) {
        let is_test = next.relation == Relation::Test;
        if is_test && way == Way::Redirected && !self.follows_redirects(next.node.file()) {
            return;
        }
        let way = if is_test && way == Way::Redirected { Way::Plain } else { way };
        let is_new = !self.seen.contains(&(next.node, way));
        if is_test && is_new && next.node.kind() == NodeKind::Symbol {
            self.tests.reached.push(next);
        }
        self.pass(next, way);
    }

    /// Adds the node that `edge` leaves, one step beyond `from`.
    fn reach(&mut self, from: &Reached, edge: Edge, way: Way) {
        let so_far = from.edge.map_or(Confidence::Exact, |edge| edge.confidence);
        let relation =
            if self.graph.is_test(edge.from) { Relation::Test } else { Relation::Caller };
        let next = Reached {
            distance: from.distance + 1,
            edge: Some(Edge { confidence: edge.confidence.max(so_far), ..edge }),
            at: Some(edge.line),
            ..Reached::start(edge.from, relation)
        };
        self.add(next, way);
    }

    fn reach_by(&mut self, from: &Reached, edge_type: EdgeType, way: Way) {
        for (_, edge) in self.graph.edges(from.node, Direction::In, &[edge_type]) {
            self.reach(from, edge, way);
        }
    }

    fn visit(&mut self, from: &Reached, way: Way) {
        let graph = self.graph;
        if way == Way::Imported {
            return self.reach_by(from, EdgeType::Imports, way);
        }
        let Some(node) = graph.node(from.node) else { return };
        // Naming a type in another type runs nothing.
        if from.distance > 0 && node.is(|kind| kind.is_type() && kind != SymbolKind::Class) {
            return;
        }
        let users = dependents(graph, from);
        for &next in &users {
            let is_redirected = next.edge.is_some_and(|edge| is_redirect(graph, &edge));
            self.add(next, if is_redirected { Way::Redirected } else { way });
        }
        if node.id.kind() != NodeKind::Symbol {
            return;
        }
        if self.runs_everywhere(&node, from) {
            self.add_whole_suite(&node, from);
        } else if is_module(node.id) {
            let is_run = from.edge.is_some_and(|edge| edge.edge_type == EdgeType::Calls);
            if is_run && users.is_empty() {
                self.reach_by(from, EdgeType::Imports, Way::Imported);
            }
        } else {
            self.visit_symbol(&node, from, way, users.is_empty());
        }
    }

    fn visit_symbol(&mut self, node: &Node, from: &Reached, way: Way, is_unused: bool) {
        let graph = self.graph;
        if node.is(|kind| kind == SymbolKind::Class) {
            self.reach_by(from, EdgeType::Extends, way);
            if is_unused && !node.test {
                self.add_library_requests(from);
            }
            return;
        }
        if graph.count_unresolved_named(&node.name) > 0 && is_only_namesake(graph, node) {
            let family =
                |id: NodeId| Some(Semantics::of(graph.file(id.file())?.language?).rules_of);
            let own = family(node.id);
            for site in graph.unresolved_named(&node.name) {
                if family(site.owner) == own {
                    self.reach(from, possible_use(site.owner, node.id, site.line), way);
                }
            }
        }
        let is_hook =
            || graph.mentions(node.id.file()).declared(node.id).is_some_and(|it| it.is_hook);
        let is_route = graph.types_out(node.id).contains(EdgeType::Exposes);
        // Every use of a model would count, and hardly any runs its hooks.
        let is_of_model = node.symbol().is_some_and(|symbol| symbol.role == Some(Role::Entity));
        if !is_route
            && !is_of_model
            && (is_unused || node.is(|kind| kind == SymbolKind::Method) && is_hook())
            && let Some(owner) = graph.parent(node.id).filter(|&owner| !is_module(owner))
        {
            self.pass(Reached { node: owner, distance: from.distance.max(1), ..*from }, way);
        }
    }

    fn table(&self, file: FileKey) -> Option<&'static Table> {
        self.graph.file(file)?.language.map(Table::of)
    }

    fn follows_redirects(&self, file: FileKey) -> bool {
        let (text, mut marks) = (
            self.graph.text(file),
            self.table(file).into_iter().flat_map(|it| &it.follows_redirects),
        );
        marks.any(|mark| text.starting_at(1).contains(mark.as_str()))
    }

    /// Whether a framework runs it for every request or test, by its name, its decorators, its
    /// bases, or the top-level call that it was handed to.
    fn runs_everywhere(&self, node: &Node, from: &Reached) -> bool {
        let (Some(table), Some(symbol)) = (self.table(node.id.file()), node.symbol()) else {
            return false;
        };
        let is_mark = |word: &str| table.everywhere().any(|mark| mark == word);
        if is_module(node.id) {
            let is_use = from
                .edge
                .is_some_and(|edge| !self.graph.types_out(edge.to).contains(EdgeType::Exposes));
            let line = from
                .at
                .filter(|_| is_use && !node.test)
                .map(|at| self.graph.quote(node.id.file(), at));
            return line.is_some_and(|line| words(&line).any(is_mark));
        }
        let has_marked_base = || {
            let mentions = self.graph.mentions(node.id.file());
            let bases = mentions.declared(node.id).map_or(&[][..], |it| &it.library_bases);
            table.everywhere().any(|mark| bases.contains(&WordKey::of(mark)))
        };
        // A fixture's options are among its decorator's arguments.
        let has_marked_head = || {
            let text = self.graph.text(node.id.file());
            (symbol.first_line..node.line).any(|line| words(text.line(line)).any(is_mark))
        };
        let is_shared = !node.test || !table.runs(&self.graph.path(node.id.file()));
        match symbol.kind {
            SymbolKind::Class if has_marked_base() => is_shared,
            _ if is_mark(&node.name) => {
                let is_found_by_name =
                    self.graph.types_in(node.id).iter().all(|it| it != EdgeType::Calls);
                is_found_by_name && self.graph.parent(node.id).is_some_and(is_module)
            }
            _ => !symbol.annotations.is_empty() && is_shared && has_marked_head(),
        }
    }

    fn requests(&self) -> Vec<Arc<Node>> {
        let of_tests = || {
            let mut requests = self.graph.nodes_of_kind(NodeKind::Client);
            requests.retain(|request| request.test);
            requests
        };
        self.requests.get_or_init(of_tests).clone()
    }

    /// Adds the first test of each file that sends one of `requests`.
    fn add_senders(&mut self, from: &Reached, requests: impl Iterator<Item = Arc<Node>>) {
        let mut files = FxHashSet::default();
        for request in requests.filter(|request| files.insert(request.id.file())) {
            for (sender, _) in self.graph.edges(request.id, Direction::In, &OWNS) {
                let edge = possible_use(sender, from.node, request.line);
                let (strategy, confidence) = (Strategy::Framework, Confidence::Inferred);
                self.reach(from, Edge { strategy, confidence, ..edge }, Way::Plain);
            }
        }
    }

    fn add_whole_suite(&mut self, node: &Node, from: &Reached) {
        let graph = self.graph;
        let named = from.edge.filter(|_| is_module(node.id)).and_then(|edge| graph.named(edge.to));
        let through = Some(named.map_or_else(|| graph.label(node), |named| named.name));
        self.tests.doubt.get_or_insert(Doubt::AnyTest { through });
        self.tests.whole_suites.push(node.id.file());
        let service = graph.service(node.id);
        let is_served_here = |request: &Arc<Node>| {
            let mut routes =
                graph.edges(request.id, Direction::Out, &SENDS).map(|(route, _)| route);
            graph.service(routes.next().unwrap_or(request.id)) == service
        };
        if !node.test {
            self.add_senders(from, self.requests().into_iter().filter(is_served_here));
        }
    }

    /// A library serves routes of its own with the classes that it finds, as Django does with those
    /// of `admin.py`. Such a route is no node, and its path has the name of that file.
    fn add_library_requests(&mut self, from: &Reached) {
        let graph = self.graph;
        let path = graph.path(from.node.file());
        let names: Vec<_> = path.rsplit(['/', '.']).skip(1).take(2).collect();
        let is_its_own = |request: &Arc<Node>| {
            let first = request.address().and_then(|it| it.path?.split('/').nth(1));
            first.is_some_and(|first| names.contains(&first))
                && graph.edges(request.id, Direction::Out, &SENDS).next().is_none()
        };
        let mentions = graph.mentions(from.node.file());
        if mentions.declared(from.node).is_some_and(|it| !it.library_bases.is_empty()) {
            self.add_senders(from, self.requests().into_iter().filter(is_its_own));
        }
    }
}
