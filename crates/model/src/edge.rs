//! The edges of the graph, and the one table that says what each type joins.

use serde::{Deserialize, Serialize};

use crate::{NodeId, NodeKind};

words! {
    /// What an edge means. Its [rule](Self::rule) describes each.
    #[non_exhaustive]
    EdgeType {
        Declares = "DECLARES",
        Imports = "IMPORTS",
        Calls = "CALLS",
        References = "REFERENCES",
        Extends = "EXTENDS",
        Implements = "IMPLEMENTS",
        Overrides = "OVERRIDES",
        Injects = "INJECTS",
        Exposes = "EXPOSES",
        DeclaresClient = "DECLARES_CLIENT",
        DeclaresProducer = "DECLARES_PRODUCER",
        HttpCalls = "HTTP_CALLS",
        AsyncCalls = "ASYNC_CALLS",
        Reads = "READS",
        Writes = "WRITES",
    }
}

impl EdgeType {
    /// This type's row of [`EDGE_SCHEMA`] or [`DATA_EDGE_SCHEMA`].
    pub const fn rule(self) -> &'static EdgeRule {
        match (self as usize).checked_sub(EDGE_SCHEMA.len()) {
            Some(later) => &DATA_EDGE_SCHEMA[later],
            None => &EDGE_SCHEMA[self as usize],
        }
    }

    /// Whether an edge of this type can reach a node of this kind.
    pub fn can_reach(self, kind: NodeKind) -> bool {
        kind == self.rule().to || (self, kind) == (Self::Reads, NodeKind::Setting)
    }
}

/// What one type of edge joins.
#[derive(Debug)]
pub struct EdgeRule {
    /// The type.
    pub edge_type: EdgeType,
    /// The kind of node that it leaves.
    pub from: NodeKind,
    /// The kind of node that it reaches.
    pub to: NodeKind,
    /// Its name when it is walked backwards as a step of a composed edge.
    pub reversed: Option<&'static str>,
    /// Its two ends, in words.
    pub meaning: &'static str,
}

const fn row(
    edge_type: EdgeType,
    from: NodeKind,
    to: NodeKind,
    reversed: Option<&'static str>,
    meaning: &'static str,
) -> EdgeRule {
    EdgeRule { edge_type, from, to, reversed, meaning }
}

/// The edges between code, routes and senders, in the order of [`EdgeType`].
#[rustfmt::skip]
pub const EDGE_SCHEMA: [EdgeRule; 13] = {
    use EdgeType::*;
    use NodeKind::*;
    [
        row(Declares, Symbol, Symbol, None, "a module, type or function to a symbol declared directly in it"),
        row(Imports, Symbol, Symbol, None, "a module to a module that it imports"),
        row(Calls, Symbol, Symbol, None, "the innermost symbol around a call to what it calls"),
        row(References, Symbol, Symbol, None, "the innermost symbol around a use to the type, constant or callback used"),
        row(Extends, Symbol, Symbol, None, "a type to its base type"),
        row(Implements, Symbol, Symbol, None, "a type to an interface or trait that it implements"),
        row(Overrides, Symbol, Symbol, Some("OVERRIDDEN_BY"), "a method to the method that it overrides or implements"),
        row(Injects, Symbol, Symbol, None, "a type or function to the dependency that a framework hands it"),
        row(Exposes, Symbol, Route, Some("EXPOSED_BY"), "a handler to its route"),
        row(DeclaresClient, Symbol, Client, None, "a symbol to a request that it sends or declares"),
        row(DeclaresProducer, Symbol, Producer, None, "a symbol to a message or task that it sends"),
        row(HttpCalls, Client, Route, None, "a client to the HTTP or gRPC route that it reaches"),
        row(AsyncCalls, Producer, Route, None, "a producer to a listener or task that it reaches"),
    ]
};

/// The edges to tables and settings. They stand apart because an array's length is part of its type.
#[rustfmt::skip]
pub const DATA_EDGE_SCHEMA: &[EdgeRule] = &[
    row(EdgeType::Reads, NodeKind::Symbol, NodeKind::Table, None, "a symbol to a table that it queries, or to a setting that it reads"),
    row(EdgeType::Writes, NodeKind::Symbol, NodeKind::Table, None, "a symbol to a table whose rows it adds, changes or deletes"),
];

words! {
    /// How far an edge can be trusted, from most to least.
    Confidence {
        /// The language's own rules give it.
        Exact = "exact",
        /// A type or a string was worked out.
        Inferred = "inferred",
        /// A name or a pattern merely fits.
        Fuzzy = "fuzzy",
    }
}

words! {
    /// How an edge was found.
    #[non_exhaustive]
    Strategy {
        /// Read off the syntax tree.
        Syntax = "syntax",
        /// A name, looked up in the enclosing scopes.
        Scope = "scope",
        /// A name that another file supplies.
        Import = "import",
        /// A member of the receiver's type.
        Receiver = "receiver",
        /// The type hierarchy.
        Hierarchy = "hierarchy",
        /// A type has every method of an interface.
        MethodSet = "method-set",
        /// A framework's rule.
        Framework = "framework",
        /// The host names the service, and the path fits.
        Host = "host",
        /// The path fits after a gateway's rewrite.
        Gateway = "gateway",
        /// The path fits, and the host is unknown.
        Path = "path",
        /// A gRPC stub and its implementation share a method.
        Proto = "proto",
        /// The topic, queue or task name fits.
        Topic = "topic",
        /// Stated in `roadsign.toml`.
        Stated = "stated",
        /// An ORM changes the rows that point at those which it deletes.
        Cascade = "cascade",
    }
}

/// An edge. There is one for each call site.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Edge {
    /// The node that it leaves.
    pub from: NodeId,
    /// What it means.
    pub edge_type: EdgeType,
    /// A line in the file of `from`; for a call, the line of the callee's name.
    pub line: u32,
    /// The node that it reaches.
    pub to: NodeId,
    /// How it was found.
    pub strategy: Strategy,
    /// How far it can be trusted.
    pub confidence: Confidence,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schema_has_each_type_in_its_place() {
        let listed: Vec<_> = EdgeType::ALL.iter().map(|it| it.rule().edge_type).collect();
        assert_eq!(listed, EdgeType::ALL);
    }
}
