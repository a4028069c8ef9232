//! The lines of configuration that set a variable or a key.

use roadsign_facts::config::{Setting, Value};
use roadsign_model::is_dotnet_settings;

use super::fields::placeholders;
use super::is_variable_name;
use crate::notes::Assignment;

/// The files whose dotted keys a framework reads.
const KEYED_FILES: [&str; 4] = ["application", "bootstrap", "config", "settings"];

pub(crate) fn note(path: &str, document: &Setting, all: &mut Vec<Assignment>) {
    let name = path.rsplit('/').next().unwrap_or(path);
    let has_keys = name.ends_with(".properties")
        || is_dotnet_settings(name)
        || KEYED_FILES.iter().any(|it| name.starts_with(it))
        || ["spring", "server", "eureka"].iter().any(|key| document.get(key).is_some());
    let first = all.len();
    walk(document, "", has_keys, all);
    for assignment in all[first..].iter_mut().filter(|_| is_dotnet_settings(name)) {
        assignment.name = assignment.name.replace('.', ":");
    }
}

fn walk(setting: &Setting, above: &str, has_keys: bool, all: &mut Vec<Assignment>) {
    let assignment = |name: &str, line| Assignment { name: name.to_owned(), line, from: None };
    match &setting.value {
        Value::Scalar(text) if has_keys && !above.is_empty() => {
            let from = placeholders(text).next().map(|read| read.name);
            all.push(Assignment { from, ..assignment(above, setting.line) });
        }
        // Compose's `- NAME=value`.
        Value::Scalar(text) => {
            let name = text.split('=').next().filter(|it| is_variable_name(it));
            all.extend(
                name.filter(|_| above == "environment").map(|it| assignment(it, setting.line)),
            );
        }
        Value::List(_) if has_keys => all.push(assignment(above, setting.line)),
        Value::List(items) => items.iter().for_each(|item| walk(item, above, has_keys, all)),
        Value::Map(entries) => {
            for (key, value) in entries {
                // Kubernetes's `- name: NAME`.
                let listed = value.as_str().filter(|_| key == "name" && above == "env");
                if has_keys {
                    let dot = if above.is_empty() { "" } else { "." };
                    walk(value, &format!("{above}{dot}{key}"), has_keys, all);
                } else if let Some(name) = listed {
                    all.push(assignment(name, value.line));
                } else if is_variable_name(key) && value.as_str().is_some() {
                    all.push(assignment(key, value.line));
                } else {
                    walk(value, key, has_keys, all);
                }
            }
        }
    }
}
