//! The symbols that a newcomer should know first: much used, and about what the program is for.
//!
//! Use alone would pick buttons and string helpers. What tells the domain's symbols from them is
//! that they have behaviour of their own, play a role, and share their words with the routes.

use std::sync::Arc;

use roadsign_model::{Direction, EdgeType, Entry, Node, NodeId, NodeKind, Role, SymbolKind};
use roadsign_store::terms;
use rustc_hash::FxHashSet;

use crate::graph::{Graph, NodeExt};

/// How many of the most used symbols are weighed, for each that is picked.
const WEIGHED_PER_PICK: usize = 15;
const MOST_WEIGHED: usize = 2000;
/// Words of a path or a name that mark code which any program could have.
const PLUMBING: &str = "ui components component icons util utils helper helpers primitives hooks log \
    logger logging i18n errors error exception exceptions props option param paramet styles theme toast scripts";
/// Folders of other people's code.
const BORROWED: &str = "vendor vendors third_party static public assets dist";

/// The `picks` weightiest of the symbols that pass `holds`. `addressed` are the routes and senders.
pub fn pick(
    graph: &Graph,
    addressed: &[Arc<Node>],
    picks: usize,
    holds: impl Fn(NodeId) -> bool,
) -> Vec<Entry> {
    let routes = addressed.iter().filter(|node| node.id.kind() == NodeKind::Route);
    let nouns: FxHashSet<_> =
        routes.flat_map(|route| terms(&route.name.replace("GET ", ""))).collect();
    let used = graph.central().iter().filter(|(id, _)| holds(*id));
    let used = used.filter_map(|&(id, uses)| Some((graph.node(id)?, uses)));
    let is_design = |node: &Node| {
        !node.test
            && !node.generated
            && node.name.len() > 2
            && node
                .is(|kind| kind.is_type() || kind.is_callable() && kind != SymbolKind::Constructor)
    };
    let weighed = used
        .filter(|it| is_design(&it.0))
        .take(picks.saturating_mul(WEIGHED_PER_PICK).min(MOST_WEIGHED));
    let mut weighed: Vec<_> =
        weighed.map(|(node, uses)| (weight(graph, &node, &nouns), node, uses)).collect();
    weighed.retain(|(weight, ..)| *weight > 0.0);
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    let entry = |(_, node, uses): &(f32, Arc<Node>, u32)| Entry::Central {
        node: Box::new(graph.node_ref(node)),
        uses: *uses,
    };
    weighed.iter().take(picks).map(entry).collect()
}

fn weight(graph: &Graph, node: &Node, nouns: &FxHashSet<String>) -> f32 {
    let users = graph.edges(node.id, Direction::In, EdgeType::ALL).map(|(user, _)| user.file());
    let users: Vec<_> = users.filter(|&it| graph.file(it).is_some_and(|it| !it.test)).collect();
    let files = users.iter().collect::<FxHashSet<_>>().len();
    let (path, own_terms) = (graph.path(node.id.file()).to_lowercase(), terms(&node.name));
    let is_listed = |list: &str, word: &str| list.split_whitespace().any(|each| each == word);
    let is_at = |list: &str| path.split(['/', '.']).any(|part| is_listed(list, part));
    let role = node.symbol().and_then(|symbol| symbol.role);
    let is_type = node.is(SymbolKind::is_type);
    let parts =
        if own_terms.len() > 1 { &own_terms[..own_terms.len() - 1] } else { &own_terms[..] };
    let in_routes = parts.iter().filter(|term| nouns.contains(*term)).count() as f32;
    let factors = [
        (is_at(BORROWED), 0.1),
        (is_at(PLUMBING) || own_terms.iter().any(|term| is_listed(PLUMBING, term)), 0.25),
        (is_type, 1.5),
        (!is_type && !graph.types_out(node.id).contains(EdgeType::Calls), 0.5),
        (matches!(role, Some(Role::Entity | Role::Service | Role::Repository)), 1.25),
    ];
    let factor: f32 =
        factors.iter().filter(|(holds, _)| *holds).map(|(_, factor)| factor).product();
    ((files * users.len()) as f32).ln_1p() * factor * (1.0 + in_routes / parts.len().max(1) as f32)
}
