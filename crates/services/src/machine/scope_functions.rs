//! Kotlin's `apply`, `let` and their like, whose block is about the value that they are called on.

use roadsign_facts::{DeclKind, Expr, Flags};
use roadsign_link::{DeclRef, Space};

use super::{Env, Machine, Site, Value};

/// Those whose block has the value as `this`, and those that pass it as an argument.
const AS_RECEIVER: [&str; 3] = ["apply", "run", "with"];
const AS_ARGUMENT: [&str; 3] = ["let", "also", "use"];

impl<'a> Machine<'a> {
    /// What such a function makes of the name at `site`, which `bound` binds if anything does.
    pub(super) fn by_a_scope_function(
        &mut self,
        site: Site,
        bound: Option<DeclRef>,
        env: &Env<'a>,
        space: Space,
    ) -> Option<Value<'a>> {
        self.code.semantics(site.file).implicit_receivers.then_some(())?;
        if let Some(parameter) = bound {
            (self.code.decl(parameter).kind == DeclKind::Parameter).then_some(())?;
            let block = self.code.container(parameter);
            let subject = self.subject_of(block, &AS_ARGUMENT)?;
            return Some(self.evaluate(subject, env));
        }
        let (name, owner) = (self.code.last_name(site)?, self.code.owner(site));
        for block in self.code.enclosing(owner) {
            if self.code.decl(block).flags.contains(Flags::SYMBOL) {
                break;
            }
            let Some(subject) = self.subject_of(block, &AS_RECEIVER) else { continue };
            let (member, rules) =
                (self.access(subject, name, env, space), self.code.rules(site.file));
            if matches!(&member, Value::External(it) if rules.leads_somewhere(&it.path)) {
                return Some(member);
            }
        }
        None
    }

    /// The value that `block` is about, if it is given to one of `functions`.
    fn subject_of(&mut self, block: DeclRef, functions: &[&str]) -> Option<Site> {
        let written = self.code.ev.positions(block.file).written(block.decl)?;
        let call = self.code.parent(Site { file: block.file, expr: written })?;
        let Expr::Call(callee, arguments) = self.code.expr(call) else { return None };
        functions.contains(&self.code.last_name(call.at(callee))?).then_some(())?;
        let facts = self.code.facts(block.file);
        match (facts.expr(callee), facts.list(arguments)) {
            (Expr::Member(subject, _), [_]) | (Expr::Name(..), &[subject, _]) => {
                Some(call.at(subject))
            }
            _ => None,
        }
    }
}
