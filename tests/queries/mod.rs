//! What each tool answers.

mod asking;
mod bodies;
mod brevity;
mod check;
mod coverage;
mod data;
mod describe;
mod find;
mod impact;
mod narrowing;
mod neighbors;
mod overview;
mod paging;
mod possible;
mod resolve;
mod review;
mod search;
mod testing;
mod trace;
mod uses;

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::Project;

fn shop() -> Project {
    Project::copy_of("shop")
}

fn git(project: &Project, args: &[&str]) {
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    let mut command = Command::new("git");
    command.current_dir(project.root()).args(identity).args(["-c", "commit.gpgsign=false"]);
    assert!(command.args(args).output().unwrap().status.success(), "git {args:?}");
}

fn committed(project: Project) -> Project {
    git(&project, &["init", "-q"]);
    git(&project, &["add", "-A"]);
    git(&project, &["commit", "-qm", "First"]);
    project
}

/// Replaces text that a file of the project must have.
fn edit(project: &Project, path: &str, old: &str, new: &str) {
    let text = fs::read_to_string(project.root().join(path)).unwrap();
    assert!(text.contains(old), "{path} has no {old}");
    project.write(path, text.replace(old, new));
}

/// Each result as the values of some of its keys, joined by spaces. `a/b` is a key inside a key.
#[track_caller]
fn rows(answer: &Value, keys: &str) -> Vec<String> {
    let results = answer["results"].as_array().unwrap_or_else(|| panic!("no results: {answer}"));
    let row = |result: &Value| {
        let values = keys.split(' ').filter_map(|key| result.pointer(&format!("/{key}")));
        let texts = values.map(|value| value.as_str().map_or(value.to_string(), str::to_owned));
        texts.collect::<Vec<_>>().join(" ")
    };
    results.iter().map(row).collect()
}

/// The answer to a `{"tool", "args"}`, such as a sign or a next page.
fn follow(project: &Project, call: &Value) -> Value {
    project.call(call["tool"].as_str().unwrap(), call["args"].clone())
}
