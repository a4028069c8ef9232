//! The answers that an evaluator has worked out.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::rc::Rc;

use roadsign_facts::{ExprId, NameKey, ScopeId, Text};
use rustc_hash::FxHashMap;

use super::{Callee, Decls, Evaluator, Meaning, Positions, Space, overloads};
use crate::value::Values;
use crate::{DeclRef, FileId, Value};

/// The room that a table starts with, which spares it several early moves.
const FEW_ANSWERS: usize = 28;

/// The answers to one kind of question. They lie apart from the keys, so that one can be filled in
/// with no second look-up.
pub(crate) struct Answers<K, T> {
    places: FxHashMap<K, u32>,
    all: Vec<T>,
}

impl<K, T> Default for Answers<K, T> {
    fn default() -> Self {
        Self { places: FxHashMap::default(), all: Vec::new() }
    }
}

impl<K: Eq + Hash, T> Answers<K, T> {
    fn reserve(&mut self, count: usize) {
        self.places.reserve(count.max(FEW_ANSWERS));
        self.all.reserve(count.max(FEW_ANSWERS));
    }
}

#[derive(Default)]
pub(crate) struct Memo {
    pub(super) exprs: Answers<(FileId, ExprId), Meaning>,
    pub(super) annotations: Answers<(FileId, ExprId), Value>,
    pub(super) callees: Answers<(FileId, ExprId), Callee>,
    pub(super) expected: Answers<(FileId, ExprId), Value>,
    pub(super) decls: Answers<(DeclRef, bool), Meaning>,
    pub(super) returns: Answers<DeclRef, Value>,
    pub(super) ancestors: Answers<DeclRef, Values>,
    pub(super) members: Answers<(Value, NameKey, Space), Option<Meaning>>,
    pub(super) unbound: Answers<(DeclRef, NameKey, Space), Option<Meaning>>,
    pub(super) positions: FxHashMap<FileId, Rc<Positions>>,
    pub(super) overloads: Answers<Value, Values>,
    /// The best of many overloads, for arguments of these types.
    pub(super) choices: Answers<(FileId, Values, Values), overloads::Choice>,
    /// The types that a language's own constructs have, where a repository may declare them.
    pub builtins: Answers<(FileId, NameKey), Value>,
    /// The module that each import's text names.
    pub modules: Answers<(FileId, Text), Value>,
    /// Each file's imports of every name of a module.
    pub wildcards: FxHashMap<FileId, Rc<[u32]>>,
    /// What `this` is in each function that may have a receiver.
    pub(super) receivers: Answers<DeclRef, Value>,
    /// What each method hands to its block, as a tuple.
    pub yields: Answers<DeclRef, Value>,
    /// The `impl` blocks of each type, or all its declarations where it is partial.
    pub impls: Answers<Value, Decls>,
    /// The extensions of one name that a type has in its body, or a file from outside.
    pub extensions: Answers<(DeclRef, NameKey), Decls>,
    /// What a path of modules, written in a scope, means.
    pub paths: FxHashMap<(FileId, ScopeId, Text), Option<Meaning>>,
    /// The module that declares each file's.
    pub parents: Answers<FileId, Option<DeclRef>>,
    /// The file of each module that is declared with no body.
    pub module_files: Answers<DeclRef, Option<DeclRef>>,
}

impl Memo {
    /// Makes the room that linking a file of so many expressions usually needs.
    pub fn reserve(&mut self, expressions: usize) {
        self.exprs.reserve(expressions / 2);
        self.callees.reserve(expressions / 8);
        self.members.reserve(expressions / 8);
        self.annotations.reserve(expressions / 8);
        self.decls.reserve(expressions / 12);
        self.unbound.reserve(expressions / 24);
    }
}

impl Evaluator<'_> {
    /// The answer under `key`, worked out once. A question that leads back to itself gets the
    /// default answer there, which is what ends import and inheritance cycles.
    #[inline]
    pub(crate) fn memoised<K: Copy + Eq + Hash, T: Clone + Default>(
        &mut self,
        table: impl Fn(&mut Memo) -> &mut Answers<K, T>,
        key: K,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let is_at_its_limit = self.is_at_its_limit();
        let answers = table(&mut self.memo);
        let place = answers.all.len();
        if place == 0 {
            answers.reserve(FEW_ANSWERS);
        }
        match answers.places.entry(key) {
            Entry::Occupied(known) => return answers.all[*known.get() as usize].clone(),
            Entry::Vacant(_) if is_at_its_limit => return T::default(),
            Entry::Vacant(free) => free.insert(place as u32),
        };
        answers.all.push(T::default());
        let answer = self.deeper(work);
        table(&mut self.memo).all[place] = answer.clone();
        answer
    }
}
