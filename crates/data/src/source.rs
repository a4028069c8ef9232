//! One source file as it is looked through, and the constants that hold a query or a setting.

use std::rc::Rc;

use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, FileFacts, Flags, Operator};
use roadsign_link::{DeclRef, Evaluator, FileId, Value};
use roadsign_model::{NodeId, Unresolved};
use rustc_hash::FxHashMap;

use crate::notes::{Access, Notes, Read, Site};
use crate::rules::DataRules;
use crate::tables::models::Model;
use crate::tables::sql::HOLE;
use crate::{settings, tables};

/// How many constants deep a string is put together.
const MOST_CONSTANTS: u32 = 3;
/// How many parts it may have.
const MOST_PARTS: usize = 400;

pub(crate) struct Source<'s, 'a> {
    pub ev: &'s mut Evaluator<'a>,
    pub file: FileId,
    pub facts: &'a FileFacts,
    pub rules: &'static DataRules,
    pub notes: Notes,
    pub unread: Vec<Unresolved>,
    /// What each class or variable that was asked about is a model of.
    pub models: FxHashMap<DeclRef, Option<Rc<Model>>>,
}

impl<'s, 'a> Source<'s, 'a> {
    pub fn new(ev: &'s mut Evaluator<'a>, file: FileId) -> Self {
        let (facts, path) = (ev.facts(file), &ev.layout().file(file).path);
        let notes = Notes::new(path, ev.is_test(DeclRef::module(file)));
        let (rules, models) = (DataRules::of(facts.language), FxHashMap::default());
        Self { ev, file, facts, rules, notes, unread: Vec::new(), models }
    }

    pub fn here(&self, decl: DeclId) -> DeclRef {
        DeclRef { file: self.file, decl }
    }

    pub fn path(&self, file: FileId) -> &'a str {
        &self.ev.layout().file(file).path
    }

    /// The innermost symbol around `decl`, which may be itself.
    pub fn symbol_around(&mut self, mut decl: DeclId) -> NodeId {
        while decl != DeclId::MODULE && !self.facts.decl(decl).flags.contains(Flags::SYMBOL) {
            let owner = self.facts.symbol(decl).map(|info| info.owner);
            decl = owner.filter(|&owner| owner < decl).unwrap_or(DeclId::MODULE);
        }
        let module = NodeId::module(self.ev.layout().file(self.file).key);
        self.ev.node_id(self.here(decl)).unwrap_or(module)
    }

    /// Where an expression stands. A call stands at its own name.
    pub fn site(&mut self, expr: ExprId) -> Site {
        let named = match self.facts.expr(expr) {
            Expr::Call(callee, _) => callee.some().unwrap_or(expr),
            _ => expr,
        };
        Site { owner: self.symbol_around(self.facts.owner(expr)), line: self.facts.line(named) }
    }

    /// The first name on the path of something from a library.
    pub fn library(&self, value: Value) -> Option<&'a str> {
        self.ev.parts(value).into_iter().find_map(|part| self.ev.external_root(part))
    }

    /// The string that an expression is, where all of it is written out or in constants.
    pub fn string(&mut self, file: FileId, expr: ExprId) -> Option<String> {
        Some(self.text(file, expr, MOST_CONSTANTS))
            .filter(|it| !it.is_empty() && !it.contains(HOLE))
    }

    /// The same with a [`HOLE`] for each part that is not known.
    pub fn text_with_holes(&mut self, file: FileId, expr: ExprId) -> String {
        self.text(file, expr, MOST_CONSTANTS)
    }

    fn text(&mut self, file: FileId, expr: ExprId, depth: u32) -> String {
        let (facts, mut text, mut pending) = (self.ev.shape(file), String::new(), vec![expr]);
        for _ in 0..MOST_PARTS {
            let Some(part) = pending.pop() else { break };
            match facts.expr(part) {
                Expr::Str(piece) => text += facts.text(piece),
                Expr::Template(parts) => pending.extend(facts.list(parts).iter().rev()),
                Expr::Binary(Operator::Add, left, right) => pending.extend([right, left]),
                Expr::Choice(only) if facts.list(only).len() == 1 => {
                    pending.extend(facts.list(only))
                }
                Expr::Name(..) | Expr::Member(..) if depth > 0 => {
                    let origin = self.ev.evaluate(file, part).origin;
                    match origin.filter(|&it| self.is_constant(it)) {
                        Some(at) => {
                            let value = self.ev.decl(at).value;
                            text += &self.text(at.file, value, depth - 1);
                        }
                        None => text += HOLE,
                    }
                }
                _ => text += HOLE,
            }
        }
        text
    }

    /// Whether a declaration is a variable or a field outside all functions.
    fn is_constant(&mut self, at: DeclRef) -> bool {
        let decl = self.ev.decl(at);
        decl.unit == 0 && matches!(decl.kind, DeclKind::Variable | DeclKind::Field)
    }

    /// To use a constant that holds a query is to run it, and to use one that holds a setting is
    /// to read that.
    pub fn note_uses_of_constants(&mut self, references: &[(ExprId, DeclRef)]) {
        let mut held = FxHashMap::<DeclRef, (Option<&str>, Vec<Access>, Option<Read>)>::default();
        for &(id, constant) in references {
            if !self.is_constant(constant) {
                continue;
            }
            let (statement, accesses, read) = held.entry(constant).or_insert_with(|| {
                let statement = tables::statement_in(self, constant);
                (statement, tables::held_by(self, constant), settings::held_by(self, constant))
            });
            if statement.is_some() || !accesses.is_empty() || read.is_some() {
                let site = self.site(id);
                self.notes.mapped.extend(statement.map(|it| (it.to_owned(), site)));
                let indirect = |read: &Read| Read { is_indirect: true, ..read.clone() };
                self.notes.accesses.extend(accesses.iter().map(|it| (site, it.clone())));
                self.notes.reads.extend(read.as_ref().map(|it| (site, indirect(it))));
            }
        }
    }
}

/// The keyword argument `name`, or that entry of an object among the arguments.
pub(crate) fn option(facts: &FileFacts, call: ExprId, name: &str) -> Option<ExprId> {
    let arguments = facts.expr(call).operands().1;
    let in_object = |&argument: &ExprId| match facts.expr(argument) {
        Expr::Object(_, entries) => facts.named(entries, name),
        _ => None,
    };
    facts.named(arguments, name).or_else(|| facts.list(arguments).iter().rev().find_map(in_object))
}

/// A call's first argument, unless it has a keyword.
pub(crate) fn first_argument(facts: &FileFacts, call: ExprId) -> Option<ExprId> {
    let first = *facts.list(facts.expr(call).operands().1).first()?;
    (!matches!(facts.expr(first), Expr::Named(..))).then_some(first)
}
