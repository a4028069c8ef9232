//! What holds where: branches, assignments to variables and fields, and narrowing by type tests.
//!
//! An assignment may come before the declaration that it assigns to, so assignments are bound last.

use roadsign_facts::semantics::InOrder;
use roadsign_facts::{
    Binding, DeclId, DeclKind, Expr, ExprId, Flags, Operator, ScopeId, ScopeKind, Text, Unary,
};

use super::{Builder, Label};
use crate::syntax::Span;

/// How many `not`, `and` and `or` a type test is looked for under.
const DEEPEST_TEST: u32 = 8;

/// A reassignment that is not bound yet.
pub(super) struct Assignment {
    decl: DeclId,
    /// The function, type or module that it is written in.
    writer: DeclId,
    target: Target,
}

enum Target {
    /// A variable of this scope or of one around it.
    Variable(ScopeId),
    /// A field of the type with this scope.
    Field { class: ScopeId, line: u32, whole: Span },
}

/// A condition which, if it holds, gives `name` the type `ty`.
pub(super) struct TypeTest {
    condition: ExprId,
    name: Text,
    ty: ExprId,
}

/// Where a branch under way starts.
pub(crate) struct BranchStart(usize);

impl Builder<'_> {
    /// Starts code that may not run.
    pub fn start_branch(&self) -> BranchStart {
        BranchStart(self.undecided.len())
    }

    pub fn end_branch(&mut self, BranchStart(start): BranchStart) {
        let until = self.next_expr();
        for id in self.undecided.drain(start..) {
            self.facts.decls[id.0 as usize].until = until;
        }
    }

    /// Assigns to the variable `name`.
    pub fn reassign(&mut self, name: Text, value: ExprId) {
        self.reassign_from(self.scope, name, value);
    }

    /// Assigns to the variable `name` of the current scope, which that declares if it is the first.
    pub fn assign_or_declare(&mut self, name: Text, ty: ExprId, value: ExprId) {
        if self.first_bound(self.scope, name).is_some() {
            self.add_assignment(name, ty, value, Target::Variable(self.scope));
        } else {
            self.local(name, ty, value);
        }
    }

    /// Assigns to the variable `name` as `scope` sees it.
    pub fn reassign_from(&mut self, scope: ScopeId, name: Text, value: ExprId) {
        self.add_assignment(name, ExprId::NONE, value, Target::Variable(scope));
    }

    /// Assigns through `self` or `this` to a field of the type whose scope is `class`.
    pub fn assign_field(
        &mut self,
        class: ScopeId,
        name: Label,
        ty: ExprId,
        value: ExprId,
        whole: &Span,
    ) {
        self.add_assignment(
            name.text,
            ty,
            value,
            Target::Field { class, line: name.line, whole: *whole },
        );
    }

    fn add_assignment(&mut self, name: Text, ty: ExprId, value: ExprId, target: Target) {
        let id = self.add_decl(DeclKind::Reassignment, Flags::empty(), name);
        let decl = self.decl_mut(id);
        (decl.ty, decl.value) = (ty, value);
        self.assignments.push(Assignment {
            decl: id,
            writer: self.facts.scope(self.scope).owner,
            target,
        });
    }

    /// Binds each assignment beside what it assigns to.
    pub(super) fn bind_assignments(&mut self) {
        let mut assignments = std::mem::take(&mut self.assignments);
        // A field is declared where the constructor sets it, if it does.
        assignments.sort_by_key(|assignment| {
            self.facts.decl(assignment.writer).kind != DeclKind::Constructor
        });
        for assignment in &assignments {
            let scope = match assignment.target {
                Target::Variable(scope) => self.declaring_scope(scope, assignment.decl),
                Target::Field { class, line, whole } => {
                    self.field_scope(class, assignment.decl, line, &whole)
                }
            };
            let Some(scope) = scope else { continue };
            let is_outside = self.facts.scope(scope).owner != assignment.writer;
            let writer_end = self.facts.decl(assignment.writer).from;
            let decl = self.decl_mut(assignment.decl);
            decl.scope = scope;
            if is_outside && decl.kind == DeclKind::Reassignment {
                decl.until = decl.until.min(writer_end);
            }
            self.bind(assignment.decl);
        }
    }

    fn declaring_scope(&self, from: ScopeId, assignment: DeclId) -> Option<ScopeId> {
        let (name, semantics) = (self.facts.decl(assignment).name, self.facts.semantics());
        let declares = |&scope: &ScopeId| {
            self.first_bound(scope, name).is_some_and(|first| match self.facts.scope(scope).kind {
                ScopeKind::Module => true,
                ScopeKind::Type => semantics.implicit_this,
                _ => first < assignment || semantics.bound_in_order != InOrder::Locals,
            })
        };
        // Python's `global` can make a variable that the top level never mentions.
        let implied = semantics.assignments_declare_globals.then_some(ScopeId::MODULE);
        self.facts.scopes_from(from).find(declares).or(implied)
    }

    /// The class's scope, if it has the field or the assignment gives it one. Where fields must be
    /// declared, the assignment is to an inherited one, which it must not hide.
    fn field_scope(
        &mut self,
        class: ScopeId,
        assignment: DeclId,
        line: u32,
        whole: &Span,
    ) -> Option<ScopeId> {
        if let Some(member) = self.first_bound(class, self.facts.decl(assignment).name) {
            let is_accessor =
                self.facts.decl(member).flags.intersects(Flags::GETTER | Flags::SETTER);
            return (!is_accessor).then_some(class);
        }
        if !self.facts.semantics().assignments_declare_fields {
            return None;
        }
        let field = self.decl_mut(assignment);
        (field.kind, field.flags) = (DeclKind::Field, Flags::SYMBOL);
        self.add_details(assignment, self.facts.scope(class).owner, line, whole);
        Some(class)
    }

    /// Notes that `condition`, the latest expression, tests whether `subject` is a `ty`.
    pub fn type_test(&mut self, condition: ExprId, subject: ExprId, ty: ExprId) {
        if let Expr::Name(name, _) = self.facts.expr(subject) {
            self.type_tests.push(TypeTest { condition, name, ty });
        }
    }

    /// Narrows names, up to the end of the branch, by the fact that `condition` came out `outcome`.
    pub fn assume(&mut self, condition: ExprId, outcome: bool) {
        if !self.type_tests.is_empty() && self.scope_kind() != ScopeKind::Type {
            self.narrow(condition, outcome, DEEPEST_TEST);
        }
    }

    fn narrow(&mut self, condition: ExprId, outcome: bool, depth: u32) {
        let Some(depth) = depth.checked_sub(1) else { return };
        let both = if outcome { Operator::And } else { Operator::Or };
        match self.facts.expr(condition) {
            Expr::Unary(Unary::Not, operand) => self.narrow(operand, !outcome, depth),
            Expr::Binary(operator, left, right) if operator == both => {
                self.narrow(left, outcome, depth);
                self.narrow(right, outcome, depth);
            }
            _ if outcome => {
                let found = self.type_tests.binary_search_by_key(&condition, |test| test.condition);
                let Ok(at) = found else { return };
                let TypeTest { name, ty, .. } = self.type_tests[at];
                let decl = self.add_decl(DeclKind::Narrowing, Flags::empty(), name);
                self.decl_mut(decl).ty = ty;
                // It declares nothing, so it does not count as the name's first binding.
                let rank = self.facts.key(name).rank();
                self.bindings.push((self.scope, Binding { name, decl, rank }));
            }
            _ => {}
        }
    }
}
