//! The answer of `overview`.

use serde::Serialize;

use super::{NodeRef, is_default};
use crate::{Language, Protocol, ServiceRole};

words! {
    /// What an overview covers.
    ScopeKind {
        Repository = "repository",
        Service = "service",
        Folder = "folder",
        File = "file",
    }
}

/// The map of a repository or of a part of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Overview {
    /// What it covers.
    pub scope_kind: ScopeKind,
    /// The folder or file that it covers; empty for the root.
    pub root: String,
    /// How many source files that holds.
    pub files: u32,
    /// How many lines they have.
    pub lines: u32,
    /// Their languages, the largest first.
    pub languages: Vec<Language>,
    /// How many routes it holds, tests aside.
    pub routes: u32,
    /// How many findings `check` has for it.
    #[serde(skip_serializing_if = "is_default")]
    pub drift: u32,
    /// How many of those are errors.
    #[serde(skip_serializing_if = "is_default")]
    pub drift_errors: u32,
    /// The map. The first page has a share of each section, in the order of the sections.
    pub results: Vec<Entry>,
}

/// One line of a map.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "section", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entry {
    /// A service.
    Service(ServiceSummary),
    /// What one service sends to another.
    Link(Link),
    /// A folder or a file in the scope.
    Folder(FolderSummary),
    /// A route or a `main` function.
    EntryPoint(Box<NodeRef>),
    /// A symbol that much else depends on.
    Central {
        /// The symbol.
        #[serde(flatten)]
        node: Box<NodeRef>,
        /// How many times it is used.
        uses: u32,
    },
    /// A table that several services touch.
    SharedTable {
        /// The table.
        #[serde(flatten)]
        node: Box<NodeRef>,
        /// The services that write it.
        writers: Vec<String>,
        /// Those that only read it.
        readers: Vec<String>,
    },
    /// A node of the file that is outlined.
    Outline {
        /// The node.
        #[serde(flatten)]
        node: Box<NodeRef>,
        /// How many symbols it lies inside, the module aside.
        depth: u32,
        /// Its signature, or its line of source.
        source: String,
    },
}

/// A service in numbers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ServiceSummary {
    /// Its name.
    pub name: String,
    /// Its folder; empty for the root.
    pub root: String,
    /// Whether it is deployed, or what else it is for.
    pub role: ServiceRole,
    /// Its languages, the largest first.
    pub languages: Vec<Language>,
    /// How many source files it has.
    pub files: u32,
    /// How many routes it has, tests aside.
    pub routes: u32,
    /// How many clients it has, tests aside.
    pub clients: u32,
    /// How many producers it has, tests aside.
    pub producers: u32,
}

/// The senders of one service that reach another by one protocol.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Link {
    /// The sending service.
    pub from: String,
    /// The receiving service.
    pub to: String,
    /// How it sends.
    pub protocol: Protocol,
    /// How many senders there are.
    pub senders: u32,
    /// How many routes they reach.
    pub routes: u32,
}

/// A folder or a file in numbers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct FolderSummary {
    /// The file, or the folder with a final slash.
    pub file: String,
    /// How many source files it holds.
    pub files: u32,
    /// How many lines they have.
    pub lines: u32,
    /// A file's first top-level types and functions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<String>,
}
