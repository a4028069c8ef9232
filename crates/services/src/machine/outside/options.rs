//! Go's functional options: `func Queue(name string) Option { return func(c *T) { c.queue = name } }`.
//!
//! Which object an option is applied to is not followed. So one use of it, in the file or the
//! service in question, settles the field, and several leave it unknown rather than at its default.

use roadsign_facts::{DeclKind, ExprId, NameKey};
use roadsign_link::{DeclRef, FileId, Value as Resolved};

use crate::machine::members::MOST_ASSIGNMENTS;
use crate::machine::{Caller, Hole, Machine, Site, Value};

/// One use of an option.
struct Use {
    option: DeclRef,
    call: Site,
    /// What the option assigns.
    value: Site,
}

/// What options put into the field `name` of `class`, if the product uses any.
pub(crate) fn set_by_option<'a>(
    machine: &mut Machine<'a>,
    class: DeclRef,
    name: &str,
) -> Option<Value<'a>> {
    let mut uses = Vec::new();
    for &file in machine.code.ev.files_beside(class.file) {
        uses.extend(uses_of_options(machine, file, class, name));
    }
    if uses.is_empty() {
        return None;
    }
    let is_here = uses.iter().any(|it| it.call.file == machine.question.home);
    uses.retain(|it| {
        if is_here {
            it.call.file == machine.question.home
        } else {
            machine.is_at_home(it.call.file)
        }
    });
    let [Use { option, call, value }] = uses[..] else {
        return Some(Value::Unknown(Hole::named(name)));
    };
    let arguments = machine.arguments(call, &None);
    let env = machine.new_frame(option, Some(call), arguments, None, None);
    Some(machine.within(option, |machine| machine.evaluate(value, &env)))
}

fn uses_of_options(
    machine: &mut Machine<'_>,
    file: FileId,
    class: DeclRef,
    name: &str,
) -> Vec<Use> {
    let assignments =
        machine.code.mutations(file, NameKey::of(name)).assignments.get(&NameKey::of(name));
    let mut all = Vec::new();
    for &(object, value) in assignments.into_iter().flatten().take(MOST_ASSIGNMENTS) {
        let Some(option) = option_assigning_to(machine, file, object, class) else { continue };
        for &caller in machine.code.callers(option).iter() {
            let Caller::Direct(call) = caller else { continue };
            let (owner, value) = (machine.code.owner(call), Site { file, expr: value });
            all.extend((!machine.code.is_test(owner)).then_some(Use { option, call, value }));
        }
    }
    all
}

/// The function around the lambda whose parameter `object` is, where that is a `class`.
fn option_assigning_to(
    machine: &mut Machine<'_>,
    file: FileId,
    object: ExprId,
    class: DeclRef,
) -> Option<DeclRef> {
    machine.code.visit(Site { file, expr: object });
    let &parameter = machine.code.ev.reaching(file, object).first()?;
    let lambda = machine.code.container(parameter);
    let is_option = machine.code.decl(parameter).kind == DeclKind::Parameter
        && machine.code.name_of(lambda).is_empty()
        && matches!(machine.code.ev.evaluate(file, object).value, Resolved::Instance(it, _) if it == class);
    is_option.then(|| machine.code.container(lambda))
}
