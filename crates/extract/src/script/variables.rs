//! Script variables, destructuring and assignment.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Operator, ScopeId, ScopeKind, Unary};

use super::functions::{is_definition, is_function};
use super::{Kind, Node, Prefix, Script};
use crate::lowering::Lowering;
use crate::syntax::{Field, Span, Tokens};

/// What a pattern does with its names.
pub(super) enum Binder {
    /// Declares them with these modifiers: as symbols, if there is a statement for them to span.
    Declare(Flags, Option<Span>),
    /// Assigns to them.
    Assign,
}

impl Binder {
    pub const LOCAL: Self = Self::Declare(Flags::empty(), None);
}

impl Lowering<'_, Script> {
    pub(super) fn variables(&mut self, node: Node<'_>, prefix: &Prefix<'_>) {
        let flags = prefix.flags | node.tokens().flags();
        let is_alone = !node.nth(1).exists();
        for declarator in node.children() {
            let whole = if is_alone { prefix.whole } else { *declarator };
            match declarator.kind() {
                Kind::Error => _ = self.recover(declarator),
                _ => self.declarator(declarator, flags, &whole, node.has(Tokens::VAR)),
            }
        }
    }

    fn declarator(&mut self, node: Node<'_>, flags: Flags, whole: &Span, is_var: bool) {
        let (target, ty) = (node.get(Field::Name), node.get(Field::Type));
        let value = node.get(Field::Value).without(Kind::Parenthesized);
        let scope = if is_var { self.function_scope() } else { self.scope };
        let is_top_level =
            self.facts.scope(scope).kind == ScopeKind::Module && !self.is_required(value);
        if !target.is(Kind::Identifier) {
            let (ty, mut value) = (self.lower(ty), self.lower(value));
            if ty != ExprId::NONE {
                value = self.add(Expr::Cast(value, ty), node.line);
            }
            let binder = Binder::Declare(flags, is_top_level.then_some(*whole));
            return self.in_scope(scope, |this| this.pattern(target, value, &binder));
        }
        let name = self.label(&target);
        if is_var && self.first_bound(scope, name.text).is_some() && !is_definition(value) {
            let value = self.lower(value);
            return value.some().into_iter().for_each(|value| self.reassign(name.text, value));
        }
        let decl = if is_definition(value) && !ty.exists() {
            self.function_or_class(value, name, Prefix { flags, ..Prefix::none(whole) })
        } else if (is_top_level || is_definition(value) || self.wraps_function(value))
            && target.end > target.start
        {
            self.open(DeclKind::Variable, flags | Flags::SYMBOL, name, whole);
            self.end_signature(ty.end_line.max(value.get(Field::Body).line));
            let (ty, value) = (self.lower(ty), self.lower(value));
            self.close_with(ty, value)
        } else {
            let (ty, value) = (self.lower(ty), self.lower(value));
            return self.in_scope(scope, |this| {
                _ = this.declare(DeclKind::Variable, flags, name.text, ty, value)
            });
        };
        self.decl_mut(decl).scope = scope;
        self.bind(decl);
    }

    /// Whether `value` is `require("a")` or a member of it, which makes its variable an import.
    fn is_required(&self, mut value: Node<'_>) -> bool {
        while value.is(Kind::Member) {
            value = value.first();
        }
        value.is(Kind::Call) && self.required_module(value).is_some()
    }

    /// Whether `value` is like `useCallback(() => ...)` or `React.memo(() => ...)`.
    fn wraps_function(&self, value: Node<'_>) -> bool {
        let callee = value.get(Field::Function);
        value.is(Kind::Call)
            && is_function(value.get(Field::Arguments).first())
            && (callee.is(Kind::Identifier) || self.text(&callee.get(Field::Object)) == "React")
    }

    /// Binds or assigns each name of a pattern, with the part of `value` that it takes.
    pub(super) fn pattern(&mut self, node: Node<'_>, value: ExprId, binder: &Binder) {
        match (node.kind(), binder) {
            (Kind::Identifier, &Binder::Declare(flags, whole)) => {
                let name = self.label(&node);
                if let Some(whole) = whole {
                    self.define(DeclKind::Variable, flags, name, &whole);
                    self.close_with(ExprId::NONE, value);
                } else {
                    self.declare(DeclKind::Variable, flags, name.text, ExprId::NONE, value);
                }
            }
            (Kind::Object, _) => {
                node.children().for_each(|entry| self.entry_pattern(entry, value, binder))
            }
            (Kind::Array, _) => self.array_pattern(node, value, binder),
            (Kind::Defaulted, _) => {
                let default = self.child(node, Field::Right);
                let value = self.add(Expr::Binary(Operator::Or, value, default), node.line);
                self.pattern(node.get(Field::Left), value, binder);
            }
            (Kind::Spread, _) => self.pattern(node.first(), value, binder),
            (_, Binder::Assign) => {
                let target = self.lower(node);
                self.assign_to(target, value);
            }
            _ => {}
        }
    }

    fn entry_pattern(&mut self, entry: Node<'_>, whole: ExprId, binder: &Binder) {
        let (key, pattern) = match entry.kind() {
            Kind::Pair => (entry.get(Field::Key), entry.get(Field::Value)),
            Kind::Defaulted => (entry.get(Field::Left), entry),
            Kind::Identifier => (entry, entry),
            _ => return self.pattern(entry, whole, binder),
        };
        let value = if key.is(Kind::Computed) {
            let key = self.lower(key);
            self.add(Expr::Index(whole, key), entry.line)
        } else {
            let name = self.key(key);
            self.select(whole, name)
        };
        self.pattern(pattern, value, binder);
    }

    fn array_pattern(&mut self, node: Node<'_>, whole: ExprId, binder: &Binder) {
        let (mut index, mut from) = (0, node.start);
        for part in node.children() {
            // Commas count the places, since `[, b]` has no node for the first.
            index += self.slice(from, part.start).matches(',').count();
            from = part.end;
            let value = if part.is(Kind::Spread) { whole } else { self.part(whole, index) };
            self.pattern(part, value, binder);
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let left = node.get(Field::Left).without(Kind::Parenthesized);
        let right = node.get(Field::Right).without(Kind::Parenthesized);
        if matches!(left.kind(), Kind::Object | Kind::Array) {
            let value = self.lower(right);
            self.pattern(left, value, &Binder::Assign);
            return value;
        }
        if let Some(value) = self.common_export(left, right, &node) {
            return value;
        }
        let is_own_field = left.is(Kind::Member) && left.first().is(Kind::This);
        let class =
            self.state.class.filter(|_| is_own_field).or_else(|| self.class_with_static(left));
        let target = self.lower(left);
        let value = if left.is(Kind::Member) && is_definition(right) && class.is_none() {
            self.attached(left, right, &node)
        } else {
            self.lower(right)
        };
        let value = self.stored(node, target, value);
        self.assign_to(target, value);
        if let Some(class) = class {
            let name = self.label(&left.last());
            self.assign_field(class, name, ExprId::NONE, value, &node);
        }
        value
    }

    /// The class around `Shop.name` or `this.name`, if that is one of its static fields.
    fn class_with_static(&mut self, target: Node<'_>) -> Option<ScopeId> {
        let object = target.is(Kind::Member).then(|| target.first())?;
        let is_type = |&scope: &ScopeId| self.facts.scope(scope).kind == ScopeKind::Type;
        let class = self.facts.scopes_from(self.scope).find(is_type)?;
        let is_named = object.is(Kind::Identifier)
            && self.text(&object) == self.facts.name(self.facts.scope(class).owner);
        let name = (is_named || object.is(Kind::This)).then(|| self.label(&target.last()).text)?;
        let field = self.facts.decl(self.first_bound(class, name)?);
        (field.kind == DeclKind::Field && field.flags.contains(Flags::STATIC)).then_some(class)
    }

    /// Lowers the function of `a.b = function () {}`, which is a symbol `b`. That of
    /// `A.prototype.b` is a method, and belongs to `A` if this scope declares it.
    fn attached(&mut self, target: Node<'_>, function: Node<'_>, whole: &Span) -> ExprId {
        let (object, name) = (target.first(), self.label(&target.last()));
        let decl = self.function_or_class(function, name, Prefix::none(whole));
        let is_prototype = object.is(Kind::Member) && self.text(&object.last()) == "prototype";
        if (is_prototype || object.is(Kind::This)) && is_function(function) {
            self.decl_mut(decl).kind = DeclKind::Method;
        }
        if is_prototype && object.first().is(Kind::Identifier) {
            let holder = self.label(&object.first()).text;
            self.adopt(holder, decl);
        }
        self.in_place(decl, &function)
    }

    pub(super) fn loop_over(&mut self, node: Node<'_>) -> ExprId {
        let operator = if node.has(Tokens::OF) { Unary::Element } else { Unary::Key };
        let mut element = self.unary(operator, node.get(Field::Right));
        if node.has(Tokens::AWAIT) {
            element = self.apply(Unary::Await, element);
        }
        let declares = node.has(Tokens::FINAL | Tokens::LET | Tokens::VAR);
        self.pattern(
            node.get(Field::Left),
            element,
            if declares { &Binder::LOCAL } else { &Binder::Assign },
        );
        self.child(node, Field::Body)
    }

    pub(super) fn catch(&mut self, node: Node<'_>) -> ExprId {
        self.pattern(node.get(Field::Parameters), ExprId::NONE, &Binder::LOCAL);
        self.walk(node.get(Field::Body))
    }
}
