//! Each language's [`Semantics`].

mod go;
mod java;
mod python;
mod rust;
mod script;

use roadsign_model::Language;

use crate::Semantics;

impl Semantics {
    /// The semantics of `language`.
    #[inline]
    pub const fn of(language: Language) -> &'static Self {
        match language {
            Language::Python => &python::PYTHON,
            Language::TypeScript => &script::TYPESCRIPT,
            Language::JavaScript => &script::JAVASCRIPT,
            Language::Java => &java::JAVA,
            Language::Go => &go::GO,
            Language::Rust => &rust::RUST,
        }
    }
}
