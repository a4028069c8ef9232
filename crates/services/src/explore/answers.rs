//! Finds the answers to a need: who calls a function, and where a class is made or extended.

use roadsign_facts::Expr;
use roadsign_link::DeclRef;

use crate::machine::{Assumption, Caller, Concrete, Machine, Need, Site};

/// With more answers than this, a base URL or a router that stays in place is left unknown.
const MOST_IN_PLACE: usize = 48;
/// How many items of a list a loop is followed through.
const MOST_ITEMS: usize = 512;

/// The assumptions that answer `need` for code at `site`. There is at least one.
///
/// A test that calls a wrapper is a client of its own, but what a test passes to a constructor
/// says nothing about the product.
pub(crate) fn answers(
    machine: &mut Machine<'_>,
    need: Need,
    site: Site,
    takes_the_node: bool,
) -> Vec<Assumption> {
    let owner = machine.code.owner(site);
    let takes_tests = takes_the_node || machine.code.is_test(owner);
    let mut all = Vec::new();
    let unseen = match need {
        Need::Item { site, count } => {
            return (0..count.min(MOST_ITEMS)).map(|at| Assumption::Item(site, at)).collect();
        }
        Need::Caller(function)
            if !takes_the_node
                && machine.code.count_uses(&[function], takes_tests) > MOST_IN_PLACE =>
        {
            Assumption::Called(function, Caller::Unseen)
        }
        Need::Instance { class, .. }
            if !takes_the_node && is_made_widely(machine, class, takes_tests) =>
        {
            Assumption::Is(class, Concrete::Unseen)
        }
        Need::Caller(function) => {
            for &caller in machine.code.callers(function).iter() {
                let (Caller::Direct(at) | Caller::Framework(at)) = caller else { continue };
                all.push((machine.code.owner(at), Assumption::Called(function, caller)));
            }
            Assumption::Called(function, Caller::Unseen)
        }
        Need::Instance { class, .. } => {
            let mut made = machine.code.constructions(class, takes_tests);
            if !takes_the_node {
                keep_one_plain(machine, class, &mut made, takes_tests);
            }
            for at in made {
                all.push((machine.code.owner(at), Assumption::Is(class, Concrete::Built(at))));
            }
            let subclasses = machine.code.subclasses(class).into_iter();
            all.extend(subclasses.map(|it| (it, Assumption::Is(class, Concrete::Subclass(it)))));
            Assumption::Is(class, Concrete::Unseen)
        }
    };
    all.retain(|&(owner, _)| takes_tests || !machine.code.is_test(owner));
    if all.is_empty() || !takes_the_node && all.len() > MOST_IN_PLACE {
        return vec![unseen];
    }
    all.into_iter().map(|(_, assumption)| assumption).collect()
}

/// Instances that are made with no arguments are alike, so one stands for them all. Those of
/// a library's router are not: each may be mounted elsewhere.
fn keep_one_plain(
    machine: &mut Machine<'_>,
    class: DeclRef,
    made: &mut Vec<Site>,
    takes_tests: bool,
) {
    if !machine.code.library_bases(class).is_empty() {
        return;
    }
    let mut has_one = false;
    made.retain(|&site| {
            let owner = machine.code.owner(site);
            let is_plain = matches!(machine.code.expr(site), Expr::Call(_, given) | Expr::New(_, given) if machine.code.facts(site.file).list(given).is_empty());
            let counts = is_plain && (takes_tests || !machine.code.is_test(owner));
            !counts || !std::mem::replace(&mut has_one, true)
        });
}

fn is_made_widely(machine: &mut Machine<'_>, class: DeclRef, takes_tests: bool) -> bool {
    let mut targets = machine.code.constructors(class);
    targets.push(class);
    machine.code.count_uses(&targets, takes_tests) > MOST_IN_PLACE
}

/// Whether `class` has subclasses, and more uses than are ever asked in place.
pub(super) fn has_many_subclasses(machine: &mut Machine<'_>, class: DeclRef) -> bool {
    !machine.code.subclasses(class).is_empty() && is_made_widely(machine, class, false)
}
