//! Finds the function that does the work behind whatever is registered as a handler.

use roadsign_facts::{DeclKind, Expr, Flags};
use roadsign_link::{DeclRef, Space, Value as Resolved};

use crate::finding::Handler;
use crate::machine::{Applied, Closure, Entries, Entry, Lazy, Machine, Need, Site, Value};

/// How many wrappers are looked through.
const MOST_WRAPPERS: u32 = 6;
/// The methods by which an object handles a request or a message.
const HANDLING_METHODS: &[&str] =
    &["ServeHTTP", "ConsumeClaim", "onMessage", "handleDelivery", "__call__"];

/// The functions or classes behind `value`: what a wrapper wraps, or the function that makes an unnamed handler.
pub(crate) fn unwrapped<'a>(machine: &mut Machine<'a>, value: &Value<'a>) -> Vec<Value<'a>> {
    unwrapped_within(machine, value, MOST_WRAPPERS)
}

fn unwrapped_within<'a>(
    machine: &mut Machine<'a>,
    value: &Value<'a>,
    depth: u32,
) -> Vec<Value<'a>> {
    let Some(depth) = depth.checked_sub(1) else { return Vec::new() };
    let mut all = Vec::new();
    for each in value.alternatives() {
        match each {
            Value::Function(closure) => all.extend(
                behind_closure(machine, closure, depth).unwrap_or_else(|| vec![each.clone()]),
            ),
            Value::Class(_) => all.push(each.clone()),
            Value::External(library) if each.object().is_none() => {
                let is_first = machine.code.semantics(machine.home()).handler_comes_first;
                all.extend(
                    library.arguments.iter().flat_map(|it| among(machine, it, is_first, depth)),
                );
            }
            Value::Instance(instance) => {
                let site = Site { file: instance.class.file, expr: Default::default() };
                let mut methods = HANDLING_METHODS
                    .iter()
                    .map(|name| machine.member_near(each, name, site, &None, Space::Call));
                all.extend(methods.find(|method| matches!(method, Value::Function(_))));
            }
            _ => {}
        }
    }
    all
}

fn among<'a>(
    machine: &mut Machine<'a>,
    entries: &Entries<'a>,
    is_first: bool,
    depth: u32,
) -> Vec<Value<'a>> {
    let mut all = machine.positionals(entries);
    if !is_first {
        all.reverse();
    }
    let mut found = all.iter().map(|lazy| {
        let value = machine.force(lazy);
        unwrapped_within(machine, &value, depth)
    });
    found.find(|found| !found.is_empty()).unwrap_or_default()
}

/// What stands for a function that another function returned.
fn behind_closure<'a>(
    machine: &mut Machine<'a>,
    closure: &Closure<'a>,
    depth: u32,
) -> Option<Vec<Value<'a>>> {
    let Some(frame) = closure.env.as_ref().filter(|frame| frame.site.is_some()) else {
        return passed_to_its_maker(machine, closure.function, depth);
    };
    let decl = machine.code.decl(closure.function);
    if decl.kind == DeclKind::Method || machine.code.container(closure.function) != frame.of {
        return None;
    }
    let mut wrapped = among(machine, &frame.arguments, false, depth);
    wrapped.retain(|each| matches!(each, Value::Function(_)));
    if !wrapped.is_empty() {
        return Some(wrapped);
    }
    let is_unnamed = !decl.flags.contains(Flags::SYMBOL);
    (is_unnamed && machine.code.ev.node_id(frame.of).is_some())
        .then(|| vec![machine.declared(frame.of, &None)])
}

/// The function that an unnamed one calls, where the function around it is passed that.
fn passed_to_its_maker<'a>(
    machine: &mut Machine<'a>,
    lambda: DeclRef,
    depth: u32,
) -> Option<Vec<Value<'a>>> {
    if !machine.is_assuming() || machine.code.decl(lambda).flags.contains(Flags::SYMBOL) {
        return None;
    }
    let maker = machine.code.container(lambda);
    // A callback that it reports to comes before the one that does the work.
    machine.code.calls_in(lambda).into_iter().rev().find_map(|site| {
        let Expr::Call(head, _) = machine.code.expr(site) else { return None };
        let called = *machine.code.ev.reaching(site.file, head).first()?;
        let is_passed = machine.code.decl(called).kind == DeclKind::Parameter
            && machine.code.container(called) == maker;
        let callee = is_passed.then(|| machine.callee(site, &None))?;
        Some(unwrapped_within(machine, &callee, depth)).filter(|found| !found.is_empty())
    })
}

/// The handler inside an adapter that is not known itself: `chain.Adapt(c.HandleEnd(), guards)`.
pub(super) fn through_unknown_call<'a>(
    machine: &mut Machine<'a>,
    route: &Applied<'a>,
) -> Option<Value<'a>> {
    let Entry::Positional(Lazy::Written(site, env)) = route.arguments.last()? else { return None };
    let arguments = machine.arguments(*site, env);
    let is_first = machine.code.semantics(site.file).handler_comes_first;
    let found = among(machine, &arguments, is_first, MOST_WRAPPERS).into_iter().next();
    // Whoever passes the controller says what its factory makes.
    let is_a_call = |lazy: &&Lazy| matches!(lazy, Lazy::Written(site, _) if matches!(machine.code.expr(*site), Expr::Call(..)));
    let given = arguments
        .iter()
        .filter_map(|it| if let Entry::Positional(lazy) = it { Some(lazy) } else { None });
    let factories: Vec<_> = given.filter(is_a_call).collect();
    found.or_else(|| {
        factories.into_iter().map(|it| machine.force(it)).find(|it| it.need().is_some())
    })
}

/// The function that `handler` hands its message to, where only the caller or the subclass
/// that is assumed says which.
pub(crate) fn delegate<'a>(
    machine: &mut Machine<'a>,
    handler: &Closure<'a>,
    depth: u32,
) -> Option<Value<'a>> {
    let mut helpers = Vec::new();
    for site in machine.code.calls_in(handler.function) {
        let callee = machine.callee(site, &handler.env);
        let Value::Function(closure) = &callee else { continue };
        let is_own = matches!(machine.code.expr(site), Expr::Call(head, _) if is_on_this(machine, site.at(head)));
        match machine.code.ev.callee(site.file, site.expr).function {
            Resolved::Function(plain, _) if plain == closure.function => {
                helpers.extend(is_own.then_some(callee))
            }
            _ if is_own => return Some(callee),
            _ => {}
        }
    }
    let depth = depth.checked_sub(1)?;
    helpers.iter().find_map(|helper| match helper {
        Value::Function(helper) => delegate(machine, helper, depth),
        _ => None,
    })
}

/// Whether `function` calls a function that it is passed, and no caller is assumed yet.
pub(crate) fn calls_its_parameter(machine: &mut Machine<'_>, function: DeclRef) -> bool {
    machine.code.calls_in(function).into_iter().any(|site| {
            matches!(machine.code.expr(site), Expr::Call(head, _) if matches!(machine.code.expr(site.at(head)), Expr::Name(..)))
                && machine.callee(site, &None).need() == Some(Need::Caller(function))
        })
}

/// Whether `callee` is a plain name, or a member of the enclosing object.
fn is_on_this(machine: &mut Machine<'_>, callee: Site) -> bool {
    let Expr::Member(object, _) = machine.code.expr(callee) else { return true };
    let receiver = machine.code.ev.reaching(callee.file, object).first().copied();
    matches!(machine.code.expr(callee.at(object)), Expr::This(_))
        || receiver.is_some_and(|it| machine.code.decl(it).flags.contains(Flags::RECEIVER))
}

/// The node of a function or a class that `unwrapped` gave.
pub(crate) fn handler_of<'a>(machine: &mut Machine<'a>, value: &Value<'a>) -> Option<Handler> {
    match value {
        Value::Function(closure) => machine.code.handler(closure.function),
        Value::Class(class) => machine.code.handler(*class),
        _ => None,
    }
}
