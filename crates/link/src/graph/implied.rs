//! The edges that no name spells out: a library runs what it is handed, the hooks of a class that
//! extends it, and what a string names.

use roadsign_facts::{DeclId, DeclKind, Expr, ExprId};
use roadsign_model::{Confidence, EdgeType, Strategy};

use super::Linker;
use crate::library::Hook;
use crate::{DeclRef, Value};

/// An edge from the symbol around a declaration of the file that is being linked.
pub(crate) struct Implied {
    pub from: DeclId,
    pub edge_type: EdgeType,
    pub to: DeclRef,
    pub line: u32,
    pub confidence: Confidence,
}

impl Linker<'_, '_> {
    pub(super) fn add_implied(&mut self) {
        let resolver = self.ev.resolver(self.file);
        for it in resolver.implied_edges(self.ev, self.file) {
            self.add_unless_loop(it);
        }
        for hook in &resolver.library().hooks {
            if hook.run_by.is_empty() {
                self.add_lifecycle(hook);
            } else if hook.run_by.iter().any(|name| self.facts.texts.contains(name)) {
                self.add_triggered(hook);
            }
        }
    }

    fn add_unless_loop(&mut self, Implied { from, edge_type, to, line, confidence }: Implied) {
        let from = self.owner(from);
        if let Some(to) = self.ev.node_id(to).filter(|&to| to != from) {
            self.add_edge(from, edge_type, to, line, (Strategy::Framework, confidence));
        }
    }

    /// A class refers to the methods that its framework runs once it has an instance.
    fn add_lifecycle(&mut self, hook: &Hook) {
        for (id, _) in self.facts.all_decls().filter(|(_, decl)| decl.kind == DeclKind::Class) {
            if self.is_annotated(id, &hook.of) || self.extends_one_of(self.here(id), hook) {
                self.add_hooks(id, self.line_of(id), self.here(id), hook);
            }
        }
    }

    /// A call such as `form.is_valid()` refers to the methods that the library runs for it.
    fn add_triggered(&mut self, hook: &Hook) {
        for (call, expr) in self.facts.all_exprs() {
            let Expr::Call(head, _) = expr else { continue };
            let Expr::Member(object, name) = self.facts.expr(head) else { continue };
            if hook.run_by.has(self.facts.key(name)) {
                self.add_hooks_of(call, object, hook);
            }
        }
    }

    fn add_hooks_of(&mut self, call: ExprId, object: ExprId, hook: &Hook) {
        let receiver = self.ev.evaluate(self.file, object).value;
        for part in self.ev.parts(receiver) {
            if let Value::Instance(class, _) | Value::Type(class) = self.ev.bound_of(part)
                && self.extends_one_of(class, hook)
            {
                self.add_hooks(self.facts.owner(call), self.facts.line(call), class, hook);
            }
        }
    }

    fn extends_one_of(&mut self, class: DeclRef, hook: &Hook) -> bool {
        self.ev.ancestors(class).into_iter().any(|base| self.is_one_of(base, &hook.of))
    }

    fn add_hooks(&mut self, from: DeclId, line: u32, class: DeclRef, hook: &Hook) {
        let mut seen = Vec::new();
        for ty in self.ev.line_from(Value::Instance(class, Default::default())) {
            let Value::Instance(owner, _) = ty else { continue };
            let facts = self.ev.shape(owner.file);
            for to in self.ev.members_of_kind(owner, DeclKind::Method) {
                let name = facts.name(to.decl);
                let decorators = facts.list(facts.decl(to.decl).decorators).iter();
                let mut marks = decorators.filter_map(|&it| facts.callee_name(it));
                let is_hook = hook.runs(name) || marks.any(|it| hook.marked.has(facts.key(it)));
                if is_hook && !seen.contains(&name) {
                    seen.push(name);
                    let (edge_type, confidence) = (EdgeType::References, Confidence::Inferred);
                    self.add_unless_loop(Implied { from, edge_type, to, line, confidence });
                }
            }
        }
    }
}
