//! Links calls of named operations, such as tRPC's procedures and GraphQL's fields.

use std::cmp::Reverse;

use roadsign_model::{Confidence, Drift, DriftKind, Protocol, Severity, Strategy, Unlinked};
use rustc_hash::{FxHashMap, FxHashSet};

use super::drift::word_likeness;
use super::{MAX_CANDIDATES, MAX_TIES, is_visible, links, service_of};
use crate::{Drafts, Endpoint, Matches, RouteDraft, Target, Topology, names};

const ROOT_TYPES: [&str; 3] = ["Query", "Mutation", "Subscription"];
/// How many of a missed operation's siblings are compared with it letter by letter.
const MOST_COMPARED: usize = 256;

/// The router or type, and the operation's own name.
fn parted(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or(("", name))
}

/// What a call must share with an operation. GraphQL's servers respell `new_books` as `newBooks`,
/// and a client does not say which type a nested field is of.
fn key(protocol: Protocol, name: &str) -> (Protocol, &str, String) {
    match parted(name) {
        (owner, own) if protocol != Protocol::Graphql => (protocol, owner, own.to_owned()),
        (owner, own) if ROOT_TYPES.contains(&owner) => (protocol, owner, names::squashed(own)),
        (_, own) => (protocol, "", names::squashed(own)),
    }
}

/// Whether the field `outer` ends with the name of the type that `route` resolves a field of, as
/// `findBooks` does with `Book`.
fn may_hold(outer: &str, route: &RouteDraft) -> bool {
    let Endpoint::Operation { name, .. } = &route.endpoint else { return false };
    let (held, ty) = (names::words(outer), names::words(parted(name).0));
    let stem = |word: &String| word.trim_end_matches(['s', 'e', 'i', 'y']).to_owned();
    let [held, ty] = [held, ty].map(|words| words.iter().map(stem).collect::<Vec<_>>());
    held.ends_with(&ty)
}

pub(super) fn link(topology: &Topology, drafts: &Drafts, matches: &mut Matches) {
    let mut by_name: FxHashMap<_, Vec<&RouteDraft>> = FxHashMap::default();
    let mut by_owner: FxHashMap<_, Vec<(&str, &RouteDraft)>> = FxHashMap::default();
    for route in &drafts.routes {
        if let Endpoint::Operation { protocol, name } = &route.endpoint {
            by_name.entry(key(*protocol, name)).or_default().push(route);
            by_owner.entry((*protocol, parted(name).0)).or_default().push((name, route));
        }
    }
    let served: FxHashSet<_> = by_owner.keys().map(|(protocol, _)| *protocol).collect();
    for (sender, reach) in drafts.senders.iter().zip(&mut matches.senders) {
        let Target::Operation { protocol, name } = &sender.target else { continue };
        // Java's servers also take a getter for its field.
        let getter = || {
            let (protocol, owner, own) = key(*protocol, name);
            by_name
                .get(&(protocol, owner, format!("get{own}")))
                .filter(|_| protocol == Protocol::Graphql)
        };
        let mut fitting =
            by_name.get(&key(*protocol, name)).or_else(getter).cloned().unwrap_or_default();
        let outer = parted(name).0;
        let is_nested = *protocol == Protocol::Graphql && !ROOT_TYPES.contains(&outer);
        fitting.retain(|route| is_visible(route, sender) && (!is_nested || may_hold(outer, route)));
        let is_own =
            |it: &&RouteDraft| topology.parts.of(&it.file) == topology.parts.of(&sender.file);
        if fitting.iter().any(is_own) {
            fitting.retain(is_own);
        }
        reach.path = Some(crate::shown(name));
        if !fitting.is_empty() && fitting.len() <= if is_nested { 1 } else { MAX_TIES } {
            let confidence = if is_nested { Confidence::Fuzzy } else { Confidence::Inferred };
            reach.target_service = service_of(topology, fitting.iter().copied());
            reach.links = links(fitting.iter().map(|it| it.id), Strategy::Framework, confidence);
        } else if !fitting.is_empty() || is_nested {
            reach.unlinked = Some(Unlinked::UnknownTarget);
        } else if !served.contains(protocol) {
            reach.unlinked = Some(Unlinked::UnindexedService);
        } else {
            let siblings = by_owner.get(&(*protocol, parted(name).0)).into_iter().flatten();
            let mut siblings: Vec<_> =
                siblings.filter(|(_, it)| is_visible(it, sender)).take(MOST_COMPARED).collect();
            siblings.sort_by_cached_key(|(other, it)| (Reverse(word_likeness(name, other)), it.id));
            // A schema may have fields that no code of its own resolves.
            let is_certain = *protocol == Protocol::Rpc
                && !sender.test
                && siblings
                    .first()
                    .is_some_and(|(_, it)| !is_open(drafts, &it.file, topology, name));
            reach.target_service = service_of(topology, siblings.iter().map(|(_, it)| *it));
            reach.unlinked = Some(Unlinked::NoRoute);
            matches.drifts.push(Drift {
                kind: DriftKind::NoRoute,
                severity: if is_certain { Severity::Error } else { Severity::Note },
                subject: sender.id,
                candidates: siblings.iter().map(|(_, it)| it.id).take(MAX_CANDIDATES).collect(),
            });
        }
    }
}

/// Whether the service of `file` has a router at or above `name` that could not be listed.
fn is_open(drafts: &Drafts, file: &str, topology: &Topology, name: &str) -> bool {
    let path = format!("/{}/", name.replace('.', "/"));
    let mut own = drafts
        .open_mounts
        .iter()
        .filter(|it| topology.parts.of(&it.file) == topology.parts.of(file));
    own.any(|mount| path.starts_with(&format!("{}/", mount.prefix.trim_end_matches('/'))))
}
