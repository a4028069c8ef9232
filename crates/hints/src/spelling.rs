//! Spells a call for whoever will run it: a model that has the tools, or a shell.

use std::borrow::Cow;

use roadsign_model::{Shape, Tool};
use serde_json::{Map, Value};

/// How calls are written in an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling<'a> {
    /// `tool(name=value,...)`, each value in JSON. It leaves more room for ids than an object would.
    Tool,
    /// A command to paste.
    Shell {
        /// The folder to name with `-C`, where the command would not find it by itself.
        root: Option<&'a str>,
    },
}

impl Spelling<'_> {
    /// The call, on one line.
    pub fn call(self, tool: Tool, args: &Map<String, Value>) -> String {
        match self {
            Self::Tool => {
                let args: Vec<_> =
                    args.iter().map(|(key, value)| format!("{key}={value}")).collect();
                format!("{tool}({})", args.join(","))
            }
            Self::Shell { .. } => self.command(command_words(tool, args)),
        }
    }

    /// `roadsign` with these arguments, quoted for a shell.
    pub fn command(self, words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let mut command = "roadsign".to_owned();
        if let Self::Shell { root: Some(root) } = self {
            command = format!("{command} -C {}", quoted(root));
        }
        words.into_iter().fold(command, |command, word| command + " " + &quoted(word.as_ref()))
    }
}

/// A tool's main parameter stands first with no flag, and each filter key is a flag of its own.
fn command_words(tool: Tool, args: &Map<String, Value>) -> Vec<String> {
    let main = tool.spec().params.first().filter(|param| param.shape != Shape::Filter);
    let is_main = |key: &str| {
        main.is_some_and(|param| param.name == key) || tool == Tool::Describe && key == "ids"
    };
    let is_switch =
        |key: &str| tool.spec().params.iter().any(|it| it.name == key && it.shape == Shape::Flag);
    let mut words = vec![tool.as_str().replace('_', "-")];
    let entries = args.iter().flat_map(|(key, value)| match value {
        Value::Object(filter) => filter.iter().collect(),
        _ => vec![(key, value)],
    });
    for (key, value) in entries {
        let flag = format!("--{}", key.replace('_', "-"));
        // A filter inside a filter stays JSON.
        for text in if value.is_object() { vec![value.to_string()] } else { texts(value) } {
            if is_switch(key) {
                words.push(flag.clone());
            } else if text.starts_with('-') {
                words.push(format!("{flag}={text}"));
            } else if is_main(key) {
                words.push(text);
            } else {
                words.extend([flag.clone(), text]);
            }
        }
    }
    words
}

/// Each scalar in a value, as text.
pub(crate) fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(entries) => entries.values().flat_map(texts).collect(),
        other => vec![other.to_string()],
    }
}

/// One word of a POSIX shell's command.
pub fn quoted(word: &str) -> Cow<'_, str> {
    let is_inert = |letter: char| letter.is_ascii_alphanumeric() || "_-./:".contains(letter);
    if !word.is_empty() && word.chars().all(is_inert) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shell(tool: Tool, args: Value) -> String {
        Spelling::Shell { root: None }.call(tool, args.as_object().unwrap())
    }

    #[test]
    fn a_command_has_its_main_argument_first_and_a_flag_for_each_other() {
        let args =
            json!({"ids": ["a", "b"], "direction": "in", "filter": {"test": false}, "limit": 5});
        assert_eq!(
            shell(Tool::Neighbors, args),
            "roadsign neighbors a b --direction in --test false --limit 5"
        );
    }

    #[test]
    fn text_cannot_become_shell_syntax_or_a_flag() {
        let search = |query| shell(Tool::Search, json!({"query": query}));
        assert_eq!(search("it's $(x); *"), r"roadsign search 'it'\''s $(x); *'");
        assert_eq!(search("--json"), "roadsign search '--query=--json'");
    }
}
