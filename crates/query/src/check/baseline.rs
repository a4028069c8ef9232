//! The file that lists the findings that `check` accepts.

use std::collections::BTreeSet;

use roadsign_model::{ErrorCode, Failure};

use crate::graph::Graph;

/// The file in the root that lists the findings that `check` accepts, one key a line.
pub const BASELINE_FILE: &str = "roadsign.baseline";

pub fn text(keys: impl Iterator<Item = String>) -> String {
    let heading = "# Findings that `roadsign check` accepts. Delete a line to see it again.\n";
    keys.fold(heading.to_owned(), |text, key| text + &key + "\n")
}

pub fn keys(graph: &Graph) -> Result<BTreeSet<String>, Failure> {
    let text = graph.repository.baseline().map_err(|why| {
        Failure::new(ErrorCode::InvalidArgument, format!("{BASELINE_FILE} cannot be read: {why}"))
    })?;
    let lines = text.as_deref().unwrap_or("").trim_start_matches('\u{feff}').lines().map(str::trim);
    Ok(lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect())
}
