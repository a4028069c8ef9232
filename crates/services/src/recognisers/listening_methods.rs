//! Methods that hear events because a library names them, as Spring's `onApplicationEvent` and a
//! job's `perform` do.

use roadsign_facts::{DeclId, DeclKind, FileFacts};
use roadsign_link::{DeclRef, Evaluator, FileId, Value as Resolved};
use roadsign_topology::{Broker, Endpoint};

use super::Recogniser;
use crate::explore::bodies;
use crate::explore::events::key_of;
use crate::finding::{EntryPoint, Event, Finding, Key, Part};
use crate::machine::Machine;
use crate::rules::conventions::{Heard, ListeningMethod};
use crate::summary::{Scan, Spot};

pub(super) struct ListeningMethods;

fn has_the_name(table: &ListeningMethod, facts: &FileFacts, method: DeclId) -> bool {
    let flags = facts.decl(method).flags;
    match table.methods.is_empty() {
        true => {
            super::is_public_on_instances(flags)
                && !table.except.iter().any(|it| it == facts.name(method))
        }
        false => table.methods.iter().any(|it| it == facts.name(method)),
    }
}

/// Whether a method, its class or one of that's bases has one of the table's marks.
fn is_marked(ev: &mut Evaluator<'_>, table: &ListeningMethod, method: DeclRef) -> bool {
    let (facts, class) = (ev.shape(method.file), ev.container(method));
    let is_mark = |name: &str| table.marks.iter().any(|it| it == name);
    let decorators =
        [method, class].into_iter().flat_map(|it| facts.list(facts.decl(it.decl).decorators));
    table.marks.is_empty()
        || decorators.filter_map(|&it| facts.callee_name(it)).any(|it| is_mark(facts.text(it)))
        || ev.has_ancestor_named(class, is_mark)
}

impl Recogniser for ListeningMethods {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let (facts, tables) = (scan.facts, &scan.rules.conventions.listening_methods);
        for (decl, _) in facts.all_decls().filter(|(_, it)| it.kind == DeclKind::Method) {
            let method = DeclRef { file: scan.file, decl };
            if tables
                .iter()
                .any(|it| has_the_name(it, facts, decl) && is_marked(scan.ev, it, method))
            {
                scan.note(Spot::Declaration(decl));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let Some(method) = spot.declaration(file) else { return Vec::new() };
        let tables = machine.code.rules(file).conventions.listening_methods.iter();
        tables.filter_map(|table| listener(machine, table, method)).collect()
    }
}

fn listener(
    machine: &mut Machine<'_>,
    table: &ListeningMethod,
    method: DeclRef,
) -> Option<Finding> {
    let facts = machine.code.facts(method.file);
    (has_the_name(table, facts, method.decl) && is_marked(&mut machine.code.ev, table, method))
        .then_some(())?;
    let topic = match table.topic {
        Heard::Name => Key::named(facts.name(method.decl)),
        Heard::Class => {
            let class = machine.code.container(method);
            key_of(machine, class)
        }
        Heard::Parameter => {
            let ev = &mut machine.code.ev;
            let parameter = *ev.parameters(method).first()?;
            let held = match ev.annotation(method.file, facts.decl(parameter.decl).ty) {
                wrapper @ Resolved::External(..) => *ev.type_arguments(wrapper).first()?,
                plain => plain,
            };
            let Resolved::Instance(class, _) = held else { return None };
            key_of(machine, class)
        }
    };
    let (place, handler) = (machine.code.place_of(method), machine.code.handler(method)?);
    let Some(delivery) = table.delivery else {
        let endpoint = Endpoint::Listener {
            broker: Broker::Any,
            topic: topic.name,
            pattern: false,
            job: None,
        };
        let (framework, bodies) =
            (table.framework.clone(), bodies::of_listener(&mut machine.code, handler));
        return Some(Finding::Entry(EntryPoint {
            place,
            framework,
            endpoint,
            handler: Some(handler),
            bodies,
        }));
    };
    let source = Vec::from_iter(table.source.as_deref().map(Key::named));
    Some(Finding::Event(Event {
        part: Part::Hears(handler, delivery),
        source,
        ..Event::fired(place, &table.framework, vec![topic])
    }))
}
