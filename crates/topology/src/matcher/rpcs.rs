//! Links gRPC calls to the methods that implement them.

use roadsign_model::{Confidence, Drift, DriftKind, Severity, Strategy, Unlinked};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_CANDIDATES, is_visible, links, service_of};
use crate::{Drafts, Endpoint, Matches, RouteDraft, Target, Topology, paths};

pub(super) fn link(topology: &Topology, drafts: &Drafts, matches: &mut Matches) {
    let mut by_service: FxHashMap<&str, Vec<(&str, &RouteDraft)>> = FxHashMap::default();
    for route in &drafts.routes {
        if let Endpoint::Grpc(path) = &route.endpoint {
            by_service.entry(paths::folder(path)).or_default().push((path, route));
        }
    }
    let called = drafts.senders.iter().filter_map(|sender| match &sender.target {
        Target::Grpc(path) if !sender.test => Some(path.as_str()),
        _ => None,
    });
    let called: FxHashSet<&str> = called.collect();
    for (sender, reach) in drafts.senders.iter().zip(&mut matches.senders) {
        let Target::Grpc(path) = &sender.target else { continue };
        let methods = by_service.get(paths::folder(path)).into_iter().flatten();
        let mut methods: Vec<_> = methods.filter(|(_, route)| is_visible(route, sender)).collect();
        let fitting: Vec<&RouteDraft> =
            methods.iter().filter(|(it, _)| it == path).map(|(_, route)| *route).collect();
        reach.path = Some(path.clone());
        reach.target_service = service_of(topology, methods.iter().map(|(_, route)| *route));
        reach.links =
            links(fitting.iter().map(|route| route.id), Strategy::Proto, Confidence::Inferred);
        if methods.is_empty() {
            let name = paths::folder(path).rsplit(['.', '/']).next().unwrap_or_default();
            reach.target_service =
                topology.hosts.hinted(name).map(|it| topology.parts[it].name.clone());
            reach.unlinked = Some(Unlinked::UnindexedService);
        } else if fitting.is_empty() {
            reach.unlinked = Some(Unlinked::NoRoute);
            methods.sort_by_key(|(each, _)| called.contains(each));
            // One that is declared may be inherited from code that is not here. One that is not,
            // beside one that nothing calls, was renamed.
            let is_certain =
                !sender.test && !topology.protos.declares(path) && !called.contains(methods[0].0);
            matches.drifts.push(Drift {
                kind: DriftKind::NoRoute,
                severity: if is_certain { Severity::Error } else { Severity::Note },
                subject: sender.id,
                candidates: methods.iter().map(|(_, it)| it.id).take(MAX_CANDIDATES).collect(),
            });
        }
    }
}
