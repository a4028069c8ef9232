//! Sorted lists under integer keys, changed by adding and removing entries.
//!
//! A transaction collects its changes in memory and rewrites each list once, in key order. A first
//! build is then one sequential append, and an edit touches only the lists that it changed.

use std::sync::Mutex;

use rayon::prelude::*;

use crate::database::{Database, Table};
use crate::memo::lock;
use crate::{Error, Result};

/// How many bits a key has at most.
pub const KEY_BITS: u32 = roadsign_model::NodeId::SORT_KEY_BITS;
const SHARD_BITS: u32 = 8;

/// An entry of a list. Lists are sorted by both parts, and can hold an entry twice.
pub type Entry = (u64, u32);

const ENTRY_SIZE: usize = 12;

/// A list as it is stored.
#[derive(Default)]
pub struct List(Vec<u8>);

impl List {
    pub fn load(database: &Database, table: Table, key: u64) -> Result<Self> {
        Ok(Self(database.get(table, key)?.unwrap_or_default()))
    }

    pub fn push(&mut self, (major, minor): Entry) {
        self.0.extend_from_slice(&major.to_le_bytes());
        self.0.extend_from_slice(&minor.to_le_bytes());
    }

    fn packed(&self) -> &[[u8; ENTRY_SIZE]] {
        self.0.as_chunks().0
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> + '_ {
        self.packed().iter().map(unpack)
    }

    /// The entries whose first part is in `first..=last`.
    pub fn between(&self, first: u64, last: u64) -> impl ExactSizeIterator<Item = Entry> + '_ {
        let packed = self.packed();
        let from = &packed[packed.partition_point(|entry| unpack(entry).0 < first)..];
        from[..from.partition_point(|entry| unpack(entry).0 <= last)].iter().map(unpack)
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// This list after `changes`, which are sorted.
    fn changed(&self, changes: &[Change]) -> Result<Self> {
        let mut list = Self(Vec::with_capacity(self.0.len() + (changes.len() + 1) * ENTRY_SIZE));
        let mut old = self.packed();
        for same in changes.chunk_by(|a, b| a.entry() == b.entry()) {
            let entry = same[0].entry();
            let (before, from) = old.split_at(old.partition_point(|each| unpack(each) < entry));
            let held = from.iter().take_while(|each| unpack(each) == entry).count();
            let added: i32 = same.iter().map(|change| change.count).sum();
            let count = held.checked_add_signed(added as isize);
            let count = count.ok_or_else(|| Error::damaged("a list lacks an entry"))?;
            list.0.extend_from_slice(before.as_flattened());
            (0..count).for_each(|_| list.push(entry));
            old = &from[held..];
        }
        list.0.extend_from_slice(old.as_flattened());
        Ok(list)
    }
}

fn unpack(&[a, b, c, d, e, f, g, h, i, j, k, l]: &[u8; ENTRY_SIZE]) -> Entry {
    (u64::from_le_bytes([a, b, c, d, e, f, g, h]), u32::from_le_bytes([i, j, k, l]))
}

#[derive(Clone, Copy)]
struct Change {
    key: u64,
    major: u64,
    minor: u32,
    count: i32,
}

impl Change {
    fn entry(&self) -> Entry {
        (self.major, self.minor)
    }
}

#[derive(Default)]
struct Shard {
    changes: Vec<Change>,
    /// How many of the changes are known to be in order.
    sorted: usize,
}

impl Shard {
    fn sort(&mut self) -> &[Change] {
        if self.sorted < self.changes.len() {
            self.changes.sort_unstable_by_key(|change| (change.key, change.major, change.minor));
            self.sorted = self.changes.len();
        }
        &self.changes
    }
}

/// The changes to one table's lists, sharded by the top bits of the key.
pub struct Postings {
    table: Table,
    /// Whether the table is known to be empty, which saves a look-up for each list.
    empty: bool,
    shards: Vec<Mutex<Shard>>,
}

impl Postings {
    pub fn new(table: Table, empty: bool) -> Self {
        Self { table, empty, shards: (0..1 << SHARD_BITS).map(|_| Mutex::default()).collect() }
    }

    fn shard(&self, key: u64) -> &Mutex<Shard> {
        &self.shards[(key >> (KEY_BITS - SHARD_BITS)) as usize]
    }

    /// Records that one file's keyed entries were `old` and are now `new`.
    pub fn replace(&self, mut old: Vec<(u64, Entry)>, mut new: Vec<(u64, Entry)>) {
        if !old.is_empty() {
            old.sort_unstable();
            new.sort_unstable();
        }
        let record = |(key, (major, minor)), count| {
            lock(self.shard(key)).changes.push(Change { key, major, minor, count });
        };
        let mut old = old.into_iter().peekable();
        for added in new {
            while let Some(removed) = old.next_if(|each| *each < added) {
                record(removed, -1);
            }
            if old.next_if_eq(&added).is_none() {
                record(added, 1);
            }
        }
        old.for_each(|removed| record(removed, -1));
    }

    fn stored(&self, database: &Database, key: u64) -> Result<List> {
        if self.empty { Ok(List::default()) } else { List::load(database, self.table, key) }
    }

    /// The list under `key` with the changes so far.
    pub fn current(&self, database: &Database, key: u64) -> Result<List> {
        let stored = self.stored(database, key)?;
        let mut shard = lock(self.shard(key));
        let changes = shard.sort();
        let from = &changes[changes.partition_point(|change| change.key < key)..];
        stored.changed(&from[..from.partition_point(|change| change.key == key)])
    }

    /// Writes the changed lists, and shows `observe` each shard's share of them in key order.
    pub fn write(
        &self,
        database: &Database,
        observe: impl Fn(&[(u64, List)]) -> Result<()>,
    ) -> Result<()> {
        let rewrite = |shard: &Mutex<Shard>| -> Result<Vec<(u64, List)>> {
            let mut shard = std::mem::take(&mut *lock(shard));
            let lists = shard.sort().chunk_by(|a, b| a.key == b.key).map(|changes| {
                let key = changes[0].key;
                Ok((key, self.stored(database, key)?.changed(changes)?))
            });
            lists.collect()
        };
        let shards: Vec<_> = self.shards.par_iter().map(rewrite).collect::<Result<_>>()?;
        for lists in shards.into_iter().filter(|lists| !lists.is_empty()) {
            observe(&lists)?;
            let rows = lists.into_iter().map(|(key, list)| (key, list.0)).collect();
            database.put_all(self.table, rows)?;
        }
        Ok(())
    }
}
