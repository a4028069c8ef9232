//! Handlers that are classes: views with a method for each verb, and resources whose standard
//! actions a router makes routes for. The names of both are in the language's conventions.

use roadsign_facts::DeclKind;
use roadsign_link::{DeclRef, Space};

use super::Reading;
use super::built::verbs_picked_by;
use super::handlers::handler_of;
use super::handlers::unwrapped;
use super::requests::verbs_in;
use crate::finding::Handler;
use crate::machine::{Applied, Machine, Value};
use crate::rules::Slot;
use crate::rules::conventions::{Conventions, ResourceAction};
use crate::spelling::{ANY, VERBS, verb_named};

/// One verb of a route, and what follows the path that was registered.
pub(crate) struct Exposed {
    pub suffix: String,
    pub method: &'static str,
    pub handler: Option<Handler>,
    /// What follows the name that was registered.
    pub name_suffix: String,
}

impl Exposed {
    fn plain(method: &'static str, handler: Option<Handler>) -> Self {
        Self { suffix: String::new(), method, handler, name_suffix: String::new() }
    }
}

/// What the handler `given` to `route` answers to, where the route itself names `verbs`.
pub(crate) fn exposed_by<'a>(
    machine: &mut Machine<'a>,
    route: &Applied<'a>,
    given: &Value<'a>,
    verbs: &[&'static str],
) -> Vec<Exposed> {
    let (mut functions, mut actions) =
        (unwrapped(machine, given), machine.slot(route, Slot::Actions));
    if let Some(view) = view_in(machine, given) {
        let class = machine.own_slot(&view, Slot::Handler);
        (functions, actions) = (unwrapped(machine, &class), machine.own_slot(&view, Slot::Actions));
    }
    let plain = |verbs: &[&'static str], handler| -> Vec<_> {
        verbs.iter().map(|&method| Exposed::plain(method, handler)).collect()
    };
    if functions.is_empty() {
        return plain(verbs, None);
    }
    let mut all = Vec::new();
    for function in functions {
        all.extend(match (&function, &actions) {
            (Value::Class(class), Value::Record(..)) => mapped_actions(machine, *class, &actions),
            (Value::Class(class), Value::Text(slash)) => {
                resource(machine, route, *class, slash.as_str())
            }
            (Value::Class(class), _) => verb_methods(machine, *class, verbs),
            (Value::Function(closure), _) if verbs == [ANY] => {
                let allowed = allowed_verbs(machine, closure.function);
                plain(&allowed, machine.code.handler(closure.function))
            }
            _ => plain(verbs, handler_of(machine, &function)),
        });
    }
    all
}

/// The `as_view(...)` that `given` is, or wraps.
fn view_in<'a>(machine: &mut Machine<'a>, given: &Value<'a>) -> Option<Applied<'a>> {
    let mut value = given.clone();
    for _ in 0..4 {
        if let Some(object) = value.object() {
            return Some(Applied::clone(object));
        }
        let Value::External(wrapper) = &value else { break };
        value = machine.position(&wrapper.arguments.clone()?, 0);
    }
    None
}

/// The verbs that a function's decorators limit it to, as `@require_POST` does, or its own body.
fn allowed_verbs(machine: &mut Machine<'_>, function: DeclRef) -> Vec<&'static str> {
    let decorations = machine.decorations(function);
    let limits = decorations.iter().filter(|each| each.rule.action.is_none());
    let methods = Value::any(limits.map(|each| machine.own_slot(each, Slot::Method)));
    let picked = if methods.is_nothing() { verbs_picked_by(machine, function) } else { Vec::new() };
    if picked.is_empty() { verbs_in(machine, &methods, &mut Reading::default()) } else { picked }
}

/// The method `name` of a view, where the repository has one.
fn view_method(machine: &mut Machine<'_>, class: DeclRef, name: &str) -> Option<DeclRef> {
    machine
        .code
        .lineage(class)
        .into_iter()
        .find_map(|each| machine.code.own_members(each, name, Space::Call).pop())
}

/// What handles `action`: its method, or the class itself where a library supplies the method.
fn action_handler(
    machine: &mut Machine<'_>,
    class: DeclRef,
    action: &ResourceAction,
) -> Option<Handler> {
    let method = view_method(machine, class, &action.method);
    let resources = &machine.code.rules(class.file).conventions.resources;
    let is_supplied = machine
        .code
        .library_bases(class)
        .iter()
        .any(|base| resources.is_supplied_by(base.last_name(), action));
    machine.code.handler(method.or(is_supplied.then_some(class))?)
}

fn mapped_actions<'a>(
    machine: &mut Machine<'a>,
    class: DeclRef,
    actions: &Value<'a>,
) -> Vec<Exposed> {
    let mut all = Vec::new();
    for (verb, action) in machine.pairs(actions) {
        let action = machine.force(&action);
        let method = action.literal().and_then(|action| view_method(machine, class, action));
        let handler = machine.code.handler(method.unwrap_or(class));
        all.extend(verb_named(&verb).map(|method| Exposed::plain(method, handler)));
    }
    all
}

/// A view's `get`, `post` and so on, and those that its library bases add.
fn verb_methods(machine: &mut Machine<'_>, class: DeclRef, verbs: &[&'static str]) -> Vec<Exposed> {
    let Conventions { resources, views, .. } = &machine.code.rules(class.file).conventions;
    let (paths, mut all) = (machine.code.library_bases(class), Vec::new());
    let bases: Vec<_> = paths.iter().map(|path| path.last_name()).collect();
    for &method in VERBS.iter().filter(|verb| verbs == [ANY] || verbs.contains(verb)) {
        let own = view_method(machine, class, &method.to_ascii_lowercase());
        let mut handler = own.and_then(|own| machine.code.handler(own));
        for action in resources.actions.iter().filter(|action| action.verb == method) {
            let supplies = |base: &&str| {
                base.ends_with(&views.base_ending) && resources.is_supplied_by(base, action)
            };
            if handler.is_none() && bases.iter().any(supplies) {
                handler = action_handler(machine, class, action);
            }
        }
        let answers = |base: &&str| {
            views.bases.get(*base).is_some_and(|all| all.iter().any(|it| it == method))
        };
        if handler.is_none() && bases.iter().any(answers) {
            handler = machine.code.handler(class);
        }
        all.extend(handler.map(|handler| Exposed::plain(method, Some(handler))));
    }
    if all.is_empty() {
        let dispatch = views.dispatchers.iter().find_map(|name| view_method(machine, class, name));
        let handler = machine.code.handler(dispatch.unwrap_or(class));
        all.extend(verbs.iter().map(|&method| Exposed::plain(method, handler)));
    }
    all
}

/// The routes that a router makes for a view set. Each path ends with a slash unless
/// `trailing_slash` is false.
fn resource<'a>(
    machine: &mut Machine<'a>,
    route: &Applied<'a>,
    class: DeclRef,
    trailing_slash: &str,
) -> Vec<Exposed> {
    let slash = if ["False", ""].contains(&trailing_slash) { "" } else { "/" };
    let resources = &machine.code.rules(class.file).conventions.resources;
    let names: Vec<_> = resources
        .parameter_members
        .iter()
        .map(|it| machine.member(&Value::Class(class), it))
        .collect();
    let item =
        format!("/{{{}}}", names.iter().find_map(Value::literal).unwrap_or(&resources.parameter));
    let start = |is_item| if is_item { item.as_str() } else { "" };
    let mut all = Vec::new();
    let [only, left_out] = [Slot::Only, Slot::Exclude].map(|slot| {
        let listed = machine.slot(route, slot);
        machine
            .flatten(&listed)
            .iter()
            .filter_map(|it| it.literal().map(str::to_owned))
            .collect::<Vec<_>>()
    });
    let is_wanted = |it: &&ResourceAction| {
        (only.is_empty() || only.contains(&it.method)) && !left_out.contains(&it.method)
    };
    for action in resources.actions.iter().filter(is_wanted) {
        let (Some(method), is_item) = (verb_named(&action.verb), action.item) else { continue };
        let handler = action_handler(machine, class, action);
        all.extend(handler.map(|_| Exposed {
            suffix: format!("{}{}{slash}", start(is_item), action.suffix),
            name_suffix: resources.route_names[usize::from(is_item)].clone(),
            method,
            handler,
        }));
    }
    for (function, action) in extra_actions(machine, class) {
        let is_item =
            machine.named(&action.arguments, &resources.item_keyword).literal() == Some("True");
        let (path, methods) =
            (machine.own_slot(&action, Slot::Pattern), machine.own_slot(&action, Slot::Method));
        let path = roadsign_topology::regex_template(machine.texts(&path)[0].as_str());
        let suffix = format!("{}/{}{slash}", start(is_item), path.trim_matches('/'));
        let handler = machine.code.handler(function);
        let verbs = verbs_in(machine, &methods, &mut Reading::default());
        let name = machine.named(&action.arguments, &resources.name_keyword);
        let name =
            name.literal().map_or(machine.code.name_of(function).replace('_', "-"), str::to_owned);
        let own = verbs.into_iter().map(|method| (method, handler));
        all.extend(own.chain(further_verbs(machine, function)).map(|(method, handler)| Exposed {
            suffix: suffix.clone(),
            method,
            handler,
            name_suffix: format!("-{name}"),
        }));
    }
    all
}

/// The methods that `@action` marks, inherited ones included.
fn extra_actions<'a>(machine: &mut Machine<'a>, class: DeclRef) -> Vec<(DeclRef, Applied<'a>)> {
    let mut all = Vec::new();
    for owner in machine.code.lineage(class) {
        for method in machine.code.facts(owner.file).inner_decls(owner.decl, DeclKind::Method) {
            let (method, name) =
                (owner.sibling(method), machine.code.facts(owner.file).name(method));
            if view_method(machine, class, name) == Some(method) {
                let marks = machine.decorations(method).into_iter();
                all.extend(
                    marks
                        .filter(|it| it.rule.selector(Slot::Pattern).is_some())
                        .map(|it| (method, it)),
                );
            }
        }
    }
    all
}

/// The methods that `@action_name.mapping.delete` adds to an action.
fn further_verbs(
    machine: &mut Machine<'_>,
    action: DeclRef,
) -> Vec<(&'static str, Option<Handler>)> {
    use roadsign_facts::Expr::{Member, Name};
    let (facts, class) = (machine.code.facts(action.file), machine.code.container(action));
    let mut all = Vec::new();
    for method in facts.inner_decls(class.decl, DeclKind::Method) {
        for &decorator in facts.list(facts.decl(method).decorators) {
            if let Member(mapping, verb) = facts.expr(decorator)
                && let Member(owner, _) = facts.expr(mapping)
                && matches!(facts.expr(owner), Name(name, _) if name == facts.decl(action.decl).name)
            {
                all.extend(
                    verb_named(facts.text(verb))
                        .map(|verb| (verb, machine.code.handler(class.sibling(method)))),
                );
            }
        }
    }
    all
}
