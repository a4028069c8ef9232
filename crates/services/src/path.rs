//! The way to something outside the repository, step by step: `fastapi`, `APIRouter`, a call, `get`.

use std::fmt;
use std::rc::Rc;

use roadsign_facts::{FileFacts, Imported, NameKey};
use roadsign_link::ExternalStep;

use crate::rules::{Kind, RuleSet};

/// The names by which a script reaches the global object from itself.
const GLOBAL_OBJECTS: &[&str] = &["window", "globalThis", "self"];

/// A path. It starts at a package, or at the nearest object that a rule made.
#[derive(Debug, Clone)]
pub(crate) struct ExternalPath(Rc<Link>);

#[derive(Debug)]
struct Link {
    before: Option<ExternalPath>,
    step: Step,
    /// The key of the whole path as a rule's pattern spells it.
    key: NameKey,
}

#[derive(Debug)]
pub(crate) enum Step {
    Object(Kind),
    Name(Box<str>),
    Call,
}

impl PartialEq for ExternalPath {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl ExternalPath {
    pub fn named(name: &str) -> Self {
        Self(Rc::new(Link { before: None, step: Step::Name(name.into()), key: NameKey::of(name) }))
    }

    pub fn of_object(kind: Kind) -> Self {
        Self(Rc::new(Link { before: None, step: Step::Object(kind), key: kind.key }))
    }

    /// The path that a rule writes as `a.b.C`.
    pub fn dotted(text: &str) -> Self {
        let mut names = text.split('.');
        let first = Self::named(names.next().unwrap_or_default());
        names.fold(first, |path, name| path.member(name))
    }

    /// The path that linking found in the file of `facts`, as rules spell it: with no `node:`,
    /// `window.` or major version, and with the package of a wildcard import filled in.
    pub fn as_in_rules(steps: &[ExternalStep<'_>], facts: &FileFacts, rules: &RuleSet) -> Self {
        use ExternalStep::{Call, Name};
        let (first, rest) = match steps {
            [Name("*"), rest @ ..] => {
                let Some(Name(name)) = rest.first() else { return Self::named("*") };
                let wildcards = facts.imports.iter().filter(|it| it.what == Imported::All);
                let mut written = wildcards.map(|it| facts.text(it.module).replace("::", "."));
                let has_it = |package: &String| {
                    rules.has_beginning(NameKey::of(package).then(".").then(name))
                };
                let package = written.find(has_it).map(|it| Self::dotted(&it)).or_else(|| {
                    rules
                        .conventions
                        .implied_imports
                        .iter()
                        .find(|it| has_it(it))
                        .map(|it| Self::dotted(it))
                });
                (package.unwrap_or_else(|| Self::named("*")), rest)
            }
            [Name(package), rest @ ..] if facts.semantics().versioned_import_paths => {
                (Self::named(&without_version(package)), rest)
            }
            [Name(package), rest @ ..] => (Self::named(package.trim_start_matches("node:")), rest),
            _ => (Self::named(""), steps),
        };
        rest.iter().fold(first, |path, step| match step {
            Name(name) if path.is_itself_under(name) => path,
            Name(name) => path.member(name),
            Call => path.called(),
        })
    }

    /// Whether this is the global object, and `name` one of its names for itself.
    pub fn is_itself_under(&self, name: &str) -> bool {
        self.key() == NameKey::of("global") && GLOBAL_OBJECTS.contains(&name)
    }

    pub fn member(&self, name: &str) -> Self {
        let key = self.key().then(".").then(name);
        Self(Rc::new(Link { before: Some(self.clone()), step: Step::Name(name.into()), key }))
    }

    /// What calling it gives, or an instance of it.
    pub fn called(&self) -> Self {
        let key = self.key().then("()");
        Self(Rc::new(Link { before: Some(self.clone()), step: Step::Call, key }))
    }

    pub fn key(&self) -> NameKey {
        self.0.key
    }

    pub fn last_step(&self) -> &Step {
        &self.0.step
    }

    /// Itself, then each shorter path that it continues.
    pub fn beginnings(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |path| path.0.before.as_ref())
    }

    /// Its names, the last first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.beginnings().filter_map(Self::name)
    }

    /// Its last step, if that is a name.
    pub fn name(&self) -> Option<&str> {
        let Step::Name(name) = &self.0.step else { return None };
        Some(name)
    }

    /// What it is a member of, if it ends with a name.
    pub fn owner(&self) -> Option<&Self> {
        self.name().and(self.0.before.as_ref())
    }

    /// What was called, if it ends with a call.
    pub fn callee(&self) -> Option<&Self> {
        self.0.before.as_ref().filter(|_| matches!(self.0.step, Step::Call))
    }

    /// Without the calls at its end.
    pub fn without_calls(&self) -> &Self {
        self.beginnings().find(|path| path.callee().is_none()).unwrap_or(self)
    }

    /// Its last name, whatever calls follow that.
    pub fn last_name(&self) -> &str {
        self.without_calls().name().unwrap_or_default()
    }

    /// The first thing on it that is called.
    pub fn first_callee(&self) -> Option<&Self> {
        self.beginnings().filter_map(Self::callee).last()
    }

    /// The kind of object that it is.
    pub fn kind(&self) -> Option<Kind> {
        let Step::Object(kind) = self.0.step else { return None };
        Some(kind)
    }

    /// Whether it is an object of the kind that some framework calls `name`.
    pub fn is_a(&self, name: &str) -> bool {
        self.kind().is_some_and(|kind| kind.is(name))
    }

    /// The kind of object that it starts at.
    pub fn first_kind(&self) -> Option<Kind> {
        self.beginnings().last()?.kind()
    }
}

/// Its names, with dots between them.
impl fmt::Display for ExternalPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names: Vec<_> = self.names().collect();
        names.reverse();
        formatter.write_str(&names.join("."))
    }
}

/// `github.com/go-chi/chi/v5` as `github.com/go-chi/chi`.
fn without_version(package: &str) -> String {
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
    let mut parts: Vec<_> = package.split('/').collect();
    if let Some(at) = parts.iter().skip(1).position(|part| is_version(part)) {
        parts.remove(at + 1);
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_has_the_key_of_its_pattern() {
        let path = ExternalPath::named("socket.io").member("Server").called().member("on");
        assert_eq!(path.key(), NameKey::of("socket.io.Server().on"));
        assert_eq!(path.names().collect::<Vec<_>>(), ["on", "Server", "socket.io"]);
        assert_eq!(path.first_callee().unwrap().name(), Some("Server"));
        assert_eq!(path.owner().unwrap().last_name(), "Server");
    }

    #[test]
    fn only_a_whole_part_is_a_version() {
        assert_eq!(
            without_version("github.com/go-chi/chi/v5/middleware"),
            "github.com/go-chi/chi/middleware"
        );
        assert_eq!(without_version("github.com/spf13/viper"), "github.com/spf13/viper");
    }
}
