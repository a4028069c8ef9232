//! Functions that are kept in a list or a field, and called from there later.
//!
//! The call gets an edge to each function that is put there. Only the calling file is read: what
//! adds to a list is merely offered, under the list's name.

use roadsign_facts::semantics::Literals;
use roadsign_facts::{DeclKind, Expr, ExprId, FileFacts, NameKey, Unary};
use roadsign_link::{DeclRef, Evaluator, FileId};

use super::Recogniser;
use super::registries::{REGISTERING, has_word};
use crate::explore::events::{handlers_in, key_of};
use crate::finding::{Delivery, Event, Finding, Handler, Part};
use crate::machine::{Assumption, Caller, Machine, Site};
use crate::summary::{Scan, Spot};

const FRAMEWORK: &str = "callback";
const ADDING: &[&str] = &["push", "append", "add", "unshift"];
/// A list that gets more functions than this is an extension point, and so is a field with more.
const MOST_IN_A_LIST: usize = 128;
const MOST_IN_A_FIELD: usize = 4;

pub(super) struct Held;

fn additions_to(list: NameKey) -> NameKey {
    NameKey(NameKey::of("added to").0 ^ list.0)
}

/// The list and the item of `list.push(item)` or `append(list, item)`.
fn addition(facts: &FileFacts, call: ExprId) -> Option<(ExprId, ExprId)> {
    let Expr::Call(callee, arguments) = facts.expr(call) else { return None };
    match (facts.expr(callee), facts.list(arguments)) {
        (Expr::Member(list, name), &[item]) if ADDING.contains(&facts.text(name)) => {
            Some((list, item))
        }
        (Expr::Name(name, _), &[list, item]) if facts.text(name) == "append" => Some((list, item)),
        _ => None,
    }
}

/// The list that a loop runs over, where it takes a copy first: `[...list]`, `list(list)`.
fn uncopied(facts: &FileFacts, expr: ExprId) -> ExprId {
    match facts.expr(expr) {
        Expr::Spread(inner) => inner,
        Expr::Array(items) | Expr::Call(_, items) if facts.list(items).len() == 1 => {
            uncopied(facts, facts.list(items)[0])
        }
        _ => expr,
    }
}

/// The list whose items `variable` takes in turn.
fn list_of(ev: &mut Evaluator<'_>, variable: DeclRef) -> Option<ExprId> {
    let facts = ev.shape(variable.file);
    let decl = facts.decl(variable.decl);
    if let Expr::Unary(Unary::Element, list) = facts.expr(decl.value) {
        return Some(uncopied(facts, list));
    }
    let lambda = facts.scope(decl.scope).owner;
    if decl.kind != DeclKind::Parameter || !facts.name(lambda).is_empty() {
        return None;
    }
    let positions = ev.positions(variable.file);
    let Expr::Call(callee, _) = facts.expr(positions.parent_expr(positions.written(lambda)?)?)
    else {
        return None;
    };
    match facts.expr(callee) {
        Expr::Member(list, name) if matches!(facts.text(name), "forEach" | "map") => {
            Some(uncopied(facts, list))
        }
        _ => None,
    }
}

impl Recogniser for Held {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        if scan.is_generated {
            return;
        }
        let facts = scan.facts;
        for &id in scan.calls().iter() {
            let Expr::Call(callee, _) = facts.expr(id) else { continue };
            if let Some((list, item)) = addition(facts, id) {
                let adder = facts.name(facts.owner(id));
                if let (Some(name), Expr::Name(..)) = (facts.last_name(list), facts.expr(item))
                    && (has_word(adder, REGISTERING) || has_word(adder, &["add", "use"]))
                {
                    scan.offer(additions_to(facts.key(name)), Spot::Expression(id));
                }
                continue;
            }
            let is_held = match facts.expr(callee) {
                Expr::Name(name, scope) => {
                    let mut scopes = facts.scopes_from(scope).filter(|it| it.0 > 0);
                    let local = scopes.find_map(|it| facts.bound(it, facts.key(name)).first());
                    let local = local.map(|it| DeclRef { file: scan.file, decl: it.decl });
                    local.is_some_and(|it| list_of(scan.ev, it).is_some())
                }
                Expr::Member(..) if facts.semantics().literals == Literals::Structs => {
                    let target = scan.ev.callee(scan.file, id).target;
                    target.is_some_and(|it| scan.ev.decl(it).kind == DeclKind::Field)
                }
                _ => false,
            };
            if is_held {
                scan.note(Spot::Expression(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let Some(site) = spot.site(file) else { return Vec::new() };
        let Expr::Call(callee, _) = machine.code.expr(site) else { return Vec::new() };
        machine.code.visit(site);
        let found = match machine.code.expr(site.at(callee)) {
            Expr::Name(..) => in_a_list(machine, site.at(callee)),
            _ => in_a_field(machine, site),
        };
        let Some((holder, put)) = found.filter(|(_, put)| !put.is_empty()) else {
            return Vec::new();
        };
        let event =
            Event::fired(machine.code.place(site), FRAMEWORK, vec![key_of(machine, holder)]);
        let heard = put.into_iter().map(|(at, handler)| Event {
            place: machine.code.place(at),
            part: Part::Hears(handler, Delivery::Call),
            ..event.clone()
        });
        let fired = Event { part: Part::Fires(Delivery::Call), ..event.clone() };
        heard.chain([fired]).map(Finding::Event).collect()
    }
}

/// What holds functions, and each of them with the place that puts it there.
type Holding = (DeclRef, Vec<(Site, Handler)>);

/// The field or top-level variable at `site`.
fn holder_at(machine: &mut Machine<'_>, site: Site) -> Option<DeclRef> {
    let origin = machine.code.ev.evaluate(site.file, site.expr).origin?;
    let first = machine.code.ev.namesakes(origin).first().copied().unwrap_or(origin);
    machine.code.ev.node_id(first).map(|_| first)
}

fn in_a_list(machine: &mut Machine<'_>, called: Site) -> Option<Holding> {
    let variable = *machine.code.ev.reaching(called.file, called.expr).first()?;
    let list = called.at(list_of(&mut machine.code.ev, variable)?);
    let (holder, mut put) = (holder_at(machine, list)?, Vec::new());
    let key = additions_to(NameKey::of(machine.code.last_name(list)?));
    for site in machine.code.offered_sites(key) {
        machine.code.visit(site);
        let Some((list, item)) = addition(machine.code.facts(site.file), site.expr) else {
            continue;
        };
        if holder_at(machine, site.at(list)) != Some(holder) {
            continue;
        }
        let adder = machine.code.owner(site);
        for &caller in machine.code.callers(adder).iter().take(MOST_IN_A_LIST) {
            let Caller::Direct(at) = caller else { continue };
            machine.assume(at.file, &[Assumption::Called(adder, caller)]);
            let given = machine.evaluate(site.at(item), &None);
            put.extend(handlers_in(machine, &given).into_iter().map(|handler| (at, handler)));
        }
    }
    Some((holder, put))
}

/// The named functions that struct literals put into the field which is called at `call`.
fn in_a_field(machine: &mut Machine<'_>, call: Site) -> Option<Holding> {
    let field = machine.code.ev.callee(call.file, call.expr).target?;
    let (class, name) = (machine.code.container(field), machine.code.name_of(field));
    let mut put = Vec::new();
    for site in machine.code.constructions(class, true) {
        let Expr::Object(_, fields) = machine.code.expr(site) else { continue };
        let (owner, facts) = (machine.code.owner(site), machine.code.facts(site.file));
        let Some(value) = facts.named(fields, name).filter(|_| !machine.code.is_test(owner)) else {
            continue;
        };
        machine.assume(site.file, &[]);
        let given = machine.evaluate(site.at(value), &None);
        put.extend(handlers_in(machine, &given).into_iter().map(|handler| (site, handler)));
        if put.len() > MOST_IN_A_FIELD {
            return None;
        }
    }
    put.retain(|(_, handler)| !handler.is_inline);
    Some((field, put))
}
