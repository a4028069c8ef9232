//! The one definition of each tool. The MCP schema, the subcommands and the reference page derive from it.

use super::{Direction, FindKind};

words! {
    /// A tool's name.
    #[non_exhaustive]
    Tool {
        Resolve = "resolve",
        Find = "find",
        Search = "search",
        Describe = "describe",
        Neighbors = "neighbors",
        Trace = "trace",
        Impact = "impact",
        Overview = "overview",
        Check = "check",
        ReadResource = "read_resource",
        Callers = "callers",
        Callees = "callees",
        Uses = "uses",
    }
}

impl Tool {
    /// This tool's row of [`TOOLS`].
    pub const fn spec(self) -> &'static ToolSpec {
        &TOOLS[self as usize]
    }
}

/// What a value looks like.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A string.
    Text,
    /// A list of strings.
    Texts,
    /// A whole number, no less than this.
    Number(u32),
    /// `true` or `false`.
    Flag,
    /// One of these words.
    Word(&'static [&'static str]),
    /// A list of edge types, each of which may be composed with dots.
    Edges,
    /// An object whose keys are [`FilterKey`](super::FilterKey)s.
    Filter,
}

/// One parameter of a tool.
#[derive(Debug)]
pub struct Param {
    /// Its key in the arguments.
    pub name: &'static str,
    /// What it takes.
    pub shape: Shape,
    /// Whether a call must give it.
    pub required: bool,
    /// What it means, in a phrase.
    pub help: &'static str,
}

/// One tool.
#[derive(Debug)]
pub struct ToolSpec {
    /// Its name.
    pub tool: Tool,
    /// What it answers.
    pub summary: &'static str,
    /// Its own parameters, the main one first. It also takes [`COMMON_PARAMS`].
    pub params: &'static [Param],
    /// The arguments of a typical call, as JSON.
    pub example: &'static str,
}

impl ToolSpec {
    /// Its own parameters, then the common ones.
    pub fn all_params(&self) -> impl Iterator<Item = &'static Param> + use<> {
        self.params.iter().chain(&COMMON_PARAMS)
    }
}

const fn required(name: &'static str, shape: Shape, help: &'static str) -> Param {
    Param { name, shape, required: true, help }
}

const fn optional(name: &'static str, shape: Shape, help: &'static str) -> Param {
    Param { name, shape, required: false, help }
}

const FILTER: Param = optional("filter", Shape::Filter, "Keep only what matches");
const POSSIBLE: Param = optional("possible", Shape::Flag, "Only the possible lines");
const DIFF: Param = optional("diff", Shape::Text, "worktree, staged or a git range");
const IDS: Param = required("ids", Shape::Texts, "Ids or names");
const LIMIT: Param = optional("limit", Shape::Number(1), "Most results");

/// The parameters that every tool takes. A call with a `cursor` needs no other argument.
pub static COMMON_PARAMS: [Param; 3] = [
    optional("offset", Shape::Number(0), "How many to skip"),
    optional("budget", Shape::Number(1), "Answer size in tokens (default 2000)"),
    optional("cursor", Shape::Text, "Continues an answer; needs no other argument"),
];

/// Every tool, in the order of [`Tool`].
#[rustfmt::skip]
pub static TOOLS: [ToolSpec; 13] = [
    ToolSpec {
        tool: Tool::Resolve,
        summary: "Find the node for a name, path, file:line, `GET /orders/{id}`, URL, topic or stack trace. Every tool takes these as ids.",
        params: &[required("identifier", Shape::Text, "What to look up"), LIMIT],
        example: r#"{"identifier": "GET /orders/{id}"}"#,
    },
    ToolSpec {
        tool: Tool::Find,
        summary: "List all of a kind that match a filter.",
        params: &[required("kind", Shape::Word(FindKind::WORDS), "What to list"), FILTER, LIMIT],
        example: r#"{"kind": "route", "filter": {"method": "POST"}}"#,
    },
    ToolSpec {
        tool: Tool::Search,
        summary: "Find code by plain words or an identifier, definitions first.",
        params: &[required("query", Shape::Text, "Words or an identifier"), optional("exact", Shape::Flag, "The whole text, as typed"), FILTER, LIMIT],
        example: r#"{"query": "where is the order total worked out"}"#,
    },
    ToolSpec {
        tool: Tool::Describe,
        summary: "Show the source, doc and edge counts of a node (`id`) or several (`ids`).",
        params: &[optional("id", Shape::Text, "An id or a name"), optional("ids", Shape::Texts, "Several of them")],
        example: r#"{"id": "POST /orders"}"#,
    },
    ToolSpec {
        tool: Tool::Neighbors,
        summary: "Follow edges of any type.",
        params: &[
            IDS,
            required("direction", Shape::Word(Direction::WORDS), "Which way to go"),
            optional("edge_types", Shape::Edges, "Edge types (default all); dots compose them"),
            POSSIBLE,
            FILTER,
            LIMIT,
        ],
        example: r#"{"ids": ["POST /orders"], "direction": "in", "edge_types": ["HTTP_CALLS.DECLARES_CLIENT"]}"#,
    },
    ToolSpec {
        tool: Tool::Trace,
        summary: "Show the flow from a route or symbol across services; with `to`, the shortest paths.",
        params: &[
            required("from", Shape::Text, "An id or a name"),
            optional("to", Shape::Text, "Where the paths end"),
            optional("depth", Shape::Number(1), "Most calls deep"),
        ],
        example: r#"{"from": "POST /orders"}"#,
    },
    ToolSpec {
        tool: Tool::Impact,
        summary: "Show the callers, routes, services and tests that depend on `ids` or on a git `diff`.",
        params: &[
            optional("ids", Shape::Texts, "Ids or names"),
            DIFF,
            optional("depth", Shape::Number(1), "Most callers deep"),
            POSSIBLE,
        ],
        example: r#"{"ids": ["POST /orders"]}"#,
    },
    ToolSpec {
        tool: Tool::Overview,
        summary: "Map the repository or a service, or outline a folder or file.",
        params: &[optional("scope", Shape::Text, "A service, folder or file")],
        example: "{}",
    },
    ToolSpec {
        tool: Tool::Check,
        summary: "Report requests with no route and messages with no listener, with fix plans; with `diff`, only what it breaks.",
        params: &[FILTER, DIFF, LIMIT],
        example: r#"{"filter": {"severity": "error"}}"#,
    },
    ToolSpec {
        tool: Tool::ReadResource,
        summary: "Read a file, FILE:FIRST-LAST, or the guide skill://roadsign/SKILL.md.",
        params: &[required("uri", Shape::Text, "The resource's URI, or a path")],
        example: r#"{"uri": "skill://roadsign/SKILL.md"}"#,
    },
    ToolSpec {
        tool: Tool::Callers,
        summary: "List what calls, reads or passes a symbol or sends to a route, and what possibly does.",
        params: &[IDS, POSSIBLE, FILTER, LIMIT],
        example: r#"{"ids": ["OrderService.place"]}"#,
    },
    ToolSpec {
        tool: Tool::Callees,
        summary: "List what a symbol calls or sends.",
        params: &[IDS, FILTER, LIMIT],
        example: r#"{"ids": ["OrderService.place"]}"#,
    },
    ToolSpec {
        tool: Tool::Uses,
        summary: "List every line that a rename must change, strings and configuration too.",
        params: &[required("name", Shape::Text, "A symbol, or any word"), POSSIBLE, FILTER, LIMIT],
        example: r#"{"name": "OrderService.place"}"#,
    },
];
