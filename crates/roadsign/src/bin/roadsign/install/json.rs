//! Adds the server to a JSON settings file, or takes it out, keeping comments and layout.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::{Value, json};

use super::SERVER;
use super::host::{Entry, Host};

/// The most that any host accepts: JSON with comments and trailing commas. Anything looser is a mistake.
const STRICT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// `text` with the server under `key`. Settings that the user added to its entry stay.
pub fn with_server(text: &str, key: &str, entry: &Entry) -> Result<String, String> {
    let file = parse(text)?;
    let top = file.object_value_or_create().ok_or("it does not hold a JSON object")?;
    let server = object(&object(&top, key)?, SERVER)?;
    if entry.typed {
        set(&server, "type", &json!("stdio"), "stdio".into());
    }
    set(&server, "command", &json!(entry.command), entry.command.into());
    let args = entry.args.iter().map(|&argument| argument.into()).collect();
    set(&server, "args", &json!(entry.args), CstInputValue::Array(args));
    Ok(file.to_string())
}

/// `text` without the server, or nothing if the server was all that it held.
pub fn without_server(text: &str, key: &str) -> Result<String, String> {
    let file = parse(text)?;
    let Some(list) = file.object_value().and_then(|top| top.get(key)) else {
        return Ok(text.to_owned());
    };
    let Some(server) = list.object_value().and_then(|servers| servers.get(SERVER)) else {
        return Ok(text.to_owned());
    };
    server.remove();
    if list.value().is_some_and(|servers| is_bare(&servers.to_string())) {
        list.remove();
    }
    let rest = file.to_string();
    Ok(if is_bare(&rest) { String::new() } else { rest })
}

/// Says what `host` would refuse the file for, since it would then start no server from it.
pub fn check_for(host: Host, text: &str, has_mark: bool) -> Result<(), String> {
    let has_commas =
        CstRootNode::parse(text, &ParseOptions { allow_trailing_commas: false, ..STRICT }).is_err();
    let (who, what) = match host {
        Host::Claude if has_commas => ("Claude Code", "trailing commas"),
        Host::Claude if serde_json::from_str::<Value>(text).is_err() => ("Claude Code", "comments"),
        Host::Gemini if has_commas => ("Gemini CLI", "trailing commas"),
        Host::Gemini if has_mark => ("Gemini CLI", "a byte-order mark"),
        _ => return Ok(()),
    };
    Err(format!("{who} refuses {what} in this file; mend that and run this again"))
}

fn parse(text: &str) -> Result<CstRootNode, String> {
    CstRootNode::parse(text, &STRICT).map_err(|error| error.to_string())
}

fn object(parent: &CstObject, key: &str) -> Result<CstObject, String> {
    parent.object_value_or_create(key).ok_or_else(|| format!("\"{key}\" is not an object"))
}

/// Leaves a value that is already right as the user wrote it.
fn set(server: &CstObject, key: &str, wanted: &Value, value: CstInputValue) {
    let Some(property) = server.get(key) else {
        server.append(key, value);
        return;
    };
    let present = property.value().and_then(|it| serde_json::from_str(&it.to_string()).ok());
    if present.as_ref() != Some(wanted) {
        property.set_value(value);
    }
}

/// Whether this is an object with no members and no comments.
fn is_bare(text: &str) -> bool {
    text.split_whitespace().collect::<String>() == "{}"
}
