//! `resources` and `resource`: the standard actions, and the paths that their blocks build on.

use super::statement::Statement;
use super::{Drawing, Scope};
use crate::assemble::below;
use crate::spelling::verb_named;

#[derive(Clone)]
pub(super) struct Resource {
    pub collection: String,
    pub member: String,
}

impl Drawing<'_, '_> {
    pub(super) fn resources(&mut self, call: &Statement<'_>, scope: &Scope) {
        let is_single = call.name == "resource";
        let (parameter, is_shallow) = (
            call.option("param").unwrap_or("id"),
            scope.is_shallow || call.option("shallow") == Some("true"),
        );
        for name in &call.words {
            let segment = call.option("path").unwrap_or(name);
            let collection = below(&scope.path, segment);
            let items =
                if is_shallow { below(&scope.shallow_path, segment) } else { collection.clone() };
            let [member, nested] = match is_single {
                true => [collection.clone(), collection.clone()],
                false => {
                    [format!(":{parameter}"), format!(":{}_{parameter}", cruet::to_singular(name))]
                        .map(|it| below(&items, &it))
                }
            };
            let controller = match cruet::to_plural(name) {
                // Rails leaves far fewer words as they are.
                same if is_single && same == *name && !name.ends_with('s') => same + "s",
                plural if is_single => plural,
                _ => name.clone(),
            };
            let inner = Scope {
                path: nested,
                is_shallow,
                module: below(&scope.module, call.option("module").unwrap_or_default()),
                controller: Some(call.option("controller").map_or(controller, str::to_owned)),
                resource: Some(Resource { collection, member }),
                ..scope.clone()
            };
            self.block(call.block, &inner);
            self.use_concerns(call.list("concerns"), &inner);
            self.standard_actions(call, &inner);
        }
    }

    fn standard_actions(&mut self, call: &Statement<'_>, scope: &Scope) {
        let table = &self.machine.code.rules(call.site.file).conventions.resources;
        for action in table.actions.iter().filter(|it| call.covers(&it.method)) {
            let start = scope.path_on(if action.item { "member" } else { "collection" });
            let is_absent = call.name == "resource" && action.method == "index"
                || !call.has("only") && self.lacks(call, scope, &action.method);
            if let Some(verb) = verb_named(&action.verb).filter(|_| !is_absent) {
                self.route(
                    call,
                    scope,
                    &[verb],
                    &below(&start, &action.suffix),
                    Some(&action.method),
                );
            }
        }
    }
}
