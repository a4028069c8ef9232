//! The statements of a file that change a value after it is made.

use roadsign_facts::{Expr, ExprId, FileFacts, NameKey, Text};
use roadsign_model::LocalKey;
use rustc_hash::FxHashMap;

const APPENDING: &[&str] = &["append", "push", "extend", "add", "addAll", "insert", "unshift"];

#[derive(Default)]
pub(crate) struct Mutations {
    /// `object.key = value` and `object["key"] = value`, as the object and the value, by key.
    pub assignments: FxHashMap<NameKey, Vec<(ExprId, ExprId)>>,
    /// The objects of `object[key] = value`, by their last names.
    pub computed: FxHashMap<NameKey, Vec<ExprId>>,
    /// `name.push(...)` and its like, by the name.
    pub appends: FxHashMap<NameKey, Vec<ExprId>>,
    /// `Object.assign(target, ...)`, by the target's last name.
    pub merges: FxHashMap<NameKey, Vec<ExprId>>,
    /// Go's `fill(&place, "KEY")`, as the call and the place, by the place's last name.
    pub fills: FxHashMap<NameKey, Vec<(ExprId, ExprId)>>,
}

impl Mutations {
    pub fn of(facts: &FileFacts) -> Self {
        let mut all = Self::default();
        for (id, expr) in facts.all_exprs() {
            match expr {
                Expr::Assign(target, value) => match assigned_place(facts, target) {
                    Some((object, Some(key))) => {
                        all.assignments.entry(facts.key(key)).or_default().push((object, value));
                    }
                    Some((object, None)) => {
                        let name = facts.last_name(object).unwrap_or_default();
                        all.computed.entry(facts.key(name)).or_default().push(object);
                    }
                    None => {}
                },
                Expr::Call(callee, arguments) => {
                    if let Expr::Member(object, method) = facts.expr(callee)
                        && let Expr::Name(name, _) = facts.expr(object)
                        && APPENDING.contains(&facts.text(method))
                    {
                        all.appends.entry(facts.key(name)).or_default().push(id);
                    } else if let Expr::Member(object, method) = facts.expr(callee)
                        && facts.text(method) == "assign"
                        && facts.last_name(object).is_some_and(|it| facts.text(it) == "Object")
                        && let Some(name) =
                            facts.list(arguments).first().and_then(|&it| facts.last_name(it))
                    {
                        all.merges.entry(facts.key(name)).or_default().push(id);
                    } else if facts.semantics().fills_through_pointers
                        && let &[place, key, ..] = facts.list(arguments)
                        && let (Some(name), Expr::Str(_)) =
                            (facts.last_name(place), facts.expr(key))
                    {
                        all.fills.entry(facts.key(name)).or_default().push((id, place));
                    }
                }
                _ => {}
            }
        }
        all
    }

    /// For each statement, its name, its kind and the declaration that it stands in. A search
    /// for those of one name reads every function, and this spares it from depending on them all.
    pub fn writers(&self, facts: &FileFacts) -> Vec<(NameKey, (u8, Option<LocalKey>))> {
        let writer = |kind, expr| (kind, facts.symbol(facts.owner(expr)).map(|info| info.key));
        let mut all = Vec::new();
        for (kind, table) in [(0, &self.assignments), (1, &self.fills)] {
            for (&name, list) in table {
                all.extend(list.iter().map(|&(expr, _)| (name, writer(kind, expr))));
            }
        }
        for (kind, table) in [(2, &self.computed), (3, &self.appends), (4, &self.merges)] {
            for (&name, list) in table {
                all.extend(list.iter().map(|&expr| (name, writer(kind, expr))));
            }
        }
        all
    }
}

/// The object that `target` is a member of, and the key if it is written out.
fn assigned_place(facts: &FileFacts, target: ExprId) -> Option<(ExprId, Option<Text>)> {
    match facts.expr(target) {
        Expr::Member(object, key) => Some((object, Some(key))),
        Expr::Index(object, index) => match facts.expr(index) {
            Expr::Str(key) => Some((object, Some(key))),
            _ => Some((object, None)),
        },
        _ => None,
    }
}
