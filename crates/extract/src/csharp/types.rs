//! C#'s namespaces, usings and types.

use roadsign_facts::{
    DeclKind, Expr, ExprId, Flags, Imported, List, Offer, Published, ScopeId, ScopeKind,
};

use super::{CSharp, Kind, Node};
use crate::builder::{Label, qualified};
use crate::lowering::Lowering;
use crate::syntax::Field;

impl Lowering<'_, CSharp> {
    fn path(&self, node: Node<'_>) -> String {
        self.text(&node).replace(char::is_whitespace, "").replace("global::", "")
    }

    pub(super) fn using(&mut self, node: Node<'_>) {
        let (alias, target) = (node.get(Field::Name), node.last());
        if alias.exists() && alias.start != target.start {
            let (name, ty) = (self.label(&alias).text, self.lower(target));
            self.declare(DeclKind::Alias, Flags::empty(), name, ty, ExprId::NONE);
            return;
        }
        let module = self.path(target);
        let module = self.intern(&module);
        let import = self.import(module, Imported::All, node.line);
        if self.text(&node).starts_with("global") {
            let import = self.add(Expr::Module(import), node.line);
            self.offer(Offer::Import, "", import);
        }
    }

    /// A namespace opens no scope: its types stand at the top level, and are published in it.
    pub(super) fn namespace(&mut self, node: Node<'_>) {
        let inner = qualified(&self.namespace, &self.path(node.first()));
        self.enter_namespace(&inner, node.line);
        let outer = std::mem::replace(&mut self.namespace, inner);
        self.sequence(node.children().skip(1));
        if node.get(Field::Body).exists() {
            self.namespace = outer;
        }
    }

    pub(super) fn modifiers(&self, node: Node<'_>) -> Flags {
        let owner = self.facts.decl(self.facts.scope(self.scope).owner);
        let implied =
            if owner.kind == DeclKind::Interface { Flags::EXPORTED } else { Flags::empty() };
        let flag = |modifier: Node<'_>| match self.text(&modifier) {
            "public" => Flags::EXPORTED,
            "protected" => Flags::EXPORTED | Flags::PROTECTED,
            "private" => Flags::PRIVATE,
            "static" => Flags::STATIC,
            "const" => Flags::STATIC | Flags::FINAL,
            "readonly" => Flags::FINAL,
            "async" => Flags::ASYNC,
            "partial" => Flags::PARTIAL,
            _ => Flags::empty(),
        };
        node.each(Kind::Modifier).map(flag).collect::<Flags>() | implied
    }

    pub(super) fn attributes(&mut self, node: Node<'_>) -> List {
        self.list_of(node.each(Kind::Attributes).flat_map(|list| list.each(Kind::Attribute)))
    }

    pub(super) fn attribute(&mut self, node: Node<'_>) -> ExprId {
        let (scope, arguments) = (self.mark_scope(), node.find(Kind::Arguments));
        let name = self.in_scope(scope, |this| this.lower(node.first()));
        if !arguments.exists() {
            return name;
        }
        let arguments = self.list_of(arguments.children());
        self.call(name, arguments, &node)
    }

    /// Opens the symbol that `node` declares, with its attributes.
    pub(super) fn open_member(
        &mut self,
        node: Node<'_>,
        kind: DeclKind,
        flags: Flags,
        name: Label,
    ) {
        let flags = flags | self.modifiers(node);
        self.define(kind, flags, name, &node);
        self.current().decorators = self.attributes(node);
    }

    fn open_type(&mut self, node: Node<'_>, kind: DeclKind) {
        let (is_top_level, name) =
            (self.scope == ScopeId::MODULE, self.label(&node.get(Field::Name)));
        self.open_member(node, kind, Flags::empty(), name);
        if is_top_level {
            self.publish_open(Published::Item);
        }
        self.enter(ScopeKind::Type);
        self.type_parameters(node);
    }

    pub(super) fn type_declaration(&mut self, node: Node<'_>) {
        let kind = match node.kind() {
            Kind::Interface => DeclKind::Interface,
            Kind::Enum => DeclKind::Enum,
            _ => DeclKind::Class,
        };
        let (outer, bases) = (self.scope, node.find(Kind::Bases));
        self.open_type(node, kind);
        let listed =
            bases.children().filter(|it| !it.is(Kind::Arguments) && kind != DeclKind::Enum);
        self.details().extends = self.list_with(listed, |this, base| this.supertype(base, outer));
        self.end_signature(node.get(Field::Body).line);
        if node.find(Kind::Parameters).exists() {
            self.primary_constructor(node, bases);
        }
        self.sequence(node.each(Kind::Error));
        self.walk(node.get(Field::Body));
        self.close();
    }

    /// A supertype is named in the scope around its subtype, whose members come from it. Its
    /// arguments are named inside.
    fn supertype(&mut self, node: Node<'_>, outer: ScopeId) -> ExprId {
        let ty = node.without(Kind::BaseCall);
        let (base, arguments) =
            if ty.is(Kind::Generic) { (ty.first(), ty.nth(1)) } else { (ty, Node::absent()) };
        let base = self.in_scope(outer, |this| this.lower(base));
        self.generic(base, arguments)
    }

    /// Every member sees its parameters, so each is a field too.
    fn primary_constructor(&mut self, node: Node<'_>, bases: Node<'_>) {
        let (class, parameters) = (self.scope, node.find(Kind::Parameters));
        let passed = bases.find(Kind::BaseCall).or(bases).find(Kind::Arguments);
        let name = self.label(&node.get(Field::Name));
        let whole = node.get(Field::Name).to(&passed.or(parameters));
        self.define(DeclKind::Constructor, Flags::EXPORTED, name, &whole);
        self.enter(ScopeKind::Function);
        let visibility = if node.is(Kind::Record) { Flags::EXPORTED } else { Flags::PRIVATE };
        let declared = self.parameters(parameters);
        if passed.exists() {
            self.enter_body(&passed);
            let base = self.add_in_scope(Expr::Super, &passed);
            let arguments = self.list_of(passed.children());
            self.call(base, arguments, &passed);
        }
        self.close();
        for (parameter, written) in declared.into_iter().zip(parameters.each(Kind::Parameter)) {
            self.decl_mut(parameter).flags |= visibility;
            self.parameter_property(class, parameter, &written.get(Field::Name), &written);
        }
    }

    pub(super) fn delegate(&mut self, node: Node<'_>) {
        self.open_type(node, DeclKind::Alias);
        self.open_lambda(Flags::BODILESS, &node);
        self.current().ty = self.child(node, Field::Type);
        self.parameters(node.get(Field::Parameters));
        let function = self.close_in_place(&node);
        self.close_with(function, ExprId::NONE);
    }

    pub(super) fn type_parameters(&mut self, node: Node<'_>) {
        for parameter in node.find(Kind::TypeParameters).children() {
            let name = parameter.get(Field::Name);
            let is_its = |clause: &Node<'_>| self.text(&clause.first()) == self.text(&name);
            let clause = node.each(Kind::Constraints).find(is_its).unwrap_or(Node::absent());
            let bounds = clause.each(Kind::Constraint).map(Node::first).filter(|it| it.exists());
            let bound = self.group(bounds, Expr::Both);
            self.type_parameter(&name, bound, ExprId::NONE);
        }
    }

    /// A keyword's type, under the name that the library table and literals give it.
    pub(super) fn predefined(&mut self, node: Node<'_>) -> ExprId {
        let name = match self.text(&node) {
            "string" => "String",
            "object" => "Object",
            "bool" => "boolean",
            other => other,
        };
        let name = self.intern(name);
        self.add(Expr::Name(name, ScopeId::MODULE), node.line)
    }

    /// A tuple whose items have names is a record with no name of its own.
    pub(super) fn tuple_type(&mut self, node: Node<'_>) -> ExprId {
        if !node.children().all(|item| item.get(Field::Name).exists()) {
            let items = self.list_of(node.children().map(Node::first));
            return self.add(Expr::Tuple(items), node.line);
        }
        self.open(DeclKind::Class, Flags::IMPLICIT, Label::none(&node), &node);
        let types: Vec<_> = node.children().map(|item| self.lower(item.first())).collect();
        self.enter(ScopeKind::Type);
        for (item, ty) in node.children().zip(types) {
            let name = self.label(&item.get(Field::Name)).text;
            self.declare(DeclKind::Field, Flags::IMPLICIT, name, ty, ExprId::NONE);
        }
        self.close_in_place(&node)
    }
}
