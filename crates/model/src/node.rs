//! The nodes of the graph, as linking makes them and the store keeps them.

use serde::{Deserialize, Serialize};

use crate::{Bodies, NodeId, Setting, Table};

words! {
    /// What a node is.
    #[non_exhaustive]
    NodeKind {
        Symbol = "symbol",
        /// An entry point: HTTP endpoint, gRPC method, listener or background task.
        Route = "route",
        /// One place that sends a request, or declares one.
        Client = "client",
        /// One place that publishes a message or enqueues a task.
        Producer = "producer",
        /// A database's table or collection.
        Table = "table",
        /// An environment variable or a configuration key.
        Setting = "setting",
    }
}

impl NodeKind {
    /// What stands before the colon in an id.
    pub const fn id_prefix(self) -> &'static str {
        match self {
            Self::Symbol => "sym",
            other => other.as_str(),
        }
    }
}

words! {
    /// What a symbol is.
    SymbolKind {
        Module = "module",
        /// Also a struct or a record.
        Class = "class",
        /// Also a trait.
        Interface = "interface",
        Enum = "enum",
        /// A type alias.
        Type = "type",
        Function = "function",
        Method = "method",
        Constructor = "constructor",
        Field = "field",
        /// Also a module-level variable or an enum member.
        Constant = "constant",
    }
}

impl SymbolKind {
    /// Whether symbols of this kind are types.
    pub const fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::Enum | Self::Type)
    }

    /// Whether symbols of this kind have parameters and a body.
    pub const fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor)
    }
}

words! {
    /// The part that a symbol plays in its service.
    Role {
        Controller = "controller",
        Service = "service",
        Repository = "repository",
        Client = "client",
        Entity = "entity",
        Config = "config",
        Test = "test",
    }
}

words! {
    /// How a sender reaches a route.
    #[non_exhaustive]
    Protocol {
        Http = "http",
        Grpc = "grpc",
        /// A topic, queue, subject or channel.
        Message = "message",
        /// A background job, sent by name.
        Task = "task",
        /// A procedure that is called by its name, as tRPC's are.
        Rpc = "rpc",
        /// A field of a GraphQL type.
        Graphql = "graphql",
    }
}

words! {
    /// Why a client or producer has no edge to a route.
    Unlinked {
        /// The host is outside the repository.
        External = "external",
        /// Too little of the URL or topic could be worked out.
        UnknownTarget = "unknown-target",
        /// The target is a service with no routes in the index.
        UnindexedService = "unindexed-service",
        NoRoute = "no-route",
        WrongVerb = "wrong-verb",
        NoListener = "no-listener",
    }
}

/// An inclusive range of lines, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lines {
    /// The first line.
    pub first: u32,
    /// The last line.
    pub last: u32,
}

/// A node. Its file is `id.file()`; its language and service are those of the file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    /// The node's id.
    pub id: NodeId,
    /// A symbol's own name; `GET /orders/{id}`, `pkg.Service/Method` or the topic for other kinds.
    pub name: String,
    /// The line of the name, after any decorators, or where an unnamed node starts.
    pub line: u32,
    /// The last line.
    pub end_line: u32,
    /// Whether this is test code.
    pub test: bool,
    /// Whether a tool wrote this code.
    pub generated: bool,
    /// What the node's kind adds.
    pub detail: Detail,
}

/// What a node's kind adds to it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Detail {
    /// A symbol.
    Symbol(Symbol),
    /// A route.
    Route(Box<Route>),
    /// A client or a producer: the id says which.
    Sender(Box<Sender>),
    /// A table.
    Table(Box<Table>),
    /// A setting.
    Setting(Box<Setting>),
}

/// A declaration. Its signature, doc and source are read from the file by line, never stored.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    /// What it is.
    pub kind: SymbolKind,
    /// The module's qualified name, then each enclosing symbol's name and its own, joined by dots.
    pub fqn: String,
    /// The first line, decorators included and doc comment not.
    pub first_line: u32,
    /// The last line of the signature.
    pub signature_end: u32,
    /// The doc comment or docstring.
    pub doc: Option<Lines>,
    /// The part that it plays.
    pub role: Option<Role>,
    /// Its decorators, annotations or attributes as they are named in the source, without arguments.
    pub annotations: Vec<String>,
}

/// An entry point.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Route {
    /// How it is reached.
    pub protocol: Protocol,
    /// The framework that serves it.
    pub framework: String,
    /// An upper-case verb or `ANY`, for HTTP.
    pub method: Option<String>,
    /// For HTTP, the template with `{name}` for a parameter and `{*name}` for the rest of a path;
    /// for gRPC, `/pkg.Service/Method`; for a procedure or a field, its dotted name.
    pub path: Option<String>,
    /// The topic, queue or task name.
    pub topic: Option<String>,
    /// The concrete types that its handler is built with. Dispatch below it follows these alone.
    pub built_with: Vec<NodeId>,
    /// The names of what stands in front of it, the outermost first, if they could be worked out.
    pub guards: Option<Vec<String>>,
    /// What it takes and returns.
    pub bodies: Bodies,
}

/// A client or a producer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sender {
    /// How it sends.
    pub protocol: Protocol,
    /// The library that it sends with.
    pub framework: String,
    /// An upper-case verb or `ANY`, for HTTP.
    pub method: Option<String>,
    /// The path as the sender means it, with `{}` for what is known only at run time.
    pub path: Option<String>,
    /// The host, where the code or its configuration names one.
    pub host: Option<String>,
    /// The topic, queue or task name.
    pub topic: Option<String>,
    /// The service that it is addressed to, after any gateway.
    pub target_service: Option<String>,
    /// Why it has no edge to a route.
    pub unlinked: Option<Unlinked>,
    /// What it sends, and what it takes the response to be.
    pub bodies: Bodies,
}
