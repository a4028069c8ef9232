//! PHP's expressions.

use roadsign_facts::{Expr, ExprId, Operator, Unary};

use super::{Kind, Node, Php};
use crate::builder::Quoting;
use crate::lowering::Lowering;
use crate::syntax::{Field, Span, Tokens};

/// A path is one node of the tree, so the limit on depth does not bound its parts.
const MOST_PARTS: usize = 64;

impl Lowering<'_, Php> {
    /// What a name or a path with backslashes stands for.
    pub(super) fn class_or_constant(&mut self, written: &str, line: u32) -> ExprId {
        let place = Span { line, end_line: line, ..Span::TOP };
        match (written, self.type_scope()) {
            ("self" | "static", Some(class)) => {
                let class = self.facts.scope(class).owner;
                return self.in_place(class, &place);
            }
            ("parent", Some(class)) => return self.add(Expr::Super(class), line),
            // Paths are read from the folder of the file that has them.
            ("__DIR__", _) => return self.string(".", Quoting::Raw, line),
            _ => {}
        }
        let start =
            if written.starts_with('\\') { self.root_namespace(line) } else { ExprId::NONE };
        let parts = written.trim_start_matches("namespace\\").trim_start_matches('\\');
        parts.splitn(MOST_PARTS, '\\').fold(start, |outer, part| {
            let part = self.label_as(part, &place);
            if outer == ExprId::NONE { self.mention(part) } else { self.select(outer, part) }
        })
    }

    pub(super) fn variable(&mut self, node: Node<'_>) -> ExprId {
        if self.text(&node) == "$this" {
            return self.add_in_scope(Expr::This, &node);
        }
        self.property_name(node);
        let written = self.text(&node);
        let name = self.implied(written, node.line);
        self.mention(name)
    }

    /// What stands before `->` or `::`. `static::` and `self::` reach what `$this` would.
    fn owner_in(&mut self, node: Node<'_>) -> ExprId {
        match (self.text(&node.first()), self.type_scope()) {
            ("self" | "static", Some(class)) => self.add(Expr::This(class), node.line),
            _ => self.lower(node.first()),
        }
    }

    /// The member of `object` that `name` spells or computes.
    fn named_member(&mut self, object: ExprId, name: Node<'_>, is_static: bool) -> ExprId {
        if name.is(Kind::Name) || is_static && name.is(Kind::Variable) {
            let name = self.property_name(name);
            return self.select(object, name);
        }
        let key = self.lower(name);
        let unknown = self.add(Expr::Pair(object, key), name.line);
        self.add(Expr::Index(unknown, key), name.line)
    }

    /// `Order::class` stands for the class itself.
    pub(super) fn selection(&mut self, node: Node<'_>) -> ExprId {
        let is_static = node.is(Kind::StaticAccess);
        if is_static && self.text(&node.last()) == "class" {
            return self.lower(node.first());
        }
        let object = self.owner_in(node);
        self.named_member(object, node.last(), is_static)
    }

    pub(super) fn function_call(&mut self, node: Node<'_>) -> ExprId {
        let callee = self.child(node, Field::Function);
        if node.last().first().is(Kind::Placeholder) {
            return self.add(Expr::MethodRef(callee, roadsign_facts::Text::EMPTY), node.line);
        }
        self.call_of(callee, node)
    }

    pub(super) fn method_call(&mut self, node: Node<'_>) -> ExprId {
        let (object, name) = (self.owner_in(node), node.get(Field::Name));
        if node.last().first().is(Kind::Placeholder) {
            let name = self.label(&name);
            return self.add(Expr::MethodRef(object, name.text), name.line);
        }
        let is_chained = self.text(&name) == "__construct" && self.text(&node.first()) == "parent";
        let callee = if is_chained { object } else { self.named_member(object, name, false) };
        self.call_of(callee, node)
    }

    pub(super) fn creation(&mut self, node: Node<'_>) -> ExprId {
        let class = node.first();
        let arguments = node.find(Kind::Arguments).or(class.find(Kind::Arguments));
        let ty = if class.is(Kind::AnonymousClass) {
            self.anonymous_class(class)
        } else {
            self.lower(class)
        };
        let arguments = self.list_of(arguments.children());
        self.construct(ty, arguments, &node)
    }

    /// An array with keys is a dictionary. `[$object, 'name']` refers to that method too.
    pub(super) fn array(&mut self, node: Node<'_>) -> ExprId {
        let items = self.list_of(node.children());
        if node.children().any(|item| item.nth(1).exists()) {
            return self.add(Expr::Object(ExprId::NONE, items), node.line);
        }
        let array = self.add(Expr::Array(items), node.line);
        let first = self.text(&node.first());
        if let &[object, method] = self.facts.list(items)
            && let Expr::Str(name) = self.facts.expr(method)
            && (first == "$this" || first.ends_with("::class"))
        {
            self.add_over(Expr::MethodRef(object, name), method);
        }
        array
    }

    pub(super) fn string_literal(&mut self, node: Node<'_>) -> ExprId {
        let text = self.text(&node);
        let quotes = usize::from(text.ends_with(['"', '\'']) && text.starts_with(['"', '\'']));
        let quoting = if node.is(Kind::Interpolated) { Quoting::Escaped } else { Quoting::Raw };
        let source = self.source.as_bytes();
        let holes = node.children().map(|hole| {
            let is_braced = hole.start > 0 && source.get(hole.start as usize - 1) == Some(&b'{');
            let braces = u32::from(is_braced && source.get(hole.end as usize) == Some(&b'}'));
            (Span { start: hole.start - braces, end: hole.end + braces, ..*hole }, hole)
        });
        self.interpolated(&node.inside(quotes, quotes), holes, quoting)
    }

    pub(super) fn operation(&mut self, node: Node<'_>) -> ExprId {
        let (left, right) = (node.get(Field::Left), node.get(Field::Right));
        if node.has(Tokens::INSTANCEOF) {
            let (subject, ty) = (self.lower(left), self.lower(right));
            let instance = self.apply(Unary::InstanceOf, ty);
            let test = self.add(Expr::Binary(Operator::Compare, subject, instance), node.line);
            self.type_test(test, subject, ty);
            return test;
        }
        if self.between(&left, &right).trim() == "." {
            return self.combine([left, right], |it, more| Expr::Binary(Operator::Add, it, more));
        }
        self.binary(node)
    }
}
