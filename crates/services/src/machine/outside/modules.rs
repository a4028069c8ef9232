//! The modules that frameworks load by name: those of settings, and those of URL patterns.

use roadsign_facts::{DeclId, DeclKind, NameKey};
use roadsign_link::{DeclRef, Space, is_test_path};

use crate::machine::outside::environment::looked_up;
use crate::machine::{Machine, Site, Value};
use crate::rules::Function;
use crate::rules::conventions::Conventions;

/// The key under which settings modules are offered.
pub(crate) const SETTINGS_MODULES: NameKey = NameKey::of("settings modules");

/// How general the settings module at `path` is, if it is one. The most general has 0.
pub(crate) fn settings_rank(conventions: &Conventions, path: &str) -> Option<usize> {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let fits = |pattern: &String| {
        let mut parts = stem.rsplit('/');
        pattern
            .rsplit('/')
            .all(|wanted| parts.next().is_some_and(|it| wanted == "*" || it == wanted))
    };
    conventions.settings_modules.iter().position(|patterns| patterns.iter().any(fits))
}

/// A constant of one of the service's settings modules, or of a class there, as Flask has it.
pub(crate) fn module_setting<'a>(machine: &mut Machine<'a>, name: &str) -> Option<Value<'a>> {
    let mut modules: Vec<_> =
        machine.code.offered(SETTINGS_MODULES).iter().map(|it| it.0).collect();
    modules.retain(|&file| machine.is_at_home(file));
    modules.sort_by_cached_key(|&file| {
        let path = machine.code.path(file);
        (settings_rank(&machine.code.rules(file).conventions, path), is_test_path(path))
    });
    let declared = modules.into_iter().find_map(|file| {
        machine.code.top_level(file, name).or_else(|| {
            let classes = machine.code.ev.items(file).inner_decls(DeclId::MODULE, DeclKind::Class);
            let mut classes = classes.into_iter().map(|decl| DeclRef { file, decl });
            classes.find_map(|it| machine.code.own_members(it, name, Space::Value).pop())
        })
    })?;
    Some(machine.assigned_to(declared, &None))
}

/// The patterns of a URL module, given by name or as itself, of a list, or of `(either, name)`.
pub(crate) fn url_patterns<'a>(
    machine: &mut Machine<'a>,
    given: &Value<'a>,
    site: Site,
) -> Value<'a> {
    match given {
        Value::Text(_) => {
            let module = looked_up(machine, Function::Module, given, site);
            if matches!(module, Value::Module(_)) {
                url_patterns(machine, &module, site)
            } else {
                module
            }
        }
        Value::Module(_) => machine.member(given, "urlpatterns"),
        Value::List(items)
            if items.len() == 2 && machine.position(items, 1).literal().is_some() =>
        {
            let first = machine.position(items, 0);
            machine.step(|machine| url_patterns(machine, &first, site))
        }
        _ => given.clone(),
    }
}
