//! Which files there are, and what the manifests say about how they import each other.
//!
//! Every "which files have this?" goes through one index, so that adding or removing a file
//! changes exactly the keys that [`index_keys`] gives for it.

mod cargo;
mod manifests;
pub(crate) mod paths;
mod tsconfig;

use roadsign_facts::config::ConfigFile;
use roadsign_facts::{Header, NameKey};
use roadsign_model::{FileKey, Language};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use cargo::Crate;
pub use manifests::is_manifest;
pub(crate) use manifests::{Manifests, ScriptPackage};
pub(crate) use tsconfig::Aliases;

/// A source file's position in its [`Layout`]. It changes when files come and go: never store it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// What is known of a source file without reading its facts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceFile {
    /// Its path from the root, with forward slashes.
    pub path: String,
    /// Its share of its nodes' ids.
    pub key: FileKey,
    /// Its language.
    pub language: Language,
    /// Its package and the names that it provides.
    pub header: Header,
}

/// The source files of a tree and its manifests.
#[derive(Debug)]
pub struct Layout {
    files: Vec<SourceFile>,
    ids: FxHashMap<FileKey, FileId>,
    index: FxHashMap<NameKey, SmallVec<[FileId; 2]>>,
    pub(crate) manifests: Manifests,
}

impl Layout {
    /// The layout of `files`, which are sorted by path. Other files among `manifests` are ignored.
    pub fn new(files: Vec<SourceFile>, manifests: &[(&str, &ConfigFile)]) -> Self {
        let mut index = FxHashMap::<_, SmallVec<_>>::default();
        index.reserve(files.len() * 2);
        for (id, file) in (0..).map(FileId).zip(&files) {
            for key in index_keys(&file.path, file.language, &file.header) {
                index.entry(key).or_default().push(id);
            }
        }
        let ids = files.iter().map(|file| file.key).zip((0..).map(FileId)).collect();
        Self { files, ids, index, manifests: Manifests::read(manifests) }
    }

    /// Takes some files out and puts others in. The manifests stay as they are.
    pub fn replace(&mut self, gone: &[FileKey], added: Vec<SourceFile>) {
        let mut files: Vec<_> = self.files.drain(..).map(Some).collect();
        for id in gone.iter().filter_map(|key| self.ids.remove(key)) {
            let Some(file) = files[id.0 as usize].take() else { continue };
            for key in index_keys(&file.path, file.language, &file.header) {
                self.index.entry(key).or_default().retain(|listed| *listed != id);
            }
        }
        let mut new_ids: Vec<_> = (0..files.len() as u32).map(FileId).collect();
        let kept = files.into_iter().enumerate().filter_map(|(at, file)| Some((file?, Some(at))));
        let mut all: Vec<_> = kept.chain(added.into_iter().map(|file| (file, None))).collect();
        all.sort_by(|(one, _), (other, _)| one.path.cmp(&other.path));
        let (mut fresh, mut has_moved) = (Vec::new(), false);
        for (id, (file, old)) in (0..).map(FileId).zip(all) {
            match old {
                Some(at) => has_moved |= std::mem::replace(&mut new_ids[at], id) != id,
                None => fresh.push(id),
            }
            self.files.push(file);
        }
        if has_moved {
            let listed = self.index.values_mut().flatten().chain(self.ids.values_mut());
            listed.for_each(|id| *id = new_ids[id.0 as usize]);
        }
        for id in fresh {
            let file = &self.files[id.0 as usize];
            self.ids.insert(file.key, id);
            for key in index_keys(&file.path, file.language, &file.header) {
                let listed = self.index.entry(key).or_default();
                listed.insert(listed.partition_point(|&other| other < id), id);
            }
        }
    }

    /// Every source file, sorted by path.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The file.
    #[inline]
    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    /// The source file with this key.
    pub fn id_of(&self, key: FileKey) -> Option<FileId> {
        self.ids.get(&key).copied()
    }

    pub(crate) fn listed(&self, key: NameKey) -> &[FileId] {
        self.index.get(&key).map_or(&[], |files| files)
    }
}

/// The keys of the index. Each kind has a prefix of its own.
pub(crate) mod keys {
    use roadsign_facts::{Header, NameKey};

    /// The files at this path, whatever their extension.
    pub fn at(stem: &str) -> NameKey {
        NameKey::of("/").then(stem)
    }

    /// The Python modules, packages among them, whose path ends as `path` does. Two names are
    /// used where it has them: a large tree has a thousand modules called `const`.
    pub fn python_module(path: &str) -> NameKey {
        let start = path.rmatch_indices('/').nth(1).map_or(0, |(slash, _)| slash + 1);
        NameKey::of("py:").then(&path[start..])
    }

    /// The Go files of a folder.
    pub fn go_folder(folder: &str) -> NameKey {
        NameKey::of("go:").then(folder)
    }

    /// The files that provide `name` in a namespace: a Java package, a Go folder, or all Rust.
    pub fn provider(namespace: NameKey, name: NameKey) -> NameKey {
        NameKey(namespace.0.rotate_left(23) ^ name.0)
    }

    /// The keys of all that a file provides in a namespace.
    pub fn provided(namespace: NameKey, header: &Header) -> impl Iterator<Item = NameKey> {
        header.provides.iter().map(move |&name| provider(namespace, name))
    }

    pub const RUST: NameKey = NameKey::of("rs:");
}

/// Every key under which a file is listed.
pub(crate) fn index_keys(path: &str, language: Language, header: &Header) -> Vec<NameKey> {
    let mut listed = crate::languages::resolver(language).listed_under(path, header);
    listed.push(keys::at(paths::stem(path)));
    listed.extend(&header.offers);
    listed
}
