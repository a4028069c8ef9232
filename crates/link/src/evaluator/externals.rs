//! Values from outside the repository, and what the library tables say of their members.

use roadsign_facts::NameKey;

use super::{Evaluator, Meaning, Space};
use crate::library::{Member, Term};
use crate::value::{Few, Name, Path, Step, Values};
use crate::{FileId, Value};

/// The shape whose members every value has.
const EVERY_TYPE: NameKey = NameKey::of("*");
/// The member that stands for all which a shape does not list.
const FORWARDS: Name<'static> = Name::new(".");

/// One step of the way to something outside the repository.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExternalStep<'a> {
    /// A package, a type or a member. A package's name may have dots and slashes.
    Name(&'a str),
    /// An instance of the type before it, or the result of the function.
    Call,
}

impl<'a> Evaluator<'a> {
    /// The full name of something external. `()` marks an instance or a call's result, as in
    /// `fastapi.APIRouter().get`.
    pub fn external_name(&self, value: Value) -> Option<String> {
        let Value::External(path, _) = value else { return None };
        Some(self.arena.path_text(path))
    }

    /// The same step by step, from the first.
    pub fn external_steps(&self, value: Value) -> Option<Vec<ExternalStep<'a>>> {
        let Value::External(path, _) = value else { return None };
        let steps = self.arena.steps(path).map(|node| match node.step {
            Step::Name => ExternalStep::Name(node.name.text),
            Step::Instance | Step::Result => ExternalStep::Call,
        });
        let mut steps: Vec<_> = steps.collect();
        steps.reverse();
        Some(steps)
    }

    /// The alternatives of a union, the parts of an intersection or the items of a tuple.
    /// Anything else is its own one part.
    pub fn parts(&self, value: Value) -> Vec<Value> {
        match value {
            Value::Union(list) | Value::Both(list) | Value::Tuple(list) => {
                self.arena.slice(list).to_vec()
            }
            _ => vec![value],
        }
    }

    /// The types that a generic type is given. Of the repository's own, each follows its parameter.
    pub fn type_arguments(&self, value: Value) -> Vec<Value> {
        match value {
            Value::External(_, list) => self.arena.slice(list).to_vec(),
            Value::Instance(_, pairs) => {
                self.arena.slice(pairs).iter().skip(1).step_by(2).copied().collect()
            }
            _ => Vec::new(),
        }
    }

    /// The first name of something external: its package, or the start of it.
    pub fn external_root(&self, value: Value) -> Option<&'a str> {
        let Value::External(path, _) = value else { return None };
        self.arena.steps(path).last().map(|root| root.name.text)
    }

    /// The last name of something external.
    pub fn simple_name(&self, value: Value) -> Option<&'a str> {
        let Value::External(path, _) = value else { return None };
        Some(self.arena.node(path).name.text)
    }

    /// The external thing whose path is `names`.
    pub(crate) fn external(&mut self, names: impl IntoIterator<Item = &'a str>) -> Value {
        Value::External(self.arena.path_of(names), Values::EMPTY)
    }

    /// The name that needs no import.
    pub(crate) fn global(&mut self, file: FileId, name: Name<'a>) -> Value {
        let root = self.arena.path_of(self.semantics(file).prelude.iter().copied());
        self.external_member(file, root, Values::EMPTY, name, Value::Unknown)
    }

    /// An instance of a type of the language's own.
    pub(crate) fn builtin(&mut self, file: FileId, name: &'a str, arguments: &[Value]) -> Value {
        let root = self.arena.path_of(self.semantics(file).prelude.iter().copied());
        let ty = self.arena.path(Some(root), Name::new(name));
        Value::External(self.arena.called(ty, Step::Instance), self.arena.list(arguments))
    }

    pub(crate) fn string(&mut self, file: FileId) -> Value {
        self.resolver(file).string(self, file)
    }

    pub(crate) fn array_of(&mut self, file: FileId, element: Value) -> Value {
        self.builtin(file, self.semantics(file).list_type, &[element])
    }

    /// Whether `value` is the member `name` of something external that no table knows.
    pub(crate) fn is_guess(&self, value: Value, name: &str) -> bool {
        matches!(value, Value::External(path, known) if known.is_empty() && {
            let node = self.arena.node(path);
            node.step == Step::Name && node.name.text == name
        })
    }

    /// Whether `value` came out of a library call, so that it may well be of a project's type.
    pub(crate) fn is_library_result(&self, value: Value) -> bool {
        matches!(value, Value::External(path, _) if self.arena.steps(path).any(|it| it.step == Step::Result))
    }

    /// The member `name` of the external `path<arguments>`, reached through `receiver`.
    ///
    /// A function from a table keeps its path, and has its signature as its one argument.
    pub(crate) fn external_member(
        &mut self,
        file: FileId,
        path: Path,
        arguments: Values,
        name: Name<'a>,
        receiver: Value,
    ) -> Value {
        let (owner, library) = (self.arena.node(path), self.resolver(file).library());
        let is_its_own =
            |member: &&Member| member.packages.is_empty() || self.is_from(file, path, member);
        let own = (owner.step != Step::Result)
            .then(|| library.members(owner.name.key, name.key).find(is_its_own));
        let member = own.flatten().or_else(|| library.member(EVERY_TYPE, name.key));
        let path = self.arena.path(Some(path), name);
        match member {
            Some(member) => self.table_member(file, path, member, arguments, receiver),
            None => Value::External(path, Values::EMPTY),
        }
    }

    /// Whether a type is of a package that `member` is described for, or is one that a table made.
    fn is_from(&self, file: FileId, path: Path, member: &Member) -> bool {
        let root = self.arena.steps(path).last().map_or("", |root| root.name.text);
        let is_made = self.arena.steps(path).count() == self.semantics(file).prelude.len() + 2
            && self.semantics(file).prelude.first() == Some(&root);
        is_made || member.packages.has(NameKey::of(root.split('/').next().unwrap_or(root)))
    }

    /// A member of what `holder` holds, where its table says that it passes them on.
    pub(super) fn forwarded(
        &mut self,
        file: FileId,
        holder: Value,
        name: Name<'a>,
        space: Space,
    ) -> Option<Meaning> {
        let Value::External(path, _) = holder else { return None };
        self.resolver(file).library().member(self.arena.node(path).name.key, FORWARDS.key)?;
        let held = self.find_member(file, holder, FORWARDS, space)?.value;
        self.find_member(file, held, name, space).filter(|it| !self.is_guess(it.value, name.text))
    }

    /// A member that every value has, such as Java's `toString`.
    pub(crate) fn universal_member(
        &mut self,
        file: FileId,
        receiver: Value,
        name: Name<'a>,
    ) -> Option<Value> {
        let member = self.resolver(file).library().member(EVERY_TYPE, name.key)?;
        let root = self.arena.path_of(self.semantics(file).prelude.iter().copied());
        let path = self.arena.path(Some(root), name);
        Some(self.table_member(file, path, member, Values::EMPTY, receiver))
    }

    fn table_member(
        &mut self,
        file: FileId,
        path: Path,
        member: &'static Member,
        arguments: Values,
        receiver: Value,
    ) -> Value {
        let known = Known { file, letters: member.parameters.as_bytes(), arguments, receiver };
        match self.term_value(&member.term, known) {
            Value::Tuple(signatures) if matches!(member.term, Term::Overloads(_)) => {
                Value::External(path, signatures)
            }
            signature @ Value::Signature(_) if self.arena.node(path).name.text != "()" => {
                Value::External(path, self.arena.list(&[signature]))
            }
            value => value,
        }
    }

    fn term_value(&mut self, term: &'static Term, known: Known) -> Value {
        let mut all = |terms: &'static [Term]| -> Few {
            terms.iter().map(|term| self.term_value(term, known)).collect()
        };
        match term {
            Term::Any => Value::Unknown,
            Term::Receiver => self.instance_of(known.receiver),
            Term::Variable(letter) => match known.letters.iter().position(|each| each == letter) {
                Some(at) => self.arena.item(known.arguments, at),
                None => Value::Variable(*letter),
            },
            Term::Named(name, arguments) => {
                let arguments = all(arguments);
                self.builtin(known.file, name, &arguments)
            }
            Term::Either(types) => {
                let types = all(types);
                self.arena.union(&types)
            }
            Term::Both(types) => {
                let types = all(types);
                Value::Both(self.arena.list(&types))
            }
            Term::Member(owner, name) => {
                let owner = self.term_value(owner, known);
                let member = self.member(known.file, owner, name, Space::Value).unwrap_or_default();
                if self.is_guess(member.value, name) { Value::Unknown } else { member.value }
            }
            Term::Result(function) => {
                let function = self.term_value(function, known);
                self.result_of(function)
            }
            Term::Instance(ty) => {
                let ty = self.term_value(ty, known);
                self.instance_of(ty)
            }
            Term::Tuple(items) | Term::Overloads(items) => {
                let items = all(items);
                Value::Tuple(self.arena.list(&items))
            }
            Term::Function(parts) => {
                let parts = all(parts);
                Value::Signature(self.arena.list(&parts))
            }
        }
    }
}

/// What is known when a table's term is made a value.
#[derive(Clone, Copy)]
struct Known {
    file: FileId,
    letters: &'static [u8],
    arguments: Values,
    receiver: Value,
}
