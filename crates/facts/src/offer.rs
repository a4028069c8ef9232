//! The names by which frameworks and build tools reach code that nothing imports.

use serde::{Deserialize, Serialize};

use crate::{ExprId, NameKey, Text};

/// What a name is offered as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Offer {
    /// A file that an attribute loads as a module.
    ModuleFile,
    /// A template that it renders, includes or extends. A `*` stands for a part that is computed.
    Template,
    /// A function that renders a template whose name is computed.
    Renderer,
    /// A view, by the name of its route.
    Route,
    /// A component that markup can use with no import, as [`Self::tag`] spells it.
    Tag,
    /// A filter, pipe, tag or function that templates can call.
    Filter,
    /// A model, which others name in a string.
    Model,
    /// The member that a relation gives to the model that it leads to.
    Accessor,
    /// The options of an application, which its components reach under this name.
    Root,
    /// The name of a model's table, under the name of the model.
    Table,
    /// An import that holds in all files of its project, under the empty name.
    Import,
}

/// A name that a file offers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offered {
    /// What as.
    pub what: Offer,
    /// The name.
    pub name: Text,
    /// What it stands for, or an expression in the head of the declaration that it stands for.
    pub expr: ExprId,
}

impl Offer {
    /// Starts the name that markup uses for a tag which its script does not bind.
    pub const TAG_MARK: char = '<';
    /// Starts the name that a template uses for a filter.
    pub const FILTER_MARK: char = '|';

    /// The key under which `name` is listed. Of a path, only the last part counts.
    pub fn key(self, name: &str) -> NameKey {
        NameKey(self as u64).then("offer ").then(name.rsplit('/').next().unwrap_or(name))
    }

    /// The one spelling of `my-tag` and `MyTag`.
    pub fn tag(name: &str) -> String {
        name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    }
}
