//! Works out which middleware stands in front of each route, through the mounts above it.

use roadsign_model::{ServiceRole, service_of};
use roadsign_topology::shown;
use rustc_hash::FxHashMap;

use super::System;
use crate::finding::{Guard, Passage, Place, Position, Route, Scope};
use crate::rules::conventions::Order;

pub(super) struct Guards<'w> {
    system: System<'w>,
    of_objects: FxHashMap<u64, Vec<Guard>>,
    /// Those of whole services, by framework.
    of_services: FxHashMap<String, Vec<Guard>>,
    /// The services that others are built from.
    libraries: Vec<&'w str>,
}

/// The routers that a request passes in one mount or at the route, and the path that they see.
pub(super) type Stage<'p> = (&'p [Passage], String);

impl<'w> Guards<'w> {
    pub fn new(system: System<'w>, mut all: Vec<Guard>) -> Self {
        all.sort_by_cached_key(|guard| (system.layout.id_of(guard.at.file), guard.at.order));
        all.dedup();
        let services = system.topology.services().iter().zip(system.topology.service_roles());
        let libraries = services
            .filter(|it| it.1 == ServiceRole::Library)
            .map(|it| it.0.name.as_str())
            .collect();
        let mut guards = Self {
            system,
            of_objects: FxHashMap::default(),
            of_services: FxHashMap::default(),
            libraries,
        };
        for guard in all {
            match guard.scope {
                Scope::Object(object, _) => {
                    guards.of_objects.entry(object).or_default().push(guard)
                }
                _ if guard.place.test => {}
                _ => guards.of_services.entry(guard.framework.clone()).or_default().push(guard),
            }
        }
        guards
    }

    /// The names in front of `route`, which has `path` in its service. `stages` lead out from it.
    pub fn of(&self, route: &Route, path: &str, stages: &[Stage<'_>]) -> Option<Vec<String>> {
        let own = route.front.own.as_ref()?;
        let of_service = self.of_whole_service(route)?.into_iter().filter(|guard| {
            guard.method.as_ref().is_none_or(|it| *it == route.method) && covers(guard, path)
        });
        let (matchers, mut guards): (Vec<_>, Vec<_>) =
            of_service.partition(|it| it.scope == Scope::FirstMatch);
        // A chain for every request has to come last.
        guards.extend(matchers.iter().min_by_key(|it| it.chain.is_empty()));
        for (passages, path) in stages.iter().rev() {
            for passage in passages.iter().rev() {
                let on_it = self.of_objects.get(&passage.object).into_iter().flatten();
                guards.extend(on_it.filter(|guard| {
                    (route.place.test || !guard.place.test)
                        && is_in_time(guard, passage)
                        && covers(guard, path)
                }));
            }
        }
        let mut names: Vec<String> = Vec::new();
        let lists = guards.into_iter().map(|guard| guard.names.as_ref()).chain([Some(own)]);
        for name in lists.collect::<Option<Vec<_>>>()?.into_iter().flatten() {
            let is_exempted = route.front.exempted.iter().any(|it| name.starts_with(it.as_str()));
            if !is_exempted && !names.contains(name) {
                names.push(name.clone());
            }
        }
        Some(names)
    }

    /// The guards that the route's service has for all its routes. With none of its own, a service
    /// takes those of the libraries, and a library those of the one service that has any.
    fn of_whole_service(&self, route: &Route) -> Option<Vec<&Guard>> {
        let service = |place: Place| {
            let found = service_of(self.system.topology.services(), self.system.path(place.file));
            found.map(|it| it.name.as_str())
        };
        let is_library = |name: Option<&str>| name.is_some_and(|it| self.libraries.contains(&it));
        let home = service(route.place);
        let those = |test: &dyn Fn(Option<&str>) -> bool| -> Vec<_> {
            let all = self.of_services.get(&route.framework).into_iter().flatten();
            all.filter(|guard| test(service(guard.place))).collect()
        };
        let mut guards = those(&|it| it == home);
        if guards.is_empty() {
            guards = those(&is_library);
        }
        if guards.is_empty() && is_library(home) {
            guards = those(&|_| true);
            if guards.iter().any(|it| service(it.place) != service(guards[0].place)) {
                return None;
            }
        }
        Some(guards)
    }

    /// `inner` behind the guards that configuration gives the whole `path` of `route`.
    pub fn with_configured(
        &self,
        route: &Route,
        path: &str,
        inner: Vec<String>,
    ) -> Option<Vec<String>> {
        let (topology, file) = (self.system.topology, self.system.path(route.place.file));
        let outer = topology.configured_guards(&route.framework, file, &route.method, path)?;
        Some([outer, inner].concat())
    }
}

/// Most routers give a route the middleware that they have when it is added. Where that happens in
/// another function than the one that adds the middleware, or its caller, the middleware counts.
fn is_in_time(guard: &Guard, passage: &Passage) -> bool {
    let is_beside = |it: &&Position| (it.file, it.owner) == (guard.at.file, guard.at.owner);
    match (guard.scope, passage.joined_at.iter().find(is_beside)) {
        (Scope::Object(_, Order::Later), Some(joined)) => guard.at.order <= joined.order,
        (Scope::Object(_, Order::Earlier), Some(joined)) => guard.at.order >= joined.order,
        _ => true,
    }
}

/// Middleware covers all below its path, and a matcher just what fits its pattern.
fn covers(guard: &Guard, path: &str) -> bool {
    let path = shown(path);
    let fits = |pattern: &String| {
        let (pattern, mut segments) = (shown(pattern), path.split('/').filter(|it| !it.is_empty()));
        for wanted in pattern.split('/').filter(|it| !it.is_empty()) {
            if wanted == "**" || wanted.starts_with("{*") {
                return true;
            }
            if !segments
                .next()
                .is_some_and(|it| it == wanted || wanted == "*" || wanted.starts_with('{'))
            {
                return false;
            }
        }
        guard.scope != Scope::FirstMatch || segments.next().is_none()
    };
    [&guard.paths, &guard.chain].iter().all(|it| it.is_empty() || it.iter().any(fits))
}
