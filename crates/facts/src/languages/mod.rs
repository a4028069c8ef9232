//! Each language's [`Semantics`].

mod csharp;
mod go;
mod java;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;
mod script;

use roadsign_model::Language;

use crate::Semantics;

/// In the order of [`Language::ALL`].
const ALL: [&Semantics; Language::ALL.len()] = [
    &python::PYTHON,
    &script::TYPESCRIPT,
    &script::JAVASCRIPT,
    &java::JAVA,
    &go::GO,
    &rust::RUST,
    &csharp::CSHARP,
    &kotlin::KOTLIN,
    &php::PHP,
    &ruby::RUBY,
];

impl Semantics {
    /// The semantics of `language`.
    #[inline]
    pub const fn of(language: Language) -> &'static Self {
        ALL[language as usize]
    }
}
