//! The tables of `grammars/<language>/data.toml`: each ORM, and each way to read a setting.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use heck::ToSnakeCase;
use roadsign_facts::{NameKey, Semantics};
use roadsign_model::Language;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::notes::Verb;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DataRules {
    pub orm: Vec<Orm>,
    pub settings: Settings,
    /// What the name of an interface ends with if a file may hold its statements.
    pub mappers: Words,
    /// The key of the tag by which a field names a statement of a `.sql` file.
    pub statement_tag: Option<String>,
    /// The names of all methods that may touch a table, but for those that end with `*`.
    #[serde(skip)]
    methods: FxHashSet<NameKey>,
    #[serde(skip)]
    method_prefixes: Vec<String>,
    /// The last names of all that a setting is read through.
    #[serde(skip)]
    readers: FxHashSet<NameKey>,
}

impl DataRules {
    pub fn of(language: Language) -> &'static Self {
        static ALL: [OnceLock<DataRules>; Language::ALL.len()] =
            [const { OnceLock::new() }; Language::ALL.len()];
        let language = Semantics::of(language).rules_of;
        ALL[language as usize].get_or_init(|| {
            let text = roadsign_grammars::frameworks::data(language.as_str());
            toml::from_str::<Self>(text).expect("a test reads every built-in table").indexed()
        })
    }

    fn indexed(mut self) -> Self {
        for orm in &self.orm {
            let verbs = [&orm.row, &orm.rows, &orm.given, &orm.relation];
            let lists = verbs.into_iter().flat_map(|it| [&it.read, &it.write, &it.delete]);
            for word in lists.chain([&orm.makers, &orm.migrations]).flat_map(Words::iter) {
                match word.strip_suffix('*') {
                    Some(prefix) => self.method_prefixes.push(prefix.to_owned()),
                    None => _ = self.methods.insert(NameKey::of(word)),
                }
            }
        }
        let Settings { calls, required_calls, objects, required_objects, .. } = &self.settings;
        let readers = [calls, required_calls, objects, required_objects].map(Words::iter);
        let last_names = readers.into_iter().flatten().filter_map(|it| it.rsplit('.').next());
        self.readers = last_names.map(|it| NameKey::of(it.trim_end_matches("()"))).collect();
        self
    }

    pub fn may_touch_a_table(&self, method: &str, key: NameKey) -> bool {
        self.methods.contains(&key) || self.method_prefixes.iter().any(|it| method.starts_with(it))
    }

    pub fn may_read_a_setting(&self, last_name: NameKey) -> bool {
        self.readers.contains(&last_name)
    }
}

/// Words with spaces between them. A final `*` stands for any ending.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Words(Vec<String>);

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(str::to_owned).collect())
    }
}

impl Words {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn has(&self, word: &str) -> bool {
        self.iter().any(|it| it.strip_suffix('*').map_or(it == word, |it| word.starts_with(it)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Orm {
    /// The first names of its library's paths.
    pub packages: Words,
    /// A model has a base of that library with one of these names...
    pub bases: Words,
    /// ...or one of its decorators...
    pub decorators: Words,
    /// ...or a field with a tag under this key. Any struct that it is given is a model too.
    pub tag: Option<String>,
    /// The members that name a model's table. `A.b` is a member of an inner class.
    pub named_by: Words,
    /// The arguments of decorators that do, as `Decorator.keyword`; `Decorator.0` is the first.
    pub named_in: Words,
    /// Whether the first argument that a model passes to its base's constructor does.
    pub named_by_its_base: bool,
    /// Whether a model is any class that a context offers as one, under the name of its property.
    pub offered: bool,
    /// Whether a model's subclasses have its table.
    pub subclasses_share: bool,
    /// Whether a constant in capitals is the table of its name, where generated code is missing.
    pub named_constants: bool,
    pub default_name: Naming,
    /// What that leaves off a model's name, and the last words that it keeps in the singular.
    pub dropped_ending: String,
    pub uncountable: Words,
    /// The library bases whose subclasses' tables are in the singular.
    pub singular_bases: Words,
    /// Whether a name that a model states holds for its subclasses.
    pub inherits_name: bool,
    /// A model has a table only if it has this keyword among its bases.
    pub needs_keyword: Option<String>,
    /// The members that say that a model has no table, or has its base's.
    pub abstract_mark: Option<String>,
    pub proxy_mark: Option<String>,
    /// The library's own models, with their tables.
    pub models: BTreeMap<String, String>,
    /// The functions that make a model of a name. The variable that holds the result is the model.
    pub makers: Words,
    /// The keys in a maker's options that name the table.
    pub maker_options: Words,
    /// The methods of a migration that create the table which they are given.
    pub migrations: Words,
    /// The library's types that hold rows of their first type argument.
    pub holders: Words,
    /// The same among the types that a project declares itself.
    pub own_holders: Words,
    /// The members of a model that stand for all its rows.
    pub managers: Words,
    /// The methods of one row, and those of a model or of what holds its rows.
    pub row: Verbs,
    pub rows: Verbs,
    /// The functions that are given a model or a row.
    pub given: Verbs,
    /// The methods that say which table a chain of calls is about. `()` is a call of the library itself.
    pub naming: Words,
    /// Those that are given SQL, which then says it alone.
    pub raw: Words,
    /// Those that add a table to be read.
    pub joins: Words,
    /// What code calls its connection, where no type says that it is one.
    pub connections: Words,
    /// The library's classes that a project's own connection extends.
    pub connection_bases: Words,
    /// Whether a connection has a member for each model.
    pub has_delegates: bool,
    /// The names that its macros declare in a table's module. With these, a table is known by
    /// how it is spelled.
    pub generated_names: Words,
    /// The fields that point at one row, those that have a table of their own, and the latter's methods.
    pub foreign_keys: Words,
    pub join_fields: Words,
    pub relation: Verbs,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Verbs {
    read: Words,
    write: Words,
    delete: Words,
}

impl Verbs {
    pub fn of(&self, method: &str) -> Option<Verb> {
        let all =
            [(&self.delete, Verb::Delete), (&self.write, Verb::Write), (&self.read, Verb::Read)];
        all.into_iter().find(|(words, _)| words.has(method)).map(|(_, verb)| verb)
    }
}

/// What a table is called where its model does not say.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Naming {
    /// Such a class has no table.
    #[default]
    None,
    Same,
    Lower,
    Snake,
    Plural,
    LowerPlural,
    SnakePlural,
    /// In snake case, with the irregular plurals that Rails and Laravel know.
    Inflected,
    /// The application's folder, and then the name in lower case.
    InApplication,
}

impl Naming {
    pub fn apply(self, name: &str, path: &str) -> Option<String> {
        Some(match self {
            Self::None => return None,
            Self::Same => name.to_owned(),
            Self::Lower => name.to_lowercase(),
            Self::Snake => name.to_snake_case(),
            Self::Plural => plural(name),
            Self::LowerPlural => plural(&name.to_lowercase()),
            Self::SnakePlural => plural(&name.to_snake_case()),
            Self::Inflected => {
                let snake = name.to_snake_case();
                let (start, last) = snake.split_at(snake.rfind('_').map_or(0, |at| at + 1));
                // The library leaves more words as they are than either framework does.
                let inflected = Some(cruet::to_plural(last)).filter(|it| it != last);
                [start, &inflected.unwrap_or_else(|| plural(last))].concat()
            }
            Self::InApplication => format!("{}_{}", application(path), name.to_lowercase()),
        })
    }
}

/// The folder above the `models` module or package, or else the file's own.
fn application(path: &str) -> &str {
    let mut folders = path.rsplit('/').skip(1);
    let above_models = folders.clone().skip_while(|it| *it != "models").nth(1);
    above_models.or(folders.next()).unwrap_or("app")
}

/// English's regular plurals. An irregular one is missed, and then the model's name still resolves.
fn plural(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["ss", "us", "x", "ch", "sh"].iter().any(|it| word.ends_with(it)) => {
            format!("{word}es")
        }
        _ if word.ends_with('s') => word.to_owned(),
        _ => format!("{word}s"),
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The functions whose first argument names a setting, and those that fail without it unless
    /// they are given more.
    pub calls: Words,
    pub required_calls: Words,
    /// The methods of a result that fail without it.
    pub insisting: Words,
    /// The objects whose members and keys are settings, and those that fail without one.
    pub objects: Words,
    pub required_objects: Words,
    /// What code calls such an object, where that is an instance.
    pub holders: Words,
    /// The library's classes whose subclasses' fields the environment fills.
    pub classes: Words,
    /// The decorator that fills a class's fields from the keys below a prefix.
    pub prefixed_class: Option<String>,
    /// The keys of the tags that name a field's variable.
    pub tags: Words,
    /// Whether `${key}` in an annotation's string reads a setting.
    pub placeholders: bool,
    /// The names of the modules, or of their folders, whose top-level constants are settings.
    pub modules: Words,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_an_orm_and_a_way_to_read_settings() {
        for &language in Language::ALL {
            let rules = DataRules::of(language);
            assert!(!rules.orm.is_empty() && !rules.settings.calls.is_empty(), "{language}");
        }
    }

    #[test]
    fn default_names_follow_each_convention() {
        let named =
            |naming: Naming, name| naming.apply(name, "src/kilns/models/firing.py").unwrap();
        assert_eq!(named(Naming::InApplication, "GlazeBatch"), "kilns_glazebatch");
        assert_eq!(named(Naming::SnakePlural, "GlazeBatch"), "glaze_batches");
        assert_eq!(named(Naming::LowerPlural, "Category"), "categories");
        assert_eq!(named(Naming::Plural, "Day"), "Days");
    }
}
