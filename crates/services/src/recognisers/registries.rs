//! A project's own registry of named jobs or events: `jobs.define("mail", send)` in one place, and
//! `jobs.trigger("mail")` in another.
//!
//! What lies between the two is a table, a queue or a database, which no evaluation gets through.
//! So both ends are known by their shape, they count only as a pair, and their edge is fuzzy.

use heck::ToSnakeCase;
use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, FileFacts, NameKey, ScopeId};
use roadsign_link::{DeclRef, FileId, Space, Value as Resolved, is_test_path};
use rustc_hash::FxHashMap;

use super::Recogniser;
use crate::explore::events::{handlers_in, keys_of};
use crate::explore::{Subject, explore};
use crate::finding::{Delivery, Event, Finding, Handler, Key, Part, Place};
use crate::machine::{Machine, Site, Value};
use crate::rules::Action;
use crate::spelling::last_word;
use crate::summary::{Scan, Spot};

const FRAMEWORK: &str = "registry";
/// One of these words is in the name of what registers a handler, and of what fires one.
pub(super) const REGISTERING: &[&str] =
    &["on", "once", "subscribe", "listen", "register", "define", "listener", "handler", "connect"];
pub(super) const FIRING: &[&str] = &[
    "emit",
    "dispatch",
    "publish",
    "trigger",
    "fire",
    "enqueue",
    "queue",
    "schedule",
    "broadcast",
];
/// The same for a decorator, beside those of [`REGISTERING`].
const MARKING: &[&str] = &["job", "task", "event", "handles"];
/// The members under which an object has its name, and its function.
const NAMING_KEYS: &[&str] = &["name", "Name", "event", "type", "job", "topic", "task", "id"];
const HANDLING_KEYS: &[&str] =
    &["handler", "handle", "Handle", "run", "Run", "execute", "Execute", "perform", "process"];
/// How the name of a top-level table of handlers ends.
const TABLES: &[&str] =
    &["handlers", "jobs", "listeners", "processors", "registry", "tasks", "workers"];
/// A context or a session may come before the name.
const NAME_WITHIN: usize = 2;

pub(super) struct Registries;

#[derive(Clone, Copy, PartialEq)]
enum End {
    Registers,
    Fires,
}

/// Whether `name` has one of `words`. Most names have none, so they are not split.
pub(super) fn has_word(name: &str, words: &[&str]) -> bool {
    let bytes = name.as_bytes();
    let starts = |&at: &usize| {
        at == 0 || bytes[at].is_ascii_uppercase() || !bytes[at - 1].is_ascii_alphabetic()
    };
    (0..bytes.len()).filter(starts).any(|at| {
        let rest = &bytes[at + 1..];
        let rest = &rest[..rest.iter().take_while(|it| it.is_ascii_lowercase()).count()];
        words.iter().map(|word| word.as_bytes()).any(|word| {
            word.len() == rest.len() + 1 && word[0] == bytes[at] | 32 && word[1..] == *rest
        })
    })
}

fn end_named(name: &str) -> Option<End> {
    match has_word(name, FIRING) {
        true => Some(End::Fires),
        false => has_word(name, REGISTERING).then_some(End::Registers),
    }
}

fn has_key(facts: &FileFacts, object: Expr, keys: &[&str]) -> bool {
    let Expr::Object(_, entries) = object else { return false };
    facts
        .list(entries)
        .iter()
        .any(|&it| matches!(facts.expr(it), Expr::Named(key, _) if keys.contains(&facts.text(key))))
}

impl Recogniser for Registries {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        if scan.is_generated || is_test_path(scan.path()) {
            return;
        }
        let (facts, mut ends) = (scan.facts, FxHashMap::default());
        for (id, expr) in facts.all_exprs() {
            let is_noted = match expr {
                Expr::Call(callee, list) if !facts.list(list).is_empty() => {
                    let name = facts.last_name(callee).map_or("", |name| facts.text(name));
                    let arguments = facts.list(list);
                    let fits = match *ends.entry(name).or_insert_with(|| end_named(name)) {
                        Some(End::Fires) => !is_for_a_parent(facts, callee),
                        Some(End::Registers) => arguments.len() > 1,
                        None => false,
                    };
                    fits && arguments.iter().take(NAME_WITHIN).any(|&it| may_name(scan, it))
                }
                _ => has_key(facts, expr, HANDLING_KEYS) && has_key(facts, expr, NAMING_KEYS),
            };
            if is_noted {
                scan.note(Spot::Expression(id));
            }
        }
        for (id, decl) in facts.all_decls() {
            let is_marked = is_function(decl.kind)
                && facts
                    .list(decl.decorators)
                    .iter()
                    .any(|&it| is_marking(facts, it) || is_bare_mark(facts, it));
            if is_marked || is_table(facts, id) {
                scan.note(Spot::Declaration(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let events = match spot {
            Spot::Declaration(decl) if is_table(machine.code.facts(file), decl) => {
                read_table(machine, DeclRef { file, decl })
            }
            Spot::Declaration(decl) => read_decorated(machine, DeclRef { file, decl }),
            Spot::Expression(expr) if let Some(ruled) = by_a_rule(machine, Site { file, expr }) => {
                return ruled;
            }
            Spot::Expression(expr) => match machine.code.expr(Site { file, expr }) {
                Expr::Call(..) => read_call(machine, Site { file, expr }),
                _ => read_definition(machine, Site { file, expr }),
            },
            Spot::File => Vec::new(),
        };
        events.into_iter().map(|event| Finding::Event(Event { is_guess: true, ..event })).collect()
    }
}

/// The events of a call whose receiver only evaluation shows to be a library's, as that of
/// `socket.on(...)` does where the socket is a parameter.
fn by_a_rule(machine: &mut Machine<'_>, site: Site) -> Option<Vec<Finding>> {
    let (expr, rules) = (machine.code.expr(site), machine.code.rules(site.file));
    let Expr::Call(callee, _) = expr else { return None };
    let name = NameKey::of(machine.code.last_name(site.at(callee))?);
    let has_rule =
        rules.noted(name).any(|it| matches!(it.action, Some(Action::Emit | Action::Hear)));
    if !has_rule || Scan::new(&mut machine.code.ev, site.file, rules).is_site(site.expr, expr) {
        return None;
    }
    let mut found = explore(machine, Subject::Expression(site));
    found.retain(|it| matches!(it, Finding::Event(_)));
    machine.assume(site.file, &[]);
    (!found.is_empty()).then_some(found)
}

fn is_function(kind: DeclKind) -> bool {
    matches!(kind, DeclKind::Function | DeclKind::Method)
}

fn is_marking(facts: &FileFacts, decorator: ExprId) -> bool {
    let name = facts.callee_name(decorator).map_or("", |name| facts.text(name));
    matches!(facts.expr(decorator), Expr::Call(_, list) if !facts.list(list).is_empty())
        && (has_word(name, REGISTERING) || has_word(name, MARKING))
}

/// Whether a decorator is like `@job`, which registers a function under its own name.
fn is_bare_mark(facts: &FileFacts, decorator: ExprId) -> bool {
    facts
        .last_name(decorator)
        .is_some_and(|name| has_word(facts.text(name), &["job", "task", "register"]))
}

/// Whether a declaration is like `HANDLERS = {"mail": send}`.
fn is_table(facts: &FileFacts, id: DeclId) -> bool {
    let decl = facts.decl(id);
    decl.kind == DeclKind::Variable
        && decl.scope == ScopeId::MODULE
        && matches!(facts.expr(decl.value), Expr::Object(..))
        && TABLES.contains(&last_word(facts.name(id)).as_str())
}

/// Whether this is how a component tells its parent: `emit("saved")` or `this.$emit("saved")`.
fn is_for_a_parent(facts: &FileFacts, callee: ExprId) -> bool {
    match facts.expr(callee) {
        Expr::Name(name, _) => matches!(facts.text(name), "emit" | "$emit"),
        Expr::Member(object, name) => {
            facts.text(name) == "$emit" && matches!(facts.expr(object), Expr::This(_))
        }
        _ => false,
    }
}

/// Whether an argument may be a name, or an event that has one.
fn may_name(scan: &mut Scan<'_, '_>, argument: ExprId) -> bool {
    match scan.facts.expr(argument) {
        Expr::Str(_) | Expr::New(..) => true,
        object @ Expr::Object(ty, _) => {
            ty != ExprId::NONE || has_key(scan.facts, object, NAMING_KEYS)
        }
        Expr::Call(callee, list) if scan.facts.list(list).is_empty() => {
            matches!(scan.facts.expr(callee), Expr::Member(_, name) if NAMING_KEYS.contains(&scan.facts.text(name)))
        }
        Expr::Call(callee, _) => {
            matches!(scan.ev.evaluate(scan.file, callee).value, Resolved::Type(_))
        }
        Expr::Name(..) | Expr::Member(..) => {
            let meaning = scan.ev.evaluate(scan.file, argument);
            let is_constant = |at: DeclRef| {
                let facts = scan.ev.shape(at.file);
                let decl = facts.decl(at.decl);
                decl.kind == DeclKind::Variant || matches!(facts.expr(decl.value), Expr::Str(_))
            };
            matches!(meaning.value, Resolved::Type(_)) || meaning.origin.is_some_and(is_constant)
        }
        _ => false,
    }
}

fn read_call(machine: &mut Machine<'_>, site: Site) -> Vec<Event> {
    let Expr::Call(callee, _) = machine.code.expr(site) else { return Vec::new() };
    if machine.applied_at(site, &None).0.iter().any(|each| each.rule.action.is_some()) {
        return Vec::new();
    }
    let end = end_named(machine.code.last_name(site.at(callee)).unwrap_or_default());
    let (arguments, place) = (machine.arguments(site, &None), machine.code.place(site));
    let mut all = Vec::new();
    for at in 0..NAME_WITHIN.min(arguments.len()) {
        let given = machine.position(&arguments, at);
        let topics = topics_in(machine, &given);
        if end == Some(End::Fires) {
            all.extend(topics.into_iter().map(|topic| Event::fired(place, FRAMEWORK, topic)));
        } else if !topics.is_empty() {
            let mut later = (at + 1..arguments.len()).rev().map(|at| {
                let given = machine.position(&arguments, at);
                handlers_of(machine, &given)
            });
            let handlers = later.find(|found| !found.is_empty()).unwrap_or_default();
            all.extend(heard(place, topics, &handlers));
        }
    }
    all
}

/// An object such as `{ id: "mail", handler: send }`.
fn read_definition(machine: &mut Machine<'_>, site: Site) -> Vec<Event> {
    let object = machine.evaluate(site, &None);
    let trigger = machine.member(&object, "trigger");
    let mut names = [names_in(machine, &trigger), names_in(machine, &object)].concat();
    // A title is for people.
    names.retain(|key| !key.name.contains(' '));
    let handlers = handlers_of(machine, &object);
    heard(machine.code.place(site), names.into_iter().map(|key| vec![key]).collect(), &handlers)
}

fn read_table(machine: &mut Machine<'_>, variable: DeclRef) -> Vec<Event> {
    let (table, place) = (machine.declared(variable, &None), machine.code.place_of(variable));
    let mut all = Vec::new();
    for (name, lazy) in machine.pairs(&table) {
        let given = machine.force(&lazy);
        all.extend(heard(place, vec![vec![Key::named(&name)]], &handlers_of(machine, &given)));
    }
    all
}

fn read_decorated(machine: &mut Machine<'_>, function: DeclRef) -> Vec<Event> {
    let (facts, mut all) = (machine.code.facts(function.file), Vec::new());
    if machine.decorations(function).iter().any(|each| each.rule.action.is_some()) {
        return all;
    }
    let handlers = Vec::from_iter(machine.code.handler(function));
    for &expr in facts.list(facts.decl(function.decl).decorators) {
        let site = Site { file: function.file, expr };
        if is_bare_mark(facts, expr) {
            let name = Key::named(facts.name(function.decl));
            all.extend(heard(machine.code.place(site), vec![vec![name]], &handlers));
        } else if is_marking(facts, expr) {
            let arguments = machine.arguments(site, &None);
            let given = match machine.position(&arguments, 0) {
                Value::Nothing => Value::Record(arguments, Some(site)),
                first => first,
            };
            let topics = topics_in(machine, &given);
            all.extend(heard(machine.code.place(site), topics, &handlers));
        }
    }
    all
}

fn heard(place: Place, topics: Vec<Vec<Key>>, handlers: &[Handler]) -> Vec<Event> {
    let each = topics.iter().flat_map(|topic| handlers.iter().map(move |&it| (topic, it)));
    each.map(|(topic, handler)| Event {
        part: Part::Hears(handler, Delivery::Message),
        ..Event::fired(place, FRAMEWORK, topic.clone())
    })
    .collect()
}

/// The events that `given` may stand for, each by all that it is known by.
fn topics_in<'a>(machine: &mut Machine<'a>, given: &Value<'a>) -> Vec<Vec<Key>> {
    let mut all = Vec::new();
    for each in machine.flatten(given) {
        let mut names = names_in(machine, &each);
        names.truncate(1);
        all.push(match &each {
            Value::Text(_) | Value::Class(_) => keys_of(machine, &each),
            Value::Instance(it) if it.site.is_some() => [names, keys_of(machine, &each)].concat(),
            Value::Record(..) => names,
            // `new CustomEvent("saved")`
            Value::External(it) if it.path.last_name().to_snake_case().ends_with("event") => {
                let first = it.arguments.as_ref().map(|all| machine.position(all, 0));
                first.iter().filter_map(Value::literal).map(Key::named).collect()
            }
            _ => Vec::new(),
        });
    }
    all.retain(|keys| keys.first().is_some_and(|it| it.name.contains(char::is_alphabetic)));
    all
}

/// What an object calls itself, in a member or by a method.
fn names_in<'a>(machine: &mut Machine<'a>, object: &Value<'a>) -> Vec<Key> {
    let Some(site) = made_at(object) else { return Vec::new() };
    let mut all = Vec::new();
    for key in NAMING_KEYS {
        let mut member = machine.member(object, key);
        if matches!(member, Value::Function(_)) {
            member = machine.call(&member, Default::default(), site, &None);
        }
        all.extend(member.literal().filter(|it| !it.is_empty()).map(Key::named));
    }
    all
}

fn made_at(object: &Value<'_>) -> Option<Site> {
    match object {
        Value::Record(_, site) => *site,
        Value::Instance(instance) => instance.site,
        _ => None,
    }
}

/// The function that `given` is, or the one by which it handles.
pub(super) fn handlers_of<'a>(machine: &mut Machine<'a>, given: &Value<'a>) -> Vec<Handler> {
    let Some(site) = made_at(given) else { return handlers_in(machine, given) };
    let mut each = HANDLING_KEYS.iter().map(|key| {
        let member = machine.member_near(given, key, site, &None, Space::Call);
        handlers_in(machine, &member)
    });
    each.find(|found| !found.is_empty()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_a_whole_part_of_a_name() {
        for name in ["on", "onEvent", "$on", "async_listen", "AddListener"] {
            assert!(has_word(name, REGISTERING), "{name}");
        }
        for name in ["json", "only", "unsubscribe", "ONE", "", "é"] {
            assert!(!has_word(name, REGISTERING), "{name}");
        }
    }
}
