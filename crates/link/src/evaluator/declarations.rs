//! What a declaration stands for.

use roadsign_facts::{Binding, Decl, DeclKind, Expr, ExprId, FileFacts, Flags};

use super::{Decls, Evaluator, MOST_NAMESAKES, Meaning, Space};
use crate::value::{Few, Values};
use crate::{DeclRef, FileId, Value};

/// Whether `expr` is `require(...)` or a member of it.
fn is_required(facts: &FileFacts, mut expr: ExprId) -> bool {
    while let Expr::Member(object, _) = facts.expr(expr) {
        expr = object;
    }
    matches!(facts.expr(expr), Expr::Module(_))
}

impl<'a> Evaluator<'a> {
    /// What a declaration stands for: a variable's value, an import's target, a class itself.
    pub fn meaning_of(&mut self, at: DeclRef, space: Space) -> Meaning {
        let decl = self.decl(at);
        let value = match decl.kind {
            DeclKind::Module => self.resolver(at.file).module(self, at),
            DeclKind::Class | DeclKind::Interface | DeclKind::Enum | DeclKind::Alias => {
                Value::Type(at)
            }
            DeclKind::TypeParameter => Value::Parameter(at),
            DeclKind::Function | DeclKind::Method | DeclKind::Constructor => {
                let function = Value::Function(at, Values::EMPTY);
                if decl.flags.contains(Flags::GETTER) { self.result_of(function) } else { function }
            }
            DeclKind::Impl => self.self_value(at),
            _ => {
                let passes_space = matches!(decl.kind, DeclKind::Import | DeclKind::Export);
                let as_type = passes_space && space == Space::Type;
                if decl.kind == DeclKind::Import && self.semantics(at.file).keeps_calls_apart() {
                    return self.bound_value(at, decl, space);
                }
                let space = if as_type { Space::Type } else { Space::Value };
                return self.memoised(
                    |memo| &mut memo.decls,
                    (at, as_type),
                    |this| this.bound_value(at, decl, space),
                );
            }
        };
        Meaning { value, origin: Some(at) }
    }

    /// What a name means where any of `decls`, the latest first, may have given it its value.
    pub(crate) fn meaning_of_all(&mut self, decls: &[DeclRef], space: Space) -> Meaning {
        let &[latest, ..] = decls else { return Meaning::default() };
        let kind = self.decl(latest).kind;
        if decls.len() == 1 && kind != DeclKind::Reassignment {
            return self.meaning_of(latest, space);
        }
        let resolver = self.resolver(latest.file);
        let built: Decls =
            decls.iter().copied().filter(|&it| resolver.is_built(self, it)).collect();
        if !built.is_empty() && built.len() < decls.len() {
            return self.meaning_of_all(&built, space);
        }
        let variable = self.variable_of(latest);
        if let Some(variable) = variable.filter(|_| kind == DeclKind::Reassignment) {
            let meaning = self.meaning_of(variable, space);
            let is_fixed =
                self.decl(variable).ty != ExprId::NONE || !self.semantics(latest.file).is_dynamic;
            if is_fixed && meaning.value != Value::Unknown {
                return meaning;
            }
        }
        let definition = self.definition_among(decls);
        if let Some(definition) = definition {
            return self.meaning_of(definition, space);
        }
        let meanings: Vec<_> =
            decls.iter().rev().map(|&each| self.meaning_of(each, space)).collect();
        let values: Few = meanings.iter().map(|meaning| meaning.value).collect();
        let symbol = variable.filter(|&variable| self.decl(variable).flags.contains(Flags::SYMBOL));
        let origin = symbol.or_else(|| meanings.iter().find_map(|meaning| meaning.origin));
        Meaning { value: self.arena.union(&values), origin }
    }

    /// The variable, field or parameter that `assignment` declares or assigns to.
    pub(crate) fn variable_of(&mut self, assignment: DeclRef) -> Option<DeclRef> {
        let (facts, decl) = (self.shape(assignment.file), self.decl(assignment));
        let bound = self.bound(assignment.file, decl.scope, facts.key(decl.name));
        let is_variable = |binding: &&Binding| {
            matches!(
                facts.decl(binding.decl).kind,
                DeclKind::Variable | DeclKind::Field | DeclKind::Parameter
            )
        };
        let first = || bound.iter().take(MOST_NAMESAKES).find(is_variable);
        let found = match facts.semantics().redeclares_variables {
            true => {
                let before = &bound[..bound.partition_point(|it| it.decl <= assignment.decl)];
                let latest = before.iter().rev().take(MOST_NAMESAKES).find(is_variable);
                latest.or_else(|| first().filter(|it| it.decl <= assignment.decl))
            }
            false => first(),
        };
        found.map(|binding| assignment.sibling(binding.decl))
    }

    /// The function or type that stands for several namesakes: the implementation among overloads,
    /// or the class that an interface or namespace merges with.
    fn definition_among(&mut self, decls: &[DeclRef]) -> Option<DeclRef> {
        decls
            .iter()
            .copied()
            .filter_map(|each| {
                let decl = self.decl(each);
                let rank = match decl.kind {
                    DeclKind::Function | DeclKind::Method
                        if decl.flags.contains(Flags::BODILESS) =>
                    {
                        1
                    }
                    DeclKind::Function | DeclKind::Method | DeclKind::Class | DeclKind::Enum => 0,
                    DeclKind::Interface | DeclKind::Alias => 2,
                    DeclKind::Variable if decl.flags.contains(Flags::FINAL) => 2,
                    DeclKind::Module => 3,
                    _ => return None,
                };
                Some((rank, each))
            })
            .min_by_key(|&(rank, _)| rank)
            .map(|(_, definition)| definition)
    }

    fn bound_value(&mut self, at: DeclRef, decl: &'a Decl, space: Space) -> Meaning {
        let facts = self.shape(at.file);
        let own = |value| Meaning { value, origin: Some(at) };
        match decl.kind {
            DeclKind::Import => {
                let import = &facts.imports[decl.detail as usize];
                self.resolver(at.file).import(self, at.file, import, space).unwrap_or_default()
            }
            DeclKind::Export => {
                let meaning = self.denote(at.file, decl.value, space).unwrap_or_default();
                Meaning { origin: meaning.origin.or(Some(at)), ..meaning }
            }
            DeclKind::Variant => {
                let owner = self.container(at);
                own(Value::Instance(owner, Values::EMPTY))
            }
            DeclKind::Parameter => own(self.parameter_value(at, decl)),
            _ => {
                let declared = self.annotation(at.file, decl.ty);
                if declared != Value::Unknown
                    || decl.ty != ExprId::NONE && !facts.semantics().infers_past_vague_annotations
                {
                    return own(declared);
                }
                let (meaning, resolver) =
                    (self.evaluate(at.file, decl.value), self.resolver(at.file));
                if decl.flags.contains(Flags::SYMBOL)
                    && let Some(held) = resolver
                        .stated_apart(self, at)
                        .or_else(|| resolver.held_by(self, at, meaning.value))
                {
                    return own(held);
                }
                let is_alias =
                    !decl.flags.contains(Flags::SYMBOL) || is_required(facts, decl.value);
                Meaning { origin: meaning.origin.filter(|_| is_alias).or(Some(at)), ..meaning }
            }
        }
    }

    fn parameter_value(&mut self, at: DeclRef, decl: &'a Decl) -> Value {
        let function = self.container(at);
        if decl.flags.contains(Flags::RECEIVER) && !self.semantics(at.file).has_extensions {
            let owner = self.container(function);
            let of_type = decl.flags.contains(Flags::CLASS_METHOD);
            return if of_type { Value::Type(owner) } else { self.self_value(owner) };
        }
        if decl.flags.contains(Flags::KEYWORDS) {
            return self.builtin(at.file, "dict", &[]);
        }
        let declared = self.annotation(at.file, decl.ty);
        if decl.flags.contains(Flags::VARIADIC)
            && !self.semantics(at.file).variadic_type_is_the_list
        {
            return self.array_of(at.file, declared);
        }
        if decl.ty != ExprId::NONE {
            return declared;
        }
        if let Some(provider) = self.provider_of(at) {
            let result = self.result_of(Value::Function(provider, Values::EMPTY));
            let is_generator = matches!(
                self.simple_name(result),
                Some("Generator" | "Iterator" | "AsyncGenerator" | "AsyncIterator")
            );
            return if is_generator { self.element(at.file, result) } else { result };
        }
        match self.contextual_parameter(function, at) {
            Value::Unknown => self.evaluate(at.file, decl.value).value,
            expected => expected,
        }
    }

    /// What `self` is inside a type or an `impl` block.
    pub(crate) fn self_value(&mut self, owner: DeclRef) -> Value {
        let decl = self.decl(owner);
        match decl.kind {
            DeclKind::Impl => self.annotation(owner.file, decl.ty),
            DeclKind::Class | DeclKind::Interface | DeclKind::Enum => Value::Parameter(owner),
            _ => Value::Unknown,
        }
    }

    /// The space that a file's decorators are looked up in, unless they are values like any other.
    pub fn decorator_space(&self, file: FileId) -> Option<Space> {
        self.semantics(file).has_annotations().then_some(Space::Type)
    }

    /// The library names that a declaration's decorators or annotations resolve to, each with its
    /// expression: `org.springframework.stereotype.Service`, or `celery.Celery().task`.
    pub fn decorators(&mut self, at: DeclRef) -> Vec<(ExprId, Value)> {
        let facts = self.shape(at.file);
        let space = self.decorator_space(at.file).unwrap_or(Space::Value);
        let resolve = |&decorator: &ExprId| {
            let head = match facts.expr(decorator) {
                Expr::Call(callee, _) => callee,
                _ => decorator,
            };
            (decorator, self.denote(at.file, head, space).unwrap_or_default().value)
        };
        facts.list(facts.decl(at.decl).decorators).iter().map(resolve).collect()
    }
}
