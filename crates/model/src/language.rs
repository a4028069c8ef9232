//! The languages that have a front end.

words! {
    /// A language with a front end. Vue and Svelte scripts count as the language they are written in.
    #[non_exhaustive]
    Language {
        Python = "python",
        TypeScript = "typescript",
        JavaScript = "javascript",
        Java = "java",
        Go = "go",
        Rust = "rust",
        CSharp = "csharp",
        Kotlin = "kotlin",
        Php = "php",
        Ruby = "ruby",
    }
}

impl Language {
    /// Whether this is TypeScript or JavaScript, which share a front end and import each other.
    pub const fn is_script(self) -> bool {
        matches!(self, Self::TypeScript | Self::JavaScript)
    }
}
