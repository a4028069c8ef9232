//! What an update has changed so far, and the search for the stored results that read any of it.

use roadsign_link::ReadKey;
use roadsign_model::FileKey;
use roadsign_store::{Shelf, Shelves};

use crate::Result;

/// Each stage of an update adds to this, and the next finds its work by it.
#[derive(Default, PartialEq)]
pub struct Changes {
    /// Whether no stored result counts, as after a change of a manifest or of `roadsign.toml`.
    pub everything: bool,
    /// Whether the topology may differ.
    pub topology: bool,
    pub keys: Vec<ReadKey>,
    /// The files that have been linked, whose graphs in the store have no overlay.
    pub relinked: Vec<FileKey>,
    /// The files whose summaries differ, or point into new facts.
    pub summaries: Vec<FileKey>,
    pub method_sets: bool,
    /// The files whose notes on tables and settings differ.
    pub noted: Vec<FileKey>,
}

impl Changes {
    pub fn with(mut self, more: Self) -> Self {
        self.everything |= more.everything;
        self.topology |= more.topology;
        self.keys.extend(more.keys);
        self.relinked.extend(more.relinked);
        self.summaries.extend(more.summaries);
        self.noted.extend(more.noted);
        self.method_sets |= more.method_sets;
        self
    }

    /// The files whose row of `reads` has a key that has changed.
    pub fn readers(&mut self, shelves: Shelves<'_>, reads: Shelf) -> Result<Vec<FileKey>> {
        self.keys.sort_unstable();
        self.keys.dedup();
        let mut files = Vec::new();
        if self.everything || !self.keys.is_empty() {
            shelves.scan_bytes(reads, |file, reads| {
                if self.everything || meet(reads.as_chunks().0, &self.keys) {
                    files.push(FileKey(file as u32));
                }
            })?;
        }
        Ok(files)
    }
}

/// Stores what one result read, which is sorted.
pub fn save_reads(
    shelves: Shelves<'_>,
    shelf: Shelf,
    file: FileKey,
    reads: &[ReadKey],
) -> Result<()> {
    let bytes: Vec<_> = reads.iter().map(|key| key.0.to_le_bytes()).collect();
    Ok(shelves.save_bytes(shelf, file.0.into(), bytes.into_flattened())?)
}

/// Whether two sorted lists share a key.
fn meet(reads: &[[u8; 4]], changed: &[ReadKey]) -> bool {
    let read = |bytes: &[u8; 4]| ReadKey(u32::from_le_bytes(*bytes));
    if changed.len() < reads.len() {
        changed.iter().any(|key| reads.binary_search_by_key(key, read).is_ok())
    } else {
        reads.iter().any(|bytes| changed.binary_search(&read(bytes)).is_ok())
    }
}
