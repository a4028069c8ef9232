//! What a framework is asked to hand to a declaration.

use roadsign_facts::semantics::Injection;
use roadsign_facts::{DeclKind, Expr, ExprId, Flags};

use super::{Evaluator, Space};
use crate::{DeclRef, FileId, Value};

/// Aliases of aliases of `Annotated[...]` are followed this far.
const MOST_ALIASES: u32 = 4;

/// Where the value comes from that a framework passes as a parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Injected {
    /// It is what this call in its annotation stands for, such as `Depends(provider)`.
    Call(FileId, ExprId),
    /// It is what this function returns.
    ResultOf(DeclRef),
}

/// A call such as `Depends(provider)` or `inject(Type)`.
pub(crate) struct InjectingCall {
    /// Its file, which may be that of an alias.
    pub file: FileId,
    pub expr: ExprId,
    /// The line that leads to it, in the file that was asked about.
    pub line: u32,
}

/// One search for such calls.
struct Search {
    asked: FileId,
    found: Vec<InjectingCall>,
}

impl Evaluator<'_> {
    /// What a framework passes as a parameter that has no default value.
    pub fn injected(&mut self, parameter: DeclRef) -> Option<Injected> {
        if self.semantics(parameter.file).injection != Injection::ByParameter {
            return None;
        }
        let ty = self.decl(parameter).ty;
        let call = self.injecting_calls(parameter.file, ty).pop();
        let by_call = call.map(|call| Injected::Call(call.file, call.expr));
        by_call.or_else(|| self.provider_of(parameter).map(Injected::ResultOf))
    }

    /// The function whose result a framework passes as `parameter`, going by its name alone.
    pub(crate) fn provider_of(&mut self, parameter: DeclRef) -> Option<DeclRef> {
        self.resolver(parameter.file).provider_of(self, parameter)
    }

    /// The calls in `expr`, or in an alias that it names, that ask for a dependency.
    pub(crate) fn injecting_calls(&mut self, file: FileId, expr: ExprId) -> Vec<InjectingCall> {
        let mut search = Search { asked: file, found: Vec::new() };
        self.find_injecting_calls(&mut search, (file, expr), None, 0);
        search.found
    }

    fn find_injecting_calls(
        &mut self,
        search: &mut Search,
        (file, expr): (FileId, ExprId),
        line: Option<u32>,
        aliases: u32,
    ) {
        let (facts, functions) =
            (self.shape(file), &self.resolver(file).library().injection.functions);
        let line = line.unwrap_or(facts.line(expr));
        match facts.expr(expr) {
            Expr::Call(callee, _)
                if facts.last_name(callee).is_some_and(|it| functions.has(facts.key(it))) =>
            {
                if let Value::External(..) = self.evaluate(file, callee).value {
                    search.found.push(InjectingCall { file, expr, line });
                }
            }
            _ if facts.semantics().injection != Injection::ByParameter
                || aliases > MOST_ALIASES => {}
            Expr::Name(..) | Expr::Member(..) => {
                let alias = self.denote(file, expr, Space::Type).and_then(|it| it.origin);
                let Some(alias) = alias else { return };
                let decl = self.decl(alias);
                let spelled = if decl.kind == DeclKind::Alias { decl.ty } else { decl.value };
                if decl.flags.contains(Flags::SYMBOL)
                    && decl.unit == 0
                    && matches!(self.shape(alias.file).expr(spelled), Expr::Index(..))
                {
                    self.find_injecting_calls(
                        search,
                        (alias.file, spelled),
                        Some(line),
                        aliases + 1,
                    );
                }
            }
            Expr::Index(_, inner) | Expr::Named(_, inner) => {
                self.find_injecting_calls(search, (file, inner), Some(line), aliases + 1)
            }
            Expr::Tuple(items) | Expr::Array(items) | Expr::Call(_, items) => {
                let line = (file != search.asked).then_some(line);
                for &item in facts.list(items) {
                    if !matches!(facts.expr(item), Expr::Name(..) | Expr::Member(..)) {
                        self.find_injecting_calls(search, (file, item), line, aliases);
                    }
                }
            }
            _ => {}
        }
    }
}
