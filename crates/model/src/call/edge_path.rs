//! Composed edges: several types of edge, followed one after another.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::{EDGE_SCHEMA, EdgeType, NodeKind};

words! {
    /// Which way an edge is followed.
    Direction {
        /// To the nodes that it leaves.
        In = "in",
        /// To the nodes that it reaches.
        Out = "out",
    }
}

impl Direction {
    /// The other direction.
    #[must_use]
    pub const fn opposite(self) -> Self {
        match self {
            Self::In => Self::Out,
            Self::Out => Self::In,
        }
    }
}

/// One step of a composed edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    edge_type: EdgeType,
    reversed: bool,
}

impl Step {
    /// `OVERRIDES`, walked backwards.
    pub const OVERRIDDEN_BY: Self = Self { edge_type: EdgeType::Overrides, reversed: true };
    /// `EXPOSES`, walked backwards.
    pub const EXPOSED_BY: Self = Self { edge_type: EdgeType::Exposes, reversed: true };

    /// A step along an edge of this type.
    pub const fn along(edge_type: EdgeType) -> Self {
        Self { edge_type, reversed: false }
    }

    /// Every step that has a name: each type of edge, then those that may be walked backwards.
    pub fn all() -> impl Iterator<Item = Self> {
        let reversible = EDGE_SCHEMA.iter().filter(|rule| rule.reversed.is_some());
        let backwards = reversible.map(|rule| Self { edge_type: rule.edge_type, reversed: true });
        EdgeType::ALL.iter().copied().map(Self::along).chain(backwards)
    }

    /// The step with this name, in any letter case.
    pub fn parse(name: &str) -> Option<Self> {
        Self::all().find(|step| step.as_str().eq_ignore_ascii_case(name))
    }

    /// Its name.
    pub const fn as_str(self) -> &'static str {
        match self.edge_type.rule().reversed {
            Some(name) if self.reversed => name,
            _ => self.edge_type.as_str(),
        }
    }

    /// The type of edge that it follows.
    pub const fn edge_type(self) -> EdgeType {
        self.edge_type
    }

    /// The way that its edges are followed when a call asks for `direction`.
    pub const fn heading(self, direction: Direction) -> Direction {
        if self.reversed { direction.opposite() } else { direction }
    }

    /// The kinds of node that it starts from and ends at when a call asks for `direction`.
    pub const fn ends(self, direction: Direction) -> (NodeKind, NodeKind) {
        let rule = self.edge_type.rule();
        match self.heading(direction) {
            Direction::Out => (rule.from, rule.to),
            Direction::In => (rule.to, rule.from),
        }
    }
}

/// One or more steps, written with dots: `DECLARES.DECLARES_CLIENT`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EdgePath(Vec<Step>);

impl EdgePath {
    /// The most steps that a call may compose.
    pub const MOST_STEPS: usize = 8;

    /// The path with these steps, or the first name in it that is not a step.
    pub fn parse(text: &str) -> Result<Self, &str> {
        let steps = text.split('.').map(|name| Step::parse(name.trim()).ok_or(name));
        steps.collect::<Result<_, _>>().map(Self)
    }

    /// The steps, of which there is at least one.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// This path, and then `next`.
    #[must_use]
    pub fn then(&self, next: impl Into<Self>) -> Self {
        Self([self.0.as_slice(), &next.into().0].concat())
    }

    /// The same steps in the opposite order.
    #[must_use]
    pub fn backwards(&self) -> Self {
        Self(self.0.iter().rev().copied().collect())
    }

    /// The kind of node that it leads to from a node of kind `start`, if the schema allows the walk.
    pub fn leads_to(&self, start: NodeKind, direction: Direction) -> Option<NodeKind> {
        self.0.iter().try_fold(start, |kind, step| {
            let (from, to) = step.ends(direction);
            let is_back = step.heading(direction) == Direction::In;
            (from == kind || is_back && step.edge_type.can_reach(kind)).then_some(to)
        })
    }
}

impl From<Step> for EdgePath {
    fn from(step: Step) -> Self {
        Self(vec![step])
    }
}

impl From<EdgeType> for EdgePath {
    fn from(edge_type: EdgeType) -> Self {
        Step::along(edge_type).into()
    }
}

impl fmt::Display for EdgePath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.iter().map(|step| step.as_str()).collect::<Vec<_>>().join("."))
    }
}

impl Serialize for EdgePath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schema_decides_where_a_path_leads() {
        let path = EdgePath::parse("declares_client.HTTP_CALLS.Exposed_By").unwrap();
        assert_eq!(path.to_string(), "DECLARES_CLIENT.HTTP_CALLS.EXPOSED_BY");
        assert_eq!(path.leads_to(NodeKind::Symbol, Direction::Out), Some(NodeKind::Symbol));
        assert_eq!(path.leads_to(NodeKind::Symbol, Direction::In), None);
        assert_eq!(path.leads_to(NodeKind::Route, Direction::Out), None);
        assert_eq!(EdgePath::parse("CALLS..CALLS"), Err(""));
    }
}
