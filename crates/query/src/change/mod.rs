//! What a diff breaks, found by comparing the graphs before and after it.
//!
//! Only links that the change took away or turned count. What was broken before is not its fault,
//! and a change that alters no fact alters no link.

mod bodies;
mod carried;
mod listeners;
mod moves;
mod routes;
mod senders;
mod text;
mod uses;

use std::collections::BTreeSet;
use std::sync::Arc;

use roadsign_model::{
    Diff, Drift, DriftKind, Failure, FileChange, FileKey, Lines, Node, NodeId, NodeKind, OldSymbol,
    Severity,
};
use roadsign_store::Comparison;
use rustc_hash::FxHashMap;

use self::moves::Moves;
use self::routes::Routes;
pub use self::text::{has_word, words};
use crate::Repository;
use crate::graph::{Graph, NodeExt, Nodes, is_module};

/// A link that is missing, or leads to the wrong place.
pub struct Breakage {
    pub kind: DriftKind,
    pub severity: Severity,
    /// The sender, the listener, or the symbol around a use, at the line that shows it.
    pub subject: Arc<Node>,
    /// What the other side has instead, nearest first.
    pub candidates: Vec<NodeId>,
    /// What it was linked to before a change.
    pub had: Vec<Arc<Node>>,
    /// Whether it rests on no route being found, and not on one having been taken away.
    pub by_absence: bool,
    /// The field of a body that it is about.
    pub field: Option<String>,
}

impl Breakage {
    pub fn new(kind: DriftKind, severity: Severity, subject: Arc<Node>) -> Self {
        let (candidates, had) = Default::default();
        Self { kind, severity, subject, candidates, had, by_absence: false, field: None }
    }

    pub fn of(drift: &Drift, subject: Arc<Node>) -> Self {
        let Drift { kind, severity, candidates, .. } = drift.clone();
        Self { candidates, by_absence: true, ..Self::new(kind, severity, subject) }
    }
}

/// The two ends of a diff.
pub struct Ends<'a> {
    pub base: Graph<'a>,
    pub head: Graph<'a>,
    pub changes: &'a [FileChange],
    /// Where the lines of the base are in the head.
    pub moves: Moves<'a>,
    /// Where the lines of the head are in the working tree.
    pub later: Moves<'a>,
    pub uncompared: &'a [String],
    /// The files whose graph may differ.
    rewritten: BTreeSet<FileKey>,
}

/// Runs `work` on the ends of a diff.
pub fn with_ends<T>(now: &Graph, diff: &Diff, work: impl FnOnce(&Ends) -> T) -> Result<T, Failure> {
    let Comparison { mut changes, base, head, later, uncompared } = now.repository.compare(diff)?;
    for change in &mut changes {
        change.old_symbols = old_symbols(Nodes(&base), change).unwrap_or_default();
    }
    let head_files = Earlier { changes: &later, then: now.repository };
    let base_files = Earlier { changes: &changes, then: &head_files };
    Ok(work(&Ends {
        base: Graph::new(&base, &base_files),
        head: Graph::new(head.as_ref().unwrap_or(now.0), &head_files),
        changes: &changes,
        moves: Moves::new(&changes),
        later: Moves::new(&later),
        uncompared: &uncompared,
        rewritten: base.rewritten_files(),
    }))
}

fn old_symbols(base: Nodes, change: &FileChange) -> Option<Vec<OldSymbol>> {
    let nodes = base.nodes_in(base.file_at(change.old_path.as_ref()?)?.key);
    let old = |node: &Arc<Node>| {
        let symbol = node.symbol().filter(|_| !is_module(node.id))?;
        let lines = Lines { first: symbol.first_line, last: node.end_line };
        Some(OldSymbol {
            name: node.name.clone(),
            label: base.label(node),
            kind: symbol.kind,
            lines,
        })
    };
    Some(nodes.iter().filter_map(old).collect())
}

impl Ends<'_> {
    /// All that the change breaks, and the routes that it takes away.
    pub fn judge(&self) -> (Vec<Breakage>, Vec<Arc<Node>>) {
        let routes = Routes::new(self);
        let (mut broken, pairs) = senders::broken(self, &routes);
        broken.extend(listeners::broken(self, &routes, &pairs, &broken));
        broken.extend(uses::broken(self));
        broken.extend(bodies::broken(self, &routes, &pairs));
        broken.extend(carried::broken(self, &routes, &pairs));
        (broken, routes.gone())
    }

    /// The nodes of some kinds that one end has in the files that may differ.
    fn rewritten_nodes(&self, end: &Graph, kinds: &[NodeKind]) -> Vec<Arc<Node>> {
        let nodes = self.rewritten.iter().flat_map(|&file| end.nodes_in(file));
        nodes.filter(|node| kinds.contains(&node.id.kind())).collect()
    }

    /// What a file of the base is in the head, unless it is deleted.
    fn file_now(&self, old: FileKey) -> Option<FileKey> {
        Some(self.head.file_at(self.moves.path(&self.base.path(old))?)?.key)
    }
}

fn drifts_by_subject<'a>(end: &Graph<'a>) -> FxHashMap<NodeId, &'a Drift> {
    end.0.drifts().iter().map(|drift| (drift.subject, drift)).collect()
}

/// The files as they were before some changes.
struct Earlier<'a> {
    changes: &'a [FileChange],
    then: &'a dyn Repository,
}

impl Repository for Earlier<'_> {
    fn text(&self, path: &str) -> Option<String> {
        match self.changes.iter().find(|change| change.old_path.as_deref() == Some(path)) {
            Some(change) => Some(change.old_text.clone()),
            None => self.then.text(path),
        }
    }

    fn baseline(&self) -> Result<Option<String>, String> {
        self.then.baseline()
    }

    fn compare(&self, diff: &Diff) -> Result<Comparison, Failure> {
        self.then.compare(diff)
    }

    fn place(&self) -> String {
        self.then.place()
    }
}
