//! The ways by which a walk has come, kept to tell the paths that no request can take.

use roadsign_model::{EdgeType, NodeId, NodeKind, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Reached;
use crate::graph::{Graph, NodeExt};
use crate::narrowing::Narrowing;

#[derive(Default)]
pub struct Ways {
    /// For each node, what it depends on, with the method that it calls where that dispatches.
    below: FxHashMap<NodeId, Vec<(NodeId, Option<NodeId>)>>,
    /// What the change reaches only as the work of some function.
    behavioural: FxHashSet<NodeId>,
}

impl Ways {
    pub fn note(&mut self, graph: &Graph, from: &Reached, next: &Reached) {
        let dispatches = next.dispatch && graph.types_out(from.node).contains(EdgeType::Overrides);
        let base = next.edge.filter(|_| dispatches).map(|edge| edge.to);
        let ways = self.below.entry(next.node).or_default();
        ways.push((from.node, base));
        let is_run = next.edge.is_some_and(|edge| edge.edge_type == EdgeType::Calls);
        if ways.len() == 1 && (is_run || self.behavioural.contains(&from.node)) {
            self.behavioural.insert(next.node);
        }
    }

    /// Whether `reached` is a type that is derived from code which runs the change, as a router's
    /// is. To use the type is not to run that code.
    pub fn is_only_a_type(&self, graph: &Graph, reached: &Reached) -> bool {
        self.behavioural.contains(&reached.node)
            && graph.node(reached.node).is_some_and(|it| it.is(|kind| kind == SymbolKind::Type))
    }

    /// Whether a request to `node`, if that is a route, can get to one of `starts` by the ways so far.
    pub fn is_possible(&self, graph: &Graph, node: NodeId, starts: &FxHashSet<NodeId>) -> bool {
        let narrowing = Narrowing::default().at(graph, node);
        if node.kind() != NodeKind::Route || narrowing.is_open() {
            return true;
        }
        let (mut pending, mut seen) = (vec![node], FxHashSet::from_iter([node]));
        while let Some(at) = pending.pop() {
            if starts.contains(&at) || at != node && at.kind() != NodeKind::Symbol {
                return true;
            }
            for &(next, base) in self.below.get(&at).into_iter().flatten() {
                match base
                    .map_or(Some(narrowing), |it| narrowing.dispatched(graph, Some(at), it, next))
                {
                    Some(after) if after.is_open() => return true,
                    Some(_) if seen.insert(next) => pending.push(next),
                    _ => {}
                }
            }
        }
        false
    }
}
