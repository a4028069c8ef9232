//! The index is never stale and never corrupt, whatever happens to the files or to itself.

mod checkouts;
mod damage;
mod data;
mod edits;
mod events;
mod files;
mod git;
mod offers;
mod random;
mod sharing;

use std::fs;
use std::path::PathBuf;

use roadsign::{GraphFormat, Options, Workspace};
use roadsign_index::Index;
use serde_json::{Value, json};

use crate::support::Project;

const PRICES: &str = "def total(items):\n    return sum(items)\n";
const CHECKOUT: &str = "from prices import total\n\ndef checkout(cart):\n    return total(cart)\n";

/// A project in which `checkout` calls `total`.
fn two_files() -> Project {
    Project::new([("prices.py", PRICES), ("checkout.py", CHECKOUT)])
}

fn index_folder(project: &Project) -> PathBuf {
    project.root().join(".roadsign")
}

fn open(project: &Project, options: Options) -> Workspace {
    let index_dir = options.index_dir.clone().or(Some(index_folder(project)));
    Workspace::open_with(project.root(), Options { index_dir, ..options }).unwrap()
}

fn open_index(project: &Project, options: roadsign_index::Options) -> Index {
    let index_dir = Some(index_folder(project));
    Index::open(project.root(), roadsign_index::Options { index_dir, ..options }).unwrap()
}

/// Runs a test once as commands see the files, by checking them, and once as a server does.
fn checked_and_watched(make: impl Fn() -> Project, test: impl Fn(&Project, &Workspace)) {
    for watch in [false, true] {
        let project = make();
        let workspace = open(&project, Options { watch, ..Options::default() });
        // The second call is the first that relies on events.
        (0..2).for_each(|_| workspace.prepare(&()).unwrap());
        test(&project, &workspace);
    }
}

fn export(workspace: &Workspace) -> String {
    let mut bytes = Vec::new();
    workspace.export(GraphFormat::JsonLines, &mut bytes, &()).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The graph, and the answers that come from the rest of the index.
fn everything(workspace: &Workspace) -> Vec<String> {
    let calls = [
        ("search", json!({"query": "order price total stock"})),
        ("find", json!({"kind": "unresolved", "budget": 20_000, "limit": 200})),
        ("overview", json!({})),
        ("check", json!({})),
    ];
    let answers = calls.iter().map(|(tool, args)| workspace.call(tool, args).to_json().to_string());
    export(workspace).lines().map(String::from).chain(answers).collect()
}

#[track_caller]
fn assert_equals_fresh(project: &Project, workspace: &Workspace, context: &str) {
    let scratch = tempfile::tempdir().unwrap();
    let fresh =
        open(project, Options { index_dir: Some(scratch.path().into()), ..Options::default() });
    let (updated, fresh) = (everything(workspace), everything(&fresh));
    let only = |these: &[String], others: &[String]| {
        these.iter().filter(|line| !others.contains(line)).take(5).cloned().collect::<Vec<_>>()
    };
    assert!(
        updated == fresh,
        "{context}\nonly in the updated index: {:#?}\nonly in a fresh one: {:#?}",
        only(&updated, &fresh),
        only(&fresh, &updated)
    );
}

fn callers_args(name: &str) -> Value {
    json!({"ids": [name], "direction": "in", "edge_types": ["CALLS"]})
}

/// Each result of an answer as `file:name`, sorted.
fn places(answer: &Value) -> Vec<String> {
    let results = answer["results"].as_array().unwrap_or_else(|| panic!("no results: {answer}"));
    let place = |node: &Value| {
        format!("{}:{}", node["file"].as_str().unwrap(), node["name"].as_str().unwrap())
    };
    let mut places: Vec<_> = results.iter().map(place).collect();
    places.sort();
    places
}

fn callers(workspace: &Workspace, name: &str) -> Vec<String> {
    places(&workspace.call("neighbors", &callers_args(name)).to_json())
}

/// Each file of the index as its path, followed by why it was skipped if it was; then the folders.
fn listing(project: &Project) -> Vec<String> {
    let index = open_index(project, Default::default());
    index.refresh(&()).unwrap();
    let list = |snapshot: &roadsign_index::Snapshot| {
        let files = snapshot.files();
        let files = files.iter().map(|file| match &file.skipped {
            Some(reason) => format!("{}: {reason}", file.path),
            None => file.path.clone(),
        });
        let folders = snapshot.skipped_folders().into_iter();
        files.chain(folders.map(|folder| format!("{}/: {}", folder.path, folder.reason))).collect()
    };
    index.read(&(), list).unwrap()
}

fn remove(project: &Project, path: &str) {
    let path = project.root().join(path);
    fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
}

fn rename(project: &Project, from: &str, to: &str) {
    let to = project.root().join(to);
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    fs::rename(project.root().join(from), to).unwrap();
}
