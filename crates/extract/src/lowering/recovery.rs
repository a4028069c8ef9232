//! Recovers declarations from code that could not be parsed.
//!
//! An error node holds the pieces of what it swallowed: loose names and whole statements. A name
//! after a keyword such as `class` is a declaration, which owns the pieces indented below it.

use roadsign_facts::{DeclKind, ExprId, Flags, ScopeKind};

use super::{FrontEnd, Lowering};
use crate::syntax::{Node, Span};

/// Recovered declarations nest without the tree doing so, so they need a limit of their own.
const DEEPEST: usize = 16;

impl<L: FrontEnd> Lowering<'_, L> {
    /// Lowers the pieces of an error node.
    pub fn recover(&mut self, error: Node<'_, L::Kind>) -> ExprId {
        let mut open: Vec<(u32, usize)> = Vec::new();
        for piece in error.children() {
            let before = self.line_before(&piece);
            let indent = before.len() - before.trim_start().len();
            while open.pop_if(|&mut (line, outer)| piece.line > line && indent <= outer).is_some() {
                self.close();
            }
            let keyword = before.strip_suffix(' ').and_then(|it| it.split_whitespace().next_back());
            match keyword.and_then(L::declared_by) {
                Some(kind) if is_name(self.text(&piece)) && open.len() < DEEPEST => {
                    let lines = self.indented_under(&piece, indent, error.end_line);
                    self.open_recovered(kind, before, &piece, &lines);
                    open.push((piece.line, indent));
                }
                // A loose name may as well be a parameter or a keyword as a use.
                _ if piece.first().exists() => _ = self.lower(piece),
                _ => {}
            }
        }
        for _ in open {
            self.close();
        }
        ExprId::NONE
    }

    fn open_recovered(&mut self, kind: DeclKind, before: &str, name: &Span, whole: &Span) {
        let is_method = kind == DeclKind::Function && self.scope_kind() == ScopeKind::Type;
        let is_exported =
            before.split_whitespace().any(|it| matches!(it, "export" | "pub" | "public"));
        let flags = if is_exported { Flags::EXPORTED } else { Flags::empty() };
        let label = self.label(name);
        self.define(if is_method { DeclKind::Method } else { kind }, flags, label, whole);
        if self.scope_kind() == ScopeKind::Module {
            L::provide_recovered(self);
        }
        self.enter(if kind == DeclKind::Function { ScopeKind::Function } else { ScopeKind::Type });
    }

    /// `name`, extended over the lines below it that are indented by more than `indent`.
    fn indented_under(&self, name: &Span, indent: usize, last_line: u32) -> Span {
        let below =
            self.slice(name.end, self.source.len() as u32).lines().zip(name.line..=last_line);
        let written = below.skip(1).filter(|(text, _)| !text.trim_start().is_empty());
        let inside = written.take_while(|(text, _)| text.len() - text.trim_start().len() > indent);
        Span { end_line: inside.last().map_or(name.line, |(_, line)| line), ..*name }
    }
}

fn is_name(text: &str) -> bool {
    !text.starts_with(|first: char| first.is_numeric())
        && text.chars().all(|each| each.is_alphanumeric() || each == '_' || each == '$')
}
