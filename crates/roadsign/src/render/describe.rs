//! The text of `describe`.

use roadsign_hints::sanitise::{self, name};
use roadsign_model::{
    Description, Descriptions, Direction, EdgeSummary, EdgeType, Neighbor, NodeKind, NodeRef,
    Payload, WireField,
};

use super::page::{Page, Row, count, marks, span};
use super::{neighbors, room_for};

pub(super) fn write(page: &mut Page, payload: &Payload, answer: &Description) {
    write_heading(page, &answer.node);
    if payload.call.offset == 0 {
        write_surroundings(page, payload, answer);
    }
    write_source(page, answer);
}

/// Several nodes are asked for to read them, so each has little but its source.
pub(super) fn write_all(page: &mut Page, payload: &Payload, answer: &Descriptions) {
    for description in &answer.results {
        write_heading(page, &description.node);
        if !description.members.is_empty() || description.node.symbol_kind.is_none() {
            write_surroundings(page, payload, description);
        }
        write_source(page, description);
        if description.lines_left() > 0 {
            page.line(format_args!("[{} not shown]", count(description.lines_left(), "more line")));
        }
    }
}

fn write_heading(page: &mut Page, node: &NodeRef) {
    let place = span(&node.file, node.line, node.end_line);
    page.rows([Row { place, tags: facts(node), ..Row::in_full(node, "") }]);
}

fn write_source(page: &mut Page, answer: &Description) {
    let node = &answer.node;
    if answer.source_line != node.line && !answer.source.is_empty() {
        page.line(format_args!("from line {}:", answer.source_line));
    }
    page.passage(&answer.source);
}

fn facts(node: &NodeRef) -> Vec<String> {
    let labelled = |label, value: Option<&str>| value.map(|it| format!("{label} {}", name(it)));
    let facts = [
        labelled("service", node.service.as_deref()),
        labelled("role", node.role.map(|role| role.as_str())),
        labelled("framework", node.framework.as_deref()),
        labelled("database", node.database.as_deref()),
        labelled("host", node.host.as_deref()),
        labelled("to", node.target_service.as_deref()),
        labelled("unlinked:", node.unlinked.map(|reason| reason.as_str())),
    ];
    facts.into_iter().flatten().chain(marks(node.test, node.generated)).collect()
}

fn write_surroundings(page: &mut Page, payload: &Payload, answer: &Description) {
    if let Some(doc) = answer.doc.as_ref().filter(|_| !answer.doc_in_source) {
        let doc = doc.split_whitespace().collect::<Vec<_>>().join(" ");
        page.line(format_args!("doc: {}", sanitise::prose(&doc, room_for(payload, 800))));
    }
    let node = &answer.node;
    let names = |all: &[String]| -> Vec<_> {
        all.iter().take(room_for(payload, 20)).map(|it| name(it).into_owned()).collect()
    };
    page.list("models", names(&node.models));
    let or_else = |all: &Vec<String>, none: &str| {
        if all.is_empty() { vec![none.to_owned()] } else { names(all) }
    };
    page.list("set at", node.set_at.iter().flat_map(|it| or_else(it, "nowhere in the repository")));
    let is_handled = answer.edge_summary.incoming.contains_key(&EdgeType::Exposes);
    let lacks_a_handler = node.id.kind() == NodeKind::Route && !is_handled;
    page.list("handler", lacks_a_handler.then_some("a library's, or not found"));
    page.list("guards", node.guards.iter().flat_map(|it| or_else(it, "none")));
    page.list("guards", node.guards_unknown.then_some("not known"));
    for (heading, fields) in [("request", &answer.request), ("response", &answer.response)] {
        let Some(fields) = fields else { continue };
        let shown = fields.all.iter().take(room_for(payload, 40));
        let is_whole = fields.is_whole && shown.len() == fields.all.len();
        let marked = |it: &WireField| {
            format!(
                "{}{}",
                name(&it.name),
                if it.is_required && heading == "request" { " (required)" } else { "" }
            )
        };
        page.list(heading, shown.map(marked).chain((!is_whole).then(|| "maybe more".to_owned())));
    }
    for &direction in Direction::ALL {
        page.list(direction.as_str(), roads(&answer.edge_summary, direction));
    }
    let members = answer.members.iter().take(room_for(payload, 60));
    let members: Vec<_> = members.map(|it| format!("{}:{}", name(&it.name), it.line)).collect();
    let declared =
        answer.edge_summary.outgoing.get(&EdgeType::Declares).map_or(0, |&count| count as usize);
    page.list(if members.len() < declared { "first members" } else { "members" }, members);
    page.rows(answer.related.iter().take(room_for(payload, 8)).map(|related| {
        let Neighbor { node, edge, .. } = related;
        // An edge that leaves this node is on a line that the source below shows.
        let (row, direction) = if edge.from == answer.node.id {
            (Row::of(node, "").doubting(Some(edge)), Direction::Out)
        } else {
            (neighbors::row(related, Some(&answer.node)), Direction::In)
        };
        row.tagged(Some(format!("{direction} {}", edge.edge_type)))
    }));
}

fn roads(summary: &EdgeSummary, direction: Direction) -> Vec<String> {
    let (direct, by_dispatch) = match direction {
        Direction::In => (&summary.incoming, summary.callers_by_dispatch),
        Direction::Out => (&summary.outgoing, 0),
    };
    let rollups = summary.rollups.iter().filter(|rollup| rollup.direction == direction);
    let mut roads: Vec<_> = direct.iter().map(|(edge, count)| format!("{edge} {count}")).collect();
    roads.extend((by_dispatch > 0).then(|| format!("CALLS by dispatch {by_dispatch}")));
    roads.extend(rollups.map(|rollup| format!("{} {}", rollup.edge_type, rollup.count)));
    roads
}
