//! Whatever befalls the index, the next command gives the right answer.

use std::path::Path;
use std::process::Stdio;
use std::time::Instant;

use super::*;

fn database(project: &Project) -> PathBuf {
    let paths = fs::read_dir(index_folder(project)).unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == "db")).collect();
    assert_eq!(found.len(), 1, "{found:?}");
    found[0].clone()
}

fn edit_file(path: &Path, edit: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    edit(&mut bytes);
    fs::write(path, bytes).unwrap();
}

/// Harms a good index, and returns what the next command says as it gives the right answer.
fn said_after(harm: impl FnOnce(&Project)) -> String {
    let project = two_files();
    let expected = project.export();
    harm(&project);
    let output = project.run(&["export", "--format", "jsonl"]);
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), expected, "{said}");
    assert!(project.run(&["resolve", "total"]).stderr.is_empty(), "it is rebuilt only once");
    database(&project);
    said
}

#[test]
fn a_truncated_or_deleted_file_is_rebuilt_with_a_word() {
    for size in [0, 50, 4096, 30_000] {
        let said =
            said_after(|project| edit_file(&database(project), |bytes| bytes.truncate(size)));
        assert!(said.contains("rebuilding the index: it is damaged"), "{size}: {said}");
    }
    assert!(said_after(|project| fs::remove_file(database(project)).unwrap()).contains("damaged"));
    assert!(
        said_after(|project| project.write(".roadsign/roadsign.current", "")).contains("damaged")
    );
    assert!(
        said_after(|project| remove(project, ".roadsign/roadsign.current")).contains("rebuilding")
    );
    assert!(
        said_after(|project| remove(project, ".roadsign/roadsign.lock")).contains("rebuilding")
    );
}

#[test]
fn a_changed_byte_in_a_value_is_noticed() {
    let said = said_after(|project| {
        edit_file(&database(project), |bytes| {
            for at in 0..bytes.len() - 5 {
                if &bytes[at..at + 5] == b"total" {
                    bytes[at] = b'f';
                }
            }
        });
    });
    assert!(said.contains("checksum"), "{said}");
}

#[test]
fn a_zeroed_page_anywhere_gives_no_wrong_answer() {
    let project = two_files();
    let expected = everything(&open(&project, Options::default()));
    for page in 0..fs::metadata(database(&project)).unwrap().len() as usize / 4096 {
        remove(&project, ".roadsign");
        open(&project, Options::default()).prepare(&()).unwrap();
        edit_file(&database(&project), |bytes| bytes[page * 4096..][..4096].fill(0));
        assert_eq!(everything(&open(&project, Options::default())), expected, "page {page}");
    }
}

#[test]
#[cfg(unix)]
fn a_server_whose_log_is_deleted_stays_right() {
    let project = two_files();
    let server = open(&project, Options { watch: true, ..Options::default() });
    for name in ["first", "second", "third"] {
        project.write("checkout.py", CHECKOUT.replace("checkout", name));
        assert_eq!(callers(&server, "total"), [format!("checkout.py:{name}")]);
        fs::remove_file(database(&project).with_extension("db-wal")).unwrap();
        project.write(&format!("{name}.py"), PRICES.replace("total", name));
        assert_eq!(places(&project.call("neighbors", callers_args("total"))).len(), 1);
        assert_equals_fresh(&project, &server, name);
    }
}

#[test]
fn an_index_of_another_version_is_rebuilt() {
    let said = said_after(|project| {
        edit_file(&index_folder(project).join("roadsign.current"), |bytes| bytes.insert(15, b'9'));
    });
    assert!(said.contains("another version"), "{said}");
}

#[test]
fn an_index_that_came_with_the_repository_is_not_trusted() {
    let said = said_after(|project| {
        // Even a copy at the very path that it was made for.
        rename(project, ".roadsign", "../original");
        for entry in fs::read_dir(project.root().join("../original")).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            project.write(&format!(".roadsign/{name}"), fs::read(entry.path()).unwrap());
        }
    });
    assert!(said.contains("not trusted"), "{said}");
}

#[test]
#[cfg(unix)]
fn links_planted_in_place_of_the_index_are_not_written_through() {
    for planted in [
        ".roadsign",
        ".roadsign/roadsign.lock",
        ".roadsign/roadsign.current",
        ".roadsign/.gitignore",
    ] {
        let (project, outside, cache) =
            (two_files(), tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let link = project.root().join(planted);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        let target = if planted == ".roadsign" {
            outside.path().into()
        } else {
            outside.path().join("file")
        };
        std::os::unix::fs::symlink(target, link).unwrap();
        let output = project
            .command()
            .env("XDG_CACHE_HOME", cache.path())
            .args(["callers", "total"])
            .output();
        assert!(
            String::from_utf8(output.unwrap().stdout).unwrap().contains("checkout.py"),
            "{planted}"
        );
        assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0, "{planted}");
    }
}

#[test]
fn a_rebuild_deletes_only_its_own_files() {
    let project = two_files();
    let own = ["notes/index.db", "notes/roadsign-notes.db", "notes/roadsign-0123456789abcdef.txt"];
    own.iter().for_each(|path| project.write(path, "mine"));
    for _ in 0..2 {
        let options =
            Options { index_dir: Some(project.root().join("notes")), ..Options::default() };
        assert_eq!(callers(&open(&project, options), "total"), ["checkout.py:checkout"]);
        project.write("notes/roadsign.current", "broken");
    }
    assert!(own.iter().all(|path| fs::read(project.root().join(path)).unwrap() == b"mine"));
    assert!(
        !project.root().join("notes/.gitignore").exists(),
        "the user's folder is not hidden from git"
    );
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_a_clear_error_and_harms_nothing() {
    let project = Project::copy_of("shop");
    for step in ["a build", "an update"] {
        (0..40).for_each(|n| {
            project.write(&format!("more/m{n}.py"), format!("# {step}\n{}", CHECKOUT.repeat(n)))
        });
        // To the program, a limit on the size of files is a disk that fills.
        let mut limited = std::process::Command::new("sh");
        limited.args([
            "-c",
            r#"trap '' XFSZ; ulimit -f 80; exec "$0" index"#,
            env!("CARGO_BIN_EXE_roadsign"),
        ]);
        let output =
            limited.current_dir(project.root()).env_remove("ROADSIGN_INDEX_DIR").output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{step}: {said}");
        assert!(said.contains("the index cannot be written"), "{step}: {said}");
        assert_equals_fresh(&project, &open(&project, Options::default()), step);
    }
}

#[test]
fn a_kill_at_any_moment_harms_nothing() {
    const KILLS: u32 = 8;
    let project = Project::copy_of("shop");
    let start = Instant::now();
    project.stdout(&["index"]);
    let build_time = start.elapsed();
    for kill in 0..KILLS {
        if kill % 2 == 0 {
            remove(&project, ".roadsign");
        }
        project.write("roadsign.toml", format!("# A change here links every file again: {kill}"));
        project.write("checkout.py", CHECKOUT.repeat(kill as usize));
        let mut indexer = project
            .command()
            .arg("index")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(build_time * (kill + 1) / KILLS);
        indexer.kill().unwrap();
        indexer.wait().unwrap();
        assert_equals_fresh(&project, &open(&project, Options::default()), &format!("kill {kill}"));
    }
}

#[test]
fn a_root_that_is_gone_is_said_to_be_and_is_not_made_again() {
    let project = two_files();
    let workspace = open(&project, Options { watch: true, ..Options::default() });
    assert!(workspace.call("resolve", &json!({"identifier": "total"})).payload().is_some());
    std::fs::remove_dir_all(project.root()).unwrap();
    let answer = workspace.call("resolve", &json!({"identifier": "total"})).text();
    assert!(answer.contains("the folder is gone") && !project.root().exists(), "{answer}");
}
