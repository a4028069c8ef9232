//! A set of edge types in four bytes.

use roadsign_model::EdgeType;
use serde::{Deserialize, Serialize};

/// A set of edge types.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EdgeTypes(u32);

const _: () = assert!(EdgeType::ALL.len() <= u32::BITS as usize);

impl EdgeTypes {
    /// Every type.
    pub const ALL: Self = Self::of(EdgeType::ALL);

    /// The set of these types.
    pub const fn of(mut types: &[EdgeType]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = types {
            bits |= 1 << *first as u32;
            types = rest;
        }
        Self(bits)
    }

    /// Whether the type is in the set.
    pub const fn contains(self, edge_type: EdgeType) -> bool {
        self.0 >> edge_type as u32 & 1 == 1
    }

    /// Whether the two sets share a type.
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether the set has no type.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The types, in the order of the schema.
    pub fn iter(self) -> impl Iterator<Item = EdgeType> {
        EdgeType::ALL.iter().copied().filter(move |&each| self.contains(each))
    }
}

impl FromIterator<EdgeType> for EdgeTypes {
    fn from_iter<I: IntoIterator<Item = EdgeType>>(types: I) -> Self {
        Self(types.into_iter().fold(0, |bits, each| bits | 1 << each as u32))
    }
}
