//! The dependencies that a framework hands to a type or a function.

use roadsign_facts::semantics::Injection;
use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, Flags};
use roadsign_model::{Confidence, EdgeType, Strategy};

use super::Linker;
use crate::library::{InjectionMarks, Words};
use crate::{DeclRef, FileId, Space, Value};

/// Lombok writes a constructor for the final fields of a class that has one of these.
const GENERATED_CONSTRUCTORS: &[&str] = &["RequiredArgsConstructor", "AllArgsConstructor", "Data"];
/// Aliases of aliases of `Annotated[...]` are followed this far.
const MOST_ALIASES: u32 = 4;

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
                self.inject_calls(container, self.file, decl.value, None, 0);
            }
            if facts.semantics().injection == Injection::ByParameter
                && decl.kind == DeclKind::Parameter
            {
                self.inject_calls(container, self.file, decl.ty, None, 0);
                if let Some(provider) = self.ev.provider_of(self.here(id)) {
                    self.inject(container, provider, self.line_of(container));
                }
            }
            if facts.semantics().injection == Injection::ByParameter {
                facts
                    .list(decl.decorators)
                    .iter()
                    .for_each(|&each| self.inject_calls(id, self.file, each, None, 0));
            }
        }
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

    /// Finds `Depends(provider)` or `inject(Type)` in `expr`, which may be in an alias's file.
    fn inject_calls(
        &mut self,
        owner: DeclId,
        file: FileId,
        expr: ExprId,
        line: Option<u32>,
        aliases: u32,
    ) {
        let facts = self.ev.shape(file);
        let line = line.unwrap_or(facts.line(expr));
        match facts.expr(expr) {
            Expr::Call(callee, arguments)
                if facts
                    .last_name(callee)
                    .is_some_and(|it| self.injection().functions.has(facts.key(it))) =>
            {
                let is_library =
                    matches!(self.ev.evaluate(file, callee).value, Value::External(..));
                let provider = facts.list(arguments).first().filter(|_| is_library);
                if let Some(provider) = provider.and_then(|&it| self.ev.evaluate(file, it).origin) {
                    self.inject(owner, provider, line);
                }
            }
            _ if facts.semantics().injection != Injection::ByParameter
                || aliases > MOST_ALIASES => {}
            Expr::Name(..) | Expr::Member(..)
                if self.facts.decl(owner).kind != DeclKind::Module =>
            {
                let alias = self.ev.denote(file, expr, Space::Type).and_then(|it| it.origin);
                if let Some(alias) =
                    alias.filter(|&it| self.ev.decl(it).flags.contains(Flags::SYMBOL))
                {
                    let decl = self.ev.decl(alias);
                    let spelled = if decl.kind == DeclKind::Alias { decl.ty } else { decl.value };
                    if matches!(self.ev.shape(alias.file).expr(spelled), Expr::Index(..))
                        && decl.unit == 0
                    {
                        self.inject_calls(owner, alias.file, spelled, Some(line), aliases + 1);
                    }
                }
            }
            Expr::Index(_, inner) | Expr::Named(_, inner) => {
                self.inject_calls(owner, file, inner, Some(line), aliases + 1)
            }
            Expr::Tuple(items) | Expr::Array(items) | Expr::Call(_, items) => {
                for &item in facts
                    .list(items)
                    .iter()
                    .filter(|&&it| !matches!(facts.expr(it), Expr::Name(..) | Expr::Member(..)))
                {
                    self.inject_calls(
                        owner,
                        file,
                        item,
                        (file != self.file).then_some(line),
                        aliases,
                    );
                }
            }
            _ => {}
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
