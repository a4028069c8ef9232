//! Reads `[[framework]]` tables, built in or from `roadsign.toml`, and names each mistake's line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use roadsign_model::{Language, Problem};
use roadsign_topology::Broker;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Action, Framework, Kind, Rule, Selector, Slot, Trigger};
use crate::finding::Delivery;

/// More names than this from one pattern's braces is a mistake.
const MOST_NAMES: usize = 2000;
const OTHER_KEYS: &[&str] = &["is", "returns", "imports", "generated", "when"];

#[derive(Deserialize)]
struct Document {
    #[serde(default)]
    framework: Vec<FrameworkTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FrameworkTable {
    name: String,
    language: Language,
    broker: Option<Broker>,
    #[serde(default)]
    test: bool,
    #[serde(default)]
    in_process: bool,
    delivery: Option<Delivery>,
    #[serde(default)]
    ignores_case: bool,
    #[serde(default)]
    concatenates: bool,
    #[serde(default)]
    needs_mount: bool,
    #[serde(default)]
    nests: bool,
    #[serde(default)]
    has_tokens: bool,
    rules: Vec<Spanned<RuleTable>>,
}

type RuleTable = BTreeMap<String, Spanned<Value>>;

/// What is wrong, and where in the text.
type Mistake = (Range<usize>, String);

/// A rule, its language and its line.
pub(super) struct Written {
    pub language: Language,
    pub rule: Rule,
    pub line: u32,
}

/// The rules in `text`, in order.
pub(super) fn read(text: &str) -> Result<Vec<Written>, Problem> {
    let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_at = |offset: usize| breaks.partition_point(|&at| at < offset) as u32 + 1;
    let document: Document = toml::from_str(text).map_err(|error| Problem {
        line: error.span().map(|span| line_at(span.start)),
        message: error.message().to_owned(),
    })?;
    let mut all = Vec::new();
    for written in document.framework {
        let language = written.language;
        let framework = Arc::new(Framework {
            name: written.name,
            broker: written.broker.unwrap_or(Broker::Any),
            test: written.test,
            in_process: written.in_process,
            delivery: written.delivery.unwrap_or(Delivery::Message),
            ignores_case: written.ignores_case,
            concatenates: written.concatenates,
            needs_mount: written.needs_mount,
            nests: written.nests,
            has_tokens: written.has_tokens,
        });
        for table in &written.rules {
            let rule = read_rule(&framework, table)
                .map_err(|(span, message)| Problem { line: Some(line_at(span.start)), message })?;
            all.push(Written { language, rule, line: line_at(table.span().start) });
        }
    }
    Ok(all)
}

fn read_rule(framework: &Arc<Framework>, table: &Spanned<RuleTable>) -> Result<Rule, Mistake> {
    let mut rule = Rule {
        framework: Arc::clone(framework),
        trigger: Trigger::Call,
        patterns: Vec::new(),
        action: None,
        returns: None,
        imports: Vec::new(),
        generated: false,
        when: None,
        slots: Vec::new(),
    };
    for (key, value) in table.get_ref() {
        read_key(&mut rule, key, value.get_ref()).map_err(|message| (value.span(), message))?;
    }
    check(&rule).map_err(|message| (table.span(), message))?;
    Ok(rule)
}

fn read_key(rule: &mut Rule, key: &str, value: &Value) -> Result<(), String> {
    let text = || value.as_str().ok_or_else(|| format!("`{key}` takes a string"));
    if let Some(trigger) = Trigger::parse(key) {
        if !rule.patterns.is_empty() {
            return Err(format!("a rule has both `{}` and `{trigger}`", rule.trigger));
        }
        rule.trigger = trigger;
        for written in strings(key, value)? {
            let names = multiply(&written)?;
            rule.patterns.extend(names.iter().map(|name| qualify(&rule.framework.name, name)));
        }
    } else if let Some(slot) = Slot::parse(key) {
        rule.slots.push((slot, Selector::parse(text()?)?));
    } else {
        match key {
            "is" => {
                let unknown = || format!("`is` takes one of {}", Action::WORDS.join(", "));
                rule.action = Some(Action::parse(text()?).ok_or_else(unknown)?);
            }
            "returns" => {
                let kind = qualify(&rule.framework.name, &format!("<{}>", text()?));
                rule.returns = Some(Kind::written(&kind));
            }
            "imports" => rule.imports = strings(key, value)?,
            "when" => rule.when = Some(Selector::parse(text()?)?),
            "generated" => {
                rule.generated = value.as_bool().ok_or("`generated` takes true or false")?;
            }
            _ => {
                let keys = [Trigger::WORDS, OTHER_KEYS, Slot::WORDS].concat().join(", ");
                return Err(format!("a rule has no key `{key}`; it has {keys}"));
            }
        }
    }
    Ok(())
}

fn check(rule: &Rule) -> Result<(), String> {
    if rule.patterns.is_empty() {
        return Err(format!("a rule needs one of {}", Trigger::WORDS.join(", ")));
    }
    let does_nothing = rule.action.is_none() && rule.returns.is_none() && rule.slots.is_empty();
    if does_nothing && rule.trigger != Trigger::Class {
        return Err("a rule needs `is`, `returns` or a value to pick out".to_owned());
    }
    // A rule on an object may leave these to the call that made the object.
    let inherits = rule.trigger == Trigger::Class || rule.patterns[0].starts_with('<');
    let needed: &[Slot] = match rule.action {
        Some(Action::Client) => &[Slot::Url, Slot::Method],
        Some(Action::Producer | Action::Listener) => &[Slot::Topic, Slot::Pattern, Slot::Exchange],
        Some(Action::Emit | Action::Hear) => &[Slot::Topic],
        Some(Action::Field) => &[Slot::Topic, Slot::Router],
        Some(Action::Mount | Action::Procedures | Action::Contract) => &[Slot::Router],
        _ => &[],
    };
    match (rule.action, needed.first()) {
        (Some(action), Some(slot))
            if !inherits && needed.iter().all(|&slot| rule.selector(slot).is_none()) =>
        {
            Err(format!("a {action} rule needs `{slot}`"))
        }
        _ => Ok(()),
    }
}

fn strings(key: &str, value: &Value) -> Result<Vec<String>, String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let texts: Option<Vec<_>> = items.iter().map(|item| item.as_str().map(str::to_owned)).collect();
    texts.ok_or_else(|| format!("`{key}` takes a string or a list of strings"))
}

/// `a.{b,c}` as `a.b` and `a.c`.
fn multiply(pattern: &str) -> Result<Vec<String>, String> {
    let mut names = vec![String::new()];
    let mut rest = pattern;
    while let Some((before, after)) = rest.split_once('{') {
        let (inside, after) =
            after.split_once('}').ok_or_else(|| format!("a `}}` is missing in `{pattern}`"))?;
        if inside.contains('{') {
            return Err(format!("braces are nested in `{pattern}`"));
        }
        if names.len() * inside.split(',').count() > MOST_NAMES {
            return Err(format!("`{pattern}` stands for more than {MOST_NAMES} names"));
        }
        let extend = |name: &String| -> Vec<String> {
            inside.split(',').map(|part| format!("{name}{before}{}", part.trim())).collect()
        };
        names = names.iter().flat_map(extend).collect();
        rest = after;
    }
    Ok(names.into_iter().map(|name| name + rest).collect())
}

/// `<router>.get` as `<express/router>.get`.
fn qualify(framework: &str, pattern: &str) -> String {
    match pattern.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
        Some((kind, rest)) if !kind.contains('/') => format!("<{framework}/{kind}>{rest}"),
        _ => pattern.to_owned(),
    }
}
