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
use crate::narrowing::Narrowing;

/// How often the search is repeated without the hops that turned out to be impossible.
const MOST_SEARCHES: usize = 8;

/// A place on a path: its node, the node before it, and what narrows dispatch there.
type State = (NodeIndex, Option<NodeId>, Narrowing);

/// All shortest paths as one tree, which is empty if there is none within `depth` calls.
pub fn shortest(graph: &Graph, from: NodeId, to: NodeId, depth: Option<u32>) -> Vec<Branch> {
    let mut barred = FxHashSet::default();
    for _ in 0..MOST_SEARCHES {
        let mut explored = Explored { barred, ..Explored::default() };
        let (start, end) = (explored.index(from), explored.index(to));
        if !explored.meet(graph, from, to) {
            break;
        }
        let to_end = dijkstra(Reversed(&explored.graph), end, None, |_| 1);
        let (known, impossible) = Default::default();
        let mut paths = Paths {
            graph,
            explored: &explored.graph,
            to_end: to_end.into_iter().collect(),
            known,
            impossible,
        };
        let tree = paths.tree((start, None, Narrowing::default().at(graph, from)));
        if !tree.is_empty() || paths.impossible.is_empty() {
            let first_path = tree.iter().zip(0..).take_while(|(it, level)| it.depth == *level);
            let calls = first_path
                .filter_map(|(it, _)| it.edge)
                .filter(|it| it.edge_type == EdgeType::Calls);
            return if depth.is_some_and(|depth| calls.count() > depth as usize) {
                Vec::new()
            } else {
                tree
            };
        }
        barred = explored.barred.iter().copied().chain(paths.impossible).collect();
    }
    Vec::new()
}

/// The shortest paths among what was explored, less those that no request can take.
struct Paths<'a> {
    graph: &'a Graph<'a>,
    explored: &'a DiGraph<NodeId, Edge>,
    to_end: FxHashMap<NodeIndex, u32>,
    /// Whether each place that has been asked about leads to the end.
    known: FxHashMap<State, bool>,
    impossible: Vec<Edge>,
}

impl Paths<'_> {
    fn tree(&mut self, start: State) -> Vec<Branch> {
        let (mut tree, mut opened) = (Vec::new(), FxHashSet::default());
        let mut stack = Vec::from_iter(self.leads_to_the_end(start).then_some((start, 0, None)));
        while let Some((state @ (at, _, narrowing), level, edge)) = stack.pop() {
            let fold =
                (self.to_end[&at] > 0 && !opened.insert((at, narrowing))).then_some(Fold::Repeat);
            let (node, lost) = (self.explored[at], Vec::new());
            tree.push(Branch { node, depth: level, edge, fold, more: 0, effect: None, lost });
            let (mut onward, mut seen) = (self.onward(state), FxHashSet::default());
            onward.retain(|&(next, _)| {
                fold.is_none() && self.leads_to_the_end(next) && seen.insert(next.0)
            });
            stack
                .extend(onward.into_iter().rev().map(|(next, edge)| (next, level + 1, Some(edge))));
        }
        tree
    }

    /// The hops that get nearer to the end, in source order.
    fn onward(&mut self, (at, before, narrowing): State) -> Vec<(State, Edge)> {
        let mut all = Vec::new();
        for hop in self.explored.edges(at) {
            if self.to_end.get(&hop.target()).map(|rest| rest + 1) == self.to_end.get(&at).copied()
            {
                match narrowing.after(self.graph, before, self.explored[hop.target()], hop.weight())
                {
                    Some(after) => {
                        all.push(((hop.target(), Some(self.explored[at]), after), *hop.weight()))
                    }
                    None => self.impossible.push(*hop.weight()),
                }
            }
        }
        all.sort_by_key(|&(_, edge)| (edge.line, edge));
        all
    }

    /// A path may be thousands of calls long, so this keeps its own stack.
    fn leads_to_the_end(&mut self, start: State) -> bool {
        let mut stack = vec![start];
        while let Some(&state) = stack.last().filter(|_| !self.known.contains_key(&start)) {
            let rest = self.to_end.get(&state.0).copied();
            let onward = if rest.is_some() { self.onward(state) } else { Vec::new() };
            let leads =
                rest == Some(0) || onward.iter().any(|(it, _)| self.known.get(it) == Some(&true));
            match onward.iter().find(|(it, _)| !leads && !self.known.contains_key(it)) {
                Some(&(next, _)) => stack.push(next),
                None => _ = self.known.insert(stack.pop().unwrap_or(state), leads),
            }
        }
        self.known[&start]
    }
}

/// The hops found so far, each pointing the way that control goes.
#[derive(Default)]
struct Explored {
    graph: DiGraph<NodeId, Edge>,
    indices: FxHashMap<NodeId, NodeIndex>,
    barred: FxHashSet<Edge>,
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
                let mut hops =
                    if goes_on { hops::onward(graph, id) } else { hops::backward(graph, id) };
                hops.retain(|(_, edge)| !self.barred.contains(edge));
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
