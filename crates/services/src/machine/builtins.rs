//! The methods of strings, lists, dictionaries and optionals, under every language's names.

use super::{Entries, Machine, Site, Text, Value};
use crate::spelling::is_address_name;

/// What a method does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Nothing that matters to a URL, a topic or an object's identity.
    Same,
    /// The receiver, or else the argument.
    OrElse,
    /// The receiver, or else what the argument returns.
    OrCall,
    Get,
    Format,
    Printf,
    Concat,
    Join,
    Replace,
    Split,
    Upper,
    Lower,
    TrimEnd,
    TrimStart,
    Resolve,
    Keys,
    Values,
    Items,
    Map,
    Reduce,
    /// What the argument makes of a module that is loaded.
    Then,
}

fn method(name: &str) -> Option<Method> {
    Some(match name {
        "toString" | "to_string" | "to_owned" | "String" | "clone" | "cloned" | "copy"
        | "as_str" | "as_ref" | "as_deref" | "into" | "unwrap" | "expect" | "ok" | "ok_or"
        | "map_err" | "context" | "with_context" | "parse" | "lock" | "trim" | "strip"
        | "encode" | "decode" | "orElseThrow" | "toURI" | "toURL" | "toUri" | "toASCIIString"
        | "bind" | "filter" | "iter" | "into_iter" | "stream" | "toList" | "unwrap_or_default"
        | "intern" | "flat" | "unicode_string" | "catch" | "toArray" | "ToString" | "Trim"
        | "ConfigureAwait" | "to_s" | "freeze" | "presence" | "dup" | "trimIndent" => Method::Same,
        "orElse" | "unwrap_or" => Method::OrElse,
        "orElseGet" | "unwrap_or_else" => Method::OrCall,
        "get" | "getOrDefault" | "pop" => Method::Get,
        "format" | "format_map" => Method::Format,
        "formatted" => Method::Printf,
        "concat" | "append" => Method::Concat,
        "join" => Method::Join,
        "replace" | "replaceAll" | "replaceFirst" | "Replace" | "gsub" | "sub" => Method::Replace,
        "split" => Method::Split,
        "upper" | "toUpperCase" | "to_uppercase" => Method::Upper,
        "lower" | "toLowerCase" | "to_lowercase" | "ToLower" | "ToLowerInvariant" | "downcase"
        | "lowercase" => Method::Lower,
        "rstrip" | "removesuffix" | "trim_end_matches" | "TrimEnd" | "chomp" | "delete_suffix"
        | "trimEnd" | "removeSuffix" => Method::TrimEnd,
        "lstrip" | "removeprefix" | "trim_start_matches" | "TrimStart" | "delete_prefix"
        | "trimStart" | "removePrefix" => Method::TrimStart,
        "resolve" => Method::Resolve,
        "keys" => Method::Keys,
        "values" => Method::Values,
        "items" => Method::Items,
        "map" => Method::Map,
        "reduce" => Method::Reduce,
        "then" => Method::Then,
        _ => return None,
    })
}

/// Whether `owner.name(...)` is understood here. On an unknown receiver, a name that clients and
/// routers use too is not.
pub(super) fn is_builtin(owner: &Value<'_>, name: &str) -> bool {
    match (method(name), owner) {
        (None, _) => false,
        (Some(Method::Same | Method::OrElse | Method::OrCall), _) => true,
        (Some(Method::Then), _) => matches!(owner, Value::Module(_)),
        (Some(Method::Get), Value::Unknown(_) | Value::Nothing) => false,
        // A variable of the page, such as `window.API_URL`.
        (Some(Method::Replace), Value::External(it)) => {
            it.object.is_none() && it.path.name().is_some_and(is_address_name)
        }
        (_, Value::External(_) | Value::Instance(_) | Value::Class(_) | Value::Module(_)) => false,
        _ => true,
    }
}

impl<'a> Machine<'a> {
    pub(super) fn builtin(
        &mut self,
        receiver: &Value<'a>,
        name: &str,
        arguments: &Entries<'a>,
        site: Site,
    ) -> Value<'a> {
        let Some(method) = method(name) else { return Value::UNKNOWN };
        let is_url =
            receiver.object().is_some() && matches!(name, "toString" | "String" | "to_string");
        if is_url {
            return self.concatenate(std::slice::from_ref(receiver));
        }
        if method == Method::Same || method == Method::Get && arguments.is_empty() {
            return receiver.clone();
        }
        let first = |this: &mut Self| this.position(arguments, 0);
        match (method, receiver) {
            (Method::OrElse, _) => self.or_else(receiver.clone(), first),
            (Method::OrCall, _) => self.or_else(receiver.clone(), |this| {
                let function = first(this);
                this.call(&function, Entries::default(), site, &None)
            }),
            (Method::Then, _) => {
                let function = first(self);
                self.call(&function, super::positional([receiver.clone()]), site, &None)
            }
            (Method::Get, _) => {
                let key = first(self);
                let found = match key.literal() {
                    Some(key) => self.member(receiver, key),
                    None => self.under_unknown_key(receiver, &key, site),
                };
                self.or_else(found, |this| this.position(arguments, 1))
            }
            (Method::Format, _) => self.format(receiver, arguments),
            (Method::Printf, _) => self.printf(receiver, arguments),
            // Rust joins a slice of strings so, and a slice of lists.
            (Method::Concat, Value::List(items)) if arguments.is_empty() => {
                let items: Vec<_> =
                    self.positionals(items).iter().map(|it| self.force(it)).collect();
                if items.iter().any(|it| matches!(it, Value::Text(_))) {
                    self.concatenate(&items)
                } else {
                    Value::List(super::expressions::spreading(items))
                }
            }
            (Method::Concat, _) => {
                let more = self.positionals(arguments);
                let more = more.iter().map(|lazy| self.force(lazy));
                let all: Vec<_> = [receiver.clone()].into_iter().chain(more).collect();
                match receiver {
                    Value::List(_) => Value::List(super::expressions::spreading(all)),
                    _ => self.concatenate(&all),
                }
            }
            (Method::Join, _) => match (receiver, first(self)) {
                (Value::List(_), separator) => self.join(receiver, &separator),
                // Rust's `Url::join`.
                (_, relative @ Value::Text(_)) => self.resolve(receiver, &relative),
                (_, items) => self.join(&items, receiver),
            },
            (Method::Resolve, _) => {
                let relative = first(self);
                self.resolve(receiver, &relative)
            }
            (Method::Keys, Value::Record(..)) => self.keys(receiver),
            (Method::Values | Method::Items, _) => self.listed(receiver, method == Method::Items),
            (Method::Map, Value::List(items)) => {
                let (function, items) = (first(self), self.positionals(items));
                Value::list(items.iter().map(|item| {
                    let item = super::positional([self.force(item)]);
                    self.call(&function, item, site, &None)
                }))
            }
            (Method::Map, _) => {
                let function = first(self);
                Value::list([self.call(
                    &function,
                    super::positional([Value::UNKNOWN]),
                    site,
                    &None,
                )])
            }
            // One round shows what becomes of a path whose parameters are filled in turn.
            (Method::Reduce, _) => match self.position(arguments, 1) {
                start if start.need().is_some() => start,
                start if matches!(start.alternatives()[0], Value::Text(_)) => {
                    let function = first(self);
                    self.call(&function, super::positional([start, Value::UNKNOWN]), site, &None)
                }
                _ => Value::UNKNOWN,
            },
            (_, Value::Text(text)) => self.edit(text, method, arguments),
            (Method::Replace, Value::Unknown(_) | Value::External(_)) => {
                let (pattern, with) = (first(self), self.position(arguments, 1));
                let hole = self.texts(receiver).remove(0);
                let changed = self.with_other_ending(&hole, &pattern, &with);
                changed.map_or(receiver.clone(), Value::from)
            }
            (_, Value::Unknown(_)) => receiver.clone(),
            _ => Value::UNKNOWN,
        }
    }

    pub(super) fn keys(&mut self, object: &Value<'a>) -> Value<'a> {
        Value::list(self.pairs(object).iter().map(|(key, _)| Value::text(key)))
    }

    /// An object's values, or its keys with them.
    pub(super) fn listed(&mut self, object: &Value<'a>, with_keys: bool) -> Value<'a> {
        if matches!(object, Value::Unknown(_)) {
            return object.clone();
        }
        let pairs = self.pairs(object);
        Value::list(pairs.iter().map(|(key, lazy)| match self.force(lazy) {
            value if with_keys => Value::list([Value::text(key), value]),
            value => value,
        }))
    }

    fn edit(&mut self, text: &Text, method: Method, arguments: &Entries<'a>) -> Value<'a> {
        let first = self.position(arguments, 0);
        match (method, first.literal(), text.whole()) {
            (Method::Upper, _, Some(whole)) => Value::text(&whole.to_uppercase()),
            (Method::Lower, _, Some(whole)) => Value::text(&whole.to_lowercase()),
            (Method::Split, Some(separator), Some(whole)) if !separator.is_empty() => {
                Value::list(whole.split(separator).map(Value::text))
            }
            (Method::Split, ..) => Value::list([text.clone().into()]),
            (Method::TrimEnd, Some(end), _) => {
                text.narrowed(|all| all.trim_end_matches(end)).into()
            }
            (Method::TrimStart, Some(start), _) => {
                text.narrowed(|all| all.trim_start_matches(start)).into()
            }
            (Method::Replace, Some(pattern), _) => {
                let with = self.position(arguments, 1);
                let all = self.texts(&with);
                Value::any(all.iter().map(|with| text.replacing(pattern, with).into()))
            }
            (Method::Replace, None, _) => {
                let with = self.position(arguments, 1);
                self.with_other_ending(text, &first, &with).unwrap_or(text.clone()).into()
            }
            // Patterns in URL code trim slashes or fill in parameters: neither changes the route.
            _ => text.clone().into(),
        }
    }
}
