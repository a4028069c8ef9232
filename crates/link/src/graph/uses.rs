//! A file's imports, calls and references, and the sites that get no edge.

use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, Flags, Operator, Text, Unary};
use roadsign_model::mentions::Usage;
use roadsign_model::{Confidence, EdgeType, NodeId, Strategy, Unresolved, UnresolvedReason};

use rustc_hash::FxHashSet;

use super::{Linker, Provenance};
use crate::evaluator::{Found, Parent, Positions};
use crate::languages::Imports;
use crate::{Callee, DeclRef, Meaning, Space, Value};

/// Where a name or member stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Read(Space),
    /// Its edge is that of a base.
    Base,
    /// Its edge is that of a call.
    Callee,
}

impl Linker<'_, '_> {
    pub(super) fn add_imports(&mut self) {
        let (facts, module) = (self.facts, self.owner(DeclId::MODULE));
        let mut imported = FxHashSet::from_iter([self.file]);
        for import in &facts.imports {
            match self.ev.resolver(self.file).imports(self.ev, self.file, import) {
                Imports::Files(files) => {
                    for file in files {
                        if imported.insert(file) {
                            let to = NodeId::module(self.ev.layout.file(file).key);
                            self.add_edge(
                                module,
                                EdgeType::Imports,
                                to,
                                import.line,
                                (Strategy::Import, Confidence::Exact),
                            );
                        }
                    }
                }
                Imports::Missing => {
                    self.add_unresolved(
                        module,
                        facts.text(import.module),
                        import.line,
                        UnresolvedReason::MissingModule,
                    );
                }
                Imports::Library => self.note_library(import),
            }
        }
        self.linked.fragment.unresolved.dedup_by(|later, first| later.name == first.name);
    }

    pub(super) fn add_uses(&mut self) {
        let positions = self.ev.positions(self.file);
        for (id, expr) in self.facts.all_exprs() {
            match expr {
                Expr::Call(callee, _) | Expr::New(callee, _) => {
                    // A Java annotation or a Rust attribute is not run.
                    let is_run = positions.parent(id) != Parent::Decorator
                        || self.facts.semantics().is_dynamic
                            && !self.facts.semantics().has_annotations();
                    if is_run {
                        self.add_call(id, callee);
                    }
                }
                Expr::Name(..) | Expr::Member(..) | Expr::MethodRef(..) => {
                    match self.place(&positions, id) {
                        Place::Read(space) if !self.exports_in_place(&positions, id) => {
                            self.add_reference(id, space);
                        }
                        // The edge is on the line of the type's name, and a base may be on another.
                        Place::Base => {
                            let base =
                                self.ev.denote(self.file, id, Space::Type).unwrap_or_default();
                            self.add_unlinked(id, base.origin, Usage::Read, Space::Type);
                        }
                        _ => {}
                    }
                }
                Expr::Named(key, _) => self.add_key(&positions, id, key),
                _ => {}
            }
        }
    }

    fn place(&self, positions: &Positions, expr: ExprId) -> Place {
        let (mut at, mut is_whole) = (expr, true);
        let read = loop {
            let parent = match positions.parent(at) {
                Parent::Base if is_whole => return Place::Base,
                Parent::Type | Parent::Base => break Space::Type,
                Parent::Decorator if self.facts.semantics().has_annotations() => break Space::Type,
                Parent::Expr(parent) => parent,
                _ => break Space::Value,
            };
            match self.facts.expr(parent) {
                Expr::Call(callee, _) | Expr::New(callee, _) if callee == at && is_whole => {
                    let is_annotation = positions.parent(parent) == Parent::Decorator
                        && self.facts.semantics().has_annotations();
                    return if is_annotation { Place::Read(Space::Type) } else { Place::Callee };
                }
                Expr::MethodRef(_, Text::EMPTY) if is_whole => break Space::Call,
                Expr::Generic(base, _) if base != at => break Space::Type,
                Expr::Cast(_, ty) | Expr::Object(ty, _) if ty == at => break Space::Type,
                Expr::Generic(..) => {}
                Expr::Index(base, _) if base == at && positions.parent(parent) == Parent::Base => {}
                Expr::Member(..)
                | Expr::Index(..)
                | Expr::ArrayOf(_)
                | Expr::Choice(_)
                | Expr::Both(_)
                | Expr::Tuple(_)
                | Expr::Binary(Operator::Pipe, ..) => is_whole = false,
                Expr::Unary(Unary::InstanceOf, _) => break Space::Type,
                _ => break Space::Value,
            }
            at = parent;
        };
        Place::Read(read)
    }

    /// Whether `name` is that of `export default function name`, which is no use of it.
    fn exports_in_place(&self, positions: &Positions, name: ExprId) -> bool {
        let facts = self.facts;
        let (Parent::Value(holder), Expr::Name(text, scope)) =
            (positions.parent(name), facts.expr(name))
        else {
            return false;
        };
        let mut declared =
            facts.bound(scope, facts.key(text)).iter().map(|it| facts.symbol(it.decl));
        facts.decl(holder).kind == DeclKind::Export
            && declared.any(|info| {
                info.is_some_and(|info| (info.first_line..=info.line).contains(&facts.line(name)))
            })
    }

    fn add_reference(&mut self, expr: ExprId, space: Space) {
        let origin = match (self.facts.expr(expr), space) {
            (Expr::MethodRef(_, Text::EMPTY), _) => return,
            (Expr::Name(text, scope), _) => {
                let name = self.ev.name(self.file, text);
                match self.ev.find(self.file, scope, name, expr, space) {
                    // Most names are locals, whose values need not be worked out for this.
                    Found::Bound(decls) if decls.iter().all(|each| self.is_local(each.decl)) => {
                        return;
                    }
                    Found::Bound(decls) => self.ev.meaning_of_all(&decls, space).origin,
                    Found::Meaning(meaning) => meaning.origin,
                    Found::Nothing => None,
                }
            }
            (_, Space::Value) => self.ev.evaluate(self.file, expr).origin,
            _ => self.ev.denote(self.file, expr, space).unwrap_or_default().origin,
        };
        let origin = origin.map(|it| self.of_its_arity(expr, it));
        let from = self.owner(self.facts.owner(expr));
        // A file is a name's origin only where it is a component.
        let symbol = origin
            .filter(|&it| it.decl == DeclId::MODULE || self.ev.decl(it).kind != DeclKind::Module);
        match symbol.and_then(|symbol| Some((symbol, self.ev.node_id(symbol)?))) {
            Some((symbol, to)) if to != from => {
                let provenance = self.provenance(expr, symbol, space);
                self.add_edge(from, EdgeType::References, to, self.facts.line(expr), provenance);
                self.linked.references.push((expr, symbol));
            }
            _ => self.add_unlinked(expr, origin, Usage::Read, space),
        }
    }

    /// The namesake of the type `named` that takes the type arguments after `name`.
    fn of_its_arity(&mut self, name: ExprId, named: DeclRef) -> DeclRef {
        if !self.facts.semantics().types_overload {
            return named;
        }
        let count =
            match self.ev.positions(self.file).parent_expr(name).map(|it| self.facts.expr(it)) {
                Some(Expr::Generic(base, arguments)) if base == name => {
                    self.facts.list(arguments).len()
                }
                _ => 0,
            };
        let is_type = matches!(
            self.ev.decl(named).kind,
            DeclKind::Class | DeclKind::Interface | DeclKind::Alias
        );
        let meaning = Meaning {
            value: if is_type { Value::Type(named) } else { Value::Unknown },
            origin: Some(named),
        };
        self.ev.with_arity(meaning, count).origin.unwrap_or(named)
    }

    fn is_local(&self, id: DeclId) -> bool {
        let decl = self.facts.decl(id);
        let assigns_outward =
            decl.kind == DeclKind::Reassignment && decl.scope == roadsign_facts::ScopeId::MODULE;
        !decl.flags.contains(Flags::SYMBOL) && decl.kind != DeclKind::Import && !assigns_outward
    }

    fn provenance(&mut self, expr: ExprId, target: DeclRef, space: Space) -> Provenance {
        let by_name = if target.file == self.file { Strategy::Scope } else { Strategy::Import };
        let (Expr::Member(object, _) | Expr::MethodRef(object, _)) = self.facts.expr(expr) else {
            return (by_name, Confidence::Exact);
        };
        match self.ev.receiver(self.file, object, space).value {
            Value::Module(_) | Value::Package(..) | Value::External(..) => {
                (Strategy::Import, Confidence::Exact)
            }
            Value::Type(_) | Value::Parameter(_) | Value::Super(_) => {
                (Strategy::Receiver, Confidence::Exact)
            }
            _ => (Strategy::Receiver, Confidence::Inferred),
        }
    }

    fn add_call(&mut self, call: ExprId, mut head: ExprId) {
        while let Expr::Generic(base, _) = self.facts.expr(head) {
            head = base;
        }
        // Go writes type arguments as an index.
        if let Expr::Index(base, _) = self.facts.expr(head)
            && matches!(self.ev.evaluate(self.file, base).value, Value::Function(..))
        {
            head = base;
        }
        let (from, line) = (self.owner(self.facts.owner(call)), self.facts.line(head));
        let callee = self.ev.callee(self.file, call);
        let mut is_resolved = false;
        let targets = self.targets(call, head, callee);
        for &target in &targets {
            let is_conversion = self.facts.semantics().calling_a_type_converts
                && matches!(callee.meaning.unwrap_or_default().value, Value::Type(_));
            let edge_type = if is_conversion { EdgeType::References } else { EdgeType::Calls };
            let provenance = self.provenance(head, target, Space::Call);
            is_resolved |= self.connect(from, edge_type, target, line, provenance);
            self.note_receiver(head, target);
        }
        let (_, arguments) = self.ev.call_parts(self.file, call);
        if self.facts.semantics().overloads_by_parameters
            && let Some(rival) = self.ev.rival_of(self.file, arguments)
            && !targets.contains(&rival)
        {
            let usage = self.call_usage(call, head);
            self.add_unlinked(head, Some(rival), usage, Space::Call);
        }
        if let Some(&to) = targets.first().filter(|_| is_resolved) {
            self.add_call_on_a_default(call, head);
            self.add_call_of_a_declaration(call, head, to);
        }
        // An edge may go past the name that is called: through an alias, or to a base's constructor.
        let named = callee.meaning.and_then(|meaning| meaning.origin);
        match (named, targets.first().filter(|_| is_resolved)) {
            (Some(named), Some(&to)) if self.is_itself(named, to) => {
                self.add_call_by_shape(call, head, to)
            }
            (None, Some(_)) => {}
            _ => {
                let usage = self.call_usage(call, head);
                self.add_unlinked(head, named, usage, Space::Call);
            }
        }
        if let Expr::Member(_, name) | Expr::Name(name, _) = self.facts.expr(head)
            && !is_resolved
        {
            match self.why_unresolved(head, callee) {
                Some(reason) => self.add_unresolved(from, self.facts.text(name), line, reason),
                None => self.linked.fragment.external_calls += 1,
            }
        }
    }

    /// Whether a call's target is what its name means: that, an overload of it, or its constructor.
    fn is_itself(&mut self, named: DeclRef, target: DeclRef) -> bool {
        named == target
            || self.ev.name_of(named).key == self.ev.name_of(target).key
            || self.ev.container(target) == named
    }

    /// What a call reaches: one method for each type that its receiver may have.
    fn targets(&mut self, call: ExprId, head: ExprId, callee: Callee) -> Vec<DeclRef> {
        let mut targets = Vec::from_iter(callee.target);
        if let Expr::Member(object, name) = self.facts.expr(head)
            && let Value::Union(parts) = self.ev.evaluate(self.file, object).value
        {
            let (name, (_, arguments)) =
                (self.ev.name(self.file, name), self.ev.call_parts(self.file, call));
            for part in self.ev.arena.items(parts) {
                let member = self.ev.find_member(self.file, part, name, Space::Call);
                targets.extend(
                    member.and_then(|member| self.ev.settle(self.file, member, arguments).target),
                );
            }
        }
        targets
    }

    /// Why a call has no edge, or `None` where it surely goes to a library.
    fn why_unresolved(&mut self, head: ExprId, callee: Callee) -> Option<UnresolvedReason> {
        let receiver = match self.facts.expr(head) {
            Expr::Member(object, _) => Some(self.ev.evaluate(self.file, object).value),
            _ => None,
        };
        match (callee.meaning.map(|meaning| meaning.value), receiver) {
            (_, Some(receiver)) if self.ev.is_library_result(receiver) => {
                Some(UnresolvedReason::LibraryResult)
            }
            (Some(Value::External(..) | Value::Signature(_)), _) => None,
            (Some(Value::Union(parts)), _)
                if matches!(self.ev.arena.item(parts, 0), Value::External(..)) =>
            {
                None
            }
            (Some(_), _) => Some(UnresolvedReason::DynamicCallee),
            (None, None) => Some(UnresolvedReason::UnknownName),
            (None, Some(Value::Unknown | Value::Null)) => Some(UnresolvedReason::UnknownReceiver),
            (None, Some(_)) => Some(UnresolvedReason::NoSuchMember),
        }
    }

    fn add_unresolved(&mut self, owner: NodeId, name: &str, line: u32, reason: UnresolvedReason) {
        self.linked.fragment.unresolved.push(Unresolved {
            owner,
            name: name.to_owned(),
            line,
            reason,
        });
    }
}
