//! What each type extends and implements, and what each method overrides.

use roadsign_facts::semantics::Interfaces;
use roadsign_facts::{DeclId, DeclKind, Expr, Flags, List};
use roadsign_model::{Confidence, EdgeType, Strategy};

use super::{Linker, Provenance};
use crate::value::{Few, Values};
use crate::{DeclRef, Space, Value};

const HIERARCHY: Provenance = (Strategy::Hierarchy, Confidence::Exact);

impl Linker<'_, '_> {
    pub(super) fn add_inheritance(&mut self) {
        for (id, decl) in self.facts.all_decls() {
            if !matches!(
                decl.kind,
                DeclKind::Class | DeclKind::Interface | DeclKind::Enum | DeclKind::Impl
            ) {
                continue;
            }
            let Some(info) = self.facts.symbol(id) else { continue };
            let mut bases = self.instances(info.extends);
            bases.extend(self.instances(info.implements));
            if self.facts.semantics().embeds() && decl.ty.some().is_none() {
                bases = self.ev.bases(self.here(id));
            }
            self.add_bases(id, &bases);
            if !bases.is_empty() && !self.facts.semantics().embeds() {
                self.add_overrides(id, &bases);
            }
        }
    }

    fn instances(&mut self, types: List) -> Few {
        let types = self
            .facts
            .list(types)
            .iter()
            .filter(|&&ty| !matches!(self.facts.expr(ty), Expr::Named(..)));
        let mut all = Few::new();
        for &ty in types {
            match self.ev.base_type(self.file, ty) {
                Value::Both(parts) => all.extend(self.ev.arena.items(parts)),
                instance => all.push(instance),
            }
        }
        all.retain(|each| matches!(each, Value::Instance(..)));
        all
    }

    fn add_bases(&mut self, id: DeclId, bases: &[Value]) {
        let ty = self.implementer(id).unwrap_or(self.here(id));
        let Some(from) = self.ev.node_id(ty) else { return };
        let listed = self.facts.symbol(id).map_or(List::EMPTY, |info| info.implements);
        let implemented = self.instances(listed);
        for &base in bases {
            let Value::Instance(to, _) = base else { continue };
            let of_interface = self.ev.decl(to).kind == DeclKind::Interface
                && self.ev.decl(ty).kind != DeclKind::Interface
                && self.facts.semantics().interfaces == Interfaces::Listed;
            let edge_type = if implemented.contains(&base) || of_interface {
                EdgeType::Implements
            } else {
                EdgeType::Extends
            };
            if to != ty {
                self.connect(from, edge_type, to, self.line_of(id), HIERARCHY);
            }
        }
    }

    /// Each method points at the nearest one that it overrides along each of its type's bases.
    fn add_overrides(&mut self, id: DeclId, bases: &[Value]) {
        let facts = self.facts;
        let lines: Vec<_> = bases.iter().map(|&base| self.ev.line_from(base)).collect();
        for binding in facts.bindings_in(facts.decl(id).inner) {
            let method = self.here(binding.decl);
            let Some(from) = self.can_override(method).then(|| self.ev.node_id(method)).flatten()
            else {
                continue;
            };
            for line in &lines {
                if let Some(overridden) =
                    line.iter().find_map(|&base| self.overridden_in(base, method))
                {
                    self.connect(
                        from,
                        EdgeType::Overrides,
                        overridden,
                        self.line_of(method.decl),
                        HIERARCHY,
                    );
                }
            }
        }
    }

    /// Whether a member is a method, or a TypeScript field that is used as one.
    fn can_override(&mut self, member: DeclRef) -> bool {
        let (facts, decl) = (self.ev.shape(member.file), self.ev.decl(member));
        match decl.kind {
            _ if decl.flags.contains(Flags::PROPERTY) => {
                !decl.flags.intersects(Flags::STATIC | Flags::PRIVATE)
            }
            DeclKind::Method | DeclKind::Function => {
                !facts.semantics().overloads_by_parameters
                    || !decl.flags.intersects(Flags::STATIC | Flags::PRIVATE)
            }
            DeclKind::Field if facts.semantics().functions_are_expressions => {
                matches!(self.ev.meaning_of(member, Space::Value).value, Value::Function(..))
            }
            _ => false,
        }
    }

    fn overridden_in(&mut self, base: Value, method: DeclRef) -> Option<DeclRef> {
        let Value::Instance(class, bindings) = base else { return None };
        let name = self.ev.name_of(method);
        let flags = self.ev.decl(method).flags;
        let space = if flags.contains(Flags::PROPERTY) { Space::Value } else { Space::Call };
        let mut candidates = self.ev.declared_members(class, name, space).into_iter();
        candidates.find(|&other| {
            other != method
                && (self.ev.decl(other).flags.contains(Flags::STATIC)
                    == flags.contains(Flags::STATIC)
                    || !self.facts.semantics().statics_stand_apart)
                && self.can_override(other)
                && (!self.facts.semantics().overloads_by_parameters
                    || self.takes_the_same(method, other, bindings))
        })
    }

    fn takes_the_same(&mut self, method: DeclRef, other: DeclRef, bindings: Values) -> bool {
        let (ours, theirs) = (self.ev.passed_parameters(method), self.ev.passed_parameters(other));
        ours.len() == theirs.len()
            && ours.into_iter().zip(theirs).all(|(ours, theirs)| {
                let (ours, theirs) = (self.ev.argument_type(ours), self.ev.argument_type(theirs));
                match (ours, self.ev.substitute(theirs, bindings)) {
                    (Value::Instance(ours, _), Value::Instance(theirs, _)) => {
                        self.ev.name_of(ours).key == self.ev.name_of(theirs).key
                    }
                    (_, Value::Parameter(_) | Value::Unknown)
                    | (Value::Function(..), Value::Function(..))
                    | (Value::Signature(_), Value::Signature(_))
                    | (Value::Tuple(_), Value::Tuple(_)) => true,
                    (ours, theirs @ Value::External(..)) => {
                        self.ev.simple_name(ours) == self.ev.simple_name(theirs)
                    }
                    _ => false,
                }
            })
    }
}
