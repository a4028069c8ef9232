//! Picks the branch that an optional argument selects: `if (id) url += id`.
//!
//! Facts keep no conditions. But a branch that puts an optional parameter into a string is, in
//! practice, guarded by that parameter, so a call that gives it or leaves it out settles the branch.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Literal, Operator};
use roadsign_link::DeclRef;

use super::{Env, Machine, Site, Value};

/// How many parts of a concatenation are looked at.
const MOST_PARTS: usize = 32;

/// What the call under way says of a branch.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    Skipped,
    Either,
}

impl<'a> Machine<'a> {
    /// Those of a variable's `assignments`, the latest first, that can be the last to run.
    pub(super) fn live_assignments(
        &mut self,
        assignments: Vec<DeclRef>,
        env: &Env<'a>,
    ) -> Vec<DeclRef> {
        if assignments.len() < 2 {
            return assignments;
        }
        let mut live = Vec::new();
        for assignment in assignments {
            let decl = self.code.decl(assignment);
            let branch = match decl.until {
                ExprId::END => Branch::Either,
                _ => self.branch_of(Site { file: assignment.file, expr: decl.value }, env),
            };
            live.extend((branch != Branch::Skipped).then_some(assignment));
            if branch == Branch::Taken {
                break;
            }
        }
        live
    }

    /// Those of a conditional's `branches` that can run.
    pub(super) fn live_branches(
        &mut self,
        site: Site,
        branches: &[ExprId],
        env: &Env<'a>,
    ) -> Vec<ExprId> {
        let &[one, other] = branches else { return branches.to_vec() };
        match [one, other].map(|each| self.branch_of(site.at(each), env)) {
            [Branch::Taken, Branch::Either] | [Branch::Either | Branch::Taken, Branch::Skipped] => {
                vec![one]
            }
            [Branch::Either, Branch::Taken] | [Branch::Skipped, Branch::Either | Branch::Taken] => {
                vec![other]
            }
            _ => branches.to_vec(),
        }
    }

    fn branch_of(&mut self, string: Site, env: &Env<'a>) -> Branch {
        let (facts, mut pending, mut branch) =
            (self.code.facts(string.file), vec![string.expr], Branch::Either);
        for _ in 0..MOST_PARTS {
            let Some(part) = pending.pop() else { break };
            match facts.expr(part) {
                Expr::Template(parts) => pending.extend(facts.list(parts)),
                Expr::Binary(Operator::Add, left, right) => pending.extend([left, right]),
                Expr::Name(..) if part != string.expr => {
                    match self.is_given(string.at(part), env) {
                        Some(false) => return Branch::Skipped,
                        Some(true) => branch = Branch::Taken,
                        None => {}
                    }
                }
                _ => {}
            }
        }
        branch
    }

    /// Whether the optional parameter that `name` is was given, where a call is known.
    fn is_given(&mut self, name: Site, env: &Env<'a>) -> Option<bool> {
        let &[parameter] = &self.code.ev.reaching(name.file, name.expr)[..] else { return None };
        let (decl, function) = (self.code.decl(parameter), self.code.container(parameter));
        if decl.kind != DeclKind::Parameter {
            return None;
        }
        self.frame(function, env)?.site?;
        let is_optional = decl.flags.contains(Flags::OPTIONAL)
            || matches!(self.code.expr(name.at(decl.value)), Expr::Literal(Literal::Null, _));
        match self.declared(parameter, env) {
            Value::Nothing => Some(false),
            _ => is_optional.then_some(true),
        }
    }
}
