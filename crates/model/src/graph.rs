//! What linking hands to the store.

use serde::{Deserialize, Serialize};

use crate::{Edge, Node, NodeId};

/// One source file's share of the graph: its symbols, and the edges that leave them for symbols.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fragment {
    /// The symbols in source order, the module first.
    pub nodes: Vec<Node>,
    /// The edges, sorted.
    pub edges: Vec<Edge>,
    /// The sites that got no edge although their target may be in the repository.
    pub unresolved: Vec<Unresolved>,
    /// How many calls go to a library or to the language itself.
    pub external_calls: u32,
}

/// A call or an import that got no edge.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unresolved {
    /// The innermost symbol around the site.
    pub owner: NodeId,
    /// The name that was called or imported.
    pub name: String,
    /// The line of that name.
    pub line: u32,
    /// Why there is no edge.
    pub reason: UnresolvedReason,
}

words! {
    /// Why a site got no edge.
    #[non_exhaustive]
    UnresolvedReason {
        /// The receiver's type could not be worked out.
        UnknownReceiver = "unknown-receiver",
        /// The receiver came out of a library call, and most likely is the library's own.
        LibraryResult = "library-result",
        /// The receiver is a type or module of the repository, and has no such member.
        NoSuchMember = "no-such-member",
        /// No scope or import declares the name.
        UnknownName = "unknown-name",
        /// The callee is a parameter or another value known only at run time.
        DynamicCallee = "dynamic-callee",
        /// A relative import names a file that is not there.
        MissingModule = "missing-module",
        /// It is a query whose table is known only at run time.
        UnreadQuery = "unread-query",
    }
}

/// Something wrong with a file that did not stop the rest from being indexed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// Where it is, if it has a place.
    pub line: Option<u32>,
    /// What is wrong.
    pub message: String,
}
