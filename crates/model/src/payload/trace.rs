//! The answer of `trace`.

use serde::Serialize;

use super::{EdgeRef, NodeRef, Quote, is_default};

/// A flow, or the shortest paths between two nodes, as a tree.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Trace {
    /// Where it starts.
    pub from: NodeRef,
    /// Where the paths end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<NodeRef>,
    /// The tree in source order, each step under the last one of lesser depth. Empty with no path.
    pub results: Vec<TraceStep>,
    /// The services that the whole flow passes through, in order of appearance.
    pub services: Vec<String>,
    /// How many calls to accessors and loggers were folded away.
    #[serde(skip_serializing_if = "is_default")]
    pub folded: u32,
    /// How many calls to data constructors, exceptions and helpers with no effect were folded away.
    #[serde(skip_serializing_if = "is_default")]
    pub helpers: u32,
    /// How many requests, messages and writes were found and did not fit.
    #[serde(skip_serializing_if = "is_default")]
    pub effects_left_out: u32,
    /// How many calls in the steps shown stayed unresolved, so that the flow may go further.
    #[serde(skip_serializing_if = "is_default")]
    pub unresolved_calls: u32,
    /// With no path: whether there is one from `to` to `from`.
    #[serde(skip_serializing_if = "is_default")]
    pub reverse_path: bool,
}

/// One node of a flow.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TraceStep {
    /// The node.
    #[serde(flatten)]
    pub node: NodeRef,
    /// How far below the start it is.
    pub depth: u32,
    /// The edge from the step above: `OVERRIDES` for dispatch, `EXPOSES` for a handler.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge: Option<EdgeRef>,
    /// The line of the call; for a start, a route, a handler or an implementation, its own line.
    pub source: String,
    /// Why what it leads to is not all shown below it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fold: Option<Fold>,
    /// With the fold `more`: how many steps directly below it are left out.
    #[serde(skip_serializing_if = "is_default")]
    pub more: u32,
    /// The line at which it hands a library something to store, delete or send.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<Quote>,
    /// The lines at which it calls what may be in the repository, and the trail is lost.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost: Vec<Quote>,
}

words! {
    /// Why a step is not opened.
    Fold {
        /// It is one of the steps above itself.
        Cycle = "cycle",
        /// It is opened elsewhere in the tree.
        Repeat = "repeat",
        /// The depth or the budget ran out: trace from it for the rest.
        More = "more",
    }
}
