//! What the evaluator knows of each language's standard library.
//!
//! A `[[shape]]` gives the members of some types. `parameters` are the letters that stand for the
//! types' arguments; any other capital letter is inferred from a call's arguments. A few members
//! stand for syntax: `for` (a loop's element), `key`, `[]`, `await`, `?` and `()`. The member `.` is
//! where all others are looked for. With `packages`, only those packages' types are meant.
//!
//! A `[[hook]]` names methods of the project's classes that a library runs, and `[options]` the keys
//! under which an object of options holds members.

/// Python's table.
pub const PYTHON: &str = include_str!("../python/library.toml");
/// The table of TypeScript and JavaScript.
pub const TYPESCRIPT: &str = include_str!("../typescript/library.toml");
/// Java's table.
pub const JAVA: &str = include_str!("../java/library.toml");
/// Go's table.
pub const GO: &str = include_str!("../go/library.toml");
/// Rust's table.
pub const RUST: &str = include_str!("../rust/library.toml");
/// C#'s table.
pub const CSHARP: &str = include_str!("../csharp/library.toml");
/// What Kotlin adds to Java's table. A function type's first parameter `Receiver<T>` is its receiver.
pub const KOTLIN: &str = include_str!("../kotlin/library.toml");
/// PHP's table.
pub const PHP: &str = include_str!("../php/library.toml");
/// Ruby's table.
pub const RUBY: &str = include_str!("../ruby/library.toml");
