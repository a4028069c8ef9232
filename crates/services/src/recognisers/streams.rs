//! Spring Cloud Stream, which binds a `Consumer`, `Function` or `Supplier` bean by its name.

use roadsign_link::DeclRef;
use roadsign_topology::{Broker, Endpoint, Target};

use crate::finding::{Basis, EntryPoint, Finding, Sender};
use crate::machine::{Machine, Site};

/// The listeners and producers that configuration makes of a bean.
pub(crate) fn read_stream_function(machine: &mut Machine<'_>, bean: DeclRef) -> Vec<Finding> {
    let ty = Site { file: bean.file, expr: machine.code.decl(bean).ty };
    if !matches!(
        machine.code.last_name(ty),
        Some("Consumer" | "Function" | "BiFunction" | "Supplier")
    ) {
        return Vec::new();
    }
    let (place, name) = (machine.code.place_of(bean), machine.code.name_of(bean));
    let [read, written] = ["in", "out"]
        .map(|side| machine.code.stream_destinations(bean.file, &format!("{name}-{side}-0")));
    let (framework, broker, handler) =
        (|| "spring-cloud-stream".to_owned(), Broker::Any, machine.code.handler(bean));
    let listeners = read.into_iter().map(|topic| {
        let endpoint = Endpoint::Listener { broker, topic, pattern: false, job: None };
        Finding::Entry(EntryPoint {
            place,
            framework: framework(),
            endpoint,
            handler,
            bodies: Default::default(),
        })
    });
    let producers = written.into_iter().map(|topic| {
        let target = Target::Message { broker, topic, exchange: None, job: None };
        Finding::Sender(Sender {
            place,
            framework: framework(),
            target,
            basis: Basis::Rule,
            bodies: Default::default(),
        })
    });
    listeners.chain(producers).collect()
}
