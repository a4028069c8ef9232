//! The path aliases that apply in each folder with a `tsconfig.json`, after `extends`.

use roadsign_facts::config::Setting;
use rustc_hash::FxHashMap;

use super::paths;

/// A chain of `extends` longer than this is a cycle.
const MOST_BASES: usize = 16;

/// What a folder's configurations say of imports, with every path made relative to the root.
#[derive(Debug, Default)]
pub(crate) struct Aliases {
    /// Each pattern and its targets, the longest prefix first.
    pub patterns: Vec<(String, Vec<String>)>,
    pub base_url: Option<String>,
    /// The folders that relative imports see as one.
    pub root_dirs: Vec<String>,
    /// Each `outDir`, and the `rootDir` that is compiled into it.
    pub outputs: Vec<(String, String)>,
    /// The conditions of `exports` that hold beside the usual ones.
    pub conditions: Vec<String>,
    /// Whether the compiler would look no further up. It passes over `tsconfig.eslint.json`.
    pub is_project: bool,
}

fn is_tsconfig(path: &str) -> bool {
    let name = paths::name(path);
    name.ends_with(".json") && (name.starts_with("tsconfig") || name.starts_with("jsconfig"))
}

/// A folder gets the aliases of all its configurations: which of `tsconfig.app.json` and
/// `tsconfig.node.json` takes a file matters less than finding what the file imports.
pub(super) fn read_all(
    documents: &[(&str, &Setting)],
    packages: &FxHashMap<String, Vec<String>>,
) -> FxHashMap<String, Aliases> {
    let by_path: FxHashMap<_, _> = documents.iter().copied().collect();
    let mut folders = FxHashMap::<String, Aliases>::default();
    let mut configs: Vec<_> = documents.iter().filter(|(path, _)| is_tsconfig(path)).collect();
    configs.sort_by_key(|(path, _)| paths::name(path) != "tsconfig.json");
    for &(path, document) in configs {
        let own = read(paths::folder(path), &chain(path, document, &by_path, packages));
        let aliases = folders.entry(paths::folder(path).to_owned()).or_default();
        aliases.patterns.extend(own.patterns);
        aliases.root_dirs.extend(own.root_dirs);
        aliases.outputs.extend(own.outputs);
        aliases.conditions.extend(own.conditions);
        aliases.is_project |= matches!(paths::name(path), "tsconfig.json" | "jsconfig.json");
        aliases.base_url = aliases.base_url.take().or(own.base_url);
        let prefix = |pattern: &str| pattern.find('*').unwrap_or(usize::MAX);
        aliases.patterns.sort_by_key(|(pattern, _)| std::cmp::Reverse(prefix(pattern)));
    }
    folders
}

/// A configuration and those that it extends, the one that wins first.
fn chain<'a>(
    path: &'a str,
    document: &'a Setting,
    by_path: &FxHashMap<&'a str, &'a Setting>,
    packages: &FxHashMap<String, Vec<String>>,
) -> Vec<(&'a str, &'a Setting)> {
    let (mut chain, mut pending) = (Vec::new(), vec![(path, document)]);
    while let Some((path, document)) = pending.pop().filter(|_| chain.len() < MOST_BASES) {
        chain.push((path, document));
        for base in document.get("extends").map_or(&[][..], Setting::items) {
            let Some(base) = base.as_str() else { continue };
            let (name, subpath) = paths::package_and_subpath(base);
            let in_package = packages.get(name).map(|folders| paths::join(&folders[0], subpath));
            let target = in_package.unwrap_or_else(|| paths::join(paths::folder(path), base));
            let spellings =
                [format!("{target}.json"), paths::join(&target, "tsconfig.json"), target];
            let found = spellings.iter().find_map(|each| by_path.get_key_value(each.as_str()));
            pending.extend(found.map(|(&path, &document)| (path, document)));
        }
    }
    chain
}

fn read<'a>(folder: &str, chain: &[(&'a str, &'a Setting)]) -> Aliases {
    let option = |name: &str| {
        chain.iter().find_map(|(path, document)| {
            Some((paths::folder(path), document.at(&["compilerOptions", name])?))
        })
    };
    let from = |base: &str, target: &str| match target.strip_prefix("${configDir}") {
        Some(rest) => paths::join(folder, rest),
        None => paths::join(base, target),
    };
    let place = |name| option(name).and_then(|(base, path)| Some(from(base, path.as_str()?)));
    let listed = |name| {
        let items = |(base, list): (_, &'a Setting)| {
            list.items().iter().filter_map(move |item| Some((base, item.as_str()?)))
        };
        option(name).into_iter().flat_map(items)
    };
    let base_url = place("baseUrl");
    let patterns = option("paths").map_or_else(Vec::new, |(declared_in, table)| {
        let base = base_url.as_deref().unwrap_or(declared_in);
        let targets = |list: &Setting| {
            list.items().iter().filter_map(Setting::as_str).map(|each| from(base, each)).collect()
        };
        table.entries().iter().map(|(pattern, list)| (pattern.clone(), targets(list))).collect()
    });
    Aliases {
        patterns,
        base_url,
        root_dirs: listed("rootDirs").map(|(base, path)| from(base, path)).collect(),
        outputs: Vec::from_iter(place("outDir").zip(place("rootDir"))),
        conditions: listed("customConditions").map(|(_, name)| name.to_owned()).collect(),
        is_project: false,
    }
}
