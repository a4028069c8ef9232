//! Tells the symbols that nothing uses: no edge, no possible line, and no framework.

use std::sync::Arc;

use roadsign_facts::Semantics;
use roadsign_model::{Direction, EdgeType, Node, NodeId, SymbolKind};
use rustc_hash::FxHashSet;

use crate::dispatch::indirect_calls;
use crate::graph::{Graph, NodeExt, is_module};
use crate::possible::{Purpose, Search};
use crate::uses;
use crate::walk::{INHERITS, closure};

const USES: [EdgeType; 5] = {
    use EdgeType::*;
    [Calls, References, Extends, Implements, Injects]
};

/// Whether anything uses a symbol, or may.
pub fn is_used(graph: &Graph, node: &Arc<Node>) -> bool {
    let owner = || graph.parent(node.id).and_then(|owner| graph.node(owner));
    is_module(node.id)
        || node.test
        || overloads(graph, node).any(|it| has_user(graph, it))
        || is_called_from_outside(graph, node)
        || node.is(|kind| kind == SymbolKind::Field) && is_shared_field(graph, node)
        || node.is(|kind| kind == SymbolKind::Constructor)
            && owner().is_some_and(|it| is_used(graph, &it))
        || node.is(SymbolKind::is_type) && graph.members(node.id).any(|it| is_entry(graph, &it))
        || node.is(|kind| kind == SymbolKind::Method)
            && owner().is_some_and(|it| is_made_elsewhere(graph, &it))
        || is_named(graph, node)
}

/// A symbol; and, where only one of several namesakes has a body, those too.
fn overloads(graph: &Graph, node: &Node) -> impl Iterator<Item = NodeId> {
    let are_one = semantics(graph, node).is_some_and(|it| !it.overloads_by_parameters);
    let siblings =
        graph.parent(node.id).filter(|_| are_one).into_iter().flat_map(|it| graph.members(it));
    let namesakes: Vec<_> = siblings.filter(|it| it.name == node.name).map(|it| it.id).collect();
    namesakes.into_iter().chain([node.id])
}

/// Whether a field has a tag, as in `json:"due"`, or a namesake in its type's line that is used.
fn is_shared_field(graph: &Graph, field: &Arc<Node>) -> bool {
    graph
        .text(field.id.file())
        .line(field.line)
        .split_once('`')
        .is_some_and(|it| it.1.contains(":\""))
        || uses::family(graph, std::slice::from_ref(field)).iter().any(|it| has_user(graph, it.id))
}

fn semantics(graph: &Graph, node: &Node) -> Option<&'static Semantics> {
    graph.file(node.id.file())?.language.map(Semantics::of)
}

/// Whether a class is handed on and never made here, so that a library makes it and, needing no
/// interface, calls the methods that it expects.
fn is_made_elsewhere(graph: &Graph, class: &Arc<Node>) -> bool {
    let is_plain = class.is(|kind| kind == SymbolKind::Class)
        && semantics(graph, class).is_some_and(|it| it.is_dynamic)
        && !is_hook(graph, class.id);
    let is_made = |id: NodeId| {
        graph.types_in(id).iter().any(|it| matches!(it, EdgeType::Calls | EdgeType::Injects))
            || !indirect_calls(graph, id).is_empty()
    };
    let family =
        || closure(graph, class.id, Direction::In, &INHERITS).into_iter().chain([class.id]);
    is_plain && !family().any(is_made) && is_used(graph, class)
}

/// Whether an edge reaches it from outside itself, or reaches a method that it overrides.
fn has_user(graph: &Graph, id: NodeId) -> bool {
    let inside: FxHashSet<_> =
        closure(graph, id, Direction::Out, &[EdgeType::Declares]).into_iter().collect();
    let bases = closure(graph, id, Direction::Out, &[EdgeType::Overrides]);
    let users = [id].into_iter().chain(bases).flat_map(|it| graph.edges(it, Direction::In, &USES));
    let mut users =
        users.map(|(user, _)| user).chain(indirect_calls(graph, id).into_iter().map(|it| it.from));
    users.any(|user| user != id && !inside.contains(&user))
}

/// Whether a member makes its type an entry point: it handles a route, or is `main` or a listener.
fn is_entry(graph: &Graph, member: &Node) -> bool {
    let is_marked =
        member.symbol().is_some_and(|it| !it.annotations.is_empty()) || member.name == "main";
    graph.types_out(member.id).contains(EdgeType::Exposes) || is_marked && is_hook(graph, member.id)
}

fn is_hook(graph: &Graph, id: NodeId) -> bool {
    graph.mentions(id.file()).declared(id).is_some_and(|declared| declared.is_hook)
}

/// Whether the language or a framework may use it with no line that names it.
pub fn is_called_from_outside(graph: &Graph, node: &Node) -> bool {
    let extends_library = |id: NodeId| {
        graph.mentions(id.file()).declared(id).is_some_and(|it| !it.library_bases.is_empty())
    };
    let is_handed_over =
        |id: NodeId| is_hook(graph, id) || graph.types_out(id).contains(EdgeType::Exposes);
    let itself = [node.id].into_iter().chain(closure(
        graph,
        node.id,
        Direction::Out,
        &[EdgeType::Overrides],
    ));
    let is_member = node.is(|kind| !kind.is_type() && kind != SymbolKind::Function);
    itself.into_iter().any(|id| {
        // A library calls the methods of its subtypes, and fills the fields of what is marked for it.
        let owner = graph.parent(id).filter(|_| is_member);
        let is_filled = |owner| {
            !node.is(SymbolKind::is_callable)
                || !graph.node(owner).is_some_and(|it| it.is_container())
        };
        is_handed_over(id)
            || is_member && extends_library(id)
            || owner.is_some_and(|it| extends_library(it) || is_hook(graph, it) && is_filled(it))
    })
}

/// Whether a line that no edge accounts for may use it, or imports it.
fn is_named(graph: &Graph, node: &Arc<Node>) -> bool {
    let settled = FxHashSet::from_iter([(node.id.file(), node.line)]);
    let search = Search { graph, purpose: Purpose::Liveness, matcher: None, settled };
    !search.for_symbols(std::slice::from_ref(node)).is_empty()
}
