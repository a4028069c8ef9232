//! A class that lists the events which its methods hear, as Symfony's subscribers do.

use roadsign_facts::DeclKind;
use roadsign_link::{FileId, Space};

use super::Recogniser;
use crate::explore::events::{handlers_in, keys_of};
use crate::finding::{Delivery, Event, Finding, Part};
use crate::machine::outside::result_of_provider;
use crate::machine::{Entry, Machine, Site, Value};
use crate::summary::{Scan, Spot};

pub(super) struct Subscribers;

impl Recogniser for Subscribers {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let (facts, Some(table)) = (scan.facts, &scan.rules.conventions.subscribers) else {
            return;
        };
        for (id, decl) in facts.all_decls() {
            if decl.kind == DeclKind::Method && facts.name(id) == table.method {
                scan.note(Spot::Declaration(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let table = machine.code.rules(file).conventions.subscribers.as_ref();
        let (Some(table), Some(lister)) = (table, spot.declaration(file)) else {
            return Vec::new();
        };
        let (class, site) = (Value::Class(machine.code.container(lister)), Site::within(file));
        let listed = result_of_provider(machine, lister);
        let mut all = Vec::new();
        for (event, listeners) in subscriptions(machine, &listed) {
            let Some(topic) = keys_of(machine, &event).into_iter().next() else { continue };
            // Priorities stand among the names, and name no method.
            for name in machine.flatten(&listeners) {
                let name = name.literal().unwrap_or_default();
                let method = machine.member_near(&class, name, site, &None, Space::Call);
                for handler in handlers_in(machine, &method) {
                    let declared = machine.code.declaration_of(handler);
                    let place = machine.code.place_of(declared);
                    all.push(Finding::Event(Event {
                        part: Part::Hears(handler, Delivery::Message),
                        ..Event::fired(place, &table.framework, vec![topic.clone()])
                    }));
                }
            }
        }
        all
    }
}

/// Each event, which is a name or a class, with what is listed for it.
fn subscriptions<'a>(machine: &mut Machine<'a>, listed: &Value<'a>) -> Vec<(Value<'a>, Value<'a>)> {
    let mut all = Vec::new();
    for each in listed.alternatives() {
        let Value::Record(entries, _) = each else { continue };
        for entry in entries.iter() {
            match entry {
                Entry::Named(name, value) => all.push((Value::text(name), machine.force(value))),
                Entry::Pair(event, value) => all.push((machine.force(event), machine.force(value))),
                Entry::Positional(_) | Entry::Spread(_) => {}
            }
        }
    }
    all
}
