//! The answer of `neighbors`.

use serde::Serialize;

use super::{EdgeRef, NodeRef, Unsettled, is_default};
use crate::{Direction, EdgePath, NodeId};

/// The nodes that some edges lead to.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Neighbors {
    /// The nodes that the call's ids name.
    pub origins: Vec<NodeRef>,
    /// The nodes reached: tests last, and otherwise by the place of the edge.
    pub results: Vec<Neighbor>,
    /// Where all the results are, when there are too many for a page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// When callers were asked for: how many unresolved call sites have an origin's name.
    #[serde(skip_serializing_if = "is_default")]
    pub unresolved_calls: u32,
    /// Why nothing was reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub miss: Option<Miss>,
    /// When callers or users were asked for: the lines that may be some too.
    #[serde(flatten)]
    pub unsettled: Option<Unsettled>,
    /// Whether the language or a framework may call an origin with no line that names it.
    #[serde(skip_serializing_if = "is_default")]
    pub called_from_outside: bool,
}

/// A node that was reached.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Neighbor {
    /// The node.
    #[serde(flatten)]
    pub node: NodeRef,
    /// The origin that it was reached from.
    pub origin: NodeId,
    /// The last edge on the way. Its confidence is the least of the whole way.
    pub edge: EdgeRef,
    /// The source at the edge's file and line.
    pub source: String,
    /// Other lines of that file with the same edge.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also_at: Vec<u32>,
    /// For a caller by dispatch: the overridden method that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dispatch: Option<Named>,
}

/// Just enough of a node to mention it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Named {
    /// Its id.
    pub id: NodeId,
    /// Its name within its file.
    pub name: String,
}

/// How many results a file or folder holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Group {
    /// The file, or the folder with a final slash: a value for the `file` filter.
    pub file: String,
    /// How many results are there.
    pub count: u32,
}

words! {
    /// Why `neighbors` reached nothing.
    MissReason {
        /// Nodes of the origins' kind never have such an edge.
        WrongKind = "wrong-kind",
        /// The edge exists, and runs the other way.
        WrongDirection = "wrong-direction",
        /// The edge belongs to the members of the type or module.
        MemberLevel = "member-level",
        /// The filter removed every result.
        Filtered = "filtered",
        /// The question was sound, and the answer is none.
        NoEdges = "no-edges",
    }
}

/// Why nothing was reached, and the nearest road that leads somewhere.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Miss {
    /// The reason.
    pub reason: MissReason,
    /// A road from the same origins, without a filter, that was tried and has results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detour: Option<Detour>,
}

/// The arguments of a corrected call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Detour {
    /// Its direction.
    pub direction: Direction,
    /// Its edge types.
    pub edge_types: Vec<EdgePath>,
}
