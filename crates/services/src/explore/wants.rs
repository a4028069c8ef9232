//! Decides which unknown parts of a URL or a topic are worth asking the callers about.
//!
//! The `id` of `/users/{id}` is not: it is a parameter of the route. The `path` of `/api/{path}` is.

use roadsign_topology::HOLE;

use crate::machine::{Hole, Need, Text};
use crate::spelling::{is_address_name, is_identifier_name};

/// Something that a reading would like to know.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Want {
    pub need: Need,
    /// Whether whoever supplies it supplies the target, and so takes the node.
    pub takes_the_node: bool,
}

impl Want {
    pub fn in_place(need: Option<Need>) -> Option<Self> {
        need.map(|need| Self { need, takes_the_node: false })
    }

    /// The first hole of `texts` that can be filled.
    pub fn of_any(texts: &[Text], takes_the_node: bool) -> Option<Self> {
        let need = texts.iter().flat_map(Text::holes).find_map(|(_, hole)| hole.need)?;
        Some(Self { need, takes_the_node })
    }

    /// The hole of a URL that matters most.
    pub fn of_url(url: &Text) -> Option<Self> {
        let url = url.without_query();
        let (start, is_generic) = (url.path_start(), known_path(&url) == 0);
        let ranked = url.holes().filter_map(|(at, hole)| {
            let need = hole.need?;
            let is_segment = url.as_str()[..at].ends_with(['/', '.', '-', '_', ':', '=']);
            let rank = match need {
                _ if at < start && !is_generic => 0,
                Need::Instance { .. } if at >= start && is_named(hole, is_identifier_name) => {
                    return None;
                }
                Need::Instance { .. } => 2,
                _ if is_named(hole, is_address_name) => 3,
                _ if is_generic || !is_segment => 1,
                _ => return None,
            };
            let takes_the_node =
                rank != 0 && (is_generic || !matches!(need, Need::Instance { .. }));
            Some((rank, Self { need, takes_the_node }))
        });
        ranked.max_by_key(|(rank, _)| *rank).map(|(_, want)| want)
    }
}

fn is_named(hole: &Hole, test: fn(&str) -> bool) -> bool {
    hole.name.as_deref().is_some_and(test)
}

/// How many letters of a URL's path are written out, beyond a prefix such as `/api/v1`.
pub(super) fn known_path(url: &Text) -> usize {
    let is_prefix = |segment: &&str| {
        let version = segment
            .strip_prefix('v')
            .filter(|rest| rest.chars().all(|it| it.is_ascii_digit() || it == HOLE));
        ["", "api", "rest"].contains(&segment.trim_end_matches(HOLE)) || version.is_some()
    };
    url.path().split('/').skip_while(is_prefix).map(known_letters).sum()
}

pub(super) fn known_letters(text: &str) -> usize {
    text.chars().filter(|each| each.is_alphanumeric()).count()
}
