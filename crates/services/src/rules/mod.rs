//! The declarative rules by which frameworks are recognised, and their look-up by external name.

pub(crate) mod conventions;
mod document;
mod rule;
mod selector;

use std::sync::OnceLock;

use roadsign_facts::{Expr, ExprId, FileFacts, NameKey, Semantics};
use roadsign_model::{Language, Problem};
pub(crate) use rule::{Action, Framework, Kind, Rule, Slot, Trigger};
use rustc_hash::{FxHashMap, FxHashSet};
pub(crate) use selector::{Function, Selector};

use crate::path::ExternalPath;

/// The name under which a pattern matches a loop over an object: `<consumer>.for`.
pub(crate) const LOOP: &str = "for";

/// The built-in rules and a project's own. A language's are read when they are first needed.
#[derive(Debug, Default)]
pub struct Rules {
    in_house: Vec<(Language, Rule)>,
    sets: [OnceLock<RuleSet>; Language::ALL.len()],
}

impl Rules {
    /// The built-in rules alone.
    pub fn built_in() -> Self {
        Self::default()
    }

    /// The built-in rules and the `[[framework]]` tables in `text`, which is a `roadsign.toml`.
    pub fn with_project(text: &str) -> Result<Self, Problem> {
        let written = document::read(text)?;
        let in_house =
            written.iter().map(|each| (Semantics::of(each.language).rules_of, each.rule.clone()));
        let rules = Self { in_house: in_house.collect(), ..Self::default() };
        for each in &written {
            if let Some(kind) = rules.of(each.language).missing_kind(&each.rule) {
                let message = format!("no rule returns `{kind}`");
                return Err(Problem { line: Some(each.line), message });
            }
        }
        Ok(rules)
    }

    /// Whether any rule of a language is about this library.
    pub fn cover(&self, language: Language, library: &str) -> bool {
        self.of(language).leads_somewhere(&ExternalPath::dotted(library))
    }

    pub(crate) fn of(&self, language: Language) -> &RuleSet {
        let language = Semantics::of(language).rules_of;
        self.sets[language as usize].get_or_init(|| {
            let in_house = self.in_house.iter().filter(|(each, _)| *each == language);
            let built_in = roadsign_grammars::frameworks::rule_files(language.as_str())
                .iter()
                .flat_map(|text| document::read(text).expect("a test reads every built-in rule"));
            let in_house = in_house.map(|(_, rule)| rule.clone());
            let conventions = roadsign_grammars::frameworks::conventions(language.as_str());
            let conventions =
                toml::from_str(conventions).expect("a test reads every built-in table");
            RuleSet {
                conventions,
                ..RuleSet::new(in_house.chain(built_in.map(|written| written.rule)).collect())
            }
        })
    }
}

/// One language's rules, indexed by the hashes of their patterns.
#[derive(Debug, Default)]
pub(crate) struct RuleSet {
    pub conventions: conventions::Conventions,
    rules: Vec<Rule>,
    by_pattern: FxHashMap<(Trigger, NameKey), Vec<usize>>,
    /// The rules that [`Rule::is_noted`], by the last name in their patterns.
    noted: FxHashMap<NameKey, Vec<usize>>,
    /// Every pattern, and each of its beginnings that ends before a dot or a call.
    beginnings: FxHashSet<NameKey>,
    /// The same beginnings, each with the name of its framework appended.
    modules: FxHashSet<NameKey>,
    /// The last names of the patterns whose rules are noted or make an object.
    endings: FxHashSet<NameKey>,
}

impl RuleSet {
    fn new(rules: Vec<Rule>) -> Self {
        let mut set = Self::default();
        for (index, rule) in rules.iter().enumerate() {
            // An object's keys are all required, so it is listed under the first alone.
            let listed = if rule.trigger == Trigger::Object { 1 } else { rule.patterns.len() };
            for pattern in &rule.patterns[..listed] {
                let key = NameKey::of(pattern);
                set.by_pattern.entry((rule.trigger, key)).or_default().push(index);
                let ends = pattern.match_indices(['.', '(']).map(|(at, _)| at);
                for beginning in ends.map(|at| NameKey::of(&pattern[..at])).chain([key]) {
                    set.beginnings.insert(beginning);
                    set.modules.insert(beginning.then(&rule.framework.name));
                }
                if rule.is_noted() || rule.returns.is_some() {
                    set.endings.insert(NameKey::of(last_name(pattern)));
                }
                if rule.is_noted() {
                    let noted = set.noted.entry(NameKey::of(last_name(pattern))).or_default();
                    if noted.last() != Some(&index) {
                        noted.push(index);
                    }
                }
            }
        }
        Self { rules, ..set }
    }

    fn listed<'s>(&'s self, at: Option<&'s Vec<usize>>) -> impl Iterator<Item = &'s Rule> + 's {
        at.into_iter().flatten().map(|&index| &self.rules[index])
    }

    /// The rules whose pattern has this key.
    pub fn keyed(&self, trigger: Trigger, key: NameKey) -> impl Iterator<Item = &Rule> {
        self.listed(self.by_pattern.get(&(trigger, key)))
    }

    /// The rules for something external: those that spell it out, or else those for `owner.*`.
    pub fn matching<'s>(
        &'s self,
        trigger: Trigger,
        path: &ExternalPath,
    ) -> impl Iterator<Item = &'s Rule> + use<'s> {
        let owner = path.owner().filter(|_| !self.leads_somewhere(path));
        let key = owner.map_or(path.key(), |owner| owner.key().then(".*"));
        self.listed(self.by_pattern.get(&(trigger, key)))
    }

    /// The rules for `*.member`, which ask nothing of the receiver.
    pub fn on_anything(&self, trigger: Trigger, member: &str) -> impl Iterator<Item = &Rule> {
        self.keyed(trigger, NameKey::of("*.").then(member))
    }

    /// The rules whose keys the object literal `object` has.
    pub fn for_object(&self, facts: &FileFacts, object: ExprId) -> Vec<&Rule> {
        let Expr::Object(_, entries) = facts.expr(object) else { return Vec::new() };
        let keys = facts.list(entries).iter().filter_map(|&entry| match facts.expr(entry) {
            Expr::Named(key, _) => Some(key),
            _ => None,
        });
        let has = |wanted: &String| keys.clone().any(|key| facts.text(key) == wanted);
        let rules = keys.clone().flat_map(|key| self.keyed(Trigger::Object, facts.key(key)));
        rules.filter(|rule| rule.patterns.iter().all(has)).collect()
    }

    /// Whether this is the last name of a rule that is noted or that makes an object.
    pub fn ends_a_pattern(&self, last: NameKey) -> bool {
        self.endings.contains(&last)
    }

    /// The rules that [`Rule::is_noted`] and whose pattern ends in this name.
    pub fn noted(&self, last: NameKey) -> impl Iterator<Item = &Rule> {
        self.listed(self.noted.get(&last))
    }

    /// Whether a rule with a callback has the name of `call`.
    pub fn may_take_callback(&self, facts: &FileFacts, call: ExprId) -> bool {
        let Expr::Call(callee, _) = facts.expr(call) else { return false };
        let Some(name) = facts.last_name(callee) else { return false };
        self.noted(facts.key(name)).any(|rule| rule.selector(Slot::Callback).is_some())
    }

    /// Whether some pattern is `path` or continues it.
    pub fn leads_somewhere(&self, path: &ExternalPath) -> bool {
        self.has_beginning(path.key())
    }

    /// The same for the path that has this key.
    pub fn has_beginning(&self, key: NameKey) -> bool {
        self.beginnings.contains(&key)
    }

    /// Whether some pattern of `framework` starts with this module's name.
    pub fn is_module_of(&self, framework: &str, module: NameKey) -> bool {
        self.modules.contains(&module.then(framework))
    }

    /// A kind of object that `rule` is about and that nothing makes.
    fn missing_kind<'r>(&self, rule: &'r Rule) -> Option<&'r str> {
        let made = |kind| self.rules.iter().any(|each| each.returns == Some(Kind::written(kind)));
        rule.patterns.iter().filter_map(|pattern| kind_of(pattern)).find(|&kind| !made(kind))
    }
}

/// `<express/router>` for `<express/router>.get`.
fn kind_of(name: &str) -> Option<&str> {
    name.starts_with('<').then(|| name.find('>')).flatten().map(|end| &name[..=end])
}

/// What follows the last dot.
fn last_name(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_rule_is_about_an_object_that_some_rule_makes() {
        let rules = Rules::built_in();
        for &language in Language::ALL {
            let set = rules.of(language);
            assert!(!set.rules.is_empty(), "{language}");
            assert_eq!(set.rules.iter().find_map(|rule| set.missing_kind(rule)), None);
        }
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        let mistake = |rule: &str| {
            let head = "[[framework]]\nname = 'bus'\nlanguage = 'go'\n\n[[framework.rules]]\n";
            let problem = Rules::with_project(&format!("{head}{rule}")).unwrap_err();
            format!("{}: {}", problem.line.unwrap(), problem.message)
        };
        assert_eq!(
            mistake("call = 'bus.Send'\nis = 'producer'"),
            "5: a producer rule needs `topic`"
        );
        assert_eq!(mistake("call = 'bus.{a'"), "6: a `}` is missing in `bus.{a`");
        assert_eq!(mistake("call = 'a'\ntopic = 1"), "7: `topic` takes a string");
        assert_eq!(mistake("call = '<bus>.a'\nis = 'route'"), "5: no rule returns `<bus/bus>`");
        assert!(mistake("call = 'a'\n\ntopik = '$0'").starts_with("8: a rule has no key `topik`"));
        assert!(mistake("call = 'a'\nis = 'sender'").starts_with("7: `is` takes one of route,"));
        assert!(mistake("is = 'route'").starts_with("5: a rule needs one of call,"));
        assert!(mistake("call = ").starts_with("6: "));
    }
}
