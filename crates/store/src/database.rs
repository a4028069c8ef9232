//! SQLite as a set of tables from integer keys to checksummed bytes.
//!
//! SQLite notices damage to its own structure but not to a value, so each value ends in a
//! checksum: a flipped bit is an error that leads to a rebuild, never a wrong answer.

use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, Rows, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::encoding::{decode, encode};
use crate::layer::Layer;
use crate::staging::{Staging, in_order};
use crate::{Error, Result};

/// How long to wait for SQLite's own locks. Writers queue on a lock of their own first, so these
/// are held only for a checkpoint or, with a rollback journal, for one update.
const PATIENCE: Duration = Duration::from_secs(600);

/// The size above which the write-ahead log is cut back.
const LOG_LIMIT_PAGES: i64 = 2048;

roadsign_model::words! {
    /// A table.
    Table {
        /// Single values, by [`crate::rows::Single`].
        Singles = "singles",
        Files = "files",
        /// A file's nodes.
        Nodes = "nodes",
        /// The edges that leave a file.
        Edges = "edges",
        /// A file's sites without an edge.
        Sites = "sites",
        /// What is known of a file's names beside its edges.
        Mentions = "mentions",
        /// The edges into one node.
        Incoming = "incoming",
        /// How many edges of each type reach each node of a file.
        Counts = "counts",
        /// The symbols with one name, and the nodes of each other kind.
        Names = "names",
        /// The files in which one name stayed unresolved.
        SiteNames = "site_names",
        /// The pages of tantivy's segments.
        Pages = "pages",
        Folders = "folders",
        Facts = "facts",
        Headers = "headers",
        Manifests = "manifests",
        Configs = "configs",
        LinkReads = "link_reads",
        WildcardReads = "wildcard_reads",
        MethodSets = "method_sets",
        Summaries = "summaries",
        Surveys = "surveys",
        SurveyReads = "survey_reads",
        SurveySettings = "survey_settings",
        Reports = "reports",
        ReportReads = "report_reads",
        ReportSettings = "report_settings",
        Overlays = "overlays",
        DataNotes = "data_notes",
        Global = "global",
    }
}

/// How many rows one statement writes. SQLite then keeps its place from one row to the next.
const MANY_ROWS: usize = 64;

struct Statements {
    get: String,
    around: String,
    put: String,
    put_many: String,
    delete: String,
    scan: String,
}

static STATEMENTS: LazyLock<Vec<Statements>> = LazyLock::new(|| {
    let of = |table| Statements {
        get: format!("SELECT value FROM {table} WHERE key = ?1"),
        around: format!(
            "SELECT * FROM (SELECT * FROM {table} WHERE key < ?1 ORDER BY key DESC LIMIT 1) \
             UNION ALL SELECT * FROM (SELECT * FROM {table} WHERE key > ?1 ORDER BY key LIMIT 1)"
        ),
        put: format!("INSERT INTO {table} VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2"),
        put_many: format!("REPLACE INTO {table} VALUES {}", ["(?, ?)"; MANY_ROWS].join(", ")),
        delete: format!("DELETE FROM {table} WHERE key = ?1"),
        scan: format!("SELECT key, value FROM {table}"),
    };
    Table::ALL.iter().map(of).collect()
});

/// How SQLite keeps a write apart from the readers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Journal {
    /// A write-ahead log, so that nobody waits, if the file system can share mapped memory.
    WriteAhead,
    /// A rollback journal, which works on any file system: readers and the writer take turns.
    Rollback,
}

#[derive(Debug)]
pub struct Database {
    /// One connection, which threads take turns on.
    connection: Arc<Mutex<Connection>>,
    /// If there is one, it takes every write, and the connection's own transaction is left alone.
    layer: Option<Layer>,
    staging: Staging,
}

impl Database {
    /// A database that starts out as this one is read now, and whose changes stay in memory.
    pub fn layered(&self) -> Self {
        let layer = self.layer.as_ref().map_or_else(Layer::default, Layer::copy);
        let connection = Arc::clone(&self.connection);
        Self { connection, layer: Some(layer), staging: Staging::default() }
    }

    pub fn layer(&self) -> Option<&Layer> {
        self.layer.as_ref()
    }

    pub fn open(path: &Path) -> Result<Self> {
        let database = Self::connect(path, OpenFlags::empty())?;
        database.execute("PRAGMA cache_size = -16384")?;
        Ok(database)
    }

    /// Makes an empty database with no journal: nobody sees the file until it is whole.
    pub fn create(path: &Path) -> Result<Self> {
        let database = Self::connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
        database.execute(
            "PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
             PRAGMA cache_size = -1024; BEGIN",
        )?;
        for table in Table::ALL {
            database
                .execute(&format!("CREATE TABLE {table} (key INTEGER PRIMARY KEY, value BLOB)"))?;
        }
        Ok(Self { staging: Staging::of_empty_tables(), ..database })
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self> {
        let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(path, flags)?;
        connection.busy_timeout(PATIENCE)?;
        connection.set_prepared_statement_cache_capacity(6 * Table::ALL.len());
        let connection = Arc::new(Mutex::new(connection));
        Ok(Self { connection, layer: None, staging: Staging::default() })
    }

    /// Turns on the write-ahead log in the file at `path`, unless it does not work there.
    pub fn try_write_ahead(path: &Path) -> Result<()> {
        let enable = "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; SELECT 1 FROM singles";
        if Self::open(path)?.execute(enable).is_err() {
            // Only an exclusive connection can leave that mode without shared memory.
            Self::open(path)?
                .execute("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE")?;
        }
        Ok(())
    }

    /// Empties the write-ahead log if it is long. SQLite alone never does while readers overlap.
    pub fn trim_log(&self) -> Result<()> {
        if self.layer.is_some() {
            return Ok(());
        }
        let connection = self.lock();
        let pages: i64 =
            connection.query_row("PRAGMA wal_checkpoint(NOOP)", [], |row| row.get(1))?;
        if pages > LOG_LIMIT_PAGES {
            connection.busy_timeout(Duration::from_millis(250))?;
            let trimmed = connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()));
            connection.busy_timeout(PATIENCE)?;
            trimmed?;
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn execute(&self, statements: &str) -> Result<()> {
        if self.layer.is_some() {
            return Ok(());
        }
        Ok(self.lock().execute_batch(statements)?)
    }

    pub fn get(&self, table: Table, key: u64) -> Result<Option<Vec<u8>>> {
        if let Some(row) = self.layer.as_ref().and_then(|layer| layer.get(table, key)) {
            return Ok((!row.is_empty()).then(|| row.to_vec()));
        }
        if let Some(rows) = self.staging.of(table).as_deref().and_then(Option::as_ref) {
            return Ok(rows.get(&key).cloned());
        }
        let connection = self.lock();
        let mut statement = connection.prepare_cached(&STATEMENTS[table as usize].get)?;
        let mut rows = statement.query([key as i64])?;
        let Some(row) = rows.next()? else {
            // A damaged key hides its row. The search then ends beside that row, and not between
            // two sound ones.
            let mut around = connection.prepare_cached(&STATEMENTS[table as usize].around)?;
            return visit_rows(table, around.query([key as i64])?, |_, _| Ok(())).map(|()| None);
        };
        let sealed = row.get_ref(0)?.as_blob().map_err(Error::damaged)?;
        Ok(Some(unseal(table, key, sealed)?.to_vec()))
    }

    pub fn put(&self, table: Table, key: u64, value: Vec<u8>) -> Result<()> {
        self.put_all(table, vec![(key, value)])
    }

    /// Puts rows with different keys. An empty value deletes its row.
    pub fn put_all(&self, table: Table, rows: Vec<(u64, Vec<u8>)>) -> Result<()> {
        if self.staging.is_full_with(table, rows.iter().map(|row| row.1.len()).sum()) {
            self.write_staged(table)?;
        }
        if let Some(layer) = &self.layer {
            layer.put_all(table, rows);
        } else if let Some(staged) = self.staging.of(table).as_deref_mut().and_then(Option::as_mut)
        {
            for (key, row) in rows {
                if row.is_empty() {
                    staged.remove(&key)
                } else {
                    staged.insert(key, row)
                };
            }
        } else {
            self.write(table, rows)?;
        }
        Ok(())
    }

    /// Moves a table of a new database from memory to SQLite, unless it is there.
    pub fn write_staged(&self, table: Table) -> Result<()> {
        let Some(mut staged) = self.staging.of(table) else { return Ok(()) };
        let mut rows = in_order(staged.take().into_iter().flatten()).into_iter();
        // Each batch is freed as soon as it is written, and other tables get their turns.
        while rows.len() > 0 {
            self.write(table, rows.by_ref().take(MANY_ROWS).collect())?;
        }
        Ok(())
    }

    /// Writes rows in one turn on the connection.
    fn write(&self, table: Table, mut rows: Vec<(u64, Vec<u8>)>) -> Result<()> {
        for (key, value) in rows.iter_mut().filter(|(_, value)| !value.is_empty()) {
            value.extend(checksum(*key, value));
        }
        let connection = self.lock();
        // SQLite rolls back by itself on a full disk. What follows must not commit on its own.
        if connection.is_autocommit() {
            return Err(Error::Unwritable("an earlier write failed".into()));
        }
        let statements = &STATEMENTS[table as usize];
        for (key, _) in rows.extract_if(.., |(_, value)| value.is_empty()) {
            connection.prepare_cached(&statements.delete)?.execute([key as i64])?;
        }
        let (batches, rest) = rows.as_chunks::<MANY_ROWS>();
        for batch in batches {
            let mut put = connection.prepare_cached(&statements.put_many)?;
            for (at, (key, value)) in batch.iter().enumerate() {
                put.raw_bind_parameter(2 * at + 1, *key as i64)?;
                put.raw_bind_parameter(2 * at + 2, value)?;
            }
            put.raw_execute()?;
        }
        for (key, value) in rest {
            connection.prepare_cached(&statements.put)?.execute(params![*key as i64, value])?;
        }
        Ok(())
    }

    pub fn delete(&self, table: Table, key: u64) -> Result<()> {
        self.put(table, key, Vec::new())
    }

    /// Visits each row. `visit` must not use the database.
    pub fn scan(
        &self,
        table: Table,
        mut visit: impl FnMut(u64, &[u8]) -> Result<()>,
    ) -> Result<()> {
        if let Some(rows) = self.staging.of(table).as_deref().and_then(Option::as_ref) {
            let rows = in_order(rows.iter().map(|(&key, row)| (key, row)));
            return rows.into_iter().try_for_each(|(key, row)| visit(key, row));
        }
        match &self.layer {
            Some(layer) => layer.scan(table, |below| self.scan_file(table, below), visit),
            None => self.scan_file(table, visit),
        }
    }

    fn scan_file(&self, table: Table, visit: impl FnMut(u64, &[u8]) -> Result<()>) -> Result<()> {
        let connection = self.lock();
        let mut statement = connection.prepare_cached(&STATEMENTS[table as usize].scan)?;
        visit_rows(table, statement.query([])?, visit)
    }

    pub fn load<T: DeserializeOwned>(&self, table: Table, key: u64) -> Result<Option<T>> {
        self.get(table, key)?.map(|bytes| decode(&bytes)).transpose()
    }

    pub fn save<T: Serialize + ?Sized>(&self, table: Table, key: u64, value: &T) -> Result<()> {
        self.put(table, key, encode(value)?)
    }
}

fn visit_rows(
    table: Table,
    mut rows: Rows<'_>,
    mut visit: impl FnMut(u64, &[u8]) -> Result<()>,
) -> Result<()> {
    while let Some(row) = rows.next()? {
        let key = row.get::<_, i64>(0)? as u64;
        let sealed = row.get_ref(1)?.as_blob().map_err(Error::damaged)?;
        visit(key, unseal(table, key, sealed)?)?;
    }
    Ok(())
}

pub const CHECKSUM_SIZE: usize = 4;

fn checksum(key: u64, value: &[u8]) -> [u8; CHECKSUM_SIZE] {
    (xxh3_64_with_seed(value, key) as u32).to_le_bytes()
}

fn unseal(table: Table, key: u64, sealed: &[u8]) -> Result<&[u8]> {
    match sealed.split_last_chunk() {
        Some((value, &sum)) if sum == checksum(key, value) => Ok(value),
        _ => Err(Error::Damaged(format!("a row of `{table}` fails its checksum"))),
    }
}
