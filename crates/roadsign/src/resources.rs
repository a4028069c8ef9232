//! `read_resource`: the built-in documents first, then the repository's indexed files.
//!
//! Invariant: a file is read only through the index, which knows no path outside the root.

use std::fmt::Write;
use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;
use roadsign_hints::{GUIDE_URI, catalog_table, sanitise};
use roadsign_model::{
    Body, Call, EdgeType, ErrorCode, Failure, Lines, Payload, Query, Resource, nearest_word,
};

use crate::Error;
use crate::render::page::{LONGEST_SOURCE_LINE, count, joined};

/// The usage guide for agents, in the form of a skill.
pub const GUIDE: &str = include_str!("SKILL.md");

/// A Markdown document that is part of the program.
#[derive(Debug)]
pub struct BuiltIn {
    /// Its URI.
    pub uri: &'static str,
    /// Its name.
    pub name: &'static str,
    /// What it is for.
    pub description: &'static str,
    /// Its text.
    pub text: fn() -> String,
}

/// Every built-in resource.
pub static RESOURCES: [BuiltIn; 3] = [
    BuiltIn {
        uri: GUIDE_URI,
        name: "guide",
        description: "Which tool answers which question, with worked calls",
        text: || GUIDE.to_owned(),
    },
    BuiltIn {
        uri: "roadsign://edges",
        name: "edge schema",
        description: "Every type of edge, and the kinds of node that it joins",
        text: edge_table,
    },
    BuiltIn {
        uri: "roadsign://hints",
        name: "hint catalog",
        description: "Every road sign: when it is shown, and where it leads",
        text: || catalog_table(|_| true),
    },
];

fn edge_table() -> String {
    let mut table = "| edge | from | to | backwards | joins |\n|---|---|---|---|---|\n".to_owned();
    for rule in EdgeType::ALL.iter().map(|it| it.rule()) {
        let backwards = rule.reversed.map(|name| format!("`{name}`")).unwrap_or_default();
        let (edge, from, to, meaning) = (rule.edge_type, rule.from, rule.to, rule.meaning);
        let _ = writeln!(table, "| `{edge}` | {from} | {to} | {backwards} | {meaning} |");
    }
    table
}

/// The call's page of the first source that has `uri`.
pub(crate) fn read(
    call: &Call,
    uri: &str,
    root: &Path,
    read_file: impl Fn(&str) -> Result<String, Error>,
) -> Result<Payload, Failure> {
    if let Some(built_in) = RESOURCES.iter().find(|it| it.uri.eq_ignore_ascii_case(uri)) {
        return Ok(page(call, built_in.uri, &(built_in.text)(), None));
    }
    let read = |uri| path_in(root, uri).and_then(|it| read_file(&it).map_err(|it| it.to_string()));
    match (read(uri), range_in(uri)) {
        (Ok(text), _) => Ok(page(call, uri, &text, None)),
        (Err(reason), None) => Err(not_found(uri, &reason)),
        (Err(_), Some((file, lines))) => {
            range(call, file, &read(file).map_err(|reason| not_found(file, &reason))?, lines)
        }
    }
}

/// The file and the lines of `FILE:FIRST-LAST`, `FILE:LINE` or `FILE#L4-L9`.
fn range_in(uri: &str) -> Option<(&str, Lines)> {
    let (file, range) = uri.rsplit_once([':', '#'])?;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let number = |text: &str| {
        let digits = Some(text.trim_start_matches('L'))
            .filter(|it| it.bytes().all(|it| it.is_ascii_digit()));
        digits.filter(|it| !it.is_empty()).map(|it| it.parse().unwrap_or(u32::MAX))
    };
    Some((file, Lines { first: number(first)?, last: number(last)? }))
}

/// Some lines of a file. A range may run past its end, but must start inside it.
fn range(
    call: &Call,
    file: &str,
    text: &str,
    Lines { first, last }: Lines,
) -> Result<Payload, Failure> {
    let length = text.lines().count() as u32;
    let shown = sanitise::name(file);
    let (cause, instead) = match first {
        _ if first > last => {
            (format!("the range {first}-{last} ends before it starts"), (last.max(1), first))
        }
        0 => ("lines are counted from 1".to_owned(), (1, last.max(1))),
        _ if first > length => {
            let cause =
                format!("{shown} has {}, so line {first} is past its end", count(length, "line"));
            (cause, (length.saturating_sub(last - first).max(1), length))
        }
        _ => {
            let lines = text.split_inclusive('\n').take(last as usize).skip(first as usize - 1);
            let range = Lines { first, last: last.min(length) };
            return Ok(page(call, file, &lines.collect::<String>(), Some(range)));
        }
    };
    let uri = if instead.0 <= length {
        format!("{file}:{}-{}", instead.0, instead.1)
    } else {
        file.to_owned()
    };
    let nearest = Query::ReadResource { uri }.into();
    Err(Failure::new(ErrorCode::InvalidArgument, cause).with_nearest(Some(nearest)))
}

fn not_found(uri: &str, reason: &str) -> Failure {
    let uris = || RESOURCES.iter().map(|built_in| built_in.uri);
    let (shown, known) = (sanitise::name(uri), joined(uris()));
    let message = format!(
        "{shown} not found. Built-in resources: not one of {known}. Indexed files: {reason}"
    );
    let failure = Failure::new(ErrorCode::NotFound, message);
    match uri.split_once("://") {
        None => Failure { identifier: Some(uri.to_owned()), ..failure },
        Some(_) => {
            let read = |uri: &str| Query::ReadResource { uri: uri.to_owned() }.into();
            failure.with_nearest(nearest_word(uri, uris()).map(read))
        }
    }
}

/// The path from the root that a path or a `file:` URI means.
fn path_in(root: &Path, uri: &str) -> Result<String, String> {
    let path = match uri.split_once("://") {
        Some(("file", path)) => percent_decode_str(path).decode_utf8_lossy(),
        Some((scheme, _)) => {
            return Err(format!("{} is not the scheme of a file", sanitise::name(scheme)));
        }
        None => uri.into(),
    };
    let path = PathBuf::from(match path.trim_start_matches('/') {
        // On Windows a URI has a slash before the drive, and the root has the long form of a path.
        drive if cfg!(windows) && drive.contains(':') => {
            format!(r"\\?\{}", drive.replace('/', r"\"))
        }
        _ => path.to_string(),
    });
    let parts =
        path.strip_prefix(root).unwrap_or(&path).components().filter_map(|part| match part {
            Component::CurDir => None,
            Component::Normal(name) => Some(Ok(name.to_string_lossy())),
            _ => Some(Err("the path leads outside the root".to_owned())),
        });
    Ok(parts.collect::<Result<Vec<_>, _>>()?.join("/"))
}

fn page(call: &Call, uri: &str, text: &str, range: Option<Lines>) -> Payload {
    let lines = || text.lines().flat_map(pieces);
    let mut page = String::new();
    for line in lines().skip(call.offset as usize) {
        page.extend([line, "\n"]);
        if page.len() > call.budget_bytes() {
            break;
        }
    }
    let resource = Resource { uri: uri.to_owned(), text: page, lines: range };
    Payload::new(call.clone(), Body::Resource(resource), lines().count())
}

/// A line too long for one page counts as several, so that all of it can be read.
fn pieces(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let (piece, after) = rest?.split_at(rest?.floor_char_boundary(LONGEST_SOURCE_LINE));
        rest = Some(after).filter(|after| !after.is_empty());
        Some(piece)
    })
}
