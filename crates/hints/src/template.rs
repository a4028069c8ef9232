//! The form of a row of the catalog, and the words in which the proposals state it.

use std::fmt::{self, Write};

use roadsign_model::{Call, Direction, EdgeType, Failure, NodeKind, Payload, words};

use crate::{CATALOG, Outcome, roads};

words! {
    /// Which signs come first, and so which are kept when there are too many.
    #[non_exhaustive]
    Priority {
        /// The call that was meant, after a mistake or an empty answer.
        Correction = "correction",
        /// What this page left out.
        Page = "page",
        /// A road through members, subtypes or overrides, which a reader would not guess.
        Rollup = "rollup",
        /// The next hop from what was returned.
        FollowUp = "follow-up",
        /// A way to check where the graph or the ranking is unsure.
        Doubt = "doubt",
        /// Shown alone, and only where no correction, rollup or follow-up is.
        Fallback = "fallback",
        /// What the answer itself left out, or the best way on from a dead end. It is shown first.
        Rest = "rest",
    }
}

words! {
    /// The document in `propose/` that admits a template.
    #[non_exhaustive]
    Proposal {
        ErrorPath = "HINTS-ROAD-SIGNS.md",
        SuccessPath = "HINTS-SUCCESS-PATH.md",
        WholeQuestions = "HINTS-WHOLE-QUESTIONS.md",
        LeftOut = "HINTS-LEFT-OUT.md",
    }
}

/// One kind of sign.
#[derive(Debug, Clone, Copy)]
pub struct Template {
    /// Its name in an answer's JSON.
    pub id: &'static str,
    /// The document that admits it.
    pub proposal: Proposal,
    /// Its place among other signs.
    pub priority: Priority,
    /// Where it leads, in two or three words.
    pub label: &'static str,
    pub(crate) rule: Rule,
}

/// When a sign is shown, and what it calls.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Rule {
    /// `neighbors`, from those of the nodes that have one of these edges.
    Follow(After, Direction, &'static [EdgeType]),
    /// `neighbors` out along a composed edge that the described node's rollups count.
    Rollup(&'static str),
    /// `describe` of the first of the nodes.
    Describe(After),
    /// A trigger and a call in words, and the function that gives the calls to try, best first.
    Answered(&'static str, &'static str, fn(&Payload) -> Option<Vec<Call>>),
    /// The same, after a failure.
    Failed(&'static str, &'static str, fn(&Failure) -> Option<Call>),
}

/// An edge as it was walked.
pub(crate) type Hop = (Direction, EdgeType);

/// Which nodes of which answers a sign starts from.
#[derive(Debug, Clone, Copy)]
pub(crate) enum After {
    /// The results of `neighbors` whose last hop is one of these.
    Neighbors(&'static [Hop]),
    /// The handlers that `neighbors` returned, where nothing calls them.
    UncalledHandlers,
    /// The results of `neighbors`, whatever the edge.
    AnyNeighbors,
    /// The nodes of this kind that `find` returned.
    Find(NodeKind),
    /// The nodes that `find` returned, whatever their kind.
    AnyFind,
    /// The described node.
    Describe,
    /// The results of `impact`.
    Impact,
}

impl Rule {
    /// The calls that this rule offers, best first. The first that fits becomes the sign.
    pub(crate) fn calls(self, outcome: Outcome) -> Vec<Call> {
        match (self, outcome) {
            (Self::Follow(after, direction, edges), Ok(payload)) => {
                Some(roads::follow(payload, after, direction, edges))
            }
            (Self::Rollup(road), Ok(payload)) => roads::rollup(payload, road),
            (Self::Describe(after), Ok(payload)) => roads::describe_first(payload, after),
            (Self::Answered(_, _, calls), Ok(payload)) => calls(payload),
            (Self::Failed(_, _, call), Err(failure)) => call(failure).map(|call| vec![call]),
            _ => None,
        }
        .unwrap_or_default()
    }

    /// Its trigger and its call.
    fn in_words(self) -> (String, String) {
        match self {
            Self::Follow(after, direction, edges) => {
                let edges: Vec<_> = edges.iter().map(|edge| format!("`{edge}`")).collect();
                (after.to_string(), format!("`neighbors` {direction} {}", edges.join(", ")))
            }
            Self::Rollup(road) => {
                ("`describe`, with this rollup".to_owned(), format!("`neighbors` out `{road}`"))
            }
            Self::Describe(after) => (after.to_string(), "`describe` the first".to_owned()),
            Self::Answered(trigger, call, _) | Self::Failed(trigger, call, _) => {
                (trigger.to_owned(), call.to_owned())
            }
        }
    }
}

impl fmt::Display for After {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Neighbors(hops) => {
                let hops: Vec<_> =
                    hops.iter().map(|(way, edge)| format!("{way} `{edge}`")).collect();
                write!(formatter, "`neighbors` {}", hops.join(", "))
            }
            Self::UncalledHandlers => {
                write!(formatter, "`neighbors` in `EXPOSES`, with no callers")
            }
            Self::AnyNeighbors => write!(formatter, "`neighbors`"),
            Self::Find(kind) => write!(formatter, "`find` {kind}s"),
            Self::AnyFind => write!(formatter, "`find`"),
            Self::Describe => write!(formatter, "`describe`"),
            Self::Impact => write!(formatter, "`impact`"),
        }
    }
}

/// The rows of the catalog that `keep` accepts, as a Markdown table.
pub fn catalog_table(keep: impl Fn(&Template) -> bool) -> String {
    let mut table =
        "| template | after | priority | label | call |\n|---|---|---|---|---|\n".to_owned();
    for Template { id, priority, label, rule, .. } in CATALOG.iter().filter(|row| keep(row)) {
        let (trigger, call) = rule.in_words();
        let _ = writeln!(table, "| `{id}` | {trigger} | {priority} | {label} | {call} |");
    }
    table
}
