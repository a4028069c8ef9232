//! The text of `impact`: what is affected, under a heading for each relation and distance.

use roadsign_hints::quoted;
use roadsign_hints::sanitise::{is_plain, name};
use roadsign_model::{
    Affected, Change, Confidence, Doubt, Impact, NodeKind, Payload, Query, Relation, SymbolKind,
    TestCommand, TestFile,
};

use super::page::{Page, Row, count, joined, mentions, place};
use super::paths::ShortPaths;
use super::{possible, room_for};

/// Further away, a result is wanted for where it is, and its line of source is left out.
const QUOTED_DISTANCE: u32 = 1;

/// How many tests of one file share a row.
const TESTS_IN_A_ROW: usize = 6;
/// How many files of tests the first page sums up, at the usual budget.
const MOST_TEST_FILES: usize = 6;

pub(super) fn write(page: &mut Page, payload: &Payload, answer: &Impact) {
    let subject = match &payload.call.query {
        Query::Impact { change: Change::Diff(diff), .. } => format!("diff {}", name(diff.as_str())),
        Query::Impact { change: Change::Ids(ids), .. } if answer.subjects.is_empty() => {
            format!("{}, which is no symbol", joined(ids.iter().map(|id| name(id))))
        }
        _ => mentions(&answer.subjects),
    };
    let counts = joined(answer.counts.iter().map(|(relation, &n)| match relation {
        Relation::Changed | Relation::Broken => format!("{n} {relation}"),
        _ => count(n, relation),
    }));
    let counts = if counts.is_empty() { "nothing found" } else { &counts };
    page.line(format_args!("impact of {subject}: {counts}"));
    if payload.call.offset == 0 {
        if answer.services.len() > 1 {
            page.list("services", answer.services.iter().map(|service| name(service)));
        }
        let removed = answer.removed.iter().take(room_for(payload, 20));
        page.list(
            "removed",
            removed.map(|it| format!("{} ({})", name(&it.name), place(&it.file, it.line))),
        );
        page.list("unsure", answer.doubts.iter().filter_map(doubt).take(room_for(payload, 20)));
    }
    let on_page = answer.results.iter().filter(|it| it.relation == Relation::Test).count();
    let sums_up = answer.test_files.iter().map(|it| it.count as usize).sum::<usize>() > on_page;
    let results = answer.results.iter().filter(|it| !sums_up || it.relation != Relation::Test);
    page.rows(rows(results.collect(), answer.services.len() > 1));
    if sums_up {
        page.rows(test_files(payload, answer));
    }
    let commands = answer.test_commands.iter().filter_map(command);
    commands
        .take(room_for(payload, MOST_TEST_FILES))
        .for_each(|it| page.line(format_args!("run: {it}")));
    if let Some(unsettled) =
        answer.unsettled.as_ref().filter(|it| it.possible_total > 0 || has_symbols(answer))
    {
        possible::beside_results(page, payload, unsettled, "no other line can use it directly");
    }
}

/// A command to paste. One that sanitising would alter is left out, since it would not run.
fn command(TestCommand { folder, args, .. }: &TestCommand) -> Option<String> {
    let words: Vec<_> = args.iter().map(|word| quoted(word)).collect();
    let place = if folder.starts_with('-') { format!("./{folder}") } else { folder.clone() };
    let command = match folder.as_str() {
        "" => words.join(" "),
        _ => format!("(cd {} && {})", quoted(&place), words.join(" ")),
    };
    is_plain(&command).then_some(command)
}

/// Whether possible uses were looked for, of all that changes.
fn has_symbols(answer: &Impact) -> bool {
    answer.subjects.iter().any(|subject| subject.kind == NodeKind::Symbol)
        && !answer.doubts.iter().any(|doubt| matches!(doubt, Doubt::Unsearched { .. }))
}

/// The tests of all pages, by file.
fn test_files(payload: &Payload, answer: &Impact) -> Vec<Row<'static>> {
    let (shown, rest) =
        answer.test_files.split_at(room_for(payload, MOST_TEST_FILES).min(answer.test_files.len()));
    let more =
        if rest.is_empty() { String::new() } else { format!(", the nearest {}", shown.len()) };
    let title = format!("tests to run, in {}{more}:", count(answer.test_files.len(), "file"));
    let file = |it: &TestFile| Row {
        indent: 1,
        place: name(&it.file).into_owned(),
        tags: vec![it.count.to_string()],
        ..Row::default()
    };
    [Row { title, ..Row::default() }].into_iter().chain(shown.iter().map(file)).collect()
}

/// What changed, then where it is entered, then its callers from near to far, and tests last.
fn rows(mut results: Vec<&Affected>, names_services: bool) -> Vec<Row<'_>> {
    results.sort_by_key(|it| match it.relation {
        Relation::Changed | Relation::Broken => (0, it.relation, it.distance, ""),
        Relation::Route | Relation::Client => (1, it.relation, it.distance, ""),
        Relation::Test => (4, it.relation, 0, it.node.file.as_str()),
        _ => (
            2 + u8::from(it.relation == Relation::Caller && it.distance > 1),
            it.relation,
            it.distance,
            "",
        ),
    });
    let (mut rows, mut paths) = (Vec::new(), ShortPaths::default());
    for section in results.chunk_by(|one, next| heading(one) == heading(next)) {
        rows.push(Row { title: heading(section[0]), ..Row::default() });
        let shares_row = |one: &&Affected, next: &&Affected| {
            one.relation == Relation::Test && one.node.file == next.node.file
        };
        for together in section.chunk_by(shares_row).flat_map(|it| it.chunks(TESTS_IN_A_ROW)) {
            let first = together[0];
            let place = place(paths.of(&first.node), first.at);
            let row = if first.relation == Relation::Test {
                tests(together)
            } else {
                row(first, names_services)
            };
            rows.push(Row { indent: 1, place, ..row });
        }
    }
    rows
}

/// The names of some tests of one file, which is what a test runner takes.
fn tests(tests: &[&Affected]) -> Row<'static> {
    let is_fuzzy =
        |it: &Affected| it.edge.as_ref().is_some_and(|edge| edge.confidence == Confidence::Fuzzy);
    let named = tests.iter().map(|test| {
        let node = &test.node;
        let label =
            if node.symbol_kind == Some(SymbolKind::Method) { &node.name } else { &node.label };
        format!("{}{}", name(label), if is_fuzzy(test) { " [fuzzy]" } else { "" })
    });
    Row { title: joined(named), ..Row::default() }
}

fn heading(affected: &Affected) -> String {
    match affected.relation {
        Relation::Caller if affected.distance <= 1 => "direct callers:".to_owned(),
        Relation::Caller => "further callers:".to_owned(),
        Relation::Changed | Relation::Broken => format!("{}:", affected.relation),
        Relation::Test => "tests to run:".to_owned(),
        relation => format!("{relation}s:"),
    }
}

fn row(affected: &Affected, names_service: bool) -> Row<'_> {
    let node = &affected.node;
    // A route's name says what its line does, and a client's line is that of its caller.
    let is_quoted = node.kind == NodeKind::Symbol && affected.distance <= QUOTED_DISTANCE
        || matches!(affected.relation, Relation::Changed | Relation::Broken);
    let row = Row::of(node, if is_quoted { &affected.source } else { "" });
    let is_further = affected.relation == Relation::Caller && affected.distance > 1;
    row.with_sender_of(node)
        .tagged(is_further.then(|| format!("distance {}", affected.distance)))
        .tagged(node.service.as_ref().filter(|_| names_service && node.kind != NodeKind::Symbol))
        .tagged(affected.dispatch.then_some("dispatch"))
        .doubting(affected.edge.as_ref())
}

fn doubt(doubt: &Doubt) -> Option<String> {
    Some(match doubt {
        Doubt::Unsearched { count: symbols } => {
            format!("possible uses of {} were not looked for", count(symbols, "more symbol"))
        }
        Doubt::FuzzyEdges { count: results } => {
            format!("{} by a fuzzy edge", count(results, "result"))
        }
        Doubt::AnyTest { through: Some(symbol) } => {
            format!("any test may be affected, through {}", name(symbol))
        }
        Doubt::AnyTest { through: None } => "any test may be affected".to_owned(),
        Doubt::Unfinished { depth } => format!("more lies beyond distance {depth}"),
        Doubt::OtherFiles { files, count: total } => {
            let files = joined(files.iter().map(|file| name(file)));
            format!("{} with no symbols ({files})", count(total, "changed file"))
        }
        // The possible lines say this better.
        _ => return None,
    })
}
