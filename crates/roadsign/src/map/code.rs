//! The nodes and edges, in forms that stay small and quick to parse with a million of them.

use std::collections::BTreeMap;

use roadsign_model::{Confidence, Detail, EdgeType, NodeId, PossibleReason};
use roadsign_query::Bulk;
use serde::Serialize;

use super::catalog::{Catalog, symbol_kind};
use super::packages::is_dependency;
use super::shown;

/// How many possible callers, and how many callers by dispatch, are kept for one symbol.
const MOST_UNSURE: usize = 25;

/// Id, name, kind, first line with any doc, line of the name, last line, parent, and whether a test.
#[derive(Serialize)]
pub(super) struct NodeRow(NodeId, String, &'static str, u32, u32, u32, Option<usize>, bool);

/// A column for each field. `DECLARES` is a node's parent, and a sender's edges are its reach.
#[derive(Default, Serialize)]
pub(super) struct Edges {
    types: &'static [&'static str],
    from: Vec<usize>,
    to: Vec<usize>,
    line: Vec<u32>,
    /// Four times the position in `types`, plus 2 if it makes a dependency and 1 if it is fuzzy.
    code: Vec<u8>,
}

/// The first of a list, and how many it had.
#[derive(Serialize)]
pub(super) struct Sample<T> {
    pub first: Vec<T>,
    total: usize,
    /// How many more candidates were not looked at.
    unjudged: usize,
}

/// A file, a line, and why it is no edge.
pub(super) type PossibleLine = (usize, u32, PossibleReason);
/// A caller, its line, and the symbol that it names.
pub(super) type IndirectCall = (usize, u32, usize);

pub(super) fn graph(catalog: &Catalog) -> (Vec<NodeRow>, Edges) {
    let mut parents = vec![None; catalog.nodes.len()];
    let mut edges = Edges { types: EdgeType::WORDS, ..Edges::default() };
    catalog.each_edge(|from, to, edge| match edge.edge_type {
        // Of a module and a type that both declare a method, the type is its parent.
        EdgeType::Declares if edge.from == NodeId::module(edge.from.file()) => {
            parents[to].get_or_insert(from);
        }
        EdgeType::Declares => parents[to] = Some(from),
        EdgeType::HttpCalls | EdgeType::AsyncCalls => {}
        edge_type => {
            let is_fuzzy = edge.confidence == Confidence::Fuzzy;
            edges.from.push(from);
            edges.to.push(to);
            edges.line.push(edge.line);
            edges.code.push(4 * edge_type as u8 + 2 * is_dependency(edge) as u8 + is_fuzzy as u8);
        }
    });
    let row = |(at, parent): (usize, Option<usize>)| {
        let node = &catalog.nodes[at];
        let (kind, first) = match &node.detail {
            Detail::Symbol(it) => {
                (it.kind.as_str(), it.first_line.min(it.doc.map_or(node.line, |doc| doc.first)))
            }
            _ => (node.id.kind().as_str(), node.line),
        };
        let (name, test) = (shown(&node.name), catalog.is_test(at));
        NodeRow(node.id, name, kind, first, node.line, node.end_line, parent, test)
    };
    (parents.into_iter().enumerate().map(row).collect(), edges)
}

/// The possible callers of each function and type that has any.
pub(super) fn possible(catalog: &Catalog, bulk: &Bulk) -> BTreeMap<usize, Sample<PossibleLine>> {
    let mut symbols = catalog.nodes.clone();
    symbols.retain(|node| symbol_kind(node).is_some_and(|it| it.is_callable() || it.is_type()));
    let mut all = BTreeMap::new();
    bulk.possible_callers(&symbols, |symbol, found| {
        let placed = |(file, line, reason)| Some((catalog.file_position(file)?, line, reason));
        let sample = Sample::of(found.lines.into_iter().filter_map(placed), found.unjudged);
        all.extend(catalog.position(symbol).zip(sample));
    });
    all
}

/// The calls that run each symbol without naming it, those in tests last.
pub(super) fn indirect(catalog: &Catalog, bulk: &Bulk) -> BTreeMap<usize, Sample<IndirectCall>> {
    let calls_of = |symbol| {
        let calls = bulk.indirect_calls(symbol).into_iter();
        let mut calls: Vec<_> = calls
            .filter_map(|it| Some((catalog.position(it.from)?, it.line, catalog.position(it.to)?)))
            .collect();
        calls.sort_by_cached_key(|&call| (catalog.is_test(call.0), call));
        Sample::of(calls.into_iter(), 0)
    };
    let nodes = catalog.nodes.iter().enumerate();
    nodes.filter_map(|(at, node)| Some((at, calls_of(node.id)?))).collect()
}

impl<T> Sample<T> {
    /// None where there is nothing to say.
    fn of(mut items: impl Iterator<Item = T>, unjudged: usize) -> Option<Self> {
        let first: Vec<_> = items.by_ref().take(MOST_UNSURE).collect();
        let total = first.len() + items.count();
        (total + unjudged > 0).then_some(Self { first, total, unjudged })
    }
}
