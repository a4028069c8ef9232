//! What a flow ends in, is steered by and carries: tables, settings and bodies.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{FileKey, NodeId};

/// The name of an unresolved site that is a query whose table is known only at run time.
pub const UNREAD_QUERY: &str = "(query)";

/// A database's table or collection.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    /// The database that it is in, where the deployment says.
    pub database: Option<String>,
    /// What code calls it.
    pub models: Vec<String>,
    /// The classes and constants that stand for it.
    pub symbols: Vec<NodeId>,
    /// Each line that declares or creates it.
    pub declared_at: Vec<(FileKey, u32)>,
}

/// Where a service keeps its data.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Database {
    /// The server.
    pub host: String,
    /// The database on it, if that is known.
    pub name: Option<String>,
}

impl Database {
    /// Whether nothing tells the two apart.
    pub fn may_be(&self, other: &Self) -> bool {
        let names = self.name.as_ref().zip(other.name.as_ref());
        self.host == other.host && names.is_none_or(|(own, others)| own == others)
    }
}

impl fmt::Display for Database {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.host)?;
        self.name.iter().try_for_each(|name| write!(formatter, "/{name}"))
    }
}

/// An environment variable or a configuration key. Its value is never kept.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    /// Its other names, such as `mail.host` for `MAIL_HOST`.
    pub spellings: Vec<String>,
    /// Each line that gives it a value.
    pub set_at: Vec<(FileKey, u32)>,
    /// Whether some code fails without it.
    pub is_required: bool,
}

/// The bodies of a request and its response, as one side has them.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bodies {
    /// The request's, if anything is known of it.
    pub request: Option<Fields>,
    /// The response's.
    pub response: Option<Fields>,
}

/// The fields of a body, or of each of its items if it is a list.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fields {
    /// In source order.
    pub all: Vec<WireField>,
    /// Whether it surely has no others.
    pub is_whole: bool,
}

impl Fields {
    /// The field with this name on the wire.
    pub fn named(&self, name: &str) -> Option<&WireField> {
        self.all.iter().find(|field| field.name == name)
    }
}

/// One field of a body.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WireField {
    /// Its name on the wire.
    pub name: String,
    /// Whether the side that receives the body counts on it.
    pub is_required: bool,
    /// Its declaration.
    pub symbol: Option<NodeId>,
}
