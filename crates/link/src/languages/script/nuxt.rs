//! Nuxt's automatic imports: the exports of a few folders, and components by their paths.

use heck::ToSnakeCase;
use roadsign_facts::{NameKey, Offer};

use super::components::default_export;
use super::{DEFAULT, LIBRARY, own_export};
use crate::layout::{keys, paths};
use crate::value::Name;
use crate::{DeclRef, Evaluator, FileId, Meaning, Space};

/// The last names of the folders whose files are imported. Pinia's module adds `stores`.
const IMPORTED_FOLDERS: &[&str] = &["composables", "utils", "stores", "types"];
const APP_FOLDERS: &[&str] = &["composables", "utils", "stores"];
const SHARED_FOLDERS: &[&str] = &["shared/utils", "shared/types"];
/// Where the application's own folders are: Nuxt 4's default, Nuxt 3's, and a common `srcDir`.
const SOURCE_FOLDERS: &[&str] = &["app", "", "src"];
/// The libraries whose functions need no import.
const LIBRARIES: &[&str] = &["vue", "pinia"];

fn imported_from(folder: &str) -> NameKey {
    NameKey::of("auto:").then(folder)
}

fn component_key(folder: &str, tag: &str) -> NameKey {
    NameKey::of("tag:").then(folder).then("/").then(tag)
}

/// The keys that a file needs, should it turn out to lie in a Nuxt application.
pub(super) fn listed_under(path: &str) -> Vec<NameKey> {
    let mut listed = Vec::new();
    let folder = paths::folder(paths::stem(path).trim_end_matches("/index"));
    for folder in [paths::folder(path), folder] {
        listed
            .extend(IMPORTED_FOLDERS.contains(&paths::name(folder)).then(|| imported_from(folder)));
    }
    if path.ends_with(".vue") {
        for top in paths::folders_above(path).filter(|it| paths::name(it) == "components") {
            listed.push(component_key(top, &component_tag(&path[top.len() + 1..])));
        }
    }
    listed.dedup();
    listed
}

/// The tag of `base/form/FormButton.vue`: its folders and its name, less the folders that the name
/// starts with.
fn component_tag(path: &str) -> String {
    let stem = [".client", ".server", ".global", "/index"]
        .iter()
        .fold(paths::stem(path), |stem, ending| stem.trim_end_matches(ending));
    let name = paths::name(stem).to_snake_case() + "_";
    let folders = paths::folder(stem).split('/').filter(|it| !matches!(*it, "global" | "islands"));
    let words = folders.collect::<Vec<_>>().join("_").to_snake_case() + "_";
    let starts = std::iter::once(0).chain(words.match_indices('_').map(|(at, _)| at + 1));
    let kept = starts.into_iter().find(|&at| name.starts_with(&words[at..])).unwrap_or(words.len());
    Offer::tag(&[&words[..kept], &name].concat())
}

/// The folders with a `nuxt.config` above a file, nearest first: its layer, then the application.
fn roots<'a>(ev: &mut Evaluator<'a>, file: FileId) -> Vec<&'a str> {
    let here = ev.path(file);
    let package = super::packages::around(ev, here).next();
    let Some(top) = package.map(|package| &package.folder) else { return Vec::new() };
    if super::packages::declared(ev, here, "nuxt").is_none() {
        return Vec::new();
    }
    let folders = paths::folders_above(here).take_while(|folder| paths::is_within(folder, top));
    folders.filter(|it| !ev.listed(keys::at(&paths::join(it, "nuxt.config"))).is_empty()).collect()
}

fn in_sources<'f>(root: &'f str, folder: &'f str) -> impl Iterator<Item = String> {
    SOURCE_FOLDERS.iter().map(move |source| paths::join(&paths::join(root, source), folder))
}

pub(super) fn component(ev: &mut Evaluator<'_>, file: FileId, tag: &str) -> Option<Meaning> {
    let roots = roots(ev, file);
    let found =
        roots.into_iter().flat_map(|root| in_sources(root, "components")).find_map(|folder| {
            let mut spellings = [Some(tag), tag.strip_prefix("lazy")].into_iter().flatten();
            spellings.find_map(|tag| ev.listed(component_key(&folder, tag)).first().copied())
        })?;
    default_export(ev, DeclRef::module(found), Space::Value)
}

pub(super) fn imported<'a>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    name: Name<'a>,
    space: Space,
) -> Option<Meaning> {
    let (roots, mut folders) = (roots(ev, file), Vec::new());
    for root in &roots {
        if paths::is_within(ev.path(file), &paths::join(root, "server")) {
            folders.push(paths::join(root, "server/utils"));
        } else {
            folders.extend(APP_FOLDERS.iter().flat_map(|folder| in_sources(root, folder)));
        }
        folders.extend(SHARED_FOLDERS.iter().map(|folder| paths::join(root, folder)));
    }
    for folder in folders {
        for &other in ev.listed(imported_from(&folder)) {
            // A default export goes by the name of its file, in camel case.
            let stem = paths::name(paths::stem(ev.path(other)).trim_end_matches("/index"));
            let is_its_name = stem
                .bytes()
                .filter(|it| !b"-_.".contains(it))
                .map(|it| it | 32)
                .eq(name.text.bytes().map(|it| it | 32));
            let module = DeclRef::module(other);
            let named = own_export(ev, module, name, space);
            let found =
                named.or_else(|| is_its_name.then(|| own_export(ev, module, DEFAULT, space))?);
            if found.is_some() {
                return found;
            }
        }
    }
    let is_in = |library: &&&str| LIBRARY.member(NameKey::of(library), name.key).is_some();
    let library = ev.external([*LIBRARIES.iter().filter(|_| !roots.is_empty()).find(is_in)?]);
    ev.find_member(file, library, name, space)
}

#[cfg(test)]
mod tests {
    use super::component_tag;

    #[test]
    fn a_tag_leaves_out_the_folders_that_the_name_repeats() {
        let paths =
            ["Top.vue", "base/form/Button.vue", "base/form/FormButton.vue", "user/index.vue"];
        assert_eq!(paths.map(component_tag), ["top", "baseformbutton", "baseformbutton", "user"]);
    }
}
