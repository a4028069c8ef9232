//! Finds the lines that still use a field which a change took from an rpc or from a message.
//!
//! An rpc's types are generated, and often not checked in, so its fields are found by their names
//! in the functions at its two ends. A name is no proof, so those findings are notes.

use std::sync::Arc;

use heck::{ToLowerCamelCase, ToUpperCamelCase};
use roadsign_model::{
    Detail, Direction, DriftKind, EdgeType, Fields, Node, NodeKind, Protocol, Severity,
};

use super::routes::Routes;
use super::senders::Pairs;
use super::{Breakage, Ends};
use crate::check::bodies::{at_line, has, unstyled};
use crate::graph::{Graph, NodeExt};
use crate::occurrences::{Occurrence, of_word};
use crate::walk::OWNS;

#[derive(Clone, Copy)]
enum Access {
    Read,
    Write,
}

pub fn broken(ends: &Ends, routes: &Routes, pairs: &Pairs) -> Vec<Breakage> {
    let Ends { base, head, .. } = ends;
    let mut broken = Vec::new();
    for old in ends.rewritten_nodes(base, &[NodeKind::Route]) {
        if is_rpc(&old) {
            let successors = routes.successors(&old).into_iter().filter_map(|id| head.node(id));
            broken.extend(successors.flat_map(|new| of_rpc(head, &old, &new)));
        }
    }
    for old in ends.rewritten_nodes(base, &[NodeKind::Producer]) {
        let new = pairs.get(&old.id).cloned().or_else(|| head.node(old.id));
        broken.extend(new.into_iter().flat_map(|new| of_message(head, &old, &new)));
    }
    broken
}

pub fn is_rpc(node: &Node) -> bool {
    matches!(&node.detail, Detail::Route(route) if route.protocol == Protocol::Grpc)
}

fn of_rpc(head: &Graph, old: &Arc<Node>, new: &Node) -> Vec<Breakage> {
    let Some((before, after)) = old.bodies().zip(new.bodies()) else { return Vec::new() };
    let senders = incoming(head, new, &[EdgeType::HttpCalls]);
    let callers: Vec<_> = senders.iter().flat_map(|it| incoming(head, it, &OWNS)).collect();
    let handlers = incoming(head, new, &[EdgeType::Exposes]);
    let mut broken = Vec::new();
    for (before, after, writers, readers) in [
        (&before.request, &after.request, &callers, &handlers),
        (&before.response, &after.response, &handlers, &callers),
    ] {
        for field in lost(before, after) {
            let written = writers.iter().flat_map(|it| by_name(head, it, field, Access::Write));
            let read = readers.iter().flat_map(|it| by_name(head, it, field, Access::Read));
            broken.extend(written.chain(read).map(|it| gone(old, new, field, Severity::Note, it)));
        }
    }
    broken
}

fn of_message(head: &Graph, old: &Arc<Node>, new: &Node) -> Vec<Breakage> {
    let Some((before, after)) = old.bodies().zip(new.bodies()) else { return Vec::new() };
    let links = head.edges(new.id, Direction::Out, &[EdgeType::AsyncCalls]);
    let listeners: Vec<_> =
        links.filter_map(|(id, _)| head.node(id)).filter(|it| !it.test).collect();
    let mut broken = Vec::new();
    for field in lost(&before.request, &after.request) {
        for listener in &listeners {
            let taken = listener.bodies().and_then(|it| it.request.as_ref());
            let mut taken = taken.into_iter().flat_map(|it| &it.all);
            let declared = taken.find(|it| unstyled(&it.name) == unstyled(field));
            let edges = declared.and_then(|it| it.symbol).into_iter().flat_map(|id| {
                head.edges(id, Direction::In, &[EdgeType::References, EdgeType::Calls])
            });
            let mut reads: Vec<_> =
                edges.filter_map(|(id, edge)| Some(at_line(&*head.node(id)?, edge.line))).collect();
            reads.retain(|it| !it.test && head.service(it.id) == head.service(listener.id));
            let severity = if reads.is_empty() { Severity::Note } else { Severity::Error };
            if reads.is_empty() {
                let handlers = incoming(head, listener, &[EdgeType::Exposes]);
                reads.extend(handlers.iter().flat_map(|it| by_name(head, it, field, Access::Read)));
            }
            broken.extend(reads.into_iter().map(|it| gone(old, new, field, severity, it)));
        }
    }
    broken
}

fn gone(
    old: &Arc<Node>,
    new: &Node,
    field: &str,
    severity: Severity,
    subject: Arc<Node>,
) -> Breakage {
    Breakage {
        candidates: vec![new.id],
        had: vec![Arc::clone(old)],
        field: Some(field.to_owned()),
        ..Breakage::new(DriftKind::FieldGone, severity, subject)
    }
}

fn lost<'a>(before: &'a Option<Fields>, after: &Option<Fields>) -> Vec<&'a str> {
    let Some((before, after)) = before.as_ref().zip(after.as_ref()) else { return Vec::new() };
    before.all.iter().map(|it| it.name.as_str()).filter(|name| !has(after, name)).collect()
}

fn incoming(graph: &Graph, node: &Node, types: &[EdgeType]) -> Vec<Arc<Node>> {
    let edges = graph.edges(node.id, Direction::In, types);
    edges.filter_map(|(id, _)| graph.node(id)).filter(|it| !it.test).collect()
}

/// The function, at each line of it that has the field as a member, a key or an accessor.
fn by_name(graph: &Graph, function: &Node, field: &str, access: Access) -> Vec<Arc<Node>> {
    let (text, upper) = (graph.text(function.id.file()), field.to_upper_camel_case());
    let forms: &[&str] = match access {
        Access::Read => &["get*", "Get*", "has*", "get*List", "get*Count"],
        Access::Write => &["set*", "add*", "addAll*"],
    };
    let accessors: Vec<_> = forms.iter().map(|it| it.replace('*', &upper)).collect();
    let spellings = [field.to_owned(), field.to_lower_camel_case(), upper];
    let is_access = |found: &Occurrence| match access {
        Access::Read => found.before.ends_with(['.', '"', '\'']),
        Access::Write => is_key(found) || is_filled(found),
    };
    let plain = spellings.iter().flat_map(|it| of_word(&text, it)).filter(is_access);
    let found = plain.chain(accessors.iter().flat_map(|it| of_word(&text, it)));
    let mut lines: Vec<_> = found.map(|it| it.line).collect();
    lines.retain(|line| (function.line..=function.end_line).contains(line));
    lines.sort_unstable();
    lines.dedup();
    lines.into_iter().map(|line| at_line(function, line)).collect()
}

/// `sku: x`, `"sku": x`, `sku=x` or `{ sku }`.
fn is_key(found: &Occurrence) -> bool {
    let (before, after) = (found.before.trim_end(), found.after.trim_start_matches(['"', '\'']));
    let is_named = after.starts_with([':', '=']) && !after[1..].starts_with('=');
    is_named || before.ends_with(['{', ',']) && after.trim_start().starts_with('}')
}

/// `reply.sku = x` or `reply.skus.extend(x)`.
fn is_filled(found: &Occurrence) -> bool {
    found.before.ends_with('.') && [" = ", "."].iter().any(|it| found.after.starts_with(it))
}
