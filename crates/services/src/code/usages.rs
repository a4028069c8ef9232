//! Who uses a declaration: the callers of a function, and where a class is made or extended.

use std::collections::BTreeMap;
use std::rc::Rc;

use roadsign_facts::semantics::Literals;
use roadsign_facts::{DeclKind, Expr, ExprId, FileFacts, Flags, NameKey};
use roadsign_link::{DeclRef, FileId, Parent, Space, Value as Resolved, is_test_path};
use roadsign_model::{Edge, EdgeType};
use rustc_hash::FxHashMap;

use super::{Code, Site};
use crate::reads;

/// What a search of one file for calls counts as.
const STEPS_PER_FILE: u64 = 20;

/// Who calls a function.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Caller {
    /// The call at this site.
    Direct(Site),
    /// The framework that it is handed to at this site.
    Framework(Site),
    /// Nobody in the repository.
    Unseen,
}

/// The calls and struct literals of a file, each with the line that names its callee or type.
pub(super) type Calls = Rc<[(ExprId, u32)]>;

pub(super) type CallsByFunction = FxHashMap<DeclRef, Vec<Site>>;

fn calls_of(facts: &FileFacts) -> Calls {
    let with_line = |(id, expr)| {
        let (Expr::Call(mut head, _) | Expr::New(mut head, _) | Expr::Object(mut head, _)) = expr
        else {
            return None;
        };
        while let Expr::Generic(base, _) = facts.expr(head) {
            head = base;
        }
        (head != ExprId::NONE).then(|| (id, facts.line(head)))
    };
    facts.all_exprs().filter_map(with_line).collect()
}

impl Code<'_> {
    /// The key under which a call is offered that reaches `function` as a value.
    pub fn called_as_a_value(&mut self, function: DeclRef) -> NameKey {
        reads::about_node("called", self.id_of(function))
    }

    /// The key under which a call is offered that hands `function` to a framework.
    pub fn handed_over(&mut self, function: DeclRef) -> NameKey {
        reads::about_node("handed", self.id_of(function))
    }

    /// The callers that the graph does not know, because the function reaches them as a value.
    pub fn indirect_callers(&mut self, function: DeclRef) -> Vec<Caller> {
        let (called, handed) = (self.called_as_a_value(function), self.handed_over(function));
        let direct = self.offered_sites(called).map(Caller::Direct);
        direct.chain(self.offered_sites(handed).map(Caller::Framework)).collect()
    }

    /// How many lines call, extend or implement one of `targets`. It opens no file.
    pub fn count_uses(&mut self, targets: &[DeclRef], with_tests: bool) -> usize {
        let lines =
            self.lines_into(targets, &[EdgeType::Calls, EdgeType::Extends, EdgeType::Implements]);
        let counted =
            lines.iter().filter(|(file, _)| with_tests || !is_test_path(self.path(**file)));
        counted.map(|(_, lines)| lines.len()).sum()
    }

    /// The edges of some types that reach one of `targets`.
    pub fn edges_into(&mut self, targets: &[DeclRef], types: &[EdgeType]) -> Vec<Edge> {
        let mut all = Vec::new();
        for &target in targets {
            let Some(id) = self.ev.node_id(target) else { continue };
            types.iter().for_each(|&edge_type| self.ev.record(reads::edges_into(id, edge_type)));
            all.extend(self.world.edges_into(id).iter().filter(|it| types.contains(&it.edge_type)));
        }
        all
    }

    /// Every call that can reach `function`, other than its own.
    pub fn callers(&mut self, function: DeclRef) -> Rc<[Caller]> {
        if let Some(known) = self.callers.get(&function) {
            return Rc::clone(known);
        }
        let all: Rc<[Caller]> = self.find_callers(function).into();
        self.callers.insert(function, Rc::clone(&all));
        all
    }

    fn find_callers(&mut self, function: DeclRef) -> Vec<Caller> {
        let names = self.names_of(function);
        let mut sites = Vec::new();
        for (file, lines) in self.lines_into(&names, &[EdgeType::Calls]) {
            sites.extend(self.calls_reaching(file, &lines, &names));
        }
        if self.ev.node_id(function).is_none() && !self.is_only_handed_over(function) {
            let module = DeclRef::module(function.file);
            let is_exported =
                self.container(function) == module && self.semantics(function.file).default_exports;
            let importers = if is_exported {
                self.lines_into(&[module], &[EdgeType::Imports])
            } else {
                BTreeMap::new()
            };
            for file in importers.into_keys().chain([function.file]) {
                sites.extend(self.calls_of_unnamed(file, function));
            }
        }
        sites.retain(|&site| {
            let owner = self.owner(site);
            !self.enclosing(owner).any(|each| each == function)
        });
        let mut all: Vec<_> = sites.into_iter().map(Caller::Direct).collect();
        for caller in self.indirect_callers(function) {
            if let Caller::Direct(site) | Caller::Framework(site) = caller {
                self.visit(site);
            }
            all.push(caller);
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Whether a lambda is the argument of a call whose result no local variable keeps and no
    /// function returns. Nothing calls it by a name that the graph lacks, so the search is spared.
    fn is_only_handed_over(&mut self, lambda: DeclRef) -> bool {
        let (positions, facts) = (self.ev.positions(lambda.file), self.facts(lambda.file));
        let Some(written) = positions.written(lambda.decl) else { return false };
        let Some(call) = positions.parent_expr(written) else { return false };
        matches!(facts.expr(call), Expr::Call(callee, _) if callee != written)
            && match positions.parent(call) {
                Parent::Value(holder) => facts.decl(holder).flags.contains(Flags::SYMBOL),
                Parent::Expr(outer) => {
                    matches!(facts.expr(outer), Expr::Call(..) | Expr::Member(..))
                }
                _ => true,
            }
    }

    /// The declarations that a call of `function` may point at: itself, its other signatures, the
    /// variable that holds it, and the methods that it implements.
    fn names_of(&mut self, function: DeclRef) -> Vec<DeclRef> {
        let mut all = vec![function];
        let holder = self.enclosing(function).nth(1);
        all.extend(holder.filter(|&it| {
            matches!(self.decl(it).kind, DeclKind::Variable | DeclKind::Field | DeclKind::Export)
        }));
        if let Some(class) = self.class_of(function) {
            let (name, arity) = (self.name_of(function), self.arity(function));
            for ancestor in self.lineage(class).into_iter().skip(1) {
                let inherited = self.own_members(ancestor, name, Space::Call);
                all.extend(inherited.into_iter().filter(|&it| self.arity(it) == arity));
            }
        }
        if let Some(id) = self.ev.node_id(function) {
            self.ev.record(reads::implemented_by(id));
            all.extend(self.world.implemented_by(id).filter_map(|method| self.ev.decl_of(method)));
        }
        all
    }

    /// The lines, file by file, that have an edge of one of `types` to one of `targets`.
    fn lines_into(
        &mut self,
        targets: &[DeclRef],
        types: &[EdgeType],
    ) -> BTreeMap<FileId, Vec<u32>> {
        let mut lines = BTreeMap::<_, Vec<_>>::new();
        for edge in self.edges_into(targets, types) {
            if let Some(file) = self.world.layout.id_of(edge.from.file()) {
                lines.entry(file).or_default().push(edge.line);
            }
        }
        lines.values_mut().for_each(|lines| lines.sort_unstable());
        lines
    }

    /// The calls and struct literals of `file` whose callee or type is named on one of `lines`.
    fn calls_on(&mut self, file: FileId, lines: Option<&[u32]>) -> Vec<Site> {
        let facts = if lines.is_some() { self.facts(file) } else { self.ev.facts(file) };
        self.search_steps += STEPS_PER_FILE;
        let calls = Rc::clone(self.calls.entry(file).or_insert_with(|| calls_of(facts)));
        let wanted =
            calls.iter().filter(|(_, line)| lines.is_none_or(|it| it.binary_search(line).is_ok()));
        let found = wanted.map(|&(expr, _)| Site { file, expr });
        found.inspect(|&site| self.visit(site)).collect()
    }

    fn calls_reaching(&mut self, file: FileId, lines: &[u32], names: &[DeclRef]) -> Vec<Site> {
        let mut sites = self.calls_on(file, Some(lines));
        self.search_steps += sites.len() as u64;
        sites.retain(|site| {
            let callee = self.ev.callee(file, site.expr);
            matches!(callee.function, Resolved::Function(function, _) if names.contains(&function))
                || callee.target.is_some_and(|it| names.contains(&it))
        });
        sites
    }

    /// The calls in `file` of a function that is no symbol, and so has no edges to go by.
    fn calls_of_unnamed(&mut self, file: FileId, function: DeclRef) -> Vec<Site> {
        if !self.calls_by_function.contains_key(&file) {
            let (steps, mut all) = (self.search_steps, CallsByFunction::default());
            for site in self.calls_on(file, None) {
                if let Resolved::Function(called, _) = self.ev.callee(file, site.expr).function {
                    all.entry(called).or_default().push(site);
                }
            }
            self.calls_by_function.insert(file, all);
            self.search_steps = steps;
        }
        // Each search counts the same, so that no answer depends on which was asked first.
        self.search_steps += STEPS_PER_FILE + self.calls[&file].len() as u64;
        self.calls_by_function[&file].get(&function).cloned().unwrap_or_default()
    }

    /// The places that make an instance of exactly `class`, with those in test files or without.
    pub fn constructions(&mut self, class: DeclRef, with_tests: bool) -> Vec<Site> {
        if let Some(known) = self.constructions.get(&(class, with_tests)) {
            return known.clone();
        }
        let all = self.find_constructions(class, with_tests);
        self.constructions.insert((class, with_tests), all.clone());
        all
    }

    fn find_constructions(&mut self, class: DeclRef, with_tests: bool) -> Vec<Site> {
        let mut targets = vec![class];
        let mut constructors = self.lineage(class).into_iter().map(|each| self.constructors(each));
        targets.extend(constructors.find(|all| !all.is_empty()).unwrap_or_default());
        let mut sites = Vec::new();
        // Only a struct literal makes an instance by naming its type.
        let types: &[_] = match self.semantics(class.file).literals {
            Literals::Structs => &[EdgeType::Calls, EdgeType::References],
            _ => &[EdgeType::Calls],
        };
        for (file, lines) in self.lines_into(&targets, types) {
            if with_tests || !is_test_path(self.path(file)) {
                sites.extend(self.calls_on(file, Some(&lines)));
            }
        }
        // `Self { .. }` names no symbol.
        if self.semantics(class.file).self_names_the_type {
            let (facts, own) = (self.facts(class.file), self.calls_on(class.file, None));
            let is_self = |site: &Site| {
                let head = facts.expr(site.expr).operands().0[0];
                facts
                    .last_name(head)
                    .is_some_and(|it| facts.text(it).starts_with(char::is_uppercase))
            };
            sites.extend(own.into_iter().filter(is_self));
            sites.sort_unstable();
            sites.dedup();
        }
        sites.retain(|&site| {
            let callee = match self.expr(site) {
                Expr::Object(..) => return self.struct_class(site) == Some(class),
                _ if self.is_on_a_result(site) => return false,
                _ => self.ev.callee(site.file, site.expr).meaning.unwrap_or_default().value,
            };
            let is_chained = matches!(self.expr(site), Expr::Call(head, _) if matches!(self.expr(site.at(head)), Expr::Super(_) | Expr::This(_)));
            callee == Resolved::Type(class) && !is_chained
        });
        sites
    }

    /// Whether a call is a later link of a chain, as `save` is in `make().save()`. That is costly
    /// to work out, and is a method where its name is not like a type's.
    fn is_on_a_result(&mut self, call: Site) -> bool {
        let facts = self.facts(call.file);
        let Expr::Call(head, _) = facts.expr(call.expr) else { return false };
        matches!(facts.expr(head), Expr::Member(object, name)
            if matches!(facts.expr(object), Expr::Call(..) | Expr::New(..))
                && facts.text(name).starts_with(char::is_lowercase)
                && facts.text(name) != "new")
    }

    /// The type of the repository that the struct literal at `site` has.
    pub fn struct_class(&mut self, site: Site) -> Option<DeclRef> {
        let instance = self.ev.evaluate(site.file, site.expr).value;
        let Resolved::Instance(class, _) = self.ev.bound_of(instance) else { return None };
        (self.semantics(site.file).literals == Literals::Structs).then_some(class)
    }

    /// The types that name `class` as a base.
    pub fn subclasses(&mut self, class: DeclRef) -> Vec<DeclRef> {
        let edges = self.edges_into(&[class], &[EdgeType::Extends, EdgeType::Implements]);
        let mut all: Vec<_> = edges.iter().filter_map(|edge| self.ev.decl_of(edge.from)).collect();
        all.dedup();
        all
    }
}
