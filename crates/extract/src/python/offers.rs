//! What frameworks reach in a Python file by name: templates, their filters, models and relations.

use roadsign_facts::{DeclKind, Expr, ExprId, FileFacts, List, Offer};

use crate::builder::Builder;

/// Endings that make a string the name of a template, wherever it is written.
const TEMPLATE_ENDINGS: &[&str] = &[".html", ".jinja", ".jinja2", ".j2"];
/// The decorators that hand a function to templates.
const REGISTRARS: &[&str] = &[
    "filter",
    "simple_tag",
    "simple_block_tag",
    "inclusion_tag",
    "tag",
    "template_filter",
    "app_template_filter",
    "template_global",
    "app_template_global",
];
const RELATIONS: &[&str] =
    &["ForeignKey", "OneToOneField", "ManyToManyField", "ParentalKey", "relationship"];

const USER_SETTING: &str = "AUTH_USER_MODEL";
/// A file that mentions none of these has no model.
const MODEL_WORDS: &[&str] =
    &["Model", "CharField", "AbstractUser", "Column", "mapped_column", USER_SETTING];

type Offers = Vec<(Offer, String, ExprId)>;

pub(super) fn add_offers(builder: &mut Builder<'_>) {
    let mut offers = Offers::new();
    add_templates(&builder.facts, &mut offers);
    if REGISTRARS.iter().any(|name| builder.mentions(name)) || builder.mentions("filters") {
        add_filters(&builder.facts, &mut offers);
    }
    if MODEL_WORDS.iter().chain(RELATIONS).any(|it| builder.mentions(it)) {
        add_models(&builder.facts, &mut offers);
    }
    if builder.mentions("urlpatterns") || builder.mentions("flask") {
        add_routes(&builder.facts, &mut offers);
    }
    offers.into_iter().for_each(|(what, name, expr)| builder.offer(what, &name, expr));
}

fn is_file_name(text: &str) -> bool {
    text.contains('.') && !text.contains([' ', '\n', ':', '*']) && !text.starts_with('/')
}

/// A name with holes has a `*` for each.
fn add_templates(facts: &FileFacts, offers: &mut Offers) {
    let is_template = |text: &str| TEMPLATE_ENDINGS.iter().any(|ending| text.ends_with(ending));
    let mut add = |text: &str, at| {
        let name = text.replace("%s", "*").replace("{}", "*");
        if is_file_name(text) {
            let function = name.contains('*').then(|| facts.name(facts.owner(at)).to_owned());
            offers.extend(function.map(|function| (Offer::Renderer, function, at)));
            offers.push((Offer::Template, name, at));
        }
    };
    for (id, expr) in facts.all_exprs() {
        match expr {
            Expr::Str(text) if is_template(facts.text(text)) => add(facts.text(text), id),
            Expr::Template(parts) => {
                let parts = facts.list(parts).iter().map(|&it| facts.string(it).unwrap_or("{}"));
                if parts.clone().next_back().is_some_and(is_template) {
                    add(&parts.collect::<String>(), id);
                }
            }
            Expr::Call(callee, arguments) if renders(facts, callee) => {
                for &argument in facts.list(arguments).iter().take(2) {
                    let name = facts.string(argument).filter(|it| !is_template(it));
                    name.inspect(|name| add(name, argument));
                }
            }
            _ => {}
        }
    }
}

fn renders(facts: &FileFacts, callee: ExprId) -> bool {
    let name = facts.last_name(callee).map_or("", |name| facts.text(name));
    name.starts_with("render") || matches!(name, "get_template" | "TemplateResponse")
}

fn add_filters(facts: &FileFacts, offers: &mut Offers) {
    let is_registrar = |callee| match facts.expr(callee) {
        Expr::Member(_, name) => REGISTRARS.contains(&facts.text(name)),
        _ => false,
    };
    for (id, function) in facts.all_decls().filter(|(_, it)| it.kind == DeclKind::Function) {
        for &decorator in facts.list(function.decorators) {
            let (head, arguments) = match facts.expr(decorator) {
                Expr::Call(callee, arguments) => (callee, arguments),
                _ => (decorator, List::EMPTY),
            };
            let first = facts.list(arguments).first().copied();
            let stated = facts.named(arguments, "name").or(first).and_then(|it| facts.string(it));
            let name = stated.filter(|name| !name.contains('.')).unwrap_or(facts.name(id));
            offers.extend(is_registrar(head).then(|| (Offer::Filter, name.to_owned(), decorator)));
        }
    }
    for (_, expr) in facts.all_exprs() {
        let (name, function) = match expr {
            // `register.filter("cut", cut)`.
            Expr::Call(callee, arguments) if is_registrar(callee) => {
                let &[name, function] = facts.list(arguments) else { continue };
                (name, function)
            }
            // `environment.filters["cut"] = cut`.
            Expr::Assign(target, function) => {
                let Expr::Index(table, name) = facts.expr(target) else { continue };
                let table = facts.last_name(table).map_or("", |name| facts.text(name));
                (if matches!(table, "filters" | "globals") { name } else { continue }, function)
            }
            _ => continue,
        };
        offers.extend(facts.string(name).map(|name| (Offer::Filter, name.to_owned(), function)));
    }
}

/// Django names a route where it lists it, and Flask after its function.
fn add_routes(facts: &FileFacts, offers: &mut Offers) {
    for (id, expr) in facts.all_exprs() {
        let Expr::Call(head, arguments) = expr else { continue };
        match (facts.last_name(head).map_or("", |name| facts.text(name)), facts.list(arguments)) {
            ("path" | "re_path" | "url", &[_, mut view, ..]) => {
                // `Cart.as_view()`, or `login_required(cart)`.
                while let Expr::Call(head, wrapped) = facts.expr(view) {
                    view = match facts.expr(head) {
                        Expr::Member(class, name) if facts.text(name) == "as_view" => class,
                        _ => facts.list(wrapped).first().copied().unwrap_or_default(),
                    };
                }
                let name = facts.named(arguments, "name").and_then(|it| facts.string(it));
                offers.extend(name.map(|name| (Offer::Route, name.to_owned(), view)));
            }
            ("route" | "get" | "post", _) => {
                let function = facts.owner(id);
                if facts.list(facts.decl(function).decorators).contains(&id) {
                    offers.push((Offer::Route, facts.name(function).to_owned(), id));
                }
            }
            _ => {}
        }
    }
}

fn add_models(facts: &FileFacts, offers: &mut Offers) {
    for (id, decl) in facts.all_decls().filter(|(_, it)| it.unit == 0) {
        match (decl.kind, facts.expr(decl.value)) {
            (DeclKind::Class, _) => {
                let base = facts.symbol(id).and_then(|info| facts.list(info.extends).first());
                offers.extend(base.map(|&base| (Offer::Model, facts.name(id).to_owned(), base)));
            }
            (DeclKind::Field, Expr::Call(callee, arguments))
                if facts
                    .last_name(callee)
                    .is_some_and(|it| RELATIONS.contains(&facts.text(it))) =>
            {
                let model = facts.name(facts.scope(decl.scope).owner).to_lowercase();
                let stated =
                    ["related_name", "backref"].iter().find_map(|it| facts.named(arguments, it));
                // `backref("name", ...)`.
                let stated = stated
                    .map(|it| *facts.list(facts.expr(it).operands().1).first().unwrap_or(&it));
                let name = match (stated, facts.last_name(callee).map(|it| facts.text(it))) {
                    (Some(stated), _) => facts.string(stated).map(str::to_owned),
                    (None, Some("relationship")) => None,
                    (None, Some("OneToOneField")) => Some(model),
                    (None, _) => Some(model + "_set"),
                };
                offers.extend(name.map(|name| (Offer::Accessor, name, decl.value)));
            }
            (DeclKind::Variable, Expr::Str(_)) if facts.name(id) == USER_SETTING => {
                offers.push((Offer::Model, USER_SETTING.to_owned(), decl.value));
            }
            _ => {}
        }
    }
}
