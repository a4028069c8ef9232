//! The tables of a new database, kept in memory until they are whole.
//!
//! Rows come in no order, and SQLite would shift a page's rows for nearly each. In the order of
//! their keys it only appends.

use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use crate::database::Table;
use crate::memo::lock;

/// A table's rows, or none if they are in SQLite.
pub type Staged = Option<FxHashMap<u64, Vec<u8>>>;

/// These are written in order in any case.
const NEVER_STAGED: [Table; 5] =
    [Table::Counts, Table::Incoming, Table::Names, Table::Pages, Table::SiteNames];

#[derive(Debug, Default)]
pub struct Staging(Vec<Mutex<Staged>>);

impl Staging {
    pub fn of_empty_tables() -> Self {
        let staged = |table| Mutex::new((!NEVER_STAGED.contains(table)).then(FxHashMap::default));
        Self(Table::ALL.iter().map(staged).collect())
    }

    /// A table's rows, if they are still here. No other thread uses the table meanwhile.
    pub fn of(&self, table: Table) -> Option<MutexGuard<'_, Staged>> {
        self.0.get(table as usize).map(lock).filter(|rows| rows.is_some())
    }
}

/// Rows in SQLite's order, in which keys are signed.
pub fn in_order<V>(rows: impl Iterator<Item = (u64, V)>) -> Vec<(u64, V)> {
    let mut rows: Vec<_> = rows.collect();
    rows.sort_unstable_by_key(|row| row.0 as i64);
    rows
}
