//! The names that generated code is reached by, and the service that one of them is.

use roadsign_facts::Expr;
use roadsign_link::{FileId, Value as Resolved};
use roadsign_topology::ProtoService;

use crate::machine::{Entry, Lazy, Machine, Site, Value};
use crate::path::ExternalPath;
use crate::rules::Slot;

/// What may come before a service's name.
const BEFORE: &[&str] = &["add_", "Register", "Unimplemented", "Unsafe", "New", "I"];

/// A name that generated code has, and where that code comes from.
pub(super) struct Generated {
    pub name: String,
    pub origin: String,
}

/// The names that the value at `site`, or its type, is reached by.
pub(crate) fn generated_names(machine: &mut Machine<'_>, site: Site) -> Vec<Generated> {
    let ty = machine.code.ev.evaluate(site.file, site.expr).value;
    let mut all = names_of_type(machine, site.file, ty);
    for each in machine.evaluate(site, &None).alternatives() {
        match each {
            Value::Instance(instance) => {
                all.extend(names_of_type(machine, site.file, Resolved::Type(instance.class)))
            }
            Value::External(library) => {
                all.extend(segments(&library.path));
                let named = each.object().map(|object| machine.slot(object, Slot::Topic));
                all.extend(
                    named
                        .iter()
                        .filter_map(Value::literal)
                        .flat_map(|it| segments(&ExternalPath::dotted(it))),
                );
                // `createClient(CartService, transport)`
                if let Some([Entry::Positional(Lazy::Written(first, _)), ..]) =
                    library.arguments.as_deref()
                    && library
                        .path
                        .callee()
                        .and_then(ExternalPath::name)
                        .is_some_and(|it| it.ends_with("Client"))
                {
                    all.extend(written_names(machine, *first));
                }
            }
            Value::Unknown(_) | Value::Nothing => all.extend(declared_names(machine, site)),
            _ => {}
        }
    }
    all
}

/// The names in the type or the first value of a variable whose generated code is missing.
fn declared_names(machine: &mut Machine<'_>, site: Site) -> Vec<Generated> {
    let (facts, mut expr, mut all) =
        (machine.code.facts(site.file), site.expr, written_names(machine, site));
    while let Expr::Call(inner, _) | Expr::Unary(_, inner) = facts.expr(expr) {
        expr = if let Expr::Member(object, _) = facts.expr(inner) { object } else { inner };
    }
    let local = machine.code.ev.reaching(site.file, expr).first().copied();
    if let Some(variable) = local.or(machine.code.ev.evaluate(site.file, expr).origin) {
        let decl = machine.code.decl(variable);
        for expr in [decl.ty, decl.value] {
            all.extend(written_names(machine, Site { file: variable.file, expr }));
        }
    }
    // A variable's own name is no evidence.
    all.retain(|each| each.name.starts_with(char::is_uppercase));
    all
}

pub(crate) fn names_of_type(
    machine: &mut Machine<'_>,
    file: FileId,
    ty: Resolved,
) -> Vec<Generated> {
    match ty {
        Resolved::Instance(at, _) | Resolved::Type(at) | Resolved::Function(at, _) => {
            let name = machine.code.name_of(at).to_owned();
            vec![Generated { name, origin: machine.code.ev.module_name(at.file) }]
        }
        _ => machine.code.external_path(file, ty).map(|path| segments(&path)).unwrap_or_default(),
    }
}

/// The names of the path that is written at `site`, the last first.
pub(crate) fn written_names(machine: &mut Machine<'_>, site: Site) -> Vec<Generated> {
    let (facts, mut expr, mut names) = (machine.code.facts(site.file), site.expr, Vec::new());
    loop {
        expr = match facts.expr(expr) {
            Expr::Member(object, name) => {
                names.insert(0, facts.text(name));
                object
            }
            Expr::Call(inner, _)
            | Expr::New(inner, _)
            | Expr::Generic(inner, _)
            | Expr::Unary(_, inner) => inner,
            Expr::Name(name, _) => break names.insert(0, facts.text(name)),
            _ => break,
        };
    }
    segments(&ExternalPath::dotted(&names.join(".")))
}

/// The service that one of `names` is, with or without one of `endings`.
pub(crate) fn proto_service<'a>(
    machine: &mut Machine<'a>,
    file: FileId,
    names: &[Generated],
    endings: &[&str],
) -> Option<&'a ProtoService> {
    let (topology, path) = (machine.code.topology(), machine.code.path(file));
    names.iter().find_map(|Generated { name, origin }| {
        let stems =
            endings.iter().filter_map(|ending| name.strip_suffix(ending)).chain([name.as_str()]);
        let mut all = stems.flat_map(|stem| {
            [stem]
                .into_iter()
                .chain(BEFORE.iter().filter_map(move |before| stem.strip_prefix(before)))
        });
        all.find_map(|name| topology.grpc_service(path, name, origin))
    })
}

/// Each name of a path, the last first.
fn segments(path: &ExternalPath) -> Vec<Generated> {
    let origin = path.to_string();
    path.names().map(|name| Generated { name: name.to_owned(), origin: origin.clone() }).collect()
}
