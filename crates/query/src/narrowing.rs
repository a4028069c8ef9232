//! Below a route whose handler is built with concrete types, dispatch follows those types alone.
//!
//! Once a call has gone into one of them, what that does with other objects is open again. In the
//! same way, a method that is called on a subclass, and what it calls on itself, reach no sibling's.

use roadsign_model::{Confidence, Detail, Direction, Edge, EdgeType, NodeId, NodeKind, Strategy};

use crate::dispatch::{receiver_of, relatives_of, type_of};
use crate::graph::Graph;
use crate::walk::{INHERITS, closure};

/// What narrows dispatch at one place of a walk.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Narrowing {
    /// The route that it is below.
    route: Option<NodeId>,
    /// The class of the object whose method it is in.
    receiver: Option<NodeId>,
}

impl Narrowing {
    /// What holds on arriving at `node`. A request or a message leaves any earlier route behind.
    pub fn at(self, graph: &Graph, node: NodeId) -> Self {
        match node.kind() {
            NodeKind::Symbol => Self { receiver: None, ..self },
            _ => Self {
                route: (!built_with(graph, node).is_empty()).then_some(node),
                receiver: None,
            },
        }
    }

    pub fn is_open(self) -> bool {
        self.route.is_none()
    }

    /// What holds after a hop to `node`, or None if it cannot be taken. `caller` is the symbol
    /// before the one that the hop leaves.
    pub fn after(
        self,
        graph: &Graph,
        caller: Option<NodeId>,
        node: NodeId,
        edge: &Edge,
    ) -> Option<Self> {
        match edge.edge_type {
            EdgeType::Overrides if self.is_of_a_sibling(graph, edge.to, node) => None,
            EdgeType::Overrides => self.dispatched(graph, caller, edge.to, node),
            EdgeType::Calls => {
                let is_on_itself =
                    (edge.strategy, edge.confidence) == (Strategy::Receiver, Confidence::Exact);
                let known = self.receiver.filter(|_| is_on_itself);
                Some(Self { receiver: known.or_else(|| receiver_of(graph, edge)), ..self })
            }
            _ => Some(self.at(graph, node)),
        }
    }

    /// Whether `method` overrides `base` for a class that the receiver cannot be.
    fn is_of_a_sibling(self, graph: &Graph, base: NodeId, method: NodeId) -> bool {
        let Some(receiver) = self.receiver else { return false };
        let inherits = |ty| closure(graph, receiver, Direction::Out, &INHERITS).contains(&ty);
        graph.parent(base).is_some_and(inherits)
            && type_of(graph, method).is_some_and(|it| !relatives_of(graph, it).contains(&receiver))
    }

    /// What holds where `caller` calls `base`, and `method` is to run.
    pub fn dispatched(
        self,
        graph: &Graph,
        caller: Option<NodeId>,
        base: NodeId,
        method: NodeId,
    ) -> Option<Self> {
        let Some(route) = self.route else { return Some(self) };
        let (Some(interface), Some(owner)) = (graph.parent(base), graph.parent(method)) else {
            return Some(self);
        };
        let with_bases = |ty| [closure(graph, ty, Direction::Out, &INHERITS), vec![ty]].concat();
        let mut lineages: Vec<_> = built_with(graph, route).into_iter().map(with_bases).collect();
        lineages.retain(|lineage| lineage.contains(&interface));
        // A caller that names a type may well have made one.
        let names_it = |caller| {
            let mut used =
                graph.edges(caller, Direction::Out, &[EdgeType::Calls, EdgeType::References]);
            used.any(|(it, _)| it == owner)
        };
        let is_chosen =
            lineages.iter().any(|it| it.contains(&owner)) || caller.is_some_and(names_it);
        let dispatches_on = graph.types_in(method).contains(EdgeType::Overrides);
        match (lineages.is_empty() || is_chosen && dispatches_on, is_chosen) {
            (true, _) => Some(self),
            (_, true) => Some(Self { route: None, ..self }),
            _ => None,
        }
    }
}

fn built_with(graph: &Graph, route: NodeId) -> Vec<NodeId> {
    match graph.node(route).as_deref().map(|node| &node.detail) {
        Some(Detail::Route(route)) => route.built_with.clone(),
        _ => Vec::new(),
    }
}
