//! Narrows very many overloads, as a generated visitor has, to those that a call's arguments may fit.

use std::rc::Rc;

use roadsign_facts::{Expr, ExprId, Flags};
use rustc_hash::FxHashMap;

use super::Evaluator;
use super::overloads::{Choice, cost};
use crate::value::Values;
use crate::{FileId, Value};

/// With so few, trying each costs less than sorting them.
pub(super) const FEW_OVERLOADS: usize = 32;

/// The places of some overloads in their list, by the name of one parameter's type. Those that
/// may take a value of any name are under `None`.
pub(super) type ByType<'a> = FxHashMap<Option<&'a str>, Vec<usize>>;

impl<'a> Evaluator<'a> {
    /// The same as trying each of `all`.
    pub(super) fn best_of_many(
        &mut self,
        file: FileId,
        all: Values,
        arguments: &[ExprId],
    ) -> Choice {
        let types: Vec<_> = arguments.iter().map(|&each| self.plain_type(file, each)).collect();
        let lists = types.iter().enumerate();
        let lists = lists.filter_map(|(at, &ty)| self.shortlist(file, all, at, ty?));
        if let Some(shortest) = lists.min_by_key(Vec::len) {
            let best = self.best_of(file, &shortest, arguments);
            if best.is_some_and(|(least, _)| least < cost::DOUBTFUL) {
                return best;
            }
        }
        let try_each = |this: &mut Self| {
            let all = this.arena.items(all);
            this.best_of(file, &all, arguments)
        };
        let Some(types) = types.into_iter().collect::<Option<Vec<_>>>() else {
            return try_each(self);
        };
        let key = (file, all, self.arena.list(&types));
        self.memoised(|memo| &mut memo.choices, key, try_each)
    }

    /// The type of an argument whose cost depends on nothing else.
    fn plain_type(&mut self, file: FileId, argument: ExprId) -> Option<Value> {
        match self.shape(file).expr(argument) {
            Expr::Named(..) | Expr::Spread(_) | Expr::Decl(_) | Expr::MethodRef(..) => None,
            _ => Some(self.evaluate(file, argument).value),
        }
    }

    /// Those of `all` for which `actual` at this position may be better than doubtful.
    fn shortlist(
        &mut self,
        file: FileId,
        all: Values,
        at: usize,
        actual: Value,
    ) -> Option<Vec<Value>> {
        let names = self.names_that_may_take(file, actual)?;
        let by_type = self.by_type(all, at);
        let names = names.into_iter().map(Some).chain([None]);
        let mut places: Vec<_> =
            names.filter_map(|name| by_type.get(&name)).flatten().copied().collect();
        places.sort_unstable();
        places.dedup();
        Some(places.into_iter().map(|place| self.arena.item(all, place)).collect())
    }

    fn by_type(&mut self, all: Values, at: usize) -> Rc<ByType<'a>> {
        if let Some(known) = self.overloads_by_type.get(&(all, at)) {
            return Rc::clone(known);
        }
        let mut by_type = ByType::default();
        for (place, each) in self.arena.items(all).into_iter().enumerate() {
            let Value::Function(function, _) = each else { continue };
            let last = self.passed_parameters(function).last().copied();
            let is_variadic = last.is_some_and(|it| self.decl(it).flags.contains(Flags::VARIADIC));
            let wanted = self.parameter_type(each, at);
            let wanted = self.bound_of(wanted);
            by_type.entry(self.type_name(wanted).filter(|_| !is_variadic)).or_default().push(place);
        }
        Rc::clone(self.overloads_by_type.entry((all, at)).or_insert(by_type.into()))
    }
}
