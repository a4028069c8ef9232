//! The rules that decorators and annotations meet, a project's own among them.

use std::rc::Rc;

use roadsign_facts::semantics::Decorators;
use roadsign_facts::{DeclKind, Expr, ExprId, NameKey};
use roadsign_link::{DeclRef, Space};

use super::{Applied, Entries, External, Instance, Machine, Origin, Site, Value};
use crate::path::ExternalPath;
use crate::rules::{Slot, Trigger};

impl<'a> Machine<'a> {
    /// The rules that a declaration's decorators meet.
    pub fn decorations(&mut self, at: DeclRef) -> Vec<Applied<'a>> {
        let (facts, decl) = (self.code.facts(at.file), self.code.decl(at));
        let mut all = Vec::new();
        for &expr in facts.list(decl.decorators) {
            all.extend(self.decoration(at, Site { file: at.file, expr }).0);
        }
        all
    }

    /// The rules that the decorator at `site` meets, and what it is.
    pub fn decoration(&mut self, at: DeclRef, site: Site) -> (Vec<Applied<'a>>, Value<'a>) {
        let head = match self.code.expr(site) {
            Expr::Call(head, _) => site.at(head),
            _ => site,
        };
        let space = self.code.ev.decorator_space(at.file).unwrap_or(Space::Call);
        let is_type = matches!(self.code.decl(at).kind, DeclKind::Class | DeclKind::Interface);
        let trigger = if is_type { Trigger::Class } else { Trigger::Call };
        let (decorator, arguments) =
            (self.in_space(head, &None, space), self.arguments(site, &None));
        let mut all = Vec::new();
        for each in decorator.alternatives() {
            match each {
                Value::External(library) => {
                    for trigger in [trigger, Trigger::Decorator] {
                        all.extend(self.applied(trigger, library, arguments.clone(), site, &None));
                    }
                }
                Value::Function(closure)
                    if self.code.semantics(at.file).decorators == Some(Decorators::Factories)
                        && head != site =>
                {
                    let made = self.run(closure, arguments.clone(), site);
                    all.extend(self.applied_through(&made, trigger, site));
                }
                Value::Class(own)
                    if space == Space::Type && self.code.decl(*own).kind == DeclKind::Class =>
                {
                    all.extend(self.applied_to_bases(*own, arguments.clone(), trigger, site));
                }
                // An annotation of the project's own that stands for others.
                Value::Class(own)
                    if space == Space::Type
                        && !self.active.contains(own)
                        && trigger == Trigger::Class =>
                {
                    self.active.push(*own);
                    // What it is given is meant for a mark that it leaves empty, as by `@AliasFor`.
                    let mut marks = self.decorations(*own);
                    for mark in marks.iter_mut().filter(|it| it.arguments.is_empty()) {
                        mark.arguments = arguments.clone();
                    }
                    all.extend(marks);
                    self.active.pop();
                }
                _ => {}
            }
        }
        // Rust's `#[macro_use]` brings attributes into a whole crate, where no import shows them.
        if let (true, Expr::Name(name, _)) = (all.is_empty(), self.code.expr(head))
            && self.code.ev.reaching(head.file, head.expr).is_empty()
        {
            let name = self.code.facts(site.file).text(name);
            for rule in self.code.rules(site.file).on_anything(Trigger::Decorator, name) {
                let path = ExternalPath::named(name);
                all.extend(self.apply(rule, path, Value::Nothing, arguments.clone(), site, &None));
            }
        }
        for each in &mut all {
            each.decorated = Some(at);
            each.origin = each.parent.as_ref().map_or(Origin::Declared(at), |_| each.origin);
        }
        (all, decorator)
    }

    /// The rules that the library's bases of a project's own attribute meet, with what its
    /// constructors pass up. The attribute itself is their `@self`.
    fn applied_to_bases(
        &mut self,
        own: DeclRef,
        arguments: Entries<'a>,
        trigger: Trigger,
        site: Site,
    ) -> Vec<Applied<'a>> {
        let instance = Rc::new(Instance { class: own, site: Some(site), arguments: Ok(arguments) });
        let mut all = Vec::new();
        for path in self.code.library_bases(own) {
            for rule in self.code.rules(site.file).matching(trigger, &path) {
                let passed = self
                    .constructor_arguments(&instance, own, DeclRef::module(own.file))
                    .unwrap_or_default();
                all.extend(self.apply(
                    rule,
                    path.clone(),
                    Value::Instance(Rc::clone(&instance)),
                    passed,
                    site,
                    &None,
                ));
            }
        }
        all
    }

    /// The rules that the library's decorators meet which a project's own function returns.
    fn applied_through(
        &mut self,
        made: &Value<'a>,
        trigger: Trigger,
        site: Site,
    ) -> Vec<Applied<'a>> {
        let mut all = Vec::new();
        for each in self.flatten(made) {
            let Value::External(result) = &each else { continue };
            let (Some(path), Some(arguments)) = (result.path.callee(), &result.arguments) else {
                continue;
            };
            let decorator = External { path: path.clone(), object: None, arguments: None };
            for trigger in [trigger, Trigger::Decorator] {
                all.extend(self.applied(trigger, &decorator, arguments.clone(), site, &None));
            }
        }
        all
    }

    /// The object that a decorator makes of a function, as Celery's makes a task.
    pub(super) fn decorated_object(&mut self, function: DeclRef) -> Option<Value<'a>> {
        let mut all = self.decorations(function);
        all.retain(|each| each.rule.returns.is_some());
        (!all.is_empty()).then(|| self.result_of(&all))
    }

    fn is_handed_over(&mut self, parameter: DeclRef) -> bool {
        let function = self.code.container(parameter);
        let key = self.code.handed_over(function);
        !self.code.offered(key).is_empty()
    }

    /// What a framework puts into a field or a parameter, by its decorator or its name.
    pub(super) fn injected(&mut self, at: DeclRef) -> Option<Value<'a>> {
        let (decl, name) = (self.code.decl(at), self.code.name_of(at));
        if !matches!(decl.kind, DeclKind::Parameter | DeclKind::Field) {
            return None;
        }
        let mut all = self.decorations(at);
        all.retain(|each| each.rule.returns.is_some() || each.rule.selector(Slot::Value).is_some());
        if decl.kind == DeclKind::Parameter {
            let site = Site { file: at.file, expr: ExprId::NONE };
            for rule in self.code.rules(at.file).keyed(Trigger::Parameter, NameKey::of(name)) {
                // A plugin that is registered in the code is handed its router there.
                if rule.returns.is_some_and(|kind| kind.is("router")) && self.is_handed_over(at) {
                    continue;
                }
                all.extend(self.apply(
                    rule,
                    ExternalPath::named(name),
                    Value::Nothing,
                    Entries::default(),
                    site,
                    &None,
                ));
            }
        }
        (!all.is_empty()).then(|| self.result_of(&all))
    }
}
