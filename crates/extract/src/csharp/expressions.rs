//! C#'s expressions.

use roadsign_facts::{Expr, ExprId, Flags, Literal, Operator, Unary};

use super::{CSharp, Kind, Node};
use crate::builder::Quoting;
use crate::lowering::Lowering;
use crate::syntax::Field;

impl Lowering<'_, CSharp> {
    /// The member `name` of `object`, with the type arguments that the name may have.
    pub(super) fn generic_member(&mut self, object: ExprId, name: Node<'_>) -> ExprId {
        if !name.is(Kind::Generic) {
            return self.member(object, &name);
        }
        let member = self.member(object, &name.first());
        self.generic(member, name.nth(1))
    }

    pub(super) fn item(&mut self, object: ExprId, arguments: Node<'_>) -> ExprId {
        let index = self.group(arguments.children(), Expr::Tuple);
        self.add(Expr::Index(object, index), arguments.line)
    }

    pub(super) fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let function = node.get(Field::Function);
        if self.text(&function) == "nameof" {
            let named = self.lower(node.get(Field::Arguments).first());
            let name = self.last_name(named);
            return self.add(Expr::Str(name), node.line);
        }
        let callee = self.lower(function);
        self.call_of(callee, node)
    }

    pub(super) fn argument(&mut self, node: Node<'_>) -> ExprId {
        let (name, value) = (node.get(Field::Name), self.lower(node.last()));
        if !name.exists() {
            return value;
        }
        let name = self.label(&name);
        self.entry(name, value)
    }

    pub(super) fn tuple(&mut self, node: Node<'_>) -> ExprId {
        let items = self.list_of(node.children().map(Node::last));
        self.add(Expr::Tuple(items), node.line)
    }

    pub(super) fn creation(&mut self, node: Node<'_>) -> ExprId {
        let ty = match node.get(Field::Type) {
            written if written.exists() => self.lower(written),
            _ => self.add(Expr::Unary(Unary::Expected, ExprId::NONE), node.line),
        };
        let arguments = self.list_of(node.find(Kind::Arguments).children());
        let made = self.construct(ty, arguments, &node);
        self.initialise(made, node.find(Kind::Initializer));
        made
    }

    /// Each entry of an object's initialiser is an assignment to a member of it.
    fn initialise(&mut self, object: ExprId, initializer: Node<'_>) {
        for entry in initializer.children() {
            let (left, right) = (entry.get(Field::Left), entry.get(Field::Right));
            if !entry.is(Kind::Assignment) {
                let (target, item) =
                    (self.add(Expr::Index(object, ExprId::NONE), entry.line), self.lower(entry));
                self.assign_to(target, item);
                continue;
            }
            let target = if left.is(Kind::Identifier) {
                self.member(object, &left)
            } else {
                self.item(object, left)
            };
            if right.is(Kind::Initializer) {
                self.initialise(target, right);
            } else {
                let value = self.lower(right);
                self.assign_to(target, value);
            }
        }
    }

    pub(super) fn changed_copy(&mut self, node: Node<'_>) -> ExprId {
        let original = self.lower(node.first());
        for change in node.children().skip(1) {
            self.member(original, &change.first());
            self.lower(change.nth(1));
        }
        original
    }

    pub(super) fn anonymous_object(&mut self, node: Node<'_>) -> ExprId {
        let (start, mut parts) = (self.start_list(), node.children().peekable());
        while let Some(part) = parts.next() {
            let is_assigned =
                |next: &Node<'_>| self.between(&part, next).trim_start().starts_with('=');
            let entry = match parts.next_if(is_assigned) {
                Some(value) => {
                    let (name, value) = (self.label(&part), self.lower(value));
                    self.entry(name, value)
                }
                None => {
                    let value = self.lower(part);
                    let name = self.last_name(value);
                    self.add(Expr::Named(name, value), part.line)
                }
            };
            self.push(entry);
        }
        let entries = self.end_list(start);
        self.add(Expr::Object(ExprId::NONE, entries), node.line)
    }

    pub(super) fn string_literal(&mut self, node: Node<'_>) -> ExprId {
        let text = self.text(&node);
        let (marks, quoted) = text.split_at(text.find('"').unwrap_or(0));
        let quotes = quoted.len() - quoted.trim_start_matches('"').len();
        let is_raw = quotes >= 3 && !marks.contains('@');
        let quotes = if is_raw { quotes } else { 1 };
        let after = text.len() - text.rfind('"').map_or(text.len(), |at| at + 1);
        let quoting = match marks {
            _ if is_raw || marks.contains('@') => Quoting::Raw,
            "" => Quoting::Escaped,
            _ => Quoting::Format,
        };
        let holes = node.each(Kind::Hole).map(|hole| (*hole, hole.first()));
        self.interpolated(&node.inside(marks.len() + quotes, quotes + after), holes, quoting)
    }

    pub(super) fn number(&mut self, node: Node<'_>) -> ExprId {
        let text = self.text(&node);
        let literal = match node.kind() {
            Kind::Integer if text.ends_with(['l', 'L']) => Literal::Long,
            Kind::Integer => Literal::Int,
            _ if text.ends_with(['f', 'F']) => Literal::Float,
            _ => Literal::Double,
        };
        self.literal(literal, &node)
    }

    /// `a ?? b` gives one of its sides, where `a || b` gives a truth value.
    pub(super) fn binary_or_default(&mut self, node: Node<'_>) -> ExprId {
        let (left, right) = (node.get(Field::Left), node.get(Field::Right));
        if self.between(&left, &right).trim_start().starts_with("??") {
            return self.combine([left, right], |it, or| Expr::Binary(Operator::Default, it, or));
        }
        self.binary(node)
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let left = node.get(Field::Left);
        if matches!(left.kind(), Kind::Declaration | Kind::Tuple) || self.text(&left) == "_" {
            let value = self.child(node, Field::Right);
            if !left.is(Kind::Identifier) {
                self.designate(left, ExprId::NONE, value);
            }
            return value;
        }
        let (target, right) = (self.lower(left), self.child(node, Field::Right));
        let is_default = node.tokens().operator() == Operator::Or;
        let value = if is_default { right } else { self.stored(node, target, right) };
        if left.is(Kind::Identifier) {
            // It may be an inherited member, which no scope of the file binds.
            self.add_over(Expr::Assign(target, value), target);
        }
        self.assign_to(target, value);
        if let Some(class) = self.type_scope().filter(|_| left.first().is(Kind::This)) {
            let name = self.label(&left.last());
            self.assign_field(class, name, ExprId::NONE, value, &node);
        }
        value
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) -> ExprId {
        let (parameters, body) = (node.get(Field::Parameters), node.last());
        self.open_lambda(self.modifiers(node) & Flags::ASYNC, &node);
        self.current().decorators = self.attributes(node);
        self.current().ty = self.child(node, Field::Type);
        if parameters.is(Kind::Identifier) {
            self.formal(parameters, Flags::empty());
        }
        self.parameters(parameters);
        self.enter_body(&body);
        self.body(body);
        self.close_in_place(&node)
    }
}
