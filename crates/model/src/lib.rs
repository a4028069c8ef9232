//! The vocabulary of roadsign: nodes, edges, calls and payloads.
//!
//! Invariant: plain data only. Nothing here reads a file or knows how the graph is stored.

#[macro_use]
mod words;

mod call;
mod change;
mod config_syntax;
mod data;
mod edge;
mod graph;
mod id;
mod language;
#[doc(hidden)]
pub mod mentions;
mod node;
mod payload;
mod topology;

pub use call::*;
pub use change::{FileChange, OldSymbol};
pub use config_syntax::{
    ConfigSyntax, MASK, is_dotnet_settings, is_symfony_routes, is_symfony_security,
};
pub use data::{Bodies, Database, Fields, Setting, Table, UNREAD_QUERY, WireField};
pub use edge::{Confidence, DATA_EDGE_SCHEMA, EDGE_SCHEMA, Edge, EdgeRule, EdgeType, Strategy};
pub use graph::{Fragment, Problem, Unresolved, UnresolvedReason};
pub use id::{FileKey, LocalKey, NodeId};
pub use language::Language;
pub use node::{
    Detail, Lines, Node, NodeKind, Protocol, Role, Route, Sender, Symbol, SymbolKind, Unlinked,
};
pub use payload::*;
pub use topology::{Drift, DriftKind, Service, ServiceRole, Severity, closeness, service_of};
