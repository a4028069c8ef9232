//! The text of `neighbors`.

use std::collections::HashSet;

use roadsign_hints::sanitise::name;
use roadsign_model::{
    Direction, EdgeType, MissReason, Neighbor, Neighbors, NodeKind, NodeRef, Payload, Query,
    SymbolKind, Tool,
};

use super::page::{Page, Row, count, joined, mentions, place};
use super::{possible, write_groups};

const MOST_OTHER_LINES: usize = 30;

pub(super) fn write(page: &mut Page, payload: &Payload, answer: &Neighbors) {
    let origins = mentions(&answer.origins);
    let why = answer.miss.as_ref().map_or("", |miss| explanation(miss.reason));
    let (ids, edge_types) = match &payload.call.query {
        Query::Neighbors { ids, edge_types, .. } => (ids, Some(edge_types)),
        Query::Calls { ids, .. } => (ids, None),
        _ => return,
    };
    match &payload.call.query {
        _ if answer.origins.is_empty() => {
            page.line(format_args!("no symbol is named {}", joined(ids.iter().map(|id| name(id)))));
        }
        Query::Neighbors { direction, edge_types, .. } => {
            let edges = if edge_types.is_empty() { "edges".to_owned() } else { joined(edge_types) };
            // A composed edge reaches one node by many last steps, and each is a result.
            let is_composed = edge_types.iter().any(|path| path.steps().len() > 1);
            let distinct: HashSet<_> = answer.results.iter().map(|it| it.node.id).collect();
            let are_nodes = !is_composed || distinct.len() == payload.total as usize;
            let nodes = count(payload.total, if are_nodes { "node" } else { "path" });
            page.line(format_args!("{nodes} by {direction} {edges} of {origins}{why}"));
        }
        query => {
            let noun = if query.tool() == Tool::Callers { "caller" } else { "callee" };
            page.line(format_args!("{} of {origins}{why}", count(payload.total, noun)));
        }
    }
    write_groups(page, payload, &answer.groups);
    page.rows(answer.results.iter().map(|result| {
        let origin = answer.origins.iter().find(|origin| origin.id == result.origin);
        let whose =
            origin.filter(|_| answer.origins.len() > 1).map(|it| format!("of {}", it.label));
        let edge_type = result.edge.edge_type;
        let how = match edge_types {
            Some(asked) => (asked.len() != 1).then_some(edge_type.as_str()),
            None if edge_type == EdgeType::References && origin.is_some_and(is_data) => None,
            None => how_it_uses(edge_type),
        };
        row(result, origin).tagged(how).tagged(whose)
    }));
    if let Some(unsettled) = &answer.unsettled {
        possible::beside_results(page, payload, unsettled, &no_other(payload, answer));
    }
}

fn is_data(node: &NodeRef) -> bool {
    matches!(node.symbol_kind, Some(SymbolKind::Field | SymbolKind::Constant))
}

fn how_it_uses(edge_type: EdgeType) -> Option<&'static str> {
    match edge_type {
        EdgeType::References => Some("reference"),
        EdgeType::Injects => Some("injected"),
        EdgeType::Imports => Some("import"),
        _ => None,
    }
}

/// Says that the results are all there is, as far as that is known.
fn no_other(payload: &Payload, answer: &Neighbors) -> String {
    let has =
        |direction, edge_type| answer.origins.iter().any(|it| it.edges.has(direction, edge_type));
    let is_listed = |edge_type: EdgeType| match &payload.call.query {
        Query::Neighbors { edge_types, .. } => {
            edge_types.is_empty() || edge_types.contains(&edge_type.into())
        }
        _ => answer.origins.iter().all(|it| !it.symbol_kind.is_some_and(SymbolKind::is_type)),
    };
    let uses = [
        EdgeType::Calls,
        EdgeType::References,
        EdgeType::Injects,
        EdgeType::Extends,
        EdgeType::Implements,
    ];
    let unlisted = uses.into_iter().filter(|&it| has(Direction::In, it) && !is_listed(it));
    let is_callers = payload.call.tool() == Tool::Callers;
    let unlisted = joined(unlisted.filter(|&it| !(is_callers && it == EdgeType::Calls)));
    let is_filtered =
        payload.call.query.clone().filter_mut().is_some_and(|filter| !filter.is_empty());
    let mut text =
        format!("no other line{} can be a use", if is_filtered { " that matches" } else { "" });
    if !unlisted.is_empty() {
        text += &format!(", but those of its {unlisted} edges");
    }
    if has(Direction::Out, EdgeType::Exposes) {
        text += "; a route reaches it";
    } else if answer.called_from_outside && payload.total == 0 {
        text += "; a framework or the language may call it";
    }
    text
}

/// A result that holds its edge is shown at the edge's line. Any other is shown where it is
/// declared, with the line that reaches it.
pub(super) fn row<'a>(result: &'a Neighbor, origin: Option<&NodeRef>) -> Row<'a> {
    let Neighbor { node, edge, source, also_at, dispatch, .. } = result;
    // The place of a route or a sender is also that of the symbol around it.
    let mut row = if node.kind == NodeKind::Symbol {
        Row::of(node, source)
    } else {
        Row::in_full(node, source)
    };
    if edge.from == node.id {
        row.place = place(&edge.file, edge.line);
    } else if (&edge.file, edge.line) != (&node.file, node.line) {
        let is_local = origin.is_some_and(|origin| origin.file == edge.file);
        let site =
            if is_local { format!("line {}", edge.line) } else { place(&edge.file, edge.line) };
        row = row.reached_from(Some(site));
    }
    let is_elsewhere = origin.is_some_and(|origin| origin.service != node.service);
    let service = node.service.as_ref().filter(|_| is_elsewhere && node.kind != NodeKind::Symbol);
    row.tagged((!also_at.is_empty()).then(|| other_lines(also_at)))
        .tagged(dispatch.as_ref().map(|method| format!("dispatch via {}", name(&method.name))))
        .tagged(service)
        .doubting(Some(edge))
}

fn other_lines(lines: &[u32]) -> String {
    let shown: Vec<_> = lines.iter().take(MOST_OTHER_LINES).map(u32::to_string).collect();
    match lines.len() - shown.len() {
        0 => format!("also {}", shown.join(" ")),
        more => format!("also {} and {more} more", shown.join(" ")),
    }
}

fn explanation(reason: MissReason) -> &'static str {
    match reason {
        MissReason::WrongKind => ": this kind of node never has that edge",
        MissReason::WrongDirection => "; it has that edge in the other direction",
        MissReason::MemberLevel => "; its members have that edge",
        MissReason::Filtered => ": the filter removed them all",
        MissReason::NoEdges => "",
    }
}
