//! The question is taken as it is asked: of any kind of node, of several, of a range, of a stack trace.

use serde_json::{Value, json};

use super::{follow, rows, shop};
use crate::support::Project;

#[test]
fn a_route_is_called_by_the_functions_that_send_to_it() {
    let shop = shop();
    let answer = shop.call("callers", json!({"ids": ["POST /orders"]}));
    assert_eq!(rows(&answer, "name edge/line"), ["placeOrder 19"]);
    assert_eq!(rows(&shop.call("callees", json!({"ids": ["POST /orders"]})), "name"), ["create"]);
    assert!(shop.stdout(&["find", "client", "--service", "web"]).contains("by placeOrder"));
}

#[test]
fn a_property_is_called_by_its_readers_and_a_function_by_what_passes_it() {
    let source = "class Bolt:\n    @property\n    def area(self): ...\ndef price(bolt: Bolt):\n    return bolt.area\n\
                  def cheapest(bolts):\n    return min(bolts, key=price)\n";
    let project = Project::new([("cloth.py", source)]);
    let callers = |name| rows(&project.call("callers", json!({"ids": [name]})), "name edge/type");
    assert_eq!(callers("area"), ["price REFERENCES"]);
    assert_eq!(callers("price"), ["cheapest REFERENCES"]);
    let named = project
        .call("neighbors", json!({"ids": ["price"], "direction": "in", "edge_types": ["CALLS"]}));
    assert_eq!(named["total"], 0);
}

#[test]
fn test_doubles_give_way_to_the_one_real_definition() {
    let project = Project::new([
        ("mail.py", "def post(): ...\ndef run():\n    post()\n"),
        ("tests/fakes.py", "def post(): ...\n"),
    ]);
    let answer = project.call("callers", json!({"ids": ["post"]}));
    assert_eq!(rows(&answer, "name"), ["run"]);
    assert_eq!(answer["test_doubles"][0]["file"], "tests/fakes.py");
    assert!(
        project
            .stdout(&["describe", "post"])
            .contains("test doubles passed over: post (tests/fakes.py:1)")
    );
    assert_eq!(project.call("resolve", json!({"identifier": "post"}))["status"], "many");
}

#[test]
fn several_nodes_share_one_answer_and_a_long_one_says_what_was_cut() {
    let long = format!("def long():\n{}", "    print('one more line of it')\n".repeat(600));
    let project = Project::new([("a.py", format!("{long}def short():\n    return 'brief'\n"))]);
    let text = project.stdout(&["describe", "long", "short"]);
    assert!(
        text.contains("return 'brief'")
            && text.contains("more lines not shown")
            && text.len() < 8100,
        "{text}"
    );
    let answer = project.call("describe", json!({"ids": ["long", "short"]}));
    let shown = answer["results"][0]["source"].as_str().unwrap().lines().count();
    assert_eq!(follow(&project, &answer["hints"][0])["source_line"], shown + 1);
    assert!(shop().stdout(&["describe", "POST", "/orders"]).contains("OrderController.java:22"));
}

#[test]
fn a_range_is_read_and_one_outside_the_file_is_an_error_with_a_way_on() {
    let project = Project::new([("notes.txt", "one\ntwo\nthree\nfour\n")]);
    let read = |uri: &str| project.call("read_resource", json!({"uri": uri}));
    assert_eq!(read("notes.txt:2-3")["text"], "two\nthree\n");
    assert_eq!(read("notes.txt#L4")["text"], "four\n");
    assert_eq!(read("notes.txt:3-99")["lines"], json!({"first": 3, "last": 4}));
    for (uri, message, instead) in [
        ("notes.txt:9-10", "notes.txt has 4 lines, so line 9 is past its end", "three\nfour\n"),
        ("notes.txt:3-2", "the range 3-2 ends before it starts", "two\nthree\n"),
        ("notes.txt:0-1", "lines are counted from 1", "one\n"),
    ] {
        let failure = read(uri);
        assert_eq!(failure["error"]["message"], message);
        assert_eq!(follow(&project, &failure["hints"][0])["text"], instead);
    }
}

#[test]
fn an_exact_search_gives_every_line_as_typed_and_no_other() {
    let files = (0..9).map(|number| {
        (format!("m{number}.py"), format!("def f{number}():\n    return MY_LOOM_SPEED\n"))
    });
    let decoy = (
        "loom_speed.py".to_owned(),
        "def loom_speed(loom):\n    'The speed of a loom.'\n".to_owned(),
    );
    let project = Project::new(files.chain([decoy]));
    let exact = project.call("search", json!({"query": "OOM_SPEE", "exact": true}));
    assert_eq!(rows(&exact, "lines/0/source"), ["return MY_LOOM_SPEED"; 9]);
    let ranked = project.call("search", json!({"query": "return MY_LOOM_SPEED", "limit": 1}));
    assert_eq!(rows(&ranked, "file").len(), 1);
    assert_ne!(ranked["results"][0]["file"], "loom_speed.py");
    assert!(project.stdout(&["search", "--exact", "speed of a"]).contains("loom_speed.py"));
}

#[test]
fn a_stack_trace_resolves_to_its_own_frames_innermost_first() {
    let project = Project::new([
        ("mill/views.py", "from mill import loom\ndef page():\n    loom.weave()\n"),
        ("mill/loom.py", "def weave():\n    x = 1\n    raise ValueError\n"),
        ("web/src/dye.ts", "export function soak() {\n  throw new Error();\n}\n"),
    ]);
    let resolve = |text: &str| project.call("resolve", json!({"identifier": text}));
    let answer = resolve(
        "Traceback (most recent call last):\n  File \"/v/lib/site-packages/web/views.py\", line 3, in page\n    \
         go()\n  File \"/srv/mill/views.py\", line 3, in page\n    loom.weave()\n  \
         File \"C:\\app\\mill\\loom.py\", line 3, in weave\n    raise ValueError\nValueError",
    );
    assert_eq!(rows(&answer, "name"), ["weave", "page"]);
    assert_eq!(
        (&answer["frames"][0]["source"], &answer["other_frames"]),
        (&json!("raise ValueError"), &json!(1))
    );
    // A built file has another folder, extension and line.
    assert_eq!(
        rows(&resolve("    at soak (/app/dist/dye.js:88:3)"), "file name"),
        ["web/src/dye.ts soak"]
    );

    let is_signed_failure = |answer: Value, words: &str| {
        answer["error"]["message"].as_str().unwrap().contains(words)
            && answer["hints"][0].is_object()
    };
    assert!(is_signed_failure(resolve("at fold (/app/node_modules/x/dye.js:2:1)"), "no frame"));
    assert!(is_signed_failure(resolve("mill/loom.py:40"), "has 3 lines"));
}

#[test]
fn a_filter_can_be_turned_round() {
    let shop = shop();
    let count =
        |args: &[&str]| shop.stdout(args).split(' ').next().unwrap().parse::<u32>().unwrap();
    let (all, posts) = (count(&["find", "route"]), count(&["find", "route", "--method", "POST"]));
    assert!(posts > 0);
    assert_eq!(count(&["find", "route", "--not", "method=POST"]), all - posts);
}
