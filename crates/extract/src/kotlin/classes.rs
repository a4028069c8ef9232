//! Kotlin's classes, objects and constructors.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, List, ScopeId, ScopeKind};
use rustc_hash::FxHashSet;

use super::types::type_in;
use super::{Kind, Kotlin, Node};
use crate::builder::Label;
use crate::lowering::Lowering;
use crate::syntax::Span;

fn body_of(node: Node<'_>) -> Node<'_> {
    node.find(Kind::ClassBody).or(node.find(Kind::EnumBody))
}

/// The arguments that a class passes to its base's constructor.
fn passed_up(node: Node<'_>) -> Node<'_> {
    let mut calls = node.each(Kind::Supertype).map(|it| it.find(Kind::Construction));
    calls.find(|it| it.exists()).map_or(Node::absent(), Node::last)
}

impl Lowering<'_, Kotlin> {
    /// Opens the symbol that `node` declares as `name`, with its annotations.
    pub(super) fn open_member(
        &mut self,
        node: Node<'_>,
        kind: DeclKind,
        flags: Flags,
        name: Label,
    ) {
        let flags = flags | self.modifiers(node);
        if self.scope == ScopeId::MODULE {
            self.provide(name.text);
        }
        self.define(kind, flags, name, &node);
        self.current().decorators = self.annotations(node.find(Kind::Modifiers));
    }

    pub(super) fn class(&mut self, node: Node<'_>) {
        let written = node.find(Kind::Identifier);
        let before = self.slice(node.start, written.start).trim_end();
        let is_annotation = self.has_word(node.find(Kind::Modifiers), Kind::Modifier, "annotation");
        let kind = match node.find(Kind::EnumBody).exists() {
            true => DeclKind::Enum,
            false if is_annotation || before.ends_with("interface") => DeclKind::Interface,
            false => DeclKind::Class,
        };
        let (outer, name) = (self.scope, self.label(&written));
        self.open_member(node, kind, Flags::empty(), name);
        self.enter(ScopeKind::Type);
        self.type_parameters(node);
        self.details().extends = self.supertypes(node, outer);
        self.end_signature(body_of(node).line);
        if node.find(Kind::Primary).exists() {
            self.primary_constructor(node, name);
        } else {
            self.call_base(passed_up(node));
        }
        self.members(node, false);
        self.close();
    }

    /// A companion's members are its class's static ones, as callers write them.
    pub(super) fn companion(&mut self, node: Node<'_>) {
        node.each(Kind::Supertype).for_each(|supertype| _ = self.walk(supertype));
        self.members(node, true);
    }

    fn members(&mut self, node: Node<'_>, are_static: bool) {
        let outer = std::mem::replace(&mut self.state.is_in_companion, are_static);
        let delegates = node.each(Kind::Supertype).filter(|it| !it.first().is(Kind::Construction));
        self.sequence(delegates.filter(|it| !type_in(*it).exists()).map(|it| it.first().nth(1)));
        self.sequence(node.each(Kind::Error));
        self.statements(body_of(node));
        self.state.is_in_companion = outer;
    }

    /// The class comes first. Each is named in the scope around its subtype.
    fn supertypes(&mut self, node: Node<'_>, outer: ScopeId) -> List {
        let mut all: Vec<_> = node.each(Kind::Supertype).collect();
        all.sort_by_key(|it| !it.first().is(Kind::Construction));
        self.list_with(all.into_iter(), |this, supertype| {
            match type_in(supertype).or(type_in(supertype.first())) {
                named if named.is(Kind::NamedType) => this.named_type(named, outer),
                other => this.lower(other),
            }
        })
    }

    fn call_base(&mut self, arguments: Node<'_>) {
        if arguments.exists() {
            let base = self.add_in_scope(Expr::Super, &arguments);
            let list = self.list_of(arguments.children());
            self.call(base, list, &arguments);
        }
    }

    /// Initialisers see all its parameters, so each is a field, but only a `val` or `var` a symbol.
    fn primary_constructor(&mut self, node: Node<'_>, name: Label) {
        let (class, primary, passed) = (self.scope, node.find(Kind::Primary), passed_up(node));
        let whole = node.find(Kind::Identifier).to(&passed.or(primary));
        let flags = self.modifiers(primary) - Flags::STATIC;
        self.define(DeclKind::Constructor, flags, name, &whole);
        self.current().decorators = self.annotations(primary.find(Kind::Modifiers));
        self.enter(ScopeKind::Function);
        let declare = |it: Node<'_>| {
            let default = Some(it.last()).filter(|last| last.start > type_in(it).start);
            self.formal(it, it.find(Kind::Modifiers), default.unwrap_or(Node::absent()))
        };
        let declared: Vec<_> = primary.each(Kind::Parameter).map(declare).collect();
        if passed.exists() {
            self.enter_body(&passed);
            self.call_base(passed);
        }
        self.close();
        let properties =
            body_of(node).each(Kind::Property).map(|it| it.find(Kind::Variable).first());
        let properties: FxHashSet<_> = properties.map(|it| self.text(&it)).collect();
        for (parameter, written) in declared.into_iter().zip(primary.each(Kind::Parameter)) {
            let name = written.find(Kind::Identifier);
            if written.find(Kind::Mutability).exists() {
                let flags = (self.modifiers(written) - Flags::STATIC) | Flags::PROPERTY;
                self.decl_mut(parameter).flags |= flags;
                self.parameter_property(class, parameter, &name, &written);
            } else if !properties.contains(self.text(&name)) {
                let (value, decl) = (self.in_place(parameter, &name), *self.facts.decl(parameter));
                self.declare(DeclKind::Field, Flags::PRIVATE, decl.name, ExprId::NONE, value);
            }
        }
    }

    pub(super) fn secondary_constructor(&mut self, node: Node<'_>) {
        let (parameters, chained) = (node.find(Kind::Parameters), node.find(Kind::Chained));
        let class = self.facts.scope(self.scope).owner;
        let name = Label { text: self.facts.decl(class).name, line: parameters.line };
        self.open_member(node, DeclKind::Constructor, Flags::empty(), name);
        self.enter(ScopeKind::Function);
        self.parameters(parameters);
        self.enter_body(&Span { start: parameters.end, line: parameters.end_line, ..*node });
        if chained.exists() {
            let make =
                if self.text(&chained).starts_with("this") { Expr::This } else { Expr::Super };
            let (callee, arguments) =
                (self.add_in_scope(make, &chained), self.list_of(chained.last().children()));
            self.call(callee, arguments, &chained);
        }
        self.lower(node.find(Kind::Statements));
        self.close();
    }

    pub(super) fn entry_of_enum(&mut self, node: Node<'_>) {
        let (enumeration, name) = (self.current().name, self.label(&node.find(Kind::Identifier)));
        self.open_member(node, DeclKind::Variant, Flags::STATIC | Flags::FINAL, name);
        let outer = self.facts.scope(self.scope).parent;
        let mut ty = self.add(Expr::Name(enumeration, outer), name.line);
        let arguments = self.list_of(node.find(Kind::Arguments).children());
        if body_of(node).exists() {
            ty = self.anonymous_class(node, |this| this.list(&[ty]));
        }
        let value = self.construct(ty, arguments, &node);
        self.close_with(ExprId::NONE, value);
    }

    pub(super) fn object_literal(&mut self, node: Node<'_>) -> ExprId {
        let (outer, arguments) = (self.scope, self.list_of(passed_up(node).children()));
        let ty = self.anonymous_class(node, |this| this.supertypes(node, outer));
        self.construct(ty, arguments, &node)
    }

    fn anonymous_class(&mut self, node: Node<'_>, bases: impl FnOnce(&mut Self) -> List) -> ExprId {
        self.open(DeclKind::Class, Flags::empty(), Label::none(&node), &node);
        self.details().extends = bases(self);
        self.enter(ScopeKind::Type);
        self.members(node, false);
        self.close_in_place(&node)
    }

    pub(super) fn alias(&mut self, node: Node<'_>) {
        let name = self.label(&node.find(Kind::Identifier));
        self.open_member(node, DeclKind::Alias, Flags::empty(), name);
        self.enter(ScopeKind::Type);
        self.type_parameters(node);
        let ty = self.lower(type_in(node));
        self.close_with(ty, ExprId::NONE);
    }
}
