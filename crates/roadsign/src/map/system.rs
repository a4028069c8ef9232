//! Groups senders and routes into the parts of the system and the links between them.
//!
//! A part is a service, an outside host, all outside hosts together, or a busy topic. Parts and
//! links are the same with and without tests, so that an address never changes its meaning.

use std::collections::{BTreeMap, BTreeSet};

use roadsign_model::{NodeKind, ServiceRole, Unlinked};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::catalog::Catalog;
use super::details::{Details, Sender};
use super::diagram::{self, Room, Tie};
use super::layout::Drawing;
use super::{shown, shown_path};

/// Past this many outside hosts, they are drawn as one.
const MOST_OUTSIDE_HOSTS: usize = 6;
const ROOM: Room = Room { boxes: 60, lines: 120 };

#[derive(Serialize)]
pub(super) struct System {
    /// The snapshot's services come first, in its order.
    parts: Vec<Part>,
    links: Vec<Link>,
    /// Without tests, and with them.
    drawings: [[Drawing; 2]; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Service,
    Host,
    /// Every host at once.
    Outside,
    Topic,
}

#[derive(Serialize)]
struct Part {
    kind: Kind,
    name: String,
    root: Option<String>,
    role: Option<ServiceRole>,
    hosts: Vec<String>,
}

/// All that one part sends to another in one way.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Link {
    from: usize,
    to: usize,
    kind: &'static str,
    /// Its senders, or the listeners of a link that leaves a topic.
    members: Vec<usize>,
    /// Those that are tests, or reach only tests.
    test_members: Vec<usize>,
}

/// The parts that a sender reaches, each with whether it reaches only their tests.
type Destinations = BTreeMap<usize, bool>;

struct Grouping<'a> {
    catalog: &'a Catalog<'a>,
    details: &'a Details,
    parts: Vec<Part>,
    links: Vec<Link>,
    part_positions: FxHashMap<(Kind, String), usize>,
    link_positions: FxHashMap<(usize, usize, &'static str), usize>,
}

impl System {
    pub fn new(catalog: &Catalog, details: &Details) -> Self {
        let services = catalog.snapshot.services().iter().zip(catalog.snapshot.service_roles());
        let parts = services.map(|(service, &role)| Part {
            kind: Kind::Service,
            name: shown(&service.name),
            root: Some(shown_path(&service.root)),
            role: Some(role),
            hosts: service.hosts.iter().map(|host| shown(host)).collect(),
        });
        let (links, part_positions, link_positions) = Default::default();
        let parts = parts.collect();
        let mut grouping =
            Grouping { catalog, details, parts, links, part_positions, link_positions };
        grouping.link_all();
        let drawings = [false, true].map(|with_tests| grouping.drawings(with_tests));
        Self { parts: grouping.parts, links: grouping.links, drawings }
    }
}

impl Grouping<'_> {
    fn part(&mut self, kind: Kind, name: &str) -> usize {
        *self.part_positions.entry((kind, name.to_owned())).or_insert_with(|| {
            let name = name.to_owned();
            self.parts.push(Part { kind, name, root: None, role: None, hosts: Vec::new() });
            self.parts.len() - 1
        })
    }

    fn service_of(&mut self, node: usize) -> usize {
        let service = self.catalog.file_of(node).service;
        service.unwrap_or_else(|| self.part(Kind::Service, "(no service)"))
    }

    fn link(&mut self, key: (usize, usize, &'static str), member: usize, is_test: bool) {
        let at = *self.link_positions.entry(key).or_insert_with(|| {
            let ((from, to, kind), (members, test_members)) = (key, Default::default());
            self.links.push(Link { from, to, kind, members, test_members });
            self.links.len() - 1
        });
        let link = &mut self.links[at];
        if is_test { &mut link.test_members } else { &mut link.members }.push(member);
    }

    fn destinations(&mut self, routes: &[usize]) -> Destinations {
        let mut all = Destinations::new();
        for &route in routes {
            *all.entry(self.service_of(route)).or_insert(true) &= self.catalog.is_test(route);
        }
        all
    }

    fn link_all(&mut self) {
        let (catalog, details) = (self.catalog, self.details);
        // A route that nothing reaches may still be the first that has no service.
        details.routes.keys().for_each(|&route| _ = self.service_of(route));
        let reached: Vec<_> = details.reaches.iter().map(|it| self.destinations(it)).collect();
        let hubs = self.link_busy_topics(&reached);
        for (&at, sender) in &details.senders {
            let (node, from) = (&catalog.nodes[at], self.service_of(at));
            let is_message = node.id.kind() == NodeKind::Producer;
            let ends = match hubs.get(&node.name).filter(|_| is_message) {
                Some(&hub) => Destinations::from([(hub, false)]),
                None if reached[sender.reach].is_empty() => self.addressees(sender),
                None => reached[sender.reach].clone(),
            };
            for (to, is_to_tests) in ends {
                let kind = if is_message { "message" } else { "request" };
                self.link((from, to, kind), at, catalog.is_test(at) || is_to_tests);
            }
        }
    }

    /// Where a sender that reaches no route is meant to go.
    fn addressees(&mut self, sender: &Sender) -> Destinations {
        let parts = match (sender.target, &sender.host, sender.unlinked) {
            (Some(service), ..) => vec![service],
            (None, Some(host), Some(Unlinked::External)) => {
                vec![self.part(Kind::Host, host), self.part(Kind::Outside, "outside hosts")]
            }
            _ => Vec::new(),
        };
        parts.into_iter().map(|part| (part, false)).collect()
    }

    /// Gives a part of its own to each topic that joins many services to many, where a link for each
    /// pair would be quadratic, and links it to its listeners.
    fn link_busy_topics(&mut self, reached: &[Destinations]) -> FxHashMap<String, usize> {
        let (catalog, details) = (self.catalog, self.details);
        let mut topics: BTreeMap<&str, (BTreeSet<usize>, BTreeSet<usize>)> = BTreeMap::new();
        for (&at, sender) in &details.senders {
            if catalog.nodes[at].id.kind() == NodeKind::Producer {
                let (services, reaches) = topics.entry(&catalog.nodes[at].name).or_default();
                services.insert(self.service_of(at));
                reaches.insert(sender.reach);
            }
        }
        let mut hubs = FxHashMap::default();
        for (topic, (sending, reaches)) in topics {
            let listening: FxHashSet<_> =
                reaches.iter().flat_map(|&it| reached[it].keys()).collect();
            if sending.len() * listening.len() > 2 * (sending.len() + listening.len()) {
                let hub = self.part(Kind::Topic, &shown(topic));
                let listeners = reaches.iter().flat_map(|&it| &details.reaches[it]);
                for &listener in listeners.collect::<BTreeSet<_>>() {
                    let to = self.service_of(listener);
                    self.link((hub, to, "message"), listener, catalog.is_test(listener));
                }
                hubs.insert(topic.to_owned(), hub);
            }
        }
        hubs
    }

    /// Libraries that serve and send nothing stay in the panel, unless they are all there is.
    fn drawings(&mut self, with_tests: bool) -> [Drawing; 2] {
        let (catalog, details) = (self.catalog, self.details);
        let routes = details.routes.keys().filter(|&&it| with_tests || !catalog.is_test(it));
        let mut active: FxHashSet<_> = routes.map(|&route| self.service_of(route)).collect();
        let errors: FxHashSet<_> = details.errors().collect();
        let tie = |(link, it): (usize, &Link)| Tie {
            link,
            from: it.from,
            to: it.to,
            weight: it.members.len() + if with_tests { it.test_members.len() } else { 0 },
            is_marked: it.members.iter().any(|member| errors.contains(member)),
            is_against: false,
        };
        let mut ties: Vec<_> =
            self.links.iter().enumerate().map(tie).filter(|it| it.weight > 0).collect();
        let kind_of = |tie: &Tie| self.parts[tie.to].kind;
        let hosts: FxHashSet<_> =
            ties.iter().filter(|it| kind_of(it) == Kind::Host).map(|it| it.to).collect();
        let folded = if hosts.len() > MOST_OUTSIDE_HOSTS { Kind::Host } else { Kind::Outside };
        ties.retain(|tie| kind_of(tie) != folded);

        active.extend(ties.iter().flat_map(|tie| [tie.from, tie.to]));
        let parts = self.parts.iter().enumerate();
        active.extend(parts.clone().filter(|(_, it)| !it.hosts.is_empty()).map(|(at, _)| at));
        let is_drawn = |(at, part): &(usize, &Part)| {
            active.contains(at) || active.is_empty() && part.kind == Kind::Service
        };
        let names: Vec<_> = parts.filter(is_drawn).map(|(at, it)| (at, it.name.as_str())).collect();
        diagram::drawings(names, ties, ROOM)
    }
}
