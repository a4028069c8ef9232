//! The nodes of routes, clients and producers, and their ids.

use roadsign_model::{
    Confidence, Detail, Edge, EdgeType, LocalKey, Node, NodeId, NodeKind, Protocol, Route, Sender,
    Service, Strategy, Unlinked,
};
use roadsign_topology::{Broker, Endpoint, Reach, Target, shown};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Details;
use crate::finding::{self, Delivery, EntryPoint, Event, Handler, Place};

/// Hands out ids. Among identical siblings the later one takes the next free id.
#[derive(Default)]
pub(super) struct Ids {
    taken: FxHashSet<NodeId>,
}

impl Ids {
    pub fn next(
        &mut self,
        kind: NodeKind,
        place: Place,
        owner: Option<NodeId>,
        name: &str,
    ) -> NodeId {
        let file = place.file;
        let hash =
            xxh3_64_with_seed(name.as_bytes(), owner.map_or(0, |owner| owner.local().0.into()));
        let local =
            LocalKey::first_free(hash, |key| self.taken.insert(NodeId::new(kind, file, key)));
        NodeId::new(kind, file, local)
    }

    fn node(&self, id: NodeId, name: String, place: Place, detail: Detail) -> Node {
        let generated = place.generated;
        Node {
            id,
            name,
            line: place.line,
            end_line: place.end_line,
            test: place.test,
            generated,
            detail,
        }
    }
}

fn protocol_of(broker: Broker) -> Protocol {
    if matches!(broker, Broker::Celery | Broker::Bull) { Protocol::Task } else { Protocol::Message }
}

pub(super) fn route_name(endpoint: &Endpoint) -> String {
    match endpoint {
        Endpoint::Http { method, path } => format!("{method} {}", shown(path)),
        Endpoint::Grpc(path) => path.trim_start_matches('/').to_owned(),
        Endpoint::Operation { name, .. } => name.clone(),
        Endpoint::Listener { topic, job, .. } => with_job(topic, job),
    }
}

fn with_job(topic: &str, job: &Option<String>) -> String {
    let topic = topic.replace(roadsign_topology::HOLE, "{}");
    job.as_ref().map_or(topic.clone(), |job| format!("{topic}/{job}"))
}

pub(super) fn route(
    ids: &mut Ids,
    entry: &EntryPoint,
    name: String,
    built_with: Vec<NodeId>,
    Details { guards, bodies }: Details,
) -> Node {
    let mut route = Route {
        protocol: Protocol::Http,
        framework: entry.framework.clone(),
        method: None,
        path: None,
        topic: None,
        built_with,
        guards,
        bodies,
    };
    match &entry.endpoint {
        Endpoint::Http { method, path } => {
            (route.method, route.path) = (Some(method.clone()), Some(shown(path)))
        }
        Endpoint::Grpc(path) => (route.protocol, route.path) = (Protocol::Grpc, Some(path.clone())),
        Endpoint::Operation { protocol, name } => {
            (route.protocol, route.path) = (*protocol, Some(name.clone()))
        }
        Endpoint::Listener { broker, topic, .. } => {
            (route.protocol, route.topic) = (protocol_of(*broker), Some(with_job(topic, &None)));
        }
    }
    let id = ids.next(NodeKind::Route, entry.place, entry.handler.map(|handler| handler.id), &name);
    ids.node(id, name, entry.place, Detail::Route(Box::new(route)))
}

/// What identifies a sender among its owner's.
pub(super) fn target_key(target: &Target) -> String {
    match target {
        Target::Http { method, url, .. } => {
            format!("{method} {}", url.split('?').next().unwrap_or(url))
        }
        Target::Grpc(name) | Target::Operation { name, .. } => name.clone(),
        Target::Message { topic, exchange, job, .. } => {
            format!("{} {}", exchange.as_deref().unwrap_or_default(), with_job(topic, job))
        }
    }
}

pub(super) fn sender(ids: &Ids, id: NodeId, found: &finding::Sender, reach: &Reach) -> Node {
    let mut sender = Sender {
        protocol: Protocol::Http,
        framework: found.framework.clone(),
        method: None,
        path: reach.path.clone(),
        host: reach.host.clone(),
        topic: None,
        target_service: reach.target_service.clone(),
        unlinked: reach.unlinked,
        bodies: found.bodies.clone(),
    };
    let name = match &found.target {
        Target::Http { method, .. } => {
            sender.method = Some(method.clone());
            format!(
                "{method} {}",
                reach.path.as_deref().filter(|it| !it.is_empty()).unwrap_or("{}")
            )
        }
        Target::Grpc(path) => {
            (sender.protocol, sender.path) = (Protocol::Grpc, Some(path.clone()));
            path.trim_start_matches('/').to_owned()
        }
        Target::Operation { protocol, name } => {
            sender.protocol = *protocol;
            shown(name)
        }
        Target::Message { broker, topic, exchange, job } => {
            let topic = exchange.as_ref().filter(|_| topic.is_empty()).unwrap_or(topic);
            (sender.protocol, sender.topic) = (protocol_of(*broker), Some(with_job(topic, &None)));
            with_job(topic, job)
        }
    };
    ids.node(id, name, found.place, Detail::Sender(Box::new(sender)))
}

pub(super) fn exposure(handler: Handler, route: NodeId) -> Edge {
    Edge {
        from: handler.id,
        edge_type: EdgeType::Exposes,
        line: handler.line,
        to: route,
        strategy: Strategy::Framework,
        confidence: Confidence::Inferred,
    }
}

fn event_protocol(delivery: Delivery) -> Protocol {
    if delivery == Delivery::Task { Protocol::Task } else { Protocol::Message }
}

/// The route of what hears an event.
pub(super) fn listener(ids: &mut Ids, event: &Event, handler: NodeId, delivery: Delivery) -> Node {
    let name = event.topic[0].name.clone();
    let route = Route {
        protocol: event_protocol(delivery),
        framework: event.framework.clone(),
        method: None,
        path: None,
        topic: Some(name.clone()),
        built_with: Vec::new(),
        guards: None,
        bodies: Default::default(),
    };
    let id = ids.next(NodeKind::Route, event.place, Some(handler), &name);
    ids.node(id, name, event.place, Detail::Route(Box::new(route)))
}

/// The producer of what fires one.
pub(super) fn firing(
    ids: &mut Ids,
    event: &Event,
    owner: NodeId,
    delivery: Delivery,
    is_heard: bool,
    target: Option<&Service>,
) -> Node {
    let name = event.topic[0].name.clone();
    let sender = Sender {
        protocol: event_protocol(delivery),
        framework: event.framework.clone(),
        method: None,
        path: None,
        host: None,
        topic: Some(name.clone()),
        target_service: target.map(|it| it.name.clone()),
        unlinked: (!is_heard).then_some(Unlinked::NoListener),
        bodies: Default::default(),
    };
    let id = ids.next(NodeKind::Producer, event.place, Some(owner), &name);
    ids.node(id, name, event.place, Detail::Sender(Box::new(sender)))
}
