//! The flow from one node, as a tree.
//!
//! The graph is explored cheapest first, where a step costs more the further it is from the start
//! or the more it looks like plumbing. [`choice`](super::choice) then decides what is shown.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use roadsign_model::{
    Call, DEFAULT_BUDGET, Edge, EdgeType, Fold, NodeId, NodeKind, Strategy, SymbolKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::choice::Choice;
use super::{Branch, LeftOut, hops, noise};
use crate::dispatch::is_super_call;
use crate::graph::{Graph, NodeExt};
use crate::narrowing::Narrowing;
use crate::page;

/// How many calls deep a flow goes unless the call says, or has a large budget.
const USUAL_DEPTH: u32 = 12;
/// How many nodes are opened for each one that can be shown, in search of effects.
const OPENED_PER_SHOWN: usize = 6;
/// A method with more implementations than this is an extension point, not a step of one flow.
pub const FEW_IMPLEMENTATIONS: usize = 4;
/// Below this cost a step is worth its line even when the flow is long.
pub const WORTH_A_LINE: u32 = 8;

pub struct Step {
    pub node: NodeId,
    pub edge: Option<Edge>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// How many calls lie between it and the start.
    calls: u32,
    pub cost: u32,
    /// Whether it is a call of an accessor or a logger.
    pub is_noise: bool,
    /// Whether it lies below a constructor, which mostly sets up what runs at other times.
    pub is_setup: bool,
    narrowing: Narrowing,
}

impl Step {
    /// Two steps with the same key lead to the same steps.
    pub fn key(&self) -> (NodeId, Narrowing) {
        (self.node, self.narrowing)
    }
}

pub struct Flow<'a> {
    pub graph: &'a Graph<'a>,
    /// Each step comes after the one above it.
    pub steps: Vec<Step>,
    /// The one step at which each node is opened.
    pub opened: FxHashMap<(NodeId, Narrowing), usize>,
    /// Whether the call has raised its budget, and so wants what is usually folded too.
    pub wants_everything: bool,
}

/// The tree in source order, and what is left out of it.
pub fn from(
    graph: &Graph,
    call: &Call,
    start: NodeId,
    depth: Option<u32>,
) -> (Vec<Branch>, LeftOut) {
    let root = Step {
        node: start,
        edge: None,
        parent: None,
        children: vec![],
        calls: 0,
        cost: 0,
        is_noise: false,
        is_setup: false,
        narrowing: Narrowing::default().at(graph, start),
    };
    let wants_everything = call.budget.is_some_and(|budget| budget > DEFAULT_BUDGET);
    let mut flow =
        Flow { graph, steps: vec![root], opened: FxHashMap::default(), wants_everything };
    let room = page::room(call);
    flow.explore(
        depth.unwrap_or(USUAL_DEPTH.max((room / 50) as u32)),
        room.saturating_mul(OPENED_PER_SHOWN),
    );
    let mut choice = Choice::new(&flow, call, depth.is_some());

    let (mut tree, mut left_out, mut stack) = (Vec::new(), LeftOut::default(), vec![(0, 0)]);
    while let Some((at, depth)) = stack.pop() {
        let step = &flow.steps[at];
        let (mut shown, hidden): (Vec<_>, Vec<_>) =
            step.children.iter().partition(|&&it| choice.kept[it]);
        flow.order_within_lines(&mut shown);
        let noise = hidden.iter().filter(|&&it| flow.steps[it].is_noise).count();
        let helpers =
            hidden.iter().filter(|&&it| !flow.steps[it].is_noise && choice.is_helper(it)).count();
        left_out.noise += noise as u32;
        left_out.helpers += helpers as u32;
        let (fold, more) = flow.fold(at, hidden.len() - noise - helpers, &choice.kept);
        let (effect, lost) = choice.notes(at);
        tree.push(Branch { node: step.node, depth, edge: step.edge, fold, more, effect, lost });
        stack.extend(shown.into_iter().rev().map(|child| (child, depth + 1)));
    }
    left_out.effects = choice.effects_left_out();
    (tree, left_out)
}

impl Flow<'_> {
    fn explore(&mut self, depth: u32, most_opened: usize) {
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((_, at))) = queue.pop()
            && self.opened.len() < most_opened
        {
            let Step { node, calls, cost, .. } = self.steps[at];
            let at_limit = calls >= depth && node.kind() == NodeKind::Symbol;
            if at_limit || self.opened.contains_key(&self.steps[at].key()) {
                continue;
            }
            self.opened.insert(self.steps[at].key(), at);
            let hops = self.hops(at);
            let is_setup = self.steps[at].is_setup
                || at > 0
                    && self
                        .graph
                        .node(node)
                        .is_some_and(|it| it.is(|kind| kind == SymbolKind::Constructor));
            let implementations =
                hops.iter().filter(|it| it.1.edge_type == EdgeType::Overrides).count();
            for (node, edge, narrowing) in hops {
                let is_call = matches!(edge.edge_type, EdgeType::Calls | EdgeType::References);
                let (child, is_noise) = (self.steps.len(), self.is_noise(node, &edge));
                let cost = cost + self.cost(node, &edge, implementations, narrowing);
                let calls = calls + u32::from(is_call);
                let (edge, parent) = (Some(edge), Some(at));
                self.steps.push(Step {
                    node,
                    edge,
                    parent,
                    children: vec![],
                    calls,
                    cost,
                    is_noise,
                    is_setup,
                    narrowing,
                });
                self.steps[at].children.push(child);
                if !is_noise || self.wants_everything {
                    queue.push(Reverse((cost, child)));
                }
            }
        }
    }

    fn is_noise(&self, node: NodeId, edge: &Edge) -> bool {
        matches!(edge.edge_type, EdgeType::Calls | EdgeType::References)
            && noise::is_noise(self.graph, node)
    }

    /// Where a step leads: each node once for each class that it is called on.
    fn hops(&self, at: usize) -> Vec<(NodeId, Edge, Narrowing)> {
        let Step { node, edge, narrowing, parent, .. } = self.steps[at];
        let mut hops = hops::onward(self.graph, node);
        if edge.is_none_or(|edge| edge.edge_type == EdgeType::Exposes) {
            hops.extend(hops::entries(self.graph, node));
        }
        let dispatches = hops.iter().any(|(_, edge)| edge.edge_type == EdgeType::Overrides);
        if dispatches && edge.is_some_and(|edge| is_super_call(self.graph, &edge)) {
            hops.retain(|(_, edge)| edge.edge_type != EdgeType::Overrides);
        }
        self.drop_queued_calls(&mut hops);
        let writes = hops.iter().filter(|(_, edge)| edge.edge_type == EdgeType::Writes);
        let written: FxHashSet<_> = writes.map(|&(table, _)| table).collect();
        hops.retain(|(far, edge)| edge.edge_type != EdgeType::Reads || !written.contains(far));
        let caller = parent.map(|parent| self.steps[parent].node);
        let taken =
            |(far, edge)| Some((far, edge, narrowing.after(self.graph, caller, far, &edge)?));
        let mut seen = FxHashSet::default();
        hops.into_iter()
            .filter_map(taken)
            .filter(|&(far, _, after)| seen.insert((far, after)))
            .collect()
    }

    /// `task.delay()` names its task as well as sending to it, and that is one step, not two.
    fn drop_queued_calls(&self, hops: &mut Vec<(NodeId, Edge)>) {
        let mut queued = FxHashSet::default();
        for &(producer, edge) in hops.iter().filter(|(far, _)| far.kind() == NodeKind::Producer) {
            let routes = hops::onward(self.graph, producer).into_iter();
            let tasks = routes.flat_map(|(route, _)| hops::onward(self.graph, route));
            queued.extend(tasks.map(|(task, _)| (task, edge.line)));
        }
        hops.retain(|&(far, edge)| !queued.contains(&(far, edge.line)));
    }

    /// Edges have no column, so the calls of one line are put in order by finding their names in it.
    fn order_within_lines(&self, steps: &mut [usize]) {
        let place = |at: usize| self.steps[at].edge.map(|edge| (edge.from, edge.line));
        let column = |&at: &usize| {
            let (from, line) = place(at)?;
            let name = self.graph.node(self.steps[at].node)?.name.clone();
            self.graph.text(from.file()).line(line).find(&name).map(Reverse)
        };
        for same_line in steps.chunk_by_mut(|&a, &b| place(a) == place(b)).filter(|it| it.len() > 1)
        {
            same_line.sort_by_cached_key(|at| Reverse(column(at)));
        }
    }

    fn cost(&self, node: NodeId, edge: &Edge, implementations: usize, narrowing: Narrowing) -> u32 {
        // What a route's own type implements is its work, however many others call it.
        let is_utility = || {
            noise::is_utility(self.graph, node)
                && (narrowing.is_open() || !self.graph.types_in(node).contains(EdgeType::Overrides))
        };
        match edge.edge_type {
            EdgeType::Overrides if implementations > FEW_IMPLEMENTATIONS => 2 * WORTH_A_LINE,
            EdgeType::Calls | EdgeType::References if is_utility() => 5,
            EdgeType::Calls | EdgeType::Declares => 2,
            EdgeType::References | EdgeType::Reads => 3,
            EdgeType::Writes if edge.strategy == Strategy::Cascade => 2 * WORTH_A_LINE,
            _ => 0,
        }
    }

    /// Why not all that a step leads to is shown below it, and how many steps are not.
    fn fold(&self, at: usize, hidden: usize, kept: &[bool]) -> (Option<Fold>, u32) {
        let step = &self.steps[at];
        let mut above = std::iter::successors(step.parent, |&parent| self.steps[parent].parent);
        if above.any(|parent| self.steps[parent].node == step.node) {
            return (Some(Fold::Cycle), 0);
        }
        let more = match self.opened.get(&step.key()) {
            Some(&opened) if opened == at => hidden,
            Some(&opened) if self.steps[opened].children.iter().any(|&child| kept[child]) => {
                return (Some(Fold::Repeat), 0);
            }
            _ => self.hops(at).iter().filter(|(far, edge, _)| !self.is_noise(*far, edge)).count(),
        };
        ((more > 0).then_some(Fold::More), more as u32)
    }
}
