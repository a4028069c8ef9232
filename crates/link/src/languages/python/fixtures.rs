//! pytest's fixtures, which reach a test by the names of its parameters.

use roadsign_facts::{Decl, DeclKind, Expr, FileFacts};

use crate::layout::{keys, paths};
use crate::{DeclRef, Evaluator, Space, Value};

fn is_fixture(facts: &FileFacts, function: &Decl) -> bool {
    facts.list(function.decorators).iter().any(|&decorator| {
        let head =
            if let Expr::Call(callee, _) = facts.expr(decorator) { callee } else { decorator };
        facts.last_name(head).is_some_and(|name| facts.text(name) == "fixture")
    })
}

/// The fixture that pytest passes as `parameter`: its class's, its module's, or that of the
/// nearest `conftest.py`.
pub(super) fn fixture_for(ev: &mut Evaluator<'_>, parameter: DeclRef) -> Option<DeclRef> {
    let (facts, function) = (ev.shape(parameter.file), ev.container(parameter));
    let takes_fixtures = facts.name(function.decl).starts_with("test_")
        || is_fixture(facts, facts.decl(function.decl));
    if !takes_fixtures {
        return None;
    }
    let mut places = vec![ev.container(function), DeclRef::module(parameter.file)];
    for folder in paths::folders_above(ev.path(parameter.file)) {
        let conftests = ev.listed(keys::at(&paths::join(folder, "conftest")));
        places.extend(conftests.iter().copied().map(DeclRef::module));
    }
    let name = ev.name_of(parameter);
    places.into_iter().find_map(|place| {
        let Value::Function(found, _) = ev.declared_in(place, name, Space::Value)?.value else {
            return None;
        };
        let (facts, decl) = (ev.shape(found.file), ev.decl(found));
        (found != function && decl.kind != DeclKind::Constructor && is_fixture(facts, decl))
            .then_some(found)
    })
}
