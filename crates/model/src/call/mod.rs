//! What can be asked: the table of tools, and the typed form of a call to one.
//!
//! Loose arguments are checked once, by [`Request::parse`]. Nothing checks a [`Call`] again.

mod coerce;
mod edge_path;
mod failure;
mod filter;
mod parse;
mod tools;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

pub use coerce::nearest_word;
pub use edge_path::{Direction, EdgePath, Step};
pub use failure::{ErrorCode, Failure};
pub use filter::{Filter, FilterKey, FilterValue};
pub use parse::Request;
pub use tools::{COMMON_PARAMS, Param, Shape, TOOLS, Tool, ToolSpec};

use crate::NodeKind;

/// The size of an answer when the call names none, in tokens.
pub const DEFAULT_BUDGET: u32 = 2000;
/// How many bytes of text count as one token.
pub const BYTES_PER_TOKEN: usize = 4;
/// The least budget that holds one result and a sign to the rest. A smaller one is raised to it.
pub const LEAST_BUDGET: u32 = 100;
/// What a trace or an impact aims at when the call names no budget.
const USUAL_BYTES: usize = 2500;

words! {
    /// What `find` lists.
    #[non_exhaustive]
    FindKind {
        Symbol = "symbol",
        Route = "route",
        Client = "client",
        Producer = "producer",
        /// Calls and imports that got no edge.
        Unresolved = "unresolved",
        Table = "table",
        Setting = "setting",
    }
}

impl FindKind {
    /// The kind of node that this lists, if it lists nodes.
    pub fn node_kind(self) -> Option<NodeKind> {
        NodeKind::parse(self.as_str())
    }
}

impl From<NodeKind> for FindKind {
    fn from(kind: NodeKind) -> Self {
        Self::parse(kind.as_str()).unwrap_or(Self::Symbol)
    }
}

/// Which changes `impact` and `check` start from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Diff {
    /// Everything not yet committed, untracked files included.
    Worktree,
    /// What is staged.
    Staged,
    /// A revision or a range of them, as git spells it. It never starts with `-`.
    Range(String),
}

impl Diff {
    /// The spelling in a call.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Worktree => "worktree",
            Self::Staged => "staged",
            Self::Range(range) => range,
        }
    }
}

/// What `impact` is asked about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// These nodes.
    Ids(Vec<String>),
    /// Whatever a diff touches.
    Diff(Diff),
}

/// A tool with its own arguments. [`TOOLS`] describes each. Every id may be any identifier.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the table of tools documents each argument")]
pub enum Query {
    Resolve {
        identifier: String,
    },
    Find {
        kind: FindKind,
        filter: Filter,
    },
    Search {
        query: String,
        filter: Filter,
    },
    Describe {
        id: String,
    },
    Neighbors {
        ids: Vec<String>,
        direction: Direction,
        edge_types: Vec<EdgePath>,
        filter: Filter,
    },
    Trace {
        from: String,
        to: Option<String>,
        depth: Option<u32>,
    },
    Impact {
        change: Change,
        depth: Option<u32>,
    },
    Overview {
        scope: Option<String>,
    },
    Check {
        filter: Filter,
    },
    ReadResource {
        uri: String,
    },
    /// `callers` where the direction is in, and `callees` where it is out.
    Calls {
        ids: Vec<String>,
        direction: Direction,
        filter: Filter,
    },
    Uses {
        name: String,
        filter: Filter,
    },
    /// `describe` with several `ids`.
    DescribeAll {
        ids: Vec<String>,
    },
    /// `search` with `exact`.
    SearchExact {
        query: String,
        filter: Filter,
    },
    /// `check` with `diff`.
    CheckDiff {
        diff: Diff,
        filter: Filter,
    },
    /// The same call with `possible`, which lists its possible lines alone.
    Possible(Box<Query>),
}

impl Query {
    /// The tool that answers it.
    pub const fn tool(&self) -> Tool {
        match self {
            Self::Resolve { .. } => Tool::Resolve,
            Self::Find { .. } => Tool::Find,
            Self::Search { .. } | Self::SearchExact { .. } => Tool::Search,
            Self::Describe { .. } | Self::DescribeAll { .. } => Tool::Describe,
            Self::Neighbors { .. } => Tool::Neighbors,
            Self::Trace { .. } => Tool::Trace,
            Self::Impact { .. } => Tool::Impact,
            Self::Overview { .. } => Tool::Overview,
            Self::Check { .. } | Self::CheckDiff { .. } => Tool::Check,
            Self::ReadResource { .. } => Tool::ReadResource,
            Self::Calls { direction: Direction::In, .. } => Tool::Callers,
            Self::Calls { direction: Direction::Out, .. } => Tool::Callees,
            Self::Uses { .. } => Tool::Uses,
            Self::Possible(query) => query.tool(),
        }
    }

    /// The arguments that name nodes.
    pub fn identifiers_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Resolve { identifier: id }
            | Self::Describe { id }
            | Self::Uses { name: id, .. } => {
                vec![id]
            }
            Self::Neighbors { ids, .. }
            | Self::Calls { ids, .. }
            | Self::DescribeAll { ids }
            | Self::Impact { change: Change::Ids(ids), .. } => ids.iter_mut().collect(),
            Self::Trace { from, to, .. } => std::iter::once(from).chain(to).collect(),
            Self::Overview { scope } => scope.iter_mut().collect(),
            Self::Possible(query) => query.identifiers_mut(),
            _ => Vec::new(),
        }
    }

    /// Its filter, if its tool takes one.
    pub fn filter_mut(&mut self) -> Option<&mut Filter> {
        match self {
            Self::Find { filter, .. }
            | Self::Search { filter, .. }
            | Self::SearchExact { filter, .. }
            | Self::Neighbors { filter, .. }
            | Self::Calls { filter, .. }
            | Self::Uses { filter, .. }
            | Self::CheckDiff { filter, .. }
            | Self::Check { filter } => Some(filter),
            Self::Possible(query) => query.filter_mut(),
            _ => None,
        }
    }

    fn to_args(&self) -> Value {
        match self {
            Self::Resolve { identifier } => json!({"identifier": identifier}),
            Self::Find { kind, filter } => json!({"kind": kind, "filter": filter}),
            Self::Search { query, filter } => json!({"query": query, "filter": filter}),
            Self::Describe { id } => json!({"id": id}),
            Self::Neighbors { ids, direction, edge_types, filter } => json!({
                "ids": ids, "direction": direction, "edge_types": edge_types, "filter": filter,
            }),
            Self::Trace { from, to, depth } => json!({"from": from, "to": to, "depth": depth}),
            Self::Impact { change: Change::Ids(ids), depth } => json!({"ids": ids, "depth": depth}),
            Self::Impact { change: Change::Diff(diff), depth } => {
                json!({"diff": diff.as_str(), "depth": depth})
            }
            Self::Overview { scope } => json!({"scope": scope}),
            Self::Check { filter } => json!({"filter": filter}),
            Self::CheckDiff { diff, filter } => json!({"diff": diff.as_str(), "filter": filter}),
            Self::ReadResource { uri } => json!({"uri": uri}),
            Self::Calls { ids, filter, .. } => json!({"ids": ids, "filter": filter}),
            Self::Uses { name, filter } => json!({"name": name, "filter": filter}),
            Self::DescribeAll { ids } => json!({"ids": ids}),
            Self::SearchExact { query, filter } => {
                json!({"query": query, "exact": true, "filter": filter})
            }
            Self::Possible(query) => {
                let mut args = query.to_args();
                args["possible"] = true.into();
                args
            }
        }
    }
}

/// A complete, valid call. In JSON it is `{"tool", "args"}`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    /// What is asked.
    pub query: Query,
    /// The most results to return.
    pub limit: Option<u32>,
    /// How many results, or lines of text, to skip.
    pub offset: u32,
    /// The size of the answer, in tokens.
    pub budget: Option<u32>,
}

impl From<Query> for Call {
    fn from(query: Query) -> Self {
        Self { query, limit: None, offset: 0, budget: None }
    }
}

impl Call {
    /// The tool that is called.
    pub const fn tool(&self) -> Tool {
        self.query.tool()
    }

    /// The most bytes that the answer's text may take.
    pub fn budget_bytes(&self) -> usize {
        let tokens = self.budget.unwrap_or(DEFAULT_BUDGET).max(LEAST_BUDGET);
        (tokens as usize).saturating_mul(BYTES_PER_TOKEN)
    }

    /// The bytes that a trace or an impact aims at. Unless the call has a budget, it is short.
    pub fn aim_bytes(&self) -> usize {
        self.budget.map_or(USUAL_BYTES, |_| self.budget_bytes())
    }

    /// The arguments that parse back to this call, without those left at their default.
    pub fn to_args(&self) -> Map<String, Value> {
        let own = self.query.to_args();
        let offset = (self.offset > 0).then_some(self.offset);
        let paging = json!({"limit": self.limit, "offset": offset, "budget": self.budget});
        let entries = [own, paging].into_iter().flat_map(|part| match part {
            Value::Object(entries) => entries,
            _ => Map::new(),
        });
        entries.filter(|(_, value)| !coerce::is_absent(value)).collect()
    }

    /// The short name under which this call is saved when it is too long for a sign.
    pub fn cursor(&self) -> String {
        let text = format!("{} {}", self.tool(), Value::Object(self.to_args()));
        format!("{:012x}", xxh3_64(text.as_bytes()) >> 16)
    }

    /// This call from its first page, with the identifier `old` replaced by `new`.
    pub fn replacing(&self, old: &str, new: &str) -> Self {
        let mut call = Self { offset: 0, ..self.clone() };
        let identifiers = call.query.identifiers_mut().into_iter();
        identifiers.filter(|each| *each == old).for_each(|each| new.clone_into(each));
        call
    }
}

impl Serialize for Call {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("tool", &self.tool())?;
        map.serialize_entry("args", &self.to_args())?;
        map.end()
    }
}
