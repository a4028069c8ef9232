//! What lies outside a repository and still bears on it.
//!
//! | key | holds |
//! |---|---|
//! | `hooks` | names that the language or a common library calls by convention, and bases whose subtypes it finds; `*` ends a prefix |
//! | `inert` | decorators and annotations that do not hand a declaration to a framework |
//! | `objects` | globals that are always the runtime's own |
//! | `concrete` | modules whose results are of their own types, and never hand back a project's value |
//! | `pure` | more of those, which only compute, so that no call of theirs is an effect |
//! | `libraries` | the modules of web, RPC and messaging libraries, which are reported until they have a rule |

/// Those of the `libraries` that can serve HTTP routes, with white space between them. While one
/// has no rule, a service that uses it may have routes that the index lacks.
pub const WEB_FRAMEWORKS: &str = include_str!("../web_frameworks.txt");

/// The text of a language's table. JavaScript's is TypeScript's.
pub fn table(language: &str) -> &'static str {
    match language {
        "python" => include_str!("../python/outside.toml"),
        "typescript" | "javascript" => include_str!("../typescript/outside.toml"),
        "java" => include_str!("../java/outside.toml"),
        "go" => include_str!("../go/outside.toml"),
        "rust" => include_str!("../rust/outside.toml"),
        "csharp" => include_str!("../csharp/outside.toml"),
        "kotlin" => include_str!("../kotlin/outside.toml"),
        "php" => include_str!("../php/outside.toml"),
        "ruby" => include_str!("../ruby/outside.toml"),
        _ => "",
    }
}
