//! Ordinary files in any spelling give the same graph; hostile ones are refused by name.

use super::*;

/// The shop's graph after each file has gone through `respell`.
fn shop_respelled(respell: impl Fn(&str, String) -> Vec<u8>) -> String {
    let project = Project::copy_of("shop");
    for path in listing(&project) {
        let text = fs::read_to_string(project.root().join(&path)).unwrap();
        project.write(&path, respell(&path, text));
    }
    project.export()
}

#[test]
fn encodings_and_line_ends_leave_the_graph_as_it_is() {
    let utf16 = |text: String, bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let clean = shop_respelled(|_, text| text.into());
    assert!(
        clean == shop_respelled(|_, text| format!("\u{feff}{text}").into()),
        "a byte-order mark"
    );
    assert!(
        clean == shop_respelled(|_, text| utf16(text.replace('\n', "\r\n"), u16::to_le_bytes)),
        "UTF-16 LE"
    );
    assert!(clean == shop_respelled(|_, text| utf16(text, u16::to_be_bytes)), "UTF-16 BE");
    assert!(clean == shop_respelled(|_, text| text.replace('\n', "\r\n").into()), "CRLF");
    assert!(clean == shop_respelled(|_, text| text.replace('\n', "\r").into()), "CR");
}

#[test]
fn names_need_not_be_ascii_and_paths_may_have_spaces() {
    let project =
        Project::new([("mes données/größe.py", "def größe(): pass\ndef café(): größe()\n")]);
    let workspace = open(&project, Options::default());
    assert_eq!(callers(&workspace, "mes données/größe.py:1"), ["mes données/größe.py:café"]);
    assert!(workspace.call("search", &json!({"query": "CAFÉ"})).text().contains("def café()"));
}

#[test]
fn a_file_in_another_encoding_is_indexed_with_a_warning() {
    let project = Project::new([("a.py", b"def total(): pass\n# \x8d\x87\x8cv\ntotal()\n")]);
    let summary = project.stdout(&["index"]);
    assert!(summary.contains("a.py:2") && summary.contains("not UTF-8"), "{summary}");
    assert!(project.stdout(&["callers", "total"]).contains("a.py:3"));
}

#[test]
fn a_broken_manifest_is_a_warning_with_its_line() {
    let project = two_files();
    project.write("web/package.json", "{\n  \"name\": \"web\",\n  \"main\": ]\n}\n");
    assert!(project.stdout(&["index"]).contains("web/package.json:3"));
    assert!(project.stdout(&["callers", "total"]).contains("checkout.py"));
}

#[test]
fn folders_are_left_out_for_what_they_hold_and_never_for_a_name_that_source_can_have() {
    let kept = ["build/a.py", "env/a.py", "scripts/a.py", "target/a.py", "vendor/a.py"];
    let left_out =
        ["go/vendor/modules.txt", "node_modules/a/a.js", "out/CACHEDIR.TAG", "py/pyvenv.cfg"];
    let project = Project::new(kept.iter().chain(&left_out).map(|path| (path, "")));
    let reasons = [
        "go/vendor/: installed dependencies",
        "node_modules/: installed dependencies",
        "out/: a cache",
        "py/: installed dependencies",
    ];
    assert_eq!(listing(&project), [&kept[..], &reasons].concat());
    remove(&project, "py/pyvenv.cfg");
    project.write("py/a.py", "");
    assert!(listing(&project).contains(&"py/a.py".into()));
}

#[test]
fn a_file_past_a_limit_is_refused_by_name_and_the_rest_is_indexed() {
    let project = two_files();
    project.write("binary.py", b"\0\x01\x02\0\0\x03\xff\0");
    project.write("bundle.js", "function a(b){return c(b)};".repeat(200));
    project.write("deep.py", format!("x = {}1{}", "(\n".repeat(100_000), ")\n".repeat(100_000)));
    for path in ["line.js", "line.txt"] {
        fs::File::create(project.root().join(path)).unwrap().set_len(50_000_000).unwrap();
    }
    let listing = listing(&project);
    let expected = [
        "binary.py: binary",
        "bundle.js: minified",
        "checkout.py",
        "deep.py: nested",
        "line.js: larger than",
        "line.txt: larger than 1 MiB",
        "prices.py",
    ];
    assert_eq!(listing.len(), expected.len());
    assert!(
        listing.iter().zip(expected).all(|(line, start)| line.starts_with(start)),
        "{listing:#?}"
    );
    assert!(project.stdout(&["callers", "total"]).contains("checkout.py"));
}

#[test]
fn a_source_file_that_becomes_unreadable_leaves_the_graph() {
    checked_and_watched(two_files, |project, workspace| {
        project.write("prices.py", [0, 1, 0, 0, 2, 3]);
        assert_equals_fresh(project, workspace, "binary");
        project.write("prices.py", PRICES);
        assert_eq!(callers(workspace, "total"), ["checkout.py:checkout"]);
    });
}

#[test]
#[cfg(unix)]
fn links_and_fifos_are_neither_followed_nor_opened() {
    let project = two_files();
    project.write("../secret.py", "def secret(): pass\n");
    for (link, target) in [("loop", "."), ("out.py", "../secret.py"), ("up", "..")] {
        std::os::unix::fs::symlink(target, project.root().join(link)).unwrap();
    }
    let made = std::process::Command::new("mkfifo")
        .args([".gitignore", "pipe.py"])
        .current_dir(project.root())
        .status();
    assert!(made.unwrap().success());
    let link = "a symbolic link, which is not followed";
    let expected = format!(
        ".gitignore: not a regular file|checkout.py|loop: {link}|out.py: {link}|pipe.py: not a regular file|prices.py|up: {link}"
    );
    assert_eq!(listing(&project).join("|"), expected);

    let index = open_index(&project, Default::default());
    for path in ["out.py", "up/secret.py", "../secret.py", "pipe.py"] {
        assert!(index.read(&(), |snapshot| index.text(snapshot, path)).unwrap().is_err(), "{path}");
    }
}

#[test]
fn query_text_is_only_text() {
    let project = two_files();
    let workspace = open(&project, Options::default());
    for text in ["total'; DROP TABLE nodes; --", "name:total AND -(\"[* TO", "total%_\\"] {
        assert!(
            workspace.call("search", &json!({"query": text})).text().contains("prices.py"),
            "{text}"
        );
        assert_ne!(
            workspace.call("resolve", &json!({"identifier": text})).to_json()["status"],
            Value::Null
        );
    }
    assert_eq!(callers(&workspace, "total"), ["checkout.py:checkout"]);
}

#[test]
fn a_request_behind_too_many_wrappers_is_named_in_a_warning() {
    let wrappers = |first: &str| {
        let doubled =
            |n: usize| format!("def f{}(url):\n    f{n}(url); f{n}(url); f{n}(url)\n", n + 1);
        format!(
            "import requests\ndef f0(url): {first}\n{}",
            (0..9).map(doubled).collect::<String>()
        )
    };
    let (request, look_alike) = (wrappers("requests.get(url)"), wrappers("table().get(url)"));
    let project = Project::new([("request.py", request.as_str()), ("lookup.py", &look_alike)]);
    let update = open(&project, Options::default()).index(&()).unwrap();
    let warned = update.contents.warnings.iter().map(|it| (it.file.as_str(), it.line));
    assert_eq!(warned.collect::<Vec<_>>(), [("request.py", Some(2))]);
}
