//! Decides what is left out of the index.
//!
//! Only rules inside the root have a say, so that two machines index the same tree alike: no
//! global ignore file, and none of a parent folder. A folder is never left out for a name that
//! source could have, such as `build` or `vendor`, but only for what it is seen to hold.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{INDEX_FOLDER, git};

pub const IGNORE_FILE: &str = ".gitignore";

const DEPENDENCIES: &str = "installed dependencies";
const CACHE: &str = "a cache";

/// One file's patterns and those of the folders above it. They are compiled on first use.
pub struct Ignores<'a> {
    above: Option<&'a Ignores<'a>>,
    /// The length of the path of the folder that the patterns are relative to.
    prefix: usize,
    patterns: &'a str,
    /// Whether `{a,b}` is a choice. To git it is plain text.
    has_choices: bool,
    compiled: OnceLock<Gitignore>,
}

impl<'a> Ignores<'a> {
    pub fn new(above: Option<&'a Self>, folder: &str, patterns: &'a str) -> Self {
        Self {
            above,
            prefix: folder.len(),
            patterns,
            has_choices: false,
            compiled: OnceLock::new(),
        }
    }

    /// The patterns of `exclude` in `roadsign.toml`.
    pub fn excluding(patterns: &'a str) -> Self {
        Self { has_choices: true, ..Self::new(None, "", patterns) }
    }

    /// Whether the nearest pattern that fits `path` ignores it.
    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        let levels = std::iter::successors(Some(self), |level| level.above);
        levels
            .filter(|level| !level.patterns.is_empty())
            .map(|level| level.compiled().matched(&path[level.prefix..], is_folder))
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }

    fn compiled(&self) -> &Gitignore {
        self.compiled.get_or_init(|| {
            let mut builder = GitignoreBuilder::new(".");
            for line in self.patterns.lines() {
                // Git too passes over a pattern that it cannot read.
                let line = if self.has_choices { line.into() } else { with_plain_braces(line) };
                let _ = builder.add_line(None, &line);
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        })
    }
}

fn with_plain_braces(pattern: &str) -> String {
    let (mut plain, mut is_escaped, mut in_class) = (String::new(), false, false);
    for letter in pattern.chars() {
        match letter {
            _ if is_escaped => {}
            '{' | '}' if !in_class => plain.push('\\'),
            '[' | ']' => in_class = letter == '[',
            _ => {}
        }
        is_escaped = letter == '\\' && !is_escaped;
        plain.push(letter);
    }
    plain
}

/// Whether a name is left out without a word: it is no part of anybody's work.
pub fn is_invisible(name: &str) -> bool {
    matches!(name, ".git" | ".hg" | ".svn" | ".jj" | "__pycache__" | INDEX_FOLDER)
        || crate::home::is_ours(name)
}

/// Why a folder is left out by its name, which only a package manager gives.
pub fn skipped_by_name(name: &str) -> Option<&'static str> {
    let installed = [
        "node_modules",
        "bower_components",
        "jspm_packages",
        ".yarn",
        ".pnpm-store",
        "site-packages",
    ];
    installed.contains(&name).then_some(DEPENDENCIES)
}

/// Why the folder at `path`, which is not the root, is left out for having an entry `name`.
pub fn skipped_by_content(root: &Path, path: &str, name: &str) -> Option<&'static str> {
    let is_vendor =
        || path.strip_suffix("vendor/").is_some_and(|it| it.is_empty() || it.ends_with('/'));
    match name {
        "pyvenv.cfg" | "conda-meta" | ".cargo-checksum.json" => Some(DEPENDENCIES),
        "modules.txt" | "autoload.php" if is_vendor() => Some(DEPENDENCIES),
        "CACHEDIR.TAG" => Some(CACHE),
        ".git" if is_second_checkout(root, &root.join(path)) => {
            Some("another git worktree of this repository")
        }
        _ => None,
    }
}

/// Whether `folder` is a git worktree of a repository that has its own checkout in the root.
fn is_second_checkout(root: &Path, folder: &Path) -> bool {
    shared_git_folder(folder).is_some_and(|shared| {
        (shared.starts_with(root) && shared.components().any(|part| part.as_os_str() == ".git"))
            || shared_git_folder(root) == Some(shared)
    })
}

/// The repository that a linked worktree belongs to.
fn shared_git_folder(worktree: &Path) -> Option<PathBuf> {
    let own = git::git_folder(worktree)?;
    own.parent().filter(|parent| parent.ends_with("worktrees"))?.parent()?.canonicalize().ok()
}
