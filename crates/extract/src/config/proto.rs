//! The services and messages of a `.proto` file.
//!
//! `package` is a scalar, `option` a map of the file's options, and `service` a map from each
//! service to the list of its methods. `http` maps `Service.Method` to a verb and a path, once
//! for each of its `google.api.http` rules. `rpc` maps `Service/Method` to its two types, and
//! `message` each message at the top level to its fields.

use roadsign_facts::config::Setting;

use super::{LineIndex, list, map, scalar};

pub(super) fn parse(text: &str) -> Setting {
    let (tokens, lines) = (tokens(text), LineIndex::new(text));
    let (mut entries, mut options) = (Vec::new(), Vec::new());
    let mut services: Vec<(&str, u32, Vec<Setting>)> = Vec::new();
    let (mut depth, mut http, mut in_rule) = (0usize, Vec::new(), false);
    let (mut rpcs, mut messages) = (Vec::new(), Vec::new());
    for (position, &(offset, token)) in tokens.iter().enumerate() {
        let ahead = |steps: usize| tokens.get(position + steps).map_or("", |(_, token)| *token);
        let line = lines.line(offset);
        match (depth, token) {
            (_, "{") => depth += 1,
            (_, "}") => depth = depth.saturating_sub(1),
            (0, "package") => entries.push(("package".to_owned(), scalar(line, ahead(1)))),
            (0, "option") if ahead(2) == "=" => {
                options
                    .push((ahead(1).to_owned(), scalar(line, ahead(3).trim_matches(['"', '\'']))));
            }
            (0, "service") if ahead(2) == "{" => services.push((ahead(1), line, Vec::new())),
            (0, "message") if ahead(2) == "{" => {
                let names = fields(&tokens[position + 3..]).into_iter().map(|it| scalar(line, it));
                messages.push((ahead(1).to_owned(), list(line, names.collect())));
            }
            (1, "rpc") if ahead(2) == "(" => {
                if let Some((service, _, methods)) = services.last_mut() {
                    methods.push(scalar(line, ahead(1)));
                    // `(stream A) returns (stream B)` has nine tokens.
                    let types = (3..11).filter(|&at| ahead(at + 1) == ")").take(2);
                    let types = types.map(|at| scalar(line, ahead(at))).collect();
                    rpcs.push((format!("{service}/{}", ahead(1)), list(line, types)));
                }
            }
            (2, "option") => in_rule = ahead(2) == "google.api.http",
            (2.., _) if in_rule && matches!(ahead(1), ":" | "=") => {
                let (verb, path) =
                    (token.trim_start_matches('.'), ahead(2).trim_matches(['"', '\'']));
                if let Some((service, _, methods)) = services.last()
                    && let Some(method) = methods.last().and_then(Setting::as_str)
                    && ["get", "post", "put", "patch", "delete"].contains(&verb)
                {
                    let rule = list(line, vec![scalar(line, verb), scalar(line, path)]);
                    http.push((format!("{service}.{method}"), rule));
                }
            }
            _ => {}
        }
        in_rule &= depth >= 2;
    }
    if !http.is_empty() {
        entries.push(("http".to_owned(), map(1, http)));
    }
    let services =
        services.into_iter().map(|(name, line, methods)| (name.to_owned(), list(line, methods)));
    entries.push(("option".to_owned(), map(1, options)));
    entries.push(("service".to_owned(), map(1, services.collect())));
    entries.push(("rpc".to_owned(), map(1, rpcs)));
    entries.push(("message".to_owned(), map(1, messages)));
    map(1, entries)
}

/// The fields of the message whose body starts with these tokens, those of a `oneof` included.
fn fields<'a>(tokens: &[(usize, &'a str)]) -> Vec<&'a str> {
    // For each open block, whether its fields are the message's own.
    let (mut names, mut blocks) = (Vec::new(), vec![true]);
    for (position, &(_, token)) in tokens.iter().enumerate() {
        let behind = |steps| position.checked_sub(steps).map_or("", |at: usize| tokens[at].1);
        let Some(&is_own) = blocks.last() else { break };
        match token {
            "{" | "[" => blocks.push(is_own && behind(2) == "oneof"),
            "}" | "]" => blocks.truncate(blocks.len() - 1),
            "=" if is_own && behind(2) != "option" && behind(1) != ")" => names.push(behind(1)),
            _ => {}
        }
    }
    names
}

/// Names, strings and punctuation, each with its offset.
fn tokens(text: &str) -> Vec<(usize, &str)> {
    let in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let through = |skip: usize, end: &str| {
            rest[skip..].find(end).map_or(rest.len(), |it| skip + it + end.len())
        };
        let (length, kept) = match first {
            '/' if rest.starts_with("//") => (through(2, "\n"), false),
            '/' if rest.starts_with("/*") => (through(2, "*/"), false),
            '"' | '\'' => (string_length(rest, first), true),
            _ if in_name(first) => (rest.find(|it| !in_name(it)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        if kept {
            tokens.push((at, &rest[..length]));
        }
        at += length;
    }
    tokens
}

fn string_length(text: &str, quote: char) -> usize {
    let mut escaped = false;
    let closes = |&(_, letter): &(usize, char)| {
        let closes = letter == '\n' || (letter == quote && !escaped);
        escaped = letter == '\\' && !escaped;
        closes
    };
    text.char_indices().skip(1).find(closes).map_or(text.len(), |(at, _)| at + 1)
}
