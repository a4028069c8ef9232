//! One source file's facts, and the look-ups that need no other file.

use std::sync::LazyLock;

use roadsign_model::mentions::Written;
use roadsign_model::{Language, Problem};
use serde::{Deserialize, Serialize};

use crate::{
    Binding, Decl, DeclId, DeclKind, Expr, ExprId, Flags, Import, List, Lookups, NameKey, Offered,
    Outline, Scope, ScopeId, ScopeKind, Semantics, SymbolInfo, Text, Texts,
};

/// What linking must know of every file before it reads any.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// Its package, or the first of its namespaces.
    pub package: String,
    /// The names that other files reach without naming this one, sorted: Java's top-level types;
    /// Go's top-level names and receiver types; Rust's macros, and the types that its `impl` blocks
    /// are for; the keys of what it has [published](crate::Published).
    pub provides: Vec<NameKey>,
    /// The keys of its [offers](FileFacts::offers), sorted.
    pub offers: Vec<NameKey>,
}

impl Header {
    /// What a file provides that has an `impl<T> Trait for T`.
    pub const ANY_TYPE: &str = "*";
}

/// All that linking knows of a source file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileFacts {
    /// Its language.
    pub language: Language,
    /// Its package and the names that it provides.
    pub header: Header,
    /// Whether a comment at its top says that a tool wrote it.
    pub generated: bool,
    /// The expression of Go's `//go:build` line.
    pub build_constraint: Text,
    /// Its names and strings.
    pub texts: Texts,
    /// Its scopes, the top level first.
    pub scopes: Vec<Scope>,
    /// Its bindings, sorted by scope, then by the name's key, then by declaration.
    pub bindings: Vec<Binding>,
    /// Its declarations, the module first.
    pub decls: Vec<Decl>,
    /// The details of its symbols, types and functions.
    pub symbols: Vec<SymbolInfo>,
    /// Its imports.
    pub imports: Vec<Import>,
    /// What frameworks reach in it by name.
    pub offers: Vec<Offered>,
    /// Its expressions, [`Expr::Unknown`] first.
    pub exprs: Vec<Expr>,
    /// For each expression, the line of its name if it is a name or a member, or else its first.
    pub lines: Vec<u32>,
    /// The last line of each call that ends on a later line than it starts, sorted.
    pub end_lines: Vec<(ExprId, u32)>,
    /// Its lists, each a length and then that many ids.
    pub lists: Vec<ExprId>,
    /// From each of these expressions on, the innermost declaration with a [`SymbolInfo`] around
    /// them. A declaration's decorators, types and value are inside it.
    pub owners: Vec<(ExprId, DeclId)>,
    /// Hashes of its parts. An edit re-links only the files that read a part whose hash changed.
    pub outline: Outline,
    /// Indexes of the above.
    pub lookups: Lookups,
    /// Which of its words were taken as names, and which are comments.
    pub written: Written,
    /// Its syntax errors, and the limits that it passed.
    pub problems: Vec<Problem>,
}

impl FileFacts {
    /// The facts of an empty file, which stand in for those that cannot be had.
    pub fn nothing() -> &'static Self {
        static NOTHING: LazyLock<FileFacts> = LazyLock::new(|| FileFacts {
            language: Language::ALL[0],
            header: Header::default(),
            generated: false,
            build_constraint: Text::EMPTY,
            texts: Texts::default(),
            scopes: vec![Scope {
                kind: ScopeKind::Module,
                parent: ScopeId::MODULE,
                owner: DeclId::MODULE,
                bindings_end: 0,
            }],
            bindings: Vec::new(),
            decls: vec![Decl {
                name: Text::EMPTY,
                kind: DeclKind::Module,
                flags: Flags::empty(),
                scope: ScopeId::MODULE,
                inner: ScopeId::MODULE,
                ty: ExprId::NONE,
                value: ExprId::NONE,
                decorators: List::EMPTY,
                from: ExprId::NONE,
                until: ExprId::END,
                unit: 0,
                detail: Decl::NO_DETAIL,
            }],
            symbols: Vec::new(),
            imports: Vec::new(),
            offers: Vec::new(),
            exprs: vec![Expr::Unknown],
            lines: vec![1],
            end_lines: Vec::new(),
            lists: vec![ExprId(0)],
            owners: Vec::new(),
            outline: Outline::default(),
            lookups: Lookups::default(),
            written: Written::default(),
            problems: Vec::new(),
        });
        &NOTHING
    }

    /// How its language behaves.
    #[inline]
    pub fn semantics(&self) -> &'static Semantics {
        Semantics::of(self.language)
    }

    /// The string.
    #[inline]
    pub fn text(&self, text: Text) -> &str {
        self.texts.get(text)
    }

    /// The string's key.
    #[inline]
    pub fn key(&self, text: Text) -> NameKey {
        self.texts.key(text)
    }

    /// The expression.
    #[inline]
    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs[id.0 as usize]
    }

    /// Every expression with its id, in source order.
    pub fn all_exprs(&self) -> impl Iterator<Item = (ExprId, Expr)> + '_ {
        (0..).map(ExprId).zip(self.exprs.iter().copied())
    }

    /// The last name of a name or a path, whatever type arguments follow it.
    pub fn last_name(&self, mut id: ExprId) -> Option<Text> {
        loop {
            match self.expr(id) {
                Expr::Name(name, _) | Expr::Member(_, name) => return Some(name),
                Expr::Generic(base, _) | Expr::Index(base, _) => id = base,
                _ => return None,
            }
        }
    }

    /// The last name of what a call calls, or of a decorator that is no call.
    pub fn callee_name(&self, id: ExprId) -> Option<Text> {
        self.last_name(if let Expr::Call(callee, _) = self.expr(id) { callee } else { id })
    }

    /// The text of a string literal.
    pub fn string(&self, id: ExprId) -> Option<&str> {
        if let Expr::Str(text) = self.expr(id) { Some(self.text(text)) } else { None }
    }

    /// The value of the keyword argument or the entry `name` of a list.
    pub fn named(&self, list: List, name: &str) -> Option<ExprId> {
        self.list(list).iter().find_map(|&item| match self.expr(item) {
            Expr::Named(key, value) if self.text(key) == name => Some(value),
            _ => None,
        })
    }

    /// The value under `key` in a field's tag, which is kept as a string among its decorators.
    pub fn tag(&self, field: DeclId, key: &str) -> Option<&str> {
        let tag = self.string(*self.list(self.decl(field).decorators).first()?)?;
        let pieces: Vec<_> = tag.split('"').collect();
        let is_it = |pair: &&[&str; 2]| pair[0].trim().strip_suffix(':') == Some(key);
        pieces.as_chunks().0.iter().find(is_it).map(|pair| pair[1])
    }

    /// The expressions that are written in a function, those of its lambdas included.
    pub fn exprs_in(&self, function: DeclId) -> impl Iterator<Item = ExprId> + use<> {
        let own = |&(_, owner): &(ExprId, DeclId)| owner == function;
        let start_of = |at: usize| self.owners.get(at).map_or(self.exprs.len() as u32, |it| it.0.0);
        let (first, last) = (self.owners.iter().position(own), self.owners.iter().rposition(own));
        first
            .zip(last)
            .map_or(0..0, |(first, last)| start_of(first)..start_of(last + 1))
            .map(ExprId)
    }

    /// The expression's line.
    #[inline]
    pub fn line(&self, id: ExprId) -> u32 {
        self.lines[id.0 as usize]
    }

    /// The last line of a call.
    pub fn end_line(&self, call: ExprId) -> u32 {
        let found = self.end_lines.binary_search_by_key(&call, |&(id, _)| id);
        found.map_or(self.line(call), |at| self.end_lines[at].1)
    }

    /// The list's items.
    #[inline]
    pub fn list(&self, list: List) -> &[ExprId] {
        let at = list.0 as usize;
        &self.lists[at + 1..][..self.lists[at].0 as usize]
    }

    /// The declaration.
    #[inline]
    pub fn decl(&self, id: DeclId) -> &Decl {
        &self.decls[id.0 as usize]
    }

    /// Every declaration with its id, owners before their contents.
    pub fn all_decls(&self) -> impl Iterator<Item = (DeclId, &Decl)> {
        (0..).map(DeclId).zip(&self.decls)
    }

    /// The declaration's name.
    pub fn name(&self, id: DeclId) -> &str {
        self.text(self.decl(id).name)
    }

    /// The details of a symbol, type or function.
    #[inline]
    pub fn symbol(&self, id: DeclId) -> Option<&SymbolInfo> {
        let decl = self.decl(id);
        (decl.kind != DeclKind::Import).then(|| self.symbols.get(decl.detail as usize)).flatten()
    }

    /// The scope.
    #[inline]
    pub fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }

    /// `id` and each scope around it, innermost first.
    pub fn scopes_from(&self, id: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        std::iter::successors(Some(id), |&id| {
            (id != ScopeId::MODULE).then(|| self.scope(id).parent)
        })
    }

    /// All that is bound in a scope, in the order of the names' keys.
    #[inline]
    pub fn bindings_in(&self, id: ScopeId) -> &[Binding] {
        let start =
            id.0.checked_sub(1).map_or(0, |before| self.scope(ScopeId(before)).bindings_end);
        &self.bindings[start as usize..self.scope(id).bindings_end as usize]
    }

    /// The bindings of one name in one scope, in source order.
    #[inline]
    pub fn bound(&self, scope: ScopeId, name: NameKey) -> &[Binding] {
        let all = self.bindings_in(scope);
        let is_before = |binding: &Binding| binding.rank < name.rank();
        // Most scopes are tiny, and a scan of those has no branch to mispredict.
        let start = if all.len() <= 8 {
            all.iter().filter(|it| is_before(it)).count()
        } else {
            all.partition_point(is_before)
        };
        let mut from = &all[start..];
        let is_alike = |binding: &Binding| binding.rank == name.rank();
        if from.first().is_some_and(|it| is_alike(it) && self.key(it.name) < name) {
            from = &from[from.partition_point(|it| self.key(it.name) < name)..];
        }
        let is_named = |binding: &Binding| is_alike(binding) && self.key(binding.name) == name;
        match from {
            [first, second, ..] if is_named(first) && is_named(second) => {
                &from[..from.partition_point(is_named)]
            }
            [first, ..] if is_named(first) => &from[..1],
            _ => &[],
        }
    }

    /// The declarations of one kind that are bound in the scope that `owner` opens, in source
    /// order. Every parameter is bound: a destructured or unnamed one under the empty name.
    pub fn inner_decls(&self, owner: DeclId, kind: DeclKind) -> Vec<DeclId> {
        let mut found: Vec<_> = self.unordered_inner_decls(owner, kind).collect();
        found.sort_unstable();
        found
    }

    /// The same in no order, and with no allocation.
    #[inline]
    pub fn unordered_inner_decls(
        &self,
        owner: DeclId,
        kind: DeclKind,
    ) -> impl Iterator<Item = DeclId> {
        let inner = self.decl(owner).inner;
        let opens_scope = inner != ScopeId::MODULE || owner == DeclId::MODULE;
        let bound = if opens_scope { self.bindings_in(inner) } else { &[] };
        bound.iter().map(|binding| binding.decl).filter(move |&id| self.decl(id).kind == kind)
    }

    /// The scope of the innermost function or type around an expression.
    pub fn scope_around(&self, id: ExprId) -> ScopeId {
        let owner = self.decl(self.owner(id));
        if owner.inner == ScopeId::MODULE { owner.scope } else { owner.inner }
    }

    /// The innermost symbol, type or function around an expression.
    pub fn owner(&self, id: ExprId) -> DeclId {
        let after = self.owners.partition_point(|&(start, _)| start <= id);
        after.checked_sub(1).map_or(DeclId::MODULE, |at| self.owners[at].1)
    }
}
