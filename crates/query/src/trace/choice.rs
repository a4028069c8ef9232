//! Decides which steps of a flow are shown.
//!
//! The reader wants to know where a flow goes and what it does to the world. So the room goes first
//! to the paths that end at a request, a message or a write, the nearest first, and what is left to
//! the other calls. Data constructors, errors and utilities with no effect are only counted.

use roadsign_model::{Call, EdgeType, NodeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{FEW_IMPLEMENTATIONS, Flow, Step, WORTH_A_LINE};
use super::{noise, work};

/// What the heading, the counts and the signs print in.
const FRAME_BYTES: usize = 420;
/// What a row prints in beside its path, its name and its indent, and what a quoted line does.
const ROW_BYTES: usize = 24;
const QUOTE_BYTES: usize = 80;
const MOST_INDENT: usize = 16;
/// The most lines of one step at which a lost trail is shown.
const MOST_LOST: usize = 2;
/// How many handlers have their write shown before any other crossing is.
const MOST_MAINLINES: usize = 2;

fn is_handler(step: &Step) -> bool {
    step.edge.is_some_and(|it| it.edge_type == EdgeType::Exposes)
}

pub struct Choice<'a> {
    flow: &'a Flow<'a>,
    pub kept: Vec<bool>,
    /// For each step, the line at which it writes through a library.
    writes: Vec<Option<u32>>,
    /// For each step, whether an effect lies at it or below it.
    leads_to_effect: Vec<bool>,
    lost: FxHashMap<usize, Vec<u32>>,
    files: FxHashSet<roadsign_model::FileKey>,
    /// How many more bytes may be spent.
    left: usize,
}

impl<'a> Choice<'a> {
    pub fn new(flow: &'a Flow<'a>, call: &Call, wants_depth: bool) -> Self {
        let aim = if wants_depth { call.budget_bytes() } else { call.aim_bytes() };
        let spare = (call.budget_bytes() - aim).min(aim / 3);
        let steps = &flow.steps;
        let writes = (0..steps.len()).map(|at| {
            let node = flow
                .graph
                .node(steps[at].node)
                .filter(|_| flow.opened.get(&steps[at].key()) == Some(&at));
            work::effect(flow.graph, &*node?)
        });
        let mut choice = Self {
            flow,
            kept: vec![false; steps.len()],
            writes: writes.collect(),
            leads_to_effect: vec![false; steps.len()],
            lost: FxHashMap::default(),
            files: FxHashSet::default(),
            left: aim.saturating_sub(FRAME_BYTES),
        };
        for (at, step) in steps.iter().enumerate().rev() {
            choice.leads_to_effect[at] =
                choice.is_effect(at) || step.children.iter().any(|&it| choice.leads_to_effect[it]);
        }
        choice.choose(spare, wants_depth);
        choice
    }

    fn choose(&mut self, spare: usize, wants_depth: bool) {
        let (flow, steps) = (self.flow, &self.flow.steps);
        let mut by_cost: Vec<_> = (0..steps.len()).collect();
        by_cost.sort_by_key(|&at| (steps[at].is_setup, steps[at].cost));
        let those = |test: &dyn Fn(usize) -> bool| -> Vec<usize> {
            by_cost.iter().copied().filter(|&at| test(at)).collect()
        };
        // What the start or any handler calls directly says what it is for.
        let is_first = |at: usize| {
            !steps[at].is_setup
                && steps[at].parent.is_none_or(|it| steps[it].cost == 0 || is_handler(&steps[it]))
        };
        // What a constructor sets up is shown only where the flow does nothing else.
        let has_work = (0..steps.len()).any(|at| self.is_effect(at) && !steps[at].is_setup);
        let is_aside = |at: usize| has_work && steps[at].is_setup;
        let is_near = |at: usize| steps[at].cost <= WORTH_A_LINE;
        let is_plain = |at: usize| !steps[at].is_noise && !self.is_helper(at);
        let crosses = |at: usize| {
            !matches!(steps[at].node.kind(), NodeKind::Symbol | NodeKind::Table)
                && !steps[at].is_setup
        };
        let nearest = those(&|at| self.is_effect(at) && is_near(at) && !is_aside(at));
        let crossings = those(&crosses);
        let first_writes = self.first_writes(&by_cost);
        let turns = [
            first_writes.iter().map(|&(_, at)| at).collect(),
            those(&|at| is_first(at) && is_plain(at)),
            those(&|at| self.is_effect(at) && !is_aside(at)),
            those(&|at| is_plain(at) && (wants_depth || is_near(at) && !is_aside(at))),
        ];
        // A flow with no effect, such as a library's, is all detail.
        let has_effect = self.leads_to_effect[0];
        let rest = those(&|at| flow.wants_everything || !has_effect && is_plain(at));
        self.keep(0, usize::MAX);
        // Where the flow goes is the answer, so it may take more than the aim.
        self.left += spare;
        let nearest_handlers = first_writes.iter().take_while(|it| it.0 == first_writes[0].0);
        let mainline = nearest_handlers.take(MOST_MAINLINES).map(|&(_, at)| at);
        mainline.chain(nearest).chain(crossings).for_each(|at| self.keep(at, self.left));
        self.left = self.left.saturating_sub(spare);
        for at in turns.into_iter().flatten().chain(rest) {
            self.keep(at, self.left);
        }
    }

    /// The nearest write of each handler, which says what it is for, with that handler's cost.
    fn first_writes(&self, by_cost: &[usize]) -> Vec<(u32, usize)> {
        let (steps, mut seen) = (&self.flow.steps, FxHashSet::default());
        let with_handler = |at: usize| {
            let mut above = std::iter::successors(Some(at), |&step| steps[step].parent);
            let handler = above.find(|&step| is_handler(&steps[step]))?;
            seen.insert(handler).then_some((steps[handler].cost, at))
        };
        let is_write = |at: usize| {
            self.writes[at].is_some()
                || steps[at].edge.is_some_and(|it| it.edge_type == EdgeType::Writes)
        };
        let writes = by_cost.iter().filter(|&&at| is_write(at) && !steps[at].is_setup);
        let mut all: Vec<_> = writes.copied().filter_map(with_handler).collect();
        all.sort_by_key(|&(cost, _)| cost);
        all
    }

    fn is_effect(&self, at: usize) -> bool {
        let step = &self.flow.steps[at];
        let only_reads = step.edge.is_none_or(|edge| edge.edge_type == EdgeType::Reads);
        step.node.kind() != NodeKind::Symbol && !only_reads || self.writes[at].is_some()
    }

    /// Whether a step only makes a value or an error, or is a utility, and leads to no effect.
    pub fn is_helper(&self, at: usize) -> bool {
        let (graph, step) = (self.flow.graph, &self.flow.steps[at]);
        let is_call = step
            .edge
            .is_some_and(|it| matches!(it.edge_type, EdgeType::Calls | EdgeType::References));
        let opened = self.flow.opened.get(&step.key()).copied();
        is_call
            && !opened.is_some_and(|opened| self.leads_to_effect[opened])
            && (graph.node(step.node).is_some_and(|node| {
                noise::only_constructs(&node) || self.leads_to_effect[0] && node.generated
            }) || self.leads_to_effect[0] && noise::is_utility(graph, step.node))
    }

    /// Shows a step, the way to it and what it only hands over to, if they take at most `room` bytes.
    fn keep(&mut self, at: usize, room: usize) {
        let steps = &self.flow.steps;
        if self.kept[at] || room < ROW_BYTES {
            return;
        }
        let above = std::iter::successors(Some(at), |&step| steps[step].parent);
        let mut new: Vec<_> = above.take_while(|&step| !self.kept[step]).collect();
        let mut next = Vec::from([at]);
        while let Some(step) = next.pop() {
            // A request's handler and an interface's implementation are what does the work.
            let is_handover = |&it: &usize| steps[it].cost == steps[step].cost;
            let onward: Vec<_> = steps[step].children.iter().copied().filter(is_handover).collect();
            if onward.len() <= FEW_IMPLEMENTATIONS {
                new.extend(&onward);
                next.extend(onward);
            }
        }
        let mut files = FxHashSet::default();
        let size = |&step: &usize| {
            let file = steps[step].node.file();
            self.size(step, !self.files.contains(&file) && files.insert(file))
        };
        let size: usize = new.iter().map(size).sum();
        if size <= room {
            self.files.extend(files);
            self.left = self.left.saturating_sub(size);
            for step in new {
                self.kept[step] = true;
                self.note_lost(step);
            }
        }
    }

    /// About how many bytes a step prints in. A long flow quotes only its effects.
    fn size(&self, at: usize, is_new_file: bool) -> usize {
        let (graph, step) = (self.flow.graph, &self.flow.steps[at]);
        let path = graph.path(step.node.file());
        let path = if is_new_file { &path } else { path.rsplit('/').next().unwrap_or(&path) };
        let is_quoted =
            matches!(step.node.kind(), NodeKind::Client | NodeKind::Producer | NodeKind::Table);
        let quotes = usize::from(is_quoted) + usize::from(self.writes[at].is_some());
        let name = graph.named(step.node).map_or(0, |named| named.name.len());
        let above = std::iter::successors(step.parent, |&it| self.flow.steps[it].parent);
        ROW_BYTES + above.take(MOST_INDENT).count() + path.len() + name + quotes * QUOTE_BYTES
    }

    fn note_lost(&mut self, at: usize) {
        let (graph, node) = (self.flow.graph, self.flow.steps[at].node);
        let Some(node) = graph
            .node(node)
            .filter(|_| self.flow.opened.get(&self.flow.steps[at].key()) == Some(&at))
        else {
            return;
        };
        let mut lost = work::lost(graph, &node);
        lost.retain(|&line| Some(line) != self.writes[at]);
        if !self.flow.wants_everything {
            lost.truncate(MOST_LOST);
        }
        self.left = self.left.saturating_sub(lost.len() * QUOTE_BYTES);
        self.lost.insert(at, lost);
    }

    /// The line of a shown step's write, and those at which it loses the trail.
    pub fn notes(&mut self, at: usize) -> (Option<u32>, Vec<u32>) {
        (self.writes[at], self.lost.remove(&at).unwrap_or_default())
    }

    /// How many requests, messages and writes are not shown.
    pub fn effects_left_out(&self) -> u32 {
        let steps = &self.flow.steps;
        let is_left_out = |&at: &usize| {
            !self.kept[at] && self.is_effect(at) && steps[at].node.kind() != NodeKind::Route
        };
        (0..steps.len()).filter(is_left_out).count() as u32
    }
}
