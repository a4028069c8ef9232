//! Lowers manifests and configuration, whatever their syntax, to one tree of settings.
//!
//! Each parser's module says what its tree looks like. A file that cannot be read gives a problem
//! with its line, beside whatever could be read.

mod blocks;
mod build;
mod dockerfile;
mod helm;
mod pairs;
mod proto;
#[cfg(test)]
mod tests;
mod trees;
mod yaml;

use roadsign_facts::config::{ConfigFile, Setting, Value};
use roadsign_model::{ConfigSyntax, Problem};

pub(crate) use self::yaml::whole as whole_yaml;
use crate::lines::LineIndex;

/// How deep settings may nest.
const MAX_DEPTH: usize = 128;

/// Whether the file at `path` may say something about modules, services or gateways.
pub fn is_config(path: &str) -> bool {
    ConfigSyntax::of(path).is_some()
}

/// The settings in a text file that a `tsconfig.json` could extend, whatever its name.
pub fn parse_base(path: &str, text: &str) -> Option<ConfigFile> {
    let is_base = path.ends_with(".json") && text.contains("\"compilerOptions\"");
    let document = is_base
        .then(|| trees::json(text).ok())?
        .filter(|it| it.get("compilerOptions").is_some())?;
    Some(ConfigFile { documents: vec![document], problems: Vec::new() })
}

/// The settings in `text`, which is decoded and masked. There are no documents where a look at the
/// text shows that it cannot matter, as with most YAML.
pub fn parse(path: &str, text: &str) -> ConfigFile {
    let Some(syntax) = ConfigSyntax::of(path) else { return ConfigFile::default() };
    let document = match syntax {
        ConfigSyntax::Yaml => return yaml::parse(path, text),
        ConfigSyntax::Nginx if !blocks::is_nginx_proxy(text) => return ConfigFile::default(),
        ConfigSyntax::Nginx => blocks::nginx(text),
        ConfigSyntax::Caddy => blocks::caddy(text),
        ConfigSyntax::Json => trees::json(text),
        ConfigSyntax::Toml => trees::toml(text),
        ConfigSyntax::Pom => trees::xml(text),
        ConfigSyntax::Properties => Ok(pairs::properties(text)),
        ConfigSyntax::Env => Ok(pairs::env(text)),
        ConfigSyntax::Gradle => Ok(build::gradle(text)),
        ConfigSyntax::GoMod => Ok(build::go_mod(text)),
        ConfigSyntax::Dockerfile => Ok(dockerfile::parse(text)),
        ConfigSyntax::Proto => Ok(proto::parse(text)),
        ConfigSyntax::Marker if path.ends_with("proj") => Ok(build::dotnet(text)),
        ConfigSyntax::Marker => Ok(map(1, Vec::new())),
    };
    match document {
        Ok(document) => ConfigFile { documents: vec![document], problems: Vec::new() },
        Err(problem) => ConfigFile { documents: Vec::new(), problems: vec![problem] },
    }
}

fn scalar(line: u32, text: impl Into<String>) -> Setting {
    Setting { line, value: Value::Scalar(text.into()) }
}

fn list(line: u32, items: Vec<Setting>) -> Setting {
    Setting { line, value: Value::List(items) }
}

fn map(line: u32, entries: Vec<(String, Setting)>) -> Setting {
    Setting { line, value: Value::Map(entries) }
}

fn problem(line: u32, message: impl Into<String>) -> Problem {
    Problem { line: Some(line), message: message.into() }
}

fn too_deep(line: u32) -> Problem {
    problem(line, format!("settings are nested more than {MAX_DEPTH} levels deep"))
}

/// Each line with its number.
fn numbered(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines())
}
