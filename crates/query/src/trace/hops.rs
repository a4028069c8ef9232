//! Where control can go next from a node, and where it can have come from.

use roadsign_model::{Direction, Edge, EdgeType, NodeId, NodeKind, SymbolKind};

use crate::graph::{Graph, NodeExt};

/// The edges that control follows the way they point.
const ALONG: [EdgeType; 8] = [
    EdgeType::Calls,
    EdgeType::References,
    EdgeType::DeclaresClient,
    EdgeType::DeclaresProducer,
    EdgeType::HttpCalls,
    EdgeType::AsyncCalls,
    EdgeType::Reads,
    EdgeType::Writes,
];
/// The edges that it follows backwards: from a route to its handler, and by dispatch.
const AGAINST: [EdgeType; 2] = [EdgeType::Exposes, EdgeType::Overrides];

/// The nodes that control passes to, in source order. Tests' overrides are for tests alone.
pub fn onward(graph: &Graph, id: NodeId) -> Vec<(NodeId, Edge)> {
    let mut crossings = 0..graph.most_crossings;
    let along = graph.edges(id, Direction::Out, &ALONG);
    let along = along.filter(|&(far, _)| !is_crossing(far) || crossings.next().is_some());
    let mut hops: Vec<_> = along.filter(|(_, edge)| passes_control(graph, edge)).collect();
    hops.sort_by_key(|(_, edge)| edge.line);
    let against = graph.edges(id, Direction::In, &AGAINST);
    let mut against: Vec<_> = against.filter(|(_, edge)| passes_control(graph, edge)).collect();
    against.sort_by_cached_key(|(far, edge)| (graph.path(far.file()), edge.line));
    hops.extend(against);
    hops
}

/// The nodes that pass control to one: the mirror of [`onward`].
pub fn backward(graph: &Graph, id: NodeId) -> Vec<(NodeId, Edge)> {
    let hops =
        graph.edges(id, Direction::In, &ALONG).chain(graph.edges(id, Direction::Out, &AGAINST));
    hops.filter(|(_, edge)| passes_control(graph, edge)).collect()
}

/// The methods and functions of a type or module, which stand for it at the start of a flow.
pub fn entries(graph: &Graph, id: NodeId) -> Vec<(NodeId, Edge)> {
    if !graph.node(id).is_some_and(|node| node.is_container()) {
        return Vec::new();
    }
    let members = graph.edges(id, Direction::Out, &[EdgeType::Declares]);
    members.filter(|&(member, _)| is_callable(graph, member)).collect()
}

/// Whether a hop to this node is on the way to another service.
fn is_crossing(far: NodeId) -> bool {
    matches!(far.kind(), NodeKind::Client | NodeKind::Producer | NodeKind::Route)
}

fn passes_control(graph: &Graph, edge: &Edge) -> bool {
    match edge.edge_type {
        // A function that is used without being called is a callback.
        EdgeType::References => {
            is_callable(graph, edge.to) && !crate::impact::is_redirect(graph, edge)
        }
        EdgeType::Reads => edge.to.kind() == NodeKind::Table,
        EdgeType::Overrides => {
            (graph.is_test(edge.to) || !graph.is_test(edge.from))
                && !graph
                    .node(edge.to)
                    .is_some_and(|it| it.is(|kind| kind == SymbolKind::Constructor))
        }
        _ => true,
    }
}

fn is_callable(graph: &Graph, id: NodeId) -> bool {
    id.kind() == NodeKind::Symbol && graph.node(id).is_some_and(|it| it.is(SymbolKind::is_callable))
}
