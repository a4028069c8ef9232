//! `neighbors`, `callers` and `callees`: the nodes that some edges lead to, and the lines that
//! may be callers too.

mod calls;
mod miss;

use std::sync::Arc;

use roadsign_model::{
    Body, Call, Detour, Direction, EdgePath, EdgeType, ErrorCode, Failure, Filter, FilterKey, Miss,
    MissReason, Neighbors, Node, NodeKind, Payload, Query,
};
use rustc_hash::FxHashSet;

use self::miss::Walk;
use crate::filter::Matcher;
use crate::graph::Graph;
use crate::possible::{Findings, Purpose, Search};
use crate::resolve::Subject;
use crate::walk::{self, Arrival};
use crate::{Outcome, data, page, resolve, unused};

/// Which edges a call follows.
struct Question<'a> {
    direction: Direction,
    /// The edges as the call names them. None means all.
    asked: &'a [EdgePath],
    /// Whether it is `callers` or `callees`, which choose the edges by the kind of each node.
    by_kind: bool,
}

pub fn answer(
    graph: &Graph,
    call: &Call,
    ids: &[String],
    direction: Direction,
    asked: &[EdgePath],
    filter: &Filter,
) -> Outcome {
    Question { direction, asked, by_kind: false }.answer(graph, call, ids, filter)
}

pub fn calls(
    graph: &Graph,
    call: &Call,
    ids: &[String],
    direction: Direction,
    filter: &Filter,
) -> Outcome {
    let asked = &[EdgeType::Calls.into()];
    Question { direction, asked, by_kind: true }.answer(graph, call, ids, filter)
}

impl Question<'_> {
    fn asks_for(&self, edge_type: EdgeType) -> bool {
        self.direction == Direction::In
            && (self.asked.is_empty() || self.asked.contains(&edge_type.into()))
    }

    fn answer(&self, graph: &Graph, call: &Call, ids: &[String], filter: &Filter) -> Outcome {
        let matcher = Matcher::new(**graph, call, filter)?;
        let asks_for_users = self.asks_for(EdgeType::Calls) || self.asks_for(EdgeType::References);
        if !asks_for_users && matches!(call.query, Query::Possible(_)) {
            let message = "'possible' goes with direction in, and CALLS or REFERENCES";
            return Err(Failure::new(ErrorCode::InvalidArgument, message).into());
        }
        let search = |settled| Search {
            graph,
            purpose: Purpose::Dependents,
            matcher: Some(&matcher),
            settled,
        };
        let asks_for_data = !self.asked.is_empty()
            && self.direction == Direction::In
            && self.asked.iter().all(|it| data::TOUCHES.contains(&it.steps()[0].edge_type()));
        let subject = match asks_for_users {
            _ if asks_for_data => Subject::Nodes(data_named(graph, call, ids)?),
            true => resolve::nodes_or_word(graph, call, ids)?,
            false => Subject::Nodes(resolve::each(graph, call, ids)?),
        };
        let (origins, mut findings) = match subject {
            Subject::Nodes(origins) => (origins, None),
            Subject::Word(word) => (
                Vec::new(),
                Some(resolve::lines_of(graph, call, &word, &search(FxHashSet::default()))?),
            ),
        };
        let every_type: Vec<EdgePath> = EdgeType::ALL.iter().map(|&each| each.into()).collect();
        let paths = if self.asked.is_empty() { &every_type } else { self.asked };
        let walk = Walk { graph, origins: &origins };
        let mut arrivals = match self.by_kind {
            true => {
                origins.iter().flat_map(|it| calls::arrivals(graph, it, self.direction)).collect()
            }
            false => walk.arrivals(self.direction, paths),
        };
        if asks_for_users && origins.iter().any(|origin| origin.id.kind() == NodeKind::Symbol) {
            let edges =
                arrivals.iter().map(|arrival| (arrival.edge.from.file(), arrival.edge.line));
            let declarations = origins.iter().map(|origin| (origin.id.file(), origin.line));
            findings = Some(search(edges.chain(declarations).collect()).for_symbols(&origins));
        }
        if let Some(alone) = findings.as_ref().unwrap_or(&Findings::default()).alone(graph, call) {
            return Ok(alone);
        }

        let reached_any = !arrivals.is_empty();
        if !filter.is_empty() {
            arrivals.retain(|arrival| {
                matcher.allows(FilterKey::Confidence, arrival.edge.confidence.as_str())
                    && graph.node(arrival.node).is_some_and(|node| matcher.matches(&node))
            });
        }
        let results = in_reading_order(graph, &mut arrivals);
        let miss = (results.is_empty() && !origins.is_empty()).then(|| match reached_any {
            true => self.unfiltered(),
            false => self.miss(&walk, paths, findings.as_ref()),
        });
        let neighbors = Neighbors {
            origins: origins.iter().map(|origin| graph.node_ref(origin)).collect(),
            results: page::fill(
                call,
                &results,
                |same| walk::neighbor(graph, same),
                |it| [&it.node.file, &it.node.label, &it.source],
            ),
            groups: page::groups(graph, call, results.iter().map(|same| same[0].node.file())),
            unresolved_calls: self.unresolved_calls(graph, &origins),
            miss,
            unsettled: findings
                .map(|findings| findings.beside_results(graph, call, call.budget_bytes())),
            called_from_outside: asks_for_users
                && origins.iter().any(|origin| unused::is_called_from_outside(graph, origin)),
        };
        Ok(Payload::new(call.clone(), Body::Neighbors(neighbors), results.len()))
    }

    fn unresolved_calls(&self, graph: &Graph, origins: &[Arc<Node>]) -> u32 {
        let named = origins.iter().filter(|_| self.asks_for(EdgeType::Calls));
        let names: FxHashSet<_> = named.map(|origin| &origin.name).collect();
        names.iter().map(|name| graph.count_unresolved_named(name) as u32).sum()
    }

    fn unfiltered(&self) -> Miss {
        let detour = Detour { direction: self.direction, edge_types: self.asked.to_vec() };
        Miss { reason: MissReason::Filtered, detour: Some(detour) }
    }

    /// That a function calls others is no reason why nothing calls it, unless edges were mixed up.
    fn miss(&self, walk: &Walk, paths: &[EdgePath], findings: Option<&Findings>) -> Miss {
        let miss = walk.miss(self.direction, paths);
        let is_meant = self.by_kind || findings.is_some_and(|findings| !findings.is_empty());
        match miss.reason {
            MissReason::WrongDirection | MissReason::WrongKind if is_meant => {
                Miss { reason: MissReason::NoEdges, detour: None }
            }
            _ => miss,
        }
    }
}

/// Whatever else has their names, only tables and settings are read and written. A model stands
/// for its table.
fn data_named(graph: &Graph, call: &Call, ids: &[String]) -> Outcome<Vec<Arc<Node>>> {
    let mut all = Vec::new();
    for id in ids {
        let mut found = data::named(**graph, id);
        if found.is_empty() {
            for node in resolve::each(graph, call, std::slice::from_ref(id))? {
                let tables = data::tables_of(**graph, node.id);
                found.extend(if tables.is_empty() { vec![node] } else { tables });
            }
        }
        all.extend(found);
    }
    Ok(all)
}

/// Gathers the arrivals that differ only by line. Direct ones come first, and tests last.
fn in_reading_order<'a>(graph: &Graph, arrivals: &'a mut [Arrival]) -> Vec<&'a [Arrival]> {
    let way = |it: &Arrival| (it.edge.from, it.edge.edge_type, it.edge.to, it.node);
    arrivals.sort_by_key(|it| (way(it), it.edge.line, it.indirect));
    let mut results: Vec<_> = arrivals.chunk_by(|a, b| way(a) == way(b)).collect();
    results.sort_by_cached_key(|same| {
        let Arrival { node, edge, indirect, .. } = same[0];
        (graph.is_test(node), indirect, edge.edge_type, graph.path(edge.from.file()), edge.line)
    });
    results
}
