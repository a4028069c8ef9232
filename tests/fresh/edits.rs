//! Each kind of change is seen by the very next query.

use std::fs::File;

use super::*;

#[test]
fn an_edit_that_keeps_size_and_time_stamp_is_seen() {
    checked_and_watched(two_files, |project, workspace| {
        let path = project.root().join("checkout.py");
        let modified = fs::metadata(&path).unwrap().modified().unwrap();
        for name in ["checkou1", "checkou2", "checkou3"] {
            project.write("checkout.py", CHECKOUT.replace("checkout", name));
            File::options().write(true).open(&path).unwrap().set_modified(modified).unwrap();
            assert_eq!(callers(workspace, "total"), [format!("checkout.py:{name}")]);
        }
    });
}

#[test]
fn renames_and_deletions_are_seen() {
    checked_and_watched(two_files, |project, workspace| {
        rename(project, "checkout.py", "shop/pay.py");
        assert_eq!(callers(workspace, "total"), ["shop/pay.py:checkout"]);
        rename(project, "shop", "store/front");
        assert_eq!(callers(workspace, "total"), ["store/front/pay.py:checkout"]);
        project.write("store/front/pay.py", CHECKOUT.replace("checkout", "pay"));
        assert_eq!(callers(workspace, "total"), ["store/front/pay.py:pay"]);
        remove(project, "store");
        assert_eq!(callers(workspace, "total"), [""; 0]);
    });
}

#[test]
fn a_folder_that_is_replaced_is_still_followed() {
    let make = || Project::new([("prices.py", PRICES), ("app/deep/checkout.py", CHECKOUT)]);
    checked_and_watched(make, |project, workspace| {
        remove(project, "app");
        for name in ["first", "second", "third"] {
            project.write("app/deep/checkout.py", CHECKOUT.replace("checkout", name));
            assert_eq!(callers(workspace, "total"), [format!("app/deep/checkout.py:{name}")]);
        }
    });
}

#[test]
fn a_reverted_edit_leaves_no_trace() {
    checked_and_watched(two_files, |project, workspace| {
        let before = everything(workspace);
        project.write("prices.py", PRICES.replace("total", "subtotal"));
        assert_eq!(callers(workspace, "subtotal"), [""; 0]);
        project.write("prices.py", PRICES);
        assert_eq!(everything(workspace), before);
    });
}

#[test]
fn a_new_file_satisfies_an_import_that_failed() {
    checked_and_watched(
        || Project::new([("checkout.py", CHECKOUT)]),
        |project, workspace| {
            project.write("prices.py", PRICES);
            assert_eq!(callers(workspace, "total"), ["checkout.py:checkout"]);
        },
    );
}

#[test]
fn a_changed_path_alias_moves_a_call() {
    let alias = |to| format!(r#"{{"compilerOptions": {{"paths": {{"@/*": ["./{to}/*"]}}}}}}"#);
    let make = || {
        Project::new([
            ("tsconfig.json", alias("old").as_str()),
            ("old/tax.ts", "export function rate() {}"),
            ("new/tax.ts", "export function rate() {}"),
            ("app.ts", "import { rate } from '@/tax'\nfunction main() { rate() }"),
        ])
    };
    checked_and_watched(make, |project, workspace| {
        assert_eq!(callers(workspace, "old/tax.ts:1"), ["app.ts:main"]);
        project.write("tsconfig.json", alias("new"));
        assert_eq!(callers(workspace, "old/tax.ts:1"), [""; 0]);
        assert_eq!(callers(workspace, "new/tax.ts:1"), ["app.ts:main"]);
    });
}

#[test]
fn changed_ignore_rules_hide_and_reveal_files_below_them() {
    let make = || Project::new([("prices.py", PRICES), ("a/b/checkout.py", CHECKOUT)]);
    checked_and_watched(make, |project, workspace| {
        for (path, rules, visible) in [
            (".gitignore", "check*.py", false),
            ("a/.gitignore", "!checkout.py", true),
            ("a/.gitignore", "/b/", false),
            ("a/.gitignore", "!checkout.py", true),
            ("roadsign.toml", "exclude = ['b']", false),
            ("roadsign.toml", "", true),
        ] {
            project.write(path, rules);
            assert_eq!(callers(workspace, "total").len(), usize::from(visible), "{path}: {rules}");
        }
    });
}

#[test]
fn a_mistake_in_the_settings_is_an_error_until_it_is_mended() {
    checked_and_watched(two_files, |project, workspace| {
        project.write("roadsign.toml", "\nexclude = 3");
        project.write("checkout.py", CHECKOUT.replace("checkout", "pay"));
        assert!(workspace.prepare(&()).unwrap_err().to_string().contains("roadsign.toml:2"));
        remove(project, "roadsign.toml");
        assert_eq!(callers(workspace, "total"), ["checkout.py:pay"]);
    });
}

#[test]
fn files_whose_keys_collide_get_the_ids_of_a_fresh_index() {
    let [first, second] = ["m14386.py", "m18303.py"];
    let key = |path| roadsign::model::FileKey::assign([path]);
    assert_eq!(key(first), key(second));
    let user = format!("from {} import total\ntotal([])\n", second.trim_end_matches(".py"));
    checked_and_watched(
        || Project::new([(second, PRICES), ("user.py", &user)]),
        |project, workspace| {
            project.write(first, "def other(): pass\n");
            assert_equals_fresh(project, workspace, "the later path moves on");
            remove(project, first);
            assert_equals_fresh(project, workspace, "and moves back");
        },
    );
}

#[test]
fn an_edit_links_only_the_files_that_read_what_changed() {
    let project = two_files();
    let prices = |body| format!("{PRICES}\ndef unused():\n    {body}\n");
    project.write("prices.py", prices("pass"));
    project.write("apart.py", "def apart(): pass\n");
    let index = open_index(&project, Default::default());
    let work = || index.refresh(&()).map(|done| (done.changed, done.relinked)).unwrap();
    assert_eq!(work(), (3, 3));

    project.write("prices.py", prices("pass"));
    assert!(index.is_fresh().unwrap());
    assert_eq!(work(), (0, 0), "the same bytes again");
    project.write("prices.py", prices("print(1)"));
    assert!(!index.is_fresh().unwrap());
    assert_eq!(work(), (1, 1), "a body that nobody reads");
    project.write("prices.py", format!("def first(): pass\n\n{}", prices("print(1)")));
    assert_eq!(work(), (1, 1), "a name that nobody asks for, above those that are read");
    project.write("prices.py", prices("pass").replace("total", "sum_up"));
    assert_eq!(work(), (1, 2), "a name that another file imports");
}

#[test]
fn a_new_class_beside_a_published_one_links_none_of_its_users_again() {
    let kiln = "module Shop\n  class Kiln\n    def self.fire; end\n  end\nend\n";
    let project = Project::new([("kiln.rb", kiln), ("work.rb", "Shop::Kiln.cool\n")]);
    let index = open_index(&project, Default::default());
    let relinked = || index.refresh(&()).unwrap().relinked;
    assert_eq!(relinked(), 2);
    project.write("kiln.rb", format!("{kiln}class Other; end\n"));
    assert_eq!(relinked(), 1, "a name that nobody asks for");
    project.write("kiln.rb", format!("{kiln}class Other\n  class ::Shop::Kiln\n  end\nend\n"));
    assert_eq!(relinked(), 2, "another part of the class, in another item");
}

#[test]
fn no_refresh_answers_from_the_index_as_it_is() {
    let project = two_files();
    project.stdout(&["index"]);
    project.write("late.py", "def latecomer(): pass\n");
    assert!(!project.stdout(&["--no-refresh", "resolve", "latecomer"]).contains("late.py"));
    assert!(project.stdout(&["resolve", "latecomer"]).contains("late.py"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_server_watches_and_survives_the_loss_of_its_index_folder() {
    let project = two_files();
    let index = open_index(&project, roadsign_index::Options { watch: true, ..Default::default() });
    index.refresh(&()).unwrap();
    assert!(index.is_watching());
    remove(&project, ".roadsign");
    assert!(index.refresh(&()).unwrap().built);
    project.write("late.py", "");
    assert_eq!(index.refresh(&()).unwrap().changed, 1);
    assert!(index.is_watching());
}

fn paths_of(workspace: &roadsign::Workspace, kind: &str) -> Vec<String> {
    let answer = workspace.call("find", &json!({"kind": kind})).to_json();
    let results = answer["results"].as_array().unwrap().iter();
    results.map(|it| it["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_request_follows_edits_to_files_that_do_not_send_it() {
    let files = || {
        Project::new([
            ("paths.py", "def orders(): return '/orders'\n"),
            (
                "http_client.py",
                "import requests\ndef fetch(path): requests.get('http://api' + path)\n",
            ),
            (
                "pages.py",
                "import http_client, paths\ndef show(): http_client.fetch(paths.orders())\n",
            ),
            ("other.py", "import http_client\ndef idle(): pass\n"),
        ])
    };
    checked_and_watched(files, |project, workspace| {
        let sent = || paths_of(workspace, "client");
        assert_eq!(sent(), ["/orders"]);
        project.write("paths.py", "def orders(): return '/carts'\n");
        assert_eq!(sent(), ["/carts"]);
        project.write("other.py", "import http_client\ndef idle(): http_client.fetch('/ping')\n");
        assert_eq!(sent(), ["/ping", "/carts"]);
    });
}

#[test]
fn a_route_in_yaml_follows_its_file_and_its_controller() {
    let routes = |path| format!("home: {{ path: {path}, controller: 'App\\Pages::home' }}\n");
    let pages =
        |method| format!("<?php\nnamespace App;\nclass Pages {{ function {method}() {{}} }}\n");
    let files =
        || Project::new([("config/routes.yaml", routes("/a").as_str()), ("src/A.php", "<?php")]);
    checked_and_watched(files, |project, workspace| {
        let served = || paths_of(workspace, "route");
        assert_eq!(served(), [""; 0]);
        project.write("src/Pages.php", pages("home"));
        assert_eq!(served(), ["/a"]);
        project.write("config/routes.yaml", routes("/b"));
        assert_eq!(served(), ["/b"]);
        project.write("src/Pages.php", pages("away"));
        assert_eq!(served(), [""; 0]);
    });
}

#[test]
fn a_file_joins_and_leaves_a_package_that_is_imported_whole() {
    let user = "package main\nimport (\n\"net/http\"\n\"shop/stock\"\n)\nfunc main() { http.Get(stock.Url) }\n";
    let files = || {
        Project::new([
            ("go.mod", "module shop\n"),
            ("main.go", user),
            ("other.go", "package main\nimport \"shop/stock\"\nfunc other() { stock.Count() }\n"),
            ("stock/stock.go", "package stock\nconst Url = \"http://stock/items\"\n"),
        ])
    };
    checked_and_watched(files, |project, workspace| {
        for (path, text) in [
            ("stock/a.go", "package stock\n"),
            ("stock/count.go", "package stock\nfunc Count() {}\n"),
            ("stock/a.go", "package goods\n"),
            ("stock/a.go", ""),
            ("stock/count.go", ""),
            ("stock/stock.go", ""),
        ] {
            if text.is_empty() {
                remove(project, path)
            } else {
                project.write(path, text)
            }
            assert_equals_fresh(project, workspace, path);
        }
    });
    let project = files();
    let index = open_index(&project, Default::default());
    index.refresh(&()).unwrap();
    project.write("stock/a.go", "package stock\n");
    assert_eq!(index.refresh(&()).unwrap().relinked, 2, "the file and one neighbour");
}
