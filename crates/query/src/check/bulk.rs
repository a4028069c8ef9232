//! Every finding of `check` at once, those that the baseline accepts among them.

use roadsign_model::{DriftKind, Failure, NodeId, Severity};

use super::{MOST_CANDIDATES, baseline, findings};
use crate::Bulk;

/// One disagreement, with every place that shares it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BareFinding {
    /// How the sides disagree.
    pub kind: DriftKind,
    /// Whether it is certain enough to fail a build.
    pub severity: Severity,
    /// Whether the baseline file lists it.
    pub is_accepted: bool,
    /// Each node that has it and the line that shows it, the most severe first.
    pub subjects: Vec<(NodeId, u32)>,
    /// What the other side has instead, nearest first.
    pub candidates: Vec<NodeId>,
    /// The field of a body that it is about.
    pub field: Option<String>,
}

impl Bulk<'_> {
    /// Every finding. It fails only where the baseline file cannot be read.
    pub fn findings(&self) -> Result<Vec<BareFinding>, Failure> {
        let accepted = baseline::keys(&self.graph)?;
        let bare = |findings::Merged { key, first, subjects }| BareFinding {
            kind: first.kind,
            severity: first.severity,
            is_accepted: accepted.contains(&key),
            subjects: subjects.iter().map(|subject| (subject.id, subject.line)).collect(),
            candidates: first.candidates.into_iter().take(MOST_CANDIDATES).collect(),
            field: first.field,
        };
        Ok(findings::stored(&self.graph).into_iter().map(bare).collect())
    }
}
