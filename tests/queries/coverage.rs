//! What was not read is named wherever it bears on the answer.

use serde_json::json;

use crate::support::Project;

fn mixed() -> Project {
    Project::new([
        ("till/Till.csproj", "<Project Sdk=\"Microsoft.NET.Sdk.Web\"/>"),
        ("till/Till.cbl", "       DISPLAY 'HI'.\n"),
        ("till/comics.cbl", "<?xml version=\"1.0\"?>\n<ReadingList/>\n"),
        ("site/requirements.txt", "cherrypy\n"),
        (
            "site/app.py",
            "import cherrypy, requests\ndef pay(base):\n    requests.post(base + '/pay')\n",
        ),
        ("site/tests/test_app.py", "import falcon\n"),
    ])
}

#[test]
fn unread_languages_and_libraries_without_rules_are_named() {
    let project = mixed();
    for command in
        [&["overview"][..], &["check"], &["status"], &["find", "route"], &["trace", "pay"]]
    {
        let text = project.stdout(command);
        assert!(
            text.contains("COBOL (1 file") && text.contains("cherrypy (1 file in site)"),
            "{command:?}: {text}"
        );
        assert!(!text.contains("falcon"), "{text}");
    }
    let coverage = &project.call("overview", json!({}))["coverage"];
    assert_eq!(coverage["senders"], json!({"total": 1, "linked": 0, "external": 0}));
    let text = project.stdout(&["find", "route", "--service", "site"]);
    assert!(text.contains("cherrypy") && !text.contains("COBOL"), "{text}");
}

#[test]
fn a_gap_closes_when_the_file_goes_or_the_library_gets_a_rule() {
    let project = mixed();
    assert!(project.call("find", json!({"kind": "route"}))["coverage"].is_object());
    std::fs::remove_file(project.root().join("till/Till.cbl")).unwrap();
    let rule = "[[framework]]\nname = 'cherrypy'\nlanguage = 'python'\n\
                rules = [{ call = 'cherrypy.route', is = 'route', path = '$0' }]\n";
    project.write("roadsign.toml", rule);
    assert!(project.call("find", json!({"kind": "route"})).get("coverage").is_none());
}
