//! Finds the secrets that only a YAML document's structure shows.

use std::ops::Range;

use roadsign_facts::config::{Setting, Value};

use super::named_values::{Scanner, Style};
use super::secret_name::is_secret_name;

/// The keys whose direct children are all secrets.
const HOLDERS: [&str; 2] = ["secrets", "credentials"];
/// The children of those that only say where a secret is.
const POINTERS: [&str; 6] = ["name", "file", "external", "source", "target", "enabled"];

/// The values of each Kubernetes `Secret`, of the children of `secrets`, and of each `value`
/// whose `name` is a secret's.
pub(super) fn secrets(text: &str) -> Vec<Range<usize>> {
    let (documents, mut found) = (crate::config::whole_yaml(text), Vec::new());
    documents.iter().for_each(|document| walk(document, &mut found));
    let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    let starts: Vec<_> = [0].into_iter().chain(breaks).chain([text.len()]).collect();
    // A block's text starts on the line below its key.
    let after_key = |(key, line): (&str, u32)| {
        let spellings = [format!("{key}:"), format!("{key}\":"), format!("{key}':")];
        [line, line.saturating_sub(1)].into_iter().find_map(|line| {
            let (start, end) =
                (*starts.get((line as usize).checked_sub(1)?)?, *starts.get(line as usize)?);
            spellings.iter().find_map(|it| Some(start + text[start..end].find(it)? + it.len()))
        })
    };
    let scanner = Scanner { text, style: Style::Yaml };
    found.into_iter().filter_map(after_key).flat_map(|at| scanner.value(at)).collect()
}

/// Gathers the key and the line of each secret.
fn walk<'s>(setting: &'s Setting, found: &mut Vec<(&'s str, u32)>) {
    if let Value::List(items) = &setting.value {
        items.iter().for_each(|item| walk(item, found));
    }
    let is_secret = setting.str_at(&["kind"]) == Some("Secret");
    for (key, value) in setting.entries() {
        let holds_data = is_secret && matches!(key.as_str(), "data" | "stringData");
        if holds_data || HOLDERS.contains(&key.as_str()) {
            let is_one = |(key, it): &&(String, Setting)| {
                it.as_str().is_some() && (holds_data || !POINTERS.contains(&key.as_str()))
            };
            found.extend(
                value.entries().iter().filter(is_one).map(|(key, it)| (key.as_str(), it.line)),
            );
        }
        if key == "value" && setting.str_at(&["name"]).is_some_and(is_secret_name) {
            found.push((key, value.line));
        }
        walk(value, found);
    }
}
