//! Defines the commands once. Help, the man page and completions all come from here.

use std::path::PathBuf;

use clap::{Arg, ArgAction, Command, value_parser};
use roadsign::GraphFormat;

use super::tools;
use crate::install::Host;

const ABOUT: &str = "A code graph for coding agents, with the next call at the end of every answer";
const EXAMPLES: &str = "Examples:
  roadsign overview
  roadsign callers OrderService.place
  roadsign trace 'POST /orders'

The index is kept in ROOT/.roadsign, or in $ROADSIGN_INDEX_DIR.
Exit status: 0 for an answer, 1 where check finds drift, 2 for a failure.";

pub fn command() -> Command {
    Command::new("roadsign")
        .version(env!("CARGO_PKG_VERSION"))
        .about(ABOUT)
        .after_help(EXAMPLES)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args_override_self(true)
        .args(
            global_arguments().map(|argument| argument.global(true).help_heading("Global options")),
        )
        .subcommand(index())
        .subcommands(tools::commands())
        .subcommands([call(), status(), export(), map(), serve()])
        .subcommands([install(), uninstall(), completions(), man()])
}

fn global_arguments() -> [Arg; 4] {
    [
        Arg::new("root")
            .short('C')
            .value_name("ROOT")
            .value_parser(value_parser!(PathBuf))
            .help("The repository (default: the one around the current folder)"),
        flag("json", "Print JSON instead of text"),
        flag("no-refresh", "Answer from the index as it is, without looking for changes"),
        Arg::new("threads")
            .long("threads")
            .short('j')
            .value_name("N")
            .value_parser(value_parser!(u16).range(1..=1024))
            .help("Index on this many threads (default: one for each core)"),
    ]
}

pub fn flag(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

/// A command with the example that ends its help.
pub fn described(name: impl Into<String>, about: &str, example: &str) -> Command {
    Command::new(name.into()).about(about.to_owned()).after_help(format!("Example:\n  {example}"))
}

fn index() -> Command {
    let path = Arg::new("path").value_name("PATH").value_parser(value_parser!(PathBuf));
    described("index", "Build the index, or bring it up to date", "roadsign index")
        .arg(path.help("The repository (default: ROOT)"))
}

fn call() -> Command {
    let example = r#"roadsign call find '{"kind": "route", "limit": 5}'"#;
    described("call", "Call a tool with JSON arguments, as MCP does, and print JSON", example)
        .arg(Arg::new("tool").value_name("TOOL").required(true).help("The tool's name"))
        .arg(
            Arg::new("arguments")
                .value_name("JSON")
                .help("Its arguments; - reads them from standard input"),
        )
}

fn status() -> Command {
    let about = "Explain the index: freshness, languages, what was skipped or stayed unresolved";
    described("status", about, "roadsign status")
}

fn export() -> Command {
    let format = Arg::new("format").long("format").value_name("FORMAT");
    described("export", "Print the whole graph, sorted", "roadsign export --format jsonl").arg(
        format
            .value_parser(GraphFormat::WORDS.to_vec())
            .default_value("jsonl")
            .help("How to write it"),
    )
}

fn map() -> Command {
    let output = Arg::new("output").long("output").short('o').value_name("FILE");
    let max_source = Arg::new("max-source").long("max-source").value_name("MB");
    let about = "Write one HTML page that goes from the services to each function, with no network";
    described("map", about, "roadsign map --output map.html").args([
        output
            .value_parser(value_parser!(PathBuf))
            .help("Where to write it; - is standard output (default: roadsign-map.html)"),
        max_source.value_parser(value_parser!(u32)).help(format!(
            "The most source to put in it; 0 leaves all out (default: {})",
            roadsign::MapOptions::default().max_source
        )),
    ])
}

fn serve() -> Command {
    described("serve", "Speak MCP on standard input and output", "roadsign serve")
}

fn install() -> Command {
    let program = Arg::new("command").long("command").value_name("PROGRAM");
    let about = "Register the server and its guide with coding agents";
    described("install", about, "roadsign install claude codex --dry-run")
        .args(agent_arguments())
        .arg(
            program
                .help("What the agent runs (default: roadsign if it is on PATH, else this file)"),
        )
}

fn uninstall() -> Command {
    let about = "Remove the server and its guide from coding agents";
    described("uninstall", about, "roadsign uninstall cursor").args(agent_arguments())
}

fn agent_arguments() -> [Arg; 3] {
    let agents = Arg::new("agents").value_name("AGENT").num_args(1..).ignore_case(true);
    [
        agents.value_parser(value_parser!(Host)).help("The agents (default: all)"),
        flag("user", "Change your own settings, for every project, instead of the project's")
            .alias("global"),
        flag("dry-run", "Say what would change, and change nothing"),
    ]
}

fn completions() -> Command {
    let shell = Arg::new("shell").value_name("SHELL").required(true);
    described("completions", "Print a shell's completion script", "roadsign completions bash")
        .arg(shell.value_parser(value_parser!(clap_complete::Shell)).help("The shell"))
}

fn man() -> Command {
    described("man", "Print the man page", "roadsign man")
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_definition_is_consistent() {
        super::command().debug_assert();
    }
}
