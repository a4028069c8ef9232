//! PHP's statements and assignments. A variable belongs to its whole function, and keeps its `$`.

use roadsign_facts::{Expr, ExprId, Operator, Unary};

use super::{Kind, Node, Php};
use crate::lowering::{FrontEnd, Lowering};
use crate::syntax::Field;

impl Lowering<'_, Php> {
    pub(super) fn any_statement(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::Namespace => self.namespace(node),
            Kind::Use => self.imports(node),
            Kind::Class | Kind::Interface | Kind::Trait | Kind::Enum => self.type_declaration(node),
            Kind::Constants | Kind::Properties => self.fields(node),
            Kind::Case => self.case(node),
            Kind::Function => self.function(node),
            Kind::Statement => self.expression_statement(node),
            Kind::If => {
                let (condition, body) = (self.child(node, Field::Condition), node.get(Field::Body));
                self.guarded(condition, true, body);
                for other in node.all(Field::Alternative) {
                    self.guarded(condition, false, other);
                }
                if Php::exits(body) {
                    self.assume(condition, false);
                }
            }
            Kind::Branch => _ = self.in_branch(|this| this.walk(node)),
            Kind::ForEach => self.in_branch(|this| this.for_each(node)),
            Kind::Catch => self.in_branch(|this| {
                let ty = this.child(node, Field::Type);
                let caught = this.apply(Unary::InstanceOf, ty);
                this.store(node.get(Field::Name), ExprId::NONE, caught);
                this.child(node, Field::Body);
            }),
            Kind::Static => {
                let value = self.child(node, Field::Value);
                self.store(node.get(Field::Name), ExprId::NONE, value);
            }
            _ => _ = self.walk(node),
        }
    }

    /// An `@var` above a statement types what that assigns, or else the variable that it names.
    fn expression_statement(&mut self, node: Node<'_>) {
        let (inner, tag) = (node.first(), self.doc_of(&node).tag("var", None));
        let (ty, named) = tag.map_or((ExprId::NONE, None), |it| (self.doc_type(it), it.variable()));
        if inner.is(Kind::Assignment) && named.is_none_or(|it| it == self.text(&inner.first())) {
            self.assignment(inner, ty);
            return;
        }
        if let Some(name) = named {
            let name = self.intern(name);
            self.assign_or_declare(name, ty, ExprId::NONE);
        }
        self.lower(inner);
    }

    fn for_each(&mut self, node: Node<'_>) {
        let (items, mut target) = (self.lower(node.first()), node.nth(1));
        let element = self.apply(Unary::Element, items);
        if target.is(Kind::Pair) {
            let key = self.apply(Unary::Key, items);
            self.store(target.first(), ExprId::NONE, key);
            target = target.last();
        }
        let docs = [node, node.get(Field::Body).first()].map(|it| self.doc_of(&it));
        let tag = docs.iter().find_map(|doc| doc.tag("var", Some(self.text(&target))));
        let ty = tag.map_or(ExprId::NONE, |tag| self.doc_type(tag));
        self.store(target, ty, element);
        self.sequence(node.children().skip(2));
    }

    pub(super) fn assignment(&mut self, node: Node<'_>, ty: ExprId) -> ExprId {
        let (left, right) = (node.get(Field::Left), node.get(Field::Right));
        let mut value = self.lower(right);
        if node.is(Kind::Compound) {
            let operator = match self.between(&left, &right).trim() {
                ".=" => Operator::Add,
                _ => node.tokens().operator(),
            };
            let old = self.lower(left);
            value = self.add(Expr::Binary(operator, old, value), node.line);
        }
        self.store(left, ty, value);
        value
    }

    /// Assigns to a variable, a property, an item, or a list of those.
    fn store(&mut self, target: Node<'_>, ty: ExprId, value: ExprId) {
        match target.kind() {
            Kind::Absent => {}
            Kind::Wrapper | Kind::Item => self.store(target.last(), ty, value),
            Kind::Variable => {
                self.property_name(target);
                let written = self.text(&target);
                let name = self.intern(written);
                let value =
                    ty.some().map_or(value, |_| self.add(Expr::Cast(value, ty), target.line));
                self.assign_or_declare(name, ExprId::NONE, value);
            }
            Kind::List | Kind::Array => {
                for (at, item) in target.children().filter(|it| !it.is(Kind::String)).enumerate() {
                    let part = self.part(value, at);
                    self.store(item, ExprId::NONE, part);
                }
            }
            _ => {
                let place = self.lower(target);
                self.add(Expr::Assign(place, value), target.line);
                let is_own = matches!(self.text(&target.first()), "$this" | "self" | "static")
                    && (target.last().is(Kind::Name) || target.is(Kind::StaticAccess))
                    && !target.is(Kind::Index);
                if let Some(class) = self.type_scope().filter(|_| is_own) {
                    let name = self.property_name(target.last());
                    self.assign_field(class, name, ty, value, &target);
                }
            }
        }
    }

    pub(super) fn choice(&mut self, node: Node<'_>) -> ExprId {
        self.child(node, Field::Condition);
        let start = self.start_list();
        for arm in node.get(Field::Body).children() {
            let value = self.in_branch(|this| {
                let conditions = arm.first().children().filter(|_| arm.nth(1).exists());
                let condition = this.group(conditions, Expr::Choice);
                this.assume(condition, true);
                this.lower(arm.last())
            });
            self.push_known(value);
        }
        self.end_group(start, Expr::Choice)
    }
}
