//! Gives a query what the index does not hold: source text, the baseline and git's diffs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use roadsign_index::{Comparison, Index, Observer, Snapshot};
use roadsign_model::{Diff, ErrorCode, Failure};
use roadsign_query::{BASELINE_FILE, Repository};

use crate::Error;

pub(crate) struct Files<'a> {
    pub index: &'a Index,
    pub snapshot: &'a Snapshot,
    pub observer: &'a dyn Observer,
}

impl Repository for Files<'_> {
    fn text(&self, path: &str) -> Option<String> {
        self.index.text(self.snapshot, path).ok()
    }

    fn baseline(&self) -> Result<Option<String>, String> {
        match baseline_path(self.index.root()).and_then(fs::read) {
            Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(format!("cannot read the baseline: {error}")),
        }
    }

    fn compare(&self, diff: &Diff) -> Result<Comparison, Failure> {
        self.index.compare(self.snapshot, diff.as_str(), self.observer).map_err(|error| match error
        {
            roadsign_index::Error::Git(why) => Failure::new(ErrorCode::Git, why),
            other => Error::from(other).into(),
        })
    }

    fn place(&self) -> String {
        self.index.place_in_repository()
    }
}

/// The baseline's path. A link there could lead outside the root, and a pipe would never end.
pub(crate) fn baseline_path(root: &Path) -> io::Result<PathBuf> {
    let path = root.join(BASELINE_FILE);
    if fs::symlink_metadata(&path).is_ok_and(|file| !file.is_file()) {
        return Err(io::Error::other(format!("{BASELINE_FILE} is not a regular file")));
    }
    Ok(path)
}
