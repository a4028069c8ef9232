//! Walks from a change to all that depends on it, nearest first.

use std::collections::VecDeque;

use roadsign_model::{Confidence, Direction, Edge, EdgeType, NodeId, NodeKind, Relation, Strategy};
use rustc_hash::FxHashSet;

use super::ways::Ways;
use super::{Origin, Reached};
use crate::dispatch::indirect_calls;
use crate::graph::{Graph, NodeExt, is_module};
use crate::walk::{self, OWNS, SENDS};

/// Past this many results, or as many as the budget has room for, only the direct dependents are completed: the answer is "everything".
const ENOUGH: usize = 500;

const USES: [EdgeType; 4] =
    [EdgeType::Calls, EdgeType::References, EdgeType::Injects, EdgeType::Imports];
const REFINES: [EdgeType; 3] = [EdgeType::Extends, EdgeType::Implements, EdgeType::Overrides];

/// The results, and the distance at which the walk stopped if there was more to follow.
pub fn from(
    graph: &Graph,
    origin: &Origin,
    depth: u32,
    room: usize,
) -> (Vec<Reached>, Option<u32>) {
    let enough = ENOUGH.max(room);
    let mut queue: VecDeque<_> = origin.starts(graph).collect();
    let mut seen: FxHashSet<_> = origin.seeds.iter().copied().collect();
    seen.extend(origin.known.iter().map(|known| known.node));
    let (mut results, mut unfinished) = (origin.known.clone(), None);

    let (starts, mut ways) = (seen.clone(), Ways::default());
    // The routes that no way so far leads to. Their handlers are looked at again at the end.
    let mut waiting = Vec::new();

    while let Some(from) = queue.pop_front().or_else(|| {
        let opened = |(_, route): &(_, NodeId)| {
            !seen.contains(route) && ways.is_possible(graph, *route, &starts)
        };
        std::iter::from_fn(|| waiting.pop()).find(opened).map(|(handler, _)| handler)
    }) {
        let is_far = from.distance >= depth || (from.distance > 0 && results.len() >= enough);
        if is_far && unfinished.is_some() && results.len() >= enough {
            break;
        }
        for next in dependents(graph, &from) {
            let is_further = next.distance > from.distance;
            ways.note(graph, &from, &next);
            if !ways.is_possible(graph, next.node, &starts) {
                waiting.push((from, next.node));
            } else if is_far && is_further {
                unfinished = unfinished.or((!seen.contains(&next.node)).then_some(from.distance));
            } else if seen.insert(next.node) {
                // The test that sends a request stands for it.
                let is_tests_request =
                    next.relation == Relation::Test && next.node.kind() != NodeKind::Symbol;
                results.extend((!is_tests_request).then_some(next));
                match is_further {
                    _ if is_dead_end(graph, &next) || ways.is_only_a_type(graph, &next) => {}
                    true => queue.push_back(next),
                    false => queue.push_front(next),
                }
            }
        }
    }
    (results, unfinished)
}

/// Whether a module is a component or a template, which others call.
pub fn is_run(graph: &Graph, module: NodeId) -> bool {
    graph.types_in(module).iter().any(|it| USES[..2].contains(&it))
}

/// Whether an edge stands for a redirect to a handler, which its view does not itself run.
pub fn is_redirect(graph: &Graph, edge: &Edge) -> bool {
    (edge.edge_type, edge.strategy) == (EdgeType::References, Strategy::Framework)
        && graph.types_out(edge.to).contains(EdgeType::Exposes)
        && graph.parent(edge.to) != Some(edge.from)
}

/// A module or a type that merely mentions something affected does not affect all its own users.
fn is_dead_end(graph: &Graph, reached: &Reached) -> bool {
    if reached.edge.is_some_and(|edge| is_redirect(graph, &edge)) {
        return true;
    }
    let mentions = reached.edge.is_some_and(|edge| USES.contains(&edge.edge_type));
    if is_module(reached.node) {
        return !is_run(graph, reached.node);
    }
    mentions
        && graph.types_out(reached.node).contains(EdgeType::Declares)
        && !graph.types_out(reached.node).contains(EdgeType::Exposes)
        && graph.node(reached.node).is_some_and(|node| node.is_container())
}

/// What depends directly on a node. A route is as near as its handler, and a sender as its owner.
pub fn dependents(graph: &Graph, from: &Reached) -> Vec<Reached> {
    let id = from.node;
    let so_far = from.edge.map_or(Confidence::Exact, |edge| edge.confidence);
    let reach = |relation, steps: u32| {
        move |(node, edge): (NodeId, Edge)| Reached {
            node,
            relation: if graph.is_test(node) { Relation::Test } else { relation },
            distance: from.distance + steps,
            edge: Some(Edge { confidence: edge.confidence.max(so_far), ..edge }),
            at: (edge.from == node).then_some(edge.line),
            dispatch: false,
        }
    };
    let incoming = |types: &[EdgeType]| graph.edges(id, Direction::In, types);
    match id.kind() {
        NodeKind::Route => incoming(&SENDS).map(reach(Relation::Client, 1)).collect(),
        NodeKind::Client | NodeKind::Producer => {
            incoming(&OWNS).map(reach(Relation::Caller, 0)).collect()
        }
        NodeKind::Symbol => {
            let is_contract = from.distance == 0 || from.relation == Relation::Subtype;
            let subtypes = is_contract.then(|| incoming(&REFINES)).into_iter().flatten();
            let routes = routes(graph, id).into_iter().map(reach(Relation::Route, 0));
            let indirect = indirect_calls(graph, id).into_iter().map(|edge| Reached {
                dispatch: true,
                ..reach(Relation::Caller, 1)((edge.from, edge))
            });
            let subtypes = subtypes.map(reach(Relation::Subtype, 1));
            let is_merely_touched = is_module(id) && from.distance > 0;
            let uses = if is_merely_touched { &USES[..2] } else { &USES };
            let users = incoming(uses).map(reach(Relation::Caller, 1));
            routes.chain(subtypes).chain(users).chain(indirect).collect()
        }
        _ => incoming(&crate::data::TOUCHES).map(reach(Relation::Caller, 1)).collect(),
    }
}

/// The routes that a symbol handles: its own, those of the methods that it overrides, and those of
/// a class whose framework calls its methods.
fn routes(graph: &Graph, id: NodeId) -> Vec<(NodeId, Edge)> {
    let exposed = |id| graph.edges(id, Direction::Out, &[EdgeType::Exposes]);
    let overridden = walk::closure(graph, id, Direction::Out, &[EdgeType::Overrides]);
    let mut routes: Vec<_> = exposed(id).collect();
    if routes.is_empty() {
        let is_interface = |&base: &NodeId| !graph.types_out(base).contains(EdgeType::Calls);
        routes.extend(overridden.into_iter().filter(is_interface).flat_map(exposed));
        if graph.types_in(id).iter().all(|each| each == EdgeType::Declares) {
            routes.extend(graph.parent(id).into_iter().flat_map(exposed));
        }
    }
    routes
}
