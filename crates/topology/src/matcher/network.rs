//! The routes and gateways of the whole system, and which part serves which routes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{HttpRoute, RouteIndex};
use crate::gateway::{self, Gateway};
use crate::hosts::Host;
use crate::parts::PartId;
use crate::{Drafts, Topology, names, paths};

/// All that is the same for every request.
pub(super) struct Network<'a> {
    pub(super) topology: &'a Topology,
    pub(super) index: RouteIndex<'a>,
    pub(super) gateways: Vec<Gateway>,
    /// The parts whose routes each part serves: itself, and what it is built from.
    served: FxHashMap<PartId, Vec<PartId>>,
    /// The host names that code gives to parts.
    named: FxHashMap<String, PartId>,
}

impl<'a> Network<'a> {
    pub(super) fn new(topology: &'a Topology, drafts: &'a Drafts) -> Self {
        let (index, parts) = (RouteIndex::new(topology, drafts), &topology.parts);
        let real = index.routes.iter().filter(|route| !route.draft.test);
        let with_routes: FxHashSet<PartId> = real.filter_map(|route| route.part).collect();
        let served = parts.iter().map(|(id, part)| {
            let mut served: Vec<PartId> =
                std::iter::once(id).chain(part.libraries.clone()).collect();
            served.retain(|part| with_routes.contains(part));
            // A thin entry point, such as `cmd/cart`, serves the routes of the module around it.
            if served.is_empty() && part.has_sources && part.packages.is_empty() {
                served.extend(parts.of(&part.root).filter(|it| with_routes.contains(it)));
            }
            (id, served)
        });
        let mut gateways = gateway::from_code(&drafts.proxies, parts);
        gateways.extend(topology.gateways.iter().cloned());
        let named = drafts.hosts.iter().filter_map(|host| {
            let project = names::squashed(&host.project);
            let found =
                parts.iter().find(|(_, it)| names::squashed(paths::name(&it.root)) == project);
            Some((host.name.to_ascii_lowercase(), found?.0))
        });
        Self { topology, served: served.collect(), index, gateways, named: named.collect() }
    }

    /// What `name` means in the file at `from`.
    pub(super) fn host(&self, from: &str, name: &str, port: Option<u16>) -> Host {
        match (self.topology.hosts.resolve(from, name, port), self.named.get(name)) {
            (Host::Unknown | Host::Foreign(_) | Host::Proxy, Some(&part)) => Host::Part(part),
            (host, _) => host,
        }
    }

    pub(super) fn has_routes(&self, part: PartId) -> bool {
        !self.served[&part].is_empty()
    }

    pub(super) fn serves(&self, part: PartId, route: &HttpRoute<'_>) -> bool {
        route.part.is_some_and(|own| own == part || self.served[&part].contains(&own))
    }
}
