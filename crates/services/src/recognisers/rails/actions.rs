//! The controller and the method that a route leads to, and the filters that run before it.

use heck::ToUpperCamelCase;
use roadsign_facts::Expr;
use roadsign_link::{DeclRef, Space};
use roadsign_topology::route_template;

use super::statement::Statement;
use super::{Drawing, Scope};
use crate::assemble::below;
use crate::explore::bodies;
use crate::finding::{Finding, Front, Route};

/// How many optional parts of one path are spelled out.
const MOST_OPTIONAL_PARTS: usize = 3;

const BASIC_AUTHENTICATION: &str = "http_basic_authenticate_with";

impl Drawing<'_, '_> {
    /// Adds the route to `target`, which is `controller#action` or an action alone.
    pub(super) fn route(
        &mut self,
        call: &Statement<'_>,
        scope: &Scope,
        verbs: &[&str],
        path: &str,
        target: Option<&str>,
    ) {
        let found = target.and_then(|target| self.target(call, scope, target));
        let handler = found.and_then(|(class, action)| {
            let method = self.method(class, action);
            self.machine.code.handler(method.unwrap_or(class))
        });
        let own = found
            .map(|(class, action)| [scope.guards.clone(), self.filters(class, action)].concat());
        let (place, front) =
            (self.machine.code.place(call.site), Front { own, ..Front::default() });
        let bodies = bodies::of_route(&mut self.machine.code, call.site, handler, &[]);
        for path in spellings(&path.replace("(.:format)", ""), MOST_OPTIONAL_PARTS) {
            self.findings.extend(verbs.iter().map(|verb| {
                let route = Route::whole(
                    place,
                    super::RAILS,
                    verb,
                    route_template(&below("/", &path)),
                    handler,
                );
                let (front, bodies) = (front.clone(), bodies.clone());
                Finding::Route(Route { takes_format: true, front, bodies, ..route })
            }));
        }
    }

    /// Whether the scope's controller is known, and has neither a method nor a template for `action`.
    pub(super) fn lacks(&mut self, call: &Statement<'_>, scope: &Scope, action: &str) -> bool {
        self.target(call, scope, action)
            .is_some_and(|(class, _)| self.method(class, action).is_none())
            && !self.has_template(scope, action)
    }

    fn has_template(&mut self, scope: &Scope, action: &str) -> bool {
        let folder = below(&scope.module, scope.controller.as_deref().unwrap_or_default());
        let start = format!("views/{}/{action}.", folder.trim_matches('/'));
        let code = &mut self.machine.code;
        code.files_named(&format!("{action}.html")).iter().any(|&it| code.path(it).contains(&start))
    }

    fn target<'t>(
        &mut self,
        call: &Statement<'_>,
        scope: &Scope,
        target: &'t str,
    ) -> Option<(DeclRef, &'t str)> {
        let (controller, action) = match target.split_once('#') {
            Some(both) => both,
            // With no controller, the namespace names one.
            None => {
                (call.option("controller").or(scope.controller.as_deref()).unwrap_or(""), target)
            }
        };
        let path =
            controller.strip_prefix('/').map_or(below(&scope.module, controller), str::to_owned);
        // Inflections may make an acronym of any part, and `api` is the one that often is.
        let names: Vec<_> = path.split_terminator('/').map(str::to_upper_camel_case).collect();
        let whole = format!("{}Controller", names.join("."));
        let spellings = [whole.clone(), whole.replace("Api", "API").replace("Oauth", "OAuth")];
        let class = spellings
            .iter()
            .find_map(|it| self.machine.code.ev.published_as(call.site.file, it))?;
        Some((class, action))
    }

    fn method(&mut self, class: DeclRef, action: &str) -> Option<DeclRef> {
        let code = &mut self.machine.code;
        code.lineage(class)
            .into_iter()
            .find_map(|it| code.own_members(it, action, Space::Call).pop())
    }

    /// What runs before `action`, a base's first.
    fn filters(&mut self, class: DeclRef, action: &str) -> Vec<String> {
        let mut names = Vec::new();
        for each in self.machine.code.lineage(class).into_iter().rev() {
            let facts = self.machine.code.ev.items(each.file);
            let is_filter = |&expr: &_| {
                matches!(facts.expr(expr), Expr::Call(..))
                    && facts.owner(expr) == each.decl
                    && facts.callee_name(expr).is_some_and(|it| {
                        facts.text(it).ends_with("before_action")
                            || facts.text(it) == BASIC_AUTHENTICATION
                            || facts.text(it).starts_with("allow_unauthenticated")
                    })
            };
            for expr in facts.exprs_in(each.decl).filter(is_filter) {
                let filter =
                    Statement::read(self.machine, crate::code::Site { file: each.file, expr });
                match filter.name {
                    _ if !filter.covers(action) => {}
                    // Rails's generated authentication skips its filter through this.
                    "allow_unauthenticated_access" => {
                        names.retain(|it| it != "require_authentication")
                    }
                    "skip_before_action" => names.retain(|it| !filter.words.contains(it)),
                    BASIC_AUTHENTICATION => names.push(filter.name.to_owned()),
                    _ if filter.words.is_empty() => names.push("(inline)".to_owned()),
                    _ => names.extend(filter.words),
                }
            }
        }
        names
    }
}

/// `path` with and without each part that it has in brackets.
fn spellings(path: &str, depth: usize) -> Vec<String> {
    let innermost = path.find(')').and_then(|close| Some((path[..close].rfind('(')?, close)));
    let Some((open, close)) = innermost.filter(|_| depth > 0) else { return vec![path.to_owned()] };
    let (before, inside, after) = (&path[..open], &path[open + 1..close], &path[close + 1..]);
    let mut all: Vec<_> = ["", inside]
        .into_iter()
        .flat_map(|it| spellings(&[before, it, after].concat(), depth - 1))
        .collect();
    all.sort_unstable();
    all.dedup();
    all.iter().map(|it| it.replace("//", "/")).collect()
}
