//! C#'s methods, fields and properties.

use roadsign_facts::{DeclId, DeclKind, ExprId, Flags, Published, ScopeKind};

use super::{CSharp, Kind, Node};
use crate::lowering::Lowering;
use crate::syntax::Field;

impl Lowering<'_, CSharp> {
    /// A method, a constructor, an operator or a local function. One in an `extension` block has
    /// that block's `receiver`.
    pub(super) fn function(&mut self, node: Node<'_>, receiver: Node<'_>) {
        let (body, parameters) = (node.get(Field::Body), node.get(Field::Parameters));
        let kind = match node.kind() {
            Kind::Constructor => DeclKind::Constructor,
            Kind::LocalFunction => DeclKind::Function,
            _ => DeclKind::Method,
        };
        let mut flags = if body.exists() { Flags::empty() } else { Flags::BODILESS };
        let extends =
            receiver.exists() || self.has_word(parameters.first(), Kind::Modifier, "this");
        flags.set(Flags::EXTENSION, extends);
        let name = match node.kind() {
            Kind::Operator => self.implied("operator", parameters.line),
            _ => self.label(&node.get(Field::Name)),
        };
        self.open_member(node, kind, flags, name);
        if extends {
            self.publish_open(Published::Extension);
        }
        self.enter(ScopeKind::Function);
        self.type_parameters(node);
        self.current().ty = self.lower(node.get(Field::Result).or(node.get(Field::Type)));
        self.walk(node.find(Kind::Explicit));
        if receiver.exists() {
            self.formal(receiver, Flags::RECEIVER);
        }
        self.parameters(parameters);
        let chained = node.find(Kind::Chained);
        if body.exists() {
            self.enter_body(&chained.or(body).to(&body));
            if chained.exists() {
                let (callee, arguments) =
                    (self.lower(chained.first()), self.list_of(chained.last().children()));
                self.call(callee, arguments, &chained);
            }
            self.body(body);
        }
        self.close();
    }

    /// A block, or an expression whose value the open function returns.
    pub(super) fn body(&mut self, body: Node<'_>) {
        let value = if body.is(Kind::Block) { self.walk(body) } else { self.lower(body) };
        self.result(value);
    }

    pub(super) fn extension_block(&mut self, node: Node<'_>) {
        self.in_block(|this| this.type_parameters(node));
        for member in node.last().children() {
            match member.kind() {
                Kind::Method => self.function(member, node.find(Kind::Receiver)),
                _ => _ = self.lower(member),
            }
        }
    }

    /// Declares a list of parameters, and gives those that are not `params`.
    pub(super) fn parameters(&mut self, list: Node<'_>) -> Vec<DeclId> {
        let declare = |parameter| {
            let is_receiver = self.has_word(parameter, Kind::Modifier, "this");
            self.formal(parameter, if is_receiver { Flags::RECEIVER } else { Flags::empty() })
        };
        let declared = list.each(Kind::Parameter).map(declare).collect();
        // The grammar writes a `params` parameter's parts straight into the list.
        if list.get(Field::Name).exists() {
            let (ty, name) = (self.child(list, Field::Type), self.label(&list.get(Field::Name)));
            self.parameter(Flags::VARIADIC, name.text, ty, ExprId::NONE);
        }
        declared
    }

    pub(super) fn formal(&mut self, node: Node<'_>, mut flags: Flags) -> DeclId {
        let (attributes, ty) = (self.attributes(node), self.child(node, Field::Type));
        let name = if node.is(Kind::Identifier) { node } else { node.get(Field::Name) };
        let has_default = name.exists() && node.last().start > name.start;
        flags.set(Flags::OPTIONAL, has_default);
        let default = if has_default { self.lower(node.last()) } else { ExprId::NONE };
        let name = self.label(&name).text;
        let parameter = self.parameter(flags, name, ty, default);
        self.decl_mut(parameter).decorators = attributes;
        parameter
    }

    pub(super) fn fields(&mut self, node: Node<'_>) {
        let (variables, flags, mut shared) =
            (node.find(Kind::Variables), self.modifiers(node), None);
        for declarator in variables.each(Kind::Declarator) {
            let name = self.label(&declarator.first());
            let whole = if shared.is_none() { node.to(&declarator) } else { *declarator };
            self.define(DeclKind::Field, flags, name, &whole);
            let (attributes, ty) = *shared
                .get_or_insert_with(|| (self.attributes(node), self.child(variables, Field::Type)));
            self.current().decorators = attributes;
            let value = self.lower(declarator.nth(1));
            self.close_with(ty, value);
        }
    }

    pub(super) fn variant(&mut self, node: Node<'_>) {
        let name = self.label(&node.get(Field::Name));
        let flags = Flags::STATIC | Flags::FINAL | Flags::EXPORTED;
        self.open_member(node, DeclKind::Variant, flags, name);
        let value = self.child(node, Field::Value);
        self.close_with(ExprId::NONE, value);
    }

    /// A property with no code is a field. Any other is a getter, which holds its setter's code too.
    pub(super) fn property(&mut self, node: Node<'_>) {
        let (accessors, arrow) = (node.find(Kind::Accessors), node.find(Kind::Arrow));
        let bodies = accessors.children().map(|it| it.get(Field::Body)).filter(|it| it.exists());
        let is_indexer = node.is(Kind::Indexer);
        let name = match is_indexer {
            true => self.implied("[]", node.get(Field::Parameters).line),
            false => self.label(&node.get(Field::Name)),
        };
        if !is_indexer && !arrow.exists() && bodies.clone().next().is_none() {
            self.open_member(node, DeclKind::Field, Flags::PROPERTY, name);
            let (ty, value) = (self.child(node, Field::Type), self.child(node, Field::Value));
            self.close_with(ty, value);
            return;
        }
        let flags = if is_indexer { Flags::empty() } else { Flags::GETTER | Flags::PROPERTY };
        self.open_member(node, DeclKind::Method, flags, name);
        self.enter(ScopeKind::Function);
        let ty = self.child(node, Field::Type);
        self.current().ty = ty;
        self.walk(node.find(Kind::Explicit));
        self.parameters(node.get(Field::Parameters));
        self.enter_body(&accessors.or(arrow).to(&node));
        let value = self.intern("value");
        self.local(value, ty, ExprId::NONE);
        for body in bodies.chain([node.get(Field::Value)]) {
            let is_setter = body.first().is(Kind::Assignment);
            self.in_optional_block(
                |this| if is_setter { _ = this.lower(body) } else { this.body(body) },
            );
        }
        self.close();
    }
}
