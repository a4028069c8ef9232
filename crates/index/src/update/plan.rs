//! Turns changed folders into files to read and files to remove.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use roadsign_model::FileKey;
use rustc_hash::FxHashSet;

use crate::tree::{Changed, Entry, Folder, Kind, Tree};

/// A file to read or to remove.
pub struct Task {
    pub path: String,
    pub key: FileKey,
    pub kind: Kind,
    /// The hash of what the store has for it.
    pub old_hash: Option<u64>,
    size: u64,
}

pub struct Plan {
    /// Largest first, so that no thread is left alone with a large file at the end.
    pub to_read: Vec<Task>,
    pub removed: Vec<Task>,
    /// Whether `roadsign.toml` changed, or this is the first build.
    pub new_config: bool,
    /// Each changed folder as it was; none if it is new.
    before: BTreeMap<String, Option<Folder>>,
}

impl Plan {
    /// Puts the changed folders into `tree`, and says what that entails.
    pub fn new(tree: &mut Tree, changed: Changed) -> Self {
        let mut before = replace_folders(tree, changed);
        let same_paths =
            before.iter().all(|(path, old)| names(old.as_ref()).eq(names(tree.folders.get(path))));
        if !same_paths && !assign_free_keys(tree, &before) {
            assign_keys(tree, &mut before);
        }

        let (mut to_read, mut removed) = (Vec::new(), Vec::new());
        for (path, old) in &before {
            let (old, new) = (old.as_ref(), tree.folders.get(path));
            let task = |entry: &Entry, old_hash| Task {
                path: [path.as_str(), &entry.name].concat(),
                key: entry.key,
                kind: entry.kind,
                old_hash,
                size: entry.size,
            };
            let gone = files(old).filter(|entry| same_file(new, entry).is_none());
            removed.extend(gone.map(|entry| task(entry, entry.hash)));
            let unread = files(new).filter(|entry| entry.hash.is_none());
            to_read.extend(
                unread.map(|entry| task(entry, same_file(old, entry).and_then(|old| old.hash))),
            );
        }
        to_read.sort_by_key(|task| Reverse(task.size));
        let config = tree.folders.get("").map(|root| &root.project);
        let new_config =
            before.get("").is_some_and(|old| old.as_ref().map(|old| &old.project) != config);
        Self { to_read, removed, new_config, before }
    }

    /// The paths of the folders that may have changed or gone.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.before.keys().map(String::as_str)
    }

    /// Whether any folder differs from what is stored, now that its files have been read.
    pub fn changes_tree(&self, tree: &Tree) -> bool {
        self.before.iter().any(|(path, old)| old.as_ref() != tree.folders.get(path))
    }
}

fn files(folder: Option<&Folder>) -> impl Iterator<Item = &Entry> {
    folder.into_iter().flat_map(|folder| &folder.files)
}

fn names(folder: Option<&Folder>) -> impl Iterator<Item = &String> {
    files(folder).map(|entry| &entry.name)
}

/// A file whose key has moved has other ids, and so counts as removed and added.
fn same_file<'a>(folder: Option<&'a Folder>, entry: &Entry) -> Option<&'a Entry> {
    folder?.file(&entry.name).filter(|found| found.key == entry.key)
}

/// Returns the folders that were replaced or removed.
fn replace_folders(tree: &mut Tree, changed: Changed) -> BTreeMap<String, Option<Folder>> {
    let mut before = BTreeMap::new();
    for (path, new) in changed {
        let old_folders = tree.folders.get(&path).into_iter().flat_map(|old| &old.folders);
        let gone: Vec<_> = old_folders
            .filter(|name| !new.has_folder(name))
            .map(|name| format!("{path}{name}/"))
            .collect();
        let below: Vec<_> = gone.iter().flat_map(|gone| tree.below(gone)).cloned().collect();
        before.extend(below.into_iter().map(|path| (path.clone(), tree.folders.remove(&path))));
        before.insert(path.clone(), tree.folders.insert(path, new));
    }
    before
}

/// Gives each new file the key of its path, if that and the removals can move no other file's.
/// Says whether it could.
fn assign_free_keys(tree: &mut Tree, before: &BTreeMap<String, Option<Folder>>) -> bool {
    let (mut added, mut must_be_free) = (Vec::new(), FxHashSet::default());
    for (path, old) in before {
        let (old, new) = (old.as_ref(), tree.folders.get(path));
        let is_in = |folder: Option<&Folder>, entry: &Entry| {
            folder.is_some_and(|it| it.file(&entry.name).is_some())
        };
        // A file whose key was taken has a later one.
        let gone = files(old).filter(|entry| !is_in(new, entry));
        must_be_free.extend(gone.map(|entry| entry.key.next()));
        for (at, entry) in files(new).enumerate().filter(|(_, entry)| !is_in(old, entry)) {
            let key = FileKey::of(&[path.as_str(), &entry.name].concat());
            added.push((path, at, key));
            if !must_be_free.insert(key) {
                return false;
            }
        }
    }

    if tree.files().any(|(_, entry)| must_be_free.contains(&entry.key)) {
        return false;
    }
    for (path, at, key) in added {
        if let Some(folder) = tree.folders.get_mut(path) {
            folder.files[at].key = key;
        }
    }
    true
}

/// Gives each file the key that a fresh index would.
fn assign_keys(tree: &mut Tree, before: &mut BTreeMap<String, Option<Folder>>) {
    let mut paths: Vec<_> =
        tree.files().map(|(folder, entry)| [folder, &entry.name].concat()).zip(0..).collect();
    // The paths come in long sorted runs, which this sort makes use of.
    paths.sort();
    let mut keys = vec![FileKey(0); paths.len()];
    for (key, &(_, at)) in
        FileKey::assign(paths.iter().map(|it| it.0.as_str())).into_iter().zip(&paths)
    {
        keys[at] = key;
    }
    let mut rest = keys.as_slice();
    for (path, folder) in &mut tree.folders {
        let keys = rest.split_off(..folder.files.len()).unwrap_or_default();
        if !folder.files.iter().map(|entry| &entry.key).eq(keys) {
            before.entry(path.clone()).or_insert_with(|| Some(folder.clone()));
        }
        for (entry, &key) in folder.files.iter_mut().zip(keys).filter(|(it, key)| it.key != **key) {
            (entry.key, entry.hash) = (key, None);
        }
    }
}
