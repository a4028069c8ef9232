//! The answer of `check`.

use serde::Serialize;

use super::{NodeRef, is_default};
use crate::{Call, DriftKind, Severity};

/// The drift that matches a filter.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Report {
    /// The findings, errors first.
    pub results: Vec<Finding>,
    /// How many findings on all pages are errors. Any gives exit status 1.
    pub errors: u32,
    /// How many are notes.
    pub notes: u32,
    /// How many more the baseline file accepts.
    pub accepted: u32,
    /// How many lines of the baseline file match no finding any more.
    #[serde(skip_serializing_if = "is_default")]
    pub outdated: u32,
    /// How many clients and producers match the filter.
    pub senders: u32,
    /// How many of those reach a route.
    pub verified: u32,
    /// How many files the diff changes, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_files: Option<u32>,
    /// The submodules and repositories whose share of the diff cannot be seen.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uncompared: Vec<String>,
    /// The root's path from the top of its git repository, with a final slash unless it is empty.
    #[serde(skip)]
    pub root_in_repository: String,
}

/// One disagreement between two sides, with every place that shares it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// Its line in the baseline file. It names no line number, so it survives edits.
    pub key: String,
    /// How the sides disagree.
    pub kind: DriftKind,
    /// Whether it is certain enough to fail a build.
    pub severity: Severity,
    /// The client or producer, the listener that nothing sends to, or the symbol around a use.
    pub subject: Place,
    /// The service on the other side, if it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_service: Option<String>,
    /// The other places in the subject's service with the same disagreement.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub duplicates: Vec<Place>,
    /// What the other side has instead, nearest first. Their names are the accepted values.
    pub candidates: Vec<Place>,
    /// What the subject was linked to before the diff, where that was then.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub had: Vec<Place>,
    /// The field of a body that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The call that reports this finding for as long as it stands.
    pub verify: Call,
    /// Where exactly the subject is.
    #[serde(skip)]
    pub anchor: Anchor,
}

/// What pins a finding in its file for a code-scanning service.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Anchor {
    /// Where the code of its first line starts, in UTF-16 units from 1.
    pub start_column: u32,
    /// The column after the end of its last line.
    pub end_column: u32,
    /// GitHub's hash of the text from its first line on, which edits elsewhere do not change.
    pub line_hash: String,
}

/// A node with its line of source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The node.
    #[serde(flatten)]
    pub node: NodeRef,
    /// The source at its file and line.
    pub source: String,
}
