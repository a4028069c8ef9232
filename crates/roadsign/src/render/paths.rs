//! An answer comes back to the same few files, so a long path is given in full only once.

use std::collections::HashSet;

use roadsign_model::NodeRef;

/// Leaving out less than this saves too little.
const LONG_FOLDER: usize = 20;

#[derive(Default)]
pub(super) struct ShortPaths<'a> {
    shown: HashSet<&'a str>,
}

impl<'a> ShortPaths<'a> {
    /// A path; or, once that has been shown, its `short` ending that no other file has.
    pub fn shorten(&mut self, path: &'a str, short: Option<&'a str>) -> &'a str {
        let is_known = !self.shown.insert(path);
        short.filter(|it| is_known && path.len() - it.len() > LONG_FOLDER).unwrap_or(path)
    }

    pub fn of(&mut self, node: &'a NodeRef) -> &'a str {
        self.shorten(&node.file, node.short_file.as_deref())
    }
}
