//! PHP's namespaces, imports, types and functions.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Imported, List, Published, ScopeKind};

use super::doc_types::Doc;
use super::{Kind, Node, Php};
use crate::builder::{Label, qualified};
use crate::lowering::Lowering;
use crate::syntax::Field;

impl Lowering<'_, Php> {
    fn path(&self, node: Node<'_>) -> String {
        self.text(&node).trim_start_matches('\\').replace('\\', ".")
    }

    /// A namespace opens no scope: what it holds stands at the top level, and is published in it.
    pub(super) fn namespace(&mut self, node: Node<'_>) {
        let namespace = self.path(node.get(Field::Name));
        self.enter_namespace(&namespace, node.line);
        self.namespace = namespace;
        self.child(node, Field::Body);
    }

    pub(super) fn imports(&mut self, node: Node<'_>) {
        let prefix = self.path(node.find(Kind::Path));
        for clause in node.get(Field::Body).or(node).each(Kind::UseClause) {
            let path = qualified(&prefix, &self.path(clause.first()));
            let (module, name) = path.rsplit_once('.').unwrap_or(("", &path));
            let (module, name) = (self.intern(module), self.label_as(name, &clause));
            let alias = clause.get(Field::Alias);
            let bound = if alias.exists() { self.label(&alias) } else { name };
            self.import_as(module, Imported::Name(name.text), bound);
        }
    }

    fn modifiers(&self, node: Node<'_>) -> Flags {
        let has = |word| self.has_word(node, Kind::Modifier, word);
        let mut flags = if has("private") { Flags::PRIVATE } else { Flags::EXPORTED };
        flags.set(Flags::STATIC, has("static"));
        flags.set(Flags::FINAL, has("readonly"));
        flags.set(Flags::BODILESS, has("abstract"));
        flags
    }

    /// Its attributes, and the annotations in its doc comment that stand for some.
    fn attributes(&mut self, node: Node<'_>, doc: Doc<'_>) -> List {
        let start = self.start_list();
        self.push_doc_marks(doc);
        for attribute in node.find(Kind::Attributes).children().flat_map(Node::children) {
            let attribute = self.lower(attribute);
            self.push(attribute);
        }
        self.end_list(start)
    }

    /// Opens a symbol, and publishes it unless it is a member.
    fn open_named(&mut self, node: Node<'_>, kind: DeclKind, flags: Flags, name: Label) {
        let is_member = self.scope_kind() == ScopeKind::Type;
        let flags = flags | self.modifiers(node);
        self.define(kind, flags, name, &node);
        if !is_member && !self.is_in_body() {
            self.publish_open(Published::Item);
        }
    }

    pub(super) fn type_declaration(&mut self, node: Node<'_>) {
        let (kind, flags) = match node.kind() {
            Kind::Interface => (DeclKind::Interface, Flags::empty()),
            Kind::Trait => (DeclKind::Interface, Flags::MIXIN),
            Kind::Enum => (DeclKind::Enum, Flags::empty()),
            _ => (DeclKind::Class, Flags::empty()),
        };
        let (name, doc) = (self.label(&node.get(Field::Name)), self.doc_of(&node));
        self.open_named(node, kind, flags, name);
        self.current().decorators = self.attributes(node, doc);
        self.type_body(node, doc);
        self.close();
    }

    pub(super) fn anonymous_class(&mut self, node: Node<'_>) -> ExprId {
        self.open(DeclKind::Class, Flags::empty(), Label::none(&node), &node);
        self.type_body(node, Doc::NONE);
        self.close_in_place(&node)
    }

    fn type_body(&mut self, node: Node<'_>, doc: Doc<'_>) {
        let body = node.get(Field::Body);
        self.enter(ScopeKind::Type);
        self.templates(doc);
        let supertype = |this: &mut Self, base: Node<'_>| this.supertype(base, doc);
        self.details().extends = self.list_with(node.find(Kind::Extends).children(), supertype);
        let traits = body.each(Kind::Traits).flat_map(Node::children);
        let listed = traits.chain(node.find(Kind::Implements).children());
        self.details().implements = self.list_with(listed, supertype);
        self.end_signature(body.line);
        self.documented_members(doc);
        self.sequence(node.each(Kind::Error));
        self.sequence(body.children().filter(|it| !it.is(Kind::Traits)));
    }

    pub(super) fn fields(&mut self, node: Node<'_>) {
        let (doc, is_constant) = (self.doc_of(&node), node.is(Kind::Constants));
        let is_member = self.scope_kind() == ScopeKind::Type;
        let kind = if is_member { DeclKind::Field } else { DeclKind::Variable };
        let flags = if is_constant { Flags::STATIC | Flags::FINAL } else { Flags::empty() };
        for element in node.each(Kind::Element) {
            let name = self.property_name(element.first());
            self.open_named(node, kind, flags, name);
            self.current().decorators = self.attributes(node, doc);
            let ty = self.stated_type(node.get(Field::Type), doc.tag("var", None));
            let value = self.lower(element.nth(1));
            for hook in node.find(Kind::Hooks).children() {
                self.open_lambda(Flags::empty(), &hook);
                self.child(hook, Field::Body);
                self.close();
            }
            self.close_with(ty, value);
        }
    }

    /// A property is declared with a `$`, and used without.
    pub(super) fn property_name(&mut self, node: Node<'_>) -> Label {
        let name = self.text(&node).trim_start_matches(['&', '$']);
        self.label_as(name, &node)
    }

    pub(super) fn case(&mut self, node: Node<'_>) {
        let name = self.label(&node.get(Field::Name));
        self.open_named(node, DeclKind::Variant, Flags::STATIC | Flags::FINAL, name);
        let value = self.child(node, Field::Value);
        self.close_with(ExprId::NONE, value);
    }

    pub(super) fn function(&mut self, node: Node<'_>) {
        let (name, doc, class) = (node.get(Field::Name), self.doc_of(&node), self.scope);
        let kind = match self.scope_kind() {
            ScopeKind::Type if self.text(&name) == "__construct" => DeclKind::Constructor,
            ScopeKind::Type => DeclKind::Method,
            _ => DeclKind::Function,
        };
        let flags = if node.get(Field::Body).exists() { Flags::empty() } else { Flags::BODILESS };
        let name = self.label(&name);
        self.open_named(node, kind, flags, name);
        self.current().decorators = self.attributes(node, doc);
        self.enter(ScopeKind::Function);
        self.templates(doc);
        for written in node.get(Field::Parameters).children() {
            let parameter = self.formal(written, doc);
            if written.is(Kind::Promoted) && kind == DeclKind::Constructor {
                let (variable, name) =
                    (self.facts.decl(parameter).name, self.property_name(written.get(Field::Name)));
                self.decl_mut(parameter).name = name.text;
                self.parameter_property(class, parameter, &written.get(Field::Name), &written);
                self.decl_mut(parameter).name = variable;
            }
        }
        self.result_and_body(node, doc);
        self.close();
    }

    pub(super) fn closure(&mut self, node: Node<'_>) -> ExprId {
        self.open_lambda(Flags::empty(), &node);
        node.get(Field::Parameters).children().for_each(|it| _ = self.formal(it, Doc::NONE));
        self.result_and_body(node, Doc::NONE);
        self.close_in_place(&node)
    }

    fn result_and_body(&mut self, node: Node<'_>, doc: Doc<'_>) {
        self.current().ty = self.stated_type(node.get(Field::Result), doc.tag("return", None));
        let body = node.get(Field::Body);
        if body.exists() {
            self.enter_body(&body);
            let value = self.lower(body);
            self.result(value);
        }
    }

    fn formal(&mut self, node: Node<'_>, doc: Doc<'_>) -> roadsign_facts::DeclId {
        let name = self.text(&node.get(Field::Name)).trim_start_matches('&');
        let attributes = self.attributes(node, Doc::NONE);
        let ty = self.stated_type(node.get(Field::Type), doc.tag("param", Some(name)));
        let default = self.child(node, Field::Default);
        let flags = match node.kind() {
            Kind::Variadic => Flags::VARIADIC,
            Kind::Promoted => self.modifiers(node),
            _ => Flags::empty(),
        };
        self.property_name(node.get(Field::Name));
        let name = self.intern(name);
        let parameter = self.parameter(flags, name, ty, default);
        self.decl_mut(parameter).decorators = attributes;
        parameter
    }

    /// The type with this name or path. `static` is whichever subclass the method is called on.
    pub(super) fn named_type(&mut self, written: &str, line: u32) -> ExprId {
        match (written, self.type_scope()) {
            ("static" | "$this", Some(class)) => self.add(Expr::This(class), line),
            ("array" | "list" | "iterable", _) => self.add(Expr::ArrayOf(ExprId::NONE), line),
            (
                "mixed" | "object" | "callable" | "void" | "never" | "null" | "false" | "resource",
                _,
            ) => ExprId::NONE,
            ("string" | "int" | "float" | "bool" | "true", _) => {
                let name = self.implied(written, line);
                self.mention(name)
            }
            _ => self.class_or_constant(written, line),
        }
    }
}
