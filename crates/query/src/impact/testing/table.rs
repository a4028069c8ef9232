//! Each language's `tests.toml`, whose keys `roadsign_grammars::testing` explains.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use globset::{Glob, GlobSet};
use roadsign_model::Language;
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    everywhere: String,
    pub follows_redirects: Vec<String>,
    files: Vec<String>,
    #[serde(rename = "runner")]
    pub runners: Vec<Runner>,
    #[serde(skip)]
    globs: OnceLock<GlobSet>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Runner {
    pub name: String,
    pub rank: u8,
    pub mentions: String,
    pub marks: BTreeMap<String, String>,
    pub parts: Vec<String>,
    pub command: String,
    pub selects: Selects,
    pub flag: String,
    pub separator: String,
    pub shortens: Option<bool>,
    pub all: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Selects {
    #[default]
    Path,
    Module,
    Package,
    Class,
    Function,
}

impl Table {
    pub fn of(language: Language) -> &'static Self {
        static TABLES: [OnceLock<Table>; Language::ALL.len()] =
            [const { OnceLock::new() }; Language::ALL.len()];
        TABLES[language as usize].get_or_init(|| {
            let table = roadsign_grammars::testing::table(language.as_str());
            toml::from_str(table).expect("a test reads every built-in table")
        })
    }

    pub fn everywhere(&self) -> impl Iterator<Item = &str> {
        self.everywhere.split_whitespace()
    }

    /// Whether a runner takes the file, which a helper of tests is not.
    pub fn runs(&self, path: &str) -> bool {
        let globs = self.globs.get_or_init(|| {
            let globs = self.files.iter().filter_map(|glob| Glob::new(glob).ok());
            GlobSet::new(globs).unwrap_or_default()
        });
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        globs.is_match(name) || globs.is_match(format!("/{folder}/_"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_a_runner_and_tells_tests_from_their_helpers() {
        assert!(Language::ALL.iter().all(|&language| !Table::of(language).runners.is_empty()));
        let (python, script) = (Table::of(Language::Python), Table::of(Language::JavaScript));
        assert!(python.runs("tests/test_cart.py") && !python.runs("tests/conftest.py"));
        assert!(script.runs("__tests__/cart.js") && !script.runs("e2e/helpers.js"));
    }
}
