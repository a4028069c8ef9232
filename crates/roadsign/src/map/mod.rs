//! The map: one HTML page that goes from the services down to a function, and needs no network.
//!
//! This half gathers the graph and lays out its drawings; `page/` is the script that shows them.
//! `page/model/data.js` describes what passes between the two.
//!
//! Invariant: text from the repository enters the page only as packed JSON, and its script sets it
//! only as text. The page's own policy forbids every request besides.

mod catalog;
mod code;
mod data;
mod details;
mod diagram;
mod html;
mod layout;
mod packages;
mod secrets;
mod source;
mod system;

use roadsign_hints::sanitise::prose;
use roadsign_index::Observer;

use crate::repository::{Files, baseline_path};
use crate::{Error, Workspace};

/// What a map holds.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MapOptions {
    /// The most source that the page holds, in megabytes before compression.
    pub max_source: u32,
}

impl Default for MapOptions {
    fn default() -> Self {
        Self { max_source: 50 }
    }
}

/// A map, ready to be written.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MapPage {
    /// The whole page.
    pub html: String,
    /// How many files are in it without their source, because of [`MapOptions::max_source`].
    pub files_without_source: usize,
}

impl Workspace {
    /// The map of the repository, as one self-contained HTML page.
    pub fn map(&self, observer: &dyn Observer) -> Result<String, Error> {
        Ok(self.map_with(&MapOptions::default(), observer)?.html)
    }

    /// The same, with options.
    pub fn map_with(
        &self,
        options: &MapOptions,
        observer: &dyn Observer,
    ) -> Result<MapPage, Error> {
        let unreadable =
            |reason| roadsign_index::Error::Unreadable { path: "the baseline".to_owned(), reason };
        baseline_path(self.root()).map_err(|error| unreadable(error.to_string()))?;
        let title = self.root().file_name().unwrap_or_default().to_string_lossy();
        let page = self.read(observer, |snapshot| {
            let files = Files { index: &self.index, snapshot, observer };
            data::page(&title, snapshot, &files, options)
        })?;
        Ok(page.map_err(|failure| unreadable(failure.message))?)
    }
}

/// A name without what could hide or reorder the text around it.
fn shown(name: &str) -> String {
    prose(name, 200).into_owned()
}

/// The same for a path, which is also its file's address and so is not cut.
fn shown_path(path: &str) -> String {
    prose(path, usize::MAX).into_owned()
}
