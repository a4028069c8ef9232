//! Each language's `outside.toml`.

use std::sync::OnceLock;

use roadsign_facts::NameKey;
use roadsign_model::Language;
use serde::Deserialize;

use crate::library::Words;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Outside {
    hooks: Hooks,
    pub inert: Words,
    pub objects: Words,
    pub concrete: Words,
    pub pure: Words,
    libraries: Words,
}

#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
struct Hooks {
    prefixes: Vec<String>,
    names: Words,
}

impl From<String> for Hooks {
    fn from(text: String) -> Self {
        let prefixes = text.split_whitespace().filter_map(|word| word.strip_suffix('*'));
        Self { prefixes: prefixes.map(str::to_owned).collect(), names: text.into() }
    }
}

impl Outside {
    pub fn of(language: Language) -> &'static Self {
        static TABLES: [OnceLock<Outside>; Language::ALL.len()] =
            [const { OnceLock::new() }; Language::ALL.len()];
        TABLES[language as usize].get_or_init(|| {
            let table = roadsign_grammars::outside::table(language.as_str());
            toml::from_str(table).expect("a test reads every built-in table")
        })
    }

    pub fn is_hook(&self, name: &str) -> bool {
        self.hooks.names.has(NameKey::of(name))
            || self.hooks.prefixes.iter().any(|prefix| name.starts_with(prefix))
    }

    /// The listed library that a module is, or is a part of.
    pub fn library_of<'m>(&self, module: &'m str) -> Option<&'m str> {
        let ends = module.match_indices(['.', '/', ':']).map(|(at, _)| at).chain([module.len()]);
        ends.map(|end| &module[..end]).find(|start| self.libraries.has(NameKey::of(start)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_hooks_and_libraries() {
        for outside in Language::ALL.iter().copied().map(Outside::of) {
            assert!(["main", "Main", "default"].iter().any(|it| outside.is_hook(it)));
            assert_eq!(outside.library_of("shop.orders"), None);
        }
        let python = Outside::of(Language::Python);
        assert_eq!(python.library_of("pyramid.view"), Some("pyramid"));
        assert_eq!(python.library_of("pyramids"), None);
        assert!(python.is_hook("__enter__") && !python.is_hook("_private"));
    }
}
