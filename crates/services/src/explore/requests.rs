//! Reads a request: its verb, and its URL with the client's base before it.

use roadsign_facts::semantics::Settings;
use roadsign_topology::{HOLE, Target, with_holes};

use super::wants::known_path;
use super::{Reading, Want};
use crate::finding::{Basis, Finding, Place, Sender};
use crate::machine::{Applied, Hole, Machine, Text, Value, outside};
use crate::rules::Slot;
use crate::spelling::{ANY, VERBS, is_identifier_name, verb_named};

/// A fetch of such a URL sends nothing.
const IN_MEMORY: [&str; 2] = ["blob:", "data:"];

pub(crate) fn read_request<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let url = match machine.slot(applied, Slot::Url) {
        Value::Nothing => {
            let parts = [machine.slot(applied, Slot::Prefix), machine.slot(applied, Slot::Path)];
            let parts = parts
                .map(|part| machine.flatten(&part).into_iter().next().unwrap_or(Value::Nothing));
            match machine.join_path(&parts) {
                Value::Nothing if applied.decorated.is_some() => Value::text(""),
                Value::Nothing => Value::UNKNOWN,
                path => path,
            }
        }
        url => url,
    };
    let mut urls = strings(machine, applied, &url);
    urls.retain(|it| !IN_MEMORY.iter().any(|scheme| it.as_str().starts_with(scheme)));
    // A placeholder such as "no image", or the `false` of a failure, is not what gets sent.
    let is_placeholder = |it: &str| it == "false" || it.contains(' ') && !it.contains('/');
    for url in urls.iter_mut().filter(|it| is_placeholder(it.as_str())) {
        *url = Text::hole(Hole::default());
    }
    if urls.iter().any(|url| known_path(url) > 0) {
        urls.retain(|url| {
            known_path(url) > 0 || Want::of_url(url).is_some() || url.whole().is_some()
        });
    }
    reading.known = urls.iter().map(known_path).max().unwrap_or(0).max(reading.known);
    let mut is_settled = |url: &Text| known_path(url) > 0 && machine.code.is_outside(url.as_str());
    reading.wanting(urls.iter().find_map(|url| Want::of_url(url).filter(|_| !is_settled(url))));
    let method = machine.slot(applied, Slot::Method);
    let verbs = verbs_in(machine, &method, reading);
    let framework = &applied.rule.framework;
    let place = Place { test: place.test || framework.test, ..place };
    for url in &urls {
        let is_bare = urls.iter().any(|other| puts_a_base_before(other, url));
        let (written, url) = split_verb(url);
        for (url, basis) in with_base(machine, applied, url, reading) {
            let basis = if is_bare { Basis::Fallback } else { basis };
            for verb in written.as_ref().map_or(&verbs[..], std::slice::from_ref) {
                let target = http_target(verb, &url, framework.in_process);
                let framework = framework.name.clone();
                reading.findings.push(Finding::Sender(Sender {
                    place,
                    framework,
                    target,
                    basis,
                    bodies: Default::default(),
                }));
            }
        }
    }
}

fn with_base<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    url: Text,
    reading: &mut Reading,
) -> Vec<(Text, Basis)> {
    let first = url.holes().next().and_then(|(_, hole)| hole.name.as_deref());
    let brings_its_own = url.as_str().strip_prefix(HOLE).is_some_and(|it| it.starts_with('/'))
        && !first.is_some_and(is_identifier_name);
    if url.is_absolute() || brings_its_own {
        return vec![(url, Basis::Rule)];
    }
    let parts = [machine.slot(applied, Slot::Base), machine.slot(applied, Slot::Rewrite)];
    let choices = match &parts {
        [base, Value::Nothing | Value::Unknown(_)] => vec![(base.clone(), Basis::Rule)],
        [base, _] => {
            vec![(machine.join_path(&parts), Basis::Rule), (base.clone(), Basis::Fallback)]
        }
    };
    let mut all = Vec::new();
    for (base, basis) in choices {
        let bases = if base.is_nothing() {
            vec![Text::default()]
        } else {
            strings(machine, applied, &base)
        };
        // With no path to put below it, a base is not worth a search.
        if url.whole().is_some() || known_path(&url) > 0 {
            reading.wanting(Want::of_any(&bases, false));
        }
        all.extend(bases.into_iter().map(|base| (base.below(&url), basis)));
    }
    all
}

/// The strings that a rule's value may be. Those of a Java annotation may name properties.
pub(crate) fn strings<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    value: &Value<'a>,
) -> Vec<Text> {
    let mut all = Vec::new();
    for each in machine.flatten(value) {
        all.extend(machine.texts(&each));
    }
    if machine.code.semantics(applied.site.file).settings != Settings::Properties {
        return all;
    }
    let expand =
        |text: Text| match text.as_str().strip_prefix("#{").and_then(|rest| rest.strip_suffix('}'))
        {
            Some(expression) => outside::spring_expression(machine, expression),
            None if text.as_str().contains("${") => vec![outside::expanded(machine, text.as_str())],
            None => vec![text],
        };
    all.into_iter().flat_map(expand).collect()
}

/// The verbs that `method` names; `ANY` where it names none.
pub(crate) fn verbs_in<'a>(
    machine: &mut Machine<'a>,
    method: &Value<'a>,
    reading: &mut Reading,
) -> Vec<&'static str> {
    let mut all = Vec::new();
    for each in machine.flatten(method) {
        reading.wanting(Want::in_place(each.need()));
        let verb = match &each {
            Value::Text(text) => verb_named(text.as_str()),
            Value::External(library) => verb_named(library.path.last_name()),
            _ => None,
        };
        all.extend(verb.filter(|verb| !all.contains(verb)));
    }
    if all.is_empty() { vec![ANY] } else { all }
}

/// Whether `whole` is `path` below a base, as in `isAbsolute(path) ? path : base + path`.
fn puts_a_base_before(whole: &Text, path: &Text) -> bool {
    let base = whole.as_str().strip_suffix(path.as_str()).filter(|base| !base.is_empty());
    known_path(path) > 0
        && !path.is_absolute()
        && base.is_some_and(|base| known_path(&Text::literal(base)) == 0)
}

/// `GET /orders` as the verb and the rest.
pub(super) fn split_verb(text: &Text) -> (Option<&'static str>, Text) {
    let first = text.as_str().split_once(' ').map(|(first, _)| first);
    match VERBS.iter().find(|&&verb| Some(verb) == first) {
        Some(verb) => (Some(verb), text.narrowed(|all| all[verb.len()..].trim_start())),
        None => (None, text.clone()),
    }
}

pub(crate) fn http_target(verb: &str, url: &Text, in_process: bool) -> Target {
    let start = url.path_start();
    let in_base = url.holes().filter(|(at, _)| *at < start);
    let base_names = in_base.filter_map(|(_, hole)| hole.name.as_deref().map(str::to_owned));
    let (origin, rest) = url.as_str().split_at(start);
    let mut whole = origin.to_owned();
    if !origin.is_empty() && rest.starts_with(char::is_alphabetic) {
        whole.push('/');
    }
    // Code that joins URLs trims slashes in ways that are not followed here.
    for letter in rest.chars() {
        let is_repeated = whole.ends_with(letter) && (letter == HOLE || letter == '/');
        if !is_repeated || whole == "/" {
            whole.push(letter);
        }
    }
    let (method, base_names) = (verb.to_owned(), base_names.collect());
    Target::Http { method, url: with_holes(&whole), base_names, in_process }
}
