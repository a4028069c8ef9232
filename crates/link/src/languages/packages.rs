//! What it means to the importers of a package when one of its files comes or goes.

use roadsign_model::{FileKey, Language};

use super::resolver;
use crate::{Layout, ReadKey};

/// Whom a change of a package's files concerns, beside the readers of the names in them.
pub enum Importers {
    /// Nobody.
    Unaffected,
    /// Those that read this key.
    Readers(ReadKey),
    /// Those that import this other file. They import the changed one on the same line, and
    /// nothing else in them changes.
    Of(FileKey),
}

/// The file at `path` has gone from one package to another, where none is no file. Only a file that
/// `has_stayed` in its own can stand for a package.
pub fn importers_after(
    layout: &Layout,
    path: &str,
    packages: [Option<(Language, &str)>; 2],
    has_stayed: &dyn Fn(FileKey) -> bool,
) -> Importers {
    let Some((language, _)) = packages[0].or(packages[1]) else { return Importers::Unaffected };
    let names = packages.map(|it| it.map(|(_, name)| name));
    resolver(language).importers_after(layout, path, names, has_stayed)
}
