//! The files of the root as they were last seen, folder by folder.

mod contents;
mod ignores;
mod replaced;
mod scan;
mod stamp;
mod tracking;

use std::collections::BTreeMap;
use std::path::Path;

use roadsign_model::FileKey;
use roadsign_store::{Shelf, Shelves, SkippedFolder};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub use contents::Contents;
pub use replaced::Replaced;
pub use scan::{Changed, Scan, Suspects};
pub use stamp::Stamp;

use self::tracking::Checkout;
use crate::Result;

/// Every folder that was visited, by its path with a final slash. The root's path is empty.
#[derive(Default)]
pub struct Tree {
    pub folders: BTreeMap<String, Folder>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folder {
    pub stamp: Stamp,
    /// Why its contents are left out.
    pub skipped: Option<String>,
    /// Its `.gitignore`.
    pub ignores: Option<(Stamp, String)>,
    pub checkout: Option<Checkout>,
    /// Whether an ignore rule fits any of its names, so that it matters what git tracks.
    pub has_ignored: bool,
    /// Its folders that are ignored, and are visited only for what git tracks in them.
    pub tracked_only: Vec<String>,
    /// For the root, the text of `roadsign.toml`.
    pub project: String,
    /// The names of its folders that are not ignored, sorted.
    pub folders: Vec<String>,
    /// Its files that are not ignored, sorted by name.
    pub files: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub key: FileKey,
    pub kind: Kind,
    pub stamp: Stamp,
    pub size: u64,
    /// The hash of what was indexed; none while the file is still to be read.
    pub hash: Option<u64>,
}

/// What a name in a folder stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A file that is read.
    Read,
    /// A file that is found by its path only, so that its contents and stamp do not matter.
    PathOnly,
    Link,
    /// A FIFO, socket or device.
    Special,
    /// A file or folder whose name is not Unicode.
    Misnamed,
}

impl Folder {
    pub fn file(&self, name: &str) -> Option<&Entry> {
        let at = self.files.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()?;
        Some(&self.files[at])
    }

    /// Whether `new`, which is at `path`, differs from this in nothing but stamps.
    pub fn holds_same(&self, new: &Self, root: &Path, path: &str) -> bool {
        let same = |(old, new): (&Entry, &Entry)| {
            let read = || {
                Contents::read(root, &Replaced::new(), &[path, &new.name].concat(), new.kind).hash
            };
            old.name == new.name && old.hash == Some(new.hash.unwrap_or_else(read))
        };
        (&self.folders, &self.project, self.files.len())
            == (&new.folders, &new.project, new.files.len())
            && self.files.iter().zip(&new.files).all(same)
    }

    pub fn has_folder(&self, name: &str) -> bool {
        self.folders.binary_search_by(|each| each.as_str().cmp(name)).is_ok()
    }
}

/// A file's path as its folder's path and its name.
pub fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

impl Tree {
    pub fn load(shelves: Shelves<'_>) -> Result<Self> {
        let rows = shelves.load_all::<(String, Folder)>(Shelf::Folders)?;
        Ok(Self { folders: rows.into_iter().map(|(_, folder)| folder).collect() })
    }

    /// Stores the folder at `path` as it is now, or that it is gone.
    pub fn save(&self, shelves: Shelves<'_>, path: &str) -> Result<()> {
        let key = xxh3_64(path.as_bytes());
        Ok(match self.folders.get(path) {
            Some(folder) => shelves.save(Shelf::Folders, key, &(path, folder)),
            None => shelves.remove(Shelf::Folders, key),
        }?)
    }

    pub fn file(&self, path: &str) -> Option<&Entry> {
        let (folder, name) = split(path);
        self.folders.get(folder)?.file(name)
    }

    pub fn file_mut(&mut self, path: &str) -> Option<&mut Entry> {
        let (folder, name) = split(path);
        let files = &mut self.folders.get_mut(folder)?.files;
        let at = files.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()?;
        Some(&mut files[at])
    }

    /// Every file, with the path of its folder.
    pub fn files(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let folders = self.folders.iter();
        folders
            .flat_map(|(path, folder)| folder.files.iter().map(move |entry| (path.as_str(), entry)))
    }

    pub fn file_count(&self) -> usize {
        self.folders.values().map(|folder| folder.files.len()).sum()
    }

    /// The folder at `path` and all below it.
    pub fn below<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a String> {
        let from = self.folders.range(path.to_owned()..).map(|(each, _)| each);
        from.take_while(move |each| each.starts_with(path))
    }

    pub fn skipped_folders(&self) -> Vec<SkippedFolder> {
        let skipped = |(path, folder): (&String, &Folder)| {
            let reason = folder.skipped.clone()?;
            Some(SkippedFolder { path: path.trim_end_matches('/').to_owned(), reason })
        };
        self.folders.iter().filter_map(skipped).collect()
    }
}
