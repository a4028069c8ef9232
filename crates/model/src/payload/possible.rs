//! What an answer could not settle: the lines that may be uses, and what was not read.

use serde::Serialize;

use super::{Named, is_default};

/// The lines with a name that are no result and were not ruled out.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Unsettled {
    /// The likeliest of them, on the first page. The same call with `possible` lists them all.
    pub possible: Vec<Possible>,
    /// How many there are. With none, no other line can be a use.
    pub possible_total: u32,
    /// How many lines of comments and documents have the name too.
    #[serde(skip_serializing_if = "is_default")]
    pub remarks: u32,
    /// The first of the source files that were skipped, and so not looked through.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unsearched: Vec<String>,
}

/// A line that may be a use.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Possible {
    /// Its file.
    pub file: String,
    /// Its number.
    pub line: u32,
    /// Its source.
    pub source: String,
    /// Why it is no edge.
    pub reason: PossibleReason,
    /// The symbol around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<Named>,
    /// Whether it is test code.
    #[serde(skip_serializing_if = "is_default")]
    pub test: bool,
}

words! {
    /// Why a line that has the name is no edge.
    #[non_exhaustive]
    PossibleReason {
        /// It names the symbol, and its edge goes to what the symbol stands for or inherits.
        Indirect = "indirect",
        /// It is a member of a value whose type is not known.
        UnknownReceiver = "unknown-receiver",
        /// It is a member of something that a library returned or holds.
        LibraryValue = "library-value",
        /// It goes through a library's type, or an interface that needs only the right shape.
        Dispatch = "dispatch",
        /// No scope or import declares the name.
        UnknownName = "unknown-name",
        /// It comes from a module that was not found in the repository, and is named like the symbol's.
        UnknownModule = "unknown-module",
        /// It is the key of an entry, or names an argument.
        Key = "key",
        /// It is in a string.
        String = "string",
        /// It is in a template.
        Template = "template",
        /// It is in configuration or a script.
        Configuration = "configuration",
        /// It is in a language with no front end.
        UnreadLanguage = "unread-language",
        /// It is in a part of a source file that was not understood, such as a macro or markup.
        UnreadCode = "unread-code",
        /// It is in code, and no symbol has the name.
        NoSymbol = "no-symbol",
        /// It is in a comment or a document, and no symbol has the name.
        Comment = "comment",
    }
}

/// The possible lines alone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct PossibleLines {
    /// The lines, the likeliest first.
    pub results: Vec<Possible>,
}

/// What was not read, as far as it bears on an answer.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Gaps {
    /// The source languages that have no front end, the largest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unread_languages: Vec<Gap>,
    /// The web, RPC and messaging libraries that are imported and have no rule.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub libraries_without_rules: Vec<Gap>,
    /// How many of the senders outside tests reach a route.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub senders: Option<SenderShare>,
    /// How many queries name a table that is known only at run time.
    #[serde(skip_serializing_if = "super::is_default")]
    pub unread_queries: u32,
    /// How many routes a filter on guards left out, because theirs could not be worked out.
    #[serde(skip_serializing_if = "super::is_default")]
    pub routes_with_unknown_guards: u32,
}

/// A language or a library, and where it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Gap {
    /// Its name.
    pub name: String,
    /// How many files are in it, or import it.
    pub files: u32,
    /// The services that hold them.
    pub services: Vec<String>,
}

/// The clients and producers outside tests.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct SenderShare {
    /// How many there are.
    pub total: u32,
    /// How many reach a route.
    pub linked: u32,
    /// How many are known to leave the repository.
    pub external: u32,
}
