//! `impact`: what depends on some nodes, or on what a diff changes.

mod diff;
mod first_page;
mod spread;
mod testing;
mod ways;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use roadsign_model::{
    Affected, Body, Call, Change, Confidence, Direction, Doubt, Edge, EdgeType, Impact, Node,
    NodeId, NodeKind, Payload, Relation, Removed, SymbolKind,
};
use rustc_hash::FxHashSet;

pub use self::spread::is_redirect;
use crate::graph::{Graph, NodeExt, is_module};
use crate::possible::{Findings, Purpose, Search};
use crate::resolve::Subject;
use crate::{Outcome, page, resolve, walk};

/// How many uses away a change is followed unless the call says.
const USUAL_DEPTH: u32 = 10;
const MOST_NOTES: usize = 20;
/// How many changed symbols have their possible uses looked for, unless the budget is larger.
const USUAL_SEARCHES: usize = 60;

/// The tests' names in commands may take one part in so many of an answer.
const COMMAND_SHARE: usize = 8;

/// A node that a change reaches, before it is looked up.
#[derive(Debug, Clone, Copy)]
struct Reached {
    node: NodeId,
    relation: Relation,
    distance: u32,
    /// The edge that it was reached by, with the least confidence of the whole way.
    edge: Option<Edge>,
    /// The line of its own file that shows why, if that is not the line of its name.
    at: Option<u32>,
    dispatch: bool,
}

impl Reached {
    fn start(node: NodeId, relation: Relation) -> Self {
        Self { node, relation, distance: 0, edge: None, at: None, dispatch: false }
    }
}

/// Where a walk starts.
#[derive(Default)]
struct Origin {
    /// The nodes whose dependents are wanted, and which are no results themselves.
    seeds: Vec<NodeId>,
    /// The results that are known before the walk, which goes on from them.
    known: Vec<Reached>,
    removed: Vec<Removed>,
    doubts: Vec<Doubt>,
}

impl Origin {
    /// A diff that touches a file's imports or comments does not affect all who import it.
    fn starts(&self, graph: &Graph) -> impl Iterator<Item = Reached> {
        let seeds = self.seeds.iter().map(|&seed| Reached::start(seed, Relation::Changed));
        let spreads = |it: &&Reached| !is_module(it.node) || spread::is_run(graph, it.node);
        seeds.chain(self.known.iter().filter(spreads).copied())
    }
}

pub fn answer(graph: &Graph, call: &Call, change: &Change, depth: Option<u32>) -> Outcome {
    let search = |settled| Search { graph, purpose: Purpose::Dependents, matcher: None, settled };
    let mut of_word = None;
    let (subjects, mut origin) = match change {
        Change::Ids(ids) => match resolve::nodes_or_word(graph, call, ids)? {
            Subject::Nodes(subjects) => {
                let seeds = subjects.iter().flat_map(|it| with_members(graph, it)).collect();
                (subjects, Origin { seeds, ..Origin::default() })
            }
            Subject::Word(word) => {
                of_word =
                    Some(resolve::lines_of(graph, call, &word, &search(FxHashSet::default()))?);
                (Vec::new(), Origin::default())
            }
        },
        Change::Diff(diff) => (Vec::new(), diff::origin(graph, diff)?),
    };
    let changed = changed_symbols(graph, &subjects, &origin);
    let (searched, counted) =
        changed.split_at(changed.len().min(USUAL_SEARCHES.max(page::room(call))));
    let findings =
        of_word.unwrap_or_else(|| search(settled(graph, searched)).for_symbols(searched));
    if let Some(alone) = findings.alone(graph, call) {
        return Ok(alone);
    }
    let mut doubts = unresolved_calls(graph, changed.iter().cloned());
    doubts
        .extend((!counted.is_empty()).then_some(Doubt::Unsearched { count: counted.len() as u32 }));

    let is_bounded = depth.is_some();
    // A large budget asks for everything.
    let depth = depth.unwrap_or(USUAL_DEPTH.max((page::room(call) / 50) as u32));
    let (mut reached, unfinished) = spread::from(graph, &origin, depth, page::room(call));
    let mut whole_suites = Vec::new();
    if !is_bounded {
        let mut tests = further_tests(graph, call, &origin, searched, &findings);
        let mut listed: FxHashSet<_> = reached.iter().map(|it| it.node).collect();
        reached.extend(tests.reached.into_iter().filter(|it| listed.insert(it.node)));
        if let Some(Doubt::AnyTest { through: None }) = tests.doubt {
            tests.whole_suites.extend(origin.starts(graph).map(|start| start.node.file()));
        }
        doubts.extend(tests.doubt);
        whole_suites = tests.whole_suites;
    }
    reached.sort_by_cached_key(|it| (it.relation, it.distance, graph.path(it.node.file()), it.at));
    let is_fuzzy = |it: &&Reached| it.edge.is_some_and(|edge| edge.confidence == Confidence::Fuzzy);
    let fuzzy = reached.iter().filter(is_fuzzy).count() as u32;
    doubts.extend((fuzzy > 0).then_some(Doubt::FuzzyEdges { count: fuzzy }));
    doubts.extend(unfinished.map(|depth| Doubt::Unfinished { depth }));
    doubts.append(&mut origin.doubts);
    origin.removed.truncate(MOST_NOTES);

    let mut counts = BTreeMap::new();
    reached.iter().for_each(|it| *counts.entry(it.relation).or_default() += 1);
    let services: BTreeSet<_> = reached.iter().filter_map(|it| graph.service(it.node)).collect();
    let groups = page::groups(graph, call, reached.iter().map(|it| it.node.file()));
    let test_files = first_page::test_files(graph, &reached);
    let unsettled = findings.beside_results(graph, call, call.aim_bytes());
    // Every page must cut the results at the same place.
    let tests = reached.iter().filter(|it| graph.is_test(it.node)).map(|it| it.node);
    let test_commands =
        testing::commands(graph, tests, &whole_suites, call.aim_bytes() / COMMAND_SHARE);
    let words = test_commands.iter().flat_map(|it| it.args.iter().chain([&it.folder]));
    let spent =
        findings.bytes_within(call.aim_bytes()) + words.map(|it| it.len() + 1).sum::<usize>();
    let (reached, first_page) = first_page::arrange(graph, call, reached, spent);
    let room = if call.offset == 0 { first_page } else { page::room(call) };
    let impact = Impact {
        subjects: subjects.iter().map(|subject| graph.node_ref(subject)).collect(),
        removed: origin.removed,
        results: page::at_most(call, &reached, room)
            .iter()
            .filter_map(|it| affected(graph, it))
            .collect(),
        counts,
        services: services.into_iter().map(str::to_owned).collect(),
        groups,
        doubts,
        test_files: if call.offset == 0 { test_files } else { Vec::new() },
        test_commands: if call.offset == 0 { test_commands } else { Vec::new() },
        unsettled: Some(unsettled),
    };
    Ok(Payload::new(call.clone(), Body::Impact(impact), reached.len()))
}

/// The tests that frameworks, and the lines that may be uses, lead to.
fn further_tests(
    graph: &Graph,
    call: &Call,
    origin: &Origin,
    searched: &[Arc<Node>],
    findings: &Findings,
) -> testing::Tests {
    let mut possible = Vec::new();
    for symbol in searched.iter().filter(|it| testing::is_only_namesake(graph, it)) {
        let users = findings.users_of(graph, &symbol.name);
        possible.extend(users.map(|(user, line)| testing::possible_use(user, symbol.id, line)));
    }
    testing::find(graph, &Vec::from_iter(origin.starts(graph)), &possible, page::room(call))
}

/// The symbols that change and can be run: the subjects, their methods, and what a diff touches.
fn changed_symbols(graph: &Graph, subjects: &[Arc<Node>], origin: &Origin) -> Vec<Arc<Node>> {
    let members = origin.seeds.iter().filter_map(|&seed| graph.node(seed));
    let members = members.filter(|it| {
        it.is(|kind| kind.is_type() || kind.is_callable() && kind != SymbolKind::Constructor)
    });
    let touched = origin.known.iter().filter(|it| it.relation == Relation::Changed);
    let all =
        subjects.iter().cloned().chain(members).chain(touched.filter_map(|it| graph.node(it.node)));
    let mut seen = FxHashSet::default();
    all.filter(|it| it.id.kind() == NodeKind::Symbol && !is_module(it.id) && seen.insert(it.id))
        .collect()
}

/// The lines that edges account for.
fn settled(graph: &Graph, symbols: &[Arc<Node>]) -> FxHashSet<(roadsign_model::FileKey, u32)> {
    let of = |symbol: &Arc<Node>| {
        let direct = graph.edges(symbol.id, Direction::In, EdgeType::ALL).map(|(_, edge)| edge);
        let edges = direct.chain(crate::dispatch::indirect_calls(graph, symbol.id));
        edges
            .map(|edge| (edge.from.file(), edge.line))
            .chain([(symbol.id.file(), symbol.line)])
            .collect::<Vec<_>>()
    };
    symbols.iter().flat_map(of).collect()
}

/// A change to a type or a module may be a change to anything in it.
fn with_members(graph: &Graph, node: &Node) -> Vec<NodeId> {
    let mut ids = vec![node.id];
    if node.is_container() {
        ids.extend(walk::closure(graph, node.id, Direction::Out, &[EdgeType::Declares]));
    }
    if node.is(|kind| matches!(kind, SymbolKind::Class | SymbolKind::Constant)) {
        ids.extend(crate::data::tables_of(**graph, node.id).iter().map(|table| table.id));
    }
    ids
}

/// The unresolved sites that may be callers of what changes.
fn unresolved_calls(graph: &Graph, changed: impl Iterator<Item = Arc<Node>>) -> Vec<Doubt> {
    let symbols = changed.filter(|it| it.id.kind() == NodeKind::Symbol && !is_module(it.id));
    let names: BTreeSet<_> = symbols.map(|symbol| symbol.name.clone()).collect();
    let doubt = |name: String| {
        let count = graph.count_unresolved_named(&name) as u32;
        (count > 0).then_some(Doubt::UnresolvedCalls { name, count })
    };
    names.into_iter().filter_map(doubt).take(MOST_NOTES).collect()
}

fn affected(graph: &Graph, reached: &Reached) -> Option<Affected> {
    let node = graph.node(reached.node)?;
    let at = reached.at.unwrap_or(node.line);
    let via = reached.edge.map(|edge| if edge.from == node.id { edge.to } else { edge.from });
    Some(Affected {
        node: graph.short_ref(&node),
        relation: reached.relation,
        distance: reached.distance,
        via: via.and_then(|via| graph.named(via)),
        edge: reached.edge.map(|edge| graph.edge_ref(edge)),
        at,
        source: graph.quote(node.id.file(), at),
        dispatch: reached.dispatch,
    })
}
