//! The limits on work. They count steps and not time, so every run agrees.

use roadsign_link::FileId;
use roadsign_model::Problem;

use super::{Machine, Site, Value};

/// How many expressions one question may evaluate before the rest are unknown.
const MOST_STEPS: u32 = 20_000;
/// How many all questions about one file may, with an allowance for each spot that it has.
const MOST_WORK: u64 = 1_000_000;
const WORK_PER_SPOT: u64 = 500;
/// How deeply evaluations may nest.
const MOST_DEPTH: u32 = 400;

pub(super) struct Budget {
    /// The steps of this question.
    steps: u32,
    /// The steps of all questions, and how many there may be.
    work: u64,
    most_work: u64,
    depth: u32,
    /// The places that a limit left unfinished.
    cut: Vec<Site>,
}

impl Budget {
    pub fn new(spots: usize) -> Self {
        let most_work = MOST_WORK + spots as u64 * WORK_PER_SPOT;
        Self { steps: 0, work: 0, most_work, depth: 0, cut: Vec::new() }
    }

    pub fn start_a_question(&mut self) {
        self.steps = 0;
    }
}

impl<'a> Machine<'a> {
    /// How many steps it has taken, its searches for callers included.
    pub fn work(&self) -> u64 {
        self.budget.work + self.code.search_steps()
    }

    pub fn is_exhausted(&self) -> bool {
        self.work() >= self.budget.most_work
    }

    /// Whether the rest of this question will be unknown.
    pub fn is_cut_short(&self) -> bool {
        self.budget.steps >= MOST_STEPS || self.is_exhausted()
    }

    pub fn note_cut(&mut self, site: Site) {
        if self.budget.cut.last() != Some(&site) {
            self.budget.cut.push(site);
        }
    }

    /// What the limits left unfinished in `file`: some places, or the whole file.
    pub fn unfinished(&mut self, file: FileId) -> Vec<Problem> {
        let facts = self.code.facts(file);
        let cut = self.budget.cut.iter().filter(|it| it.file == file);
        let mut lines: Vec<_> = cut.map(|it| Some(facts.line(it.expr))).collect();
        lines.sort_unstable();
        lines.dedup();
        if self.is_exhausted() {
            lines = vec![None];
        }
        let message = "too intricate to follow in full: a URL or topic may stay unknown";
        lines.into_iter().map(|line| Problem { line, message: message.to_owned() }).collect()
    }

    /// Runs `work` one step further, unless the question has taken too many.
    pub(super) fn step(&mut self, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        if self.is_cut_short() || self.budget.depth >= MOST_DEPTH {
            return Value::UNKNOWN;
        }
        self.budget.steps += 1;
        self.budget.work += 1;
        self.budget.depth += 1;
        let value = work(self);
        self.budget.depth -= 1;
        value
    }
}
