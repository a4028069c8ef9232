//! The text of `uses`: a line for each use, as grep shows it.

use roadsign_hints::sanitise::name;
use roadsign_model::{Payload, Query, UseKind, Uses};

use super::page::{Page, Row, count, mentions, place};
use super::paths::ShortPaths;
use super::{possible, write_groups};

pub(super) fn write(page: &mut Page, payload: &Payload, answer: &Uses) {
    if let (Query::Uses { name: word, .. }, []) = (&payload.call.query, &answer.subjects[..]) {
        page.line(format_args!("no symbol is named {}", name(word)));
    } else {
        let (lines, files) = (count(payload.total, "line"), count(answer.files, "file"));
        page.line(format_args!("{lines} in {files} name {}", mentions(&answer.subjects)));
    }
    write_groups(page, payload, &answer.groups);
    let (mut paths, mut above) = (ShortPaths::default(), None);
    page.rows(answer.results.iter().map(|found| {
        let is_telling = matches!(found.kind, UseKind::Declaration | UseKind::Override);
        let place = place(paths.shorten(&found.file, Some(&found.short_file)), found.line);
        let is_same =
            above.replace((&found.file, &found.source)) == Some((&found.file, &found.source));
        let source = if is_same { "(the same)" } else { &found.source };
        let row = Row { place, source, is_own_line: true, ..Row::default() };
        row.tagged(is_telling.then_some(found.kind))
    }));
    possible::beside_results(page, payload, &answer.unsettled, "no other line can be a use");
    if answer.unsettled.remarks > 0 && payload.call.offset == 0 {
        page.list("also in comments and documents", [count(answer.unsettled.remarks, "line")]);
    }
}
