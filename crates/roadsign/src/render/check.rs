//! The text of `check`: a fix plan for each finding.

use roadsign_hints::sanitise::name;
use roadsign_hints::{FixPlan, Spelling};
use roadsign_model::Report;

use super::page::{Page, count, place};

pub(super) fn write(page: &mut Page, report: &Report, spelling: Spelling) {
    let verdict = match (report.errors, report.notes) {
        (0, 0) => "no drift".to_owned(),
        (errors, notes) => format!("{} and {}", count(errors, "error"), count(notes, "note")),
    };
    let cause = report.changed_files.map(|files| format!(" from {}", count(files, "changed file")));
    let (cause, senders) = (cause.unwrap_or_default(), count(report.senders, "sender"));
    page.line(format_args!("{verdict}{cause}; {} of {senders} verified", report.verified));
    page.list("not compared", report.uncompared.iter().map(|folder| name(folder)));
    let baseline = [(report.accepted, "accepted"), (report.outdated, "no longer found")];
    page.list(
        "baseline",
        baseline.iter().filter(|it| it.0 > 0).map(|(n, what)| format!("{n} {what}")),
    );
    for finding in &report.results {
        let subject = &finding.subject.node;
        let place = place(&subject.file, subject.line);
        page.line("");
        page.line(format_args!("{} {} {place}", finding.severity, finding.kind));
        FixPlan::new(finding, spelling).to_string().lines().for_each(|line| page.line(line));
    }
    if !report.results.is_empty() {
        page.line("");
        page.line(FixPlan::CLOSING);
    }
}
