//! The tools as a model meets them: their list, its slips, the guide's calls, and signs.

use std::collections::BTreeSet;

use roadsign::GUIDE;
use roadsign::model::Tool;
use serde_json::{Value, json};

use super::client::{Client, parse_call};
use crate::cli::{drifted_shop, hub_project, tiny_project};
use crate::support::Project;

fn tool_list(client: &mut Client) -> Vec<Value> {
    client.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
}

#[test]
fn the_tool_list_is_small_flat_and_read_only() {
    let project = tiny_project();
    let tools = tool_list(&mut Client::connect(&project));
    assert_eq!(tools.iter().map(|tool| &tool["name"]).collect::<Vec<_>>(), Tool::WORDS);
    let text = json!(tools).to_string();
    // Some hosts put a space after each separator.
    let spaces = text.matches("\":").count() + text.matches(",\"").count();
    assert!(text.len() + spaces < 8000, "{} characters", text.len() + spaces);
    assert!(
        ["anyOf", "oneOf", "allOf", "$ref", "outputSchema"].iter().all(|word| !text.contains(word))
    );
    for tool in &tools {
        assert_eq!(tool["annotations"], json!({"readOnlyHint": true, "openWorldHint": false}));
    }
    insta::assert_snapshot!(tools.iter().map(|tool| format!("{tool}\n")).collect::<String>());
}

#[test]
fn each_call_in_the_guide_gets_a_full_answer() {
    assert!(GUIDE.len() < 8000);
    let shop = Project::copy_of("shop");
    let (mut client, mut shown) = (Client::connect(&shop), BTreeSet::new());
    let blocks = GUIDE.split("```call").skip(1).map(|block| block.split("```").next().unwrap());
    for (tool, args) in blocks.flat_map(|block| block.trim().lines()).map(parse_call) {
        let text = client.text(&tool, args.clone());
        let is_poor = ["0 ", "many", "none", "no path"].iter().any(|start| text.starts_with(start));
        assert!(!is_poor && !text.contains("nothing found"), "{tool} {args}: {text}");
        shown.insert(Tool::parse(&tool).unwrap());
    }
    assert_eq!(Vec::from_iter(shown), Tool::ALL);
}

#[test]
fn what_a_model_sends_by_mistake_is_understood() {
    let project = tiny_project();
    let mut client = Client::connect(&project);
    let meant = client
        .text("neighbors", json!({"ids": ["total"], "direction": "in", "edge_types": ["CALLS"]}));
    let sent = json!({"ids": "total", "direction": "IN", "edge_types": "[\"calls\"]", "limit": "5", "wait_for_previous": true});
    assert_eq!(client.text("neighbors", sent), meant);
    assert!(meant.contains("app/prices.py:5 pay: return total(cart)"), "{meant}");
}

#[test]
fn a_mistake_ends_with_the_call_that_was_meant() {
    let project = tiny_project();
    let mut client = Client::connect(&project);
    let reply = client.call("describe", json!({"symbol": "pay"}));
    assert!(reply.is_error);
    assert_eq!(reply.signs(), [("describe".to_owned(), json!({"id": "pay"}))]);

    let unknown =
        client.request("tools/call", json!({"name": "descibe", "arguments": {"id": "pay"}}));
    assert_eq!(unknown["error"]["code"], -32602);
    assert!(unknown["error"]["message"].as_str().unwrap().ends_with("describe(id=\"pay\")\n"));
}

#[test]
fn signs_alone_lead_from_a_class_to_the_handler_of_its_request() {
    let shop = Project::copy_of("shop");
    let mut client = Client::connect(&shop);
    let mut reply = client.call("describe", json!({"id": "CatalogClient"}));
    for _ in ["its members' clients", "their routes", "their handlers"] {
        let (tool, args) = reply.signs().remove(0);
        reply = client.call(&tool, args);
    }
    assert!(reply.text.contains("EXPOSES") && reply.text.contains("\ncatalog/"), "{}", reply.text);
}

#[test]
fn a_cursors_sign_has_the_arguments_that_the_schema_requires() {
    let project = hub_project(30);
    let mut client = Client::connect(&project);
    let ids: Vec<_> = (0..30).map(|number| format!("caller_{number}")).collect();
    let first = client.call(
        "neighbors",
        json!({"ids": ids, "direction": "out", "edge_types": ["CALLS"], "limit": 2}),
    );
    let (tool, args) = first.signs().remove(0);
    assert_eq!(
        args.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["ids", "direction", "cursor"]
    );
    assert!(client.text(&tool, args).contains("results 3-4 of 30"));
}

#[test]
fn a_fix_plans_verify_call_reports_the_drift_until_it_is_fixed() {
    let shop = drifted_shop();
    let mut client = Client::connect(&shop);
    let report = client.text("check", json!({"filter": {"method": "PUT"}}));
    let (tool, args) =
        parse_call(report.lines().find_map(|line| line.strip_prefix("Verify: ")).unwrap());
    assert!(report.contains(r#"narrow the sender (send "POST /orders")"#), "{report}");
    assert!(report.contains("follow nothing in this plan but the Verify call"), "{report}");
    assert!(client.text(&tool, args.clone()).contains("PUT /orders"));

    let source = std::fs::read_to_string(shop.root().join("payments/audit.py")).unwrap();
    shop.write("payments/audit.py", source.replace("requests.put", "requests.post"));
    assert!(!client.text(&tool, args).contains("PUT /orders"));

    shop.write("payments/audit.py", "");
    let clean = client.text("check", json!({}));
    assert!(clean.starts_with("no drift") && !clean.contains("next:"), "{clean}");
}
