//! Values that reach code from outside it: from the environment, settings, or a framework that
//! injects them. The machine asks here where the code itself gives a variable or a field no value.

mod beans;
mod environment;
mod modules;
mod options;
mod pointers;
mod properties;

pub(crate) use beans::{BEANS, injected_bean, spring_expression};
pub(crate) use environment::{expanded, loaded_setting, looked_up};
pub(crate) use modules::{SETTINGS_MODULES, settings_rank, url_patterns};
pub(super) use options::set_by_option;
pub(super) use pointers::filled;
pub(super) use properties::configured;
use roadsign_link::{DeclRef, Injected};

use super::{Entries, Machine, Site, Value};

/// What a framework passes as a parameter that no caller gives.
pub(super) fn injected_parameter<'a>(
    machine: &mut Machine<'a>,
    parameter: DeclRef,
) -> Option<Value<'a>> {
    Some(match machine.code.ev.injected(parameter)? {
        Injected::Call(file, expr) => machine.evaluate(Site { file, expr }, &None),
        Injected::ResultOf(provider) => result_of_provider(machine, provider),
    })
}

/// What a function returns when a framework calls it.
pub(crate) fn result_of_provider<'a>(machine: &mut Machine<'a>, provider: DeclRef) -> Value<'a> {
    let function = machine.declared(provider, &None);
    machine.call(&function, Entries::default(), Site::within(provider.file), &None)
}
