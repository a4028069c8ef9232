//! Builds the roadsign index in parallel and keeps it fresh.
//!
//! [`Index::refresh`] compares the tree with what was stored, and updates what differs: it reads
//! the changed files, links those and the files that read them, and runs again those queries of the
//! service analysis that read any of it. A first build is the same update, from nothing.
//!
//! Invariants: an updated index equals a fresh one; no file of the repository is written or run.

mod diff;
mod error;
mod git;
mod home;
mod index;
mod limits;
mod observer;
mod panics;
mod reading;
mod refresh;
mod stores;
mod system;
mod tree;
mod update;
mod watch;

pub use error::{Error, Result};
pub use home::INDEX_FOLDER;
pub use index::{Index, Options, Refresh};
pub use observer::{Observer, Phase};
pub use roadsign_extract::use_mimalloc;
pub use roadsign_store::{
    CallCounts, Comparison, Content, Field, FileRecord, SkippedFolder, Snapshot, Totals,
};
pub use roadsign_topology::{PROJECT_FILE, ProjectConfig};
