//! Asks git about one checkout, without letting it run anything.
//!
//! A repository's own configuration can name programs: hooks, a file-system monitor, content
//! filters, diff drivers, and helpers that fetch a missing blob. Only plumbing commands are used,
//! which know no drivers, and the rest are turned off. Text from a query is passed only as a
//! revision after `--end-of-options`, and all else gets the object id that this gives.

mod blobs;
mod files;
mod revisions;

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use self::files::{Pair, Side};
pub use self::revisions::{Span, State};
use crate::{Error, Result, reading};

const TURNED_OFF: [(&str, &str); 3] =
    [("core.fsmonitor", ""), ("core.hooksPath", "/dev/null"), ("roadsign.guarded", "true")];

/// What git tells a hook about the repository that runs it. They hold only in the hook's folder.
const PLACE_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_INDEX_FILE"];

/// The git folder of the checkout whose top is `folder`.
pub fn git_folder(folder: &Path) -> Option<PathBuf> {
    let mark = folder.join(".git");
    if mark.is_dir() {
        return Some(mark);
    }
    let link = reading::rules(&mark).ok()?;
    Some(folder.join(link.strip_prefix("gitdir:")?.trim()))
}

/// The top of the checkout that holds `folder`, and its git folder.
pub fn checkout_around(folder: &Path) -> Option<(&Path, PathBuf)> {
    folder.ancestors().find_map(|top| Some((top, git_folder(top)?)))
}

pub struct Git {
    /// Where it runs. Paths are relative to this, and no file outside it is named.
    folder: PathBuf,
    /// The git folder of the checkout around it. With none, the caller's variables may name one.
    own: Option<PathBuf>,
    settings: Vec<(String, String)>,
}

impl Git {
    /// For commands that read no file of the working tree, and so meet no filter.
    fn unfiltered(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            own: checkout_around(folder).and_then(|(_, own)| own.canonicalize().ok()),
            settings: TURNED_OFF.map(|(key, value)| (key.to_owned(), value.to_owned())).to_vec(),
        }
    }

    pub fn at(folder: &Path) -> Result<Self> {
        let mut git = Self::unfiltered(folder);
        git.run(&["rev-parse", "--git-dir"])?;
        let keys = git.run(&["config", "-z", "--name-only", "--list"])?;
        if !keys.split('\0').any(|key| key == "roadsign.guarded") {
            return Err(Error::Git("a diff needs git 2.31 or later".into()));
        }
        for key in keys.split('\0').filter(|key| key.starts_with("filter.")) {
            if key.contains(char::REPLACEMENT_CHARACTER) {
                return Err(Error::Git(
                    "a git filter's name is not Unicode, so it cannot be turned off".into(),
                ));
            }
            git.settings.push((key.to_owned(), String::new()));
        }
        Ok(git)
    }

    /// The files and submodules below `folder` that git tracks, sorted.
    pub fn tracked(folder: &Path) -> Result<Vec<String>> {
        // Unlike the other settings, this one must hold in a git of any age.
        let listing = Self::unfiltered(folder).run(&["-c", "core.fsmonitor=", "ls-files", "-z"])?;
        Ok(listing.split_terminator('\0').map(str::to_owned).collect())
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.folder);
        command.args(["--no-pager", "--no-optional-locks", "--literal-pathspecs"]).args(arguments);
        command
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "")
            .env_remove("GIT_CONFIG");
        if let Some(own) = &self.own {
            PLACE_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
            command.envs(staging_file(own).map(|file| ("GIT_INDEX_FILE", file)));
        }
        // The caller's own settings, such as `safe.directory`, stay in front of ours.
        let theirs = env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok());
        let theirs = usize::from(theirs.unwrap_or(0_u16));
        command.env("GIT_CONFIG_COUNT", (theirs + self.settings.len()).to_string());
        for (at, (key, value)) in (theirs..).zip(&self.settings) {
            command
                .env(format!("GIT_CONFIG_KEY_{at}"), key)
                .env(format!("GIT_CONFIG_VALUE_{at}"), value);
        }
        command
    }

    fn run(&self, arguments: &[&str]) -> Result<String> {
        let output = self.command(arguments).stdin(Stdio::null()).output().map_err(cannot_run)?;
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            let cause = said.lines().find_map(|line| line.strip_prefix("fatal: "));
            return Err(Error::Git(match cause.or(said.lines().next()) {
                Some(cause) => format!("git: {cause}"),
                None => format!("git {} ended with {}", arguments[0], output.status),
            }));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// `git commit -a` and `git commit FILE` stage in a file of their own, which they name to a hook.
fn staging_file(own: &Path) -> Option<PathBuf> {
    let file = Path::new(&env::var_os("GIT_INDEX_FILE")?).canonicalize().ok()?;
    (file.parent() == Some(own)).then_some(file)
}

fn cannot_run(error: std::io::Error) -> Error {
    Error::Git(format!("cannot run git: {error}"))
}
