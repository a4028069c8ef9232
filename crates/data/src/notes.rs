//! What one file says of tables and settings, before names are joined.

use roadsign_model::{EdgeType, NodeId};
use serde::{Deserialize, Serialize};

/// What one file says of tables and settings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notes {
    pub(crate) path: String,
    pub(crate) test: bool,
    pub(crate) tables: Vec<Declared>,
    /// The tables that it drops or renames.
    pub(crate) dropped: Vec<String>,
    pub(crate) accesses: Vec<(Site, Access)>,
    /// The statements of a mapper or a `.sql` file, each under what code calls it: its method's
    /// qualified name, its own name, or its file's.
    pub(crate) statements: Vec<(String, Access)>,
    /// The places that may run such a statement, each with that name.
    pub(crate) mapped: Vec<(String, Site)>,
    pub(crate) reads: Vec<(Site, Read)>,
    pub(crate) assignments: Vec<Assignment>,
}

impl Notes {
    pub(crate) fn new(path: &str, test: bool) -> Self {
        Self { path: path.to_owned(), test, ..Self::default() }
    }

    /// Whether the file says nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::new(&self.path, self.test)
    }
}

/// A line, and the symbol around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Site {
    pub owner: NodeId,
    pub line: u32,
}

/// A place that says that there is a table.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Declared {
    pub name: String,
    pub line: u32,
    /// What code calls it.
    pub model: Option<String>,
    /// The model's node.
    pub symbol: Option<NodeId>,
    /// Further names by which code reaches it.
    pub aliases: Vec<String>,
    /// The tables whose deleted rows change rows of this one.
    pub parents: Vec<Parent>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Parent {
    pub table: Subject,
    /// Whether the rows are deleted too, and not only changed.
    pub cascades: bool,
}

/// How code names a table.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Subject {
    /// By its name, in what is surely a query.
    Table(String),
    /// By its name or its model's. It counts only if something declares that.
    Declared(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Verb {
    Read,
    Write,
    /// A write that the ORM carries on to the rows that point at the deleted ones.
    Delete,
}

impl Verb {
    pub fn edge_type(self) -> EdgeType {
        if self == Self::Read { EdgeType::Reads } else { EdgeType::Writes }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Access {
    pub subject: Subject,
    pub verb: Verb,
}

/// A read of a setting.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Read {
    pub name: String,
    /// Whether the code fails without it.
    pub is_required: bool,
    /// Whether it goes through a constant or a field that holds the setting.
    pub is_indirect: bool,
}

impl Read {
    pub fn new(name: impl Into<String>, is_required: bool) -> Self {
        Self { name: name.into(), is_required, is_indirect: false }
    }
}

/// A line that gives a setting its value. The value itself is never kept.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub name: String,
    pub line: u32,
    /// The setting that the value is taken from.
    pub from: Option<String>,
}

/// A name without what spellings differ in: `MAIL_HOST`, `mail.host` and `mailHost` are one.
pub(crate) fn plain(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
