//! Environment variables and properties, by name.

use heck::ToSnakeCase;
use roadsign_facts::Expr;
use roadsign_facts::semantics::Settings;
use roadsign_link::{FileId, Value as Resolved};

use super::modules::module_setting;
use crate::code::Code;
use crate::machine::{Hole, Machine, Site, Text, Value};
use crate::rules::Function;
use crate::spelling::is_settings_name;

/// What configuration has under `name`.
pub(crate) fn looked_up<'a>(
    machine: &mut Machine<'a>,
    function: Function,
    name: &Value<'a>,
    site: Site,
) -> Value<'a> {
    let Some(name) = name.literal() else { return name.clone() };
    let found = match function {
        Function::Env => configuration(machine, site, Code::variable, name),
        Function::Property => configuration(machine, site, Code::property, name),
        Function::Setting => module_setting(machine, name),
        Function::Expand => Some(expanded(machine, name).into()),
        Function::Destination => {
            let all = machine.code.stream_destinations(machine.question.home, name);
            let named =
                (!all.is_empty()).then(|| Value::list(all.iter().map(|it| Value::text(it))));
            named.or(Some(Value::text(name)))
        }
        _ => machine
            .code
            .ev
            .module_named(site.file, name)
            .map(|it| Value::Module(Resolved::Module(it))),
    };
    found.unwrap_or_else(|| Value::Unknown(Hole::named(name)))
}

/// A setting of the service that the question is about, or else of the one that reads it.
pub(crate) fn configuration<'a>(
    machine: &mut Machine<'a>,
    site: Site,
    read: fn(&mut Code<'a>, FileId, &str) -> Option<String>,
    name: &str,
) -> Option<Value<'a>> {
    let found = [machine.question.home, site.file]
        .into_iter()
        .find_map(|file| read(&mut machine.code, file, name));
    found.map(|text| Value::text(&text))
}

/// A field of a struct that is loaded from a file or the environment by its
/// name: `cfg.Kafka.Topic` is the key `kafka.topic`, and `cfg.UsersURL` is `USERS_URL`.
pub(crate) fn loaded_setting<'a>(
    machine: &mut Machine<'a>,
    mut object: Site,
    name: &str,
) -> Option<Value<'a>> {
    if machine.code.semantics(object.file).settings != Settings::Structs {
        return None;
    }
    let mut path = vec![name];
    loop {
        let holder = machine.code.last_name(object)?;
        if is_settings_name(holder) {
            break;
        }
        let Expr::Member(outer, _) = machine.code.expr(object) else { return None };
        path.insert(0, holder);
        object = object.at(outer);
    }
    let key = path.iter().map(|part| part.to_snake_case()).collect::<Vec<_>>().join(".");
    configuration(machine, object, Code::property, &key)
}

/// `text` with each `${key:default}` worked out.
pub(crate) fn expanded(machine: &mut Machine<'_>, text: &str) -> Text {
    let expanded = machine.code.with_properties(machine.question.home, text);
    let key = text.split_once("${").and_then(|(_, rest)| rest.split(['}', ':']).next());
    Text::literal(&expanded).naming_holes(key.unwrap_or_default())
}
