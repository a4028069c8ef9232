//! The text of `resolve`, `find`, `search` and `read_resource`.

use std::iter;

use roadsign_hints::sanitise::name;
use roadsign_model::{
    Found, Frame, Hit, Hits, NodeKind, NodeRef, Payload, Place, Protocol, Query, Resolution,
    ResolveStatus, Resource, Sites,
};

use super::page::{Page, Row, count, marks, place, span};
use super::{room_for, write_groups};

pub(super) fn resolution(page: &mut Page, payload: &Payload, answer: &Resolution) {
    if payload.total > 1 && !answer.frames.is_empty() {
        return frames(page, payload, answer);
    }
    let identifier = name(&answer.identifier);
    match answer.status {
        ResolveStatus::One => page.line("one match"),
        ResolveStatus::Many => {
            page.line(format_args!("many: {} match {identifier}", payload.total))
        }
        ResolveStatus::None => page.line(format_args!("none: nothing is named {identifier}")),
    }
    page.rows(answer.results.iter().map(listed));
    let is_inside = |it: &(&Frame, &Place)| it.0.line != it.1.node.line;
    page.rows(answer.frames.iter().zip(&answer.results).filter(is_inside).map(|(frame, _)| Row {
        indent: 1,
        place: frame.line.to_string(),
        source: &frame.source,
        ..Row::default()
    }));
    let similar = answer.similar.iter().take(room_for(payload, 10));
    page.rows(similar.map(|node| Row::in_full(node, "").tagged(Some("similar"))));
}

fn frames(page: &mut Page, payload: &Payload, answer: &Resolution) {
    let others = if answer.other_frames > 0 {
        format!("; {} elsewhere", answer.other_frames)
    } else {
        String::new()
    };
    page.line(format_args!(
        "{} in the repository, innermost first{others}",
        count(payload.total, "frame")
    ));
    page.rows(answer.frames.iter().zip(&answer.results).map(|(frame, Place { node, .. })| Row {
        place: place(&node.file, frame.line),
        ..Row::of(node, &frame.source)
    }));
}

pub(super) fn found(page: &mut Page, payload: &Payload, answer: &Found) {
    if let Query::Find { kind, .. } = payload.call.query {
        let narrow =
            answer.too_narrow.map(|key| format!("; some match without the filter on {key}"));
        page.line(count(payload.total, kind) + &narrow.unwrap_or_default());
    }
    write_groups(page, payload, &answer.groups);
    let is_doubtful = |node: &NodeRef| node.guards_unknown && node.protocol == Some(Protocol::Http);
    page.rows(
        answer.results.iter().map(|place| {
            listed(place).tagged(is_doubtful(&place.node).then_some("guards not known"))
        }),
    );
}

fn listed(Place { node, source }: &Place) -> Row<'_> {
    let service = match node.kind {
        NodeKind::Symbol => None,
        NodeKind::Route => node.service.clone(),
        NodeKind::Table => node.database.as_ref().map(|database| format!("in {database}")),
        _ => node.target_service.as_ref().or(node.host.as_ref()).map(|to| format!("to {to}")),
    };
    Row::in_full(node, source).tagged(service)
}

pub(super) fn sites(page: &mut Page, payload: &Payload, answer: &Sites) {
    page.line(count(payload.total, "unresolved site"));
    page.rows(answer.results.iter().map(|site| Row {
        place: place(&site.file, site.line),
        title: format!("{} in {}", name(&site.name), name(&site.symbol)),
        tags: vec![site.reason.to_string()],
        source: &site.source,
        ..Row::default()
    }));
}

pub(super) fn hits(page: &mut Page, payload: &Payload, answer: &Hits) {
    page.line(count(payload.total, "hit"));
    page.list("words found nowhere", answer.unknown_words.iter().take(10).map(|word| name(word)));
    page.rows(answer.results.iter().flat_map(hit_rows));
}

fn hit_rows(hit: &Hit) -> impl Iterator<Item = Row<'_>> {
    let title = match (&hit.name, hit.symbol_id) {
        (Some(symbol), Some(id)) => format!("{} {id}", name(symbol)),
        _ => String::new(),
    };
    let place = span(&hit.file, hit.line, hit.end_line);
    let heading = Row { place, title, tags: marks(hit.test, hit.generated), ..Row::default() };
    iter::once(heading).chain(hit.lines.iter().map(|quote| Row {
        indent: 1,
        place: quote.line.to_string(),
        source: &quote.source,
        ..Row::default()
    }))
}

pub(super) fn resource(page: &mut Page, payload: &Payload, answer: &Resource) {
    match answer.lines {
        Some(lines) => {
            let first = lines.first.saturating_add(payload.call.offset).min(lines.last);
            page.line(format_args!("{} (lines {first}-{})", name(&answer.uri), lines.last));
        }
        None => page.line(name(&answer.uri)),
    }
    page.passage(&answer.text);
}
