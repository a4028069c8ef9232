//! `uses`, and the symbols that have none.

use serde_json::{Value, json};

use super::possible::possible;
use super::rows;
use crate::support::Project;

fn uses(project: &Project, name: &str) -> Value {
    project.call("uses", json!({"name": name}))
}

#[test]
fn a_rename_lists_imports_exports_calls_and_then_mocks_strings_and_configuration() {
    let project = Project::new([
        ("wool.ts", "export function spin() {\n  return spin;\n}\n"),
        ("index.ts", "export { spin } from './wool';\n"),
        ("mill.ts", "import {\n  spin,\n} from './index';\n// spin it\nspin();\n"),
        ("alias.ts", "import { spin as turn } from './wool';\nturn();\n"),
        ("other.ts", "export const top = (spin: number) => spin;\n"),
        (
            "mill.test.ts",
            "vi.mock('./wool', () => ({ spin: vi.fn() }));\nvi.spyOn(wool, 'spin');\n",
        ),
        ("tasks.yaml", "daily: spin\n"),
    ]);
    let answer = uses(&project, "spin");
    assert_eq!(
        rows(&answer, "file line kind"),
        [
            "wool.ts 1 declaration",
            "wool.ts 2 reference",
            "alias.ts 1 import",
            "index.ts 1 export",
            "mill.ts 2 import",
            "mill.ts 5 call"
        ]
    );
    assert_eq!(
        possible(&answer),
        ["mill.test.ts 1 key", "mill.test.ts 2 string", "tasks.yaml 1 configuration"]
    );
    assert_eq!(answer["remarks"], 1);
    let outside_tests = project.call("uses", json!({"name": "spin", "filter": {"test": false}}));
    assert_eq!(possible(&outside_tests), ["tasks.yaml 1 configuration"]);
}

#[test]
fn a_method_is_renamed_with_its_overrides_and_a_type_with_its_constructors() {
    let project = Project::new([
        ("Fibre.java", "interface Fibre {\n  int length();\n}\n"),
        (
            "Flax.java",
            "class Flax\n    implements Fibre {\n  Flax() {}\n  public int length() { return 1; }\n}\n",
        ),
        (
            "Mill.java",
            "class Mill {\n  int a(Fibre f) { return f.length(); }\n  int b() { return new Flax().length(); }\n  int c(String s) { return s.length(); }\n}\n",
        ),
    ]);
    assert_eq!(
        rows(&uses(&project, "Fibre.length"), "file line kind"),
        [
            "Fibre.java 2 declaration",
            "Flax.java 4 override",
            "Mill.java 2 call",
            "Mill.java 3 call"
        ]
    );
    assert_eq!(uses(&project, "length")["total"], 4);
    assert_eq!(
        rows(&uses(&project, "Flax"), "file line"),
        ["Flax.java 1", "Flax.java 3", "Mill.java 3"]
    );
    assert_eq!(
        rows(&uses(&project, "Fibre"), "file line"),
        ["Fibre.java 1", "Flax.java 2", "Mill.java 2"]
    );
}

#[test]
fn a_field_is_used_by_its_keys_and_a_variable_by_its_assignments() {
    let project = Project::new([
        ("go.mod", "module mill\n"),
        (
            "mill.go",
            "package mill\ntype Bolt struct{ Width int }\ntype Door struct{ Width int }\nvar a = Bolt{Width: 1}\nvar b = Door{Width: 2}\n",
        ),
        ("count.py", "bolts = 0\ndef reset():\n    global bolts\n    bolts = 0\n"),
    ]);
    let answer = uses(&project, "Bolt.Width");
    assert_eq!(
        (rows(&answer, "line"), possible(&answer)),
        (vec!["2".to_owned(), "4".to_owned()], vec![])
    );
    assert_eq!(rows(&uses(&project, "bolts"), "line"), ["1", "3", "4"]);
}

#[test]
fn a_closing_tag_is_renamed_with_its_element_and_calls_nothing() {
    let page =
        "export const Card = () => null;\nexport const Page = () => (\n  <Card>\n  </Card>\n);\n";
    let project = Project::new([("page.tsx", page)]);
    assert_eq!(rows(&uses(&project, "Card"), "line"), ["1", "3", "4"]);
    assert_eq!(project.call("callers", json!({"ids": ["Card"]}))["possible_total"], 0);
}

#[test]
fn a_word_in_another_letter_case_is_not_the_symbol() {
    let project = Project::new([
        ("app.py", "import os\nloom_url = os.environ['LOOM_URL']\n"),
        ("run.sh", "export LOOM_URL=x\n"),
    ]);
    let answer = uses(&project, "LOOM_URL");
    assert_eq!(answer["subjects"][0]["kind"], "setting");
    assert_eq!(rows(&answer, "file line"), ["app.py 2"]);
    assert_eq!(possible(&answer), ["run.sh 1 configuration"]);
    let empty = uses(&project, " ");
    assert_eq!(
        (&empty["error"]["code"], &empty["hints"][0]["template"]),
        (&json!("missing-parameter"), &json!("read-guide"))
    );
}

#[test]
fn a_symbol_is_unused_only_if_no_line_and_no_framework_can_use_it() {
    let project = Project::new([
        (
            "app.py",
            "import web\ndef dead():\n    dead()\ndef called(): ...\ndef imported(): ...\ndef in_config(): ...\n\
             @web.task\ndef decorated(): ...\nclass View(web.View):\n    def dispatch(self): ...\n\
             class Loom:\n    def __len__(self): ...\n    def maybe(self): ...\n    def idle(self): ...\n\
             def main(x):\n    called(); Loom(); View(); x.maybe()\n",
        ),
        ("__init__.py", "from app import imported\n"),
        ("go.mod", "module mill\n"),
        (
            "wire.go",
            "package main\ntype base struct{}\ntype Bolt struct {\n\tbase\n\tWidth int `json:\"w\"`\n\tspare int\n}\nfunc main() { _ = Bolt{} }\n",
        ),
        ("cron.toml", "job = \"app.in_config\"\n"),
        ("test_app.py", "def test_nothing(): ...\n"),
    ]);
    let find = |used| {
        rows(&project.call("find", json!({"kind": "symbol", "filter": {"used": used}})), "name")
    };
    assert_eq!(find(false), ["dead", "idle", "spare"]);
    assert!(find(true).contains(&"maybe".to_owned()));
    let misplaced = project.call("find", json!({"kind": "route", "filter": {"used": false}}));
    assert_eq!(misplaced["error"]["message"], "'used' is a filter of find symbol");
}
