//! Runs tree-sitter within a time limit, and again on a repaired text where its grammar errs.

use std::cell::LazyCell;
use std::ops::ControlFlow;
use std::time::Instant;

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

use super::{Grammar, NodeKind, Span, Syntax};
use crate::{MAX_PARSE_TIME, Refusal};

/// Respells valid code that a grammar rejects. It moves no line break and keeps the length, so
/// the tree fits the original text, which names and strings are still read from.
pub(crate) type Repair = fn(source: &[u8], repaired: &mut [u8]);

/// A parser that is reused from file to file.
pub(crate) struct Reader {
    parser: Parser,
    deadline: Instant,
}

impl Default for Reader {
    fn default() -> Self {
        Self { parser: Parser::new(), deadline: Instant::now() }
    }
}

impl Reader {
    /// The tree of a file. At the first error the parse starts over, if `repair` changes anything.
    pub fn file<K: NodeKind>(
        &mut self,
        grammar: &Grammar<K>,
        text: &[u8],
        repair: Repair,
    ) -> Result<Syntax<K>, Refusal> {
        self.start(grammar.for_parsing(text.len()));
        let repaired = LazyCell::new(|| {
            let mut repaired = text.to_vec();
            repair(text, &mut repaired);
            (repaired != text).then_some(repaired)
        });
        let mut tree = self.parse(text, || repaired.is_some());
        if tree.as_ref().is_none_or(|tree| tree.root_node().has_error())
            && let Some(repaired) = &*repaired
        {
            tree = self.parse(repaired, || false);
        }
        Syntax::copy(&tree.ok_or(Refusal::TooSlow)?, grammar, &Span::TOP)
    }

    /// The tree of a piece of the last file that stands at `origin`, if it has no error.
    pub fn snippet<K: NodeKind>(
        &mut self,
        grammar: &Grammar<K>,
        text: &[u8],
        origin: &Span,
    ) -> Option<Syntax<K>> {
        let tree = self.parse(text, || true).filter(|tree| !tree.root_node().has_error())?;
        Syntax::copy(&tree, grammar, origin).ok()
    }

    /// Parses a file with the grammar as it is published, and drops its tree.
    pub fn discard<K>(&mut self, grammar: &Grammar<K>, text: &[u8]) {
        self.start(&grammar.published);
        self.parse(text, || false);
    }

    fn start(&mut self, language: &Language) {
        self.deadline = Instant::now() + MAX_PARSE_TIME;
        let loaded = self.parser.set_language(language);
        loaded.expect("the bundled grammars fit the bundled tree-sitter");
    }

    fn parse(&mut self, text: &[u8], stops_at_error: impl Fn() -> bool) -> Option<Tree> {
        let deadline = self.deadline;
        let mut check = |state: &ParseState| {
            let stops = state.has_error() && stops_at_error() || Instant::now() > deadline;
            if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut check);
        let mut read = |at: usize, _| text.get(at..).unwrap_or_default();
        let tree = self.parser.parse_with_options(&mut read, None, Some(options));
        if tree.is_none() {
            // Or the next parse would resume this one.
            self.parser.reset();
        }
        tree
    }
}
