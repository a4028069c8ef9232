//! The objects that Spring injects by type: a client with its base URL, a queue with its name.

use roadsign_facts::semantics::Injection;
use roadsign_facts::{DeclKind, Expr, ExprId, NameKey};
use roadsign_link::{DeclRef, Space};

use super::environment::expanded;
use super::result_of_provider;
use crate::machine::{Entries, Hole, Machine, Site, Text, Value};
use crate::rules::Slot;

/// The key under which the functions are offered whose results a framework injects.
pub(crate) const BEANS: NameKey = NameKey::of("beans");

/// The framework's object that a bean gives a field or a parameter which nothing else fills:
/// that of its qualifier or its name, or else the only one of its type.
pub(crate) fn injected_bean<'a>(machine: &mut Machine<'a>, at: DeclRef) -> Option<Value<'a>> {
    if machine.code.semantics(at.file).injection != Injection::ByType || !is_injectable(machine, at)
    {
        return None;
    }
    let wanted = type_name(machine, at)?;
    let mut found = beans_at_home(machine);
    found.retain(|&bean| {
        type_name(machine, bean) == Some(wanted) && !machine.active.contains(&bean)
    });
    let name = given_name(machine, at, "Qualifier");
    let named = found.iter().copied().find(|&bean| given_name(machine, bean, "Bean") == name);
    let made =
        result_of_provider(machine, named.or(found.first().copied().filter(|_| found.len() == 1))?);
    made.alternatives().iter().all(|each| each.object().is_some()).then_some(made)
}

fn is_injectable(machine: &mut Machine<'_>, at: DeclRef) -> bool {
    let (decl, container) = (machine.code.decl(at), machine.code.container(at));
    match decl.kind {
        DeclKind::Field => decl.value == ExprId::NONE && machine.code.ev.namesakes(at).len() == 1,
        DeclKind::Parameter if machine.code.decl(container).kind == DeclKind::Constructor => true,
        DeclKind::Parameter => beans(machine).any(|bean| bean == container),
        _ => false,
    }
}

fn beans<'a>(machine: &mut Machine<'a>) -> impl Iterator<Item = DeclRef> + use<'a> {
    machine.code.offered(BEANS).iter().filter_map(|&(file, spot)| spot.declaration(file))
}

fn beans_at_home(machine: &mut Machine<'_>) -> Vec<DeclRef> {
    let all: Vec<_> = beans(machine).filter(|bean| machine.is_at_home(bean.file)).collect();
    all.iter().for_each(|&bean| machine.code.enter(bean));
    all
}

fn type_name<'a>(machine: &mut Machine<'a>, at: DeclRef) -> Option<&'a str> {
    let expr = machine.code.decl(at).ty;
    machine.code.last_name(Site { file: at.file, expr })
}

/// The name in `@annotation("name")`, or else the declaration's own.
fn given_name(machine: &mut Machine<'_>, at: DeclRef, annotation: &str) -> String {
    let facts = machine.code.facts(at.file);
    let given = facts.list(facts.decl(at.decl).decorators).iter().find_map(|&decorator| {
        let Expr::Call(head, arguments) = facts.expr(decorator) else { return None };
        facts.last_name(head).filter(|&name| facts.text(name) == annotation)?;
        let first = Site { file: at.file, expr: *facts.list(arguments).first()? };
        machine.evaluate(first, &None).literal().map(str::to_owned)
    });
    given.unwrap_or_else(|| facts.name(at.decl).to_owned())
}

/// `T(a.Topics).PAID`, or `topics.paid` and `topics.getPaid()` where `Topics` is a class.
fn member_named_in<'a>(machine: &mut Machine<'a>, expression: &str) -> Option<Value<'a>> {
    let (owner, member) = expression.trim_start_matches('@').rsplit_once('.')?;
    let named = owner.strip_prefix("T(").and_then(|it| it.strip_suffix(')'));
    let name = named.unwrap_or(owner).rsplit('.').next()?;
    let (first, rest) = name.split_at_checked(1)?;
    let name = first.to_uppercase() + rest;
    let mut files = machine.code.files_named(&name);
    files.retain(|&file| machine.code.semantics(file).injection == Injection::ByType);
    let file = files.into_iter().min_by_key(|&file| !machine.is_at_home(file))?;
    let class = machine.code.top_level(file, &name)?;
    let owner =
        if named.is_some() { Value::Class(class) } else { machine.some_instance(class, None) };
    let site = Site { file, expr: ExprId::NONE };
    let value = match member.strip_suffix("()") {
        Some(method) => {
            let method = machine.member_near(&owner, method, site, &None, Space::Call);
            machine.call(&method, Entries::default(), site, &None)
        }
        None => machine.member(&owner, member),
    };
    Some(value).filter(|value| !matches!(value, Value::Nothing | Value::Unknown(_)))
}

/// The strings that an annotation's `#{queue.name}` or `#{'a,b'.split(',')}` stands for.
pub(crate) fn spring_expression(machine: &mut Machine<'_>, expression: &str) -> Vec<Text> {
    if let Some(quoted) = expression.strip_prefix('\'') {
        let all = expanded(machine, quoted.split('\'').next().unwrap_or_default());
        return all.as_str().split(',').map(|each| Text::literal(each.trim())).collect();
    }
    if let Some(value) = member_named_in(machine, expression) {
        return machine.flatten(&value).iter().flat_map(|each| machine.texts(each)).collect();
    }
    let name = expression.trim_start_matches('@').split('.').next().unwrap_or_default();
    let bean =
        beans_at_home(machine).into_iter().find(|&it| given_name(machine, it, "Bean") == name);
    let made = bean.map_or(Value::Nothing, |bean| result_of_provider(machine, bean));
    let value = match made.object() {
        Some(object) => machine.slot(object, Slot::Topic),
        None if made.literal().is_some() => made,
        None => Value::Unknown(Hole::named(name)),
    };
    machine.texts(&value)
}
