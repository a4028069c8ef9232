//! The fields of a view whose serializer lists them, as in Django REST framework.

use roadsign_facts::{DeclKind, Expr};
use roadsign_link::{DeclRef, Space, Value as Resolved};
use roadsign_model::{Fields, WireField};

use crate::code::Code;

/// They are never whole: a view can choose another serializer, and that can add fields as it runs.
pub(super) fn of_view(code: &mut Code<'_>, view: DeclRef) -> Option<Fields> {
    let name = code.rules(view.file).conventions.bodies.serializer_member.as_ref()?;
    let Resolved::Type(serializer) =
        code.ev.member(view.file, Resolved::Type(view), name, Space::Value)?.value
    else {
        return None;
    };
    let mut member =
        |owner, name| code.ev.member(view.file, Resolved::Type(owner), name, Space::Value)?.origin;
    let listing = member(serializer, "Meta").and_then(|meta| member(meta, "fields"));
    let mut all = Vec::new();
    let mut add = |name: &str, symbol| {
        all.push(WireField { name: name.to_owned(), is_required: false, symbol })
    };
    if let Some(listing) = listing {
        let (facts, symbol) = (code.facts(listing.file), code.ev.node_id(listing));
        let items = facts.list(facts.expr(code.decl(listing).value).operands().1);
        items.iter().filter_map(|&it| facts.string(it)).for_each(|name| add(name, symbol));
    } else {
        code.enter(serializer);
        let facts = code.facts(serializer.file);
        for field in facts.inner_decls(serializer.decl, DeclKind::Field) {
            if matches!(facts.expr(facts.decl(field).value), Expr::Call(..)) {
                add(facts.name(field), code.ev.node_id(serializer.sibling(field)));
            }
        }
    }
    (!all.is_empty()).then_some(Fields { all, is_whole: false })
}
