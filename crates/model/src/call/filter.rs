//! Filters: the one table of their keys, and a checked set of conditions.

use std::collections::BTreeMap;

use serde::ser::{Serialize, Serializer};

use super::Shape;
use crate::{Confidence, Language, Protocol, Role, Severity, SymbolKind};

words! {
    /// What a filter can test.
    #[non_exhaustive]
    FilterKey {
        Service = "service",
        Language = "language",
        File = "file",
        Name = "name",
        SymbolKind = "symbol_kind",
        Role = "role",
        Annotation = "annotation",
        Fqn = "fqn",
        Method = "method",
        Path = "path",
        Protocol = "protocol",
        Framework = "framework",
        TargetService = "target_service",
        Topic = "topic",
        Linked = "linked",
        Reason = "reason",
        Confidence = "confidence",
        Severity = "severity",
        Test = "test",
        Generated = "generated",
        Used = "used",
        Not = "not",
        Guard = "guard",
    }
}

impl FilterKey {
    /// What the key takes. Any but a flag also takes a list, of which one value must match.
    pub const fn shape(self) -> Shape {
        match self {
            Self::Language => Shape::Word(Language::WORDS),
            Self::SymbolKind => Shape::Word(SymbolKind::WORDS),
            Self::Role => Shape::Word(Role::WORDS),
            Self::Protocol => Shape::Word(Protocol::WORDS),
            Self::Confidence => Shape::Word(Confidence::WORDS),
            Self::Severity => Shape::Word(Severity::WORDS),
            Self::Linked | Self::Test | Self::Generated | Self::Used => Shape::Flag,
            Self::Not => Shape::Filter,
            _ => Shape::Text,
        }
    }

    /// What the key tests, in a phrase.
    pub const fn help(self) -> &'static str {
        match self {
            Self::Service => "the service that holds the node",
            Self::Language => "the language of its file",
            Self::File => "its file: a path, a folder or a glob such as `src/**/*.py`",
            Self::Name => "its name; `*` stands for any text",
            Self::SymbolKind => "what kind of symbol it is",
            Self::Role => "the part that a symbol plays",
            Self::Annotation => "a decorator, annotation or attribute of a symbol",
            Self::Fqn => "its qualified name, or a run of its parts; `*` stands for any text",
            Self::Method => "the HTTP verb",
            Self::Path => "the route path, or its start; `*` stands for any text",
            Self::Protocol => "how a route is reached",
            Self::Framework => "the framework that serves or sends",
            Self::TargetService => "the service that a client or producer addresses",
            Self::Topic => "the topic, queue or task name; `*` stands for any text",
            Self::Linked => "whether a sender reaches a route, or a route has a sender",
            Self::Reason => "why a site is unresolved or a sender unlinked, or the kind of drift",
            Self::Confidence => "the confidence of the edge, for `neighbors`",
            Self::Severity => "the severity of a finding, for `check`",
            Self::Test => "whether it is test code",
            Self::Generated => "whether a tool wrote it",
            Self::Used => {
                "whether a symbol has a use, certain or possible, or a framework calls it"
            }
            Self::Guard => "a name among a route's guards; `*` stands for any text",
            Self::Not => "a filter: it keeps what that one drops",
        }
    }

    /// The key with this spelling or a longer, equally natural one.
    pub(super) fn spelled(word: &str) -> Option<Self> {
        match word {
            "path_glob" | "glob" => Some(Self::File),
            "qualified_name" => Some(Self::Fqn),
            "http_method" => Some(Self::Method),
            "route_path" => Some(Self::Path),
            _ => Self::parse(word),
        }
    }
}

/// What one key must be.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum FilterValue {
    /// This truth value.
    Flag(bool),
    /// Any of these, of which there is at least one.
    AnyOf(Vec<String>),
    /// Anything that this filter drops.
    Not(Filter),
}

impl From<bool> for FilterValue {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for FilterValue {
    fn from(text: &str) -> Self {
        Self::AnyOf(vec![text.to_owned()])
    }
}

impl Serialize for FilterValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Flag(flag) => flag.serialize(serializer),
            Self::AnyOf(values) if values.len() == 1 => values[0].serialize(serializer),
            Self::AnyOf(values) => values.serialize(serializer),
            Self::Not(filter) => filter.serialize(serializer),
        }
    }
}

/// Conditions that must all hold.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
pub struct Filter(BTreeMap<FilterKey, FilterValue>);

impl Filter {
    /// This filter with one more condition.
    #[must_use]
    pub fn with(mut self, key: FilterKey, value: impl Into<FilterValue>) -> Self {
        self.0.insert(key, value.into());
        self
    }

    /// This filter without its condition on `key`.
    #[must_use]
    pub fn without(mut self, key: FilterKey) -> Self {
        self.0.remove(&key);
        self
    }

    /// Whether it lets everything through.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Its conditions.
    pub fn iter(&self) -> impl Iterator<Item = (FilterKey, &FilterValue)> {
        self.0.iter().map(|(key, value)| (*key, value))
    }

    /// The values that `key` may have. There are none if it has no condition, or is a flag.
    pub fn values(&self, key: FilterKey) -> &[String] {
        match self.0.get(&key) {
            Some(FilterValue::AnyOf(values)) => values,
            _ => &[],
        }
    }
}
