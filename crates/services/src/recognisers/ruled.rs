//! The calls, literals, assignments and loops that meet a rule, or look like requests.

use roadsign_facts::{Expr, ExprId, NameKey};
use roadsign_link::{DeclRef, FileId};

use super::Recogniser;
use crate::explore::handlers::unwrapped;
use crate::explore::shapes::functions_called;
use crate::explore::{Subject, explore};
use crate::finding::Finding;
use crate::machine::outside::{SETTINGS_MODULES, settings_rank};
use crate::machine::{Machine, Site, Value};
use crate::rules::Action;
use crate::summary::{Scan, Spot};

pub(super) struct Ruled;

impl Recogniser for Ruled {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let facts = scan.facts;
        if settings_rank(&scan.rules.conventions, scan.path()).is_some() {
            scan.offer(SETTINGS_MODULES, Spot::File);
        }
        let decorators = facts.decls.iter().flat_map(|decl| facts.list(decl.decorators));
        let mut decorators: Vec<_> = decorators.copied().collect();
        decorators.sort_unstable();
        for (id, expr) in facts.all_exprs() {
            if scan.is_site(id, expr) && decorators.binary_search(&id).is_err() {
                scan.note(Spot::Expression(id));
                offer_settings(scan, id);
                if is_open(scan, id) || scan.rules.may_take_callback(facts, id) {
                    scan.note_for_survey(Spot::Expression(id));
                }
            }
        }
    }

    /// A call is offered as a caller of the functions that it calls, or hands on, as values.
    fn survey(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<NameKey> {
        let (Some(site), rules) = (spot.site(file), machine.code.rules(file)) else {
            return Vec::new();
        };
        let mut keys = Vec::new();
        if is_open(&mut Scan::new(&mut machine.code.ev, file, rules), site.expr) {
            let called = functions_called(machine, site).into_iter();
            keys.extend(called.map(|function| machine.code.called_as_a_value(function)));
        }
        if rules.may_take_callback(machine.code.facts(file), site.expr) {
            let handed = callbacks_at(machine, site).into_iter();
            keys.extend(handed.map(|function| machine.code.handed_over(function)));
        }
        keys
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        spot.site(file).map_or_else(Vec::new, |site| explore(machine, Subject::Expression(site)))
    }
}

/// Whether linking does not know a call's callee, so that it may be a function that was passed.
fn is_open(scan: &mut Scan<'_, '_>, call: ExprId) -> bool {
    matches!(scan.facts.expr(call), Expr::Call(..) | Expr::New(..)) && !scan.meets_a_framework(call)
}

/// Offers a site under each value that it may give a framework's objects, going by its name.
fn offer_settings(scan: &mut Scan<'_, '_>, site: ExprId) {
    let (facts, rules) = (scan.facts, scan.rules);
    let (Expr::Call(head, _) | Expr::Assign(head, _)) = facts.expr(site) else { return };
    let Some(name) = facts.last_name(head) else { return };
    for rule in rules.noted(facts.key(name)) {
        for (slot, _) in &rule.slots {
            let key = match rule.action {
                Some(Action::Default) => slot.defaults_key(&rule.framework),
                _ if rule.is_setting() => slot.settings_key(&rule.framework, scan.key()),
                _ => break,
            };
            scan.offer(key, Spot::Expression(site));
        }
    }
}

/// The functions that the call at `site` may hand to a framework. It goes by the call's name,
/// since the receiver may be a callback's own parameter, and so not yet known.
fn callbacks_at(machine: &mut Machine<'_>, site: Site) -> Vec<DeclRef> {
    machine.assume(site.file, &[]);
    let (arguments, mut all) = (Value::List(machine.arguments(site, &None)), Vec::new());
    for argument in machine.flatten(&arguments) {
        let given = match argument {
            Value::Module(_) => machine.member(&argument, "default"),
            _ => argument,
        };
        all.extend(given.functions());
        all.extend(Value::any(unwrapped(machine, &given)).functions());
    }
    all
}
