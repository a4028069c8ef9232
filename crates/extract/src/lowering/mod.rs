//! The walk that all front ends share.

mod constructs;
mod recovery;
pub(crate) mod repair;

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

use roadsign_facts::{DeclKind, ExprId, FileFacts, List, ScopeId};
use roadsign_model::Language;

use crate::Refusal;
use crate::builder::Builder;
use crate::syntax::{Field, Grammar, Node, NodeKind, Reader, Repair, Span, Syntax};

/// A tree this deep can be walked on any thread's stack.
const SHALLOW: usize = 96;
/// The stack that one level of a tree may take, in a build without optimisation too.
const STACK_PER_LEVEL: usize = 16 << 10;
/// How deep the tree of a snippet may be.
const DEEPEST_SNIPPET: usize = 48;

/// A language's front end: what it remembers during a walk, and how it lowers a node.
pub(crate) trait FrontEnd: Default {
    type Kind: NodeKind;

    /// Applied before any parse: for faults so common that parsing twice would show in the time.
    /// It must leave what the grammar accepts as good as it was.
    const PREPARE: Option<Repair> = None;

    /// Applied only to a file that has an error.
    const REPAIR: Repair;

    /// Lowers a statement, expression or type, and returns its value if it has one.
    fn lower(this: &mut Lowering<'_, Self>, node: Node<'_, Self::Kind>) -> ExprId;

    /// What `keyword` declares where it stands before a name in code that could not be parsed.
    fn declared_by(keyword: &str) -> Option<DeclKind>;

    /// Lets other files find the open declaration, which was recovered at the top level.
    fn provide_recovered(this: &mut Lowering<'_, Self>) {
        if !this.facts.header.package.is_empty() {
            let name = this.current().name;
            this.provide(name);
        }
    }

    /// Records what frameworks reach by name in a file that has been lowered.
    fn add_offers(_builder: &mut Builder<'_>) {}

    /// Whether the code after this statement or block is never reached through it.
    fn exits(_node: Node<'_, Self::Kind>) -> bool {
        false
    }
}

/// One file's walk.
pub(crate) struct Lowering<'s, L: FrontEnd> {
    builder: Builder<'s>,
    reader: &'s mut Reader,
    grammar: &'s Grammar<L::Kind>,
    pub state: L,
}

impl<'s, L: FrontEnd> Deref for Lowering<'s, L> {
    type Target = Builder<'s>;

    fn deref(&self) -> &Self::Target {
        &self.builder
    }
}

impl<L: FrontEnd> DerefMut for Lowering<'_, L> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

/// Parses and lowers `source`.
pub(crate) fn extract<L: FrontEnd>(
    reader: &mut Reader,
    grammar: &Grammar<L::Kind>,
    language: Language,
    source: &str,
) -> Result<FileFacts, Refusal> {
    extract_parts::<L>(reader, grammar, language, source, source.as_bytes(), |_| {})
}

/// Parses and lowers `code`, which is the start of `source` with all but its code made blank.
/// `rest` then lowers what lies between.
pub(crate) fn extract_parts<L: FrontEnd>(
    reader: &mut Reader,
    grammar: &Grammar<L::Kind>,
    language: Language,
    source: &str,
    code: &[u8],
    rest: impl FnOnce(&mut Lowering<'_, L>) + Send,
) -> Result<FileFacts, Refusal> {
    let mut text = Cow::Borrowed(code);
    L::PREPARE.inspect(|prepare| prepare(code, text.to_mut()));
    let syntax = reader.file(grammar, &text, L::REPAIR)?;
    let walk = || {
        let builder = Builder::new(language, source, &syntax.comments);
        let mut lowering = Lowering { builder, reader, grammar, state: L::default() };
        lowering.lower(syntax.root());
        rest(&mut lowering);
        L::add_offers(&mut lowering.builder);
        lowering.builder.finish(&syntax.error_lines)
    };
    if syntax.depth <= SHALLOW {
        return Ok(walk());
    }
    // The walk recurses, so a long chain of operators or calls gets a stack of its own.
    let thread = std::thread::Builder::new().stack_size((syntax.depth + SHALLOW) * STACK_PER_LEVEL);
    std::thread::scope(|scope| {
        let walking = thread.spawn_scoped(scope, walk).map_err(|_| Refusal::TooDeep)?;
        Ok(walking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

impl<L: FrontEnd> Lowering<'_, L> {
    #[inline]
    pub fn lower(&mut self, node: Node<'_, L::Kind>) -> ExprId {
        L::lower(self, node)
    }

    /// Lowers the first child in `field`.
    #[inline]
    pub fn child(&mut self, node: Node<'_, L::Kind>, field: Field) -> ExprId {
        self.lower(node.get(field))
    }

    /// Lowers each node and returns the value of the last.
    pub fn sequence<'t>(&mut self, nodes: impl Iterator<Item = Node<'t, L::Kind>>) -> ExprId {
        nodes.fold(ExprId::NONE, |_, node| self.lower(node))
    }

    /// Lowers the children of a node that has no value of its own.
    pub fn walk(&mut self, node: Node<'_, L::Kind>) -> ExprId {
        self.sequence(node.children());
        ExprId::NONE
    }

    /// Does what gives no value.
    #[inline]
    pub fn statement(&mut self, work: impl FnOnce(&mut Self)) -> ExprId {
        work(self);
        ExprId::NONE
    }

    #[inline]
    pub fn list_with<T>(
        &mut self,
        nodes: impl Iterator<Item = T>,
        mut lower: impl FnMut(&mut Self, T) -> ExprId,
    ) -> List {
        let start = self.start_list();
        for node in nodes {
            let item = lower(self, node);
            self.push(item);
        }
        self.end_list(start)
    }

    pub fn list_of<'t>(&mut self, nodes: impl Iterator<Item = Node<'t, L::Kind>>) -> List {
        self.list_with(nodes, Self::lower)
    }

    #[inline]
    pub fn in_branch<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.start_branch();
        let result = work(self);
        self.end_branch(start);
        result
    }

    #[inline]
    pub fn in_block<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.enter_block();
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Works in a block that may not run.
    pub fn in_optional_block<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.in_branch(|this| this.in_block(work))
    }

    /// Works in another scope than the current one.
    pub fn in_scope<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let current = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = current;
        result
    }

    /// Parses `text`, which stands for the source from `origin` on, if it is sound and shallow.
    pub fn snippet(&mut self, text: &str, origin: &Span) -> Option<Syntax<L::Kind>> {
        let syntax = self.reader.snippet(self.grammar, text.as_bytes(), origin)?;
        (syntax.depth <= DEEPEST_SNIPPET).then_some(syntax)
    }
}
