//! Pairs what fires an event with what hears it.
//!
//! Libraries fire and hear most of a program's events, so one with no partner in the repository
//! says nothing: it gets no node, and is no drift. A socket's events are the exception.

use roadsign_model::{Confidence, Edge, EdgeType, NodeId, ServiceRole, Strategy, service_of};
use rustc_hash::{FxHashMap, FxHashSet};

use super::nodes::{self, Ids};
use super::{Assembled, Inline, System};
use crate::finding::{Delivery, Event, Handler, Key, Part, Place};
use crate::spelling::is_stock_event;

/// A guess that fits more listeners than this is about a word, and not an event.
const MOST_GUESSED_LISTENERS: usize = 24;

/// The events, and for each that is fired, which of them hear it.
pub(super) struct Events {
    all: Vec<Event>,
    heard_by: Vec<Vec<usize>>,
    /// The route of each that hears, once it has one.
    routes: FxHashMap<usize, NodeId>,
}

impl Events {
    /// A guess at one of the `brokered` topics is a wrapper around the broker, which is followed.
    pub fn pair(system: System<'_>, mut all: Vec<Event>, brokered: &FxHashSet<&str>) -> Self {
        let is_brokered = |key: &Key| brokered.contains(key.name.as_str());
        all.retain(|event| !event.is_guess || !event.topic.iter().any(is_brokered));
        all.sort_by_cached_key(|event| (system.order(event.place), event.is_guess, event.clone()));
        all.dedup();
        let (mut by_name, mut globs) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for (at, event) in all.iter().enumerate().filter(|(_, it)| it.handler().is_some()) {
            match &event.topic[0] {
                key if key.name.contains('*') => globs.push(at),
                key => by_name.entry(key.identity()).or_default().push(at),
            }
        }
        let reach = Reach::new(system);
        let listeners = |fired: &Event| {
            let named = fired.topic.iter().filter_map(|key| by_name.get(&key.identity())).flatten();
            let fits = |&&at: &&usize| fits_glob(&all[at].topic[0].name, &fired.topic[0].name);
            let mut found: Vec<usize> = named.chain(globs.iter().filter(fits)).copied().collect();
            found.retain(|&at| reach.holds(fired, &all[at]));
            if found.iter().filter(|&&at| fired.is_guess || all[at].is_guess).count()
                > MOST_GUESSED_LISTENERS
            {
                found.retain(|&at| !fired.is_guess && !all[at].is_guess);
            }
            found
        };
        let heard_by =
            all.iter().map(|it| if it.handler().is_some() { Vec::new() } else { listeners(it) });
        Self { heard_by: heard_by.collect(), all, routes: FxHashMap::default() }
    }

    /// Adds a route for each listener that needs one, and notes the handlers that have no name.
    pub fn add_listeners(&mut self, ids: &mut Ids, inline: &mut Inline, assembled: &mut Assembled) {
        let mut wanted = vec![None; self.all.len()];
        for (at, event) in self.all.iter().enumerate() {
            let (Part::Fires(delivery) | Part::Hears(_, delivery)) = event.part;
            let own = (delivery == Delivery::Socket && event.handler().is_some()).then_some(&at);
            for &listener in self.heard_by[at].iter().chain(own) {
                wanted[listener] = wanted[listener].max(Some(delivery));
            }
        }
        let mut known = FxHashMap::default();
        for (at, (event, delivery)) in self.all.iter().zip(wanted).enumerate() {
            let Some((handler, delivery)) = event.handler().zip(delivery) else { continue };
            if handler.is_inline {
                inline.entry(handler.id).or_insert_with(|| format!("on {}", event.topic[0].name));
            }
            if delivery != Delivery::Call {
                let route = known.entry((handler.id, &event.topic[0])).or_insert_with(|| {
                    let node = nodes::listener(ids, event, handler.id, delivery);
                    assembled.edges.push(nodes::exposure(handler, node.id));
                    assembled.nodes.push(node);
                    assembled.nodes[assembled.nodes.len() - 1].id
                });
                self.routes.insert(at, *route);
            }
        }
    }

    /// Adds what fires each event. `owner` gives the symbol that a place stands in.
    pub fn add_firings(
        &self,
        system: System<'_>,
        ids: &mut Ids,
        owner: impl Fn(Place) -> NodeId,
        assembled: &mut Assembled,
    ) {
        let (mut seen, mut handed) = (FxHashSet::default(), FxHashSet::default());
        for (fired, listeners) in self.all.iter().zip(&self.heard_by) {
            let Part::Fires(delivery) = fired.part else { continue };
            let (from, line) = (owner(fired.place), fired.place.line);
            let mut sure: Vec<(Confidence, usize, Handler)> = Vec::new();
            for &at in listeners {
                let (heard, Some(handler)) = (&self.all[at], self.all[at].handler()) else {
                    continue;
                };
                let is_guess = fired.is_guess || heard.is_guess;
                sure.push((
                    if is_guess { Confidence::Fuzzy } else { Confidence::Inferred },
                    at,
                    handler,
                ));
                // A function that has become a symbol is still a callback of the code around it.
                if handler.is_inline && handler.id.file() == heard.place.file {
                    handed.insert((owner(heard.place), handler.line, handler.id));
                }
            }
            sure.sort_by_key(|&(confidence, at, _)| (confidence, at));
            if delivery == Delivery::Call {
                sure.retain(|(.., it)| it.id != from && seen.insert((fired.place, it.id)));
                let call = |&(sure, _, it): &(_, _, Handler)| {
                    edge(from, EdgeType::Calls, line, it.id, sure)
                };
                assembled.edges.extend(sure.iter().map(call));
                continue;
            }
            sure.retain(|(_, at, _)| seen.insert((fired.place, self.routes[at])));
            if sure.is_empty() && (delivery != Delivery::Socket || !listeners.is_empty()) {
                continue;
            }
            let service = |&(_, at, _): &(_, usize, _)| {
                service_of(system.topology.services(), system.path(self.all[at].place.file))
            };
            let target = sure
                .first()
                .and_then(service)
                .filter(|&it| sure.iter().all(|each| service(each) == Some(it)));
            let node = nodes::firing(ids, fired, from, delivery, !sure.is_empty(), target);
            let sent = |&(confidence, at, _): &(_, _, _)| Edge {
                strategy: Strategy::Topic,
                ..edge(node.id, EdgeType::AsyncCalls, line, self.routes[&at], confidence)
            };
            assembled.edges.extend(sure.iter().map(sent));
            let confidence = if fired.is_guess { Confidence::Fuzzy } else { Confidence::Inferred };
            assembled.edges.push(edge(from, EdgeType::DeclaresProducer, line, node.id, confidence));
            assembled.nodes.push(node);
        }
        for (from, line, to) in handed.into_iter().filter(|(from, _, to)| from != to) {
            assembled.edges.push(edge(from, EdgeType::References, line, to, Confidence::Exact));
        }
    }
}

fn edge(from: NodeId, edge_type: EdgeType, line: u32, to: NodeId, confidence: Confidence) -> Edge {
    Edge { from, edge_type, line, to, strategy: Strategy::Framework, confidence }
}

/// `order.*` takes one word in the place of its star, and `order.**` any number.
fn fits_glob(glob: &str, name: &str) -> bool {
    let mut words = name.split('.');
    for wanted in glob.split('.') {
        match words.next() {
            _ if wanted == "**" => return true,
            Some(word) if wanted == "*" || wanted == word => {}
            _ => return false,
        }
    }
    words.next().is_none()
}

/// Says whether an event can get from where it is fired to a listener of its topic.
struct Reach<'a> {
    system: System<'a>,
    roles: Vec<ServiceRole>,
}

impl<'a> Reach<'a> {
    fn new(system: System<'a>) -> Self {
        Self { system, roles: system.topology.service_roles() }
    }

    fn holds(&self, fired: &Event, heard: &Event) -> bool {
        let is_guess = fired.is_guess || heard.is_guess;
        let has_identity = heard.topic[0].id.is_some();
        if fired.framework != heard.framework && !is_guess
            || heard.place.test && heard.place.file != fired.place.file
        {
            return false;
        }
        let is_among = |one: &[Key], other: &[Key]| other.iter().any(|it| it.may_be(&one[0]));
        match (fired.source.as_slice(), heard.source.as_slice()) {
            ([], _) | (_, []) if !has_identity && is_stock_event(&heard.topic[0].name) => false,
            ([], _) | (_, []) => has_identity || self.share_a_program(fired, heard),
            (one, other) => is_among(one, other) || is_among(other, one),
        }
    }

    /// Whether the two can run in one process, or at the two ends of a socket.
    fn share_a_program(&self, one: &Event, other: &Event) -> bool {
        let services = self.system.topology.services();
        let [one_file, other_file] = [one, other].map(|it| self.system.file(it.place.file));
        let [own, others] = [one_file, other_file]
            .map(|file| services.element_offset(service_of(services, &file.path)?));
        let is_library =
            |at: Option<usize>| at.is_none_or(|at| self.roles[at] == ServiceRole::Library);
        let is_socket = |event: &Event| {
            matches!(event.part, Part::Fires(Delivery::Socket) | Part::Hears(_, Delivery::Socket))
        };
        let [language, other_language] =
            [one_file, other_file].map(|it| roadsign_facts::Semantics::of(it.language).rules_of);
        is_socket(one)
            || is_socket(other)
            || language == other_language
                && (own == others || is_library(own) || is_library(others))
    }
}
