//! Which routes a change adds and takes away. A route's id changes with its file and its handler,
//! so one that has only moved is known by its name.

use std::sync::Arc;

use roadsign_model::{Direction, EdgeType, Node, NodeId, NodeKind};
use rustc_hash::FxHashMap;

use super::Ends;
use crate::graph::Graph;

pub struct Routes<'a> {
    ends: &'a Ends<'a>,
    /// The routes whose id only the base has.
    dropped: Vec<Arc<Node>>,
    /// The ids that only the head has, by [`address`].
    added: FxHashMap<String, Vec<NodeId>>,
}

impl<'a> Routes<'a> {
    pub fn new(ends: &'a Ends<'a>) -> Self {
        let only_in = |end, other: &Graph| {
            let mut routes = ends.rewritten_nodes(end, &[NodeKind::Route]);
            routes.retain(|route| other.node(route.id).is_none_or(|same| same.name != route.name));
            routes
        };
        let mut added: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for route in only_in(&ends.head, &ends.base) {
            added.entry(address(&route.name)).or_default().push(route.id);
        }
        Self { ends, dropped: only_in(&ends.base, &ends.head), added }
    }

    /// What a route of the base is in the head; nothing if it is gone.
    pub fn successors(&self, old: &Node) -> Vec<NodeId> {
        match self.ends.head.node(old.id).filter(|same| same.name == old.name) {
            Some(same) => vec![same.id],
            None => self.added.get(&address(&old.name)).cloned().unwrap_or_default(),
        }
    }

    pub fn is_gone(&self, old: &Node) -> bool {
        self.successors(old).is_empty()
    }

    pub fn gone(&self) -> Vec<Arc<Node>> {
        self.dropped.iter().filter(|route| self.is_gone(route)).cloned().collect()
    }

    /// What a route of the head was in the base, under this name or another.
    pub fn predecessor(&self, new: &Node) -> Option<Arc<Node>> {
        let dropped = || self.dropped.iter();
        let same = self.ends.base.node(new.id).filter(|same| same.name == new.name);
        same.or_else(|| dropped().find(|old| old.name == new.name).cloned())
            .or_else(|| dropped().find(|old| self.is_rewritten_as(old, new)).cloned())
    }

    /// Whether `new` is `old` with another address: it stands in its place, or has its handler.
    pub fn is_rewritten_as(&self, old: &Node, new: &Node) -> bool {
        let Ends { base, head, moves, .. } = self.ends;
        let handler = |end: &Graph, route: &Node| {
            let (handler, _) = end.edges(route.id, Direction::In, &[EdgeType::Exposes]).next()?;
            Some((handler.file(), end.label(&*end.node(handler)?)))
        };
        let is_in_place = self.ends.file_now(old.id.file()) == Some(new.id.file())
            && moves.line(&base.path(old.id.file()), old.line).lines.contains(&new.line);
        is_in_place || handler(base, old).is_some_and(|old| Some(old) == handler(head, new))
    }
}

/// A route's name without what no sender sees: its parameters' names, and a final slash.
fn address(name: &str) -> String {
    let mut pieces = name.trim_end_matches('/').split('{');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |address, piece| {
        let hole = if piece.starts_with('*') { "{*}" } else { "{}" };
        address + hole + piece.split_once('}').map_or(piece, |(_, rest)| rest)
    })
}
