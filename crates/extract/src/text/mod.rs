//! The one way from a file's bytes to its text: [`decode`], then [`mask_secrets`].
//!
//! Invariant: masking keeps every line where it was.

mod decode;
mod named_values;
mod secret_name;
mod secrets;
mod structure;

pub use decode::{decode, decode_checked};
pub use secrets::{is_secret, mask_secrets};

/// A regular expression that is written in our own source.
pub(crate) fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("the pattern is fixed, and tested")
}
