//! Splits a URL with holes into where it goes and what it asks for.

use crate::HOLE;

/// A URL without its credentials, query and fragment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Url {
    pub(crate) base: Base,
    /// Starts with a slash, unless the URL has no path at all.
    pub(crate) path: String,
}

/// What comes before the path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Base {
    /// Nothing: the page's own origin, or a base that was set out of sight.
    Relative,
    /// A hole, which may hold the start of the path too.
    Unknown,
    /// A host in lower case, which may have holes.
    Host { name: String, port: Option<u16> },
}

impl Url {
    pub(crate) fn parse(text: &str) -> Self {
        let text = text.trim().split(['?', '#']).next().unwrap_or_default();
        let first = text.split('/').next().unwrap_or_default();
        let after_scheme = text
            .split_once("//")
            .filter(|(scheme, _)| scheme.is_empty() || (*scheme == first && scheme.ends_with(':')));
        match after_scheme {
            // No page asks for `//api/orders`: it is a path after a base that ends in a slash.
            Some(("", rest))
                if !rest.split('/').next().is_some_and(|it| it.contains(['.', ':', HOLE])) =>
            {
                Self { base: Base::Unknown, path: clean_path(rest) }
            }
            Some((_, rest)) => Self::from_authority(rest),
            None if looks_like_host(first) => Self::from_authority(text),
            None if first.starts_with(HOLE) => {
                let rest = text.trim_start_matches([HOLE, ':']);
                Self { base: Base::Unknown, path: clean_path(rest) }
            }
            None => Self { base: Base::Relative, path: clean_path(text) },
        }
    }

    /// Reads `host:port/path`, with or without a scheme.
    pub(crate) fn parse_address(text: &str) -> Self {
        Self::from_authority(text.split_once("://").map_or(text, |(_, rest)| rest))
    }

    fn from_authority(text: &str) -> Self {
        let (authority, path) = text.split_at(text.find('/').unwrap_or(text.len()));
        let authority = authority.rsplit('@').next().unwrap_or(authority);
        let (name, port) = match authority.rsplit_once(':') {
            Some((name, port)) if !port.ends_with(']') => (name, port),
            _ => (authority, ""),
        };
        // In `http://cart{}` and `http://cart:80{}` the hole is the path.
        let bare = name.trim_end_matches(HOLE);
        let hole_is_path = path.is_empty()
            && !bare.is_empty()
            && authority.ends_with(HOLE)
            && port != HOLE.to_string();
        let path = if hole_is_path { format!("/{HOLE}") } else { clean_path(path) };
        let name = if bare.is_empty() || bare.ends_with(['-', '.']) { name } else { bare };
        // A setting that is empty until a user fills it in.
        if name.is_empty() && !port.is_empty() {
            return Self { base: Base::Unknown, path };
        }
        let port = port.trim_end_matches(HOLE).parse().ok();
        Self { base: Base::Host { name: name.to_ascii_lowercase(), port }, path }
    }

    /// The host and port as a node shows them.
    pub(crate) fn shown_host(&self) -> Option<String> {
        let Base::Host { name, port } = &self.base else { return None };
        let port = port.map_or(String::new(), |port| format!(":{port}"));
        name.contains(|letter| letter != HOLE).then(|| crate::shown(name) + &port)
    }
}

/// `cart:8080`, written without a scheme.
fn looks_like_host(first: &str) -> bool {
    let Some((name, port)) = first.rsplit_once(':') else { return first == "localhost" };
    !name.is_empty() && !port.is_empty() && port.chars().all(|it| it.is_ascii_digit())
}

/// Roots the path, and drops doubled slashes and dot segments.
fn clean_path(path: &str) -> String {
    let segments = path.split('/').filter(|segment| !matches!(*segment, "" | "." | ".."));
    let mut clean: String = segments.flat_map(|segment| ["/", segment]).collect();
    if path.ends_with('/') {
        clean.push('/');
    }
    clean
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_are_split() {
        for (text, host, path) in [
            ("https://me:pw@Cart:8080//a/{}?b=/c", "cart:8080", "/a/{}"),
            ("cart:8080/a/", "cart:8080", "/a/"),
            ("{}://cart:{}/a", "cart", "/a"),
            ("http://cart{}", "cart", "/{}"),
            ("http://{}/a", "", "/a"),
            ("http://:8096/a", "", "/a"),
            ("{}a/b", "", "/a/b"),
            ("//cdn.example/a", "cdn.example", "/a"),
            ("//api/a", "", "/api/a"),
            ("./a/b#c", "", "/a/b"),
            ("/go/http://a/b", "", "/go/http:/a/b"),
        ] {
            let url = Url::parse(&text.replace("{}", &HOLE.to_string()));
            let found = (url.shown_host().unwrap_or_default(), crate::shown(&url.path));
            assert_eq!(found, (host.to_owned(), path.to_owned()), "{text}");
        }
    }
}
