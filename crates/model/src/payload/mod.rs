//! What is answered. A payload echoes its call and holds all that its road signs are made from.
//!
//! Strings in a payload are as the repository has them: whoever prints one sanitises it.

mod check;
mod describe;
mod impact;
mod lookup;
mod neighbors;
mod node_ref;
mod overview;
mod possible;
mod status;
mod trace;
mod uses;

use serde::Serialize;

pub use check::{Anchor, Finding, Place, Report};
pub use describe::{Description, Descriptions, EdgeSummary, Member, Rollup};
pub use impact::{Affected, Doubt, Impact, Relation, Removed, TestCommand, TestFile};
pub use lookup::{
    Found, Frame, Hit, Hits, Quote, Resolution, ResolveStatus, Resource, Sites, UnresolvedSite,
};
pub use neighbors::{Detour, Group, Miss, MissReason, Named, Neighbor, Neighbors};
pub use node_ref::{EdgeRef, EdgeSets, NodeRef, Record};
pub use overview::{Entry, FolderSummary, Link, Overview, ScopeKind, ServiceSummary};
pub use possible::{Gap, Gaps, Possible, PossibleLines, PossibleReason, SenderShare, Unsettled};
pub use status::{Coverage, LanguageCoverage};
pub use trace::{Fold, Trace, TraceStep};
pub use uses::{Use, UseKind, Uses};

use crate::Call;

/// One page of the answer to a call.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Payload {
    /// The call that is answered.
    pub call: Call,
    /// What the tool found.
    #[serde(flatten)]
    pub body: Body,
    /// How many results, or lines of text, there are on all pages.
    pub total: u32,
    /// The call for the next page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<Call>,
    /// The namesakes in tests that were passed over, where a name fits one real definition besides.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub test_doubles: Vec<NodeRef>,
    /// What was not read, where that bears on the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<Gaps>,
}

/// What a tool found.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Body {
    /// The answer of `resolve`, and of any other tool that was given an ambiguous name.
    Resolution(Resolution),
    /// The nodes that `find` found.
    Found(Found),
    /// The unresolved sites that `find` found.
    Sites(Sites),
    /// The answer of `search`.
    Hits(Hits),
    /// The answer of `describe`.
    Description(Box<Description>),
    /// The answer of `neighbors`, `callers` and `callees`.
    Neighbors(Neighbors),
    /// The answer of `trace`.
    Trace(Box<Trace>),
    /// The answer of `impact`.
    Impact(Impact),
    /// The answer of `overview`.
    Overview(Overview),
    /// The answer of `check`.
    Report(Report),
    /// The answer of `read_resource`.
    Resource(Resource),
    /// The answer of `uses`.
    Uses(Uses),
    /// The answer of `describe` with several ids.
    Descriptions(Descriptions),
    /// The answer of a call with `possible`.
    Possible(PossibleLines),
}

impl Body {
    fn page(&mut self) -> &mut dyn Page {
        match self {
            Self::Resolution(body) => &mut body.results,
            Self::Found(body) => &mut body.results,
            Self::Sites(body) => &mut body.results,
            Self::Hits(body) => &mut body.results,
            Self::Description(body) => &mut body.source,
            Self::Neighbors(body) => &mut body.results,
            Self::Trace(body) => &mut body.results,
            Self::Impact(body) => &mut body.results,
            Self::Overview(body) => &mut body.results,
            Self::Report(body) => &mut body.results,
            Self::Resource(body) => &mut body.text,
            Self::Uses(body) => &mut body.results,
            Self::Descriptions(body) => &mut body.results,
            Self::Possible(body) => &mut body.results,
        }
    }

    /// How many results, or lines of text, this page holds.
    pub fn item_count(&self) -> usize {
        match self {
            Self::Resolution(body) => body.results.len(),
            Self::Found(body) => body.results.len(),
            Self::Sites(body) => body.results.len(),
            Self::Hits(body) => body.results.len(),
            Self::Description(body) => body.source.split_inclusive('\n').count(),
            Self::Neighbors(body) => body.results.len(),
            Self::Trace(body) => body.results.len(),
            Self::Impact(body) => body.results.len(),
            Self::Overview(body) => body.results.len(),
            Self::Report(body) => body.results.len(),
            Self::Resource(body) => body.text.split_inclusive('\n').count(),
            Self::Uses(body) => body.results.len(),
            Self::Descriptions(body) => body.results.len(),
            Self::Possible(body) => body.results.len(),
        }
    }

    /// The lines that may be uses too, where the call asked what uses something.
    pub fn unsettled(&self) -> Option<&Unsettled> {
        match self {
            Self::Neighbors(body) => body.unsettled.as_ref(),
            Self::Impact(body) => body.unsettled.as_ref(),
            Self::Uses(body) => Some(&body.unsettled),
            _ => None,
        }
    }
}

/// What an answer is paged by: a list's items or a text's lines.
trait Page {
    fn keep(&mut self, count: usize);
}

impl<T> Page for Vec<T> {
    fn keep(&mut self, count: usize) {
        self.truncate(count);
    }
}

impl Page for String {
    fn keep(&mut self, count: usize) {
        self.truncate(self.split_inclusive('\n').take(count).map(str::len).sum());
    }
}

impl Payload {
    /// The page of `total` items that starts at the call's offset.
    pub fn new(call: Call, body: Body, total: usize) -> Self {
        let total = u32::try_from(total).unwrap_or(u32::MAX);
        let mut payload =
            Self { call, body, total, next: None, test_doubles: Vec::new(), coverage: None };
        payload.point_at_the_rest();
        payload
    }

    /// How many results, or lines of text, this page holds.
    pub fn item_count(&self) -> usize {
        self.body.item_count()
    }

    /// How many items come after this page.
    pub fn remaining(&self) -> u32 {
        self.total.saturating_sub(self.call.offset).saturating_sub(self.item_count() as u32)
    }

    /// Keeps the first `count` items, and at least one, so that paging always gets further.
    pub fn truncate(&mut self, count: usize) {
        self.body.page().keep(count.max(1));
        self.point_at_the_rest();
    }

    fn point_at_the_rest(&mut self) {
        let offset = self.total - self.remaining();
        let advances = self.remaining() > 0 && offset > self.call.offset;
        self.next = advances.then(|| Call { offset, ..self.call.clone() });
    }
}

/// For `skip_serializing_if`: false, zero and the like say nothing.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
