//! What to call where the graph or the ranking is unsure.

use roadsign_model::{
    Body, Call, Confidence, Doubt, EdgeRef, Filter, FilterKey, FindKind, Payload, Query,
};

use super::open;
use crate::roads::describe;

/// Two scores are close when the second is at least this share of the first.
const CLOSE: f64 = 0.9;

/// The source of the first edge that merely fits.
pub(crate) fn fuzzy_edge(payload: &Payload) -> Option<Vec<Call>> {
    let edges: Vec<&EdgeRef> = match &payload.body {
        Body::Neighbors(answer) => answer.results.iter().map(|it| &it.edge).collect(),
        Body::Trace(answer) => answer.results.iter().flat_map(|it| &it.edge).collect(),
        Body::Impact(answer) => answer.results.iter().flat_map(|it| &it.edge).collect(),
        _ => return None,
    };
    let fuzzy = edges.into_iter().find(|edge| edge.confidence == Confidence::Fuzzy)?;
    Some(vec![describe(fuzzy.from)])
}

pub(crate) fn close_second(payload: &Payload) -> Option<Vec<Call>> {
    let Body::Hits(hits) = &payload.body else { return None };
    let (best, others) = hits.results.split_first()?;
    let mut close = others.iter().take_while(|hit| hit.score >= best.score * CLOSE).map(open);
    Some(vec![close.find(|call| *call != open(best))?])
}

/// The call sites that have a described symbol's name and got no edge. A list of callers shows them.
pub(crate) fn unresolved_sites(payload: &Payload) -> Option<Vec<Call>> {
    let names: Vec<&str> = match &payload.body {
        Body::Description(answer) if answer.unresolved_calls > 0 => vec![&answer.node.name],
        _ => return None,
    };
    let names = roadsign_model::FilterValue::AnyOf(names.into_iter().map(str::to_owned).collect());
    let filter = Filter::default().with(FilterKey::Name, names);
    Some(vec![Query::Find { kind: FindKind::Unresolved, filter }.into()])
}

pub(crate) fn deeper_impact(payload: &Payload) -> Option<Vec<Call>> {
    let (Body::Impact(answer), Query::Impact { change, depth }) =
        (&payload.body, &payload.call.query)
    else {
        return None;
    };
    if payload.remaining() > 0 {
        return None;
    }
    let reached = answer.doubts.iter().find_map(|doubt| match doubt {
        Doubt::Unfinished { depth } => Some(*depth),
        _ => None,
    })?;
    // A walk that ended short of its depth met the limit of nodes, and would meet it again.
    let further =
        depth.is_none_or(|asked| asked <= reached).then_some(reached.saturating_mul(2))?;
    Some(vec![Query::Impact { change: change.clone(), depth: Some(further.max(2)) }.into()])
}
