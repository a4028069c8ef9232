//! What to call for what an answer left out, and where to go on from a dead end.

use roadsign_model::{
    Body, Call, Change, DEFAULT_BUDGET, Direction, EdgeType, Filter, FilterKey, FindKind, NodeKind,
    NodeRef, Payload, Query, ResolveStatus, SymbolKind, UnresolvedReason,
};

use super::{impact, read};
use crate::roads::describe;

/// A budget that holds most flows whole.
const WHOLE_FLOW: u32 = 3 * DEFAULT_BUDGET;

/// The possible lines that the answer had no room for: by the call's own names, or else by ids.
pub(crate) fn more_possible(payload: &Payload) -> Option<Vec<Call>> {
    let unsettled = payload.body.unsettled().filter(|_| payload.call.offset == 0)?;
    let offset =
        Some(unsettled.possible.len() as u32).filter(|&it| it < unsettled.possible_total)?;
    let rest = |query: Query| Call { offset, ..Query::Possible(Box::new(query)).into() };
    Some(vec![rest(payload.call.query.clone()), rest(by_ids(payload))])
}

/// The payload's question, with ids in place of names, which may be shorter.
pub(crate) fn by_ids(payload: &Payload) -> Query {
    let mut query = payload.call.query.clone();
    let nodes = match &payload.body {
        Body::Description(answer) => std::slice::from_ref(&answer.node),
        Body::Neighbors(answer) => &answer.origins,
        Body::Impact(answer) => &answer.subjects,
        Body::Uses(answer) => &answer.subjects,
        _ => &[],
    };
    let ids = || nodes.iter().map(|node| node.id.to_string()).collect();
    match (&mut query, nodes) {
        (_, []) => {}
        (Query::Describe { id } | Query::Uses { name: id, .. }, [node]) => {
            *id = node.id.to_string()
        }
        (Query::Neighbors { ids: names, .. } | Query::Calls { ids: names, .. }, _)
        | (Query::Impact { change: Change::Ids(names), .. }, _) => *names = ids(),
        _ => {}
    }
    query
}

fn uses(node: &NodeRef) -> Option<Vec<Call>> {
    let query = Query::Uses { name: node.id.to_string(), filter: Filter::default() };
    (node.kind == NodeKind::Symbol).then(|| vec![query.into()])
}

/// Every line with the name, where nothing calls a symbol or depends on it.
pub(crate) fn uses_after_none(payload: &Payload) -> Option<Vec<Call>> {
    payload.body.unsettled().filter(|_| payload.total == 0)?;
    match &payload.body {
        // A handler's way on is its senders, and a filter's is to drop it.
        Body::Neighbors(answer) => {
            let [origin] = &answer.origins[..] else { return None };
            let is_filtered = answer
                .miss
                .as_ref()
                .is_some_and(|it| it.reason == roadsign_model::MissReason::Filtered);
            uses(origin)
                .filter(|_| !is_filtered && !origin.edges.has(Direction::Out, EdgeType::Exposes))
        }
        Body::Impact(answer) => uses(answer.subjects.first()?),
        _ => None,
    }
}

/// What can run a symbol that has no edge to say so.
pub(crate) fn callers_of_uncalled(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Description(answer) = &payload.body else { return None };
    let node = &answer.node;
    let is_reached = node.edges.incoming.iter().any(|&edge| edge != EdgeType::Declares)
        || node.edges.has(Direction::Out, EdgeType::Exposes)
        || answer.edge_summary.callers_by_dispatch > 0;
    uses(node).filter(|_| !is_reached && node.symbol_kind.is_some_and(SymbolKind::is_callable))
}

/// The functions that send to a route, where there are more than the description shows.
pub(crate) fn senders(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Description(answer) = &payload.body else { return None };
    let sends = [EdgeType::HttpCalls, EdgeType::AsyncCalls];
    let all: u32 = sends.iter().filter_map(|it| answer.edge_summary.incoming.get(it)).sum();
    let shown = answer.related.iter().filter(|it| sends.contains(&it.edge.edge_type)).count();
    let (ids, filter) = (vec![answer.node.id.to_string()], Filter::default());
    (all as usize > shown)
        .then(|| vec![Query::Calls { ids, direction: Direction::In, filter }.into()])
}

/// The same flow, with room for the effects that did not fit.
pub(crate) fn further_effects(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Trace(answer) = &payload.body else { return None };
    let budget = payload.call.budget.map_or(DEFAULT_BUDGET, |budget| budget.saturating_mul(2));
    (answer.effects_left_out > 0 && payload.next.is_none()).then(|| with_budget(payload, budget))?
}

/// The same flow, with the helpers that it folded.
pub(crate) fn helpers(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Trace(answer) = &payload.body else { return None };
    let has_room = payload.call.budget.is_some_and(|budget| budget >= WHOLE_FLOW);
    (answer.helpers + answer.folded > 0 && !has_room).then(|| with_budget(payload, WHOLE_FLOW))?
}

fn with_budget(payload: &Payload, budget: u32) -> Option<Vec<Call>> {
    let (Body::Trace(answer), Query::Trace { depth, .. }) = (&payload.body, &payload.call.query)
    else {
        return None;
    };
    let query = Query::Trace { from: answer.from.id.to_string(), to: None, depth: *depth };
    Some(vec![Call { budget: Some(budget), ..query.into() }])
}

/// The function in which a flow first lost its trail.
pub(crate) fn lost_trail(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Trace(answer) = &payload.body else { return None };
    Some(vec![describe(answer.results.iter().find(|step| !step.lost.is_empty())?.node.id)])
}

/// The first of several nodes whose source was cut.
pub(crate) fn cut_source(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Descriptions(answer) = &payload.body else { return None };
    let cut = answer.results.iter().find(|description| description.lines_left() > 0)?;
    Some(vec![Call { offset: cut.source.lines().count() as u32, ..describe(cut.node.id) }])
}

/// The callers of the first of several nodes that has any.
pub(crate) fn callers_of_first(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Descriptions(answer) = &payload.body else { return None };
    let called =
        answer.results.iter().find(|it| it.node.edges.has(Direction::In, EdgeType::Calls))?;
    let (ids, filter) = (vec![called.node.id.to_string()], Filter::default());
    Some(vec![Query::Calls { ids, direction: Direction::In, filter }.into()])
}

/// The source of a stack trace's innermost frames.
pub(crate) fn frames(payload: &Payload) -> Option<Vec<Call>> {
    const MOST: usize = 3;
    let Body::Resolution(answer) = &payload.body else { return None };
    let mut ids: Vec<_> = answer.frames.iter().map(|frame| frame.symbol_id.to_string()).collect();
    ids.dedup();
    ids.truncate(MOST);
    let query = match &ids[..] {
        [] => return None,
        [id] => Query::Describe { id: id.clone() },
        _ => Query::DescribeAll { ids },
    };
    (answer.status == ResolveStatus::Many).then(|| vec![query.into()])
}

/// The lines of comments and documents that a rename would leave behind.
pub(crate) fn remarks(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Uses(answer) = &payload.body else { return None };
    let subject = answer.subjects.first().filter(|_| answer.unsettled.remarks > 0)?;
    // A module is spoken of without its extension.
    let query = match subject.symbol_kind {
        Some(SymbolKind::Module) => {
            subject.name.split('.').find(|part| !part.is_empty())?.to_owned()
        }
        _ => subject.name.clone(),
    };
    Some(vec![Query::SearchExact { query, filter: Filter::default() }.into()])
}

/// The routes, jobs and services that a table or a setting bears on.
pub(crate) fn dependents_of_data(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Description(described) = &payload.body else { return None };
    let has = |edge| described.node.edges.has(Direction::In, edge);
    (has(EdgeType::Reads) || has(EdgeType::Writes)).then(|| vec![impact([described.node.id])])
}

pub(crate) fn unread_queries(payload: &Payload) -> Option<Vec<Call>> {
    payload.coverage.as_ref().filter(|gaps| gaps.unread_queries > 0)?;
    let filter = Filter::default().with(FilterKey::Reason, UnresolvedReason::UnreadQuery.as_str());
    Some(vec![Query::Find { kind: FindKind::Unresolved, filter }.into()])
}

/// What depends on a symbol that has uses.
pub(crate) fn impact_of_used(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Uses(answer) = &payload.body else { return None };
    let is_used = |it: &&NodeRef| {
        [EdgeType::Calls, EdgeType::References]
            .iter()
            .any(|&edge| it.edges.has(Direction::In, edge))
    };
    let is_elsewhere = answer.files > 1;
    Some(vec![impact([answer.subjects.iter().find(is_used).filter(|_| is_elsewhere)?.id])])
}

/// The code around the likeliest possible line.
pub(crate) fn first_possible(payload: &Payload) -> Option<Vec<Call>> {
    const AROUND: u32 = 8;
    let first = match &payload.body {
        Body::Possible(answer) => answer.results.first(),
        body => body.unsettled()?.possible.first(),
    }?;
    let lines = (first.line.saturating_sub(AROUND).max(1), first.line.saturating_add(AROUND));
    let around = read(&format!("{}:{}-{}", first.file, lines.0, lines.1));
    Some([around].into_iter().chain(first.symbol.iter().map(|it| describe(it.id))).collect())
}

/// The declaration of what was asked for, where `uses` has nothing better to offer.
pub(crate) fn subject(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Uses(answer) = &payload.body else { return None };
    answer.subjects.first().filter(|_| payload.total > 1).map(|it| vec![describe(it.id)])
}

/// The ranked search, where nothing holds the text as typed.
pub(crate) fn inexact(payload: &Payload) -> Option<Vec<Call>> {
    let Query::SearchExact { query, filter } = &payload.call.query else { return None };
    (payload.total == 0)
        .then(|| vec![Query::Search { query: query.clone(), filter: filter.clone() }.into()])
}
