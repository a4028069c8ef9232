//! ASP.NET's `[controller]`, `[action]` and `[area]`, which a path has in the place of names.

use roadsign_link::DeclRef;

use crate::machine::{Machine, Site};

/// `path` with each token replaced, for `method` as `class` has it.
pub(crate) fn replaced(
    machine: &mut Machine<'_>,
    path: &str,
    class: DeclRef,
    method: DeclRef,
) -> String {
    let (controller, action) = (machine.code.name_of(class), machine.code.name_of(method));
    let area = machine.code.lineage(class).into_iter().find_map(|it| marked(machine, it, "Area"));
    let renamed = marked(machine, method, "ActionName");
    let action = renamed.as_deref().unwrap_or(action.strip_suffix("Async").unwrap_or(action));
    let values = [
        ("[controller]", controller.strip_suffix("Controller").unwrap_or(controller)),
        ("[action]", action),
        ("[area]", area.as_deref().unwrap_or_default()),
    ];
    // Any letter case reaches the route, and clients mostly write the lower.
    values.into_iter().fold(path.to_owned(), |path, (token, name)| {
        match path.to_ascii_lowercase().find(token) {
            Some(at) => [&path[..at], &name.to_lowercase(), &path[at + token.len()..]].concat(),
            None => path,
        }
    })
}

/// The string that the attribute `name` of a declaration is given.
fn marked(machine: &mut Machine<'_>, at: DeclRef, name: &str) -> Option<String> {
    let facts = machine.code.facts(at.file);
    let mut marks = facts.list(machine.code.decl(at).decorators).iter();
    let mark = marks.find(|&&it| facts.callee_name(it).is_some_and(|it| facts.text(it) == name))?;
    let expr = *facts.list(facts.expr(*mark).operands().1).first()?;
    machine.evaluate(Site { file: at.file, expr }, &None).literal().map(str::to_owned)
}
