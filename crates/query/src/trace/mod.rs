//! `trace`: the flow from a node, or the shortest paths between two, as a tree in source order.

pub mod bulk;
mod choice;
mod flow;
mod hops;
mod noise;
mod paths;
mod work;

use roadsign_model::{
    Body, Call, Edge, EdgeType, Fold, NodeId, Payload, Quote, Trace, TraceStep, UnresolvedReason,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph::Graph;
use crate::{Outcome, page, resolve};

/// One line of a tree, before it is looked up.
struct Branch {
    node: NodeId,
    depth: u32,
    /// The edge from the line above it.
    edge: Option<Edge>,
    fold: Option<Fold>,
    more: u32,
    /// The line at which it changes something through a library.
    effect: Option<u32>,
    /// The lines at which the trail is lost.
    lost: Vec<u32>,
}

/// What a flow leaves out.
#[derive(Default)]
struct LeftOut {
    noise: u32,
    helpers: u32,
    effects: u32,
}

pub fn answer(
    graph: &Graph,
    call: &Call,
    from: &str,
    to: Option<&str>,
    depth: Option<u32>,
) -> Outcome {
    let from = resolve::one(graph, call, from)?;
    let to = to.map(|to| resolve::one(graph, call, to)).transpose()?;
    let (tree, left_out) = match &to {
        Some(to) => (paths::shortest(graph, from.id, to.id, depth), LeftOut::default()),
        None => flow::from(graph, call, from.id, depth),
    };
    let mut seen = FxHashSet::default();
    let services = tree.iter().filter_map(|branch| graph.service(branch.node));
    let shown = page::of(call, &tree);
    let trace = Trace {
        from: graph.node_ref(&from),
        results: shown.iter().filter_map(|branch| step(graph, branch)).collect(),
        services: services.filter(|&service| seen.insert(service)).map(str::to_owned).collect(),
        folded: left_out.noise,
        helpers: left_out.helpers,
        effects_left_out: left_out.effects,
        unresolved_calls: if to.is_none() { unresolved_calls(graph, shown) } else { 0 },
        reverse_path: tree.is_empty()
            && to
                .as_ref()
                .is_some_and(|to| !paths::shortest(graph, to.id, from.id, depth).is_empty()),
        to: to.map(|to| graph.node_ref(&to)),
    };
    Ok(Payload::new(call.clone(), Body::Trace(Box::new(trace)), tree.len()))
}

fn step(graph: &Graph, branch: &Branch) -> Option<TraceStep> {
    let node = graph.node(branch.node)?;
    let source = match branch.edge {
        Some(Edge {
            edge_type: EdgeType::Calls | EdgeType::References | EdgeType::Reads | EdgeType::Writes,
            from,
            line,
            ..
        }) => graph.quote(from.file(), line),
        _ => graph.place(&node).source,
    };
    let quote = |&line: &u32| Quote { line, source: graph.quote(node.id.file(), line) };
    Some(TraceStep {
        node: graph.short_ref(&node),
        depth: branch.depth,
        edge: branch.edge.map(|edge| graph.edge_ref(edge)),
        source,
        fold: branch.fold,
        more: branch.more,
        effect: branch.effect.as_ref().map(quote),
        lost: branch.lost.iter().map(quote).collect(),
    })
}

/// How many calls in the open steps could lead further into the repository.
fn unresolved_calls(graph: &Graph, branches: &[Branch]) -> u32 {
    let mut by_file: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    for branch in branches.iter().filter(|branch| branch.fold.is_none()) {
        by_file.entry(branch.node.file()).or_default().insert(branch.node);
    }
    let count = |(file, open): (_, FxHashSet<NodeId>)| {
        let sites = graph.unresolved_in(file).into_iter().filter(|it| open.contains(&it.owner));
        let may_be_ours = |name: &str| !graph.symbols_named(name).is_empty();
        sites
            .filter(|it| it.reason != UnresolvedReason::LibraryResult && may_be_ours(&it.name))
            .count()
    };
    by_file.into_iter().map(count).sum::<usize>() as u32
}
