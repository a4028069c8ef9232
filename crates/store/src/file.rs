//! What is known of each file, and of the index as a whole.

use roadsign_model::mentions::Omission;
use roadsign_model::{FileKey, Language, Problem};
use serde::{Deserialize, Serialize};

/// A file of the tree, indexed or not.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileRecord {
    /// Its share of its nodes' ids.
    pub key: FileKey,
    /// Its path from the root, with forward slashes.
    pub path: String,
    /// How it is indexed.
    pub content: Content,
    /// Its language, if it is source.
    pub language: Option<Language>,
    /// How many lines it has; 0 if it was not read.
    pub lines: u32,
    /// How many bytes of text it has; 0 if it was not read.
    pub bytes: u32,
    /// Whether it is test code.
    pub test: bool,
    /// Whether a tool wrote it.
    pub generated: bool,
    /// Why its contents are not indexed.
    pub skipped: Option<String>,
    /// What is wrong with it.
    pub problems: Vec<Problem>,
    /// What the graph may lack of it.
    pub omissions: Vec<Omission>,
    /// What became of its calls.
    pub calls: CallCounts,
    /// How many symbols it has, its module included.
    pub symbols: u32,
}

/// How a file is indexed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    /// Source code: in the graph and searchable.
    Source,
    /// A manifest or configuration file: read for settings and searchable.
    Config,
    /// Other text: searchable.
    Text,
    /// Found by its path only.
    PathOnly,
}

/// What became of a file's calls.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallCounts {
    /// Those with an edge.
    pub resolved: u32,
    /// Those whose target may be in the repository, and is not known.
    pub unresolved: u32,
    /// Those that go to a library or to the language itself.
    pub external: u32,
}

/// A folder that was left out although no ignore file names it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkippedFolder {
    /// Its path from the root.
    pub path: String,
    /// Why.
    pub reason: String,
}

/// The size of the index.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    /// Files, the skipped ones included.
    pub files: u64,
    /// Nodes.
    pub nodes: u64,
    /// Edges.
    pub edges: u64,
}
