//! The limits past which a file or folder is left out. `docs/limits.md` explains them.

use roadsign_extract::FileClass;

const MIB: u64 = 1 << 20;

/// The largest file that is read for any purpose. A syntax tree takes up to 100 times its source.
pub const LARGEST_FILE: u64 = 8 * MIB;

/// The largest file that is searched without being source or configuration. Larger ones are data.
pub const LARGEST_TEXT: u64 = MIB;

/// The largest `.gitignore` or `roadsign.toml`.
pub const LARGEST_RULES: u64 = MIB;

/// How deep folders may nest.
pub const DEEPEST_FOLDER: usize = 256;

/// The stack of a worker thread. Only what is used takes memory.
pub const STACK_SIZE: usize = 256 << 20;

/// The largest file of a class that is read.
pub const fn largest(class: FileClass) -> u64 {
    match class {
        FileClass::Text | FileClass::Mixed(_) => LARGEST_TEXT,
        _ => LARGEST_FILE,
    }
}
