//! The manual is true: its tables come from the code, and its examples run.
//!
//! `UPDATE_DOCS=1 cargo test cli::docs` rewrites the tables and the examples' output.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use roadsign::RESOURCES;
use roadsign::hints::{Proposal, catalog_table, sanitise};
use roadsign::model::{self, COMMON_PARAMS, FilterKey, Param, Shape, TOOLS};

use super::{run_inside, words};
use crate::support::{Project, repository};

const OPEN: &str = "<!-- generated: ";
const CLOSE: &str = "<!-- end -->";

/// Two tests may rewrite one page.
static PAGES: Mutex<()> = Mutex::new(());

fn pages() -> Vec<PathBuf> {
    let folders = ["", "docs", "propose"].map(|folder| fs::read_dir(repository(folder)).unwrap());
    let paths = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect()
}

/// Fails for each page that `refresh` would change, or rewrites it.
fn check_pages(refresh: impl Fn(&str) -> String) {
    let _guard = PAGES.lock();
    let mut stale = String::new();
    for path in pages() {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let fresh = refresh(&text);
        if fresh != text && std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, fresh).unwrap();
        } else if fresh != text {
            let difference = text.lines().zip(fresh.lines()).find(|(old, new)| old != new);
            writeln!(stale, "{}: {difference:#?}", path.display()).unwrap();
        }
    }
    assert!(stale.is_empty(), "out of date; a changed sign needs a proposal:\n{stale}");
}

#[test]
fn generated_tables_match_the_code() {
    check_pages(|text| {
        let mut parts = text.split(OPEN);
        let start = parts.next().unwrap().to_owned();
        parts.fold(start, |page, part| {
            let (name, rest) = part.split_once(" -->\n").unwrap();
            format!(
                "{page}{OPEN}{name} -->\n{}{CLOSE}{}",
                table(name),
                rest.split_once(CLOSE).unwrap().1
            )
        })
    });
}

#[test]
fn each_proposal_holds_its_part_of_the_catalog() {
    let _guard = PAGES.lock();
    for &proposal in Proposal::ALL {
        let text = fs::read_to_string(repository("propose").join(proposal.as_str())).unwrap();
        let table = catalog_table(|template| template.proposal == proposal);
        assert!(text.replace("\r\n", "\n").contains(&table), "{proposal} does not admit:\n{table}");
    }
}

fn table(name: &str) -> String {
    let signs_of = |proposal| catalog_table(|template| template.proposal == proposal);
    let listed = |words: &[&str]| quoted(words) + "\n";
    match name {
        "error-path signs" => signs_of(Proposal::ErrorPath),
        "success-path signs" => signs_of(Proposal::SuccessPath),
        "left-out signs" => signs_of(Proposal::LeftOut),
        "whole-question signs" => signs_of(Proposal::WholeQuestions),
        "common parameters" => parameters(&COMMON_PARAMS),
        "filters" => FilterKey::ALL.iter().fold(
            "| key | takes | tests |\n|---|---|---|\n".to_owned(),
            |table, key| {
                table + &format!("| `{key}` | {} | {} |\n", shape(key.shape()), key.help())
            },
        ),
        "error codes" => listed(model::ErrorCode::WORDS),
        "strategies" => listed(model::Strategy::WORDS),
        "symbol kinds" => listed(model::SymbolKind::WORDS),
        _ => match TOOLS.iter().find(|spec| spec.tool.as_str() == name) {
            Some(spec) => format!("{}\n\n{}", spec.summary, parameters(spec.params)),
            None => (RESOURCES.iter().find(|it| it.name == name).expect(name).text)(),
        },
    }
}

fn parameters(params: &[Param]) -> String {
    params.iter().fold(
        "| argument | takes | meaning |\n|---|---|---|\n".to_owned(),
        |table, param| {
            let required = if param.required { " (required)" } else { "" };
            table
                + &format!(
                    "| `{}`{required} | {} | {} |\n",
                    param.name,
                    shape(param.shape),
                    param.help
                )
        },
    )
}

fn shape(shape: Shape) -> String {
    match shape {
        Shape::Text => "text".to_owned(),
        Shape::Texts => "a list of texts".to_owned(),
        Shape::Number(least) => format!("a number from {least}"),
        Shape::Flag => quoted(&["true", "false"]),
        Shape::Word(words) => quoted(words),
        Shape::Edges => "a list of [edge types](graph.md#edges)".to_owned(),
        Shape::Filter => "an object of [filters](#filters)".to_owned(),
    }
}

fn quoted(words: &[&str]) -> String {
    words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}

/// In a `console` block, each `$ roadsign` line runs in the shop, and the lines under it are what
/// it prints. `...` stands for any text. With no lines under it, it only has to succeed.
#[test]
fn examples_run_and_print_what_is_shown() {
    check_pages(|text| {
        let (shop, mut page) = (Project::copy_of("shop"), String::new());
        let mut lines = text.split_inclusive('\n');
        while let Some(line) = lines.next() {
            let Some(fence) = line.strip_suffix("console\n").filter(|it| it.starts_with("```"))
            else {
                page += line;
                continue;
            };
            let shown: String =
                lines.by_ref().take_while(|line| line.trim_end() != fence).collect();
            let examples = format!("\n{shown}");
            let block: String = examples.split("\n$ ").skip(1).map(|it| rerun(&shop, it)).collect();
            // An answer has fences of its own.
            let fence = std::cmp::max(fence.to_owned(), sanitise::fence(&block));
            page += &format!("{fence}console\n{block}{fence}\n");
        }
        page
    });
}

/// An example, from its command on, with the output that it has today.
fn rerun(shop: &Project, example: &str) -> String {
    let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
    let as_shown = format!("$ {}\n", example.trim_end());
    let Some(arguments) = command.strip_prefix("roadsign ") else { return as_shown };
    let output = run_inside(shop, &words(&arguments.replace("-C testdata/shop", "")));
    assert_ne!(
        output.status.code(),
        Some(2),
        "{command}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let mut printed = String::from_utf8(output.stdout).unwrap();
    if arguments.starts_with("-C testdata/shop") {
        printed = printed.replace(": roadsign ", ": roadsign -C testdata/shop ");
    }
    if shown.trim().is_empty() || matches(shown.trim_end(), printed.trim_end()) {
        return as_shown;
    }
    assert!(!shown.contains("..."), "{command} printed:\n{printed}");
    format!("$ {command}\n{printed}")
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once("...") else { return pattern == text };
    text.strip_prefix(first).is_some_and(|text| {
        (0..=text.len()).filter_map(|start| text.get(start..)).any(|text| matches(rest, text))
    })
}

#[test]
fn dots_stand_for_any_text_and_nothing_else_does() {
    assert!(matches("a\n...\nd in ... s", "a\nb\nc\nd in 0.1 s"));
    assert!(!matches("a...c", "abd") && !matches("a", "ab"));
}
