//! What is known of each language's standard library, from `grammars/<language>/library.toml`.
//!
//! Libraries are not indexed, but project types pass through them: `orders.get(0).total()` needs
//! to know what a list's `get` returns. Types are matched by their last name alone, since a
//! `List` or an `Optional` means much the same in whichever library it is.

mod signature;

use std::collections::BTreeMap;

use roadsign_facts::NameKey;
use roadsign_model::Role;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

pub(crate) use signature::Term;

/// Names, written as one string with spaces between them.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Words(FxHashSet<NameKey>);

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(NameKey::of).collect())
    }
}

impl Words {
    pub fn has(&self, name: NameKey) -> bool {
        self.0.contains(&name)
    }
}

/// What marks a type as playing a role.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RoleMarks {
    pub annotations: Words,
    pub bases: Words,
}

/// How frameworks hand out dependencies.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct InjectionMarks {
    /// Annotations on a type whose constructor's parameters are injected.
    pub components: Words,
    /// Annotations on a field, setter, constructor or factory that is injected.
    pub points: Words,
    /// Functions whose first argument is the dependency.
    pub functions: Words,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shape {
    types: String,
    #[serde(default)]
    parameters: String,
    #[serde(default)]
    members: BTreeMap<String, String>,
}

/// A member of a library type.
#[derive(Debug)]
pub(crate) struct Member {
    /// The letters that stand for the type's arguments, in order.
    pub parameters: String,
    pub term: Term,
}

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "Vec<Shape>")]
struct Members {
    all: Vec<Member>,
    by_name: FxHashMap<(NameKey, NameKey), usize>,
    names: FxHashSet<NameKey>,
}

impl TryFrom<Vec<Shape>> for Members {
    type Error = String;

    fn try_from(shapes: Vec<Shape>) -> Result<Self, String> {
        let mut members = Self::default();
        for shape in shapes {
            for (names, text) in &shape.members {
                let term = Term::parse(text).ok_or_else(|| format!("`{text}` is not a type"))?;
                for owner in shape.types.split_whitespace().map(NameKey::of) {
                    let keys = names.split_whitespace().map(|name| (owner, NameKey::of(name)));
                    members.by_name.extend(keys.map(|key| (key, members.all.len())));
                }
                members.names.extend(names.split_whitespace().map(NameKey::of));
                members.all.push(Member { parameters: shape.parameters.clone(), term });
            }
        }
        Ok(members)
    }
}

/// One language's table.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct LibraryTable {
    /// The names that need no import.
    pub globals: Words,
    /// The standard modules, which a project's file of the same name rarely hides.
    pub modules: Words,
    /// Types that stand for their first argument.
    pub transparent: Words,
    /// Types that say nothing about a value.
    pub opaque: Words,
    /// Bases that add no members worth knowing.
    pub empty_bases: Words,
    /// Functions that return the function or component that they are given.
    pub wrappers: Words,
    /// Annotations that mark a test.
    pub tests: Words,
    /// For some types, all that their values convert to. Such a type has no subtypes.
    pub conversions: FxHashMap<String, String>,
    /// For some other types, all of their supertypes.
    pub supertypes: FxHashMap<String, String>,
    pub roles: BTreeMap<Role, RoleMarks>,
    pub injection: InjectionMarks,
    #[serde(rename = "shape")]
    members: Members,
}

impl LibraryTable {
    /// Reads a built-in table.
    pub fn read(table: &str) -> Self {
        toml::from_str(table).expect("a test reads every built-in table")
    }

    /// Whether any type of the table has a member of this name.
    pub fn has_member(&self, name: NameKey) -> bool {
        self.members.names.contains(&name)
    }

    /// The member `name` of the type or module `owner`. Every value has the members of `*`.
    pub fn member(&self, owner: NameKey, name: NameKey) -> Option<&Member> {
        self.members.by_name.get(&(owner, name)).map(|&at| &self.members.all[at])
    }
}
