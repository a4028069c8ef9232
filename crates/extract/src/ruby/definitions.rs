//! Ruby's modules, classes, constants and methods.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Published, ScopeId, ScopeKind};

use super::{Kind, Node, Ruby};
use crate::builder::{Label, qualified};
use crate::lowering::Lowering;
use crate::syntax::{Field, Span};

/// The calls whose result is a class, where a constant is given it.
const CLASS_MAKERS: &[&str] = &["Class.new", "Data.define", "Struct.new"];

impl Lowering<'_, Ruby> {
    /// Works where each method that is defined has `flags`.
    pub(super) fn with_methods<T>(&mut self, flags: Flags, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state.method_flags, flags);
        let result = work(self);
        self.state.method_flags = outer;
        result
    }

    fn in_namespace(&mut self, namespace: String, work: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.namespace, namespace);
        work(self);
        self.namespace = outer;
    }

    /// The dotted name of the constant that is defined as `A`, `A::B` or `::A`.
    fn whole_name(&self, name: Node<'_>) -> String {
        let written = self.text(&name);
        let outer = if written.starts_with("::") { "" } else { &self.namespace };
        qualified(outer, &written.trim_start_matches("::").replace("::", "."))
    }

    /// Opens a class, a module or a constant. Only its whole name finds it, or a lookup in its class.
    fn open_constant(&mut self, kind: DeclKind, flags: Flags, name: Node<'_>, whole: &Span) {
        let (path, label) = (self.whole_name(name), self.label(&name.last().or(name)));
        let is_member = self.scope_kind() == ScopeKind::Type && name.is(Kind::Constant);
        let flags = flags | Flags::SYMBOL | Flags::EXPORTED | Flags::STATIC;
        let is_local = self.is_in_body();
        let decl = self.open(kind, flags, label, whole);
        if is_member || is_local {
            self.bind(decl);
        }
        if !is_local {
            self.publish(decl, path.rsplit_once('.').map_or("", |it| it.0), Published::Item);
        }
    }

    pub(super) fn type_definition(&mut self, node: Node<'_>) {
        let (name, body) = (node.get(Field::Name), node.get(Field::Body));
        let is_type = |it: Node<'_>| matches!(it.kind(), Kind::Class | Kind::Module);
        let only_wraps = node.is(Kind::Module) && body.exists() && body.children().all(is_type);
        if only_wraps && self.scope == ScopeId::MODULE {
            let namespace = self.whole_name(name);
            self.label(&name.last().or(name));
            self.enter_namespace(&namespace, node.line);
            return self.in_namespace(namespace, |this| _ = this.walk(body));
        }
        // A concern's class methods become those of whatever includes it.
        if self.text(&name) == "ClassMethods" && self.scope_kind() == ScopeKind::Type {
            return self.with_methods(Flags::STATIC, |this| _ = this.walk(body));
        }
        let (kind, flags) = match node.kind() {
            Kind::Module => (DeclKind::Interface, Flags::PARTIAL | Flags::MIXIN),
            _ => (DeclKind::Class, Flags::PARTIAL),
        };
        self.open_constant(kind, flags, name, &node);
        self.type_body(name, node.find(Kind::Superclass).first(), |this| {
            this.mix_in(body);
            this.sequence(node.each(Kind::Error).chain(body.children()));
        });
    }

    /// Gives the open class its base and its members, and closes it.
    fn type_body(&mut self, name: Node<'_>, base: Node<'_>, members: impl FnOnce(&mut Self)) {
        let is_struct = base.is(Kind::Call) && self.is_class_maker(base);
        let base = match self.text(&base.first()) {
            "Class" if is_struct => base.get(Field::Arguments).first(),
            _ => base,
        };
        let written = if is_struct { base.first().or(base) } else { base };
        self.details().extends = self.list_of([written].into_iter().filter(|it| it.exists()));
        self.enter(ScopeKind::Type);
        for attribute in base.get(Field::Arguments).each(Kind::Symbol).filter(|_| is_struct) {
            self.attribute(attribute, true);
        }
        self.in_namespace(self.whole_name(name), |this| this.with_methods(Flags::empty(), members));
        self.close();
    }

    fn is_class_maker(&self, call: Node<'_>) -> bool {
        CLASS_MAKERS.contains(&self.slice(call.start, call.get(Field::Function).end))
    }

    /// Lists what the open class includes, the last first as Ruby searches them, and what it extends.
    fn mix_in(&mut self, body: Node<'_>) {
        let is_hook = |it: &Node<'_>| self.text(&it.first()) == "included";
        let hooks: Vec<_> = body.each(Kind::Call).filter(is_hook).collect();
        let hooked =
            hooks.into_iter().flat_map(|it| it.get(Field::Block).get(Field::Body).children());
        let mut mixins = Vec::new();
        for call in body.children().chain(hooked).filter(|it| it.is(Kind::Call)) {
            let verb = self.text(&call.first());
            let modules = call.get(Field::Arguments).children();
            let modules = modules.filter(|it| matches!(it.kind(), Kind::Constant | Kind::Scoped));
            for module in modules.filter(|_| matches!(verb, "include" | "prepend" | "extend")) {
                let module = self.lower(module);
                let key = self.implied(verb, call.line);
                mixins.push(if verb == "extend" { self.entry(key, module) } else { module });
            }
        }
        mixins.reverse();
        self.details().implements = self.list(&mixins);
    }

    pub(super) fn constant(&mut self, name: Node<'_>, value: Node<'_>, whole: &Span) {
        if value.is(Kind::Call) && self.is_class_maker(value) {
            self.open_constant(DeclKind::Class, Flags::PARTIAL, name, whole);
            let body = value.get(Field::Block).get(Field::Body);
            return self.type_body(name, value, |this| {
                this.mix_in(body);
                this.walk(body);
            });
        }
        let is_member = self.scope_kind() == ScopeKind::Type;
        let kind = if is_member { DeclKind::Field } else { DeclKind::Variable };
        self.open_constant(kind, Flags::FINAL, name, whole);
        let value = self.lower(value);
        self.close_with(ExprId::NONE, value);
    }

    /// Opens a method of the current class, or a function outside all, and enters its scope.
    pub(super) fn open_method(&mut self, name: Label, flags: Flags, whole: &Span) {
        let mut flags = flags | self.state.method_flags;
        flags.set(Flags::EXPORTED, !flags.contains(Flags::PRIVATE));
        let kind = match self.scope_kind() {
            ScopeKind::Type if self.facts.text(name.text) == "initialize" => DeclKind::Constructor,
            ScopeKind::Type => DeclKind::Method,
            _ => DeclKind::Function,
        };
        self.define(kind, flags, name, whole);
        if self.scope == ScopeId::MODULE {
            self.publish_open(Published::Item);
        } else if kind == DeclKind::Method && self.namespace.ends_with("Helper") {
            // Rails mixes all helpers into every template.
            let method = self.owner();
            self.publish(method, "", Published::Extension);
        }
        self.enter(ScopeKind::Function);
    }

    pub(super) fn method(&mut self, node: Node<'_>) {
        let flags = if node.get(Field::Object).exists() { Flags::STATIC } else { Flags::empty() };
        let (name, parameters) = (node.get(Field::Name), node.get(Field::Parameters));
        let label = self.label(&name);
        self.open_method(label, flags, &node);
        self.parameters(parameters);
        let head = parameters.or(name);
        self.enter_body(&Span { start: head.end, line: head.end_line, ..*node });
        let value = self.with_methods(Flags::empty(), |this| this.child(node, Field::Body));
        self.result(value);
        self.close();
    }

    /// A block or a lambda, whose statements are in `inner`.
    pub(super) fn block(&mut self, node: Node<'_>, inner: Node<'_>) -> ExprId {
        self.open_lambda(Flags::empty(), &node);
        self.block_body(node, inner);
        self.close_in_place(&node)
    }

    /// The parameters and the statements of a block, as those of the open function.
    pub(super) fn block_body(&mut self, node: Node<'_>, inner: Node<'_>) {
        self.enter_body(&node);
        let listed = node.get(Field::Parameters);
        self.parameters(listed);
        if !listed.exists() {
            let name = self.intern("_1");
            self.parameter(Flags::OPTIONAL, name, ExprId::NONE, ExprId::NONE);
        }
        let value = self.child(inner, Field::Body);
        self.result(value);
    }

    fn parameters(&mut self, list: Node<'_>) {
        for written in list.children() {
            let flags = match written.kind() {
                Kind::Splat => Flags::VARIADIC,
                Kind::Keywords => Flags::KEYWORDS,
                Kind::Keyword => Flags::OPTIONAL,
                _ => Flags::empty(),
            };
            let name =
                if written.is(Kind::Identifier) { written } else { written.get(Field::Name) };
            let (default, name) = (self.child(written, Field::Value), self.label(&name).text);
            let parameter = self.parameter(flags, name, ExprId::NONE, default);
            if written.is(Kind::Targets) {
                let whole = self.add(Expr::Decl(parameter), written.line);
                self.store(written, whole);
            }
        }
    }
}
