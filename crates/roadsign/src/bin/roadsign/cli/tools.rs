//! Each tool as a subcommand, made from the table of tools.
//!
//! Values are passed on as text, so the one parser of calls judges them and a mistake gets a sign.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueEnum};
use roadsign::Spelling;
use roadsign::model::{FilterKey, Param, Shape, Step, TOOLS, Tool, ToolSpec};
use serde_json::{Map, Value, json};

use super::definition::{described, flag};
use super::print::{self, Format};
use super::{Error, Progress, Root, Verdict};

/// The id of the main parameter where it is given with no flag.
const MAIN: &str = "main";
/// A diagram or a log is read by a person or a program, and is of little use in pages.
const BUDGET_OF_A_DIAGRAM: u32 = 20_000;

pub fn commands() -> impl Iterator<Item = Command> {
    let tools = TOOLS.iter().map(|spec| {
        let args = serde_json::from_str(spec.example).expect("an example is an object");
        let example = Spelling::Shell { root: None }.call(spec.tool, &args);
        let name = spec.tool.as_str().replace('_', "-");
        let alias = (name != spec.tool.as_str()).then_some(spec.tool.as_str());
        described(name, spec.summary, &example).aliases(alias)
    });
    // Only the command that runs pays for its arguments.
    tools.map(|command| command.defer(with_arguments))
}

/// The tool behind a subcommand.
fn spec_of(command: &str) -> &'static ToolSpec {
    Tool::parse(&command.replace('-', "_")).expect("it is made from a tool").spec()
}

fn with_arguments(mut command: Command) -> Command {
    let spec = spec_of(command.get_name());
    for (position, param) in spec.all_params().enumerate() {
        let named = option(param.name, param.shape, param.help);
        command = match param.shape {
            Shape::Filter => command.args(filter_arguments(spec)),
            _ if position == 0 => command.arg(main_argument(param)).arg(named.hide(true)),
            _ => command.arg(named),
        };
    }
    if spec.tool == Tool::Check {
        command = command.arg(accept_argument());
    }
    let extra = match spec.tool {
        Tool::Trace | Tool::Overview => Some("mermaid"),
        Tool::Check => Some("sarif"),
        _ => None,
    };
    let formats = PossibleValuesParser::new(["text", "json"].into_iter().chain(extra));
    let format =
        Arg::new("format").long("format").value_name("FORMAT").help("How to print the answer");
    command.arg(format.value_parser(formats.try_map(|name| Format::from_str(&name, true))))
}

/// It takes no filter or diff: the baseline is written whole.
fn accept_argument() -> Arg {
    let accept = flag(
        "accept",
        "Write every present finding to roadsign.baseline, so that only new ones fail",
    );
    accept
        .alias("update-baseline")
        .conflicts_with_all(["filter", "diff"])
        .conflicts_with_all(FilterKey::WORDS)
}

fn main_argument(param: &Param) -> Arg {
    let argument = Arg::new(MAIN).value_name(param.name.to_uppercase()).conflicts_with(param.name);
    let argument = argument.help(help(param.shape, param.help));
    argument.action(ArgAction::Append)
}

fn option(name: &'static str, shape: Shape, text: &str) -> Arg {
    let option = Arg::new(name).long(name.replace('_', "-")).help(help(shape, text));
    let option = option.value_name(name.to_uppercase()).aliases(name.contains('_').then_some(name));
    match shape {
        Shape::Edges => option.short('e').alias("edge-type").action(ArgAction::Append),
        Shape::Texts => option.action(ArgAction::Append),
        // A tool's own flag takes no value, so that it cannot swallow the main argument.
        Shape::Flag if FilterKey::parse(name).is_none() => option
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true")
            .value_name("BOOL"),
        Shape::Flag => option.num_args(0..=1).default_missing_value("true").value_name("BOOL"),
        Shape::Number(_) => option.allow_negative_numbers(true).value_name("N"),
        _ if name == "direction" => option.short('d'),
        _ => option,
    }
}

fn help(shape: Shape, text: &str) -> String {
    let words = match shape {
        Shape::Word(words) => words.to_vec(),
        Shape::Edges => Step::all().map(Step::as_str).collect(),
        _ => return text.to_owned(),
    };
    format!("{text} [{}]", words.join(", "))
}

fn filter_arguments(spec: &ToolSpec) -> impl Iterator<Item = Arg> {
    let whole =
        option("filter", Shape::Texts, "KEY=VALUE for any key below, or a JSON object of them");
    let keys = filter_keys(spec).map(|key| option(key.as_str(), key.shape(), key.help()));
    [whole].into_iter().chain(keys).map(|it| it.action(ArgAction::Append).help_heading("Filters"))
}

/// The keys that are flags of their own: all but one that the tool has as a parameter.
fn filter_keys(spec: &ToolSpec) -> impl Iterator<Item = FilterKey> {
    FilterKey::ALL
        .iter()
        .copied()
        .filter(|key| spec.params.iter().all(|it| it.name != key.as_str()))
}

pub fn run(command: &str, root: &Root, arguments: &ArgMatches) -> Result<Verdict, Error> {
    let spec = spec_of(command);
    let mut args = Map::from_iter(positional(spec, arguments));
    for param in spec.all_params() {
        let value = match param.shape {
            Shape::Filter => Some(filter(spec, arguments)?.into()),
            _ => given(arguments, param.name),
        };
        args.extend(value.map(|value| (param.name.to_owned(), value)));
    }
    if spec.tool == Tool::Check && arguments.get_flag("accept") {
        super::open(root, arguments)?.accept_findings(&Progress::default())?;
    }
    let default = if arguments.get_flag("json") { Format::Json } else { Format::Text };
    let format = arguments.get_one("format").copied().unwrap_or(default);
    let defaults = match format {
        Format::Mermaid => vec![("budget", BUDGET_OF_A_DIAGRAM)],
        Format::Sarif => vec![("budget", u32::MAX), ("limit", u32::MAX)],
        Format::Text | Format::Json => Vec::new(),
    };
    for (key, value) in defaults {
        args.entry(key).or_insert(value.into());
    }
    print::answer(&super::ask(root, arguments, spec.tool.as_str(), &args.into()), format, root)
}

/// What the words with no flag mean: a list, the two ends of a trace, or one text left unquoted.
fn positional(spec: &ToolSpec, arguments: &ArgMatches) -> Vec<(String, Value)> {
    let words = arguments.try_get_many::<String>(MAIN).ok().flatten();
    let words: Vec<&str> = words.into_iter().flatten().map(String::as_str).collect();
    let main = &spec.params[0];
    match words.as_slice() {
        [] => Vec::new(),
        _ if main.shape == Shape::Texts => vec![(main.name.into(), json!(words))],
        [first, second, ..] if spec.tool == Tool::Describe && !is_request(first, second) => {
            vec![("ids".into(), json!(words))]
        }
        // `trace POST /orders` has one end.
        [from, to]
            if spec.tool == Tool::Trace && !to.starts_with('/') && !arguments.contains_id("to") =>
        {
            vec![(main.name.into(), json!(from)), ("to".into(), json!(to))]
        }
        _ => vec![(main.name.into(), words.join(" ").into())],
    }
}

/// Whether two words are a verb and a path or a URL, which name one route.
fn is_request(first: &str, second: &str) -> bool {
    first.bytes().all(|byte| byte.is_ascii_alphabetic())
        && (second.starts_with('/') || second.contains("://"))
}

/// One value as a string, and several as a list.
fn given(arguments: &ArgMatches, id: &str) -> Option<Value> {
    let values: Vec<&String> = arguments.try_get_many(id).ok()??.collect();
    Some(if let [value] = values.as_slice() { json!(value) } else { json!(values) })
}

fn filter(spec: &ToolSpec, arguments: &ArgMatches) -> Result<Map<String, Value>, Error> {
    let mut filter = conditions(arguments, "filter")?;
    for key in filter_keys(spec) {
        let value = match given(arguments, key.as_str()) {
            Some(_) if key.shape() == Shape::Filter => {
                Some(conditions(arguments, key.as_str())?.into())
            }
            value => value,
        };
        filter.extend(value.map(|value| (key.to_string(), value)));
    }
    Ok(filter)
}

/// The conditions that a flag gives, each time as KEY=VALUE or as a JSON object.
fn conditions(arguments: &ArgMatches, flag: &str) -> Result<Map<String, Value>, Error> {
    let mut filter = Map::new();
    for text in arguments.get_many::<String>(flag).into_iter().flatten() {
        match (serde_json::from_str::<Map<_, _>>(text), text.split_once('=')) {
            (Ok(entries), _) => filter.extend(entries),
            (_, Some((key, value))) => drop(filter.insert(key.to_owned(), value.into())),
            _ => {
                let message = format!("--{flag} takes KEY=VALUE or a JSON object, not '{text}'");
                return Err(Error::Other(message));
            }
        }
    }
    Ok(filter)
}
