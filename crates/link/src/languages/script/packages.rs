//! Finds the source behind a package's name: which package of the tree is meant, if any, and
//! which file its `exports`, `imports` or `main` stand for before it is built.

use roadsign_facts::NameKey;
use roadsign_facts::config::{Setting, Value as Config};

use super::LIBRARY;
use super::modules::{file_or_folder, matched, settings_for};
use crate::layout::{ScriptPackage, paths};
use crate::{Evaluator, FileId};

const DEPENDENCY_TABLES: [&str; 4] =
    ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
/// The conditions that hold for the compiler and for Node.
const CONDITIONS: &[&str] = &["source", "types", "node", "import", "module", "require", "default"];
/// Folders that a build writes to, whose sources are under `src`.
const BUILD_FOLDERS: &[&str] = &["dist", "build", "lib", "out", "esm", "cjs", "es", "types"];

/// The packages that a file lies in, nearest first.
pub(super) fn around<'a>(
    ev: &Evaluator<'a>,
    here: &str,
) -> impl Iterator<Item = &'a ScriptPackage> {
    let packages = &ev.layout.manifests.script_packages;
    paths::folders_above(here).filter_map(|folder| packages.get(folder))
}

/// The nearest package that depends on `name`, and the version or place that it asks for.
pub(super) fn declared<'a>(
    ev: &Evaluator<'a>,
    here: &str,
    name: &str,
) -> Option<(&'a ScriptPackage, &'a str)> {
    around(ev, here).find_map(|package| {
        let mut tables = DEPENDENCY_TABLES.iter();
        Some((package, tables.find_map(|table| package.manifest.str_at(&[table, name]))?))
    })
}

/// Whether a specifier starts with the name of something that is installed or built in.
pub(super) fn is_dependency(ev: &Evaluator<'_>, here: &str, specifier: &str) -> bool {
    let (name, _) = paths::package_and_subpath(specifier);
    LIBRARY.modules.has(NameKey::of(specifier)) || declared(ev, here, name).is_some()
}

pub(super) fn find(ev: &mut Evaluator<'_>, here: &str, specifier: &str) -> Option<FileId> {
    if specifier.starts_with('#') {
        let package = around(ev, here).next()?;
        return Entry { package, here }.mapped(ev, package.manifest.get("imports")?, specifier);
    }
    let (name, subpath) = paths::package_and_subpath(specifier);
    match declared(ev, here, name) {
        Some((user, wanted)) => match wanted.split_once(':') {
            Some(("file" | "link" | "portal", place)) => at(ev, here, user, place, subpath),
            Some(("workspace", place)) if place.starts_with('.') => {
                at(ev, here, user, place, subpath)
            }
            Some(("workspace", version)) => {
                let name = version.rsplit_once('@').map_or(name, |(other, _)| other);
                Entry { package: named(ev, here, name, |_| true)?, here }.file(ev, subpath)
            }
            None if wanted.starts_with('.') => at(ev, here, user, wanted, subpath),
            _ => {
                // A service that is named after a library, such as `redis`, does not import itself.
                let fits = |it: &ScriptPackage| {
                    it.folder != user.folder && (is_member(ev, it) || is_published_as(it, wanted))
                };
                Entry { package: named(ev, here, name, fits)?, here }.file(ev, subpath)
            }
        },
        None if LIBRARY.modules.has(NameKey::of(name)) => None,
        None => Entry { package: named(ev, here, name, |_| true)?, here }.file(ev, subpath),
    }
}

/// The file that a path to the package's folder means.
pub(super) fn main_file(ev: &mut Evaluator<'_>, package: &ScriptPackage) -> Option<FileId> {
    Entry { package, here: "" }.file(ev, "")
}

/// A file of the dependency that `user` names by its place.
fn at(
    ev: &mut Evaluator<'_>,
    here: &str,
    user: &ScriptPackage,
    place: &str,
    subpath: &str,
) -> Option<FileId> {
    let folder = paths::join(&user.folder, place);
    match ev.layout.manifests.script_packages.get(&folder) {
        Some(package) => Entry { package, here }.file(ev, subpath),
        None => file_or_folder(ev, &paths::join(&folder, subpath)),
    }
}

/// The nearest package of this name that fits, a workspace's member before any other.
fn named<'a>(
    ev: &Evaluator<'a>,
    here: &str,
    name: &str,
    fits: impl Fn(&ScriptPackage) -> bool,
) -> Option<&'a ScriptPackage> {
    let manifests = &ev.layout.manifests;
    let folders = manifests.script_package_folders.get(name)?.iter();
    let mut found: Vec<_> = folders.filter_map(|it| manifests.script_packages.get(it)).collect();
    found.retain(|package| fits(package));
    if found.len() > 1 {
        found.sort_by_key(|package| !is_member(ev, package));
    }
    paths::nearest(here, found, |package| package.folder.as_str())
}

/// Whether a package above lists this one in its `workspaces`.
fn is_member(ev: &Evaluator<'_>, package: &ScriptPackage) -> bool {
    around(ev, &package.folder).any(|root| {
        let Some(listed) = root.manifest.get("workspaces") else { return false };
        let patterns = listed.get("packages").unwrap_or(listed).items().iter();
        patterns.filter_map(Setting::as_str).any(|pattern| {
            let pattern = paths::join(&root.folder, pattern);
            let mut parts = package.folder.split('/');
            let mut wanted = pattern.split('/');
            let differs = wanted.find(|&it| {
                it == "**" || parts.next().is_none_or(|part| matched(it, part).is_none())
            });
            differs.map_or(parts.next().is_none(), |it| it == "**")
        })
    })
}

/// Whether a package may be the source of what a registry serves for `range`. The tree is mostly
/// a little ahead of its users, so only the major version has to agree.
fn is_published_as(package: &ScriptPackage, range: &str) -> bool {
    let major = |text: &'_ str| -> Option<u32> {
        let text = text.trim_start_matches(['^', '~', '>', '=', 'v', ' ']);
        text.split(['.', ' ']).next()?.parse().ok()
    };
    let Some(version) = package.manifest.str_at(&["version"]) else { return false };
    matches!(range, "" | "*" | "latest" | "catalog:")
        || range.split("||").any(|it| major(it).is_some() && major(it) == major(version))
}

/// The way into a package, for the file at `here`.
#[derive(Clone, Copy)]
struct Entry<'p> {
    package: &'p ScriptPackage,
    here: &'p str,
}

impl Entry<'_> {
    fn file(self, ev: &mut Evaluator<'_>, subpath: &str) -> Option<FileId> {
        let manifest = &self.package.manifest;
        let exported = manifest.get("exports").and_then(|exports| {
            if exports.entries().first().is_some_and(|(key, _)| key.starts_with('.')) {
                return self.mapped(ev, exports, &format!(".{subpath}"));
            }
            subpath.is_empty().then(|| self.target(ev, exports, ""))?
        });
        let fields = ["source", "types", "typings", "module", "main"].into_iter();
        let stated = fields.filter(|_| subpath.is_empty()).filter_map(|it| manifest.str_at(&[it]));
        let mut places = stated.chain([if subpath.is_empty() { "index" } else { subpath }]);
        exported.or_else(|| places.find_map(|place| self.source_of(ev, place)))
    }

    /// The file that an `exports` or `imports` table gives for `key`: by the pattern with the
    /// longest start, and then the longest end.
    fn mapped(self, ev: &mut Evaluator<'_>, table: &Setting, key: &str) -> Option<FileId> {
        let fitting = table.entries().iter().filter_map(|(pattern, target)| {
            let rank = (pattern.find('*').unwrap_or(usize::MAX), pattern.len());
            Some((rank, matched(pattern, key)?, target))
        });
        let (_, star, target) = fitting.max_by_key(|&(rank, ..)| rank)?;
        self.target(ev, target, star)
    }

    /// The first of a target's alternatives that leads to a source file. A condition that is not
    /// known to hold counts only where no other leads to one.
    fn target(self, ev: &mut Evaluator<'_>, target: &Setting, star: &str) -> Option<FileId> {
        match &target.value {
            Config::Scalar(path) if path.is_empty() => None,
            Config::Scalar(path) => {
                let path = path.replace('*', star);
                let is_package = !path.starts_with(['.', '#']);
                let other = is_package.then(|| ev.deeper(|ev| find(ev, self.here, &path)));
                other.flatten().or_else(|| self.source_of(ev, &path))
            }
            Config::List(items) => items.iter().find_map(|item| self.target(ev, item, star)),
            Config::Map(entries) => {
                let custom: Vec<_> =
                    settings_for(ev, self.here).flat_map(|it| &it.conditions).collect();
                let mut entries: Vec<_> = entries.iter().collect();
                entries.sort_by_key(|(name, _)| {
                    !CONDITIONS.contains(&name.as_str()) && !custom.contains(&name)
                });
                entries.into_iter().find_map(|(_, item)| self.target(ev, item, star))
            }
        }
    }

    /// The source of a file of the package, which may be named by where a build would put it.
    fn source_of(self, ev: &mut Evaluator<'_>, path: &str) -> Option<FileId> {
        let (folder, path) = (&self.package.folder, paths::join("", path));
        let written = paths::join(folder, &path);
        let outputs =
            ev.layout.manifests.aliases.get(folder).into_iter().flat_map(|it| &it.outputs);
        let mut places: Vec<_> = outputs
            .filter_map(|(out, root)| Some(paths::join(root, paths::below(&written, out)?)))
            .collect();
        let inside = std::iter::successors(Some(path.as_str()), |rest| {
            rest.split_once('/').filter(|(first, _)| BUILD_FOLDERS.contains(first)).map(|it| it.1)
        });
        let under = |top: &str, rest: &str| paths::join(&paths::join(folder, top), rest);
        // Only JavaScript and declarations can be what a build wrote.
        let ending = &path[paths::stem(&path).len()..];
        if !matches!(ending, ".ts" | ".tsx" | ".mts" | ".cts" | ".vue" | ".svelte") {
            places.extend(inside.clone().skip(1).map(|rest| under("src", rest)));
        }
        places.extend([written, under("src", &path)]);
        places.extend(inside.skip(1).map(|rest| under("", rest)));
        places.retain(|place| place != folder);
        places.iter().find_map(|place| file_or_folder(ev, place))
    }
}
