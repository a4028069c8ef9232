//! A type's bases, in the order that members are looked for.

use roadsign_facts::semantics::{MemberOrder, Namespaces};
use roadsign_facts::{DeclKind, Expr, ExprId, Flags};
use rustc_hash::FxHashSet;

use super::Evaluator;
use crate::value::{Few, Values};
use crate::{DeclRef, FileId, Value};

/// No real hierarchy is this large; a made-up one is cut here.
const MOST_ANCESTORS: usize = 96;

/// What makes two ancestors the same, whatever their type arguments.
fn identity(value: Value) -> Value {
    match value {
        Value::Instance(class, _) => Value::Instance(class, Values::EMPTY),
        Value::External(path, _) => Value::External(path, Values::EMPTY),
        other => other,
    }
}

/// Python's C3 order. Where there is none, the first head is taken so that every base is kept.
fn merge(mut lines: Vec<Vec<Value>>) -> Vec<Value> {
    let mut order = Vec::new();
    loop {
        lines.retain(|line| !line.is_empty());
        let is_free = |head: &Value| {
            lines
                .iter()
                .all(|line| line[1..].iter().all(|&later| identity(later) != identity(*head)))
        };
        let mut heads = lines.iter().map(|line| line[0]);
        let Some(next) = heads.clone().find(is_free).or(heads.next()) else { return order };
        lines.iter_mut().for_each(|line| line.retain(|&each| identity(each) != identity(next)));
        order.push(next);
    }
}

impl Evaluator<'_> {
    /// The types that `class` inherits from, nearest first: each an instance or something external.
    pub fn ancestors(&mut self, class: DeclRef) -> Vec<Value> {
        let list = self.ancestor_list(class);
        self.arena.slice(list).to_vec()
    }

    /// Whether `class` inherits from a type whose simple name `is_wanted`.
    pub fn has_ancestor_named(&mut self, class: DeclRef, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.ancestors(class).into_iter().any(|it| self.simple_name(it).is_some_and(&is_wanted))
    }

    pub(crate) fn ancestor_list(&mut self, class: DeclRef) -> Values {
        self.memoised(|memo| &mut memo.ancestors, class, |this| this.linearise(class))
    }

    /// The types that `class` names as its bases.
    pub fn bases(&mut self, class: DeclRef) -> Few {
        let mut bases = self.bases_of_part(class);
        for part in self.other_parts(class) {
            bases.extend(self.bases_of_part(part));
        }
        bases
    }

    fn bases_of_part(&mut self, class: DeclRef) -> Few {
        let facts = self.shape(class.file);
        let mut bases = Few::new();
        let named = self.info(class).into_iter().flat_map(|info| [info.extends, info.implements]);
        for &base in named.flat_map(|list| facts.list(list)) {
            if !matches!(facts.expr(base), Expr::Named(..)) {
                match self.base_type(class.file, base) {
                    Value::Both(parts) | Value::Union(parts) => {
                        bases.extend(self.arena.items(parts))
                    }
                    // `db.Model`, where `db` is an instance of a library's subclass.
                    Value::Unknown if matches!(facts.expr(base), Expr::Member(..)) => {
                        let base = self.evaluate(class.file, base).value;
                        bases.push(self.instance_of(base));
                    }
                    base => bases.push(base),
                }
            }
        }
        bases.extend(self.resolver(class.file).implied_bases(self, class));
        bases.retain(|base| match *base {
            Value::Instance(base, _) => !self.is_same_type(class, base),
            Value::External(..) => true,
            _ => false,
        });
        bases
    }

    /// What a class extends. Where types have names of their own, it may name a variable instead,
    /// as after `const Base = require("./base")`.
    pub(crate) fn base_type(&mut self, file: FileId, base: ExprId) -> Value {
        let (facts, as_type) = (self.shape(file), self.annotation(file, base));
        if facts.semantics().namespaces != Namespaces::TypesApart
            || matches!(as_type, Value::Instance(..))
        {
            return as_type;
        }
        let held = if let Expr::Generic(held, _) = facts.expr(base) { held } else { base };
        let mut first = held;
        while let Expr::Member(object, _) = facts.expr(first) {
            first = object;
        }
        let holds = |it: &DeclRef| {
            matches!(facts.decl(it.decl).kind, DeclKind::Variable | DeclKind::Parameter)
        };
        if !self.reaching(file, first).iter().any(holds) {
            return as_type;
        }
        let class = self.evaluate(file, held).value;
        self.instance_of(class)
    }

    fn linearise(&mut self, class: DeclRef) -> Values {
        let bases = self.bases(class);
        let mut lines: Vec<_> = bases.iter().map(|&base| self.line_from(base)).collect();
        let mut order = match self.semantics(class.file).member_order {
            _ if lines.len() < 2 => lines.pop().unwrap_or_default(),
            MemberOrder::C3 => {
                lines.push(bases.to_vec());
                merge(lines)
            }
            MemberOrder::MixinsFirst => {
                lines.sort_by_cached_key(|line| match line[0] {
                    Value::Instance(ty, _) => !self.decl(ty).flags.contains(Flags::MIXIN),
                    _ => true,
                });
                let mut order = merge(lines);
                order.sort_by_cached_key(|&each| {
                    matches!(each, Value::Instance(ty, _) if self.decl(ty).kind == DeclKind::Interface && !self.decl(ty).flags.contains(Flags::MIXIN))
                });
                order
            }
            MemberOrder::ShallowestFirst => [bases.to_vec(), lines.concat()].concat(),
            MemberOrder::ClassesFirst => {
                let mut order = merge(lines);
                order.sort_by_cached_key(|&each| {
                    matches!(each, Value::Instance(ty, _) if self.decl(ty).kind == DeclKind::Interface)
                });
                order
            }
        };
        let itself = Value::Instance(class, Values::EMPTY);
        order.retain(|&each| identity(each) != itself);
        // One base's line has nothing twice.
        if bases.len() > 1 {
            let mut seen = FxHashSet::default();
            order.retain(|&each| seen.insert(identity(each)));
        }
        order.truncate(MOST_ANCESTORS);
        self.arena.list(&order)
    }

    /// `instance`, then its ancestors with its type arguments put in.
    pub(crate) fn line_from(&mut self, instance: Value) -> Vec<Value> {
        let mut line = vec![instance];
        if let Value::Instance(class, bindings) = instance {
            let ancestors = self.ancestor_list(class);
            for ancestor in self.arena.items(ancestors) {
                line.push(self.substitute(ancestor, bindings));
            }
        }
        line
    }

    /// `value` seen as the type of `like`, if it is that type or inherits from it.
    pub(crate) fn upcast(&mut self, value: Value, like: Value) -> Option<Value> {
        let instance = self.bound_of(value);
        let name = self.simple_name(like);
        let is_like = |this: &Self, each| {
            identity(each) == identity(like) || name.is_some() && this.simple_name(each) == name
        };
        if is_like(self, instance) {
            return Some(instance);
        }
        let Value::Instance(class, bindings) = instance else { return None };
        let ancestors = self.ancestor_list(class);
        let found =
            self.arena.slice(ancestors).iter().copied().find(|&each| is_like(self, each))?;
        Some(self.substitute(found, bindings))
    }

    /// What is known of a type parameter or of `self`. Anything else stays as it is.
    pub fn bound_of(&mut self, value: Value) -> Value {
        let Value::Parameter(parameter) = value else { return value };
        let (facts, decl) = (self.shape(parameter.file), self.decl(parameter));
        let bound = match (decl.kind, facts.expr(decl.value)) {
            (DeclKind::TypeParameter, _) => self.annotation(parameter.file, decl.ty),
            (DeclKind::Variable, Expr::Call(_, arguments)) => {
                let is_bound = |&&argument: &&_| matches!(facts.expr(argument), Expr::Named(name, _) if facts.text(name) == "bound");
                let bound = facts.list(arguments).iter().find(is_bound);
                bound.map_or(Value::Unknown, |&bound| self.annotation(parameter.file, bound))
            }
            _ => Value::Instance(parameter, Values::EMPTY),
        };
        self.deeper(|this| this.bound_of(bound))
    }
}
