//! One refresh: compare without a lock, and only if something differs, lock and write.

use std::path::PathBuf;

use roadsign_services::Rules;
use roadsign_store::{Error as StoreError, Journal, Store, Transaction};
use roadsign_topology::{ProjectConfig, ProjectError};

use crate::stores::Absent;
use crate::tree::{Changed, Replaced, Suspects, Tree};
use crate::update::{Known, Update};
use crate::watch::Watcher;
use crate::{Index, Observer, Refresh, Result, system};

/// What one refresh leaves for the next. A refresh that fails leaves nothing.
#[derive(Default)]
pub struct Memory {
    /// The generation that was last compared with the root, and the file that it is in.
    known: Known,
    known_in: PathBuf,
    /// The text of `roadsign.toml`, and the rules with those that it adds.
    rules: Option<(String, Rules)>,
    pub watcher: Option<Watcher>,
    /// Whether the system has refused to watch, so that asking again is a waste.
    cannot_watch: bool,
}

pub fn refresh(index: &Index, memory: &mut Memory, observer: &dyn Observer) -> Result<Refresh> {
    let suspects = memory.watcher.as_mut().and_then(|watcher| watcher.drain(&index.home));
    memory.watcher.take_if(|_| suspects.is_none());
    let suspects = suspects.unwrap_or(Suspects::All);
    let before = (memory.known.generation, memory.known_in.clone());

    let mut refresher = Refresher { index, memory, config: index.config()?, observer };
    let found = index
        .stores
        .with_current(&index.home, |store| refresher.compare(store, &suspects, None))?;
    let refresh = match found {
        Some(changed) if changed.is_empty() => Refresh::default(),
        found => refresher.write(found)?,
    };

    let is_quiet =
        suspects.is_empty() && before == (memory.known.generation, memory.known_in.clone());
    if index.options.watch && !is_quiet && !memory.cannot_watch {
        let watcher = memory.watcher.take().or_else(|| Watcher::start(index.root(), &index.home));
        memory.watcher = watcher.and_then(|watcher| watcher.cover(&memory.known.tree));
        memory.cannot_watch = memory.watcher.is_none();
    }
    Ok(refresh)
}

struct Refresher<'a> {
    index: &'a Index,
    memory: &'a mut Memory,
    config: ProjectConfig,
    observer: &'a dyn Observer,
}

impl Refresher<'_> {
    /// The folders that differ from the latest generation, which it leaves in memory. If that was
    /// there already, only the suspects are looked at, and none if they have been `found`.
    fn compare(
        &mut self,
        store: &Store,
        suspects: &Suspects,
        found: Option<Changed>,
    ) -> Result<Changed> {
        let Memory { known, known_in, .. } = &mut *self.memory;
        let snapshot = store.snapshot()?;
        if (known_in.as_path(), known.generation) == (store.path(), snapshot.generation()) {
            drop(snapshot);
            return found.map_or_else(|| self.index.scan(&self.config, &known.tree, suspects), Ok);
        }
        *known = Known::new(snapshot.generation(), Tree::load(snapshot.shelves())?);
        *known_in = store.path().to_owned();
        drop(snapshot);
        // Another process may have stored what it saw at any earlier time, so all is suspect.
        self.index.scan(&self.config, &known.tree, &Suspects::All)
    }

    /// Takes the lock, and updates the index or else builds it.
    fn write(&mut self, found: Option<Changed>) -> Result<Refresh> {
        let Index { home, stores, .. } = self.index;
        let _lock = home.lock(self.observer)?;
        let updated = stores.with_current(home, |store| {
            match self.compare(store, &Suspects::All, found)? {
                changed if changed.is_empty() => Ok(Refresh::default()),
                changed => self.update(changed, || store.begin()),
            }
        })?;
        if let Some(refresh) = updated {
            return Ok(refresh);
        }
        let rebuilt_because = match stores.current(home) {
            Err(Absent::Because(cause)) => Some(cause),
            _ => None,
        };
        if let Some(cause) = &rebuilt_because {
            self.observer.notice(&format!("rebuilding the index: {cause}"));
        }
        Ok(Refresh { built: true, rebuilt_because, ..self.build()? })
    }

    fn build(&mut self) -> Result<Refresh> {
        let Index { home, stores, options, .. } = self.index;
        stores.close();
        home.sweep();
        let store = Store::at(&home.new_path(".db"));
        let take_turns = options.no_shared_memory || system::is_remote(home.folder());
        let journal = if take_turns { Journal::Rollback } else { Journal::WriteAhead };
        (self.memory.known, self.memory.known_in) = (Known::default(), store.path().to_owned());
        let changed = self.index.scan(&self.config, &self.memory.known.tree, &Suspects::All)?;
        self.update(changed, || store.create(journal))
            .and_then(|refresh| home.publish(store.path()).map(|()| refresh))
            .inspect_err(|_| home.sweep())
    }

    fn update(
        &mut self,
        changed: Changed,
        begin: impl FnOnce() -> roadsign_store::Result<Transaction> + Send,
    ) -> Result<Refresh> {
        let (root, config, observer) = (self.index.root(), &self.config, self.observer);
        let Memory { known, rules, .. } = &mut *self.memory;
        let (_, rules) = match rules.take().filter(|(text, _)| *text == config.text) {
            Some(same) => rules.insert(same),
            None => rules.insert((config.text.clone(), rules_of(config)?)),
        };
        self.index.pool()?.install(|| {
            let transaction = begin()?;
            // Only the loss of the lock file lets two write at once.
            if transaction.follows() != known.generation {
                return Err(StoreError::Damaged("two processes wrote it at once".into()).into());
            }
            Update { root, replaced: &Replaced::new(), config, rules, observer, transaction }
                .run(known, changed)
        })
    }
}

pub fn rules_of(config: &ProjectConfig) -> std::result::Result<Rules, ProjectError> {
    Rules::with_project(&config.text).map_err(|problem| ProjectError {
        line: problem.line.unwrap_or(1),
        message: problem.message,
    })
}
