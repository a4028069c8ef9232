//! Runs the global phase, and lays what it gives over each file's own graph.
//!
//! The store holds the two merged. A file with an overlay also keeps its plain graph on a shelf:
//! the global phase must never see its own last result, or an update would differ from a build.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;
use roadsign_link::{Evaluator, FactSource, InlineHandler, ReadKey, implicit_edges, link_file};
use roadsign_model::{Edge, FileKey, Fragment, Node, NodeId, Problem};
use roadsign_services::{Inputs, Joined, join, mutations_fingerprint};
use roadsign_store::{Shelf, Shelves};
use roadsign_topology::Topology;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::facts::Facts;
use super::files::Outcome;
use super::linking::Summaries;
use super::{Project, Update};
use crate::Result;
use crate::panics::{guarded, lock};

/// What the last run of the global phase read and touched. What is searched for is sorted.
#[derive(Default, Serialize, Deserialize)]
pub struct Global {
    reads: Vec<ReadKey>,
    searched: Vec<(FileKey, u64)>,
    asked: Vec<NodeId>,
    overlaid: Vec<FileKey>,
    /// What it added to the records of files.
    warnings: Vec<(FileKey, Problem)>,
}

/// What the global phase adds to one file.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Overlay {
    handlers: Vec<InlineHandler>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

/// A file's overlay, and its graph without it.
type Layers = (Overlay, Fragment);

impl Global {
    pub fn load(shelves: Shelves<'_>) -> Result<Self> {
        Ok(shelves.load(Shelf::Global, 0)?.unwrap_or_default())
    }

    /// Whether it read something that has changed, or put nodes on lines that may have moved.
    pub fn read_any(&self, outcomes: &[Outcome]) -> bool {
        outcomes.iter().filter(|it| it.changed).any(|it| {
            self.overlaid.binary_search(&it.key).is_ok()
                || it.changed_keys.iter().any(|key| self.reads.binary_search(key).is_ok())
        })
    }

    /// Whether a file that it searched for stores now has others.
    fn missed_a_store(&self, facts: &Facts<'_>, relinked: &FxHashSet<FileKey>) -> bool {
        self.searched.iter().filter(|(file, _)| relinked.contains(file)).any(|&(file, old)| {
            let now = facts.layout.id_of(file).and_then(|id| facts.facts(id));
            now.map(mutations_fingerprint) != Some(old)
        })
    }

    fn layers(&self, shelves: Shelves<'_>, file: FileKey) -> Result<Option<Layers>> {
        match self.overlaid.binary_search(&file) {
            Ok(_) => Ok(shelves.load(Shelf::Overlays, file.0.into())?),
            Err(_) => Ok(None),
        }
    }
}

impl Update<'_> {
    /// Whether `new` changes the edges into a node that the global phase asked about.
    pub(super) fn changes_what_was_asked(
        &self,
        global: &Global,
        file: FileKey,
        new: &Fragment,
    ) -> Result<bool> {
        if global.asked.is_empty() {
            return Ok(false);
        }
        let old = match global.layers(self.transaction.shelves(), file)? {
            Some((_, plain)) => plain,
            None => self.transaction.graph(file)?,
        };
        // A line only leads to a call, and the body that holds the call is among the reads.
        let asked = |edges: &[Edge]| {
            let asked = edges.iter().filter(|edge| global.asked.binary_search(&edge.to).is_ok());
            let mut asked: Vec<_> =
                asked.map(|edge| (edge.from, edge.edge_type, edge.to)).collect();
            asked.sort_unstable();
            asked
        };
        Ok(asked(&old.edges) != asked(&new.edges))
    }

    /// Runs the global phase if it is `stale`, and sees that every file has its overlay. The
    /// `relinked` files have their plain graphs in the store. If it ran, this gives what
    /// `roadsign.toml` states that is not in the code.
    pub(super) fn run_global(
        &self,
        global: &Global,
        project: &Project,
        facts: &Facts<'_>,
        relinked: &FxHashSet<FileKey>,
        stale: bool,
    ) -> Result<Option<Vec<Problem>>> {
        let shelves = self.transaction.shelves();
        if !stale && !global.missed_a_store(facts, relinked) {
            let restore = |&file: &FileKey| match global.layers(shelves, file)? {
                Some((overlay, _)) => {
                    self.lay_over(facts, file, overlay, self.transaction.graph(file)?)
                }
                None => Ok(()),
            };
            relinked.par_iter().try_for_each(restore)?;
            let lost = global.warnings.iter().filter(|(file, _)| relinked.contains(file));
            return self.warn(lost).map(|()| None);
        }
        let (mut overlays, next, problems) = self.join_all(global, project, facts, relinked)?;
        for &file in global.overlaid.iter().filter(|&&file| facts.layout.id_of(file).is_some()) {
            overlays.entry(file).or_default();
        }
        overlays.into_par_iter().try_for_each(|(file, overlay)| {
            match global.layers(shelves, file)?.filter(|_| !relinked.contains(&file)) {
                Some((old, _)) if old == overlay && overlay.handlers.is_empty() => Ok(()),
                Some((_, plain)) => self.lay_over(facts, file, overlay, plain),
                None => self.lay_over(facts, file, overlay, self.transaction.graph(file)?),
            }
        })?;
        for (file, warning) in &global.warnings {
            self.edit_problems(*file, |all| all.retain(|each| each != warning))?;
        }
        self.warn(next.warnings.iter())?;
        shelves.save(Shelf::Global, 0, &next)?;
        Ok(Some(problems))
    }

    fn warn<'w>(&self, mut warnings: impl Iterator<Item = &'w (FileKey, Problem)>) -> Result<()> {
        warnings.try_for_each(|(file, it)| self.edit_problems(*file, |all| all.push(it.clone())))
    }

    pub(super) fn edit_problems(
        &self,
        file: FileKey,
        edit: impl FnOnce(&mut Vec<Problem>),
    ) -> Result<()> {
        let Some(mut record) = self.transaction.file(file)? else { return Ok(()) };
        edit(&mut record.problems);
        Ok(self.transaction.put_file(&record)?)
    }

    /// Stores the services and drifts, and returns each file's overlay and what was read.
    fn join_all(
        &self,
        global: &Global,
        project: &Project,
        facts: &Facts<'_>,
        relinked: &FxHashSet<FileKey>,
    ) -> Result<(BTreeMap<FileKey, Overlay>, Global, Vec<Problem>)> {
        let layout = &project.layout;
        let stored = self.transaction.shelves().load_all::<Summaries>(Shelf::Summaries)?;
        let mut all: Vec<_> = stored
            .iter()
            .filter_map(|(key, it)| Some((layout.id_of(FileKey(*key as u32))?, it)))
            .collect();
        all.sort_unstable_by_key(|&(file, _)| file);
        let method_sets: Vec<_> =
            all.iter().map(|(_, it)| &it.1).filter(|it| !it.is_empty()).collect();
        let summaries: Vec<_> =
            all.iter().map(|(file, it)| (*file, &it.0)).filter(|it| !it.1.is_empty()).collect();
        let sources: Vec<_> = layout.files().iter().map(|file| file.path.as_str()).collect();
        let name = self.root.file_name().unwrap_or_default().to_string_lossy();

        let mut implicit = self.survive("matching interfaces", || implicit_edges(&method_sets));
        implicit.sort_unstable_by_key(|edge| edge.to);
        let topology = self.survive("finding services", || {
            Some(Topology::new(&name, &project.configs(), &sources, self.config))
        });
        let topology = topology.transpose()?.unwrap_or_default();
        let incoming = Incoming {
            update: self,
            global,
            relinked,
            implicit: &implicit,
            plain: Mutex::default(),
            failure: OnceLock::new(),
        };
        let joined: Joined = self.survive("linking services", || {
            let (incoming, rules) = (&|id| incoming.edges_into(id), self.rules);
            let inputs =
                Inputs { layout, facts, topology: &topology, rules, incoming, implicit: &implicit };
            join(inputs, &summaries, &mut lock(&project.joined))
        });
        incoming.failure.into_inner().map_or(Ok(()), Err)?;
        self.transaction.put_topology(
            topology.services(),
            &topology.service_roles(),
            &joined.drifts,
        )?;

        let mut overlays = BTreeMap::<_, Overlay>::new();
        for (file, handlers) in joined.handlers {
            overlays.entry(layout.file(file).key).or_default().handlers = handlers;
        }
        for node in joined.nodes {
            overlays.entry(node.id.file()).or_default().nodes.push(node);
        }
        implicit.sort_unstable();
        for edge in implicit.into_iter().chain(joined.edges) {
            overlays.entry(edge.from.file()).or_default().edges.push(edge);
        }
        let key = |file| layout.file(file).key;
        let next = Global {
            reads: joined.reads,
            searched: joined.searched.into_iter().map(|(file, it)| (key(file), it)).collect(),
            asked: joined.asked,
            overlaid: overlays.keys().copied().collect(),
            warnings: joined.warnings.into_iter().map(|(file, it)| (key(file), it)).collect(),
        };
        Ok((overlays, next, joined.problems))
    }

    /// Runs one step. If it panics, the user is told and the index goes without its result.
    fn survive<T: Default>(&self, step: &str, work: impl FnOnce() -> T) -> T {
        guarded(work).unwrap_or_else(|panic| {
            self.observer.notice(&format!("the index is incomplete: {step} failed ({panic})"));
            T::default()
        })
    }

    /// Stores a file's plain graph with an overlay on it.
    fn lay_over(
        &self,
        facts: &Facts<'_>,
        file: FileKey,
        overlay: Overlay,
        plain: Fragment,
    ) -> Result<()> {
        let (shelves, row) = (self.transaction.shelves(), file.0.into());
        if overlay == Overlay::default() {
            shelves.remove(Shelf::Overlays, row)?;
        } else {
            shelves.save(Shelf::Overlays, row, &(&overlay, &plain))?;
        }
        let with_handlers =
            facts.layout.id_of(file).filter(|_| !overlay.handlers.is_empty()).and_then(|id| {
                guarded(|| {
                    link_file(&mut Evaluator::new(facts.layout, facts), id, &overlay.handlers)
                })
                .ok()
            });
        let mut merged = with_handlers.map_or(plain, |linked| linked.fragment);
        merged.nodes.extend(overlay.nodes);
        merged.edges.extend(overlay.edges);
        merged.edges.sort();
        Ok(self.transaction.put_graph(file, &merged)?)
    }
}

/// Answers the global phase's question "what leads here?" from the plain graphs.
struct Incoming<'a> {
    update: &'a Update<'a>,
    global: &'a Global,
    relinked: &'a FxHashSet<FileKey>,
    /// Sorted by target.
    implicit: &'a [Edge],
    /// The plain edges of the files whose stored graph has an overlay.
    plain: Mutex<FxHashMap<FileKey, Arc<[Edge]>>>,
    failure: OnceLock<crate::Error>,
}

impl Incoming<'_> {
    fn edges_into(&self, id: NodeId) -> Vec<Edge> {
        self.find(id).map_err(|error| self.failure.set(error)).unwrap_or_default()
    }

    fn find(&self, id: NodeId) -> Result<Vec<Edge>> {
        let mut edges = self.update.transaction.edges_in(id)?;
        let is_overlaid = |file| {
            self.global.overlaid.binary_search(&file).is_ok() && !self.relinked.contains(&file)
        };
        // An overlay moves edges to other sources in their file, and takes none away.
        let overlaid: FxHashSet<_> = edges
            .extract_if(.., |edge| is_overlaid(edge.from.file()))
            .map(|edge| edge.from.file())
            .collect();
        for file in overlaid {
            edges.extend(self.plain_edges(file)?.iter().filter(|edge| edge.to == id));
        }
        let implicit = &self.implicit[self.implicit.partition_point(|edge| edge.to < id)..];
        edges.extend(implicit.iter().take_while(|edge| edge.to == id));
        edges.sort_unstable();
        Ok(edges)
    }

    fn plain_edges(&self, file: FileKey) -> Result<Arc<[Edge]>> {
        if let Some(edges) = lock(&self.plain).get(&file) {
            return Ok(Arc::clone(edges));
        }
        let (_, plain): Layers =
            self.update.transaction.shelves().require(Shelf::Overlays, file.0.into())?;
        Ok(Arc::clone(lock(&self.plain).entry(file).or_insert(plain.edges.into())))
    }
}
