//! Branches, worktrees and diffs, with nothing run from the repository.

use std::process::Command;

use roadsign::model::{FileChange, Lines};

use super::*;

pub fn git(project: &Project, arguments: &str) {
    let mut command = Command::new("git");
    command
        .args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"])
        .args(arguments.split(' '));
    command.env("GIT_CONFIG_GLOBAL", project.root().join("none")).env("GIT_CONFIG_NOSYSTEM", "1");
    let output = command.current_dir(project.root()).output().unwrap();
    assert!(
        output.status.success(),
        "git {arguments}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
}

pub fn commit(project: &Project) {
    git(project, "add -A");
    git(project, "commit -m change");
}

pub fn repository() -> Project {
    let project = two_files();
    git(&project, "init -b main");
    commit(&project);
    project
}

/// Each change as `old path old lines > new path new lines`.
pub fn diff(project: &Project, spec: &str) -> Vec<String> {
    let side = |path: &Option<String>, lines: &[Lines]| {
        let lines: String = lines.iter().map(|it| format!(" {}-{}", it.first, it.last)).collect();
        format!("{}{lines}", path.as_deref().unwrap_or("none"))
    };
    let shown = |it: &FileChange| {
        format!("{} > {}", side(&it.old_path, &it.old_lines), side(&it.new_path, &it.new_lines))
    };
    changes(project, spec).unwrap().iter().map(shown).collect()
}

pub fn changes(project: &Project, spec: &str) -> Result<Vec<FileChange>, String> {
    let index = open_index(project, Default::default());
    index.refresh(&()).unwrap();
    let compare = |now: &_| index.compare(now, spec, &()).map(|compared| compared.changes);
    index.read(&(), compare).unwrap().map_err(|error| error.to_string())
}

#[test]
fn a_branch_switch_is_seen_and_the_index_stays_out_of_git() {
    checked_and_watched(repository, |project, workspace| {
        git(project, "switch -c other");
        rename(project, "checkout.py", "app/pay.py");
        commit(project);
        assert_eq!(diff(project, "main..other"), ["checkout.py > app/pay.py"]);
        for (branch, caller) in
            [("main", "checkout.py:checkout"), ("other", "app/pay.py:checkout")].repeat(2)
        {
            git(project, &format!("switch {branch}"));
            assert_eq!(callers(workspace, "total"), [caller]);
        }
    });
}

#[test]
fn a_worktree_answers_for_itself_and_is_not_indexed_twice() {
    let project = repository();
    project.stdout(&["index"]);
    git(&project, "worktree add trees/feature");
    project.write("trees/feature/checkout.py", CHECKOUT.replace("checkout", "pay"));
    let expected =
        ["checkout.py", "prices.py", "trees/feature/: another git worktree of this repository"];
    assert_eq!(listing(&project), expected);

    let mut inside = Command::new(env!("CARGO_BIN_EXE_roadsign"));
    inside.current_dir(project.root().join("trees/feature")).env_remove("ROADSIGN_INDEX_DIR");
    let answer = inside.args(["callers", "total", "--json"]).output().unwrap().stdout;
    assert_eq!(places(&serde_json::from_slice(&answer).unwrap()), ["checkout.py:pay"]);
}

#[test]
fn a_diff_gives_its_own_lines_and_impact_those_of_the_files_as_they_are_now() {
    let project = repository();
    project.write("prices.py", PRICES.replace("sum", "max"));
    git(&project, "add prices.py");
    project.write("prices.py", format!("import math\n\n{}", PRICES.replace("sum", "max")));
    project.write("new.py", "x = 1\n");
    remove(&project, "checkout.py");

    assert_eq!(diff(&project, "staged"), ["prices.py 2-2 > prices.py 2-2"]);
    assert_eq!(project.call("impact", json!({"diff": "staged"}))["results"][0]["at"], 4);
    let everything =
        ["checkout.py 1-4 > none", "prices.py 2-2 > prices.py 1-2 4-4", "none > new.py 1-1"];
    assert_eq!(diff(&project, "worktree"), everything);
    assert_eq!(diff(&project, "HEAD"), everything);
    let gone = &project.call("impact", json!({"diff": "worktree"}))["removed"][0];
    assert_eq!((&gone["name"], &gone["line"]), (&json!("checkout"), &json!(3)));
}

#[test]
fn a_range_is_never_read_as_an_option() {
    let project = repository();
    for spec in ["--output=written", "HEAD..--output=written", "--output=written...HEAD", "^HEAD"] {
        let error = changes(&project, spec).unwrap_err();
        assert!(error.contains("is not a git revision"), "{spec}: {error}");
    }
    assert_eq!(listing(&project), ["checkout.py", "prices.py"]);
}

#[test]
#[cfg(unix)]
fn no_program_that_the_repository_names_is_run() {
    use std::os::unix::fs::PermissionsExt;

    let project = repository();
    let (trap, sprung) =
        (project.root().join(".git/hooks/post-index-change"), project.root().join("../sprung"));
    project.write(
        ".git/hooks/post-index-change",
        format!("#!/bin/sh\necho >> '{}'\n", sprung.display()),
    );
    fs::set_permissions(&trap, fs::Permissions::from_mode(0o755)).unwrap();
    project.write(".git/info/attributes", "*.py filter=a=b diff=trap\n");
    for key in
        ["core.fsmonitor", "core.pager", "filter.a=b.clean", "diff.external", "diff.trap.textconv"]
    {
        git(&project, &format!("config {key} {}", trap.display()));
    }
    git(&project, "config filter.a=b.required true");
    // Git reads the content of a file that looks unchanged but is no older than its own index.
    let old_index =
        fs::File::options().write(true).open(project.root().join(".git/index")).unwrap();
    old_index.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1)).unwrap();
    project.write("prices.py", PRICES.replace("sum", "max"));

    assert_eq!(diff(&project, "worktree"), ["prices.py 2-2 > prices.py 2-2"]);
    for spec in ["worktree", "staged", "HEAD...HEAD"] {
        assert!(project.call("impact", json!({"diff": spec}))["error"].is_null());
    }
    assert!(!sprung.exists());
    git(&project, "status");
    assert!(sprung.exists(), "the traps work");
}
