//! The fields that configuration fills because of their class.

use std::rc::Rc;

use roadsign_facts::semantics::Settings;
use roadsign_facts::{DeclKind, ExprId};
use roadsign_link::{DeclRef, Value as Resolved};

use super::environment::configuration;
use crate::code::Code;
use crate::machine::{Entry, Hole, Instance, Lazy, Machine, Site, Value};
use crate::rules::Slot;

/// The argument by which an object that Spring fills knows the prefix of its properties.
const PREFIX: &str = "<prefix>";

/// A field that is filled from configuration because of its class: by Spring's
/// `@ConfigurationProperties`, or from the environment by pydantic's `BaseSettings`.
pub(crate) fn configured<'a>(
    machine: &mut Machine<'a>,
    instance: &Instance<'a>,
    field: DeclRef,
) -> Option<Value<'a>> {
    let (site, name) = (Site { file: field.file, expr: ExprId::NONE }, machine.code.name_of(field));
    if machine.code.semantics(field.file).settings == Settings::Modules {
        let bases = machine.code.library_bases(instance.class);
        let classes = &machine.code.rules(field.file).conventions.settings_classes;
        bases.iter().find(|base| classes.iter().any(|it| it == base.last_name()))?;
        return configuration(machine, site, Code::variable, &name.to_uppercase());
    }
    let key = format!("{}.{name}", property_prefix(machine, instance)?);
    let declared = machine.code.decl(field).ty;
    if let Resolved::Instance(class, _) = machine.code.ev.annotation(field.file, declared)
        && machine.code.decl(class).kind == DeclKind::Class
    {
        let prefix = Entry::Named(PREFIX.into(), Lazy::Ready(Value::text(&key)));
        let nested = Instance { class, site: None, arguments: Ok([prefix].into()) };
        return Some(Value::Instance(Rc::new(nested)));
    }
    let set = configuration(machine, site, Code::property, &key);
    let is_text = machine.code.last_name(site.at(declared)) == Some("String");
    let has_default = machine.code.decl(field).value != ExprId::NONE;
    set.or_else(|| (is_text && !has_default).then(|| Value::Unknown(Hole::named(&key))))
}

fn property_prefix<'a>(machine: &mut Machine<'a>, instance: &Instance<'a>) -> Option<String> {
    match instance.arguments.as_deref() {
        Ok([Entry::Named(name, Lazy::Ready(prefix))]) if **name == *PREFIX => {
            prefix.literal().map(str::to_owned)
        }
        _ => class_prefix(machine, instance.class),
    }
}

/// The prefix of the properties that fill `class`, which may be nested in the annotated one.
fn class_prefix(machine: &mut Machine<'_>, class: DeclRef) -> Option<String> {
    let decorations = machine.decorations(class);
    if let Some(applied) =
        decorations.iter().find(|it| it.rule.selector(Slot::Properties).is_some())
    {
        return machine.own_slot(applied, Slot::Properties).literal().map(str::to_owned);
    }
    let (outer, facts) = (machine.code.container(class), machine.code.facts(class.file));
    if machine.code.decl(outer).kind != DeclKind::Class || outer.decl >= class.decl {
        return None;
    }
    let fields = facts.inner_decls(outer.decl, DeclKind::Field).into_iter();
    let mut holders = fields
        .filter(|&it| facts.last_name(facts.decl(it).ty) == Some(facts.decl(class.decl).name));
    let holder = holders.next().filter(|_| holders.next().is_none())?;
    Some(format!("{}.{}", class_prefix(machine, outer)?, facts.name(holder)))
}
