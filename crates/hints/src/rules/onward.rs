//! What to call after a good answer, where the next step is more than one edge from a result.

use roadsign_model::{
    Body, Call, Direction, EdgePath, EdgeType, Entry, Filter, FilterKey, Fold, NodeKind, NodeRef,
    Payload, Query, Relation, ScopeKind,
};

use super::{impact, open, overview, trace};
use crate::GUIDE_URI;
use crate::roads::{describe, neighbors};

pub(crate) fn describe_top_hit(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Hits(hits) = &payload.body else { return None };
    Some(vec![describe(hits.results.first()?.symbol_id?)])
}

/// The top hit; or, where its path is too long for a sign, the first that has a symbol.
pub(crate) fn read_top_hit(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Hits(hits) = &payload.body else { return None };
    let with_symbol = hits.results.iter().find(|hit| hit.symbol_id.is_some());
    Some(hits.results.first().into_iter().chain(with_symbol).map(open).collect())
}

pub(crate) fn describe_site(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Sites(sites) = &payload.body else { return None };
    Some(vec![describe(sites.results.first()?.symbol_id)])
}

/// Callers by dispatch count too, and they leave no edge on the node itself.
pub(crate) fn callers(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Description(answer) = &payload.body else { return None };
    let is_called = answer.node.edges.has(Direction::In, EdgeType::Calls)
        || answer.edge_summary.callers_by_dispatch > 0;
    is_called.then(|| vec![neighbors([answer.node.id], Direction::In, [EdgeType::Calls.into()])])
}

pub(crate) fn after_guide(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Resource(resource) = &payload.body else { return None };
    (resource.uri == GUIDE_URI).then(|| vec![overview(None)])
}

pub(crate) fn all_dependents(payload: &Payload) -> Option<Vec<Call>> {
    let origins = origins_of_longer_chain(payload, Direction::In)?;
    Some(vec![impact(origins.iter().map(|origin| origin.id))])
}

pub(crate) fn whole_flow(payload: &Payload) -> Option<Vec<Call>> {
    let [origin] = origins_of_longer_chain(payload, Direction::Out)? else { return None };
    Some(vec![trace(origin.id, None)])
}

/// The origins of a plain question about calls, where the calls go on beyond its results.
fn origins_of_longer_chain(payload: &Payload, wanted: Direction) -> Option<&[NodeRef]> {
    let Body::Neighbors(answer) = &payload.body else { return None };
    let is_plain = match &payload.call.query {
        Query::Neighbors { direction, edge_types, .. } => {
            *direction == wanted && *edge_types == [EdgePath::from(EdgeType::Calls)]
        }
        Query::Calls { direction, .. } => *direction == wanted,
        _ => false,
    };
    let goes_on = answer.results.iter().any(|it| it.node.edges.has(wanted, EdgeType::Calls));
    (is_plain && goes_on).then_some(&answer.origins)
}

pub(crate) fn trace_route(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Description(answer) = &payload.body else { return None };
    answer
        .node
        .edges
        .has(Direction::In, EdgeType::Exposes)
        .then(|| vec![trace(answer.node.id, None)])
}

pub(crate) fn unfold(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Trace(answer) = &payload.body else { return None };
    let folded = answer.results.iter().filter(|it| it.fold == Some(Fold::More) && it.depth > 0);
    let largest = folded.rev().max_by_key(|step| step.more)?;
    Some(vec![trace(largest.node.id, None)])
}

/// The first symbol below the start.
pub(crate) fn describe_step(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Trace(answer) = &payload.body else { return None };
    let below = answer.results.iter().find(|it| it.depth > 0 && it.node.kind == NodeKind::Symbol);
    Some(vec![describe(below?.node.id)])
}

pub(crate) fn describe_broken(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Impact(answer) = &payload.body else { return None };
    let broken = answer.results.iter().find(|it| it.relation == Relation::Broken)?;
    Some(vec![describe(broken.node.id)])
}

pub(crate) fn check_scope(payload: &Payload) -> Option<Vec<Call>> {
    let (Body::Overview(answer), Query::Overview { scope }) = (&payload.body, &payload.call.query)
    else {
        return None;
    };
    let filter = match answer.scope_kind {
        ScopeKind::Repository => Filter::default(),
        ScopeKind::Service => Filter::default().with(FilterKey::Service, scope.as_deref()?),
        _ => Filter::default().with(FilterKey::File, answer.root.as_str()),
    };
    (answer.drift > 0).then(|| vec![Query::Check { filter }.into()])
}

/// The service with the most routes, or else the folder or file with the most lines.
pub(crate) fn zoom_in(payload: &Payload) -> Option<Vec<Call>> {
    let parts = entries(payload)?.iter().filter_map(|entry| match entry {
        Entry::Service(it) if it.files > 0 && !it.root.is_empty() => {
            Some(((true, it.routes, it.files), &it.name))
        }
        Entry::Folder(it) if it.files > 0 && (it.file.ends_with('/') || !it.symbols.is_empty()) => {
            Some(((false, it.lines, it.files), &it.file))
        }
        _ => None,
    });
    let (_, largest) = parts.rev().max_by_key(|(size, _)| *size)?;
    Some(vec![overview(Some(largest))])
}

pub(crate) fn trace_entry_point(payload: &Payload) -> Option<Vec<Call>> {
    entries(payload)?.iter().find_map(|entry| match entry {
        Entry::EntryPoint(node) => Some(vec![trace(node.id, None)]),
        _ => None,
    })
}

pub(crate) fn describe_entry(payload: &Payload) -> Option<Vec<Call>> {
    entries(payload)?.iter().find_map(|entry| match entry {
        Entry::Central { node, .. } | Entry::Outline { node, .. } => Some(vec![describe(node.id)]),
        _ => None,
    })
}

fn entries(payload: &Payload) -> Option<&[Entry]> {
    let Body::Overview(answer) = &payload.body else { return None };
    Some(&answer.results)
}

pub(crate) fn describe_subject(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Report(report) = &payload.body else { return None };
    describe_present(&report.results.first()?.subject.node)
}

pub(crate) fn describe_candidate(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Report(report) = &payload.body else { return None };
    describe_present(&report.results.first()?.candidates.first()?.node)
}

/// A diff can name a node that the working tree does not have, which then has no edges.
fn describe_present(node: &NodeRef) -> Option<Vec<Call>> {
    let is_present = !node.edges.incoming.is_empty() || !node.edges.outgoing.is_empty();
    is_present.then(|| vec![describe(node.id)])
}
