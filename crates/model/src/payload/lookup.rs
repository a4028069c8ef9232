//! The answers of `resolve`, `find`, `search` and `read_resource`.

use serde::Serialize;

use super::{Group, NodeRef, Place, is_default};
use crate::{FilterKey, Lines, NodeId, SymbolKind, UnresolvedReason};

words! {
    /// How many nodes an identifier names.
    ResolveStatus {
        One = "one",
        Many = "many",
        None = "none",
    }
}

/// The nodes that an identifier names.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Resolution {
    /// How many there are.
    pub status: ResolveStatus,
    /// The identifier.
    pub identifier: String,
    /// The candidates, the likeliest first.
    pub results: Vec<Place>,
    /// With many: the shortest identifier that names the first candidate of this page alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tighter: Option<String>,
    /// With none: nodes whose names are near.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub similar: Vec<NodeRef>,
    /// For a stack trace: the frame of each result. They come innermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<Frame>,
    /// For a stack trace: how many of its frames are not in the repository.
    #[serde(skip_serializing_if = "is_default")]
    pub other_frames: u32,
}

/// A frame of a stack trace that is in the repository.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Frame {
    /// The symbol that was running.
    pub symbol_id: NodeId,
    /// The frame's line; or, if that is no longer inside the symbol, the symbol's own.
    pub line: u32,
    /// The source of that line.
    pub source: String,
}

/// The nodes that match a filter.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Found {
    /// The nodes, by file and line.
    pub results: Vec<Place>,
    /// Where all the matches are, when there are too many for a page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// With no match: a key without which the filter would match something.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub too_narrow: Option<FilterKey>,
}

/// The unresolved sites that match a filter.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Sites {
    /// The sites, by file and line.
    pub results: Vec<UnresolvedSite>,
}

/// A call or an import that got no edge.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct UnresolvedSite {
    /// The name that was called or imported.
    pub name: String,
    /// Its file.
    pub file: String,
    /// Its line.
    pub line: u32,
    /// Why there is no edge.
    pub reason: UnresolvedReason,
    /// The innermost symbol around it.
    pub symbol_id: NodeId,
    /// That symbol's name within its file.
    pub symbol: String,
    /// The line of source.
    pub source: String,
}

/// The chunks that fit a query.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Hits {
    /// The chunks, the best first.
    pub results: Vec<Hit>,
    /// Words of the query that occur nowhere.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown_words: Vec<String>,
}

/// A symbol, or a stretch of a file, that fits a query.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Hit {
    /// Its file.
    pub file: String,
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// How well it fits. Scores compare only within one answer.
    pub score: f64,
    /// The symbol that it belongs to; null in a file with no front end.
    pub symbol_id: Option<NodeId>,
    /// That symbol's name within its file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What kind of symbol that is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol_kind: Option<SymbolKind>,
    /// The service that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    /// Whether it is test code.
    #[serde(skip_serializing_if = "is_default")]
    pub test: bool,
    /// Whether a tool wrote it.
    #[serde(skip_serializing_if = "is_default")]
    pub generated: bool,
    /// The few lines that show why it fits, in order.
    pub lines: Vec<Quote>,
}

/// A line of source, without its indent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Quote {
    /// Its number.
    pub line: u32,
    /// Its text.
    pub source: String,
}

/// A resource's text, paged by line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Resource {
    /// Its URI.
    pub uri: String,
    /// Its lines from the call's offset on, each with its line break.
    pub text: String,
    /// For a range of a file: the lines that all pages hold. It ends no later than the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Lines>,
}
