//! The answer of `impact`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{EdgeRef, Group, Named, NodeRef, Unsettled, is_default};
use crate::NodeKind;

/// What depends on some nodes.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Impact {
    /// The nodes that the call's ids name. What a diff changed is among the results.
    pub subjects: Vec<NodeRef>,
    /// The first of the symbols and routes that a diff deleted or renamed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<Removed>,
    /// What is affected. The first page has a share of each relation, by relation and distance.
    pub results: Vec<Affected>,
    /// How many results each relation has on all pages.
    pub counts: BTreeMap<Relation, u32>,
    /// The services that hold any of them.
    pub services: Vec<String>,
    /// Where the results are, when there are too many for a page.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<Group>,
    /// Where the graph is unsure.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Doubt>,
    /// The files of the tests on all pages, the nearest to the change first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub test_files: Vec<TestFile>,
    /// The commands that run those tests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub test_commands: Vec<TestCommand>,
    /// The lines that may depend directly on what changes, and have no edge.
    #[serde(flatten)]
    pub unsettled: Option<Unsettled>,
}

/// A command that runs tests. Where their names would not fit, it runs their folders, or all.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct TestCommand {
    /// The runner, such as `pytest` or `maven`.
    pub runner: String,
    /// The folder to run it in; empty for the root.
    pub folder: String,
    /// The program and its arguments, unquoted.
    pub args: Vec<String>,
}

/// A file with tests that a change reaches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct TestFile {
    /// Its path.
    pub file: String,
    /// How many results it holds.
    pub count: u32,
}

words! {
    /// How a node is affected.
    Relation {
        /// The diff changed it.
        Changed = "changed",
        /// It still names something that the diff removed.
        Broken = "broken",
        /// It calls, uses, imports or is handed something affected.
        Caller = "caller",
        /// It extends, implements or overrides something changed.
        Subtype = "subtype",
        /// Its handler is affected.
        Route = "route",
        /// It sends to an affected route.
        Client = "client",
        /// A test that reaches something affected.
        Test = "test",
    }
}

/// A node that a change can reach.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Affected {
    /// The node.
    #[serde(flatten)]
    pub node: NodeRef,
    /// How it is affected.
    pub relation: Relation,
    /// How many uses lie between it and the change.
    pub distance: u32,
    /// What it depends on, one step nearer to the change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<Named>,
    /// The edge between the two. Its confidence is the least of the whole way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge: Option<EdgeRef>,
    /// The line of its own file that shows the dependency.
    pub at: u32,
    /// That line's source.
    pub source: String,
    /// Whether it calls a method that the affected one overrides.
    #[serde(skip_serializing_if = "is_default")]
    pub dispatch: bool,
}

/// A symbol or route that a diff deleted or renamed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Removed {
    /// What it was.
    pub kind: NodeKind,
    /// Its name within its file.
    pub name: String,
    /// The file that it was in.
    pub file: String,
    /// The line that it was on.
    pub line: u32,
}

/// A reason to think that the answer is not the whole truth.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "doubt", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Doubt {
    /// Call sites with a changed symbol's name stayed unresolved.
    UnresolvedCalls {
        /// The name.
        name: String,
        /// How many sites.
        count: u32,
    },
    /// Some results rest on a fuzzy edge.
    FuzzyEdges {
        /// How many.
        count: u32,
    },
    /// The walk stopped at its depth, or at its limit of nodes, with more to follow.
    Unfinished {
        /// The greatest distance that was followed.
        depth: u32,
    },
    /// More symbols change than had their possible uses looked for. A larger budget looks for more.
    Unsearched {
        /// How many more.
        count: u32,
    },
    /// Tests that are not listed may be affected too, so the commands run whole suites.
    AnyTest {
        /// What a framework runs for every request or test; none where too much is affected to follow.
        #[serde(skip_serializing_if = "Option::is_none")]
        through: Option<String>,
    },
    /// The diff changes files that have no symbols, such as configuration.
    OtherFiles {
        /// The first of them.
        files: Vec<String>,
        /// How many.
        count: u32,
    },
}
