//! What Symfony keeps in YAML: routes, the prefixes of imported ones, and who may reach which path.

mod access;
mod routes;

pub(crate) use access::AccessRules;
pub use access::is_public_role;
pub use routes::ConfiguredRoute;
pub(crate) use routes::Routing;

/// Its name in rules and on routes.
const FRAMEWORK: &str = "symfony";

/// The folder of the application that has this file in its `config`, with a slash unless it is the root.
fn application_of(path: &str) -> &str {
    let above = path.rsplit_once("config/").map_or("", |(above, _)| above);
    // Before version 4, `config` was in `app`.
    above.strip_suffix("app/").filter(|it| it.is_empty() || it.ends_with('/')).unwrap_or(above)
}
