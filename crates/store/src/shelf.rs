//! Where the indexer keeps what it needs for the next update. Queries never read it.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::database::{Database, Table};
use crate::encoding::decode;
use crate::{Error, Result};

/// One kind of the indexer's own records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    /// Each folder's listing and time stamps.
    Folders,
    /// Source files' facts, by content hash.
    Facts,
    /// Each source file's path, language and header.
    Headers,
    /// The settings of the files that say where imports lead.
    Manifests,
    /// The settings of other configuration files.
    Configs,
    /// What linking each file read.
    LinkReads,
    /// What was read to list the names that a file's wildcard imports give.
    WildcardReads,
    /// Each file's share of the edges that no one file gives.
    MethodSets,
    /// The spots of each file that may meet a framework.
    Summaries,
    /// What each file offers to the others' reports.
    Surveys,
    /// What each survey read.
    SurveyReads,
    /// The settings that each survey asked for.
    SurveySettings,
    /// What each file says of routes and senders.
    Reports,
    /// What each report read.
    ReportReads,
    /// The settings that each report asked for.
    ReportSettings,
    /// What each file says of tables and settings.
    DataNotes,
    /// What the global phase added to each file, and the file's graph without that.
    Overlays,
    /// What the global phase keeps that belongs to no one file.
    Global,
}

impl Shelf {
    const fn table(self) -> Table {
        match self {
            Self::Folders => Table::Folders,
            Self::Facts => Table::Facts,
            Self::Headers => Table::Headers,
            Self::Manifests => Table::Manifests,
            Self::Configs => Table::Configs,
            Self::LinkReads => Table::LinkReads,
            Self::WildcardReads => Table::WildcardReads,
            Self::MethodSets => Table::MethodSets,
            Self::Summaries => Table::Summaries,
            Self::Surveys => Table::Surveys,
            Self::SurveyReads => Table::SurveyReads,
            Self::SurveySettings => Table::SurveySettings,
            Self::Reports => Table::Reports,
            Self::ReportReads => Table::ReportReads,
            Self::ReportSettings => Table::ReportSettings,
            Self::DataNotes => Table::DataNotes,
            Self::Overlays => Table::Overlays,
            Self::Global => Table::Global,
        }
    }
}

/// A hash of a record as it would be stored.
pub fn fingerprint<T: Serialize + ?Sized>(value: &T) -> Result<u64> {
    Ok(xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(value)?))
}

/// The shelves of a snapshot, which can be read, or of a transaction, which can be written too.
#[derive(Clone, Copy)]
pub struct Shelves<'a>(pub(crate) &'a Database);

impl Shelves<'_> {
    /// The record under `key`.
    pub fn load<T: DeserializeOwned>(self, shelf: Shelf, key: u64) -> Result<Option<T>> {
        self.0.load(shelf.table(), key)
    }

    /// The record under `key`, whose absence is damage.
    pub fn require<T: DeserializeOwned>(self, shelf: Shelf, key: u64) -> Result<T> {
        let missing = || Error::Damaged(format!("a row of `{}` is missing", shelf.table()));
        self.load(shelf, key)?.ok_or_else(missing)
    }

    /// Every record of a shelf, with its key.
    pub fn load_all<T: DeserializeOwned>(self, shelf: Shelf) -> Result<Vec<(u64, T)>> {
        let mut records = Vec::new();
        self.0.scan(shelf.table(), |key, bytes| {
            records.push((key, decode(bytes)?));
            Ok(())
        })?;
        Ok(records)
    }

    /// Puts a record under `key`.
    pub fn save<T: Serialize>(self, shelf: Shelf, key: u64, value: &T) -> Result<()> {
        self.0.save(shelf.table(), key, value)
    }

    /// Puts a record under `key`, or removes the one that is there.
    pub fn set<T: Serialize>(self, shelf: Shelf, key: u64, value: Option<&T>) -> Result<()> {
        value.map_or_else(|| self.remove(shelf, key), |value| self.save(shelf, key, value))
    }

    /// Puts bytes under `key` as they are. Only [`Self::scan_bytes`] reads them.
    pub fn save_bytes(self, shelf: Shelf, key: u64, bytes: Vec<u8>) -> Result<()> {
        self.0.put(shelf.table(), key, bytes)
    }

    /// Visits each record's bytes without copying them. `visit` must not use the store.
    pub fn scan_bytes(self, shelf: Shelf, mut visit: impl FnMut(u64, &[u8])) -> Result<()> {
        self.0.scan(shelf.table(), |key, bytes| {
            visit(key, bytes);
            Ok(())
        })
    }

    /// Removes the record under `key`, if there is one.
    pub fn remove(self, shelf: Shelf, key: u64) -> Result<()> {
        self.0.delete(shelf.table(), key)
    }

    /// Says that a first build has filled a shelf, which then need not wait in memory for the commit.
    pub fn write_out(self, shelf: Shelf) -> Result<()> {
        self.0.write_staged(shelf.table())
    }

    /// How many bytes a shelf's records take.
    pub fn size(self, shelf: Shelf) -> Result<u64> {
        let mut size = 0;
        self.scan_bytes(shelf, |_, bytes| size += bytes.len() as u64)?;
        Ok(size)
    }
}
