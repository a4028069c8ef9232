//! The text of `index` and `status`.

use std::collections::BTreeMap;

use roadsign_hints::Spelling;
use roadsign_hints::sanitise::name;
use roadsign_model::{Coverage, LanguageCoverage};

use super::page::{Page, count, joined, place};
use crate::{Contents, FileNote, Freshness, Status, Update};

/// How many reasons, and how many files for each, a summary names. The JSON has them all.
const MOST_REASONS: usize = 12;
const MOST_FILES: usize = 5;

pub(crate) fn of_update(update: &Update) -> String {
    let mut page = Page::default();
    let (size, seconds) = (size(&update.contents), update.seconds);
    match (update.built, update.changed) {
        (true, _) => page.line(format_args!("indexed {size} in {seconds:.2} s")),
        (_, 0) => page.line(format_args!("up to date: {size}")),
        (_, changed) => {
            page.line(format_args!("updated {} in {seconds:.2} s: {size}", count(changed, "file")))
        }
    }
    write_notes(&mut page, &update.contents);
    page.finish(usize::MAX)
}

pub(crate) fn of_index(status: &Status, spelling: Spelling) -> String {
    let mut page = Page::default();
    page.line(format_args!("root: {}", status.root));
    page.line(format_args!("index: {} ({})", status.index_dir, status.freshness));
    if status.freshness != Freshness::Missing {
        page.line(format_args!("holds: {}", size(&status.contents)));
        write_coverage(&mut page, &status.coverage);
        write_notes(&mut page, &status.contents);
    }
    let advice = advice(status, spelling);
    if !advice.is_empty() {
        page.line("what to do:");
    }
    advice.iter().for_each(|line| page.line(format_args!("  {line}")));
    page.finish(usize::MAX)
}

fn size(contents: &Contents) -> String {
    joined([
        count(contents.files, "file"),
        count(contents.nodes, "node"),
        count(contents.edges, "edge"),
    ])
}

fn write_coverage(page: &mut Page, coverage: &Coverage) {
    page.list("nodes", coverage.nodes.iter().map(|(kind, number)| count(number, kind)));
    page.list("services", coverage.services.iter().map(|service| name(service)));
    if !coverage.languages.is_empty() {
        page.line(
            "language      files      lines  calls linked  to libraries  unresolved  resolved",
        );
    }
    for row in &coverage.languages {
        let LanguageCoverage {
            language,
            files,
            lines,
            resolved_calls,
            external_calls,
            unresolved_calls,
            ..
        } = row;
        let share = 100.0 * row.resolved_share;
        page.line(format_args!(
            "{language:10} {files:8} {lines:10} {resolved_calls:13} {external_calls:13} {unresolved_calls:11} {share:8.1}%"
        ));
    }
    super::possible::coverage(page, &coverage.gaps);
    page.list(
        "unresolved sites",
        coverage.unresolved.iter().map(|(why, number)| format!("{number} {why}")),
    );
    page.list(
        "unlinked senders",
        coverage.unlinked.iter().map(|(why, number)| format!("{number} {why}")),
    );
}

fn write_notes(page: &mut Page, contents: &Contents) {
    for (heading, notes) in [("skipped", &contents.skipped), ("warning", &contents.warnings)] {
        let mut by_reason: BTreeMap<&str, Vec<&FileNote>> = BTreeMap::new();
        notes.iter().for_each(|note| by_reason.entry(&note.reason).or_default().push(note));
        for (reason, notes) in by_reason.iter().take(MOST_REASONS) {
            let shown = notes.iter().take(MOST_FILES).map(|note| match note.line {
                Some(line) => place(&note.file, line),
                None => name(&note.file).into_owned(),
            });
            let more = (notes.len() > MOST_FILES)
                .then(|| format!("and {} more", notes.len() - MOST_FILES));
            page.list(&format!("{heading} ({})", name(reason)), shown.chain(more));
        }
        let others: usize = by_reason.values().skip(MOST_REASONS).map(Vec::len).sum();
        if others > 0 {
            page.line(format_args!("{heading}: {others} more, which --json lists"));
        }
    }
}

fn advice(status: &Status, spelling: Spelling) -> Vec<String> {
    let Status { freshness, contents, coverage, .. } = status;
    let command = |words: &str| spelling.command(words.split(' '));
    // Annotations help little where most of the code is not read at all.
    let read: u32 = coverage.languages.iter().map(|language| language.files).sum();
    let unread: u32 = coverage.gaps.unread_languages.iter().map(|language| language.files).sum();
    let advice = [
        (*freshness != Freshness::Fresh, format!("any query brings the index up to date, or run: {}", command("index"))),
        (unread > 0, format!("an unread language has no symbols, calls or routes; find a name's lines in it: {}", command("uses NAME"))),
        (!coverage.gaps.libraries_without_rules.is_empty(), "a [[framework]] table in roadsign.toml gives a library its rules".to_owned()),
        (!coverage.unresolved.is_empty() && read > unread, format!("type annotations resolve more calls; list the sites: {}", command("find unresolved"))),
        (!coverage.unlinked.is_empty(), format!("[hosts] and [env] in roadsign.toml link more senders; list them: {}", command("find client --linked false"))),
        (!contents.skipped.is_empty(), format!("skipped files are not searched; list them all: {}", command("status --json"))),
        (!contents.warnings.is_empty(), "a file with a warning gives what could be parsed; mend it, or add it to 'exclude' in roadsign.toml".to_owned()),
    ];
    advice.into_iter().filter(|(applies, _)| *applies).map(|(_, line)| line).collect()
}
