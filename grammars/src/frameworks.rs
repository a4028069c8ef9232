//! The rules that recognise each framework. `docs/frameworks.md` describes their form.

macro_rules! rule_files {
    ($language:literal $(, $more:literal)*) => {
        &[
            include_str!(concat!("../", $language, "/language.toml")),
            include_str!(concat!("../", $language, "/routes.toml")),
            include_str!(concat!("../", $language, "/clients.toml")),
            include_str!(concat!("../", $language, "/messages.toml")),
            include_str!(concat!("../", $language, "/guards.toml")),
            $(include_str!(concat!("../", $language, "/", $more, ".toml")),)*
        ]
    };
}

/// The text of each rule file of a language. JavaScript's are TypeScript's, and Kotlin's are among Java's.
pub fn rule_files(language: &str) -> &'static [&'static str] {
    match language {
        "python" => rule_files!("python", "events", "operations"),
        "typescript" | "javascript" => rule_files!("typescript", "events", "operations"),
        "java" => rule_files!("java", "events", "operations", "../kotlin/rules"),
        "go" => rule_files!("go", "operations"),
        "rust" => rule_files!("rust"),
        "csharp" => rule_files!("csharp", "events"),
        "php" => rule_files!("php", "events"),
        "ruby" => rule_files!("ruby", "events"),
        _ => &[],
    }
}

/// The tables of what a language's frameworks do by convention, such as routing by files.
pub fn conventions(language: &str) -> &'static str {
    match language {
        "python" => include_str!("../python/conventions.toml"),
        "typescript" | "javascript" => include_str!("../typescript/conventions.toml"),
        "java" => include_str!("../java/conventions.toml"),
        "go" => include_str!("../go/conventions.toml"),
        "rust" => include_str!("../rust/conventions.toml"),
        "csharp" => include_str!("../csharp/conventions.toml"),
        "php" => include_str!("../php/conventions.toml"),
        "ruby" => include_str!("../ruby/conventions.toml"),
        _ => "",
    }
}

/// The tables of a language's ORMs, and of its ways to read a setting.
pub fn data(language: &str) -> &'static str {
    match language {
        "python" => include_str!("../python/data.toml"),
        "typescript" | "javascript" => include_str!("../typescript/data.toml"),
        "java" => include_str!("../java/data.toml"),
        "go" => include_str!("../go/data.toml"),
        "rust" => include_str!("../rust/data.toml"),
        "csharp" => include_str!("../csharp/data.toml"),
        "php" => include_str!("../php/data.toml"),
        "ruby" => include_str!("../ruby/data.toml"),
        _ => "",
    }
}
