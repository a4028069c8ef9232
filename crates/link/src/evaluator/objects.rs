//! The members of an object literal: its entries, and those that a framework gathers from its
//! options, as Vue does from `methods` and Pinia from `actions`.

use roadsign_facts::{Expr, ExprId, List};

use super::{Evaluator, Meaning, Space};
use crate::value::Name;
use crate::{DeclRef, FileId, Value};

/// How many objects may lie between a function and its group, as in `watch: { a: { handler } }`.
const DEEPEST_IN_GROUP: usize = 2;

impl<'a> Evaluator<'a> {
    /// The member `name` of an object that has no entry for it, or one that is plain data.
    pub(super) fn gathered(
        &mut self,
        file: FileId,
        entries: List,
        name: Name<'a>,
    ) -> Option<Meaning> {
        let (facts, options) = (self.shape(file), &self.resolver(file).library().options);
        let typed = facts.list(entries).iter().find_map(|&entry| match facts.expr(entry) {
            Expr::Named(key, group) if options.typed.has(facts.key(key)) => {
                facts.named(facts.expr(group).operands().1, name.text)
            }
            _ => None,
        });
        if let Some(description) = typed {
            return Some(self.described(file, description).into());
        }
        facts.list(entries).iter().find_map(|&entry| {
            let Expr::Named(key, group) = facts.expr(entry) else { return None };
            let (key, is_list) = (facts.key(key), matches!(facts.expr(group), Expr::Array(_)));
            let is_made = options.made.has(key);
            if !is_made && !options.called.has(key) && !options.inherited.has(key) {
                return None;
            }
            let parts = if is_list { facts.list(facts.expr(group).operands().1) } else { &[group] };
            parts.iter().rev().find_map(|&part| {
                let mut members = self.evaluate(file, part).value;
                if is_made {
                    members = self.result_of(members);
                }
                let is_literal = matches!(members, Value::Object(..) | Value::Union(_));
                is_literal.then(|| self.find_member(file, members, name, Space::Value))?
            })
        })
    }

    /// What a prop holds that is described as `Pot`, `{ type: Pot }` or `Object as () => Pot`.
    fn described(&mut self, file: FileId, description: ExprId) -> Value {
        let facts = self.shape(file);
        let ty = facts.named(facts.expr(description).operands().1, "type").unwrap_or(description);
        match (self.evaluate(file, ty).value, facts.expr(ty)) {
            (maker @ (Value::Function(..) | Value::Type(_)), _) => self.result_of(maker),
            (stated, Expr::Cast(..)) => stated,
            _ => Value::Unknown,
        }
    }

    /// Whether `expr` is a lambda, perhaps in wrappers, that returns nothing but an object literal.
    /// What it returns is then known before its parameters are.
    pub(super) fn makes_a_literal(&mut self, file: FileId, mut expr: ExprId) -> bool {
        let (facts, wrappers) = (self.shape(file), &self.resolver(file).library().wrappers);
        let first =
            |expr| facts.list(facts.expr(expr).operands().1).first().copied().unwrap_or_default();
        while facts.callee_name(expr).is_some_and(|name| wrappers.has(facts.key(name))) {
            expr = first(expr);
        }
        let Expr::Decl(decl) = facts.expr(expr) else { return false };
        let results = self.body(DeclRef { file, decl });
        matches!(facts.expr(first(results)), Expr::Object(..))
            && facts.list(facts.expr(results).operands().1).len() == 1
    }

    /// The object that `this` is in a function which is one of its entries.
    pub(crate) fn object_around(&mut self, function: DeclRef) -> Value {
        let (file, positions) = (function.file, self.positions(function.file));
        let (facts, options) = (self.shape(file), &self.resolver(file).library().options);
        // The key that a value stands under, and the object that has it.
        let holder = |value: ExprId| {
            let entry = positions.parent_expr(value)?;
            let object = positions.parent_expr(entry)?;
            let key =
                if let Expr::Named(key, _) = facts.expr(entry) { key } else { Default::default() };
            matches!(facts.expr(object), Expr::Object(..)).then_some((facts.key(key), object))
        };
        let Some((_, own)) = positions.written(function.decl).and_then(holder) else {
            return Value::Unknown;
        };
        let outer = std::iter::successors(holder(own), |&(_, object)| holder(object));
        let is_group = |&(key, _): &_| options.called.has(key) || options.watching.has(key);
        Value::Object(file, outer.take(DEEPEST_IN_GROUP).find(is_group).map_or(own, |it| it.1))
    }
}
