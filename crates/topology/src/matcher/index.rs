//! The HTTP routes of every service in one tree of segments, so a look-up costs the path's length.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::fan::Fan;
use super::segment::{Fit, Segment, is_prefix_word, split};
use crate::parts::PartId;
use crate::{Drafts, Endpoint, HOLE, RouteDraft, Topology};

/// How many nodes one look-up may visit. Only wildcards within wildcards come near it.
const MAX_VISITS: usize = 20_000;

pub(super) struct HttpRoute<'a> {
    pub(super) draft: &'a RouteDraft,
    pub(super) part: Option<PartId>,
    pub(super) method: &'a str,
    pub(super) segments: Vec<Segment>,
    pub(super) ends_in_slash: bool,
}

impl HttpRoute<'_> {
    pub(super) fn accepts(&self, method: &str) -> bool {
        self.method == method
            || self.method == "ANY"
            || method == "ANY"
            || (method, self.method) == ("HEAD", "GET")
    }
}

/// A route whose template fits a path, whatever its verb.
#[derive(Debug, Clone)]
pub(super) struct Hit {
    /// Its position in [`RouteIndex::routes`].
    pub(super) route: usize,
    /// One for each segment of the path.
    pub(super) fits: Vec<Fit>,
}

#[derive(Default)]
pub(super) struct Node {
    /// The literal segment that leads to it, if one does.
    word: String,
    pub(super) literals: FxHashMap<String, usize>,
    pub(super) others: Vec<(Segment, usize)>,
    routes: Vec<usize>,
    /// Its literal children, once a hole has been asked of them.
    fan: OnceLock<Fan>,
}

/// What a base that is not known may hold of a route's path.
#[derive(Clone, Copy)]
pub(super) enum Prefix {
    /// Words such as `api` and `v2`.
    Conventional,
    Any,
}

pub(super) struct RouteIndex<'a> {
    pub(super) routes: Vec<HttpRoute<'a>>,
    nodes: Vec<Node>,
    /// The nodes that lie after each kind of [`Prefix`].
    starts: [OnceLock<Fan>; 2],
}

impl<'a> RouteIndex<'a> {
    pub(super) fn new(topology: &Topology, drafts: &'a Drafts) -> Self {
        let mut index =
            Self { routes: Vec::new(), nodes: vec![Node::default()], starts: Default::default() };
        for draft in &drafts.routes {
            let Endpoint::Http { method, path } = &draft.endpoint else { continue };
            let segments = segments_of(path);
            index.add_next_route(&segments);
            if let Some(lower) = in_lower_case(path).filter(|_| draft.ignores_case) {
                index.add_next_route(&segments_of(&lower));
            }
            let (part, ends_in_slash) = (topology.parts.of(&draft.file), path.ends_with('/'));
            index.routes.push(HttpRoute { draft, part, method, segments, ends_in_slash });
        }
        index
    }

    fn add_next_route(&mut self, segments: &[Segment]) {
        let leaf = segments.iter().fold(0, |node, it| self.child(node, it));
        self.nodes[leaf].routes.push(self.routes.len());
    }

    fn child(&mut self, parent: usize, segment: &Segment) -> usize {
        let (next, node) = (self.nodes.len(), &mut self.nodes[parent]);
        let child = match (segment, node.others.iter().find(|(each, _)| each == segment)) {
            (Segment::Literal(text), _) => *node.literals.entry(text.clone()).or_insert(next),
            (_, Some((_, known))) => *known,
            (_, None) => {
                node.others.push((segment.clone(), next));
                next
            }
        };
        if child == next {
            let word = segment.literal().unwrap_or_default().to_owned();
            self.nodes.push(Node { word, ..Node::default() });
        }
        child
    }

    /// Every route that fits, in the order of the drafts.
    pub(super) fn hits(&self, asked: &[&str]) -> Vec<Hit> {
        let mut search = Search { index: self, fits: Vec::new(), hits: Vec::new(), visits: 0 };
        search.visit(0, asked);
        search.finish()
    }

    /// Every route that fits after a prefix of up to three literal segments.
    pub(super) fn hits_after_prefix(&self, asked: &[&str], prefix: Prefix) -> Vec<Hit> {
        let starts = self.starts[prefix as usize].get_or_init(|| {
            let allowed = |text: &str| matches!(prefix, Prefix::Any) || is_prefix_word(text);
            let levels = std::iter::successors(Some(vec![0]), |level: &Vec<usize>| {
                let children = level.iter().flat_map(|&node| &self.nodes[node].literals);
                Some(children.filter(|(text, _)| allowed(text)).map(|(_, &child)| child).collect())
            });
            Fan::new(&self.nodes, levels.skip(1).take(3).flatten().collect())
        });
        let mut search = Search { index: self, fits: Vec::new(), hits: Vec::new(), visits: 0 };
        starts.towards(asked).into_iter().for_each(|node| search.visit(node, asked));
        search.finish()
    }
}

fn segments_of(path: &str) -> Vec<Segment> {
    split(path).into_iter().map(Segment::parse).collect()
}

/// A route that ignores letter case is in the tree in lower case too, if that is different.
pub(super) fn in_lower_case(path: &str) -> Option<String> {
    path.contains(|it: char| it.is_ascii_uppercase()).then(|| path.to_ascii_lowercase())
}

struct Search<'a> {
    index: &'a RouteIndex<'a>,
    fits: Vec<Fit>,
    hits: Vec<Hit>,
    visits: usize,
}

impl Search<'_> {
    fn visit(&mut self, node: usize, asked: &[&str]) {
        self.visits += 1;
        if self.visits > MAX_VISITS {
            return;
        }
        let node = &self.index.nodes[node];
        match asked.first() {
            None => self
                .hits
                .extend(node.routes.iter().map(|&route| Hit { route, fits: self.fits.clone() })),
            Some(first) if first.contains(HOLE) => {
                let nodes = &self.index.nodes;
                let fan = || Fan::new(nodes, node.literals.values().copied().collect());
                let mut children = node.fan.get_or_init(fan).towards(&asked[1..]);
                children.retain(|&child| super::fills(first, &nodes[child].word));
                children.into_iter().for_each(|child| self.descend(child, asked, 1, Fit::Guess));
            }
            Some(first) => {
                if let Some(&child) = node.literals.get(*first) {
                    self.descend(child, asked, 1, Fit::Literal);
                }
            }
        }
        for (segment, child) in &node.others {
            let lengths = match segment {
                Segment::Rest | Segment::Unknown => 0..=asked.len(),
                Segment::Optional => 0..=asked.len().min(1),
                _ => 1..=asked.len().min(1),
            };
            for length in lengths {
                let fit = if length == 0 { Some(Fit::Rest) } else { segment.fit(asked[0]) };
                if let Some(fit) = fit {
                    self.descend(*child, asked, length, fit);
                }
            }
        }
    }

    fn descend(&mut self, child: usize, asked: &[&str], length: usize, fit: Fit) {
        self.fits.extend(std::iter::repeat_n(fit, length));
        self.visit(child, &asked[length..]);
        self.fits.truncate(self.fits.len() - length);
    }

    /// Keeps each route's best fit.
    fn finish(mut self) -> Vec<Hit> {
        self.hits.sort_by(|one, other| one.route.cmp(&other.route).then(other.fits.cmp(&one.fits)));
        self.hits.dedup_by_key(|hit| hit.route);
        self.hits
    }
}
