//! How a declaration is found by its qualified name, in languages where any file may add to any
//! namespace.

use crate::NameKey;

/// What a qualified name stands for. A file provides the name with [`Self::ending`] after it, and
/// binds the declaration under that text at its top level.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Published {
    /// A type, a function or a constant.
    Item,
    /// A namespace, which has no declaration.
    Namespace,
    /// An extension function.
    Extension,
}

impl Published {
    /// The name that stands for the outermost namespace, as `global::` and a leading `::` do.
    pub const ROOT: &str = "::";

    /// What keeps its keys apart from the others', and from plain names.
    pub const fn ending(self) -> &'static str {
        match self {
            Self::Item => ".",
            Self::Namespace => "..",
            Self::Extension => "+",
        }
    }

    /// What a file provides that publishes `name` in any namespace. Most names that are looked up
    /// are a library's, and this one key says so.
    pub const fn anywhere(name: NameKey) -> NameKey {
        name.then("?")
    }
}
