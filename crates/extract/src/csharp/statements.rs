//! C#'s statements, local variables, patterns and queries.

use roadsign_facts::{Expr, ExprId, Operator, Unary};

use super::{CSharp, Kind, Node};
use crate::lowering::Lowering;
use crate::syntax::Field;

impl Lowering<'_, CSharp> {
    pub(super) fn any_statement(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::Using => self.using(node),
            Kind::Namespace => self.namespace(node),
            Kind::Class | Kind::Record | Kind::Interface | Kind::Enum => {
                self.type_declaration(node)
            }
            Kind::Delegate => self.delegate(node),
            Kind::Method | Kind::Constructor | Kind::Operator | Kind::LocalFunction => {
                self.function(node, Node::absent());
            }
            Kind::Extension => self.extension_block(node),
            Kind::Fields => self.fields(node),
            Kind::Property | Kind::Indexer => self.property(node),
            Kind::Variant => self.variant(node),
            Kind::Variables => self.locals(node),
            Kind::Block | Kind::Scoped => _ = self.in_block(|this| this.walk(node)),
            Kind::Loop => _ = self.in_optional_block(|this| this.walk(node)),
            Kind::Labeled => _ = self.lower(node.nth(1)),
            Kind::ForEach => self.in_optional_block(|this| {
                let ty = this.child(node, Field::Type);
                let element = this.unary(Unary::Element, node.get(Field::Right));
                this.designate(node.get(Field::Left), ty, element);
                this.child(node, Field::Body);
            }),
            Kind::Caught => {
                let ty = self.child(node, Field::Type);
                self.designate(node.get(Field::Name), ty, ExprId::NONE);
            }
            Kind::TypePattern => self.type_pattern(node),
            Kind::Subpattern if node.nth(1).exists() => {
                let subject = self.state.subject;
                let member = self.path_from(subject, node.first());
                self.about(member, |this| this.lower(node.last()));
            }
            _ => _ = self.walk(node),
        }
    }

    /// Works where `subject` is what a `?.` or a pattern is about.
    pub(super) fn about<T>(&mut self, subject: ExprId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state.subject, subject);
        let result = work(self);
        self.state.subject = outer;
        result
    }

    /// The member of `object` that a name or a dotted path leads to.
    fn path_from(&mut self, object: ExprId, path: Node<'_>) -> ExprId {
        match path.kind() {
            Kind::Access => {
                let inner = self.path_from(object, path.first());
                self.member(inner, &path.last())
            }
            _ => self.member(object, &path),
        }
    }

    /// Declares a name, or the names that take `value` apart.
    pub(super) fn designate(&mut self, target: Node<'_>, ty: ExprId, value: ExprId) {
        match target.kind() {
            Kind::Identifier => {
                let name = self.label(&target).text;
                self.local(name, ty, value);
            }
            Kind::Declaration => {
                let ty = self.child(target, Field::Type);
                self.designate(target.last(), ty, value);
            }
            Kind::Designations => {
                for (at, item) in target.children().enumerate() {
                    let part = self.part(value, at);
                    self.designate(item, ExprId::NONE, part);
                }
            }
            Kind::Tuple => {
                for (at, item) in target.children().map(Node::last).enumerate() {
                    let part = self.part(value, at);
                    if matches!(item.kind(), Kind::Declaration | Kind::Tuple) {
                        self.designate(item, ExprId::NONE, part);
                    } else {
                        let target = self.lower(item);
                        self.assign_to(target, part);
                    }
                }
            }
            _ => {}
        }
    }

    fn locals(&mut self, node: Node<'_>) {
        let ty = self.child(node, Field::Type);
        for declarator in node.each(Kind::Declarator) {
            let value = self.lower(declarator.nth(1));
            self.designate(declarator.first(), ty, value);
        }
    }

    /// `out var x` has the type of its parameter.
    pub(super) fn out_variable(&mut self, node: Node<'_>) -> ExprId {
        let ty = self.child(node, Field::Type);
        let value = match ty.some() {
            Some(_) => self.add(Expr::Cast(ExprId::NONE, ty), node.line),
            None => self.add(Expr::Unary(Unary::Expected, ExprId::NONE), node.line),
        };
        self.designate(node.last(), ExprId::NONE, value);
        value
    }

    pub(super) fn test(&mut self, node: Node<'_>) -> ExprId {
        let subject = self.lower(node.first());
        self.about(subject, |this| this.lower(node.last()));
        self.add(Expr::Binary(Operator::Compare, subject, ExprId::NONE), node.line)
    }

    fn type_pattern(&mut self, node: Node<'_>) {
        let ty = self.child(node, Field::Type);
        let value = match ty.some() {
            Some(_) => self.apply(Unary::InstanceOf, ty),
            None => self.state.subject,
        };
        let clauses = node.children().filter(|it| it.field() == Field::None);
        self.about(value, |this| this.sequence(clauses.filter(|it| !it.is(Kind::Designations))));
        self.designate(
            node.get(Field::Name).or(node.find(Kind::Designations)),
            ExprId::NONE,
            value,
        );
    }

    pub(super) fn switch(&mut self, node: Node<'_>) -> ExprId {
        let (subject, start) = (self.lower(node.first()), self.start_list());
        for arm in node.each(Kind::Arm) {
            let work = |this: &mut Self| this.about(subject, |this| this.sequence(arm.children()));
            let value = self.in_optional_block(work);
            self.push_known(value);
        }
        self.end_group(start, Expr::Choice)
    }

    /// A query yields what its last clause selects.
    pub(super) fn query(&mut self, node: Node<'_>) -> ExprId {
        let selected =
            self.in_block(|this| node.children().fold(ExprId::NONE, |_, it| this.clause(it)));
        let items = self.list(&[selected]);
        self.add(Expr::Array(items), node.line)
    }

    fn clause(&mut self, clause: Node<'_>) -> ExprId {
        let name = clause.get(Field::Name);
        let mut rest = clause.children().filter(|it| it.start > name.start);
        match clause.kind() {
            Kind::Range | Kind::Let => {
                let ty = self.child(clause, Field::Type);
                let mut value = self.lower(rest.next().unwrap_or(Node::absent()));
                if clause.is(Kind::Range) {
                    value = self.apply(Unary::Element, value);
                }
                self.designate(name, ty, value);
                self.sequence(rest);
                ExprId::NONE
            }
            _ => self.lower(clause),
        }
    }
}
