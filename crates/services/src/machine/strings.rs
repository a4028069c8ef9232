//! Builds strings from values: concatenation, joining and the format calls of each language.

use super::{Entries, Hole, Machine, Text, Value};
use crate::rules::Slot;

/// A string with more alternatives than this has a hole where the rest would differ.
const MOST_STRINGS: usize = 16;

impl<'a> Machine<'a> {
    /// The strings that `value` may be. There is at least one.
    pub fn texts(&mut self, value: &Value<'a>) -> Vec<Text> {
        let mut all = Vec::new();
        for each in value.alternatives() {
            match each {
                Value::Text(text) => all.push(Text::clone(text)),
                Value::Unknown(hole) => all.push(Text::hole(hole.clone())),
                Value::External(library) => {
                    match each.object().map(|it| self.slot(it, Slot::Url)) {
                        Some(url @ (Value::Text(_) | Value::Any(_) | Value::Unknown(_))) => {
                            let plain =
                                url.alternatives().iter().filter(|it| it.object().is_none());
                            all.extend(self.texts(&Value::any(plain.cloned())));
                        }
                        _ => {
                            let calls = if library.path.callee().is_some() { "()" } else { "" };
                            all.push(Text::hole(Hole::named(
                                &[library.path.last_name(), calls].concat(),
                            )));
                        }
                    }
                }
                _ => all.push(Text::hole(Hole::default())),
            }
        }
        all
    }

    /// Every way of taking one string of each part, put together by `combine`.
    fn product(&mut self, parts: &[Value<'a>], combine: impl Fn(Text, &Text) -> Text) -> Value<'a> {
        let Some((first, rest)) = parts.split_first() else { return Value::text("") };
        let mut all = self.texts(first);
        for part in rest {
            let mut next = self.texts(part);
            if all.len() * next.len() > MOST_STRINGS && next.len() > 1 {
                next = vec![Text::hole(Hole::default())];
            }
            let extend = |head: &Text| -> Vec<_> {
                next.iter().map(|tail| combine(head.clone(), tail)).collect()
            };
            all = all.iter().flat_map(extend).collect();
        }
        if all.len() > 1 {
            all = all.iter().map(Text::with_open_query).collect();
        }
        Value::any(all.into_iter().map(Value::from))
    }

    pub(super) fn concatenate(&mut self, parts: &[Value<'a>]) -> Value<'a> {
        self.product(parts, Text::then)
    }

    /// The parts that are there, with one slash between each two.
    pub fn join_path(&mut self, parts: &[Value<'a>]) -> Value<'a> {
        let parts: Vec<_> = parts.iter().flat_map(|part| self.items_or_self(part)).collect();
        if parts.is_empty() { Value::Nothing } else { self.product(&parts, Text::below) }
    }

    pub(super) fn items_or_self(&mut self, value: &Value<'a>) -> Vec<Value<'a>> {
        match value {
            Value::Nothing => Vec::new(),
            Value::List(items) => self.positionals(items).iter().map(|it| self.force(it)).collect(),
            _ => vec![value.clone()],
        }
    }

    pub(super) fn resolve(&mut self, base: &Value<'a>, relative: &Value<'a>) -> Value<'a> {
        if base.is_nothing() {
            return self.concatenate(std::slice::from_ref(relative));
        }
        self.product(&[base.clone(), relative.clone()], |base, relative| base.resolving(relative))
    }

    pub(super) fn join(&mut self, items: &Value<'a>, separator: &Value<'a>) -> Value<'a> {
        let items = self.items_or_self(items).into_iter().filter(|item| !item.is_nothing());
        let parts: Vec<_> = items.flat_map(|item| [separator.clone(), item]).skip(1).collect();
        self.concatenate(&parts)
    }

    /// `%s`, `%d` and `%(name)s`. A template with none of them has `{0}` or `{name}`.
    pub(super) fn printf(&mut self, template: &Value<'a>, arguments: &Entries<'a>) -> Value<'a> {
        let has_braces = template.literal().is_some_and(|text| !text.contains('%'));
        self.fill(template, arguments, if has_braces { next_brace } else { next_percent })
    }

    /// `{}`, `{0}` and `{name}`.
    pub(super) fn format(&mut self, template: &Value<'a>, arguments: &Entries<'a>) -> Value<'a> {
        self.fill(template, arguments, next_brace)
    }

    fn fill(&mut self, template: &Value<'a>, arguments: &Entries<'a>, next: Finder) -> Value<'a> {
        let templates = self.texts(template);
        Value::any(templates.iter().map(|template| {
            let (mut parts, mut done, mut count) = (Vec::new(), 0, 0);
            while let Some((start, key, length)) = next(&template.as_str()[done..]) {
                parts.push(template.slice(done, done + start).into());
                parts.push(match key.parse() {
                    Ok(place) => self.position(arguments, place),
                    Err(_) if key.is_empty() => {
                        count += 1;
                        self.position(arguments, count - 1)
                    }
                    Err(_) => self.named(arguments, key),
                });
                done += start + length;
            }
            parts.push(template.slice(done, template.as_str().len()).into());
            self.concatenate(&parts)
        }))
    }
}

/// Finds the next field of a template: where it starts, its key, and its length.
type Finder = fn(&str) -> Option<(usize, &str, usize)>;

fn next_brace(text: &str) -> Option<(usize, &str, usize)> {
    let start = text.find('{')?;
    let inside = &text[start + 1..][..text[start + 1..].find('}')?];
    Some((start, inside.split([':', '!', ',']).next()?, inside.len() + 2))
}

fn next_percent(text: &str) -> Option<(usize, &str, usize)> {
    text.match_indices('%').find_map(|(start, _)| {
        let rest = &text[start + 1..];
        let key = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')).map(|(key, _)| key);
        let skipped = key.map_or(0, |key| key.len() + 2);
        let verb = rest[skipped..].find(|each: char| !"0123456789.+#$[]".contains(each))?;
        let is_field =
            rest[skipped + verb..].starts_with(['s', 'd', 'v', 'q', 'f', 'r', 'i', 'x', 't']);
        is_field.then_some((start, key.unwrap_or(""), skipped + verb + 2))
    })
}
