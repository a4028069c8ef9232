//! Paths within the repository: relative to the root, with forward slashes.

pub(crate) use roadsign_model::closeness;

/// `relative` seen from `folder`, or None where that leaves the root.
pub(crate) fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => parts.truncate(parts.len().checked_sub(1)?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// The folder that holds `path`; empty for the root.
pub(crate) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The last part of `path`.
pub(crate) fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folders above `path`, nearest first, the root last.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| folder(path))).skip(1)
}

/// How many folders lie above `path`.
pub(crate) fn depth(path: &str) -> usize {
    path.matches('/').count()
}

/// Whether a deployment file is for tests or demonstration, by a word of its path.
pub(crate) fn is_secondary(path: &str) -> bool {
    let words = ["test", "tests", "e2e", "ci", "example", "examples", "sample", "extras"];
    path.split(['/', '.', '-', '_']).any(|word| words.contains(&word))
}

/// The path that `relative` is, from the folder of `file`, unless it leaves the repository.
pub fn path_beside(file: &str, relative: &str) -> Option<String> {
    join(folder(file), relative.trim_start_matches('/'))
}
