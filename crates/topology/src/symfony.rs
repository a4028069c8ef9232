//! The prefixes that Symfony's routing files put before the routes of whole folders.

use std::cmp::Reverse;

use roadsign_facts::config::Setting;
use roadsign_model::{ConfigSyntax, is_symfony_routes};
use rustc_hash::FxHashMap;

use crate::configs::Configs;
use crate::{Topology, paths};

/// For each imported folder or file, its prefix and a rank: of two imports, the lower wins.
#[derive(Debug, Default)]
pub(crate) struct Imports(FxHashMap<String, ((usize, Reverse<usize>), String)>);

impl Imports {
    pub(crate) fn read(configs: &Configs<'_>) -> Self {
        let mut all = FxHashMap::default();
        let files = configs.of(ConfigSyntax::Yaml).filter(|(path, _)| is_symfony_routes(path));
        // `routes.yaml` is loaded last, and a later route replaces an earlier one of its name.
        for (file, (path, document)) in files.enumerate() {
            for (order, (_, import)) in document.entries().iter().enumerate().rev() {
                let text = |keys: &[&str]| import.at(keys).and_then(Setting::as_str);
                let resource = text(&["resource"]).or(text(&["resource", "path"]));
                if let Some(imported) = resource.and_then(|it| paths::path_beside(path, it)) {
                    let prefix = text(&["prefix"]).unwrap_or_default().to_owned();
                    all.entry(imported).or_insert(((file, Reverse(order)), prefix));
                }
            }
        }
        Self(all)
    }
}

impl Topology {
    /// The prefix with which Symfony imports the routes of `file`, or nothing.
    pub fn import_prefix(&self, file: &str) -> &str {
        let imports = [file].into_iter().chain(paths::ancestors(file));
        imports.filter_map(|it| self.route_imports.0.get(it)).min().map_or("", |(_, prefix)| prefix)
    }
}
