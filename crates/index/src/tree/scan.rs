//! Compares the root with the stored tree, in parallel, and reads no file but the ignore files.
//!
//! A folder whose stamp is unchanged has the same names, so it is not listed and no pattern is
//! matched: its files are only asked for their stamps.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::ops::Bound;
use std::path::Path;
use std::sync::Mutex;
use std::time::SystemTime;

use rayon::ThreadPool;
use rayon::prelude::*;
use roadsign_extract::{FileClass, classify};
use roadsign_model::FileKey;
use roadsign_topology::ProjectConfig;

use super::ignores::{self, IGNORE_FILE, Ignores};
use super::tracking::{Checkout, Tracked};
use super::{Entry, Folder, Kind, Stamp, Tree};
use crate::limits::DEEPEST_FOLDER;
use crate::panics::lock;
use crate::{Error, Result, reading, system};

/// Folders as they are now, by path.
pub type Changed = Vec<(String, Folder)>;

/// The folders in which something may have changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Suspects {
    All,
    These(BTreeSet<String>),
}

impl Suspects {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::These(paths) if paths.is_empty())
    }

    fn include(&self, path: &str) -> bool {
        match self {
            Self::All => true,
            Self::These(paths) => paths.contains(path),
        }
    }

    fn lie_below(&self, path: &str) -> bool {
        let Self::These(paths) = self else { return true };
        let mut after = paths.range::<str, _>((Bound::Excluded(path), Bound::Unbounded));
        after.next().is_some_and(|next| next.starts_with(path))
    }
}

/// One comparison of the root with a tree.
pub struct Scan<'a> {
    pub root: &'a Path,
    /// The index's own folder, which may lie in the root.
    pub home: &'a Path,
    pub project: &'a ProjectConfig,
    pub known: &'a Tree,
    pub suspects: &'a Suspects,
}

struct Walk<'a> {
    scan: &'a Scan<'a>,
    excluded: Ignores<'a>,
    suspects: Suspects,
    /// The folders to list whatever their stamps say.
    retracked: BTreeSet<String>,
    now: i128,
    changed: Mutex<Changed>,
}

/// What a folder has from those above it.
#[derive(Clone, Copy)]
struct Above<'a> {
    ignores: Option<&'a Ignores<'a>>,
    tracked: Option<&'a Tracked>,
    /// Whether this is an ignored folder, of which only the tracked files count.
    tracked_only: bool,
    /// Whether patterns that apply here have changed.
    new_rules: bool,
    depth: usize,
}

impl Scan<'_> {
    /// The folders that are new, differ, or have a file to read.
    pub fn changed_folders<'p>(
        &self,
        pool: impl FnOnce() -> Result<&'p ThreadPool>,
    ) -> Result<Changed> {
        let now = system::nanoseconds(SystemTime::now());
        let retracked = self.known.retracked(self.root, now);
        let new_rules = self.known.folders.get("").is_none_or(|it| it.project != self.project.text);
        let suspects = match self.suspects {
            Suspects::All => Suspects::All,
            Suspects::These(paths) => Suspects::These(paths | &retracked),
        };
        if suspects.is_empty() && !new_rules {
            return Ok(Vec::new());
        }
        let exclude = self.project.exclude.join("\n");
        let (excluded, changed) = (Ignores::excluding(&exclude), Mutex::default());
        let walk = Walk { scan: self, excluded, suspects, retracked, now, changed };
        let above =
            Above { ignores: None, tracked: None, tracked_only: false, new_rules, depth: 0 };
        let visited = pool()?.install(|| walk.visit("", above));
        visited.map_err(|source| Error::Root { path: self.root.to_owned(), source })?;
        Ok(walk.changed.into_inner().unwrap_or_default())
    }
}

impl Walk<'_> {
    /// Fails only for the root: any other folder that cannot be listed is recorded as skipped.
    fn visit(&self, path: &str, above: Above<'_>) -> io::Result<()> {
        let old = self.scan.known.folders.get(path);
        let new = match old {
            Some(_) if !above.new_rules && !self.suspects.include(path) => None,
            _ => match self.examine(path, old, above) {
                Err(error) if !path.is_empty() => {
                    Some(skipped(format!("unreadable: {}", error.kind())))
                }
                examined => examined?,
            },
        };
        let Some(folder) = new.as_ref().or(old) else { return Ok(()) };
        let rules = |folder: &'_ Folder| (patterns(folder).to_owned(), folder.checkout.is_some());
        let new_rules = above.new_rules || new.is_some() && old.map(rules) != Some(rules(folder));
        if new.is_some() || new_rules || self.suspects.lie_below(path) {
            let ignores = Ignores::new(above.ignores, path, patterns(folder));
            let own = folder.checkout.map(|it| Tracked::new(self.scan.root, path, it));
            folder.folders.par_iter().try_for_each(|name| {
                let above = Above {
                    ignores: Some(&ignores),
                    tracked: own.as_ref().or(above.tracked),
                    tracked_only: folder.tracked_only.binary_search(name).is_ok(),
                    new_rules,
                    depth: above.depth + 1,
                };
                self.visit(&[path, name, "/"].concat(), above)
            })?;
        }
        if let Some(new) = new.filter(|new| Some(new) != old) {
            lock(&self.changed).push((path.to_owned(), new));
        }
        Ok(())
    }

    /// The folder as it is now, or none where it is known to be as it was.
    fn examine(
        &self,
        path: &str,
        old: Option<&Folder>,
        above: Above<'_>,
    ) -> io::Result<Option<Folder>> {
        let name = super::split(path.trim_end_matches('/')).1;
        if let Some(reason) = ignores::skipped_by_name(name) {
            return Ok(Some(skipped(reason.into())));
        }
        if above.depth > DEEPEST_FOLDER {
            return Ok(Some(skipped(format!("more than {DEEPEST_FOLDER} folders deep"))));
        }
        let location = self.scan.root.join(path);
        let stamp = Stamp::of(&fs::metadata(&location)?, self.now);
        let same_names = old.filter(|old| {
            system::FOLDERS_HAVE_STAMPS
                && !above.new_rules
                && !self.retracked.contains(path)
                && old.stamp.vouches_for(stamp)
                && old
                    .ignores
                    .as_ref()
                    .is_none_or(|(stamp, _)| stamp.vouches_for(self.stamp(&location, IGNORE_FILE)))
        });
        match same_names {
            Some(old) => Ok(self.restamp(&location, old)),
            None => self.list(path, stamp, old, above).map(Some),
        }
    }

    fn stamp(&self, folder: &Path, name: &str) -> Stamp {
        fs::symlink_metadata(folder.join(name))
            .map_or_else(|_| Stamp::default(), |found| Stamp::of(&found, self.now))
    }

    /// `old` with its files' new stamps, if any has one.
    fn restamp(&self, location: &Path, old: &Folder) -> Option<Folder> {
        let mut new = None;
        let mut path = location.to_owned();
        for (at, entry) in
            old.files.iter().enumerate().filter(|(_, entry)| entry.kind == Kind::Read)
        {
            path.push(&entry.name);
            let (stamp, size) = self.measure(fs::symlink_metadata(&path));
            path.pop();
            if !entry.stamp.vouches_for(stamp) {
                let files = &mut new.get_or_insert_with(|| old.clone()).files;
                files[at] = Entry { stamp, size, hash: None, ..entry.clone() };
            }
        }
        new
    }

    fn measure(&self, metadata: io::Result<Metadata>) -> (Stamp, u64) {
        metadata
            .map_or_else(|_| Default::default(), |found| (Stamp::of(&found, self.now), found.len()))
    }

    fn list(
        &self,
        path: &str,
        stamp: Stamp,
        old: Option<&Folder>,
        above: Above<'_>,
    ) -> io::Result<Folder> {
        let location = self.scan.root.join(path);
        let entries =
            fs::read_dir(&location)?.map(|entry| entry.map(|entry| (entry.file_name(), entry)));
        let entries = entries.collect::<io::Result<Vec<_>>>()?;
        let mut folder = Folder { stamp, ..Folder::default() };
        let mut names = entries.iter().filter_map(|(name, _)| name.to_str());
        if path.is_empty() {
            folder.project.clone_from(&self.scan.project.text);
        } else if let Some(reason) =
            names.find_map(|name| ignores::skipped_by_content(self.scan.root, path, name))
        {
            return Ok(Folder { stamp, ..skipped(reason.into()) });
        }
        if entries.iter().any(|(name, _)| name == IGNORE_FILE) {
            let stamp = self.stamp(&location, IGNORE_FILE);
            folder.ignores =
                Some((stamp, reading::rules(&location.join(IGNORE_FILE)).unwrap_or_default()));
        }

        if path.is_empty() || entries.iter().any(|(name, _)| name == ".git") {
            folder.checkout = Checkout::at(self.scan.root, path, self.now);
        }
        let own = folder.checkout.map(|it| Tracked::new(self.scan.root, path, it));
        let tracked = own.as_ref().or(above.tracked);
        let ignores = Ignores::new(above.ignores, path, patterns(&folder));
        let (mut has_ignored, mut tracked_only) = (false, Vec::new());
        let (mut folders, mut files) = (Vec::new(), Vec::new());
        for (exact, entry) in &entries {
            // An entry with no type has gone since it was listed.
            let Ok(file_type) = entry.file_type() else { continue };
            let name = exact.to_string_lossy();
            let whole = [path, &name].concat();
            let is_folder = file_type.is_dir();
            if ignores::is_invisible(&name) || self.excluded.ignores(&whole, is_folder) {
                continue;
            }
            if above.tracked_only && own.is_none() || ignores.ignores(&whole, is_folder) {
                let may_count = ignores::skipped_by_name(&name).is_none();
                has_ignored |= may_count;
                if !may_count || !tracked.is_some_and(|tracked| tracked.holds(&whole)) {
                    continue;
                }
                tracked_only.extend(is_folder.then(|| name.to_string()));
            }
            let kind = match exact.to_str() {
                None => Kind::Misnamed,
                Some(_) if is_folder => {
                    folders.extend((entry.path() != self.scan.home).then(|| name.into_owned()));
                    continue;
                }
                Some(_) if file_type.is_symlink() => Kind::Link,
                Some(_) if !file_type.is_file() => Kind::Special,
                Some(_) if classify(&whole) == FileClass::PathOnly => Kind::PathOnly,
                Some(_) => Kind::Read,
            };
            files.push(self.entry(name.into_owned(), kind, entry, old));
        }
        folders.sort_unstable();
        tracked_only.sort_unstable();
        files.sort_unstable_by(|a, b| (&a.name, a.kind as u8).cmp(&(&b.name, b.kind as u8)));
        // Two names that are not Unicode can read alike.
        files.dedup_by(|a, b| a.name == b.name);
        Ok(Folder { folders, files, has_ignored, tracked_only, ..folder })
    }

    fn entry(&self, name: String, kind: Kind, found: &DirEntry, old: Option<&Folder>) -> Entry {
        let (stamp, size) =
            if kind == Kind::Read { self.measure(found.metadata()) } else { Default::default() };
        let old = old.and_then(|old| old.file(&name));
        let same = old
            .filter(|old| old.kind == kind && (kind != Kind::Read || old.stamp.vouches_for(stamp)));
        // A new file's key is settled once all paths are known.
        let key = old.map_or(FileKey(0), |old| old.key);
        Entry { name, key, kind, stamp, size, hash: same.and_then(|old| old.hash) }
    }
}

fn skipped(reason: String) -> Folder {
    Folder { skipped: Some(reason), ..Folder::default() }
}

fn patterns(folder: &Folder) -> &str {
    folder.ignores.as_ref().map_or("", |(_, patterns)| patterns)
}
