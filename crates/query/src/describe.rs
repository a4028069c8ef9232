//! `describe`: one node in full, and how many nodes each road from it reaches.

use std::collections::BTreeMap;

use roadsign_model::{
    BYTES_PER_TOKEN, Body, Call, Description, Descriptions, Direction, EdgePath, EdgeSummary,
    EdgeType, Lines, Member, Neighbor, Node, NodeId, NodeKind, Payload, Rollup, SymbolKind,
};
use rustc_hash::FxHashSet;

use crate::graph::{Graph, NodeExt, is_module};
use crate::{Outcome, dispatch, page, resolve, walk};

/// What a member prints in, with room left for the rest of the answer.
const MEMBER_BYTES: usize = 100;
/// The most lines of a long type or module that are shown above its members.
const HEADER_LINES: u32 = 15;
/// What a node prints in beside its source, and the least that one of several is given.
const HEADING_BYTES: usize = 450;
const LEAST_SHARE: usize = 900;
const MOST_RELATED: usize = 4;

pub fn answer(graph: &Graph, call: &Call, identifier: &str) -> Outcome {
    let (description, lines) = describe(graph, call, &*resolve::one(graph, call, identifier)?);
    Ok(Payload::new(call.clone(), Body::Description(Box::new(description)), lines as usize))
}

/// Several nodes, which share the budget. A short one passes on what it does not need.
pub fn all(graph: &Graph, call: &Call, identifiers: &[String]) -> Outcome {
    let nodes = resolve::each(graph, call, identifiers)?;
    let shown = page::at_most(call, &nodes, (call.budget_bytes() / LEAST_SHARE).max(1));
    let mut by_size: Vec<_> = shown.iter().enumerate().collect();
    by_size.sort_by_key(|(_, node)| node.end_line.saturating_sub(node.line));
    let (mut left, mut results) = (call.budget_bytes(), BTreeMap::new());
    for (done, (place, node)) in by_size.into_iter().enumerate() {
        let share = (left / (shown.len() - done)).saturating_sub(HEADING_BYTES);
        let budget = u32::try_from(share / BYTES_PER_TOKEN).ok();
        let (description, _) = describe(graph, &Call { offset: 0, budget, ..call.clone() }, node);
        left = left.saturating_sub(description.source.len() + HEADING_BYTES);
        results.insert(place, description);
    }
    let results = results.into_values().collect();
    Ok(Payload::new(call.clone(), Body::Descriptions(Descriptions { results }), nodes.len()))
}

/// The call's page of a node, and how many lines it has.
fn describe(graph: &Graph, call: &Call, node: &Node) -> (Description, u32) {
    let (symbol, text) = (node.symbol(), graph.text(node.id.file()));
    let first = symbol.map_or(node.line, |symbol| symbol.first_line.min(node.line));
    let total = (node.end_line + 1).saturating_sub(first);
    let source_line = first.saturating_add(call.offset);

    let mut spent = 0;
    let affordable = (source_line..=node.end_line).take_while(|&line| {
        let fits = spent <= call.budget_bytes();
        spent += text.line(line).len().min(call.budget_bytes() / 8) + 1;
        fits
    });
    let mut last = affordable.last().unwrap_or(0);
    let outlined = last < node.end_line && call.offset == 0 && node.is_container();
    let members = if outlined { members(graph, call, node.id) } else { Vec::new() };
    if !members.is_empty() {
        last = last.min(node.line + HEADER_LINES - 1);
    }

    let doc = symbol.and_then(|symbol| symbol.doc);
    let declaration = symbol.filter(|_| !is_module(node.id));
    let description = Description {
        node: graph.node_ref(node),
        signature: declaration.map(|symbol| {
            text.signature(Lines { first: node.line, last: symbol.signature_end.max(node.line) })
        }),
        doc: doc.map(|lines| text.doc(lines)),
        doc_in_source: doc.is_some_and(|lines| lines.first >= first),
        annotations: symbol.map(|symbol| symbol.annotations.clone()).unwrap_or_default(),
        source_line,
        source: text.listing(source_line..=last),
        members,
        edge_summary: edge_summary(graph, node),
        related: related(graph, node),
        request: node.bodies().and_then(|it| it.request.clone()),
        response: node.bodies().and_then(|it| it.response.clone()),
        unresolved_calls: declaration
            .map_or(0, |_| graph.count_unresolved_named(&node.name) as u32),
    };
    (description, total)
}

/// As many members as the budget holds, types and functions before fields, in source order.
fn members(graph: &Graph, call: &Call, id: NodeId) -> Vec<Member> {
    let member = |node: std::sync::Arc<Node>| {
        let symbol_kind = node.symbol()?.kind;
        Some(Member { id: node.id, name: node.name.clone(), symbol_kind, line: node.line })
    };
    let mut members: Vec<_> = graph.members(id).filter_map(member).collect();
    members.sort_by_key(|it| matches!(it.symbol_kind, SymbolKind::Field | SymbolKind::Constant));
    members.truncate(call.budget_bytes() / MEMBER_BYTES);
    members.sort_by_key(|member| member.line);
    members
}

fn edge_summary(graph: &Graph, node: &Node) -> EdgeSummary {
    let side = |direction| {
        let ends = graph.edges(node.id, direction, EdgeType::ALL);
        ends.map(|(far, edge)| (edge.edge_type, far)).collect::<FxHashSet<_>>()
    };
    let counts = |ends: &FxHashSet<(EdgeType, NodeId)>| {
        let mut counts = BTreeMap::new();
        ends.iter().for_each(|&(edge_type, _)| *counts.entry(edge_type).or_default() += 1);
        counts
    };
    let (mut incoming, outgoing) = (side(Direction::In), side(Direction::Out));
    let indirect = dispatch::indirect_calls(graph, node.id).into_iter();
    let mut indirect: FxHashSet<_> = indirect.map(|edge| (EdgeType::Calls, edge.from)).collect();
    indirect.retain(|caller| !incoming.contains(caller));
    // To call a constructor is to call its class.
    if node.is_container() {
        incoming.extend(indirect.drain());
    }
    let rollup = |(direction, edge_type): (Direction, EdgePath)| {
        let count = walk::count(graph, node.id, direction, &edge_type);
        (count > 0).then_some(Rollup { direction, edge_type, count })
    };
    EdgeSummary {
        incoming: counts(&incoming),
        outgoing: counts(&outgoing),
        callers_by_dispatch: indirect.len() as u32,
        rollups: roads(rollup_roads(node)).filter_map(rollup).collect(),
    }
}

type Roads = &'static [(Direction, &'static str)];

fn roads(roads: Roads) -> impl Iterator<Item = (Direction, EdgePath)> {
    roads.iter().filter_map(|&(direction, road)| Some((direction, EdgePath::parse(road).ok()?)))
}

fn rollup_roads(node: &Node) -> Roads {
    use Direction::{In, Out};
    match node.id.kind() {
        NodeKind::Symbol if node.is_container() => &[
            (Out, "DECLARES.EXPOSES"),
            (Out, "DECLARES.DECLARES_CLIENT"),
            (Out, "DECLARES.DECLARES_CLIENT.HTTP_CALLS"),
            (Out, "DECLARES.DECLARES_PRODUCER"),
            (Out, "DECLARES.DECLARES_PRODUCER.ASYNC_CALLS"),
            (Out, "DECLARES.OVERRIDDEN_BY"),
        ],
        NodeKind::Symbol => &[
            (Out, "OVERRIDDEN_BY.EXPOSES"),
            (Out, "OVERRIDDEN_BY.DECLARES_CLIENT"),
            (Out, "OVERRIDDEN_BY.DECLARES_PRODUCER"),
            (Out, "DECLARES_CLIENT.HTTP_CALLS"),
            (Out, "DECLARES_PRODUCER.ASYNC_CALLS"),
            (In, "EXPOSED_BY.HTTP_CALLS"),
            (In, "EXPOSED_BY.ASYNC_CALLS"),
        ],
        NodeKind::Route => {
            &[(In, "HTTP_CALLS.DECLARES_CLIENT"), (In, "ASYNC_CALLS.DECLARES_PRODUCER")]
        }
        NodeKind::Client => &[(Out, "HTTP_CALLS.EXPOSED_BY")],
        NodeKind::Producer => &[(Out, "ASYNC_CALLS.EXPOSED_BY")],
        _ => &[],
    }
}

/// The nodes that a reader would ask for next, so that they need not.
fn related(graph: &Graph, node: &Node) -> Vec<Neighbor> {
    use Direction::{In, Out};
    let nearest: Roads = match node.id.kind() {
        NodeKind::Symbol => &[(Out, "EXPOSES"), (Out, "OVERRIDES")],
        NodeKind::Route => &[(In, "EXPOSES"), (In, "HTTP_CALLS"), (In, "ASYNC_CALLS")],
        NodeKind::Client => &[(In, "DECLARES_CLIENT"), (Out, "HTTP_CALLS.EXPOSED_BY")],
        NodeKind::Producer => &[(In, "DECLARES_PRODUCER"), (Out, "ASYNC_CALLS.EXPOSED_BY")],
        _ => &[(In, "WRITES"), (In, "READS")],
    };
    let arrivals = roads(nearest).flat_map(|(direction, road)| {
        let mut arrivals = walk::follow(graph, node.id, direction, &road);
        arrivals.sort_by_key(|arrival| graph.is_test(arrival.node));
        arrivals
    });
    arrivals.take(MOST_RELATED).filter_map(|arrival| walk::neighbor(graph, &[arrival])).collect()
}
