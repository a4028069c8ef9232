//! One node for each setting that code reads, with the lines that set it.

use std::collections::BTreeMap;

use roadsign_model::{Detail, EdgeType, FileKey, NodeKind, Setting, Strategy};
use rustc_hash::FxHashMap;

use super::{Builder, Place};
use crate::notes::{Assignment, Notes, Read, Site, plain};
use crate::settings::is_variable_name;

pub(super) fn add(files: &[(FileKey, Notes)], builder: &mut Builder) {
    let mut assignments: FxHashMap<String, Vec<(FileKey, &Assignment)>> = FxHashMap::default();
    for (file, notes) in files {
        for assignment in &notes.assignments {
            assignments.entry(plain(&assignment.name)).or_default().push((*file, assignment));
        }
    }
    let mut readers: BTreeMap<String, Vec<(Site, Read, bool)>> = BTreeMap::new();
    for (_, notes) in files {
        for (site, read) in &notes.reads {
            let key = plain(&read.name);
            // To read a key whose value comes from a variable is to read that variable.
            let sources =
                assignments.get(&key).into_iter().flatten().filter_map(|it| it.1.from.as_ref());
            for source in sources.filter(|it| plain(it) != key) {
                let read = Read { is_indirect: true, ..Read::new(source, false) };
                readers.entry(plain(source)).or_default().push((*site, read, notes.test));
            }
            readers.entry(key).or_default().push((*site, read.clone(), notes.test));
        }
    }
    for (key, reads) in readers {
        let first = reads
            .iter()
            .min_by_key(|(_, read, test)| (*test, read.is_indirect, !is_variable_name(&read.name)));
        let Some((site, read, test)) = first else { continue };
        let mut assigned = assignments.remove(&key).unwrap_or_default();
        // `HOST = environ["HOST"]` reads it, and sets nothing.
        assigned.retain(|(_, it)| it.from.as_ref().is_none_or(|from| plain(from) != key));
        let names = reads.iter().map(|it| &it.1.name).chain(assigned.iter().map(|it| &it.1.name));
        let mut spellings: Vec<_> = names.filter(|name| **name != read.name).cloned().collect();
        spellings.sort_unstable();
        spellings.dedup();
        let setting = Setting {
            spellings,
            set_at: assigned.iter().map(|(file, it)| (*file, it.line)).collect(),
            is_required: reads.iter().any(|(_, read, test)| read.is_required && !test),
        };
        let place = Place { file: site.owner.file(), line: site.line, test: *test };
        let id =
            builder.node(NodeKind::Setting, &read.name, place, Detail::Setting(Box::new(setting)));
        for (site, ..) in &reads {
            builder.edge(*site, EdgeType::Reads, id, Strategy::Framework);
        }
    }
}
