//! The two promises: a program written against the release keeps working, and what a user stored
//! with it opens whole. `fresh::damage` has the index's half of the second.

use std::fs;

use roadsign::model::{Body, Call, Direction, EdgeType, Filter, FilterKey, Query};
use roadsign::{Options, Workspace};
use serde_json::Value;

use crate::support::{Project, repository};

fn released(name: &str) -> String {
    fs::read_to_string(repository("testdata/released").join(name)).unwrap()
}

/// Whether `now` has all that `then` had. It may have more fields, and a list's items in any order.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => then.iter().all(|(key, then)| {
            // Ranks and wording may improve.
            let is_free = ["score", "message"].contains(&key.as_str());
            // A later release may find more.
            let has_grown = |now: &Value| {
                ["notes", "total"].contains(&key.as_str()) && now.as_u64() >= then.as_u64()
            };
            now.get(key).is_some_and(|now| is_free || has_grown(now) || keeps(now, then))
        }),
        (Value::Array(now), Value::Array(then)) => {
            then.iter().all(|then| now.iter().any(|now| keeps(now, then)))
        }
        _ => now == then,
    }
}

#[test]
fn every_released_answer_keeps_its_fields_and_ids_under_the_released_settings_and_baseline() {
    let project = Project::copy_of("released/project");
    for line in released("answers.jsonl").lines() {
        let then: Value = serde_json::from_str(line).unwrap();
        let args = then["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
        let output = project.run(&args.chain(["--json"]).collect::<Vec<_>>());
        let now: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(keeps(&now, &then["answer"]), "then: {then}\nnow: {now}");
    }
    assert_eq!(
        Workspace::open(project.root()).unwrap().guidance().unwrap(),
        "Start from the desk."
    );
}

#[test]
fn a_lost_field_or_item_is_noticed() {
    let then = serde_json::json!({"results": [{"id": "a"}]});
    assert!(keeps(&serde_json::json!({"results": [{"id": "b"}, {"id": "a", "new": 1}]}), &then));
    assert!(!keeps(&serde_json::json!({"results": [{"key": "a"}]}), &then));
}

#[test]
fn every_released_command_keeps_its_flags() {
    let project = Project::copy_of("released/project");
    for mut words in released("flags.txt").lines().map(|line| line.split(' ')) {
        let command = words.next().unwrap();
        let help = project.stdout(&[command, "--help"]);
        for flag in words {
            assert!(help.split_whitespace().any(|word| word == flag), "{command} {flag}");
        }
    }
}

#[test]
fn released_values_are_still_made_field_by_field() {
    let project = Project::copy_of("released/project");
    let options = Options { index_dir: None, threads: Some(1), watch: false, no_refresh: false };
    let workspace = Workspace::open_with(project.root(), options).unwrap();
    let (ids, filter) = (vec!["count".to_owned()], Filter::default().with(FilterKey::Test, false));
    let edge_types = vec![EdgeType::Calls.into()];
    let queries = [
        Query::Neighbors { ids, direction: Direction::In, edge_types, filter: filter.clone() },
        Query::Describe { id: "count".to_owned() },
        Query::Search { query: "count".to_owned(), filter: filter.clone() },
        Query::Check { filter },
    ];
    let answers = queries
        .map(|query| workspace.answer(&Call { query, limit: None, offset: 0, budget: None }, &()));
    let bodies = answers.each_ref().map(|answer| &answer.payload().unwrap().body);
    assert!(matches!(
        bodies,
        [Body::Neighbors(_), Body::Description(_), Body::Hits(_), Body::Report(_)]
    ));
}
