//! Types that share a name: the parts of a partial or reopened one, and those that differ in the
//! number of their type parameters.

use roadsign_facts::Flags;

use super::{Decls, Evaluator, Meaning, Space};
use crate::languages::published;
use crate::{DeclRef, Value};

impl Evaluator<'_> {
    /// The other declarations of the type that `part` declares.
    #[inline]
    pub(crate) fn other_parts(&mut self, part: DeclRef) -> Decls {
        if !self.decl(part).flags.contains(Flags::PARTIAL) {
            return Decls::new();
        }
        let find = |this: &mut Self| {
            let (mut all, count) =
                (published::namesakes(this, part), this.type_parameters(part).len());
            all.retain(|&mut other| {
                other != part
                    && this.decl(other).flags.contains(Flags::PARTIAL)
                    && this.type_parameters(other).len() == count
            });
            all
        };
        let all = self.memoised(|memo| &mut memo.impls, Value::Type(part), find);
        self.fuel = self.fuel.saturating_sub(all.len() / 4);
        all
    }

    pub(crate) fn is_same_type(&mut self, one: DeclRef, other: DeclRef) -> bool {
        one == other || self.other_parts(one).contains(&other)
    }

    /// The namesake of the type `meaning` that has `count` type parameters, or else itself.
    pub(crate) fn with_arity(&mut self, meaning: Meaning, count: usize) -> Meaning {
        let Value::Type(named) = meaning.value else { return meaning };
        let is_named = meaning.origin == Some(named) && self.semantics(named.file).types_overload;
        if !is_named || self.type_parameters(named).len() == count {
            return meaning;
        }
        let mut all = published::namesakes(self, named);
        all.extend(self.namesakes(named));
        let fitting = all.into_iter().find(|&it| self.type_parameters(it).len() == count);
        fitting.map_or(meaning, |it| self.meaning_of(it, Space::Type))
    }
}
