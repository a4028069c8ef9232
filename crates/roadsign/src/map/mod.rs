//! The map: one HTML page of services and their links, which needs no network.
//!
//! Invariant: text from the repository enters the page only as JSON, and its script sets it only as
//! text. The page's own policy forbids every request besides.

mod data;
mod layout;
mod system;

use roadsign_index::Observer;
use serde_json::json;

use self::system::System;
use crate::repository::Files;
use crate::{Error, Workspace};

const SCRIPT: &str = concat!(
    include_str!("page/system.js"),
    include_str!("page/camera.js"),
    include_str!("page/graph.js"),
    include_str!("page/panel.js"),
    include_str!("page/main.js"),
);

impl Workspace {
    /// The map of the repository's services, as one self-contained HTML page.
    pub fn map(&self, observer: &dyn Observer) -> Result<String, Error> {
        let title = self.root().file_name().unwrap_or_default().to_string_lossy();
        crate::repository::baseline_path(self.root()).map_err(|source| {
            roadsign_index::Error::Unreadable {
                path: "the baseline".to_owned(),
                reason: source.to_string(),
            }
        })?;
        let data = self.read(observer, |snapshot| {
            data::collect(&title, snapshot, &Files { index: &self.index, snapshot, observer })
        })?;
        let data = data.map_err(|failure| Error::Internal(failure.message))?;
        let mut json = json!(data);
        json["system"] = json!(System::of(&data, |place| !place.test));
        json["systemWithTests"] = json!(data.has_tests().then(|| System::of(&data, |_| true)));
        Ok(include_str!("page/page.html")
            .replacen("/* style */", include_str!("page/page.css"), 1)
            .replacen("/* script */", SCRIPT, 1)
            // With no `<`, nothing in the data can end its element.
            .replacen("/* data */", &json.to_string().replace('<', "\\u003c"), 1))
    }
}
