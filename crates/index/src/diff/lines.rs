//! Which lines of a file an edit changes.

use std::ops::Range;
use std::time::{Duration, Instant};

use roadsign_model::{FileChange, Lines};
use similar::{Algorithm, DiffTag};

use super::edits::{Edit, Version};
use crate::reading;

/// After this long, what is left of two texts counts as changed throughout.
const COMPARISON_TIME: Duration = Duration::from_secs(1);

/// What an edit does, unless it leaves the text and the path as they were.
pub fn change(edit: &Edit) -> Option<FileChange> {
    let text = |version: &Option<Version>| {
        let text = version.as_ref().and_then(|it| reading::text(&it.path, &it.bytes).ok());
        (version.as_ref().map(|it| it.path.clone()), text.unwrap_or_default().into_owned())
    };
    let ((old_path, old_text), (new_path, new_text)) = (text(&edit.old), text(&edit.new));
    if (&old_path, &old_text) == (&new_path, &new_text) {
        return None;
    }
    let [old, new] = [&old_text, &new_text].map(|text| text.lines().collect::<Vec<_>>());
    let deadline = Some(Instant::now() + COMPARISON_TIME);
    let steps = similar::capture_diff_slices_deadline(Algorithm::Patience, &old, &new, deadline);
    let steps = || steps.iter().filter(|step| step.tag() != DiffTag::Equal);
    Some(FileChange {
        old_lines: steps().filter_map(|step| counted_from_one(step.old_range())).collect(),
        new_lines: steps().filter_map(|step| counted_from_one(step.new_range())).collect(),
        old_path,
        new_path,
        old_text,
        old_symbols: Vec::new(),
    })
}

fn counted_from_one(lines: Range<usize>) -> Option<Lines> {
    (!lines.is_empty()).then_some(Lines { first: lines.start as u32 + 1, last: lines.end as u32 })
}
