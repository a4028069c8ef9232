//! A form with no `action`, which is sent to the route of the file that it stands in.

use roadsign_facts::Expr;
use roadsign_link::FileId;
use roadsign_topology::route_template;

use crate::explore::requests::http_target;
use crate::finding::{Basis, Finding, Sender};
use crate::machine::{Machine, Site, Text};
use crate::rules::conventions::FileRouting;
use crate::spelling::verb_named;

/// The requests of the forms in `file`, whose route has `path`.
pub(super) fn own_forms(
    machine: &mut Machine<'_>,
    file: FileId,
    routing: &FileRouting,
    path: &str,
) -> Vec<Finding> {
    let (facts, url) = (machine.code.facts(file), Text::literal(&route_template(path)));
    let request = |(expr, call)| {
        let Expr::Call(callee, arguments) = call else { return None };
        let name = facts.text(facts.last_name(callee)?);
        routing.own_forms.iter().find(|it| *it == name)?;
        let options = facts.expr(*facts.list(arguments).last()?).operands().1;
        let verb = verb_named(facts.string(facts.named(options, "method")?)?)?;
        facts.named(options, "action").is_none().then(|| Sender {
            place: machine.code.place(Site { file, expr }),
            framework: routing.framework.clone(),
            target: http_target(verb, &url, false),
            basis: Basis::Inherited,
            bodies: Default::default(),
        })
    };
    facts.all_exprs().filter_map(request).map(Finding::Sender).collect()
}
