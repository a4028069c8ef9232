//! Java's statements, local variables and patterns.

use roadsign_facts::{DeclKind, Expr, ExprId, Imported, Unary};

use super::{Java, Kind, Node};
use crate::lowering::Lowering;
use crate::syntax::Field;

impl Lowering<'_, Java> {
    pub(super) fn any_statement(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::Package => {
                self.facts.header.package = self.path(node.last());
                self.details().doc = self.doc_before(&node).filter(|_| node.line > 1);
            }
            Kind::Import => self.import_declaration(node),
            Kind::Class | Kind::Interface | Kind::Enum => self.type_declaration(node),
            Kind::Method | Kind::Constructor => self.method(node),
            Kind::Fields => self.fields(node),
            Kind::Constant => self.enum_constant(node),
            Kind::Locals => self.locals(node),
            Kind::Block => _ = self.in_block(|this| this.walk(node)),
            Kind::Loop => _ = self.in_optional_block(|this| this.walk(node)),
            Kind::Group => _ = self.in_branch(|this| this.walk(node)),
            Kind::ForEach => self.in_optional_block(|this| {
                let ty = this.declared_type(node.get(Field::Type));
                let (ty, element) = (
                    this.with_dimensions(ty, node),
                    this.unary(Unary::Element, node.get(Field::Value)),
                );
                this.variable(node.get(Field::Name), ty, element);
                this.child(node, Field::Body);
            }),
            Kind::Resource if node.get(Field::Type).exists() => {
                let (ty, value) =
                    (self.declared_type(node.get(Field::Type)), self.child(node, Field::Value));
                self.variable(node.get(Field::Name), ty, value);
            }
            Kind::CatchParameter => {
                let ty = self.group(node.find(Kind::CatchType).children(), Expr::Choice);
                self.variable(node.get(Field::Name), ty, ExprId::NONE);
            }
            Kind::TypePattern => {
                let ty = self.declared_type(node.first());
                self.variable(node.nth(1), ty, ExprId::NONE);
            }
            Kind::RecordPattern => self.record_pattern(node),
            Kind::Rule => self.in_optional_block(|this| {
                let value = this.sequence(node.children());
                this.state.yields.extend(value.some());
            }),
            Kind::Yield => {
                let value = self.lower(node.first());
                self.state.yields.push(value);
            }
            _ => _ = self.walk(node),
        }
    }

    fn path(&self, node: Node<'_>) -> String {
        self.text(&node).replace(char::is_whitespace, "")
    }

    fn import_declaration(&mut self, node: Node<'_>) {
        let path = node.first();
        if node.find(Kind::Asterisk).exists() {
            let module = self.path(path);
            let module = self.intern(&module);
            self.import(module, Imported::All, node.line);
        } else {
            let module = self.path(path.first());
            let (module, name) = (self.intern(&module), self.label(&path.last().or(path)));
            self.import_as(module, Imported::Name(name.text), name);
        }
    }

    /// A variable's type, which `var` leaves open.
    pub(super) fn declared_type(&mut self, node: Node<'_>) -> ExprId {
        if self.text(&node) == "var" { ExprId::NONE } else { self.lower(node) }
    }

    /// Declares a local, unless its name is `_` or missing.
    pub(super) fn variable(&mut self, name: Node<'_>, ty: ExprId, value: ExprId) {
        if name.exists() {
            let name = self.label(&name).text;
            self.local(name, ty, value);
        }
    }

    fn locals(&mut self, node: Node<'_>) {
        let modifiers = node.find(Kind::Modifiers);
        self.walk(modifiers);
        let shared = self.declared_type(node.get(Field::Type));
        for declarator in node.each(Kind::Declarator) {
            let (ty, value) =
                (self.with_dimensions(shared, declarator), self.child(declarator, Field::Value));
            let name = self.label(&declarator.get(Field::Name)).text;
            self.declare(DeclKind::Variable, modifiers.tokens().flags(), name, ty, value);
        }
    }

    fn record_pattern(&mut self, node: Node<'_>) {
        // A repair hands a qualified name to the grammar as one word.
        let ty = match node.first() {
            name if name.is(Kind::Identifier) => self.dotted(&name),
            generic => self.lower(generic),
        };
        for (at, component) in node.nth(1).children().enumerate() {
            if component.is(Kind::TypePattern) && self.text(&component.first()) == "var" {
                let record = self.apply(Unary::InstanceOf, ty);
                let value = self.part(record, at);
                self.variable(component.nth(1), ExprId::NONE, value);
            } else {
                self.lower(component);
            }
        }
    }

    pub(super) fn switch(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.state.yields.len();
        self.walk(node);
        let values = self.state.yields.split_off(outer);
        self.group_of(&values, Expr::Choice)
    }
}
