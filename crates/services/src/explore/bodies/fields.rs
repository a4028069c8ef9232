//! The fields of a type, a literal or a schema, under the names that they have on the wire.

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use roadsign_facts::{DeclKind, Expr, ExprId, FileFacts, Flags, List, Literal};
use roadsign_link::{DeclRef, Value as Resolved};
use roadsign_model::{Fields, WireField};

use crate::code::{Code, Site};
use crate::rules::conventions::{Required, Wire};

/// How many wrappers may be around a type, and how many types inside one another may be flattened.
const MOST_NESTED: u32 = 4;
const MOST_FIELDS: usize = 200;

/// All that any of some bodies has. A field is required only where there is no choice of body.
pub(super) fn merged(bodies: Vec<Option<Fields>>) -> Option<Fields> {
    let is_whole = bodies.iter().all(|it| it.as_ref().is_some_and(|it| it.is_whole));
    let (is_only, mut all) = (bodies.len() == 1, Vec::<WireField>::new());
    for field in bodies.into_iter().flatten().flat_map(|it| it.all) {
        if !all.iter().any(|known| known.name == field.name) {
            all.push(WireField { is_required: field.is_required && is_only, ..field });
        }
    }
    (!all.is_empty()).then_some(Fields { all, is_whole })
}

pub(super) fn of_expression(code: &mut Code<'_>, site: Site) -> Option<Fields> {
    let ty = code.ev.evaluate(site.file, site.expr).value;
    of_type(code, ty).or_else(|| of_literal(code.facts(site.file), site.expr))
}

/// The keys of an object literal. A spread or a computed key may add any other.
pub(super) fn of_literal(facts: &FileFacts, expr: ExprId) -> Option<Fields> {
    let Expr::Object(_, entries) = facts.expr(expr) else { return None };
    let key = |&entry: &ExprId| match facts.expr(entry) {
        Expr::Named(key, _) => Some(facts.text(key)),
        Expr::Pair(key, _) => facts.string(key),
        _ => None,
    };
    let field = |name: &str| WireField { name: name.to_owned(), is_required: false, symbol: None };
    let all: Vec<_> =
        facts.list(entries).iter().filter_map(key).map(field).take(MOST_FIELDS).collect();
    Some(Fields { is_whole: all.len() == facts.list(entries).len(), all })
}

/// The fields of a zod schema that is just `z.object({...})`.
pub(super) fn of_schema(code: &mut Code<'_>, mut site: Site) -> Option<Fields> {
    if let Some(constant) = code.ev.evaluate(site.file, site.expr).origin {
        site = Site { file: constant.file, expr: code.decl(constant).value };
    }
    let facts = code.facts(site.file);
    let Expr::Call(callee, arguments) = facts.expr(site.expr) else { return None };
    facts.last_name(callee).filter(|&it| facts.text(it) == "object")?;
    let shape = *facts.list(arguments).first()?;
    let mut fields = of_literal(facts, shape)?;
    for field in &mut fields.all {
        let mut methods = Vec::new();
        let mut expr = facts.named(facts.expr(shape).operands().1, &field.name).unwrap_or_default();
        while let Expr::Call(callee, _) = facts.expr(expr) {
            methods.extend(facts.last_name(callee).map(|it| facts.text(it)));
            expr = facts.expr(callee).operands().0[0];
        }
        let is_plain = methods.last().is_some_and(|it| {
            ["string", "number", "boolean", "array", "enum", "object"].contains(it)
        });
        field.is_required = is_plain
            && fields.is_whole
            && !methods
                .iter()
                .any(|it| ["optional", "nullish", "default", "catch", "or"].contains(it));
    }
    Some(fields)
}

/// The fields of the project's type in `ty`, past the lists, promises and responses around it.
pub(super) fn of_type(code: &mut Code<'_>, mut ty: Resolved) -> Option<Fields> {
    for _ in 0..MOST_NESTED {
        ty = match ty {
            Resolved::Instance(class, _) => {
                let mut fields = Fields { all: Vec::new(), is_whole: true };
                add_class(code, class, &mut fields, MOST_NESTED);
                fields.is_whole &= fields.all.len() <= MOST_FIELDS;
                fields.all.truncate(MOST_FIELDS);
                // What makes its fields unknown may fill any of them too.
                fields.all.iter_mut().for_each(|it| it.is_required &= fields.is_whole);
                return Some(fields).filter(|it| !it.all.is_empty());
            }
            _ => {
                let name = code.ev.simple_name(ty)?;
                WRAPPERS.split(' ').find(|it| *it == name)?;
                *code.ev.type_arguments(ty).first()?
            }
        };
    }
    None
}

/// The library types whose body is that of their first type argument.
const WRAPPERS: &str = "Promise Observable Array list List Sequence Iterable Collection Set slice \
    Vec Optional Option Result Json ResponseEntity Mono Flux Flow CompletableFuture Coroutine \
    ReadonlyArray Callable Task ValueTask ActionResult Results Ok Created IEnumerable IList \
    IReadOnlyList IReadOnlyCollection ICollection IAsyncEnumerable ConsumeContext";

fn add_class(code: &mut Code<'_>, class: DeclRef, fields: &mut Fields, depth: u32) {
    let wire = &code.rules(class.file).conventions.bodies.wire;
    let bases = code.library_bases(class);
    let is_plain = |name: &str| wire.plain_bases.iter().any(|it| it == name);
    fields.is_whole &= bases.iter().all(|base| is_plain(base.last_name()))
        && !(wire.needs_base && bases.is_empty());
    let lineage = if wire.tag.is_some() { vec![class] } else { code.lineage(class) };
    for owner in lineage {
        code.enter(owner);
        let facts = code.facts(owner.file);
        let marks = facts.decl(owner.decl).decorators;
        let members = facts.bindings_in(facts.decl(owner.decl).inner).iter().map(|it| it.decl);
        // Getters, computed fields and a serialiser of its own add what no field declares.
        let is_custom = |name: &str| wire.custom.iter().any(|it| it == name);
        fields.is_whole &= !members.clone().chain([owner.decl]).any(|member| {
            let mut marks = facts
                .list(facts.decl(member).decorators)
                .iter()
                .filter_map(|&it| facts.callee_name(it));
            is_custom(facts.name(member)) || marks.any(|it| is_custom(facts.text(it)))
        });
        if let Some(name) = wire.tag.as_ref().and(wire.custom.first()) {
            let row = Resolved::Instance(owner, Default::default());
            fields.is_whole &= code
                .ev
                .member(owner.file, row, name, roadsign_link::Space::Call)
                .is_none_or(|it| it.origin.is_none());
        }
        let mut members: Vec<_> = members.collect();
        members.sort_unstable();
        for member in members.into_iter().map(|it| owner.sibling(it)) {
            add_member(code, member, marks, wire, fields, depth);
        }
    }
}

fn add_member(
    code: &mut Code<'_>,
    at: DeclRef,
    class_marks: List,
    wire: &Wire,
    fields: &mut Fields,
    depth: u32,
) {
    let facts = code.facts(at.file);
    let (decl, mut own) = (facts.decl(at.decl), facts.name(at.decl).to_owned());
    let is_field = match wire.public_properties {
        true => {
            decl.flags & (Flags::PROPERTY | Flags::EXPORTED | Flags::PROTECTED | Flags::STATIC)
                == Flags::PROPERTY | Flags::EXPORTED
        }
        false => decl.kind == DeclKind::Field && !(wire.needs_base && decl.ty == ExprId::NONE),
    } && decl.unit == 0;
    let getter = ["get", "is"]
        .iter()
        .find_map(|it| own.strip_prefix(it))
        .filter(|it| it.starts_with(char::is_uppercase));
    match getter.filter(|_| wire.getters && decl.kind == DeclKind::Method) {
        Some(property) => own = property.to_lower_camel_case(),
        None if !is_field => return,
        None => {}
    }
    let described = |keys: &[String]| {
        keys.iter().find_map(|key| setting(facts, decl.decorators, decl.value, key))
    };
    let tag = wire
        .tag
        .as_ref()
        .and_then(|key| facts.tag(at.decl, key))
        .and_then(|it| it.split(',').next());
    let is_embedded =
        wire.tag.is_some() && decl.flags.contains(Flags::IMPLICIT) && tag.is_none_or(str::is_empty);
    let is_hidden = wire.tag.is_some() && !is_embedded && !own.starts_with(char::is_uppercase);
    if is_hidden
        || tag == Some("-")
        || described(&wire.skipped).is_some()
        || wire.getters && decl.flags.contains(Flags::STATIC)
    {
        return;
    }
    if is_embedded || described(&wire.flattened).is_some() {
        match code.ev.annotation(at.file, decl.ty) {
            Resolved::Instance(inner, _) if depth > 0 => add_class(code, inner, fields, depth - 1),
            _ => fields.is_whole = false,
        }
        return;
    }
    let stated = tag
        .filter(|it| !it.is_empty())
        .or(described(&wire.renamed).and_then(|it| facts.string(it)));
    let style = wire.styled.iter().find_map(|key| setting(facts, class_marks, ExprId::NONE, key));
    let style = style.and_then(|it| facts.string(it)).or(wire.style.as_deref());
    let name = stated.map_or_else(|| styled(&own, style), str::to_owned);
    let has_default = described(&wire.defaulted).is_some_and(|it| facts.expr(it) != Expr::Unknown)
        || wire
            .defaulted
            .iter()
            .any(|key| setting(facts, class_marks, ExprId::NONE, key).is_some());
    let is_required = match wire.required {
        Required::Never => false,
        Required::IfMarked => {
            let mut tags = wire.required_marks.iter().filter_map(|key| facts.tag(at.decl, key));
            tags.any(|it| it.split(',').next() == Some("required"))
                || described(&wire.required_marks).is_some() && starts_as_null(code, at, wire)
        }
        Required::WithoutDefault => {
            let is_described =
                facts.callee_name(decl.value).is_some_and(|it| facts.text(it) == "Field");
            let is_optional = facts
                .last_name(decl.ty)
                .is_some_and(|it| ["Option", "Annotated", "ClassVar"].contains(&facts.text(it)));
            !has_default && !is_optional && (decl.value == ExprId::NONE || is_described)
        }
    };
    if fields.named(&name).is_none() {
        fields.all.push(WireField { name, is_required, symbol: code.ev.node_id(at) });
    }
}

/// Whether a field that is not sent is null, which is all that a validator can tell of it.
fn starts_as_null(code: &mut Code<'_>, at: DeclRef, wire: &Wire) -> bool {
    let (facts, decl) = (code.facts(at.file), code.decl(at));
    let ty = match code.ev.annotation(at.file, decl.ty) {
        Resolved::Instance(own, _) if code.decl(own).kind == DeclKind::Enum => Some("enum"),
        _ => facts.last_name(decl.ty).map(|it| facts.text(it)),
    };
    let has_a_value = match facts.expr(decl.value) {
        Expr::Literal(literal, _) => literal != Literal::Null,
        // An empty string is refused as null is.
        Expr::Str(text) => !facts.text(text).is_empty(),
        value => matches!(value, Expr::New(..) | Expr::Array(_)),
    };
    !has_a_value && !wire.never_null.iter().any(|it| Some(it.as_str()) == ty)
}

/// What `Mark.key` finds among a declaration's decorators and its value: that keyword's value, the
/// first argument for `Mark.0`, or with no key the mark itself. A bare word is a key too.
fn setting(facts: &FileFacts, decorators: List, value: ExprId, place: &str) -> Option<ExprId> {
    let (name, key) = place.split_once('.').unwrap_or((place, ""));
    let marks = facts.list(decorators).iter().copied().chain([value]);
    marks.filter(|&it| facts.callee_name(it).is_some_and(|it| facts.text(it) == name)).find_map(
        |mark| {
            let arguments = facts.expr(mark).operands().1;
            let mut plain = facts
                .list(arguments)
                .iter()
                .copied()
                .filter(|&it| !matches!(facts.expr(it), Expr::Named(..)));
            match key {
                "" => Some(mark),
                "0" => plain.next(),
                _ => facts
                    .named(arguments, key)
                    .or_else(|| plain.find(|&it| facts.string(it) == Some(key))),
            }
        },
    )
}

/// A name in one of serde's styles.
fn styled(name: &str, style: Option<&str>) -> String {
    match style {
        Some("camelCase") => name.to_lower_camel_case(),
        Some("PascalCase") => name.to_upper_camel_case(),
        Some("snake_case") => name.to_snake_case(),
        Some("SCREAMING_SNAKE_CASE") => name.to_shouty_snake_case(),
        Some("kebab-case") => name.to_kebab_case(),
        _ => name.to_owned(),
    }
}
