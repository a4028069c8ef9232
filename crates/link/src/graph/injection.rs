//! The dependencies that a framework hands to a type or a function.

use roadsign_facts::semantics::Injection;
use roadsign_facts::{DeclId, DeclKind, ExprId, Flags};
use roadsign_model::{Confidence, EdgeType, Role, Strategy};

use super::Linker;
use crate::library::{InjectionMarks, Words};
use crate::{DeclRef, Value};

/// Lombok writes a constructor for the final fields of a class that has one of these.
const GENERATED_CONSTRUCTORS: &[&str] = &["RequiredArgsConstructor", "AllArgsConstructor", "Data"];

impl Linker<'_, '_> {
    fn injection(&self) -> &'static InjectionMarks {
        &self.ev.resolver(self.file).library().injection
    }

    /// Whether `value` is something external whose last name is among `words`.
    pub(super) fn is_one_of(&self, value: Value, words: &Words) -> bool {
        matches!(value, Value::External(path, _) if words.has(self.ev.arena.node(path).name.key))
    }

    pub(super) fn is_annotated(&mut self, id: DeclId, words: &Words) -> bool {
        !self.facts.list(self.facts.decl(id).decorators).is_empty()
            && self
                .ev
                .decorators(self.here(id))
                .into_iter()
                .any(|(_, it)| self.is_one_of(it, words))
    }

    pub(super) fn add_injections(&mut self) {
        let (facts, points) = (self.facts, &self.injection().points);
        for (id, decl) in facts.all_decls() {
            let container = facts.scope(decl.scope).owner;
            match decl.kind {
                DeclKind::Class if self.is_annotated(id, &self.injection().components) => {
                    self.inject_component(id)
                }
                DeclKind::Constructor
                    if self.injection().unmarked && self.is_built_by_a_container(id) =>
                {
                    self.inject_parameters(container, id)
                }
                DeclKind::Field if self.is_annotated(id, points) => {
                    self.inject_type(container, id, self.line_of(id))
                }
                DeclKind::Method | DeclKind::Constructor if self.is_annotated(id, points) => {
                    self.inject_parameters(container, id)
                }
                _ => {}
            }
            if matches!(decl.kind, DeclKind::Field | DeclKind::Parameter | DeclKind::Variable)
                && facts.semantics().injection != Injection::ByType
            {
                self.inject_calls(container, decl.value);
            }
            if facts.semantics().injection == Injection::ByParameter
                && decl.kind == DeclKind::Parameter
            {
                self.inject_calls(container, decl.ty);
                if let Some(provider) = self.ev.provider_of(self.here(id)) {
                    self.inject(container, provider, self.line_of(container));
                }
            }
            if facts.semantics().injection == Injection::ByParameter {
                facts.list(decl.decorators).iter().for_each(|&each| self.inject_calls(id, each));
            }
        }
    }

    /// Whether a constructor is that of a controller or a service, or asks for an interface.
    fn is_built_by_a_container(&mut self, constructor: DeclId) -> bool {
        let class = self.facts.scope(self.facts.decl(constructor).scope).owner;
        self.role_of(class).is_some_and(|role| role != Role::Entity)
            || self.ev.parameters(self.here(constructor)).into_iter().any(|parameter| {
                matches!(self.ev.argument_type(parameter), Value::Instance(ty, _) if self.ev.decl(ty).kind == DeclKind::Interface)
            })
    }

    fn inject_component(&mut self, class: DeclId) {
        let constructors = self.ev.constructors(self.here(class));
        if let [only] = constructors[..] {
            self.inject_parameters(class, only.decl);
        }
        let annotations = self.ev.decorators(self.here(class));
        let mut names = annotations.iter().filter_map(|&(_, each)| self.ev.simple_name(each));
        if names.any(|name| GENERATED_CONSTRUCTORS.contains(&name)) {
            for field in self.facts.inner_decls(class, DeclKind::Field) {
                let decl = self.facts.decl(field);
                if decl.flags & (Flags::FINAL | Flags::STATIC) == Flags::FINAL
                    && decl.value == ExprId::NONE
                {
                    self.inject_type(class, field, self.line_of(field));
                }
            }
        }
    }

    fn inject_parameters(&mut self, class: DeclId, function: DeclId) {
        for parameter in self.ev.parameters(self.here(function)) {
            let ty = self.facts.decl(parameter.decl).ty;
            self.inject_type(
                class,
                parameter.decl,
                self.facts.line(ty).max(self.line_of(function)),
            );
        }
    }

    /// `class` is handed an instance of the type of `holder`, or a collection of them.
    fn inject_type(&mut self, class: DeclId, holder: DeclId, line: u32) {
        let dependency = match self.ev.annotation(self.file, self.facts.decl(holder).ty) {
            Value::External(_, arguments) => {
                self.ev.arena.slice(arguments).last().copied().unwrap_or_default()
            }
            direct => direct,
        };
        if let Value::Instance(ty, _) = dependency {
            self.inject(class, ty, line);
        }
    }

    /// `owner` is handed what each `Depends(provider)` or `inject(Type)` in `expr` names.
    fn inject_calls(&mut self, owner: DeclId, expr: ExprId) {
        if owner == DeclId::MODULE || expr == ExprId::NONE {
            return;
        }
        for call in self.ev.injecting_calls(self.file, expr) {
            let (_, arguments) = self.ev.call_parts(call.file, call.expr);
            if let Some(provider) =
                arguments.first().and_then(|&it| self.ev.evaluate(call.file, it).origin)
            {
                self.inject(owner, provider, call.line);
            }
        }
    }

    fn inject(&mut self, owner: DeclId, dependency: DeclRef, line: u32) {
        let decl = self.facts.decl(owner);
        let owner = if decl.kind == DeclKind::Constructor {
            self.facts.scope(decl.scope).owner
        } else {
            owner
        };
        if owner != DeclId::MODULE {
            self.connect(
                self.owner(owner),
                EdgeType::Injects,
                dependency,
                line,
                (Strategy::Framework, Confidence::Inferred),
            );
        }
    }
}
