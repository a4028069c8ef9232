//! Runs the Markdown suites in `testdata/suites`, whose README describes the markers.

mod claims;
pub mod markdown;

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Project, repository};
use claims::Claim;
use markdown::{Case, Marker};

/// The kinds whose unexpected claims do not fail a case.
const SAMPLED: &[&str] = &["references", "imports", "symbol", "unresolved"];

fn suites_in(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    entries.sort();
    let expand = |path: PathBuf| if path.is_dir() { suites_in(&path) } else { vec![path] };
    entries.into_iter().flat_map(expand).filter(|path| !path.ends_with("README.md")).collect()
}

fn faults(case: &Case) -> Vec<String> {
    let project = Project::new(case.files.iter().map(|(path, text)| (path, text)));
    let markers = case.markers();
    let has = |kind: &str| markers.iter().any(|marker| marker.kind == kind);
    let mut claims = claims::of_graph(&project);
    if has("unresolved") {
        claims.extend(claims::unresolved(&project));
    }
    let is_met =
        |marker: &&Marker| marker.value == "none" || claims.iter().any(|it| it.meets(marker));
    let is_checked = |claim: &&Claim| has(&claim.kind) && !SAMPLED.contains(&claim.kind.as_str());
    let unmet = markers.iter().filter(|marker| !is_met(marker)).map(|it| format!("missing {it}"));
    let unexpected = claims
        .iter()
        .filter(is_checked)
        .filter(|it| !markers.iter().any(|marker| it.meets(marker)));
    let mut faults: Vec<_> = unmet.chain(unexpected.map(|it| format!("unexpected {it}"))).collect();
    if markers.is_empty() {
        faults.push("the case has no marker".to_owned());
    }
    faults
}

fn check(folder: &str) {
    let wanted = std::env::var("ROADSIGN_SUITE").unwrap_or_default();
    let suites = suites_in(&repository("testdata/suites").join(folder));
    assert!(!suites.is_empty(), "no suite in {folder}");
    let mut report = Vec::new();
    for suite in suites.iter().filter(|path| path.to_string_lossy().contains(&wanted)) {
        let name = suite.file_name().unwrap().to_string_lossy();
        for case in markdown::cases(&fs::read_to_string(suite).unwrap()) {
            let faults = faults(&case);
            if !faults.is_empty() {
                report.push(format!("{name}: {}\n    {}", case.title, faults.join("\n    ")));
            }
        }
    }
    assert!(report.is_empty(), "\n{}", report.join("\n"));
}

#[test]
fn languages() {
    check("languages");
}

#[test]
fn frameworks() {
    check("frameworks");
}

#[test]
fn a_wrong_marker_and_an_unexpected_edge_both_fail() {
    let suite = "## Case\n`a.py`:\n```py\ndef f(): ...\ndef g(): ...\nf()  # calls: a.g\n```\n";
    let faults = faults(&markdown::cases(suite)[0]);
    assert_eq!(faults, ["missing a.py:3 calls: a.g", "unexpected a.py:3 calls: a.f@1 exact"]);
}
