//! An answer fits its budget, and paging loses nothing.

use roadsign::{Answer, Options, Workspace};
use serde_json::{Value, json};

use super::hub_project;
use crate::support::Project;

fn open(project: &Project) -> Workspace {
    let options =
        Options { index_dir: Some(project.root().join(".roadsign")), ..Options::default() };
    Workspace::open_with(project.root(), options).unwrap()
}

/// Every page of an answer, by its signs alone.
fn pages(workspace: &Workspace, tool: &str, args: Value) -> Vec<Answer> {
    let next = |answer: &Answer| {
        let sign = answer.signs().iter().find(|sign| sign.template == "next-page")?;
        Some(workspace.call(sign.tool.as_str(), &json!(sign.args)))
    };
    std::iter::successors(Some(workspace.call(tool, &args)), next).collect()
}

#[test]
fn every_tool_keeps_to_any_budget_and_says_what_it_left_out() {
    let project = hub_project(300);
    let workspace = open(&project);
    for (tool, mut args) in [
        ("find", json!({"kind": "symbol", "limit": 1000})),
        ("search", json!({"query": "caller", "limit": 1000})),
        ("describe", json!({"id": "hub.py"})),
        ("neighbors", json!({"ids": ["hub.hub"], "direction": "in", "limit": 1000})),
        ("impact", json!({"ids": ["hub.hub"]})),
        ("overview", json!({"scope": "hub.py"})),
        ("read_resource", json!({"uri": "hub.py"})),
    ] {
        for (budget, bytes) in
            [(json!(1), 400), (json!(150), 600), (json!(700), 2800), (Value::Null, 8000)]
        {
            args["budget"] = budget;
            let text = workspace.call(tool, &args).text();
            assert!(text.len() < bytes, "{tool} {args}: {} bytes", text.len());
            assert!(
                text.contains("[truncated: ") && text.contains("next page: "),
                "{tool} {args}: {text}"
            );
        }
    }
}

#[test]
fn pages_hold_each_result_once() {
    let project = hub_project(120);
    let args =
        json!({"ids": ["hub.hub"], "direction": "in", "edge_types": ["CALLS"], "budget": 300});
    let pages = pages(&open(&project), "neighbors", args);
    let results =
        pages.iter().flat_map(|page| page.to_json()["results"].as_array().unwrap().clone());
    let names: Vec<_> = results.map(|result| result["name"].clone()).collect();
    assert_eq!(names, (0..120).map(|number| format!("caller_{number}")).collect::<Vec<_>>());
}

#[test]
fn a_cursor_carries_a_long_call_to_another_process() {
    let project = hub_project(5);
    let filter = json!({"name": ["caller_*", "x".repeat(150)]});
    let first = project.call("find", json!({"kind": "symbol", "filter": filter, "limit": 3}));
    let args = first["hints"][0]["args"].clone();
    assert!(args["cursor"].is_string(), "{first}");
    assert_eq!(project.call("find", args)["results"][0]["name"], "caller_3");
    assert_eq!(
        project.call("find", json!({"cursor": "0123456789ab"}))["error"]["code"],
        "stale-cursor"
    );
}

#[test]
fn a_resource_is_never_over_twelve_thousand_characters_and_can_all_be_read() {
    let text =
        "one line of notes, né\n".repeat(1500) + &"a very long line ".repeat(1500) + "\nend\n";
    let project = Project::new([("notes.md", &text)]);
    let pages =
        pages(&open(&project), "read_resource", json!({"uri": "notes.md", "budget": 99_000}));
    assert!(pages.len() > 3 && pages.iter().all(|page| page.text().len() < 12_000));
    let read: String =
        pages.iter().map(|page| page.to_json()["text"].as_str().unwrap().to_owned()).collect();
    assert_eq!(read.replace('\n', ""), text.replace('\n', ""));
}
