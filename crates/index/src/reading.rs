//! The one way in which a file of the repository is read.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use roadsign_extract::text::{decode, decode_checked, mask_secrets};

use crate::{limits, system};

/// Why a file's contents are not indexed.
#[derive(Debug, thiserror::Error)]
pub enum Unread {
    #[error("not a regular file")]
    Special,
    #[error("a symbolic link, which is not followed")]
    Link,
    #[error("its name is not Unicode")]
    Misnamed,
    #[error("larger than {} MiB", .0 >> 20)]
    TooLarge(u64),
    #[error("binary")]
    Binary,
    #[error("unreadable: {}", .0.kind())]
    Failed(#[from] io::Error),
}

/// A regular file's bytes, if there are at most `limit`. It follows no link and cannot block.
pub fn bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Unread> {
    let file = system::wary_options().read(true).open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(Unread::Special);
    }
    if metadata.len() > limit {
        return Err(Unread::TooLarge(limit));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    // The file may be growing.
    match file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        true => Err(Unread::TooLarge(limit)),
        false => Ok(bytes),
    }
}

/// The text of the file at `path`, decoded and with its secrets masked.
pub fn text<'a>(path: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Unread> {
    checked_text(path, bytes).map(|(text, _)| text)
}

/// The same, and whether any byte was malformed.
pub fn checked_text<'a>(path: &str, bytes: &'a [u8]) -> Result<(Cow<'a, str>, bool), Unread> {
    Ok(match decode_checked(bytes).ok_or(Unread::Binary)? {
        (Cow::Borrowed(text), is_malformed) => (mask_secrets(path, text), is_malformed),
        (Cow::Owned(text), is_malformed) => {
            (mask_secrets(path, &text).into_owned().into(), is_malformed)
        }
    })
}

/// The [`bytes`] of the file at `path` in the canonical `root`, unless a link or `..` leads to it.
pub fn bytes_in(root: &Path, path: &str) -> Result<Vec<u8>, Unread> {
    let location: PathBuf = root.join(path).components().collect();
    if !location.starts_with(root) || location.canonicalize()? != location {
        return Err(Unread::Link);
    }
    bytes(&location, limits::LARGEST_FILE)
}

/// The [`text`] of those.
pub fn text_in(root: &Path, path: &str) -> Result<String, Unread> {
    Ok(text(path, &bytes_in(root, path)?)?.into_owned())
}

/// The decoded text of a file of rules, or nothing if there is no such file.
pub fn rules(path: &Path) -> Result<String, Unread> {
    match bytes(path, limits::LARGEST_RULES) {
        Err(Unread::Failed(error)) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => Ok(decode(&read?).ok_or(Unread::Binary)?.into_owned()),
    }
}
