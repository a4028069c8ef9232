//! Puts the findings of all files together into nodes, and has the topology link them.

mod events;
mod guards;
mod mounts;
mod names;
mod nodes;
mod patches;
mod senders;

use std::collections::BTreeMap;

use events::Events;
use guards::Guards;
use mounts::Mounts;
pub(crate) use mounts::below;
pub(crate) use names::BY_NAME;
use names::Names;
use nodes::Ids;
use roadsign_link::{InlineHandler, Layout, SourceFile};
use roadsign_model::{Bodies, Drift, Edge, FileKey, Node, NodeId};
use roadsign_topology::{Drafts, Endpoint, RouteDraft, Target, Topology};
use rustc_hash::FxHashMap;

use crate::Report;
use crate::finding::{EntryPoint, Finding, Place};

/// The layer of the graph that joins services.
#[derive(Debug, Default)]
pub struct Assembled {
    /// Routes, clients and producers, sorted by id.
    pub nodes: Vec<Node>,
    /// Their edges, sorted.
    pub edges: Vec<Edge>,
    /// Where senders and routes disagree.
    pub drifts: Vec<Drift>,
    /// The unnamed functions that handle routes, sorted by file.
    pub handlers: Vec<(FileKey, InlineHandler)>,
}

/// The name that each unnamed handler gets.
type Inline = BTreeMap<NodeId, String>;

/// What the routes of one place have beside their addresses.
#[derive(Clone, Default)]
struct Traits {
    built_with: Vec<NodeId>,
    ignores_case: bool,
    takes_format: bool,
}

/// What one route has beside its address.
#[derive(Default)]
struct Details {
    guards: Option<Vec<String>>,
    bodies: Bodies,
}

/// The files and the services that findings are about.
#[derive(Clone, Copy)]
struct System<'a> {
    layout: &'a Layout,
    topology: &'a Topology,
}

impl<'a> System<'a> {
    fn file(self, key: FileKey) -> &'a SourceFile {
        self.layout
            .file(self.layout.id_of(key).expect("a report is renewed when a file of it goes"))
    }

    fn path(self, key: FileKey) -> &'a str {
        &self.file(key).path
    }

    /// What sorts places by their paths, and then from the top.
    fn order(self, place: Place) -> impl Ord + use<> {
        (self.layout.id_of(place.file), place)
    }
}

/// What the reports amount to. They come in the order of their files' paths.
pub fn assemble(layout: &Layout, topology: &Topology, reports: Vec<Report>) -> Assembled {
    let (system, mut owners, mut findings) =
        (System { layout, topology }, FxHashMap::default(), Vec::new());
    for report in reports {
        owners.extend(report.owners);
        findings.extend(report.findings);
    }
    let (mut routes, mut entries, mut sent) = (Vec::new(), Vec::new(), Vec::new());
    let (mut mounts, mut drafts) = (Mounts::new(system), Drafts::default());
    let (mut events, mut traits) = (Vec::new(), BTreeMap::<_, Traits>::new());
    let (mut patchings, mut guards) = (Vec::new(), Vec::new());
    for finding in findings {
        match finding {
            Finding::Route(route) => routes.push(route),
            Finding::Mount(mount) => mounts.add(mount),
            Finding::ServicePrefix(prefix) => mounts.add_service_prefix(prefix),
            Finding::Patching(patching) => patchings.push(patching),
            Finding::Guard(guard) => guards.push(guard),
            Finding::Entry(entry) => {
                let bodies = match &entry.endpoint {
                    Endpoint::Grpc(path) => {
                        topology.rpc_bodies(path, system.path(entry.place.file))
                    }
                    _ => entry.bodies.clone(),
                };
                entries.push((entry, Details { guards: None, bodies }));
            }
            Finding::Sender(sender) => sent.push(sender),
            Finding::Event(event) => events.push(event),
            Finding::Binding(binding) => drafts.bindings.push(binding),
            Finding::Proxy(proxy) => drafts.proxies.push(proxy),
            Finding::Host(host) => drafts.hosts.push(host),
        }
    }
    let (mut names, guards) = (Names::default(), Guards::new(system, guards));
    for route in &routes {
        let own = traits.entry(route.place).or_default();
        own.built_with.extend(&route.built_with);
        own.built_with.sort_unstable();
        own.built_with.dedup();
        own.ignores_case |= route.ignores_case;
        own.takes_format |= route.takes_format;
        for (entry, guards) in mounts.complete(route, &guards) {
            route.name.iter().for_each(|name| names.add(system, name, &entry));
            entries.push((entry, Details { guards, bodies: route.bodies.clone() }));
        }
    }
    for patching in &patchings {
        let made = patches::made_by(system, patching, entries.iter().map(|(entry, _)| entry));
        entries.extend(made.into_iter().map(|entry| (entry, Details::default())));
    }
    sent.iter_mut().for_each(|sender| names.fill_in(sender));
    drafts.open_mounts = mounts.open();
    let (mut assembled, mut ids) = (Assembled::default(), Ids::default());
    let mut inline = add_entries(system, entries, &traits, &mut ids, &mut drafts, &mut assembled);
    let heard = drafts.routes.iter().filter_map(|route| match &route.endpoint {
        Endpoint::Listener { topic, .. } => Some(topic.as_str()),
        _ => None,
    });
    let published = sent.iter().filter_map(|sender| match &sender.target {
        Target::Message { topic, .. } => Some(topic.as_str()),
        _ => None,
    });
    let mut events = Events::pair(system, events, &heard.chain(published).collect());
    events.add_listeners(&mut ids, &mut inline, &mut assembled);
    // Inline handlers are symbols too.
    let owner = |place: Place| {
        let around = &owners[&(place.file, place.owner)];
        around
            .iter()
            .copied()
            .find(|id| inline.contains_key(id))
            .unwrap_or(around[around.len() - 1])
    };
    let sent = sent.into_iter().map(|sender| (owner(sender.place), sender)).collect();
    senders::add(system, sent, &mut ids, drafts, &mut assembled);
    events.add_firings(system, &mut ids, owner, &mut assembled);
    let handlers =
        inline.into_iter().map(|(id, name)| (id.file(), InlineHandler { key: id.local(), name }));
    assembled.handlers = handlers.collect();
    assembled.nodes.sort_unstable_by_key(|node| node.id);
    assembled.edges.sort_unstable();
    assembled.edges.dedup();
    assembled
}

/// Adds each entry point once, and gives the name of each inline handler.
fn add_entries(
    system: System<'_>,
    mut entries: Vec<(EntryPoint, Details)>,
    traits: &BTreeMap<Place, Traits>,
    ids: &mut Ids,
    drafts: &mut Drafts,
    assembled: &mut Assembled,
) -> Inline {
    entries.sort_by_cached_key(|(entry, _)| (system.order(entry.place), entry.handler.is_none()));
    // One reading of a place may find the handler that another did not.
    entries.dedup_by(|(later, _), (first, _)| {
        later.handler.is_none() && (later.place, &later.endpoint) == (first.place, &first.endpoint)
    });
    let (mut seen, mut inline) = (rustc_hash::FxHashSet::default(), BTreeMap::new());
    for (entry, details) in entries {
        let (name, handler) = (nodes::route_name(&entry.endpoint), entry.handler.map(|it| it.id));
        if !seen.insert((entry.place.file, name.clone(), handler)) {
            continue;
        }
        let Traits { built_with, ignores_case, takes_format } =
            traits.get(&entry.place).cloned().unwrap_or_default();
        let node = nodes::route(ids, &entry, name, built_with, details);
        if let Some(handler) = entry.handler {
            assembled.edges.push(nodes::exposure(handler, node.id));
            if handler.is_inline {
                inline.entry(handler.id).or_insert_with(|| node.name.clone());
            }
        }
        let file = system.path(entry.place.file).to_owned();
        drafts.routes.push(RouteDraft {
            id: node.id,
            file,
            test: node.test,
            ignores_case,
            takes_format,
            endpoint: entry.endpoint,
        });
        assembled.nodes.push(node);
    }
    inline
}
