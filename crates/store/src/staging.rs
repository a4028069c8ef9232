//! The tables of a new database, kept in memory until they are whole or large.
//!
//! Rows come in no order, and SQLite would shift a page's rows for nearly each. In the order of
//! their keys it only appends.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use crate::database::Table;
use crate::memo::lock;

/// A table's rows, or none if they are in SQLite.
pub type Staged = Option<FxHashMap<u64, Vec<u8>>>;

/// These are written in order in any case.
const NEVER_STAGED: [Table; 5] =
    [Table::Counts, Table::Incoming, Table::Names, Table::Pages, Table::SiteNames];

/// The bytes from which a table goes on in SQLite. Keeping them all would cost a fifth more memory.
const MOST_STAGED: usize = 3 << 20;

#[derive(Debug, Default)]
pub struct Staging {
    tables: Vec<Mutex<Staged>>,
    bytes: [AtomicUsize; Table::ALL.len()],
}

impl Staging {
    pub fn of_empty_tables() -> Self {
        let staged = |table| Mutex::new((!NEVER_STAGED.contains(table)).then(FxHashMap::default));
        Self { tables: Table::ALL.iter().map(staged).collect(), ..Self::default() }
    }

    /// A table's rows, if they are still here. No other thread uses the table meanwhile.
    pub fn of(&self, table: Table) -> Option<MutexGuard<'_, Staged>> {
        self.tables.get(table as usize).map(lock).filter(|rows| rows.is_some())
    }

    /// Counts more bytes for a table, and says whether it is now too large to stay.
    pub fn is_full_with(&self, table: Table, bytes: usize) -> bool {
        self.bytes[table as usize].fetch_add(bytes, Ordering::Relaxed) + bytes > MOST_STAGED
    }
}

/// Rows in SQLite's order, in which keys are signed.
pub fn in_order<V>(rows: impl Iterator<Item = (u64, V)>) -> Vec<(u64, V)> {
    let mut rows: Vec<_> = rows.collect();
    rows.sort_unstable_by_key(|row| row.0 as i64);
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::database::Database;

    #[test]
    fn a_table_that_outgrows_memory_keeps_its_rows() {
        let folder = tempfile::tempdir().unwrap();
        let database = Database::create(&folder.path().join("index")).unwrap();
        let row = |key: u64| vec![key as u8; MOST_STAGED / 2];
        for key in [3, 1, 2, 4] {
            database.put_all(Table::Mentions, vec![(key, row(key))]).unwrap();
        }
        for key in 1..=4 {
            assert!(database.get(Table::Mentions, key).unwrap() == Some(row(key)), "row {key}");
        }
    }

    #[test]
    fn each_table_fills_by_itself() {
        let staging = Staging::of_empty_tables();
        assert!(!staging.is_full_with(Table::Mentions, MOST_STAGED));
        assert!(!staging.is_full_with(Table::Headers, 1));
        assert!(staging.is_full_with(Table::Mentions, 1));
    }
}
