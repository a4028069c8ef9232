//! Nodes and edges as answers and exports show them.

use serde::Serialize;

use super::is_default;
use crate::{
    Confidence, Direction, EdgeType, Language, NodeId, NodeKind, Protocol, Role, Step, Strategy,
    SymbolKind, Unlinked,
};

/// The types of edge that a node has.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct EdgeSets {
    /// Those that reach it.
    #[serde(rename = "in")]
    pub incoming: Vec<EdgeType>,
    /// Those that leave it.
    #[serde(rename = "out")]
    pub outgoing: Vec<EdgeType>,
}

impl EdgeSets {
    /// Whether there is an edge of this type to follow in this direction.
    pub fn has(&self, direction: Direction, edge_type: EdgeType) -> bool {
        match direction {
            Direction::In => self.incoming.contains(&edge_type),
            Direction::Out => self.outgoing.contains(&edge_type),
        }
    }

    /// Whether this step leads somewhere when a call asks for `direction`.
    pub fn allows(&self, direction: Direction, step: Step) -> bool {
        self.has(step.heading(direction), step.edge_type())
    }
}

/// A node in an answer. What does not apply to it is left out of the JSON.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct NodeRef {
    /// Its id.
    pub id: NodeId,
    /// What it is.
    pub kind: NodeKind,
    /// A symbol's own name; `GET /orders/{id}`, `pkg.Service/Method` or the topic for other kinds.
    pub name: String,
    /// Its name within its file, such as `Cart.total`, for people to read.
    #[serde(skip)]
    pub label: String,
    /// Its file, relative to the root.
    pub file: String,
    /// The shortest ending of that path which no other source file has, where an answer repeats it.
    #[serde(skip)]
    pub short_file: Option<String>,
    /// The line of its name.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// The types of edge that it has.
    pub edges: EdgeSets,
    /// A symbol's qualified name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fqn: Option<String>,
    /// What kind of symbol it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol_kind: Option<SymbolKind>,
    /// The language of its file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    /// The service that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    /// The part that a symbol plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// How a route is reached, or a sender sends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<Protocol>,
    /// The framework that serves or sends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub framework: Option<String>,
    /// The HTTP verb, or `ANY`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// The path template.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The topic, queue or task name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    /// The host that a client names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    /// The service that a sender addresses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target_service: Option<String>,
    /// The name of the symbol that a sender is in. An export has an edge for this instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent_by: Option<String>,
    /// Why a sender reaches no route.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlinked: Option<Unlinked>,
    /// What stands in front of a route, the outermost first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guards: Option<Vec<String>>,
    /// Whether it is a route that takes requests, and its guards could not be worked out.
    #[serde(skip_serializing_if = "is_default")]
    pub guards_unknown: bool,
    /// The database that a table is in, where the deployment says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub database: Option<String>,
    /// What code calls a table.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<String>,
    /// Where a setting is set, each as `file:line`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_at: Option<Vec<String>>,
    /// Whether it is test code.
    #[serde(skip_serializing_if = "is_default")]
    pub test: bool,
    /// Whether a tool wrote it.
    #[serde(skip_serializing_if = "is_default")]
    pub generated: bool,
}

impl NodeRef {
    /// A node with no edges and nothing that its kind adds.
    pub fn bare(id: NodeId, name: &str, file: &str, line: u32) -> Self {
        Self {
            id,
            kind: id.kind(),
            name: name.to_owned(),
            label: name.to_owned(),
            file: file.to_owned(),
            short_file: None,
            line,
            end_line: line,
            edges: EdgeSets::default(),
            fqn: None,
            symbol_kind: None,
            language: None,
            service: None,
            role: None,
            protocol: None,
            framework: None,
            method: None,
            path: None,
            topic: None,
            host: None,
            target_service: None,
            sent_by: None,
            unlinked: None,
            guards: None,
            guards_unknown: false,
            database: None,
            models: Vec::new(),
            set_at: None,
            test: false,
            generated: false,
        }
    }
}

/// An edge in an answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct EdgeRef {
    /// What it means.
    #[serde(rename = "type")]
    pub edge_type: EdgeType,
    /// The node that it leaves.
    pub from: NodeId,
    /// The node that it reaches.
    pub to: NodeId,
    /// The file of `from`, which `line` is in. An export leaves it out.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// Where it is written.
    pub line: u32,
    /// How it was found.
    pub strategy: Strategy,
    /// How far it can be trusted.
    pub confidence: Confidence,
}

/// One line of an export.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "record", rename_all = "lowercase")]
pub enum Record {
    /// A node.
    Node(Box<NodeRef>),
    /// An edge.
    Edge(EdgeRef),
}
