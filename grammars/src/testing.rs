//! How each language's tests are run, and what may run in any of them.
//!
//! | key | holds |
//! |---|---|
//! | `everywhere` | names, decorators, bases and registering calls that make a framework run code for every request or test |
//! | `follows_redirects` | what a test writes to make its client follow a redirect |
//! | `files` | globs of the files that a runner takes, without the folder unless they have a `/` |
//!
//! A `[[runner]]` runs in the nearest folder above a test that has one of its `marks`, each a
//! file's name and a text that it must hold; with none, in the root. Of those that fit, the lowest
//! `rank` wins, then the nearest, then the first.
//!
//! | key | holds |
//! |---|---|
//! | `mentions` | a text that the test's own file must hold |
//! | `command` | its words; `{part}` is the nearest folder with one of the files in `parts` |
//! | `selects` | what names a test: its `path`, dotted `module`, `package`, `class` or `function` |
//! | `flag`, `separator` | what stands before each name, or before all of them joined |
//! | `shortens` | whether a folder stands for the tests in it; true by default |
//! | `all` | what selects every test, where no argument does not |

/// The text of a language's table. JavaScript's is TypeScript's, and Kotlin's is Java's.
pub fn table(language: &str) -> &'static str {
    match language {
        "python" => include_str!("../python/tests.toml"),
        "typescript" | "javascript" => include_str!("../typescript/tests.toml"),
        "java" | "kotlin" => include_str!("../java/tests.toml"),
        "go" => include_str!("../go/tests.toml"),
        "rust" => include_str!("../rust/tests.toml"),
        "csharp" => include_str!("../csharp/tests.toml"),
        "php" => include_str!("../php/tests.toml"),
        "ruby" => include_str!("../ruby/tests.toml"),
        _ => "",
    }
}
