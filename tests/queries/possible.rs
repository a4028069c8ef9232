//! A line with a symbol's name is an edge, is ruled out by evidence, or is shown as possible.

use serde_json::{Value, json};

use super::{follow, rows};
use crate::support::Project;

/// The possible lines of an answer, as `file:line reason`, in order of place.
pub fn possible(answer: &Value) -> Vec<String> {
    let mut lines = rows(&json!({"results": answer["possible"]}), "file line reason");
    lines.sort();
    lines
}

fn callers(project: &Project, name: &str) -> Value {
    project.call("callers", json!({"ids": [name]}))
}

#[test]
fn a_call_that_is_not_settled_is_shown_and_one_that_is_ruled_out_is_not() {
    let project = Project::new([
        (
            "loom.py",
            "class Loom:\n    def weave(self, yarn): ...\nclass Spider:\n    def weave(self, silk): ...\n",
        ),
        (
            "mill.py",
            "import os, plugins\nfrom loom import Loom, Spider\n\
             def run(anything, words: list):\n    Loom().weave(1)\n    Spider().weave(1)\n    \
             anything.weave(1)\n    anything.weave(1, 2)\n    plugins.load('x').weave(1)\n    \
             words.weave(1)\n    os.path.weave(1)\n    getattr(anything, 'weave')\n    \
             print('we weave daily')  # weave\n",
        ),
        ("page.html", "<p>We weave.</p>\n<b>{{ loom.weave }}</b>\n"),
        ("mill.lua", "-- weave\nloom:weave(1)\n"),
        ("README.md", "Call `weave`.\n"),
    ]);
    let answer = callers(&project, "Loom.weave");
    assert_eq!(rows(&answer, "edge/line"), ["4"]);
    assert_eq!(
        possible(&answer),
        [
            "mill.lua 2 unread-language",
            "mill.py 11 string",
            "mill.py 6 unknown-receiver",
            "mill.py 8 library-value",
            "page.html 2 template",
        ]
    );
    assert_eq!(answer["possible"][1]["source"], "anything.weave(1)");
    assert_eq!(
        possible(&project.call("impact", json!({"ids": ["Loom.weave"], "budget": 2000}))),
        possible(&answer)
    );
}

#[test]
fn what_a_library_puts_in_a_class_may_hold_any_type() {
    let models = "import orm\nclass Mill:\n    def halt(self): ...\nclass Loom:\n    mill = orm.Link('Mill')\n\
                  def stop(loom: Loom):\n    loom.mill.halt()\n";
    let project = Project::new([("models.py", models)]);
    let text = project.stdout(&["callers", "halt"]);
    assert!(text.contains("models.py:7 stop [library-value]: loom.mill.halt()"), "{text}");
    assert!(!text.contains("direction") && !text.contains("no other line can"), "{text}");
}

#[test]
fn a_call_through_a_librarys_type_or_a_shape_may_reach_a_subtype() {
    let project = Project::new([
        (
            "Spin.java",
            "class Spin implements Runnable { public void run() {} }\nclass Walk { void run() {} }\n",
        ),
        ("Pool.java", "class Pool {\n  void start(Runnable task) { task.run(); }\n}\n"),
        (
            "dye.ts",
            "interface Dye { soak(): void }\nexport class Woad { soak() {} }\nexport const use = (dye: Dye) => dye.soak();\n",
        ),
    ]);
    assert_eq!(possible(&callers(&project, "Spin.run")), ["Pool.java 2 dispatch"]);
    assert_eq!(possible(&callers(&project, "Walk.run")), [""; 0]);
    assert_eq!(possible(&callers(&project, "Woad.soak")), ["dye.ts 3 dispatch"]);
}

#[test]
fn a_name_from_a_module_that_was_not_found_or_from_nowhere_is_possible() {
    let project = Project::new([
        ("lib/yarn.js", "export function twist() {}\n"),
        ("a.js", "import { twist } from '~odd/lib/yarn';\ntwist();\n"),
        ("b.js", "import { twist } from 'ropes';\ntwist();\n"),
        ("c.js", "twist();\n"),
        (
            "d.js",
            "export function f(store, twist) {\n  twist();\n}\nexport function g(store) {\n  const { twist } = store;\n  twist();\n}\n",
        ),
    ]);
    assert_eq!(
        possible(&callers(&project, "lib/yarn.js:twist")),
        [
            "a.js 2 unknown-module",
            "c.js 1 unknown-name",
            "d.js 5 unknown-receiver",
            "d.js 6 unknown-receiver"
        ]
    );
}

#[test]
fn what_a_standard_module_makes_is_of_its_own_type_unless_it_is_generic() {
    let source = "package mill\nimport (\"net/url\"; \"slices\")\ntype Feed struct{ Scheme string }\n\
                  func a() { u, _ := url.Parse(\"x\"); _ = u.Scheme }\nfunc b(all Unknown) { _ = slices.Odd(all).Scheme }\n";
    let project = Project::new([("go.mod", "module mill\n"), ("mill.go", source)]);
    assert_eq!(possible(&callers(&project, "Feed.Scheme")), ["mill.go 5 library-value"]);
}

#[test]
fn code_that_no_front_end_understood_is_possible() {
    let source = "pub fn card() {}\nmacro_rules! twice {\n    () => { $crate::card(); };\n}\n";
    let project =
        Project::new([("Cargo.toml", "[package]\nname = 'wool'"), ("src/lib.rs", source)]);
    assert_eq!(possible(&callers(&project, "card")), ["src/lib.rs 3 unread-code"]);
}

#[test]
fn with_nothing_possible_the_answer_says_so_and_gives_no_false_reason() {
    let source =
        "import jobs\ndef idle():\n    busy()\ndef busy(): ...\n@jobs.nightly\ndef swept(): ...\n";
    let project = Project::new([("app.py", source)]);
    let text = project.stdout(&["callers", "idle"]);
    assert!(
        text.starts_with(
            "0 callers of idle (app.py:2)\nno other line can be a use\nnext:\n  every mention:"
        ),
        "{text}"
    );
    assert!(
        project.stdout(&["callers", "swept"]).contains("a framework or the language may call it")
    );

    project.write("huge.py", "idle()\n".repeat(1_300_000));
    let text = project.stdout(&["callers", "idle"]);
    assert!(text.contains("being skipped: huge.py") && !text.contains("no other line"), "{text}");
}

#[test]
fn the_likeliest_lines_are_shown_and_a_sign_pages_the_rest() {
    let calls: String = (0..90).map(|number| format!("    thing{number}.weave()\n")).collect();
    let source =
        format!("class Loom:\n    def weave(self): ...\ndef run(loom):\n{calls}    loom.weave()\n");
    let project = Project::new([("mill.py", source)]);
    let mut answer = callers(&project, "weave");
    assert_eq!(
        (&answer["possible_total"], &answer["possible"][0]["source"]),
        (&json!(91), &json!("loom.weave()"))
    );
    let mut seen = answer["possible"].as_array().unwrap().len();
    assert!(seen < 20);
    answer = follow(&project, &answer["hints"][0]);
    loop {
        seen += answer["results"].as_array().unwrap().len();
        let Some(next) = answer.get("next") else { break };
        answer = follow(&project, next);
    }
    assert_eq!(seen, 91);
    let whole = project.call("callers", json!({"ids": ["weave"], "budget": 100_000}));
    assert_eq!(possible(&whole).len(), 91);
}

#[test]
fn every_call_of_one_caller_is_listed_and_the_path_of_an_import_is_no_use() {
    let calls = "  twist();\n".repeat(40);
    let caller =
        format!("import {{ twist }} from './twist';\nexport function run() {{\n{calls}}}\n");
    let project =
        Project::new([("twist.js", "export function twist() {}\n".to_owned()), ("run.js", caller)]);
    let answer = callers(&project, "twist.js:twist");
    assert_eq!(answer["results"][0]["also_at"].as_array().unwrap().len(), 39);
    assert_eq!(possible(&answer), [""; 0]);
}

#[test]
fn a_name_that_is_no_symbol_gets_its_lines() {
    let project = Project::new([
        ("ledger.cob", "       CALL 'ROLL-UP'.\n       ROLL-UPS.\n"),
        ("a.py", "import zlib\nzlib.crc32(b'')\n"),
    ]);
    assert_eq!(possible(&callers(&project, "ROLL-UP")), ["ledger.cob 1 unread-language"]);
    assert_eq!(
        possible(&project.call("impact", json!({"ids": ["zlib.crc32"]}))),
        ["a.py 2 no-symbol"]
    );
    assert_eq!(callers(&project, "nowhere")["error"]["code"], "not-found");
}

#[test]
fn possible_lines_follow_edits_and_line_ends() {
    let project = Project::new([
        ("a.py", "class A:\n    def go(self): ...\n"),
        ("b.py", "def f(x):\n    x.go()\n"),
    ]);
    assert_eq!(possible(&callers(&project, "go")), ["b.py 2 unknown-receiver"]);
    project.write("b.py", "\u{feff}def f(x):  # go()\r\n    pass  # x.go()\r\n    x.go()\r\n");
    assert_eq!(possible(&callers(&project, "go")), ["b.py 3 unknown-receiver"]);
    project.write("b.py", "from a import A\ndef f(x: A):\n    x.go()\n");
    assert_eq!(possible(&callers(&project, "go")), [""; 0]);
}

#[test]
fn an_overload_that_fits_as_well_as_the_chosen_one_is_a_possible_callee() {
    let source = "import lib.*;
class Kiln {
  void load(Tray tray) {}
  void load(Crate crate) {}
  void work() { load(Yard.next()); }
}";
    let project = Project::new([("Kiln.java", source)]);
    let shown = |line| project.stdout(&["callers", &format!("Kiln.java:{line}")]);
    assert!(shown(3).contains("Kiln.work") && !shown(3).contains("[indirect]"), "{}", shown(3));
    assert!(shown(4).contains("Kiln.work [indirect]"), "{}", shown(4));
}

#[test]
fn a_default_does_not_rule_out_what_a_caller_may_pass() {
    let source = "class Quiet:
    def ring(self): ...
class Loud:
    def ring(self): ...
class Door:
    def __init__(self, bell=None):
        self.bell = bell or Quiet()
    def open(self):
        self.bell.ring()
";
    let shown = Project::new([("door.py", source)]).stdout(&["callers", "Loud.ring"]);
    assert!(shown.contains("Door.open [unknown-receiver]"), "{shown}");
}

#[test]
fn an_assignment_may_call_a_ruby_setter() {
    let source = "class Kiln\n  def heat=(value); end\nend\ndef work(it)\n  it.heat = 1\nend\n";
    let shown = Project::new([("kiln.rb", source)]).stdout(&["callers", "kiln.rb:2"]);
    assert!(shown.contains("it.heat = 1"), "{shown}");
}

#[test]
fn a_call_of_what_kotlin_expects_may_reach_each_actual() {
    let common = "package kiln\nexpect fun heat(): Int\nfun work() = heat()\n";
    let jvm = "package kiln\nactual fun heat(): Int = 1\n";
    let project = Project::new([("commonMain/A.kt", common), ("jvmMain/B.kt", jvm)]);
    for declared in ["commonMain/A.kt:2", "jvmMain/B.kt:2"] {
        let shown = project.stdout(&["callers", declared]);
        assert!(shown.contains("fun work() = heat()"), "{shown}");
    }
}

#[test]
fn a_ruby_method_that_no_library_has_may_be_called_on_any_result() {
    let source =
        "class Pot\n  def glaze; end\nend\ndef find(it) = it ? it.first : ''\nfind(1).glaze\n";
    let shown = Project::new([("pot.rb", source)]).stdout(&["callers", "Pot.glaze"]);
    assert!(shown.contains("find(1).glaze"), "{shown}");
}

#[test]
fn a_function_that_is_stored_in_a_parameter_may_be_called_from_anywhere() {
    let project = Project::new([
        ("a.js", "module.exports = (proto) => {\n  proto.weave = function () {};\n};\n"),
        ("b.js", "module.exports = (proto) => proto.weave();\n"),
    ]);
    assert_eq!(possible(&callers(&project, "weave")), ["b.js 1 unknown-receiver"]);
}

#[test]
fn a_block_at_rubys_top_level_may_call_any_method() {
    let project = Project::new([
        ("loom.rb", "module Loom\n  def weave(yarn); end\nend\n"),
        ("loom_spec.rb", "describe Loom do\n  it('works') { weave(1) }\nend\n"),
    ]);
    assert_eq!(possible(&callers(&project, "weave")), ["loom_spec.rb 2 unknown-name"]);
}

#[test]
fn a_library_type_may_stand_for_a_literal_or_for_a_subclass_with_more_methods() {
    let typed = "import { z } from 'zod';\nconst schema = z.any().transform(() => ({ weave() {} }));\n\
        class Spider { spin() {} }\nfunction run(it: z.infer<typeof schema>) { it.weave(); it.spin(); }\n";
    let untyped = "<?php\nclass Yarns extends Doctrine\\Bundle\\ServiceEntityRepository { function dyed() {} }\n\
        function run(Doctrine\\ORM\\EntityManager $rows) { $rows->getRepository(Yarn::class)->dyed(); }\n";
    let project = Project::new([("a.ts", typed), ("a.php", untyped)]);
    assert_eq!(possible(&callers(&project, "weave")), ["a.ts 4 dispatch"]);
    assert_eq!(possible(&callers(&project, "spin")), [""; 0]);
    assert_eq!(possible(&callers(&project, "dyed")), ["a.php 3 dispatch"]);
}

#[test]
fn a_directive_in_a_blade_view_may_call_a_method() {
    let project = Project::new([
        ("Loom.php", "<?php\nclass Loom { function weave($yarn) {} }\n"),
        ("views/loom.blade.php", "<p>We weave.</p>\n<a wire:click=\"weave(1)\">{{ $go }}</a>\n"),
    ]);
    assert_eq!(possible(&callers(&project, "weave")), ["views/loom.blade.php 2 template"]);
}

#[test]
fn what_a_component_exposes_may_be_called_on_its_instance() {
    let user = "import Loom from './Loom.vue';\n\
        export const run = (it: InstanceType<typeof Loom>) => it.weave();\n";
    let project = Project::new([
        ("Loom.vue", "<script setup>\ndefineExpose({ weave: () => 1 })\n</script>\n"),
        ("run.ts", user),
    ]);
    assert_eq!(possible(&callers(&project, "weave")), ["run.ts 2 unknown-receiver"]);
}
