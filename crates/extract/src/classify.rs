//! Decides from a file's path how it is indexed, and from its text whether it is minified.

use roadsign_model::Language;

use crate::python::template::is_template;
use crate::script::is_angular_template;
use crate::script::operations::has_operations;

/// How a file is indexed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileClass {
    /// Source code with a front end.
    Source(Dialect),
    /// Text that has code in it, if [`Dialect::is_written_in`] says so: a template, a notebook
    /// or GraphQL.
    Mixed(Dialect),
    /// A manifest or configuration file.
    Config,
    /// Anything else that is worth searching, if it turns out to be text.
    Text,
    /// Translations, lock files, bulk data and media: found by path only.
    PathOnly,
}

/// A kind of source file. Facts depend on it and on the file's bytes alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// Python, stubs included.
    Python,
    /// TypeScript without JSX.
    TypeScript,
    /// TypeScript with JSX.
    Tsx,
    /// JavaScript, with or without JSX.
    JavaScript,
    /// A Vue component.
    Vue,
    /// A Svelte component.
    Svelte,
    /// A Jupyter notebook.
    Notebook,
    /// HTML, which may be Angular's template, or Django's or Jinja's.
    Html,
    /// A file among templates, which may be Django's or Jinja's.
    Template,
    /// GraphQL, which may have a client's operations.
    Graphql,
    /// Java.
    Java,
    /// Go.
    Go,
    /// Rust.
    Rust,
    /// C#.
    CSharp,
    /// Kotlin.
    Kotlin,
    /// PHP.
    Php,
    /// A Blade template.
    Blade,
    /// Ruby.
    Ruby,
    /// An ERB template.
    Erb,
}

impl Dialect {
    /// Its language. A component's own facts say whether it is really TypeScript.
    pub const fn language(self) -> Language {
        match self {
            Self::Python | Self::Notebook | Self::Template => Language::Python,
            Self::TypeScript | Self::Tsx | Self::Html => Language::TypeScript,
            Self::JavaScript | Self::Vue | Self::Svelte | Self::Graphql => Language::JavaScript,
            Self::Java => Language::Java,
            Self::Go => Language::Go,
            Self::Rust => Language::Rust,
            Self::CSharp => Language::CSharp,
            Self::Kotlin => Language::Kotlin,
            Self::Php | Self::Blade => Language::Php,
            Self::Ruby | Self::Erb => Language::Ruby,
        }
    }

    /// Whether it is text with code in it, and so stays text whichever language's values it reads.
    pub const fn is_template(self) -> bool {
        matches!(self, Self::Html | Self::Template | Self::Blade | Self::Erb)
    }

    /// Whether a file of the class [`FileClass::Mixed`] has any code.
    pub fn is_written_in(self, text: &str) -> bool {
        match self {
            Self::Html => text.contains("{{") || text.contains("{%") || is_angular_template(text),
            Self::Template => is_template(text) || is_angular_template(text),
            Self::Graphql => has_operations(text),
            _ => true,
        }
    }

    fn mixed(folder: &str, extension: &str) -> Option<Self> {
        let is_template = || folder.split('/').any(|part| matches!(part, "templates" | "jinja2"));
        Some(match extension {
            "erb" => Self::Erb,
            "ipynb" => Self::Notebook,
            "graphql" | "gql" => Self::Graphql,
            "jinja" | "jinja2" | "j2" | "djhtml" => Self::Template,
            "html" | "htm" | "txt" | "xml" | "json" if is_template() => Self::Template,
            "html" => Self::Html,
            _ => return None,
        })
    }

    fn of(extension: &str) -> Option<Self> {
        Some(match extension {
            "py" | "pyi" | "pyw" => Self::Python,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "vue" => Self::Vue,
            "svelte" => Self::Svelte,
            "java" => Self::Java,
            "go" => Self::Go,
            "rs" => Self::Rust,
            "cs" => Self::CSharp,
            "kt" => Self::Kotlin,
            "php" => Self::Php,
            "rb" | "rake" | "ru" | "jbuilder" => Self::Ruby,
            _ => return None,
        })
    }
}

const LOCK_FILES: &[&str] = &[
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "packages.lock.json",
    "go.sum",
    "go.work.sum",
];

const BULK_EXTENSIONS: &[&str] = &[
    "arb", "csv", "geojson", "har", "jsonl", "lock", "lockb", "lockfile", "log", "map", "ndjson",
    "po", "pot", "snap", "svg", "tsv", "xlf", "xliff",
];

/// Pictures, fonts, recordings, archives and compiled libraries.
const MEDIA_EXTENSIONS: &[&str] = &[
    "7z", "avif", "bmp", "cbr", "cbz", "dll", "dylib", "eot", "epub", "exe", "gif", "gz", "icns",
    "ico", "jar", "jpeg", "jpg", "mo", "mp3", "mp4", "ogg", "otf", "pdf", "png", "rar", "so",
    "tar", "tgz", "tif", "tiff", "ttf", "wasm", "wav", "webm", "webp", "woff", "woff2", "zip",
];

const TRANSLATION_FOLDERS: &[&str] =
    &["i18n", "l10n", "lang", "langs", "locale", "locales", "translations"];

const TRANSLATION_EXTENSIONS: &[&str] =
    &["ftl", "json", "json5", "properties", "strings", "toml", "xml", "yaml", "yml"];

/// How the file at `path`, which is relative and has forward slashes, is indexed.
pub fn classify(path: &str) -> FileClass {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if name.ends_with(".blade.php") {
        FileClass::Mixed(Dialect::Blade)
    } else if let Some(dialect) = Dialect::of(extension) {
        FileClass::Source(dialect)
    } else if LOCK_FILES.contains(&name)
        || BULK_EXTENSIONS.contains(&extension)
        || MEDIA_EXTENSIONS.contains(&extension)
        || is_translation(folder, name, extension)
    {
        FileClass::PathOnly
    } else if crate::config::is_config(path) {
        FileClass::Config
    } else {
        Dialect::mixed(folder, extension).map_or(FileClass::Text, FileClass::Mixed)
    }
}

/// Whether linking may need the file, so that it has to be read first.
pub fn may_shape_the_graph(path: &str) -> bool {
    match classify(path) {
        FileClass::Source(_) | FileClass::Mixed(_) | FileClass::Config => true,
        FileClass::Text => [".json", ".sql", ".prisma", ".xml"].iter().any(|it| path.ends_with(it)),
        FileClass::PathOnly => false,
    }
}

/// A translation lies in a folder for translations, and it or a folder below names a locale.
/// The second test keeps the manifest of a package that is called `i18n`.
fn is_translation(folder: &str, name: &str, extension: &str) -> bool {
    if !TRANSLATION_EXTENSIONS.contains(&extension) {
        return false;
    }
    let mut below = folder.split('/').skip_while(|part| !TRANSLATION_FOLDERS.contains(part));
    let stem = &name[..name.len().saturating_sub(extension.len() + 1)];
    let suffix = stem.split_once(['_', '.']).map_or("", |(_, suffix)| suffix);
    below.next().is_some() && below.chain([stem, suffix]).any(is_locale)
}

/// Whether `name` is like `de`, `pt-BR`, `zh_Hans` or `es-419`.
fn is_locale(name: &str) -> bool {
    let (language, region) = name.split_once(['-', '_']).unwrap_or((name, ""));
    matches!(language.len(), 2 | 3)
        && language.bytes().all(|byte| byte.is_ascii_lowercase())
        && !matches!(language, "src" | "lib" | "pom" | "app")
        && region.len() <= 7
}

/// The length from which a line counts as long.
const LONG_LINE: usize = 1000;

/// More packed code than a person writes. A bundle may have as much again in styles and text.
const BUNDLE: usize = 256 << 10;

/// Whether source is a minifier's output: by its name, or because much of it stands on long lines
/// that are dense with statements. One long table or embedded image does not make it so.
pub fn is_minified(path: &str, text: &str) -> bool {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    if stem.ends_with(".min") && !text.is_empty() {
        return true;
    }
    let bytes = text.as_bytes();
    let mut start = 0;
    let mut packed = 0;
    for end in memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]) {
        let line = &bytes[start..end];
        if line.len() >= LONG_LINE && is_packed_code(line) {
            packed += line.len();
        }
        start = end + 1;
    }
    packed * 2 > bytes.len() || packed > BUNDLE
}

/// Whether a line has a call or a statement in every 100 bytes.
fn is_packed_code(line: &[u8]) -> bool {
    memchr::memchr2_iter(b';', b'(', line).count() * 100 > line.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_classified() {
        for (path, class) in [
            ("a/b.py", FileClass::Source(Dialect::Python)),
            ("locales/en/index.ts", FileClass::Source(Dialect::TypeScript)),
            ("App.svelte", FileClass::Source(Dialect::Svelte)),
            ("shop/templates/mail/body.txt", FileClass::Mixed(Dialect::Template)),
            ("chart/templates/service.yaml", FileClass::Config),
            ("app/kiln.component.html", FileClass::Mixed(Dialect::Html)),
            ("web/package.json", FileClass::Config),
            ("packages/i18n/package.json", FileClass::Config),
            ("packages/i18n/src/locales/pt-BR/common.json", FileClass::PathOnly),
            ("hue/translations/de.json", FileClass::PathOnly),
            ("i18n/messages_de.properties", FileClass::PathOnly),
            ("pnpm-lock.yaml", FileClass::PathOnly),
            ("Cargo.lock", FileClass::PathOnly),
            ("public/logo.png", FileClass::PathOnly),
            ("README.md", FileClass::Text),
            ("py", FileClass::Text),
        ] {
            assert_eq!(classify(path), class, "{path}");
        }
    }

    #[test]
    fn packed_code_is_minified_and_a_long_string_is_not() {
        assert!(is_minified("a.js", &"function a(b){return b+1};".repeat(100)));
        assert!(is_minified("lib.min.js", "a()"));
        assert!(!is_minified("a.js", &format!("export const LOGO = '{}';", "QUJD".repeat(900))));
        assert!(!is_minified("a.js", &"call();\n".repeat(900)));
    }
}
