//! Tests files and nodes against a filter.

use std::rc::Rc;

use globset::{Glob, GlobSet, GlobSetBuilder};
use roadsign_model::{
    Call, Detail, ErrorCode, Failure, Filter, FilterKey, FilterValue, FindKind, Node, NodeKind,
    Query, nearest_word,
};
use roadsign_store::{EdgeTypes, FileRecord};

use crate::graph::{NodeExt, Nodes};

const LINKS: EdgeTypes = EdgeTypes::of(&crate::walk::SENDS);

/// A filter, made ready for one graph.
pub struct Matcher<'a> {
    nodes: Nodes<'a>,
    filter: Filter,
    globs: GlobSet,
    /// What `not` holds.
    negated: Option<Rc<Matcher<'a>>>,
}

impl<'a> Matcher<'a> {
    /// Fails on a glob that cannot be read, and on a service that does not exist.
    pub fn new(nodes: Nodes<'a>, call: &Call, filter: &Filter) -> Result<Self, Failure> {
        check_services(nodes, call, filter)?;
        check_keys(call, filter)?;
        let mut filter = filter.clone();
        if path_means_file(nodes, call, &filter) {
            let files = FilterValue::AnyOf(filter.values(FilterKey::Path).to_vec());
            filter = filter.without(FilterKey::Path).with(FilterKey::File, files);
        }
        let negated = filter.iter().find_map(|(_, value)| match value {
            FilterValue::Not(inner) => Some(Self::new(nodes, call, inner).map(Rc::new)),
            _ => None,
        });
        let (globs, negated) = (globs(filter.values(FilterKey::File))?, negated.transpose()?);
        Ok(Self { nodes, globs, negated, filter })
    }

    /// The same matcher without its condition on `key`.
    pub fn without(&self, key: FilterKey) -> Self {
        let filter = self.filter.clone().without(key);
        let negated = self.negated.clone().filter(|_| key != FilterKey::Not);
        Self { nodes: self.nodes, filter, globs: self.globs.clone(), negated }
    }

    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// Whether `key` may have this value: it has no condition, or the value meets it.
    pub fn allows(&self, key: FilterKey, value: &str) -> bool {
        let wanted = self.filter.values(key);
        wanted.is_empty() || wanted.iter().any(|pattern| fits(pattern, value))
    }

    /// Whether anything in this file can match.
    pub fn admits(&self, file: &FileRecord) -> bool {
        self.admits_path(&file.path)
            && self.allows(FilterKey::Language, file.language.map_or("", |it| it.as_str()))
    }

    /// Whether the conditions on a file's path and service hold.
    pub fn admits_path(&self, path: &str) -> bool {
        let paths = self.filter.values(FilterKey::File);
        let at_path = paths.is_empty()
            || paths.iter().any(|wanted| holds(wanted, path))
            || self.globs.is_match(path);
        at_path && self.allows(FilterKey::Service, self.nodes.service_at(path).unwrap_or(""))
    }

    /// Whether a line of this file can match. A condition that only a node can meet drops no line.
    pub fn may_hold(&self, file: &FileRecord) -> bool {
        self.admits(file)
            && self.filter.iter().all(|condition| self.holds_of(file, condition).unwrap_or(true))
    }

    /// Whether a condition holds of a whole file that it [admits](Self::admits), if a file can say.
    fn holds_of(&self, file: &FileRecord, condition: (FilterKey, &FilterValue)) -> Option<bool> {
        match condition {
            (FilterKey::Service | FilterKey::Language | FilterKey::File, _) => Some(true),
            (FilterKey::Test, &FilterValue::Flag(wanted)) => Some(file.test == wanted),
            (FilterKey::Generated, &FilterValue::Flag(wanted)) => Some(file.generated == wanted),
            (FilterKey::Not, _) => self.negated.as_ref().map(|it| !it.matches_text(file)),
            _ => None,
        }
    }

    /// Whether a file with no nodes matches.
    pub fn matches_text(&self, file: &FileRecord) -> bool {
        self.admits(file)
            && self.filter.iter().all(|condition| self.holds_of(file, condition).unwrap_or(false))
    }

    /// Whether a node matches, the file that it is in included.
    pub fn matches(&self, node: &Node) -> bool {
        self.filter.is_empty()
            || self.matches_within_file(node)
                && self.nodes.file(node.id.file()).is_some_and(|file| self.admits(&file))
    }

    /// Whether a node matches, given that [`Self::admits`] its file.
    pub fn matches_within_file(&self, node: &Node) -> bool {
        self.filter.iter().all(|(key, value)| match value {
            // `find` tests this last, on the few that are left, because it reads files.
            _ if key == FilterKey::Used => true,
            // A route whose guards are not known passes neither as guarded nor as open.
            FilterValue::Not(inner)
                if asks_for_guards(inner) && node.guards().flatten().is_none() =>
            {
                false
            }
            FilterValue::Flag(wanted) => self.flag(key, node) == Some(*wanted),
            FilterValue::AnyOf(patterns) => patterns.iter().any(|pattern| has(node, key, pattern)),
            _ => self.negated.as_ref().is_none_or(|negated| !negated.matches(node)),
        })
    }

    fn flag(&self, key: FilterKey, node: &Node) -> Option<bool> {
        match (key, node.id.kind()) {
            (FilterKey::Test, _) => Some(node.test),
            (FilterKey::Generated, _) => Some(node.generated),
            (_, NodeKind::Symbol | NodeKind::Table | NodeKind::Setting) => None,
            (_, NodeKind::Route) => Some(self.nodes.types_in(node.id).meets(LINKS)),
            _ => Some(self.nodes.types_out(node.id).meets(LINKS)),
        }
    }
}

/// Whether a node meets one value of a condition. Those on its file or its edge are met elsewhere.
fn has(node: &Node, key: FilterKey, pattern: &str) -> bool {
    use FilterKey::*;
    let (symbol, address) = (node.symbol(), node.address());
    let sender = if let Detail::Sender(sender) = &node.detail { Some(sender) } else { None };
    let is = |value: Option<&str>| value.is_some_and(|value| fits(pattern, value));
    match key {
        Name => crate::data::names(node).any(|name| is(Some(name))),
        SymbolKind => is(symbol.map(|symbol| symbol.kind.as_str())),
        Role => is(symbol.and_then(|symbol| symbol.role).map(|role| role.as_str())),
        Annotation => symbol.is_some_and(|symbol| {
            symbol.annotations.iter().any(|name| has_parts(name, pattern.trim_start_matches('@')))
        }),
        Fqn => symbol.is_some_and(|symbol| has_parts(&symbol.fqn, &pattern.replace("::", "."))),
        Method => address.and_then(|it| it.method).is_some_and(|it| it == "ANY" || is(Some(it))),
        Path => address.and_then(|it| it.path).is_some_and(|path| is_under(path, pattern)),
        Protocol => is(address.map(|address| address.protocol.as_str())),
        Framework => is(address.map(|address| address.framework)),
        Topic => is(address.and_then(|address| address.topic)),
        TargetService => is(sender.and_then(|sender| sender.target_service.as_deref())),
        Reason => is(sender.and_then(|sender| sender.unlinked).map(|reason| reason.as_str())),
        Guard => {
            node.guards().flatten().is_some_and(|all| all.iter().any(|it| has_parts(it, pattern)))
        }
        _ => true,
    }
}

/// Whether a filter has a condition on guards, in its `not` too.
pub fn asks_for_guards(filter: &Filter) -> bool {
    filter.iter().any(|(key, value)| match value {
        FilterValue::Not(inner) => asks_for_guards(inner),
        _ => key == FilterKey::Guard,
    })
}

/// Whether text fits a pattern in any letter case, where `*` stands for any text.
pub fn fits(pattern: &str, text: &str) -> bool {
    if !pattern.contains('*') {
        return pattern.eq_ignore_ascii_case(text);
    }
    let (pattern, text) = (pattern.to_ascii_lowercase(), text.to_ascii_lowercase());
    let mut pieces = pattern.split('*');
    let (first, last) = (pieces.next().unwrap_or(""), pieces.next_back().unwrap_or(""));
    let middle = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle.is_some_and(|middle| {
        pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
    })
}

/// Whether a name such as `auth.Check` or `auth:api,web` fits a pattern, or has it as a run of
/// whole parts.
fn has_parts(name: &str, pattern: &str) -> bool {
    let [name, pattern] = [name, pattern].map(|it| it.replace([':', ','], "."));
    fits(&format!("*.{pattern}.*"), &format!(".{name}."))
}

/// Whether a route's path fits a pattern, or goes on from it. Parameters' names do not count.
fn is_under(path: &str, pattern: &str) -> bool {
    let plain = |path: &str| -> String {
        let segments = path.split('/').filter(|segment| !segment.is_empty());
        let blank = |segment| if is_parameter(segment) { "{}" } else { segment };
        segments.map(|segment| format!("{}/", blank(segment))).collect()
    };
    fits(&format!("{}*", plain(pattern)), &plain(path))
}

/// Whether a segment of a path is a parameter, in any framework's spelling.
pub fn is_parameter(segment: &str) -> bool {
    segment.starts_with(['{', ':', '<', '[', '$'])
}

/// Whether `path` is the file at `wanted`, lies in that folder, or ends with it.
fn holds(wanted: &str, path: &str) -> bool {
    let wanted = wanted.trim_start_matches("./");
    let inside = path.strip_prefix(wanted.trim_end_matches('/'));
    matches!(wanted, "" | ".")
        || inside.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        || path.strip_suffix(wanted).is_some_and(|start| start.ends_with('/'))
}

/// Whether `path` was written for `file`: no result has a route's path, or it starts like a file's.
fn path_means_file(nodes: Nodes, call: &Call, filter: &Filter) -> bool {
    let lists_no_routes = matches!(
        call.query,
        Query::Search { .. }
            | Query::SearchExact { .. }
            | Query::Uses { .. }
            | Query::Find { kind: FindKind::Symbol | FindKind::Unresolved, .. }
    );
    let names_files = |glob: &String| {
        let start = glob.split('*').next().unwrap_or("");
        glob.starts_with("**/")
            || start.contains('/') && nodes.files().iter().any(|file| file.path.starts_with(start))
    };
    let paths = filter.values(FilterKey::Path);
    !paths.is_empty()
        && filter.values(FilterKey::File).is_empty()
        && (lists_no_routes || paths.iter().all(names_files))
}

fn globs(patterns: &[String]) -> Result<GlobSet, Failure> {
    let invalid = |error: globset::Error| {
        Failure::new(
            ErrorCode::InvalidArgument,
            format!("'file' must be a path or a glob: {error}"),
        )
    };
    let mut set = GlobSetBuilder::new();
    for pattern in patterns.iter().filter(|pattern| pattern.contains(['*', '?', '{'])) {
        let pattern = pattern.trim_start_matches("./");
        let anywhere = if pattern.contains('/') { "" } else { "**/" };
        set.add(Glob::new(&format!("{anywhere}{pattern}")).map_err(invalid)?);
    }
    set.build().map_err(invalid)
}

/// Refuses a condition that would be passed over in silence.
fn check_keys(call: &Call, filter: &Filter) -> Result<(), Failure> {
    let lists_symbols = matches!(call.query, Query::Find { kind: FindKind::Symbol, .. });
    let is_of_no_node =
        |(key, _)| [FilterKey::Used, FilterKey::Confidence, FilterKey::Severity].contains(&key);
    let message = filter.iter().find_map(|condition| match condition {
        (FilterKey::Used, _) if !lists_symbols => Some("'used' is a filter of find symbol"),
        (_, FilterValue::Not(inner)) if inner.iter().any(is_of_no_node) => Some(
            "'not' cannot hold 'used', 'confidence' or 'severity'; give the other values instead",
        ),
        _ => None,
    });
    message.map_or(Ok(()), |message| Err(Failure::new(ErrorCode::InvalidArgument, message)))
}

fn check_services(nodes: Nodes, call: &Call, filter: &Filter) -> Result<(), Failure> {
    let names = || nodes.0.services().iter().map(|service| service.name.as_str());
    let mut wanted = filter.values(FilterKey::Service).iter();
    let Some(unknown) = wanted.find(|it| !names().any(|name| fits(it, name))) else {
        return Ok(());
    };
    let repaired = match nearest_word(unknown, names()) {
        Some(name) => filter.clone().with(FilterKey::Service, name),
        None => filter.clone().without(FilterKey::Service),
    };
    let mut nearest = call.clone();
    if let Some(filter) = nearest.query.filter_mut() {
        *filter = repaired;
    }
    let known = names().collect::<Vec<_>>().join(", ");
    let message = format!("no service is named '{unknown}'; the services are: {known}");
    Err(Failure::new(ErrorCode::InvalidArgument, message).with_nearest(Some(nearest)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(fits("get*By*", "GetOrderById") && fits("*", "") && fits("order", "Order"));
        assert!(!fits("ab*ba", "aba") && !fits("order", "orders"));
    }

    #[test]
    fn names_and_paths_match_by_whole_parts() {
        assert!(has_parts("shop.Cart.total", "Cart") && !has_parts("shop.Carts.total", "Cart"));
        assert!(is_under("/orders/{id}/lines", "/orders/:key") && !is_under("/orders2", "/orders"));
        assert!(
            holds("src", "src/a.py") && holds("a.py", "src/a.py") && !holds("src", "src2/a.py")
        );
    }
}
