//! Reads events: what fires one inside a program, and what hears it.

use roadsign_facts::{DeclKind, Expr, Unary};
use roadsign_link::DeclRef;

use super::handlers::{handler_of, unwrapped};
use super::routes::router_from;
use super::wants::known_letters;
use super::{Reading, Want};
use crate::finding::{Event, Finding, Handler, Key, Part, Place};
use crate::machine::{Applied, Machine, Origin, Site, Value};
use crate::rules::Slot;

pub(crate) fn read_emit<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let part = Part::Fires(applied.rule.framework.delivery);
    let all = events(machine, applied, place, reading).into_iter();
    reading.findings.extend(all.map(|event| Finding::Event(Event { part, ..event })));
}

pub(crate) fn read_hear<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let (given, delivery) = (machine.slot(applied, Slot::Handler), applied.rule.framework.delivery);
    reading.wanting(given.need().map(|need| Want { need, takes_the_node: true }));
    for event in events(machine, applied, place, reading) {
        let function = match applied.decorated {
            // A class hears with the method that the rule names, or else the topic does.
            Some(class) if machine.code.decl(class).kind == DeclKind::Class => {
                let name = given.literal().unwrap_or(&event.topic[0].name);
                machine.member(&Value::Class(class), name)
            }
            Some(function) => machine.declared(function, &None),
            None => given.clone(),
        };
        for handler in handlers_in(machine, &function) {
            let part = Part::Hears(handler, delivery);
            reading.findings.push(Finding::Event(Event { part, ..event.clone() }));
        }
    }
}

/// The functions behind `value`.
pub(crate) fn handlers_in<'a>(machine: &mut Machine<'a>, value: &Value<'a>) -> Vec<Handler> {
    let mut functions = unwrapped(machine, value);
    functions.retain(|each| matches!(each, Value::Function(_)));
    functions.iter().filter_map(|function| handler_of(machine, function)).collect()
}

/// One event for each topic and source that the rule picks out.
fn events<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) -> Vec<Event> {
    let (topic, source) = (machine.slot(applied, Slot::Topic), machine.slot(applied, Slot::Source));
    let mut topics = Vec::new();
    for each in machine.flatten(&topic) {
        let want = match &each {
            Value::Text(text) => Want::of_any(std::slice::from_ref(&**text), true),
            other => other.need().map(|need| Want { need, takes_the_node: true }),
        };
        reading.wanting(want);
        topics.push(keys_of(machine, &each));
    }
    topics.retain(|keys| !keys.is_empty());
    reading.known += topics.iter().map(|keys| known_letters(&keys[0].name)).max().unwrap_or(0);
    let mut sources: Vec<_> =
        machine.flatten(&source).iter().map(|each| keys_of(machine, each)).collect();
    if sources.is_empty() {
        sources.push(Vec::new());
    }
    let each = topics.iter().flat_map(|topic| sources.iter().map(move |source| (topic, source)));
    let event = |(topic, source): (&Vec<Key>, &Vec<Key>)| Event {
        source: source.clone(),
        ..Event::fired(place, &applied.rule.framework.name, topic.clone())
    };
    each.map(event).collect()
}

/// What a value is known by, and then what it inherits from. Nothing, if it is not known.
pub(crate) fn keys_of<'a>(machine: &mut Machine<'a>, value: &Value<'a>) -> Vec<Key> {
    match value {
        Value::Text(text) => text.whole().filter(|it| !it.is_empty()).map(Key::named),
        Value::Class(class) => return lineage_keys(machine, *class),
        Value::Instance(instance) => return lineage_keys(machine, instance.class),
        Value::Function(closure) => Some(key_of(machine, closure.function)),
        Value::External(library) => match value.object() {
            Some(object) => object_key(machine, object),
            // A library's own signal or type.
            None => library.path.name().map(Key::named),
        },
        _ => None,
    }
    .into_iter()
    .collect()
}

/// An object is known by the name that it is made with, or else by the place that makes it.
fn object_key<'a>(machine: &mut Machine<'a>, object: &Applied<'a>) -> Option<Key> {
    let made = object.root();
    if let Some(name) = machine.own_slot(made, Slot::Name).literal() {
        return Some(Key::named(name));
    }
    let Origin::Made(site) = made.origin else { return None };
    let holder = unpacked_into(machine, site).unwrap_or_else(|| machine.code.owner(site));
    let id = Some(router_from(&mut machine.code, made.origin, None).origin);
    Some(Key { name: machine.code.name_of(holder).to_owned(), id })
}

/// The variable that takes the item at `site`, as in `one, other = Signal(), Signal()`.
fn unpacked_into(machine: &mut Machine<'_>, site: Site) -> Option<DeclRef> {
    let tuple = machine.code.parent(site)?;
    let Expr::Tuple(items) = machine.code.expr(tuple) else { return None };
    let facts = machine.code.ev.facts(site.file);
    let place = facts.list(items).iter().position(|&it| it == site.expr)?;
    let part = Expr::Unary(Unary::Part(place.try_into().ok()?), tuple.expr);
    let (decl, _) = facts.all_decls().find(|(_, it)| facts.expr(it.value) == part)?;
    Some(DeclRef { file: site.file, decl })
}

pub(crate) fn key_of(machine: &mut Machine<'_>, at: DeclRef) -> Key {
    Key { name: machine.code.name_of(at).to_owned(), id: Some(machine.code.id_of(at).sort_key()) }
}

pub(crate) fn lineage_keys(machine: &mut Machine<'_>, class: DeclRef) -> Vec<Key> {
    machine.code.lineage(class).into_iter().map(|each| key_of(machine, each)).collect()
}
