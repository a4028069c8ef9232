//! Rust's blocks, control flow and the expressions that need more than a line.

use roadsign_facts::{DeclKind, Expr, ExprId, List, Unary};

use super::{Kind, Node, Rust};
use crate::builder::Quoting;
use crate::lowering::Lowering;
use crate::syntax::Field;

impl<'s> Lowering<'s, Rust> {
    /// What stands between a string's quotes, and how it is read.
    pub(super) fn string_content(&self, node: Node<'_>) -> (&'s str, Quoting) {
        let (prefix, rest) = self.text(&node).split_once('"').unwrap_or_default();
        let content = rest.rsplit_once('"').map_or(rest, |(content, _)| content);
        (content, if prefix.contains('r') { Quoting::Raw } else { Quoting::Escaped })
    }

    pub(super) fn string_literal(&mut self, node: Node<'_>) -> ExprId {
        let (content, quoting) = self.string_content(node);
        self.string(content, quoting, node.line)
    }

    /// `a::b`. A path never starts with a local, so its first name is written in the scope outside
    /// any that has one of that name.
    pub(super) fn path(&mut self, node: Node<'_>) -> ExprId {
        let (head, mut scope) = (node.get(Field::Path), self.scope);
        if self.is_capture(head) {
            let name = self.label(&head).text;
            for around in self.facts.scopes_from(self.scope) {
                let kind = self.first_bound(around, name).map(|first| self.facts.decl(first).kind);
                if matches!(kind, Some(DeclKind::Variable | DeclKind::Parameter)) {
                    scope = self.facts.scope(around).parent;
                }
            }
        }
        self.in_scope(scope, |this| this.access(node, Field::Path))
    }

    /// The arguments of a call, or the items of an array or a tuple.
    pub(super) fn operands(&mut self, node: Node<'_>) -> List {
        let is_operand = |it: &Node<'_>| !it.is(Kind::Attribute) && it.field() != Field::Other;
        self.sequence(node.all(Field::Other));
        self.list_of(node.children().filter(is_operand))
    }

    /// Lowers the statements and items of a block, and returns the value of its tail.
    pub(super) fn contents(&mut self, block: Node<'_>) -> ExprId {
        block.prefixed(Kind::Attribute).fold(ExprId::NONE, |_, (attributes, node)| {
            self.item(attributes, node).unwrap_or_else(|| self.lower(node))
        })
    }

    pub(super) fn index(&mut self, node: Node<'_>) -> ExprId {
        if !node.nth(1).is(Kind::Range) {
            return self.combine([node.first(), node.nth(1)], Expr::Index);
        }
        let whole = self.lower(node.first());
        self.slice_of(whole, node.nth(1).children())
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) {
        let left = node.get(Field::Left);
        let (target, right) = (self.lower(left), self.child(node, Field::Right));
        let value = self.stored(node, target, right);
        // `*a = b` leaves `a` as it is.
        if !left.is(Kind::Unary) {
            self.assign_to(target, value);
        }
    }

    /// Lowers a `let`, as a statement or as a condition.
    pub(super) fn binding(&mut self, node: Node<'_>) {
        let (ty, value) = (self.child(node, Field::Type), self.child(node, Field::Value));
        self.child(node, Field::Alternative);
        self.typed_pattern(node.get(Field::Pattern), ty, value);
    }

    pub(super) fn branches(&mut self, node: Node<'_>) -> ExprId {
        let then = self.in_optional_block(|this| {
            this.child(node, Field::Condition);
            this.contents(node.get(Field::Body))
        });
        let otherwise = self.in_branch(|this| this.child(node, Field::Alternative));
        self.group_of(&[then, otherwise], Expr::Choice)
    }

    pub(super) fn loop_over(&mut self, node: Node<'_>) {
        let element = self.unary(Unary::Element, node.get(Field::Value));
        self.in_optional_block(|this| {
            this.pattern(node.get(Field::Pattern), element);
            this.contents(node.get(Field::Body));
        });
    }

    pub(super) fn endless_loop(&mut self, node: Node<'_>) -> ExprId {
        let outer = self.state.breaks.len();
        self.in_branch(|this| this.walk(node));
        let values = self.state.breaks.split_off(outer);
        self.group_of(&values, Expr::Choice)
    }

    pub(super) fn arms(&mut self, node: Node<'_>) -> ExprId {
        let subject = self.child(node, Field::Value);
        let start = self.start_list();
        for arm in node.get(Field::Body).children() {
            let value = self.in_optional_block(|this| {
                let guarded = arm.get(Field::Pattern);
                this.pattern(guarded.get(Field::None), subject);
                this.child(guarded, Field::Condition);
                this.lower(arm.get(Field::Value).or(arm))
            });
            self.push_known(value);
        }
        self.end_group(start, Expr::Choice)
    }
}
