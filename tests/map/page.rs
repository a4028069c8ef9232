//! What the map's page holds, and the command that writes it.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::inflate::decompress_to_vec_zlib;
use serde_json::{Value, json};

use super::{HOSTILE, hostile_project};
use crate::support::Project;

fn page_of(project: &Project) -> String {
    project.stdout(&["map", "--output", "-"])
}

/// All that a page has packed: its data, the callers that have no edge, then its blocks of source.
fn unpacked(page: &str) -> Vec<Value> {
    let unpack = |rest: &str| {
        let bytes = BASE64_STANDARD.decode(rest.split_once("</script>").unwrap().0).unwrap();
        serde_json::from_slice(&decompress_to_vec_zlib(&bytes).unwrap()).unwrap()
    };
    page.split(r#" type="text/plain">"#).skip(1).map(unpack).collect()
}

fn data_of(project: &Project) -> Value {
    unpacked(&page_of(project)).remove(0)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn at<'a>(list: &'a Value, position: &Value) -> &'a Value {
    &list[position.as_u64().unwrap() as usize]
}

#[test]
fn each_link_between_two_services_has_a_line() {
    let system = &data_of(&Project::copy_of("shop"))["system"];
    let described = |line: &Value| {
        let link = at(&system["links"], &line["link"]);
        let [from, to] = ["from", "to"].map(|end| &at(&system["parts"], &link[end])["name"]);
        format!("{from} {} {to}", link["kind"]).replace('"', "")
    };
    let mut lines: Vec<_> =
        items(&system["drawings"][0][0]["lines"]).iter().map(described).collect();
    lines.sort();
    assert_eq!(
        lines,
        [
            "catalog request inventory",
            "orders message inventory",
            "orders request catalog",
            "orders request payments",
            "payments request cards.example.com",
            "shipping request orders",
            "web request catalog",
            "web request orders",
            "web request shipping"
        ]
    );
}

#[test]
fn the_page_is_the_same_each_time_and_leaves_out_an_earlier_one() {
    let shop = Project::copy_of("shop");
    let page = page_of(&shop);
    shop.write("docs/map.html", &page);
    assert!(page == page_of(&shop));
}

#[test]
fn possible_callers_are_those_of_the_tool() {
    let project = Project::copy_of("map/kiln");
    project.write("hooks.yaml", "after: cool_down\n# before: cool_down\n");
    project.write("page.html", "<p>{{ pot.glaze }} and no other glaze</p>\n");
    project.write("Bridge.swift", "let heat = celsius(1)\n");
    project.write(
        "plugins.py",
        "def run(it):\n    getattr(it, 'fire_all')\n    it.fire(1, 2, 3)\n    it.Pot()\n",
    );
    let packed = unpacked(&page_of(&project));
    let (data, possible, mut found) = (&packed[0], &packed[1]["possible"], 0);
    for (position, node) in items(&data["nodes"]).iter().enumerate() {
        if ["function", "method", "class"].contains(&node[2].as_str().unwrap()) {
            let mapped = items(&possible[position.to_string()]["first"]).iter();
            let mapped: BTreeSet<_> = mapped
                .map(|it| format!("{}:{} {}", at(&data["files"], &it[0])["path"], it[1], it[2]))
                .collect();
            let answer = project.call("callers", json!({"ids": [node[0]], "possible": true}));
            let told = items(&answer["results"]).iter();
            let told = told.map(|it| format!("{}:{} {}", it["file"], it["line"], it["reason"]));
            assert_eq!(mapped, told.collect(), "{node}");
            found += mapped.len();
        }
    }
    assert!(found >= 7, "only {found} lines were compared");
}

#[test]
fn no_secret_and_no_configuration_is_in_the_page() {
    let depot = Project::copy_of("map/depot");
    depot.write("stock/settings.yaml", "on_start: announce\ncolour: planted-and-no-secret\n");
    let page = page_of(&depot);
    let all = json!([unpacked(&page), page]).to_string();
    assert!(all.contains("API_TOKEN = ") && all.contains("on_start: announce"));
    assert!(!all.contains("planted"));
}

#[test]
fn the_producers_of_a_topic_share_one_list_of_listeners() {
    let each =
        |line: &str| (0..50).map(|at| line.replace('@', &at.to_string())).collect::<String>();
    let tell = each("def tell@():\n    KafkaProducer().send('news', b'')\n");
    let hear = each("def hear@():\n    for it in KafkaConsumer('news'):\n        print(it)\n");
    let source = format!("from kafka import KafkaConsumer, KafkaProducer\n{tell}{hear}");
    let data = data_of(&Project::new([("news.py", source)]));
    assert_eq!(data["senders"].as_object().unwrap().len(), 50);
    assert_eq!(items(&data["reaches"]).iter().map(|it| items(it).len()).collect::<Vec<_>>(), [50]);
}

#[test]
fn past_the_limit_tests_lose_their_source_first_and_the_command_says_so() {
    let filler = |name: &str| {
        format!("def {name}():\n    pass\n")
            + &format!("step = '{}'\n", "word ".repeat(18)).repeat(4000)
    };
    let paths = ["a/tests/test_first.py", "b/second.py", "b/third.py"];
    let project = Project::new(paths.map(|path| (path, filler("work"))));
    let page = project.stdout(&["map", "--max-source", "1", "--output", "-"]);
    let data = unpacked(&page).remove(0);
    let held: Vec<_> = items(&data["files"]).iter().map(|file| &file["held"]).collect();
    assert_eq!(held, ["left-out", "whole", "whole"]);

    let output = project.root().join("out.html");
    let said = project.stdout(&["map", "--max-source", "0", "--output", output.to_str().unwrap()]);
    assert!(said.ends_with("files without their source, past --max-source 0: 3\n"), "{said}");
    assert_eq!(unpacked(&std::fs::read_to_string(output).unwrap()).len(), 2);
    assert_eq!(project.run(&["map", "--max-source", "much"]).status.code(), Some(2));
}

#[cfg(unix)]
#[test]
fn a_linked_baseline_is_refused_as_the_mistake_that_it_is() {
    let project = Project::new([("a.py", ""), ("accepted.txt", "")]);
    std::os::unix::fs::symlink("accepted.txt", project.root().join("roadsign.baseline")).unwrap();
    let refused = project.run(&["map", "--output", "-"]);
    let said = String::from_utf8_lossy(&refused.stderr);
    assert_eq!(refused.status.code(), Some(2));
    assert!(said.contains("roadsign.baseline is not a regular file") && !said.contains("internal"));
}

#[test]
fn the_page_is_written_to_the_current_folder() {
    let project = Project::new([("a.py", "")]);
    let output = project.command().current_dir(project.root()).arg("map").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "wrote roadsign-map.html\n");
    assert!(project.root().join("roadsign-map.html").is_file());

    let refused = project.run(&["map", "--output", "no/such/folder/map.html"]);
    assert_eq!(refused.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("no/such/folder/map.html"));
}

#[test]
fn a_name_cannot_leave_the_data() {
    let page = page_of(&hostile_project());
    assert!(!page.contains("<img"));
    assert_eq!(unpacked(&page)[0]["system"]["parts"][0]["name"], HOSTILE);
}
