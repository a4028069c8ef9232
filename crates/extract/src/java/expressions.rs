//! Java's expressions.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Literal, Operator, ScopeKind};

use super::{Java, Kind, Node};
use crate::builder::{Label, Quoting};
use crate::lowering::Lowering;
use crate::syntax::{Field, Span};

/// The language's own limit.
const MOST_DIMENSIONS: usize = 255;

impl Lowering<'_, Java> {
    /// What stands before the last dot of a field access or a call. `Outer.super` is a member.
    pub(super) fn qualifier(&mut self, node: Node<'_>) -> ExprId {
        let (object, next) = (self.lower(node.first()), node.nth(1));
        if next.is(Kind::Super) { self.member(object, &next) } else { object }
    }

    pub(super) fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let name = node.get(Field::Name);
        let callee = match self.text(&name) {
            _ if node.first().field() == Field::Object => {
                let object = self.qualifier(node);
                self.member(object, &name)
            }
            // A repair hands these to the grammar as methods where statements come before them.
            "this" => self.add_in_scope(Expr::This, &name),
            "super" => self.add_in_scope(Expr::Super, &name),
            _ => self.name(&name),
        };
        self.call_of(callee, node)
    }

    pub(super) fn creation(&mut self, node: Node<'_>) -> ExprId {
        let (outer, written) = (node.first(), node.get(Field::Type));
        let ty = if outer.field() == Field::None && !outer.is(Kind::Annotation) {
            let outer = self.lower(outer);
            let name = if written.is(Kind::Generic) { written.first() } else { written };
            self.member(outer, &name)
        } else {
            self.lower(written)
        };
        self.instance(ty, node, &node)
    }

    /// A `new` of `ty`, or of the anonymous subclass that `node` gives a body to.
    pub(super) fn instance(&mut self, mut ty: ExprId, node: Node<'_>, whole: &Span) -> ExprId {
        let arguments = self.list_of(node.get(Field::Arguments).children());
        let body = node.find(Kind::ClassBody);
        if body.exists() {
            self.open(DeclKind::Class, Flags::empty(), Label::none(whole), whole);
            let base = self.facts.key(self.last_name(ty));
            self.identify(base);
            self.details().extends = self.list(&[ty]);
            self.enter(ScopeKind::Type);
            self.walk(body);
            ty = self.close_in_place(whole);
        }
        self.construct(ty, arguments, whole)
    }

    pub(super) fn array_creation(&mut self, node: Node<'_>) -> ExprId {
        let mut ty = self.child(node, Field::Type);
        for length in
            node.all(Field::Dimensions).filter(|it| !it.is(Kind::Dimensions)).take(MOST_DIMENSIONS)
        {
            self.walk(length);
            ty = self.add(Expr::ArrayOf(ty), node.line);
        }
        let (ty, items) = (self.with_dimensions(ty, node), self.child(node, Field::Value));
        self.add(Expr::Cast(items, ty), node.line)
    }

    /// `ty` with one level of array for each `[]` of `node`.
    pub(super) fn with_dimensions(&mut self, ty: ExprId, node: Node<'_>) -> ExprId {
        let brackets = self.text(&node.find(Kind::Dimensions)).matches('[').take(MOST_DIMENSIONS);
        brackets.fold(ty, |element, _| self.add_over(Expr::ArrayOf(element), element))
    }

    pub(super) fn reference(&mut self, node: Node<'_>) -> ExprId {
        let (object, last) = (self.lower(node.first()), node.last());
        let name = if last.end == node.end { self.text(&last) } else { "new" };
        let name = self.intern(name);
        self.add(Expr::MethodRef(object, name), node.end_line)
    }

    pub(super) fn string_literal(&mut self, node: Node<'_>) -> ExprId {
        let is_block = self.text(&node).starts_with("\"\"\"");
        let content =
            if is_block { self.unquoted(&node, 3).trim_start() } else { self.unquoted(&node, 1) };
        self.string(content, Quoting::Escaped, node.line)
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

    pub(super) fn annotation(&mut self, node: Node<'_>) -> ExprId {
        let name = self.child(node, Field::Name);
        if node.get(Field::Arguments).exists() { self.call_of(name, node) } else { name }
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let left = node.get(Field::Left);
        let (target, right) = (self.lower(left), self.child(node, Field::Right));
        let value = self.stored(node, target, right);
        self.assign_to(target, value);
        if left.is(Kind::Access) && left.first().is(Kind::This) {
            let (class, name) = (self.type_scope(), self.label(&left.last()));
            class.inspect(|&class| self.assign_field(class, name, ExprId::NONE, value, &node));
        }
        value
    }

    pub(super) fn instance_test(&mut self, node: Node<'_>) -> ExprId {
        let (subject, ty) = (self.child(node, Field::Left), self.child(node, Field::Right));
        self.child(node, Field::Pattern);
        self.variable(node.get(Field::Name), ty, subject);
        self.add(Expr::Binary(Operator::Compare, subject, ty), node.line)
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) -> ExprId {
        self.open(DeclKind::Function, Flags::ARROW, Label::none(&node), &node);
        self.enter(ScopeKind::Function);
        let parameters = node.get(Field::Parameters);
        if parameters.is(Kind::Identifier) {
            self.formal(parameters);
        }
        parameters.children().for_each(|parameter| self.formal(parameter));
        let body = node.get(Field::Body);
        self.enter_body(&body);
        let value = if body.is(Kind::Block) { self.walk(body) } else { self.lower(body) };
        self.result(value);
        self.close_in_place(&node)
    }
}
