//! Says why some edges lead nowhere, and finds the nearest road that leads somewhere.

use std::sync::Arc;

use roadsign_model::{
    Detour, Direction, EdgePath, EdgeType, Miss, MissReason, Node, NodeKind, Step,
};
use rustc_hash::FxHashSet;

use crate::graph::{Graph, NodeExt};
use crate::walk::{self, Arrival};

pub struct Walk<'a> {
    pub graph: &'a Graph<'a>,
    pub origins: &'a [Arc<Node>],
}

impl Walk<'_> {
    pub fn arrivals(&self, direction: Direction, paths: &[EdgePath]) -> Vec<Arrival> {
        let from = |origin: &Arc<Node>| {
            let id = origin.id;
            paths.iter().flat_map(move |path| walk::follow(self.graph, id, direction, path))
        };
        self.origins.iter().flat_map(from).collect()
    }

    /// Those of the roads that have results, if any has.
    fn detour(
        &self,
        direction: Direction,
        roads: impl IntoIterator<Item = EdgePath>,
    ) -> Option<Detour> {
        let leads_on = |road: &EdgePath| {
            road.steps().len() <= EdgePath::MOST_STEPS
                && !self.arrivals(direction, std::slice::from_ref(road)).is_empty()
        };
        let edge_types: Vec<_> = roads.into_iter().filter(leads_on).collect();
        (!edge_types.is_empty()).then_some(Detour { direction, edge_types })
    }

    /// Why nothing was reached, with the first correction that has results.
    pub fn miss(&self, direction: Direction, paths: &[EdgePath]) -> Miss {
        let after = |first: EdgePath| paths.iter().map(move |path| first.then(path.clone()));
        let kinds = || self.origins.iter().map(|origin| origin.id.kind());
        let is_possible =
            kinds().any(|kind| paths.iter().any(|path| path.leads_to(kind, direction).is_some()));
        let turned = || {
            let opposite = direction.opposite();
            let backwards = paths.iter().map(EdgePath::backwards);
            self.detour(opposite, paths.iter().cloned())
                .or_else(|| self.detour(opposite, backwards))
        };
        let through_members = || {
            let declares = EdgePath::from(EdgeType::Declares);
            let has_members = self.origins.iter().any(|origin| origin.is_container());
            // A type's members lie `out` of it, so their overriders are `OVERRIDDEN_BY`.
            let asks_for_overriders = paths.contains(&EdgeType::Overrides.into());
            match direction {
                _ if !has_members => None,
                Direction::Out => self.detour(
                    direction,
                    after(declares.clone())
                        .chain(bridges(NodeKind::Symbol).flat_map(|it| after(declares.then(it)))),
                ),
                Direction::In if asks_for_overriders => {
                    self.detour(Direction::Out, [declares.then(Step::OVERRIDDEN_BY)])
                }
                Direction::In => None,
            }
        };
        let bridged = || {
            let roads = kinds().collect::<FxHashSet<_>>().into_iter().flat_map(bridges);
            let mut roads: Vec<_> = roads.flat_map(after).collect();
            roads.sort_by_cached_key(|road| (road.steps().len(), road.clone()));
            [direction, direction.opposite()].into_iter().find_map(|direction| {
                roads.iter().find_map(|road| self.detour(direction, [road.clone()]))
            })
        };
        let related = || self.detour(direction, paths.iter().flat_map(related));
        let miss = |reason, detour| Miss { reason, detour };
        if let detour @ Some(_) = through_members() {
            miss(MissReason::MemberLevel, detour)
        } else if let detour @ Some(_) = is_possible.then(related).flatten() {
            miss(MissReason::NoEdges, detour)
        } else if let detour @ Some(_) = turned() {
            miss(MissReason::WrongDirection, detour)
        } else if is_possible {
            miss(MissReason::NoEdges, None)
        } else {
            miss(
                MissReason::WrongKind,
                related().or_else(bridged).or_else(|| self.own_edges(direction)),
            )
        }
    }

    /// The edges that the origins do have, on this side if there are any.
    fn own_edges(&self, direction: Direction) -> Option<Detour> {
        let all = || EdgeType::ALL.iter().map(|&each| each.into());
        self.detour(direction, all()).or_else(|| self.detour(direction.opposite(), all()))
    }
}

/// The short roads from a kind of node to the other kinds, in either direction.
fn bridges(kind: NodeKind) -> impl Iterator<Item = EdgePath> {
    let roads: &[&str] = match kind {
        NodeKind::Symbol => &["DECLARES_CLIENT", "DECLARES_PRODUCER", "EXPOSED_BY"],
        NodeKind::Route => &["EXPOSED_BY", "EXPOSES", "HTTP_CALLS", "ASYNC_CALLS"],
        NodeKind::Client => &["DECLARES_CLIENT", "HTTP_CALLS", "HTTP_CALLS.EXPOSED_BY"],
        NodeKind::Producer => &["DECLARES_PRODUCER", "ASYNC_CALLS", "ASYNC_CALLS.EXPOSED_BY"],
        _ => &["WRITES", "READS"],
    };
    roads.iter().filter_map(|road| EdgePath::parse(road).ok())
}

/// The roads that answer much the same question as one that has no edges.
fn related(path: &EdgePath) -> Vec<EdgePath> {
    let roads: &[&str] = match path.to_string().as_str() {
        "CALLS" => &[
            "REFERENCES",
            "HTTP_CALLS",
            "ASYNC_CALLS",
            "EXPOSED_BY.HTTP_CALLS",
            "EXPOSED_BY.ASYNC_CALLS",
        ],
        "REFERENCES" => &["CALLS"],
        "EXTENDS" => &["IMPLEMENTS"],
        "IMPLEMENTS" => &["EXTENDS", "OVERRIDES"],
        "HTTP_CALLS" => &["ASYNC_CALLS"],
        "ASYNC_CALLS" => &["HTTP_CALLS"],
        "EXPOSES" => &["OVERRIDDEN_BY.EXPOSES"],
        "DECLARES_CLIENT" => &["OVERRIDDEN_BY.DECLARES_CLIENT", "CALLS.DECLARES_CLIENT"],
        "DECLARES_PRODUCER" => &["OVERRIDDEN_BY.DECLARES_PRODUCER", "CALLS.DECLARES_PRODUCER"],
        _ => &[],
    };
    roads.iter().filter_map(|road| EdgePath::parse(road).ok()).collect()
}
