//! What a file's path says of it: test code, or code that a tool wrote.

const TEST_FOLDERS: &[&str] =
    &["test", "tests", "__tests__", "__test__", "__mocks__", "e2e", "cypress", "testdata"];
const TEST_ROOTS: &[&str] = &["src/it/java/", "spec/support/", "spec/factories/"];
const TEST_ENDINGS: &[&str] = &[".test", ".spec", ".cy", "-spec", "_spec", "_test", "_tests"];
const TEST_STEMS: &[&str] =
    &["test", "tests", "conftest", "locustfile", "spec_helper", "rails_helper"];
const GENERATED_FOLDERS: &[&str] = &["generated", "__generated__", "generated-sources"];
const GENERATED_ENDINGS: &[&str] = &[
    ".gen",
    ".generated",
    "_gen",
    "_generated",
    ".pb",
    ".pb.gw",
    "_pb",
    "_pb2",
    "_pb2_grpc",
    ".g",
    ".Designer",
];

fn folders_and_stem(path: &str) -> (impl Iterator<Item = &str>, &str) {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    (folder.split('/'), name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

/// Whether the file is test code, by the conventions of the usual test runners.
pub fn is_test_path(path: &str) -> bool {
    let (mut folders, stem) = folders_and_stem(path);
    // Below Maven's `src/main`, folders are packages and may have any name.
    !path.contains("src/main/") && folders.any(is_test_folder)
        || path.split("src/").skip(1).any(|below| below.split_once('/').is_some_and(is_test_set))
        || TEST_ROOTS.iter().any(|root| path.contains(root))
        || stem.starts_with("test_")
        || TEST_STEMS.contains(&stem)
        || TEST_ENDINGS.iter().any(|ending| stem.ends_with(ending))
}

/// A runner's own folder, or a .NET project such as `Shop.UnitTests`.
fn is_test_folder(folder: &str) -> bool {
    TEST_FOLDERS.contains(&folder)
        || folder.split('.').any(|part| part.ends_with("Tests"))
        || folder.split('.').skip(1).any(|part| part == "Test")
}

/// Whether a folder of `src` is one of Gradle's test sets, such as `commonTest/kotlin`.
fn is_test_set((set, below): (&str, &str)) -> bool {
    set.ends_with("Test") && (below.starts_with("java/") || below.starts_with("kotlin/"))
}

/// Whether the file's name or folder says that a tool wrote it.
pub fn is_generated_path(path: &str) -> bool {
    let (mut folders, stem) = folders_and_stem(path);
    folders.any(|folder| GENERATED_FOLDERS.contains(&folder))
        || GENERATED_ENDINGS.iter().any(|ending| stem.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_known_by_folder_or_name() {
        for path in ["a/tests/x.py", "test_x.py", "x.spec.ts", "x_test.go", "src/test/java/X.java"]
        {
            assert!(is_test_path(path), "{path}");
        }
        for path in ["contest.py", "latest/x.ts", "src/main/java/app/test/X.java"] {
            assert!(!is_test_path(path), "{path}");
        }
    }

    #[test]
    fn generated_files_are_known_by_folder_or_name() {
        assert!(is_generated_path("api/sdk.gen.ts") && is_generated_path("orders_pb2.py"));
        assert!(!is_generated_path("oxygen.ts"));
    }
}
