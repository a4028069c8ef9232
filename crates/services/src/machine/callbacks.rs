//! Functions that a framework or the language calls: what their parameters are handed.

use std::rc::Rc;

use roadsign_facts::{Expr, Flags};
use roadsign_link::DeclRef;

use super::externals::object;
use super::{Entries, Env, Hole, Machine, Site, Value, positional};
use crate::rules::Slot;

/// The methods of a list that hand each item to a function.
const OVER_ITEMS: &[&str] = &["forEach", "map", "flatMap", "for_each", "each", "ForEach"];
/// The methods of a promise or an optional that hand its value to a function.
const OVER_VALUE: &[&str] = &["then", "ifPresent", "and_then", "thenAccept", "thenApply"];

impl<'a> Machine<'a> {
    /// The arguments of a lambda that is written inside the call which takes it.
    pub(super) fn handed_in_place(
        &mut self,
        function: DeclRef,
        env: &Env<'a>,
    ) -> Option<Entries<'a>> {
        // Finding where it is written takes a pass over its file.
        if self.code.decl(function).flags.contains(Flags::SYMBOL)
            && !self.code.semantics(function.file).functions_are_expressions
        {
            return None;
        }
        let expr = self.code.ev.positions(function.file).written(function.decl)?;
        let mut call = self.code.parent(Site { file: function.file, expr })?;
        while matches!(self.code.expr(call), Expr::Named(..) | Expr::Object(..)) {
            call = self.code.parent(call)?;
        }
        let facts = self.code.facts(call.file);
        let Expr::Call(callee, arguments) = facts.expr(call.expr) else { return None };
        if self.code.rules(call.file).may_take_callback(facts, call.expr) {
            let (handed, callback) = self.callback_arguments(call, env);
            // While the receiver is not known, neither is which argument it calls.
            let is_open = self.position(&handed, 0).need().is_some();
            return (is_open || callback.functions().any(|each| each == function))
                .then_some(handed);
        }
        let Expr::Member(object, name) = facts.expr(callee) else { return None };
        let (object, name) = (call.at(object), facts.text(name));
        if facts.list(arguments).first() != Some(&expr) {
            None
        } else if OVER_ITEMS.contains(&name) {
            let list = self.evaluate(object, env);
            Some(positional([self.item(&list, object)]))
        } else {
            OVER_VALUE.contains(&name).then(|| positional([self.evaluate(object, env)]))
        }
    }

    /// What the framework at `site` hands to its callback, and that callback.
    pub(super) fn callback_arguments(
        &mut self,
        site: Site,
        env: &Env<'a>,
    ) -> (Entries<'a>, Value<'a>) {
        let (all, callee) = self.applied_at(site, env);
        let Some(applied) = all.iter().find(|each| each.rule.selector(Slot::Callback).is_some())
        else {
            let unknown = Value::Unknown(Hole { name: None, need: callee.need() });
            return (positional([unknown]), Value::Nothing);
        };
        let kind = applied.rule.returns.or(applied.path.first_kind());
        let handed =
            kind.map_or(Value::UNKNOWN, |kind| object(kind, Some(Rc::new(applied.clone()))));
        // Node's callbacks take an error first, so the object is offered in both places.
        (positional([handed.clone(), handed]), self.own_slot(applied, Slot::Callback))
    }
}
