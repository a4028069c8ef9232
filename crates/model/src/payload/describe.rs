//! The answer of `describe`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Neighbor, NodeRef, is_default};
use crate::{Direction, EdgePath, EdgeType, NodeId, SymbolKind};

/// One node in full, paged by line of source.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Description {
    /// The node.
    pub node: NodeRef,
    /// A symbol's declaration, on one line and without its body.
    pub signature: Option<String>,
    /// The start of its doc comment or docstring, without comment marks.
    pub doc: Option<String>,
    /// Whether the first page of `source` shows the doc already, as with a docstring.
    #[serde(skip)]
    pub doc_in_source: bool,
    /// Its decorators, annotations or attributes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub annotations: Vec<String>,
    /// The number of the first line of `source`.
    pub source_line: u32,
    /// Its lines from the call's offset on, each with its line break.
    pub source: String,
    /// The first members of a type or module whose source is too long for the budget.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<Member>,
    /// How many edges it has.
    pub edge_summary: EdgeSummary,
    /// The first few nodes at its other ends: handlers, senders, routes and what it overrides.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Neighbor>,
    /// The fields of the request's body and of the response's, as far as this side shows them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<crate::Fields>,
    /// See `request`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response: Option<crate::Fields>,
    /// How many call sites with this symbol's name stayed unresolved, and so may be callers.
    pub unresolved_calls: u32,
}

/// Several nodes, each with its share of the budget.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Descriptions {
    /// The nodes, in the order of the call's ids.
    pub results: Vec<Description>,
}

impl Description {
    /// How many of the node's lines come after `source`.
    pub fn lines_left(&self) -> u32 {
        (self.node.end_line + 1)
            .saturating_sub(self.source_line + self.source.lines().count() as u32)
    }
}

/// A symbol in an outline.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Member {
    /// Its id.
    pub id: NodeId,
    /// Its own name.
    pub name: String,
    /// What it is.
    pub symbol_kind: SymbolKind,
    /// The line of its name.
    pub line: u32,
}

/// How many nodes each road from a node reaches. Roads that reach none are left out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct EdgeSummary {
    /// By the type of the edge that comes from them.
    #[serde(rename = "in")]
    pub incoming: BTreeMap<EdgeType, u32>,
    /// By the type of the edge that goes to them.
    #[serde(rename = "out")]
    pub outgoing: BTreeMap<EdgeType, u32>,
    /// How many more call it through a method that it overrides. `neighbors` in `CALLS` lists them.
    #[serde(skip_serializing_if = "is_default")]
    pub callers_by_dispatch: u32,
    /// By composed edge: through members and overrides, and across services.
    pub rollups: Vec<Rollup>,
}

impl EdgeSummary {
    /// How many nodes a composed edge reaches, if it is one that was counted.
    pub fn rollup(&self, direction: Direction, edge_type: &EdgePath) -> u32 {
        let same = |each: &&Rollup| each.direction == direction && each.edge_type == *edge_type;
        self.rollups.iter().find(same).map_or(0, |rollup| rollup.count)
    }
}

/// How many nodes a composed edge reaches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Rollup {
    /// The direction to ask `neighbors` for.
    pub direction: Direction,
    /// The composed edge.
    pub edge_type: EdgePath,
    /// How many nodes it reaches.
    pub count: u32,
}
