//! An answer as its reader gets it: cut to its budget, with its signs, as text or as JSON.
//!
//! Invariant: text and JSON hold the same results, so that their pages agree.

use std::fmt::Write;

use roadsign_hints::{FixPlan, Outcome, Sign, Spelling, sanitise, signs};
use roadsign_model::{Body, Failure, Payload};
use serde_json::{Value, json};

use crate::render::{self, Style, mermaid, sarif};

/// The most bytes of a resource that one answer holds, whatever its budget.
const LONGEST_RESOURCE: usize = 12_000;

/// What a call came to, and where to go next.
#[derive(Debug, Clone)]
pub struct Answer {
    outcome: Result<Payload, Failure>,
    signs: Vec<Sign>,
    /// The bytes that the text before its ending may take, where even one result is too long.
    room: Option<usize>,
}

impl From<Failure> for Answer {
    fn from(failure: Failure) -> Self {
        Self::signed(Err(failure))
    }
}

impl From<Payload> for Answer {
    /// Keeps as many results as the call's budget holds.
    fn from(payload: Payload) -> Self {
        let mut budget = payload.call.budget_bytes();
        if matches!(payload.body, Body::Resource(_)) {
            budget = budget.min(LONGEST_RESOURCE);
        }
        let whole = Self::signed(Ok(payload));
        let Some(payload) = whole.payload().filter(|_| !whole.fits(budget)) else { return whole };
        let first = |count: usize| {
            let mut page = payload.clone();
            page.truncate(count);
            Self::signed(Ok(page))
        };
        let counts: Vec<usize> = (1..payload.item_count().min(budget)).collect();
        match counts.partition_point(|&count| first(count).fits(budget)) {
            0 => first(1).squeezed(budget),
            count => first(count),
        }
    }
}

impl Answer {
    fn signed(outcome: Result<Payload, Failure>) -> Self {
        Self { signs: signs(outcome.as_ref()), outcome, room: None }
    }

    fn fits(&self, budget: usize) -> bool {
        self.text().len() < budget
    }

    /// Gives up all signs but one, the next page if there is one, and then the end of the text.
    fn squeezed(mut self, budget: usize) -> Self {
        while !self.fits(budget) && self.signs.len() > 1 {
            let expendable = self.signs.iter().rposition(|sign| sign.template != "next-page");
            self.signs.remove(expendable.unwrap_or(0));
        }
        let ending = render::ending(self.outcome(), &self.signs, Spelling::Tool);
        self.room = (!self.fits(budget)).then(|| budget.saturating_sub(ending.len() + 1));
        self
    }

    /// What was found, or why nothing was.
    pub fn outcome(&self) -> Outcome<'_> {
        self.outcome.as_ref()
    }

    /// What was found, unless the call failed.
    pub fn payload(&self) -> Option<&Payload> {
        self.outcome().ok()
    }

    /// The next calls that lead somewhere, the most important first.
    pub fn signs(&self) -> &[Sign] {
        &self.signs
    }

    /// Whether this is an answer of `check` that has errors.
    pub fn has_drift(&self) -> bool {
        matches!(self.payload().map(|it| &it.body), Some(Body::Report(report)) if report.errors > 0)
    }

    /// Compact text, as MCP carries it.
    pub fn text(&self) -> String {
        self.text_in(Style::TOOL)
    }

    /// Compact text in another style.
    pub fn text_in(&self, style: Style) -> String {
        // A cut could fall inside a colour code.
        let style = Style { colour: style.colour && self.room.is_none(), ..style };
        let body = render::body(self.outcome(), style).finish(self.room.unwrap_or(usize::MAX));
        body + &render::ending(self.outcome(), &self.signs, style.spelling)
    }

    /// The payload or `{"error": ...}`, with `hints`. Names are exactly as the repository has them.
    pub fn to_json(&self) -> Value {
        let mut object = match self.outcome() {
            Ok(payload) => json!(payload),
            Err(failure) => json!({"error": failure}),
        };
        if let Some(Body::Report(report)) = self.payload().map(|payload| &payload.body) {
            for (position, finding) in report.results.iter().enumerate() {
                let plan = FixPlan::new(finding, Spelling::Tool);
                object["results"][position]["fix_plan"] =
                    format!("{plan}\n{}", FixPlan::CLOSING).into();
            }
        }
        object["hints"] = json!(self.signs);
        object
    }

    /// A Mermaid flowchart, if this is an answer of `trace` or `overview`.
    pub fn to_mermaid(&self) -> Option<String> {
        mermaid::flowchart(self.payload()?)
    }

    /// A SARIF log, if this is an answer of `check`.
    pub fn to_sarif(&self) -> Option<Value> {
        let Body::Report(report) = &self.payload()?.body else { return None };
        Some(sarif::log(report))
    }
}

/// JSON on one line, with escapes for the characters that a terminal would obey or hide.
pub fn json_line(value: &Value) -> String {
    let mut line = String::new();
    for character in value.to_string().chars() {
        if !sanitise::is_invisible(character) {
            line.push(character);
            continue;
        }
        for unit in character.encode_utf16(&mut [0; 2]) {
            let _ = write!(line, "\\u{unit:04x}");
        }
    }
    line + "\n"
}
