//! What the tools work out for one node at a time, for a reader that wants it for all of them.
//!
//! Answers here name nodes by id and quote nothing, so their cost stays in step with the graph.

use roadsign_model::{Edge, FileKey, NodeId};
use roadsign_store::Snapshot;

use crate::graph::Graph;
use crate::{Repository, change, dispatch, occurrences};

/// More than one flow has room to show. Following all the listeners of a topic from each route that
/// leads to it would be quadratic.
const MOST_CROSSINGS: usize = 50;

/// One generation of the graph, asked about every node.
pub struct Bulk<'a> {
    pub(crate) graph: Graph<'a>,
}

impl<'a> Bulk<'a> {
    /// Nothing is read until it is asked for.
    pub fn new(snapshot: &'a Snapshot, repository: &'a dyn Repository) -> Self {
        let mut graph = Graph::new(snapshot, repository);
        graph.most_crossings = MOST_CROSSINGS;
        Self { graph }
    }

    /// The calls that run a symbol without naming it: by dispatch, or through a constructor.
    pub fn indirect_calls(&self, symbol: NodeId) -> Vec<Edge> {
        dispatch::indirect_calls(&self.graph, symbol)
    }

    /// The files outside tests that have a topic's name, and that the graph may lack something of.
    pub fn unread_files_naming(&self, topic: &str) -> Vec<FileKey> {
        let graph = &self.graph;
        if graph.incomplete().is_empty() {
            return Vec::new();
        }
        let files = occurrences::files_with(graph, occurrences::words(topic)).into_iter();
        let unread = files.filter(|file| !file.test && !file.omissions.is_empty());
        let has_topic = |&file: &FileKey| change::has_word(graph.text(file).starting_at(1), topic);
        unread.map(|file| file.key).filter(has_topic).collect()
    }
}
