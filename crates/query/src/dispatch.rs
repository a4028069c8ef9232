//! Finds the calls that run a symbol without naming it: by dispatch, or through a constructor.

use std::cell::LazyCell;
use std::collections::hash_map::Entry;

use roadsign_model::{Confidence, Direction, Edge, EdgeType, Node, NodeId, Strategy, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::{Graph, NodeExt, is_module};
use crate::walk::{INHERITS, closure};

/// Each receiver takes a read of its file, so the calls of a method with more uses all count.
const MOST_RECEIVERS: u32 = 200;

/// The calls of the methods that a method overrides, or of a class's constructors.
pub fn indirect_calls(graph: &Graph, id: NodeId) -> Vec<Edge> {
    let calls = |id| graph.edges(id, Direction::In, &[EdgeType::Calls]).map(|(_, edge)| edge);
    let is_constructor = |node: &Node| node.is(|kind| kind == SymbolKind::Constructor);
    let may_have_any =
        graph.types_out(id).iter().any(|it| matches!(it, EdgeType::Overrides | EdgeType::Declares));
    let Some(node) = may_have_any.then(|| graph.node(id)).flatten() else { return Vec::new() };
    if node.is(SymbolKind::is_type) {
        return graph
            .members(id)
            .filter(|it| is_constructor(it))
            .flat_map(|it| calls(it.id))
            .collect();
    }
    if is_constructor(&node) {
        return Vec::new();
    }
    let relatives =
        LazyCell::new(|| graph.parent(id).map(|own| relatives_of(graph, own)).unwrap_or_default());
    let is_relative = |ty| relatives.contains(&ty);
    let is_in_a_type = type_of(graph, id).is_some();
    let through = |base: NodeId| {
        let (base_type, known) = (graph.parent(base), FxHashMap::default());
        let mut siblings = Siblings { graph, base_type, relatives: &is_relative, known };
        let is_read = is_in_a_type && graph.degree(base) <= MOST_RECEIVERS;
        let fits = move |call: &Edge| !is_read || receiver_of(graph, call).is_none_or(is_relative);
        // A call is exact where its receiver is `self`, `super` or left unsaid.
        calls(base).filter(fits).filter(move |call| {
            call.confidence != Confidence::Exact
                || !(is_super_call(graph, call) || siblings.hold(call.from))
        })
    };
    closure(graph, id, Direction::Out, &[EdgeType::Overrides])
        .into_iter()
        .flat_map(through)
        .collect()
}

/// The class of a call's receiver, where that inherits the method which is called.
pub fn receiver_of(graph: &Graph, call: &Edge) -> Option<NodeId> {
    let is_on_a_value = call.strategy == Strategy::Receiver;
    is_on_a_value.then(|| graph.mentions(call.from.file()).receiver(call.line, call.to))?
}

/// The type that declares a method.
pub fn type_of(graph: &Graph, method: NodeId) -> Option<NodeId> {
    graph.parent(method).filter(|&it| graph.node(it).is_some_and(|it| it.is(SymbolKind::is_type)))
}

/// Whether an override calls the method of its own base, which dispatches to nothing else.
pub fn is_super_call(graph: &Graph, call: &Edge) -> bool {
    let overrides = || graph.edges(call.from, Direction::Out, &[EdgeType::Overrides]);
    (call.strategy, call.confidence) == (Strategy::Receiver, Confidence::Exact)
        && overrides().any(|(base, _)| base == call.to)
}

/// The types that an instance of `own` can also be. A subtype may mix in other bases.
pub fn relatives_of(graph: &Graph, own: NodeId) -> FxHashSet<NodeId> {
    let family = closure(graph, own, Direction::In, &INHERITS).into_iter().chain([own]);
    family
        .flat_map(|each| closure(graph, each, Direction::Out, &INHERITS).into_iter().chain([each]))
        .collect()
}

/// Tells the calls that a subtype makes on itself, where no instance of it has some override.
struct Siblings<'a> {
    graph: &'a Graph<'a>,
    base_type: Option<NodeId>,
    relatives: &'a dyn Fn(NodeId) -> bool,
    /// Whether each symbol seen so far is such a subtype, or lies in one.
    known: FxHashMap<NodeId, bool>,
}

impl Siblings<'_> {
    fn hold(&mut self, symbol: NodeId) -> bool {
        let graph = self.graph;
        match self.known.entry(symbol) {
            Entry::Occupied(known) => return *known.get(),
            Entry::Vacant(place) => place.insert(false),
        };
        let is_sibling = !is_module(symbol)
            && self.base_type.is_some_and(|base| {
                closure(graph, symbol, Direction::Out, &INHERITS).contains(&base)
            })
            && !(self.relatives)(symbol);
        let is_held = is_sibling || graph.parent(symbol).is_some_and(|parent| self.hold(parent));
        self.known.insert(symbol, is_held);
        is_held
    }
}
