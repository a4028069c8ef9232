//! Finds the line of a place in a text.

use crate::syntax::Span;

/// Turns byte offsets into line numbers.
pub(crate) struct LineIndex(Vec<usize>);

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', text.as_bytes()).collect())
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.0.partition_point(|&end| end < offset) as u32 + 1
    }

    /// Where `piece`, a slice of the indexed `text`, stands.
    pub fn span(&self, text: &str, piece: &str) -> Span {
        let start = offset_in(text, piece);
        let end = start + piece.len();
        Span {
            start: start as u32,
            end: end as u32,
            line: self.line(start),
            end_line: self.line(end),
        }
    }
}

/// The place of `piece` in the `text` that it is a slice of.
pub(crate) fn offset_in(text: &str, piece: &str) -> usize {
    piece.as_ptr().addr().saturating_sub(text.as_ptr().addr()).min(text.len())
}
