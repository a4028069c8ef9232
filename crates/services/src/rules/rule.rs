//! What one rule says, once it has been read and checked.

use std::sync::Arc;

use roadsign_facts::{FileFacts, NameKey};
use roadsign_model::{FileKey, words};
use roadsign_topology::Broker;

use super::Selector;
use crate::finding::Delivery;

words! {
    /// How code meets a rule.
    Trigger {
        /// A call, a `new`, a struct literal, a type annotation, or a decorator on a member.
        Call = "call",
        /// A decorator on a class, whose values its methods inherit.
        Class = "class",
        /// A decorator on a member, and not a plain call of the same name.
        Decorator = "decorator",
        /// A name that is read.
        Read = "read",
        /// An assignment to a member; the value assigned is `$0`.
        Assignment = "store",
        /// An object literal with these keys; the object is `$0`.
        Object = "object",
        /// A parameter that a framework fills by its name.
        Parameter = "parameter",
    }
}

words! {
    /// What a matching place is.
    Action {
        Route = "route",
        /// It puts one router below another.
        Mount = "mount",
        /// It puts middleware in front of routes.
        Guard = "guard",
        Client = "client",
        Producer = "producer",
        Listener = "listener",
        /// It fires an event, which counts only if something hears it.
        Emit = "emit",
        Hear = "hear",
        /// It makes a router of procedures.
        Procedures = "procedures",
        /// It resolves a GraphQL field: `key` is the type's name.
        Field = "field",
        /// It implements the routes that an object describes.
        Contract = "contract",
        /// It implements a gRPC method: `topic` is the service's name.
        Rpc = "rpc",
        /// It binds a queue to an exchange.
        Binding = "binding",
        /// It has a queue pass its expired messages on to an exchange.
        DeadLetter = "dead-letter",
        /// It passes requests on to another service.
        Proxy = "proxy",
        /// It gives a host name to the project that its type argument is named after.
        Host = "host",
        /// It supplies an object to whatever asks for its type.
        Bean = "bean",
        /// It gives a value to every object of its framework in the service.
        Default = "default",
        Patching = "patching",
    }
}

words! {
    /// The values that a rule can pick out of a call.
    Slot {
        Method = "method",
        /// A route's or a mount's path.
        Path = "path",
        /// The same as a regular expression; a listener's topic as a pattern.
        Pattern = "pattern",
        /// What a router puts before all its paths.
        Prefix = "prefix",
        /// A mount's path that takes the place of the mounted router's own prefix.
        Replace = "replace",
        /// What a route is called by code that builds its URL.
        Name = "name",
        Version = "version",
        /// An object whose keys are the parameters that a route's path may leave out at its end.
        Defaults = "defaults",
        /// The paths that a service-wide prefix leaves out, or the actions that a resource does.
        Exclude = "exclude",
        /// The actions that a resource is limited to.
        Only = "only",
        Handler = "handler",
        /// The middleware that a call adds.
        Guards = "guards",
        /// A view set's map from verbs to methods.
        Actions = "actions",
        /// What is mounted.
        Router = "router",
        /// A function that is handed the resulting object as its first argument.
        Callback = "callback",
        Url = "url",
        Base = "base",
        Topic = "topic",
        /// The emitter or the class that an event is about.
        Source = "source",
        Exchange = "exchange",
        /// A binding's key.
        Key = "key",
        /// A job's name within its queue.
        Job = "job",
        /// A proxy's rewriting of the path, or what an interceptor puts before a client's.
        Rewrite = "rewrite",
        /// The prefix of the properties that fill a class's fields.
        Properties = "properties",
        /// What the call writes through the pointer that is its first argument.
        Fills = "fills",
        /// What the call evaluates to.
        Value = "value",
    }
}

impl Slot {
    /// The key under which statements in `file` are offered that set this on a framework's object.
    /// A base or a prefix may be set anywhere in the service, and the rest only near its use.
    pub fn settings_key(self, framework: &Framework, file: FileKey) -> NameKey {
        let key = NameKey::of("set ").then(&framework.name).then(self.as_str());
        let is_shared = matches!(self, Self::Base | Self::Prefix | Self::Rewrite);
        if is_shared { key } else { NameKey(key.0 ^ u64::from(file.0) << 32) }
    }

    /// The key under which statements are offered that give this to all of a framework's objects.
    pub fn defaults_key(self, framework: &Framework) -> NameKey {
        NameKey::of("default ").then(&framework.name).then(self.as_str())
    }
}

/// A kind of object that a rule makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Kind {
    /// The key of `<framework/name>`, by which patterns name it.
    pub key: NameKey,
    name: NameKey,
}

impl Kind {
    /// The kind that a pattern writes as `<framework/name>`.
    pub(super) fn written(text: &str) -> Self {
        let name = text.trim_end_matches('>').rsplit('/').next().unwrap_or_default();
        Self { key: NameKey::of(text), name: NameKey::of(name) }
    }

    /// Whether its framework calls it `name`.
    pub fn is(self, name: &str) -> bool {
        self.name == NameKey::of(name)
    }
}

/// What the rules of one framework share.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Framework {
    pub name: String,
    /// The family of its producers and listeners.
    pub broker: Broker,
    /// Whether its clients are tests or load.
    pub test: bool,
    /// Whether its requests go straight to the sender's own service.
    pub in_process: bool,
    /// How its events get to their listeners.
    pub delivery: Delivery,
    /// Whether its routes take a path in any letter case.
    pub ignores_case: bool,
    /// Whether it puts no slash between a router's prefix and a route's path.
    pub concatenates: bool,
    /// Whether its routes are served only where they are mounted.
    pub needs_mount: bool,
    /// Whether a route's router is the block that it stands in, or else its function or file.
    pub nests: bool,
    /// Whether `[controller]` and `[action]` in a path are its handler's class and method, and a
    /// path that starts at the root takes no prefix.
    pub has_tokens: bool,
}

/// One rule.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Rule {
    pub framework: Arc<Framework>,
    pub trigger: Trigger,
    /// The names that it matches, with braces multiplied out and kinds as `<framework/kind>`.
    pub patterns: Vec<String>,
    pub action: Option<Action>,
    /// The kind of object that results.
    pub returns: Option<Kind>,
    /// It applies only in files that import a module whose name starts with one of these.
    pub imports: Vec<String>,
    /// It applies only in generated files.
    pub generated: bool,
    /// It applies only where this selects something.
    pub when: Option<Selector>,
    pub slots: Vec<(Slot, Selector)>,
}

impl Rule {
    /// Where the rule takes `slot` from.
    pub fn selector(&self, slot: Slot) -> Option<&Selector> {
        self.slots.iter().find(|(each, _)| *each == slot).map(|(_, selector)| selector)
    }

    /// Whether it applies in a file at all.
    pub fn admits(&self, facts: &FileFacts, has_generated_path: impl FnOnce() -> bool) -> bool {
        let is_imported = |wanted: &String| {
            facts.imports.iter().any(|import| facts.text(import.module).starts_with(wanted))
        };
        (self.imports.is_empty() || self.imports.iter().any(is_imported))
            && (!self.generated || facts.generated || has_generated_path())
    }

    /// Whether all that it does is to change the object that it is called on.
    pub fn is_setting(&self) -> bool {
        let changes =
            |(slot, _): &(Slot, _)| !matches!(slot, Slot::Value | Slot::Callback | Slot::Fills);
        self.action.is_none()
            && self.returns.is_none()
            && self.selector(Slot::Value).is_none()
            && matches!(self.trigger, Trigger::Call | Trigger::Assignment)
            && self.slots.iter().any(changes)
    }

    /// Whether each place that matches is noted in its file's summary.
    pub fn is_noted(&self) -> bool {
        self.action.is_some() || self.is_setting() || self.selector(Slot::Callback).is_some()
    }
}
