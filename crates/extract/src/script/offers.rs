//! What a script gives to markup that does not import it: components, pipes, templates and
//! the application itself.

use roadsign_facts::{Expr, ExprId, Offer};

use crate::builder::Builder;

pub(super) fn add_offers(builder: &mut Builder<'_>) {
    let names = ["component", "Component", "Pipe", "createApp", "Vue"];
    if !names.iter().any(|name| builder.mentions(name)) {
        return;
    }
    let (facts, mut offers) = (&builder.facts, Vec::<(Offer, String, ExprId)>::new());
    for (_, expr) in facts.all_exprs() {
        let (Expr::Call(callee, arguments) | Expr::New(callee, arguments)) = expr else { continue };
        let Some(name) = facts.last_name(callee) else { continue };
        let option = |options: ExprId, key| {
            let value = facts.named(facts.expr(options).operands().1, key)?;
            Some((facts.string(value)?, value))
        };
        match (facts.text(name), facts.list(arguments)) {
            // Vue's `app.component("x-button", Button)`.
            ("component", &[tag, component]) => {
                offers.extend(facts.string(tag).map(|it| (Offer::Tag, Offer::tag(it), component)));
            }
            ("createApp" | "Vue", &[options, ..]) => {
                offers.push((Offer::Root, "$root".to_owned(), options));
            }
            ("Component", &[options]) => {
                if let Some((selectors, at)) = option(options, "selector") {
                    let tags = selectors.split(',').filter(|it| !it.contains(['[', '.', ':']));
                    offers.extend(tags.map(|tag| (Offer::Tag, Offer::tag(tag), at)));
                }
                let template = option(options, "templateUrl");
                offers.extend(template.map(|(path, at)| (Offer::Template, path.to_owned(), at)));
            }
            ("Pipe", &[options]) => {
                let name = option(options, "name");
                offers.extend(name.map(|(name, at)| (Offer::Filter, name.to_owned(), at)));
            }
            _ => {}
        }
    }
    offers.into_iter().for_each(|(what, name, expr)| builder.offer(what, &name, expr));
}
