//! Git as people use it: moves, conflicts, submodules, hooks, shallow clones and tracked files.

use super::git::{changes, commit, diff, git, repository};
use super::*;

fn edit_prices(project: &Project, folder: &str) {
    project.write(&format!("{folder}prices.py"), PRICES.replace("sum", "max"));
}

/// A project with the two files in each of these folders, each a repository.
fn side_by_side(folders: &[&str]) -> Project {
    let project = Project::new([("README.md", "Parts.")]);
    for folder in folders {
        project.write(&format!("{folder}/prices.py"), PRICES);
        project.write(&format!("{folder}/checkout.py"), CHECKOUT);
        for command in ["init -b main", "add -A", "commit -m first"] {
            git(&project, &format!("-C {folder} {command}"));
        }
    }
    project
}

#[test]
fn a_file_that_is_moved_and_then_edited_is_one_change() {
    let project = repository();
    git(&project, "mv checkout.py pay.py");
    project.write("pay.py", format!("{CHECKOUT}x = 1\n"));
    assert_eq!(diff(&project, "worktree"), ["checkout.py > pay.py 5-5"]);
}

#[test]
fn a_file_outside_a_sparse_checkout_is_not_removed() {
    let project = repository();
    edit_prices(&project, "");
    commit(&project);
    git(&project, "sparse-checkout set --no-cone /checkout.py");
    assert_eq!(project.call("check", json!({"diff": "HEAD~1..HEAD"}))["total"], 0);
    assert!(project.call("impact", json!({"diff": "HEAD~1..HEAD"}))["removed"].is_null());
}

#[test]
fn a_conflict_is_no_deletion() {
    let project = repository();
    git(&project, "switch -c side");
    edit_prices(&project, "");
    commit(&project);
    git(&project, "switch main");
    project.write("prices.py", PRICES.replace("sum", "min"));
    commit(&project);
    git(&project, "read-tree -m main~1 main side");
    edit_prices(&project, "");
    for spec in ["staged", "worktree"] {
        assert_eq!(diff(&project, spec), ["prices.py 2-2 > prices.py 2-2"]);
    }
}

#[test]
fn an_edit_or_a_bump_in_a_submodule_is_seen() {
    let project = side_by_side(&["parts"]);
    git(&project, "init -b main");
    git(&project, "submodule add ./parts parts");
    commit(&project);
    edit_prices(&project, "parts/");
    let edited = ["parts/prices.py 2-2 > parts/prices.py 2-2"];
    assert_eq!(diff(&project, "worktree"), edited);
    git(&project, "-C parts commit -am second");
    assert_eq!(diff(&project, "staged"), [""; 0]);
    git(&project, "add parts");
    assert_eq!(diff(&project, "staged"), edited);
    commit(&project);
    assert_eq!(diff(&project, "HEAD~1..HEAD"), edited);

    remove(&project, "parts");
    let answer = project.call("check", json!({"diff": "HEAD~1..HEAD"}));
    assert_eq!(answer["uncompared"], json!(["parts"]));
}

#[test]
fn repositories_side_by_side_are_one_diff() {
    let project = side_by_side(&["one", "two"]);
    git(&project, "-C two switch -c feature");
    ["one/", "two/"].iter().for_each(|folder| edit_prices(&project, folder));
    assert_eq!(diff(&project, "worktree").len(), 2);
    git(&project, "-C two commit -am second");
    assert_eq!(diff(&project, "main..feature"), ["two/prices.py 2-2 > two/prices.py 2-2"]);
    assert_eq!(
        project.call("check", json!({"diff": "main..feature"}))["uncompared"],
        json!(["one"])
    );
    assert!(changes(&project, "nowhere").unwrap_err().starts_with("in one/: `nowhere`"));
}

#[test]
fn an_ignore_rule_holds_only_while_git_does_not_track_the_file() {
    checked_and_watched(repository, |project, workspace| {
        project.write(".gitignore", "build/\n*.{py,js}\n");
        project.write("build/deep/batch.py", CHECKOUT.replace("checkout", "batch"));
        project.write("build/deep/stray.py", CHECKOUT.replace("checkout", "stray"));
        project.write("new.py", CHECKOUT.replace("checkout", "new"));
        let plain = ["checkout.py:checkout", "new.py:new"];
        assert_eq!(callers(workspace, "total"), plain);
        git(project, "add -f build/deep/batch.py");
        assert_eq!(
            callers(workspace, "total"),
            [&["build/deep/batch.py:batch"][..], &plain].concat()
        );
        assert_equals_fresh(project, workspace, "with a tracked file in an ignored folder");
        git(project, "rm --cached build/deep/batch.py");
        assert_eq!(callers(workspace, "total"), plain);
    });
}

#[test]
#[cfg(unix)]
fn a_hook_of_a_linked_worktree_judges_what_is_being_committed() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new([("app/prices.py", PRICES), ("app/checkout.py", CHECKOUT)]);
    git(&project, "init -b main");
    commit(&project);
    git(&project, "worktree add ../linked");
    let roadsign = env!("CARGO_BIN_EXE_roadsign");
    let hook = format!(
        "#!/bin/sh\nunset ROADSIGN_INDEX_DIR\n'{roadsign}' -C app check --diff staged >> ../said\nexit 0\n"
    );
    project.write(".git/hooks/pre-commit", hook);
    let hook = project.root().join(".git/hooks/pre-commit");
    fs::set_permissions(hook, fs::Permissions::from_mode(0o755)).unwrap();
    for prices in [PRICES.replace("sum", "max"), PRICES.replace("total", "amount")] {
        project.write("../linked/app/prices.py", prices);
        git(&project, "-C ../linked commit -am next");
    }
    let said = fs::read_to_string(project.root().join("../said")).unwrap();
    let verdicts: Vec<_> =
        said.lines().filter_map(|line| line.split_once(" from 1 changed")).collect();
    assert_eq!(
        verdicts.iter().map(|it| it.0).collect::<Vec<_>>(),
        ["no drift", "1 error and 0 notes"]
    );
}

#[test]
fn the_callers_git_settings_are_kept() {
    let project = repository();
    project.write("scratch.py", "x = 1\n");
    project.write("../ignored", "scratch.py\n");
    let mut command = project.command();
    command.env("GIT_CONFIG_COUNT", "1").env("GIT_CONFIG_KEY_0", "core.excludesFile");
    command.env("GIT_CONFIG_VALUE_0", project.root().join("../ignored"));
    let said = command.args(["check", "--diff", "worktree"]).output().unwrap().stdout;
    assert!(String::from_utf8(said).unwrap().contains("from 0 changed files"));
}

#[test]
fn a_shallow_clone_names_the_cause_and_the_cure() {
    let origin = repository();
    git(&origin, "branch side");
    for branch in ["main", "side"] {
        git(&origin, &format!("switch {branch}"));
        git(&origin, &format!("commit --allow-empty -m {branch}"));
    }
    let clone = Project::new([("", ""); 0]);
    git(
        &clone,
        &format!("clone --no-local --depth 1 --no-single-branch {} .", origin.root().display()),
    );
    for (spec, cause) in [("origin/main...HEAD", "no merge base"), ("HEAD~1", "not a git revision")]
    {
        let error = changes(&clone, spec).unwrap_err();
        assert!(error.contains(&format!("{cause} in this shallow clone")), "{error}");
        assert!(error.contains("git fetch --unshallow"), "{error}");
    }
}

#[test]
fn the_base_of_a_diff_equals_a_fresh_index_of_that_commit() {
    let project = Project::copy_of("shop");
    git(&project, "init -b main");
    commit(&project);
    let graph = |snapshot: &roadsign_index::Snapshot| {
        let files = snapshot.files();
        let files = files
            .iter()
            .map(|it| (it, snapshot.nodes_in(it.key), snapshot.edges_from_file(it.key)));
        format!("{:?} {:?}", files.collect::<Vec<_>>(), snapshot.drifts())
    };
    let index = open_index(&project, Default::default());
    index.refresh(&()).unwrap();
    let fresh = index.read(&(), graph).unwrap();

    remove(&project, "payments");
    remove(&project, "gateway/nginx.conf");
    rename(&project, "web/src/api", "web/src/client");
    project.write("roadsign.toml", "[env]\nORDERS_URL = 'http://elsewhere'\n");
    project.write("extra/more.py", PRICES);
    index.refresh(&()).unwrap();
    let base = |now: &_| graph(&index.compare(now, "worktree", &()).unwrap().base);
    assert!(index.read(&(), base).unwrap() == fresh);
    assert!(index.read(&(), graph).unwrap() != fresh);
}
