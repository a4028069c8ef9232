//! Reads a diff as nodes of the working tree: what it changed, what it broke, and what is gone.

use std::sync::Arc;

use roadsign_model::{
    Diff, Doubt, Failure, FileChange, Lines, Node, NodeId, NodeKind, Relation, Removed, Severity,
    UnresolvedReason,
};
use rustc_hash::FxHashSet;

use super::{MOST_NOTES, Origin, Reached};
use crate::change::{Breakage, Ends, with_ends};
use crate::graph::{Graph, NodeExt};
use crate::resolve::symbol_at;

pub fn origin(now: &Graph, diff: &Diff) -> Result<Origin, Failure> {
    with_ends(now, diff, |ends| {
        let (graph, mut origin) = (&ends.head, Origin::default());
        let mut other_files = ends.uncompared.to_vec();
        for change in ends.changes {
            let file = change.new_path.as_deref().and_then(|path| graph.file_at(path));
            let nodes = file.map(|file| graph.nodes_in(file.key)).unwrap_or_default();
            if nodes.iter().all(|it| it.symbol().is_none()) && change.old_symbols.is_empty() {
                other_files.extend(change.new_path.clone().or_else(|| change.old_path.clone()));
            }
            let labels: Vec<_> = nodes.iter().map(|node| graph.label(node)).collect();
            origin.known.extend(changed(graph, change, &nodes, &labels));
            origin.removed.extend(removed_symbols(change, &labels));
        }
        let (broken, routes) = ends.judge();
        let routes = routes.iter().map(|route| {
            let (name, file) = (route.name.clone(), ends.base.path(route.id.file()));
            Removed { kind: NodeKind::Route, name, file, line: route.line }
        });
        // A handler with no name of its own has its route's.
        let routes: Vec<_> = routes.collect();
        let names: FxHashSet<_> = routes.iter().map(|route| &route.name).collect();
        origin.removed.retain(|symbol| !names.contains(&symbol.name));
        origin.removed.splice(..0, routes);
        origin.doubts.extend(unresolved_calls(graph, &origin.removed));
        origin.known.extend(broken.iter().filter_map(|it| reached(graph, it)));

        if !other_files.is_empty() {
            let count = other_files.len() as u32;
            other_files.truncate(MOST_NOTES / 4);
            origin.doubts.push(Doubt::OtherFiles { files: other_files, count });
        }
        let mut seen = FxHashSet::default();
        origin.known.retain(|it| seen.insert((it.node, it.relation)));
        origin.known = origin.known.iter().filter_map(|it| as_it_is_now(ends, now, it)).collect();
        origin
    })
}

/// A sender that is no node any more is shown by the symbol around it. What is new and only may be
/// wrong is not called broken.
fn reached(head: &Graph, broken: &Breakage) -> Option<Reached> {
    let Node { id, line, .. } = *broken.subject;
    if broken.had.is_empty() && broken.severity == Severity::Note {
        return None;
    }
    let node = head.node(id).or_else(|| symbol_at(head, id.file(), line))?.id;
    Some(Reached { distance: 1, at: Some(line), ..Reached::start(node, Relation::Broken) })
}

/// A result at the diff's end, in the working tree.
fn as_it_is_now(ends: &Ends, now: &Graph, reached: &Reached) -> Option<Reached> {
    let (id, path) = (reached.node, ends.head.path(reached.node.file()));
    let file = now.file_at(ends.later.path(&path)?)?.key;
    let node = now.node(NodeId::new(id.kind(), file, id.local()))?;
    let at = reached.at.map(|line| ends.later.line(&path, line).lines.start);
    Some(Reached { node: node.id, at, ..*reached })
}

/// The symbols that a file had, and has no more. What was inside one goes without saying.
fn removed_symbols(change: &FileChange, labels: &[String]) -> Vec<Removed> {
    let labels: FxHashSet<_> = labels.iter().collect();
    let (mut removed, mut listed_to) = (Vec::new(), 0);
    for old in change.old_symbols.iter().filter(|old| !labels.contains(&old.label)) {
        if old.lines.first > listed_to {
            listed_to = old.lines.last;
            let (name, file) = (old.label.clone(), change.old_path.clone().unwrap_or_default());
            removed.push(Removed { kind: NodeKind::Symbol, name, file, line: old.lines.first });
        }
    }
    removed
}

/// Calls on a receiver of unknown type may be of a removed member.
fn unresolved_calls(head: &Graph, removed: &[Removed]) -> Vec<Doubt> {
    let members = removed.iter().filter_map(|it| Some(it.name.rsplit_once('.')?.1));
    let doubt = |name: &str| {
        let sites = head.unresolved_named(name).into_iter().filter(|site| site.name == name);
        let count =
            sites.filter(|site| site.reason == UnresolvedReason::UnknownReceiver).count() as u32;
        (count > 0).then(|| Doubt::UnresolvedCalls { name: name.to_owned(), count })
    };
    members.filter_map(doubt).take(MOST_NOTES).collect()
}

fn span(node: &Node) -> Lines {
    Lines {
        first: node.symbol().map_or(node.line, |symbol| symbol.first_line),
        last: node.end_line,
    }
}

fn each_line(ranges: &[Lines]) -> impl Iterator<Item = u32> {
    ranges.iter().flat_map(|lines| lines.first..=lines.last)
}

/// For each line, the position of the last of the spans that hold it: in source order, the innermost.
fn innermost(spans: impl Iterator<Item = Lines>) -> impl Fn(u32) -> Option<usize> {
    let mut owners = Vec::new();
    for (position, Lines { first, last }) in spans.enumerate() {
        owners.resize(owners.len().max(last as usize + 1), None);
        owners[first.min(last) as usize..=last as usize].fill(Some(position));
    }
    move |line| owners.get(line as usize).copied().flatten()
}

/// The innermost symbols around lines that were written or deleted, and the routes declared on them.
fn changed(
    graph: &Graph,
    change: &FileChange,
    nodes: &[Arc<Node>],
    labels: &[String],
) -> Vec<Reached> {
    let Some(module) = nodes.first() else { return Vec::new() };
    let text = graph.text(module.id.file());
    let (symbols, others) =
        nodes.split_at(nodes.partition_point(|it| it.id.kind() == NodeKind::Symbol));
    let symbol_at = innermost(symbols.iter().map(|symbol| span(symbol)));
    let mut touched = Vec::new();
    for line in each_line(&change.new_lines).filter(|&line| !text.line(line).is_empty()) {
        touched.extend(symbol_at(line).map(|at| (&symbols[at], Some(line))));
        let routes = others.iter().filter(|it| it.id.kind() == NodeKind::Route && it.line == line);
        touched.extend(routes.map(|route| (route, None)));
    }
    let old_symbol_at = innermost(change.old_symbols.iter().map(|symbol| symbol.lines));
    let old_lines: Vec<_> = change.old_text.lines().collect();
    let has_code =
        |&line: &u32| old_lines.get(line as usize - 1).is_some_and(|it| !it.trim().is_empty());
    let mut shortened: Vec<_> =
        each_line(&change.old_lines).filter(has_code).filter_map(old_symbol_at).collect();
    shortened.dedup();
    for old in shortened.into_iter().map(|at| &change.old_symbols[at]) {
        let mut same = symbols.iter().zip(labels).filter(|(_, label)| **label == old.label);
        // Of several overloads, the diff's new lines have said which is meant, if any can.
        if let (Some((symbol, _)), None) = (same.next(), same.next()) {
            touched.push((symbol, None));
        }
    }
    let mut seen = FxHashSet::default();
    touched.retain(|(node, _)| seen.insert(node.id));
    let reached =
        |(node, at): (&Arc<Node>, _)| Reached { at, ..Reached::start(node.id, Relation::Changed) };
    touched.into_iter().map(reached).collect()
}
