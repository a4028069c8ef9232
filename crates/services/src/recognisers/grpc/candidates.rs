//! Which calls and types may be gRPC's, going by the names that linking found.

use roadsign_facts::semantics::RpcCode;
use roadsign_facts::{DeclId, DeclKind, Expr, ExprId, FileFacts, Flags, NameKey};
use roadsign_link::{Evaluator, ExternalStep, FileId, Value as Resolved, is_generated_path};

/// Whether a declaration may implement a service, going by the names that it inherits from.
pub(super) fn may_serve(facts: &FileFacts, id: DeclId) -> bool {
    let decl = facts.decl(id);
    let is_server = |expr| {
        let name = facts.last_name(expr).map_or("", |name| facts.text(name));
        let outer = facts.last_name(facts.expr(expr).operands().0[0]).map(|it| facts.text(it));
        // `Cart.CartBase` and `Cart::Service` are nested in what is named after the service.
        ["Servicer", "ImplBase", "Server"].iter().any(|ending| name.ends_with(ending))
            || outer
                .is_some_and(|outer| name == "Service" || name.strip_suffix("Base") == Some(outer))
    };
    let Some(info) = facts.symbol(id) else { return false };
    let mut bases = facts.list(info.extends).iter().chain(facts.list(info.implements));
    match decl.kind {
        // tonic names the trait after the service, and puts it in a module `service_server`.
        DeclKind::Impl => {
            let mut modules = facts.imports.iter().map(|import| facts.text(import.module));
            bases.next().is_some()
                && modules.any(|it| it.ends_with("_server") || it.starts_with("tonic"))
        }
        DeclKind::Field if facts.semantics().embeds() => {
            decl.flags.contains(Flags::IMPLICIT) && is_server(decl.ty)
        }
        DeclKind::Class => bases.any(|&base| is_server(base)),
        _ => false,
    }
}

/// Whether a call may go to a stub, or register an implementation.
pub(super) fn may_call(ev: &mut Evaluator<'_>, file: FileId, call: ExprId) -> bool {
    let facts = ev.shape(file);
    let Expr::Call(callee, _) = facts.expr(call) else { return false };
    let name = facts.last_name(callee).map_or("", |name| facts.text(name));
    if is_registration(name) {
        return true;
    }
    let Expr::Member(receiver, _) = facts.expr(callee) else { return false };
    let is_stub = |name: &str| {
        name.ends_with("Stub") || name.ends_with("Client") || name.ends_with("ClientImpl")
    };
    let value = ev.evaluate(file, receiver).value;
    match value {
        Resolved::External(..) if facts.semantics().rpc_code == RpcCode::Stubs => {
            ev.simple_name(value).is_some_and(|it| it.ends_with("Stub"))
        }
        Resolved::External(..) if ev.simple_name(value).is_some_and(is_stub) => true,
        Resolved::External(..)
            if matches!(ev.external_root(value), Some("global" | "java" | "std" | "builtin")) =>
        {
            false
        }
        Resolved::External(..) => {
            let steps = ev.external_steps(value).unwrap_or_default();
            let is_grpc = |name: &str| name.contains("grpc") || name.contains("Grpc");
            steps.iter().any(|step| matches!(step, ExternalStep::Name(name) if is_grpc(name)))
 || steps.windows(2).any(|pair| matches!(pair, [ExternalStep::Name(module), ExternalStep::Name(_)] if module.ends_with("_client")))
        }
        Resolved::Instance(class, _) => {
            let (path, declared) = (&ev.layout().file(class.file).path, ev.shape(class.file));
            (declared.generated || is_generated_path(path)) && is_stub(declared.name(class.decl))
                || is_loaded_here(facts, receiver)
        }
        Resolved::Unknown => {
            let name = match facts.expr(receiver) {
                Expr::Call(maker, _) | Expr::New(maker, _) => facts.last_name(maker),
                _ => facts.last_name(receiver),
            };
            let name = name.map_or("", |name| facts.text(name));
            is_stub(name)
                || ["stub", "client"].iter().any(|it| name.ends_with(it))
                || is_loaded_here(facts, receiver)
                || imports_tonic_client(facts)
        }
        _ => false,
    }
}

/// Whether `receiver` may be a field that NestJS's `getService` fills.
fn is_loaded_here(facts: &FileFacts, receiver: ExprId) -> bool {
    matches!(facts.expr(receiver), Expr::Member(..))
        && facts.imports.iter().any(|import| facts.text(import.module) == "@nestjs/microservices")
        && facts.texts.contains(NameKey::of("getService"))
}

/// tonic's code is generated at build time into a module that the repository declares.
fn imports_tonic_client(facts: &FileFacts) -> bool {
    facts.semantics().rpc_code == RpcCode::Modules
        && facts.imports.iter().any(|import| facts.text(import.module).ends_with("_client"))
}

pub(super) fn is_registration(name: &str) -> bool {
    name.ends_with("Servicer_to_server")
        || name.starts_with("Register") && name.ends_with("Server")
        || name == "addService"
}
