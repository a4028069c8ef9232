//! Values that reach the code from outside it: environment variables, properties, settings
//! modules and test fixtures.

use std::rc::Rc;

use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, NameKey, ScopeId};
use roadsign_link::{DeclRef, FileId, Space, Value as Denoted, is_test_path};
use roadsign_model::Language;
use roadsign_topology::Topology;

use super::{Entries, Entry, Hole, Instance, Lazy, Machine, Site, Text, Value};
use crate::rules::{Function, Slot, last_name};
use crate::spelling::{is_settings_name, snake_case};

/// The argument by which an object that Spring fills knows the prefix of its properties.
const PREFIX: &str = "<prefix>";

impl<'a> Machine<'a> {
    /// What configuration has under `name`.
    pub(super) fn looked_up(
        &mut self,
        function: Function,
        name: &Value<'a>,
        site: Site,
    ) -> Value<'a> {
        let Some(name) = name.literal() else { return name.clone() };
        let found = match function {
            Function::Env => self.configuration(site, |topology, file| topology.env(file, name)),
            Function::Property => {
                self.configuration(site, |topology, file| topology.property(file, name))
            }
            Function::Setting => self.module_setting(name),
            Function::Expand => Some(self.expanded(name).into()),
            Function::Destination => {
                let all = self.world.topology.stream_destinations(self.world.path(self.home), name);
                let named =
                    (!all.is_empty()).then(|| Value::list(all.iter().map(|it| Value::text(it))));
                named.or(Some(Value::text(name)))
            }
            _ => self.ev.module_named(site.file, name).map(|it| Value::Module(Denoted::Module(it))),
        };
        found.unwrap_or_else(|| Value::Unknown(Hole::named(name)))
    }

    /// A setting of the service that the question is about, or else of the one that reads it.
    fn configuration(
        &self,
        site: Site,
        read: impl Fn(&Topology, &str) -> Option<String>,
    ) -> Option<Value<'a>> {
        let of = |file| read(self.world.topology, self.world.path(file));
        of(self.home).or_else(|| of(site.file)).map(|text| Value::text(&text))
    }

    /// A field of a Go or Rust struct that is loaded from a file or the environment by its
    /// name: `cfg.Kafka.Topic` is the key `kafka.topic`, and `cfg.UsersURL` is `USERS_URL`.
    pub(super) fn loaded_setting(&mut self, mut object: Site, name: &str) -> Option<Value<'a>> {
        if !matches!(self.language(object.file), Language::Go | Language::Rust) {
            return None;
        }
        let mut path = vec![name];
        loop {
            let holder = self.last_name(object)?;
            if is_settings_name(holder) {
                break;
            }
            let Expr::Member(outer, _) = self.expr(object) else { return None };
            path.insert(0, holder);
            object = object.at(outer);
        }
        let key = path.iter().map(|part| snake_case(part)).collect::<Vec<_>>().join(".");
        self.configuration(object, |topology, file| topology.property(file, &key))
    }

    /// `text` with each `${key:default}` worked out.
    pub fn expanded(&self, text: &str) -> Text {
        let expanded = self.world.topology.expand(self.world.path(self.home), text);
        let key = text.split_once("${").and_then(|(_, rest)| rest.split(['}', ':']).next());
        Text::literal(&expanded).naming_holes(key.unwrap_or_default())
    }

    /// A constant of one of the service's settings modules, or of a class there, as Flask has it.
    fn module_setting(&mut self, name: &str) -> Option<Value<'a>> {
        let service = self.world.service(self.home);
        let modules =
            self.world.settings_modules.iter().filter(|&&it| self.world.service(it) == service);
        let modules: Vec<_> = modules.copied().collect();
        let declared = modules.into_iter().find_map(|file| {
            let classes = self.facts(file).inner_decls(DeclId::MODULE, DeclKind::Class);
            let mut classes = classes.into_iter().map(|decl| DeclRef { file, decl });
            self.top_level(file, name)
                .or_else(|| classes.find_map(|it| self.own_members(it, name, Space::Value).pop()))
        })?;
        Some(self.stores_of(declared, &None))
    }

    /// The patterns of a URL module, given by name or as itself, of a list, or of `(either, name)`.
    pub(super) fn url_patterns(&mut self, given: &Value<'a>, site: Site) -> Value<'a> {
        match given {
            Value::Text(_) => {
                let module = self.looked_up(Function::Module, given, site);
                if matches!(module, Value::Module(_)) {
                    self.url_patterns(&module, site)
                } else {
                    module
                }
            }
            Value::Module(_) => self.member(given, "urlpatterns"),
            Value::List(items)
                if items.len() == 2 && self.position(items, 1).literal().is_some() =>
            {
                let first = self.position(items, 0);
                self.step(|this| this.url_patterns(&first, site))
            }
            _ => given.clone(),
        }
    }

    pub fn top_level(&mut self, file: FileId, name: &str) -> Option<DeclRef> {
        let bound = self.facts(file).bound(ScopeId::MODULE, NameKey::of(name));
        bound.first().map(|binding| DeclRef { file, decl: binding.decl })
    }

    /// A field that is filled from configuration because of its class: by Spring's
    /// `@ConfigurationProperties`, or from the environment by pydantic's `BaseSettings`.
    pub(super) fn configured(
        &mut self,
        instance: &Instance<'a>,
        field: DeclRef,
    ) -> Option<Value<'a>> {
        let (site, name) = (Site { file: field.file, expr: ExprId::NONE }, self.name_of(field));
        if self.language(field.file) == Language::Python {
            let bases = self.library_bases(instance.class);
            bases.iter().find(|base| last_name(base) == "BaseSettings")?;
            return self
                .configuration(site, |topology, file| topology.env(file, &name.to_uppercase()));
        }
        let key = format!("{}.{name}", self.property_prefix(instance)?);
        let declared = self.decl(field).ty;
        if let Denoted::Instance(class, _) = self.ev.annotation(field.file, declared)
            && self.decl(class).kind == DeclKind::Class
        {
            let prefix = Entry::Named(PREFIX.into(), Lazy::Ready(Value::text(&key)));
            let nested = Instance { class, site: None, arguments: Ok([prefix].into()) };
            return Some(Value::Instance(Rc::new(nested)));
        }
        let set = self.configuration(site, |topology, file| topology.property(file, &key));
        let is_text = self.last_name(site.at(declared)) == Some("String");
        let has_default = self.decl(field).value != ExprId::NONE;
        set.or_else(|| (is_text && !has_default).then(|| Value::Unknown(Hole::named(&key))))
    }

    fn property_prefix(&mut self, instance: &Instance<'a>) -> Option<String> {
        match instance.arguments.as_deref() {
            Ok([Entry::Named(name, Lazy::Ready(prefix))]) if **name == *PREFIX => {
                prefix.literal().map(str::to_owned)
            }
            _ => self.class_prefix(instance.class),
        }
    }

    /// The prefix of the properties that fill `class`, which may be nested in the annotated one.
    fn class_prefix(&mut self, class: DeclRef) -> Option<String> {
        let decorations = self.decorations(class);
        if let Some(applied) =
            decorations.iter().find(|it| it.rule.selector(Slot::Properties).is_some())
        {
            return self.own_slot(applied, Slot::Properties).literal().map(str::to_owned);
        }
        let (outer, facts) = (self.container(class), self.facts(class.file));
        if self.decl(outer).kind != DeclKind::Class || outer.decl >= class.decl {
            return None;
        }
        let fields = facts.inner_decls(outer.decl, DeclKind::Field).into_iter();
        let mut holders = fields
            .filter(|&it| facts.last_name(facts.decl(it).ty) == Some(facts.decl(class.decl).name));
        let holder = holders.next().filter(|_| holders.next().is_none())?;
        Some(format!("{}.{}", self.class_prefix(outer)?, facts.name(holder)))
    }

    /// What FastAPI hands to `client: Annotated[Client, Depends(make)]`, directly or by an alias.
    pub(super) fn dependency(&mut self, parameter: DeclRef) -> Option<Value<'a>> {
        let mut ty = Site { file: parameter.file, expr: self.decl(parameter).ty };
        if self.language(ty.file) != Language::Python {
            return None;
        }
        if let Expr::Name(..) = self.expr(ty) {
            let alias = self.ev.evaluate(ty.file, ty.expr).origin?;
            ty = Site { file: alias.file, expr: self.decl(alias).value };
        }
        let facts = self.facts(ty.file);
        let Expr::Index(_, index) = facts.expr(ty.expr) else { return None };
        let Expr::Tuple(items) = facts.expr(index) else { return None };
        let last = *facts.list(items).last()?;
        let Expr::Call(callee, _) = facts.expr(last) else { return None };
        (self.last_name(ty.at(callee)) == Some("Depends"))
            .then(|| self.evaluate(ty.at(last), &None))
    }

    /// What pytest hands to a parameter: the fixture of its name, in its file or a `conftest.py`.
    pub(super) fn fixture(&mut self, parameter: DeclRef) -> Option<Value<'a>> {
        let path = self.world.path(parameter.file);
        if self.language(parameter.file) != Language::Python || !is_test_path(path) {
            return None;
        }
        let (world, name) = (self.world, self.name_of(parameter));
        let folders = path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""]);
        let shared = folders.filter_map(|folder| world.file_at(&format!("{folder}conftest.py")));
        let fixture = [parameter.file].into_iter().chain(shared).find_map(|file| {
            let (declared, facts) = (self.top_level(file, name)?, self.facts(file));
            let decorators = facts.list(facts.decl(declared.decl).decorators);
            (facts.decl(declared.decl).kind == DeclKind::Function && !decorators.is_empty())
                .then_some(declared)
        })?;
        let (function, site) =
            (self.declared(fixture, &None), Site { file: fixture.file, expr: ExprId::NONE });
        Some(self.call(&function, Entries::default(), site, &None))
    }
}
