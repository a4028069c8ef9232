//! How well a value fits a parameter's type, with only a table's knowledge of the libraries.

use super::Evaluator;
use super::overloads::cost;
use crate::value::Step;
use crate::{FileId, Value};

const THROWABLE: &str = "Throwable";

/// Libraries name their exceptions alike, which is all that can be known of them.
fn is_throwable(name: &str) -> bool {
    name == THROWABLE || name.ends_with("Exception") || name.ends_with("Error")
}

impl<'a> Evaluator<'a> {
    /// Whether `value` is of a library type that has no subtypes.
    pub(super) fn is_closed(&self, file: FileId, value: Value) -> bool {
        let conversions = &self.resolver(file).library().conversions;
        self.simple_name(value).is_some_and(|name| conversions.contains_key(name))
    }

    pub(super) fn type_name(&mut self, value: Value) -> Option<&'a str> {
        match value {
            Value::Instance(class, _) => Some(self.name_of(class).text),
            Value::External(path, _) if self.arena.node(path).step == Step::Instance => {
                self.simple_name(value)
            }
            _ => None,
        }
    }

    pub(super) fn conversion_cost(&mut self, file: FileId, actual: Value, wanted: Value) -> u32 {
        if let Value::Union(parts) = wanted {
            let parts = self.arena.items(parts).into_iter();
            return parts
                .map(|part| self.conversion_cost(file, actual, part))
                .min()
                .unwrap_or(cost::UNSURE);
        }
        // What a `catch` of several types binds.
        let actual =
            if let Value::Union(parts) = actual { self.arena.item(parts, 0) } else { actual };
        let (actual, wanted) = (self.bound_of(actual), self.bound_of(wanted));
        let is_function = |it| matches!(it, Value::Function(..) | Value::Signature(_));
        if is_function(wanted) && !self.semantics(file).is_dynamic {
            return match self.type_name(actual) {
                _ if is_function(actual) => cost::SAME,
                Some(_) if self.as_function(file, actual) == Value::Unknown => cost::WRONG,
                _ => cost::UNSURE,
            };
        }
        let Some(wanted_name) = self.type_name(wanted).filter(|&name| name != "Object") else {
            return cost::ANYTHING;
        };
        let is_primitive =
            wanted_name.starts_with(char::is_lowercase) && self.is_closed(file, wanted);
        match (actual, wanted, self.type_name(actual)) {
            (Value::Null, ..) if is_primitive => cost::WRONG,
            (Value::Null, ..) => cost::UNSURE,
            (.., None) if wanted_name == THROWABLE => cost::UNLIKELY,
            (.., None) => cost::UNSURE,
            (Value::External(_, ours), Value::External(_, theirs), Some(name))
                if name == wanted_name && name == self.semantics(file).list_type =>
            {
                let [ours, theirs] = [ours, theirs].map(|list| self.arena.item(list, 0));
                self.deeper(|this| this.conversion_cost(file, ours, theirs))
            }
            _ => self.subtype_cost(file, actual, wanted, wanted_name),
        }
    }

    /// The names of all types to which `actual` may convert better than doubtfully, if its own is known.
    pub(super) fn names_that_may_take(
        &mut self,
        file: FileId,
        actual: Value,
    ) -> Option<Vec<&'a str>> {
        let (library, actual) = (self.resolver(file).library(), self.bound_of(actual));
        let mut names = vec![self.type_name(actual)?, "Object", THROWABLE];
        for each in self.line_from(actual) {
            let name = self.type_name(each).unwrap_or_default();
            let listed = library.conversions.get(name).or(library.supertypes.get(name));
            names.extend(listed.into_iter().flat_map(|list| list.split(' ')).chain([name]));
        }
        Some(names)
    }

    fn subtype_cost(
        &mut self,
        file: FileId,
        actual: Value,
        wanted: Value,
        wanted_name: &str,
    ) -> u32 {
        let library = self.resolver(file).library();
        let mut is_all_known = true;
        for (distance, each) in (0..).zip(self.line_from(actual)) {
            let name = self.type_name(each).unwrap_or_default();
            let is_same = match (each, wanted) {
                (Value::Instance(ours, _), Value::Instance(theirs, _)) => {
                    self.is_same_type(ours, theirs) || name.is_empty() && wanted_name.is_empty()
                }
                (Value::External(..), Value::External(..)) => name == wanted_name,
                _ => false,
            };
            let listed = library.conversions.get(name).or(library.supertypes.get(name));
            let steps =
                match listed.and_then(|list| list.split(' ').position(|to| to == wanted_name)) {
                    _ if is_same => Some(0),
                    None if is_throwable(name) && wanted_name == THROWABLE => Some(cost::UNSURE),
                    at => at.map(|at| at as u32 + 1),
                };
            if let Some(steps) = steps {
                return (distance + steps).min(cost::UNSURE - 1);
            }
            is_all_known &= listed.is_some()
                || matches!(each, Value::Instance(..))
                || is_throwable(wanted_name) && !is_throwable(name);
        }
        let is_certain =
            is_all_known || self.is_closed(file, wanted) || matches!(wanted, Value::Instance(..));
        // TypeScript's types fit by their shape.
        if is_certain && !self.semantics(file).is_dynamic { cost::WRONG } else { cost::DOUBTFUL }
    }
}
