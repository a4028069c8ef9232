//! Pairs each sender with what it was, and finds those that lost their route or reach another.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::Arc;

use roadsign_model::{
    Confidence, Detail, Direction, Drift, DriftKind, Node, NodeId, NodeKind, Severity, Unlinked,
};
use rustc_hash::FxHashMap;

use super::routes::Routes;
use super::text::{has_word, lines_of, words};
use super::{Breakage, Ends, drifts_by_subject};
use crate::filter::is_parameter;
use crate::graph::{Graph, NodeExt};
use crate::walk::{OWNS, SENDS};

const SENDERS: [NodeKind; 2] = [NodeKind::Client, NodeKind::Producer];

/// What each sender of the base is in the head, of those in files that may differ.
pub type Pairs = FxHashMap<NodeId, Arc<Node>>;

pub fn broken(ends: &Ends, routes: &Routes) -> (Vec<Breakage>, Pairs) {
    let mut pairing = Pairing {
        old: ends.rewritten_nodes(&ends.base, &SENDERS),
        new: ends.rewritten_nodes(&ends.head, &SENDERS),
        pairs: Vec::new(),
    };
    let Ends { base, head, .. } = ends;
    let name = |node: &Node| node.name.clone();
    pairing.by(|old| (old.id, name(old)), |new| (new.id, name(new)));
    pairing
        .by(|old| (ends.file_now(old.id.file()), name(old)), |it| (Some(it.id.file()), name(it)));
    pairing.by(|old| (base.service(old.id), name(old)), |new| (head.service(new.id), name(new)));
    pairing.by_place(ends);

    let (old_drifts, drifts) = (drifts_by_subject(base), drifts_by_subject(head));
    let judge = Judge { ends, routes, old_drifts, drifts };
    let Pairing { old, new, pairs } = pairing;
    let changed = pairs.iter().filter_map(|(old, new)| judge.changed(old, new));
    let broken = changed
        .chain(old.iter().filter_map(|old| judge.dropped(old)))
        .chain(new.iter().filter_map(|new| judge.added(new)));
    (broken.collect(), pairs.into_iter().map(|(old, new)| (old.id, new)).collect())
}

struct Pairing {
    /// The senders of each end that have no partner yet.
    old: Vec<Arc<Node>>,
    new: Vec<Arc<Node>>,
    pairs: Vec<(Arc<Node>, Arc<Node>)>,
}

impl Pairing {
    fn by<K: Eq + Hash>(&mut self, old_key: impl Fn(&Node) -> K, new_key: impl Fn(&Node) -> K) {
        self.within(old_key, new_key, |_, waiting| (!waiting.is_empty()).then_some(0));
    }

    /// A sender whose address was edited is in the same function, on the lines that replace its own.
    fn by_place(&mut self, ends: &Ends) {
        let Ends { base, head, moves, .. } = ends;
        let owner = |end: &Graph, sender: &Node| {
            let (owner, _) = end.edges(sender.id, Direction::In, &OWNS).next()?;
            Some(end.node(owner)?.name.clone())
        };
        self.within(
            |old| (ends.file_now(old.id.file()), old.id.kind(), owner(base, old)),
            |new| (Some(new.id.file()), new.id.kind(), owner(head, new)),
            |old, waiting| {
                let lines = moves.line(&base.path(old.id.file()), old.line).lines;
                let there = waiting.iter().enumerate().filter(|(_, it)| lines.contains(&it.line));
                there.min_by_key(|(_, new)| differing_words(&old.name, &new.name)).map(|it| it.0)
            },
        );
    }

    /// Pairs each old sender with the one that `choose` picks of the new ones with its key.
    fn within<K: Eq + Hash>(
        &mut self,
        old_key: impl Fn(&Node) -> K,
        new_key: impl Fn(&Node) -> K,
        choose: impl Fn(&Node, &VecDeque<Arc<Node>>) -> Option<usize>,
    ) {
        let mut waiting: FxHashMap<K, VecDeque<_>> = FxHashMap::default();
        for new in self.new.drain(..) {
            waiting.entry(new_key(&new)).or_default().push_back(new);
        }
        self.old.retain(|old| {
            let new = waiting.get_mut(&old_key(old)).and_then(|it| it.remove(choose(old, it)?));
            new.map(|new| self.pairs.push((Arc::clone(old), new))).is_none()
        });
        self.new.extend(waiting.into_values().flatten());
        self.new.sort_by_key(|new| (new.id.file(), new.line, new.id));
    }
}

fn differing_words(one: &str, other: &str) -> usize {
    let same = words(one).zip(words(other)).filter(|(one, other)| one == other).count();
    words(one).count().max(words(other).count()) - same
}

/// The routes that a sender reaches, and whether it only may.
fn reached(end: &Graph, sender: &Node) -> (Vec<Arc<Node>>, bool) {
    let links: Vec<_> = end.edges(sender.id, Direction::Out, &SENDS).collect();
    let is_guess = links.iter().any(|(_, edge)| edge.confidence == Confidence::Fuzzy);
    (links.iter().filter_map(|&(route, _)| end.node(route)).collect(), is_guess)
}

pub fn unlinked(node: &Node) -> Option<Unlinked> {
    if let Detail::Sender(sender) = &node.detail { sender.unlinked } else { None }
}

fn missing(sender: &Node) -> DriftKind {
    match sender.id.kind() {
        NodeKind::Producer => DriftKind::NoListener,
        _ => DriftKind::NoRoute,
    }
}

struct Judge<'a> {
    ends: &'a Ends<'a>,
    routes: &'a Routes<'a>,
    old_drifts: FxHashMap<NodeId, &'a Drift>,
    drifts: FxHashMap<NodeId, &'a Drift>,
}

impl Judge<'_> {
    fn added(&self, new: &Arc<Node>) -> Option<Breakage> {
        Some(Breakage::of(self.drifts.get(&new.id)?, Arc::clone(new)))
    }

    fn changed(&self, old: &Node, new: &Arc<Node>) -> Option<Breakage> {
        let (mut had, was_guess) = reached(&self.ends.base, old);
        let (has, is_guess) = reached(&self.ends.head, new);
        if had.is_empty() {
            let is_another = old.name != new.name && !self.old_drifts.contains_key(&old.id);
            return self.added(new).filter(|_| is_another);
        }
        let is_gone = had.iter().all(|route| self.routes.is_gone(route));
        let is_edited = old.name != new.name && self.is_edited(old, &had);
        let (subject, by_absence) = (Arc::clone(new), is_edited || !is_gone);
        if has.is_empty() {
            let drift = self.drifts.get(&new.id);
            return Some(Breakage {
                kind: drift.map_or(missing(new), |drift| drift.kind),
                severity: loss(old, new, !by_absence, was_guess)?,
                candidates: drift.map_or_else(|| self.rewritten(&had), |it| it.candidates.clone()),
                subject,
                had,
                by_absence,
                field: None,
            });
        }
        let keeps_one = had.iter().flat_map(|route| self.routes.successors(route));
        let keeps_one = keeps_one.into_iter().any(|kept| has.iter().any(|route| route.id == kept));
        let severity = match is_edited {
            // Its base is not known, so it may have meant any of the routes that fit.
            false if keeps_one && was_guess && had.iter().any(|it| self.routes.is_gone(it)) => {
                had.retain(|route| self.routes.is_gone(route));
                Severity::Note
            }
            _ if keeps_one => return None,
            true if is_guess && !was_guess && is_slip(old, new) => Severity::Error,
            true => slips_into_parameter(old, new, &had[0], &has[0]).then_some(Severity::Error)?,
            false => self.turn(&had, &has, is_gone, was_guess || is_guess)?,
        };
        let (kind, candidates) = (DriftKind::OtherRoute, has.iter().map(|it| it.id).collect());
        Some(Breakage { kind, severity, subject, candidates, had, by_absence, field: None })
    }

    /// How bad it is that the same request now ends elsewhere.
    fn turn(
        &self,
        had: &[Arc<Node>],
        has: &[Arc<Node>],
        is_gone: bool,
        is_guess: bool,
    ) -> Option<Severity> {
        let is_new = |route: &Node| self.ends.base.node(route.id).is_none();
        let is_widened = |new: &Arc<Node>| {
            is_new(new) && had.iter().any(|old| self.routes.is_rewritten_as(old, new))
        };
        match is_gone {
            _ if has.iter().any(is_widened) => None,
            true => Some(Severity::Error),
            // Guesses shift with whatever else is in the repository.
            false if is_guess => None,
            // A more specific route is mostly added for the very requests that it takes over.
            false if has.iter().all(|route| is_new(route)) => Some(Severity::Note),
            false => Some(Severity::Error),
        }
    }

    /// A sender that is only believed while it fits a route goes with that route, though its code stays.
    fn dropped(&self, old: &Node) -> Option<Breakage> {
        let (had, _) = reached(&self.ends.base, old);
        let is_gone = !had.is_empty() && had.iter().all(|route| self.routes.is_gone(route));
        if !is_gone || self.is_edited(old, &had) {
            return None;
        }
        let file = self.ends.file_now(old.id.file())?;
        let line = self.ends.moves.line(&self.ends.base.path(old.id.file()), old.line).lines.start;
        let id = NodeId::new(old.id.kind(), file, old.id.local());
        let end_line = line + old.end_line.saturating_sub(old.line);
        Some(Breakage {
            kind: missing(old),
            severity: Severity::Error,
            subject: Arc::new(Node { id, line, end_line, ..old.clone() }),
            candidates: self.rewritten(&had),
            had,
            by_absence: false,
            field: None,
        })
    }

    /// The routes that now stand in the place of some that are gone.
    fn rewritten(&self, had: &[Arc<Node>]) -> Vec<NodeId> {
        let Ends { base, head, .. } = self.ends;
        let in_place = |old: &Arc<Node>| {
            let mut nodes = head.nodes_in(self.ends.file_now(old.id.file())?);
            nodes.retain(|new| new.id.kind() == NodeKind::Route && base.node(new.id).is_none());
            nodes.iter().find(|new| self.routes.is_rewritten_as(old, new)).map(|new| new.id)
        };
        had.iter().filter_map(in_place).collect()
    }

    /// Whether the change touches what a sender says: its own lines, or a word of its address in
    /// another place on its side, such as a constant, a table or a subclass.
    fn is_edited(&self, old: &Node, had: &[Arc<Node>]) -> bool {
        let Ends { base, moves, changes, .. } = self.ends;
        let own = base.path(old.id.file());
        if (old.line..=old.end_line.max(old.line)).any(|line| moves.line(&own, line).is_edited) {
            return true;
        }
        let verb = old.address().and_then(|address| address.method);
        let spoken: Vec<_> = words(&old.name)
            .filter(|word| !is_parameter(word) && Some(*word) != verb)
            .map(str::to_lowercase)
            .collect();
        let serving: Vec<_> = had.iter().map(|route| base.path(route.id.file())).collect();
        changes.iter().any(|change| {
            let Some(path) = &change.old_path else { return false };
            let is_ours = *path == own
                || base.service_at(path) == base.service_at(&own)
                    && !serving.contains(path)
                    && base.file_at(path).is_some_and(|it| it.symbols > 0 && it.test == old.test);
            let Some(file) = base.file_at(path).filter(|_| is_ours) else { return false };
            let text = base.text(file.key);
            let mut deleted = lines_of(&text, &change.old_lines).map(str::to_lowercase);
            deleted.any(|line| spoken.iter().any(|word| has_word(&line, word)))
        })
    }
}

/// How bad it is that a sender reaches nothing any more; nothing if that was evidently meant.
fn loss(old: &Node, new: &Node, route_was_taken: bool, was_guess: bool) -> Option<Severity> {
    let host = |node: &Node| match &node.detail {
        Detail::Sender(sender) => sender.host.clone(),
        _ => None,
    };
    match unlinked(new)? {
        Unlinked::External => None,
        _ if route_was_taken => Some(Severity::Error),
        // The route is still there, and a gateway or a setting no longer leads to it.
        Unlinked::UnknownTarget if old.name == new.name => {
            Some(if was_guess || host(old) != host(new) { Severity::Note } else { Severity::Error })
        }
        Unlinked::UnknownTarget => is_slip(old, new).then_some(Severity::Error),
        _ => Some(Severity::Error),
    }
}

/// Whether an edit changed just the verb or one word, and left as much of the address known.
fn is_slip(old: &Node, new: &Node) -> bool {
    let holes = |node: &Node| node.name.matches("{}").count();
    holes(old) == holes(new) && differing_words(&old.name, &new.name) == 1
}

/// Whether an edit turned a word that a route spelled out into one that another takes for a value.
fn slips_into_parameter(old: &Node, new: &Node, had: &Node, has: &Node) -> bool {
    let split = |node: &Node| words(&node.name).map(str::to_owned).collect::<Vec<_>>();
    let [sent, sends, spelled, taken] = [old, new, had, has].map(split);
    let mut edited = sent.iter().rev().zip(sends.iter().rev()).enumerate();
    let Some((at, (was, is))) = edited.find(|(_, (was, is))| was != is) else { return false };
    let is_word = is.starts_with(char::is_alphabetic) && !is.contains('{');
    !new.test
        && is_word
        && is_slip(old, new)
        && spelled.iter().rev().nth(at) == Some(was)
        && taken.iter().rev().nth(at).is_some_and(|segment| is_parameter(segment))
}
