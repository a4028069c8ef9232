//! The `PATCH` routes that a framework makes by itself, as Huma's `AutoPatch` does.

use roadsign_model::service_of;
use roadsign_topology::Endpoint;
use rustc_hash::FxHashSet;

use super::System;
use crate::finding::{EntryPoint, Patching, Place};

/// One for each path that has a `GET`, a `PUT` and no `PATCH`. The `PUT`'s handler does the work.
pub(super) fn made_by<'e>(
    system: System<'_>,
    patching: &Patching,
    entries: impl Iterator<Item = &'e EntryPoint> + Clone,
) -> Vec<EntryPoint> {
    let service = |place: Place| service_of(system.topology.services(), system.path(place.file));
    let is_covered = |entry: &&EntryPoint| {
        entry.framework == patching.framework
            && entry.place.test == patching.place.test
            && service(entry.place) == service(patching.place)
    };
    let own = entries.clone().filter(is_covered).filter_map(|entry| match &entry.endpoint {
        Endpoint::Http { method, path } => Some((entry, method.as_str(), path.as_str())),
        _ => None,
    });
    let served: FxHashSet<_> = own.clone().map(|(_, method, path)| (method, path)).collect();
    let patch = |(entry, method, path): (&EntryPoint, &str, &str)| {
        let is_made = method == "PUT"
            && served.contains(&("GET", path))
            && !served.contains(&("PATCH", path));
        let endpoint = Endpoint::Http { method: "PATCH".to_owned(), path: path.to_owned() };
        is_made.then(|| EntryPoint { endpoint, ..entry.clone() })
    };
    own.filter_map(patch).collect()
}
