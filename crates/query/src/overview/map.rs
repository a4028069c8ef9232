//! The sections of a map: services, their links, folders, entry points and central symbols.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use roadsign_model::{
    Call, Direction, Entry, FolderSummary, Link, Node, NodeId, NodeKind, Protocol, ScopeKind,
    Service, ServiceRole, ServiceSummary,
};
use roadsign_store::{EdgeTypes, FileRecord};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Scope, central, languages};
use crate::graph::{Graph, NodeExt};
use crate::page;
use crate::walk::SENDS;

/// How many entry points or central symbols a map names, for each 1,000 bytes of its budget.
const PICKS_PER_KILOBYTE: f32 = 1.5;
const SYMBOLS_PER_FILE: usize = 5;
/// What a line of a map usually prints in.
const LINE_BYTES: usize = 90;

pub fn of(graph: &Graph, call: &Call, scope: &Scope, files: &[Arc<FileRecord>]) -> Vec<Entry> {
    let inside: FxHashSet<_> = files.iter().map(|file| file.key).collect();
    let mut nodes = graph.all(&[NodeKind::Route, NodeKind::Client, NodeKind::Producer]);
    nodes.retain(|node| !node.test);
    let picks = ((call.budget_bytes() as f32 / 1000.0 * PICKS_PER_KILOBYTE) as usize).max(3);
    let map = Map { graph, scope, files, nodes, picks };

    let has_parts = scope.kind == ScopeKind::Repository && graph.services().len() > 1;
    let holds = |id: NodeId| inside.contains(&id.file());
    let sections = [
        if has_parts { map.services() } else { Vec::new() },
        map.links(holds),
        crate::data::shared_tables(**graph, holds),
        if has_parts { Vec::new() } else { map.folders() },
        map.entry_points(holds),
        central::pick(graph, &map.nodes, picks, holds),
    ];
    let numbered = sections
        .into_iter()
        .enumerate()
        .flat_map(|(number, entries)| entries.into_iter().map(move |entry| (number, entry)));
    let shared = page::share_out(numbered.collect(), call.budget_bytes() / LINE_BYTES, |it| it.0);
    shared.into_iter().map(|(_, entry)| entry).collect()
}

struct Map<'a> {
    graph: &'a Graph<'a>,
    scope: &'a Scope,
    files: &'a [Arc<FileRecord>],
    /// Every route and sender in the repository, tests aside.
    nodes: Vec<Arc<Node>>,
    picks: usize,
}

impl Map<'_> {
    fn services(&self) -> Vec<Entry> {
        let mut files: FxHashMap<_, Vec<_>> = FxHashMap::default();
        self.files
            .iter()
            .for_each(|it| files.entry(self.graph.service_at(&it.path)).or_default().push(it));
        let mut counts: FxHashMap<_, u32> = FxHashMap::default();
        for node in &self.nodes {
            *counts.entry((self.graph.service(node.id), node.id.kind())).or_default() += 1;
        }
        let summary = |(service, &role): (&Service, &ServiceRole)| {
            let name = Some(service.name.as_str());
            let files = files.get(&name).map_or(&[][..], Vec::as_slice);
            let count = |kind| counts.get(&(name, kind)).copied().unwrap_or(0);
            ServiceSummary {
                name: service.name.clone(),
                root: service.root.clone(),
                role,
                languages: languages(files.iter().copied()),
                files: files.len() as u32,
                routes: count(NodeKind::Route),
                clients: count(NodeKind::Client),
                producers: count(NodeKind::Producer),
            }
        };
        let services = self.graph.services().iter().zip(self.graph.service_roles());
        let mut services: Vec<_> = services.map(summary).collect();
        services.retain(|service| service.files > 0 || !service.root.is_empty());
        services.sort_by_key(|it| {
            (it.role, it.routes + it.clients + it.producers == 0, Reverse(it.files))
        });
        services.into_iter().map(Entry::Service).collect()
    }

    /// The links with an end in the scope, the busiest first.
    fn links(&self, holds: impl Fn(NodeId) -> bool) -> Vec<Entry> {
        let mut links: BTreeMap<_, (BTreeSet<_>, BTreeSet<_>)> = BTreeMap::new();
        for sender in &self.nodes {
            let routes =
                self.graph.edges(sender.id, Direction::Out, &SENDS).map(|(route, _)| route);
            for route in routes.filter(|&route| holds(route) || holds(sender.id)) {
                let ends = self.graph.service(sender.id).zip(self.graph.service(route));
                let Some((ends, address)) = ends.zip(sender.address()) else { continue };
                let (senders, routes) = links.entry((ends, address.protocol)).or_default();
                senders.insert(sender.id);
                routes.insert(route);
            }
        }
        let mut links: Vec<_> = links.into_iter().collect();
        links.sort_by_key(|(_, (senders, _))| Reverse(senders.len()));
        let links = links.into_iter().map(|(((from, to), protocol), (senders, routes))| {
            let (senders, routes) = (senders.len() as u32, routes.len() as u32);
            Entry::Link(Link { from: from.into(), to: to.into(), protocol, senders, routes })
        });
        links.collect()
    }

    /// What the scope holds directly, below any chain of folders that hold nothing else.
    fn folders(&self) -> Vec<Entry> {
        let (Some(first), Some(last)) = (self.files.first(), self.files.last()) else {
            return vec![];
        };
        let shared = first.path.bytes().zip(last.path.bytes()).take_while(|(a, b)| a == b).count();
        let start = first.path.as_bytes()[..shared]
            .iter()
            .rposition(|&it| it == b'/')
            .map_or(0, |at| at + 1);
        let mut children: BTreeMap<&str, Vec<&FileRecord>> = BTreeMap::new();
        let main = self.main_folder(start);
        for file in self.files {
            let start = main.filter(|main| file.path.starts_with(main)).map_or(start, str::len);
            let end = file.path[start..].find('/').map_or(file.path.len(), |at| start + at + 1);
            children.entry(&file.path[..end]).or_default().push(file);
        }
        let summary = |(path, files): (&str, Vec<&FileRecord>)| FolderSummary {
            file: path.to_owned(),
            files: files.len() as u32,
            lines: files.iter().map(|file| file.lines).sum(),
            symbols: if path.ends_with('/') { Vec::new() } else { self.main_symbols(files[0]) },
        };
        let mut folders: Vec<_> = children.into_iter().map(summary).collect();
        folders.sort_by_key(|folder| (!folder.file.ends_with('/'), Reverse(folder.lines)));
        folders.into_iter().map(Entry::Folder).collect()
    }

    /// The deepest folder, such as `src/main/java/shop/`, that holds most of a repository or a
    /// service, tests aside. It is opened, or the map would say little.
    fn main_folder(&self, start: usize) -> Option<&str> {
        let code: Vec<_> = self.files.iter().filter(|file| !file.test).collect();
        let middle =
            &code.get(code.len() / 2).filter(|_| self.scope.kind != ScopeKind::Folder)?.path;
        let folders = middle.rmatch_indices('/').map(|(at, _)| &middle[..=at]);
        let holds_most = |folder: &&str| {
            code.iter().filter(|file| file.path.starts_with(folder)).count() * 4 > code.len() * 3
        };
        folders.take_while(|folder| folder.len() > start).find(holds_most)
    }

    fn main_symbols(&self, file: &FileRecord) -> Vec<String> {
        let members = self.graph.members(NodeId::module(file.key));
        let mut symbols: Vec<_> =
            members.filter(|it| it.is(|kind| kind.is_type() || kind.is_callable())).collect();
        symbols.sort_by_key(|it| (it.name.starts_with('_'), Reverse(self.graph.degree(it.id))));
        symbols.iter().take(SYMBOLS_PER_FILE).map(|symbol| symbol.name.clone()).collect()
    }

    /// The routes that most senders reach and the `main` functions, taking each service in turn.
    fn entry_points(&self, holds: impl Fn(NodeId) -> bool) -> Vec<Entry> {
        let mains = self.graph.symbols_named("main").into_iter();
        let mains = mains.filter(|it| it.kind.is_callable() && !it.test && holds(it.id));
        let mains = mains.take(self.picks).filter_map(|main| self.graph.node(main.id));
        let routes = self.nodes.iter().filter(|it| it.id.kind() == NodeKind::Route && holds(it.id));
        let mut entries: Vec<_> = routes.cloned().chain(mains).collect();
        entries.sort_by_cached_key(|it| {
            let sent = self.graph.edges_in(it.id, EdgeTypes::of(&SENDS));
            // What a service only tells itself is no way into it.
            let is_inner = it.address().is_some_and(|it| it.protocol == Protocol::Message)
                && !sent.is_empty()
                && sent
                    .iter()
                    .all(|edge| self.graph.service(edge.from) == self.graph.service(it.id));
            (is_inner, Reverse(sent.len()))
        });
        let mut seen = FxHashSet::default();
        entries.retain(|it| {
            it.symbol().is_some() || seen.insert((self.graph.service(it.id), it.name.clone()))
        });
        let mut entries = page::share_out(entries, self.picks, |it| self.graph.service(it.id));
        entries.truncate(self.picks);
        entries.iter().map(|it| Entry::EntryPoint(Box::new(self.graph.node_ref(it)))).collect()
    }
}
