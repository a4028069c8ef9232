//! Links every HTTP request, and settles what one request alone cannot: which of several services
//! it means. Requests that are written together mostly go to the same place.

use rayon::prelude::*;
use roadsign_model::{ServiceRole, Unlinked};
use rustc_hash::{FxHashMap, FxHashSet};

use super::drift::{Judge, Miss};
use super::http::{Request, RuleId};
use super::index::HttpRoute;
use super::network::Network;
use super::outcome::Outcome;
use super::segment::{Segment, split};
use super::{MAX_TIES, links, service_of};
use crate::hosts::Host;
use crate::parts::PartId;
use crate::url::{Base, Url};
use crate::{Drafts, HOLE, Matches, Reach, SenderDraft, Target, Topology};

struct Sent<'a> {
    position: usize,
    sender: &'a SenderDraft,
    method: &'a str,
    url: Url,
    base_names: &'a [String],
    outcome: Outcome,
    /// The rule in code that it passed, and whether its path had to be guessed at.
    passed: Option<(RuleId, bool)>,
}

/// Sends each request on its way. A proxy in code may change paths out of sight, so one that fits
/// no route is tried in other ways, but not where the same rule passes others on as they are.
fn send_all<'a>(network: &Network<'_>, drafts: &'a Drafts) -> Vec<Sent<'a>> {
    let send = |position: usize, proven: &FxHashSet<RuleId>| {
        let sender = &drafts.senders[position];
        let Target::Http { method, url, base_names, in_process } = &sender.target else {
            return None;
        };
        let (url, request) = (Url::parse(url), Request::new(network, sender, method, proven));
        let outcome = if *in_process {
            request.in_process(&url.path)
        } else {
            request.send(&url, base_names)
        };
        let passed = request.passed.get();
        Some(Sent { position, sender, method, url, base_names, outcome, passed })
    };
    let positions = (0..drafts.senders.len()).into_par_iter();
    let mut sent: Vec<_> = positions.filter_map(|it| send(it, &FxHashSet::default())).collect();
    let passed = sent.iter().filter_map(|sent| sent.passed);
    let proven: FxHashSet<_> = passed.filter(|(_, guessed)| !guessed).map(|it| it.0).collect();
    sent.par_iter_mut().for_each(|sent| {
        if sent.passed.is_some_and(|(rule, guessed)| guessed && proven.contains(&rule))
            && let Some(again) = send(sent.position, &proven)
        {
            *sent = again;
        }
    });
    sent
}

pub(super) fn link(topology: &Topology, drafts: &Drafts, matches: &mut Matches) {
    let network = Network::new(topology, drafts);
    let mut sent = send_all(&network, drafts);
    let habits = Habits::new(&network, &sent);
    sent.iter_mut().for_each(|sent| habits.settle(sent));

    let reached =
        sent.iter().filter(|sent| !sent.sender.test).flat_map(|sent| match &sent.outcome {
            Outcome::Found { routes, .. } => routes.as_slice(),
            _ => &[],
        });
    let judge = Judge::new(&network, drafts, reached.copied().collect());
    let explain = |sent: &Sent<'_>| {
        let Outcome::Missed { part, ref path, sure } = sent.outcome else { return None };
        Some(judge.explain(&Miss { sender: sent.sender, method: sent.method, part, path, sure }))
    };
    let verdicts: Vec<_> = sent.par_iter().map(explain).collect();
    for (sent, verdict) in sent.iter().zip(verdicts) {
        let reach = &mut matches.senders[sent.position];
        *reach = Reach {
            host: sent.url.shown_host(),
            path: Some(crate::shown(&sent.url.path)),
            ..Reach::default()
        };
        reach.unlinked = match &sent.outcome {
            Outcome::Found { routes, strategy, confidence } if routes.len() <= MAX_TIES => {
                let routes = routes.iter().map(|&route| network.index.routes[route].draft);
                reach.target_service = service_of(topology, routes.clone());
                reach.links = links(routes.map(|route| route.id), *strategy, *confidence);
                None
            }
            Outcome::Missed { part, .. } => {
                let (reason, drift) = verdict.unwrap_or((Unlinked::NoRoute, None));
                reach.target_service = Some(topology.parts[*part].name.clone());
                matches.drifts.extend(drift);
                Some(reason)
            }
            Outcome::Unindexed(name) => {
                reach.target_service =
                    topology.services.iter().any(|it| it.name == *name).then(|| name.clone());
                Some(Unlinked::UnindexedService)
            }
            Outcome::Outside => Some(Unlinked::External),
            Outcome::Found { .. } | Outcome::Unknown => Some(Unlinked::UnknownTarget),
        };
    }
}

/// The segments of a route that come before the `asked` ones of a request.
fn prefix_of<'r>(route: &'r HttpRoute<'_>, asked: usize) -> &'r [Segment] {
    &route.segments[..route.segments.len().saturating_sub(asked)]
}

/// Requests that share a file or a part, and the base of their URLs.
#[derive(PartialEq, Eq, Hash)]
enum Group<'a> {
    File(&'a str, Option<String>),
    /// With the first segment of the path too.
    Part(Option<PartId>, Option<String>, String),
}

/// A part, and the variable that holds the base of some of its URLs.
type UnknownBase<'a> = (Option<PartId>, Option<&'a String>);

/// Where the requests of each group are known to go.
struct Habits<'a> {
    network: &'a Network<'a>,
    /// How many go to each part, and how many of those with their path as it is written.
    votes: FxHashMap<Group<'a>, FxHashMap<PartId, (usize, usize)>>,
    /// For each part and unknown base, how many requests reach a route after each prefix.
    prefixes: FxHashMap<UnknownBase<'a>, FxHashMap<&'a [Segment], usize>>,
}

impl<'a> Habits<'a> {
    fn new(network: &'a Network<'a>, sent: &[Sent<'a>]) -> Self {
        let mut habits =
            Self { network, votes: FxHashMap::default(), prefixes: FxHashMap::default() };
        for sent in sent {
            let Outcome::Found { routes, .. } = &sent.outcome else { continue };
            let [route] = routes.as_slice() else { continue };
            let route = &network.index.routes[*route];
            let Some(part) = route.part else { continue };
            let is_as_written = route.segments.len() == split(&sent.url.path).len();
            if sent.url.base != Base::Relative && sent.url.shown_host().is_none() {
                let prefixes = habits.prefixes.entry(habits.base_of(sent)).or_default();
                *prefixes.entry(prefix_of(route, split(&sent.url.path).len())).or_default() += 1;
            }
            for group in habits.groups(sent) {
                let votes = habits.votes.entry(group).or_default().entry(part).or_default();
                votes.0 += 1;
                votes.1 += usize::from(is_as_written);
            }
        }
        habits
    }

    fn base_of(&self, sent: &Sent<'a>) -> UnknownBase<'a> {
        (self.network.topology.parts.of(&sent.sender.file), sent.base_names.first())
    }

    fn groups(&self, sent: &Sent<'a>) -> [Group<'a>; 2] {
        let (file, host) =
            (sent.sender.file.as_str(), sent.url.shown_host().or(sent.base_names.first().cloned()));
        let first = split(&sent.url.path).first().copied().unwrap_or_default().to_owned();
        [
            Group::File(file, host.clone()),
            Group::Part(self.network.topology.parts.of(file), host, first),
        ]
    }

    fn settle(&self, sent: &mut Sent<'a>) {
        let groups = self.groups(sent).map(|group| self.votes.get(&group));
        let (prefixes, asked) =
            (self.prefixes.get(&self.base_of(sent)), split(&sent.url.path).len());
        match &mut sent.outcome {
            Outcome::Found { routes, .. } if routes.len() > 1 => {
                let neighbours = self.neighbours(&sent.sender.file);
                let rank = |route: &usize| {
                    let route = &self.network.index.routes[*route];
                    let votes = groups.map(|votes| Some(votes?.get(&route.part?)?.0));
                    let nearness =
                        crate::paths::closeness(&route.draft.file, &sent.sender.file).min(1);
                    let prefix = prefixes.and_then(|it| it.get(prefix_of(route, asked)));
                    (
                        route.part.is_some_and(|part| neighbours.contains(&part)),
                        votes,
                        nearness,
                        prefix,
                    )
                };
                let best = routes.iter().map(rank).max();
                routes.retain(|route| Some(rank(route)) == best);
            }
            Outcome::Unknown | Outcome::Missed { sure: false, .. } | Outcome::Unindexed(_) => {
                // A base that is given at run time leads home only if its own file shows so.
                let own = self.network.topology.parts.of(&sent.sender.file);
                let is_given = sent.url.base != Base::Relative && sent.url.shown_host().is_none();
                let leads_home = |votes: &&FxHashMap<PartId, _>| {
                    is_given && !sent.sender.test && own.is_some_and(|own| votes.contains_key(&own))
                };
                let [file, part] = groups;
                self.follow_habit(sent, file.into_iter().chain(part.filter(|it| !leads_home(it))));
                let is_apart = is_given && file.is_none() && prefixes.is_none();
                if is_apart && matches!(sent.outcome, Outcome::Unknown) && self.can_only_leave(sent)
                {
                    sent.outcome = Outcome::Outside;
                }
            }
            _ => {}
        }
    }

    /// Whether a path that fits no route must be another system's, because every program here has
    /// its routes in the index, or was read and is nothing that a deployment runs.
    fn can_only_leave(&self, sent: &Sent<'a>) -> bool {
        let mut programs =
            self.network.topology.parts.iter().filter(|(_, it)| it.role == ServiceRole::Deployed);
        let is_a_word = |it: &&str| !it.contains(HOLE);
        !sent.sender.test
            && split(&sent.url.path).iter().any(is_a_word)
            && self.base_of(sent).0.is_some_and(|own| self.network.has_routes(own))
            && programs
                .all(|(part, it)| self.network.has_routes(part) || it.has_sources && !it.runs)
    }

    /// A request that fits nowhere is taken to go where all the others of its group go.
    fn follow_habit<'v>(
        &self,
        sent: &mut Sent<'a>,
        groups: impl Iterator<Item = &'v FxHashMap<PartId, (usize, usize)>>,
    ) {
        let parts = &self.network.topology.parts;
        let own_name = parts.of(&sent.sender.file).map(|own| &parts[own].name);
        // An image that is built from the whole repository runs the parts inside it.
        let is_whole =
            |name: &String| parts.iter().any(|(_, it)| it.root.is_empty() && it.name == *name);
        let elsewhere = match &sent.outcome {
            Outcome::Unindexed(name) if Some(name) != own_name => Some(name),
            _ => None,
        };
        if elsewhere.is_some_and(|name| !is_whole(name)) {
            return;
        }
        let is_direct = elsewhere.is_none();
        // A static file comes from wherever the page does.
        let is_file = split(&sent.url.path).last().is_some_and(|last| last.contains('.'));
        let unanimous = groups.filter(|votes| votes.len() == 1).flatten();
        let habit = unanimous
            .filter(|(_, (_, as_written))| *as_written > 0)
            .max_by_key(|(_, votes)| votes.1);
        sent.outcome = match (habit, &sent.outcome) {
            (Some((&part, &(_, as_written))), _) if !sent.url.path.is_empty() && !is_file => {
                let needed = if sent.url.base == Base::Unknown { 3 } else { 1 };
                Outcome::Missed {
                    part,
                    path: sent.url.path.clone(),
                    sure: is_direct && as_written >= needed,
                }
            }
            (_, Outcome::Unindexed(_)) if is_direct => Outcome::Unknown,
            _ => return,
        };
    }

    /// The parts that the deployment of `file`'s part depends on, or names in its environment.
    fn neighbours(&self, file: &str) -> FxHashSet<PartId> {
        let topology = self.network.topology;
        let Some(own) = topology.parts.of(file) else { return FxHashSet::default() };
        let dependencies =
            topology.dependencies.iter().filter(|(part, _)| *part == own).map(|(_, host)| host);
        let addresses =
            topology.settings.deployed(own).map(|(_, value)| value).filter(|it| it.contains(':'));
        let part = |address: &String| {
            let Base::Host { name, port } = Url::parse_address(address).base else { return None };
            let Host::Part(part) = topology.hosts.resolve(file, &name, port) else { return None };
            Some(part)
        };
        dependencies.chain(addresses).filter_map(part).collect()
    }
}
