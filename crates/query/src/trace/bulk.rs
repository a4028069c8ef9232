//! The flow from a node as `trace` chooses it, with nothing looked up or quoted.

use roadsign_model::{Call, Direction, Edge, Fold, NodeId, Query};

use super::{Branch, flow};
use crate::Bulk;
use crate::walk::{OWNS, SENDS};

/// One row of a flow, under the last one of lesser depth.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BareStep {
    /// The node.
    pub node: NodeId,
    /// How far below the start it is.
    pub depth: u32,
    /// The edge from the step above.
    pub edge: Option<Edge>,
    /// Why what it leads to is not all below it.
    pub fold: Option<Fold>,
    /// The line at which it hands a library something to store, delete or send.
    pub effect: Option<u32>,
    /// The lines at which the trail is lost.
    pub lost: Vec<u32>,
}

impl Bulk<'_> {
    /// The rows of `trace` from a node within a budget of tokens, the node's own first.
    pub fn flow(&self, start: NodeId, budget: u32) -> Vec<BareStep> {
        let query = Query::Trace { from: start.to_string(), to: None, depth: None };
        let call = Call { budget: Some(budget), ..query.into() };
        let (graph, crossings) = (&self.graph, [OWNS, SENDS].concat());
        let is_cut =
            |node| graph.edges(node, Direction::Out, &crossings).count() > graph.most_crossings;
        let bare = |Branch { node, depth, edge, fold, effect, lost, .. }| BareStep {
            node,
            depth,
            edge,
            fold: fold.or_else(|| is_cut(node).then_some(Fold::More)),
            effect,
            lost,
        };
        flow::from(graph, &call, start, None).0.into_iter().map(bare).collect()
    }
}
