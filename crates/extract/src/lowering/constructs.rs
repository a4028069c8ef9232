//! The constructs that all languages spell alike.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, List, Operator, ScopeKind, Unary};

use super::{FrontEnd, Lowering};
use crate::builder::{Label, Quoting};
use crate::syntax::{Field, Node, Span, Tokens};

impl<L: FrontEnd> Lowering<'_, L> {
    /// An array, tuple or the like of the node's children.
    pub fn collection(
        &mut self,
        node: Node<'_, L::Kind>,
        make: impl FnOnce(List) -> Expr,
    ) -> ExprId {
        let items = self.list_of(node.children());
        self.add(make(items), node.line)
    }

    /// A group of the nodes' values, or the value itself if there is only one.
    pub fn group<'t>(
        &mut self,
        nodes: impl Iterator<Item = Node<'t, L::Kind>>,
        group: fn(List) -> Expr,
    ) -> ExprId {
        let start = self.start_list();
        for node in nodes {
            let item = self.lower(node);
            self.push(item);
        }
        self.end_group(start, group)
    }

    /// An expression with one operand.
    pub fn wrap(
        &mut self,
        operand: Node<'_, L::Kind>,
        make: impl FnOnce(ExprId) -> Expr,
    ) -> ExprId {
        let value = self.lower(operand);
        self.add(make(value), operand.line)
    }

    /// An expression with two operands.
    pub fn combine(
        &mut self,
        [first, second]: [Node<'_, L::Kind>; 2],
        make: impl FnOnce(ExprId, ExprId) -> Expr,
    ) -> ExprId {
        let operands = (self.lower(first), self.lower(second));
        self.add(make(operands.0, operands.1), first.line)
    }

    pub fn unary(&mut self, operator: Unary, operand: Node<'_, L::Kind>) -> ExprId {
        let operand = self.lower(operand);
        self.apply(operator, operand)
    }

    /// `!operand`. Any other prefix operator is taken to keep its operand's type.
    pub fn prefix(&mut self, node: Node<'_, L::Kind>) -> ExprId {
        if node.has(Tokens::NOT) {
            self.unary(Unary::Not, node.last())
        } else {
            self.lower(node.last())
        }
    }

    /// The member in the field `Name` of the value in the field `object`.
    pub fn access(&mut self, node: Node<'_, L::Kind>, object: Field) -> ExprId {
        let object = self.child(node, object);
        self.member(object, &node.get(Field::Name))
    }

    /// `base` with the type arguments of `arguments`, if that exists.
    pub fn generic(&mut self, base: ExprId, arguments: Node<'_, L::Kind>) -> ExprId {
        if !arguments.exists() {
            return base;
        }
        let arguments = self.list_of(arguments.children());
        self.add_over(Expr::Generic(base, arguments), base)
    }

    /// A call of `callee` with the node's type arguments and arguments.
    pub fn call_of(&mut self, callee: ExprId, node: Node<'_, L::Kind>) -> ExprId {
        let callee = self.generic(callee, node.get(Field::TypeArguments));
        let arguments = self.list_of(node.get(Field::Arguments).children());
        self.call(callee, arguments, &node)
    }

    pub fn binary(&mut self, node: Node<'_, L::Kind>) -> ExprId {
        let (left, right) = (self.child(node, Field::Left), node.get(Field::Right));
        let operator = node.tokens().operator();
        let right = match operator {
            Operator::And => self.guarded(left, true, right),
            Operator::Or => self.guarded(left, false, right),
            _ => self.lower(right),
        };
        let binary = self.add(Expr::Binary(operator, left, right), node.line);
        if node.has(Tokens::INSTANCEOF) {
            self.type_test(binary, left, right);
        }
        binary
    }

    /// What the assignment `node` assigns: `right`, or for `+=` and the like the whole operation.
    pub fn stored(&mut self, node: Node<'_, L::Kind>, target: ExprId, right: ExprId) -> ExprId {
        if node.has(Tokens::ASSIGN) {
            return right;
        }
        self.add(Expr::Binary(node.tokens().operator(), target, right), node.line)
    }

    /// Assigns `value` to `target`, which is lowered already so that it counts as a use.
    pub fn assign_to(&mut self, target: ExprId, value: ExprId) {
        match self.facts.expr(target) {
            Expr::Name(name, _) => self.reassign(name, value),
            _ => _ = self.add_over(Expr::Assign(target, value), target),
        }
    }

    /// Lowers a `return`, whose value is the node's first child.
    pub fn return_value(&mut self, node: Node<'_, L::Kind>) -> ExprId {
        let value = self.lower(node.first());
        self.result(value);
        ExprId::NONE
    }

    /// Lowers a `yield`, which hands on each element of its operand after a `from` or a `*`.
    pub fn yield_value(&mut self, node: Node<'_, L::Kind>) -> ExprId {
        let mut value = self.lower(node.first());
        if node.has(Tokens::FROM | Tokens::STAR) {
            value = self.apply(Unary::Element, value);
        }
        let yielded = self.add(Expr::Unary(Unary::Yield, value), node.line);
        self.result(yielded);
        ExprId::NONE
    }

    /// A slice of `whole`, which has its type but another value.
    pub fn slice_of<'t>(
        &mut self,
        whole: ExprId,
        bounds: impl Iterator<Item = Node<'t, L::Kind>>,
    ) -> ExprId {
        self.sequence(bounds);
        let part = self.add_over(Expr::Unknown, whole);
        self.group_of(&[whole, part], Expr::Choice)
    }

    /// The string `content`, in which each of `holes` stands for the value of a node.
    pub fn interpolated<'t>(
        &mut self,
        content: &Span,
        holes: impl Iterator<Item = (Span, Node<'t, L::Kind>)>,
        quoting: Quoting,
    ) -> ExprId {
        let mut holes = holes.peekable();
        if holes.peek().is_none() {
            let text = self.text(content);
            return self.string(text, quoting, content.line);
        }
        let (start, mut done) = (self.start_list(), content.start);
        for (hole, node) in holes {
            let before = self.slice(done, hole.start);
            self.push_text(before, quoting, content.line);
            let value = self.lower(node);
            self.push(value);
            done = hole.end;
        }
        let rest = self.slice(done, content.end);
        self.push_text(rest, quoting, content.line);
        let parts = self.end_list(start);
        self.add(Expr::Template(parts), content.line)
    }

    /// Opens a lambda that sees the `this` around it, and enters its scope.
    pub fn open_lambda(&mut self, flags: Flags, whole: &Span) {
        self.open(DeclKind::Function, flags | Flags::ARROW, Label::none(whole), whole);
        self.enter(ScopeKind::Function);
    }

    /// Whether one of the children of `node` that are of `kind` is written `word`.
    pub fn has_word(&self, node: Node<'_, L::Kind>, kind: L::Kind, word: &str) -> bool {
        node.each(kind).any(|each| self.text(&each) == word)
    }

    /// Lowers code that runs only if `condition` comes out `outcome`.
    pub fn guarded(&mut self, condition: ExprId, outcome: bool, node: Node<'_, L::Kind>) -> ExprId {
        if !node.exists() {
            return ExprId::NONE;
        }
        self.in_branch(|this| {
            this.assume(condition, outcome);
            this.lower(node)
        })
    }

    /// Lowers an `if`, a `while` or a conditional expression by its fields.
    pub fn conditional(&mut self, node: Node<'_, L::Kind>) -> ExprId {
        self.choose(
            [Field::Condition, Field::Body, Field::Alternative].map(|field| node.get(field)),
        )
    }

    pub fn choose(&mut self, [condition, then, otherwise]: [Node<'_, L::Kind>; 3]) -> ExprId {
        let condition = self.lower(condition);
        let values =
            [self.guarded(condition, true, then), self.guarded(condition, false, otherwise)];
        if L::exits(then) {
            self.assume(condition, false);
        }
        self.group_of(&values, Expr::Choice)
    }
}
