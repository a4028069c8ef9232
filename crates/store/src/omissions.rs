//! The files that the graph may lack something of, in one row: most answers ask, and few files are.

use std::collections::BTreeMap;
use std::sync::Mutex;

use roadsign_model::FileKey;
use roadsign_model::mentions::Omission;
use serde::{Deserialize, Serialize};

use crate::database::{Database, Table};
use crate::memo::lock;
use crate::rows::Single;
use crate::{FileRecord, Result};

/// A file that the graph may lack something of.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Incomplete {
    /// Its path from the root.
    pub path: String,
    /// Whether it is test code.
    pub test: bool,
    /// What is lacking.
    pub omissions: Vec<Omission>,
}

/// Every such file.
pub type IncompleteFiles = BTreeMap<FileKey, Incomplete>;

/// What a transaction changes of the row.
#[derive(Default)]
pub struct OmissionChanges(Mutex<Vec<(FileKey, Option<Box<Incomplete>>)>>);

impl OmissionChanges {
    pub fn put(&self, record: &FileRecord) {
        let incomplete = (!record.omissions.is_empty()).then(|| Incomplete {
            path: record.path.clone(),
            test: record.test,
            omissions: record.omissions.clone(),
        });
        lock(&self.0).push((record.key, incomplete.map(Box::new)));
    }

    pub fn remove(&self, file: FileKey) {
        lock(&self.0).push((file, None));
    }

    pub fn write(&self, database: &Database) -> Result<()> {
        let row = Single::Incomplete as u64;
        let mut files: IncompleteFiles = database.load(Table::Singles, row)?.unwrap_or_default();
        let mut has_changed = false;
        for (file, new) in lock(&self.0).drain(..) {
            has_changed |= files.get(&file) != new.as_deref();
            match new {
                Some(new) => files.insert(file, *new),
                None => files.remove(&file),
            };
        }
        if has_changed { database.save(Table::Singles, row, &files) } else { Ok(()) }
    }
}
