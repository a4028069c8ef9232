//! The answer of `uses`.

use serde::Serialize;

use super::{Group, NodeRef, Unsettled, is_default};

/// The lines that a rename must change.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Uses {
    /// What the name stands for. A word that is no symbol has none, and only possible lines.
    pub subjects: Vec<NodeRef>,
    /// The certain lines, file by file: the declaring files first, and tests last.
    pub results: Vec<Use>,
    /// How many files hold those of all pages.
    pub files: u32,
    /// Where all the results are, when there are too many for a page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// The lines that may be uses too.
    #[serde(flatten)]
    pub unsettled: Unsettled,
}

/// A line that surely names the subject.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Use {
    /// Its file.
    pub file: String,
    /// The shortest ending of that path which no other source file has.
    #[serde(skip)]
    pub short_file: String,
    /// Its number.
    pub line: u32,
    /// What it does with the name.
    pub kind: UseKind,
    /// Its source.
    pub source: String,
    /// Whether it is test code.
    #[serde(skip_serializing_if = "is_default")]
    pub test: bool,
}

words! {
    /// What a line does with a name.
    #[non_exhaustive]
    UseKind {
        Declaration = "declaration",
        Override = "override",
        Import = "import",
        /// It exports the name, or passes it on from another module.
        Export = "export",
        Call = "call",
        Reference = "reference",
    }
}
