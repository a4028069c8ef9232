//! The middleware that a controller declares for its own actions, as Laravel's do: by calls in its
//! constructor, or as the list that a static method returns.

use roadsign_facts::Expr;
use roadsign_link::{DeclRef, Space};

use super::MOST_NESTED;
use super::names::names_in;
use crate::machine::outside::result_of_provider;
use crate::machine::{Lazy, Machine, Site, Value};

const ONLY: &str = "only";
const EXCEPT: &str = "except";

/// What the classes of `lineage` declare by the method `declarer` for `action`, if that is known.
pub(super) fn declared_for(
    machine: &mut Machine<'_>,
    lineage: &[DeclRef],
    declarer: &str,
    action: &str,
) -> Option<Vec<String>> {
    let lister =
        lineage.iter().find_map(|&it| machine.code.own_members(it, declarer, Space::Call).pop());
    if let Some(lister) = lister {
        return returned_by(machine, lister, action);
    }
    let mut names = Vec::new();
    for call in constructors_calls(machine, lineage) {
        if machine.code.is_call_of(call, declarer) {
            names.extend(declared_at(machine, call, action)?);
        }
    }
    Some(names)
}

/// The calls of the nearest constructor, after those of each one above it that it runs.
fn constructors_calls(machine: &mut Machine<'_>, lineage: &[DeclRef]) -> Vec<Site> {
    let mut all = Vec::new();
    for &class in lineage {
        let Some(constructor) = machine.code.constructors(class).pop() else { continue };
        let (facts, calls) =
            (machine.code.facts(constructor.file), machine.code.calls_in(constructor));
        let callee = |call: &Site| facts.expr(facts.expr(call.expr).operands().0[0]);
        let goes_up = calls.iter().any(|call| matches!(callee(call), Expr::Super(_)));
        all.splice(..0, calls);
        if !goes_up {
            break;
        }
    }
    all
}

fn returned_by(machine: &mut Machine<'_>, lister: DeclRef, action: &str) -> Option<Vec<String>> {
    let Value::List(items) = result_of_provider(machine, lister) else { return None };
    let mut names = Vec::new();
    for item in machine.positionals(&items) {
        let made =
            if let Lazy::Written(site, _) = item { construction_in(machine, site) } else { None };
        names.extend(match made {
            Some(made) => declared_at(machine, made, action)?,
            None => {
                let value = machine.force(&item);
                names_in(machine, &value, false, MOST_NESTED)?
            }
        });
    }
    Some(names)
}

/// The `new` that a chain of calls starts with.
fn construction_in(machine: &mut Machine<'_>, mut site: Site) -> Option<Site> {
    loop {
        match machine.code.expr(site) {
            Expr::New(..) => return Some(site),
            Expr::Call(inner, _) | Expr::Member(inner, _) => site = site.at(inner),
            _ => return None,
        }
    }
}

/// The middleware that a call or a `new` is given, unless it is limited to other actions.
fn declared_at(machine: &mut Machine<'_>, site: Site, action: &str) -> Option<Vec<String>> {
    let arguments = machine.arguments(site, &None);
    for (limit, place) in [(ONLY, 1), (EXCEPT, 2)] {
        let given = match machine.position(&arguments, 1) {
            options @ Value::Record(..) => machine.member(&options, limit),
            _ => machine.position(&arguments, place),
        };
        let mut all = vec![given, machine.named(&arguments, limit)];
        all.extend(chained(machine, site, limit));
        let actions: Vec<_> = all.iter().flat_map(|it| machine.flatten(it)).collect();
        let actions: Vec<_> = actions.iter().map(Value::literal).collect::<Option<_>>()?;
        if !actions.is_empty() && actions.contains(&action) == (limit == EXCEPT) {
            return Some(Vec::new());
        }
    }
    let given = machine.position(&arguments, 0);
    names_in(machine, &given, false, MOST_NESTED)
}

/// The arguments of the method `name`, where it is called on the result of `site`.
fn chained<'a>(machine: &mut Machine<'a>, site: Site, name: &str) -> Option<Value<'a>> {
    let mut inner = site;
    loop {
        let member = machine.code.parent(inner)?;
        let Expr::Member(..) = machine.code.expr(member) else { return None };
        inner = machine.code.parent(member)?;
        if machine.code.is_call_of(inner, name) {
            return Some(Value::List(machine.arguments(inner, &None)));
        }
    }
}
