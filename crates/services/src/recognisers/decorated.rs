//! Decorated methods, which take their prefix, queue or service from their class's decorators and
//! pass their mapping on to the methods that override them: Spring, JAX-RS, Feign and NestJS.

use std::rc::Rc;

use roadsign_facts::semantics::{Decorators, Injection};
use roadsign_facts::{DeclKind, NameKey};
use roadsign_link::{DeclRef, FileId, Space, Value as Resolved};
use roadsign_topology::route_template;

use super::Recogniser;
use super::openapi::read_operations;
use super::streams::read_stream_function;
use crate::explore::explore;
use crate::explore::read_applied;
use crate::explore::requests::read_request;
use crate::explore::routes::{read_route, router_from};
use crate::explore::{Reading, Subject};
use crate::finding::{Finding, Mount};
use crate::machine::outside::BEANS;
use crate::machine::{Applied, Machine, Origin, Site};
use crate::rules::{Action, Slot};
use crate::summary::{Scan, Spot};

/// How many types below a decorated one are looked at.
const MOST_DESCENDANTS: usize = 256;

pub(super) struct Decorated;

impl Recogniser for Decorated {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let facts = scan.facts;
        for (id, decl) in facts.all_decls() {
            let written = facts.list(decl.decorators);
            if facts.symbol(id).is_some() && written.iter().any(|&it| scan.is_decorator(id, it)) {
                scan.note(Spot::Declaration(id));
                if facts.semantics().injection == Injection::ByType {
                    scan.note_for_survey(Spot::Declaration(id));
                }
            }
        }
    }

    fn survey(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<NameKey> {
        let all = spot.declaration(file).map(|at| machine.decorations(at)).unwrap_or_default();
        Vec::from_iter(
            all.iter().any(|each| each.rule.action == Some(Action::Bean)).then_some(BEANS),
        )
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        spot.declaration(file).map_or_else(Vec::new, |at| read_decorated(machine, at))
    }
}

/// All that the decorators of a function, a method or a class say.
fn read_decorated(machine: &mut Machine<'_>, at: DeclRef) -> Vec<Finding> {
    let (facts, class) = (machine.code.facts(at.file), machine.code.class_of(at));
    let mut reading = Reading::default();
    match class {
        Some(class) if class == at => read_class(machine, class, &mut reading),
        Some(class)
            if matches!(
                facts.semantics().decorators,
                Some(Decorators::Annotations | Decorators::Factories)
            ) =>
        {
            read_method(machine, at, class, &mut reading);
        }
        _ => {
            for &expr in facts.list(facts.decl(at.decl).decorators) {
                reading
                    .findings
                    .extend(explore(machine, Subject::Decorator(at, Site { file: at.file, expr })));
            }
        }
    }
    reading.findings
}

fn read_class(machine: &mut Machine<'_>, class: DeclRef, reading: &mut Reading) {
    let decorations = machine.decorations(class);
    if is_controller(machine, class) {
        reading.findings.extend(read_operations(machine, class, &decorations));
    }
    for applied in decorations {
        let place = machine.code.place(applied.site);
        match applied.rule.action {
            // These say what the methods are.
            Some(Action::Client) => {}
            Some(Action::Listener) if applied.rule.selector(Slot::Handler).is_none() => {}
            _ => read_applied(machine, &applied, place, reading),
        }
    }
}

fn read_method(machine: &mut Machine<'_>, method: DeclRef, class: DeclRef, reading: &mut Reading) {
    let (acting, modifying): (Vec<_>, Vec<_>) =
        machine.decorations(method).into_iter().partition(|each| each.rule.action.is_some());
    let (acting, modifying) = with_paths_apart(acting, modifying);
    if acting.is_empty() {
        reading.findings.extend(read_locator(machine, &modifying, method, class));
    }
    for applied in acting {
        if applied.rule.action == Some(Action::Bean) {
            reading.findings.extend(read_stream_function(machine, method));
            continue;
        }
        let is_mapping = matches!(applied.rule.action, Some(Action::Route | Action::Client));
        let owners = if is_mapping { with_descendants(machine, class) } else { vec![class] };
        for owner in owners {
            for choice in 0..prefixes_of(machine, owner).max(1) {
                let mut applied = within_class(machine, &applied, &modifying, owner, choice);
                read_owned(machine, &mut applied, method, owner, reading);
            }
        }
    }
}

/// A mark such as ASP.NET's `[Route]` is a route of its own, with the verbs of the marks beside it
/// that have no path. So those only modify it.
fn with_paths_apart<'a>(
    acting: Vec<Applied<'a>>,
    mut modifying: Vec<Applied<'a>>,
) -> (Vec<Applied<'a>>, Vec<Applied<'a>>) {
    let is_path =
        |it: &Applied<'_>| it.rule.framework.has_tokens && it.rule.selector(Slot::Method).is_none();
    if !acting.iter().any(is_path) {
        return (acting, modifying);
    }
    let (verbs, acting): (Vec<_>, Vec<_>) =
        acting.into_iter().partition(|it| !is_path(it) && it.arguments.is_empty());
    modifying.extend(verbs);
    (acting, modifying)
}

fn is_prefix(applied: &Applied<'_>) -> bool {
    applied.rule.framework.has_tokens && applied.rule.selector(Slot::Prefix).is_some()
}

/// How many prefixes the nearest class has that has any, where each gives routes of its own.
fn prefixes_of(machine: &mut Machine<'_>, owner: DeclRef) -> usize {
    let mut counts = machine
        .code
        .lineage(owner)
        .into_iter()
        .map(|it| machine.decorations(it).into_iter().filter(is_prefix).count());
    counts.find(|&count| count > 0).unwrap_or(0)
}

/// `applied` with the method's other decorators and then `owner`'s as the objects before it.
fn within_class<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
    others: &[Applied<'a>],
    owner: DeclRef,
    skipped_prefixes: usize,
) -> Applied<'a> {
    let mut chain = others.to_vec();
    for class in machine.code.lineage(owner) {
        chain.extend(machine.decorations(class));
    }
    let mut prefixes = 0;
    chain.retain(|each| {
        prefixes += usize::from(is_prefix(each));
        !is_prefix(each) || prefixes > skipped_prefixes
    });
    // A controller that implements a client's interface serves its paths, without its base.
    if is_controller(machine, owner) {
        chain.retain(|each| each.rule.action != Some(Action::Client));
    }
    let parent = chain.into_iter().rev().fold(None, |parent, each| {
        Some(Rc::new(Applied { parent, origin: Origin::Declared(owner), ..each }))
    });
    let origin = if applied.parent.is_some() { applied.origin } else { Origin::Declared(owner) };
    Applied { parent: applied.parent.clone().or(parent), origin, ..applied.clone() }
}

/// A method with a path and no verb mounts the resource that it returns, as in JAX-RS.
fn read_locator<'a>(
    machine: &mut Machine<'a>,
    decorations: &[Applied<'a>],
    method: DeclRef,
    class: DeclRef,
) -> Option<Finding> {
    let applied = decorations.iter().find(|each| each.rule.selector(Slot::Path).is_some())?;
    let ty = machine.code.decl(method).ty;
    let Resolved::Instance(resource, _) = machine.code.ev.annotation(method.file, ty) else {
        return None;
    };
    let applied = within_class(machine, applied, &[], class, 0);
    let [prefix, path] = [Slot::Prefix, Slot::Path]
        .map(|slot| machine.slot(&applied, slot).literal().map(route_template));
    let [parent, child] =
        [class, resource].map(|it| router_from(&mut machine.code, Origin::Declared(it), None));
    let (place, prefix) = (machine.code.place(applied.site), prefix.unwrap_or_default());
    Some(Finding::Mount(Mount {
        place,
        parent,
        prefix,
        path: path?,
        replaces: true,
        child: Some(child),
        passages: Vec::new(),
    }))
}

/// Reads the mapping of `method` as the type `owner` has it.
fn read_owned<'a>(
    machine: &mut Machine<'a>,
    applied: &mut Applied<'a>,
    method: DeclRef,
    owner: DeclRef,
    reading: &mut Reading,
) {
    machine.assume(owner.file, &[]);
    let is_client = |each: &&Applied| each.rule.action == Some(Action::Client);
    let declaring = applied.lineage().filter(is_client).last().cloned();
    let is_class = machine.code.decl(owner).kind == DeclKind::Class;
    match (applied.rule.action, declaring.filter(|_| !is_controller(machine, owner))) {
        (_, Some(declaring)) => {
            let is_own =
                declaring.decorated == Some(owner) || machine.code.class_of(method) == Some(owner);
            if is_own && !is_class {
                let (place, first) = (machine.code.place_of(method), reading.findings.len());
                read_request(machine, applied, place, reading);
                for finding in &mut reading.findings[first..] {
                    if let Finding::Sender(sender) = finding {
                        sender.framework.clone_from(&declaring.rule.framework.name);
                    }
                }
            }
        }
        (Some(Action::Route | Action::Client), None) => {
            let is_served = is_class && is_served(machine, owner);
            let Some(handler) = implementation(machine, method, owner).filter(|_| is_served) else {
                return;
            };
            let place = match (machine.code.class_of(handler) == Some(owner), handler == method) {
                (true, true) => machine.code.place(applied.site),
                (true, false) => machine.code.place_of(handler),
                (false, _) => machine.code.place_of(owner),
            };
            applied.decorated = Some(handler);
            read_route(machine, applied, place, reading);
        }
        _ => {
            let place = machine.code.place(applied.site);
            read_applied(machine, applied, place, reading);
        }
    }
}

/// Whether a class serves requests itself: a base class does only where it is marked to.
fn is_served(machine: &mut Machine<'_>, class: DeclRef) -> bool {
    is_controller(machine, class) || with_descendants(machine, class).len() == 1
}

fn is_controller(machine: &mut Machine<'_>, class: DeclRef) -> bool {
    machine.decorations(class).iter().any(|each| each.path.last_name().ends_with("Controller"))
}

/// What runs when `method` is called on `owner`, unless that has a mapping of its own.
fn implementation(machine: &mut Machine<'_>, method: DeclRef, owner: DeclRef) -> Option<DeclRef> {
    let (name, arity) = (machine.code.name_of(method), machine.code.arity(method));
    let semantics = machine.code.semantics(method.file);
    let mut nearest = None;
    for class in machine.code.lineage(owner) {
        let members = machine.code.own_members(class, name, Space::Call);
        if members.contains(&method) {
            return nearest.or(Some(method));
        }
        if let Some(member) = members
            .into_iter()
            .find(|&it| !semantics.overloads_by_parameters || machine.code.arity(it) == arity)
        {
            let is_mapped = machine.decorations(member).iter().any(|it| it.rule.action.is_some());
            // A decorator that is run belongs to its function, so an override has none.
            if is_mapped || !semantics.has_annotations() {
                return None;
            }
            nearest = nearest.or(Some(member));
        }
    }
    nearest.or(Some(method))
}

fn with_descendants(machine: &mut Machine<'_>, class: DeclRef) -> Vec<DeclRef> {
    let (mut all, mut done) = (vec![class], 0);
    while done < all.len().min(MOST_DESCENDANTS) {
        for subclass in machine.code.subclasses(all[done]) {
            if !all.contains(&subclass) && !machine.code.is_test(subclass) {
                all.push(subclass);
            }
        }
        done += 1;
    }
    all
}
