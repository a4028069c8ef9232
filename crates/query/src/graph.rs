//! The graph as one call sees it: a snapshot, the files read so far, and their forms in a payload.

use std::cell::RefCell;
use std::ops::Deref;
use std::sync::Arc;

use roadsign_facts::Semantics;
use roadsign_model::{
    Bodies, Detail, Direction, Edge, EdgeRef, EdgeSets, EdgeType, FileKey, Named, Node, NodeId,
    NodeKind, NodeRef, Place, Protocol, Symbol, SymbolKind, service_of,
};
use roadsign_store::{EdgeTypes, FileRecord, Snapshot};
use rustc_hash::FxHashMap;

use crate::Repository;
use crate::text::Text;

/// What a node's kind adds, read the same way for every kind.
pub trait NodeExt {
    fn symbol(&self) -> Option<&Symbol>;
    fn address(&self) -> Option<Address<'_>>;
    fn bodies(&self) -> Option<&Bodies>;
    /// For a route that takes requests, its guards if they are known.
    fn guards(&self) -> Option<Option<&[String]>>;

    fn is(&self, test: impl Fn(SymbolKind) -> bool) -> bool {
        self.symbol().is_some_and(|symbol| test(symbol.kind))
    }

    /// Whether this is a type or a module, whose edges mostly belong to its members.
    fn is_container(&self) -> bool {
        self.is(|kind| kind.is_type() || kind == SymbolKind::Module)
    }
}

/// What routes and senders have in common.
pub struct Address<'a> {
    pub protocol: Protocol,
    pub framework: &'a str,
    pub method: Option<&'a str>,
    pub path: Option<&'a str>,
    pub topic: Option<&'a str>,
}

impl NodeExt for Node {
    fn symbol(&self) -> Option<&Symbol> {
        match &self.detail {
            Detail::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    fn address(&self) -> Option<Address<'_>> {
        let (protocol, framework, parts) = match &self.detail {
            Detail::Route(it) => (it.protocol, &it.framework, [&it.method, &it.path, &it.topic]),
            Detail::Sender(it) => (it.protocol, &it.framework, [&it.method, &it.path, &it.topic]),
            _ => return None,
        };
        let [method, path, topic] = parts.map(Option::as_deref);
        Some(Address { protocol, framework, method, path, topic })
    }

    fn bodies(&self) -> Option<&Bodies> {
        match &self.detail {
            Detail::Route(route) => Some(&route.bodies),
            Detail::Sender(sender) => Some(&sender.bodies),
            _ => None,
        }
    }

    fn guards(&self) -> Option<Option<&[String]>> {
        let Detail::Route(route) = &self.detail else { return None };
        route.topic.is_none().then_some(route.guards.as_deref())
    }
}

/// A snapshot, with the ways of showing its nodes that need no source text.
#[derive(Clone, Copy)]
pub struct Nodes<'a>(pub &'a Snapshot);

impl Deref for Nodes<'_> {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        self.0
    }
}

impl<'a> Nodes<'a> {
    pub fn path(&self, file: FileKey) -> String {
        self.file(file).map(|file| file.path.clone()).unwrap_or_default()
    }

    /// The name of the service that holds a file.
    pub fn service_at(&self, path: &str) -> Option<&'a str> {
        service_of(self.0.services(), path).map(|service| service.name.as_str())
    }

    pub fn service(&self, id: NodeId) -> Option<&'a str> {
        self.service_at(&self.file(id.file())?.path)
    }

    /// Whether a node is test code. Most languages keep tests apart, and need no node loaded.
    pub fn is_test(&self, id: NodeId) -> bool {
        self.file(id.file()).is_some_and(|file| {
            let marked = || self.node(id).is_some_and(|node| node.test);
            let may_be_mixed =
                file.language.is_some_and(|it| Semantics::of(it).tests_stand_beside_code);
            file.test || may_be_mixed && marked()
        })
    }

    /// The edges of some types at one side of a node, each with the node at its other end.
    pub fn edges(
        &self,
        id: NodeId,
        direction: Direction,
        types: &[EdgeType],
    ) -> impl Iterator<Item = (NodeId, Edge)> + use<> {
        let edges = match direction {
            Direction::In => self.edges_in(id, EdgeTypes::of(types)),
            Direction::Out => self.edges_out(id, EdgeTypes::of(types)),
        };
        let far = move |edge: &Edge| if direction == Direction::In { edge.from } else { edge.to };
        edges.into_iter().map(move |edge| (far(&edge), edge))
    }

    /// The symbols declared directly in one, in source order.
    pub fn members(&self, id: NodeId) -> impl Iterator<Item = Arc<Node>> + use<'a> {
        let snapshot = self.0;
        let members = self.edges(id, Direction::Out, &[EdgeType::Declares]);
        members.filter_map(move |(member, _)| snapshot.node(member))
    }

    /// The symbol that declares one. Of a module and a type that both do, it is the type.
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        let parents = self.edges(id, Direction::In, &[EdgeType::Declares]);
        parents.map(|(parent, _)| parent).max_by_key(|parent| (!is_module(*parent), *parent))
    }

    /// Every node of these kinds, by file and line.
    pub fn all(&self, kinds: &[NodeKind]) -> Vec<Arc<Node>> {
        let mut nodes: Vec<_> = kinds.iter().flat_map(|&kind| self.nodes_of_kind(kind)).collect();
        nodes.sort_by_cached_key(|node| (self.path(node.id.file()), node.line, node.name.clone()));
        nodes
    }

    /// A node's name within its file, such as `Cart.total`.
    pub fn label(&self, node: &Node) -> String {
        let within = || {
            let module = self.node(NodeId::module(node.id.file()))?;
            let module_fqn = &module.symbol()?.fqn;
            // A Java or Go file's qualified name is its package's and then its own.
            let outer = module_fqn.strip_suffix(&module.name).unwrap_or(module_fqn);
            let within = node.symbol()?.fqn.strip_prefix(outer)?.trim_start_matches('.');
            Some(within.to_owned()).filter(|within| !within.is_empty())
        };
        within().unwrap_or_else(|| node.name.clone())
    }

    pub fn named(&self, id: NodeId) -> Option<Named> {
        Some(Named { id, name: self.label(&*self.node(id)?) })
    }

    /// The symbol that a client or a producer is in, unless that is only its module.
    fn sender_of(&self, sender: NodeId) -> Option<Named> {
        let (owner, _) = self.edges(sender, Direction::In, &crate::walk::OWNS).next()?;
        self.named(owner).filter(|_| !is_module(owner))
    }

    pub fn node_ref(&self, node: &Node) -> NodeRef {
        let file = self.file(node.id.file());
        let path = file.as_ref().map_or("", |file| &file.path);
        let (symbol, address) = (node.symbol(), node.address());
        let address = address.as_ref();
        let sender = if let Detail::Sender(sender) = &node.detail { Some(sender) } else { None };
        let table = if let Detail::Table(table) = &node.detail { Some(table) } else { None };
        let place = |&(file, line): &(FileKey, u32)| format!("{}:{line}", self.path(file));
        let set_at = crate::data::declarations(node).iter().map(place);
        NodeRef {
            guards: node.guards().flatten().map(<[String]>::to_vec),
            guards_unknown: node.guards() == Some(None),
            database: table.and_then(|table| table.database.clone()),
            models: table.map(|table| table.models.clone()).unwrap_or_default(),
            set_at: (node.id.kind() == NodeKind::Setting).then(|| set_at.collect()),
            label: self.label(node),
            end_line: node.end_line,
            edges: EdgeSets {
                incoming: self.types_in(node.id).iter().collect(),
                outgoing: self.types_out(node.id).iter().collect(),
            },
            fqn: symbol.map(|symbol| symbol.fqn.clone()),
            symbol_kind: symbol.map(|symbol| symbol.kind),
            language: file.as_ref().and_then(|file| file.language),
            service: self.service_at(path).map(str::to_owned),
            role: symbol.and_then(|symbol| symbol.role),
            protocol: address.map(|address| address.protocol),
            framework: address.map(|address| address.framework.to_owned()),
            method: address.and_then(|address| address.method).map(str::to_owned),
            path: address.and_then(|address| address.path).map(str::to_owned),
            topic: address.and_then(|address| address.topic).map(str::to_owned),
            host: sender.and_then(|sender| sender.host.clone()),
            target_service: sender.and_then(|sender| sender.target_service.clone()),
            sent_by: sender.and_then(|_| self.sender_of(node.id)).map(|owner| owner.name),
            unlinked: sender.and_then(|sender| sender.unlinked),
            test: node.test,
            generated: node.generated,
            ..NodeRef::bare(node.id, &node.name, path, node.line)
        }
    }

    pub fn edge_ref(&self, edge: Edge) -> EdgeRef {
        EdgeRef { file: self.path(edge.from.file()), ..placeless(edge) }
    }

    /// The source files, by path.
    pub fn sources(&self) -> Vec<Arc<FileRecord>> {
        self.files().iter().filter(|file| file.symbols > 0).cloned().collect()
    }
}

/// An edge without its file, as an export has it.
pub fn placeless(edge: Edge) -> EdgeRef {
    let Edge { edge_type, from, to, line, strategy, confidence } = edge;
    EdgeRef { edge_type, from, to, file: String::new(), line, strategy, confidence }
}

pub fn is_module(id: NodeId) -> bool {
    id == NodeId::module(id.file())
}

/// [`Nodes`], and the text of their files.
pub struct Graph<'a> {
    nodes: Nodes<'a>,
    pub repository: &'a dyn Repository,
    short_paths: RefCell<FxHashMap<FileKey, String>>,
    /// The namesakes in tests that look-ups have passed over.
    pub test_doubles: RefCell<Vec<NodeRef>>,
    /// The most senders that a flow follows from one function, and routes from one sender.
    pub most_crossings: usize,
}

impl<'a> Deref for Graph<'a> {
    type Target = Nodes<'a>;

    fn deref(&self) -> &Nodes<'a> {
        &self.nodes
    }
}

impl<'a> Graph<'a> {
    pub fn new(snapshot: &'a Snapshot, repository: &'a dyn Repository) -> Self {
        let (short_paths, test_doubles) = Default::default();
        Self {
            nodes: Nodes(snapshot),
            repository,
            short_paths,
            test_doubles,
            most_crossings: usize::MAX,
        }
    }

    /// A file's text, which is empty if it can no longer be read.
    pub fn text(&self, file: FileKey) -> Arc<Text> {
        self.keep_text(file, || {
            let text = Text::new(self.repository.text(&self.path(file)).unwrap_or_default());
            let size = text.size();
            (text, size)
        })
    }

    /// The shortest ending of a file's path that still names it alone.
    pub fn short_path(&self, file: FileKey) -> String {
        let shortest = || {
            let path = self.path(file);
            let name = path.rsplit('/').next().unwrap_or(&path);
            let modules = self.symbols_named(name).into_iter().map(|it| it.id);
            let others = modules.filter(|&id| is_module(id) && id.file() != file);
            let shared = |other: NodeId| {
                let other = self.path(other.file());
                other.rsplit('/').zip(path.rsplit('/')).take_while(|(a, b)| a == b).count()
            };
            let slash = path.rmatch_indices('/').nth(others.map(shared).max().unwrap_or(0));
            path[slash.map_or(0, |(at, _)| at + 1)..].to_owned()
        };
        self.short_paths.borrow_mut().entry(file).or_insert_with(shortest).clone()
    }

    /// A node, for an answer that may come back to its file.
    pub fn short_ref(&self, node: &Node) -> NodeRef {
        NodeRef { short_file: Some(self.short_path(node.id.file())), ..self.node_ref(node) }
    }

    /// The statement that starts at a line.
    pub fn quote(&self, file: FileKey, line: u32) -> String {
        self.text(file).quote_statement(line)
    }

    /// A node with its own line of source. A module's first line says nothing about it.
    pub fn place(&self, node: &Node) -> Place {
        let source = (!is_module(node.id)).then(|| self.quote(node.id.file(), node.line));
        Place { node: self.node_ref(node), source: source.unwrap_or_default() }
    }
}
