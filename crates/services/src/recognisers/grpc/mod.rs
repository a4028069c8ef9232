//! gRPC stubs and implementations, by the names that `protoc` gives them in each language.
//!
//! The generated code need not be checked in: `CartServiceStub` is a name either way, and the
//! `.proto` files say whether there is such a service.

mod candidates;
mod names;

use candidates::{is_registration, may_call, may_serve};
use heck::ToSnakeCase;
use names::Generated;
use roadsign_facts::{DeclKind, Expr, ExprId};
use roadsign_link::{DeclRef, FileId, Space};
use roadsign_topology::{Endpoint, ProtoService, Target};

use self::names::generated_names;
use self::names::names_of_type;
use self::names::proto_service;
use self::names::written_names;
use super::Recogniser;
use crate::explore::handlers::unwrapped;
use crate::finding::{Basis, EntryPoint, Finding, Sender};
use crate::machine::{Applied, Machine, Site, Value};
use crate::rules::Slot;
use crate::summary::{Scan, Spot};

const FRAMEWORK: &str = "grpc";
/// What follows a service's name in the name of a stub, the longest first.
const STUBS: &[&str] = &[
    "BlockingV2Stub",
    "BlockingStub",
    "FutureStub",
    "CoroutineStub",
    "Stub",
    "PromiseClient",
    "ClientImpl",
    "Client",
    "Grpc",
    "Definition",
];
/// The same for what an implementation extends, embeds or is registered with.
const SERVERS: &[&str] = &[
    "Servicer_to_server",
    "Servicer",
    "CoroutineImplBase",
    "ImplBase",
    "Server",
    "Base",
    "Service",
    "Controller",
];
pub(super) struct Grpc;

impl Recogniser for Grpc {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        if scan.is_generated {
            return;
        }
        let facts = scan.facts;
        for &id in scan.calls().iter() {
            if may_call(scan.ev, scan.file, id) {
                scan.note(Spot::Expression(id));
            }
        }
        for (id, _) in facts.all_decls().filter(|&(id, _)| may_serve(facts, id)) {
            scan.note(Spot::Declaration(id));
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        match spot {
            _ if !machine.code.has_grpc() => Vec::new(),
            Spot::Expression(expr) => read_rpc_call(machine, Site { file, expr }),
            Spot::Declaration(decl) => read_rpc_server(machine, DeclRef { file, decl }),
            Spot::File => Vec::new(),
        }
    }
}

/// What the call at `site` sends or registers.
fn read_rpc_call(machine: &mut Machine<'_>, site: Site) -> Vec<Finding> {
    let Expr::Call(callee, _) = machine.code.expr(site) else { return Vec::new() };
    let name = machine.code.last_name(site.at(callee)).unwrap_or_default();
    if is_registration(name) {
        return read_registration(machine, site, site.at(callee), name);
    }
    let Expr::Member(receiver, _) = machine.code.expr(site.at(callee)) else { return Vec::new() };
    let names = generated_names(machine, site.at(receiver));
    let path = proto_service(machine, site.file, &names, STUBS).and_then(|service| {
        let name = name
            .strip_suffix("Async")
            .filter(|_| service.method_path(name).is_none())
            .unwrap_or(name);
        let undeclared = is_named_as_an_rpc(name, &names).then(|| service.path_of(name));
        service.method_path(name).or(undeclared)
    });
    let place = machine.code.place(site);
    let sender = |path| Sender {
        place,
        framework: FRAMEWORK.to_owned(),
        target: Target::Grpc(path),
        basis: Basis::Rule,
        bodies: Default::default(),
    };
    path.map(sender).map(Finding::Sender).into_iter().collect()
}

/// Whether a stub's method can only be an rpc, and none of the helpers that a stub has besides.
fn is_named_as_an_rpc(method: &str, stub: &[Generated]) -> bool {
    let is_helper = method.starts_with("with")
        || method.starts_with('_')
        || ["Close", "close", "getChannel", "getCallOptions", "toString"].contains(&method);
    let is_stub = stub.iter().any(|it| it.name.ends_with("Stub"));
    !is_helper && (is_stub || method.starts_with(char::is_uppercase))
}

fn read_registration(
    machine: &mut Machine<'_>,
    site: Site,
    callee: Site,
    name: &str,
) -> Vec<Finding> {
    let Expr::Call(_, list) = machine.code.expr(site) else { return Vec::new() };
    let &[first, second, ..] = machine.code.facts(site.file).list(list) else { return Vec::new() };
    let (named_by, implementation) = match name {
        "addService" => (site.at(first), second),
        _ if name.starts_with("add_") => (callee, first),
        _ => (callee, second),
    };
    let mut names = generated_names(machine, named_by);
    names.extend(written_names(machine, named_by));
    let Some(service) = proto_service(machine, site.file, &names, SERVERS) else {
        return Vec::new();
    };
    let implementation = machine.receiver(site.at(implementation), &None);
    serve(machine, service, &implementation, site.file)
}

/// The methods that a class, a Go struct's embedded field or a Rust `impl` block implements.
fn read_rpc_server(machine: &mut Machine<'_>, at: DeclRef) -> Vec<Finding> {
    let (facts, decl) = (machine.code.facts(at.file), machine.code.decl(at));
    let lists = facts.symbol(at.decl).into_iter().flat_map(|info| [info.extends, info.implements]);
    let embedded = (decl.kind == DeclKind::Field).then_some(decl.ty);
    let mut names = Vec::new();
    for expr in lists.flat_map(|list| facts.list(list)).copied().chain(embedded) {
        let base = machine.code.ev.annotation(at.file, expr);
        names.extend(names_of_type(machine, at.file, base));
        names.extend(written_names(machine, Site { file: at.file, expr }));
    }
    match (proto_service(machine, at.file, &names, SERVERS), machine.code.class_of(at)) {
        (Some(service), Some(class)) => {
            let instance = machine.some_instance(class, None);
            serve(machine, service, &instance, at.file)
        }
        _ => Vec::new(),
    }
}

/// NestJS's `@GrpcMethod("Service", "Method")`, where both default to the code's own names.
pub(crate) fn read_rpc_method<'a>(
    machine: &mut Machine<'a>,
    applied: &Applied<'a>,
) -> Option<Finding> {
    let (method, file) = (applied.decorated?, applied.site.file);
    let (service, name) =
        (machine.own_slot(applied, Slot::Topic), machine.own_slot(applied, Slot::Method));
    let class = machine.code.container(method);
    let service = service.literal().unwrap_or(machine.code.name_of(class));
    let names = [Generated { name: service.to_owned(), origin: String::new() }];
    let path = proto_service(machine, file, &names, SERVERS)?.method_path(name.literal()?)?;
    rpc_entry(machine, Endpoint::Grpc(path), method)
}

fn serve<'a>(
    machine: &mut Machine<'a>,
    service: &ProtoService,
    implementation: &Value<'a>,
    file: FileId,
) -> Vec<Finding> {
    let (site, mut all) = (Site { file, expr: ExprId::NONE }, Vec::new());
    for method in &service.methods {
        let found = spellings(method).into_iter().find_map(|name| {
            let member = machine.member_near(implementation, &name, site, &None, Space::Call);
            unwrapped(machine, &member).into_iter().find_map(|each| match each {
                Value::Function(closure) if !machine.code.is_generated(closure.function.file) => {
                    Some(closure.function)
                }
                _ => None,
            })
        });
        let Some(function) = found else { continue };
        let endpoints = service.method_path(method).map(Endpoint::Grpc).into_iter();
        for endpoint in endpoints.chain(service.http_endpoints(method)) {
            all.extend(rpc_entry(machine, endpoint, function));
        }
    }
    all
}

fn rpc_entry(machine: &mut Machine<'_>, endpoint: Endpoint, function: DeclRef) -> Option<Finding> {
    let (place, handler) = (machine.code.place_of(function), Some(machine.code.handler(function)?));
    Some(Finding::Entry(EntryPoint {
        place,
        framework: FRAMEWORK.to_owned(),
        endpoint,
        handler,
        bodies: Default::default(),
    }))
}

/// `GetCart`, `getCart` and `get_cart`.
fn spellings(method: &str) -> [String; 4] {
    let (first, rest) = method.split_at_checked(1).unwrap_or((method, ""));
    [
        method.to_owned(),
        first.to_lowercase() + rest,
        first.to_uppercase() + rest,
        method.to_snake_case(),
    ]
}
