//! The text of what an answer could not settle: possible lines, test doubles, and what was not read.

use roadsign_hints::sanitise::name;
use roadsign_model::{Gap, Gaps, Payload, Possible, PossibleLines, SenderShare, Unsettled};

use super::page::{Page, Row, count, joined, mentions, place};

/// How many languages, libraries and services a line names. The JSON has them all.
const MOST_NAMED: usize = 5;

/// The possible lines under an answer's results, or else `none`, which says that there is no other.
pub(super) fn beside_results(
    page: &mut Page,
    payload: &Payload,
    unsettled: &Unsettled,
    none: &str,
) {
    if payload.call.offset > 0 {
        return;
    }
    let (shown, total) = (unsettled.possible.len(), unsettled.possible_total as usize);
    let but = joined(unsettled.unsearched.iter().map(|file| name(file)));
    match total {
        0 if but.is_empty() => page.line(none),
        0 => {}
        _ if shown == total => page.line(format_args!("possible, {total} and no other line:")),
        _ => page.line(format_args!("possible, the likeliest {shown} of {total}:")),
    }
    page.rows(unsettled.possible.iter().map(row));
    if !but.is_empty() {
        page.line(format_args!("not looked through, being skipped: {but}"));
    }
}

pub(super) fn alone(page: &mut Page, payload: &Payload, answer: &PossibleLines) {
    page.line(count(payload.total, "possible line"));
    page.rows(answer.results.iter().map(row));
}

fn row(possible: &Possible) -> Row<'_> {
    Row {
        place: place(&possible.file, possible.line),
        title: possible.symbol.as_ref().map(|it| name(&it.name).into_owned()).unwrap_or_default(),
        tags: vec![possible.reason.to_string()],
        source: &possible.source,
        ..Row::default()
    }
}

/// What any answer may have to add.
pub(super) fn caveats(page: &mut Page, payload: &Payload) {
    if !payload.test_doubles.is_empty() {
        page.line(format_args!("test doubles passed over: {}", mentions(&payload.test_doubles)));
    }
    if let Some(gaps) = &payload.coverage {
        coverage(page, gaps);
    }
}

pub(super) fn coverage(page: &mut Page, gaps: &Gaps) {
    page.list("not read, only searched as text", named(&gaps.unread_languages));
    page.list(
        "no rule, so routes and senders may be missing",
        named(&gaps.libraries_without_rules),
    );
    if gaps.unread_queries > 0 {
        page.line(format_args!(
            "queries whose table is known only at run time: {}",
            gaps.unread_queries
        ));
    }
    if gaps.routes_with_unknown_guards > 0 {
        let routes = count(gaps.routes_with_unknown_guards, "route");
        page.line(format_args!(
            "left out, neither guarded nor open: {routes} whose guards are not known"
        ));
    }
    if let Some(SenderShare { total, linked, external }) = gaps.senders.filter(|it| it.total > 0) {
        let share = 100 * u64::from(linked) / u64::from(total);
        let external = if external > 0 { format!(", {external} external") } else { String::new() };
        page.line(format_args!(
            "verified: {linked} of {} outside tests reach a route ({share}%){external}",
            count(total, "sender")
        ));
    }
}

fn named(gaps: &[Gap]) -> impl Iterator<Item = String> {
    let one = |gap: &Gap| {
        let services = first(gap.services.iter().map(|service| name(service).into_owned()));
        let services = Some(joined(services)).filter(|it| !it.is_empty());
        let place = services.map(|it| format!(" in {it}")).unwrap_or_default();
        format!("{} ({}{place})", name(&gap.name), count(gap.files, "file"))
    };
    first(gaps.iter().map(one))
}

fn first(all: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more = (all.len() > MOST_NAMED).then(|| format!("{} more", all.len() - MOST_NAMED));
    all.take(MOST_NAMED).chain(more)
}
