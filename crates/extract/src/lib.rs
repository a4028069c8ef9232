//! Turns one file's bytes into roadsign facts.
//!
//! [`classify`] says what a path is. An [`Extractor`] lowers source code, [`config::parse`] reads
//! manifests and configuration, and [`text`] decodes and masks whatever is read.
//!
//! ```
//! use roadsign_extract::{Extractor, FileClass, classify};
//!
//! let FileClass::Source(dialect) = classify("shop/prices.py") else { unreachable!() };
//! let facts = Extractor::new().source(dialect, "def total(items):\n    return sum(items)\n")?;
//! let names: Vec<_> = facts.all_decls().map(|(id, _)| facts.name(id)).collect();
//! assert_eq!(names, ["", "total", "items"]);
//! # Ok::<(), roadsign_extract::Refusal>(())
//! ```
//!
//! Source goes through `syntax` (a flat copy of the tree), a language's front end on top of
//! `lowering` (the shared walk), and `builder` (the facts).
//!
//! Invariant: no other crate sees tree-sitter, and facts depend on no path and no other file.

mod builder;
mod classify;
pub mod config;
mod csharp;
mod extractor;
mod go;
mod html;
mod java;
mod kotlin;
mod lines;
mod lowering;
mod php;
mod python;
mod ruby;
mod rust;
mod script;
mod syntax;
pub mod text;
mod unread;

pub use classify::{Dialect, FileClass, classify, is_minified, may_shape_the_graph};
pub use extractor::{Extractor, MAX_DEPTH, MAX_PARSE_TIME, Refusal, use_mimalloc};
pub use unread::unread_language;
