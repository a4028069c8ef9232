//! Node ids: 28 bits for the file and 22 for the node within it.
//!
//! Each half is a hash that moves to the next free value on a collision, so ids are unique by
//! construction, and the nodes of one file sort together in the store.

use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use crate::NodeKind;

const FILE_BITS: u32 = 28;
const LOCAL_BITS: u32 = 22;
const KIND_BITS: u32 = 4;
/// How many of a kind's bits [`NodeId::bits`] has between the file and the node. The rest lead.
const INNER_KIND_BITS: u32 = 2;
const _: () = assert!(NodeKind::ALL.len() <= 1 << KIND_BITS);
const DIGITS: usize = 10;
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// A file's share of its nodes' ids, hashed from its path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileKey(pub u32);

impl FileKey {
    /// The key of the file at `path`, unless another has taken it.
    pub fn of(path: &str) -> Self {
        Self(xxh3_64(path.as_bytes()) as u32 & ((1 << FILE_BITS) - 1))
    }

    /// The key that is tried when this one is taken.
    pub const fn next(self) -> Self {
        Self(self.0.wrapping_add(1) & ((1 << FILE_BITS) - 1))
    }

    /// The keys of a tree's files. `paths` must be sorted: on a collision the later path moves on.
    pub fn assign<'a>(paths: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        let mut taken = HashSet::new();
        let free_key = |path: &str| {
            let mut key = Self::of(path);
            while !taken.insert(key) {
                key = key.next();
            }
            key
        };
        paths.into_iter().map(free_key).collect()
    }
}

/// A node's share of its id: unique among the nodes of one kind in one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LocalKey(pub u32);

impl LocalKey {
    /// The key of a file's module symbol.
    pub const MODULE: Self = Self(0);

    /// The first key at or after `hash` that `claim` accepts. Never [`Self::MODULE`].
    pub fn first_free(hash: u64, mut claim: impl FnMut(Self) -> bool) -> Self {
        let mask = (1 << LOCAL_BITS) - 1;
        let mut key = hash as u32 & mask;
        while key == 0 || !claim(Self(key)) {
            key = (key + 1) & mask;
        }
        Self(key)
    }
}

/// A node's id. It is text such as `sym:0k3v9qh2ma` in JSON, and an integer in binary formats.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u64);

impl NodeId {
    /// The id of a node in `file`.
    pub const fn new(kind: NodeKind, file: FileKey, local: LocalKey) -> Self {
        Self((((file.0 as u64) << KIND_BITS | kind as u64) << LOCAL_BITS) | local.0 as u64)
    }

    /// The id of a file's module symbol, which is also the lowest id in that file.
    pub const fn module(file: FileKey) -> Self {
        Self::new(NodeKind::Symbol, file, LocalKey::MODULE)
    }

    /// How many bits a [`Self::sort_key`] has.
    pub const SORT_KEY_BITS: u32 = FILE_BITS + KIND_BITS + LOCAL_BITS;

    /// The id whose [`Self::bits`] these are.
    pub const fn from_bits(bits: u64) -> Self {
        let file = bits >> (LOCAL_BITS + INNER_KIND_BITS);
        let kind = (file >> FILE_BITS) << INNER_KIND_BITS
            | (bits >> LOCAL_BITS) & ((1 << INNER_KIND_BITS) - 1);
        let file = file & ((1 << FILE_BITS) - 1);
        Self((file << KIND_BITS | kind) << LOCAL_BITS | bits & ((1 << LOCAL_BITS) - 1))
    }

    /// The id as an integer that is the same in every release. Those of symbols, routes, clients
    /// and producers have 52 bits, which sort by file, then kind.
    pub const fn bits(self) -> u64 {
        let kind = (self.0 >> LOCAL_BITS) & ((1 << KIND_BITS) - 1);
        let file = (kind >> INNER_KIND_BITS) << FILE_BITS | self.file().0 as u64;
        (file << INNER_KIND_BITS | kind & ((1 << INNER_KIND_BITS) - 1)) << LOCAL_BITS
            | self.local().0 as u64
    }

    /// The id whose [`Self::sort_key`] this is.
    pub const fn from_sort_key(key: u64) -> Self {
        Self(key)
    }

    /// An integer that sorts as ids of all kinds do: by file, then kind. It may change in a release.
    pub const fn sort_key(self) -> u64 {
        self.0
    }

    /// The node's kind.
    pub const fn kind(self) -> NodeKind {
        NodeKind::ALL[(self.0 >> LOCAL_BITS) as usize & ((1 << KIND_BITS) - 1)]
    }

    /// The file that the node is in.
    pub const fn file(self) -> FileKey {
        FileKey((self.0 >> (LOCAL_BITS + KIND_BITS)) as u32)
    }

    /// The node's key within its file.
    pub const fn local(self) -> LocalKey {
        LocalKey(self.0 as u32 & ((1 << LOCAL_BITS) - 1))
    }

    /// Reads an id as it is printed, in any letter case.
    pub fn parse(text: &str) -> Option<Self> {
        let (prefix, digits) = text.split_once(':')?;
        let kind =
            NodeKind::ALL.iter().find(|kind| kind.id_prefix().eq_ignore_ascii_case(prefix))?;
        if digits.len() != DIGITS {
            return None;
        }
        let value = digits.bytes().try_fold(0u64, |value, digit| {
            let position = ALPHABET.iter().position(|&each| each == digit.to_ascii_lowercase())?;
            Some(value << 5 | position as u64)
        })?;
        let local = LocalKey(value as u32 & ((1 << LOCAL_BITS) - 1));
        Some(Self::new(*kind, FileKey((value >> LOCAL_BITS) as u32), local))
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = u64::from(self.file().0) << LOCAL_BITS | u64::from(self.local().0);
        write!(formatter, "{}:", self.kind().id_prefix())?;
        (0..DIGITS).rev().try_for_each(|place| {
            fmt::Write::write_char(formatter, ALPHABET[(value >> (5 * place)) as usize & 31].into())
        })
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Serialize for NodeId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_u64(self.bits())
        }
    }
}

impl<'de> Deserialize<'de> for NodeId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return u64::deserialize(deserializer).map(Self::from_bits);
        }
        let text = String::deserialize(deserializer)?;
        Self::parse(&text).ok_or_else(|| serde::de::Error::custom(format!("`{text}` is not an id")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_survives_printing() {
        for &kind in NodeKind::ALL {
            let id = NodeId::new(kind, FileKey((1 << FILE_BITS) - 1), LocalKey(77));
            assert_eq!(NodeId::parse(&id.to_string().to_uppercase()), Some(id));
            assert_eq!((id.kind(), id.local()), (kind, LocalKey(77)));
        }
        assert_eq!(NodeId::module(FileKey(1)).to_string(), "sym:0000040000");
        assert_eq!(NodeId::parse("sym:short"), None);
    }

    #[test]
    fn an_id_keeps_its_bits() {
        let id = NodeId::new(NodeKind::Producer, FileKey(5), LocalKey(77));
        assert_eq!(id.bits(), 5 << 24 | 3 << 22 | 77);
        for &kind in NodeKind::ALL {
            let id = NodeId::new(kind, FileKey((1 << FILE_BITS) - 1), LocalKey(77));
            assert_eq!(
                [NodeId::from_bits(id.bits()), NodeId::from_sort_key(id.sort_key())],
                [id; 2]
            );
        }
    }

    #[test]
    fn colliding_keys_move_on() {
        let keys = FileKey::assign(["same", "same"]);
        assert_eq!(keys[1].0, keys[0].0 + 1);
        assert_eq!(LocalKey::first_free(0, |key| key.0 != 1), LocalKey(2));
    }
}
