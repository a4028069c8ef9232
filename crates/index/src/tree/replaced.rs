//! The tree as a scan would find it if some files held other contents, or were not there.

use std::collections::BTreeMap;

use roadsign_extract::{FileClass, classify};
use roadsign_model::FileKey;
use roadsign_topology::ProjectConfig;

use super::ignores::{self, Ignores};
use super::{Changed, Entry, Folder, Kind, Stamp, Tree, split};

/// Contents that stand in for those on disk, by path. A file with none is absent.
pub type Replaced = BTreeMap<String, Option<Vec<u8>>>;

impl Tree {
    /// The folders that differ once `files` are replaced and `project` holds.
    pub fn folders_with(&self, files: &Replaced, project: &ProjectConfig) -> Changed {
        let exclude = project.exclude.join("\n");
        let excluded = Ignores::excluding(&exclude);
        let mut draft = Draft { tree: self, changed: BTreeMap::new() };
        draft.folder("").project.clone_from(&project.text);
        for (path, bytes) in files {
            let (folder, name) = split(path);
            let old = self.file(path);
            if old.is_none() && (bytes.is_none() || !self.would_hold(path, &excluded)) {
                continue;
            }
            let entries = &mut draft.folder(folder).files;
            let at = entries.partition_point(|entry| entry.name.as_str() < name);
            let entry = bytes.as_ref().map(|bytes| Entry {
                name: name.to_owned(),
                key: old.map_or(FileKey(0), |old| old.key),
                kind: if classify(path) == FileClass::PathOnly {
                    Kind::PathOnly
                } else {
                    Kind::Read
                },
                stamp: Stamp::default(),
                size: bytes.len() as u64,
                hash: None,
            });
            entries.splice(at..at + usize::from(old.is_some()), entry);
        }
        draft.changed.into_iter().collect()
    }

    /// Whether a scan would take in a tracked file at `path`.
    fn would_hold(&self, path: &str, excluded: &Ignores<'_>) -> bool {
        let is_left_out = |(slash, _)| {
            let name = split(&path[..slash]).1;
            self.folders.get(&path[..=slash]).is_some_and(|it| it.skipped.is_some())
                || ignores::is_invisible(name)
                || ignores::skipped_by_name(name).is_some()
                || excluded.ignores(&path[..slash], true)
        };
        !path.match_indices('/').any(is_left_out) && !excluded.ignores(path, false)
    }
}

struct Draft<'a> {
    tree: &'a Tree,
    changed: BTreeMap<String, Folder>,
}

impl Draft<'_> {
    /// The folder at `path`, which is made and listed in those above it if it is not there.
    fn folder(&mut self, path: &str) -> &mut Folder {
        let known = self.tree.folders.get(path);
        if known.is_none() && !path.is_empty() && !self.changed.contains_key(path) {
            let (above, name) = split(path.trim_end_matches('/'));
            let names = &mut self.folder(above).folders;
            names.insert(names.partition_point(|each| each.as_str() < name), name.to_owned());
        }
        self.changed.entry(path.to_owned()).or_insert_with(|| known.cloned().unwrap_or_default())
    }
}
