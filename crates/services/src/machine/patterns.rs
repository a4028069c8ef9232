//! Regular expressions that are written out: as topics, and in a string's `replace`.

use std::rc::Rc;

use super::{External, Machine, Text, Value, positional};
use crate::path::ExternalPath;

const REGEX: &str = "RegExp";

/// The value of a literal such as `/a+/i`.
pub(super) fn regex<'a>(written: &str) -> Value<'a> {
    let (source, flags) =
        written.strip_prefix('/').and_then(|it| it.rsplit_once('/')).unwrap_or_default();
    let arguments =
        Some(positional([Value::text(&source.replace("\\/", "/")), Value::text(flags)]));
    Value::External(Rc::new(External {
        path: ExternalPath::named(REGEX).called(),
        object: None,
        arguments,
    }))
}

impl<'a> Machine<'a> {
    fn source_of(&mut self, value: &Value<'a>) -> Option<String> {
        let Value::External(made) = value else { return None };
        let arguments = made.arguments.as_ref().filter(|_| made.path.last_name() == REGEX)?;
        self.position(arguments, 0).literal().map(str::to_owned)
    }

    /// The regular expressions among `value`, each as one for a whole name. A string is one if it
    /// starts with `^`.
    pub(super) fn whole_patterns(&mut self, value: &Value<'a>) -> Value<'a> {
        let each = self.flatten(value).into_iter().filter_map(|each| {
            let written = each.literal().filter(|it| it.starts_with('^')).map(str::to_owned);
            let source = written.or_else(|| self.source_of(&each))?;
            let start =
                source.strip_prefix('^').map_or_else(|| format!(".*{source}"), str::to_owned);
            let whole = start
                .strip_suffix('$')
                .map_or_else(|| format!("{}.*", start.trim_end_matches(".*")), str::to_owned);
            Some(Value::text(&whole))
        });
        Value::any(each.collect::<Vec<_>>())
    }

    /// `base.replace(/\/v1\/$/, "/v2/")`, which is taken to apply where the base is not known.
    pub(super) fn with_other_ending(
        &mut self,
        base: &Text,
        pattern: &Value<'a>,
        with: &Value<'a>,
    ) -> Option<Text> {
        let (source, with) = (self.source_of(pattern)?, with.literal()?);
        let ending = source.strip_suffix('$').filter(|_| with.contains(char::is_alphanumeric))?;
        let is_open = base.as_str().trim_end_matches('/').ends_with(roadsign_topology::HOLE);
        (is_open && with.starts_with('/') || base.as_str().ends_with(ending)).then(|| {
            base.narrowed(|all| all.strip_suffix(ending).unwrap_or(all.trim_end_matches('/')))
                .then(&Text::literal(with))
        })
    }
}
