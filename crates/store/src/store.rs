//! An index file, and the connections that are open on it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use crate::database::Database;
use crate::memo::lock;
use crate::snapshot::Reader;
use crate::{Error, Journal, Result, Snapshot, Transaction};

/// How many idle readers are kept, each with its decoded rows.
const IDLE_READERS: usize = 2;

/// An index file. Any number of processes may read it; the caller lets one write at a time.
#[derive(Clone)]
pub struct Store(Arc<Connections>);

#[derive(Default)]
struct Connections {
    path: PathBuf,
    readers: Mutex<Vec<Reader>>,
    writer: Mutex<Option<Arc<Database>>>,
    /// The only reader of a store that lies [over](Store::over) a snapshot.
    layered: Option<Reader>,
    /// The inodes of the file and its logs, as the first snapshot found them.
    inodes: OnceLock<[Option<u64>; 3]>,
}

impl Store {
    /// The store at `path`. The file is opened when it is first used.
    pub fn at(path: &Path) -> Self {
        let path = path.to_owned();
        Self(Arc::new(Connections { path, ..Connections::default() }))
    }

    /// A store that starts out as `snapshot`, and keeps what is written to it in memory. It takes
    /// no lock, its search index does not change, and it holds only while `snapshot` does.
    pub fn over(snapshot: &Snapshot) -> Self {
        let reader = snapshot.layered();
        let writer = Mutex::new(Some(reader.database()));
        Self(Arc::new(Connections { writer, layered: Some(reader), ..Connections::default() }))
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// Makes the file and begins its first generation. Until that is committed the file is not
    /// a store, and must be shown to nobody.
    pub fn create(&self, journal: Journal) -> Result<Transaction> {
        Transaction::first(self.path(), journal)
    }

    /// Begins the next generation.
    pub fn begin(&self) -> Result<Transaction> {
        let mut writer = lock(&self.0.writer);
        let database = match &*writer {
            Some(database) => database,
            None => {
                let database = Database::open(self.path())?;
                database.execute("PRAGMA synchronous = NORMAL")?;
                writer.insert(Arc::new(database))
            }
        };
        Transaction::next(Arc::clone(database))
    }

    /// The latest generation. Drop it when a call ends: an open one keeps the log from shrinking.
    pub fn snapshot(&self) -> Result<Snapshot> {
        if let Some(reader) = &self.0.layered {
            return Snapshot::begin(self.clone(), reader.clone());
        }
        let idle = lock(&self.0.readers).pop();
        let reader = match idle {
            Some(reader) => reader,
            None => Reader::new(Database::open(self.path())?),
        };
        let snapshot = Snapshot::begin(self.clone(), reader)?;
        // With a file deleted under it, this process would part ways with those that come later.
        let inodes = ["", "-wal", "-shm"].map(|ending| inode(self.path(), ending));
        if *self.0.inodes.get_or_init(|| inodes) != inodes {
            return Err(Error::damaged("one of its files was deleted"));
        }
        Ok(snapshot)
    }

    pub(crate) fn release(&self, reader: Reader) {
        let mut readers = lock(&self.0.readers);
        if readers.len() < IDLE_READERS {
            readers.push(reader);
        }
    }
}

#[cfg(unix)]
fn inode(path: &Path, ending: &str) -> Option<u64> {
    let mut path = path.as_os_str().to_owned();
    path.push(ending);
    std::fs::metadata(path).ok().map(|found| std::os::unix::fs::MetadataExt::ino(&found))
}

/// Windows lets nobody delete a file that SQLite has open.
#[cfg(not(unix))]
fn inode(_: &Path, _: &str) -> Option<u64> {
    None
}
