//! What a query needs that the index does not hold: source text, the baseline and git's diffs.

use roadsign_model::{Diff, Failure};
use roadsign_store::Comparison;

/// The files behind an index.
pub trait Repository {
    /// The text of an indexed file: decoded, with secrets masked and `\n` ending each line.
    fn text(&self, path: &str) -> Option<String>;

    /// The text of [`BASELINE_FILE`](crate::BASELINE_FILE), if there is one.
    fn baseline(&self) -> Result<Option<String>, String>;

    /// The two ends of a diff, or why git could not give them.
    fn compare(&self, diff: &Diff) -> Result<Comparison, Failure>;

    /// The root's path from the top of its git repository, with a final slash unless it is empty.
    fn place(&self) -> String;
}
