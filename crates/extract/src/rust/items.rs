//! Rust's items: modules, types, `impl` blocks and constants.

use roadsign_facts::{DeclKind, ExprId, Flags, Header, NameKey, Offer, ScopeKind};
use roadsign_model::Lines;

use super::{Attributes, Kind, Node, Rust};
use crate::builder::Label;
use crate::lowering::Lowering;
use crate::syntax::Field;

impl Lowering<'_, Rust> {
    /// Lowers `node` if it is an item.
    pub(super) fn item(&mut self, attributes: Attributes<'_>, node: Node<'_>) -> Option<ExprId> {
        match node.kind() {
            Kind::Function => self.function(attributes, node),
            Kind::Use => self.use_declaration(attributes, node),
            Kind::ExternCrate => {
                self.use_path("", node.get(Field::Name), node.get(Field::Alias), visibility(node))
            }
            Kind::Module => self.module(attributes, node),
            Kind::Struct => self.type_item(DeclKind::Class, attributes, node),
            Kind::Enum => self.type_item(DeclKind::Enum, attributes, node),
            Kind::Trait => self.type_item(DeclKind::Interface, attributes, node),
            Kind::Alias => self.type_item(DeclKind::Alias, attributes, node),
            Kind::Impl => self.implementation(attributes, node),
            Kind::Constant => self.constant(attributes, node),
            Kind::MacroRules => self.macro_rules(attributes, node),
            _ => return None,
        }
        Some(ExprId::NONE)
    }

    /// Opens and binds the symbol that `node` declares, with its attributes.
    pub(super) fn open_item(
        &mut self,
        kind: DeclKind,
        flags: Flags,
        attributes: Attributes<'_>,
        node: Node<'_>,
    ) {
        let name = self.label(&node.get(Field::Name));
        self.define(kind, flags | visibility(node), name, &attributes.span_to(&node));
        self.attributes(attributes);
    }

    pub(super) fn module_contents(&mut self, body: Node<'_>) {
        if body.is(Kind::File) {
            let before = self.comments_before(body.first().start);
            let mut lines =
                before.filter(|(_, text)| text.starts_with("//!")).map(|(span, _)| span.line);
            self.details().doc =
                lines.next().map(|first| Lines { first, last: lines.last().unwrap_or(first) });
            self.current().decorators =
                self.list_with(body.each(Kind::InnerAttribute), Self::attribute);
        }
        self.contents(body);
    }

    fn module(&mut self, attributes: Attributes<'_>, node: Node<'_>) {
        let body = node.get(Field::Body);
        self.open_item(
            DeclKind::Module,
            if body.exists() { Flags::empty() } else { Flags::BODILESS },
            attributes,
            node,
        );
        let decorators = self.current().decorators;
        for attribute in self.facts.list(decorators).to_vec() {
            let facts = &self.facts;
            let value = facts.list(facts.expr(attribute).operands().1).first();
            if facts.callee_name(attribute).is_some_and(|name| facts.text(name) == "path")
                && let Some(path) = value.and_then(|&it| facts.string(it)).map(str::to_owned)
            {
                self.offer(Offer::ModuleFile, &path, attribute);
            }
        }
        self.enter(ScopeKind::Module);
        self.contents(body);
        self.close();
    }

    fn type_item(&mut self, kind: DeclKind, attributes: Attributes<'_>, node: Node<'_>) {
        let body = node.get(Field::Body);
        self.open_item(kind, Flags::empty(), attributes, node);
        self.enter(ScopeKind::Type);
        self.generics(node);
        self.end_signature(body.line);
        match kind {
            DeclKind::Class => self.fields(body),
            DeclKind::Enum => self.variants(body),
            DeclKind::Interface => {
                self.details().extends = self.list_of(node.get(Field::Bounds).children());
                self.contents(body);
            }
            // An associated type that is only declared stands for its bounds.
            _ => self.current().ty = self.lower(node.get(Field::Type).or(node.get(Field::Bounds))),
        }
        self.close();
    }

    fn variants(&mut self, body: Node<'_>) {
        for (attributes, variant) in body.prefixed(Kind::Attribute) {
            self.open_item(DeclKind::Variant, Flags::STATIC | Flags::EXPORTED, attributes, variant);
            self.current().value = self.child(variant, Field::Value);
            self.enter(ScopeKind::Type);
            self.fields(variant.get(Field::Body));
            self.close();
        }
    }

    fn fields(&mut self, body: Node<'_>) {
        if body.is(Kind::NamedFields) {
            for (attributes, field) in body.prefixed(Kind::Attribute) {
                self.open_item(DeclKind::Field, Flags::empty(), attributes, field);
                let ty = self.child(field, Field::Type);
                self.close_with(ty, ExprId::NONE);
            }
        }
        // A numbered field is not worth a node of the graph.
        for (index, ty) in body.all(Field::Type).enumerate() {
            let (name, ty) = (self.intern(&index.to_string()), self.lower(ty));
            self.declare(DeclKind::Field, Flags::empty(), name, ty, ExprId::NONE);
        }
    }

    fn implementation(&mut self, attributes: Attributes<'_>, node: Node<'_>) {
        let (ty, implemented) = (node.get(Field::Type), node.get(Field::Trait));
        self.open(DeclKind::Impl, Flags::empty(), Label::none(&node), &attributes.span_to(&node));
        let identity = NameKey::of(self.text(&implemented)).then(" for ").then(self.text(&ty));
        self.identify(identity);
        self.attributes(attributes);
        self.enter(ScopeKind::Type);
        self.generics(node);
        self.details().implements = self.list_of(node.all(Field::Trait));
        let ty = self.lower(ty);
        self.current().ty = ty;
        let name = self.last_name(ty);
        let is_blanket = self.first_bound(self.scope, name).is_some();
        let name = if is_blanket { self.intern(Header::ANY_TYPE) } else { name };
        self.provide(name);
        self.contents(node.get(Field::Body));
        self.close();
    }

    fn constant(&mut self, attributes: Attributes<'_>, node: Node<'_>) {
        let (kind, flags) = match self.scope_kind() {
            _ if self.text(&node.get(Field::Name)) == "_" => {
                self.child(node, Field::Value);
                return;
            }
            ScopeKind::Type => (DeclKind::Field, Flags::STATIC | Flags::FINAL),
            _ => (DeclKind::Variable, Flags::FINAL),
        };
        self.open_item(kind, flags, attributes, node);
        let (ty, value) = (self.child(node, Field::Type), self.child(node, Field::Value));
        let constant = self.close_with(ty, value);
        // An item is visible above its place too.
        self.decl_mut(constant).from = ExprId::NONE;
    }
}

pub(super) fn visibility(node: Node<'_>) -> Flags {
    if node.find(Kind::Visibility).exists() { Flags::EXPORTED } else { Flags::empty() }
}
