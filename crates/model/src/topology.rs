//! Services, and the places where two of them disagree.

use serde::{Deserialize, Serialize};

use crate::NodeId;

/// A part of the repository that is built or deployed on its own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Service {
    /// Its name, unique in the repository.
    pub name: String,
    /// Its folder, without a final slash; empty for the root.
    pub root: String,
    /// The host names that reach it.
    pub hosts: Vec<String>,
}

words! {
    /// What a service is for.
    ServiceRole {
        /// A program that runs on its own.
        Deployed = "deployed",
        /// Code that others are built from.
        Library = "library",
        /// Scripts, build settings, documentation, examples or a development container.
        Tooling = "tooling",
        /// A project of tests or benchmarks.
        Test = "test",
    }
}

/// How many leading parts two paths share. It keeps apart repositories under one folder.
pub fn closeness(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count()
}

/// The service whose folder is nearest above `path`.
pub fn service_of<'a>(services: &'a [Service], path: &str) -> Option<&'a Service> {
    let holds = |service: &&Service| {
        service.root.is_empty()
            || path.strip_prefix(&service.root).is_some_and(|rest| rest.starts_with('/'))
    };
    services.iter().filter(holds).max_by_key(|service| service.root.len())
}

words! {
    /// How two sides of a contract disagree.
    #[non_exhaustive]
    DriftKind {
        NoRoute = "no-route",
        WrongVerb = "wrong-verb",
        NearMiss = "near-miss",
        NoListener = "no-listener",
        NoProducer = "no-producer",
        /// A change makes a sender reach another route than it did.
        OtherRoute = "other-route",
        /// A change takes away a symbol that is still used.
        NoSymbol = "no-symbol",
        /// A setting is required, and nothing in the repository sets it.
        UnsetSetting = "unset-setting",
        /// A route requires a field that its sender does not send.
        FieldNotSent = "field-not-sent",
        /// A sender reads a field that its route does not return.
        FieldNotReturned = "field-not-returned",
        /// A change takes a field from an rpc or a message, and a line still uses it.
        FieldGone = "field-gone",
    }
}

words! {
    /// Whether a finding is certain enough to fail a build.
    Severity {
        Error = "error",
        Note = "note",
    }
}

/// A sender that reaches no route, or a listener that nothing sends to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Drift {
    /// How the sides disagree.
    pub kind: DriftKind,
    /// Whether it is certain.
    pub severity: Severity,
    /// The client, producer or listener.
    pub subject: NodeId,
    /// What the other side has instead, nearest first.
    pub candidates: Vec<NodeId>,
}
