//! A node of the copied tree, and the ways to its children.

use std::ops::Deref;

use super::walk::Visit;
use super::{Field, NodeKind, Tokens};

/// A stretch of the source. Lines count from 1; an absent node's are 0.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
    pub line: u32,
    pub end_line: u32,
}

impl Span {
    /// The start of a file.
    pub const TOP: Self = Self { start: 0, end: 0, line: 1, end_line: 1 };

    #[inline]
    pub(super) fn of(node: &Visit, origin: &Self) -> Self {
        Self {
            start: origin.start + node.start,
            end: origin.start + node.end,
            line: origin.line + node.row,
            end_line: origin.line + node.end_row,
        }
    }

    /// Without so many bytes at its start and at its end.
    pub fn inside(&self, before: usize, after: usize) -> Self {
        Self {
            start: self.start + before as u32,
            end: self.end.saturating_sub(after as u32),
            ..*self
        }
    }

    /// From the start of this to the end of `last`.
    pub fn to(&self, last: &Self) -> Self {
        Self { end: last.end, end_line: last.end_line, ..*self }
    }
}

/// What is kept of one node.
pub(crate) struct Slot<K> {
    span: Span,
    /// How many slots its subtree takes, its own included.
    pub(super) size: u32,
    pub(super) tokens: Tokens,
    kind: K,
    field: Field,
}

impl<K> Slot<K> {
    pub(super) const fn new(kind: K, field: Field, span: Span) -> Self {
        Self { span, size: 1, tokens: Tokens::empty(), kind, field }
    }

    pub const fn absent(kind: K) -> Self {
        Self::new(kind, Field::None, Span { start: 0, end: 0, line: 0, end_line: 0 })
    }
}

/// A node. Broken code may lack any child, so a look-up that fails gives a node of the kind
/// `Absent`, which has no text and no children and lowers to nothing.
#[derive(Clone, Copy)]
pub(crate) struct Node<'t, K> {
    subtree: &'t [Slot<K>],
}

impl<K> Deref for Node<'_, K> {
    type Target = Span;

    fn deref(&self) -> &Span {
        &self.subtree[0].span
    }
}

impl<'t, K: NodeKind> Node<'t, K> {
    pub fn absent() -> Self {
        Self { subtree: K::NOWHERE }
    }

    pub fn kind(self) -> K {
        self.subtree[0].kind
    }

    pub fn is(self, kind: K) -> bool {
        self.kind() == kind
    }

    pub fn exists(self) -> bool {
        !self.is(K::ABSENT)
    }

    /// This node, or `other` if this is absent.
    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    /// The field of its parent that it stands in.
    pub fn field(self) -> Field {
        self.subtree[0].field
    }

    /// The keywords and operators among its children.
    pub fn tokens(self) -> Tokens {
        self.subtree[0].tokens
    }

    /// Whether any of `tokens` is among its children.
    pub fn has(self, tokens: Tokens) -> bool {
        self.tokens().intersects(tokens)
    }

    pub fn children(self) -> Children<'t, K> {
        Children::new(&self.subtree[1..])
    }

    pub fn first(self) -> Self {
        self.nth(0)
    }

    pub fn nth(self, index: usize) -> Self {
        self.children().nth(index).unwrap_or(Self::absent())
    }

    pub fn last(self) -> Self {
        self.children().last().unwrap_or(Self::absent())
    }

    /// The first child in `field`.
    pub fn get(self, field: Field) -> Self {
        self.all(field).next().unwrap_or(Self::absent())
    }

    /// Every child in `field`.
    pub fn all(self, field: Field) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.field() == field)
    }

    /// The first child of `kind`.
    pub fn find(self, kind: K) -> Self {
        self.each(kind).next().unwrap_or(Self::absent())
    }

    /// Every child of `kind`.
    pub fn each(self, kind: K) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.is(kind))
    }

    /// What is left once every wrapper of `kind`, such as parentheses, is taken off.
    pub fn without(mut self, kind: K) -> Self {
        while self.is(kind) {
            self = self.first();
        }
        self
    }

    /// Each child that is not a `prefix`, with the run of those just before it. Some grammars make
    /// decorators the siblings of what they decorate.
    pub fn prefixed(self, prefix: K) -> impl Iterator<Item = (Children<'t, K>, Self)> {
        let mut children = self.children();
        std::iter::from_fn(move || {
            let from = children.rest;
            let child = children.find(|child| !child.is(prefix))?;
            let taken = from.len() - children.rest.len() - child.subtree.len();
            Some((Children::new(&from[..taken]), child))
        })
    }
}

/// Sibling nodes, in source order.
#[derive(Clone)]
pub(crate) struct Children<'t, K> {
    rest: &'t [Slot<K>],
}

impl<'t, K: NodeKind> Children<'t, K> {
    pub(super) fn new(rest: &'t [Slot<K>]) -> Self {
        Self { rest }
    }

    pub fn none() -> Self {
        Self::new(&[])
    }

    /// From the first of these, if there is one, to the end of `node`.
    pub fn span_to(&self, node: &Span) -> Span {
        self.rest.first().map_or(*node, |first| first.span.to(node))
    }
}

impl<'t, K> Iterator for Children<'t, K> {
    type Item = Node<'t, K>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (subtree, rest) = self.rest.split_at(self.rest.first()?.size as usize);
        self.rest = rest;
        Some(Node { subtree })
    }
}
