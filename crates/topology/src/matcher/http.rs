//! Follows one HTTP request from its host, through any gateways, to the routes that it fits.

use roadsign_facts::Semantics;
use roadsign_facts::semantics::Settings;
use std::cell::Cell;

use roadsign_model::{Confidence, Strategy};
use rustc_hash::FxHashSet;

use super::index::{HttpRoute, Prefix};
use super::network::Network;
use super::outcome::Outcome;
use super::segment::{is_hole, is_prefix_word, split};
use crate::gateway::{Gateway, Rule};
use crate::hosts::Host;
use crate::parts::PartId;
use crate::url::{Base, Url};
use crate::{HOLE, PROJECT_FILE, SenderDraft, names, paths};

/// How many gateways a request may pass in a row, and how many it may try in all.
const MAX_HOPS: usize = 4;
const MAX_TRIES: usize = 64;

/// One request on its way.
pub(super) struct Request<'a> {
    pub(super) network: &'a Network<'a>,
    pub(super) sender: &'a SenderDraft,
    pub(super) method: &'a str,
    own: Option<PartId>,
    tries: Cell<usize>,
    /// The rules that are known to pass a path on as they say, though code might change it.
    proven: &'a FxHashSet<RuleId>,
    /// The last such rule that led to a route, and whether its path had to be guessed at.
    pub(super) passed: Cell<Option<(RuleId, bool)>>,
}

/// Tells a rule from the others of its network.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct RuleId(usize);

impl<'a> Request<'a> {
    pub(super) fn new(
        network: &'a Network<'a>,
        sender: &'a SenderDraft,
        method: &'a str,
        proven: &'a FxHashSet<RuleId>,
    ) -> Self {
        let own = network.topology.parts.of(&sender.file);
        Self { network, sender, method, own, tries: Cell::new(0), proven, passed: Cell::new(None) }
    }

    /// A test client calls its own service, with no context path or with that of the tests.
    pub(super) fn in_process(&self, path: &str) -> Outcome {
        if path != "/" && split(path).iter().all(|it| is_hole(it)) {
            return Outcome::Unknown;
        }
        let own = self.own.map_or(Outcome::Unknown, |own| {
            self.at_routes(own, path).or_else(|| self.at_routes(own, &self.in_context(own, path)))
        });
        match own {
            Outcome::Found { .. } => own,
            Outcome::Missed { .. } => {
                own.or_else(|| self.after_prefix(self.own, path, Prefix::Conventional))
            }
            _ => self.by_path(path, |_| true),
        }
    }

    fn in_context(&self, own: PartId, path: &str) -> String {
        let (topology, file) = (self.network.topology, &self.sender.file);
        if Semantics::of(self.sender.language).settings != Settings::Properties {
            return path.to_owned();
        }
        let bare = path.strip_prefix(&topology.context_path(file)).filter(|it| it.starts_with('/'));
        let in_product = paths::join(&topology.parts[own].root, PROJECT_FILE).unwrap_or_default();
        topology.context_path(&in_product) + bare.unwrap_or(path)
    }

    pub(super) fn send(&self, url: &Url, base_names: &[String]) -> Outcome {
        let path = if url.path.is_empty() { "/" } else { &url.path };
        let is_opaque = split(path).iter().all(|it| is_hole(it)) && url.path != "/";
        match &url.base {
            Base::Host { name, port } => match self.network.host(&self.sender.file, name, *port) {
                Host::Local(_) | Host::Unknown | Host::Proxy if is_opaque => Outcome::Unknown,
                host => self.to_host(host, name, base_names, path, 0),
            },
            _ if is_opaque => Outcome::Unknown,
            Base::Relative => self.without_host(path, 0),
            Base::Unknown => self.to_unknown_host(base_names, path, 0),
        }
    }

    fn to_host(
        &self,
        host: Host,
        name: &str,
        names: &[String],
        path: &str,
        hops: usize,
    ) -> Outcome {
        match host {
            Host::Part(part) => self.at_part(part, path, hops),
            Host::Proxy => self.at_any_gateway(Some(name), path, hops),
            // The image may be built from a folder whose name gave no hint of it.
            Host::Foreign(name) => Outcome::Unindexed(name)
                .or_else(|| self.by_path(path, |route| self.is_unplaced(route)).fuzzy()),
            Host::Outside => Outcome::Outside,
            Host::Unknown => self.to_unknown_host(names, path, hops),
            Host::Local(listeners) => self.to_local_port(&listeners, names, path, hops),
        }
    }

    /// Ports are shared and often set out of sight, so they only say where to look first.
    fn to_local_port(
        &self,
        listeners: &[Host],
        names: &[String],
        path: &str,
        hops: usize,
    ) -> Outcome {
        let at = |host: &Host| match host {
            Host::Part(part) => self.at_part(*part, path, hops),
            Host::Foreign(name) => Outcome::Unindexed(name.clone()),
            _ => self.at_any_gateway(None, path, hops),
        };
        let mut outcomes: Vec<Outcome> = listeners.iter().map(at).collect();
        outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.rank()));
        let elsewhere = || match self.hinted(names) {
            Some(part) => self.at_part(part, path, hops).unsure(),
            None if hops == 0 => self.without_host(path, hops),
            None => self.by_path(path, |_| true),
        };
        match outcomes.as_slice() {
            [Outcome::Found { .. }, Outcome::Found { .. }, ..] | [] => elsewhere(),
            [only] if matches!(listeners, [Host::Foreign(_)]) => only.clone(),
            [only] => only.clone().or_else(elsewhere),
            [best, ..] => best.clone().unsure().or_else(elsewhere),
        }
    }

    fn is_unplaced(&self, route: &HttpRoute<'_>) -> bool {
        let hosts = &self.network.topology.hosts;
        route.part != self.own && route.part.is_some_and(|part| hosts.names_of(part).is_empty())
    }

    /// With no host to go by, a route such as `/{slug}` would take every request.
    fn unless_wordless(&self, outcome: Outcome) -> Outcome {
        let is_wordless = |route: &usize| {
            let segments = &self.network.index.routes[*route].segments;
            !segments.is_empty() && segments.iter().all(|segment| segment.literal().is_none())
        };
        match &outcome {
            Outcome::Found { routes, .. } if routes.iter().any(is_wordless) => Outcome::Unknown,
            _ => outcome,
        }
    }

    fn hinted(&self, names: &[String]) -> Option<PartId> {
        let hosts = &self.network.topology.hosts;
        names.iter().find_map(|name| hosts.hinted(name)).filter(|part| Some(*part) != self.own)
    }

    fn to_unknown_host(&self, names: &[String], path: &str, hops: usize) -> Outcome {
        if let Some(part) = self.hinted(names) {
            let at_part = self.at_part(part, path, hops);
            return at_part.or_else(|| self.after_prefix(Some(part), path, Prefix::Any));
        }
        let is_server_code =
            !Semantics::of(self.sender.language).runs_in_browsers && !self.sender.test;
        if hops > 0 {
            self.by_path(path, |_| true)
        } else if is_server_code {
            // A server seldom calls itself, and often calls devices and services that are not here.
            let is_distinct =
                split(path).iter().filter(|it| !is_prefix_word(it) && !it.contains(HOLE)).count()
                    > 1;
            let others = self.by_path(path, |route| route.part != self.own);
            let own = || {
                if is_distinct { self.by_path(path, |_| true).fuzzy() } else { Outcome::Unknown }
            };
            let passed = || self.unless_wordless(self.at_any_gateway(None, path, hops)).fuzzy();
            others.or_else(passed).or_else(own)
        } else {
            match self.without_host(path, hops) {
                // An address that is given at run time is as likely that of a user's own server.
                Outcome::Missed { part, .. } if Some(part) == self.own && !self.sender.test => {
                    Outcome::Unknown
                }
                outcome => outcome.unsure(),
            }
        }
    }

    /// A page asks the server that it came from, or the gateway in front of that.
    fn without_host(&self, path: &str, hops: usize) -> Outcome {
        let own = self.own.map_or(Outcome::Unknown, |own| self.at_part(own, path, hops));
        let own = match own {
            Outcome::Found { strategy: Strategy::Gateway, .. } => own,
            own => self.unless_wordless(own),
        };
        if matches!(own, Outcome::Found { .. }) {
            return own;
        }
        let is_taken = |gateway: &Gateway| {
            gateway
                .pass(self.method, path)
                .is_some_and(|(rule, _)| rule.weight > 0 && rule.upstream.is_some())
        };
        if self.network.gateways.iter().any(is_taken) {
            let passed = self.at_any_gateway(None, path, hops);
            let is_settled = matches!(
                passed,
                Outcome::Found { .. } | Outcome::Missed { sure: true, .. } | Outcome::Unindexed(_)
            );
            if is_settled {
                return passed;
            }
        }
        self.unless_wordless(self.at_any_gateway(None, path, hops))
            .unsure()
            .or_else(|| self.by_path(path, |_| true))
            .or_else(|| self.after_prefix(None, path, Prefix::Conventional))
            .or_else(|| own.unsure())
    }

    fn at_part(&self, part: PartId, path: &str, hops: usize) -> Outcome {
        let direct = self.at_routes(part, path);
        if matches!(direct, Outcome::Found { .. }) {
            return direct;
        }
        let owned = self.network.gateways.iter().filter(|gateway| gateway.owner == Some(part));
        match self.at_gateways(owned, path, hops) {
            Outcome::Unknown => self.past_unread_gateway(part, path).or_else(|| direct),
            passed => passed,
        }
    }

    /// A Spring gateway's rules are often kept in a configuration server's database. They mostly
    /// pick a service by the first segment, and strip it.
    fn past_unread_gateway(&self, part: PartId, path: &str) -> Outcome {
        let parts = &self.network.topology.parts;
        let has_word =
            |part: PartId, word: &str| names::words(&parts[part].name).iter().any(|it| it == word);
        let is_read = self.network.gateways.iter().any(|gateway| gateway.owner == Some(part));
        if is_read || parts[part].application.is_none() || !has_word(part, "gateway") {
            return Outcome::Unknown;
        }
        let (first, rest) = (split(path).first().copied().unwrap_or_default(), without_first(path));
        let is_named = |route: &HttpRoute<'_>| route.part.is_some_and(|it| has_word(it, first));
        self.by_path(&rest, is_named)
            .or_else(|| self.by_path(path, |_| true))
            .or_else(|| self.by_path(&rest, |_| true))
            .found_by(Strategy::Gateway)
            .fuzzy()
            .or_else(|| {
                let serving =
                    parts.iter().map(|(id, _)| id).filter(|&id| self.network.has_routes(id));
                match serving.filter(|&id| has_word(id, first)).collect::<Vec<_>>()[..] {
                    [part] => Outcome::Missed { part, path: rest.clone(), sure: false },
                    _ => Outcome::Unknown,
                }
            })
    }

    /// The gateways for this domain if there are any, or else all.
    fn at_any_gateway(&self, domain: Option<&str>, path: &str, hops: usize) -> Outcome {
        let serves =
            |gateway: &&Gateway| gateway.domains.iter().any(|it| Some(it.as_str()) == domain);
        let is_served = self.network.gateways.iter().any(|gateway| serves(&gateway));
        self.at_gateways(
            self.network.gateways.iter().filter(|it| !is_served || serves(it)),
            path,
            hops,
        )
    }

    /// Gateways are alternatives, such as one for development and one for production. A rule for
    /// the path itself outweighs one that takes whatever is left.
    fn at_gateways<'g>(
        &self,
        gateways: impl Iterator<Item = &'g Gateway>,
        path: &str,
        hops: usize,
    ) -> Outcome {
        let passes =
            gateways.filter_map(|gateway| Some((gateway, gateway.pass(self.method, path)?)));
        let mut passes: Vec<_> =
            passes.filter(|(_, (rule, _))| rule.upstream.is_some() && hops < MAX_HOPS).collect();
        passes.sort_by_key(|(gateway, (rule, _))| {
            let nearness = paths::closeness(&gateway.file, &self.sender.file);
            std::cmp::Reverse((rule.weight > 0, gateway.owner == self.own, nearness, rule.weight))
        });
        if passes.first().is_some_and(|(_, (rule, _))| rule.weight > 0) {
            passes.retain(|(_, (rule, _))| rule.weight > 0);
        }
        passes.iter().fold(Outcome::Unknown, |best, (gateway, (rule, rewritten))| {
            best.or_else(|| {
                self.past_rule(gateway, rule, path, rewritten, hops + 1).found_by(Strategy::Gateway)
            })
        })
    }

    fn past_rule(
        &self,
        gateway: &Gateway,
        rule: &Rule,
        path: &str,
        rewritten: &str,
        hops: usize,
    ) -> Outcome {
        let Some(upstream) = rule.upstream.as_ref().filter(|_| self.tries.get() < MAX_TRIES) else {
            return Outcome::Unknown;
        };
        self.tries.set(self.tries.get() + 1);
        let send = |path: &str| match &upstream.base {
            Base::Host { name, port } => {
                let host = self.network.host(&gateway.file, name, *port);
                self.to_host(host, name, &upstream.names, path, hops)
            }
            Base::Unknown => self.to_unknown_host(&upstream.names, path, hops),
            Base::Relative => {
                gateway.owner.map_or(Outcome::Unknown, |own| self.at_routes(own, path))
            }
        };
        let outcome = send(rewritten);
        let id = RuleId(std::ptr::from_ref(rule).addr());
        if !rule.unsure || self.proven.contains(&id) {
            return outcome;
        }
        let outcome =
            outcome.or_else(|| send(path).fuzzy()).or_else(|| send(&without_first(path)).fuzzy());
        if let Outcome::Found { confidence, .. } = outcome {
            self.passed.set(Some((id, confidence == Confidence::Fuzzy)));
        }
        outcome
    }
}

fn without_first(path: &str) -> String {
    split(path).iter().skip(1).flat_map(|it| ["/", it]).collect()
}
