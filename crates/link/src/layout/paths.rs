//! Paths from the root as plain text, with forward slashes. The root is the empty string.

/// The folder that `path` is in.
pub fn folder(path: &str) -> &str {
    last_slash(path).map_or("", |at| &path[..at])
}

/// The last part of `path`.
pub fn name(path: &str) -> &str {
    last_slash(path).map_or(path, |at| &path[at + 1..])
}

/// A name is too short for `rfind` to pay for its set-up.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// `path` without its extension, where `.d.ts` is one extension.
pub fn stem(path: &str) -> &str {
    let declared = [".d.ts", ".d.mts", ".d.cts"].iter().find_map(|end| path.strip_suffix(end));
    declared.unwrap_or(match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => stem,
        _ => path,
    })
}

/// `relative` from `folder`, with `.` and `..` worked out. A path above the root keeps its `..`.
pub fn join(folder: &str, relative: &str) -> String {
    let mut path = String::with_capacity(folder.len() + relative.len() + 1);
    path.push_str(folder);
    for part in relative.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && !path.is_empty() && name(&path) != ".." {
            path.truncate(self::folder(&path).len());
        } else {
            path.extend([if path.is_empty() { "" } else { "/" }, part]);
        }
    }
    path
}

/// `@scope/name/a/b` as `@scope/name` and `/a/b`.
pub fn package_and_subpath(specifier: &str) -> (&str, &str) {
    let mut slashes = specifier.match_indices('/').map(|(at, _)| at);
    let end = slashes.nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(end.unwrap_or(specifier.len()))
}

/// What is left of `path` below `folder`, if it lies there.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    is_within(path, folder).then(|| path[folder.len()..].trim_start_matches('/'))
}

/// Each folder above `path`, nearest first and the root last.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |each| (!each.is_empty()).then(|| folder(each)))
}

/// Whether `path` is `folder` or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Of `candidates`, the first of those that share the most leading folders with `path`.
pub fn nearest<'a, T>(
    path: &str,
    candidates: impl IntoIterator<Item = T>,
    path_of: impl Fn(&T) -> &'a str,
) -> Option<T> {
    let mut candidates = candidates.into_iter().peekable();
    let first = candidates.next()?;
    if candidates.peek().is_none() {
        return Some(first);
    }
    std::iter::once(first).chain(candidates).min_by_key(|candidate| {
        std::cmp::Reverse(roadsign_model::closeness(path, path_of(candidate)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joining_works_dots_out() {
        assert_eq!(join("a/b", "../c/./d"), "a/c/d");
        assert_eq!(join("a", "../../x"), "../x");
        assert_eq!(join("", "./x/"), "x");
    }

    #[test]
    fn a_stem_keeps_dots_in_folders() {
        assert_eq!(["a.b/c", "a/c.d.ts", "a/c.e.ts"].map(stem), ["a.b/c", "a/c", "a/c.e"]);
    }
}
