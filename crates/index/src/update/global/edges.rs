//! The edges that the service analysis sees: each file's own, and those that no one file gives.
//!
//! It must never see its own last result, or an update would differ from a build.

use std::sync::{Arc, Mutex, OnceLock};

use roadsign_link::{Layout, MethodSets, implicit_edges};
use roadsign_model::{Edge, FileKey, NodeId};
use roadsign_services::changed_with_edges;
use roadsign_store::Shelf;
use rustc_hash::{FxHashMap, FxHashSet};

use super::IMPLICIT_ROW;
use super::overlays::Overlaid;
use crate::panics::lock;
use crate::update::Update;
use crate::update::changes::Changes;
use crate::{Error, Result};

/// The edges that no one file gives, sorted.
pub struct Implicit {
    /// As the stored graphs have them.
    pub old: Arc<[Edge]>,
    pub new: Arc<[Edge]>,
}

/// Those of some sorted edges that leave `file`.
pub fn leaving(edges: &[Edge], file: FileKey) -> &[Edge] {
    let from = &edges[edges.partition_point(|edge| edge.from.file() < file)..];
    &from[..from.partition_point(|edge| edge.from.file() == file)]
}

impl Update<'_> {
    pub(super) fn implicit_edges(
        &self,
        layout: &Layout,
        changes: &mut Changes,
    ) -> Result<Implicit> {
        let shelves = self.transaction.shelves();
        let old: Arc<[Edge]> = shelves.load(Shelf::Global, IMPLICIT_ROW)?.unwrap_or_default();
        if !changes.method_sets {
            return Ok(Implicit { new: Arc::clone(&old), old });
        }
        let mut sets = shelves.load_all::<MethodSets>(Shelf::MethodSets)?;
        sets.sort_by_cached_key(|&(key, _)| layout.id_of(FileKey(key as u32)));
        let sets: Vec<_> = sets.iter().map(|(_, sets)| sets).collect();
        let new: Arc<[Edge]> = self.survive("matching interfaces", || implicit_edges(&sets)).into();
        if new != old {
            shelves.save(Shelf::Global, IMPLICIT_ROW, &new)?;
        }
        if !changes.everything {
            changes.keys.extend(changed_with_edges(&old, &new));
        }
        Ok(Implicit { old, new })
    }
}

/// Answers "what leads here?" from the stored graphs, as they would be without their overlays.
pub struct PlainEdges<'a> {
    update: &'a Update<'a>,
    overlaid: &'a Overlaid,
    /// Sorted.
    relinked: Vec<FileKey>,
    /// The implicit edges as they are stored and as they will be, each sorted by target.
    by_target: [Vec<Edge>; 2],
    /// The plain edges of the files whose overlays change the edges between symbols.
    loaded: Mutex<FxHashMap<FileKey, Arc<[Edge]>>>,
    failure: OnceLock<Error>,
}

impl<'a> PlainEdges<'a> {
    pub fn new(
        update: &'a Update<'a>,
        implicit: &Implicit,
        overlaid: &'a Overlaid,
        relinked: Vec<FileKey>,
    ) -> Self {
        let by_target = [&implicit.old, &implicit.new].map(|edges| {
            let mut sorted = edges.to_vec();
            sorted.sort_unstable_by_key(|edge| edge.to);
            sorted
        });
        Self {
            update,
            overlaid,
            relinked,
            by_target,
            loaded: Mutex::default(),
            failure: OnceLock::new(),
        }
    }

    pub fn reaching(&self, id: NodeId) -> Vec<Edge> {
        self.find(id).map_err(|error| self.failure.set(error)).unwrap_or_default()
    }

    /// Fails if any edges could not be loaded.
    pub fn finish(self) -> Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    fn find(&self, id: NodeId) -> Result<Vec<Edge>> {
        let [stored, current] = self.by_target.each_ref().map(|edges| {
            edges[edges.partition_point(|edge| edge.to < id)..]
                .iter()
                .take_while(|edge| edge.to == id)
        });
        let has_overlay = |edge: &Edge| self.relinked.binary_search(&edge.from.file()).is_err();
        let mut stale: FxHashSet<_> = stored.filter(|edge| has_overlay(edge)).collect();
        let mut edges = self.update.transaction.edges_in(id)?;
        // An overlay moves edges to other sources in their file, and takes none away.
        let moved = edges.extract_if(.., |edge| {
            has_overlay(edge) && self.overlaid.changes_symbols(edge.from.file())
        });
        let moved: FxHashSet<_> = moved.map(|edge| edge.from.file()).collect();
        edges.retain(|edge| !stale.remove(edge));
        for file in moved {
            let plain = self.of_file(file)?;
            let from = plain[plain.partition_point(|edge| edge.to < id)..].iter();
            edges.extend(from.take_while(|edge| edge.to == id));
        }
        edges.extend(current);
        Ok(edges)
    }

    /// A file's plain edges, sorted by target.
    fn of_file(&self, file: FileKey) -> Result<Arc<[Edge]>> {
        if let Some(edges) = lock(&self.loaded).get(&file) {
            return Ok(Arc::clone(edges));
        }
        let mut edges = self.update.plain_graph(file)?.edges;
        edges.sort_unstable_by_key(|edge| edge.to);
        Ok(Arc::clone(lock(&self.loaded).entry(file).or_insert(edges.into())))
    }
}
