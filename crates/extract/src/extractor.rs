//! The front door: picks the grammar and the front end for a source file.

use std::time::Duration;

use roadsign_facts::FileFacts;

use crate::Dialect;
use crate::csharp::{self, CSharp};
use crate::go::{self, Go};
use crate::java::{self, Java};
use crate::kotlin::{self, Kotlin};
use crate::lowering::extract;
use crate::php::{self, Php};
use crate::python::{self, Python};
use crate::ruby::{self, Ruby};
use crate::rust::{self, Rust};
use crate::script::component::{self, Component};
use crate::script::{self, Script};
use crate::syntax::Reader;

/// How deep a syntax tree may be. Each link of a chain of operators or calls is a level or two.
pub const MAX_DEPTH: usize = 10_000;

/// How long one file may take to parse. Sound code of any size that is indexed needs far less.
pub const MAX_PARSE_TIME: Duration = Duration::from_secs(8);

/// The limit that a file passed. Such a file has no facts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// Its syntax tree is deeper than [`MAX_DEPTH`].
    #[error("nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
    /// Parsing it took longer than [`MAX_PARSE_TIME`].
    #[error("took more than {} seconds to parse", MAX_PARSE_TIME.as_secs())]
    TooSlow,
}

/// Parses source files and lowers them to facts. Keep one for each thread.
#[derive(Default)]
pub struct Extractor {
    reader: Reader,
}

impl Extractor {
    /// An extractor that has parsed nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The facts of a source file. Syntax errors are among its problems.
    pub fn source(&mut self, dialect: Dialect, text: &str) -> Result<FileFacts, Refusal> {
        let (reader, language) = (&mut self.reader, dialect.language());
        match dialect {
            Dialect::Python => extract::<Python>(reader, &python::GRAMMAR, language, text),
            Dialect::TypeScript | Dialect::Tsx | Dialect::JavaScript => {
                extract::<Script>(reader, script::grammar_of(dialect), language, text)
            }
            Dialect::Vue | Dialect::Svelte => component::facts(reader, dialect, text),
            Dialect::Notebook => python::notebook::facts(reader, text),
            Dialect::Graphql => script::operations::operation_facts(reader, text),
            Dialect::Html | Dialect::Template => {
                let is_angular = !text.contains("{%")
                    && (dialect == Dialect::Html || script::is_angular_template(text));
                match is_angular {
                    true => script::template_facts(reader, text),
                    false => Ok(python::template::facts(text)),
                }
            }
            Dialect::Java => extract::<Java>(reader, &java::GRAMMAR, language, text),
            Dialect::Go => extract::<Go>(reader, &go::GRAMMAR, language, text),
            Dialect::Rust => extract::<Rust>(reader, &rust::GRAMMAR, language, text),
            Dialect::CSharp => extract::<CSharp>(reader, &csharp::GRAMMAR, language, text),
            Dialect::Kotlin => extract::<Kotlin>(reader, &kotlin::GRAMMAR, language, text),
            Dialect::Php => extract::<Php>(reader, &php::GRAMMAR, language, text),
            Dialect::Blade => php::blade::facts(reader, text),
            Dialect::Ruby => extract::<Ruby>(reader, &ruby::GRAMMAR, language, text),
            Dialect::Erb => ruby::erb::facts(reader, text),
        }
    }

    /// Parses a file and keeps nothing: the floor that benchmarks measure an index against.
    pub fn parse_only(&mut self, dialect: Dialect, text: &str) {
        let (reader, bytes) = (&mut self.reader, text.as_bytes());
        match dialect {
            Dialect::Python => reader.discard(&python::GRAMMAR, bytes),
            Dialect::TypeScript | Dialect::Tsx | Dialect::JavaScript => {
                reader.discard(script::grammar_of(dialect), bytes);
            }
            Dialect::Vue | Dialect::Svelte => {
                let component = Component::of(text);
                reader.discard(script::grammar_of(component.dialect), &component.scripts);
            }
            Dialect::Notebook | Dialect::Graphql | Dialect::Html | Dialect::Template => {}
            Dialect::Java => reader.discard(&java::GRAMMAR, bytes),
            Dialect::Go => reader.discard(&go::GRAMMAR, bytes),
            Dialect::Rust => reader.discard(&rust::GRAMMAR, bytes),
            Dialect::CSharp => reader.discard(&csharp::GRAMMAR, bytes),
            Dialect::Kotlin => reader.discard(&kotlin::GRAMMAR, bytes),
            Dialect::Php => reader.discard(&php::GRAMMAR, bytes),
            Dialect::Blade => reader.discard(&php::blade::GRAMMAR, &php::blade::code(text)),
            Dialect::Ruby => reader.discard(&ruby::GRAMMAR, bytes),
            Dialect::Erb => reader.discard(&ruby::GRAMMAR, &ruby::erb::code(text)),
        }
    }
}

/// Makes tree-sitter allocate with mimalloc, which a `#[global_allocator]` does not do.
///
/// # Safety
///
/// Call it before the first [`Extractor`] is made, while no other thread uses tree-sitter.
pub unsafe fn use_mimalloc() {
    use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
    let allocator = tree_sitter::Allocator {
        malloc: mi_malloc,
        calloc: mi_calloc,
        realloc: mi_realloc,
        free: mi_free,
    };
    // SAFETY: the four functions are one family, and the caller vouches for the timing.
    unsafe { tree_sitter::set_allocator(Some(allocator)) }
}
