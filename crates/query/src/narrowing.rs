//! Below a route whose handler is built with concrete types, dispatch follows those types alone.
//!
//! Once a call has gone into one of them, what that does with other objects is open again.

use roadsign_model::{Detail, Direction, Edge, EdgeType, NodeId, NodeKind};

use crate::graph::Graph;
use crate::walk::{INHERITS, closure};

/// The route that a walk is below, if that narrows dispatch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Narrowing(Option<NodeId>);

impl Narrowing {
    /// What holds on arriving at `node`. A request or a message leaves any earlier route behind.
    pub fn at(self, graph: &Graph, node: NodeId) -> Self {
        match node.kind() {
            NodeKind::Symbol => self,
            _ => Self((!built_with(graph, node).is_empty()).then_some(node)),
        }
    }

    pub fn is_open(self) -> bool {
        self.0.is_none()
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
            EdgeType::Overrides => self.dispatched(graph, caller, edge.to, node),
            _ => Some(self.at(graph, node)),
        }
    }

    /// The same where `caller` calls `base`, and `method` is to run.
    pub fn dispatched(
        self,
        graph: &Graph,
        caller: Option<NodeId>,
        base: NodeId,
        method: NodeId,
    ) -> Option<Self> {
        let Some(route) = self.0 else { return Some(self) };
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
            (_, true) => Some(Self::default()),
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
