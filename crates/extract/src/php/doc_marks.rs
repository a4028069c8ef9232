//! Doctrine's annotations, which older code writes in doc comments where newer code has attributes.

use roadsign_facts::{Expr, ExprId, List};

use super::Php;
use super::doc_types::{Doc, split};
use crate::builder::Quoting;
use crate::lowering::Lowering;

const DEEPEST_LIST: u32 = 3;

impl Lowering<'_, Php> {
    /// Adds each `@Name(...)` that starts with a capital to the list under way.
    pub(super) fn push_doc_marks(&mut self, doc: Doc<'_>) {
        for (tag, rest) in doc.tags().filter(|(tag, _)| tag.starts_with(char::is_uppercase)) {
            // An annotation counts only where the file imports its name.
            let first = self.intern(tag.split('\\').next().unwrap_or(tag));
            if self.first_bound(roadsign_facts::ScopeId::MODULE, first).is_none() {
                continue;
            }
            let mut mark = self.class_or_constant(tag, rest.line);
            if let Some(inside) = rest.text.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
                let arguments = self.mark_values(inside, rest.line, DEEPEST_LIST);
                mark = self.add(Expr::Call(mark, arguments), rest.line);
            }
            self.push(mark);
        }
    }

    fn mark_values(&mut self, text: &str, line: u32, depth: u32) -> List {
        self.list_with(split(text, ','), |this, item| {
            // After a key in quotes, a colon will do.
            let has_colon = item.starts_with('"') && split(item, '=').count() == 1;
            let mut sides = split(item, if has_colon { ':' } else { '=' });
            match (sides.next(), sides.next()) {
                (Some(key), Some(value)) => {
                    let (key, value) = (
                        this.implied(key.trim_matches('"'), line),
                        this.mark_value(value, line, depth),
                    );
                    this.entry(key, value)
                }
                _ => this.mark_value(item, line, depth),
            }
        })
    }

    fn mark_value(&mut self, text: &str, line: u32, depth: u32) -> ExprId {
        let within = |open, close| text.strip_prefix(open)?.strip_suffix(close);
        match (within('"', '"'), within('{', '}')) {
            (Some(string), _) => self.string(string, Quoting::Raw, line),
            (_, Some(items)) if depth > 0 => {
                let items = self.mark_values(items, line, depth - 1);
                let is_keyed = |&it: &ExprId| matches!(self.facts.expr(it), Expr::Named(..));
                match self.facts.list(items).iter().any(is_keyed) {
                    true => self.add(Expr::Object(ExprId::NONE, items), line),
                    false => self.add(Expr::Array(items), line),
                }
            }
            _ => ExprId::NONE,
        }
    }
}
