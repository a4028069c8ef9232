//! A bounded, lazy interpreter over facts: what is this expression, in this calling context?
//!
//! The evaluator of `roadsign-link` says what a name refers to and what type a value has. This adds
//! what depends on the caller: the strings, objects and functions that flow through arguments and
//! fields. A value that only a caller can supply is a hole that states its [`Need`], and whoever
//! asked may then make an [`Assumption`] and ask again.
//!
//! Invariant: nothing is run, and every question ends within its [`Budget`].

mod blocks;
mod budget;
mod builtins;
mod callbacks;
mod calls;
mod decorators;
mod entries;
mod expressions;
mod externals;
mod frames;
mod guards;
mod instances;
mod members;
mod named;
mod names;
pub(crate) mod outside;
mod patterns;
mod scope_functions;
mod selectors;
mod slots;
mod strings;
mod text;
mod value;
mod written;

use budget::Budget;
pub(crate) use frames::{Assumption, Concrete};
use roadsign_link::{DeclRef, FileId};
use rustc_hash::FxHashMap;
pub(crate) use text::Text;
use typed_arena::Arena;
pub(crate) use value::{
    Applied, Closure, Entries, Entry, Env, External, Frame, Hole, Instance, Lazy, Need, Origin,
    Value, positional,
};

use crate::code::Code;
pub(crate) use crate::code::{Caller, Site};

/// How often a declaration may take part in its own evaluation.
const MOST_REENTRIES: usize = 3;

/// The interpreter. Each query has its own.
pub(crate) struct Machine<'a> {
    pub code: Code<'a>,
    /// Keeps computed names for as long as the evaluator may refer to them.
    names: &'a Arena<u8>,
    question: Question<'a>,
    budget: Budget,
    /// The declarations that are being evaluated.
    active: Vec<DeclRef>,
    /// The setting, such as `builder.path(more)`, that is being worked out.
    setting: Option<Site>,
}

/// What one question assumes, and what has been worked out under that.
struct Question<'a> {
    /// The file that it is about, whose service's settings apply.
    home: FileId,
    assumptions: Vec<Assumption>,
    /// Whether those contradict each other.
    is_impossible: bool,
    /// The frames that they give; `None` while one is being worked out.
    assumed_frames: FxHashMap<DeclRef, Env<'a>>,
    /// The frame of each class's body for each object.
    body_frames: FxHashMap<(DeclRef, instances::Object), Env<'a>>,
    /// Each variable's value in each frame.
    variables: FxHashMap<(DeclRef, u32), Value<'a>>,
    /// The value of each side of an assignment to a member, in each frame.
    assigned: FxHashMap<(Site, u32), Value<'a>>,
    /// How many frames have been made, in this question and those before it.
    frames: u32,
}

impl<'a> Machine<'a> {
    /// A machine for questions about so many spots of `home`.
    pub fn new(code: Code<'a>, names: &'a Arena<u8>, home: FileId, spots: usize) -> Self {
        let question = Question {
            home,
            assumptions: Vec::new(),
            is_impossible: false,
            assumed_frames: FxHashMap::default(),
            body_frames: FxHashMap::default(),
            variables: FxHashMap::default(),
            assigned: FxHashMap::default(),
            frames: 0,
        };
        Self {
            code,
            names,
            question,
            budget: Budget::new(spots),
            active: Vec::new(),
            setting: None,
        }
    }

    /// Starts a new question, about code in `home`.
    pub fn assume(&mut self, home: FileId, assumptions: &[Assumption]) {
        let question = &mut self.question;
        (question.home, question.is_impossible) = (home, false);
        assumptions.clone_into(&mut question.assumptions);
        question.assumed_frames.clear();
        question.body_frames.clear();
        question.variables.clear();
        question.assigned.clear();
        self.budget.start_a_question();
    }

    pub fn home(&self) -> FileId {
        self.question.home
    }

    pub fn is_assuming(&self) -> bool {
        !self.question.assumptions.is_empty()
    }

    /// Whether the assumptions have turned out to contradict each other.
    pub fn is_impossible(&self) -> bool {
        self.question.is_impossible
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
