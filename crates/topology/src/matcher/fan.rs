//! Picks, of many branches of the tree of routes, the few that a path can end in.
//!
//! A hole fits every word, so without this each request with one would walk the whole tree.

use rustc_hash::FxHashMap;

use super::index::Node;
use super::segment::Segment;
use crate::HOLE;

/// Some nodes of the tree, by what lies how far below each.
#[derive(Default)]
pub(super) struct Fan {
    all: Vec<usize>,
    /// For each depth, the branches with each word there.
    words: Vec<FxHashMap<String, Vec<usize>>>,
    /// For each depth, the branches that take other text there.
    open: Vec<Vec<usize>>,
    /// The branches with a segment of no fixed length, after which depths say nothing.
    loose: Vec<usize>,
}

impl Fan {
    pub(super) fn new(nodes: &[Node], mut branches: Vec<usize>) -> Self {
        branches.sort_unstable();
        let mut fan = Self::default();
        for &branch in &branches {
            let mut pending = vec![(branch, 0)];
            while let Some((node, depth)) = pending.pop() {
                if fan.words.len() == depth {
                    fan.words.push(FxHashMap::default());
                    fan.open.push(Vec::new());
                }
                for (word, &child) in &nodes[node].literals {
                    fan.words[depth].entry(word.clone()).or_default().push(branch);
                    pending.push((child, depth + 1));
                }
                for (segment, child) in &nodes[node].others {
                    match segment {
                        Segment::Rest | Segment::Unknown | Segment::Optional => {
                            fan.loose.push(branch)
                        }
                        _ => fan.open[depth].push(branch),
                    }
                    pending.push((*child, depth + 1));
                }
            }
        }
        Self { all: branches, ..fan }
    }

    /// The branches that `asked` may fit below, sorted. It goes by the rarest word.
    pub(super) fn towards(&self, asked: &[&str]) -> Vec<usize> {
        let words = asked.iter().enumerate().filter(|(_, word)| !word.contains(HOLE));
        let choices = words.map(|(depth, word)| {
            let with_word = self.words.get(depth).and_then(|words| words.get(*word));
            [with_word, self.open.get(depth)].map(|it| it.map_or(&[][..], Vec::as_slice))
        });
        let Some([with_word, open]) = choices.min_by_key(|[one, other]| one.len() + other.len())
        else {
            return self.all.clone();
        };
        let mut branches = [with_word, open, &self.loose].concat();
        branches.sort_unstable();
        branches.dedup();
        branches
    }
}
