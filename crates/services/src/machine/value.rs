//! What an expression can be worth in one calling context.

use std::rc::Rc;

use roadsign_facts::NameKey;
use roadsign_link::{DeclRef, FileId};

use super::Text;
use crate::code::Site;
use crate::path::ExternalPath;
use crate::rules::Rule;

/// More alternatives than this say nothing useful about a value.
pub(crate) const MOST_ALTERNATIVES: usize = 32;

/// What would have to be assumed for a value to be known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// Who calls this function.
    Caller(DeclRef),
    /// Which instance of `class` it is. `via` is the method whose `this` it is.
    Instance { class: DeclRef, via: Option<DeclRef> },
    /// Which of the `count` items of a list the loop at `site` is at.
    Item { site: Site, count: usize },
}

/// A value that is not known.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Hole {
    /// The variable, member or setting that it came from.
    pub name: Option<Rc<str>>,
    pub need: Option<Need>,
}

impl Hole {
    pub fn named(name: &str) -> Self {
        Self { name: Some(name.into()), need: None }
    }
}

/// A value.
#[derive(Debug, Clone)]
pub(crate) enum Value<'a> {
    Unknown(Hole),
    /// Null, or an argument or key that is not there.
    Nothing,
    Text(Rc<Text>),
    /// Any one of at least two.
    Any(Rc<[Value<'a>]>),
    List(Entries<'a>),
    /// An object or dictionary, and the literal that made it.
    Record(Entries<'a>, Option<Site>),
    Function(Rc<Closure<'a>>),
    Class(DeclRef),
    Instance(Rc<Instance<'a>>),
    /// A module or a package, whose members the evaluator finds.
    Module(roadsign_link::Value),
    External(Rc<External<'a>>),
    /// A method of the language's own, with its receiver.
    Builtin(Rc<Value<'a>>, Rc<str>),
}

impl<'a> Value<'a> {
    pub const UNKNOWN: Self = Self::Unknown(Hole { name: None, need: None });

    pub fn text(text: &str) -> Self {
        Text::literal(text).into()
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(positional(items))
    }

    /// Any one of `values`. Nulls are left out: a request is not sent to one.
    pub fn any(values: impl IntoIterator<Item = Self>) -> Self {
        let mut values = values.into_iter().filter(|value| !value.is_nothing());
        let Some(first) = values.next() else { return Self::Nothing };
        let Some(second) = values.next() else { return first };
        let mut all: Vec<Self> = Vec::new();
        for value in [first, second].into_iter().chain(values) {
            for each in value.alternatives() {
                if !all.iter().any(|known| known.is_same(each)) {
                    all.push(each.clone());
                }
            }
        }
        match all.len() {
            1 => all.remove(0),
            count if count > MOST_ALTERNATIVES => Self::UNKNOWN,
            _ => Self::Any(all.into()),
        }
    }

    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::Any(all) => all,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Nothing)
    }

    /// Whether `a || b` would go on to `b`, as far as can ever be known.
    pub fn is_missing(&self) -> bool {
        match self {
            Self::Nothing | Self::Unknown(Hole { need: None, .. }) => true,
            Self::Text(text) => text.as_str().is_empty(),
            _ => false,
        }
    }

    /// What it waits for, if it or one of its alternatives is not known.
    pub fn need(&self) -> Option<Need> {
        self.alternatives().iter().find_map(|each| match each {
            Self::Unknown(hole) => hole.need,
            _ => None,
        })
    }

    /// The functions among its alternatives.
    pub fn functions(&self) -> impl Iterator<Item = DeclRef> {
        self.alternatives().iter().filter_map(|each| match each {
            Self::Function(closure) => Some(closure.function),
            _ => None,
        })
    }

    /// The string, if all of it is known.
    pub fn literal(&self) -> Option<&str> {
        match self {
            Self::Text(text) => text.whole(),
            _ => None,
        }
    }

    /// The object of a framework that it is.
    pub fn object(&self) -> Option<&Rc<Applied<'a>>> {
        match self {
            Self::External(library) if library.path.kind().is_some() => library.object.as_ref(),
            _ => None,
        }
    }

    /// What tells it from other values of its kind.
    pub fn origin(&self) -> Option<Origin> {
        match self {
            Self::Record(_, site) => site.map(Origin::Made),
            Self::Instance(instance) => instance.site.map(Origin::Made),
            Self::Function(closure) => Some(Origin::Declared(closure.function)),
            Self::Class(class) => Some(Origin::Declared(*class)),
            Self::External(library) => library.object.as_ref().map(|object| object.origin),
            _ => None,
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown(one), Self::Unknown(other)) => one.need == other.need,
            (Self::Text(one), Self::Text(other)) => one == other,
            (Self::Class(one), Self::Class(other)) => one == other,
            (Self::Instance(one), Self::Instance(other)) => {
                (one.class, one.site) == (other.class, other.site)
            }
            (Self::External(one), Self::External(other)) => {
                let site = |library: &External| library.object.as_ref().map(|object| object.site);
                one.path == other.path && site(one) == site(other)
            }
            _ => false,
        }
    }
}

impl From<Text> for Value<'_> {
    fn from(text: Text) -> Self {
        Self::Text(Rc::new(text))
    }
}

/// A value that is worked out only if it is asked for.
#[derive(Debug, Clone)]
pub(crate) enum Lazy<'a> {
    Written(Site, Env<'a>),
    Ready(Value<'a>),
}

/// An argument of a call, an entry of an object or an item of a list.
#[derive(Debug, Clone)]
pub(crate) enum Entry<'a> {
    Positional(Lazy<'a>),
    Named(Rc<str>, Lazy<'a>),
    /// An entry whose key is computed.
    Pair(Lazy<'a>, Lazy<'a>),
    Spread(Lazy<'a>),
}

pub(crate) type Entries<'a> = Rc<[Entry<'a>]>;

pub(crate) fn positional<'a>(values: impl IntoIterator<Item = Value<'a>>) -> Entries<'a> {
    values.into_iter().map(|value| Entry::Positional(Lazy::Ready(value))).collect()
}

/// The calls that are under way, innermost first.
pub(crate) type Env<'a> = Option<Rc<Frame<'a>>>;

/// One call of a function, or the instance whose fields a class's body is read for.
#[derive(Debug)]
pub(crate) struct Frame<'a> {
    pub id: u32,
    pub of: DeclRef,
    pub site: Option<Site>,
    pub arguments: Entries<'a>,
    pub this: Option<Value<'a>>,
    /// The frames of the functions that it is written in.
    pub outer: Env<'a>,
}

/// A function with the frames around it.
#[derive(Debug)]
pub(crate) struct Closure<'a> {
    pub function: DeclRef,
    pub env: Env<'a>,
    pub this: Option<Value<'a>>,
}

/// An instance of one of the repository's types.
#[derive(Debug)]
pub(crate) struct Instance<'a> {
    pub class: DeclRef,
    /// The `new` or the struct literal that made it.
    pub site: Option<Site>,
    /// Its constructor's arguments or its literal's fields, or what it takes to learn them.
    pub arguments: Result<Entries<'a>, Need>,
}

/// Something outside the repository.
#[derive(Debug)]
pub(crate) struct External<'a> {
    /// The way to it: `<axios/client>.defaults`.
    pub path: ExternalPath,
    /// The nearest object of a framework that it was reached through.
    pub object: Option<Rc<Applied<'a>>>,
    /// The arguments of the call that returned it, if no rule knows that call.
    pub arguments: Option<Entries<'a>>,
}

/// What makes two values the same object.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Origin {
    /// The expression that made it.
    Made(Site),
    /// The function or class that it is, or that its decorator stands on.
    Declared(DeclRef),
    /// A name in a file, where only its type is known.
    Typed(FileId, NameKey),
    /// A library's own single object, such as `axios`.
    Shared(NameKey),
}

/// A rule that has met a place in the code. An object is the chain of rules that made it, and
/// what they pick out of their arguments is worked out only when it is asked for.
#[derive(Debug, Clone)]
pub(crate) struct Applied<'a> {
    pub rule: &'a Rule,
    pub site: Site,
    pub env: Env<'a>,
    /// What matched.
    pub path: ExternalPath,
    pub arguments: Entries<'a>,
    pub receiver: Value<'a>,
    /// The object that it was called on.
    pub parent: Option<Rc<Applied<'a>>>,
    pub origin: Origin,
    /// The declaration that it decorates.
    pub decorated: Option<DeclRef>,
    /// Where only the object's type is known, what it takes to learn the object.
    pub need: Option<Need>,
}

impl<'a> Applied<'a> {
    /// Itself, then each object that it came from.
    pub fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |each| each.parent.as_deref())
    }

    /// The first object of its lineage. A group or sub-router counts as the router it came from.
    pub fn root(&self) -> &Self {
        self.lineage().last().unwrap_or(self)
    }
}
