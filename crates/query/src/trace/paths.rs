//! The shortest paths between two nodes.
//!
//! The graph is explored from both ends, always at the smaller frontier, until the two meet. The
//! paths are then read off what was explored.

use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeRef, Reversed};
use roadsign_model::{Edge, EdgeType, Fold, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Branch, hops};
use crate::graph::Graph;

/// All shortest paths as one tree, which is empty if there is none within `depth` calls.
pub fn shortest(graph: &Graph, from: NodeId, to: NodeId, depth: Option<u32>) -> Vec<Branch> {
    let mut explored = Explored::default();
    let (start, end) = (explored.index(from), explored.index(to));
    if !explored.meet(graph, from, to) {
        return Vec::new();
    }
    let from_start = dijkstra(&explored.graph, start, None, |_| 1);
    let to_end = dijkstra(Reversed(&explored.graph), end, None, |_| 1);
    let Some(&length) = from_start.get(&end) else { return Vec::new() };

    let (mut tree, mut opened, mut stack) =
        (Vec::new(), FxHashSet::default(), vec![(start, 0, None)]);
    while let Some((at, level, edge)) = stack.pop() {
        let fold = (at != end && !opened.insert(at)).then_some(Fold::Repeat);
        let (node, lost) = (explored.graph[at], Vec::new());
        tree.push(Branch { node, depth: level, edge, fold, more: 0, effect: None, lost });
        let nearer = |hop: &_| {
            to_end.get(&EdgeRef::target(hop)).map(|rest| level + 1 + rest) == Some(length)
        };
        let mut onward: Vec<_> = explored.graph.edges(at).filter(nearer).collect();
        onward.sort_by_key(|hop| (hop.weight().line, *hop.weight()));
        let mut seen = FxHashSet::default();
        onward.retain(|hop| fold.is_none() && seen.insert(hop.target()));
        stack.extend(onward.iter().rev().map(|hop| (hop.target(), level + 1, Some(*hop.weight()))));
    }
    let first_path = tree.iter().take(length as usize + 1).filter_map(|branch| branch.edge);
    let calls = first_path.filter(|edge| edge.edge_type == EdgeType::Calls).count();
    if depth.is_some_and(|depth| calls > depth as usize) { Vec::new() } else { tree }
}

/// The hops found so far, each pointing the way that control goes.
#[derive(Default)]
struct Explored {
    graph: DiGraph<NodeId, Edge>,
    indices: FxHashMap<NodeId, NodeIndex>,
}

/// What the search from one end has reached.
struct Side {
    seen: FxHashSet<NodeId>,
    frontier: Vec<NodeId>,
}

impl Explored {
    fn index(&mut self, id: NodeId) -> NodeIndex {
        *self.indices.entry(id).or_insert_with(|| self.graph.add_node(id))
    }

    fn add(&mut self, from: NodeId, to: NodeId, edge: Edge) {
        let (from, to) = (self.index(from), self.index(to));
        self.graph.add_edge(from, to, edge);
    }

    /// Explores until both sides have reached one node. A type or module stands for its methods.
    fn meet(&mut self, graph: &Graph, from: NodeId, to: NodeId) -> bool {
        let (starts, ends) = (hops::entries(graph, from), hops::entries(graph, to));
        starts.iter().for_each(|&(member, edge)| self.add(from, member, edge));
        ends.iter().for_each(|&(member, edge)| self.add(member, to, edge));
        let side = |end, members: Vec<(NodeId, Edge)>| {
            let frontier: Vec<_> = members.into_iter().map(|it| it.0).chain([end]).collect();
            Side { seen: frontier.iter().copied().collect(), frontier }
        };
        let (mut ahead, mut behind) = (side(from, starts), side(to, ends));
        let mut met = !ahead.seen.is_disjoint(&behind.seen);
        while !met && !ahead.frontier.is_empty() && !behind.frontier.is_empty() {
            let goes_on = ahead.frontier.len() <= behind.frontier.len();
            let (near, far) = if goes_on { (&mut ahead, &behind) } else { (&mut behind, &ahead) };
            for id in std::mem::take(&mut near.frontier) {
                let hops =
                    if goes_on { hops::onward(graph, id) } else { hops::backward(graph, id) };
                for (next, edge) in hops {
                    if goes_on {
                        self.add(id, next, edge)
                    } else {
                        self.add(next, id, edge)
                    }
                    met |= far.seen.contains(&next);
                    near.frontier.extend(near.seen.insert(next).then_some(next));
                }
            }
        }
        met
    }
}
