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
