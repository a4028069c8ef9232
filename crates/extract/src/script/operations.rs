//! A file of GraphQL operations, as the module that a bundler's loader makes of it: a constant for
//! each operation, and the first as the default export.

use std::fmt::Write;

use apollo_parser::Parser;
use apollo_parser::cst::{CstNode, Definition};
use roadsign_facts::FileFacts;

use super::{Script, grammar_of};
use crate::lines::LineIndex;
use crate::lowering::extract;
use crate::syntax::Reader;
use crate::{Dialect, Refusal};

const MOST_NESTED: usize = 64;

/// Whether a GraphQL file has more than a schema.
pub(crate) fn has_operations(text: &str) -> bool {
    let starts_one = |line: &str| {
        let word = line.split([' ', '(', '{']).next().unwrap_or(line);
        ["query", "mutation", "subscription"].contains(&word)
    };
    text.lines().any(starts_one)
}

pub(crate) fn operation_facts(reader: &mut Reader, source: &str) -> Result<FileFacts, Refusal> {
    let (index, tree) =
        (LineIndex::new(source), Parser::new(source).recursion_limit(MOST_NESTED).parse());
    let (mut code, mut line) = (String::new(), 1);
    for definition in tree.document().definitions() {
        let Definition::OperationDefinition(operation) = definition else { continue };
        let (range, name) = (operation.syntax().text_range(), operation.name());
        let Some(text) = source.get(range.start().into()..range.end().into()) else { continue };
        let name = name.map_or_else(|| "operation".to_owned(), |it| it.text().to_string());
        let (first, text) = (index.line(range.start().into()), text.trim_end());
        let is_first = code.is_empty();
        code.extend((line..first).map(|_| '\n'));
        // Each constant keeps its operation's lines. Its name may be a keyword of scripts.
        let literal = text.replace(['`', '\\'], " ").replace("${", "  ");
        _ = write!(code, "export const {name}Document = `{literal}`;");
        if is_first {
            _ = write!(code, "export {{ {name}Document as default }};");
        }
        _ = write!(code, "export {{ {name}Document as {name} }};");
        line = first + text.matches('\n').count() as u32;
    }
    let dialect = Dialect::JavaScript;
    let mut facts = extract::<Script>(reader, grammar_of(dialect), dialect.language(), &code)?;
    // With no names on record, a search judges each line of the file by its text.
    facts.written = Default::default();
    Ok(facts)
}
