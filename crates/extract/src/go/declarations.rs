//! Go's functions, types, variables and constants.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, ScopeId, ScopeKind};

use super::{Go, Kind, Node};
use crate::builder::Label;
use crate::lowering::Lowering;
use crate::syntax::{Field, Span};

impl Lowering<'_, Go> {
    /// Opens a symbol. One at the top level is visible throughout its package.
    fn open_named(&mut self, kind: DeclKind, flags: Flags, name: Node<'_>, whole: &Span) {
        let name = self.label(&name);
        if self.scope == ScopeId::MODULE {
            self.provide(name.text);
        }
        self.define(kind, flags, name, whole);
    }

    pub(super) fn function(&mut self, node: Node<'_>) {
        self.open_named(DeclKind::Function, bodiless(node), node.get(Field::Name), &node);
        self.function_contents(node);
        self.close();
    }

    pub(super) fn method(&mut self, node: Node<'_>) {
        let receiver = node.get(Field::Receiver).first();
        let written = receiver.get(Field::Type).without(Kind::Wrapper);
        self.open(DeclKind::Impl, Flags::empty(), Label::none(&node), &node);
        self.enter(ScopeKind::Type);
        for parameter in written.get(Field::TypeArguments).children() {
            self.type_parameter(&parameter, ExprId::NONE, ExprId::NONE);
        }
        let ty = self.lower(written);
        self.current().ty = ty;
        let name = self.last_name(ty);
        let identity = self.facts.key(name);
        self.provide(name);
        self.identify(identity);
        self.open_named(DeclKind::Method, bodiless(node), node.get(Field::Name), &node);
        self.function_contents(node);
        self.close();
        self.close();
    }

    /// Lowers a function literal or a function type.
    pub(super) fn lambda(&mut self, node: Node<'_>) -> ExprId {
        self.open(DeclKind::Function, Flags::ARROW | bodiless(node), Label::none(&node), &node);
        self.function_contents(node);
        self.close_in_place(&node)
    }

    fn function_contents(&mut self, node: Node<'_>) {
        self.enter(ScopeKind::Function);
        self.type_parameters(node);
        let receiver = node.get(Field::Receiver).first();
        if receiver.exists() {
            let name = self.label(&receiver.get(Field::Name)).text;
            self.parameter(Flags::RECEIVER, name, ExprId::NONE, ExprId::NONE);
        }
        self.formals(DeclKind::Parameter, node.get(Field::Parameters));
        let result = node.get(Field::Result);
        self.current().ty = if result.is(Kind::Parameters) {
            self.formals(DeclKind::Variable, result)
        } else {
            self.lower(result)
        };
        let body = node.get(Field::Body);
        if body.exists() {
            self.enter_body(&body);
            self.walk(body);
        }
    }

    /// Declares the parameters or the named results of `list`. Results also give their types.
    fn formals(&mut self, kind: DeclKind, list: Node<'_>) -> ExprId {
        let types = self.start_list();
        for group in list.children().filter(|group| !group.is(Kind::Error)) {
            let flags = if group.is(Kind::Variadic) { Flags::VARIADIC } else { Flags::empty() };
            let ty = self.child(group, Field::Type);
            for name in [group.get(Field::Name)].into_iter().chain(group.all(Field::Name).skip(1)) {
                if kind == DeclKind::Parameter || name.exists() {
                    let name = self.label(&name).text;
                    self.declare(kind, flags, name, ty, ExprId::NONE);
                }
                if kind != DeclKind::Parameter {
                    self.push(ty);
                }
            }
        }
        self.end_group(types, Expr::Tuple)
    }

    fn type_parameters(&mut self, node: Node<'_>) {
        for group in node.get(Field::TypeParameters).children() {
            let bound = self.child(group, Field::Type);
            for name in group.all(Field::Name) {
                self.type_parameter(&name, bound, ExprId::NONE);
            }
        }
    }

    pub(super) fn types(&mut self, node: Node<'_>) {
        for spec in node.children() {
            let ty = spec.get(Field::Type);
            let kind = match (spec.kind(), ty.kind()) {
                (Kind::TypeAlias, _) => DeclKind::Alias,
                (Kind::TypeSpec, Kind::Interface) => DeclKind::Interface,
                (Kind::TypeSpec, _) => DeclKind::Class,
                _ => continue,
            };
            self.open_named(kind, Flags::empty(), spec.get(Field::Name), &extent(node, spec));
            self.enter(ScopeKind::Type);
            self.type_parameters(spec);
            if kind != DeclKind::Alias && matches!(ty.kind(), Kind::Struct | Kind::Interface) {
                self.members(ty, Flags::SYMBOL);
            } else {
                self.current().ty = self.lower(ty);
            }
            self.close();
        }
    }

    pub(super) fn type_literal(&mut self, node: Node<'_>) -> ExprId {
        let kind = if node.is(Kind::Struct) { DeclKind::Class } else { DeclKind::Interface };
        let is_signature = self.scope_kind() == ScopeKind::Function;
        self.open(kind, Flags::empty(), Label::none(&node), &node);
        self.enter(ScopeKind::Type);
        let is_local = kind == DeclKind::Class && (self.is_in_body() || is_signature);
        self.members(node, if is_local { Flags::empty() } else { Flags::SYMBOL });
        self.close_in_place(&node)
    }

    fn members(&mut self, node: Node<'_>, flags: Flags) {
        if node.is(Kind::Struct) {
            return node.first().children().for_each(|field| self.fields(field, flags));
        }
        self.details().extends = self.list_of(node.each(Kind::Union));
        for method in node.each(Kind::MethodElement) {
            self.open_named(DeclKind::Method, Flags::BODILESS, method.get(Field::Name), &method);
            self.function_contents(method);
            self.close();
        }
    }

    fn fields(&mut self, node: Node<'_>, mut flags: Flags) {
        let (ty, mut first) = (node.get(Field::Type), node.get(Field::Name));
        if !first.exists() {
            let base = if ty.is(Kind::Generic) { ty.first() } else { ty };
            (first, flags) = (base.last().or(base), flags | Flags::IMPLICIT);
        }
        let mut shared = None;
        for name in
            [first].into_iter().chain(node.all(Field::Name).skip(1)).filter(|it| it.exists())
        {
            let name = self.label(&name);
            let field = self.open(DeclKind::Field, flags, name, &node);
            self.bind(field);
            let tag = Some(node.last()).filter(|it| it.is(Kind::RawString) || it.is(Kind::String));
            self.current().decorators = self.list_of(tag.into_iter());
            let ty = *shared.get_or_insert_with(|| self.lower(ty));
            self.close_with(ty, ExprId::NONE);
        }
    }

    /// Lowers a `var` or `const`. A constant with no value repeats the type of the one above.
    pub(super) fn values(&mut self, node: Node<'_>) {
        let flags = node.tokens().flags();
        let mut above = ExprId::NONE;
        for spec in node.find(Kind::ValueList).or(node).children() {
            let count = spec.all(Field::Name).count();
            let (written, values) = (spec.get(Field::Type), spec.get(Field::Value));
            let mut shared = None;
            for (index, name) in spec.all(Field::Name).enumerate() {
                let is_symbol = self.scope == ScopeId::MODULE && self.text(&name) != "_";
                if is_symbol {
                    self.open_named(DeclKind::Variable, flags, name, &extent(node, spec));
                }
                let (ty, all) =
                    *shared.get_or_insert_with(|| (self.lower(written), self.lower(values)));
                if written.exists() || values.exists() {
                    above = ty;
                }
                let value = self.share(all, index, count);
                if is_symbol {
                    self.close_with(above, value);
                } else {
                    let name = self.label(&name).text;
                    self.declare(DeclKind::Variable, flags, name, above, value);
                }
            }
        }
    }
}

fn bodiless(function: Node<'_>) -> Flags {
    if function.get(Field::Body).exists() { Flags::empty() } else { Flags::BODILESS }
}

/// A spec with its keyword, unless it stands in a group.
fn extent(declaration: Node<'_>, spec: Node<'_>) -> Span {
    if spec.end == declaration.end { *declaration } else { *spec }
}
