//! The environment variables and properties that each part is given.

use std::collections::BTreeMap;

use roadsign_facts::config::Setting;
use roadsign_model::{ConfigSyntax, is_dotnet_settings};
use rustc_hash::FxHashMap;

use crate::configs::{Configs, Variables, variable, variables};
use crate::deployment::Workload;
use crate::parts::{PartId, Parts};
use crate::placeholders::{Notation, expand};
use crate::spring::{self, Layer, Rank};
use crate::{HOLE, ProjectConfig, Topology, paths};

/// The keys that put a prefix before every route, outermost first.
const CONTEXT_PATHS: &[&[&str]] = &[
    &[
        "server.servlet.context-path",
        "server.context-path",
        "spring.webflux.base-path",
        "quarkus.http.root-path",
        "micronaut.server.context-path",
    ],
    &["spring.mvc.servlet.path", "quarkus.rest.path", "quarkus.resteasy.path"],
];

#[derive(Debug, Default)]
pub(crate) struct Settings {
    stated: BTreeMap<String, String>,
    /// From workloads, then Dockerfiles.
    deployed: FxHashMap<PartId, Vec<Variables>>,
    /// The `.env` files of each folder, the likeliest first.
    files: FxHashMap<String, Vec<Variables>>,
    layers: FxHashMap<PartId, Vec<Layer>>,
}

impl Settings {
    pub(crate) fn new(
        configs: &Configs<'_>,
        parts: &Parts,
        workloads: &[(Workload, Option<PartId>)],
        project: &ProjectConfig,
    ) -> Self {
        let mut settings = Self {
            stated: project.env.clone(),
            layers: spring::layers(configs, parts),
            ..Self::default()
        };
        for (workload, part) in workloads {
            if let Some(part) = part {
                settings.deployed.entry(*part).or_default().push(workload.env.clone());
            }
        }
        for (path, dockerfile) in configs.of(ConfigSyntax::Dockerfile) {
            let instructions =
                dockerfile.entries().iter().filter(|(name, _)| name == "ENV" || name == "ARG");
            let env = instructions.flat_map(|(_, pairs)| variables(pairs, &[])).collect();
            if let Some(part) = parts.of(path) {
                settings.deployed.entry(part).or_default().push(filled(env));
            }
        }
        for (path, document) in configs.of(ConfigSyntax::Env) {
            let files = settings.files.entry(paths::folder(path).to_owned()).or_default();
            files.push(filled(variables(document, &[])));
        }
        for (path, document) in configs.of(ConfigSyntax::Json).filter(|it| is_dotnet_settings(it.0))
        {
            let mut sections = Variables::new();
            add_sections(document, "", &mut sections);
            settings.files.entry(paths::folder(path).to_owned()).or_default().push(sections);
        }
        settings
    }

    pub(crate) fn layers(&self, part: PartId) -> &[Layer] {
        self.layers.get(&part).map_or(&[], Vec::as_slice)
    }

    /// Every variable that a deployment gives to `part`.
    pub(crate) fn deployed(&self, part: PartId) -> impl Iterator<Item = &(String, String)> {
        self.deployed.get(&part).into_iter().flatten().flatten()
    }

    /// Every variable of the `.env` files in `folder`.
    pub(crate) fn in_folder(&self, folder: &str) -> impl Iterator<Item = &(String, String)> {
        self.files.get(folder).into_iter().flatten().flatten()
    }
}

/// Adds each value of .NET's settings under the name of the variable that would override it.
fn add_sections(setting: &Setting, above: &str, all: &mut Variables) {
    all.extend(setting.as_str().map(|value| (above.to_owned(), value.to_owned())));
    for (key, inner) in setting.entries() {
        add_sections(
            inner,
            &if above.is_empty() { key.clone() } else { format!("{above}__{key}") },
            all,
        );
    }
}

/// Fills in what the variables of one file say of each other.
fn filled(variables: Variables) -> Variables {
    let by_name: FxHashMap<&str, &str> =
        variables.iter().map(|(name, it)| (name.as_str(), it.as_str())).collect();
    let lookup = |name: &str| by_name.get(name).map(|value| (*value).to_owned());
    variables
        .iter()
        .map(|(name, value)| (name.clone(), expand(value, Notation::Shell, &lookup)))
        .collect()
}

impl Topology {
    /// An environment variable as the service of `file` is given it.
    ///
    /// Where deployments differ, the main one wins, unless it names an outside host and another
    /// does not: production's domain usually leads back to a service here.
    pub fn env(&self, file: &str, name: &str) -> Option<String> {
        if let Some(value) = self.settings.stated.get(name) {
            return Some(value.clone());
        }
        // .NET's key `A:B` is the variable `A__B`.
        let values = self.env_values(file, &name.replace(':', "__"));
        let known = || values.iter().filter(|value| value.contains(|letter| letter != HOLE));
        let inside = known().find(|value| !self.hosts.is_outside(value));
        inside.or(known().next()).or(values.iter().find(|value| value.is_empty())).cloned()
    }

    fn env_values(&self, file: &str, name: &str) -> Vec<String> {
        let of_part = |part: PartId| self.settings.deployed.get(&part).into_iter().flatten();
        let of_folder = |folder: &str| self.settings.files.get(folder).into_iter().flatten();
        let own = self.parts.of(file);
        let mut sources: Vec<&Variables> = own.into_iter().flat_map(of_part).collect();
        sources.extend(paths::ancestors(file).flat_map(of_folder));
        for user in own.into_iter().flat_map(|part| self.parts.users_of(part)) {
            sources.extend(of_part(user).chain(of_folder(&self.parts[user].root)));
        }
        sources.into_iter().filter_map(|variables| variable(variables, name)).collect()
    }

    /// A property of the service of `file`, with its placeholders worked out.
    pub fn property(&self, file: &str, key: &str) -> Option<String> {
        self.raw_property(file, key).map(|value| self.expand(file, &value))
    }

    /// `text` with each `${key:default}` worked out; one with no value is a [`HOLE`].
    pub fn expand(&self, file: &str, text: &str) -> String {
        expand(text, Notation::Spring, &|key| self.raw_property(file, key))
    }

    /// The environment overrides files, as `SERVER_PORT` does `server.port`, but tests run without
    /// the deployment's.
    fn raw_property(&self, file: &str, key: &str) -> Option<String> {
        let as_variable = key.to_ascii_uppercase().replace('.', "_");
        let spellings =
            [key.to_owned(), as_variable.replace('-', "_"), as_variable.replace('-', "")];
        let from_files = || {
            let own = self.parts.of(file)?;
            let related =
                self.parts.users_of(own).into_iter().chain(self.parts[own].libraries.clone());
            let layers =
                std::iter::once(own).chain(related).flat_map(|part| self.settings.layers(part));
            let mut visible =
                layers.filter(|layer| layer.rank != Rank::Test || spring::is_of_tests(file));
            visible.find_map(|layer| layer.get(key)).map(str::to_owned)
        };
        let from_env = || spellings.iter().find_map(|name| self.env(file, name));
        if spring::is_of_tests(file) {
            from_files().or_else(from_env)
        } else {
            from_env().or_else(from_files)
        }
    }

    /// The prefix that configuration puts before each Java route of `file`'s service, or nothing.
    pub fn context_path(&self, file: &str) -> String {
        let pieces = CONTEXT_PATHS
            .iter()
            .filter_map(|keys| keys.iter().find_map(|key| self.property(file, key)));
        let pieces =
            pieces.map(|piece| piece.trim_matches('/').to_owned()).filter(|it| !it.is_empty());
        pieces.map(|piece| format!("/{piece}")).collect()
    }

    /// The destinations of a Cloud Stream binding (`output`, `process-in-0`), where any are set.
    pub fn stream_destinations(&self, file: &str, binding: &str) -> Vec<String> {
        let alias =
            self.property(file, &format!("spring.cloud.stream.function.bindings.{binding}"));
        let key = format!(
            "spring.cloud.stream.bindings.{}.destination",
            alias.as_deref().unwrap_or(binding)
        );
        let destinations = self.property(file, &key).or(alias).unwrap_or_default();
        destinations
            .split(',')
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect()
    }
}
