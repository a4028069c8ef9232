//! Tables and settings follow edits of their models, schemas and configuration.

use super::*;

const FILES: [(&str, &str); 4] = [
    (
        "models.py",
        "from django.db import models\nclass Pot(models.Model):\n    class Meta:\n        db_table = 'pots'\n",
    ),
    (
        "views.py",
        "import os\nfrom models import Pot\ndef fire(db):\n    Pot().save()\n    db.run('select 1 from kilns', os.getenv('HEAT'))\n",
    ),
    ("schema.sql", "CREATE TABLE kilns (id int);\n"),
    (".env", "HEAT=900\n"),
];

#[test]
fn tables_and_settings_follow_edits() {
    checked_and_watched(
        || Project::new(FILES),
        |project, workspace| {
            let writers = |table| {
                workspace.call("neighbors", &json!({"ids": table, "direction": "in"})).text()
            };
            assert!(writers("table:pots").contains("fire") && writers("kilns").contains("fire"));
            project.write("models.py", FILES[0].1.replace("'pots'", "'jugs'"));
            assert!(writers("table:jugs").contains("fire"));
            assert_equals_fresh(project, workspace, "a renamed table");
            for (path, text) in FILES {
                project.write(path, format!("\n{text}"));
                assert_equals_fresh(project, workspace, "lines that moved");
            }
            std::fs::remove_file(project.root().join("schema.sql")).unwrap();
            assert_equals_fresh(project, workspace, "a schema that went");
            project.write("schema.sql", FILES[2].1);
            assert_equals_fresh(project, workspace, "a schema that came back");
        },
    );
}
