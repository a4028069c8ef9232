//! What is reached by name, and not by an import, follows an edit at either end.

use super::*;

const POTS: &str = "class Pot:\n    def weigh(self): ...\nclass Lid:\n    def weigh(self): ...\n";

#[test]
fn a_template_follows_its_view() {
    let view =
        |class| format!("from pots import *\ndef show():\n    render('a.html', it={class}())\n");
    let make = || Project::new([("pots.py", POTS), ("templates/a.html", "<p></p>")]);
    checked_and_watched(make, |project, workspace| {
        project.write("templates/a.html", "\u{feff}<p>\r\n{{ it.weigh() }}</p>\r\n");
        assert_eq!(callers(workspace, "Pot.weigh"), [""; 0]);
        project.write("views.py", view("Pot"));
        assert_eq!(callers(workspace, "Pot.weigh"), ["templates/a.html:a.html"]);
        project.write("views.py", view("Lid"));
        assert_eq!(callers(workspace, "Pot.weigh"), [""; 0]);
        assert_eq!(callers(workspace, "Lid.weigh"), ["templates/a.html:a.html"]);
        project.write("templates/a.html", "<p></p>");
        assert_eq!(callers(workspace, "Lid.weigh"), [""; 0]);
    });
}

#[test]
fn an_import_follows_a_base_of_any_name() {
    let base = |to| format!(r#"{{"compilerOptions": {{"paths": {{"@pot": ["{to}"]}}}}}}"#);
    let make = || {
        Project::new([
            ("tsconfig.json", r#"{"extends": "./shared"}"#),
            ("pot.ts", "export function weigh() {}"),
            ("shop.ts", "import { weigh } from '@pot';\nfunction sell() { weigh() }"),
        ])
    };
    checked_and_watched(make, |project, workspace| {
        project.write("shared.json", base("./pot"));
        assert_eq!(callers(workspace, "weigh"), ["shop.ts:sell"]);
        project.write("shared.json", "{}");
        assert_eq!(callers(workspace, "weigh"), [""; 0]);
    });
}
