//! Two generations side by side.

use roadsign_model::FileChange;

use crate::Snapshot;

/// A diff, and the graphs at its two ends. They hold as long as the snapshot that they lie over.
pub struct Comparison {
    /// The files that it changes.
    pub changes: Vec<FileChange>,
    /// The graph before.
    pub base: Snapshot,
    /// The graph after, unless that is the working tree's.
    pub head: Option<Snapshot>,
    /// The files that differ between its end and the working tree.
    pub later: Vec<FileChange>,
    /// The submodules and repositories whose changes cannot be seen.
    pub uncompared: Vec<String>,
}
