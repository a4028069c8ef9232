//! The files, classes and methods that a rule's arguments name.

use roadsign_facts::Expr;
use roadsign_link::{FileId, Space, Value as Resolved};

use super::{Machine, Site, Value};

/// The method that a class runs where it is given as a function.
const CALLED: &str = "__invoke";

impl<'a> Machine<'a> {
    /// The source file at `relative`, from the folder of `file` or the nearest above that has it.
    pub(super) fn file_near(&mut self, file: FileId, relative: &str) -> Option<FileId> {
        let levels =
            if relative.starts_with('.') { 0 } else { self.code.path(file).matches('/').count() };
        (0..=levels).find_map(|up| {
            let path = self.code.beside(file, &["../".repeat(up).as_str(), relative].concat())?;
            self.code.ev.file_at(&path)
        })
    }

    /// The file that `draw(name)` reads: in the folder `routes` beside `file`, or in that of `file` itself.
    pub fn drawn_file(&mut self, file: FileId, name: &str) -> Option<FileId> {
        let (_, extension) = self.code.path(file).rsplit_once('.')?;
        self.file_near(file, &format!("routes/{name}.{extension}"))
    }

    pub(super) fn type_argument(&mut self, call: Site) -> Value<'a> {
        let facts = self.code.facts(call.file);
        let Expr::Generic(_, arguments) = facts.expr(facts.expr(call.expr).operands().0[0]) else {
            return Value::Nothing;
        };
        match facts.list(arguments).last().map(|&it| self.code.ev.annotation(call.file, it)) {
            Some(Resolved::Instance(class, _)) => Value::Class(class),
            _ => Value::Nothing,
        }
    }

    /// The method behind `[Class, 'name']`, `'Class@name'`, a class that can be called, or the
    /// `'name'` of one of `controller`. Anything else stays as it is.
    pub fn action(
        &mut self,
        given: &Value<'a>,
        controller: &Value<'a>,
        namespaces: &str,
        site: Site,
    ) -> Value<'a> {
        let (class, name) = match given {
            Value::List(items) => (self.position(items, 0), self.position(items, 1)),
            Value::Record(..) => {
                let inner = self.member(given, "uses");
                return self.step(|this| this.action(&inner, controller, namespaces, site));
            }
            Value::Class(_) => (given.clone(), Value::text(CALLED)),
            Value::Text(text) => match text.as_str().split_once(['@', ':']) {
                Some((class, name)) => (
                    self.controller_named(class, namespaces, site),
                    Value::text(name.trim_start_matches(':')),
                ),
                None if !controller.is_nothing() => (controller.clone(), given.clone()),
                None => {
                    (self.controller_named(text.as_str(), namespaces, site), Value::text(CALLED))
                }
            },
            _ => return given.clone(),
        };
        match self.member_near(&class, name.literal().unwrap_or(CALLED), site, &None, Space::Call) {
            method @ Value::Function(_) => method,
            _ => class,
        }
    }

    /// The class that a string names: in the `namespaces` of the groups around it, which dots
    /// part, or else in full. Either may lie below the namespace of all controllers.
    fn controller_named(&mut self, name: &str, namespaces: &str, site: Site) -> Value<'a> {
        let dotted = |written: &str| {
            // What starts with a backslash is whole.
            let parts = written.rsplit(".\\").next().unwrap_or_default().split(['.', '\\']);
            parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".")
        };
        let names = [dotted(&format!("{namespaces}.{name}")), dotted(name)];
        let usual = &self.code.rules(site.file).conventions.controller_namespaces;
        let mut all = names.iter().flat_map(|name| {
            [name.clone()].into_iter().chain(usual.iter().map(move |it| format!("{it}.{name}")))
        });
        all.find_map(|it| self.code.ev.published_as(site.file, &it))
            .map_or(Value::UNKNOWN, Value::Class)
    }
}
