//! Reads producers, listeners, and the bindings between exchanges and queues.

use roadsign_facts::DeclKind;
use roadsign_link::DeclRef;
use roadsign_topology::{BindingDraft, Endpoint, HOLE, Target};

use super::handlers::calls_its_parameter;
use super::handlers::delegate;
use super::handlers::handler_of;
use super::handlers::unwrapped;
use super::requests::strings;
use super::routes::handler_value;
use super::wants::known_letters;
use super::{Reading, Want};
use crate::finding::{Basis, EntryPoint, Finding, Handler, Place, Sender};
use crate::machine::{Applied, Closure, Machine, Need, Text, Value};
use crate::rules::{Action, Slot};

/// How many of its own methods a base class's listener is followed through.
const MOST_DELEGATIONS: u32 = 2;

pub(crate) fn read_producer<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let topics = names_under(machine, applied, Slot::Topic, reading);
    let exchanges = names_under(machine, applied, Slot::Exchange, reading);
    let jobs = names_under(machine, applied, Slot::Job, reading);
    let framework = &applied.rule.framework;
    for (topic, exchange) in pairs(&topics, &exchanges) {
        let exchange = exchange.clone().filter(|exchange| !exchange.is_empty());
        let unnamed = if exchange.is_some() { String::new() } else { HOLE.to_string() };
        for job in &jobs {
            let topic = topic.clone().unwrap_or_else(|| unnamed.clone());
            let job = job.clone().filter(|job| !job.contains(HOLE));
            // Where a service picks the queue by the job, the job's name is all that is known.
            let (topic, job) = match job {
                Some(job) if known_letters(&topic) == 0 => (job, None),
                job => (topic, job),
            };
            let target = Target::Message {
                broker: framework.broker,
                topic,
                exchange: exchange.clone(),
                job,
            };
            let framework = framework.name.clone();
            reading.findings.push(Finding::Sender(Sender {
                place,
                framework,
                target,
                basis: Basis::Rule,
                bodies: Default::default(),
            }));
        }
    }
}

pub(crate) fn read_listener<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let patterns = names_under(machine, applied, Slot::Pattern, reading);
    let mut topics: Vec<_> = patterns
        .into_iter()
        .filter(|it| it.as_deref().is_some_and(|it| known_letters(it) > 0))
        .map(|it| (it, true))
        .collect();
    // A list may hold both. Its regular expressions are holes as names, or start with a caret.
    let is_a_name = |it: &Option<String>| {
        it.as_deref().is_some_and(|it| known_letters(it) > 0 && !it.starts_with('^'))
    };
    let (names, has_patterns) =
        (names_under(machine, applied, Slot::Topic, reading), !topics.is_empty());
    topics.extend(
        names.into_iter().filter(|it| !has_patterns || is_a_name(it)).map(|it| (it, false)),
    );
    let jobs = names_under(machine, applied, Slot::Job, reading);
    for handler in listeners(machine, applied, place, reading) {
        // A base class or a shared library listens on behalf of the code that handles.
        let is_apart = handler.id.file() != place.file && machine.is_assuming();
        let place = if is_apart {
            machine.code.place_of(machine.code.declaration_of(handler))
        } else {
            place
        };
        let bodies = super::bodies::of_listener(&mut machine.code, handler);
        for (&(ref topic, pattern), job) in pairs(&topics, &jobs) {
            let Some(topic) = topic.clone() else { continue };
            let (broker, job) =
                (applied.rule.framework.broker, job.clone().filter(|it| !it.contains(HOLE)));
            reading.findings.push(Finding::Entry(EntryPoint {
                place,
                framework: applied.rule.framework.name.clone(),
                endpoint: Endpoint::Listener { broker, topic, pattern, job },
                handler: Some(handler),
                bodies: bodies.clone(),
            }));
        }
    }
    read_inline_bindings(machine, applied, place, reading);
}

/// The callback, or else the function that receives in a loop.
fn listeners<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) -> Vec<Handler> {
    let mut given = handler_value(machine, applied);
    reading.wanting(Want::in_place(given.need()));
    if let (Some(method), Some(class)) = (given.literal(), applied.decorated) {
        given = machine.member(&Value::Class(class), method);
    }
    let mut functions = unwrapped(machine, &given);
    if functions.is_empty() && applied.decorated.is_none() {
        let owner = machine.code.owner(applied.site);
        let looping = function_around(machine, owner);
        // The loop's caller says both what is received and who handles it.
        if let Some(looping) = looping.filter(|&it| calls_its_parameter(machine, it)) {
            reading.want = Some(Want { need: Need::Caller(looping), takes_the_node: true });
        }
        let passed = looping.filter(|_| machine.is_assuming()).and_then(|function| {
            delegate(machine, &Closure { function, env: None, this: None }, MOST_DELEGATIONS)
        });
        if let Some(passed) = passed {
            return handler_of(machine, &passed).into_iter().collect();
        }
        let Some(around) = function_around(machine, machine.code.owner_of(place)) else {
            return machine
                .code
                .handler(DeclRef::module(machine.code.file_of(place.file)))
                .into_iter()
                .collect();
        };
        functions.push(machine.declared(around, &None));
    }
    let mut all = Vec::new();
    for function in functions {
        let delegate = match &function {
            Value::Function(closure) if machine.is_assuming() => {
                delegate(machine, closure, MOST_DELEGATIONS)
            }
            _ => None,
        };
        all.extend(handler_of(machine, &delegate.unwrap_or(function)));
    }
    all
}

fn function_around(machine: &mut Machine<'_>, at: DeclRef) -> Option<DeclRef> {
    machine.code.enclosing(at).find(|&it| {
        matches!(
            machine.code.decl(it).kind,
            DeclKind::Function | DeclKind::Method | DeclKind::Constructor
        )
    })
}

pub(crate) fn read_binding<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    let queues = names_under(machine, applied, Slot::Topic, reading);
    let exchanges = names_under(machine, applied, Slot::Exchange, reading);
    let keys = names_under(machine, applied, Slot::Key, reading);
    for (queue, exchange) in pairs(&queues, &exchanges) {
        let Some(exchange) = exchange else { continue };
        // Its listener may stand where the binding is written, or with the caller.
        let files = [machine.code.file_of(place.file), applied.site.file];
        let files = &files[..1 + usize::from(files[0] != files[1])];
        let each = keys.iter().flat_map(|key| files.iter().map(move |&file| (key, file)));
        reading.findings.extend(each.map(|(key, file)| {
            Finding::Binding(BindingDraft {
                file: machine.code.path(file).to_owned(),
                exchange: exchange.clone(),
                queue: queue.clone().unwrap_or_default(),
                key: key.clone(),
                is_dead_letter: applied.rule.action == Some(Action::DeadLetter),
            })
        }));
    }
}

/// A listener that names an exchange binds its own queue to it.
fn read_inline_bindings<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    place: Place,
    reading: &mut Reading,
) {
    if applied.rule.selector(Slot::Exchange).is_some() {
        read_binding(machine, applied, place, reading);
    }
}

/// The names under `slot`: at least one, which is `None` where the rule finds none.
fn names_under<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    slot: Slot,
    reading: &mut Reading,
) -> Vec<Option<String>> {
    let value = machine.slot(applied, slot);
    let mut texts = Vec::new();
    for each in machine.flatten(&value) {
        match each.object() {
            // A queue or an exchange stands for its name.
            Some(object) => {
                let name =
                    [Slot::Topic, Slot::Exchange].map(|slot| machine.own_slot(object.root(), slot));
                let name = Value::any(
                    [machine.slot(object, slot)]
                        .into_iter()
                        .chain(name)
                        .find(|it| !it.is_nothing()),
                );
                texts.extend(machine.texts(&name));
            }
            None if matches!(each, Value::Record(..)) && slot == Slot::Topic => {
                texts.push(spelled_out(machine, &each))
            }
            None if matches!(each, Value::Record(..) | Value::Function(_) | Value::Instance(_))
                && slot != Slot::Topic => {}
            None => texts.extend(strings(machine, applied, &each)),
        }
    }
    if texts.iter().any(|text| text.whole().is_some_and(|it| !it.is_empty())) {
        texts.retain(|text| {
            text.as_str() != HOLE.to_string()
                || Want::of_any(std::slice::from_ref(text), true).is_some()
        });
    }
    reading.known += texts.iter().map(|text| known_letters(text.as_str())).max().unwrap_or(0);
    reading.wanting(Want::of_any(&texts, true));
    let all: Vec<_> = texts.iter().map(|text| Some(text.as_str().to_owned())).collect();
    if all.is_empty() { vec![None] } else { all }
}

/// A pattern that is an object, as `{cmd: sum}` with its keys in order.
fn spelled_out<'a>(machine: &mut Machine<'a>, object: &Value<'a>) -> Text {
    let mut pairs = machine.pairs(object);
    pairs.sort_by(|(one, _), (other, _)| one.cmp(other));
    let mut text = Text::literal("{");
    for (at, (key, lazy)) in pairs.iter().enumerate() {
        let value = machine.force(lazy);
        let separator = if at == 0 { "" } else { ", " };
        text = text
            .then(&Text::literal(&format!("{separator}{key}: ")))
            .then(&machine.texts(&value)[0]);
    }
    text.then(&Text::literal("}"))
}

fn pairs<'t, L, R>(left: &'t [L], right: &'t [R]) -> impl Iterator<Item = (&'t L, &'t R)> {
    left.iter().flat_map(move |one| right.iter().map(move |other| (one, other)))
}
