//! Chooses among functions of one name by the number and the types of a call's arguments.

use roadsign_facts::{DeclKind, Expr, ExprId, Flags};

use super::shortlist::FEW_OVERLOADS;
use super::{Evaluator, MOST_NAMESAKES, Space};
use crate::value::{Few, Values};
use crate::{DeclRef, FileId, Value};

/// How badly an argument fits a parameter. The overload with the least in all wins.
pub(super) mod cost {
    /// A subtype costs its distance in the hierarchy.
    pub const SAME: u32 = 0;
    pub const UNSURE: u32 = 20;
    pub const ANYTHING: u32 = 30;
    pub const DOUBTFUL: u32 = 60;
    /// Java tries variable arity only after all else.
    pub const VARIADIC: u32 = 200;
    /// An argument of unknown type is more likely one of many than an exception.
    pub const UNLIKELY: u32 = 300;
    pub const WRONG: u32 = 10_000;
}

/// Each call looks through no more overloads than this for its type arguments.
const MOST_SIFTED: usize = 64;

/// An overload, after its cost.
pub(crate) type Choice = Option<(u32, Value)>;

impl Evaluator<'_> {
    /// The overload of `function` that fits best, and the declaration that a call of it reaches:
    /// in TypeScript and Python that is the implementation behind the signatures. `None` where
    /// none fits, so that the call must be of a method that a library's base class has.
    pub(crate) fn choose_overload(
        &mut self,
        file: FileId,
        function: Value,
        arguments: &[ExprId],
    ) -> Option<(Value, DeclRef)> {
        let Value::Function(found, _) = function else { return None };
        let are_separate = self.semantics(found.file).overloads_by_parameters;
        if !are_separate && self.stands_alone(found) {
            return Some((function, found));
        }
        let all = self.overloads(function);
        let all =
            if self.semantics(found.file).types_overload { self.of_stated_arity(all) } else { all };
        let may_be_inherited = are_separate && self.has_library_base(found);
        let choice = if are_separate && self.arena.slice(all).len() > FEW_OVERLOADS {
            self.best_of_many(file, all, arguments)
        } else {
            let mut candidates: Few =
                self.arena.slice(all).iter().take(MOST_NAMESAKES).copied().collect();
            candidates.retain(|each| are_separate || matches!(*each, Value::Function(it, _) if self.decl(it).flags.contains(Flags::BODILESS)));
            match candidates[..] {
                [only] if !may_be_inherited => Some((cost::SAME, only)),
                _ => self.best_of(file, &candidates, arguments),
            }
        };
        let (least, best) = choice.unwrap_or((cost::SAME, function));
        match best {
            _ if may_be_inherited && least >= cost::WRONG => None,
            Value::Function(chosen, _) if are_separate => Some((best, chosen)),
            _ => Some((best, found)),
        }
    }

    /// Those of some overloads that can have the call's type arguments, or else all.
    fn of_stated_arity(&mut self, all: Values) -> Values {
        if self.arena.slice(all).len() > MOST_SIFTED {
            return all;
        }
        let mut fitting = self.arena.items(all);
        fitting.retain(|&mut each| self.takes_the_stated_types(each));
        if fitting.is_empty() { all } else { self.arena.list(&fitting) }
    }

    /// With none stated, some parameter must be able to tell them.
    pub(super) fn takes_the_stated_types(&mut self, function: Value) -> bool {
        let Value::Function(declared, _) = function else { return true };
        let count = self.type_parameters(declared).len();
        if self.stated_types > 0 || count == 0 {
            return count == self.stated_types || self.decl(declared).kind == DeclKind::Constructor;
        }
        self.members_of_kind(declared, DeclKind::Parameter).into_iter().any(|parameter| {
            let ty = self.argument_type(parameter);
            self.is_open(ty)
        })
    }

    /// The first of the candidates that fit best.
    pub(crate) fn best_of(
        &mut self,
        file: FileId,
        candidates: &[Value],
        arguments: &[ExprId],
    ) -> Choice {
        self.fuel = self.fuel.saturating_sub(candidates.len());
        let (mut best, mut rival): (Choice, _) = (None, None);
        for &each in candidates {
            let cost = self.call_cost(file, each, arguments);
            match (best, each) {
                (Some((least, _)), _) if least < cost => {}
                (Some((least, Value::Function(chosen, _))), Value::Function(other, _))
                    if least == cost =>
                {
                    // An overridden method ties with its override, and is no rival.
                    let is_sibling = self.container(chosen) == self.container(other);
                    rival = rival.or((is_sibling && cost < cost::WRONG).then_some(other));
                }
                (Some((least, _)), _) if least == cost => {}
                _ => (best, rival) = (Some((cost, each)), None),
            }
        }
        if let (Some(rival), Some(&first)) = (rival, arguments.first()) {
            self.rivals.insert((file, first), rival);
        }
        best
    }

    /// An overload that fits a settled call as well as the one that was chosen.
    pub(crate) fn rival_of(&self, file: FileId, arguments: &[ExprId]) -> Option<DeclRef> {
        self.rivals.get(&(file, *arguments.first()?)).copied()
    }

    fn stands_alone(&mut self, function: DeclRef) -> bool {
        let (facts, decl) = (self.shape(function.file), self.decl(function));
        facts.bound(decl.scope, facts.key(decl.name)).len() < 2
    }

    fn has_library_base(&mut self, method: DeclRef) -> bool {
        let class = self.container(method);
        let ancestors = self.ancestor_list(class);
        self.decl(method).kind == DeclKind::Method
            && self.arena.slice(ancestors).iter().any(|each| matches!(each, Value::External(..)))
    }

    /// `function` and the others of its name, the most derived first.
    fn overloads(&mut self, function: Value) -> Values {
        let work = |this: &mut Self| {
            let all = this.find_overloads(function);
            this.arena.list(&all)
        };
        self.memoised(|memo| &mut memo.overloads, function, work)
    }

    fn find_overloads(&mut self, function: Value) -> Few {
        let Value::Function(found, bindings) = function else { return Few::new() };
        let (facts, decl) = (self.shape(found.file), self.decl(found));
        let name = self.name_of(found);
        if !facts.semantics().overloads_by_parameters || decl.kind != DeclKind::Method {
            if decl.kind == DeclKind::Constructor {
                let class = self.container(found);
                return self
                    .constructors(class)
                    .into_iter()
                    .map(|it| Value::Function(it, bindings))
                    .collect();
            }
            let namesakes = facts.bound(decl.scope, name.key).iter().map(|binding| binding.decl);
            let alike = namesakes
                .filter(|&each| !name.text.is_empty() && facts.decl(each).kind == decl.kind);
            return alike.map(|each| Value::Function(found.sibling(each), bindings)).collect();
        }
        // A method's first binding is its receiver.
        let owner = self.container(found);
        let this = match self.arena.item(bindings, 1) {
            Value::Unknown => Value::Instance(owner, Values::EMPTY),
            this => this,
        };
        let instance = self.bound_of(this);
        let line = self.line_from(instance);
        let start = line.iter().position(
            |&each| matches!(each, Value::Instance(ty, _) if self.is_same_type(ty, owner)),
        );
        let mut all = Few::new();
        for &each in &line[start.unwrap_or(line.len())..] {
            let Value::Instance(class, _) = each else { continue };
            for method in self.declared_members(class, name, Space::Call).into_iter().rev() {
                let meaning = self.meaning_of(method, Space::Call);
                all.push(self.seen_through(meaning, each, this).value);
            }
        }
        all
    }

    pub(super) fn call_cost(&mut self, file: FileId, function: Value, arguments: &[ExprId]) -> u32 {
        let Value::Function(decl, _) = function else { return cost::WRONG };
        let (all, arguments) = (arguments, self.without_receiver(function, arguments));
        let parameters = self.passed_parameters(decl);
        let (mut required, mut is_variadic) = (0, false);
        for &parameter in &parameters {
            let decl = self.decl(parameter);
            is_variadic |= decl.flags.intersects(Flags::VARIADIC | Flags::KEYWORDS);
            let may_be_left_out = Flags::VARIADIC | Flags::KEYWORDS | Flags::OPTIONAL;
            required +=
                usize::from(!decl.flags.intersects(may_be_left_out) && decl.value == ExprId::NONE);
        }
        let facts = self.shape(file);
        let is_spread = facts.semantics().overloads_by_parameters
            && arguments.iter().any(|&it| matches!(facts.expr(it), Expr::Spread(_)));
        if arguments.len() < required
            || (arguments.len() > parameters.len() || is_spread) && !is_variadic
            || self.resolver(decl.file).is_hidden(self, decl)
        {
            return cost::WRONG * 100;
        }
        // Of two that fit alike, the one that leaves no parameter to its default wins.
        let defaults =
            self.semantics(file).overloads_by_parameters && arguments.len() < parameters.len();
        let mut total = if is_variadic { cost::VARIADIC } else { u32::from(defaults) };
        if all.len() > arguments.len()
            && let Some(extended) = self.extended_type(decl)
        {
            total += self.argument_cost(file, all[0], extended);
        }
        for (at, &argument) in arguments.iter().enumerate() {
            let wanted = self.wanted_for(file, function, arguments, at);
            let mut each = self.argument_cost(file, argument, wanted);
            if is_variadic && at + 1 == parameters.len() && at + 1 == arguments.len() {
                let whole = self.array_of(file, wanted);
                let as_array = self.argument_cost(file, argument, whole);
                if as_array < cost::UNSURE {
                    (each, total) = (as_array, total - cost::VARIADIC);
                }
            }
            total += each;
        }
        total
    }

    fn argument_cost(&mut self, file: FileId, argument: ExprId, wanted: Value) -> u32 {
        let lambda = match self.shape(file).expr(argument) {
            Expr::Named(_, value) if wanted != Value::Unknown => {
                return self.argument_cost(file, value, wanted);
            }
            Expr::Named(..) => return cost::DOUBTFUL,
            Expr::Spread(_) => return cost::UNSURE,
            Expr::Member(..)
                if let Some(own) =
                    self.resolver(file).argument_cost(self, file, argument, wanted) =>
            {
                return own;
            }
            _ if self.is_typed_by_its_place(file, argument) => return cost::UNSURE,
            Expr::Decl(decl) => Some(DeclRef { file, decl }),
            Expr::MethodRef(..) => None,
            _ => {
                let actual = self.evaluate(file, argument).value;
                return self.conversion_cost(file, actual, wanted);
            }
        };
        let count = match self.as_function(file, wanted) {
            Value::Function(function, _) => self.passed_parameters(function).len(),
            Value::Signature(parts) => self.arena.slice(parts).len() - 1,
            _ if self.is_closed(file, wanted) || matches!(wanted, Value::Instance(..)) => {
                return cost::WRONG;
            }
            _ => return cost::DOUBTFUL,
        };
        let differs = lambda.is_some_and(|lambda| match self.passed_parameters(lambda)[..] {
            [only] if self.decl(only).flags.contains(Flags::IMPLICIT) => count > 1,
            ref listed => listed.len() != count,
        });
        if differs && !self.semantics(file).is_dynamic { cost::WRONG } else { cost::SAME }
    }
}
