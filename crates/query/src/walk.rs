//! Follows edges: composed ones step by step, and others as far as they go.

use roadsign_model::{Confidence, Direction, Edge, EdgePath, EdgeType, Neighbor, NodeId, Step};
use rustc_hash::FxHashSet;

use crate::dispatch::indirect_calls;
use crate::graph::Graph;

/// The edges from a type to its bases.
pub const INHERITS: [EdgeType; 2] = [EdgeType::Extends, EdgeType::Implements];
/// The edges from a sender to a route.
pub const SENDS: [EdgeType; 2] = [EdgeType::HttpCalls, EdgeType::AsyncCalls];
/// The edges from a symbol to what it sends.
pub const OWNS: [EdgeType; 2] = [EdgeType::DeclaresClient, EdgeType::DeclaresProducer];

/// One way of arriving at a node.
#[derive(Debug, Clone, Copy)]
pub struct Arrival {
    pub origin: NodeId,
    pub node: NodeId,
    /// The last edge, with the least confidence of the whole way.
    pub edge: Edge,
    /// Whether the edge goes to a stand-in: an overridden method, or a class's constructor.
    pub indirect: bool,
}

/// Every arrival at the end of a composed edge, one for each last edge.
pub fn follow(
    graph: &Graph,
    origin: NodeId,
    direction: Direction,
    path: &EdgePath,
) -> Vec<Arrival> {
    let mut frontier = vec![(origin, Confidence::Exact)];
    let mut arrivals = Vec::new();
    for &step in path.steps() {
        arrivals.clear();
        frontier.sort_unstable();
        frontier.dedup_by_key(|(id, _)| *id);
        for (id, so_far) in frontier {
            let direct = graph.edges(id, step.heading(direction), &[step.edge_type()]);
            let asks_for_callers =
                (step, direction) == (Step::along(EdgeType::Calls), Direction::In);
            let indirect = if asks_for_callers { indirect_calls(graph, id) } else { Vec::new() };
            let ways = (direct.map(|(node, edge)| (node, edge, false)))
                .chain(indirect.into_iter().map(|edge| (edge.from, edge, true)));
            arrivals.extend(ways.map(|(node, edge, indirect)| {
                let edge = Edge { confidence: edge.confidence.max(so_far), ..edge };
                Arrival { origin, node, edge, indirect }
            }));
        }
        frontier = arrivals.iter().map(|it| (it.node, it.edge.confidence)).collect();
    }
    arrivals
}

/// How many different nodes a composed edge reaches.
pub fn count(graph: &Graph, origin: NodeId, direction: Direction, path: &EdgePath) -> u32 {
    let arrivals = follow(graph, origin, direction, path);
    arrivals.iter().map(|arrival| arrival.node).collect::<FxHashSet<_>>().len() as u32
}

/// All that some types of edge lead to, however many steps away, nearest first.
pub fn closure(
    graph: &Graph,
    start: NodeId,
    direction: Direction,
    types: &[EdgeType],
) -> Vec<NodeId> {
    let (mut reached, mut seen) = (vec![start], FxHashSet::from_iter([start]));
    let mut next = 0;
    while let Some(&id) = reached.get(next) {
        let far = graph.edges(id, direction, types).map(|(far, _)| far);
        reached.extend(far.filter(|&far| seen.insert(far)));
        next += 1;
    }
    reached.split_off(1)
}

/// Arrivals that differ only by line, as one result.
pub fn neighbor(graph: &Graph, same: &[Arrival]) -> Option<Neighbor> {
    let (first, others) = same.split_first()?;
    let mut also_at: Vec<_> = others.iter().map(|other| other.edge.line).collect();
    also_at.retain(|&line| line != first.edge.line);
    also_at.dedup();
    Some(Neighbor {
        node: graph.node_ref(&*graph.node(first.node)?),
        origin: first.origin,
        edge: graph.edge_ref(first.edge),
        source: graph.quote(first.edge.from.file(), first.edge.line),
        also_at,
        dispatch: first.indirect.then(|| graph.named(first.edge.to)).flatten(),
    })
}
