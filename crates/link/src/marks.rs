//! What a file's path says of it: test code, or code that a tool wrote.

use smallvec::SmallVec;

const TEST_FOLDERS: &[&str] =
    &["test", "tests", "__tests__", "__test__", "__mocks__", "e2e", "cypress", "testdata"];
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
    let (folders, stem) = folders_and_stem(path);
    let folders: SmallVec<[_; 12]> = folders.collect();
    // Below Maven's `src/main`, folders are packages and may have any name.
    let are_packages = || folders.windows(2).any(|pair| pair == ["src", "main"]);
    folders.iter().any(|it| is_test_folder(it)) && !are_packages()
        || (0..folders.len()).any(|at| is_test_root(&folders[at..]))
        || stem.starts_with("test_")
        || TEST_STEMS.contains(&stem)
        || TEST_ENDINGS.iter().any(|ending| stem.ends_with(ending))
}

/// A runner's own folder, or a .NET project such as `Shop.UnitTests`.
fn is_test_folder(folder: &str) -> bool {
    let mut parts = folder.as_bytes().split(|&byte| byte == b'.').enumerate();
    TEST_FOLDERS.contains(&folder)
        || parts.any(|(at, part)| part.ends_with(b"Tests") || at > 0 && part == b"Test")
}

/// Whether some folders start with one of Gradle's test sets, such as `src/commonTest/kotlin`,
/// with Maven's integration tests, or with what RSpec's tests share.
fn is_test_root(folders: &[&str]) -> bool {
    match folders {
        ["src", "it", "java", ..] | ["spec", "support" | "factories", ..] => true,
        ["src", set, "java" | "kotlin", ..] => set.ends_with("Test"),
        _ => false,
    }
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
