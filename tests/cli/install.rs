//! `install` and `uninstall` write each agent's format and keep all else in its files.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::{empty_project, failure};
use crate::support::Project;

const INSTALL: [&str; 3] = ["install", "--command", "roadsign"];

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.root().join(path)).unwrap()
}

fn read_json(project: &Project, path: &str) -> Value {
    serde_json::from_str(&read(project, path)).unwrap()
}

fn entries(project: &Project) -> usize {
    fs::read_dir(project.root()).unwrap().count()
}

/// A command that can find no settings but those in `home`.
fn with_home(project: &Project, home: &Project) -> Command {
    let mut command = project.command();
    for name in ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "APPDATA"]
    {
        command.env_remove(name);
    }
    command.env("HOME", home.root()).env("USERPROFILE", home.root());
    command
}

#[test]
fn each_agent_gets_its_own_format_and_the_guide() {
    let project = empty_project();
    project.stdout(&INSTALL);
    let editor = json!({"type": "stdio", "command": "roadsign", "args": ["-C", "${workspaceFolder}", "serve"]});
    assert_eq!(
        read_json(&project, ".mcp.json"),
        json!({"mcpServers": {"roadsign": {"type": "stdio", "command": "roadsign", "args": ["serve"]}}})
    );
    assert_eq!(
        read_json(&project, ".cursor/mcp.json"),
        json!({"mcpServers": {"roadsign": editor}})
    );
    assert_eq!(read_json(&project, ".vscode/mcp.json"), json!({"servers": {"roadsign": editor}}));
    assert_eq!(
        read_json(&project, ".gemini/settings.json"),
        json!({"mcpServers": {"roadsign": {"command": "roadsign", "args": ["serve"]}}})
    );
    assert_eq!(
        read(&project, ".codex/config.toml"),
        "[mcp_servers.roadsign]\ncommand = \"roadsign\"\nargs = [\"serve\"]\nenv_vars = [\"ROADSIGN_INDEX_DIR\"]\n"
    );
    for folder in [".claude", ".agents"] {
        let guide = read(&project, &format!("{folder}/skills/roadsign/SKILL.md"));
        assert!(guide.starts_with("---\nname: roadsign\ndescription: "), "{guide}");
    }

    project.stdout(&["uninstall"]);
    assert_eq!(entries(&project), 0);
}

#[test]
fn comments_and_other_settings_survive_installing_twice_and_uninstalling() {
    let files = [
        (
            ".mcp.json",
            "\u{feff}{\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {\"command\": \"db\"}\r\n\t}\r\n}\r\n",
        ),
        (".vscode/mcp.json", "// ours\n{\n  \"servers\": {\n    /* why */ \"db\": {},\n  },\n}\n"),
        (".gemini/settings.json", "{\n  \"theme\": \"dark\"\n}\n"),
        (
            ".codex/config.toml",
            "# mine\r\nmodel = 'x' # fast\r\n\r\n[mcp_servers.db]\r\ncommand = 'db'\r\n# end\r\n",
        ),
    ];
    let project = Project::new(files);
    project.stdout(&INSTALL);
    let installed = files.map(|(path, _)| read(&project, path));
    assert!(installed.iter().all(|text| text.contains("roadsign")), "{installed:?}");

    assert!(!project.stdout(&INSTALL).contains("updated"));
    assert_eq!(files.map(|(path, _)| read(&project, path)), installed);

    project.stdout(&["uninstall"]);
    assert_eq!(files.map(|(path, _)| read(&project, path)), files.map(|(_, text)| text));
}

#[test]
fn an_old_entry_is_brought_up_to_date_and_keeps_its_extras() {
    let old = r#"{"mcpServers": {"roadsign": {"command": "old", "env": {"A": "1"}}}}"#;
    let project = Project::new([(".mcp.json", old)]);
    project.stdout(&["install", "claude", "--command", "new"]);
    assert_eq!(
        read_json(&project, ".mcp.json")["mcpServers"]["roadsign"],
        json!({"command": "new", "env": {"A": "1"}, "type": "stdio", "args": ["serve"]})
    );
}

#[test]
fn servers_in_an_inline_table_stay_valid_toml() {
    let project =
        Project::new([(".codex/config.toml", "mcp_servers = { db = { command = 'db' } }\n")]);
    project.stdout(&["install", "codex", "--command", "roadsign"]);
    let file: toml_edit::DocumentMut = read(&project, ".codex/config.toml").parse().unwrap();
    assert_eq!(file["mcp_servers"]["roadsign"]["command"].as_str(), Some("roadsign"));
    assert_eq!(file["mcp_servers"]["db"]["command"].as_str(), Some("db"));
}

#[test]
fn a_file_that_cannot_be_parsed_is_refused_and_nothing_is_written() {
    for (path, text, reason) in [
        (".gemini/settings.json", "{\n\"a\": 1\n\"b\": 2}", "line 2"),
        (".mcp.json", "[]", "JSON object"),
        (".mcp.json", r#"{"mcpServers": 3}"#, "not an object"),
        (".codex/config.toml", "a = 1\nb = \n", "line 2"),
    ] {
        let project = Project::new([(path, text)]);
        let message = failure(&project, &INSTALL);
        assert!(message.contains(reason), "{message}");
        assert_eq!((read(&project, path).as_str(), entries(&project)), (text, 1));
    }
}

#[test]
fn a_dry_run_names_the_files_and_writes_none() {
    let project = empty_project();
    assert!(project.stdout(&["install", "--dry-run"]).contains("would create .mcp.json"));
    assert_eq!(entries(&project), 0);
}

#[test]
fn the_shared_guide_stays_until_its_last_reader_goes() {
    let project = empty_project();
    let guide = project.root().join(".agents/skills/roadsign/SKILL.md");
    project.stdout(&["install", "codex", "cursor"]);
    project.stdout(&["uninstall", "codex"]);
    assert!(guide.exists());
    project.stdout(&["uninstall", "cursor"]);
    assert!(!guide.exists());
}

#[test]
fn a_guide_that_the_user_wrote_is_left_alone() {
    let path = ".claude/skills/roadsign/SKILL.md";
    let project = Project::new([(path, "mine")]);
    project.stdout(&["install", "claude"]);
    project.stdout(&["uninstall", "claude"]);
    assert_eq!(read(&project, path), "mine");
}

#[test]
fn user_settings_go_where_each_agents_variable_has_moved_them() {
    let (project, home) = (empty_project(), empty_project());
    let moved = [
        ("CLAUDE_CONFIG_DIR", "a", ".claude.json"),
        ("CLAUDE_CONFIG_DIR", "a", "skills/roadsign/SKILL.md"),
        ("CODEX_HOME", "b", "config.toml"),
        ("GEMINI_CLI_HOME", "c", ".gemini/settings.json"),
    ];
    let mut command = with_home(&project, &home);
    command.envs(moved.map(|(variable, folder, _)| (variable, home.root().join(folder))));
    assert!(command.args(["install", "--user"]).output().unwrap().status.success());
    for (_, folder, file) in moved {
        assert!(read(&home, &format!("{folder}/{file}")).contains("roadsign"));
    }
    assert!(!home.root().join(".claude.json").exists());
}

#[test]
fn a_home_folder_is_not_taken_for_a_project() {
    let home = empty_project();
    let output = with_home(&home, &home).arg("install").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("add --user"));
    assert_eq!(entries(&home), 0);
}

#[test]
fn the_entry_has_the_full_path_unless_the_name_will_be_found_later_too() {
    let program = format!("bin/roadsign{}", std::env::consts::EXE_SUFFIX);
    let (project, tools) = (empty_project(), Project::new([(program.as_str(), "")]));
    let installed = || {
        let mut command = project.command();
        command.args(["install", "claude"]).env("PATH", tools.root().join("bin")).output().unwrap();
        read_json(&project, ".mcp.json")["mcpServers"]["roadsign"]["command"].take()
    };
    assert_eq!(installed(), "roadsign");
    tools.write("pyvenv.cfg", "");
    assert!(std::path::Path::new(installed().as_str().unwrap()).is_absolute());
}

#[cfg(unix)]
#[test]
fn user_settings_are_written_through_a_link_with_their_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (project, home) = (empty_project(), Project::new([("dotfiles/claude.json", "{}")]));
    let real = home.root().join("dotfiles/claude.json");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, home.root().join(".claude.json")).unwrap();

    let output = with_home(&project, &home).args(["install", "claude", "--user"]).output();
    assert!(output.unwrap().status.success());
    assert!(read(&home, "dotfiles/claude.json").contains("roadsign"));
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o600);

    with_home(&project, &home).args(["uninstall", "claude", "--user"]).output().unwrap();
    assert_eq!(read(&home, ".claude.json"), "{}\n");
    assert_eq!(entries(&project), 0);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_project_cannot_send_the_write_elsewhere() {
    let (project, elsewhere) = (empty_project(), empty_project());
    std::os::unix::fs::symlink(elsewhere.root(), project.root().join(".cursor")).unwrap();
    assert!(failure(&project, &["install", "cursor"]).contains("out of the project"));
    assert_eq!(entries(&elsewhere), 0);
}

#[test]
fn a_file_that_its_host_would_refuse_is_left_alone_with_the_cause() {
    for (path, text, cause) in [
        (".mcp.json", "{\n  // ours\n}\n", "Claude Code refuses comments"),
        (".mcp.json", "{\"a\": 1,}", "Claude Code refuses trailing commas"),
        (".gemini/settings.json", "\u{feff}{}", "Gemini CLI refuses a byte-order mark"),
    ] {
        let project = Project::new([(path, text)]);
        let output = project.run(&INSTALL);
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
        assert_eq!(read(&project, path), text);
    }
}
