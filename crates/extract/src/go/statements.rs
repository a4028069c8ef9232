//! Go's statements.

use roadsign_facts::{Expr, ExprId, Imported, Unary};

use super::{Go, Kind, Node};
use crate::lowering::Lowering;
use crate::syntax::{Field, Tokens};

impl Lowering<'_, Go> {
    pub(super) fn any_statement(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::Package => self.package(node),
            Kind::Import => self.import_spec(node),
            Kind::Function => self.function(node),
            Kind::Method => self.method(node),
            Kind::Types => self.types(node),
            Kind::Values => self.values(node),
            Kind::Block => _ = self.in_block(|this| this.walk(node)),
            Kind::If => self.in_block(|this| {
                this.child(node, Field::Initializer);
                this.conditional(node);
            }),
            Kind::Compound => _ = self.in_optional_block(|this| this.walk(node)),
            Kind::TypeSwitch => self.in_block(|this| this.type_switch(node)),
            Kind::Range => self.range(node),
            Kind::Assignment => self.assignment(node),
            _ => _ = self.walk(node),
        }
    }

    fn package(&mut self, node: Node<'_>) {
        self.facts.header.package = self.text(&node.first()).to_owned();
        self.details().doc = self.doc_before(&node);
        let constraint =
            self.comments_before(node.start).find_map(|(_, text)| text.strip_prefix("//go:build "));
        self.facts.build_constraint = self.intern(constraint.unwrap_or_default().trim());
    }

    fn import_spec(&mut self, node: Node<'_>) {
        let (name, path) = (node.get(Field::Name), self.unquoted(&node.get(Field::Path), 1));
        let module = self.intern(path);
        match name.kind() {
            Kind::Absent => _ = self.import(module, Imported::Module, node.line),
            Kind::Dot => _ = self.import(module, Imported::All, node.line),
            _ => {
                let name = self.label(&name);
                self.import_as(module, Imported::Module, name);
            }
        }
    }

    /// What the target at `index` of `count` takes from `values`: its own value, or its part of
    /// the only one.
    pub(super) fn share(&mut self, values: ExprId, index: usize, count: usize) -> ExprId {
        match self.facts.expr(values) {
            _ if count == 1 => values,
            Expr::Tuple(each) => self.facts.list(each).get(index).copied().unwrap_or_default(),
            _ => self.part(values, index),
        }
    }

    fn assignment(&mut self, node: Node<'_>) {
        let (targets, values) = (node.get(Field::Left), self.child(node, Field::Right));
        let count = targets.children().count();
        for (index, target) in targets.children().enumerate() {
            let value = self.share(values, index, count);
            self.assign(node, target, value);
        }
    }

    /// Assigns to one target of `statement`, or declares it.
    fn assign(&mut self, statement: Node<'_>, target: Node<'_>, value: ExprId) {
        if self.text(&target) == "_" {
            return;
        }
        if !statement.has(Tokens::DEFINE) {
            let target = self.lower(target);
            let value = self.stored(statement, target, value);
            return self.assign_to(target, value);
        }
        let name = self.label(&target).text;
        match self.first_bound(self.scope, name) {
            Some(_) => self.reassign(name, value),
            None => _ = self.local(name, ExprId::NONE, value),
        }
    }

    fn range(&mut self, node: Node<'_>) {
        let values = self.child(node, Field::Right);
        for (target, operator) in node.get(Field::Left).children().zip([Unary::Key, Unary::Element])
        {
            let value = self.apply(operator, values);
            self.assign(node, target, value);
        }
    }

    fn type_switch(&mut self, node: Node<'_>) {
        self.child(node, Field::Initializer);
        let (alias, subject) = (node.get(Field::Alias).first(), self.child(node, Field::Value));
        for case in node.children().filter(|part| part.field() == Field::None) {
            self.in_optional_block(|this| {
                let last = this.sequence(case.all(Field::Type));
                let is_one =
                    case.all(Field::Type).count() == 1 && this.text(&case.first()) != "nil";
                if alias.exists() {
                    let name = this.label(&alias).text;
                    this.local(name, if is_one { last } else { ExprId::NONE }, subject);
                }
                this.sequence(case.all(Field::None));
            });
        }
    }
}
