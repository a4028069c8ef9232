//! Says where a name with no edge may lead.

use roadsign_facts::semantics::Interfaces;
use roadsign_facts::{DeclKind, Expr, ExprId, Flags, Imported, Operator, Text};
use roadsign_model::mentions::{Site, Through, Usage, WordKey};

use crate::evaluator::{Found, Parent, Positions};
use crate::graph::Linker;
use crate::value::{Path, Step};
use crate::{DeclRef, Meaning, Space, Value};

impl Linker<'_, '_> {
    fn add_site(&mut self, name: Text, line: u32, usage: Usage, through: Through) {
        let name = WordKey::of(self.facts.text(name));
        self.linked.mentions.sites.push(Site { name, line, usage, through });
    }

    /// Notes a name or member that has no edge to `origin`, the declaration that it means, if any.
    pub(in crate::graph) fn add_unlinked(
        &mut self,
        expr: ExprId,
        origin: Option<DeclRef>,
        usage: Usage,
        space: Space,
    ) {
        let (Expr::Name(name, _) | Expr::Member(_, name) | Expr::MethodRef(_, name)) =
            self.facts.expr(expr)
        else {
            return;
        };
        let symbol = origin.and_then(|origin| self.ev.node_id(origin)).map(Through::Symbol);
        if let Some(through) = symbol.or_else(|| self.leads(expr, space)) {
            self.add_site(name, self.facts.line(expr), usage, through);
        }
    }

    /// Notes a call of an interface's method, which an object may have without naming the interface.
    pub(in crate::graph) fn add_call_by_shape(&mut self, call: ExprId, head: ExprId, to: DeclRef) {
        if self.facts.semantics().interfaces == Interfaces::ListedOrByShape
            && let Expr::Member(_, name) = self.facts.expr(head)
            && let owner = self.ev.container(to)
            && self.ev.decl(owner).kind == DeclKind::Interface
        {
            let usage = self.call_usage(call, head);
            self.add_site(name, self.facts.line(head), usage, Through::Shape);
        }
    }

    /// Notes a call on a value whose type is only that of its default, as after
    /// `self.clock = clock or Clock()`. A caller may have passed anything with that method.
    pub(in crate::graph) fn add_call_on_a_default(&mut self, call: ExprId, head: ExprId) {
        let Expr::Member(object, name) = self.facts.expr(head) else { return };
        if self.facts.semantics().is_dynamic
            && let Some(holder) = self.ev.evaluate(self.file, object).origin
            && holder.file == self.file
            && let decl = self.ev.decl(holder)
            && decl.ty == ExprId::NONE
            && let Expr::Binary(Operator::Or | Operator::Default, given, _) =
                self.facts.expr(decl.value)
            && matches!(self.ev.evaluate(self.file, given).value, Value::Unknown | Value::Null)
        {
            let usage = self.call_usage(call, head);
            self.add_site(name, self.facts.line(head), usage, Through::Unknown);
        }
    }

    pub(in crate::graph) fn call_usage(&mut self, call: ExprId, head: ExprId) -> Usage {
        let (facts, (_, arguments)) = (self.facts, self.ev.call_parts(self.file, call));
        let is_many = |&argument: &ExprId| match facts.expr(argument) {
            Expr::Spread(_) => true,
            Expr::Call(..) => facts.semantics().several_results && arguments.len() == 1,
            _ => false,
        };
        // `Type.method(instance)` passes the receiver as an argument.
        let is_on_type = matches!(facts.expr(head), Expr::Member(object, _)
            if facts.last_name(object).is_some_and(|it| is_capitalised(facts.text(it))));
        let is_counted = !is_on_type && !arguments.iter().any(is_many);
        let table = self.ev.resolver(self.file).library();
        Usage::Call {
            arguments: u8::try_from(arguments.len()).ok().filter(|_| is_counted),
            is_ordinary: facts.last_name(head).is_some_and(|it| table.has_member(facts.key(it))),
        }
    }

    /// Notes an object's key or a named argument, either of which may be a type's member.
    pub(in crate::graph) fn add_key(&mut self, positions: &Positions, entry: ExprId, key: Text) {
        let (file, facts) = (self.file, self.facts);
        let Parent::Expr(holder) = positions.parent(entry) else { return };
        let owner = match facts.expr(holder) {
            Expr::Object(ty, _) if ty != ExprId::NONE => self.ev.annotation(file, ty),
            Expr::Call(..) | Expr::New(..) => {
                let callee = self.ev.callee(file, holder);
                match (callee.meaning.unwrap_or_default().value, callee.function) {
                    (Value::Type(class), _) => self.ev.instance_of(Value::Type(class)),
                    // It names a parameter.
                    (_, Value::Function(function, _)) if !self.takes_any_keyword(function) => {
                        return;
                    }
                    _ => Value::Unknown,
                }
            }
            _ => Value::Unknown,
        };
        let through = match owner {
            Value::External(..) => return,
            Value::Instance(..) => {
                let member = self.ev.member(file, owner, facts.text(key), Space::Value);
                let origin = member.and_then(|member| member.origin);
                origin.and_then(|it| self.ev.node_id(it)).map_or(Through::Unknown, Through::Symbol)
            }
            _ => Through::Unknown,
        };
        self.add_site(key, facts.line(entry), Usage::Key, through);
    }

    fn takes_any_keyword(&mut self, function: DeclRef) -> bool {
        let facts = self.ev.shape(function.file);
        let mut parameters = facts.unordered_inner_decls(function.decl, DeclKind::Parameter);
        parameters.any(|parameter| facts.decl(parameter).flags.contains(Flags::KEYWORDS))
    }

    pub(super) fn add_import_sites(&mut self) {
        let facts = self.facts;
        for (id, decl) in facts.all_decls().filter(|(_, decl)| decl.kind == DeclKind::Import) {
            let import = &facts.imports[decl.detail as usize];
            let Imported::Name(imported) = import.what else { continue };
            // A default export goes by the name that it is given.
            let name = if facts.text(imported) == "default" { decl.name } else { imported };
            let mut meaning = Meaning::default();
            for space in [Space::Value, Space::Type, Space::Call] {
                if meaning.origin.is_none() && !matches!(meaning.value, Value::External(..)) {
                    meaning = self.ev.meaning_of(self.here(id), space);
                }
            }
            let through = match (meaning.origin.and_then(|it| self.ev.node_id(it)), meaning.value) {
                (Some(symbol), _) => Some(Through::Symbol(symbol)),
                (None, Value::External(path, _)) => self.through_library(path),
                (None, _) => Some(Through::Unbound),
            };
            if let Some(through) = through {
                self.add_site(name, import.line, Usage::Import, through);
            }
        }
    }

    /// Where a name or member that means no symbol may lead, unless surely to none.
    fn leads(&mut self, expr: ExprId, space: Space) -> Option<Through> {
        let (file, facts) = (self.file, self.facts);
        let (text, scope) = match facts.expr(expr) {
            Expr::Name(text, scope) => (text, scope),
            Expr::Member(object, name) | Expr::MethodRef(object, name) => {
                if self.may_be_an_extension(expr, name) {
                    return Some(Through::Unknown);
                }
                let receiver = self.ev.receiver(file, object, space);
                return self.through_receiver(expr, receiver, space);
            }
            _ => return None,
        };
        let name = self.ev.name(file, text);
        let value = match self.ev.find(file, scope, name, expr, space) {
            Found::Bound(decls) => {
                let decl = facts.decl(decls.first()?.decl);
                // `const { save } = store` hands the member on under its own name.
                if matches!(facts.expr(decl.value), Expr::Member(_, member) if member == text) {
                    return self.leads(decl.value, Space::Value);
                }
                (decl.kind == DeclKind::Import)
                    .then(|| self.ev.meaning_of_all(&decls, space))?
                    .value
            }
            Found::Meaning(meaning) => meaning.value,
            Found::Nothing if self.outside().objects.has(name.key) => return None,
            Found::Nothing => Value::Unknown,
        };
        match value {
            Value::External(path, _) => self.through_library(path),
            Value::Unknown => Some(Through::Unbound),
            _ => None,
        }
    }

    /// An extension may be called on a library's type too.
    fn may_be_an_extension(&mut self, member: ExprId, name: Text) -> bool {
        if !self.facts.semantics().has_extensions {
            return false;
        }
        let (scope, name) = (self.facts.scope_around(member), self.ev.name(self.file, name));
        !self.ev.resolver(self.file).extensions(self.ev, self.file, scope, name).is_empty()
    }

    fn through_receiver(&mut self, member: ExprId, of: Meaning, space: Space) -> Option<Through> {
        let found = self.ev.denote(self.file, member, space);
        let class = match (of.value, self.ev.bound_of(of.value)) {
            _ if self.is_unsure_of_a_library_type(member, of.value) => {
                return Some(Through::Unknown);
            }
            (Value::External(path, _), _) => return self.through_external(path, of.origin),
            (Value::Union(parts), _) => {
                let Value::External(path, _) = self.ev.arena.item(parts, 0) else {
                    return Some(Through::Unknown);
                };
                return self.through_external(path, of.origin);
            }
            // What `super` finds in a library is no subtype's.
            (Value::Super(_), _) if found.is_some() => return None,
            (Value::Super(class) | Value::Type(class), _) | (_, Value::Instance(class, _)) => class,
            // A literal, a module or a tuple that has the member holds nothing else by that name.
            (Value::Object(..) | Value::Module(_) | Value::Package(..) | Value::Tuple(_), _)
                if found.is_some_and(|it| it.value != Value::Unknown) =>
            {
                return None;
            }
            // A component's file stands for its instances too, which have what it exposes.
            (Value::Module(_), _) if self.facts.semantics().default_exports => {
                return Some(Through::Unknown);
            }
            (Value::Module(_) | Value::Package(..), _) => return Some(Through::Unbound),
            _ => return Some(Through::Unknown),
        };
        let inherits = found.is_some_and(|it| matches!(it.value, Value::External(..)));
        let class = self.ev.node_id(class).filter(|_| inherits);
        Some(class.map_or(Through::Unknown, Through::Inherited))
    }

    /// Where classes are open and no type is declared, a library's type that was inferred for a
    /// receiver rules out only the names that the library is known to have.
    fn is_unsure_of_a_library_type(&mut self, member: ExprId, receiver: Value) -> bool {
        let is_inferred = match receiver {
            Value::External(path, _) => self.ev.arena.node(path).step == Step::Instance,
            Value::Union(_) | Value::Tuple(_) | Value::Object(..) => true,
            _ => false,
        };
        let library = self.ev.resolver(self.file).library();
        self.facts.semantics().reopens_classes
            && is_inferred
            && !self
                .facts
                .last_name(member)
                .is_some_and(|it| library.has_member(self.facts.key(it)))
    }

    /// Notes a call of a function of which each platform has its own.
    pub(in crate::graph) fn add_call_of_a_declaration(
        &mut self,
        call: ExprId,
        head: ExprId,
        to: DeclRef,
    ) {
        if self.ev.resolver(to.file).differs_by_platform(self.ev, to)
            && let Some(name) = self.facts.last_name(head)
        {
            let usage = self.call_usage(call, head);
            self.add_site(name, self.facts.line(head), usage, Through::Unbound);
        }
    }

    /// Where a member of the external `path` may lead, which `holder` holds.
    fn through_external(&mut self, path: Path, holder: Option<DeclRef>) -> Option<Through> {
        let (semantics, last) = (self.facts.semantics(), self.ev.arena.node(path));
        let steps = || self.ev.arena.steps(path);
        let (root, length) = (steps().last()?, steps().count());
        let is_builtin = semantics.prelude.first() == Some(&root.name.text);
        let is_named = steps().all(|step| step.step == Step::Name);
        match last.step {
            // What a class's body makes with a library, such as a foreign key, stands for another value.
            Step::Instance if !is_builtin && holder.is_some_and(|it| self.is_descriptor(it)) => {
                Some(Through::LibraryValue)
            }
            Step::Instance => {
                Some(Through::LibraryType { name: WordKey::of(last.name.text), is_builtin })
            }
            _ if !is_named && let Some(is_builtin) = self.gives_its_own_types(path) => {
                Some(Through::LibraryType { name: WordKey::of(last.name.text), is_builtin })
            }
            _ if !is_named => Some(Through::LibraryValue),
            _ if self.is_standard(path) && !is_builtin => None,
            _ if self.outside().objects.has(last.name.key) => None,
            // A library's variable, such as the user of the request, may hold anything.
            _ if semantics.is_dynamic
                && length > 1
                && last.name.text != "default"
                && !is_capitalised(last.name.text) =>
            {
                Some(Through::LibraryValue)
            }
            _ => Some(Through::Library(last_segment(last.name.text))),
        }
    }

    /// If a path starts in a module whose values are never the repository's: whether it only computes.
    fn gives_its_own_types(&self, path: Path) -> Option<bool> {
        let steps: Vec<_> = self.ev.arena.steps(path).collect();
        steps.iter().rev().take(3).find_map(|start| match self.outside() {
            outside if outside.pure.has(start.key) => Some(true),
            outside => outside.concrete.has(start.key).then_some(false),
        })
    }

    fn is_descriptor(&mut self, holder: DeclRef) -> bool {
        let decl = self.ev.decl(holder);
        self.facts.semantics().class_body_is_a_scope
            && decl.kind == DeclKind::Field
            && decl.unit == 0
            && decl.value != ExprId::NONE
    }

    /// Where the external `path` may lead, if the module before its last name is really ours.
    fn through_library(&mut self, path: Path) -> Option<Through> {
        let last = self.ev.arena.node(path);
        let module = last.parent.map_or(last, |parent| self.ev.arena.node(parent));
        (!self.is_standard(path)).then(|| Through::Library(last_segment(module.name.text)))
    }

    fn is_standard(&self, path: Path) -> bool {
        self.ev.arena.steps(path).last().is_some_and(|root| {
            self.facts.semantics().prelude.first() == Some(&root.name.text)
                || self.ev.resolver(self.file).library().modules.has(root.name.key)
        })
    }
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}

/// `prices` of `@shop/lib/prices`.
fn last_segment(module: &str) -> WordKey {
    WordKey::of(module.rsplit(['/', '.', ':']).next().unwrap_or(module))
}
