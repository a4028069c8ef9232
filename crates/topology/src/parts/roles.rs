//! Tells what is deployed from libraries, tooling and test projects.
//!
//! A deployment outweighs a folder's name, and that outweighs a manifest. With no evidence at all,
//! a part counts as deployed: hiding a real service costs more than listing one too many.

use roadsign_facts::config::Setting;
use roadsign_model::ServiceRole;
use rustc_hash::FxHashSet;

use super::manifests::Candidate;
use super::{PartId, Parts};
use crate::{names, paths};

const TEST_WORDS: &[&str] = &[
    "benches",
    "benchmark",
    "benchmarks",
    "cypress",
    "e2e",
    "fixtures",
    "fuzz",
    "playwright",
    "test",
    "testdata",
    "testing",
    "tests",
];
/// Whole names of folders.
const TOOLING_FOLDERS: &[&str] = &[
    "bin",
    "build",
    "buildSrc",
    "ci",
    "demo",
    "dev",
    "development",
    "doc",
    "example",
    "examples",
    "hack",
    "sample",
    "samples",
    "scripts",
    "storybook",
    "tooling",
    "tools",
    "tsconfig",
    "website",
    "xtask",
];
const TOOLING_WORDS: &[&str] = &["codemods", "docs", "eslint"];
const LIBRARY_FOLDERS: &[&str] = &["crates", "lib", "libs", "packages", "shared"];
/// The stems of the files that a program starts from.
const MAIN_FILES: &[&str] = &["__main__", "asgi", "main", "manage", "wsgi"];

/// What one manifest says that its folder is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    Program,
    Library,
    /// A package with no code to run or to import: it holds a workspace or development tools.
    Holder,
    /// A package that says nothing either way.
    Nothing,
}

impl Claim {
    pub(super) fn of(file_name: &str, document: &Setting) -> Self {
        let has = |key: &str| document.get(key).is_some();
        let has_script = |name: &str| document.at(&["scripts", name]).is_some();
        let in_project = |key: &str| document.at(&["project", key]).is_some();
        if file_name.ends_with("proj") {
            let sdk = document.str_at(&["Sdk"]).unwrap_or_default();
            let is_hosted = [".Web", ".Worker", "WebAssembly"].iter().any(|it| sdk.ends_with(it));
            return match document.str_at(&["OutputType"]) {
                Some(output) if output.ends_with("Exe") => Self::Program,
                None if is_hosted => Self::Program,
                _ => Self::Library,
            };
        }
        match (file_name, document.str_at(&["projectType"])) {
            ("project.json", Some("application")) => Self::Program,
            ("project.json", Some("library")) => Self::Library,
            // Classifiers are for a package index, and a program would have a script.
            ("pyproject.toml", _) if in_project("classifiers") && !in_project("scripts") => {
                Self::Library
            }
            ("package.json", _) if has("workspaces") => Self::Holder,
            ("package.json", _) if has_script("start") => Self::Program,
            ("package.json", _) if ["exports", "module", "types"].into_iter().any(has) => {
                Self::Library
            }
            ("package.json", _) if !has("dependencies") && !has("main") => Self::Holder,
            _ => Self::Nothing,
        }
    }
}

/// Whether a deployment file is for no tests, examples or developer's machine.
pub(super) fn is_for_release(file: &str) -> bool {
    let is_local = |word: &String| ["dev", "development", "local"].contains(&word.as_str());
    by_place(paths::folder(file)).is_none()
        && !paths::is_secondary(file)
        && !names::words(paths::name(file)).iter().any(is_local)
}

/// The role that a folder's path shows, if it shows one.
fn by_place(folder: &str) -> Option<ServiceRole> {
    let words = names::words(folder);
    let has_word = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let is_tooling = |name: &str| name.starts_with('.') || TOOLING_FOLDERS.contains(&name);
    if has_word(TEST_WORDS) {
        return Some(ServiceRole::Test);
    }
    (has_word(TOOLING_WORDS) || folder.split('/').any(is_tooling)).then_some(ServiceRole::Tooling)
}

/// Whether a program starts from a file with this stem.
pub(super) fn is_main(stem: &str) -> bool {
    MAIN_FILES.contains(&stem) || stem.ends_with("Application")
}

/// What a part's files and users show of it.
#[derive(Default, Clone, Copy)]
struct Signs {
    has_main: bool,
    /// Whether it has Spring Boot's main class, and so runs even if another part builds on it.
    has_application: bool,
    has_library_root: bool,
    /// Whether it has sources in a folder, beyond scripts and tests.
    has_product: bool,
    is_used: bool,
}

impl Parts {
    pub(super) fn assign_roles(&mut self, chosen: &[(String, Candidate, bool)], sources: &[&str]) {
        let mut signs = vec![Signs::default(); self.parts.len()];
        for files in sources.chunk_by(|one, next| paths::folder(one) == paths::folder(next)) {
            let Some(PartId(part)) = self.of(files[0]) else { continue };
            let inside = paths::folder(files[0])[self.parts[part].root.len()..].trim_matches('/');
            if by_place(inside).is_some() {
                continue;
            }
            let stems = || files.iter().filter_map(|path| paths::name(path).split('.').next());

            signs[part].has_main |= stems().any(is_main);
            signs[part].has_application |= stems().any(|stem| stem.ends_with("Application"));
            signs[part].has_library_root |= inside == "src" && stems().any(|stem| stem == "lib");
            signs[part].has_product |= !inside.is_empty();
        }
        let used: FxHashSet<_> = self.parts.iter().flat_map(|part| &part.libraries).collect();
        used.into_iter().for_each(|library| signs[library.0].is_used = true);
        for ((part, (root, candidate, _)), signs) in self.parts.iter_mut().zip(chosen).zip(signs) {
            part.role = role(root, candidate, signs, chosen.len() > 1);
        }
    }
}

fn role(root: &str, candidate: &Candidate, signs: Signs, has_others: bool) -> ServiceRole {
    let claims = |claim| candidate.claims.contains(&claim);
    let only_holds = candidate.claims.iter().all(|claim| *claim == Claim::Holder);
    if root.is_empty() && has_others && only_holds && !signs.has_product && !signs.has_main {
        return ServiceRole::Tooling;
    }
    if candidate.released || candidate.application.is_some() {
        return ServiceRole::Deployed;
    }
    if let Some(role) = by_place(root) {
        return role;
    }
    let is_program = claims(Claim::Program) && !signs.is_used
        || (signs.has_main && !signs.is_used || signs.has_application) && !claims(Claim::Library);
    if candidate.runs() || is_program {
        return ServiceRole::Deployed;
    }
    // A package such as `lint-config` holds the settings of the others' tools.
    if names::words(root).last().is_some_and(|word| word == "config") && !signs.has_product {
        return ServiceRole::Tooling;
    }
    let is_shelved = root.split('/').any(|folder| LIBRARY_FOLDERS.contains(&folder));
    let is_library =
        signs.is_used || signs.has_library_root || claims(Claim::Library) || is_shelved;
    if is_library { ServiceRole::Library } else { ServiceRole::Deployed }
}
