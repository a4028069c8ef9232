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
use smallvec::SmallVec;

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

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = NameKey> {
        self.0.iter().copied()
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
    /// Whether a container fills the constructor of any class, with no mark on it.
    pub unmarked: bool,
}

/// The keys under which an object of options holds the members of what a framework makes of it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OptionKeys {
    /// An object of functions that are called by name, with the whole as their `this`.
    pub called: Words,
    /// A function that returns members.
    pub made: Words,
    /// An object that gives each member's type.
    pub typed: Words,
    /// Other objects of options.
    pub inherited: Words,
    /// An object of functions that have the whole as their `this`, and are no members.
    pub watching: Words,
    /// A function that a library runs, wherever the object is written.
    pub callbacks: Words,
}

/// Methods of the project's classes that a library runs.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Hook {
    /// The bases or annotations of such a class.
    pub of: Words,
    /// The library's methods that run them. With none, they run once there is an instance.
    pub run_by: Words,
    /// Their names, where a last `*` stands for any ending.
    members: String,
    /// The decorators that mark others.
    pub marked: Words,
}

impl Hook {
    pub fn runs(&self, method: &str) -> bool {
        self.members.split_whitespace().any(|name| match name.strip_suffix('*') {
            Some(start) => method.starts_with(start),
            None => method == name,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shape {
    types: String,
    #[serde(default)]
    packages: String,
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
    /// The packages whose type is meant, where others have one of the same name.
    pub packages: Words,
}

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "Vec<Shape>")]
struct Members {
    all: Vec<Member>,
    names: FxHashSet<NameKey>,
    by_name: FxHashMap<(NameKey, NameKey), SmallVec<[u16; 2]>>,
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
                    for key in keys {
                        members.by_name.entry(key).or_default().push(members.all.len() as u16);
                    }
                }
                members.names.extend(names.split_whitespace().map(NameKey::of));
                let (parameters, packages) =
                    (shape.parameters.clone(), shape.packages.clone().into());
                members.all.push(Member { parameters, term, packages });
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
    /// Types that say less than a function's body does, where its result is one with no arguments.
    pub vague: Words,
    /// Types that come apart into their arguments.
    pub tuples: Words,
    /// Bases that add no members worth knowing.
    pub empty_bases: Words,
    /// Functions that return the function or component that they are given.
    pub wrappers: Words,
    /// Functions that stand for the component which their argument loads.
    pub loaders: Words,
    pub options: OptionKeys,
    #[serde(rename = "hook")]
    pub hooks: Vec<Hook>,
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

    /// Reads a built-in table that adds to another.
    pub fn read_over(base: &str, more: &str) -> Self {
        let [mut base, more] = [base, more]
            .map(|it| it.parse::<toml::Table>().expect("a test reads every built-in table"));
        merge(&mut base, more);
        base.try_into().expect("a test reads every built-in table")
    }

    /// Whether any type of the table has a member of this name.
    pub fn has_member(&self, name: NameKey) -> bool {
        self.members.names.contains(&name)
    }

    /// The member `name` of the type or module `owner`. Every value has the members of `*`.
    pub fn member(&self, owner: NameKey, name: NameKey) -> Option<&Member> {
        self.members(owner, name).next()
    }

    /// Each description of that member, the latest first.
    pub fn members(&self, owner: NameKey, name: NameKey) -> impl Iterator<Item = &Member> {
        let places = self.members.by_name.get(&(owner, name)).into_iter().flatten().rev();
        places.map(|&at| &self.members.all[usize::from(at)])
    }
}

/// Adds to each list of words, list of shapes and table of `base`.
fn merge(base: &mut toml::Table, more: toml::Table) {
    use toml::Value::{Array, String, Table};
    for (key, value) in more {
        match (base.get_mut(&key), value) {
            (Some(String(words)), String(more)) => *words = format!("{words} {more}"),
            (Some(Array(items)), Array(more)) => items.extend(more),
            (Some(Table(inner)), Table(more)) => merge(inner, more),
            (_, value) => _ = base.insert(key, value),
        }
    }
}
