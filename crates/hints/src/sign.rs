//! Chooses the signs of an answer, and holds each to the caps.
//!
//! Invariant: a sign is shown whole and unaltered, or not at all.

use roadsign_model::{Call, Failure, Payload, Query, Shape, Tool};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::spelling::texts;
use crate::{CATALOG, Priority, Spelling, Template, sanitise};

/// The most signs that an answer carries.
pub const MOST_SIGNS: usize = 5;
/// The most characters in a sign.
pub const LONGEST_SIGN: usize = 120;
/// Leaves room for the next page and for a doubt.
const MOST_FOLLOW_UPS: usize = 3;

/// What a call came to.
pub type Outcome<'a> = Result<&'a Payload, &'a Failure>;

/// The next call that leads somewhere.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Sign {
    /// The id of its row in the [`CATALOG`].
    pub template: &'static str,
    /// Its label and its call, as a model that has the tools reads them.
    pub text: String,
    /// The tool to call.
    pub tool: Tool,
    /// All the arguments of the call.
    pub args: Map<String, Value>,
    /// Where it leads, in two or three words.
    #[serde(skip)]
    pub label: &'static str,
}

impl Sign {
    /// The sign, if it is within the cap in each spelling and has nothing to sanitise.
    fn new(template: &Template, tool: Tool, args: Map<String, Value>) -> Option<Self> {
        let Template { id, label, .. } = *template;
        let mut sign = Self { template: id, text: String::new(), tool, args, label };
        sign.text = sign.spelled(Spelling::Tool);
        let fits = |text: &str| text.chars().count() <= LONGEST_SIGN;
        let is_sound = fits(&sign.text)
            && fits(&sign.spelled(Spelling::Shell { root: None }))
            && is_plain(&sign.args);
        is_sound.then_some(sign)
    }

    /// Its label and its call.
    pub fn spelled(&self, spelling: Spelling) -> String {
        format!("{}: {}", self.label, spelling.call(self.tool, &self.args))
    }

    /// Whether it names the payload's next page by a cursor, which the caller must then keep.
    pub fn has_cursor(&self) -> bool {
        self.args.contains_key("cursor")
    }
}

/// Whether sanitising would leave these arguments as they are.
pub(crate) fn is_plain(args: &Map<String, Value>) -> bool {
    args.values().flat_map(texts).all(|text| sanitise::is_plain(&text))
}

/// The order in which signs are chosen and shown: what fetches the rest of the answer comes first.
const ORDER: [Priority; 7] = {
    use Priority::*;
    [Rest, Correction, Page, Rollup, FollowUp, Doubt, Fallback]
};

/// The signs of an answer, the most important first.
pub fn signs(outcome: Outcome) -> Vec<Sign> {
    let mut chosen: Vec<(Priority, Sign)> = Vec::new();
    for priority in ORDER {
        for template in CATALOG.iter().filter(|template| template.priority == priority) {
            if has_room(&chosen, priority)
                && let Some(sign) = sign_of(template, outcome)
                && !chosen
                    .iter()
                    .any(|(_, each)| (each.tool, &each.args) == (sign.tool, &sign.args))
            {
                chosen.push((priority, sign));
            }
        }
    }
    // The rest of a ranked list is less likely to be wanted than its top.
    if outcome.is_ok_and(|it| matches!(it.call.query, Query::Search { .. } | Query::Resolve { .. }))
    {
        chosen.sort_by_key(|(priority, _)| *priority == Priority::Page);
    }
    chosen.into_iter().map(|(_, sign)| sign).collect()
}

fn has_room(chosen: &[(Priority, Sign)], priority: Priority) -> bool {
    let count = |level: Priority| chosen.iter().filter(|(each, _)| *each == level).count();
    chosen.len() < MOST_SIGNS
        && match priority {
            // The next page is sure of a place.
            Priority::Rest | Priority::Correction => chosen.len() < MOST_SIGNS - 1,
            Priority::FollowUp => count(Priority::FollowUp) < MOST_FOLLOW_UPS,
            Priority::Fallback => chosen.len() == count(Priority::Page) + count(Priority::Doubt),
            _ => true,
        }
}

/// The first of the template's calls that fits.
fn sign_of(template: &Template, outcome: Outcome) -> Option<Sign> {
    let mut calls = template.rule.calls(outcome);
    calls.retain(|call| outcome.map_or(true, |payload| payload.call != *call));
    let whole = calls.iter().find_map(|call| Sign::new(template, call.tool(), call.to_args()));
    whole.or_else(|| {
        let next = outcome.ok()?.next.as_ref().filter(|_| template.priority == Priority::Page)?;
        Sign::new(template, next.tool(), cursor_args(calls.last()?, next.cursor()))
    })
}

/// A cursor overrides every other argument, but hosts refuse a call that lacks a required one.
fn cursor_args(call: &Call, cursor: String) -> Map<String, Value> {
    let mut whole = call.to_args();
    let mut args = Map::new();
    for param in call.tool().spec().params.iter().filter(|param| param.required) {
        let value = match param.shape {
            Shape::Text => Some(json!("same")),
            Shape::Texts => whole.get(param.name).map(|ids| json!([ids[0]])),
            _ => whole.remove(param.name),
        };
        args.extend(value.map(|value| (param.name.to_owned(), value)));
    }
    args.insert("cursor".to_owned(), cursor.into());
    args
}
