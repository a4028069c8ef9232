//! Works out the full path of each route from the mounts above it.
//!
//! A router mounted twice gives two routes. A prefix that cannot be evaluated stays a hole in the
//! path: dropping it would link clients to a route that does not exist.

use roadsign_facts::Semantics;
use roadsign_facts::semantics::Settings;
use roadsign_model::{Protocol, service_of};
use roadsign_topology::{Endpoint, HOLE, OpenMount, route_template, shown};
use rustc_hash::FxHashMap;

use crate::finding::{EntryPoint, Mount, Place, Route, Router, ServicePrefix, Serving};

use super::System;
use super::guards::{Guards, Stage};

/// How many ways up from one router are followed, and how many mounts high each may be.
const MOST_WAYS: usize = 32;

/// `head`, one slash, and `tail`. An empty side adds nothing.
pub(crate) fn below(head: &str, tail: &str) -> String {
    if head.is_empty() || tail.is_empty() {
        return [head, tail].concat();
    }
    format!("{}/{}", head.trim_end_matches('/'), tail.trim_start_matches('/'))
}

/// One way down to a router.
struct Way<'m> {
    prefix: String,
    /// The mounts on it from the router up, each with the prefix that it sees.
    mounts: Vec<Stage<'m>>,
}

pub(super) struct Mounts<'w> {
    system: System<'w>,
    /// The mounts of each router.
    above: FxHashMap<u64, Vec<Mount>>,
    /// The mounts of what is not known.
    open: Vec<Mount>,
    service_prefixes: Vec<ServicePrefix>,
}

impl<'w> Mounts<'w> {
    pub fn new(system: System<'w>) -> Self {
        Self { system, above: FxHashMap::default(), open: Vec::new(), service_prefixes: Vec::new() }
    }

    pub fn add(&mut self, mount: Mount) {
        match mount.child {
            Some(child) if child.origin == mount.parent.origin => {}
            Some(child) => self.above.entry(child.origin).or_default().push(mount),
            None => self.open.push(mount),
        }
    }

    pub fn add_service_prefix(&mut self, prefix: ServicePrefix) {
        self.service_prefixes.extend((!prefix.place.test).then_some(prefix));
    }

    /// `route` with its whole path and its guards, once for each way in which its router is mounted.
    pub fn complete(
        &self,
        route: &Route,
        guards: &Guards<'_>,
    ) -> Vec<(EntryPoint, Option<Vec<String>>)> {
        let semantics = Semantics::of(self.system.file(route.place.file).language);
        let is_root = route.path == "/" && !semantics.trailing_slash_matters;
        let (is_mounted, unknown) =
            (self.above.contains_key(&route.router.origin), HOLE.to_string());
        let path = match route.serving {
            Serving::IfMounted if !is_mounted => return Vec::new(),
            Serving::AtItsMount if !is_mounted && route.prefix.is_empty() => &unknown,
            _ if is_root => "",
            _ => &route.path,
        };
        let prefixes = self.prefixes(route.router, &route.prefix, route.place);
        let entry = |Way { prefix, mounts }| {
            let own = (route.front.passages.as_slice(), below(&route.prefix, path));
            let above = mounts.into_iter().map(|(passages, tail)| (passages, below(&tail, path)));
            let stages: Vec<_> = [own].into_iter().chain(above).collect();
            let path = below(&prefix, path);
            let in_code = guards.of(route, &path, &stages);
            let service_prefix = self.service_prefix(route, &path);
            let versioned = below(route.version.as_deref().unwrap_or_default(), &path);
            let whole = below(&self.context_path(route), &below(service_prefix, &versioned));
            let path = format!("/{}", whole.trim_start_matches('/'));
            let guards = in_code.and_then(|inner| guards.with_configured(route, &path, inner));
            let endpoint = match route.serving {
                Serving::ByName => Endpoint::Operation {
                    protocol: Protocol::Rpc,
                    name: path[1..].replace('/', "."),
                },
                _ => Endpoint::Http { method: route.method.clone(), path },
            };
            let Route { place, handler, .. } = *route;
            (
                EntryPoint {
                    place,
                    framework: route.framework.clone(),
                    endpoint,
                    handler,
                    bodies: Default::default(),
                },
                guards,
            )
        };
        prefixes.into_iter().map(entry).collect()
    }

    /// The prefixes below which a service has routes that are not known.
    pub fn open(&self) -> Vec<OpenMount> {
        let below_each = |mount: &Mount| -> Vec<_> {
            let file = self.system.path(mount.place.file);
            let prefixes = self.prefixes(mount.parent, &mount.prefix, mount.place).into_iter();
            let open = |Way { prefix: above, .. }| OpenMount {
                file: file.to_owned(),
                prefix: below("/", &below(&above, &mount.path)),
            };
            prefixes.map(open).collect()
        };
        self.open.iter().filter(|mount| !mount.place.test).flat_map(below_each).collect()
    }

    /// All that may come before the paths of `router`, whose own prefix is `own`.
    fn prefixes(&self, router: Router, own: &str, place: Place) -> Vec<Way<'_>> {
        let mut all: Vec<Way<'_>> = Vec::new();
        let mut pending =
            vec![(router, own.to_owned(), String::new(), vec![router.origin], Vec::new())];
        for _ in 0..MOST_WAYS * MOST_WAYS {
            let Some((router, own, tail, passed, mounts)) = pending.pop() else { break };
            // What a test mounts says nothing of where the product serves it.
            let counts = |mount: &&Mount| {
                mount.child.is_some_and(|child| child.may_be(router))
                    && (place.test || !mount.place.test)
                    && !passed.contains(&mount.parent.origin)
            };
            let waiting = pending.len();
            for mount in self.above.get(&router.origin).into_iter().flatten().rev().filter(counts) {
                let inner = if mount.replaces { tail.clone() } else { below(&own, &tail) };
                let passed = [&passed[..], &[mount.parent.origin]].concat();
                let (tail, mut mounts) = (below(&mount.path, &inner), mounts.clone());
                mounts.push((mount.passages.as_slice(), below(&mount.prefix, &tail)));
                pending.push((mount.parent, mount.prefix.clone(), tail, passed, mounts));
            }
            let whole = below(&own, &tail);
            if pending.len() == waiting
                && all.iter().all(|it| it.prefix != whole)
                && all.len() < MOST_WAYS
            {
                all.push(Way { prefix: whole, mounts });
            }
        }
        all
    }

    fn service_prefix(&self, route: &Route, path: &str) -> &str {
        let service = |place: Place| {
            service_of(self.system.topology.services(), self.system.path(place.file))
        };
        let mut found = self.service_prefixes.iter().filter(|each| {
            each.framework == route.framework && service(each.place) == service(route.place)
        });
        let is_left_out = |excluded: &String| {
            let (excluded, path) = (shown(excluded), shown(path));
            let (excluded, path) = (excluded.trim_matches('/'), path.trim_matches('/'));
            excluded.split_once("{*").map_or(excluded == path, |(start, _)| path.starts_with(start))
        };
        let is_excluded = found.clone().any(|each| each.exclude.iter().any(is_left_out));
        found.next().filter(|_| !is_excluded).map_or("", |each| &each.prefix)
    }

    fn context_path(&self, route: &Route) -> String {
        match self.system.file(route.place.file) {
            _ if route.serving == Serving::AsConfigured => String::new(),
            file if Semantics::of(file.language).settings == Settings::Properties => {
                route_template(&self.system.topology.context_path(&file.path))
            }
            file => route_template(self.system.topology.import_prefix(&file.path)),
        }
    }
}
