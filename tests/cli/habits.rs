//! What people expect of any command: help, exit status, pipes, colour, subfolders.

use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{failure, hub_project, run_inside, tiny_project, transcript, words};
use crate::support::Project;

fn bare_command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_roadsign"));
    command.env_remove("ROADSIGN_INDEX_DIR");
    command
}

fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

fn subcommands(project: &Project) -> Vec<String> {
    let help = project.stdout(&["--help"]);
    let listed =
        help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    listed.map(|line| words(line)[0].to_owned()).filter(|name| name != "help").collect()
}

#[test]
fn each_commands_help_has_an_example_that_runs() {
    let shop = Project::copy_of("shop");
    for name in subcommands(&shop) {
        let help = shop.stdout(&[&name, "--help"]);
        let example =
            help.split_once("Example:\n  roadsign ").unwrap_or_else(|| panic!("{help}")).1;
        let output = run_inside(&shop, &words(example));
        assert!(example.starts_with(&name) && output.status.success(), "{example}: {output:?}");
    }
}

#[test]
fn the_man_page_and_completions_know_every_command() {
    let project = tiny_project();
    let (page, script) = (project.stdout(&["man"]), project.stdout(&["completions", "bash"]));
    for name in subcommands(&project) {
        assert!(page.contains(&format!(".SS {name}\n")) && script.contains(&name), "{name}");
    }
    assert!(page.contains(r"\-\-edge\-types") && script.contains("--edge-types"));
}

#[test]
fn a_subcommand_and_call_give_one_answer() {
    let project = tiny_project();
    let expected = project.call("neighbors", json!({"ids": ["total"], "direction": "in", "edge_types": ["CALLS"], "filter": {"test": false}}));
    assert_eq!(expected["results"][0]["name"], "pay");
    let callers: Value =
        serde_json::from_str(&transcript(&project, "callers total --test false --json")).unwrap();
    assert_eq!(callers["results"], expected["results"]);
    for line in [
        "--json neighbors total -d in -e calls --filter test=false",
        r#"neighbors --ids total --direction IN --edge_types CALLS --filter '{"test": false}' --format json"#,
    ] {
        assert_eq!(
            serde_json::from_str::<Value>(&transcript(&project, line)).unwrap(),
            expected,
            "{line}"
        );
    }
}

#[test]
fn words_need_no_quotes_and_a_trace_takes_two_ends() {
    let project = tiny_project();
    let asked = |line| {
        serde_json::from_str::<Value>(&transcript(&project, line)).unwrap()["call"]["args"].take()
    };
    assert_eq!(asked("search pay the cart --json"), json!({"query": "pay the cart"}));
    assert_eq!(asked("trace pay total --json"), json!({"from": "pay", "to": "total"}));
}

#[test]
fn an_export_that_meets_damage_is_still_whole_and_has_nothing_twice() {
    let source = |number| {
        (format!("m{number}.py"), format!("from m0 import f0\ndef f{number}(): f0()\n").repeat(30))
    };
    let project = Project::new((0..60).map(source));
    let whole = project.export();
    for eighth in 1..8 {
        let files = std::fs::read_dir(project.root().join(".roadsign"))
            .unwrap()
            .map(|it| it.unwrap().path());
        let database =
            files.into_iter().find(|path| path.extension().is_some_and(|it| it == "db")).unwrap();
        let mut bytes = std::fs::read(&database).unwrap();
        let length = bytes.len() / 8;
        bytes[eighth * length..][..length].fill(0);
        std::fs::write(database, bytes).unwrap();
        assert!(project.export() == whole, "with eighth {eighth} zeroed");
    }
}

#[test]
fn an_empty_answer_succeeds_and_a_failure_exits_with_two() {
    let project = tiny_project();
    assert!(project.stdout(&["callers", "pay"]).starts_with("0 callers"));
    assert!(failure(&project, &["describe", "nothing_like_it"]).starts_with("error (not-found): "));
    assert!(failure(&project, &["find", "route", "--filter", "x"]).contains("KEY=VALUE"));
    for args in [["call", "find", "{"], ["call", "fnd", "{}"], ["-C", "no/such/folder", "overview"]]
    {
        let output = project.run(&[&args[..], &["--json"]].concat());
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(answer["error"]["message"].is_string() && answer["hints"].is_array(), "{answer}");
        assert_eq!(output.status.code(), Some(2));
    }
}

#[test]
fn a_command_in_a_subfolder_is_about_the_whole_repository() {
    for mark in [".git/HEAD", "roadsign.toml"] {
        let project = tiny_project();
        project.write(mark, "");
        let answer = stdout(
            bare_command().current_dir(project.root().join("app")).args(["callers", "total"]),
        );
        assert!(answer.contains("app/prices.py:5 pay") && !answer.contains(" -C "), "{answer}");
        assert!(!project.root().join("app/.roadsign").exists());
    }
}

#[cfg(unix)]
#[test]
fn a_sign_pasted_into_a_shell_runs_from_where_it_was_printed() {
    let outer = Project::new([("it's here/a.py", "def total(): ...\ndef pay(): total()\n")]);
    let answer = run_inside(&outer, &["-C", "it's here", "describe", "total"]).stdout;
    let sign = String::from_utf8(answer).unwrap().split_once("its callers: ").unwrap().1.to_owned();
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_roadsign")).parent().unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &sign]).current_dir(outer.root()).env_clear().env("PATH", programs);
    assert!(stdout(&mut shell).contains("\na.py:2 pay"));
}

#[test]
fn colour_is_for_terminals_and_no_color_wins() {
    let project = tiny_project();
    let is_coloured = |variables: &[&str]| {
        let mut command = project.command();
        command
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .envs(variables.iter().map(|name| (name, "1")));
        stdout(command.args(["callers", "total"])).contains('\u{1b}')
    };
    assert_eq!(
        [&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured),
        [false, true, false]
    );
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let project = hub_project(500);
    for line in ["export --format jsonl", "find symbol", "status", "man", "completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project
            .command()
            .args(words(line))
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8(output.stderr).unwrap()),
            (Some(0), String::new()),
            "{line}"
        );
    }
}

#[test]
fn a_home_folder_is_indexed_only_on_request() {
    let home = tiny_project();
    let at_home = |line: &str| {
        let mut command = bare_command();
        command.current_dir(home.root()).env("HOME", home.root()).env("USERPROFILE", home.root());
        command.args(words(line)).output().unwrap()
    };
    let refusal = at_home("callers total");
    assert!(String::from_utf8(refusal.stderr).unwrap().contains("home folder"));
    assert!(!home.root().join(".roadsign").exists());
    assert!(at_home("index").status.success() && at_home("callers total").status.success());
}

#[test]
fn no_refresh_answers_from_the_index_as_it_is() {
    let project = tiny_project();
    assert!(failure(&project, &["overview", "--no-refresh"]).contains("index"));
    project.stdout(&["index"]);
    project.write("app/new.py", "def added(): ...\n");
    assert!(project.stdout(&["resolve", "added", "--no-refresh"]).starts_with("none"));
    assert!(project.stdout(&["resolve", "added"]).starts_with("one"));
}

#[test]
fn index_and_status_say_what_was_skipped_and_what_to_do() {
    let project = tiny_project();
    project.write("blob.py", [0u8, 1, 2, 0, 0, 0, 7, 0, 0]);
    project.write("app/loose.py", "def run(job):\n    return job.total()\n");
    let summary = stdout(bare_command().arg("index").arg(project.root()));
    assert!(summary.starts_with("indexed 3 files, 5 nodes, 4 edges in "), "{summary}");
    assert!(summary.contains("skipped (binary): blob.py"), "{summary}");
    assert!(project.stdout(&["index"]).starts_with("up to date"));

    project.write("app/later.py", "");
    let root = project.root().canonicalize().unwrap().display().to_string();
    insta::assert_snapshot!(
        transcript(&project, "status").replace(&root, "ROOT").replace('\\', "/")
    );
    let status: Value = serde_json::from_str(&project.stdout(&["status", "--json"])).unwrap();
    assert_eq!(
        (&status["freshness"], &status["coverage"]["languages"][0]["resolved_share"]),
        (&json!("stale"), &json!(0.5))
    );
}
