//! Finds the code that still names a symbol which a change took from it.
//!
//! A lost edge alone proves nothing: a type may only have become harder to infer, or a library
//! may supply the name now. So the symbol must be gone with nothing in its place, or the linker
//! must say that the name leads nowhere.

use std::sync::Arc;

use roadsign_model::{
    Direction, DriftKind, Edge, EdgeType, FileChange, FileKey, Lines, Node, NodeId, NodeKind,
    Severity, SymbolKind, UnresolvedReason,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::text::{lines_of, names, statement_around, supplies, takes};
use super::{Breakage, Ends};
use crate::graph::{NodeExt, is_module};
use crate::resolve::symbol_at;
use crate::text::Text;

const USES: [EdgeType; 5] = [
    EdgeType::Calls,
    EdgeType::References,
    EdgeType::Extends,
    EdgeType::Implements,
    EdgeType::Imports,
];

pub fn broken(ends: &Ends) -> Vec<Breakage> {
    let mut broken = Vec::new();
    for user in ends.rewritten.iter().filter_map(|&file| User::new(ends, file)) {
        let edges = ends.base.edges_from_file(user.old);
        let uses = edges.iter().filter(|edge| USES.contains(&edge.edge_type));
        broken.extend(uses.flat_map(|edge| user.lost(edge)));
    }
    let removed = removed_symbols(ends);
    broken.extend(imports_of(ends, &removed));
    broken.extend(new_calls_of(ends, &removed));
    let mut seen = FxHashSet::default();
    broken.retain(|it| seen.insert((it.subject.id.file(), it.subject.line, it.had[0].id)));
    broken
}

/// One file that may use what is gone.
struct User<'a> {
    ends: &'a Ends<'a>,
    old: FileKey,
    old_path: String,
    new: FileKey,
    /// Its edges in the head, by line.
    edges: FxHashMap<u32, Vec<Edge>>,
    /// Why each name on each line has no edge in the head.
    unresolved: FxHashMap<(u32, String), UnresolvedReason>,
}

impl<'a> User<'a> {
    fn new(ends: &'a Ends<'a>, old: FileKey) -> Option<Self> {
        let (old_path, new) = (ends.base.file(old)?.path.clone(), ends.file_now(old)?);
        let mut edges: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for edge in ends.head.edges_from_file(new).iter() {
            edges.entry(edge.line).or_default().push(*edge);
        }
        let sites = ends.head.unresolved_in(new).into_iter();
        let unresolved = sites.map(|site| ((site.line, site.name), site.reason)).collect();
        Some(Self { ends, old, old_path, new, edges, unresolved })
    }

    fn on(&self, line: u32) -> &[Edge] {
        self.edges.get(&line).map_or(&[], Vec::as_slice)
    }

    /// The lines that stand for a use of the base, and no longer reach anything of its name.
    fn lost(&self, edge: &Edge) -> Vec<Breakage> {
        let Ends { base, head, moves, .. } = self.ends;
        let fate = moves.line(&self.old_path, edge.line);
        let is_kept = |line| self.on(line).iter().any(|now| now.to == edge.to);
        let target = (!fate.lines.clone().any(is_kept)).then(|| base.node(edge.to)).flatten();
        let Some(target) = target.filter(|it| it.id.kind() == NodeKind::Symbol) else {
            return Vec::new();
        };
        let text = head.text(self.new);
        let severity = |line: u32| match edge.edge_type {
            EdgeType::Imports => {
                let is_led_on = self.on(line).iter().any(|now| now.edge_type == EdgeType::Imports);
                let is_lost = !fate.is_edited && !is_led_on && head.node(edge.to).is_none();
                is_lost.then_some(Severity::Error)
            }
            _ if self.reaches_namesake(line, &target) => None,
            _ if fate.is_edited && !names(text.line(line), &target.name) => None,
            _ if !fate.is_edited && self.is_replaced(edge, line) => None,
            _ => self.verdict(&target, line, edge.edge_type),
        };
        let broken = |line| Some(breakage(self.ends, self.new, line, &target, severity(line)?));
        fate.lines.clone().filter_map(broken).collect()
    }

    fn reaches_namesake(&self, line: u32, target: &Node) -> bool {
        let mut reached = self.on(line).iter().filter_map(|edge| self.ends.head.node(edge.to));
        reached.any(|node| node.name == target.name)
    }

    /// Whether the line has gained an edge, as when its name is now an alias of another symbol.
    fn is_replaced(&self, edge: &Edge, line: u32) -> bool {
        let old = self.ends.base.edges_from_file(self.old);
        let was_there = |now: &Edge| old.iter().any(|it| (it.line, it.to) == (edge.line, now.to));
        self.on(line).iter().any(|now| USES.contains(&now.edge_type) && !was_there(now))
    }

    fn verdict(&self, target: &Node, line: u32, usage: EdgeType) -> Option<Severity> {
        let Ends { base, head, .. } = self.ends;
        let is_gone = head.node(target.id).is_none();
        let holder = base.parent(target.id).filter(|parent| !is_module(*parent));
        let text = head.text(self.new);
        match self.unresolved.get(&(line, target.name.clone())) {
            Some(UnresolvedReason::UnknownName) => Some(Severity::Error),
            // With the member still there, it is the receiver that is taken for something else.
            Some(UnresolvedReason::NoSuchMember) if holder.is_some() && !is_gone => None,
            Some(UnresolvedReason::NoSuchMember) => Some(Severity::Error),
            _ if !is_gone && (holder.is_some() || !self.is_withdrawn(target)) => None,
            _ if self.is_supplied(target) => None,
            // A call that is no site goes to a member that a library's base class supplies.
            _ if holder.is_some() => {
                let is_read = usage != EdgeType::Calls && names(text.line(line), &target.name);
                let is_certain = !target.is(|kind| kind == SymbolKind::Field);
                (is_read && holder.and_then(|holder| head.node(holder)).is_some())
                    .then_some(if is_certain { Severity::Error } else { Severity::Note })
            }
            // The line may use it under an alias, which an import then gives.
            _ => (1..=line).any(|it| names(text.line(it), &target.name)).then_some(Severity::Error),
        }
    }

    /// The changes to this file, to those that it imports, and to the target's own.
    fn changes_near(&self, target: &Node) -> impl Iterator<Item = (FileKey, &FileChange)> {
        let Ends { head, changes, .. } = self.ends;
        let imported = head.edges(NodeId::module(self.new), Direction::Out, &[EdgeType::Imports]);
        let mut near: Vec<_> = imported.map(|(module, _)| module.file()).collect();
        near.extend([self.new, target.id.file()]);
        let changed =
            changes.iter().filter_map(|it| Some((head.file_at(it.new_path.as_ref()?)?.key, it)));
        changed.filter(move |(file, _)| near.contains(file))
    }

    /// Whether the change deletes an import or an export that handed the name on.
    fn is_withdrawn(&self, target: &Node) -> bool {
        self.changes_near(target).any(|(_, change)| {
            let old = Text::new(change.old_text.clone());
            let mut deleted = lines_of(&old, &change.old_lines);
            deleted.any(|code| names(code, &target.name) || code.contains("export *"))
        })
    }

    /// Whether the change brings the name back where this file would find it: in an import of a
    /// library, a local variable, or a re-export.
    fn is_supplied(&self, target: &Node) -> bool {
        let supplying = |text: &Text, lines: &[Lines]| -> FxHashSet<String> {
            let lines = lines_of(text, lines).filter(|code| supplies(code, &target.name));
            lines.map(|code| code.split_whitespace().collect()).collect()
        };
        self.changes_near(target).any(|(file, change)| {
            let old = supplying(&Text::new(change.old_text.clone()), &change.old_lines);
            !supplying(&self.ends.head.text(file), &change.new_lines).is_subset(&old)
        })
    }
}

fn breakage(
    ends: &Ends,
    file: FileKey,
    line: u32,
    target: &Arc<Node>,
    severity: Severity,
) -> Breakage {
    let Ends { base, head, .. } = ends;
    let owner = symbol_at(head, file, line).or_else(|| head.node(NodeId::module(file)));
    let owner = owner.unwrap_or_else(|| Arc::clone(target));
    // All that is used of a file that is gone is one finding.
    let module = NodeId::module(target.id.file());
    let whole_file = base.node(module).filter(|_| head.node(module).is_none());
    Breakage {
        kind: DriftKind::NoSymbol,
        severity,
        subject: Arc::new(Node { line, end_line: line, ..Node::clone(&owner) }),
        candidates: in_place_of(ends, whole_file.as_ref().unwrap_or(target)).into_iter().collect(),
        had: vec![whole_file.unwrap_or_else(|| Arc::clone(target))],
        by_absence: false,
        field: None,
    }
}

/// The symbol that a removed one was renamed to, or the file that one was moved to.
fn in_place_of(ends: &Ends, old: &Node) -> Option<NodeId> {
    let file = ends.file_now(old.id.file())?;
    if is_module(old.id) {
        return Some(NodeId::module(file));
    }
    let lines = ends.moves.line(&ends.base.path(old.id.file()), old.line).lines;
    let is_it = |new: &&Arc<Node>| {
        lines.contains(&new.line)
            && ends.base.node(new.id).is_none()
            && new.is(|kind| old.is(|old| old == kind))
    };
    ends.head.nodes_in(file).iter().find(is_it).map(|new| new.id)
}

/// The symbols of the changed files that the head does not have.
fn removed_symbols(ends: &Ends) -> Vec<Arc<Node>> {
    let files = ends.changes.iter().filter_map(|it| ends.base.file_at(it.old_path.as_ref()?));
    let mut symbols: Vec<_> = files.flat_map(|file| ends.base.nodes_in(file.key)).collect();
    symbols.retain(|it| it.symbol().is_some() && ends.head.node(it.id).is_none());
    symbols
}

/// An import has an edge to its module and none to the names that it takes, so those are read.
fn imports_of(ends: &Ends, removed: &[Arc<Node>]) -> Vec<Breakage> {
    let Ends { base, head, .. } = ends;
    let mut broken = Vec::new();
    for symbols in removed.chunk_by(|one, next| one.id.file() == next.id.file()) {
        let module = NodeId::module(symbols[0].id.file());
        let present: FxHashSet<_> = head.members(module).map(|it| it.name.clone()).collect();
        let is_lost =
            |it: &&Arc<Node>| base.parent(it.id) == Some(module) && !present.contains(&it.name);
        let lost: Vec<_> = symbols.iter().filter(is_lost).collect();
        let importers = head.edges(module, Direction::In, &[EdgeType::Imports]);
        for (importer, import) in importers.filter(|_| !lost.is_empty()) {
            let text = head.text(importer.file());
            for line in statement_around(&text, import.line) {
                let takes = |it: &&&Arc<Node>| takes(text.line(line), &it.name);
                let user = || User::new(ends, importer.file());
                let still = lost.iter().filter(takes).filter(|it| {
                    user().is_none_or(|user| {
                        !user.is_supplied(it) && !user.reaches_namesake(line, it)
                    })
                });
                broken.extend(
                    still.map(|it| breakage(ends, importer.file(), line, it, Severity::Error)),
                );
            }
        }
    }
    broken
}

/// The calls of a removed symbol that the change itself writes.
fn new_calls_of(ends: &Ends, removed: &[Arc<Node>]) -> Vec<Breakage> {
    let Ends { base, head, changes, .. } = ends;
    let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    removed.iter().for_each(|it| by_name.entry(it.name.as_str()).or_default().push(it));
    let mut broken = Vec::new();
    for change in changes.iter().filter(|_| !removed.is_empty()) {
        let Some(file) = change.new_path.as_deref().and_then(|it| head.file_at(it)) else {
            continue;
        };
        let imported = head.edges(NodeId::module(file.key), Direction::Out, &[EdgeType::Imports]);
        let near: FxHashSet<_> = imported.map(|(it, _)| it.file()).chain([file.key]).collect();
        for site in head.unresolved_in(file.key) {
            let is_written =
                change.new_lines.iter().any(|it| (it.first..=it.last).contains(&site.line));
            let is_dead = matches!(
                site.reason,
                UnresolvedReason::UnknownName | UnresolvedReason::NoSuchMember
            );
            let was_dead = || base.unresolved_in(file.key).iter().any(|old| old.name == site.name);
            let mut callee = by_name.get(site.name.as_str()).into_iter().flatten();
            let callee = callee.find(|it| near.contains(&it.id.file()));
            let callee = callee.filter(|_| is_written && is_dead && !was_dead());
            broken
                .extend(callee.map(|it| breakage(ends, file.key, site.line, it, Severity::Error)));
        }
    }
    broken
}
