//! Ruby's strings and the entries of its hashes.

use roadsign_facts::{Expr, ExprId};

use super::{Kind, Node, Ruby};
use crate::builder::Quoting;
use crate::lowering::Lowering;
use crate::syntax::Field;

/// How much of a heredoc is read. Several may start on one line, so this must be bounded.
const LONGEST_HEREDOC: usize = 4096;

impl Lowering<'_, Ruby> {
    pub(super) fn string_literal(&mut self, node: Node<'_>) -> ExprId {
        let text = self.text(&node);
        let opening =
            ["%q", "%Q", "%", ":", ""].into_iter().find(|it| text.starts_with(it)).unwrap_or("");
        let is_quoted = !opening.is_empty() || text.starts_with(['"', '\'']);
        let content = if is_quoted { node.inside(opening.len() + 1, 1) } else { *node };
        let quoting =
            if opening == "%q" || text.starts_with('\'') { Quoting::Raw } else { Quoting::Escaped };
        self.interpolated(&content, node.children().map(|hole| (*hole, hole)), quoting)
    }

    /// The grammar puts a heredoc's body after its statement, so its text is read from the source.
    pub(super) fn heredoc(&mut self, start: Node<'_>) -> ExprId {
        let end = self.text(&start).trim_matches(['<', '~', '-', '\'', '"', '`']);
        let limit = self.source.floor_char_boundary(start.end as usize + LONGEST_HEREDOC);
        let lines = self.slice(start.end, limit as u32).lines().skip(1).map(str::trim);
        let body = lines.take_while(|line| *line != end).collect::<Vec<_>>().join("\n");
        let (parts, mut pieces) = (self.start_list(), body.split("#{"));
        self.push_text(pieces.next().unwrap_or_default(), Quoting::Raw, start.line);
        for piece in pieces {
            self.push(ExprId::NONE);
            self.push_text(piece.split_once('}').map_or("", |it| it.1), Quoting::Raw, start.line);
        }
        let parts = self.end_list(parts);
        self.add(Expr::Template(parts), start.line)
    }

    /// `name:` alone stands for `name: name`.
    pub(super) fn pair(&mut self, node: Node<'_>) -> ExprId {
        let (key, value) = (node.get(Field::Key), node.get(Field::Value));
        if !key.is(Kind::Symbol) {
            let (key, value) = (self.lower(key), self.lower(value));
            return self.keyed(key, value);
        }
        let name = self.word_label(key);
        let value = if value.exists() { self.lower(value) } else { self.identifier(key) };
        self.entry(name, value)
    }
}
