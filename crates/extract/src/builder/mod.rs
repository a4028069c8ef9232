//! Assembles one file's facts as a front end walks it. Nothing here knows a grammar.

mod comments;
mod decls;
mod exprs;
mod finish;
mod flow;
mod namespaces;
mod outline;
mod strings;
mod written;

use roadsign_facts::{
    Binding, DeclId, DeclKind, Expr, ExprId, FileFacts, Flags, Header, NameKey, Offer, Offered,
    Scope, ScopeId, ScopeKind, Text, Texts,
};
use roadsign_model::Language;
use roadsign_model::mentions::Written;
use rustc_hash::FxHashMap;

pub(crate) use namespaces::qualified;
pub(crate) use strings::Quoting;

use crate::syntax::Span;

/// A declaration's name and the line that it is on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Label {
    pub text: Text,
    pub line: u32,
}

impl Label {
    /// No name, for what starts at `span`.
    pub fn none(span: &Span) -> Self {
        Self { text: Text::EMPTY, line: span.line }
    }
}

/// The facts so far, and where the walk stands.
pub(crate) struct Builder<'s> {
    pub source: &'s str,
    pub facts: FileFacts,
    /// The scope that names are now written and declared in.
    pub scope: ScopeId,
    /// The dotted name of the namespace that declarations are now published in.
    pub namespace: String,
    comments: &'s [Span],
    interned: FxHashMap<NameKey, Text>,
    /// For unescaping strings.
    buffer: String,
    /// The items of the lists under way, the innermost last.
    items: Vec<ExprId>,
    /// What the open functions return.
    results: Vec<ExprId>,
    frames: Vec<decls::Frame>,
    bindings: Vec<(ScopeId, Binding)>,
    first_bound: FxHashMap<(ScopeId, Text), DeclId>,
    /// The declarations whose branch has not ended.
    undecided: Vec<DeclId>,
    assignments: Vec<flow::Assignment>,
    type_tests: Vec<flow::TypeTest>,
    /// The outermost function bodies.
    bodies: Vec<(DeclId, Span)>,
    /// The declarations that any file can find, under their qualified names.
    published: Vec<(Text, DeclId)>,
    unit: u32,
    /// For each symbol, what stands for its name in its key.
    identities: Vec<NameKey>,
    /// Each name that was read.
    taken: Vec<Label>,
}

impl<'s> Builder<'s> {
    pub fn new(language: Language, source: &'s str, comments: &'s [Span]) -> Self {
        // Typical densities, which spare most files any growing.
        let (exprs, names) = (source.len() / 16, source.len() / 96);
        let top = Scope {
            kind: ScopeKind::Module,
            parent: ScopeId::MODULE,
            owner: DeclId::MODULE,
            bindings_end: 0,
        };
        let facts = FileFacts {
            language,
            header: Header::default(),
            generated: false,
            build_constraint: Text::EMPTY,
            texts: Texts::with_room_for(names),
            scopes: vec![top],
            bindings: Vec::new(),
            decls: Vec::with_capacity(names),
            symbols: Vec::with_capacity(names / 3),
            imports: Vec::new(),
            offers: Vec::new(),
            exprs: Vec::with_capacity(exprs),
            lines: Vec::with_capacity(exprs),
            end_lines: Vec::new(),
            lists: vec![ExprId(0)],
            owners: Vec::new(),
            outline: Default::default(),
            lookups: Default::default(),
            written: Written::default(),
            problems: Vec::new(),
        };
        let mut builder = Self {
            source,
            facts,
            scope: ScopeId::MODULE,
            namespace: String::new(),
            comments,
            interned: FxHashMap::with_capacity_and_hasher(names, Default::default()),
            buffer: String::new(),
            items: Vec::new(),
            results: Vec::new(),
            frames: Vec::new(),
            bindings: Vec::with_capacity(names),
            first_bound: FxHashMap::with_capacity_and_hasher(names, Default::default()),
            undecided: Vec::new(),
            assignments: Vec::new(),
            type_tests: Vec::new(),
            bodies: Vec::new(),
            published: Vec::new(),
            unit: 0,
            identities: Vec::new(),
            taken: Vec::with_capacity(exprs),
        };
        builder.interned.insert(NameKey::of(""), Text::EMPTY);
        builder.add(Expr::Unknown, 1);
        let breaks = memchr::memchr_iter(b'\n', source.as_bytes()).count() as u32;
        let file = Span { end_line: breaks + u32::from(!source.ends_with('\n')), ..Span::TOP };
        builder.open(DeclKind::Module, Flags::SYMBOL, Label::none(&file), &file);
        builder
    }

    /// The source of `span`.
    #[inline]
    pub fn text(&self, span: &Span) -> &'s str {
        self.slice(span.start, span.end)
    }

    /// The source between two nodes.
    pub fn between(&self, before: &Span, after: &Span) -> &'s str {
        self.slice(before.end, after.start)
    }

    /// The source between two offsets, or nothing if broken code has put them out of order.
    #[inline]
    pub fn slice(&self, start: u32, end: u32) -> &'s str {
        self.source.get(start as usize..end as usize).unwrap_or_default()
    }

    /// What stands on the line of `span` before it, up to a length that no indent passes.
    pub fn line_before(&self, span: &Span) -> &'s str {
        let start = self.source.floor_char_boundary((span.start as usize).saturating_sub(256));
        let before = self.slice(start as u32, span.start);
        &before[before.rfind('\n').map_or(0, |at| at + 1)..]
    }

    #[inline]
    pub fn intern(&mut self, text: &str) -> Text {
        let key = NameKey::of(text);
        *self.interned.entry(key).or_insert_with(|| self.facts.texts.push(text, key))
    }

    /// The name that is written at `span`.
    #[inline]
    pub fn label(&mut self, span: &Span) -> Label {
        self.label_as(self.text(span), span)
    }

    /// The name `text` for what is written at `span`.
    #[inline]
    pub fn label_as(&mut self, text: &str, span: &Span) -> Label {
        let label = Label { text: self.intern(text), line: span.line };
        self.taken.push(label);
        label
    }

    /// Whether `name` is among the file's names and strings.
    pub fn mentions(&self, name: &str) -> bool {
        self.interned.contains_key(&NameKey::of(name))
    }

    /// Records that a framework reaches `expr` by a name.
    pub fn offer(&mut self, what: Offer, name: &str, expr: ExprId) {
        self.facts.header.offers.push(what.key(name));
        let name = self.intern(name);
        self.facts.offers.push(Offered { what, name, expr });
    }

    /// Records a name that other files reach without naming this one.
    pub fn provide(&mut self, name: Text) {
        let key = self.facts.key(name);
        self.facts.header.provides.push(key);
    }
}
