//! What the code says, place by place, before routers are put together and anything is matched.

use roadsign_facts::DeclId;
use roadsign_model::{Bodies, FileKey, NodeId, words};
use roadsign_topology::{BindingDraft, Endpoint, HostDraft, ProxyDraft, Target};
use serde::{Deserialize, Serialize};

use crate::rules::conventions::Order;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Finding {
    Route(Route),
    Mount(Mount),
    Guard(Guard),
    ServicePrefix(ServicePrefix),
    Patching(Patching),
    Entry(EntryPoint),
    Sender(Sender),
    Event(Event),
    Binding(BindingDraft),
    Proxy(ProxyDraft),
    Host(HostDraft),
}

impl Finding {
    /// The place whose lines it holds.
    pub fn place(&self) -> Option<Place> {
        match self {
            Self::Route(Route { place, .. })
            | Self::Mount(Mount { place, .. })
            | Self::Guard(Guard { place, .. })
            | Self::ServicePrefix(ServicePrefix { place, .. })
            | Self::Patching(Patching { place, .. })
            | Self::Entry(EntryPoint { place, .. })
            | Self::Event(Event { place, .. })
            | Self::Sender(Sender { place, .. }) => Some(*place),
            Self::Binding(_) | Self::Proxy(_) | Self::Host(_) => None,
        }
    }

    /// The handler whose line it holds.
    pub fn handler(&self) -> Option<Handler> {
        match self {
            Self::Route(Route { handler, .. }) | Self::Entry(EntryPoint { handler, .. }) => {
                *handler
            }
            Self::Event(event) => event.handler(),
            Self::Mount(_)
            | Self::Guard(_)
            | Self::ServicePrefix(_)
            | Self::Patching(_)
            | Self::Sender(_)
            | Self::Binding(_)
            | Self::Proxy(_)
            | Self::Host(_) => None,
        }
    }
}

/// Where a node stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Place {
    pub file: FileKey,
    pub line: u32,
    pub end_line: u32,
    /// What tells two places on one line apart, and orders them.
    pub order: u32,
    /// The innermost declaration around it.
    pub owner: DeclId,
    pub test: bool,
    pub generated: bool,
}

/// The function or class that handles a route.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Handler {
    pub decl: DeclId,
    pub id: NodeId,
    pub line: u32,
    /// Whether it is a symbol only because it handles a route.
    pub is_inline: bool,
}

/// One router. A function that makes routers makes a different one for each `caller`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Router {
    /// A hash of what made it.
    pub origin: u64,
    /// A hash of the call.
    pub caller: Option<u64>,
}

impl Router {
    /// One that nothing mounts.
    pub const OUTERMOST: Self = Self { origin: 0, caller: None };

    pub fn may_be(self, other: Self) -> bool {
        self.origin == other.origin
            && (self.caller == other.caller || self.caller.is_none() || other.caller.is_none())
    }
}

/// An HTTP route of one router. Its paths are templates.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Route {
    pub place: Place,
    pub framework: String,
    pub router: Router,
    /// What the router itself puts before its paths.
    pub prefix: String,
    pub path: String,
    pub version: Option<String>,
    pub method: String,
    pub handler: Option<Handler>,
    /// What code that builds its URL calls it.
    pub name: Option<String>,
    pub serving: Serving,
    pub ignores_case: bool,
    /// Whether a request may add a format, such as `.json`, to its path.
    pub takes_format: bool,
    /// The concrete types that its handler is built with.
    pub built_with: Vec<NodeId>,
    pub front: Front,
    pub bodies: Bodies,
}

impl Route {
    /// A route that no mount can move, since its path is whole.
    pub fn whole(
        place: Place,
        framework: &str,
        method: &str,
        path: String,
        handler: Option<Handler>,
    ) -> Self {
        Self {
            place,
            framework: framework.to_owned(),
            router: Router::OUTERMOST,
            prefix: String::new(),
            path,
            version: None,
            method: method.to_owned(),
            handler,
            name: None,
            serving: Serving::AtItsPath,
            ignores_case: false,
            takes_format: false,
            built_with: Vec::new(),
            front: Front::default(),
            bodies: Bodies::default(),
        }
    }
}

/// What a route's own place says of its guards.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Front {
    pub passages: Vec<Passage>,
    /// Those of its handler. With none, its guards are not known.
    pub own: Option<Vec<String>>,
    /// Those that its handler lets anyone past.
    pub exempted: Vec<String>,
}

/// A call, a group or a router that a request passes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Passage {
    /// A hash of what made it.
    pub object: u64,
    /// Where the next inner one is added to it, and where the function that does so is called.
    pub joined_at: Vec<Position>,
}

/// What orders the statements of one function.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Position {
    pub file: FileKey,
    pub owner: DeclId,
    pub order: u32,
}

/// Middleware, and what it stands in front of.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Guard {
    pub place: Place,
    pub at: Position,
    pub framework: String,
    pub scope: Scope,
    /// The verb and the paths that it is limited to, if it is.
    pub method: Option<String>,
    pub paths: Vec<String>,
    /// The paths that its whole chain of matchers is limited to, if it is.
    pub chain: Vec<String>,
    /// `None` where they could not be worked out.
    pub names: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Scope {
    /// The routes that pass the object with this hash.
    Object(u64, Order),
    /// All of its framework's routes in its service.
    Service,
    /// Those of them that no earlier one of its kind fits.
    FirstMatch,
}

/// What a route's address rests on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Serving {
    /// Its own path, below any mounts.
    AtItsPath,
    /// A configuration file gives its whole path, whatever the prefix of its handler's folder.
    AsConfigured,
    /// It has no path of its own, so its path is unknown unless it is mounted.
    AtItsMount,
    /// It is mere documentation unless it is mounted.
    IfMounted,
    /// It is a procedure: its path is its name.
    ByName,
}

/// One router below another.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mount {
    pub place: Place,
    pub parent: Router,
    /// What the parent itself puts before its paths.
    pub prefix: String,
    pub path: String,
    /// Whether `path` takes the place of the child's own prefix.
    pub replaces: bool,
    /// `None` for a library's router, or one that could not be worked out.
    pub child: Option<Router>,
    pub passages: Vec<Passage>,
}

impl Mount {
    pub fn plain(place: Place, parent: Router, path: String, child: Option<Router>) -> Self {
        Self {
            place,
            parent,
            prefix: String::new(),
            path,
            replaces: false,
            child,
            passages: Vec::new(),
        }
    }
}

/// A prefix of every route that one framework has in one service.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ServicePrefix {
    pub place: Place,
    pub framework: String,
    pub prefix: String,
    /// The paths that are left out.
    pub exclude: Vec<String>,
}

/// A framework of one service answers a `PATCH` with a path's `GET` and `PUT`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Patching {
    pub place: Place,
    pub framework: String,
}

/// An entry point whose address is complete.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EntryPoint {
    pub place: Place,
    pub framework: String,
    pub endpoint: Endpoint,
    pub handler: Option<Handler>,
    pub bodies: Bodies,
}

/// A client or a producer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sender {
    pub place: Place,
    pub framework: String,
    pub target: Target,
    pub basis: Basis,
    pub bodies: Bodies,
}

/// Why a place is taken to send.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Basis {
    /// `roadsign.toml` says so.
    Stated,
    Rule,
    /// A subclass gives an inherited method its path. It counts only if a route fits, since
    /// nothing may ever call that method.
    Inherited,
    /// It looks like a request, but its receiver is not known for certain. It counts only if a route fits.
    Shape,
    /// The URL without a base or a prefix that a condition may add. It counts only if a route
    /// fits it and none fits the longer one.
    Fallback,
}

words! {
    /// How an event gets to its listeners.
    Delivery {
        /// They are run as part of what fires it, so the edge is a call.
        Call = "call",
        Message = "message",
        Task = "task",
        /// Over a connection. Each end is a node even if the other is not found.
        Socket = "socket",
    }
}

/// One end of an event.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Event {
    pub place: Place,
    pub framework: String,
    pub part: Part,
    /// What it is called, and then what else it counts as. There is at least one.
    pub topic: Vec<Key>,
    /// The same for the emitter or the row that it is about, where that is known.
    pub source: Vec<Key>,
    /// Whether it is known by its shape alone.
    pub is_guess: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Part {
    Fires(Delivery),
    Hears(Handler, Delivery),
}

impl Event {
    /// A message from no known source.
    pub fn fired(place: Place, framework: &str, topic: Vec<Key>) -> Self {
        let (framework, part) = (framework.to_owned(), Part::Fires(Delivery::Message));
        Self { place, framework, part, topic, source: Vec::new(), is_guess: false }
    }

    pub fn handler(&self) -> Option<Handler> {
        let Part::Hears(handler, _) = self.part else { return None };
        Some(handler)
    }
}

/// A string, or a type, function or object of the repository with its name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Key {
    pub name: String,
    pub id: Option<u64>,
}

impl Key {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), id: None }
    }

    /// What it shares with the keys of the same thing alone.
    pub fn identity(&self) -> Result<u64, &str> {
        self.id.ok_or(&self.name)
    }

    /// Whether it is `other`, which may be written as a string such as `"shop.Order"`.
    pub fn may_be(&self, other: &Self) -> bool {
        match self.id.zip(other.id) {
            Some((own, others)) => own == others,
            None => self.name.rsplit('.').next() == other.name.rsplit('.').next(),
        }
    }
}
