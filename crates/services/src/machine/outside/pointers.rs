//! Go's way of filling a variable or a field: `fromEnv(&s.addr, "ADDR")`.

use roadsign_facts::{DeclKind, NameKey};
use roadsign_link::FileId;

use crate::machine::members::MOST_ASSIGNMENTS;
use crate::machine::{Closure, Machine, Site, Value};
use crate::rules::{Slot, Trigger};

/// What the calls of `file` put into the places called `name` that `is_wanted` accepts.
pub(crate) fn filled<'a>(
    machine: &mut Machine<'a>,
    file: FileId,
    name: &str,
    is_wanted: impl Fn(&mut Machine<'a>, Site) -> bool,
) -> Value<'a> {
    let calls = machine.code.mutations(file, NameKey::of(name)).fills.get(&NameKey::of(name));
    Value::any(calls.into_iter().flatten().take(MOST_ASSIGNMENTS).map(|&(expr, place)| {
        let call = Site { file, expr };
        let marker = machine.code.owner(call);
        machine.code.visit(call);
        machine.within(marker, |machine| match put_by(machine, call) {
            value if !value.is_nothing() && is_wanted(machine, call.at(place)) => value,
            _ => Value::Nothing,
        })
    }))
}

/// What the call at `site` writes through its first argument.
fn put_by<'a>(machine: &mut Machine<'a>, site: Site) -> Value<'a> {
    match machine.callee(site, &None) {
        Value::Function(closure) => put_by_function(machine, &closure, site),
        Value::External(library) => {
            let arguments = machine.arguments(site, &None);
            let all = machine.applied(Trigger::Call, &library, arguments, site, &None);
            all.first().map_or(Value::Nothing, |applied| machine.own_slot(applied, Slot::Fills))
        }
        _ => Value::Nothing,
    }
}

/// Facts keep no `*`, so an assignment through a pointer looks like one into the parameter. A
/// function that returns nothing has no other reason to make it.
fn put_by_function<'a>(machine: &mut Machine<'a>, closure: &Closure<'a>, site: Site) -> Value<'a> {
    let function = closure.function;
    machine.code.enter(function);
    let Some(&first) = machine.code.ev.parameters(function).first() else { return Value::Nothing };
    let mut assignments = machine.code.ev.namesakes(first);
    let returns_nothing = machine.code.decl(function).ty.some().is_none();
    assignments
        .retain(|&each| returns_nothing && machine.code.decl(each).kind == DeclKind::Reassignment);
    let arguments = machine.arguments(site, &None);
    let env = machine.new_frame(function, Some(site), arguments, closure.this.clone(), None);
    machine.any_declared(assignments.into_iter(), &env)
}
