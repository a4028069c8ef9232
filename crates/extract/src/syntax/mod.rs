//! A compact copy of a tree-sitter tree, made in one walk.
//!
//! Finding a child in tree-sitter's tree is costly, and a front end looks ahead all the time.
//! So the named nodes are copied into one vector in pre-order, where each subtree is a slice.
//! Keywords and operators become bits of their parent, and comments are kept apart.

mod grammar;
mod node;
mod reader;
mod table;
mod tokens;
mod walk;

pub(crate) use grammar::{Field, Grammar, NodeKind, Role, kinds};
pub(crate) use node::{Children, Node, Slot, Span};
pub(crate) use reader::{Reader, Repair};
pub(crate) use tokens::Tokens;

use self::walk::{Step, Visit, walk};
use crate::{MAX_DEPTH, Refusal};

/// One file's tree, or that of a snippet within it.
pub(crate) struct Syntax<K> {
    slots: Vec<Slot<K>>,
    /// Its comments, in source order.
    pub comments: Vec<Span>,
    /// The lines of its syntax errors.
    pub error_lines: Vec<u32>,
    /// How deeply it nests.
    pub depth: usize,
}

impl<K: NodeKind> Syntax<K> {
    /// Copies `tree`, whose text stands at `origin` in the file.
    fn copy(
        tree: &tree_sitter::Tree,
        grammar: &Grammar<K>,
        origin: &Span,
    ) -> Result<Self, Refusal> {
        let slots = Vec::with_capacity(tree.root_node().descendant_count() * 3 / 4);
        let mut syntax = Self { slots, comments: Vec::new(), error_lines: Vec::new(), depth: 0 };
        let mut ancestors: Vec<usize> = Vec::with_capacity(64);
        let is_complete = walk(tree, |node| {
            syntax.close(&mut ancestors, node.depth as usize);
            syntax.add(node, grammar, origin, &mut ancestors)
        });
        syntax.close(&mut ancestors, 0);
        if is_complete { Ok(syntax) } else { Err(Refusal::TooDeep) }
    }

    #[inline]
    fn add(
        &mut self,
        node: &Visit,
        grammar: &Grammar<K>,
        origin: &Span,
        ancestors: &mut Vec<usize>,
    ) -> Step {
        let (role, span) = (grammar.role(node.symbol), Span::of(node, origin));
        if node.is_missing || matches!(role, Role::Inner(kind) if kind == K::ERROR) {
            self.error_lines.push(span.line);
        }
        match role {
            Role::Token(tokens) => {
                if let Some(&parent) = ancestors.last() {
                    self.slots[parent].tokens |= tokens;
                }
            }
            Role::Comment => self.comments.push(span),
            Role::Leaf(kind) => self.slots.push(Slot::new(kind, grammar.field(node.field), span)),
            Role::Inner(kind) => {
                ancestors.push(self.slots.len());
                self.slots.push(Slot::new(kind, grammar.field(node.field), span));
                self.depth = self.depth.max(ancestors.len());
                return if self.depth > MAX_DEPTH { Step::Stop } else { Step::Into };
            }
        }
        Step::Over
    }

    /// Ends the subtrees of all but the outermost `depth` ancestors.
    #[inline]
    fn close(&mut self, ancestors: &mut Vec<usize>, depth: usize) {
        while ancestors.len() > depth
            && let Some(parent) = ancestors.pop()
        {
            self.slots[parent].size = (self.slots.len() - parent) as u32;
        }
    }

    pub fn root(&self) -> Node<'_, K> {
        Children::new(&self.slots).next().unwrap_or(Node::absent())
    }
}
