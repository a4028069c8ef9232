//! What an expression can be, and the arena that keeps values small enough to copy.

use std::hash::BuildHasher;

use roadsign_facts::{DeclId, ExprId, NameKey};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::FileId;

/// A declaration in some file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeclRef {
    /// The file.
    pub file: FileId,
    /// The declaration in it.
    pub decl: DeclId,
}

impl DeclRef {
    /// A file's own module.
    pub fn module(file: FileId) -> Self {
        Self { file, decl: DeclId::MODULE }
    }

    /// Another declaration of the same file.
    pub fn sibling(self, decl: DeclId) -> Self {
        Self { file: self.file, decl }
    }
}

/// What an expression is. A value means something only to the evaluator that made it.
///
/// Bindings are lists of pairs: a [`Self::Parameter`], then what it stands for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// It could not be worked out.
    #[default]
    Unknown,
    /// Null, by any name.
    Null,
    /// A file, a namespace or a `mod`.
    Module(DeclRef),
    /// A folder, as so many bytes of a file's path: a Go package or a Python namespace package.
    Package(FileId, u32),
    /// A type itself.
    Type(DeclRef),
    /// An instance of a type, with the bindings of its type parameters.
    Instance(DeclRef, Values),
    /// An instance of a type parameter. Of a type, it is `self`: that type or any subtype.
    Parameter(DeclRef),
    /// `super`, inside this type.
    Super(DeclRef),
    /// A function, with the bindings that its receiver gives.
    Function(DeclRef, Values),
    /// An object literal.
    Object(FileId, ExprId),
    /// Something outside the repository, with its type arguments.
    External(Path, Values),
    /// A library's function type: its parameters, then its result.
    Signature(Values),
    /// A type variable of a library signature, by its letter.
    Variable(u8),
    /// A string or an enum member that a type parameter stands for, as the name of a member.
    Key(NameKey),
    /// TypeScript's `Type[Key]`, until the key is known.
    Indexed(Values),
    /// A tuple.
    Tuple(Values),
    /// Any one of these.
    Union(Values),
    /// All of these.
    Both(Values),
}

/// A list of values. Equal lists are the same list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Values {
    start: u32,
    len: u32,
}

impl Values {
    pub(crate) const EMPTY: Self = Self { start: 0, len: 0 };

    pub(crate) fn is_empty(self) -> bool {
        self.len == 0
    }
}

/// A few values, off the heap.
pub(crate) type Few = SmallVec<[Value; 4]>;

/// The full name of something external, such as `fastapi.APIRouter().get`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Path(u32);

/// A name and its key.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub key: NameKey,
}

impl<'a> Name<'a> {
    pub const fn new(text: &'a str) -> Self {
        Self { text, key: NameKey::of(text) }
    }
}

/// The last step of a [`Path`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    /// A module, type or member.
    Name,
    /// An instance of the type before it.
    Instance,
    /// Whatever the function before it returns.
    Result,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct PathNode<'a> {
    pub parent: Option<Path>,
    pub step: Step,
    /// The last name on the path.
    pub name: Name<'a>,
    /// The key of the whole path's text.
    pub key: NameKey,
}

/// More alternatives than this say nothing useful about a value.
const MOST_ALTERNATIVES: usize = 16;

#[derive(Default)]
pub(crate) struct Arena<'a> {
    values: Vec<Value>,
    lists: FxHashMap<u64, Values>,
    paths: Vec<PathNode<'a>>,
    path_ids: FxHashMap<NameKey, Path>,
}

impl<'a> Arena<'a> {
    /// Makes the room that linking a file of so many expressions usually needs.
    pub fn reserve(&mut self, expressions: usize) {
        let paths = 28 + expressions / 8;
        self.paths.reserve(paths);
        self.path_ids.reserve(paths);
        self.values.reserve(paths);
        self.lists.reserve(paths / 2);
    }

    pub fn list(&mut self, items: &[Value]) -> Values {
        if items.is_empty() {
            return Values::EMPTY;
        }
        let hash = FxBuildHasher.hash_one(items);
        if let Some(&known) = self.lists.get(&hash).filter(|&&known| self.slice(known) == items) {
            return known;
        }
        let list = Values { start: self.values.len() as u32, len: items.len() as u32 };
        self.values.extend_from_slice(items);
        self.lists.insert(hash, list);
        list
    }

    pub fn slice(&self, list: Values) -> &[Value] {
        &self.values[list.start as usize..][..list.len as usize]
    }

    pub fn items(&self, list: Values) -> Few {
        Few::from_slice(self.slice(list))
    }

    /// The `at`th item, or unknown.
    pub fn item(&self, list: Values, at: usize) -> Value {
        self.slice(list).get(at).copied().unwrap_or_default()
    }

    /// Any one of `values`. Null and unknown ones are left out: no member is found on them.
    pub fn union(&mut self, values: &[Value]) -> Value {
        let mut parts = Few::new();
        for value in values {
            let flat = match value {
                Value::Union(list) => self.slice(*list),
                Value::Unknown | Value::Null => &[],
                _ => std::slice::from_ref(value),
            };
            for part in flat {
                if parts.len() < MOST_ALTERNATIVES && !parts.contains(part) {
                    parts.push(*part);
                }
            }
        }
        match parts[..] {
            [] => Value::Unknown,
            [only] => only,
            _ => Value::Union(self.list(&parts)),
        }
    }

    pub fn node(&self, path: Path) -> PathNode<'a> {
        self.paths[path.0 as usize]
    }

    /// The path `parent.name`, or `name` alone.
    pub fn path(&mut self, parent: Option<Path>, name: Name<'a>) -> Path {
        let key = parent.map_or(name.key, |parent| self.node(parent).key.then(".").then(name.text));
        self.intern(PathNode { parent, step: Step::Name, name, key })
    }

    /// The path whose names are `names`, of which there is at least one.
    pub fn path_of(&mut self, names: impl IntoIterator<Item = &'a str>) -> Path {
        let last =
            names.into_iter().fold(None, |path, name| Some(self.path(path, Name::new(name))));
        last.unwrap_or_else(|| self.path(None, Name::new("")))
    }

    /// An instance of the type at `path`, or the result of the function there.
    pub fn called(&mut self, path: Path, step: Step) -> Path {
        let PathNode { name, key, .. } = self.node(path);
        let key = key.then(if step == Step::Instance { "{}" } else { "()" });
        self.intern(PathNode { parent: Some(path), step, name, key })
    }

    fn intern(&mut self, node: PathNode<'a>) -> Path {
        *self.path_ids.entry(node.key).or_insert_with(|| {
            self.paths.push(node);
            Path(self.paths.len() as u32 - 1)
        })
    }

    /// `path` and each path before it, last first.
    pub fn steps(&self, path: Path) -> impl Iterator<Item = PathNode<'a>> + '_ {
        std::iter::successors(Some(self.node(path)), |node| node.parent.map(|path| self.node(path)))
    }

    pub fn path_text(&self, path: Path) -> String {
        let nodes: Vec<_> = self.steps(path).collect();
        let mut text = String::new();
        for node in nodes.iter().rev() {
            match node.step {
                Step::Name if node.parent.is_none() => text.push_str(node.name.text),
                Step::Name => text.extend([".", node.name.text]),
                Step::Instance | Step::Result => text.push_str("()"),
            }
        }
        text
    }
}
