//! Writes of a row, which run the hooks that an ORM has for its class. Each ORM is a table in its
//! language's conventions.

use roadsign_facts::{Expr, ExprId};
use roadsign_link::{DeclRef, Evaluator, FileId, Space, Value as Resolved};

use super::Recogniser;
use crate::explore::events::lineage_keys;
use crate::finding::{Delivery, Event, Finding, Key, Part};
use crate::machine::Machine;
use crate::rules::conventions::{Row, RowWrite};
use crate::summary::{Scan, Spot};

pub(super) struct Rows;

/// The class of the row that `call` writes in the way that `write` describes.
fn row_class(
    ev: &mut Evaluator<'_>,
    file: FileId,
    call: ExprId,
    write: &RowWrite,
) -> Option<DeclRef> {
    let facts = ev.shape(file);
    let Expr::Call(callee, arguments) = facts.expr(call) else { return None };
    let Expr::Member(receiver, name) = facts.expr(callee) else { return None };
    write.methods.iter().find(|it| *it == facts.text(name))?;
    // A method of the project's own is followed to the write inside it.
    if matches!(ev.callee(file, call).function, Resolved::Function(..)) {
        return None;
    }
    let row = match write.row {
        Row::Receiver | Row::Item => receiver,
        Row::Argument => *facts.list(arguments).first()?,
        Row::Result => call,
    };
    let ty = ev.evaluate(file, row).value;
    let ty = if matches!(write.row, Row::Item) { ev.element(file, ty) } else { ty };
    let mut parts = ev.parts(ty).into_iter().chain([ty]);
    let class = parts.find_map(|part| match ev.bound_of(part) {
        Resolved::Instance(class, _) | Resolved::Super(class) => Some(class),
        _ => None,
    })?;
    is_row(ev, class, write).then_some(class)
}

/// With no marks to go by, a class is a row if it turns out to have the hooks.
fn is_row(ev: &mut Evaluator<'_>, class: DeclRef, write: &RowWrite) -> bool {
    if write.marks.is_empty() {
        return true;
    }
    let decorators = ev.decorators(class).into_iter().map(|(_, value)| value);
    let marks: Vec<_> = decorators.chain(ev.ancestors(class)).collect();
    marks
        .into_iter()
        .any(|it| ev.simple_name(it).is_some_and(|name| write.marks.iter().any(|it| it == name)))
}

/// The method of this name, where the ORM calls a row's methods by their names.
fn hook_of<'a>(ev: &mut Evaluator<'a>, class: DeclRef, name: &'a str) -> Option<DeclRef> {
    let row = Resolved::Instance(class, Default::default());
    match ev.member(class.file, row, name, Space::Call)?.value {
        Resolved::Function(method, _) => Some(method),
        _ => None,
    }
}

impl Recogniser for Rows {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let writes = &scan.rules.conventions.row_writes;
        if writes.is_empty() || scan.is_generated {
            return;
        }
        for &id in scan.calls().iter() {
            if matches!(scan.facts.expr(id), Expr::Call(..))
                && writes.iter().any(|write| row_class(scan.ev, scan.file, id, write).is_some())
            {
                scan.note(Spot::Expression(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let (Some(site), mut all) = (spot.site(file), Vec::new()) else { return Vec::new() };
        machine.code.visit(site);
        let place = machine.code.place(site);
        for write in &machine.code.rules(file).conventions.row_writes {
            let Some(class) = row_class(&mut machine.code.ev, file, site.expr, write) else {
                continue;
            };
            let source = lineage_keys(machine, class);
            for hook in &write.hooks {
                let fired = Event {
                    part: Part::Fires(Delivery::Call),
                    source: source.clone(),
                    ..Event::fired(place, &write.framework, vec![Key::named(hook)])
                };
                if write.marks.is_empty() {
                    let Some(method) = hook_of(&mut machine.code.ev, class, hook) else { continue };
                    let heard =
                        machine.code.handler(method).map(|it| Part::Hears(it, Delivery::Call));
                    let place = machine.code.place_of(method);
                    all.extend(heard.map(|part| Event { place, part, ..fired.clone() }));
                }
                all.push(fired);
            }
        }
        all.into_iter().map(Finding::Event).collect()
    }
}
