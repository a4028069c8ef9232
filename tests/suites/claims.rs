//! What an index says of a project, in the terms of the markers.

use std::collections::HashMap;
use std::fmt;

use serde_json::{Value, json};

use super::markdown::Marker;
use crate::support::Project;

pub struct Claim {
    place: String,
    pub kind: String,
    subject: Subject,
}

enum Subject {
    /// Met by exactly this text.
    Name(String),
    /// A symbol, with the word that must come before it and the word that may come after.
    Symbol { before: String, fqn: String, line: u64, after: String },
}

fn text<'a>(record: &'a Value, field: &str) -> &'a str {
    record[field].as_str().unwrap_or_default()
}

fn symbol(node: &Value, before: &str, after: &str) -> Subject {
    let (fqn, line) = (text(node, "fqn").to_owned(), node["line"].as_u64().unwrap());
    Subject::Symbol { before: before.to_owned(), fqn, line, after: after.to_owned() }
}

impl Claim {
    fn new(in_file_of: &Value, line: &Value, kind: &str, subject: Subject) -> Self {
        Self {
            place: format!("{}:{line}", text(in_file_of, "file")),
            kind: kind.to_lowercase(),
            subject,
        }
    }

    pub fn meets(&self, marker: &Marker) -> bool {
        let is_meant = |value: &str| match &self.subject {
            Subject::Name(name) => name == value,
            Subject::Symbol { before, fqn, line, after } => {
                let Some(named) = value.strip_prefix(before) else { return false };
                let named = named.trim_start();
                let named = named.strip_suffix(&format!(" {after}")).unwrap_or(named);
                let named = named.strip_suffix(&format!("@{line}")).unwrap_or(named);
                fqn == named || fqn.ends_with(&format!(".{named}"))
            }
        };
        self.place == marker.place && self.kind == marker.kind && is_meant(&marker.value)
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}: ", self.place, self.kind)?;
        match &self.subject {
            Subject::Name(name) => write!(formatter, "{name}"),
            Subject::Symbol { fqn, line, after, .. } => write!(formatter, "{fqn}@{line} {after}"),
        }
    }
}

pub fn of_graph(project: &Project) -> Vec<Claim> {
    let export = project.export();
    let records: Vec<Value> =
        export.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (nodes, edges): (Vec<_>, Vec<_>) = records.iter().partition(|it| it["record"] == "node");
    let by_id: HashMap<_, _> = nodes.iter().map(|&node| (text(node, "id"), node)).collect();
    let named = |node: &Value| Subject::Name(text(node, "name").to_owned());

    let mut claims = Vec::new();
    for &node in &nodes {
        let subject = match text(node, "kind") {
            "symbol" => symbol(node, text(node, "symbol_kind"), text(node, "role")),
            "route" => {
                let names =
                    node["guards"].as_array().map(|all| all.iter().filter_map(Value::as_str));
                let names = names.map_or("?".to_owned(), |all| all.collect::<Vec<_>>().join(" "));
                let shown = if names.is_empty() { "-".to_owned() } else { names };
                claims.push(Claim::new(node, &node["line"], "guards", Subject::Name(shown)));
                continue;
            }
            "table" if node["language"].is_null() => continue,
            _ => named(node),
        };
        claims.push(Claim::new(node, &node["line"], text(node, "kind"), subject));
    }
    for &edge in &edges {
        let (from, to, confidence) =
            (by_id[text(edge, "from")], by_id[text(edge, "to")], text(edge, "confidence"));
        match text(edge, "type") {
            "EXPOSES" => claims.push(Claim::new(from, &from["line"], "route", named(to))),
            "HTTP_CALLS" | "ASYNC_CALLS" => {
                let exposures =
                    edges.iter().filter(|it| it["type"] == "EXPOSES" && it["to"] == edge["to"]);
                let handlers =
                    exposures.map(|exposure| symbol(by_id[text(exposure, "from")], "", confidence));
                claims.extend(
                    handlers.map(|handler| Claim::new(from, &from["line"], "links", handler)),
                );
            }
            kind @ ("READS" | "WRITES") => {
                claims.push(Claim::new(from, &edge["line"], kind, named(to)))
            }
            "DECLARES" | "DECLARES_CLIENT" | "DECLARES_PRODUCER" => {}
            kind => claims.push(Claim::new(from, &edge["line"], kind, symbol(to, "", confidence))),
        }
    }
    claims
}

pub fn unresolved(project: &Project) -> Vec<Claim> {
    let answer = project.call("find", json!({"kind": "unresolved", "limit": 50}));
    let claim = |site: &Value| {
        Claim::new(site, &site["line"], "unresolved", Subject::Name(text(site, "name").to_owned()))
    };
    answer["results"].as_array().unwrap().iter().map(claim).collect()
}
