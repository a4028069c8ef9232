//! Chooses what a drawing shows: no more boxes and lines than a person can follow.
//!
//! This also bounds the work of a layout, however large the repository. The panel lists the rest.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{self, Drawing};

#[derive(Clone, Copy)]
pub(super) struct Room {
    pub boxes: usize,
    pub lines: usize,
}

/// A link that may be drawn.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tie {
    /// What the drawing calls it.
    pub link: usize,
    pub from: usize,
    pub to: usize,
    pub weight: usize,
    /// Whether it has an error or closes a cycle, and so is worth a line however light it is.
    pub is_marked: bool,
    /// Whether it should run against the flow of the drawing.
    pub is_against: bool,
}

/// The best connected of the numbered `members`, and the `ties` that say most about them.
pub(super) fn drawings(
    mut members: Vec<(usize, &str)>,
    mut ties: Vec<Tie>,
    room: Room,
) -> [Drawing; 2] {
    ties.retain(|tie| tie.from != tie.to);
    if members.len() > room.boxes {
        let mut degrees: FxHashMap<usize, usize> = FxHashMap::default();
        for end in ties.iter().flat_map(|tie| [tie.from, tie.to]) {
            *degrees.entry(end).or_default() += 1;
        }
        members.sort_by_key(|(member, _)| Reverse(degrees.get(member)));
        members.truncate(room.boxes);
        members.sort_unstable();
        let kept: FxHashSet<_> = members.iter().map(|&(member, _)| member).collect();
        ties.retain(|tie| kept.contains(&tie.from) && kept.contains(&tie.to));
    }
    if ties.len() > room.lines {
        ties = backbone(ties, room.lines);
    }
    layout::drawings(&members, &ties)
}

/// Each box's heaviest tie and the heaviest marked ones, then the heaviest of the rest.
fn backbone(mut ties: Vec<Tie>, most: usize) -> Vec<Tie> {
    ties.sort_by_key(|tie| Reverse(tie.weight));
    let (mut joined, mut marks_left) = (FxHashSet::default(), most / 5);
    let (mut kept, rest): (Vec<_>, Vec<_>) = ties.into_iter().partition(|tie| {
        let is_first = joined.insert(tie.from) | joined.insert(tie.to);
        let is_wanted = tie.is_marked && marks_left > 0;
        marks_left -= usize::from(is_wanted);
        is_first || is_wanted
    });
    kept.extend(rest);
    kept.truncate(most);
    kept.sort_by_key(|tie| tie.link);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backbone_keeps_every_box_joined_and_a_light_tie_that_is_marked() {
        let pairs = (0..6).flat_map(|from| (from + 1..6).map(move |to| (from, to)));
        let tie = |(link, (from, to))| Tie {
            link,
            from,
            to,
            weight: 100 - 10 * to - from,
            is_marked: (from, to) == (4, 5),
            is_against: false,
        };
        let kept = backbone(pairs.enumerate().map(tie).collect(), 7);
        let ends: Vec<_> = kept.iter().map(|tie| (tie.from, tie.to)).collect();
        assert_eq!(ends, [(0, 1), (0, 2), (0, 3), (0, 4), (0, 5), (1, 2), (4, 5)]);
    }
}
