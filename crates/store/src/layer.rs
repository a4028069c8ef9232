//! Rows that lie over a database's own and are never written to it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::Result;
use crate::database::Table;
use crate::memo::lock;

/// An empty row hides the one below it. Keys are signed, so that they sort as SQLite's do.
type Rows = BTreeMap<(Table, i64), Arc<[u8]>>;

type Visit<'a> = &'a mut dyn FnMut(u64, &[u8]) -> Result<()>;

#[derive(Debug, Default)]
pub struct Layer(Mutex<Rows>);

impl Layer {
    pub fn copy(&self) -> Self {
        Self(Mutex::new(lock(&self.0).clone()))
    }

    pub fn get(&self, table: Table, key: u64) -> Option<Arc<[u8]>> {
        lock(&self.0).get(&(table, key as i64)).cloned()
    }

    pub fn put_all(&self, table: Table, rows: Vec<(u64, Vec<u8>)>) {
        lock(&self.0).extend(rows.into_iter().map(|(key, row)| ((table, key as i64), row.into())));
    }

    /// The rows of a table that were written or deleted, by key.
    pub fn rows(&self, table: Table) -> Vec<(i64, Arc<[u8]>)> {
        let rows = lock(&self.0);
        let own = rows.range((table, i64::MIN)..=(table, i64::MAX));
        own.map(|(&(_, key), row)| (key, Arc::clone(row))).collect()
    }

    /// Visits a table in the order of its keys, given a scan of what lies below.
    pub fn scan(
        &self,
        table: Table,
        below: impl FnOnce(Visit<'_>) -> Result<()>,
        mut visit: impl FnMut(u64, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut own = self.rows(table).into_iter().peekable();
        let mut visit = |key, row: &[u8]| if row.is_empty() { Ok(()) } else { visit(key, row) };
        below(&mut |key, row| {
            while let Some((next, own_row)) = own.next_if(|(next, _)| *next <= key as i64) {
                visit(next as u64, &own_row)?;
                if next as u64 == key {
                    return Ok(());
                }
            }
            visit(key, row)
        })?;
        own.try_for_each(|(key, row)| visit(key as u64, &row))
    }
}
