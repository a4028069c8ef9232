//! Places the boxes and routes the lines between them. `dugong`, a port of dagre, gives each
//! box a layer and a place in it; this turns its waypoints into curves that avoid every box.
//!
//! Everything is worked out with layers as rows. A drawing that runs rightwards is the same with
//! the axes swapped.

use std::collections::{BTreeMap, HashSet};

use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, LabelPos, NodeLabel, WorkControl, WorkError};
use serde::Serialize;

use super::diagram::Tie;

const LONGEST_LABEL: usize = 26;
const BOX_HEIGHT: i32 = 48;
const BOX_GAP: i32 = 20;
/// The most room between two lines that meet one side of a box.
const PORT_GAP: i32 = 16;
/// A line stops this far from its box, and the page's arrowhead fills the rest.
const ARROW: i32 = 8;
/// In `dugong`'s units: a few seconds, and far more links than a person can follow.
const MOST_WORK: usize = 40_000_000;

#[derive(Debug, Default, PartialEq, Serialize)]
pub(super) struct Drawing {
    boxes: Vec<Frame>,
    lines: Vec<Line>,
    /// The links were too many to lay out, so the boxes stand in rows with no lines.
    crowded: bool,
}

/// A box, by its centre.
#[derive(Debug, Clone, PartialEq, Serialize)]
struct Frame {
    member: usize,
    label: String,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
}

#[derive(Debug, PartialEq, Serialize)]
struct Line {
    link: usize,
    /// SVG path data.
    path: String,
}

#[derive(Clone, Copy)]
enum Flow {
    Right,
    Down,
}

/// A link's way: a stop in its first box, in each layer that it crosses, and in its last box.
struct Way {
    link: usize,
    ends: [usize; 2],
    stops: Vec<(i32, i32)>,
}

struct Allowance(usize);

impl WorkControl for Allowance {
    fn charge(&mut self, units: usize) -> Result<(), WorkError> {
        self.0 = self.0.checked_sub(units).ok_or(WorkError::Interrupted)?;
        Ok(())
    }
}

/// The numbered `members` and the `links` between two of them, drawn rightwards and downwards.
pub(super) fn drawings(members: &[(usize, &str)], links: &[Tie]) -> [Drawing; 2] {
    [Flow::Right, Flow::Down].map(|flow| draw(members, links, flow, Allowance(MOST_WORK)))
}

fn draw(members: &[(usize, &str)], links: &[Tie], flow: Flow, allowance: Allowance) -> Drawing {
    let linked: HashSet<_> = links.iter().flat_map(|link| [link.from, link.to]).collect();
    let frames = || members.iter().map(|&(member, name)| Frame::new(member, name));
    let (joined, alone): (Vec<_>, Vec<_>) = frames().partition(|it| linked.contains(&it.member));
    if joined.is_empty() {
        return Drawing::default().with_rows(alone);
    }
    match in_layers(joined, links, flow, allowance) {
        Some(drawing) => drawing.with_rows(alone),
        None => Drawing { crowded: true, ..Drawing::default() }.with_rows(frames().collect()),
    }
}

fn in_layers(
    frames: Vec<Frame>,
    links: &[Tie],
    flow: Flow,
    mut allowance: Allowance,
) -> Option<Drawing> {
    let mut frames: BTreeMap<_, _> =
        frames.into_iter().map(|frame| (frame.member, frame.turned(flow))).collect();
    let mut graph = Graph::new(GraphOptions { directed: true, multigraph: true, compound: true });
    let (nodesep, edgesep, ranksep) = (BOX_GAP.into(), 12.0, 64.0);
    graph.set_graph(GraphLabel { nodesep, edgesep, ranksep, ..GraphLabel::default() });
    for frame in frames.values() {
        let (width, height) = (frame.width.into(), frame.height.into());
        let label = NodeLabel { width, height, ..NodeLabel::default() };
        graph.set_node(frame.member.to_string(), label);
    }
    let ends = |link: &Tie| {
        let ends = if link.is_against { [link.to, link.from] } else { [link.from, link.to] };
        ends.map(|end| end.to_string())
    };
    for link in links {
        let [from, to] = ends(link);
        let label =
            EdgeLabel { minlen: 1, weight: 1.0, labelpos: LabelPos::C, ..EdgeLabel::default() };
        graph.set_edge_named(from, to, Some(link.link.to_string()), Some(label));
    }
    dugong::layout_controlled(&mut graph, &mut allowance).ok()?;

    // How far each layer's boxes reach from its middle.
    let mut layers = BTreeMap::new();
    for frame in frames.values_mut() {
        let placed = graph.node(&frame.member.to_string())?;
        (frame.x, frame.y) = (placed.x? as i32, placed.y? as i32);
        let reach = layers.entry(frame.y).or_insert(0);
        *reach = (frame.height / 2).max(*reach);
    }
    let mut ways = Vec::new();
    for tie @ &Tie { link, from, to, .. } in links {
        let [start, end] = ends(tie);
        let placed = graph.edge(&start, &end, Some(&link.to_string()))?;
        let [first, last] = [from, to].map(|end| (frames[&end].x, frames[&end].y));
        let points = placed.points.iter().map(|point| (point.x as i32, point.y as i32));
        let between =
            points.filter(|(_, y)| layers.contains_key(y) && ![first.1, last.1].contains(y));
        let mut stops: Vec<_> = [first].into_iter().chain(between).chain([last]).collect();
        stops.sort_by_key(|&(_, y)| y.abs_diff(first.1));
        ways.push(Way { link, ends: [from, to], stops });
    }
    spread_ends(&mut ways, &frames);
    let line = |way: &Way| Line { link: way.link, path: way.path(&frames, &layers, flow) };
    let lines = ways.iter().map(line).collect();
    let boxes = frames.into_values().map(|frame| frame.turned(flow)).collect();
    Some(Drawing { boxes, lines, crowded: false })
}

/// Gives the lines that meet one side of a box a place each, in an order in which they do not cross.
fn spread_ends(ways: &mut [Way], frames: &BTreeMap<usize, Frame>) {
    let mut sides = BTreeMap::<_, Vec<_>>::new();
    for (position, way) in ways.iter().enumerate() {
        let last = way.stops.len() - 1;
        for (member, stop, next) in [(way.ends[0], 0, 1), (way.ends[1], last, last - 1)] {
            let (x, y) = way.stops[next];
            sides.entry((member, y > way.stops[stop].1)).or_default().push((x, position, stop));
        }
    }
    for ((member, _), mut ends) in sides {
        ends.sort_unstable();
        let gaps = ends.len() as i32 - 1;
        let span = (gaps * PORT_GAP).min(frames[&member].width - PORT_GAP);
        for (rank, (_, position, stop)) in (0..).zip(ends) {
            ways[position].stops[stop].0 += span * rank / gaps.max(1) - span / 2;
        }
    }
}

impl Way {
    /// Straight through each layer and curved only between them, where there is no box.
    fn path(
        &self,
        frames: &BTreeMap<usize, Frame>,
        layers: &BTreeMap<i32, i32>,
        flow: Flow,
    ) -> String {
        let at = |x: i32, y: i32| match flow {
            Flow::Right => format!("{y},{x}"),
            Flow::Down => format!("{x},{y}"),
        };
        let [from, to] = self.ends.map(|end| &frames[&end]);
        let onward = (to.y - from.y).signum();
        let mut path = format!("M{}", at(self.stops[0].0, from.y + onward * from.height / 2));
        for &[(x1, y1), (x2, y2)] in self.stops.array_windows() {
            // The last stretch must have a length, since it points the arrowhead.
            let enter = y2 - onward * (layers[&y2] + ARROW + 2);
            let leave = y1 + onward * layers[&y1];
            let middle = leave.midpoint(enter);
            let curve = [at(x1, middle), at(x2, middle), at(x2, enter)].join(" ");
            path += &format!("L{}C{curve}", at(x1, leave));
        }
        let last = self.stops[self.stops.len() - 1].0;
        path + "L" + &at(last, to.y - onward * (to.height / 2 + ARROW))
    }
}

impl Frame {
    /// The width is a guess, since the font is the reader's. The page squeezes a label that is wider.
    fn new(member: usize, name: &str) -> Self {
        let extra = name.chars().count().saturating_sub(LONGEST_LABEL);
        let label: String = match extra {
            0 => name.to_owned(),
            _ => ['…'].into_iter().chain(name.chars().skip(extra + 1)).collect(),
        };
        let letters: i32 = label.chars().map(|it| if it < '\u{2e80}' { 8 } else { 15 }).sum();
        Self { member, label, x: 0, y: 0, width: (letters + 24).max(96), height: BOX_HEIGHT }
    }

    fn turned(self, flow: Flow) -> Self {
        match flow {
            Flow::Right => {
                Self { x: self.y, y: self.x, width: self.height, height: self.width, ..self }
            }
            Flow::Down => self,
        }
    }
}

impl Drawing {
    /// Adds boxes that have no line, in rows below the rest.
    fn with_rows(mut self, frames: Vec<Frame>) -> Self {
        let right = self.boxes.iter().map(|frame| frame.x + frame.width / 2).max().unwrap_or(0);
        let bottom = self.boxes.iter().map(|frame| frame.y).max();
        let width = right.max(120 * (frames.len().isqrt() as i32 + 1));
        let (mut x, mut y) = (0, bottom.map_or(0, |bottom| bottom + 2 * BOX_HEIGHT));
        for frame in frames {
            if x > 0 && x + frame.width > width {
                (x, y) = (0, y + BOX_HEIGHT + BOX_GAP);
            }
            let centre = x + frame.width / 2;
            x += frame.width + BOX_GAP;
            self.boxes.push(Frame { x: centre, y, ..frame });
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NAMES: [&str; 4] =
        ["a", "orders", "注文サービス", "a-name-that-is-longer-than-any-label"];

    fn members(count: usize) -> Vec<(usize, &'static str)> {
        NAMES.into_iter().cycle().take(count).enumerate().collect()
    }

    /// A link with an odd number runs against the flow.
    fn ties(ends: &[(usize, usize)]) -> Vec<Tie> {
        let tie = |(link, &(from, to)): (usize, _)| Tie {
            link,
            from,
            to,
            weight: 1,
            is_marked: false,
            is_against: link % 2 == 1,
        };
        ends.iter().filter(|(from, to)| from != to).enumerate().map(tie).collect()
    }

    fn are_apart(boxes: &[Frame]) -> bool {
        let overlap = |a: &Frame, b: &Frame| {
            2 * (a.x - b.x).abs() < a.width + b.width && 2 * (a.y - b.y).abs() < a.height + b.height
        };
        boxes.iter().all(|a| boxes.iter().all(|b| a.member == b.member || !overlap(a, b)))
    }

    proptest! {
        #[test]
        fn cycles_and_islands_are_drawn_apart_and_the_same_each_time(
            links in prop::collection::vec((0..12usize, 0..12usize), 0..30),
        ) {
            let links = ties(&links);
            let drawn = drawings(&members(12), &links);
            prop_assert_eq!(&drawn, &drawings(&members(12), &links));
            for drawing in drawn {
                prop_assert_eq!(drawing.boxes.len(), 12);
                prop_assert_eq!(drawing.lines.len(), links.len());
                prop_assert!(are_apart(&drawing.boxes));
            }
        }
    }

    #[test]
    fn a_layout_that_takes_too_long_leaves_the_boxes_in_rows() {
        let drawing = draw(&members(9), &ties(&[(0, 1), (1, 2)]), Flow::Down, Allowance(10));
        assert!(drawing.crowded && drawing.lines.is_empty());
        assert!(drawing.boxes.len() == 9 && are_apart(&drawing.boxes));
    }
}
