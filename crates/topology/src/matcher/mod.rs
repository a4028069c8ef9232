//! Matches senders to routes, and finds where they drift apart.
//!
//! A wrong edge costs more than a missing one, and a false error more than a note. So a guess is
//! marked fuzzy, a wide guess is no link at all, and only a certain miss is an error.

mod choice;
mod drift;
mod fan;
mod http;
mod index;
mod messages;
mod nearby;
mod network;
mod operations;
mod outcome;
mod requests;
mod rpcs;
mod segment;

use roadsign_model::{Confidence, NodeId, Strategy};

use crate::{Drafts, Link, Matches, Reach, RouteDraft, SenderDraft, Topology};

/// A sender that fits more routes than this equally is linked to none.
const MAX_TIES: usize = 4;
/// How many of the other side's routes a drift names.
const MAX_CANDIDATES: usize = 5;

pub(crate) fn link(topology: &Topology, drafts: &Drafts) -> Matches {
    let mut matches =
        Matches { senders: vec![Reach::default(); drafts.senders.len()], drifts: Vec::new() };
    requests::link(topology, drafts, &mut matches);
    rpcs::link(topology, drafts, &mut matches);
    operations::link(topology, drafts, &mut matches);
    messages::link(topology, drafts, &mut matches);
    for (sender, reach) in drafts.senders.iter().zip(&mut matches.senders) {
        reach.links.sort_by_key(|link| (link.route, link.confidence));
        reach.links.dedup_by_key(|link| link.route);
        if sender.stated {
            reach.links.iter_mut().for_each(|link| link.strategy = Strategy::Stated);
        }
    }
    matches.drifts.sort_by_key(|drift| (drift.subject, drift.kind));
    matches.drifts.dedup_by_key(|drift| drift.subject);
    matches
}

/// Several equal routes are each fuzzy.
fn links(
    routes: impl ExactSizeIterator<Item = NodeId>,
    strategy: Strategy,
    alone: Confidence,
) -> Vec<Link> {
    let confidence = if routes.len() > 1 { Confidence::Fuzzy } else { alone };
    routes.map(|route| Link { route, strategy, confidence }).collect()
}

/// The name of the service that holds all these routes, if one does.
fn service_of<'a>(
    topology: &Topology,
    routes: impl IntoIterator<Item = &'a RouteDraft>,
) -> Option<String> {
    let mut parts = routes.into_iter().map(|route| topology.parts.of(&route.file));
    let first = parts.next()??;
    parts.all(|part| part == Some(first)).then(|| topology.parts[first].name.clone())
}

/// A route in test code is a stand-in that only the tests beside it reach.
fn is_visible(route: &RouteDraft, sender: &SenderDraft) -> bool {
    !route.test
        || (sender.test && crate::paths::folder(&route.file) == crate::paths::folder(&sender.file))
}

/// Whether `text` is `pattern` with something in place of each of its holes.
fn fills(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split(crate::HOLE);
    let Some(mut rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    for piece in pieces {
        let Some(at) = rest.find(piece) else { return false };
        rest = &rest[at + piece.len()..];
    }
    rest.ends_with(last)
}
