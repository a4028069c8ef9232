//! What a file of the tree holds, and the hash that stands for it.

use std::io::ErrorKind;
use std::path::Path;

use roadsign_extract::{FileClass, classify};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Kind, Replaced};
use crate::limits;
use crate::reading::{self, Unread};

pub struct Contents {
    /// The bytes, or why there are none.
    pub bytes: Result<Vec<u8>, String>,
    /// A hash of that and of the dialect, which is all that facts depend on.
    pub hash: u64,
    /// Whether reading failed for a cause that may pass with no change to the file.
    pub try_again: bool,
}

impl Contents {
    pub fn read(root: &Path, replaced: &Replaced, path: &str, kind: Kind) -> Self {
        let class = classify(path);
        let largest = limits::largest(class);
        let read = match kind {
            Kind::Read => match replaced.get(path) {
                Some(Some(bytes)) if bytes.len() as u64 > largest => Err(Unread::TooLarge(largest)),
                Some(Some(bytes)) => Ok(bytes.clone()),
                _ => reading::bytes(&root.join(path), largest),
            },
            Kind::PathOnly => Ok(Vec::new()),
            Kind::Link => Err(Unread::Link),
            Kind::Special => Err(Unread::Special),
            Kind::Misnamed => Err(Unread::Misnamed),
        };
        let try_again = matches!(&read, Err(Unread::Failed(error)) if error.kind() != ErrorKind::PermissionDenied);
        let bytes = read.map_err(|unread| unread.to_string());
        let hash = match (&bytes, class) {
            (Ok(bytes), FileClass::Source(dialect) | FileClass::Mixed(dialect)) => {
                xxh3_64_with_seed(bytes, 2 + dialect as u64)
            }
            (Ok(bytes), _) => xxh3_64_with_seed(bytes, 1),
            (Err(reason), _) => xxh3_64_with_seed(reason.as_bytes(), 0),
        };
        Self { bytes, hash, try_again }
    }
}
