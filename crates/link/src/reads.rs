//! What a result read, and which of those things an edit changes.
//!
//! Keys are 32-bit hashes. Two that collide cost needless work, never a missed change.

use roadsign_facts::{FileFacts, NameKey, Outline};
use roadsign_model::{FileKey, LocalKey};
use serde::{Deserialize, Serialize};

use crate::layout::index_keys;

/// One thing that can be read: a part of a file, or the answer to a question about many files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ReadKey(pub u32);

/// A part of a file.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// Every byte, and so every line number.
    Whole,
    /// What stands between its items, and their order.
    Frame,
    /// Its top-level declarations of one name, without their functions' bodies; or that it has none.
    Item(NameKey),
    /// All of its items.
    Items,
    /// The body of one function.
    Body(LocalKey),
    /// The modules that it takes every name of.
    Wildcards,
}

impl ReadKey {
    /// The key of a question, which `key` is a hash of.
    pub const fn of(key: NameKey) -> Self {
        let product = key.0 as u128 * 0x9e37_79b9_7f4a_7c15;
        Self(((product as u64 ^ (product >> 64) as u64) >> 16) as u32)
    }

    /// The key of a question about one file.
    pub const fn in_file(file: FileKey, key: NameKey) -> Self {
        Self::of(NameKey(key.0 ^ (file.0 as u64 + 1).wrapping_mul(0xd6e8_feb8_6659_fd93)))
    }

    /// What changes with the answers of a file's [`WildcardTables`](crate::WildcardTables) entry.
    pub const fn wildcards(file: FileKey) -> Self {
        Self::part(file, Part::Wildcards)
    }

    pub(crate) const fn part(file: FileKey, part: Part) -> Self {
        let key = match part {
            Part::Item(name) => name.0,
            Part::Body(function) => (function.0 as u64) << 8,
            Part::Whole => 1,
            Part::Frame => 2,
            Part::Items => 3,
            Part::Wildcards => 4,
        };
        Self::in_file(file, NameKey(key))
    }

    /// Which files have an item of this name.
    pub(crate) const fn item_anywhere(name: NameKey) -> Self {
        Self::of(NameKey(!name.0))
    }
}

/// The keys that were read. Most reads repeat a recent one, which a small table catches at less
/// cost than a set would.
pub(crate) struct ReadLog {
    /// In the place that its lowest bits give, the latest key.
    recent: Box<[u32; Self::RECENT]>,
    all: Vec<ReadKey>,
}

impl Default for ReadLog {
    fn default() -> Self {
        // No key belongs in the place that it starts in.
        let recent = Box::new(std::array::from_fn(|place| !(place as u32)));
        Self { recent, all: Vec::with_capacity(Self::RECENT) }
    }
}

impl ReadLog {
    const RECENT: usize = 1024;

    #[inline]
    pub fn add(&mut self, key: ReadKey) {
        if std::mem::replace(&mut self.recent[key.0 as usize % Self::RECENT], key.0) != key.0 {
            if self.all.len() == self.all.capacity() {
                self.drop_repeats();
            }
            self.all.push(key);
        }
    }

    #[cold]
    fn drop_repeats(&mut self) {
        self.all.sort_unstable();
        self.all.dedup();
        self.all.reserve(3 * self.all.len());
    }

    pub fn into_sorted(mut self) -> Vec<ReadKey> {
        self.all.sort_unstable();
        self.all.dedup();
        self.all
    }
}

/// The keys whose values differ between two lists, in which a key may stand several times.
pub fn differing<K: Copy + Ord, V: Copy + Eq>(old: &[(K, V)], new: &[(K, V)]) -> Vec<K> {
    let [old, new] = [old, new].map(|list| {
        let mut sorted = list.to_vec();
        sorted.sort_by_key(|&(key, _)| key);
        sorted
    });
    fn under<K: Copy + Ord, V>(sorted: &[(K, V)], key: K) -> &[(K, V)] {
        let from = &sorted[sorted.partition_point(|it| it.0 < key)..];
        &from[..from.partition_point(|it| it.0 == key)]
    }
    let mut keys: Vec<_> = old.iter().chain(&new).map(|&(key, _)| key).collect();
    keys.sort_unstable();
    keys.dedup();
    keys.retain(|&key| under(&old, key) != under(&new, key));
    keys
}

/// The keys that change when the file at `path` goes from `old` to `new`; `None` is no file.
pub fn changed_keys(
    path: &str,
    key: FileKey,
    old: Option<&FileFacts>,
    new: Option<&FileFacts>,
) -> Vec<ReadKey> {
    let [listed_before, listed_after] = [old, new].map(|facts| {
        let keys = facts.into_iter().flat_map(|it| index_keys(path, it.language, &it.header));
        keys.map(|key| (key, ())).collect::<Vec<_>>()
    });
    let mut changed: Vec<_> =
        differing(&listed_before, &listed_after).into_iter().map(ReadKey::of).collect();

    let absent = Outline::default();
    let [before, after] = [old, new].map(|facts| facts.map_or(&absent, |it| &it.outline));
    let names = differing(&before.items, &after.items);
    changed.extend(names.iter().map(|&name| ReadKey::item_anywhere(name)));
    let is_kept = |(name, _): &&(NameKey, u64)| names.binary_search(name).is_err();
    let has_new_frame = names.contains(&Outline::BETWEEN)
        || old.map(|it| it.language) != new.map(|it| it.language)
        || before.items.iter().filter(is_kept).ne(after.items.iter().filter(is_kept));
    let parts = [Part::Whole]
        .into_iter()
        .chain(has_new_frame.then_some(Part::Frame))
        .chain((!names.is_empty()).then_some(Part::Items))
        .chain(names.into_iter().map(Part::Item))
        .chain(differing(&before.bodies, &after.bodies).into_iter().map(Part::Body));
    changed.extend(parts.map(|part| ReadKey::part(key, part)));
    changed.sort_unstable();
    changed.dedup();
    changed
}
