//! Kotlin's expressions.

use roadsign_facts::{Expr, ExprId, Operator, ScopeKind};

use super::types::is_type;
use super::{Kind, Kotlin, Node};
use crate::builder::Quoting;
use crate::lowering::Lowering;
use crate::syntax::Span;

impl Lowering<'_, Kotlin> {
    /// `this@name` is `this` as the class or the function of that name has it.
    pub(super) fn this(&mut self, node: Node<'_>) -> ExprId {
        let (facts, label) = (&self.facts, self.text(&node.first()));
        let is_named = |&scope: &_| {
            let scope = facts.scope(scope);
            scope.kind != ScopeKind::Block && facts.name(scope.owner) == label
        };
        let named = facts.scopes_from(self.scope).find(is_named).filter(|_| !label.is_empty());
        let scope = named.unwrap_or(self.scope);
        self.add(Expr::This(scope), node.line)
    }

    /// A value and the members and indexes after it.
    pub(super) fn navigation(&mut self, node: Node<'_>) -> ExprId {
        node.children().fold(ExprId::NONE, |object, part| match part.kind() {
            Kind::MemberSuffix if !part.first().exists() => {
                self.implied_member(object, "class", part.line)
            }
            Kind::MemberSuffix if self.text(&part).starts_with("::") => {
                let name = self.label(&part.first());
                self.add(Expr::MethodRef(object, name.text), name.line)
            }
            Kind::MemberSuffix => {
                // `Order::class.java` is what Java writes as `Order.class`.
                let is_class = self.facts.text(self.last_name(object)) == "class";
                if is_class && self.text(&part.first()) == "java" {
                    return object;
                }
                self.member(object, &part.first())
            }
            Kind::IndexSuffix => {
                let index = self.group(part.children(), Expr::Tuple);
                self.add(Expr::Index(object, index), part.line)
            }
            Kind::TypeArguments => self.generic(object, part),
            _ => self.lower(part),
        })
    }

    pub(super) fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let (mut head, mut suffix, trailing) =
            (node.first(), node.last(), node.last().find(Kind::Trailing));
        // The grammar may take `f(a) { }` for a call of what `f(a)` gives.
        if head.is(Kind::Call)
            && suffix.first().is(Kind::Trailing)
            && !head.last().find(Kind::Trailing).exists()
        {
            (head, suffix) = (head.first(), head.last());
        }
        let callee = self.lower(head);
        let callee = self.generic(callee, suffix.find(Kind::TypeArguments));
        let arguments = suffix.find(Kind::Arguments).children();
        let arguments = self.list_of(arguments.chain(trailing.exists().then_some(trailing)));
        self.call(callee, arguments, &node)
    }

    /// `::name`, `Type::name` or `Type::class`.
    pub(super) fn reference(&mut self, node: Node<'_>) -> ExprId {
        let text = self.text(&node);
        if text.starts_with("::") {
            let name = self.name(&node.first());
            return self.add(Expr::MethodRef(name, roadsign_facts::Text::EMPTY), node.line);
        }
        let object = match self.text(&node.first()) {
            "this" => self.add_in_scope(Expr::This, &node),
            _ => self.lower(node.first()),
        };
        if text.ends_with("::class") {
            return self.implied_member(object, "class", node.line);
        }
        let name = self.label(&node.last());
        self.add(Expr::MethodRef(object, name.text), name.line)
    }

    pub(super) fn string_literal(&mut self, node: Node<'_>) -> ExprId {
        let is_raw = self.text(&node).starts_with("\"\"\"");
        let (quotes, quoting) = if is_raw { (3, Quoting::Raw) } else { (1, Quoting::Escaped) };
        let holes = node.children().map(|hole| {
            let (before, after) = if hole.is(Kind::NameHole) { (1, 0) } else { (2, 1) };
            (
                Span { start: hole.start.saturating_sub(before), end: hole.end + after, ..*hole },
                hole,
            )
        });
        self.interpolated(&node.inside(quotes, quotes), holes, quoting)
    }

    pub(super) fn operation(&mut self, node: Node<'_>) -> ExprId {
        let (left, operator) = (self.lower(node.first()), node.tokens().operator());
        let right = match operator {
            Operator::And => self.guarded(left, true, node.last()),
            Operator::Or => self.guarded(left, false, node.last()),
            _ => self.lower(node.last()),
        };
        self.add(Expr::Binary(operator, left, right), node.line)
    }

    /// `is` or `in`.
    pub(super) fn check(&mut self, node: Node<'_>) -> ExprId {
        let (left, right) = (node.first(), node.last());
        if !is_type(&right) {
            return self.combine([left, right], |it, all| Expr::Binary(Operator::Compare, it, all));
        }
        let subject = self.lower(left);
        self.is_test(subject, right, self.between(&left, &right).trim_start())
    }
}
