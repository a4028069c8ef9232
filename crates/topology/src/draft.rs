//! What the code says about routes and senders, before anything is matched.

use roadsign_model::{Confidence, Drift, Language, NodeId, Protocol, Strategy, Unlinked, words};
use serde::{Deserialize, Serialize};

/// Stands in a URL, path or topic for a part that is known only at run time.
pub const HOLE: char = '\u{fffc}';

words! {
    /// A family of message brokers or task queues. Only members of one family reach each other.
    Broker {
        Kafka = "kafka",
        Rabbit = "rabbit",
        Nats = "nats",
        Redis = "redis",
        Jms = "jms",
        /// NestJS message and event patterns, over any transport.
        Nest = "nest",
        Celery = "celery",
        Bull = "bull",
        /// Reaches every family: a Cloud Stream binder, or an in-house bus.
        Any = "any",
    }
}

/// Everything that the matcher is given.
#[derive(Debug, Clone, Default)]
pub struct Drafts {
    /// Entry points.
    pub routes: Vec<RouteDraft>,
    /// Clients and producers.
    pub senders: Vec<SenderDraft>,
    /// Queues bound to exchanges.
    pub bindings: Vec<BindingDraft>,
    /// Gateway rules that are written in code.
    pub proxies: Vec<ProxyDraft>,
    /// Host names that code gives to projects.
    pub hosts: Vec<HostDraft>,
    /// A file of each service that has routes which could not be listed: a library's router, or
    /// one built at run time. A miss below the prefix is never an error.
    pub open_mounts: Vec<OpenMount>,
}

/// A prefix below which a service has routes that the index does not know.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OpenMount {
    /// The file that mounts it.
    pub file: String,
    /// The prefix, as a route template.
    pub prefix: String,
}

/// An entry point.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RouteDraft {
    /// The route's node.
    pub id: NodeId,
    /// The file that declares it, which gives its service.
    pub file: String,
    /// Whether test code declares it. Only test code reaches such a route.
    pub test: bool,
    /// Whether its path is matched in any letter case.
    pub ignores_case: bool,
    /// Whether a request may add a format, such as `.json`, to its path.
    pub takes_format: bool,
    /// What it answers to.
    pub endpoint: Endpoint,
}

/// What a route answers to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Endpoint {
    /// An HTTP endpoint.
    Http {
        /// An upper-case verb, or `ANY`.
        method: String,
        /// The whole template, mounts and context path included, with each piece put through
        /// [`route_template`](crate::route_template) or [`regex_template`](crate::regex_template).
        /// A prefix that could not be worked out is a [`HOLE`].
        path: String,
    },
    /// A gRPC method, as `/pkg.Service/Method`.
    Grpc(String),
    /// A procedure or a GraphQL field.
    Operation {
        /// Which of the two.
        protocol: Protocol,
        /// Its routers or its type, and then its own name, with dots between them.
        name: String,
    },
    /// A listener or a task.
    Listener {
        /// Its family.
        broker: Broker,
        /// The topic, queue, subject, channel or task name, with any [`HOLE`]s.
        topic: String,
        /// Whether `topic` is a pattern: a regular expression for Kafka, a glob for Redis. NATS
        /// wildcards need no flag.
        pattern: bool,
        /// The job name that a Bull processor is limited to.
        job: Option<String>,
    },
}

/// A client or a producer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SenderDraft {
    /// The sender's node.
    pub id: NodeId,
    /// The file that supplies the URL or topic, which gives its service.
    pub file: String,
    /// The language of that file.
    pub language: Language,
    /// Whether it is test or load code. Its drift is never an error.
    pub test: bool,
    /// Whether `roadsign.toml` states it.
    pub stated: bool,
    /// What it is addressed to.
    pub target: Target,
}

/// What a sender is addressed to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// An HTTP request.
    Http {
        /// An upper-case verb, or `ANY` where it is not known.
        method: String,
        /// The URL with its base, absolute or relative, with any [`HOLE`]s. The query may stay.
        /// A Feign or load-balanced name is the host: `http://orders/api/orders`.
        url: String,
        /// Where the base is a hole, the variables or properties behind it (`CART_URL`). They can
        /// name the service.
        base_names: Vec<String>,
        /// Whether the request goes straight to the sender's own service, as a test client's does.
        in_process: bool,
    },
    /// A gRPC call, as `/pkg.Service/Method`.
    Grpc(String),
    /// A call of a procedure, or a GraphQL field that is selected.
    Operation {
        /// Which of the two.
        protocol: Protocol,
        /// As the route has it. A nested field has a [`HOLE`] for its type.
        name: String,
    },
    /// A message or a task.
    Message {
        /// Its family.
        broker: Broker,
        /// The topic, queue, subject, channel, task name or routing key, with any [`HOLE`]s.
        topic: String,
        /// The Rabbit exchange, unless it is the default one.
        exchange: Option<String>,
        /// The name of a Bull job.
        job: Option<String>,
    },
}

/// A Rabbit queue bound to an exchange.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BindingDraft {
    /// The file that binds it. A queue that the broker names (empty, or a [`HOLE`]) is the one
    /// that this file listens to.
    pub file: String,
    /// The exchange.
    pub exchange: String,
    /// The queue.
    pub queue: String,
    /// The binding key, with `*` and `#`. None, or an empty one, takes every message.
    pub key: Option<String>,
    /// Whether it leads the other way: the queue passes expired messages to the exchange.
    pub is_dead_letter: bool,
}

/// A host name that code gives to a project, as Aspire's app host does.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HostDraft {
    /// The name that requests go to.
    pub name: String,
    /// The project's name, in any style.
    pub project: String,
}

/// A gateway rule in code: a Vite, Next.js or Express proxy, or a Spring `RouteLocator` route.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProxyDraft {
    /// The file that declares it.
    pub file: String,
    /// The paths that it takes.
    pub source: ProxySource,
    /// Where they go: a URL, with any [`HOLE`]s. After a [`ProxySource::Template`] whose
    /// parameters it uses (`http://api/:path*`), its path replaces the request's; otherwise the
    /// request's path is appended.
    pub target: String,
    /// Regular expressions and their replacements (`$1`, `${name}`), applied in turn to the path.
    pub rewrites: Vec<(String, String)>,
}

/// The paths that a proxy takes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProxySource {
    /// Those that start with this text.
    Prefix(String),
    /// Those that fit this template as it is written: `/api/:path*`, `/orders/**`.
    Template(String),
    /// Those that this regular expression finds a match in.
    Regex(String),
}

/// What the matcher found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Matches {
    /// One for each of [`Drafts::senders`], in order.
    pub senders: Vec<Reach>,
    /// Where the two sides disagree.
    pub drifts: Vec<Drift>,
}

/// Where one sender leads.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reach {
    /// The host that an HTTP request names, with `{}` for a hole.
    pub host: Option<String>,
    /// The path of an HTTP request, before any gateway, with `{}` for a hole and no query.
    pub path: Option<String>,
    /// The service that it is addressed to, after any gateway.
    pub target_service: Option<String>,
    /// The routes that it reaches.
    pub links: Vec<Link>,
    /// Why it reaches none.
    pub unlinked: Option<Unlinked>,
}

/// An edge from a sender.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Link {
    /// The route.
    pub route: NodeId,
    /// How it was found.
    pub strategy: Strategy,
    /// How far it can be trusted.
    pub confidence: Confidence,
}
