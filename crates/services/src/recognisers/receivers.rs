//! Functions that hold routes for the block that calls them, as Ktor's `fun Route.orders()` does.

use roadsign_facts::{DeclKind, Expr, Flags};
use roadsign_link::{DeclRef, Evaluator, FileId, Value as Resolved};

use super::Recogniser;
use crate::explore::routes::router_from;
use crate::finding::{Finding, Mount};
use crate::machine::{Machine, Origin, Site};
use crate::summary::{Scan, Spot};

pub(super) struct Receivers;

/// The function that a call runs, if it extends one of `routers`.
fn routing_function(ev: &mut Evaluator<'_>, call: Site, routers: &[String]) -> Option<DeclRef> {
    let Resolved::Function(function, _) = ev.callee(call.file, call.expr).function else {
        return None;
    };
    ev.decl(function).flags.contains(Flags::EXTENSION).then_some(())?;
    let facts = ev.shape(function.file);
    let receiver =
        facts.decl(facts.unordered_inner_decls(function.decl, DeclKind::Parameter).min()?);
    let name = facts.text(facts.last_name(receiver.ty)?);
    routers.iter().any(|it| it == name).then_some(function)
}

impl Recogniser for Receivers {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let (facts, routers) = (scan.facts, &scan.rules.conventions.router_receivers);
        if routers.is_empty() || !facts.semantics().implicit_receivers {
            return;
        }
        for (expr, _) in facts.all_exprs().filter(|(_, it)| matches!(it, Expr::Call(..))) {
            if routing_function(scan.ev, Site { file: scan.file, expr }, routers).is_some() {
                scan.note(Spot::Expression(expr));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let routers = &machine.code.rules(file).conventions.router_receivers;
        let Some(site) = spot.site(file) else { return Vec::new() };
        let Some(function) = routing_function(&mut machine.code.ev, site, routers) else {
            return Vec::new();
        };
        machine.assume(file, &[]);
        let (block, _) = machine.block_around(site);
        let [parent, child] =
            [block, function].map(|it| router_from(&mut machine.code, Origin::Declared(it), None));
        vec![Finding::Mount(Mount::plain(
            machine.code.place(site),
            parent,
            String::new(),
            Some(child),
        ))]
    }
}
