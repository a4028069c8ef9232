//! Adds declarations, scopes and imports.

use roadsign_facts::{
    Binding, Decl, DeclId, DeclKind, Expr, ExprId, Flags, Import, Imported, List, NameKey, Scope,
    ScopeId, ScopeKind, SymbolInfo, Text,
};
use roadsign_model::LocalKey;

use super::{Builder, Label};
use crate::syntax::Span;

/// An open symbol, type or function, and what to go back to when it closes.
pub(super) struct Frame {
    decl: DeclId,
    scope: ScopeId,
    unit: u32,
    results: usize,
    undecided: usize,
}

impl Builder<'_> {
    /// The innermost open declaration.
    pub fn owner(&self) -> DeclId {
        self.frames.last().map_or(DeclId::MODULE, |frame| frame.decl)
    }

    pub fn decl_mut(&mut self, id: DeclId) -> &mut Decl {
        &mut self.facts.decls[id.0 as usize]
    }

    /// The innermost open declaration, to fill in.
    pub fn current(&mut self) -> &mut Decl {
        self.decl_mut(self.owner())
    }

    /// The details of the innermost open declaration, to fill in.
    pub fn details(&mut self) -> &mut SymbolInfo {
        let detail = self.current().detail;
        &mut self.facts.symbols[detail as usize]
    }

    pub fn scope_kind(&self) -> ScopeKind {
        self.facts.scope(self.scope).kind
    }

    /// The nearest scope that is not an inner block.
    pub fn function_scope(&self) -> ScopeId {
        let owner = self.facts.scope(self.scope).owner;
        self.facts.decl(owner).inner
    }

    pub fn is_in_body(&self) -> bool {
        self.unit != 0
    }

    /// The first declaration of `name` in `scope` so far.
    pub fn first_bound(&self, scope: ScopeId, name: Text) -> Option<DeclId> {
        self.first_bound.get(&(scope, name)).copied()
    }

    /// Adds a declaration in the current scope without binding it.
    pub(super) fn add_decl(&mut self, kind: DeclKind, flags: Flags, name: Text) -> DeclId {
        let id = DeclId(self.facts.decls.len() as u32);
        self.facts.decls.push(Decl {
            name,
            kind,
            flags,
            scope: self.scope,
            inner: ScopeId::MODULE,
            ty: ExprId::NONE,
            value: ExprId::NONE,
            decorators: List::EMPTY,
            from: self.next_expr(),
            until: ExprId::END,
            unit: self.unit,
            detail: Decl::NO_DETAIL,
        });
        self.undecided.push(id);
        id
    }

    /// Binds a declaration under its name, in its scope.
    pub fn bind(&mut self, id: DeclId) {
        let decl = self.facts.decl(id);
        self.bind_as(decl.scope, decl.name, id);
    }

    pub fn bind_as(&mut self, scope: ScopeId, name: Text, decl: DeclId) {
        self.bindings.push((scope, Binding { name, decl, rank: self.facts.key(name).rank() }));
        self.first_bound.entry((scope, name)).or_insert(decl);
    }

    /// Declares a name that is not a symbol, once its type and value are lowered.
    pub fn declare(
        &mut self,
        kind: DeclKind,
        flags: Flags,
        name: Text,
        ty: ExprId,
        value: ExprId,
    ) -> DeclId {
        let id = self.add_decl(kind, flags, name);
        let decl = self.decl_mut(id);
        (decl.ty, decl.value) = (ty, value);
        self.bind(id);
        id
    }

    pub fn local(&mut self, name: Text, ty: ExprId, value: ExprId) -> DeclId {
        self.declare(DeclKind::Variable, Flags::empty(), name, ty, value)
    }

    pub fn parameter(&mut self, flags: Flags, name: Text, ty: ExprId, default: ExprId) -> DeclId {
        self.declare(DeclKind::Parameter, flags, name, ty, default)
    }

    pub fn type_parameter(&mut self, name: &Span, bound: ExprId, default: ExprId) -> DeclId {
        let name = self.label(name).text;
        self.declare(DeclKind::TypeParameter, Flags::empty(), name, bound, default)
    }

    /// Gives a declaration the details that symbols, types and functions have.
    pub(super) fn add_details(&mut self, id: DeclId, owner: DeclId, line: u32, whole: &Span) {
        let first_line = whole.line.max(1);
        let line = line.max(first_line);
        let decl = self.facts.decl(id);
        let end_line = whole.end_line.max(line);
        let info = SymbolInfo {
            key: LocalKey::MODULE,
            first_line,
            line,
            signature_end: if decl.flags.contains(Flags::BODILESS) { end_line } else { line },
            end_line,
            doc: decl.flags.contains(Flags::SYMBOL).then(|| self.doc_before(whole)).flatten(),
            owner,
            body_unit: 0,
            extends: List::EMPTY,
            implements: List::EMPTY,
            namespace: Text::EMPTY,
        };
        self.identities.push(self.facts.key(decl.name));
        self.decl_mut(id).detail = self.facts.symbols.len() as u32;
        self.facts.symbols.push(info);
    }

    /// Opens a symbol, type or function without binding it. It owns all until [`Self::close`].
    pub fn open(&mut self, kind: DeclKind, flags: Flags, name: Label, whole: &Span) -> DeclId {
        let decl = self.add_decl(kind, flags, name.text);
        self.add_details(decl, self.owner(), name.line, whole);
        self.frames.push(Frame {
            decl,
            scope: self.scope,
            unit: self.unit,
            results: self.results.len(),
            undecided: self.undecided.len(),
        });
        self.note_owner();
        decl
    }

    /// Opens a symbol and binds it. Where broken code has lost its name, it is no symbol.
    pub fn define(
        &mut self,
        kind: DeclKind,
        mut flags: Flags,
        name: Label,
        whole: &Span,
    ) -> DeclId {
        flags.set(Flags::SYMBOL, name.text != Text::EMPTY);
        let id = self.open(kind, flags, name, whole);
        self.bind(id);
        id
    }

    /// Keys the open declaration, which has no name, by `identity`.
    pub fn identify(&mut self, identity: NameKey) {
        let detail = self.current().detail;
        self.identities[detail as usize] = identity;
    }

    /// Closes the innermost open declaration, and whatever scope and body it entered.
    pub fn close(&mut self) -> DeclId {
        let Some(frame) = self.frames.pop() else { return DeclId::MODULE };
        if self.facts.decl(frame.decl).inner != ScopeId::MODULE {
            if let Some(&first) = self.results.get(frame.results) {
                let start = self.start_list();
                self.items.extend(self.results.drain(frame.results..));
                let results = self.end_list(start);
                self.decl_mut(frame.decl).value = self.add_over(Expr::Choice(results), first);
            }
            self.undecided.truncate(frame.undecided);
        }
        (self.scope, self.unit) = (frame.scope, frame.unit);
        self.decl_mut(frame.decl).from = self.next_expr();
        self.note_owner();
        frame.decl
    }

    /// Closes a variable, field or alias.
    pub fn close_with(&mut self, ty: ExprId, value: ExprId) -> DeclId {
        let decl = self.current();
        (decl.ty, decl.value) = (ty, value);
        self.close()
    }

    /// Closes a function or type that is written in place, and gives it as a value.
    pub fn close_in_place(&mut self, span: &Span) -> ExprId {
        let decl = self.close();
        self.in_place(decl, span)
    }

    fn note_owner(&mut self) {
        let change = (self.next_expr(), self.owner());
        self.facts.owners.pop_if(|last| last.0 == change.0);
        if self.facts.owners.last().map_or(DeclId::MODULE, |last| last.1) != change.1 {
            self.facts.owners.push(change);
        }
    }

    /// Declares in `class` the field that a constructor's parameter stands for.
    pub fn parameter_property(
        &mut self,
        class: ScopeId,
        parameter: DeclId,
        name: &Span,
        whole: &Span,
    ) {
        let value = self.in_place(parameter, name);
        let Decl { name: text, ty, flags, decorators, .. } = *self.facts.decl(parameter);
        let id = self.add_decl(DeclKind::Field, flags | Flags::SYMBOL | Flags::IMPLICIT, text);
        let field = self.decl_mut(id);
        (field.scope, field.ty, field.value, field.decorators) = (class, ty, value, decorators);
        self.add_details(id, self.facts.scope(class).owner, name.line, whole);
        self.bind(id);
    }

    /// Makes `member` belong to the symbol that the current scope calls `holder`, if there is one.
    pub fn adopt(&mut self, holder: Text, member: DeclId) {
        let holder = self.first_bound(self.scope, holder);
        if let Some(holder) = holder.filter(|&it| it < member && self.facts.symbol(it).is_some()) {
            let detail = self.facts.decl(member).detail;
            self.facts.symbols[detail as usize].owner = holder;
        }
    }

    fn add_scope(&mut self, kind: ScopeKind, owner: DeclId) -> ScopeId {
        let id = ScopeId(self.facts.scopes.len() as u32);
        self.facts.scopes.push(Scope { kind, parent: self.scope, owner, bindings_end: 0 });
        self.scope = id;
        id
    }

    /// Enters the scope of the open declaration.
    pub fn enter(&mut self, kind: ScopeKind) -> ScopeId {
        let scope = self.add_scope(kind, self.owner());
        self.current().inner = scope;
        scope
    }

    /// Enters an inner block, and returns the scope to go back to.
    pub fn enter_block(&mut self) -> ScopeId {
        let outer = self.scope;
        self.add_scope(ScopeKind::Block, self.facts.scope(outer).owner);
        outer
    }

    /// A scope for the name of an attribute alone.
    pub fn mark_scope(&mut self) -> ScopeId {
        let outer = self.scope;
        self.add_scope(ScopeKind::Mark, self.facts.scope(outer).owner);
        std::mem::replace(&mut self.scope, outer)
    }

    /// The scope of the innermost type around the walk.
    pub fn type_scope(&self) -> Option<ScopeId> {
        self.facts.scopes_from(self.scope).find(|&it| self.facts.scope(it).kind == ScopeKind::Type)
    }

    /// Notes that the open declaration's signature ends on `line`.
    pub fn end_signature(&mut self, line: u32) {
        let details = self.details();
        details.signature_end = line.clamp(details.line, details.end_line);
    }

    /// Enters the body of the open function.
    pub fn enter_body(&mut self, body: &Span) {
        self.end_signature(body.line);
        if self.unit == 0 {
            self.bodies.push((self.owner(), *body));
            self.unit = self.bodies.len() as u32;
        }
        self.details().body_unit = self.unit;
    }

    /// Adds to what the innermost function returns.
    pub fn result(&mut self, value: ExprId) {
        if self.facts.scope(self.function_scope()).kind == ScopeKind::Function {
            self.results.extend(value.some());
        }
    }

    /// Adds an import that binds no name, and returns its index.
    pub fn import(&mut self, module: Text, what: Imported, line: u32) -> u32 {
        let line = line.max(1);
        self.facts.imports.push(Import { module, what, scope: self.scope, bound: false, line });
        self.facts.imports.len() as u32 - 1
    }

    /// Adds an import that binds `name`.
    pub fn import_as(&mut self, module: Text, what: Imported, name: Label) -> DeclId {
        let index = self.import(module, what, name.line);
        self.facts.imports[index as usize].bound = true;
        let id =
            self.declare(DeclKind::Import, Flags::empty(), name.text, ExprId::NONE, ExprId::NONE);
        self.decl_mut(id).detail = index;
        id
    }
}
