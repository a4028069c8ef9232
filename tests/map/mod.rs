//! The map's page and the graph formats. `browser/` tests the page in Chromium.

mod page;

use serde_json::json;

use crate::support::Project;

const HOSTILE: &str = r#"</script><img src=x onerror=alert(1)> & "\"#;

fn hostile_project() -> Project {
    let source = format!(
        "from flask import Flask\napp = Flask('a')\n@app.get(r'/a/{HOSTILE} ')\ndef a():\n    return 1  # {HOSTILE}\n"
    );
    let name = json!(HOSTILE);
    Project::new([
        ("app.py", source),
        ("roadsign.toml", format!("[[service]]\nname = {name}\nroot = '.'\n")),
    ])
}

#[test]
fn graphml_is_xml_with_every_node_and_edge() {
    let project = hostile_project();
    let text = project.stdout(&["export", "--format", "graphml"]);
    let document = roxmltree::Document::parse(&text).unwrap();
    let records =
        document.descendants().filter(|it| matches!(it.tag_name().name(), "node" | "edge"));
    assert_eq!(records.count(), project.export().lines().count());
    assert!(document.descendants().any(|element| element.text() == Some(HOSTILE)));
}

#[test]
fn dot_has_a_line_for_each_record_and_escapes_its_strings() {
    let project = hostile_project();
    let text = project.stdout(&["export", "--format", "dot"]);
    assert_eq!(
        text.lines().filter(|line| line.ends_with("];")).count(),
        project.export().lines().count()
    );
    assert!(
        text.contains(r#"service="</script><img src=x onerror=alert(1)> & \"\\", file="app.py""#)
    );
}
