//! `check` with a diff: only what the change breaks.

use std::fs;

use serde_json::json;

use super::{committed, edit, follow, git, rows, shop};
use crate::support::Project;

const ROUTES: &str = "const app = require('express')();
function password() {}
function update() {}
function list() {}
app.post('/user/password', password);
app.post('/user/:id', update);
app.get('/tasks', list);
";
const PAGE: &str = "export function save() {
  fetch('http://api/user/password', { method: 'POST' });
}
export function load() {
  fetch('http://api/tasks');
  fetch('http://api/tasks/never');
}
";

/// A page and its server. One request has never had a route.
fn system() -> Project {
    committed(Project::new([
        ("compose.yml", "services: {api: {build: api}, web: {build: web}}"),
        ("api/routes.js", ROUTES),
        ("web/page.js", PAGE),
    ]))
}

#[track_caller]
fn findings(project: &Project, diff: &str) -> Vec<String> {
    let answer = project.call("check", json!({"diff": diff}));
    rows(&answer, "severity kind subject/file subject/line had/0/name")
}

/// The findings after each `old` is replaced by its `new`.
#[track_caller]
fn after(project: &Project, edits: &[(&str, &str, &str)]) -> Vec<String> {
    edits.iter().for_each(|(path, old, new)| edit(project, path, old, new));
    let found = findings(project, "worktree");
    git(project, &["checkout", "-q", "."]);
    found
}

#[test]
fn a_sender_that_loses_its_route_is_an_error_and_old_drift_is_not() {
    let system = system();
    for (old, new, kind) in [
        ("'/tasks'", "'/chores'", "no-route"),
        ("app.get(", "app.put(", "wrong-verb"),
        ("app.get('/tasks', list);", "", "no-route"),
    ] {
        let expected = format!("error {kind} web/page.js 5 GET /tasks");
        assert_eq!(after(&system, &[("api/routes.js", old, new)]), [expected]);
    }
    let slip = after(&system, &[("web/page.js", "/tasks'", "/task'")]);
    assert_eq!(slip, ["error near-miss web/page.js 5 GET /tasks"]);
}

#[test]
fn a_sender_that_slides_onto_another_route_is_an_error() {
    let system = system();
    for path in ["api/routes.js", "web/page.js"] {
        let found = after(&system, &[(path, "/password'", "/passphrase'")]);
        assert_eq!(found, ["error other-route web/page.js 2 POST /user/password"], "{path}");
    }
}

#[test]
fn an_edit_that_leaves_a_sender_only_a_guess_is_an_error() {
    let system = system();
    edit(
        &system,
        "api/routes.js",
        "app.get(",
        "app.put('/api/v1/notes', list);\napp.post('/notes', list);\napp.get(",
    );
    system.write("web/notes.js", "fetch(window.base + '/notes', { method: 'POST' });\n");
    let found = after(&committed(system), &[("web/notes.js", "POST", "PUT")]);
    assert_eq!(found, ["error other-route web/notes.js 1 POST /notes"]);
}

#[test]
fn a_change_that_keeps_both_sides_in_step_breaks_nothing() {
    let system = system();
    for edits in [
        &[("api/routes.js", "'/tasks'", "'/chores'"), ("web/page.js", "/tasks'", "/chores'")][..],
        &[("api/routes.js", "app.get(", "// app.get('/tasks')\napp.all(\n")],
        &[("api/routes.js", "list", "listTasks"), ("api/routes.js", ":id", ":user")],
        &[("web/page.js", "function load", "function reload"), ("web/page.js", "  ", "\t")],
        &[("web/page.js", "http://api/tasks'", "https://tasks.example.org/all'")],
        &[
            ("api/routes.js", "app.get(", "//"),
            ("web/page.js", "  fetch('http://api/tasks');\n", ""),
        ],
    ] {
        assert_eq!(after(&system, edits), [""; 0], "{edits:?}");
    }
    for folder in ["api/routes", "web/page"] {
        let path = |ending| system.root().join(format!("{folder}{ending}.js"));
        fs::rename(path(""), path("-moved")).unwrap();
    }
    assert_eq!(findings(&system, "worktree"), [""; 0]);
}

#[test]
fn a_new_request_with_no_route_is_the_changes_fault() {
    let system = system();
    system.write("web/more.js", "fetch('http://api/tasks/never');\n");
    assert_eq!(findings(&system, "worktree"), ["error no-route web/more.js 1"]);
}

#[test]
fn a_gateway_that_is_changed_breaks_what_went_through_it() {
    let shop = committed(shop());
    edit(&shop, "gateway/nginx.conf", "/api/catalog/", "/api/goods/");
    let answer = shop.call("check", json!({"diff": "worktree"}));
    assert_eq!(rows(&answer, "severity had/0/service")[0], "error catalog");
}

#[test]
fn the_settings_of_the_base_are_those_of_the_base() {
    let system = system();
    system.write("roadsign.toml", "[hosts]\napi = 'web'\n");
    assert_eq!(findings(&system, "worktree").len(), 2);
}

#[test]
fn a_range_is_judged_by_its_own_ends_whatever_the_working_tree_holds() {
    let system = system();
    edit(&system, "api/routes.js", "'/tasks'", "'/chores'");
    git(&system, &["add", "-A"]);
    edit(&system, "web/page.js", "/tasks'", "/chores'");
    edit(&system, "web/page.js", "export function save", "\n\nexport function save");
    let broken = ["error no-route web/page.js 5 GET /tasks"];
    assert_eq!(findings(&system, "staged"), broken);
    assert_eq!(findings(&system, "worktree"), [""; 0]);
    git(&system, &["commit", "-qm", "Second"]);
    git(&system, &["commit", "-qam", "Third"]);
    let before = system.export();
    let answer = system.call("check", json!({"diff": "HEAD~2..HEAD~1"}));
    assert_eq!(rows(&answer, "subject/source"), ["fetch('http://api/tasks');"]);
    assert_eq!(follow(&system, &answer["results"][0]["verify"])["errors"], 1);
    assert_eq!(findings(&system, "HEAD~2...HEAD"), [""; 0]);
    assert_eq!(system.export(), before, "the index is left as it was");
}

#[test]
fn a_break_that_is_meant_can_be_accepted() {
    let system = system();
    edit(&system, "api/routes.js", "'/tasks'", "'/chores'");
    let key = system.call("check", json!({"diff": "worktree"}))["results"][0]["key"].clone();
    system.write("roadsign.baseline", key.as_str().unwrap());
    assert!(system.stdout(&["check", "--diff", "worktree"]).contains("1 accepted"));
}

#[test]
fn a_topic_that_loses_either_side_is_one_error() {
    let project = committed(Project::new([
        (
            "send.py",
            "from kafka import KafkaProducer\ndef pay():\n    KafkaProducer().send('paid')\n",
        ),
        (
            "hear.py",
            "from kafka import KafkaConsumer\ndef hear():\n    for it in KafkaConsumer('paid'): ...\n",
        ),
    ]));
    let lost = ["error no-listener send.py 3 paid"];
    assert_eq!(after(&project, &[("hear.py", "'paid'", "'settled'")]), lost);
    assert_eq!(after(&project, &[("send.py", "'paid'", "'settled'")]), lost);
    let silent = after(&project, &[("send.py", "KafkaProducer().send('paid')", "pass")]);
    assert_eq!(silent, ["error no-producer hear.py 3 paid"]);
}

#[test]
fn a_renamed_rpc_breaks_its_callers() {
    let project = committed(Project::new([
        ("a.proto", "service Desk { rpc Book(A) returns (A); }"),
        (
            "server.py",
            "import a_pb2_grpc\nclass Desk(a_pb2_grpc.DeskServicer):\n    def Book(self, a, b): ...\n",
        ),
        (
            "client.py",
            "import a_pb2_grpc\ndef go(channel):\n    a_pb2_grpc.DeskStub(channel).Book(1)\n",
        ),
    ]));
    edit(&project, "a.proto", "Book", "Hold");
    edit(&project, "server.py", "Book", "Hold");
    assert_eq!(findings(&project, "worktree"), ["error no-route client.py 3 Desk/Book"]);
    assert_eq!(
        rows(&project.call("check", json!({})), "severity candidates/0/name"),
        ["error Desk/Hold"]
    );
}

fn library() -> Project {
    committed(Project::new([
        ("money.ts", "export function round() {}\nexport class Purse { open() {} }\n"),
        ("index.ts", "export { round } from './money';\n"),
        (
            "page.ts",
            "import { round } from './index';\nimport { Purse } from './money';\nexport const api = {\n  round: () => {\n    round();\n  },\n};\nnew Purse().open();\n",
        ),
        ("text.py", "def slug(): ...\n"),
        ("app.py", "from text import slug\ndef run():\n    slug()\n"),
    ]))
}

#[test]
fn a_use_that_loses_its_symbol_is_an_error_at_each_line() {
    let library = library();
    edit(&library, "money.ts", "round", "nearest");
    let answer = library.call("check", json!({"diff": "worktree"}));
    assert_eq!(
        rows(&answer, "kind subject/file duplicates/0/file duplicates/0/line candidates/0/name"),
        ["no-symbol index.ts page.ts 5 nearest"]
    );
    git(&library, &["checkout", "-q", "."]);
    for (path, old, new, expected) in [
        ("money.ts", "open", "unzip", "page.ts 8 open"),
        ("index.ts", "export { round } from './money';", "export {};", "page.ts 5 round"),
        ("app.py", "from text import slug", "", "app.py 3 slug"),
        ("text.py", "def slug(): ...", "", "app.py 1 slug"),
    ] {
        assert_eq!(after(&library, &[(path, old, new)]), [format!("error no-symbol {expected}")]);
    }
}

#[test]
fn a_name_that_something_else_supplies_is_not_lost() {
    let library = library();
    for edits in [
        &[("text.py", "def slug(): ...", "from slugify import slug")][..],
        &[("text.py", "def slug(): ...", ""), ("app.py", "from text", "from slugify")],
        &[("text.py", "slug", "slugged"), ("app.py", "import slug", "import slugged as slug")],
        &[(
            "money.ts",
            "export class Purse { open() {} }",
            "import { Bag } from 'bags';\nexport class Purse extends Bag {}",
        )],
    ] {
        assert_eq!(after(&library, edits), [""; 0], "{edits:?}");
    }
}

#[test]
fn what_was_not_read_excuses_only_a_request_whose_new_word_it_has() {
    let system = system();
    system.write("api/more.nim", "get \"/chores\": discard\n");
    let system = committed(system);
    for (path, old, new, severity) in [
        ("web/page.js", "/tasks'", "/chores'", "note"),
        ("web/page.js", "/tasks'", "/errands'", "error"),
        ("api/routes.js", "'/tasks'", "'/errands'", "error"),
    ] {
        let expected = format!("{severity} no-route web/page.js 5 GET /tasks");
        assert_eq!(after(&system, &[(path, old, new)]), [expected], "{path} {new}");
    }
}
