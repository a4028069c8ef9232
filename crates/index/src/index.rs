//! The index of one root, as its users see it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};
use roadsign_store::{Shelf, Snapshot, Store};
use roadsign_topology::{PROJECT_FILE, ProjectConfig, ProjectError};

use crate::home::{Found, Home};
use crate::panics::lock;
use crate::refresh::{Memory, refresh};
use crate::stores::{Absent, Stores};
use crate::tree::{Changed, Folder, Scan, Suspects, Tree};
use crate::{Error, Observer, Result, limits, reading};

/// How an index is kept.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Its folder. By default `$ROADSIGN_INDEX_DIR`, or else `.roadsign` in the root, or else, if
    /// that cannot be written, a folder in the user's cache.
    pub index_dir: Option<PathBuf>,
    /// How many threads to work on. By default one for each core.
    pub threads: Option<usize>,
    /// Whether to watch the tree between refreshes, which suits a long-lived process.
    pub watch: bool,
    /// Whether to do without memory that is shared through a file, as is done unasked on file
    /// systems that are remote or have none. Readers and the writer then take turns.
    pub no_shared_memory: bool,
}

/// What a refresh did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Refresh {
    /// How many files were added, changed or removed.
    pub changed: usize,
    /// How many source files were linked.
    pub relinked: usize,
    /// Whether the index was built from nothing.
    pub built: bool,
    /// Why an index that was there had to be built again.
    pub rebuilt_because: Option<String>,
    /// How long it took.
    pub elapsed: Duration,
}

/// The index of one root. Any number of threads and processes may use it at once.
pub struct Index {
    root: PathBuf,
    pub(crate) home: Home,
    pub(crate) options: Options,
    pub(crate) stores: Stores,
    pool: OnceLock<ThreadPool>,
    memory: Mutex<Memory>,
}

impl Index {
    /// The index of `root`, which need not exist yet. Nothing is read or written.
    pub fn open(root: impl AsRef<Path>, options: Options) -> Result<Self> {
        let given = root.as_ref();
        let root = given.canonicalize().and_then(|root| match root.is_dir() {
            true => Ok(root),
            false => Err(std::io::ErrorKind::NotADirectory.into()),
        });
        let root = root.map_err(|source| Error::Root { path: given.to_owned(), source })?;
        Ok(Self {
            home: Home::choose(&root, options.index_dir.clone())?,
            root,
            options,
            pool: OnceLock::new(),
            stores: Stores::default(),
            memory: Mutex::default(),
        })
    }

    /// The root, as a canonical path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder that holds the index.
    pub fn directory(&self) -> &Path {
        self.home.folder()
    }

    /// Whether this root has been indexed, by any version.
    pub fn exists(&self) -> bool {
        self.home.find() != Found::Nothing
    }

    /// The project's `roadsign.toml` as it is now. It needs no index.
    pub fn config(&self) -> Result<ProjectConfig> {
        let text = reading::rules(&self.root.join(PROJECT_FILE));
        match text.map_err(|unread| ProjectError { line: 1, message: unread.to_string() })? {
            text if text.is_empty() => Ok(ProjectConfig::default()),
            text => Ok(without_secrets(ProjectConfig::parse(&text)?)),
        }
    }

    /// Whether a refresh would find no file added, removed or changed. It writes nothing.
    pub fn is_fresh(&self) -> Result<bool> {
        let load = |store: &Store| Tree::load(store.snapshot()?.shelves());
        let Some(known) = self.stores.with_current(&self.home, load)? else { return Ok(false) };
        let holds_same = |(path, new): &(String, Folder)| {
            known.folders.get(path).is_some_and(|old| old.holds_same(new, &self.root, path))
        };
        Ok(self.scan(&self.config()?, &known, &Suspects::All)?.iter().all(holds_same))
    }

    /// Brings the index up to date with the files, building it if there is none to trust.
    pub fn refresh(&self, observer: &dyn Observer) -> Result<Refresh> {
        let start = Instant::now();
        // To go on would make the folder again, for the index's sake.
        if !self.root.is_dir() {
            let source = std::io::Error::new(std::io::ErrorKind::NotFound, "the folder is gone");
            return Err(Error::Root { path: self.root.clone(), source });
        }
        let mut kept = lock(&self.memory);
        let mut memory = std::mem::take(&mut *kept);
        let refresh = refresh(self, &mut memory, observer)?;
        *kept = memory;
        Ok(Refresh { elapsed: start.elapsed(), ..refresh })
    }

    pub(crate) fn scan(
        &self,
        project: &ProjectConfig,
        known: &Tree,
        suspects: &Suspects,
    ) -> Result<Changed> {
        let scan = Scan { root: &self.root, home: self.home.folder(), project, known, suspects };
        scan.changed_folders(|| self.pool())
    }

    /// Whether changes are being watched for. If not, each refresh checks every file.
    pub fn is_watching(&self) -> bool {
        lock(&self.memory).watcher.is_some()
    }

    /// Runs `query` on the latest generation, without looking at the files. If that meets damage,
    /// it rebuilds the index and runs `query` again.
    pub fn read<T>(
        &self,
        observer: &dyn Observer,
        mut query: impl FnMut(&Snapshot) -> T,
    ) -> Result<T> {
        let mut attempt = |store: &Store| -> Result<T> {
            let snapshot = store.snapshot()?;
            let answer = query(&snapshot);
            snapshot.damage().map_or(Ok(answer), |damage| Err(damage.clone().into()))
        };
        if let Some(answer) = self.stores.with_current(&self.home, &mut attempt)? {
            return Ok(answer);
        }
        if matches!(self.stores.current(&self.home), Err(Absent::NeverBuilt)) {
            return Err(Error::NoIndex);
        }
        self.refresh(observer)?;
        attempt(&self.stores.current(&self.home).map_err(|_| Error::NoIndex)?)
    }

    /// How many bytes of the index are cached facts, which only updates read.
    pub fn facts_size(&self, snapshot: &Snapshot) -> Result<u64> {
        Ok(snapshot.shelves().size(Shelf::Facts)?)
    }

    /// The text of a file of the index as it is now, decoded and with its secrets masked.
    /// Nothing else can be read: no ignored file, and none outside the root or behind a link.
    pub fn text(&self, snapshot: &Snapshot, path: &str) -> Result<String> {
        let refuse = |reason: String| Error::Unreadable { path: path.to_owned(), reason };
        snapshot.file_at(path).ok_or_else(|| refuse("not a file of the index".into()))?;
        reading::text_in(&self.root, path).map_err(|unread| refuse(unread.to_string()))
    }

    pub(crate) fn pool(&self) -> Result<&ThreadPool> {
        if let Some(pool) = self.pool.get() {
            return Ok(pool);
        }
        let pool = ThreadPoolBuilder::new()
            .num_threads(self.options.threads.unwrap_or(0))
            .stack_size(limits::STACK_SIZE)
            .build();
        let pool = pool.map_err(|error| Error::Threads(error.to_string()))?;
        Ok(self.pool.get_or_init(|| pool))
    }
}

/// A secret under `[env]` would otherwise reach the graph as a part of a URL.
pub(crate) fn without_secrets(mut config: ProjectConfig) -> ProjectConfig {
    config.env.retain(|name, value| !roadsign_extract::text::is_secret(name, value));
    config
}
