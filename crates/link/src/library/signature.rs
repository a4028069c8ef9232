//! The small notation that library tables write types in.
//!
//! `(fn) Result` is a function, `[A, B]` a tuple, `List<E>` a type, one capital letter a type
//! variable, `Self` the receiver and `?` anything: `((E) R) Stream<R>` is a stream's `map`.
//!
//! `A|B` is either type and `A&B` both. Of the receiver or one of its type's arguments, `E.name` is
//! a member, `E()` the result of a call and `*E` an instance. `;` separates overloads, which the
//! number of arguments tells apart.

/// A type in a library table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Term {
    Any,
    Receiver,
    Variable(u8),
    Named(String, Vec<Term>),
    Tuple(Vec<Term>),
    /// Its parameters, then its result.
    Function(Vec<Term>),
    Overloads(Vec<Term>),
    Either(Vec<Term>),
    Both(Vec<Term>),
    Member(Box<Term>, String),
    Result(Box<Term>),
    Instance(Box<Term>),
}

impl Term {
    pub fn parse(text: &str) -> Option<Self> {
        let mut rest = text;
        let term = joined(&mut rest, ';', Self::Overloads, term)?;
        rest.trim().is_empty().then_some(term)
    }
}

fn eat(rest: &mut &str, mark: char) -> bool {
    rest.trim_start().strip_prefix(mark).map(|after| *rest = after).is_some()
}

fn list(rest: &mut &str, close: char) -> Option<Vec<Term>> {
    let mut items = Vec::new();
    while !eat(rest, close) {
        items.push(term(rest)?);
        eat(rest, ',');
    }
    Some(items)
}

/// One part, or the `group` of several with `mark` between them.
fn joined(
    rest: &mut &str,
    mark: char,
    group: fn(Vec<Term>) -> Term,
    part: fn(&mut &str) -> Option<Term>,
) -> Option<Term> {
    let mut parts = vec![part(rest)?];
    while eat(rest, mark) {
        parts.push(part(rest)?);
    }
    if parts.len() == 1 { parts.pop() } else { Some(group(parts)) }
}

fn term(rest: &mut &str) -> Option<Term> {
    joined(rest, '|', Term::Either, |rest| joined(rest, '&', Term::Both, path))
}

fn path(rest: &mut &str) -> Option<Term> {
    if eat(rest, '*') {
        return Some(Term::Instance(Box::new(path(rest)?)));
    }
    let mut term = primary(rest)?;
    loop {
        term = if eat(rest, '.') {
            Term::Member(Box::new(term), name(rest).to_owned())
        } else if let Some(after) = rest.strip_prefix("()") {
            *rest = after;
            Term::Result(Box::new(term))
        } else {
            return Some(term);
        };
    }
}

fn name<'t>(rest: &mut &'t str) -> &'t str {
    let text = rest.trim_start();
    let end = text.find(|each: char| !each.is_alphanumeric() && each != '_').unwrap_or(text.len());
    *rest = &text[end..];
    &text[..end]
}

fn primary(rest: &mut &str) -> Option<Term> {
    if eat(rest, '?') {
        return Some(Term::Any);
    }
    if eat(rest, '[') {
        return list(rest, ']').map(Term::Tuple);
    }
    if eat(rest, '(') {
        let mut parts = list(rest, ')')?;
        let has_result =
            !rest.trim().is_empty() && !rest.trim_start().starts_with([',', ')', '>', ']', ';']);
        parts.push(if has_result { term(rest)? } else { Term::Any });
        return Some(Term::Function(parts));
    }
    let name = name(rest);
    Some(match name.as_bytes() {
        [] => return None,
        b"Self" => Term::Receiver,
        &[letter] => Term::Variable(letter),
        _ if eat(rest, '<') => Term::Named(name.to_owned(), list(rest, '>')?),
        _ => Term::Named(name.to_owned(), Vec::new()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn functions_nest() {
        let [e, r] = [b'E', b'R'].map(Term::Variable);
        let stream = Term::Named("Stream".into(), vec![r.clone()]);
        let map = Term::Function(vec![Term::Function(vec![e, r]), stream]);
        assert_eq!(Term::parse("((E) R) Stream<R>"), Some(map));
    }

    #[test]
    fn an_overload_ends_a_result_and_an_instance_is_of_a_whole_path() {
        let model =
            Term::Instance(Box::new(Term::Member(Box::new(Term::Receiver), "model".into())));
        let first = Term::Function(vec![Term::Either(vec![model, Term::Variable(b'E')])]);
        let second = Term::Function(vec![Term::Any, Term::Any]);
        assert_eq!(
            Term::parse("() *Self.model|E; (?)"),
            Some(Term::Overloads(vec![first, second]))
        );
    }

    #[test]
    fn an_open_bracket_is_refused() {
        assert_eq!(Term::parse("List<E"), None);
    }
}
