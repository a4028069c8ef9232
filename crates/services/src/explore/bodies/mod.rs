//! Reads the bodies of a request and its response, as a handler or a sender has them.

mod fields;
mod messages;
mod serializers;
mod validators;

use roadsign_facts::{DeclKind, Expr, ExprId, FileFacts, Flags, List};
use roadsign_link::{DeclRef, Value as Resolved};
use roadsign_model::{Bodies, Fields, NodeId};

use self::fields::{merged, of_expression, of_literal, of_type};
pub(crate) use self::messages::of_listener;
pub(super) use self::messages::of_producer;
use crate::code::{Code, Site};
use crate::finding::Handler;

/// What the handler of the route at `site` takes and returns.
pub(crate) fn of_route(
    code: &mut Code<'_>,
    site: Site,
    handler: Option<Handler>,
    built_with: &[NodeId],
) -> Bodies {
    let Some(function) = handler.map(|it| code.declaration_of(it)) else {
        return Bodies::default();
    };
    if code.decl(function).kind == DeclKind::Class {
        let fields = serializers::of_view(code, function);
        return Bodies { request: fields.clone(), response: fields };
    }
    let (facts, rules) = (code.facts(function.file), &code.rules(function.file).conventions.bodies);
    let (mut taken, mut returned) = (validators::of_handler(code, function), Vec::new());
    for call in code.calls_in(function) {
        let Some(name) = facts.callee_name(call.expr).map(|it| facts.text(it)) else { continue };
        let arguments = facts.expr(call.expr).operands().1;
        let Some(&last) = facts.list(arguments).last() else { continue };
        if rules.decoders.iter().any(|it| it == name) {
            taken.push(of_expression(code, call.at(last)));
        } else if rules.encoders.iter().any(|it| it == name) {
            let given = match &rules.encoder_keyword {
                Some(key) => Vec::from_iter(facts.named(arguments, key)),
                None => facts.list(arguments).to_vec(),
            };
            returned.push(given.into_iter().find_map(|it| of_expression(code, call.at(it))));
        } else if rules.parsers.iter().any(|it| it == name) && is_named(facts, last, "body") {
            let schema = facts.expr(facts.expr(call.expr).operands().0[0]).operands().0[0];
            taken.push(fields::of_schema(code, call.at(schema)));
        }
    }
    taken.extend(body_parameter(code, function).map(Some));
    let route_facts = code.facts(site.file);
    let stated = rules
        .response_keyword
        .as_ref()
        .and_then(|key| route_facts.named(route_facts.expr(site.expr).operands().1, key));
    let stated = stated.map(|it| (site.file, it)).or(code
        .decl(function)
        .ty
        .some()
        .map(|it| (function.file, it)));
    if let Some((file, ty)) = stated.filter(|_| returned.is_empty()) {
        let ty = code.ev.annotation(file, ty);
        returned.push(of_type(code, ty));
    }
    if rules.responds_freely {
        let fields = returned.iter_mut().flatten().flat_map(|it| &mut it.all);
        fields.for_each(|it| it.symbol = it.symbol.or(code.ev.node_id(function)));
        returned.push(None);
    }
    let mut bodies = Bodies { request: merged(taken), response: merged(returned) };
    if let Some(view) = code.class_of(function).filter(|_| bodies == Bodies::default()) {
        // Its own method may well use another serializer.
        bodies.response =
            serializers::of_view(code, view).map(|it| Fields { is_whole: false, ..it });
    }
    // A generic handler binds and returns the type that it is built with, among other things.
    if bodies == Bodies::default() {
        let classes: Vec<_> = built_with.iter().filter_map(|&id| code.ev.decl_of(id)).collect();
        let all =
            classes.into_iter().map(|it| of_type(code, Resolved::Instance(it, Default::default())));
        bodies.response = merged(all.chain([None]).collect());
    }
    bodies
}

fn is_named(facts: &FileFacts, expr: ExprId, name: &str) -> bool {
    facts.callee_name(expr).is_some_and(|it| facts.text(it) == name)
}

/// The fields of the one parameter that a framework fills with the body.
fn body_parameter(code: &mut Code<'_>, function: DeclRef) -> Option<Fields> {
    let (facts, rules) = (code.facts(function.file), &code.rules(function.file).conventions.bodies);
    let mut all = Vec::new();
    for parameter in code.ev.parameters(function) {
        let decl = code.decl(parameter);
        let has = |names: &[String]| {
            let marks = facts.list(decl.decorators).iter().chain([&decl.ty]);
            // `@Body("key")` is one field of the body.
            let mut marks = marks.filter(|&&it| {
                !facts
                    .list(facts.expr(it).operands().1)
                    .iter()
                    .any(|&it| facts.string(it).is_some())
            });
            marks.any(|&mark| names.iter().any(|name| is_named(facts, mark, name)))
        };
        // A default, or a mark in the annotation, may make it a dependency or the query.
        let is_plain = decl.value == ExprId::NONE
            && facts.list(decl.decorators).is_empty()
            && code.ev.injected(parameter).is_none()
            && matches!(facts.expr(decl.ty), Expr::Name(..) | Expr::Member(..));
        if has(&rules.parameter_marks) || rules.plain_parameters && is_plain {
            let ty = code.ev.annotation(function.file, decl.ty);
            let is_checked = rules.validation_marks.is_empty() || has(&rules.validation_marks);
            all.extend(of_type(code, ty).filter(|it| it.is_whole || !rules.plain_parameters).map(
                |mut fields| {
                    fields.all.iter_mut().for_each(|field| field.is_required &= is_checked);
                    fields
                },
            ));
        }
    }
    // Several are each put under their own key.
    all.pop().filter(|_| all.is_empty())
}

/// What the request at `site` sends, and what it takes the response to be.
pub(super) fn of_sender(code: &mut Code<'_>, site: Site, framework: Option<&str>) -> Bodies {
    let (facts, rules) = (code.facts(site.file), &code.rules(site.file).conventions.bodies);
    let Expr::Call(callee, arguments) = facts.expr(site.expr) else { return Bodies::default() };
    let name = facts.callee_name(callee).map_or("", |it| facts.text(it)).to_ascii_lowercase();
    let is_second = framework.is_some_and(|name| rules.body_second.iter().any(|it| it == name))
        && ["post", "put", "patch"].iter().any(|verb| name.starts_with(verb));
    let options = facts.list(arguments).last().map(|&it| facts.expr(it).operands().1);
    let keyed = |key| facts.named(arguments, key).or_else(|| facts.named(options?, key));
    let body = match is_second {
        true => facts.list(arguments).get(1).copied(),
        // A wrapper may add to what it is given.
        false => framework.and_then(|_| keyed("json").or(keyed("body"))),
    };
    let body = body.map(|it| match facts.list(facts.expr(it).operands().1) {
        _ if !rules.serialisers.iter().any(|name| is_named(facts, it, name)) => it,
        &[only] => only,
        // `{ ... }.to_json`
        [] => facts.expr(facts.expr(it).operands().0[0]).operands().0[0],
        _ => it,
    });
    // A wrapper, or a function that the call is given, may reshape the response.
    let is_as_sent = framework.is_some() && !is_given_a_function(code, site, arguments);
    let mut type_of = |ty| expected(code, site.at(ty));
    let response = match facts.expr(callee) {
        Expr::Generic(..) if is_second && rules.types_what_it_sends => None,
        Expr::Generic(_, types) => facts
            .list(types)
            .first()
            .and_then(|&ty| type_of(ty))
            .map(|it| Fields { is_whole: it.is_whole && is_as_sent, ..it }),
        // The function may well reshape the response before it returns it.
        _ if rules.body_second.is_empty() => None,
        _ => type_of(facts.decl(facts.owner(site.expr)).ty)
            .map(|it| Fields { is_whole: false, ..it }),
    };
    Bodies { request: body.and_then(|it| of_literal(facts, it)), response }
}

/// The fields of the type that a sender states. It counts on those that are not optional.
fn expected(code: &mut Code<'_>, ty: Site) -> Option<Fields> {
    let ty = code.ev.annotation(ty.file, ty.expr);
    let mut fields = of_type(code, ty)?;
    for field in &mut fields.all {
        let declared = field.symbol.and_then(|id| code.ev.decl_of(id));
        field.is_required =
            declared.is_some_and(|it| !code.decl(it).flags.contains(Flags::OPTIONAL));
    }
    Some(fields)
}

/// Whether an argument after the URL, or one of the options there, is a function.
fn is_given_a_function(code: &mut Code<'_>, site: Site, arguments: List) -> bool {
    let facts = code.facts(site.file);
    let mut pending: Vec<_> = facts.list(arguments).iter().skip(1).copied().collect();
    while let Some(expr) = pending.pop() {
        match facts.expr(expr) {
            Expr::Object(_, entries) => pending.extend(facts.list(entries)),
            Expr::Named(_, value) => pending.push(value),
            _ if matches!(code.ev.evaluate(site.file, expr).value, Resolved::Function(..)) => {
                return true;
            }
            _ => {}
        }
    }
    false
}
