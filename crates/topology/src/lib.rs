//! Finds services, settings and gateways, and matches senders to routes.
//!
//! A [`Topology`] is read from manifests and deployment files alone. The code's side comes as
//! [`Drafts`], and [`Topology::link`] says where each sender leads and where the two sides drift.
//!
//! Invariant: nothing here reads a file or knows a programming language.

mod configs;
mod databases;
mod deployment;
mod draft;
mod gateway;
mod hosts;
mod matcher;
mod names;
mod openapi;
mod parts;
mod paths;
mod placeholders;
mod project;
mod proto;
mod settings;
mod spring;
mod symfony;
mod template;
#[cfg(test)]
mod tests;
mod url;

use roadsign_facts::config::ConfigFile;
use roadsign_model::{Bodies, Service, ServiceRole};

pub use draft::{
    BindingDraft, Broker, Drafts, Endpoint, HOLE, HostDraft, Link, Matches, OpenMount, ProxyDraft,
    ProxySource, Reach, RouteDraft, SenderDraft, Target,
};
pub use openapi::Operation;
pub use parts::may_mark_a_service;
pub use paths::path_beside;
pub use project::{
    Address, HostAlias, PROJECT_FILE, ProjectConfig, ProjectError, Stated, StatedService,
};
pub use proto::ProtoService;
pub use symfony::{ConfiguredRoute, is_public_role};
pub use template::{regex_template, route_template, shown, with_defaults, with_holes};

use configs::Configs;
use gateway::Gateway;
use hosts::Hosts;
use openapi::Operations;
use parts::{PartId, Parts};
use proto::Protos;
use settings::Settings;

/// How a repository is built and deployed.
#[derive(Debug, Default)]
pub struct Topology {
    project: ProjectConfig,
    parts: Parts,
    services: Vec<Service>,
    settings: Settings,
    hosts: Hosts,
    gateways: Vec<Gateway>,
    protos: Protos,
    operations: Operations,
    routing: symfony::Routing,
    access: symfony::AccessRules,
    /// Each part with a host name that its deployment depends on.
    dependencies: Vec<(PartId, String)>,
    /// The folder of each `package.json`, with the versions that it asks for.
    versions: Vec<(String, configs::Variables)>,
}

impl Topology {
    /// `configs` and `sources` are sorted by path. Fails where `project` names what is not there.
    pub fn new(
        root_name: &str,
        configs: &[(&str, &ConfigFile)],
        sources: &[&str],
        project: &ProjectConfig,
    ) -> Result<Self, ProjectError> {
        let configs = Configs::new(configs);
        let manifests = deployment::rendered_manifests(&configs);
        let workloads = deployment::workloads(&configs, &manifests);
        let (parts, placed) = Parts::find(root_name, &configs, sources, &workloads, project)?;
        let workloads: Vec<_> = workloads.into_iter().zip(placed).collect();
        let settings = Settings::new(&configs, &parts, &workloads, project);
        let hosts = Hosts::new(&configs, &parts, &workloads, &settings, project)?;

        let service = |(id, part): (PartId, &parts::Part)| Service {
            name: part.name.clone(),
            root: part.root.clone(),
            hosts: hosts.names_of(id),
        };
        let mut services: Vec<Service> = parts.iter().map(service).collect();
        services.sort_by(|one, other| one.name.cmp(&other.name));
        let placed = workloads.iter().filter_map(|(workload, part)| Some((workload, (*part)?)));
        let dependencies = placed
            .flat_map(|(it, part)| it.depends_on.iter().map(move |host| (part, host.clone())));

        let packages = configs.all().filter(|(path, ..)| paths::name(path) == "package.json");
        let asked_for = |package| {
            ["devDependencies", "dependencies"]
                .map(|key| configs::variables(package, &[key]))
                .concat()
        };

        let mut topology = Self {
            project: project.clone(),
            protos: Protos::read(&configs),
            operations: Operations::read(&configs),
            routing: symfony::Routing::read(&configs),
            access: symfony::AccessRules::read(&configs),
            dependencies: dependencies.collect(),
            gateways: Vec::new(),
            versions: packages
                .map(|(path, _, it)| (paths::folder(path).to_owned(), asked_for(it)))
                .collect(),
            parts,
            services,
            settings,
            hosts,
        };
        topology.gateways = gateway::from_configs(&topology, &configs, &manifests, &workloads);
        for domain in topology.gateways.iter().flat_map(|gateway| &gateway.domains) {
            topology.hosts.serve(domain);
        }
        Ok(topology)
    }

    /// The services, sorted by name.
    pub fn services(&self) -> &[Service] {
        &self.services
    }

    /// The role of each of [`Self::services`].
    pub fn service_roles(&self) -> Vec<ServiceRole> {
        let mut parts: Vec<_> = self.parts.iter().map(|(_, part)| part).collect();
        parts.sort_by_key(|part| &part.name);
        parts.into_iter().map(|part| part.role).collect()
    }

    /// What `roadsign.toml` states.
    pub fn project(&self) -> &ProjectConfig {
        &self.project
    }

    /// The gRPC service called `name`. `origin`, the import path or qualified name of the
    /// generated code, chooses among packages.
    pub fn grpc_service(&self, file: &str, name: &str, origin: &str) -> Option<&ProtoService> {
        self.protos.find(file, name, origin)
    }

    /// The messages of the rpc at `path`, from the copy of its `.proto` that is nearest to `file`.
    pub fn rpc_bodies(&self, path: &str, file: &str) -> Bodies {
        self.protos.bodies(path, file)
    }

    /// The OpenAPI operation that a method called `name`, in `file`, implements.
    pub fn operation(&self, file: &str, name: &str) -> Option<&Operation> {
        self.operations.find(file, name)
    }

    /// The major version of `package` that the nearest `package.json` above `file` asks for.
    pub fn major_version(&self, file: &str, package: &str) -> Option<String> {
        let mut above = self
            .versions
            .iter()
            .rev()
            .filter(|(folder, _)| folder.is_empty() || file.starts_with(&format!("{folder}/")));
        let range = above.find_map(|(_, versions)| configs::variable(versions, package))?;
        range.split(|it: char| !it.is_ascii_digit()).find(|it| !it.is_empty()).map(str::to_owned)
    }

    /// Whether the `package.json` in `folder` asks for `package`, or for one in that scope.
    pub fn asks_for(&self, folder: &str, package: &str) -> bool {
        let own = self.versions.iter().filter(|(each, _)| each == folder);
        let mut rests = own.flat_map(|it| &it.1).filter_map(|(name, _)| name.strip_prefix(package));
        rests.any(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Whether `url` names a host on the internet.
    pub fn is_outside(&self, url: &str) -> bool {
        self.hosts.is_outside(url)
    }

    /// Whether the repository has any `.proto` service.
    pub fn has_grpc(&self) -> bool {
        !self.protos.is_empty()
    }

    /// Links each sender to the routes that it reaches.
    pub fn link(&self, drafts: &Drafts) -> Matches {
        matcher::link(self, drafts)
    }
}
