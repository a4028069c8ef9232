//! Looks up routes by what is sent to them: a verb and a path, a URL from a log, or a topic.

use std::sync::Arc;

use roadsign_model::{Direction, EdgeType, Node, NodeId, NodeKind};

use super::names::prefer;
use crate::filter::is_parameter;
use crate::graph::{Graph, NodeExt};

const VERBS: [&str; 8] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "ANY"];

/// A request as someone wrote it down.
#[derive(Debug, PartialEq)]
struct Request<'a> {
    verb: Option<&'static str>,
    host: Option<&'a str>,
    segments: Vec<&'a str>,
}

impl<'a> Request<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let mut words = text.split_whitespace().peekable();
        let verb = words
            .peek()
            .and_then(|word| VERBS.into_iter().find(|it| it.eq_ignore_ascii_case(word)));
        let target = words.nth(usize::from(verb.is_some()))?.split(['?', '#']).next()?;
        if words.any(|word| !word.starts_with("HTTP/")) {
            return None;
        }
        let (host, path) = match target.split_once("://") {
            Some((_, rest)) => {
                let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
                (authority.rsplit('@').next()?.split(':').next(), path)
            }
            None if target.starts_with('/') || (verb.is_some() && target.contains('/')) => {
                (None, target)
            }
            None => return None,
        };
        Some(Self { verb, host, segments: segments(path) })
    }

    /// The same without a format, such as `.json`, at its end.
    fn without_format(&self) -> Option<Self> {
        let (last, before) = self.segments.split_last()?;
        Some(Self { segments: [before, &[last.rsplit_once('.')?.0]].concat(), ..*self })
    }

    /// The nodes whose templates fit best, once `skipped` segments are taken off the front.
    fn best(&self, nodes: &[Arc<Node>], skipped: usize) -> Vec<Arc<Node>> {
        let score = |node: &Arc<Node>| {
            let address = node.address()?;
            let takes_verb = match (self.verb, address.method) {
                (Some(verb), Some(method)) => verb == method || verb == "ANY" || method == "ANY",
                _ => true,
            };
            let fit =
                fit(&segments(address.path?), &self.segments[skipped..]).filter(|_| takes_verb)?;
            Some((fit, self.verb.is_some() && address.method == self.verb))
        };
        let best = nodes.iter().filter_map(score).max();
        nodes.iter().filter(|node| best.is_some() && score(node) == best).cloned().collect()
    }
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

/// How well each segment of a template fits, if all do. A literal beats a parameter.
fn fit(template: &[&str], written: &[&str]) -> Option<Vec<u8>> {
    let takes_rest = template.last().is_some_and(|last| last.starts_with("{*"));
    let left_out = template.get(written.len()..);
    let is_optional = |it: &&str| it.starts_with("{*") || it.ends_with("?}");
    if !left_out.map_or(takes_rest, |all| all.iter().all(is_optional)) {
        return None;
    }
    let segment = |(expected, found): (&&str, &&str)| match expected.split_once('{') {
        _ if expected.eq_ignore_ascii_case(found) && !is_parameter(found) => Some(3),
        Some((_, name)) if name.starts_with('*') => Some(0),
        Some((start, _)) if found.starts_with(start) => Some(1 + u8::from(!start.is_empty())),
        _ => None,
    };
    let fits: Option<Vec<_>> = template.iter().zip(written).map(segment).collect();
    Some([fits?, vec![u8::from(!takes_rest && written.len() == template.len())]].concat())
}

/// The routes that serve a request. One that passed a gateway has a prefix that no route has: the
/// clients that send such a path say where it leads, or else the prefix is dropped.
pub fn requested(graph: &Graph, identifier: &str) -> Vec<Arc<Node>> {
    let Some(request) = Request::parse(identifier) else { return Vec::new() };
    let mut routes = graph.nodes_of_kind(NodeKind::Route);
    if let Some(host) = request.host {
        let name = host.split('.').next().unwrap_or(host);
        let is_host = |it: &String| it.eq_ignore_ascii_case(host) || it.eq_ignore_ascii_case(name);
        let services = graph.services().iter();
        let mut services = services.filter(|it| is_host(&it.name) || it.hosts.iter().any(is_host));
        let service = services.next().map(|service| service.name.as_str());
        prefer(&mut routes, |route| service.is_some() && graph.service(route.id) == service);
    }
    let has_literal = |node: &Arc<Node>| {
        let path = node.address().and_then(|address| address.path).unwrap_or("");
        segments(path).iter().any(|segment| !is_parameter(segment))
    };
    let direct = request.best(&routes, 0);
    if direct.iter().any(has_literal) {
        return direct;
    }
    let clients = request.best(&graph.nodes_of_kind(NodeKind::Client), 0);
    let clients = clients.into_iter().filter(has_literal);
    let targets = clients.flat_map(|it| graph.edges(it.id, Direction::Out, &[EdgeType::HttpCalls]));
    let targets: Vec<_> = targets.filter_map(|(route, _)| graph.node(route)).collect();
    let mut unformatted = request.without_format().map_or_else(Vec::new, |it| it.best(&routes, 0));
    unformatted.retain(has_literal);
    let unprefixed = (1..request.segments.len()).map(|skipped| {
        request.best(&routes, skipped).into_iter().filter(has_literal).collect::<Vec<_>>()
    });
    [targets, unformatted].into_iter().chain(unprefixed).find(|it| !it.is_empty()).unwrap_or(direct)
}

/// The listeners, tasks and gRPC methods of this name.
pub fn listeners<'a>(graph: &Graph, name: &'a str) -> impl Iterator<Item = Arc<Node>> + use<'a> {
    graph.nodes_of_kind(NodeKind::Route).into_iter().filter(move |route| is_called(route, name))
}

/// The clients and producers of this name, for a request or a topic that nothing serves.
pub fn senders(graph: &Graph, identifier: &str) -> Vec<Arc<Node>> {
    let senders = [NodeKind::Client, NodeKind::Producer].map(|kind| graph.nodes_of_kind(kind));
    senders.into_iter().flatten().filter(|sender| is_called(sender, identifier)).collect()
}

pub fn handlers(graph: &Graph, route: NodeId) -> impl Iterator<Item = NodeId> + use<> {
    graph.edges(route, Direction::In, &[EdgeType::Exposes]).map(|(handler, _)| handler)
}

fn is_called(node: &Node, name: &str) -> bool {
    let is_grpc_method =
        || name.contains('/') && node.name.strip_suffix(name).is_some_and(|it| it.ends_with('.'));
    node.name == name || node.address().and_then(|it| it.topic) == Some(name) || is_grpc_method()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_from_a_log_is_a_request() {
        let request = Request::parse("get https://u@orders:8080/orders/7?full=1 HTTP/1.1");
        let segments = vec!["orders", "7"];
        assert_eq!(request, Some(Request { verb: Some("GET"), host: Some("orders"), segments }));
        assert_eq!(Request::parse("get orders"), None);
    }

    #[test]
    fn a_literal_beats_a_parameter_which_beats_the_rest_of_a_path() {
        let fit = |template| fit(&segments(template), &["orders", "new"]);
        assert!(
            fit("/orders/new") > fit("/orders/{id}") && fit("/orders/{id}") > fit("/orders/{*x}")
        );
        assert!(fit("/{*x}").is_some() && fit("/orders").is_none() && fit("/orders/old").is_none());
        assert!(fit("/orders/new") > fit("/orders/new/{page?}"));
        assert!(fit("/orders/new/{page?}").is_some() && fit("/orders/new/{page}").is_none());
    }
}
