//! The command line: reads the arguments, asks the library, and prints what it says.

mod definition;
mod print;
mod progress;
mod root;
mod setup;
mod tools;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use clap::ArgMatches;
use roadsign::model::{ErrorCode, Failure};
use roadsign::{Answer, GraphFormat, MapOptions, Options, Workspace, json_line};
use serde_json::{Value, json};

use self::print::{Format, print};
use self::progress::Progress;
use self::root::Root;

/// How a command that ran to its end came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Answered,
    Drift,
    /// The failure has been printed, as an answer.
    Failed,
}

/// Why a command did not run to its end.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Workspace(#[from] roadsign::Error),
    #[error(transparent)]
    Install(#[from] crate::install::Error),
    #[error("{0}")]
    Other(String),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        roadsign::Error::Write(error).into()
    }
}

pub fn run() -> Result<Verdict, Error> {
    let matches = definition::command().get_matches();
    let (name, arguments) = matches.subcommand().expect("a subcommand is required");
    let root = || Root::find(arguments.get_one::<PathBuf>("root"));
    match name {
        "index" => index(root()?, arguments)?,
        "status" => status(&root()?, arguments)?,
        "export" => export(&root()?, arguments)?,
        "map" => map(&root()?, arguments)?,
        "serve" => serve(arguments)?,
        "install" => setup::install(&root()?, arguments)?,
        "uninstall" => setup::uninstall(&root()?, arguments)?,
        "completions" => setup::completions(arguments)?,
        "man" => setup::man()?,
        "call" => return call(&root()?, arguments),
        tool => return tools::run(tool, &root()?, arguments),
    }
    Ok(Verdict::Answered)
}

fn options(arguments: &ArgMatches) -> Options {
    Options {
        threads: arguments.get_one::<u16>("threads").map(|&threads| threads.into()),
        no_refresh: arguments.get_flag("no-refresh"),
        ..Options::default()
    }
}

/// The process ends with the command, which is sooner done than taking the index's caches apart.
fn open(root: &Root, arguments: &ArgMatches) -> Result<&'static Workspace, roadsign::Error> {
    Ok(Box::leak(Box::new(Workspace::open_with(&root.folder, options(arguments))?)))
}

/// The answer to a call. A root that cannot be opened is a failure like any other.
fn ask(root: &Root, arguments: &ArgMatches, tool: &str, args: &Value) -> Answer {
    let answer = open(root, arguments).map_err(Failure::from).and_then(|workspace| {
        Ok(workspace.answer(&workspace.parse(tool, args)?, &Progress::default()))
    });
    answer.unwrap_or_else(Answer::from)
}

fn call(root: &Root, arguments: &ArgMatches) -> Result<Verdict, Error> {
    let tool = arguments.get_one::<String>("tool").expect("it is required");
    let args = match arguments.get_one::<String>("arguments").map_or("{}", String::as_str) {
        "-" => serde_json::from_reader(io::stdin().lock()),
        text => serde_json::from_str(text),
    };
    let answer = match args {
        Ok(args) => ask(root, arguments, tool, &args),
        Err(error) => {
            let message = format!("the arguments must be one JSON object: {error}");
            Failure::new(ErrorCode::InvalidArgument, message).into()
        }
    };
    print::answer(&answer, Format::Json, root)
}

fn index(root: Root, arguments: &ArgMatches) -> Result<(), Error> {
    let root = match arguments.get_one::<PathBuf>("path") {
        Some(path) => {
            Root::find(Some(&arguments.get_one("root").unwrap_or(&PathBuf::new()).join(path)))?
        }
        None => root,
    };
    let update = open(&root, arguments)?.index(&Progress::default())?;
    Ok(print(&if arguments.get_flag("json") { json_line(&json!(update)) } else { update.text() })?)
}

fn status(root: &Root, arguments: &ArgMatches) -> Result<(), Error> {
    let status = open(root, arguments)?.status(&Progress::default())?;
    let json = arguments.get_flag("json").then(|| json_line(&json!(status)));
    Ok(print(&json.unwrap_or_else(|| status.text(root.spelling())))?)
}

fn export(root: &Root, arguments: &ArgMatches) -> Result<(), Error> {
    let workspace = open(root, arguments)?;
    workspace.prepare(&Progress::default())?;
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let format = arguments.get_one::<String>("format").and_then(|name| GraphFormat::parse(name));
    workspace.export(format.expect("it has a default"), &mut output, &Progress::default())?;
    Ok(output.flush()?)
}

fn map(root: &Root, arguments: &ArgMatches) -> Result<(), Error> {
    let mut options = MapOptions::default();
    options.max_source = arguments.get_one("max-source").copied().unwrap_or(options.max_source);
    let page = open(root, arguments)?.map_with(&options, &Progress::default())?;
    let default = PathBuf::from("roadsign-map.html");
    let path = match arguments.get_one::<PathBuf>("output") {
        Some(path) if path.as_os_str() == "-" => return Ok(print(&page.html)?),
        Some(path) => path,
        // A cloned repository could hold a link by this name, to any file of the user's.
        None if default.is_symlink() => {
            return Err(Error::Other(format!("{} is a link: use --output", default.display())));
        }
        None => &default,
    };
    let name = path.display().to_string();
    std::fs::write(path, &page.html)
        .map_err(|error| Error::Other(format!("cannot write {name}: {error}")))?;
    let report = match page.files_without_source {
        left_out if arguments.get_flag("json") => {
            json_line(&json!({"file": name, "files_without_source": left_out}))
        }
        0 => format!("wrote {name}\n"),
        left_out => format!(
            "wrote {name}\nfiles without their source, past --max-source {}: {left_out}\n",
            options.max_source
        ),
    };
    Ok(print(&report)?)
}

fn serve(arguments: &ArgMatches) -> Result<(), Error> {
    let root = Root::for_server(arguments.get_one("root"))?;
    let options = options(arguments);
    let workspace =
        Workspace::open_with(&root.folder, Options { watch: !options.no_refresh, ..options })?;
    crate::mcp::serve(workspace).map_err(|error| Error::Other(error.to_string()))
}
