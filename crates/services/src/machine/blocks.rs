//! The blocks that frameworks hand their routes or their options to.

use std::rc::Rc;

use roadsign_facts::{DeclKind, Expr, Flags};
use roadsign_link::DeclRef;

use super::externals::object;
use super::{Machine, Site, Value};
use crate::rules::{Action, Slot};

impl<'a> Machine<'a> {
    /// What stands for the router at `site`, where routes nest: the innermost block that a mount is
    /// given, with that mount's object, or else the function or file around it.
    pub fn block_around(&mut self, site: Site) -> (DeclRef, Option<Value<'a>>) {
        let owner = self.code.owner(site);
        for each in self.code.enclosing(owner) {
            if self.code.decl(each).flags.contains(Flags::SYMBOL) {
                return (each, None);
            }
            let written = self.code.ev.positions(site.file).written(each.decl);
            let mut call = written.and_then(|expr| self.code.parent(site.at(expr)));
            if let Some(entry) = call.filter(|&it| matches!(self.code.expr(it), Expr::Named(..))) {
                call = self.code.parent(entry);
            }
            let Some(call) = call.filter(|&it| matches!(self.code.expr(it), Expr::Call(..))) else {
                continue;
            };
            let mut all = self.applied_at(call, &None).0.into_iter();
            if let Some(mount) = all.find(|it| {
                it.rule.action == Some(Action::Mount) && it.rule.selector(Slot::Router).is_some()
            }) {
                return (each, mount.rule.returns.map(|kind| object(kind, Some(Rc::new(mount)))));
            }
        }
        (DeclRef::module(site.file), None)
    }

    /// What some functions assign to any member called `name`.
    pub(super) fn assigned_by(&mut self, functions: &Value<'a>, name: &str) -> Value<'a> {
        let mut values = Vec::new();
        for each in functions.alternatives() {
            let Value::Function(closure) = each else { continue };
            if self.code.decl(closure.function).kind == DeclKind::Constructor {
                continue;
            }
            for site in self.code.expressions_in(closure.function) {
                if let Expr::Assign(target, value) = self.code.expr(site)
                    && self.code.last_name(site.at(target)) == Some(name)
                {
                    values.push(self.evaluate(site.at(value), &closure.env));
                }
            }
        }
        Value::any(values)
    }
}
