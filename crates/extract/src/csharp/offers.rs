//! The tables that Entity Framework gives to classes which do not name one themselves.

use roadsign_facts::{DeclKind, Expr, ExprId, FileFacts, Offer, Text};

use crate::builder::Builder;

/// How many calls and lambdas may stand between `Entity<T>` and its `ToTable`.
const LONGEST_CHAIN: usize = 16;

/// Offers each `DbSet<T>` as a model under its property's name, and what `ToTable` renames.
pub(super) fn add_tables(builder: &mut Builder<'_>) {
    if !builder.mentions("DbSet") && !builder.mentions("ToTable") {
        return;
    }
    let (facts, mut found) = (&builder.facts, Vec::new());
    let members = facts.decls.iter().filter(|it| it.kind != DeclKind::Parameter && it.unit == 0);
    for member in members {
        found
            .extend(argument_of(facts, member.ty, "DbSet").map(|it| (Offer::Model, it, member.ty)));
    }
    let mut configured = None;
    for (id, expr) in facts.all_exprs() {
        let named = ["Entity", "EntityTypeBuilder"].map(|base| argument_of(facts, id, base));
        configured = named[0].or(named[1]).or(configured);
        if let Expr::Call(callee, arguments) = expr
            && facts.last_name(callee).is_some_and(|it| facts.text(it) == "ToTable")
            && !is_of_an_owned_type(facts, callee)
        {
            let table = facts.list(arguments).first().copied();
            found.extend(configured.zip(table).map(|(model, table)| (Offer::Table, model, table)));
        }
    }
    for (what, model, expr) in found {
        let model = builder.facts.text(model).to_owned();
        builder.offer(what, &model, expr);
    }
}

/// The name of `T`, if `expr` is `base<T>`.
fn argument_of(facts: &FileFacts, expr: ExprId, base: &str) -> Option<Text> {
    let Expr::Generic(written, arguments) = facts.expr(expr) else { return None };
    facts.last_name(written).filter(|&it| facts.text(it) == base)?;
    facts.last_name(*facts.list(arguments).first()?)
}

/// Whether the chain of calls that ends in `callee` has left the entity for a type that it owns.
fn is_of_an_owned_type(facts: &FileFacts, callee: ExprId) -> bool {
    let links = std::iter::successors(Some(callee), |&it| facts.expr(it).operands().0[0].some());
    let mut names = links.take(LONGEST_CHAIN).filter_map(|it| facts.last_name(it));
    names.any(|name| matches!(facts.text(name), "OwnsOne" | "OwnsMany" | "UsingEntity"))
}
