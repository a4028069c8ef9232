//! Resolves names, types and calls across roadsign facts.
//!
//! One [`Evaluator`] answers "what is this expression?" for every language, and [`link_file`]
//! turns its answers into a file's symbols and edges. A language adds only how it finds a module
//! and where it keeps a type's members.
//!
//! Invariant: no I/O. Facts come through [`FactSource`], and each read is recorded as a
//! [`ReadKey`], so an update re-links only the files that read something that changed.

mod evaluator;
mod graph;
mod languages;
mod layout;
mod library;
mod marks;
mod reads;
mod value;

pub use evaluator::{
    Callee, Evaluator, ExternalStep, FactSource, Injected, Meaning, Parent, Positions, Space,
};
pub use graph::{InlineHandler, Linked, MethodSets, implicit_edges, link_file};
pub use languages::{Importers, WildcardTables, importers_after};
pub use layout::{FileId, Layout, SourceFile, is_manifest};
pub use marks::{is_generated_path, is_test_path};
pub use reads::{ReadKey, changed_keys, differing};
pub use value::{DeclRef, Value};
