//! Renders payloads as compact text, and in the formats that other programs read.

mod check;
mod describe;
mod impact;
mod lookup;
pub(crate) mod mermaid;
mod neighbors;
mod overview;
pub(crate) mod page;
mod paths;
mod possible;
pub(crate) mod sarif;
pub(crate) mod status;
mod trace;
mod uses;

use roadsign_hints::sanitise::name;
use roadsign_hints::{Outcome, Sign, Spelling};
use roadsign_model::{Body, Group, Payload};

use self::page::Page;

/// How an answer's text is written.
#[derive(Debug, Clone, Copy)]
pub struct Style<'a> {
    /// Whether signs are tool calls or shell commands.
    pub spelling: Spelling<'a>,
    /// Whether places and names are coloured for a terminal.
    pub colour: bool,
}

impl Style<'_> {
    /// Plain text whose signs are tool calls, as MCP carries it.
    pub const TOOL: Self = Self { spelling: Spelling::Tool, colour: false };
}

/// What was found, without its [`ending`].
pub(crate) fn body(outcome: Outcome, style: Style) -> Page {
    let mut page = Page::new(style.colour);
    match outcome {
        Ok(payload) => write_payload(&mut page, payload, style),
        Err(failure) => {
            page.line(format_args!(
                "error ({}): {}",
                failure.code,
                failure.message.replace('\n', " ")
            ));
        }
    }
    page
}

fn write_payload(page: &mut Page, payload: &Payload, style: Style) {
    match &payload.body {
        Body::Resolution(answer) => lookup::resolution(page, payload, answer),
        Body::Found(answer) => lookup::found(page, payload, answer),
        Body::Sites(answer) => lookup::sites(page, payload, answer),
        Body::Hits(answer) => lookup::hits(page, payload, answer),
        Body::Resource(answer) => lookup::resource(page, payload, answer),
        Body::Description(answer) => describe::write(page, payload, answer),
        Body::Neighbors(answer) => neighbors::write(page, payload, answer),
        Body::Trace(answer) => trace::write(page, payload, answer),
        Body::Impact(answer) => impact::write(page, payload, answer),
        Body::Overview(answer) => overview::write(page, answer),
        Body::Report(answer) => check::write(page, answer, style.spelling),
        Body::Uses(answer) => uses::write(page, payload, answer),
        Body::Descriptions(answer) => describe::write_all(page, payload, answer),
        Body::Possible(answer) => possible::alone(page, payload, answer),
        _ => {}
    }
    page.under_heading(|page| possible::caveats(page, payload));
}

/// What the page left out, and the signs.
pub(crate) fn ending(outcome: Outcome, signs: &[Sign], spelling: Spelling) -> String {
    let mut text = outcome.ok().and_then(extent).unwrap_or_default();
    if !signs.is_empty() {
        text.push_str("next:\n");
    }
    signs.iter().fold(text, |text, sign| text + "  " + &sign.spelled(spelling) + "\n")
}

fn extent(payload: &Payload) -> Option<String> {
    let unit = match payload.body {
        Body::Description(_) | Body::Resource(_) => "lines",
        _ => "results",
    };
    let (skipped, total) = (payload.call.offset, payload.total);
    let last = total - payload.remaining();
    let cut = if last < total { "truncated: " } else { "" };
    match skipped {
        0 if last == total => None,
        _ if skipped >= total => Some(format!("[offset {skipped} is past the {total} {unit}]\n")),
        _ => Some(format!("[{cut}{unit} {}-{last} of {total}]\n", skipped + 1)),
    }
}

/// Where the results of all pages are. The first page says it.
fn write_groups(page: &mut Page, payload: &Payload, groups: &[Group]) {
    if payload.call.offset == 0 && payload.remaining() > 0 {
        let shown = groups.iter().take(room_for(payload, 12));
        page.list("most are in", shown.map(|it| format!("{} {}", name(&it.file), it.count)));
    }
}

/// How many items a side list may have: `usual` at the default budget, and fewer under it.
fn room_for(payload: &Payload, usual: usize) -> usize {
    let default = roadsign_model::DEFAULT_BUDGET as usize * roadsign_model::BYTES_PER_TOKEN;
    usual.saturating_mul(payload.call.budget_bytes()) / default
}
