//! Where an import reaches every file of a package, a file that comes or goes gives each importer
//! one edge more or less and changes nothing else. So those graphs are patched, and not linked.

use rayon::prelude::*;
use roadsign_link::{Importers, Layout, ReadKey, importers_after};
use roadsign_model::{Edge, EdgeType, FileKey, NodeId};
use roadsign_services::changed_with_edges;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Update;
use super::changes::Changes;
use super::files::Outcome;
use crate::Result;

/// A file that has come or gone, and one that has stayed in its package.
pub struct Member {
    file: FileKey,
    has_come: bool,
    pub neighbour: FileKey,
}

/// The members whose importers can be patched. For any other, `changes` gets a key.
pub fn changed_members(
    layout: &Layout,
    outcomes: &[Outcome],
    changes: &mut Changes,
) -> Vec<Member> {
    let moved = || outcomes.iter().filter(|it| it.new_to_project && !changes.everything);
    let package = |outcome: &Outcome| {
        let file = layout.file(layout.id_of(outcome.key)?);
        Some((file.language, file.header.package.as_str()))
    };
    let both = |it| (it, [Outcome::old_package(it), package(it)]);
    let moved: Vec<_> = moved().map(both).filter(|(_, [old, new])| old != new).collect();
    let unsettled: FxHashSet<_> = moved.iter().map(|(outcome, _)| outcome.key).collect();
    let mut members = Vec::new();
    for (outcome, [old, new]) in moved {
        match importers_after(layout, &outcome.path, [old, new], &|it| !unsettled.contains(&it)) {
            Importers::Unaffected => {}
            Importers::Readers(key) => changes.keys.push(key),
            Importers::Of(neighbour) => {
                members.push(Member { file: outcome.key, has_come: new.is_some(), neighbour });
            }
        }
    }
    members
}

impl Update<'_> {
    /// Patches the importers that have not been `linked`, and gives the keys that that changes.
    pub(super) fn patch_importers(
        &self,
        members: &[Member],
        linked: &[FileKey],
    ) -> Result<Vec<ReadKey>> {
        let linked: FxHashSet<_> = linked.iter().collect();
        let (mut patches, mut keys) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for member in members {
            let mut edges = self.transaction.edges_in(NodeId::module(member.neighbour))?;
            edges.retain(|it| {
                it.edge_type == EdgeType::Imports && !linked.contains(&it.from.file())
            });
            edges.iter_mut().for_each(|edge| edge.to = NodeId::module(member.file));
            keys.extend(changed_with_edges(&[], &edges));
            for edge in edges {
                patches.entry(edge.from.file()).or_default().push((edge, member.has_come));
            }
        }
        patches.into_par_iter().try_for_each(|(file, patch)| {
            self.edit_edges(file, |edges: &mut Vec<Edge>| {
                for &(edge, has_come) in &patch {
                    match (edges.binary_search(&edge), has_come) {
                        (Err(at), true) => edges.insert(at, edge),
                        (Ok(at), false) => _ = edges.remove(at),
                        _ => {}
                    }
                }
            })
        })?;
        Ok(keys)
    }
}
