//! A project's own queues that are objects, and have no name in a string: `mailQueue.enqueue(mail)`
//! in one place, and `startWorker(mailQueue, send)` in another.
//!
//! As with a [registry](super::registries), the ends count only as a pair, and their edge is fuzzy.

use roadsign_facts::{DeclKind, Expr, ExprId, FileFacts, ScopeId};
use roadsign_link::{DeclRef, Evaluator, FileId, is_test_path};

use super::Recogniser;
use super::registries::{FIRING, REGISTERING, handlers_of, has_word};
use crate::explore::events::key_of;
use crate::finding::{Delivery, Event, Finding, Part};
use crate::machine::{Caller, Machine, Site};
use crate::spelling::is_queue_name;
use crate::summary::{Scan, Spot};

const FRAMEWORK: &str = "registry";
/// The words in the name of a call that fills a queue or works it off, beside a registry's.
const FILLING: &[&str] = &["add", "push", "send"];
const WORKING: &[&str] = &["consume", "consumer", "process", "runner", "work", "worker"];
/// How many expressions are looked at in search of one call's queues.
const MOST_PLACES: usize = 32;

pub(super) struct Queues;

/// A call on a queue, or with one as its first argument.
struct Use {
    queue: ExprId,
    /// The place of the handler among the arguments, unless the call fills the queue.
    handler: Option<usize>,
}

fn use_at(ev: &mut Evaluator<'_>, file: FileId, facts: &FileFacts, call: ExprId) -> Option<Use> {
    let Expr::Call(mut callee, arguments) = facts.expr(call) else { return None };
    let &first = facts.list(arguments).first()?;
    if let Expr::Generic(base, _) = facts.expr(callee) {
        callee = base;
    }
    let is_queue = |expr| facts.last_name(expr).is_some_and(|it| is_queue_name(facts.text(it)));
    let (written, next) = match facts.expr(callee) {
        Expr::Member(object, _) if is_queue(object) => (object, 0),
        _ if is_queue(first) => (first, 1),
        _ => return None,
    };
    let name = facts.text(facts.last_name(callee)?);
    let handler = (has_word(name, WORKING) || has_word(name, REGISTERING)).then_some(next);
    if handler.is_none() && !has_word(name, FIRING) && !has_word(name, FILLING) {
        return None;
    }
    // Most locals that are pushed to are plain lists.
    (!has_word(name, FILLING) || top_level(ev, Site { file, expr: written }).is_some())
        .then_some(Use { queue: written, handler })
}

fn top_level(ev: &mut Evaluator<'_>, site: Site) -> Option<DeclRef> {
    let origin = ev.evaluate(site.file, site.expr).origin?;
    let decl = ev.decl(origin);
    (decl.kind == DeclKind::Variable && decl.scope == ScopeId::MODULE).then_some(origin)
}

/// The top-level variables that `site` may stand for, through locals, branches and arguments.
fn queues_at(machine: &mut Machine<'_>, site: Site) -> Vec<DeclRef> {
    let (mut pending, mut all) = (vec![site], Vec::new());
    for _ in 0..MOST_PLACES {
        let Some(site) = pending.pop() else { break };
        machine.code.visit(site);
        if let Expr::Choice(branches) = machine.code.expr(site) {
            pending
                .extend(machine.code.facts(site.file).list(branches).iter().map(|&it| site.at(it)));
        } else if let Some(queue) = top_level(&mut machine.code.ev, site) {
            all.push(queue);
        } else if let Expr::Name(..) = machine.code.expr(site) {
            for local in machine.code.ev.reaching(site.file, site.expr) {
                pending.extend(machine.code.decl(local).value.some().map(|it| site.at(it)));
                pending.extend(arguments_for(machine, local));
            }
        }
    }
    all
}

/// What the callers of its function pass for `parameter`, if that is one.
fn arguments_for(machine: &mut Machine<'_>, parameter: DeclRef) -> Vec<Site> {
    let function = machine.code.container(parameter);
    let parameters = machine.code.ev.parameters(function);
    let Some(place) = parameters.iter().position(|&it| it == parameter) else { return Vec::new() };
    let callers = machine.code.callers(function);
    let argument = |caller: &Caller| {
        let &Caller::Direct(call) = caller else { return None };
        let facts = machine.code.facts(call.file);
        Some(call.at(*facts.list(facts.expr(call.expr).operands().1).get(place)?))
    };
    callers.iter().filter_map(argument).collect()
}

impl Recogniser for Queues {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        if scan.is_generated || is_test_path(scan.path()) {
            return;
        }
        for &id in scan.calls().iter() {
            if use_at(scan.ev, scan.file, scan.facts, id).is_some() {
                scan.note(Spot::Expression(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let Some(site) = spot.site(file) else { return Vec::new() };
        let is_ruled = machine.applied_at(site, &None).0.iter().any(|it| it.rule.action.is_some());
        let facts = machine.code.facts(file);
        let found = use_at(&mut machine.code.ev, file, facts, site.expr);
        let Some(Use { queue, handler }) = found.filter(|_| !is_ruled) else { return Vec::new() };
        let parts = match handler {
            None => vec![Part::Fires(Delivery::Message)],
            Some(place) => {
                let arguments = machine.arguments(site, &None);
                let given = machine.position(&arguments, place);
                let handlers = handlers_of(machine, &given).into_iter();
                handlers.map(|it| Part::Hears(it, Delivery::Message)).collect()
            }
        };
        let (place, mut all) = (machine.code.place(site), Vec::new());
        for queue in if parts.is_empty() { Vec::new() } else { queues_at(machine, site.at(queue)) }
        {
            let event = Event::fired(place, FRAMEWORK, vec![key_of(machine, queue)]);
            all.extend(parts.iter().map(|&part| Event { part, is_guess: true, ..event.clone() }));
        }
        all.into_iter().map(Finding::Event).collect()
    }
}
