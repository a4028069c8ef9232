//! Which files git tracks: no ignore rule applies to those.
//!
//! Git is asked only where a rule fits a name, and again only when its index has changed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{Stamp, Tree};
use crate::git::{self, Git};

/// Says of a folder that it is the top of a checkout, or is the root and lies in one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkout {
    /// The stamp of git's index, if there is one yet.
    index: Option<Stamp>,
}

impl Checkout {
    pub fn at(root: &Path, path: &str, now: i128) -> Option<Self> {
        let own = match path {
            "" => git::checkout_around(root)?.1,
            _ => git::git_folder(&root.join(path))?,
        };
        let index = fs::metadata(own.join("index")).ok().map(|found| Stamp::of(&found, now));
        Some(Self { index })
    }

    fn vouches_for(self, later: Self) -> bool {
        self == later && self.index.is_none_or(|stamp| stamp.vouches_for(stamp))
    }
}

/// The tracked files of one checkout, which are listed on first use.
pub struct Tracked {
    folder: PathBuf,
    /// The length of that folder's path in the tree.
    prefix: usize,
    paths: OnceLock<Vec<String>>,
}

impl Tracked {
    pub fn new(root: &Path, path: &str, checkout: Checkout) -> Self {
        let paths = if checkout.index.is_some() { OnceLock::new() } else { Vec::new().into() };
        Self { folder: root.join(path), prefix: path.len(), paths }
    }

    /// Whether the file at `path` is tracked, or anything in the folder there.
    pub fn holds(&self, path: &str) -> bool {
        // With no git to ask, the rules are all that there is to go by.
        let paths = self.paths.get_or_init(|| Git::tracked(&self.folder).unwrap_or_default());
        let from = |start: &str| paths.get(paths.partition_point(|each| each.as_str() < start));
        let (file, folder) = (&path[self.prefix..], format!("{}/", &path[self.prefix..]));
        from(file).is_some_and(|next| next == file)
            || from(&folder).is_some_and(|next| next.starts_with(&folder))
    }
}

impl Tree {
    /// The paths of the folders that have a [`Checkout`], sorted.
    pub fn checkouts(&self) -> impl Iterator<Item = &str> {
        let tops = self.folders.iter().filter(|(_, folder)| folder.checkout.is_some());
        tops.map(|(path, _)| path.as_str())
    }

    /// The folders to list again because git may now track other files in them.
    pub fn retracked(&self, root: &Path, now: i128) -> BTreeSet<String> {
        let has_changed = |top: &&str| {
            let old = self.folders.get(*top).and_then(|folder| folder.checkout);
            match (old, Checkout::at(root, top, now)) {
                (Some(old), Some(new)) => !old.vouches_for(new),
                (old, new) => old != new,
            }
        };
        let tops = self.checkouts().filter(|top| !top.is_empty()).chain([""]).filter(has_changed);
        let affected = tops.flat_map(|top| {
            self.below(top).filter(move |path| *path == top || self.folders[*path].has_ignored)
        });
        affected.cloned().collect()
    }
}
