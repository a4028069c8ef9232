//! Registers the server and its guide with coding agents, and removes them again.
//!
//! Invariant: every file is read and checked before any is written, so a refusal changes nothing.

mod host;
mod json;
mod toml;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use clap::ValueEnum;

use self::host::Syntax;
pub use self::host::{Host, Scope};

/// The server's name in a host's settings.
const SERVER: &str = "roadsign";
/// Ends an installed guide, to tell it from one that the user wrote.
const GUIDE_MARK: &str =
    "<!-- Written by `roadsign install`. Remove this line to keep your own edits. -->\n";
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Why settings could not be changed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {reason}. Nothing was changed: mend the file, or name other agents", .path.display())]
    Refused { path: PathBuf, reason: String },
    #[error("cannot write {}: {source}", .path.display())]
    Write { path: PathBuf, source: io::Error },
}

/// One file as it is and as it will be. An empty text is a file that does not exist.
#[derive(Debug)]
pub struct Change {
    pub path: PathBuf,
    before: String,
    after: String,
}

/// What registering with `hosts` would change. `command` is the program that they will run.
pub fn plan_install(hosts: &[Host], scope: &Scope, command: &str) -> Result<Vec<Change>, Error> {
    let mut changes = Vec::new();
    for &host in hosts {
        let entry = host.entry(command);
        let change = Change::plan(host.settings_file(scope), scope, |text| match host.syntax() {
            Syntax::Json(key) => json::with_server(text, key, &entry),
            Syntax::Toml => toml::with_server(text, &entry),
        })?;
        let text = change.after.trim_start_matches(BYTE_ORDER_MARK);
        json::check_for(host, text, text.len() < change.after.len())
            .map_err(|reason| Error::Refused { path: change.path.clone(), reason })?;
        changes.push(change);
    }
    for path in guide_files(hosts, scope) {
        let guide = format!("{}\n{GUIDE_MARK}", roadsign::GUIDE);
        changes.push(Change::plan(path, scope, |text| Ok(replace_guide(text, guide)))?);
    }
    Ok(changes)
}

/// What removing the server from `hosts` would change.
pub fn plan_uninstall(hosts: &[Host], scope: &Scope) -> Result<Vec<Change>, Error> {
    let removal = |host: Host| {
        Change::plan(host.settings_file(scope), scope, |text| match host.syntax() {
            Syntax::Json(key) => json::without_server(text, key),
            Syntax::Toml => toml::without_server(text),
        })
    };
    let mut changes = hosts.iter().map(|&host| removal(host)).collect::<Result<Vec<_>, _>>()?;
    let mut staying = Host::value_variants().to_vec();
    staying.retain(|host| !hosts.contains(host) && removal(*host).is_ok_and(|it| it.is_needed()));
    let still_read = guide_files(&staying, scope);
    for path in guide_files(hosts, scope).into_iter().filter(|path| !still_read.contains(path)) {
        changes.push(Change::plan(path, scope, |text| Ok(replace_guide(text, String::new())))?);
    }
    Ok(changes)
}

/// `roadsign` where that name finds a program, so that the settings suit a whole team; otherwise
/// the full path of this one.
pub fn default_command() -> String {
    let program = format!("{SERVER}{}", env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH").unwrap_or_default();
    // `uvx` and `pipx run` put a Python environment on PATH for this one command only.
    let lasts = |folder: &PathBuf| !folder.with_file_name("pyvenv.cfg").exists();
    let on_path = env::split_paths(&folders).filter(lasts).any(|it| it.join(&program).is_file());
    match env::current_exe() {
        Ok(path) if !on_path => path.display().to_string(),
        _ => SERVER.to_owned(),
    }
}

fn guide_files(hosts: &[Host], scope: &Scope) -> Vec<PathBuf> {
    let mut files: Vec<_> = hosts.iter().map(|host| host.guide_file(scope)).collect();
    files.sort();
    files.dedup();
    files
}

fn replace_guide(present: &str, wanted: String) -> String {
    let is_ours = present.is_empty() || present.contains(GUIDE_MARK.trim_end());
    if is_ours { wanted } else { present.to_owned() }
}

impl Change {
    fn plan(
        path: PathBuf,
        scope: &Scope,
        edit: impl FnOnce(&str) -> Result<String, String>,
    ) -> Result<Self, Error> {
        let refuse = |reason: String| Error::Refused { path: path.clone(), reason };
        if matches!(scope, Scope::Project(root) if leaves(&path, root)) {
            return Err(refuse("a link leads out of the project".to_owned()));
        }
        let before = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| refuse(error.to_string()))?,
        };
        let text = before.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&before);
        let mut after = edit(text).map_err(refuse)?;
        // The user made this link, so what it leads to is emptied and not removed.
        if after.is_empty() && !before.is_empty() && path.is_symlink() {
            after =
                if path.extension().is_some_and(|it| it == "json") { "{}\n" } else { "\n" }.into();
        }
        if !after.is_empty() && text.len() < before.len() {
            after.insert_str(0, BYTE_ORDER_MARK);
        }
        Ok(Self { path, before, after })
    }

    /// Whether the file would differ.
    pub fn is_needed(&self) -> bool {
        self.before != self.after
    }

    /// What is done to the file: `create`, `update` or `remove`.
    pub fn verb(&self) -> &'static str {
        match (self.before.is_empty(), self.after.is_empty()) {
            (true, _) => "create",
            (_, true) => "remove",
            _ => "update",
        }
    }

    /// Makes the change. Folders below `top` that it leaves empty are removed.
    pub fn apply(&self, top: &Path) -> Result<(), Error> {
        let done = if self.after.is_empty() { self.remove(top) } else { self.write() };
        done.map_err(|source| Error::Write { path: self.path.clone(), source })
    }

    fn remove(&self, top: &Path) -> io::Result<()> {
        fs::remove_file(&self.path)?;
        let below_top = |folder: &&Path| folder.starts_with(top) && *folder != top;
        for folder in self.path.ancestors().skip(1).take_while(below_top) {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Replaces the file in one step, so that a full disk cannot leave half of it.
    fn write(&self) -> io::Result<()> {
        let target = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let folder = target.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let draft = folder.join(format!(".roadsign-{}.tmp", std::process::id()));
        let mut file = fs::File::create_new(&draft)?;
        let written = (|| {
            if let Ok(present) = fs::metadata(&target) {
                file.set_permissions(present.permissions())?;
            }
            io::Write::write_all(&mut file, self.after.as_bytes())?;
            drop(file);
            fs::rename(&draft, &target)
        })();
        written.inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

/// Whether a symbolic link on the way to `path` leads outside `root`.
fn leaves(path: &Path, root: &Path) -> bool {
    let real = path.ancestors().find_map(|existing| existing.canonicalize().ok());
    matches!((real, root.canonicalize()), (Some(real), Ok(root)) if !real.starts_with(&root))
}
