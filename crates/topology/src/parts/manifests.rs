//! What build manifests and Dockerfiles say about the folders that hold them.

use std::collections::BTreeMap;

use roadsign_facts::config::Setting;
use roadsign_model::ConfigSyntax;

use super::roles::Claim;
use crate::configs::{Configs, descendants, entries, items, texts};
use crate::{paths, spring};

/// A folder that may be a service.
#[derive(Debug, Clone, Default)]
pub(super) struct Candidate {
    /// The names that its manifests give it.
    pub(super) packages: Vec<String>,
    /// The packages that it depends on.
    pub(super) dependencies: Vec<String>,
    /// The name that it registers under.
    pub(super) application: Option<String>,
    /// Whether it has a build manifest.
    pub(super) built: bool,
    /// Whether that manifest marks a program whether or not its sources are indexed.
    pub(super) foreign: bool,
    /// Whether it has an application's own settings file.
    pub(super) configured: bool,
    /// Whether it has a Dockerfile.
    pub(super) dockerfile: bool,
    /// Whether a deployment runs it.
    pub(super) deployed: bool,
    /// Whether that is a real deployment, and none for tests or development.
    pub(super) released: bool,
    /// What each of its manifests says that it is.
    pub(super) claims: Vec<Claim>,
}

/// Whether a source file makes a candidate of its folder or the one above.
pub(super) fn is_a_marker(path: &str) -> bool {
    matches!(paths::name(path), "setup.py" | "manage.py" | "__init__.py") && paths::depth(path) <= 2
}

pub(super) fn candidates(configs: &Configs<'_>, sources: &[&str]) -> BTreeMap<String, Candidate> {
    let mut found: BTreeMap<String, Candidate> = BTreeMap::new();
    for (path, syntax, document) in configs.all() {
        let folder = paths::folder(path);
        if syntax == ConfigSyntax::Dockerfile {
            found.entry(folder.to_owned()).or_default().dockerfile = true;
        } else if let Some((module, name)) = spring::application_name(path, document) {
            found.entry(module.to_owned()).or_default().application.get_or_insert(name);
        } else if let Some((module, _)) = path.split_once("/src/main/resources/application.") {
            // The code of an application with no name may be in a language that is not indexed.
            found.entry(module.to_owned()).or_default().configured = true;
        } else if is_build_manifest(path, syntax) {
            found.entry(folder.to_owned()).or_default().read(paths::name(path), document);
        }
    }
    let scripts =
        sources.iter().filter(|path| matches!(paths::name(path), "setup.py" | "manage.py"));
    for path in scripts.filter(|path| paths::depth(path) <= 2) {
        let folder = paths::folder(path);
        // Inside a package these are ordinary modules.
        if sources
            .binary_search(&paths::join(folder, "__init__.py").unwrap_or_default().as_str())
            .is_err()
        {
            found.entry(folder.to_owned()).or_default().built = true;
        }
    }
    found
}

fn is_build_manifest(path: &str, syntax: ConfigSyntax) -> bool {
    use ConfigSyntax::{GoMod, Gradle, Json, Marker, Pom, Toml};
    match (syntax, paths::name(path)) {
        (Json, "package.json" | "project.json" | "composer.json") => true,
        // All that marks an application of a NestJS or Angular workspace.
        (Json, "tsconfig.app.json") => true,
        (Marker, "requirements.txt") => {
            !matches!(paths::name(paths::folder(path)), "docs" | "doc" | "requirements")
        }
        (syntax, _) => matches!(syntax, Toml | Pom | Gradle | GoMod | Marker),
    }
}

impl Candidate {
    fn read(&mut self, file_name: &str, document: &Setting) {
        let name_keys: [&[&str]; 6] = [
            &["name"],
            &["artifactId"],
            &["module"],
            &["package", "name"],
            &["project", "name"],
            &["tool", "poetry", "name"],
        ];
        let names = name_keys.iter().filter_map(|keys| document.str_at(keys));
        self.packages.extend(names.filter(|name| !name.contains([' ', '$'])).map(str::to_owned));

        let keyed =
            entries(document, &["dependencies"]).iter().chain(entries(document, &["replace"]));
        let maven =
            items(document, &["dependencies"]).iter().flat_map(|it| descendants(it, "artifactId"));
        let python = texts(document, &["project", "dependencies"]).into_iter();
        let python = python.filter_map(|it| it.split([' ', '=', '<', '>', '[', '~']).next());
        let dependencies =
            keyed.map(|(name, _)| name.as_str()).chain(maven.filter_map(Setting::as_str));
        let dependencies = dependencies.chain(python).chain(texts(document, &["projects"]));
        self.dependencies.extend(dependencies.map(str::to_owned));

        self.built = true;
        self.claims.push(Claim::of(file_name, document));
        self.foreign |= matches!(file_name, "composer.json" | "Gemfile" | "mix.exs" | "build.sbt")
            || file_name.ends_with("proj");
    }
}
