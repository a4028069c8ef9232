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
use crate::machine::Machine;
use crate::spelling::is_queue_name;
use crate::summary::{Scan, Spot};

const FRAMEWORK: &str = "registry";
/// The words in the name of a call that fills a queue or works it off, beside a registry's.
const FILLING: &[&str] = &["add", "push", "send"];
const WORKING: &[&str] = &["consume", "consumer", "process", "runner", "work", "worker"];

pub(super) struct Queues;

/// A call on a queue, or with one as its first argument.
struct Use {
    queue: DeclRef,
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
    let queue = ev.evaluate(file, written).origin?;
    let decl = ev.decl(queue);
    (decl.kind == DeclKind::Variable && decl.scope == ScopeId::MODULE)
        .then_some(Use { queue, handler })
}

impl Recogniser for Queues {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        if scan.is_generated || is_test_path(scan.path()) {
            return;
        }
        for (id, _) in scan.facts.all_exprs() {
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
        let event = Event::fired(machine.code.place(site), FRAMEWORK, vec![key_of(machine, queue)]);
        let guess = |part| Finding::Event(Event { part, is_guess: true, ..event.clone() });
        parts.into_iter().map(guess).collect()
    }
}
