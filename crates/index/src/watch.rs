//! Narrows a check down to the folders in which the system has seen something happen.
//!
//! Events arrive on another thread, some time after their cause. So before it answers, the watcher
//! makes a file of its own and waits for that event: all earlier ones have then arrived too.
//! Whenever it cannot be sure, every folder is a suspect, which costs time and never freshness.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use notify::event::{EventKindMask, ModifyKind};
use notify::{
    Config, ErrorKind, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _,
};

use crate::home::{self, Home};
use crate::panics::lock;
use crate::system;
use crate::tree::{self, Suspects, Tree};

/// Linux needs a watch for each folder. Elsewhere one watch covers the root.
const WATCH_EACH_FOLDER: bool = cfg!(target_os = "linux");

/// How long to wait for the watcher's own event.
const PATIENCE: Duration = Duration::from_millis(250);

/// The most paths that are remembered between two calls.
const MOST_PATHS: usize = 10_000;

pub struct Watcher {
    watcher: RecommendedWatcher,
    root: PathBuf,
    seen: Arc<(Mutex<Seen>, Condvar)>,
    /// The folders with a watch, by their paths in the tree.
    watched: BTreeSet<String>,
    /// Folders that may have changed with no event, because they had no watch yet.
    unsure: BTreeSet<String>,
}

/// What has happened since the last call.
#[derive(Default)]
struct Seen {
    folders: BTreeSet<String>,
    /// The names that were made, removed or moved, as folders' paths: a watch there is void.
    replaced: BTreeSet<String>,
    lost_events: bool,
    /// The watcher's own file, until its event comes.
    awaited: Option<PathBuf>,
}

impl Seen {
    fn note(&mut self, root: &Path, event: &Event) {
        self.lost_events |=
            event.need_rescan() || self.folders.len() + self.replaced.len() > MOST_PATHS;
        let keeps_file =
            matches!(event.kind, EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_)));
        for path in &event.paths {
            self.awaited.take_if(|awaited| awaited == path);
            let Ok(inside) = path.strip_prefix(root) else { continue };
            let inside = inside.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            let (folder, name) = tree::split(&inside);
            if self.lost_events || home::is_ours(name) {
                continue;
            }
            let as_folder = if inside.is_empty() { String::new() } else { format!("{inside}/") };
            self.folders.insert(folder.to_owned());
            // A change of a folder's permissions can hide or reveal what is in it.
            if keeps_file { &mut self.folders } else { &mut self.replaced }.insert(as_folder);
        }
    }
}

impl Watcher {
    /// A watcher, unless events cannot be had or trusted here.
    pub fn start(root: &Path, home: &Home) -> Option<Self> {
        // One stream must carry both the changes and the watcher's own event.
        if system::is_remote(root) || !(WATCH_EACH_FOLDER || home.folder().starts_with(root)) {
            return None;
        }
        let seen = Arc::new((Mutex::<Seen>::default(), Condvar::new()));
        let (shared, base) = (Arc::clone(&seen), root.to_owned());
        let handler = move |event: notify::Result<Event>| {
            let mut seen = lock(&shared.0);
            match event {
                Ok(event) => seen.note(&base, &event),
                Err(_) => seen.lost_events = true,
            }
            if seen.awaited.is_none() {
                shared.1.notify_all();
            }
        };
        let config =
            Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(handler, config).ok()?;
        match WATCH_EACH_FOLDER {
            true => watcher.watch(home.folder(), RecursiveMode::NonRecursive).ok()?,
            false => watcher.watch(root, RecursiveMode::Recursive).ok()?,
        }
        Some(Self {
            watcher,
            root: root.to_owned(),
            seen,
            watched: BTreeSet::new(),
            unsure: BTreeSet::new(),
        })
    }

    /// Watches each folder of the tree. Fails when the system has no more watches to give.
    pub fn cover(mut self, tree: &Tree) -> Option<Self> {
        if self.watched.iter().eq(tree.folders.keys()) {
            return Some(self);
        }
        let gone = self.watched.extract_if(.., |path| !tree.folders.contains_key(path));
        for path in gone.filter(|_| WATCH_EACH_FOLDER) {
            let _ = self.watcher.unwatch(&self.root.join(path.trim_end_matches('/')));
        }
        for path in tree.folders.keys() {
            if self.watched.contains(path) {
                continue;
            }
            self.unsure.insert(path.clone());
            let location: PathBuf = self.root.join(path).components().collect();
            let watch = WATCH_EACH_FOLDER
                .then(|| self.watcher.watch(&location, RecursiveMode::NonRecursive));
            match watch {
                Some(Err(error)) if matches!(error.kind, ErrorKind::MaxFilesWatch) => return None,
                // It stays unsure, and is tried again.
                Some(Err(_)) => {}
                _ if path.is_empty() || !system::is_remote(&location) => {
                    self.watched.insert(path.clone());
                }
                _ => {}
            }
        }
        Some(self)
    }

    /// The folders that may have changed since the last call. None if the watcher has lost track.
    pub fn drain(&mut self, home: &Home) -> Option<Suspects> {
        let own = home.new_path(".sync");
        lock(&self.seen.0).awaited = Some(own.clone());
        File::create_new(&own).ok()?;
        let _ = fs::remove_file(&own);
        let waited = self
            .seen
            .1
            .wait_timeout_while(lock(&self.seen.0), PATIENCE, |seen| seen.awaited.is_some());
        let seen = std::mem::take(&mut *waited.ok()?.0);
        if seen.lost_events || seen.awaited.is_some() {
            return None;
        }
        let mut suspects = seen.folders;
        for replaced in &seen.replaced {
            let below = self
                .watched
                .range(replaced.clone()..)
                .take_while(|path| path.starts_with(replaced));
            for path in below.cloned().collect::<Vec<_>>() {
                if WATCH_EACH_FOLDER {
                    let _ = self.watcher.unwatch(&self.root.join(path.trim_end_matches('/')));
                }
                self.watched.remove(&path);
                self.unsure.insert(path);
            }
        }
        suspects.append(&mut self.unsure);
        Some(Suspects::These(suspects))
    }
}
