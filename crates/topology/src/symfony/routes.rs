//! Symfony's routing files: their own routes, and the prefixes that they put before imported ones.

use std::cmp::Reverse;

use roadsign_facts::config::Setting;
use roadsign_model::{ConfigSyntax, is_symfony_routes};
use rustc_hash::FxHashMap;

use super::{FRAMEWORK, application_of};
use crate::configs::{Configs, entries, texts};
use crate::{Topology, paths};

/// A route that a configuration file gives to a controller.
#[derive(Debug)]
pub struct ConfiguredRoute {
    /// Whose file that is.
    pub framework: &'static str,
    /// What the paths of its application's files start with.
    pub application: String,
    /// Its whole path, as it is written.
    pub path: String,
    /// With none, it takes any.
    pub verbs: Vec<String>,
    /// A class, or `Class::method`.
    pub controller: String,
    /// The parameters that have a default.
    pub defaults: Vec<String>,
}

#[derive(Debug, Default)]
pub(crate) struct Routing {
    /// For each imported folder or file, its prefix and a rank: of two imports, the lower wins.
    imports: FxHashMap<String, ((usize, Reverse<usize>), String)>,
    routes: Vec<ConfiguredRoute>,
}

impl Routing {
    pub(crate) fn read(configs: &Configs<'_>) -> Self {
        let mut routing = Self::default();
        let files = configs.of(ConfigSyntax::Yaml).filter(|(path, _)| is_symfony_routes(path));
        // `routes.yaml` is loaded last, and a later route replaces an earlier one of its name.
        for (file, (path, document)) in files.enumerate() {
            for (order, (_, import)) in document.entries().iter().enumerate().rev() {
                let resource =
                    import.str_at(&["resource"]).or(import.str_at(&["resource", "path"]));
                if let Some(imported) = resource.and_then(|it| imported_by(path, it)) {
                    let prefix = import.str_at(&["prefix"]).unwrap_or_default().to_owned();
                    routing.imports.entry(imported).or_insert(((file, Reverse(order)), prefix));
                }
            }
        }
        for (path, document) in configs.of(ConfigSyntax::Yaml).filter(|it| it.0.contains("config/"))
        {
            let prefix = routing.prefix_of(path).to_owned();
            let routes = document.entries().iter().flat_map(|it| routes_in(path, &prefix, &it.1));
            routing.routes.extend(routes);
        }
        routing
    }

    fn prefix_of(&self, file: &str) -> &str {
        let imports = [file].into_iter().chain(paths::ancestors(file));
        imports.filter_map(|it| self.imports.get(it)).min().map_or("", |(_, prefix)| prefix)
    }
}

/// The folder or file that a routing file means by `resource`.
fn imported_by(file: &str, resource: &str) -> Option<String> {
    match resource {
        "routing.controllers" => Some(format!("{}src", application_of(file))),
        _ => paths::path_beside(file, resource),
    }
}

/// One route, or one for each language in which it has a path.
fn routes_in(file: &str, prefix: &str, route: &Setting) -> Vec<ConfiguredRoute> {
    let controller = route.str_at(&["controller"]).or(route.str_at(&["defaults", "_controller"]));
    let Some(controller) = controller else { return Vec::new() };
    let translated = entries(route, &["path"]).iter().filter_map(|(_, path)| path.as_str());
    let verbs = texts(route, &["methods"]).into_iter().flat_map(|it| it.split('|'));
    let verbs: Vec<_> = verbs.map(str::to_owned).collect();
    let with_path = |path: &str| ConfiguredRoute {
        framework: FRAMEWORK,
        application: application_of(file).to_owned(),
        path: format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/')),
        verbs: verbs.clone(),
        controller: controller.to_owned(),
        defaults: entries(route, &["defaults"]).iter().map(|(name, _)| name.clone()).collect(),
    };
    route.str_at(&["path"]).into_iter().chain(translated).map(with_path).collect()
}

impl Topology {
    /// The prefix with which Symfony imports the routes of `file`, or nothing.
    pub fn import_prefix(&self, file: &str) -> &str {
        self.routing.prefix_of(file)
    }

    /// The routes that stand in configuration files.
    pub fn configured_routes(&self) -> &[ConfiguredRoute] {
        &self.routing.routes
    }
}
