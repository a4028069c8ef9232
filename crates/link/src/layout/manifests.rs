//! What build manifests say about where an import leads.

use roadsign_facts::config::{ConfigFile, Setting};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cargo::{self, Crate};
use super::paths;
use super::tsconfig::{self, Aliases};

/// Where, under `tool`, a `pyproject.toml` lists the folders that hold its packages.
const PYTHON_PATHS: &[&[&str]] = &[
    &["pytest", "ini_options", "pythonpath"],
    &["pytest", "pythonpath"],
    &["setuptools", "packages", "find", "where"],
    &["setuptools", "package-dir", ""],
    &["pdm", "build", "package-dir"],
    &["uv", "build-backend", "module-root"],
    &["maturin", "python-source"],
];

/// Whether a change to this file can change where imports lead.
pub fn is_manifest(path: &str) -> bool {
    const NAMES: &[&str] = &["package.json", "pyproject.toml", "Cargo.toml", "go.mod", "Gemfile"];
    // A `tsconfig.json` may extend a file of any name.
    NAMES.contains(&paths::name(path)) || path.ends_with(".json") || path.ends_with(".csproj")
}

/// A `package.json`.
#[derive(Debug)]
pub(crate) struct ScriptPackage {
    pub folder: String,
    pub manifest: Setting,
}

#[derive(Debug, Default)]
pub(crate) struct Manifests {
    /// By folder.
    pub aliases: FxHashMap<String, Aliases>,
    /// By folder.
    pub script_packages: FxHashMap<String, ScriptPackage>,
    /// The folders of the packages with each name.
    pub script_package_folders: FxHashMap<String, Vec<String>>,
    /// The folders with a `pyproject.toml`.
    pub python_projects: FxHashSet<String>,
    /// The folders that those files put on Python's path.
    pub python_paths: FxHashSet<String>,
    /// Each module path and its folder.
    pub go_modules: Vec<(String, String)>,
    pub crates: Vec<Crate>,
    /// The projects of .NET, Composer and Bundler, by folder.
    pub projects: FxHashMap<String, Project>,
}

/// A project whose files share their namespaces.
#[derive(Debug, Default)]
pub(crate) struct Project {
    /// The folders of the projects that it refers to.
    pub references: Vec<String>,
    /// The namespaces that all its files use.
    pub usings: Vec<String>,
}

impl Manifests {
    pub fn read(files: &[(&str, &ConfigFile)]) -> Self {
        let mut documents: Vec<_> = files
            .iter()
            .filter_map(|&(path, file)| Some((path, file.documents.first()?)))
            .collect();
        documents.sort_unstable_by_key(|&(path, _)| path);
        let (mut manifests, mut crates) = (Self::default(), Vec::new());
        for &(path, document) in &documents {
            let folder = paths::folder(path);
            match paths::name(path) {
                "package.json" => manifests.add_script_package(folder, document),
                "pyproject.toml" => manifests.add_python_project(folder, document),
                "go.mod" => manifests.add_go_module(folder, document),
                "Cargo.toml" => crates.push((folder, document)),
                "composer.json" | "Gemfile" => manifests.add_project(folder, document),
                name if name.ends_with(".csproj") => manifests.add_project(folder, document),
                _ => {}
            }
        }
        manifests.crates = cargo::read_all(&crates);
        manifests.aliases = tsconfig::read_all(&documents, &manifests.script_package_folders);
        manifests
    }

    /// The folder of the innermost project around a file, or else the root.
    pub fn project_of<'p>(&self, path: &'p str) -> &'p str {
        paths::folders_above(path).find(|folder| self.projects.contains_key(*folder)).unwrap_or("")
    }

    fn add_project(&mut self, folder: &str, document: &Setting) {
        let listed = |key| {
            document.get(key).into_iter().flat_map(Setting::items).filter_map(Setting::as_str)
        };
        let project = self.projects.entry(folder.to_owned()).or_default();
        let references =
            listed("ProjectReference").map(|it| paths::join(folder, paths::folder(it)));
        project.references.extend(references);
        project.usings.extend(listed("Using").map(str::to_owned));
    }

    fn add_script_package(&mut self, folder: &str, document: &Setting) {
        if let Some(name) = document.str_at(&["name"]) {
            self.script_package_folders.entry(name.to_owned()).or_default().push(folder.to_owned());
        }
        let package = ScriptPackage { folder: folder.to_owned(), manifest: document.clone() };
        self.script_packages.insert(folder.to_owned(), package);
    }

    fn add_python_project(&mut self, folder: &str, document: &Setting) {
        self.python_projects.insert(folder.to_owned());
        let listed = |keys: &[&str]| {
            document.get("tool").and_then(|tools| tools.at(keys)).map_or(&[][..], Setting::items)
        };
        let stated = PYTHON_PATHS.iter().flat_map(|keys| listed(keys)).filter_map(Setting::as_str);
        let poetry = listed(&["poetry", "packages"]).iter().filter_map(|it| it.str_at(&["from"]));
        let hatch = listed(&["hatch", "build", "targets", "wheel", "packages"]).iter();
        let hatch = hatch.filter_map(Setting::as_str).map(paths::folder);
        self.python_paths
            .extend(stated.chain(poetry).chain(hatch).map(|it| paths::join(folder, it)));
    }

    fn add_go_module(&mut self, folder: &str, document: &Setting) {
        if let Some(module) = document.str_at(&["module"]) {
            self.go_modules.push((module.to_owned(), folder.to_owned()));
        }
        for (module, target) in document.get("replace").map_or(&[][..], Setting::entries) {
            if let Some(target) = target.as_str().filter(|target| target.starts_with('.')) {
                self.go_modules.push((module.clone(), paths::join(folder, target)));
            }
        }
    }
}
