//! Links that rest on what other files register, build or use follow an edit of those files.

use super::*;

const FILES: [(&str, &str); 5] = [
    (
        "bus.js",
        "export class Bus {\n  all = [];\n  subscribe(f) { this.all.push(f); }\n  fire() { this.all.forEach((f) => f()); }\n}\n",
    ),
    (
        "setup.js",
        "import { Bus } from './bus.js';\nfunction first() {}\nfunction second() {}\nexport function setUp() {\n  new Bus().subscribe(first);\n}\n",
    ),
    ("documents.js", "export const BOOKS = gql`{ books }`;\n"),
    (
        "page.js",
        "import { BOOKS } from './documents.js';\nexport function show(ask) {\n  ask(BOOKS);\n}\n",
    ),
    ("schema.js", "export default { Query: { books() {}, discs() {} } };\n"),
];

#[test]
fn callbacks_and_documents_follow_edits() {
    checked_and_watched(
        || Project::new(FILES),
        |project, workspace| {
            assert_eq!(callers(workspace, "first"), ["bus.js:fire"]);
            project.write("setup.js", FILES[1].1.replace("(first)", "(second)"));
            assert_eq!(callers(workspace, "first"), [""; 0]);
            assert_eq!(callers(workspace, "second"), ["bus.js:fire"]);
            project.write("page.js", FILES[3].1.replace("  ask", "\n\n  ask"));
            assert_equals_fresh(project, workspace, "a use that moved");
            project.write("documents.js", FILES[2].1.replace("books", "discs"));
            assert_equals_fresh(project, workspace, "a document that changed");
        },
    );
}

#[test]
fn generated_names_manifests_and_receivers_follow_edits() {
    let page =
        "import * as made from './made';\nexport function show() {\n  made.useBooksQuery();\n}\n";
    let ovens = "class Oven:\n  def bake(self): ...\nclass Gas(Oven):\n  def bake(self): ...\n\
        class Wood(Oven): ...\ndef oven() -> Wood: ...\n";
    let files = [
        FILES[4],
        ("books.graphql", "query Books { books }\n"),
        ("page.js", page),
        ("package.json", "{}"),
        ("pages/api/hats.js", "export default function hats() {}\n"),
        ("ovens.py", ovens),
        ("use.py", "from ovens import oven\ndef heat(): oven().bake()\n"),
    ];
    checked_and_watched(
        || Project::new(files),
        |project, workspace| {
            assert_eq!(callers(workspace, "Gas.bake"), [""; 0]);
            project.write("ovens.py", ovens.replace("-> Wood", "-> Oven"));
            assert_eq!(callers(workspace, "Gas.bake"), ["use.py:heat"]);
            for (path, text) in [
                ("books.graphql", "\nquery Books { discs }\n"),
                ("page.js", &page.replace("useBooks", "useOther")),
                ("package.json", r#"{"dependencies": {"next": "15"}}"#),
                ("books.graphql", "type Book { id: ID }\n"),
            ] {
                project.write(path, text);
                assert_equals_fresh(project, workspace, path);
            }
        },
    );
}
