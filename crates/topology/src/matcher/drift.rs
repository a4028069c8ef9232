//! Says why a request misses its service, and whether that is certain enough to be an error.
//!
//! A service can have routes that the index lacks: a library's, or static files. So a miss is an
//! error only where the index evidently knows that corner of the service.

use std::cmp::Reverse;
use std::sync::OnceLock;

use roadsign_model::{Drift, DriftKind, NodeId, Severity, Unlinked};
use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_CANDIDATES;
use super::index::HttpRoute;
use super::nearby::Nearby;
use super::network::Network;
use super::segment::{Fit, Segment, is_hole, is_prefix_word, split};
use crate::parts::PartId;
use crate::{Drafts, HOLE, SenderDraft};

/// How many of a service's routes are compared with a missed path letter by letter.
const SHORTLIST: usize = 16;
/// Up to this many routes in a service, a missed path is compared with each, segment by segment.
const FEW_ROUTES: usize = 1024;

/// Paths that frameworks and libraries serve with no route in the project's code.
const LIBRARY_WORDS: &[&str] = &[
    ".well-known",
    "_next",
    "actuator",
    "api-docs",
    "assets",
    "csrf",
    "docs",
    "graphql",
    "health",
    "healthz",
    "hystrix.stream",
    "livez",
    "mcp",
    "metrics",
    "oauth",
    "oauth2",
    "readyz",
    "socket.io",
    "static",
    "swagger",
    "swagger-ui",
    "trpc",
    "webjars",
    "ws",
];

/// A request that its service has no route for.
pub(super) struct Miss<'a> {
    pub(super) sender: &'a SenderDraft,
    pub(super) method: &'a str,
    pub(super) part: PartId,
    /// The path as the service is asked for it.
    pub(super) path: &'a str,
    /// Whether the request certainly goes to this service.
    pub(super) sure: bool,
}

pub(super) struct Judge<'a> {
    network: &'a Network<'a>,
    /// The routes that some request does reach.
    reached: FxHashSet<usize>,
    open_mounts: Vec<(Option<PartId>, Vec<Segment>)>,
    /// The routes that each part serves, once a request has missed it.
    served: FxHashMap<PartId, OnceLock<Nearby<usize>>>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(
        network: &'a Network<'a>,
        drafts: &Drafts,
        reached: FxHashSet<usize>,
    ) -> Self {
        let mounts = drafts.open_mounts.iter().map(|mount| {
            let prefix = split(&mount.prefix).into_iter().map(Segment::parse).collect();
            (network.topology.parts.of(&mount.file), prefix)
        });
        let served = network.topology.parts.iter().map(|(part, _)| (part, OnceLock::new()));
        Self { network, reached, open_mounts: mounts.collect(), served: served.collect() }
    }

    pub(super) fn explain(&self, miss: &Miss<'_>) -> (Unlinked, Option<Drift>) {
        let asked = split(miss.path);
        let words = asked.iter().filter(|it| !is_prefix_word(it) && !is_hole(it)).count();
        // Its end may be more segments, a query or nothing.
        let ends_open = asked.last().is_some_and(|last| last.ends_with(HOLE) && !is_hole(last));
        if words == 0 && asked.iter().any(|it| is_hole(it)) {
            return (Unlinked::UnknownTarget, None);
        }
        let hits = self.network.index.hits(&asked);
        let hits = hits.iter().map(|hit| (&self.network.index.routes[hit.route], &hit.fits));
        let hits: Vec<_> = hits.filter(|(route, _)| self.is_candidate(miss, route)).collect();
        let is_plain = |fits: &[Fit]| fits.iter().all(|fit| *fit > Fit::Rest);
        let may_fit = hits
            .iter()
            .any(|(route, fits)| route.accepts(miss.method) && fits.contains(&Fit::Guess));
        let closest = hits.iter().map(|(_, fits)| fits).filter(|fits| is_plain(fits)).max();
        let other_verbs: Vec<NodeId> = hits
            .iter()
            .filter(|(_, fits)| Some(fits) == closest)
            .map(|(route, _)| route.draft.id)
            .collect();
        // `/orders/export` is no `/orders/{id}` with the wrong verb, if a like route has the right one.
        let is_loose = closest.is_some_and(|fits| {
            fits.iter().zip(&asked).any(|(fit, it)| *fit == Fit::Parameter && !it.contains(HOLE))
        });
        let near = self.near_misses(miss, &asked);

        let (kind, candidates, is_evident) =
            if !other_verbs.is_empty() && (!is_loose || near.is_empty()) {
                (DriftKind::WrongVerb, other_verbs, true)
            } else if !near.is_empty() {
                (DriftKind::NearMiss, near, true)
            } else {
                let (siblings, is_known_corner) = self.siblings(miss, &asked);
                (DriftKind::NoRoute, siblings, is_known_corner)
            };
        let is_certain = miss.sure
            && is_evident
            && !miss.sender.test
            && !may_fit
            && !ends_open
            && !self.may_be_hidden(miss, &asked, kind);
        let severity = if is_certain { Severity::Error } else { Severity::Note };
        let reason =
            if kind == DriftKind::WrongVerb { Unlinked::WrongVerb } else { Unlinked::NoRoute };
        let drift = Drift { kind, severity, subject: miss.sender.id, candidates };
        (reason, (miss.sure || is_evident).then_some(drift))
    }

    fn is_candidate(&self, miss: &Miss<'_>, route: &HttpRoute<'_>) -> bool {
        !route.draft.test && self.network.serves(miss.part, route)
    }

    /// The service's routes that are worth comparing with the path.
    fn routes(&self, miss: &Miss<'_>) -> impl Iterator<Item = (usize, &HttpRoute<'a>)> {
        let all = &self.network.index.routes;
        let served = self.served[&miss.part].get_or_init(|| {
            let own = (0..all.len()).filter(|&at| self.is_candidate(miss, &all[at]));
            Nearby::new(own.collect(), FEW_ROUTES, |&at| {
                spelled(all[at].segments.iter().map(Segment::literal))
            })
        });
        let asked = split(miss.path).into_iter().map(|it| Some(it).filter(|it| !is_hole(it)));
        served.around(&spelled(asked)).into_iter().map(|&at| (at, &all[at]))
    }

    /// Whether something that the index cannot list may answer.
    fn may_be_hidden(&self, miss: &Miss<'_>, asked: &[&str], kind: DriftKind) -> bool {
        let is_file = asked.last().is_none_or(|last| last.contains('.'));
        let is_library = asked.iter().any(|segment| LIBRARY_WORDS.contains(segment));
        let is_below = |prefix: &[Segment]| shared_length(prefix, asked) == prefix.len();
        // Something at the root takes all that is left, but does not explain a slip of the pen.
        let covers = |prefix: &[Segment]| {
            is_below(prefix) && (kind == DriftKind::NoRoute || prefix.iter().any(is_word))
        };
        let is_mounted = self
            .open_mounts
            .iter()
            .any(|(part, prefix)| *part == Some(miss.part) && covers(prefix));
        is_file || is_library || is_mounted
    }

    /// The routes of this verb that differ in one word, the most alike first. A route that other
    /// requests reach counts only if the word is nearly the same: otherwise it is just a sibling.
    fn near_misses(&self, miss: &Miss<'_>, asked: &[&str]) -> Vec<NodeId> {
        let likeness = |(position, route): (usize, &HttpRoute<'_>)| {
            let likeness =
                likeness(&route.segments, asked).filter(|_| route.accepts(miss.method))?;
            let is_library = route
                .segments
                .iter()
                .filter_map(Segment::literal)
                .any(|it| LIBRARY_WORDS.contains(&it));
            let needed = if self.reached.contains(&position) { 80 } else { 50 };
            (likeness >= needed && !is_library).then_some((Reverse(likeness), route.draft.id))
        };
        let mut ranked: Vec<_> = self.routes(miss).filter_map(likeness).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, id)| id).take(MAX_CANDIDATES).collect()
    }

    /// The routes that start most like the path, and whether they show that the index knows this
    /// corner: they share a word with it, or one that nothing reaches has the same shape.
    fn siblings(&self, miss: &Miss<'_>, asked: &[&str]) -> (Vec<NodeId>, bool) {
        let context = self
            .routes(miss)
            .next()
            .map(|(_, it)| self.network.topology.context_path(&it.draft.file));
        let context = context.map_or(0, |context| split(&context).len());
        let rank = |(position, route): (usize, &HttpRoute<'_>)| {
            let shared = shared_length(&route.segments, asked);
            let shares_word = route.segments[..shared].iter().skip(context).any(is_word);
            let is_renamed = route.accepts(miss.method)
                && !self.reached.contains(&position)
                && likeness(&route.segments, asked).is_some();
            let fitting = route.segments.iter().zip(asked).filter(|(own, asked)| fits(own, asked));
            let excess = Reverse(route.segments.len().abs_diff(asked.len()));
            (Reverse((is_renamed || shares_word, shared, fitting.count(), excess)), position)
        };
        let mut ranked: Vec<_> = self.routes(miss).map(rank).collect();
        if ranked.len() > SHORTLIST {
            ranked.select_nth_unstable(SHORTLIST);
            ranked.truncate(SHORTLIST);
        }
        ranked.sort_unstable();
        let is_known_corner = ranked.first().is_some_and(|(Reverse(rank), _)| rank.0);
        // Comparing spellings is slow, so only the shortlist is put in that order.
        let routes = ranked.iter().map(|(_, at)| &self.network.index.routes[*at]);
        let mut shortlist: Vec<&HttpRoute<'_>> = routes.collect();
        let words: Vec<&str> = asked.iter().copied().filter(|it| !is_hole(it)).collect();
        shortlist.sort_by_cached_key(|route| {
            let own: Vec<&str> = route.segments.iter().filter_map(Segment::literal).collect();
            let verb = if route.accepts(miss.method) { 3 } else { 0 };
            (Reverse(word_likeness(&own.join("/"), &words.join("/")) + verb), route.draft.id)
        });
        (
            shortlist.iter().map(|route| route.draft.id).take(MAX_CANDIDATES).collect(),
            is_known_corner,
        )
    }
}

/// A path with one spelling for every segment that is no literal text.
fn spelled<'s>(segments: impl Iterator<Item = Option<&'s str>>) -> String {
    segments.flat_map(|text| ["/", text.unwrap_or("{}")]).collect()
}

fn is_word(segment: &Segment) -> bool {
    segment.literal().is_some_and(|text| !is_prefix_word(text))
}

fn fits(segment: &Segment, asked: &str) -> bool {
    match segment {
        Segment::Literal(text) => text == asked,
        Segment::Parameter => true,
        _ => segment.fit(asked).is_some_and(|fit| fit > Fit::Guess),
    }
}

fn shared_length(segments: &[Segment], asked: &[&str]) -> usize {
    segments.iter().zip(asked).take_while(|(segment, asked)| fits(segment, asked)).count()
}

/// Where the two differ in just one word, how alike that word is, from 0 to 100. A prefix such as
/// `api` or `v2` that only one of them has counts as nearly the same.
fn likeness(segments: &[Segment], asked: &[&str]) -> Option<u8> {
    let shared = shared_length(segments, asked);
    let (segments, asked) = (&segments[shared..], &asked[shared..]);
    let same = |segments: &[Segment], asked: &[&str]| {
        segments.len() == asked.len() && shared_length(segments, asked) == asked.len()
    };
    let (word, asked_word) = (segments.first().and_then(Segment::literal), asked.first().copied());
    // Any path would be near `/api/{id}`.
    let has_a_word = shared > 0 || segments.iter().skip(1).any(|it| it.literal().is_some());
    if (has_a_word && word.is_some_and(is_prefix_word) && same(&segments[1..], asked))
        || (asked_word.is_some_and(is_prefix_word) && same(segments, &asked[1..]))
    {
        return Some(90);
    }
    let (word, asked_word) = (word?, asked_word.filter(|it| !it.contains(HOLE))?);
    same(&segments[1..], &asked[1..]).then(|| word_likeness(word, asked_word))
}

/// From 0 to 100.
pub(super) fn word_likeness(one: &str, other: &str) -> u8 {
    if one.len().max(other.len()) > 200 {
        return 0;
    }
    let (one, other) = (crate::names::squashed(one), crate::names::squashed(other));
    let longest = one.chars().count().max(other.chars().count()).max(1);
    let by_edits = ((longest - strsim::osa_distance(&one, &other)) * 100 / longest) as u8;
    let is_extended =
        one.len().min(other.len()) >= 3 && (one.contains(&other) || other.contains(&one));
    by_edits.max(if is_extended { 60 } else { 0 })
}
