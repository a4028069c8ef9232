//! Hashes a file part by part.

use std::ops::Range;

use roadsign_facts::{DeclId, Expr, Imported, NameKey, Outline, ScopeId};
use roadsign_model::LocalKey;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Builder;
use super::finish::mix;

/// A line of the source, which goes on after any function body that starts in it.
struct Line {
    first: u32,
    last: u32,
    hash: u64,
    is_blank: bool,
    /// Whether it holds anything that belongs to no item.
    is_between: bool,
}

/// A top-level declaration that others find by its name.
struct Item {
    name: NameKey,
    first_line: u32,
    last_line: u32,
    /// A hash of what its text does not show: its keys, and the names that its bodies bind.
    hash: u64,
}

/// Those of `lines` that hold a part of the lines from `first` to `last`.
fn overlapping(lines: &[Line], first: u32, last: u32) -> Range<usize> {
    let start = lines.partition_point(|line| line.last < first);
    start..start + lines[start..].partition_point(|line| line.first <= last)
}

fn hash_of(lines: &[Line], seed: u64) -> u64 {
    lines.iter().fold(seed, |hash, line| mix(hash, line.hash))
}

impl Builder<'_> {
    pub(super) fn outline(&self) -> Outline {
        let facts = &self.facts;
        let key_of = |id| facts.symbol(id).map_or(LocalKey::MODULE, |info| info.key);
        let bodies = self.bodies.iter().map(|&(function, body)| {
            (key_of(function), xxh3_64(self.slice(body.start, body.end).as_bytes()))
        });
        let mut outline = Outline { items: Vec::new(), bodies: bodies.collect() };
        let (mut items, mut unseen) = (Vec::<Item>::new(), self.hash_of_the_head());
        let mut item_of = vec![None::<usize>; facts.decls.len()];
        for (id, decl) in facts.all_decls().skip(1) {
            if let Some(info) = facts.symbol(id) {
                let own = facts.item_name(decl).filter(|_| info.owner == DeclId::MODULE);
                items.extend(own.map(|name| Item {
                    name,
                    first_line: u32::MAX,
                    last_line: 0,
                    hash: 0,
                }));
                let at = own.map(|_| items.len() - 1).or(item_of[info.owner.0 as usize]);
                item_of[id.0 as usize] = at;
                if let Some(item) = at.map(|at| &mut items[at]) {
                    let first =
                        info.doc.map_or(info.first_line, |doc| doc.first.min(info.first_line));
                    item.first_line = item.first_line.min(first);
                    item.last_line = item.last_line.max(info.end_line);
                }
                let hash = match (decl.unit, at) {
                    (0, Some(at)) => &mut items[at].hash,
                    (0, None) => &mut unseen,
                    (unit, _) => &mut outline.bodies[unit as usize - 1].1,
                };
                *hash = mix(mix(*hash, info.key.0.into()), decl.flags.bits().into());
            }
            if decl.unit != 0 && self.is_outside_bodies(decl.scope) {
                let (name, (body, _)) =
                    (facts.key(decl.name), outline.bodies[decl.unit as usize - 1]);
                let bound = mix(name.0, body.0.into());
                match item_of[facts.scope(decl.scope).owner.0 as usize] {
                    Some(at) => items[at].hash = mix(items[at].hash, bound),
                    None if decl.scope == ScopeId::MODULE => outline.items.push((name, bound)),
                    None => unseen = mix(unseen, bound),
                }
            }
        }
        // A qualified name may be given in any item, so it counts as one of its own.
        let published = self.published.iter().filter(|&&(name, id)| name != facts.decl(id).name);
        outline.items.extend(published.map(|&(name, id)| (facts.key(name), key_of(id).0.into())));
        outline.items.push((Outline::BETWEEN, unseen));
        self.add_in_order(items, &item_of, &mut outline.items);
        outline
    }

    /// What any reader may look at, wherever it is written.
    fn hash_of_the_head(&self) -> u64 {
        let facts = &self.facts;
        let imported = facts.imports.iter().flat_map(|import| match import.what {
            Imported::Name(name) => [facts.key(import.module), facts.key(name)],
            _ => [facts.key(import.module), Outline::BETWEEN],
        });
        let head = [NameKey::of(&facts.header.package), facts.key(facts.build_constraint)];
        imported.chain(head).fold(facts.generated.into(), |hash, key| mix(hash, key.0))
    }

    /// Adds each item, and each run of lines between items.
    fn add_in_order(
        &self,
        items: Vec<Item>,
        item_of: &[Option<usize>],
        all: &mut Vec<(NameKey, u64)>,
    ) {
        let (facts, mut lines) = (&self.facts, self.lines_outside_bodies());
        let mut parts = Vec::with_capacity(2 * items.len());
        for item in items {
            let own = overlapping(&lines, item.first_line, item.last_line);
            parts.push((own.start, item.name, hash_of(&lines[own.clone()], item.hash)));
            lines[own].iter_mut().for_each(|line| line.is_between = false);
        }
        // A statement may share its line with an item.
        let ends =
            facts.owners.iter().skip(1).map(|(start, _)| start.0).chain([self.next_expr().0]);
        let runs =
            facts.owners.iter().zip(ends).map(|(&(start, owner), end)| (start.0..end, owner));
        let before = 1..facts.owners.first().map_or(self.next_expr().0, |(start, _)| start.0);
        let statements = runs.filter(|(_, owner)| item_of[owner.0 as usize].is_none());
        for expr in before.chain(statements.flat_map(|(run, _)| run)).map(|id| id as usize) {
            if !matches!(facts.exprs[expr], Expr::Decl(_) | Expr::Unknown) {
                let own = overlapping(&lines, facts.lines[expr], facts.lines[expr]);
                lines[own].iter_mut().for_each(|line| line.is_between = true);
            }
        }
        let mut start = 0;
        for run in lines.chunk_by(|one, next| one.is_between == next.is_between) {
            let written = |line: &Line| line.is_between && !line.is_blank;
            if let (Some(first), Some(last)) =
                (run.iter().position(written), run.iter().rposition(written))
            {
                parts.push((start, Outline::BETWEEN, hash_of(&run[first..=last], 0)));
            }
            start += run.len();
        }
        parts.sort_by_key(|&(place, ..)| place);
        all.extend(parts.into_iter().map(|(_, name, hash)| (name, hash)));
    }

    fn lines_outside_bodies(&self) -> Vec<Line> {
        let start_at =
            |first| Line { first, last: first, hash: 0, is_blank: true, is_between: true };
        let mut bodies: Vec<_> =
            self.bodies.iter().map(|(_, body)| (body.start, body.end)).collect();
        bodies.sort_unstable();
        let (mut lines, mut line, mut done) = (Vec::new(), start_at(1), 0);
        for (start, end) in bodies.into_iter().chain([(self.source.len() as u32, 0)]) {
            for (at, piece) in self.slice(done, start).split('\n').enumerate() {
                if at > 0 {
                    let next = start_at(line.last + 1);
                    lines.push(std::mem::replace(&mut line, next));
                }
                line.hash = xxh3_64_with_seed(piece.as_bytes(), line.hash);
                line.is_blank &= piece.trim_ascii().is_empty();
            }
            let body = self.slice(start.max(done), end);
            line.last += memchr::memchr_iter(b'\n', body.as_bytes()).count() as u32;
            done = done.max(start).max(end);
        }
        lines.push(line);
        lines
    }

    /// Whether code in other files can see the names of `scope` without reading a body.
    fn is_outside_bodies(&self, scope: ScopeId) -> bool {
        let owner = self.facts.scope(scope).owner;
        self.facts.decl(owner).unit == 0
            && self.facts.symbol(owner).is_none_or(|it| it.body_unit == 0)
    }
}
