//! Go's channels: a send leads to the function that receives.
//!
//! A channel is known by the field or the variable that holds it. One that is handed from field
//! to field is known by the type that it carries, where that is the project's own, and is a guess.

use roadsign_facts::{Expr, ExprId, FileFacts, Unary};
use roadsign_link::{DeclRef, Evaluator, FileId, Value as Resolved};

use super::Recogniser;
use crate::explore::events::key_of;
use crate::finding::{Delivery, Event, Finding, Key, Part};
use crate::machine::{Machine, Site};
use crate::summary::{Scan, Spot};

const FRAMEWORK: &str = "channel";
/// The name that facts give the base of `chan T`.
const CHANNEL: &str = "chan";
/// A channel of these carries a signal or a result, and no work.
const SIGNALS: &[&str] = &["bool", "error"];

pub(super) struct Channels;

/// A declaration that holds a channel, and the type that the channel carries.
struct Channel {
    holder: DeclRef,
    carried: ExprId,
}

fn carried_by(facts: &FileFacts, ty: ExprId) -> Option<ExprId> {
    let Expr::Generic(base, arguments) = facts.expr(ty) else { return None };
    facts
        .list(arguments)
        .first()
        .copied()
        .filter(|_| facts.last_name(base).is_some_and(|it| facts.text(it) == CHANNEL))
}

/// The channel that is sent to or received from at `expr`, and whether it is sent to.
fn channel_at(ev: &mut Evaluator<'_>, file: FileId, expr: Expr) -> Option<(Channel, bool)> {
    let (operand, is_sent) = match expr {
        Expr::Assign(target, _) => (target, true),
        Expr::Unary(Unary::Element | Unary::Key, operand) => (operand, false),
        _ => return None,
    };
    ev.shape(file).last_name(operand)?;
    let holder = ev.evaluate(file, operand).origin?;
    let (facts, decl) = (ev.shape(holder.file), ev.decl(holder));
    let made = match facts.expr(decl.value) {
        Expr::Call(_, arguments) => facts.list(arguments).first().copied(),
        _ => None,
    };
    let carried = carried_by(facts, decl.ty).or_else(|| carried_by(facts, made?))?;
    let is_work = facts.last_name(carried).is_some_and(|it| !SIGNALS.contains(&facts.text(it)));
    is_work.then_some((Channel { holder, carried }, is_sent))
}

/// Whether `value` is itself a channel, so that assigning it to one sends nothing.
fn is_a_channel(ev: &mut Evaluator<'_>, file: FileId, value: ExprId) -> bool {
    let ty = ev.evaluate(file, value).value;
    ty == Resolved::Null || ev.simple_name(ty) == Some(CHANNEL)
}

impl Recogniser for Channels {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        if !scan.rules.conventions.channels || scan.is_generated {
            return;
        }
        for (id, expr) in scan.facts.all_exprs() {
            if channel_at(scan.ev, scan.file, expr).is_some()
                && !matches!(expr, Expr::Assign(_, value) if is_a_channel(scan.ev, scan.file, value))
            {
                scan.note(Spot::Expression(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let Some(site) = spot.site(file) else { return Vec::new() };
        machine.code.visit(site);
        let expr = machine.code.expr(site);
        let Some((Channel { holder, carried }, is_sent)) =
            channel_at(&mut machine.code.ev, file, expr)
        else {
            return Vec::new();
        };
        let mut keys: Vec<(Key, bool)> = Vec::new();
        if machine.code.ev.node_id(holder).is_some() {
            keys.push((key_of(machine, holder), false));
        }
        if let Resolved::Instance(class, _) = machine.code.ev.annotation(holder.file, carried) {
            keys.push((key_of(machine, class), true));
        }
        let part = match is_sent {
            true => Some(Part::Fires(Delivery::Call)),
            false => receiver_at(machine, site),
        };
        let place = machine.code.place(site);
        let event = |(key, is_guess)| {
            Some(Event { part: part?, is_guess, ..Event::fired(place, FRAMEWORK, vec![key]) })
        };
        keys.into_iter().filter_map(event).map(Finding::Event).collect()
    }
}

/// The function around a receive. One that returns what it receives waits for an answer.
fn receiver_at(machine: &mut Machine<'_>, site: Site) -> Option<Part> {
    let function = machine.code.owner(site);
    let result = site.at(machine.code.decl(function).ty);
    let is_waiting = result.expr != ExprId::NONE && machine.code.last_name(result) != Some("error");
    let handler = machine.code.handler(function).filter(|_| !is_waiting)?;
    Some(Part::Hears(handler, Delivery::Call))
}
