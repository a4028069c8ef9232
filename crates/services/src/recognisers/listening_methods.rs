//! Methods that hear events because a library's interface names them, as Spring's
//! `onApplicationEvent` does. The event is the class of the method's parameter.

use roadsign_facts::DeclKind;
use roadsign_link::{FileId, Value as Resolved};

use super::Recogniser;
use crate::explore::events::key_of;
use crate::finding::{Delivery, Event, Finding, Part};
use crate::machine::Machine;
use crate::summary::{Scan, Spot};

pub(super) struct ListeningMethods;

impl Recogniser for ListeningMethods {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let (facts, table) = (scan.facts, &scan.rules.conventions.listening_methods);
        for (id, decl) in facts.all_decls().filter(|_| !table.is_empty()) {
            if decl.kind == DeclKind::Method && table.contains_key(facts.name(id)) {
                scan.note(Spot::Declaration(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let code = &mut machine.code;
        let table = &code.rules(file).conventions.listening_methods;
        let found = spot.declaration(file).and_then(|method| {
            let parameter = *code.ev.parameters(method).first()?;
            let ty = code.decl(parameter).ty;
            let Resolved::Instance(class, _) = code.ev.annotation(file, ty) else { return None };
            Some((
                table.get(code.name_of(method))?,
                code.place_of(method),
                class,
                code.handler(method)?,
            ))
        });
        let Some((framework, place, class, handler)) = found else { return Vec::new() };
        let fired = Event::fired(place, framework, vec![key_of(machine, class)]);
        vec![Finding::Event(Event { part: Part::Hears(handler, Delivery::Message), ..fired })]
    }
}
