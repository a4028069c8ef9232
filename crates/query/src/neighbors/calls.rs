//! What `callers` and `callees` mean for each kind of node.

use roadsign_model::{Direction, EdgePath, EdgeType, Node, NodeKind, SymbolKind};

use crate::graph::{Graph, NodeExt, is_module};
use crate::walk::{self, Arrival, OWNS, closure};

pub fn arrivals(graph: &Graph, node: &Node, direction: Direction) -> Vec<Arrival> {
    use Direction::{In, Out};
    let roads: &[&str] = match (direction, node.id.kind()) {
        (In, NodeKind::Symbol) if is_module(node.id) => &["CALLS", "REFERENCES", "IMPORTS"],
        (In, NodeKind::Symbol) => &["CALLS", "REFERENCES", "INJECTS"],
        (In, NodeKind::Route) => &["HTTP_CALLS", "ASYNC_CALLS"],
        (In, NodeKind::Table | NodeKind::Setting) => &["READS", "WRITES"],
        (In, _) => &["DECLARES_CLIENT", "DECLARES_PRODUCER"],
        (Out, NodeKind::Symbol) => &["CALLS", "REFERENCES", "DECLARES_CLIENT", "DECLARES_PRODUCER"],
        (Out, NodeKind::Route) => &["EXPOSED_BY"],
        (Out, _) => &["HTTP_CALLS.EXPOSED_BY", "ASYNC_CALLS.EXPOSED_BY"],
    };
    let roads = roads.iter().filter_map(|road| EdgePath::parse(road).ok());
    let mut arrivals: Vec<_> =
        roads.flat_map(|road| walk::follow(graph, node.id, direction, &road)).collect();
    match (direction, node.id.kind()) {
        (In, NodeKind::Route) => {
            arrivals.iter_mut().for_each(|it| stand_for_its_function(graph, it))
        }
        (In, NodeKind::Symbol) => {
            arrivals.extend(reads_of_overridden(graph, node));
            // A type is named in far more places than it is made, and `uses` lists those.
            if node.is(SymbolKind::is_type)
                && arrivals.iter().any(|it| it.edge.edge_type == EdgeType::Calls)
            {
                arrivals.retain(|arrival| arrival.edge.edge_type != EdgeType::References);
            }
        }
        (Out, NodeKind::Symbol) => arrivals.retain(|arrival| {
            let is_run =
                || graph.node(arrival.node).is_some_and(|it| it.is(SymbolKind::is_callable));
            arrival.edge.edge_type != EdgeType::References || is_run()
        }),
        _ => {}
    }
    // One line is one result, though a dependency is both named and injected there.
    arrivals.sort_by_key(|it| (it.node, it.edge.from, it.edge.line, it.edge.edge_type));
    arrivals.dedup_by_key(|it| (it.node, it.edge.from, it.edge.line));
    arrivals
}

/// A route is called by the function that its sender is in.
fn stand_for_its_function(graph: &Graph, arrival: &mut Arrival) {
    if let Some((owner, edge)) = graph.edges(arrival.node, Direction::In, &OWNS).next() {
        let confidence = arrival.edge.confidence;
        (arrival.node, arrival.edge) = (owner, roadsign_model::Edge { confidence, ..edge });
    }
}

/// To read a base's property, or to pass its method on, may run an override.
fn reads_of_overridden(graph: &Graph, node: &Node) -> Vec<Arrival> {
    let bases = closure(graph, node.id, Direction::Out, &[EdgeType::Overrides]);
    let reads =
        bases.into_iter().flat_map(|it| graph.edges(it, Direction::In, &[EdgeType::References]));
    let reads = reads.filter(|(reader, _)| *reader != node.id);
    reads
        .map(|(reader, edge)| Arrival { origin: node.id, node: reader, edge, indirect: true })
        .collect()
}
