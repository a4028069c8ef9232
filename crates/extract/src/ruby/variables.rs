//! Ruby's assignments, and the statements that hold or bind variables.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Operator, ScopeKind, Text, Unary};

use super::{Kind, Node, Ruby};
use crate::lowering::{FrontEnd, Lowering};
use crate::syntax::Field;

impl Lowering<'_, Ruby> {
    /// Whether `name` has been assigned to in this method, or in a block around the walk.
    pub(super) fn is_variable(&self, name: Text) -> bool {
        for scope in self.facts.scopes_from(self.scope) {
            let bound = self.first_bound(scope, name).map(|it| self.facts.decl(it).kind);
            if matches!(bound, Some(DeclKind::Variable | DeclKind::Parameter)) {
                return true;
            }
            if !self.facts.decl(self.facts.scope(scope).owner).flags.contains(Flags::ARROW) {
                break;
            }
        }
        false
    }

    /// Lowers some statements, and gives the value of the last that is no clause.
    pub(super) fn statements(&mut self, node: Node<'_>) -> ExprId {
        node.children().fold(ExprId::NONE, |last, statement| {
            let value = self.lower(statement);
            if matches!(statement.kind(), Kind::Rescue | Kind::Ensure | Kind::HeredocBody) {
                last
            } else {
                value
            }
        })
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (left, right) = (node.get(Field::Left), node.get(Field::Right));
        if matches!(left.kind(), Kind::Constant | Kind::Scoped) {
            return self.statement(|this| this.constant(left, right, &node));
        }
        let mut value = self.lower(right);
        if node.is(Kind::Compound) {
            let operator = node.tokens().operator();
            let old = if left.is(Kind::Identifier) { self.name(&left) } else { self.lower(left) };
            // What `||=` has kept is what it was given before.
            if operator != Operator::Or {
                value = self.add(Expr::Binary(operator, old, value), node.line);
            }
        }
        self.store(left, value);
        value
    }

    pub(super) fn store(&mut self, target: Node<'_>, value: ExprId) {
        match target.kind() {
            Kind::Absent => {}
            Kind::Identifier => match self.label(&target).text {
                name if self.is_variable(name) => self.reassign(name, value),
                name => _ = self.local(name, ExprId::NONE, value),
            },
            Kind::Targets => {
                for (at, item) in target.children().enumerate() {
                    let part = self.part(value, at);
                    self.store(item, part);
                }
            }
            Kind::Splat => self.store(target.first(), ExprId::NONE),
            // A setting of the class, as `self.table_name = "pots"` is.
            Kind::Call if target.first().is(Kind::This) && self.scope_kind() == ScopeKind::Type => {
                let name = self.label(&target.last()).text;
                self.declare(DeclKind::Field, Flags::STATIC, name, ExprId::NONE, value);
            }
            Kind::Call => {
                let (object, name) = (self.lower(target.first()), target.last());
                let writer = format!("{}=", self.text(&name));
                let writer = self.label_as(&writer, &name);
                let (callee, arguments) = (self.select(object, writer), self.list(&[value]));
                self.call(callee, arguments, &target);
            }
            _ => {
                let place = self.lower(target);
                self.add(Expr::Assign(place, value), target.line);
                if let Some(class) = self.type_scope().filter(|_| target.is(Kind::Field)) {
                    let name = self.label(&target);
                    self.assign_field(class, name, ExprId::NONE, value, &target);
                }
            }
        }
    }

    pub(super) fn for_loop(&mut self, node: Node<'_>) {
        let element = self.unary(Unary::Element, node.get(Field::Value).first());
        self.store(node.get(Field::Pattern), element);
        self.in_branch(|this| this.child(node, Field::Body));
    }

    pub(super) fn rescue(&mut self, node: Node<'_>) -> ExprId {
        let ty = self.group(node.find(Kind::Exceptions).children(), Expr::Choice);
        let caught = self.apply(Unary::InstanceOf, ty);
        self.store(node.find(Kind::Caught).first(), caught);
        self.child(node, Field::Body)
    }

    pub(super) fn unless(&mut self, node: Node<'_>) -> ExprId {
        let (condition, body) = (self.child(node, Field::Condition), node.get(Field::Body));
        let values = [
            self.guarded(condition, false, body),
            self.guarded(condition, true, node.get(Field::Alternative)),
        ];
        if Ruby::exits(body) {
            self.assume(condition, true);
        }
        self.group_of(&values, Expr::Choice)
    }
}
