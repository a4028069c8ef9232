//! Lays what the global phase gives over each file's own graph.
//!
//! The store holds the two merged. A file with an overlay also keeps its plain graph on a shelf.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use roadsign_link::{Evaluator, InlineHandler, link_file};
use roadsign_model::{Edge, FileKey, Fragment, Node, NodeKind, UNREAD_QUERY};
use roadsign_services::Assembled;
use roadsign_store::{Shelf, fingerprint};
use serde::{Deserialize, Serialize};

use super::data::Data;
use super::edges::{Implicit, leaving};
use crate::Result;
use crate::panics::guarded;
use crate::update::Update;
use crate::update::facts::Facts;

/// What the service analysis adds to one file.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Overlay {
    handlers: Vec<InlineHandler>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

/// A file's overlay, and its graph with neither that nor the implicit edges.
type Layers = (Overlay, Fragment);

/// The layers that are stored whole, and not by file.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub implicit: &'a Implicit,
    pub data: &'a Data,
}

impl Shared<'_> {
    fn adds_to(self, file: FileKey) -> bool {
        !leaving(&self.implicit.new, file).is_empty() || self.data.layer.of_file(file) != (&[], &[])
    }
}

/// The files that have an [`Overlay`], sorted.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Overlaid(Vec<Mark>);

/// What is known of an overlay without loading it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Mark {
    file: FileKey,
    hash: u64,
    changes_symbols: bool,
}

impl Overlaid {
    fn of(overlays: &BTreeMap<FileKey, Overlay>) -> Result<Self> {
        let mark = |(&file, overlay): (_, &Overlay)| {
            let changes_symbols = !overlay.handlers.is_empty()
                || overlay.edges.iter().any(|edge| edge.to.kind() == NodeKind::Symbol);
            Ok(Mark { file, hash: fingerprint(overlay)?, changes_symbols })
        };
        overlays.iter().map(mark).collect::<Result<_>>().map(Self)
    }

    fn mark(&self, file: FileKey) -> Option<Mark> {
        self.0.binary_search_by_key(&file, |mark| mark.file).ok().map(|at| self.0[at])
    }

    /// Whether a file's overlay makes any difference to the edges that reach symbols.
    pub fn changes_symbols(&self, file: FileKey) -> bool {
        self.mark(file).is_some_and(|mark| mark.changes_symbols)
    }
}

fn by_file(assembled: Assembled) -> BTreeMap<FileKey, Overlay> {
    let mut overlays = BTreeMap::<_, Overlay>::new();
    for (file, handler) in assembled.handlers {
        overlays.entry(file).or_default().handlers.push(handler);
    }
    for node in assembled.nodes {
        overlays.entry(node.id.file()).or_default().nodes.push(node);
    }
    for edge in assembled.edges {
        overlays.entry(edge.from.file()).or_default().edges.push(edge);
    }
    overlays
}

impl Update<'_> {
    /// A file's graph as linking last gave it, unless this update has linked it.
    pub(in crate::update) fn plain_graph(&self, file: FileKey) -> Result<Fragment> {
        match self.transaction.shelves().load::<Layers>(Shelf::Overlays, file.0.into())? {
            Some((_, plain)) => Ok(plain),
            None => Ok(self.transaction.graph(file)?),
        }
    }

    /// Edits the edges of a file that this update has not linked, with its overlay and without.
    pub(in crate::update) fn edit_edges(
        &self,
        file: FileKey,
        edit: impl Fn(&mut Vec<Edge>),
    ) -> Result<()> {
        let (shelves, row) = (self.transaction.shelves(), file.0.into());
        if let Some(mut layers) = shelves.load::<Layers>(Shelf::Overlays, row)? {
            edit(&mut layers.1.edges);
            shelves.save(Shelf::Overlays, row, &layers)?;
        }
        Ok(self.transaction.edit_edges(file, edit)?)
    }

    /// Sees that every file has its overlay: a new one if there is an assembly, or else its last.
    pub(super) fn lay_overlays(
        &self,
        facts: &Facts<'_>,
        assembled: Option<Assembled>,
        shared: Shared<'_>,
        relinked: &[FileKey],
        overlaid: &mut Overlaid,
    ) -> Result<()> {
        let Shared { implicit, data } = shared;
        let has_overlay = |&file: &FileKey| overlaid.mark(file).is_some() || shared.adds_to(file);
        let mut files: BTreeSet<_> = relinked.iter().copied().filter(has_overlay).collect();
        if implicit.old != implicit.new {
            let sources = [&implicit.old, &implicit.new].into_iter().flat_map(|edges| {
                edges
                    .chunk_by(|one, next| one.from.file() == next.from.file())
                    .map(|it| it[0].from.file())
            });
            files.extend(
                sources
                    .filter(|&file| leaving(&implicit.old, file) != leaving(&implicit.new, file)),
            );
        }
        let mut overlays = assembled.map(by_file);
        if let Some(overlays) = &overlays {
            let old = std::mem::replace(overlaid, Overlaid::of(overlays)?);
            let either = old.0.iter().chain(&overlaid.0).map(|mark| mark.file);
            files.extend(either.filter(|&file| old.mark(file) != overlaid.mark(file)));
        }
        files.retain(|&file| facts.layout.id_of(file).is_some());
        // A table may stand in a file that is no source.
        for &file in &data.differing {
            files.extend(self.transaction.file(file)?.map(|_| file));
        }
        let mut take = |file| overlays.as_mut().map(|all| all.remove(&file).unwrap_or_default());
        let tasks: Vec<_> = files.into_iter().map(|file| (file, take(file))).collect();
        tasks.into_par_iter().with_max_len(4).try_for_each(|(file, new)| {
            let shelves = self.transaction.shelves();
            let stored = if self.is_first() {
                None
            } else {
                shelves.load::<Layers>(Shelf::Overlays, file.0.into())?
            };
            let (old, plain) = stored.unzip();
            let plain = match plain.filter(|_| relinked.binary_search(&file).is_err()) {
                Some(plain) => plain,
                None => self.transaction.graph(file)?,
            };
            self.lay_over(facts, file, (new.or(old).unwrap_or_default(), plain), shared)
        })
    }

    /// Stores a file's plain graph with its overlay and its share of the other layers on it.
    fn lay_over(
        &self,
        facts: &Facts<'_>,
        file: FileKey,
        layers: Layers,
        shared: Shared<'_>,
    ) -> Result<()> {
        let is_plain = layers.0 == Overlay::default() && !shared.adds_to(file);
        self.transaction.shelves().set(
            Shelf::Overlays,
            file.0.into(),
            (!is_plain).then_some(&layers),
        )?;
        let (overlay, plain) = layers;
        let with_handlers =
            facts.layout.id_of(file).filter(|_| !overlay.handlers.is_empty()).and_then(|id| {
                guarded(|| {
                    link_file(&mut Evaluator::new(facts.layout, facts), id, &overlay.handlers)
                })
                .ok()
            });
        let mut merged = match with_handlers {
            Some(linked) => {
                // Linking does not know of queries.
                let queries = plain.unresolved.into_iter().filter(|it| it.name == UNREAD_QUERY);
                let mut graph = linked.fragment;
                graph.unresolved.extend(queries);
                graph
            }
            None => plain,
        };
        let (data_nodes, data_edges) = shared.data.layer.of_file(file);
        let data_edges: Vec<_> =
            data_edges.iter().map(|&it| from_handler(it, &overlay, &merged)).collect();
        merged.nodes.extend(overlay.nodes.into_iter().chain(data_nodes.iter().cloned()));
        merged.edges.extend(
            overlay.edges.iter().chain(leaving(&shared.implicit.new, file)).chain(&data_edges),
        );
        merged.edges.sort();
        Ok(self.transaction.put_graph(file, &merged)?)
    }
}

/// An edge that stands in an unnamed handler leaves that, now that it is a symbol.
fn from_handler(edge: Edge, overlay: &Overlay, graph: &Fragment) -> Edge {
    if overlay.handlers.is_empty() {
        return edge;
    }
    let is_handler = |node: &Node| overlay.handlers.iter().any(|it| it.key == node.id.local());
    let mut around = graph.nodes.iter().filter(|it| (it.line..=it.end_line).contains(&edge.line));
    let from =
        around.rfind(|it| it.id == edge.from || is_handler(it)).map_or(edge.from, |it| it.id);
    Edge { from, ..edge }
}
