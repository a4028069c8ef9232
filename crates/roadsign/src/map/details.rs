//! What routes, senders, tables and settings have beyond a symbol's fields, and `check`'s findings.

use std::collections::BTreeMap;

use roadsign_model::{
    Confidence, Detail, DriftKind, EdgeType, FileKey, Fold, NodeId, Protocol, Severity, Unlinked,
};
use roadsign_query::{BareFinding, BareStep, Bulk};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::catalog::{Catalog, symbol_kind};
use super::shown;

/// The size of each route's trace, in tokens.
const TRACE_BUDGET: u32 = 1000;

/// Each by its node's position.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Details {
    pub routes: BTreeMap<usize, Route>,
    pub senders: BTreeMap<usize, Sender>,
    pub stores: BTreeMap<usize, Store>,
    /// The lists of routes that senders reach. All the producers of a topic share one.
    pub reaches: Vec<Vec<usize>>,
    /// For each topic that lacks a side, the unread files that have its name.
    unread_topics: Vec<(String, Vec<usize>)>,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
pub(super) struct Route {
    #[serde(flatten)]
    address: Address,
    /// None where they could not be worked out.
    guards: Option<Vec<String>>,
    trace: Vec<Step>,
}

#[derive(Serialize)]
pub(super) struct Sender {
    #[serde(flatten)]
    address: Address,
    pub host: Option<String>,
    /// The position of the service that it is addressed to.
    pub target: Option<usize>,
    pub unlinked: Option<Unlinked>,
    /// Its position in `reaches`.
    pub reach: usize,
    fuzzy: bool,
}

#[derive(Serialize)]
struct Address {
    protocol: Protocol,
    framework: String,
    method: Option<String>,
    path: Option<String>,
    topic: Option<String>,
}

/// Node, depth, the edge from above and its line, fold, the line of an effect, and lost lines.
#[derive(Serialize)]
struct Step(usize, u32, EdgeType, u32, Option<Fold>, Option<u32>, Vec<u32>);

/// A table or a setting.
#[derive(Serialize)]
pub(super) struct Store {
    /// A table's models, or a setting's other spellings.
    names: Vec<String>,
    database: Option<String>,
    models: Vec<usize>,
    /// Each file and line that declares the table, or sets the setting.
    places: Vec<(usize, u32)>,
}

#[derive(Serialize)]
struct Finding {
    kind: DriftKind,
    severity: Severity,
    accepted: bool,
    field: Option<String>,
    subjects: Vec<(usize, u32)>,
    candidates: Vec<usize>,
}

impl Details {
    pub fn new(catalog: &Catalog, bulk: &Bulk, findings: &[BareFinding]) -> Self {
        let mut details = Self::default();
        let services = catalog.snapshot.services().iter();
        let services: FxHashMap<_, _> = services.map(|it| it.name.as_str()).zip(0..).collect();
        let mut reaches = FxHashMap::default();
        for (at, node) in catalog.nodes.iter().enumerate() {
            match &node.detail {
                Detail::Route(it) => {
                    let route = Route {
                        address: Address::new(
                            it.protocol,
                            &it.framework,
                            [&it.method, &it.path, &it.topic],
                        ),
                        guards: it.guards.as_deref().map(all_shown),
                        trace: trace(catalog, bulk, node.id),
                    };
                    details.routes.insert(at, route);
                }
                Detail::Sender(it) => {
                    let (routes, fuzzy) = reach(catalog, node.id);
                    let sender = Sender {
                        address: Address::new(
                            it.protocol,
                            &it.framework,
                            [&it.method, &it.path, &it.topic],
                        ),
                        host: it.host.as_deref().map(shown),
                        target: it
                            .target_service
                            .as_deref()
                            .and_then(|it| services.get(it).copied()),
                        unlinked: it.unlinked,
                        reach: *reaches.entry(routes).or_insert_with_key(|routes| {
                            details.reaches.push(routes.clone());
                            details.reaches.len() - 1
                        }),
                        fuzzy,
                    };
                    details.senders.insert(at, sender);
                }
                Detail::Table(it) => {
                    let table = Store {
                        database: it.database.as_deref().map(shown),
                        models: positions(catalog, &it.symbols),
                        ..Store::new(catalog, &it.models, &it.declared_at)
                    };
                    details.stores.insert(at, table);
                }
                Detail::Setting(it) => {
                    details.stores.insert(at, Store::new(catalog, &it.spellings, &it.set_at));
                }
                _ => {}
            }
        }
        details.findings = findings.iter().map(|it| Finding::new(catalog, it)).collect();
        details.unread_topics = details.find_unread_topics(catalog, bulk);
        details
    }

    /// The nodes that have a finding which is an error, and that the baseline does not accept.
    pub fn errors(&self) -> impl Iterator<Item = usize> {
        let errors =
            self.findings.iter().filter(|it| it.severity == Severity::Error && !it.accepted);
        errors.flat_map(|finding| finding.subjects.iter().map(|&(node, _)| node))
    }

    fn find_unread_topics(&self, catalog: &Catalog, bulk: &Bulk) -> Vec<(String, Vec<usize>)> {
        let unheard = self.senders.values().filter(|it| it.unlinked.is_some());
        let subjects = self.findings.iter().flat_map(|finding| &finding.subjects);
        let unsent = subjects.filter_map(|(node, _)| self.routes.get(node));
        let addresses = unheard.map(|it| &it.address).chain(unsent.map(|it| &it.address));
        let mut topics: Vec<_> = addresses.filter_map(|it| it.topic.as_deref()).collect();
        topics.sort_unstable();
        topics.dedup();
        let with_files = |topic: &str| {
            let files = bulk.unread_files_naming(topic).into_iter();
            let files: Vec<_> = files.filter_map(|file| catalog.file_position(file)).collect();
            (!files.is_empty()).then(|| (topic.to_owned(), files))
        };
        topics.into_iter().filter(|topic| !topic.is_empty()).filter_map(with_files).collect()
    }
}

fn all_shown(names: &[String]) -> Vec<String> {
    names.iter().map(|name| shown(name)).collect()
}

fn positions(catalog: &Catalog, nodes: &[NodeId]) -> Vec<usize> {
    nodes.iter().filter_map(|&node| catalog.position(node)).collect()
}

/// The routes that a sender reaches, and whether any link merely fits.
fn reach(catalog: &Catalog, sender: NodeId) -> (Vec<usize>, bool) {
    let types = [EdgeType::HttpCalls, EdgeType::AsyncCalls].into_iter().collect();
    let edges = catalog.snapshot.edges_out(sender, types);
    let mut routes: Vec<_> = edges.iter().filter_map(|edge| catalog.position(edge.to)).collect();
    routes.sort_unstable();
    routes.dedup();
    (routes, edges.iter().any(|edge| edge.confidence == Confidence::Fuzzy))
}

/// A class stands for a method that it inherits from a library. Its flow is that of all its own
/// methods, which says nothing of this route, so such a route has no trace.
fn trace(catalog: &Catalog, bulk: &Bulk, route: NodeId) -> Vec<Step> {
    let handlers = catalog.snapshot.edges_in(route, [EdgeType::Exposes].into_iter().collect());
    let mut handlers = handlers.iter().filter_map(|edge| catalog.position(edge.from));
    if handlers.all(|at| symbol_kind(&catalog.nodes[at]).is_some_and(|kind| kind.is_type())) {
        return Vec::new();
    }
    let step = |BareStep { node, depth, edge, fold, effect, lost }| {
        let edge = edge?;
        Some(Step(catalog.position(node)?, depth, edge.edge_type, edge.line, fold, effect, lost))
    };
    bulk.flow(route, TRACE_BUDGET).into_iter().filter_map(step).collect()
}

impl Address {
    fn new(protocol: Protocol, framework: &str, parts: [&Option<String>; 3]) -> Self {
        let [method, path, topic] = parts.map(|part| part.as_deref().map(shown));
        Self { protocol, framework: shown(framework), method, path, topic }
    }
}

impl Store {
    fn new(catalog: &Catalog, names: &[String], places: &[(FileKey, u32)]) -> Self {
        let place = |&(file, line): &(FileKey, u32)| Some((catalog.file_position(file)?, line));
        let places = places.iter().filter_map(place).collect();
        Self { names: all_shown(names), database: None, models: Vec::new(), places }
    }
}

impl Finding {
    fn new(catalog: &Catalog, finding: &BareFinding) -> Self {
        let subject = |&(node, line): &(NodeId, u32)| Some((catalog.position(node)?, line));
        Self {
            kind: finding.kind,
            severity: finding.severity,
            accepted: finding.is_accepted,
            field: finding.field.as_deref().map(shown),
            subjects: finding.subjects.iter().filter_map(subject).collect(),
            candidates: positions(catalog, &finding.candidates),
        }
    }
}
