//! Keeps the roadsign graph and its search chunks in one SQLite file.
//!
//! A [`Transaction`] writes the next generation from many threads, and a [`Snapshot`] reads one.
//! A file's nodes and its outgoing edges are a row each. What points the other way (incoming
//! edges, names) is packed into sorted lists. tantivy's segments are rows of the same file, so
//! the graph and the chunks commit together and cannot disagree.
//!
//! Invariant: no SQLite or tantivy type leaves this crate, and no text from a repository or a
//! query is ever part of a statement.

mod chunks;
mod comparison;
mod database;
mod edge_types;
mod encoding;
mod error;
mod file;
mod layer;
mod memo;
mod omissions;
mod postings;
mod rows;
mod shelf;
mod snapshot;
mod staging;
mod store;
mod transaction;

pub use chunks::{Chunk, ChunkText, Chunks, Field, terms};
pub use comparison::Comparison;
pub use database::Journal;
pub use edge_types::EdgeTypes;
pub use error::{Error, Result};
pub use file::{CallCounts, Content, FileRecord, SkippedFolder, Totals};
pub use omissions::{Incomplete, IncompleteFiles};
pub use rows::Named;
pub use shelf::{Shelf, Shelves, fingerprint};
pub use snapshot::Snapshot;
pub use store::Store;
pub use transaction::Transaction;
