//! Script classes, interfaces and enums, and their members.

use roadsign_facts::{DeclId, DeclKind, ExprId, Flags, ScopeKind, Text};

use super::functions::is_function;
use super::{Kind, Node, Prefix, Script};
use crate::builder::Label;
use crate::lowering::Lowering;
use crate::syntax::Field;

impl Lowering<'_, Script> {
    /// Lowers a class without binding it.
    pub(super) fn class(&mut self, node: Node<'_>, name: Label, prefix: Prefix<'_>) -> DeclId {
        self.open(DeclKind::Class, prefix.flags, name, &prefix.whole);
        let before = prefix.decorators.clone();
        self.decorate(node, prefix);
        let scope = self.enter(ScopeKind::Type);
        self.type_parameters(node);
        for clause in node.find(Kind::Heritage).children() {
            if clause.is(Kind::Implements) {
                self.details().implements = self.list_of(clause.children());
            } else {
                let base = if clause.is(Kind::Extends) {
                    self.with_type_arguments(clause.first(), clause)
                } else {
                    self.lower(clause)
                };
                self.details().extends = self.list(&[base]);
            }
        }
        let outer = self.state.class.replace(scope);
        self.end_signature(node.get(Field::Body).line);
        self.members(node.get(Field::Body), Flags::SYMBOL);
        self.inline_template(node, before);
        self.state.class = outer;
        self.close()
    }

    pub(super) fn interface(&mut self, node: Node<'_>, prefix: &Prefix<'_>) {
        let name = self.label(&node.get(Field::Name));
        self.define(DeclKind::Interface, prefix.flags, name, &prefix.whole);
        self.enter(ScopeKind::Type);
        self.type_parameters(node);
        let outer = std::mem::replace(&mut self.state.in_named_type, true);
        self.details().extends = self.list_of(node.find(Kind::Implements).children());
        self.end_signature(node.get(Field::Body).line);
        self.members(node.get(Field::Body), Flags::SYMBOL);
        self.state.in_named_type = outer;
        self.close();
    }

    pub(super) fn enumeration(&mut self, node: Node<'_>, prefix: &Prefix<'_>) {
        let name = self.label(&node.get(Field::Name));
        self.define(DeclKind::Enum, prefix.flags, name, &prefix.whole);
        self.enter(ScopeKind::Type);
        for member in node.get(Field::Body).children().filter(|member| !member.is(Kind::Error)) {
            let name = self.key(member.get(Field::Name).or(member));
            self.define(DeclKind::Variant, Flags::STATIC | Flags::FINAL, name, &member);
            let value = self.child(member, Field::Value);
            self.close_with(ExprId::NONE, value);
        }
        self.close();
    }

    /// Lowers the members of a class, interface or type literal, each with `flags`.
    pub(super) fn members(&mut self, body: Node<'_>, flags: Flags) {
        for (decorators, member) in body.prefixed(Kind::Decorator) {
            let prefix =
                Prefix { flags: Flags::empty(), whole: decorators.span_to(&member), decorators };
            self.class_member(member, prefix, flags);
        }
    }

    /// The modifiers of a member or a parameter.
    pub(super) fn modifiers(&self, node: Node<'_>) -> Flags {
        let is_private = self.text(&node.find(Kind::Modifier)) == "private"
            || self.text(&node.get(Field::Name)).starts_with('#');
        node.tokens().flags() | if is_private { Flags::PRIVATE } else { Flags::empty() }
    }

    pub(super) fn class_member<'t>(
        &mut self,
        node: Node<'t>,
        mut prefix: Prefix<'t>,
        flags: Flags,
    ) {
        let key = node.get(Field::Name);
        let name = match node.kind() {
            Kind::Method | Kind::Field => self.key(key),
            Kind::CallSignature => self.label_as("()", &node),
            Kind::ConstructSignature => self.label_as("new", &node),
            Kind::IndexSignature => self.label_as("[]", &node),
            _ => {
                self.lower(node);
                return;
            }
        };
        if key.is(Kind::Computed) {
            self.lower(key);
        }
        prefix.flags = flags | self.modifiers(node);
        if name.text == Text::EMPTY {
            prefix.flags.remove(Flags::SYMBOL);
        }
        let class = self.state.class.filter(|&class| class == self.scope);
        let value = node.get(Field::Value).without(Kind::Parenthesized);
        let member = match node.kind() {
            Kind::Field if is_function(value) && !node.get(Field::Type).exists() => {
                if node.find(Kind::Decorator).exists() {
                    prefix.decorators = node.children();
                }
                self.function(value, DeclKind::Method, name, prefix, class)
            }
            Kind::Field | Kind::IndexSignature => self.field(node, name, prefix),
            _ if self.text(&key) == "constructor" => {
                self.function(node, DeclKind::Constructor, name, prefix, class)
            }
            _ => self.function(node, DeclKind::Method, name, prefix, class),
        };
        self.bind(member);
    }

    fn field(&mut self, node: Node<'_>, name: Label, prefix: Prefix<'_>) -> DeclId {
        let mapped = node.find(Kind::Mapped);
        if mapped.exists() {
            let keys = self.child(mapped, Field::Type);
            self.type_parameter(&mapped.get(Field::Name), keys, ExprId::NONE);
        }
        self.open(DeclKind::Field, prefix.flags, name, &prefix.whole);
        self.decorate(node, prefix);
        let (ty, value) = (node.get(Field::Type), node.get(Field::Value));
        self.end_signature(ty.end_line);
        let (ty, value) = (self.lower(ty), self.lower(value));
        self.close_with(ty, value)
    }
}
