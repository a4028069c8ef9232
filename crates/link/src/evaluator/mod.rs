//! Answers "what is this expression?" on demand, for every language.
//!
//! Each file is linked by an evaluator of its own. Working a shared base class out again costs
//! less than sharing a memo would, no result depends on which thread came first, and what an
//! evaluator read is exactly what its file depends on.

mod annotations;
mod attached;
mod calls;
mod context;
mod conversions;
mod declarations;
mod expressions;
mod extensions;
mod externals;
mod functions;
mod generics;
mod hierarchy;
mod injection;
mod members;
mod memo;
mod names;
mod objects;
mod offers;
mod overloads;
mod parts;
mod reading;
mod shortlist;

use std::rc::Rc;

use roadsign_facts::{DeclId, ExprId, FileFacts, Flags, Semantics, SymbolInfo, Text};
use roadsign_model::{NodeId, NodeKind, Problem};
use rustc_hash::FxHashMap;

pub use calls::Callee;
pub use context::{Parent, Positions};
pub use externals::ExternalStep;
pub(crate) use functions::CALL_SIGNATURE;
pub use injection::Injected;
pub(crate) use members::HELD;
pub(crate) use names::{Decls, Found, fits};
pub(crate) use offers::Site;
pub(crate) use overloads::cost::WRONG;

use self::memo::Memo;
use crate::languages::{self, Resolver};
use crate::reads::ReadLog;
use crate::value::{Arena, Name, Values};
use crate::{DeclRef, FileId, Layout, Value, WildcardTables};

/// How deeply one question may lead to others before the answer is "unknown".
const MOST_DEPTH: u32 = 160;

/// Where an evaluator gets facts from.
pub trait FactSource: Sync {
    /// The facts of a file of the layout, or `None` if they cannot be had.
    fn facts(&self, file: FileId) -> Option<&FileFacts>;

    /// Where evaluators share what they find of wildcard imports. Without it each looks for itself.
    fn wildcard_tables(&self) -> Option<&WildcardTables> {
        None
    }
}

/// What a name is wanted for. Several languages let a type, a field and a method share a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    /// To be read.
    Value,
    /// To be called.
    Call,
    /// As a type.
    Type,
}

/// What an expression is, and the declaration that it names.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Meaning {
    /// What it is.
    pub value: Value,
    /// The declaration that a name or member leads to, past imports, exports and local aliases.
    pub origin: Option<DeclRef>,
}

impl From<Value> for Meaning {
    fn from(value: Value) -> Self {
        Self { value, origin: None }
    }
}

/// How many declarations of one name in one scope are looked through.
pub(crate) const MOST_NAMESAKES: usize = 256;

/// Works out names, types and calls, and records what it read to do so.
pub struct Evaluator<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) source: &'a dyn FactSource,
    pub(crate) arena: Arena<'a>,
    pub(crate) memo: Memo,
    overloads_by_type: FxHashMap<(Values, usize), Rc<shortlist::ByType<'a>>>,
    opened: FxHashMap<FileId, &'a FileFacts>,
    last_opened: Option<(FileId, &'a FileFacts)>,
    reads: ReadLog,
    /// The file being linked, which is linked again after any edit, so its reads need no record.
    pub(crate) home: Option<FileId>,
    depth: u32,
    /// How many type arguments the call that is being settled states.
    stated_types: usize,
    /// For a call's first argument, an overload that fits as well as the chosen one.
    rivals: FxHashMap<(FileId, ExprId), DeclRef>,
    /// How many more questions it will answer.
    pub(crate) fuel: usize,
}

impl<'a> Evaluator<'a> {
    /// An evaluator that has read nothing.
    pub fn new(layout: &'a Layout, source: &'a dyn FactSource) -> Self {
        Self {
            layout,
            source,
            arena: Arena::default(),
            memo: Memo::default(),
            opened: FxHashMap::default(),
            last_opened: None,
            reads: ReadLog::default(),
            home: None,
            depth: 0,
            stated_types: 0,
            rivals: FxHashMap::default(),
            overloads_by_type: FxHashMap::default(),
            fuel: usize::MAX,
        }
    }

    /// The layout.
    pub fn layout(&self) -> &'a Layout {
        self.layout
    }

    /// The files whose facts it has looked at.
    pub fn opened(&self) -> impl Iterator<Item = FileId> {
        self.opened.keys().copied()
    }

    /// That the file it linked passed the limit on work, if it did.
    pub fn problem(&self) -> Option<Problem> {
        let message = "too intricate to link in full: some calls stay unresolved";
        (self.fuel == 0).then(|| Problem { line: None, message: message.to_owned() })
    }

    /// The node of a declaration that is a symbol.
    pub fn node_id(&mut self, decl: DeclRef) -> Option<NodeId> {
        let is_symbol =
            decl.decl == DeclId::MODULE || self.decl(decl).flags.contains(Flags::SYMBOL);
        let info = self.shape(decl.file).symbol(decl.decl).filter(|_| is_symbol)?;
        Some(NodeId::new(NodeKind::Symbol, self.layout.file(decl.file).key, info.key))
    }

    /// The declaration whose symbol, or inline handler, `id` is.
    pub fn decl_of(&mut self, id: NodeId) -> Option<DeclRef> {
        let file = self.layout.id_of(id.file())?;
        let facts = self.shape(file);
        let mut decls = facts.all_decls().map(|(decl, _)| decl);
        let decl = decls.find(|&decl| facts.symbol(decl).is_some_and(|it| it.key == id.local()))?;
        self.decl(DeclRef { file, decl });
        self.record_item_around(DeclRef { file, decl });
        Some(DeclRef { file, decl })
    }

    pub(crate) fn info(&mut self, at: DeclRef) -> Option<&'a SymbolInfo> {
        self.shape(at.file).symbol(at.decl)
    }

    pub(crate) fn path(&self, file: FileId) -> &'a str {
        &self.layout.file(file).path
    }

    pub(crate) fn resolver(&self, file: FileId) -> &'static dyn Resolver {
        languages::resolver(self.layout.file(file).language)
    }

    /// How the language of a file behaves. It counts as no read: a file's language is in its path.
    #[inline]
    pub fn semantics(&self, file: FileId) -> &'static Semantics {
        Semantics::of(self.layout.file(file).language)
    }

    pub(crate) fn name(&mut self, file: FileId, text: Text) -> Name<'a> {
        let facts = self.shape(file);
        Name { text: facts.text(text), key: facts.key(text) }
    }

    pub(crate) fn name_of(&mut self, at: DeclRef) -> Name<'a> {
        let text = self.decl(at).name;
        self.name(at.file, text)
    }

    /// The module, type, function or `impl` block that a declaration is declared in.
    pub fn container(&mut self, at: DeclRef) -> DeclRef {
        let scope = self.decl(at).scope;
        at.sibling(self.shape(at.file).scope(scope).owner)
    }

    fn is_at_its_limit(&self) -> bool {
        self.depth >= MOST_DEPTH || self.fuel == 0
    }

    /// Runs `work` one level deeper, unless that is too deep or the fuel has run out.
    pub(crate) fn deeper<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.is_at_its_limit() {
            return T::default();
        }
        self.fuel -= 1;
        self.depth += 1;
        let answer = work(self);
        self.depth -= 1;
        answer
    }
}
