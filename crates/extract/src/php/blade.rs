//! Blade templates: all but their PHP is made blank, so every line keeps its number.

use std::sync::LazyLock;

use roadsign_facts::FileFacts;
use roadsign_model::Language;

use super::{Kind, Php};
use crate::Refusal;
use crate::lowering::extract_parts;
use crate::lowering::repair::{blank, split_word};
use crate::syntax::{Grammar, Reader};

pub(crate) static GRAMMAR: LazyLock<Grammar<Kind>> =
    LazyLock::new(|| Grammar::new(tree_sitter_php::LANGUAGE_PHP_ONLY));

/// What opens and closes a comment, an echo or a block of statements, the longest first.
const BRACKETS: &[(&str, &str)] =
    &[("{{--", "--}}"), ("{!!", "!!}"), ("{{", "}}"), ("<?php", "?>"), ("@php", "@endphp")];
/// The directives that take PHP. Any other `@word(...)` may be CSS's or a script's.
const DIRECTIVES: &str = "can canany cannot case checked class component disabled each elsecan elseif empty \
    error extends foreach forelse if include includeIf includeUnless includeWhen isset js json livewire php \
    props readonly required selected style switch unless while";
/// The directives that stay as calls, because their argument names another template.
const NAMING: &[&str] = &["component", "extends", "include", "includeIf"];
/// How long a directive's arguments may be, which keeps the search linear.
const LONGEST_ARGUMENTS: usize = 4096;

pub(crate) fn facts(reader: &mut Reader, text: &str) -> Result<FileFacts, Refusal> {
    let mut facts =
        extract_parts::<Php>(reader, &GRAMMAR, Language::Php, text, &code(text), |_| {})?;
    // What is misread here is no fault of the template's.
    facts.problems.clear();
    Ok(facts)
}

/// The PHP of a template, each piece a statement in its own place.
pub(crate) fn code(text: &str) -> Vec<u8> {
    let (source, mut code, mut at) = (text.as_bytes(), text.as_bytes().to_vec(), 0);
    blank(&mut code);
    while let Some(next) = memchr::memchr3(b'{', b'@', b'<', &source[at..]) {
        at += next;
        let is_escaped = source[..at].ends_with(b"@");
        let end = directive(source, at, &mut code).or_else(|| bracketed(source, at, &mut code));
        let end = end.unwrap_or(at + 1);
        if is_escaped {
            blank(&mut code[at..end]);
        }
        at = end;
    }
    code.push(b';');
    code
}

/// Keeps what stands in the brackets at `at`, and gives their end.
fn bracketed(source: &[u8], at: usize, code: &mut [u8]) -> Option<usize> {
    let (open, close) =
        BRACKETS.iter().find(|(open, _)| source[at..].starts_with(open.as_bytes()))?;
    let start = at + open.len();
    let Some(length) = memchr::memmem::find(&source[start..], close.as_bytes()) else {
        return Some(source.len());
    };
    if *open != "{{--" {
        code[at] = b';';
        code[start..start + length].copy_from_slice(&source[start..start + length]);
        code[start + length] = b';';
    }
    Some(start + length + close.len())
}

/// Keeps the directive at `at` as a statement, and gives its end.
fn directive(source: &[u8], at: usize, code: &mut [u8]) -> Option<usize> {
    let (word, rest) = split_word(source[at..].strip_prefix(b"@")?);
    let name = DIRECTIVES.split(' ').find(|it| it.as_bytes() == word)?;
    let (open, mut depth) = (source.len() - rest.len(), 0);
    let length = rest.strip_prefix(b"(")?.iter().take(LONGEST_ARGUMENTS).position(|&byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth < 0
    })?;
    let close = open + 1 + length;
    code[open..=close].copy_from_slice(&source[open..=close]);
    match name {
        "foreach" | "forelse" => code[at + 1..at + 8].copy_from_slice(b"foreach"),
        _ if NAMING.contains(&name) => code[at + 1..at + 1 + word.len()].copy_from_slice(word),
        // An array takes any number of arguments.
        _ => (code[open], code[close]) = (b'[', b']'),
    }
    if name.starts_with("include") {
        // PHP has a keyword of that name.
        code[at + 1] = b'_';
    }
    // The next piece ends this statement, so that no line break has to give way.
    code[at] = b';';
    Some(close + 1)
}
