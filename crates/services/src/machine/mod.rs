//! A bounded, lazy interpreter over facts: what is this expression, in this calling context?
//!
//! The evaluator of `roadsign-link` says what a name denotes and what type a value has. This adds
//! what depends on the caller: the strings, objects and functions that flow through arguments and
//! fields. A value that only a caller can supply is a hole that states its [`Need`], and whoever
//! asked may then make an [`Assumption`] and ask again.
//!
//! Invariant: nothing is run, and every question ends within [`MOST_STEPS`].

mod beans;
mod builtins;
mod callbacks;
mod calls;
mod decorators;
mod entries;
mod environment;
mod expressions;
mod frames;
mod guards;
mod instances;
mod library;
mod members;
mod names;
mod options;
mod pointers;
mod selectors;
mod slots;
mod strings;
mod text;
mod value;

use std::rc::Rc;
use std::sync::Arc;

pub(crate) use frames::{Assumption, Caller, Concrete};
pub(crate) use library::normalise;
use roadsign_facts::{Decl, Expr, FileFacts};
use roadsign_link::{DeclRef, Evaluator, FileId};
use roadsign_model::{Edge, Language, NodeId, Problem};
use rustc_hash::FxHashMap;
pub(crate) use text::Text;
use typed_arena::Arena;
pub(crate) use value::{
    Applied, Closure, Entries, Entry, Env, Frame, Hole, Instance, Lazy, Library, Need, Origin,
    Site, Value, positional,
};

use crate::memory::Trail;
use crate::mutations::Mutations;
use crate::rules::RuleSet;
use crate::world::World;

/// How many expressions one question may evaluate before the rest are unknown.
const MOST_STEPS: u32 = 20_000;
/// How many all questions about one file may, with an allowance for each place that it has.
const MOST_WORK: u64 = 1_000_000;
const WORK_PER_PLACE: u64 = 500;
/// How deeply evaluations may nest.
const MOST_DEPTH: u32 = 400;
/// How often a declaration may take part in its own evaluation.
const MOST_REENTRIES: usize = 3;

/// The interpreter. Each piece of parallel work has its own.
pub(crate) struct Machine<'a> {
    pub ev: Evaluator<'a>,
    pub world: &'a World<'a>,
    /// Keeps computed names for as long as the evaluator may refer to them.
    names: &'a Arena<u8>,
    /// The file that the question is about, whose service's settings apply.
    home: FileId,
    assumptions: Vec<Assumption>,
    /// The frames that the assumptions give; `None` while one is being worked out.
    assumed_frames: FxHashMap<DeclRef, Env<'a>>,
    /// The frame of each class's body for each object.
    body_frames: FxHashMap<(DeclRef, instances::Object), Env<'a>>,
    /// Each variable's value in each frame.
    variables: FxHashMap<(DeclRef, u32), Value<'a>>,
    /// The declarations that are being evaluated.
    active: Vec<DeclRef>,
    /// The setting, such as `builder.path(more)`, that is being worked out.
    setting: Option<Site>,
    /// Whether the assumptions contradict each other.
    pub is_impossible: bool,
    last_visited: Option<DeclRef>,
    frames: u32,
    /// The steps of this question.
    steps: u32,
    /// The steps of all questions, and how many there may be.
    work: u64,
    budget: u64,
    /// The places that a limit on work left unfinished.
    cut: Vec<Site>,
    pub known_callers: FxHashMap<DeclRef, Rc<[Caller]>>,
    pub known_constructions: FxHashMap<DeclRef, Vec<Site>>,
    depth: u32,
    trail: Trail,
}

impl<'a> Machine<'a> {
    pub fn new(world: &'a World<'a>, names: &'a Arena<u8>, home: FileId) -> Self {
        Self {
            ev: Evaluator::new(world.layout, world.facts),
            world,
            names,
            home,
            assumptions: Vec::new(),
            assumed_frames: FxHashMap::default(),
            body_frames: FxHashMap::default(),
            variables: FxHashMap::default(),
            active: Vec::new(),
            setting: None,
            is_impossible: false,
            last_visited: None,
            frames: 0,
            steps: 0,
            work: 0,
            budget: MOST_WORK,
            cut: Vec::new(),
            known_callers: FxHashMap::default(),
            known_constructions: FxHashMap::default(),
            depth: 0,
            trail: Trail::default(),
        }
    }

    /// All that it has looked at.
    pub fn into_trail(self) -> Trail {
        Trail { opened: self.ev.opened().collect(), reads: self.ev.into_reads(), ..self.trail }
    }

    /// The stores that a file makes into objects.
    pub fn mutations(&mut self, file: FileId) -> &'a Mutations {
        let mutations = self.world.mutations(file);
        if self.trail.searched.iter().all(|it| it.0 != file) {
            self.trail.searched.push((file, mutations.fingerprint));
        }
        mutations
    }

    /// The edges that reach `id`, sorted.
    pub fn incoming(&mut self, id: NodeId) -> Arc<[Edge]> {
        Arc::clone(self.trail.asked.entry(id).or_insert_with(|| self.world.incoming(id)))
    }

    /// Starts a new question, about code in `home`.
    pub fn assume(&mut self, home: FileId, assumptions: &[Assumption]) {
        self.home = home;
        assumptions.clone_into(&mut self.assumptions);
        self.assumed_frames.clear();
        self.body_frames.clear();
        self.variables.clear();
        (self.steps, self.is_impossible) = (0, false);
    }

    /// Raises the budget for a file with this many places.
    pub fn allow_for(&mut self, places: usize) {
        self.budget += places as u64 * WORK_PER_PLACE;
    }

    /// How many steps it has taken. Limits count steps and not time, so every run agrees.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Counts work that is not evaluation, such as a search for callers.
    pub fn charge(&mut self, steps: usize) {
        self.work += steps as u64;
    }

    pub fn is_exhausted(&self) -> bool {
        self.work >= self.budget
    }

    /// Whether the rest of this question will be unknown.
    pub fn is_cut_short(&self) -> bool {
        self.steps >= MOST_STEPS || self.is_exhausted()
    }

    pub fn note_cut(&mut self, site: Site) {
        if self.cut.last() != Some(&site) {
            self.cut.push(site);
        }
    }

    /// What the limits on work left unfinished in `file`: some places, or the whole file.
    pub fn problems(&mut self, file: FileId) -> Vec<Problem> {
        let facts = self.facts(file);
        let mut lines: Vec<_> =
            self.cut.iter().filter(|it| it.file == file).map(|it| facts.line(it.expr)).collect();
        lines.sort_unstable();
        lines.dedup();
        let message = "too intricate to follow in full: a URL or topic may stay unknown";
        let mut lines: Vec<_> = lines.into_iter().map(Some).collect();
        if self.is_exhausted() {
            lines = vec![None];
        }
        lines.into_iter().map(|line| Problem { line, message: message.to_owned() }).collect()
    }

    pub fn home(&self) -> FileId {
        self.home
    }

    pub fn is_assuming(&self) -> bool {
        !self.assumptions.is_empty()
    }

    /// A file's facts. Whoever enters a function's body says so, with [`Self::enter`] or
    /// [`Self::visit`], so that an edit to any other body leaves the result standing.
    pub fn facts(&mut self, file: FileId) -> &'a FileFacts {
        self.ev.items(file)
    }

    /// Notes that the body of `at`, or the one around it, is read.
    pub fn enter(&mut self, at: DeclRef) {
        self.ev.enter(at);
    }

    /// Notes that the expression at `site` is read.
    pub fn visit(&mut self, site: Site) {
        let owner = self.owner(site);
        if self.last_visited.replace(owner) != Some(owner) {
            self.enter(owner);
        }
    }

    pub fn expr(&mut self, site: Site) -> Expr {
        self.facts(site.file).expr(site.expr)
    }

    pub fn decl(&mut self, at: DeclRef) -> &'a Decl {
        self.ev.decl(at)
    }

    pub fn name_of(&mut self, at: DeclRef) -> &'a str {
        self.facts(at.file).name(at.decl)
    }

    /// The last name of the name or member at `site`.
    pub fn last_name(&mut self, site: Site) -> Option<&'a str> {
        let facts = self.facts(site.file);
        facts.last_name(site.expr).map(|name| facts.text(name))
    }

    /// The module, type or function that a declaration is declared in.
    pub fn container(&mut self, at: DeclRef) -> DeclRef {
        self.ev.container(at)
    }

    /// The innermost symbol, type or function around an expression.
    pub fn owner(&mut self, site: Site) -> DeclRef {
        DeclRef { file: site.file, decl: self.facts(site.file).owner(site.expr) }
    }

    /// `at`, then each declaration that it is written in.
    pub fn enclosing(&mut self, at: DeclRef) -> impl Iterator<Item = DeclRef> + use<'a> {
        let facts = self.facts(at.file);
        std::iter::successors(Some(at), move |each| {
            let owner = each.sibling(facts.symbol(each.decl)?.owner);
            (owner.decl < each.decl).then_some(owner)
        })
    }

    /// The expression that `site` is an operand of.
    pub fn parent(&mut self, site: Site) -> Option<Site> {
        self.ev.positions(site.file).parent_expr(site.expr).map(|parent| site.at(parent))
    }

    pub fn is_generated(&mut self, file: FileId) -> bool {
        self.facts(file).generated || roadsign_link::is_generated_path(self.world.path(file))
    }

    pub fn language(&self, file: FileId) -> Language {
        self.world.layout.file(file).language
    }

    pub fn rules(&self, file: FileId) -> &'a RuleSet {
        self.world.rules.of(self.language(file))
    }

    /// Runs `work` one step further, unless the question has taken too many.
    fn step(&mut self, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        if self.is_cut_short() || self.depth >= MOST_DEPTH {
            return Value::UNKNOWN;
        }
        self.steps += 1;
        self.work += 1;
        self.depth += 1;
        let value = work(self);
        self.depth -= 1;
        value
    }

    /// Runs `work` for `at`, unless that keeps leading back to itself.
    fn within(&mut self, at: DeclRef, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        if self.active.iter().filter(|&&each| each == at).count() >= MOST_REENTRIES {
            return Value::UNKNOWN;
        }
        self.active.push(at);
        let value = self.step(work);
        self.active.pop();
        value
    }

    /// Any one of what `work` makes of each alternative.
    fn each(
        &mut self,
        value: &Value<'a>,
        mut work: impl FnMut(&mut Self, &Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        Value::any(value.alternatives().iter().map(|each| work(self, each)))
    }
}
