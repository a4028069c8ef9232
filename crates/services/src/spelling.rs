//! What a name's spelling says: which HTTP verb it is, or whether it holds an address.

use heck::ToSnakeCase;

/// The verb of a route that takes every verb, or of a request whose verb is not known.
pub(crate) const ANY: &str = "ANY";
pub(crate) const VERBS: &[&str] =
    &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE"];

/// The verb in a string or a name: `post`, `MethodPost`, `postForObject`, `METH_POST`.
pub(crate) fn verb_named(name: &str) -> Option<&'static str> {
    let word = |text: &str| match text {
        "del" => Some("DELETE"),
        _ => VERBS.iter().copied().find(|verb| verb.eq_ignore_ascii_case(text)),
    };
    let name = name.trim_start_matches('$');
    let is_plain = name.chars().all(|it| it.is_ascii_alphabetic() || it == '_');
    word(name).or_else(|| is_plain.then(|| name.to_snake_case())?.split('_').find_map(word))
}

/// The last word of a name, in lower case. It says what the thing is: a `storeApi` is an API.
pub(crate) fn last_word(name: &str) -> String {
    name.to_snake_case().rsplit('_').next().unwrap_or_default().to_owned()
}

/// Whether a variable or a member of this name is likely to hold a URL or a part of one.
pub(crate) fn is_address_name(name: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "url", "uri", "path", "endpoint", "route", "resource", "prefix", "suffix", "base", "root",
        "href", "api", "address", "addr", "host",
    ];
    ENDINGS.iter().any(|ending| ends_with(name, ending))
}

/// Whether an object of this name is likely to hold several addresses.
pub(crate) fn is_table_name(name: &str) -> bool {
    ["urls", "routes", "endpoints", "paths"].iter().any(|ending| ends_with(name, ending))
}

pub(crate) fn is_client_name(name: &str) -> bool {
    ["api", "http", "axios", "client", "requests"].iter().any(|ending| ends_with(name, ending))
}

pub(crate) fn is_queue_name(name: &str) -> bool {
    ["queue", "topic"].iter().any(|ending| ends_with(name, ending))
}

/// Whether a name says that it identifies one thing among many, as a path's parameter does.
pub(crate) fn is_identifier_name(name: &str) -> bool {
    ["id", "key", "slug", "token", "pk"].iter().any(|ending| ends_with(name, ending))
}

/// Whether a variable of this name holds a program's configuration.
pub(crate) fn is_settings_name(name: &str) -> bool {
    ["cfg", "conf", "config", "configuration", "settings"].iter().any(|it| ends_with(name, it))
}

/// Whether streams, sockets and elements all have an event of this name.
pub(crate) fn is_stock_event(name: &str) -> bool {
    const NAMES: &str = "abort blur cancel change click close closed connect connection data default \
        disconnect done drain end error event exit finish focus input keydown keyup load message \
        open progress ready request resize response scroll select start stop submit timeout update";
    NAMES.split(' ').any(|it| it == name)
}

fn ends_with(name: &str, ending: &str) -> bool {
    let tail = name.len().checked_sub(ending.len()).and_then(|start| name.get(start..));
    tail.is_some_and(|tail| tail.eq_ignore_ascii_case(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verb_is_a_whole_word_of_the_name() {
        for name in ["post", "POST", "MethodPost", "postForObject", "METH_POST", "PostMapping"] {
            assert_eq!(verb_named(name), Some("POST"), "{name}");
        }
        assert_eq!([verb_named("poster"), verb_named("/get"), verb_named("")], [None; 3]);
    }
}
