//! The statements that stand outside code, in mappers and `.sql` files, under what code calls them.

use roadsign_model::{FileKey, closeness};
use rustc_hash::FxHashMap;

use crate::notes::{Access, Notes};
use crate::tables::SCRIPT_ENDING;

/// Each access is kept with the path of its file.
pub(super) struct Statements<'n>(FxHashMap<&'n str, Vec<(&'n str, &'n Access)>>);

impl<'n> Statements<'n> {
    pub fn new(files: &'n [(FileKey, Notes)]) -> Self {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for (_, notes) in files {
            for (name, access) in &notes.statements {
                all.entry(name.as_str()).or_default().push((notes.path.as_str(), access));
            }
        }
        Self(all)
    }

    /// What the code at `path` runs by `name`. Of the files that end as it says, it means the nearest.
    pub fn named(&self, name: &str, path: &str) -> Vec<&'n Access> {
        let last = name.rsplit('/').next().unwrap_or(name);
        let mut all = self.0.get(last).cloned().unwrap_or_default();
        if name.ends_with(SCRIPT_ENDING) {
            let files = all.iter().map(|&(file, _)| file);
            let fitting = files.filter(|it| it.ends_with(name.trim_start_matches(['.', '/'])));
            let nearest = fitting.max_by_key(|it| closeness(it, path));
            all.retain(|&(file, _)| Some(file) == nearest);
        }
        all.into_iter().map(|(_, access)| access).collect()
    }
}
