//! Which expressions and decorators may meet a rule, going by what linking has worked out.
//!
//! This errs towards noting a place: reading it decides what it is.

use roadsign_facts::semantics::{Decorators, Index, Interfaces};
use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, Flags, NameKey, Unary};
use roadsign_link::{DeclRef, Value};

use crate::path::ExternalPath;
use crate::rules::{LOOP, Rule, Trigger};
use crate::spelling::{is_address_name, is_client_name, is_table_name, verb_named};
use crate::summary::Scan;

/// Names that too many other things have for a call of an unknown receiver to be worth a look.
const COMMON_NAMES: &[&str] = &[
    "get", "post", "put", "patch", "delete", "head", "options", "all", "any", "add", "on", "once",
    "use", "run", "send", "emit", "open", "to", "url", "set", "build", "s", "si", "request",
    "call", "with", "bind", "clone", "Get", "Add", "Do", "Use", "Delete", "uri", "execute", "map",
];

/// Methods of strings and paths, which take a path and send nothing.
const STRING_METHODS: &[&str] = &[
    "startswith",
    "startsWith",
    "endswith",
    "endsWith",
    "split",
    "rsplit",
    "strip",
    "lstrip",
    "rstrip",
    "replace",
    "replaceAll",
    "join",
    "partition",
    "rpartition",
    "indexOf",
    "lastIndexOf",
    "includes",
    "contains",
    "equals",
    "append",
    "removeprefix",
    "removesuffix",
];

impl Scan<'_, '_> {
    pub(super) fn is_site(&mut self, id: ExprId, expr: Expr) -> bool {
        let facts = self.facts;
        match expr {
            Expr::Call(callee, arguments) | Expr::New(callee, arguments) => {
                self.is_call(id, callee, facts.list(arguments))
            }
            Expr::Object(ExprId::NONE, _) if !facts.semantics().elides_literal_types => {
                self.rules.for_object(facts, id).iter().any(|rule| self.admits(rule))
            }
            Expr::Object(ty, _) => self.noted(ty).is_some(),
            Expr::Assign(target, _) => self.has_assignment_rule(target),
            Expr::Unary(Unary::Element, looped) => {
                self.rules.noted(NameKey::of(LOOP)).any(|rule| self.imports_framework_of(rule))
                    && matches!(
                        facts.expr(looped),
                        Expr::Name(..) | Expr::Member(..) | Expr::Call(..)
                    )
            }
            _ => false,
        }
    }

    /// The first noted rule whose pattern ends as the name or member `expr` does.
    fn noted(&self, expr: ExprId) -> Option<&Rule> {
        let name = self.facts.last_name(expr)?;
        self.rules.noted(self.facts.key(name)).find(|rule| self.admits(rule))
    }

    fn has_assignment_rule(&self, target: ExprId) -> bool {
        let name = self.facts.last_name(target).unwrap_or_default();
        self.rules.noted(self.facts.key(name)).any(|rule| rule.trigger == Trigger::Assignment)
    }

    fn admits(&self, rule: &Rule) -> bool {
        rule.admits(self.facts, || self.is_generated)
    }

    pub(super) fn is_decorator(&mut self, decl: DeclId, decorator: ExprId) -> bool {
        let head = match self.facts.expr(decorator) {
            Expr::Call(head, _) => head,
            _ => decorator,
        };
        let name = self.facts.last_name(head).map_or("", |name| self.facts.text(name));
        self.noted(head).is_some() || name == "RestController" || {
            let all = self.ev.decorators(DeclRef { file: self.file, decl });
            all.iter().any(|&(_, value)| self.may_be_noted(value))
        }
    }

    /// Whether a decorator is one that a rule notes, extends one, or may make one.
    fn may_be_noted(&mut self, decorator: Value) -> bool {
        let rules = self.rules;
        let is_noted = |name: &str| rules.noted(NameKey::of(name)).next().is_some();
        self.ev.simple_name(decorator).is_some_and(is_noted)
            || match decorator {
                Value::Type(own) => self.ev.has_ancestor_named(own, is_noted),
                Value::Function(..) => {
                    self.facts.semantics().decorators == Some(Decorators::Factories)
                }
                _ => false,
            }
    }

    fn is_call(&mut self, call: ExprId, callee: ExprId, arguments: &[ExprId]) -> bool {
        let name = self.facts.last_name(callee).map_or("", |name| self.facts.text(name));
        let is_indexed = matches!(self.facts.expr(callee), Expr::Index(..));
        let has_rule = self.noted(callee).is_some()
            && !(is_indexed && self.facts.semantics().index == Index::Member);
        if has_rule && self.rules.on_anything(Trigger::Call, name).any(|rule| self.admits(rule)) {
            return true;
        }
        if self.meets_a_framework(call) {
            return true;
        }
        let found = self.ev.callee(self.file, call);
        let called = found.meaning.map(|meaning| meaning.value).unwrap_or_default();
        if !matches!(called, Value::External(..) | Value::Type(_))
            && self.hands_on_an_object(callee, found.function, arguments)
        {
            return true;
        }
        let is_verb = has_rule && verb_named(name).is_some();
        match (called, found.function) {
            (Value::Type(_), _) => false,
            (_, Value::Function(function, _)) => {
                let flags = self.ev.shape(function.file).decl(function.decl).flags;
                // The graph has no calls of a lambda, nor of an object that fits an interface.
                let is_indirect = is_verb
                    && flags.contains(Flags::BODILESS)
                    && self.facts.semantics().interfaces == Interfaces::ListedOrByShape
                    && (self.takes_an_address(function) || self.has_address(arguments));
                is_indirect
                    || is_verb && self.has_written_path(arguments)
                    || !flags.contains(Flags::SYMBOL)
                        && (self.takes_an_address(function) || self.has_address(arguments))
            }
            (Value::External(..), _) if !has_rule || self.is_of_the_language(called) => false,
            _ if has_rule && (self.is_set_up_here(callee) || self.is_on_a_task(callee)) => true,
            (Value::External(..), _) => self.has_address(arguments),
            _ if has_rule && !COMMON_NAMES.contains(&name) => true,
            _ if is_verb && self.is_on_a_client(callee) => true,
            _ if has_rule || name.is_empty() => self.has_address(arguments),
            _ if STRING_METHODS.contains(&name) => false,
            _ => {
                self.has_written_path(arguments)
                    || self.is_computed(callee) && self.has_address(arguments)
            }
        }
    }

    pub(super) fn meets_a_framework(&mut self, call: ExprId) -> bool {
        let called = self.ev.callee(self.file, call).meaning.unwrap_or_default().value;
        let parts = match called {
            Value::Union(_) | Value::Both(_) => self.ev.parts(called),
            _ => Vec::new(),
        };
        parts.into_iter().chain([called]).any(|part| self.is_of_a_framework(part))
    }

    /// Whether a variable is called with a router or a consumer: `worker(ctx, reader)`.
    fn hands_on_an_object(
        &mut self,
        callee: ExprId,
        function: Value,
        arguments: &[ExprId],
    ) -> bool {
        let is_open = match function {
            Value::Function(it, _) => {
                self.ev.shape(it.file).decl(it.decl).flags.contains(Flags::BODILESS)
            }
            other => other == Value::Unknown,
        };
        is_open
            && matches!(self.facts.expr(callee), Expr::Name(..))
            && arguments.iter().take(3).any(|&argument| {
                let value = self.ev.evaluate(self.file, argument).value;
                let Some(path) = self.path_of(value) else { return false };
                let mut rules =
                    self.rules.matching(Trigger::Call, path.first_callee().unwrap_or(&path));
                rules.any(|rule| rule.returns.is_some_and(|kind| !kind.is("url")))
            })
    }

    /// Whether `callee` is a method of one of the language's own collections or strings.
    fn is_of_the_language(&self, callee: Value) -> bool {
        matches!(
            self.ev.external_root(callee),
            Some("builtins" | "builtin" | "collections" | "types" | "std")
        )
    }

    /// Whether the receiver of `callee` is named as scripts name their HTTP clients.
    fn is_on_a_client(&self, callee: ExprId) -> bool {
        let Expr::Member(object, _) = self.facts.expr(callee) else { return false };
        let name = self.facts.last_name(object).map_or("", |name| self.facts.text(name));
        self.facts.semantics().get_is_mostly_a_request && is_client_name(name)
    }

    /// Whether the receiver of `callee` is a function that a decorator may have made an object of.
    fn is_on_a_task(&mut self, callee: ExprId) -> bool {
        let Expr::Member(object, _) = self.facts.expr(callee) else { return false };
        self.ev.evaluate(self.file, object).origin.is_some_and(|at| {
            let decl = self.ev.decl(at);
            decl.kind == DeclKind::Function
                && !self.ev.shape(at.file).list(decl.decorators).is_empty()
        })
    }

    /// Whether `callee` is `object[name]`, or a variable.
    fn is_computed(&self, callee: ExprId) -> bool {
        matches!(self.facts.expr(callee), Expr::Index(..) | Expr::Name(..))
    }

    /// Whether the name has a rule of a framework that this file imports. Outside JavaScript,
    /// `get` is mostly a dictionary's even so.
    fn is_set_up_here(&self, callee: ExprId) -> bool {
        let name = self.facts.last_name(callee).unwrap_or_default();
        (self.facts.semantics().get_is_mostly_a_request
            || verb_named(self.facts.text(name)).is_none())
            && self.rules.noted(self.facts.key(name)).any(|rule| self.imports_framework_of(rule))
    }

    fn imports_framework_of(&self, rule: &Rule) -> bool {
        let mut modules = self.facts.imports.iter().map(|import| self.facts.key(import.module));
        modules.any(|module| self.rules.is_module_of(&rule.framework.name, module))
    }

    /// Whether `callee` is reached from something that a rule knows, and may meet one itself.
    fn is_of_a_framework(&mut self, callee: Value) -> bool {
        let Some(last) = self.ev.simple_name(callee).map(NameKey::of) else { return false };
        // Rules say what `dict(...)` is worth, but its `get` is no framework's.
        if !self.rules.ends_a_pattern(last) || self.ev.external_root(callee) == Some("builtins") {
            return false;
        }
        let Some(path) = self.path_of(callee) else { return false };
        let mut exact = self.rules.matching(Trigger::Call, &path).peekable();
        if exact.peek().is_some() {
            return exact.any(Rule::is_noted);
        }
        let is_object =
            |start| self.rules.matching(Trigger::Read, start).any(|it| it.returns.is_some());
        path.first_callee().is_some_and(|head| self.rules.leads_somewhere(head))
            || path.first_callee().unwrap_or(&path).beginnings().any(is_object)
    }

    fn path_of(&self, value: Value) -> Option<ExternalPath> {
        Some(ExternalPath::as_in_rules(&self.ev.external_steps(value)?, self.facts, self.rules))
    }

    /// Whether one of the first arguments is a path that is written out, or is named like one.
    fn has_address(&mut self, arguments: &[ExprId]) -> bool {
        self.has_written_path(arguments)
            || arguments.iter().take(2).any(|&it| self.is_named_address(it) && !self.is_key(it))
    }

    fn takes_an_address(&mut self, function: DeclRef) -> bool {
        let (first, facts) =
            (self.ev.parameters(function).first().copied(), self.ev.shape(function.file));
        first.is_some_and(|first| is_address_name(facts.name(first.decl)))
    }

    fn is_named_address(&self, argument: ExprId) -> bool {
        let facts = self.facts;
        let is_named = |name| is_address_name(facts.text(name));
        let named = match facts.expr(argument) {
            Expr::Named(name, _) => return is_named(name),
            Expr::Object(_, entries) => {
                let is_url = |&it: &ExprId| matches!(facts.expr(it), Expr::Named(key, _) if matches!(facts.text(key), "url" | "uri"));
                return facts.list(entries).iter().any(is_url);
            }
            Expr::Template(parts) => {
                let first = facts.list(parts).iter().find(|&&it| facts.last_name(it).is_some());
                first.copied().unwrap_or_default()
            }
            Expr::Call(first, _) | Expr::New(first, _) | Expr::Binary(_, first, _) => first,
            _ => argument,
        };
        // `ROUTES.users` is an entry of a table of addresses.
        let is_in_a_table = matches!(facts.expr(named), Expr::Member(table, _)
            if facts.last_name(table).is_some_and(|it| is_table_name(facts.text(it))));
        is_in_a_table || facts.last_name(named).is_some_and(is_named)
    }

    /// Whether `argument` is a constant that holds one word, as `CONF_URL = "url"` does.
    fn is_key(&mut self, argument: ExprId) -> bool {
        let Some(origin) = self.ev.evaluate(self.file, argument).origin else { return false };
        let facts = self.ev.shape(origin.file);
        let decl = facts.decl(origin.decl);
        decl.unit == 0
            && decl.kind != DeclKind::Parameter
            && matches!(facts.expr(decl.value), Expr::Str(text) if is_word(facts.text(text)))
    }

    fn has_written_path(&self, arguments: &[ExprId]) -> bool {
        arguments.iter().take(2).any(|&argument| self.is_path(argument, 0))
    }

    fn is_path(&self, expr: ExprId, depth: u32) -> bool {
        let inner = |expr| depth < 8 && self.is_path(expr, depth + 1);
        match self.facts.expr(expr) {
            Expr::Str(text) => {
                let text = self.facts.text(text);
                (text.starts_with('/')
                    || text.starts_with("http") && text.contains("://")
                    || text.starts_with("api/"))
                    && !text.contains([' ', '\n'])
            }
            Expr::Template(parts) | Expr::Object(_, parts) | Expr::Choice(parts) => {
                self.facts.list(parts).iter().any(|&part| inner(part))
            }
            Expr::Named(name, value) => is_address_name(self.facts.text(name)) && inner(value),
            Expr::Binary(_, left, right) => inner(right) || inner(left),
            _ => false,
        }
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}
