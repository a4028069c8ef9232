//! A language is described in its own folders, and shared code asks its `Semantics`.

use std::fs;
use std::path::{Path, PathBuf};

use roadsign::model::Language;

/// The places that may name a language or its files, as the starts of paths below `crates/`.
const HOMES: &[&str] = &[
    "model/src/language.rs",
    "facts/src/languages/",
    "extract/src/classify.rs",
    "link/src/languages/",
    // Build manifests, each of which belongs to one language.
    "link/src/layout/manifests.rs",
    "link/src/layout/paths.rs",
    "topology/src/parts/manifests.rs",
    // The files by which a package manager's folder is known.
    "index/src/tree/ignores.rs",
    // The page of the map is itself written in a language.
    "roadsign/src/map/",
];

const EXTENSIONS: &[&str] =
    &["py", "ts", "tsx", "js", "jsx", "java", "go", "rs", "vue", "svelte", "cs", "kt", "php", "rb"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let below = |path: PathBuf| if path.is_dir() { sources(&path) } else { vec![path] };
    entries.flat_map(below).filter(|path| path.extension().is_some_and(|it| it == "rs")).collect()
}

/// Whether a line of code asks which language something is in.
fn names_a_language(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or(line);
    code.contains("is_script()")
        || Language::ALL.iter().any(|it| code.contains(&format!("Language::{it:?}")))
        || EXTENSIONS.iter().any(|extension| code.contains(&format!(".{extension}\"")))
}

fn is_front_end(path: &str) -> bool {
    let folders = Language::WORDS.iter().chain(&["script"]);
    folders.into_iter().any(|folder| path.starts_with(&format!("extract/src/{folder}/")))
}

#[test]
fn shared_code_names_no_language() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut found = Vec::new();
    for file in sources(crates) {
        let path = file.strip_prefix(crates).unwrap().to_string_lossy().replace('\\', "/");
        let is_test = path.contains("/tests") || !path.contains("/src/");
        if is_test || is_front_end(&path) || HOMES.iter().any(|home| path.starts_with(home)) {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let code = text.lines().zip(1..).take_while(|(line, _)| *line != "mod tests {");
        let named = code.filter(|(line, _)| names_a_language(line));
        found.extend(named.map(|(line, number)| format!("{path}:{number}: {}", line.trim())));
    }
    assert!(found.is_empty(), "add a property to `Semantics` instead:\n{}", found.join("\n"));
}

#[test]
fn a_language_is_noticed_by_its_name_or_its_extension() {
    for line in ["facts.language == Language::Go", "it.is_script()", r#"path.ends_with(".java")"#] {
        assert!(names_a_language(line), "{line}");
    }
    assert!(!names_a_language("facts.semantics().implicit_this // unlike Language::Go"));
}
