//! Types, their members and their functions, as linking knows them.

use roadsign_facts::{DeclKind, Expr};
use roadsign_link::{DeclRef, FileId, Space, Value as Resolved};

use super::{Code, Site};
use crate::path::ExternalPath;

impl Code<'_> {
    /// The way to something outside the repository, as the rules for `file` spell it.
    pub fn external_path(&mut self, file: FileId, value: Resolved) -> Option<ExternalPath> {
        let steps = self.ev.external_steps(value)?;
        Some(ExternalPath::as_in_rules(&steps, self.facts(file), self.rules(file)))
    }

    /// The library types that `class` inherits from.
    pub fn library_bases(&mut self, class: DeclRef) -> Vec<ExternalPath> {
        let ancestors = self.ev.ancestors(class).into_iter();
        ancestors
            .filter_map(|it| Some(self.external_path(class.file, it)?.without_calls().clone()))
            .collect()
    }

    /// What is bound to `name` in a type's own body, in source order.
    pub fn own_members(&mut self, class: DeclRef, name: &str, space: Space) -> Vec<DeclRef> {
        self.ev.own_members(class, name, space)
    }

    pub fn constructors(&mut self, class: DeclRef) -> Vec<DeclRef> {
        self.ev.constructors(class).into_vec()
    }

    /// `class`, then the repository's types that it inherits from, nearest first.
    pub fn lineage(&mut self, class: DeclRef) -> Vec<DeclRef> {
        let ancestors = self.ev.ancestors(class).into_iter().filter_map(|each| match each {
            Resolved::Instance(ancestor, _) => Some(ancestor),
            _ => None,
        });
        [class].into_iter().chain(ancestors).collect()
    }

    /// The calls that are written in `function`, those of its lambdas included.
    pub fn calls_in(&mut self, function: DeclRef) -> Vec<Site> {
        let (facts, mut all) = (self.facts(function.file), self.expressions_in(function));
        all.retain(|site| matches!(facts.expr(site.expr), Expr::Call(..)));
        all
    }

    /// The same for all its expressions.
    pub fn expressions_in(&mut self, function: DeclRef) -> Vec<Site> {
        let facts = self.facts(function.file);
        self.enter(function);
        facts.exprs_in(function.decl).map(|expr| Site { file: function.file, expr }).collect()
    }

    /// The type that a method belongs to. A type belongs to itself.
    pub fn class_of(&mut self, inside: DeclRef) -> Option<DeclRef> {
        let container = self.container(inside);
        [inside, container].into_iter().find_map(|each| match self.decl(each) {
            decl if decl.kind == DeclKind::Impl => match self.ev.annotation(each.file, decl.ty) {
                Resolved::Instance(class, _) => Some(class),
                _ => None,
            },
            decl => matches!(decl.kind, DeclKind::Class | DeclKind::Interface | DeclKind::Enum)
                .then_some(each),
        })
    }

    pub fn arity(&mut self, function: DeclRef) -> usize {
        self.ev.parameters(function).len()
    }
}
