//! How much of a repository the graph covers, for `roadsign status`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Gaps;
use crate::{Language, NodeKind, Unlinked, UnresolvedReason};

/// What was resolved, and what was not.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Coverage {
    /// Each language, the largest first.
    pub languages: Vec<LanguageCoverage>,
    /// The names of the services.
    pub services: Vec<String>,
    /// How many nodes there are of each kind.
    pub nodes: BTreeMap<NodeKind, u32>,
    /// How many sites got no edge, by reason.
    pub unresolved: BTreeMap<UnresolvedReason, u32>,
    /// How many senders reach no route, by reason.
    pub unlinked: BTreeMap<Unlinked, u32>,
    /// What was not read.
    #[serde(flatten)]
    pub gaps: Gaps,
}

/// One language's files and calls.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LanguageCoverage {
    /// The language.
    pub language: Language,
    /// How many files it has.
    pub files: u32,
    /// How many lines they have.
    pub lines: u32,
    /// How many calls have an edge.
    pub resolved_calls: u32,
    /// How many go to a library or to the language itself.
    pub external_calls: u32,
    /// How many sites stayed unresolved.
    pub unresolved_calls: u32,
    /// The share of all those that is resolved or known to be external, from 0 to 1.
    pub resolved_share: f64,
}
