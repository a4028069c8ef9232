//! Clients that are proxies, whose members spell out what is called: tRPC's
//! `api.notes.list.useQuery()`, and ts-rest's `client.notes.list()`.

use roadsign_facts::{Expr, ExprId};
use roadsign_link::{Evaluator, ExternalStep, FileId};
use roadsign_model::Protocol;
use roadsign_topology::Target;

use super::Recogniser;
use crate::explore::operations::read_contract_call;
use crate::finding::{Basis, Finding, Sender};
use crate::machine::Machine;
use crate::rules::conventions::ProxyClient;
use crate::summary::{Scan, Spot};

pub(super) struct Procedures;

/// The names that lead from a client to the procedure which `call` calls.
fn procedure_at<'a, 'c>(
    ev: &mut Evaluator<'a>,
    file: FileId,
    call: ExprId,
    clients: &'c [ProxyClient],
) -> Option<(&'c ProxyClient, Vec<&'a str>)> {
    let called = ev.callee(file, call).meaning?.value;
    let package = ev.external_root(called)?;
    let client =
        clients.iter().find(|it| it.packages.iter().any(|each| package.starts_with(each)))?;
    let steps = ev.external_steps(called)?;
    let name = |step: &ExternalStep<'a>| match *step {
        ExternalStep::Name(name) => Some(name),
        ExternalStep::Call => None,
    };
    let last_call = steps.iter().rposition(|step| name(step).is_none())?;
    let mut names: Vec<_> = steps[last_call..].iter().filter_map(name).collect();
    let is_listed = |list: &[String], name: &str| list.iter().any(|it| it == name);
    // What a procedure returns is no client, so the last call must be one that makes a client.
    let mut made = steps[1..last_call].iter().filter_map(name);
    made.clone().next_back().filter(|it| is_listed(&client.makers, it))?;
    if names.len() > 1 && is_listed(&client.verbs, names[names.len() - 1]) {
        names.pop();
    } else if !made.any(|it| is_listed(&client.direct, it)) {
        return None;
    }
    // These lead to the same procedures.
    if names.len() > 1 && is_listed(&client.skipped, names[0]) {
        names.remove(0);
    }
    (!names.is_empty() && !is_listed(&client.makers, names[names.len() - 1]))
        .then_some((client, names))
}

impl Recogniser for Procedures {
    fn notice(&self, scan: &mut Scan<'_, '_>) {
        let (facts, clients) = (scan.facts, &scan.rules.conventions.proxy_clients);
        for (id, expr) in facts.all_exprs().filter(|_| !clients.is_empty()) {
            if matches!(expr, Expr::Call(callee, _) if matches!(facts.expr(callee), Expr::Member(..)))
                && procedure_at(scan.ev, scan.file, id, clients).is_some()
            {
                scan.note(Spot::Expression(id));
            }
        }
    }

    fn read(&self, machine: &mut Machine<'_>, file: FileId, spot: Spot) -> Vec<Finding> {
        let Some(site) = spot.site(file) else { return Vec::new() };
        machine.code.visit(site);
        let clients = &machine.code.rules(file).conventions.proxy_clients;
        let Some((client, names)) = procedure_at(&mut machine.code.ev, file, site.expr, clients)
        else {
            return Vec::new();
        };
        let targets = match client.has_contract {
            true => read_contract_call(machine, site, &names),
            false => vec![Target::Operation { protocol: Protocol::Rpc, name: names.join(".") }],
        };
        let place = machine.code.place(site);
        let sender = |target| Sender {
            place,
            framework: client.framework.clone(),
            target,
            basis: Basis::Rule,
            bodies: Default::default(),
        };
        targets.into_iter().map(sender).map(Finding::Sender).collect()
    }
}
