//! What stands in front of one handler: its wrappers, decorators, dependencies and class.

use roadsign_facts::{Expr, ExprId, FileFacts};
use roadsign_link::{DeclRef, Space};

use super::controllers::declared_for;
use super::marks::of_function;
use super::names::{names_in, spelled};
use super::{MOST_NESTED, conventions, passages};
use crate::code::Site;
use crate::finding::{Front, Handler};
use crate::machine::outside::looked_up;
use crate::machine::{Applied, Machine, Origin, Value};
use crate::rules::conventions::Guards;
use crate::rules::{Function, Slot};

/// What stands in front of the route that `applied` makes, but for the mounts above its router.
pub(in crate::explore) fn front<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    given: &Value<'a>,
    handler: Option<Handler>,
) -> Front {
    let guards = conventions(&machine.code, applied.site);
    let is_known = guards.frameworks.contains_key(&applied.rule.framework.name)
        && applied.root().need.is_none();
    let Some(handler) = handler.filter(|_| is_known).map(|it| machine.code.declaration_of(it))
    else {
        return Front::default();
    };
    let mut names = Vec::new();
    if let Some(setting) = guards.settings.get(&applied.rule.framework.name) {
        names.extend(of_setting(machine, applied, setting));
    }
    let (facts, name) = (machine.code.facts(applied.site.file), machine.code.name_of(handler));
    let serving = if let Origin::Declared(owner) = applied.origin {
        machine.code.class_of(owner)
    } else {
        None
    };
    let view = view_class(machine, given).or(serving).or(machine.code.class_of(handler));
    let class_name = view.map(|it| machine.code.name_of(it));
    for &argument in facts.list(facts.expr(applied.site.expr).operands().1) {
        let is_handler = |it: &str| it == name || Some(it) == class_name;
        names.extend(
            wrappers(facts, argument, &is_handler, guards, MOST_NESTED).unwrap_or_default(),
        );
    }
    let mut own = view.map_or(Some(Vec::new()), |class| of_class(machine, applied, class, name));
    if Some(handler) != view {
        own.iter_mut().for_each(|own| own.extend(of_function(machine, handler, MOST_NESTED)));
    }
    let is_exempt = !guards.exempting.is_empty()
        && (is_marked_exempt(machine, handler, view, guards)
            || is_exempted_later(machine, applied, guards));
    Front {
        passages: passages(machine, applied),
        own: own.map(|own| [names, own].concat()),
        exempted: if is_exempt { guards.exempted.clone() } else { Vec::new() },
    }
}

/// Whether a handler, its class or a base of that bears a mark that lifts guards.
fn is_marked_exempt(
    machine: &mut Machine<'_>,
    handler: DeclRef,
    class: Option<DeclRef>,
    guards: &Guards,
) -> bool {
    let lineage = class.map(|it| machine.code.lineage(it));
    [handler].into_iter().chain(lineage.into_iter().flatten()).any(|at| {
        let facts = machine.code.facts(at.file);
        let decorators = facts.list(machine.code.decl(at).decorators);
        let mut marks = decorators.iter().filter_map(|&it| facts.callee_name(it));
        marks.any(|name| guards.exempting.iter().any(|it| it == facts.text(name)))
    })
}

/// Whether such a mark is called on the route or on one of its groups: `MapGet(...).AllowAnonymous()`.
fn is_exempted_later<'a>(machine: &mut Machine<'a>, route: &Applied<'a>, guards: &Guards) -> bool {
    route.lineage().any(|each| {
        let chain: Vec<_> =
            std::iter::successors(Some(each.site), |&it| machine.code.parent(it)).collect();
        chain.into_iter().any(|it| {
            machine
                .code
                .last_name(it)
                .is_some_and(|name| guards.exempting.iter().any(|it| it == name))
        })
    })
}

/// What stands in front of a controller's method that no route's rule meets.
pub(crate) fn of_action(machine: &mut Machine<'_>, method: DeclRef, class: DeclRef) -> Front {
    let guards = conventions(&machine.code, Site::within(class.file));
    let marked: Vec<_> = machine.code.lineage(class).into_iter().rev().chain([method]).collect();
    let own = Some(marked.iter().flat_map(|&it| of_function(machine, it, 0)).collect());
    let is_exempt = is_marked_exempt(machine, method, Some(class), guards);
    let exempted = if is_exempt { guards.exempted.clone() } else { Vec::new() };
    Front { passages: Vec::new(), own, exempted }
}

/// What a procedure is built from: `adminProcedure.use(audit).query(...)`.
pub(in crate::explore) fn of_procedure(machine: &mut Machine<'_>, made: Site) -> Front {
    let (facts, mut expr, mut names) = (machine.code.facts(made.file), made.expr, Vec::new());
    while let Expr::Call(callee, arguments) = facts.expr(expr) {
        if facts.last_name(callee).is_some_and(|it| facts.text(it) == "use") {
            names.extend(facts.list(arguments).iter().filter_map(|&it| spelled(facts, it)));
        }
        expr = if let Expr::Member(object, _) = facts.expr(callee) { object } else { callee };
    }
    let builder = spelled(facts, expr);
    Front {
        passages: Vec::new(),
        exempted: Vec::new(),
        own: builder.map(|it| [it].into_iter().chain(names.into_iter().rev()).collect()),
    }
}

fn view_class<'a>(machine: &mut Machine<'a>, given: &Value<'a>) -> Option<DeclRef> {
    let made = given.object().map(|view| machine.slot(view, Slot::Handler));
    match made.as_ref().unwrap_or(given) {
        Value::Class(class) => Some(*class),
        // The class that the route names may have the method from a trait or a base.
        Value::Function(method) => match &method.this {
            Some(Value::Class(class)) => Some(*class),
            _ => None,
        },
        _ => None,
    }
}

/// The names in a setting such as `MIDDLEWARE`, or in an entry of one: `A.B`.
fn of_setting<'a>(machine: &mut Machine<'a>, applied: &Applied<'a>, path: &str) -> Vec<String> {
    let mut keys = path.split('.');
    let setting = Value::text(keys.next().unwrap_or_default());
    let setting = looked_up(machine, Function::Setting, &setting, applied.site);
    let value = keys.fold(setting, |outer, key| machine.member(&outer, key));
    let all = machine.flatten(&value);
    all.iter().filter_map(|it| Some(it.literal()?.rsplit('.').next()?.to_owned())).collect()
}

/// The calls around the handler in `expr`, the outermost first, if the handler is in it.
fn wrappers(
    facts: &FileFacts,
    expr: ExprId,
    is_handler: &dyn Fn(&str) -> bool,
    guards: &Guards,
    depth: u32,
) -> Option<Vec<String>> {
    let is_it = |it| facts.last_name(it).is_some_and(|name| is_handler(facts.text(name)));
    let Expr::Call(callee, arguments) = facts.expr(expr) else { return is_it(expr).then(Vec::new) };
    if is_it(callee) || matches!(facts.expr(callee), Expr::Member(object, _) if is_it(object)) {
        return Some(Vec::new());
    }
    let depth = depth.checked_sub(1)?;
    let inner = facts
        .list(arguments)
        .iter()
        .find_map(|&it| wrappers(facts, it, is_handler, guards, depth))?;
    let own =
        spelled(facts, callee).filter(|name| !guards.ignored.iter().any(|it| name.ends_with(it)));
    Some(own.into_iter().chain(inner).collect())
}

/// A view's mixins, decorators and lists of permissions, inherited ones too.
fn of_class<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    class: DeclRef,
    action: &str,
) -> Option<Vec<String>> {
    let (guards, lineage) = (conventions(&machine.code, applied.site), machine.code.lineage(class));
    let bases = machine.code.library_bases(class);
    let mixins = bases
        .iter()
        .map(|it| it.last_name())
        .filter(|name| guards.mixins.iter().any(|it| it == name));
    let mut names: Vec<_> = mixins.map(str::to_owned).collect();
    for &each in lineage.iter().rev() {
        names.extend(of_function(machine, each, 0));
        for name in &guards.dispatchers {
            for method in machine.code.own_members(each, name, Space::Value) {
                names.extend(of_function(machine, method, 0));
            }
        }
    }
    if lineage.iter().any(|&it| computes_its_guards(machine, it, guards)) {
        return None;
    }
    if let Some(declarer) = &guards.declared_by {
        names.extend(declared_for(machine, &lineage, declarer, action)?);
    }
    let mut member = |name: &str| {
        lineage.iter().find_map(|&it| machine.code.own_members(it, name, Space::Value).pop())
    };
    let members: Vec<_> =
        guards.members.iter().map(|(name, default)| (member(name), default)).collect();
    let has_defaults =
        bases.iter().any(|base| base.names().last() == guards.defaults_for.as_deref());
    for (member, default) in members {
        match member {
            Some(field) => {
                let value = machine.declared(field, &None);
                names.extend(names_in(machine, &value, false, MOST_NESTED)?);
            }
            None if has_defaults && !default.is_empty() => {
                names.extend(of_setting(machine, applied, default))
            }
            None => {}
        }
    }
    Some(names)
}

fn computes_its_guards(machine: &mut Machine<'_>, class: DeclRef, guards: &Guards) -> bool {
    guards.computed_by.iter().any(|name| {
        !machine.code.own_members(class, name, Space::Call).is_empty()
            || machine.code.constructors(class).into_iter().any(|constructor| {
                let calls = machine.code.calls_in(constructor);
                calls.into_iter().any(|call| machine.code.is_call_of(call, name))
            })
    })
}
