//! Respells valid Java that the grammar rejects.

use crate::lowering::repair::{
    after, blank, byte_before, find_outside_brackets, is_word_byte, place_of, split_word, words,
};

pub(super) fn repair(source: &[u8], repaired: &mut [u8]) {
    drop_varargs_annotations(source, repaired);
    for place in words(source, "case").chain(words(source, "instanceof")) {
        simplify_pattern(source, place.end, repaired);
    }
    for place in words(source, "import") {
        let (next, rest) = split_word(after(source, place.end));
        if next == b"module" && rest.first().is_some_and(|&byte| is_word_byte(byte)) {
            let end = find_outside_brackets(source, place.end, b";\n").unwrap_or(place.start);
            blank(&mut repaired[place.start..end]);
        }
    }
    // After another statement, `super(...)` and `this(...)` pass as the calls of methods.
    for place in words(source, "super").chain(words(source, "this")) {
        if after(source, place.end).starts_with(b"(")
            && byte_before(source, place.start) != Some(b'.')
        {
            repaired[place.start].make_ascii_uppercase();
        }
    }
}

/// `String @Nullable ... a` loses its annotation.
fn drop_varargs_annotations(source: &[u8], repaired: &mut [u8]) {
    for at in memchr::memchr_iter(b'@', source) {
        let (_, rest) = split_word(&source[at + 1..]);
        if rest.starts_with(b"...") {
            blank(&mut repaired[at..place_of(source, rest)]);
        }
    }
}

/// Drops the `final` of a pattern and all but the first of `A _, B _`, and makes one word of the
/// name of a record pattern such as `S.P(int x)`.
fn simplify_pattern(source: &[u8], from: usize, repaired: &mut [u8]) {
    let mut rest = after(source, from);
    if let (b"final", next) = split_word(rest) {
        blank(&mut repaired[from..place_of(source, next)]);
        rest = next;
    }
    let start = place_of(source, rest);
    let end = start + rest.iter().take_while(|&&byte| is_word_byte(byte) || byte == b'.').count();
    let Some(label_end) = find_outside_brackets(source, start, b"-:;&|?){") else { return };
    let mut names_records = source[end..].starts_with(b"(");
    if let (b"_", next) = split_word(after(source, end))
        && next.starts_with(b",")
    {
        blank(&mut repaired[place_of(source, next).min(label_end)..label_end]);
        names_records = false;
    }
    let guard = words(&source[start..label_end], "when").next().map(|place| start + place.start);
    if names_records {
        let pattern = &source[start..guard.unwrap_or(label_end)];
        words(pattern, "final")
            .for_each(|it| blank(&mut repaired[start + it.start..start + it.end]));
    }
    for open in
        (start..guard.unwrap_or(label_end)).filter(|&at| names_records && source[at] == b'(')
    {
        let name = repaired[start..open]
            .iter_mut()
            .rev()
            .take_while(|it| is_word_byte(**it) || **it == b'.');
        name.filter(|byte| **byte == b'.').for_each(|dot| *dot = b'_');
    }
}
