//! Adds expressions and lists.

use roadsign_facts::{DeclId, Expr, ExprId, List, Literal, ScopeId, Text, Unary};

use super::{Builder, Label};
use crate::syntax::Span;

/// A path is one node of the tree, so the limit on depth does not bound its parts.
const MOST_DOTS: usize = 64;

/// Where a list under way starts.
#[derive(Clone, Copy)]
pub(crate) struct ListStart(usize);

impl Builder<'_> {
    /// The id that the next expression will get.
    pub(super) fn next_expr(&self) -> ExprId {
        ExprId(self.facts.exprs.len() as u32)
    }

    #[inline]
    pub fn add(&mut self, expr: Expr, line: u32) -> ExprId {
        let id = self.next_expr();
        self.facts.exprs.push(expr);
        self.facts.lines.push(line.max(1));
        id
    }

    /// Adds `expr` on the line of `operand`.
    pub fn add_over(&mut self, expr: Expr, operand: ExprId) -> ExprId {
        self.add(expr, self.facts.line(operand))
    }

    /// Adds `this` or `super`.
    pub fn add_in_scope(&mut self, make: fn(ScopeId) -> Expr, span: &Span) -> ExprId {
        self.add(make(self.scope), span.line)
    }

    /// The name that is written at `span`.
    #[inline]
    pub fn name(&mut self, span: &Span) -> ExprId {
        let label = self.label(span);
        self.mention(label)
    }

    #[inline]
    pub fn mention(&mut self, name: Label) -> ExprId {
        self.add(Expr::Name(name.text, self.scope), name.line)
    }

    /// The member of `object` whose name is written at `span`.
    #[inline]
    pub fn member(&mut self, object: ExprId, span: &Span) -> ExprId {
        let label = self.label(span);
        self.select(object, label)
    }

    #[inline]
    pub fn select(&mut self, object: ExprId, name: Label) -> ExprId {
        self.add(Expr::Member(object, name.text), name.line)
    }

    /// A name that the source implies and does not spell.
    pub fn implied(&mut self, name: &str, line: u32) -> Label {
        Label { text: self.intern(name), line }
    }

    /// The member `name` of `object`, which the source implies and does not spell.
    pub fn implied_member(&mut self, object: ExprId, name: &str, line: u32) -> ExprId {
        let name = self.implied(name, line);
        self.select(object, name)
    }

    /// The name and members of a path such as `a.b.C`.
    pub fn dotted(&mut self, span: &Span) -> ExprId {
        self.text(span).splitn(MOST_DOTS, '.').fold(ExprId::NONE, |object, part| {
            let part = self.label_as(part.trim(), span);
            if object == ExprId::NONE { self.mention(part) } else { self.select(object, part) }
        })
    }

    /// The last name of a name, a path or a generic type.
    pub fn last_name(&self, mut expr: ExprId) -> Text {
        loop {
            match self.facts.expr(expr) {
                Expr::Name(name, _) | Expr::Member(_, name) => return name,
                Expr::Generic(base, _) => expr = base,
                _ => return Text::EMPTY,
            }
        }
    }

    pub fn literal(&mut self, literal: Literal, span: &Span) -> ExprId {
        let text = self.intern(self.text(span));
        self.add(Expr::Literal(literal, text), span.line)
    }

    pub fn entry(&mut self, key: Label, value: ExprId) -> ExprId {
        self.add(Expr::Named(key.text, value), key.line)
    }

    /// An entry whose key is an expression: a named one if that is a string.
    pub fn keyed(&mut self, key: ExprId, value: ExprId) -> ExprId {
        match self.facts.expr(key) {
            Expr::Str(text) => self.add_over(Expr::Named(text, value), key),
            _ => self.add_over(Expr::Pair(key, value), key),
        }
    }

    /// An operation on `operand`, unless nothing is known of that.
    pub fn apply(&mut self, operator: Unary, operand: ExprId) -> ExprId {
        operand
            .some()
            .map_or(ExprId::NONE, |_| self.add_over(Expr::Unary(operator, operand), operand))
    }

    /// What a destructuring takes from place `index` of `whole`.
    pub fn part(&mut self, whole: ExprId, index: usize) -> ExprId {
        u8::try_from(index).map_or(ExprId::NONE, |index| self.apply(Unary::Part(index), whole))
    }

    /// A declaration as a value.
    pub fn in_place(&mut self, decl: DeclId, span: &Span) -> ExprId {
        self.add(Expr::Decl(decl), span.line)
    }

    pub fn call(&mut self, callee: ExprId, arguments: List, span: &Span) -> ExprId {
        self.identify_lambdas(callee, arguments);
        self.invocation(Expr::Call(callee, arguments), span)
    }

    pub fn construct(&mut self, ty: ExprId, arguments: List, span: &Span) -> ExprId {
        self.invocation(Expr::New(ty, arguments), span)
    }

    fn invocation(&mut self, expr: Expr, span: &Span) -> ExprId {
        let id = self.add(expr, span.line);
        if span.end_line > span.line {
            self.facts.end_lines.push((id, span.end_line));
        }
        id
    }

    /// Keys a lambda argument by the call that takes it, so that the handler of `get("/a", ...)`
    /// keeps its id when another route is added above it.
    fn identify_lambdas(&mut self, callee: ExprId, arguments: List) {
        let facts = &self.facts;
        for &argument in facts.list(arguments) {
            let Expr::Decl(lambda) = facts.expr(argument) else { continue };
            let lambda = facts.decl(lambda);
            if lambda.name != Text::EMPTY {
                continue;
            }
            let mut identity = facts.key(self.last_name(callee)).then("(");
            if let Expr::Str(first) = facts.expr(facts.list(arguments)[0]) {
                identity = identity.then(facts.text(first));
            }
            if let Some(slot) = self.identities.get_mut(lambda.detail as usize) {
                *slot = identity;
            }
        }
    }

    /// Starts a list. Lists nest, so others may start and end before this one does.
    #[inline]
    pub fn start_list(&self) -> ListStart {
        ListStart(self.items.len())
    }

    #[inline]
    pub fn push(&mut self, item: ExprId) {
        self.items.push(item);
    }

    /// Adds `item` to the list under way, unless nothing is known of it.
    pub fn push_known(&mut self, item: ExprId) {
        self.items.extend(item.some());
    }

    #[inline]
    pub fn end_list(&mut self, ListStart(start): ListStart) -> List {
        if start == self.items.len() {
            return List::EMPTY;
        }
        let list = List(self.facts.lists.len() as u32);
        self.facts.lists.push(ExprId((self.items.len() - start) as u32));
        self.facts.lists.extend_from_slice(&self.items[start..]);
        self.items.truncate(start);
        list
    }

    /// Ends a list that stands for its only item if it has just one, and for nothing if it has none.
    pub fn end_group(&mut self, start: ListStart, group: fn(List) -> Expr) -> ExprId {
        match self.items[start.0..] {
            [] => ExprId::NONE,
            [only] => {
                self.items.pop();
                only
            }
            [first, ..] => {
                let list = self.end_list(start);
                self.add_over(group(list), first)
            }
        }
    }

    pub fn list(&mut self, items: &[ExprId]) -> List {
        let start = self.start_list();
        self.items.extend_from_slice(items);
        self.end_list(start)
    }

    /// A group of those of `items` that something is known of.
    pub fn group_of(&mut self, items: &[ExprId], group: fn(List) -> Expr) -> ExprId {
        let start = self.start_list();
        items.iter().for_each(|&item| self.push_known(item));
        self.end_group(start, group)
    }
}
