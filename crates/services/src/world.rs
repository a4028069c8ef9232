//! All that the queries of one update share between threads.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use roadsign_facts::NameKey;
use roadsign_link::{FactSource, FileId, Layout};
use roadsign_model::{Edge, EdgeType, NodeId, service_of};
use roadsign_topology::Topology;
use rustc_hash::FxHashMap;

use crate::mutations::Mutations;
use crate::rules::Rules;
use crate::summary::{Offers, Spot};

/// Gives the edges that reach a symbol.
pub type EdgeSource<'a> = dyn Fn(NodeId) -> Vec<Edge> + Sync + 'a;

/// What the queries work from.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// The source files.
    pub layout: &'a Layout,
    /// Their facts.
    pub facts: &'a dyn FactSource,
    /// The services and their settings.
    pub topology: &'a Topology,
    /// The frameworks.
    pub rules: &'a Rules,
    /// Gives the edges that reach a symbol, the implicit ones included.
    pub edges: &'a EdgeSource<'a>,
    /// The edges that no one file gives, sorted.
    pub implicit: &'a [Edge],
}

/// The inputs, what the files offer each other, and what has been worked out for all.
pub struct World<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) facts: &'a dyn FactSource,
    pub(crate) topology: &'a Topology,
    pub(crate) rules: &'a Rules,
    edges: &'a EdgeSource<'a>,
    implicit: &'a [Edge],
    offered: FxHashMap<NameKey, Vec<(FileId, Spot)>>,
    known_edges: Mutex<FxHashMap<NodeId, Arc<[Edge]>>>,
    /// The place of each file's service among the services, once it is asked for.
    services: Vec<OnceLock<Option<usize>>>,
    mutations: Vec<OnceLock<Box<Mutations>>>,
}

impl<'a> World<'a> {
    /// A world in which nothing is offered yet.
    pub fn new(inputs: Inputs<'a>) -> Self {
        let Inputs { layout, facts, topology, rules, edges, implicit } = inputs;
        Self {
            layout,
            facts,
            topology,
            rules,
            edges,
            implicit,
            offered: FxHashMap::default(),
            known_edges: Mutex::default(),
            services: layout.files().iter().map(|_| OnceLock::new()).collect(),
            mutations: layout.files().iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// Adds what some files offer.
    pub fn add_offers<'o>(&mut self, files: impl IntoIterator<Item = (FileId, &'o Offers)>) {
        for (file, offers) in files {
            for (key, spot) in offers.iter() {
                self.offered.entry(key).or_default().push((file, spot));
            }
        }
        for spots in self.offered.values_mut() {
            spots.sort_unstable();
            spots.dedup();
        }
    }

    pub(crate) fn offered(&self, key: NameKey) -> &[(FileId, Spot)] {
        self.offered.get(&key).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn mutations(&self, file: FileId) -> &Mutations {
        let find = || Box::new(self.facts.facts(file).map(Mutations::of).unwrap_or_default());
        self.mutations[file.0 as usize].get_or_init(find)
    }

    /// The interface methods that `method` implements without saying so.
    pub(crate) fn implemented_by(&self, method: NodeId) -> impl Iterator<Item = NodeId> {
        let from = &self.implicit[self.implicit.partition_point(|edge| edge.from < method)..];
        let own = from.iter().take_while(move |edge| edge.from == method);
        own.filter(|edge| edge.edge_type == EdgeType::Overrides).map(|edge| edge.to)
    }

    /// The edges that reach `id`, sorted.
    pub(crate) fn edges_into(&self, id: NodeId) -> Arc<[Edge]> {
        let known = || self.known_edges.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(edges) = known().get(&id) {
            return Arc::clone(edges);
        }
        let mut edges = (self.edges)(id);
        edges.sort_unstable();
        edges.dedup();
        Arc::clone(known().entry(id).or_insert(edges.into()))
    }

    /// What tells the service that `file` is in from the others.
    pub(crate) fn service(&self, file: FileId) -> Option<usize> {
        let all = self.topology.services();
        let find = || all.element_offset(service_of(all, &self.layout.file(file).path)?);
        *self.services[file.0 as usize].get_or_init(find)
    }
}
