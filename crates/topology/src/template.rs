//! Route templates, in one syntax whatever the framework's.
//!
//! `{name}` takes one segment or a part of one, `{name?}` an optional segment, and `{*name}` the
//! rest of a path. `{name:int}` and `{name:uuid}` keep the two types that rule literal text out.

use crate::HOLE;

/// A piece of a route's path in any framework's syntax (`:id`, `<int:id>`, `{id:[0-9]+}`, `[id]`,
/// `*`, `**`, `{path...}`), as a template that keeps the types of its parameters.
pub fn route_template(written: &str) -> String {
    let (mut template, mut rest) = (String::new(), written);
    while let Some(first) = rest.chars().next() {
        // Rocket writes a route's query after its path.
        if first == '?' && rest.contains(['<', '=']) {
            break;
        }
        let starts_segment = template.is_empty() || template.ends_with(['/', '-', '.']);
        let parameter = match first {
            '{' => braced(rest),
            '<' => angled(rest),
            '[' => bracketed(rest),
            ':' if starts_segment => after_colon(rest),
            '*' => Some(starred(rest)),
            '(' => enclosed(rest, '(', ')').map(|inside| (parameter("", inside), inside.len() + 2)),
            _ => None,
        };
        let (text, length) = parameter.unwrap_or((first.to_string(), first.len_utf8()));
        template += &text;
        rest = &rest[length..];
    }
    template
}

/// A parameter in our syntax, and how many bytes it took as it was written.
type Parameter = (String, usize);

/// What lies between the bracket that `text` starts with and its partner.
fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    let (mut depth, mut escaped) = (0, false);
    let end = text.find(|letter| {
        if !escaped {
            depth += i32::from(letter == open) - i32::from(letter == close);
        }
        escaped = letter == '\\' && !escaped;
        depth == 0
    })?;
    text.get(1..end)
}

/// `kind` is a converter's name or a regular expression.
fn parameter(name: &str, kind: &str) -> String {
    let is_number = kind.trim_start_matches('^').strip_prefix("\\d").or(kind.strip_prefix("[0-9]"));
    let is_number = is_number.is_some_and(|rest| !rest.contains(['[', '\\', '.', '|', '-']));
    match kind {
        "path" | ".*" | ".+" | ".*?" | ".+?" | "*" => format!("{{*{name}}}"),
        "uuid" | "guid" => format!("{{{name}:uuid}}"),
        _ if is_number || matches!(kind, "int" | "long") => format!("{{{name}:int}}"),
        _ => format!("{{{name}}}"),
    }
}

fn braced(text: &str) -> Option<Parameter> {
    let inside = enclosed(text, '{', '}')?;
    if let Some(template) = with_inline_options(inside) {
        return Some((template, inside.len() + 2));
    }
    let (name, kind) = inside.split_once(':').unwrap_or((inside, ""));
    let name = name.trim();
    let template = match name.strip_suffix("...").or(name.strip_prefix('*')) {
        Some(rest) => parameter(rest.trim_start_matches('*'), "path"),
        // Go's mark for the end of a path.
        None if name == "$" => String::new(),
        // Express 5 writes an optional segment as `{/:id}`.
        None if name == "/" => format!("/{{{kind}?}}"),
        None if name.starts_with("/*") => format!("/{{{}}}", &name[1..]),
        // ASP.NET Core's `{id:int?}` and `{page=1}`.
        None if kind.strip_suffix('?').is_some_and(|it| it.chars().all(char::is_alphabetic)) => {
            format!("{{{name}?}}")
        }
        None => match name.split_once('=').filter(|(_, it)| !it.contains(['*', '/'])) {
            Some((name, _)) => format!("{{{name}?}}"),
            None => parameter(name, kind.trim()),
        },
    };
    Some((template, inside.len() + 2))
}

/// Symfony's `id<\d+>`, `page?1` and `page<\d+>?1`.
fn with_inline_options(inside: &str) -> Option<String> {
    let name = Some(name_at(inside)).filter(|it| !it.is_empty())?;
    let options = &inside[name.len()..];
    match options.strip_prefix('<').and_then(|it| it.rsplit_once('>')) {
        Some((kind, "")) => Some(parameter(name, kind)),
        Some(_) => Some(format!("{{{name}?}}")),
        None => options.starts_with('?').then(|| format!("{{{name}?}}")),
    }
}

fn angled(text: &str) -> Option<Parameter> {
    let inside = enclosed(text, '<', '>')?;
    let rest = inside.strip_suffix("..").map(|name| ("path", name));
    let (kind, name) = rest.or(inside.rsplit_once(':')).unwrap_or(("", inside));
    Some((parameter(name, kind.split('(').next().unwrap_or(kind)), inside.len() + 2))
}

fn bracketed(text: &str) -> Option<Parameter> {
    let inside = enclosed(text, '[', ']')?;
    // SvelteKit names a matcher after `=`.
    let name = inside.trim_matches(['[', ']']).split('=').next()?;
    let template = match name.strip_prefix("...") {
        Some(rest) => parameter(rest, "path"),
        None if inside.starts_with('[') => format!("{{{name}?}}"),
        None => parameter(name, ""),
    };
    Some((template, inside.len() + 2))
}

fn name_at(text: &str) -> &str {
    &text[..text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len())]
}

fn after_colon(text: &str) -> Option<Parameter> {
    let name = Some(name_at(&text[1..])).filter(|name| !name.is_empty())?;
    let rest = &text[1 + name.len()..];
    let kind = match rest.chars().next() {
        Some('(') => enclosed(rest, '(', ')'),
        Some('{') if !rest.starts_with("{/") => enclosed(rest, '{', '}'),
        _ => None,
    };
    let length = 1 + name.len() + kind.map_or(0, |kind| kind.len() + 2);
    Some(match text[length..].chars().next() {
        Some('?') => (format!("{{{name}?}}"), length + 1),
        Some('*' | '+') => (parameter(name, "path"), length + 1),
        _ => (parameter(name, kind.unwrap_or_default()), length),
    })
}

/// One star before more segments takes one segment, as in Spring. At the end it takes the rest.
fn starred(text: &str) -> Parameter {
    let after = text.trim_start_matches('*');
    let (stars, name) = (text.len() - after.len(), name_at(after));
    let is_rest = stars > 1 || after.len() == name.len();
    (parameter(name, if is_rest { "path" } else { "" }), stars + name.len())
}

/// The same for a regular expression, as Django's `re_path` takes.
pub fn regex_template(written: &str) -> String {
    let (mut template, mut rest) = (String::new(), written);
    while let Some(first) = rest.chars().next() {
        let (text, length) = match first {
            '^' | '$' | '?' => (String::new(), 1),
            '(' => {
                enclosed(rest, '(', ')').map_or((String::new(), 1), |inside| group(inside, rest))
            }
            '[' => (
                parameter("", ""),
                repeated(rest, enclosed(rest, '[', ']').map_or(1, |it| it.len() + 2)),
            ),
            '.' if rest[1..].starts_with(['*', '+']) => (parameter("", "path"), 2),
            '\\' => match rest[1..].chars().next() {
                Some('d') => (parameter("", "int"), repeated(rest, 2)),
                Some('w' | 'S') => (parameter("", ""), repeated(rest, 2)),
                Some('A' | 'Z' | 'z') => (String::new(), 2),
                Some(escaped) => (escaped.to_string(), 1 + escaped.len_utf8()),
                None => (String::new(), 1),
            },
            _ => (first.to_string(), first.len_utf8()),
        };
        template += &text;
        rest = &rest[length..];
    }
    template
}

/// `length`, and that of any quantifier after it.
fn repeated(text: &str, length: usize) -> usize {
    let rest = &text[length..];
    match rest.chars().next() {
        Some('*' | '+') => length + 1,
        Some('{') => length + enclosed(rest, '{', '}').map_or(0, |inside| inside.len() + 2),
        _ => length,
    }
}

fn group(inside: &str, text: &str) -> Parameter {
    let length = inside.len() + 2;
    let named = inside.strip_prefix("?P<").or(inside.strip_prefix("?<"));
    let template = match named.and_then(|rest| rest.split_once('>')) {
        Some((name, kind)) => parameter(name, kind),
        None if inside.starts_with("?!") || inside.starts_with("?=") => String::new(),
        None if text[length..].starts_with('?') => match inside.trim_start_matches("?:") {
            optional if optional.starts_with('/') && optional.len() > 1 => "/{?}".to_owned(),
            optional if optional.ends_with('/') && optional.len() > 1 => "{?}/".to_owned(),
            _ => String::new(),
        },
        None => parameter("", inside.trim_start_matches("?:")),
    };
    (template, length)
}

/// A template whose last parameters are optional for as long as they have defaults, and whether it
/// ended with such a format. `/list.{_format}` then becomes `/list`.
pub fn with_defaults(template: &str, has_default: impl Fn(&str) -> bool) -> (String, bool) {
    let optional = |segment: &str| {
        let inside = segment.strip_prefix('{')?.strip_suffix('}').filter(|it| !it.contains('{'))?;
        let name = name_at(inside);
        (inside.ends_with('?') || has_default(name)).then(|| format!("{{{name}?}}"))
    };
    let bare = template.rsplit_once('.').filter(|(_, format)| optional(format).is_some());
    let path = bare.map_or(template, |(path, _)| path);
    let mut segments: Vec<_> = path.split('/').map(str::to_owned).collect();
    for segment in segments.iter_mut().rev() {
        let Some(marked) = optional(segment) else { break };
        *segment = marked;
    }
    (segments.join("/"), bare.is_some())
}

/// A template, URL or topic as a node shows it: `{name}`, `{*name}`, and `{}` for a hole.
pub fn shown(template: &str) -> String {
    template.replace(HOLE, "{}").replace(":int}", "}").replace(":uuid}", "}")
}

/// A URL whose `{parameters}` are holes, as in a Feign method or a URI template.
pub fn with_holes(url: &str) -> String {
    let (mut filled, mut rest) = (String::new(), url);
    while let Some(at) = rest.find('{') {
        let Some(inside) = enclosed(&rest[at..], '{', '}') else { break };
        filled.push_str(rest[..at].strip_suffix('$').unwrap_or(&rest[..at]));
        // `{?page,size}` is a query.
        filled.push(if inside.starts_with('?') { '?' } else { HOLE });
        rest = &rest[at + inside.len() + 2..];
    }
    filled + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_framework_gives_one_syntax() {
        for (written, template) in [
            ("/a/:id/b/:name?", "/a/{id}/b/{name?}"),
            (r"/a/:id(\d+)/:from-:to", "/a/{id:int}/{from}-{to}"),
            ("/a{/:id}", "/a/{id?}"),
            ("/a/:id{[0-9]+}", "/a/{id:int}"),
            ("a/<uuid:pk>/<slug>/<path:rest>", "a/{pk:uuid}/{slug}/{*rest}"),
            ("/a/{id: [0-9]{1,3}}/{rest:path}", "/a/{id:int}/{*rest}"),
            ("/a/{rest...}", "/a/{*rest}"),
            ("/a/{$}", "/a/"),
            ("/a/<id>/<rest..>?<page>", "/a/{id}/{*rest}"),
            ("/a/[id]/[[...slug]]", "/a/{id}/{*slug}"),
            ("/owners/*/pets/**", "/owners/{}/pets/{*}"),
            (r"/a/{id<\d{3}>}/{page<\d+>?1}/{sort?new}", "/a/{id:int}/{page?}/{sort?}"),
            ("/static/*file", "/static/{*file}"),
            ("/v1/jobs/{id}:cancel", "/v1/jobs/{id}:cancel"),
        ] {
            assert_eq!(route_template(written), template);
            assert_eq!(route_template(template), template, "twice");
        }
    }

    #[test]
    fn regular_expressions_give_it_too() {
        for (written, template) in [
            (r"^a/(?P<pk>\d+)/(?P<slug>[^/.]+)/?$", "a/{pk:int}/{slug}/"),
            (r"^feed\.xml$", "feed.xml"),
            (r"^a/(?:page-(\d+)/)?$", "a/{?}/"),
            (r"^media/(?P<path>.*)$", "media/{*path}"),
            (r"^a/[0-9a-f]{32}/", "a/{}/"),
        ] {
            assert_eq!(regex_template(written), template);
        }
    }

    #[test]
    fn only_the_last_parameters_are_made_optional_by_their_defaults() {
        let with = |template| with_defaults(template, |name| name.starts_with('d'));
        assert_eq!(with("/{d1}/a/{d2:int}/{d3}"), ("/{d1}/a/{d2?}/{d3?}".into(), false));
        assert_eq!(with("/a/{d1}/{id}"), ("/a/{d1}/{id}".into(), false));
        assert_eq!(with("/a/{id}.{d1}"), ("/a/{id}".into(), true));
        assert_eq!(with("/a/{d1}.{format}"), ("/a/{d1}.{format}".into(), false));
    }

    #[test]
    fn parameters_of_a_url_become_holes() {
        assert_eq!(shown(&with_holes("http://a/{id}/b{?page}")), "http://a/{}/b?");
    }
}
