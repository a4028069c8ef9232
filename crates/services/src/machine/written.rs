//! The selectors that ask how something is written or typed, and not what it is worth.

use roadsign_facts::Expr;
use roadsign_link::{DeclRef, Value as Resolved};

use super::{Applied, Entry, Lazy, Machine, Site, Value};
use crate::rules::Selector;

impl<'a> Machine<'a> {
    /// Where `selector` is written, if it is an argument or the receiver.
    fn written(&mut self, selector: &Selector, applied: &Applied<'a>) -> Option<Site> {
        match (selector, self.code.expr(applied.site)) {
            (Selector::Position(at), _) => match applied.arguments.get(*at)? {
                Entry::Positional(Lazy::Written(site, _)) => Some(*site),
                _ => None,
            },
            (Selector::Written, Expr::Call(callee, _)) => {
                match self.code.expr(applied.site.at(callee)) {
                    Expr::Member(object, _) => Some(applied.site.at(object)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// What stands before the dot, as the repository's own code sees it.
    pub(super) fn written_receiver(&mut self, applied: &Applied<'a>) -> Value<'a> {
        match self.written(&Selector::Written, applied) {
            Some(site) => self.receiver(site, &applied.env),
            None => Value::Nothing,
        }
    }

    /// The class that something is, or is of. Where it has subclasses, a caller may say which.
    pub(super) fn class_at(&mut self, selector: &Selector, applied: &Applied<'a>) -> Value<'a> {
        let site = self.written(selector, applied);
        // Java writes a class as `Order.class`.
        if let Some(site) = site
            && let Expr::Member(ty, _) = self.code.expr(site)
            && self.code.last_name(site) == Some("class")
        {
            return self.class_named(site.at(ty)).map_or(Value::Nothing, Value::Class);
        }
        let value = self.select(selector, applied);
        let classes = self.flatten(&value).into_iter().map(|each| match each {
            Value::Class(class) => Some(Value::Class(class)),
            Value::Instance(instance) => Some(Value::Class(instance.class)),
            _ => None,
        });
        if let Some(all) = classes.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) {
            return Value::any(all);
        }
        let typed = site.map(|site| self.code.ev.evaluate(site.file, site.expr).value);
        match typed.map(|it| self.code.ev.bound_of(it)) {
            Some(Resolved::Instance(class, _))
                if value.need().is_none() || self.code.subclasses(class).is_empty() =>
            {
                Value::Class(class)
            }
            _ if value.need().is_some() => value,
            _ => Value::Nothing,
        }
    }

    /// The class of the decorated function's first parameter.
    pub(super) fn parameter_class(&mut self, applied: &Applied<'a>) -> Value<'a> {
        let first = applied.decorated.and_then(|it| self.code.ev.parameters(it).first().copied());
        let ty = first.map(|it| Site { file: it.file, expr: self.code.decl(it).ty });
        ty.and_then(|ty| self.class_named(ty)).map_or(Value::Nothing, Value::Class)
    }

    fn class_named(&mut self, ty: Site) -> Option<DeclRef> {
        let Resolved::Instance(class, _) = self.code.ev.annotation(ty.file, ty.expr) else {
            return None;
        };
        Some(class)
    }
}
