//! The text of `trace`: a tree, indented by depth.

use roadsign_hints::sanitise::name;
use roadsign_model::{EdgeType, Fold, NodeKind, Payload, Strategy, Trace, TraceStep};

use super::page::{Page, Row, count, mention, place};
use super::paths::ShortPaths;

/// What the heading and the signs print in, and a row's tags.
const FRAME_BYTES: usize = 350;
const ROW_BYTES: usize = 20;

pub(super) fn write(page: &mut Page, payload: &Payload, answer: &Trace) {
    let from = mention(&answer.from);
    match answer.to.as_ref().map(mention) {
        None => page.line(format_args!("flow from {}", name(&answer.from.label))),
        Some(to) if payload.total == 0 => page.line(format_args!("no path from {from} to {to}")),
        Some(to) => page.line(format_args!("shortest paths from {from} to {to}")),
    }
    if answer.services.len() > 1 {
        page.list("services", answer.services.iter().map(|service| name(service)));
    }
    // A long flow quotes only its effects, so that more of its steps fit.
    let in_full = rows(&answer.results, true);
    let size =
        |row: &Row| ROW_BYTES + row.indent + row.place.len() + row.title.len() + row.source.len();
    let is_short =
        in_full.iter().map(size).sum::<usize>() + FRAME_BYTES <= payload.call.aim_bytes();
    page.rows(if is_short { in_full } else { rows(&answer.results, false) });
    let hidden = [
        (answer.effects_left_out, "further effect"),
        (answer.helpers, "helper"),
        (answer.folded, "accessor or logging call"),
    ];
    page.list("folded", hidden.iter().filter(|it| it.0 > 0).map(|(n, what)| count(n, what)));
}

fn rows(steps: &[TraceStep], quotes_calls: bool) -> Vec<Row<'_>> {
    let (mut rows, mut paths) = (Vec::new(), ShortPaths::default());
    for (position, step) in steps.iter().enumerate() {
        let mut row = row(step, parent(steps, position));
        if !row.is_own_line {
            row.place = place(paths.of(&step.node), step.node.line);
        }
        let is_quoted = quotes_calls || step.node.kind != NodeKind::Symbol;
        rows.push(if is_quoted { row } else { Row { source: "", ..row } });
        let effect = step.effect.iter().map(|line| (line, "effect"));
        let notes = effect.chain(step.lost.iter().map(|line| (line, "trail lost")));
        rows.extend(notes.map(|(quote, what)| Row {
            indent: step.depth as usize + 1,
            place: format!("line {}", quote.line),
            tags: vec![what.to_owned()],
            source: &quote.source,
            is_own_line: true,
            ..Row::default()
        }));
    }
    rows
}

/// The step that the one at `position` hangs from, if that is on this page.
pub(super) fn parent(steps: &[TraceStep], position: usize) -> Option<&TraceStep> {
    steps[..position].iter().rfind(|above| above.depth < steps[position].depth)
}

fn row<'a>(step: &'a TraceStep, parent: Option<&TraceStep>) -> Row<'a> {
    let edge = step.edge.as_ref();
    let call = edge.filter(|edge| matches!(edge.edge_type, EdgeType::Calls | EdgeType::References));
    let is_dispatch = edge.is_some_and(|edge| edge.edge_type == EdgeType::Overrides);
    let crosses = parent.is_some_and(|parent| parent.node.service != step.node.service);
    let fold = step.fold.map(|fold| match fold {
        Fold::More if step.more > 0 => format!("{} more", step.more),
        other => other.to_string(),
    });
    // The line that declares a route or an override says little that its name does not.
    let is_handler = edge.is_some_and(|edge| edge.edge_type == EdgeType::Exposes);
    let is_named_enough = is_dispatch || is_handler || step.node.kind == NodeKind::Route;
    let source = if is_named_enough { "" } else { &step.source };
    let mut row = Row { indent: step.depth as usize, ..Row::of(&step.node, source) };
    if let Some(edge) = edge.filter(|_| step.node.kind == NodeKind::Table) {
        let verb = if edge.edge_type == EdgeType::Writes { "writes" } else { "reads" };
        let is_cascade = edge.strategy == Strategy::Cascade;
        let (place, title) = (format!("line {}", edge.line), format!("{verb} table {}", row.title));
        let source = if is_cascade { "" } else { source };
        row = Row { place, title, source, is_own_line: true, tags: Vec::new(), ..row };
        return row.tagged(is_cascade.then_some("cascade"));
    }
    row.reached_from(call.map(|edge| format!("line {}", edge.line)))
        .tagged(is_dispatch.then_some("dispatch"))
        .tagged(step.node.service.as_ref().filter(|_| crosses))
        .doubting(edge)
        .tagged(fold)
}
