//! What each `Cargo.toml` says: a package's roots, and which crates its code can name.

use roadsign_facts::config::Setting;
use rustc_hash::{FxHashMap, FxHashSet};

use super::paths;

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];
const TARGET_TABLES: [&str; 5] = ["lib", "bin", "test", "example", "bench"];

/// A `Cargo.toml` with a package in it.
#[derive(Debug)]
pub(crate) struct Crate {
    pub folder: String,
    /// The name that code knows it by.
    pub name: String,
    /// The path of its library's root, without the extension.
    pub library: String,
    /// The roots that its manifest names, and its build script, without their extensions.
    pub roots: Vec<String>,
    /// By the name that its code uses, the folder of each dependency that is in the tree.
    pub dependencies: FxHashMap<String, Option<String>>,
    /// The features that are on unless a user turns them off.
    pub default_features: FxHashSet<String>,
}

/// The manifests by folder.
type Documents<'a> = FxHashMap<&'a str, &'a Setting>;

pub(super) fn read_all(manifests: &[(&str, &Setting)]) -> Vec<Crate> {
    let documents = manifests.iter().copied().collect();
    manifests.iter().filter_map(|&(folder, manifest)| read(folder, manifest, &documents)).collect()
}

fn in_code(name: &str) -> String {
    name.replace('-', "_")
}

fn read(folder: &str, manifest: &Setting, documents: &Documents<'_>) -> Option<Crate> {
    let name = manifest.str_at(&["lib", "name"]).or(manifest.str_at(&["package", "name"]))?;
    let root = |path: &str| paths::join(folder, paths::stem(path));
    let targets = TARGET_TABLES.iter().filter_map(|it| manifest.get(it)).flat_map(Setting::items);
    let script = manifest.str_at(&["package", "build"]).unwrap_or("build");
    let roots = targets.filter_map(|target| target.str_at(&["path"])).chain([script]);
    Some(Crate {
        folder: folder.to_owned(),
        name: in_code(name),
        library: root(manifest.str_at(&["lib", "path"]).unwrap_or("src/lib")),
        roots: roots.map(root).collect(),
        dependencies: dependencies(folder, manifest, documents),
        default_features: default_features(manifest),
    })
}

fn dependencies(
    folder: &str,
    manifest: &Setting,
    documents: &Documents<'_>,
) -> FxHashMap<String, Option<String>> {
    let above = std::iter::once(folder).chain(paths::folders_above(folder));
    let mut manifests = above.filter_map(|folder| Some((folder, *documents.get(folder)?)));
    let (top, workspace) =
        manifests.find(|(_, it)| it.get("workspace").is_some()).unwrap_or((folder, manifest));
    let platforms = manifest.get("target").map_or(&[][..], Setting::entries);
    let holders = platforms.iter().map(|(_, it)| it).chain([manifest]);
    let tables = holders.flat_map(|it| DEPENDENCY_TABLES.iter().filter_map(|name| it.get(name)));

    let mut found = FxHashMap::<_, Option<String>>::default();
    for (key, own) in tables.flat_map(Setting::entries) {
        let inherited = own.get("workspace").and(workspace.at(&["workspace", "dependencies", key]));
        let (base, entry) = inherited.map_or((folder, own), |entry| (top, entry));
        let renamed = entry.str_at(&["package"]);
        let patched = || {
            let mut sources = workspace.get("patch")?.entries().iter();
            let path = sources.find_map(|(_, it)| it.str_at(&[renamed.unwrap_or(key), "path"]))?;
            Some(paths::join(top, path))
        };
        let place = entry.str_at(&["path"]).map(|path| paths::join(base, path)).or_else(patched);
        // Unless it is renamed, a dependency goes by the name of its library.
        let library = place.as_deref().filter(|_| renamed.is_none());
        let library = library.and_then(|place| documents.get(place)?.str_at(&["lib", "name"]));
        let known = found.entry(in_code(library.unwrap_or(key))).or_default();
        *known = known.take().or(place);
    }
    found
}

fn default_features(manifest: &Setting) -> FxHashSet<String> {
    let (mut features, mut pending) = (FxHashSet::default(), vec!["default"]);
    while let Some(feature) = pending.pop() {
        let implied = manifest.get("features").and_then(|features| features.get(feature));
        if features.insert(feature.to_owned()) {
            pending
                .extend(implied.into_iter().flat_map(Setting::items).filter_map(Setting::as_str));
        }
    }
    features
}
