//! Records which words were taken as names and which are comments, so that a query can tell what
//! the front end passed over.

use roadsign_model::mentions::{Point, WordKey, Written};

use super::{Builder, Label};

impl Builder<'_> {
    pub(super) fn written(&self) -> Written {
        // Each offset is searched back only to the one before it, or a long line would be quadratic.
        let (bytes, mut searched, mut line_start) = (self.source.as_bytes(), 0, 0);
        let mut point = |line: u32, offset: u32| -> Point {
            let offset = (offset as usize).clamp(searched, bytes.len());
            if let Some(at) = memchr::memrchr(b'\n', &bytes[searched..offset]) {
                line_start = searched + at + 1;
            }
            searched = offset;
            (line, (offset - line_start) as u32)
        };
        let comments = self.comments.iter().map(|comment| {
            // Some grammars count the line break as a part of the comment.
            let text = self.text(comment).trim_end();
            let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32;
            let start = point(comment.line, comment.start);
            (start, point(comment.line + breaks, comment.start + text.len() as u32))
        });
        let comments = comments.collect();
        let texts = &self.facts.texts;
        let mut keys = vec![None; texts.count()];
        let taken = self.taken.iter().map(|&Label { text, line }| {
            (line, *keys[text.0 as usize].get_or_insert_with(|| WordKey::of(texts.get(text))))
        });
        Written::new(taken.collect(), comments)
    }
}
