//! An object that is handed over to be run: `manager.Add(&ScanJob{})`, `pool.submit(new Scan())`.
//!
//! Whoever runs it knows only its interface, so the call that hands it over gets the edge.

use roadsign_facts::{DeclKind, Expr, ExprId};
use roadsign_link::{DeclRef, Evaluator, FileId, Space, Value as Resolved};

use super::Recogniser;
use super::registries::has_word;
use crate::explore::events::key_of;
use crate::finding::{Delivery, Event, Finding, Part};
use crate::machine::Machine;
use crate::summary::{Scan, Spot};

const FRAMEWORK: &str = "job";
/// One of these words is in the name of what takes a job.
const TAKING: &[&str] = &["add", "enqueue", "execute", "queue", "schedule", "submit", "thread"];
/// The names that the one method of an interface for jobs may have.
const RUNNING: &[&str] = &["call", "do", "exec", "execute", "perform", "run", "work"];

pub(super) struct Jobs;

/// The method that will be run of an argument of `call`.
fn job_at(
    ev: &mut Evaluator<'_>,
    file: FileId,
    call: ExprId,
    library: &[(String, String)],
) -> Option<DeclRef> {
    let facts = ev.shape(file);
    let (Expr::Call(callee, arguments) | Expr::New(callee, arguments)) = facts.expr(call) else {
        return None;
    };
    let name = facts.text(facts.last_name(callee)?);
    let taker = has_word(name, TAKING).then(|| ev.callee(file, call).function)?;
    let parameters = match taker {
        Resolved::Function(function, _) => ev.parameters(function),
        // A library's list that is added to runs nothing.
        _ if name.starts_with("add") || library.is_empty() => return None,
        _ => Vec::new(),
    };
    facts.list(arguments).iter().enumerate().find_map(|(place, &argument)| {
        let job @ Resolved::Instance(class, _) = ev.evaluate(file, argument).value else {
            return None;
        };
        let own = parameters.get(place).and_then(|&it| sole_method(ev, it));
        let method = own.or_else(|| library_method(ev, class, library))?;
        let Resolved::Function(method, _) = ev.member(file, job, method, Space::Call)?.value else {
            return None;
        };
        // An edge to a namesake would read as the call's own target.
        (ev.decl(class).kind == DeclKind::Class && ev.shape(method.file).name(method.decl) != name)
            .then_some(method)
    })
}

/// The one method of a parameter's interface, if that is named as a job's is.
fn sole_method<'a>(ev: &mut Evaluator<'a>, parameter: DeclRef) -> Option<&'a str> {
    let ty = ev.decl(parameter).ty;
    let Resolved::Instance(interface, _) = ev.annotation(parameter.file, ty) else { return None };
    let facts =
        (ev.decl(interface).kind == DeclKind::Interface).then(|| ev.shape(interface.file))?;
    let [method] = facts.inner_decls(interface.decl, DeclKind::Method)[..] else { return None };
    Some(facts.name(method)).filter(|name| RUNNING.iter().any(|it| it.eq_ignore_ascii_case(name)))
}

/// The method by which a library runs `class`, where that implements its interface for jobs.
fn library_method(
    ev: &mut Evaluator<'_>,
    class: DeclRef,
    library: &[(String, String)],
) -> Option<&'static str> {
    let bases = if library.is_empty() { Vec::new() } else { ev.ancestors(class) };
    let names: Vec<_> = bases.into_iter().filter_map(|base| ev.simple_name(base)).collect();
    let (_, method) = library.iter().find(|(interface, _)| names.contains(&interface.as_str()))?;
    RUNNING.iter().copied().find(|it| it == method)
}

impl Recogniser for Jobs {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let library = &scan.rules.conventions.job_interfaces;
        for &id in scan.calls().iter() {
            if job_at(scan.ev, scan.file, id, library).is_some() {
                scan.note(Spot::Expression(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let Some(site) = spot.site(file) else { return Vec::new() };
        machine.code.visit(site);
        let library = &machine.code.rules(file).conventions.job_interfaces;
        let Some(method) = job_at(&mut machine.code.ev, file, site.expr, library) else {
            return Vec::new();
        };
        let Some(handler) = machine.code.handler(method) else { return Vec::new() };
        let event =
            Event::fired(machine.code.place(site), FRAMEWORK, vec![key_of(machine, method)]);
        let parts = [Part::Fires(Delivery::Call), Part::Hears(handler, Delivery::Call)];
        parts.map(|part| Finding::Event(Event { part, ..event.clone() })).into()
    }
}
