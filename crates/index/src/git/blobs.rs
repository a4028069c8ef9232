//! Reads the contents of files from git's store.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use super::{Git, cannot_run};
use crate::{Error, Result, limits};

impl Git {
    pub fn blobs(&self) -> Result<Blobs> {
        let mut command = self.command(&["cat-file", "--batch"]);
        let child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut child = child.map_err(cannot_run)?;
        let output = child.stdout.take().ok_or_else(|| Error::Git("git gave no output".into()))?;
        Ok(Blobs { child, output: BufReader::new(output) })
    }
}

/// A running `git cat-file`.
pub struct Blobs {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Blobs {
    /// A blob's bytes; nothing if it is larger than any file that is indexed.
    pub fn read(&mut self, blob: &str, path: &str) -> Result<Vec<u8>> {
        self.ask(blob).ok_or_else(|| {
            Error::Git(format!(
                "git does not have a version of {path}, as in a partial clone; run `git diff` on the same range, which fetches it"
            ))
        })
    }

    fn ask(&mut self, blob: &str) -> Option<Vec<u8>> {
        writeln!(self.child.stdin.as_mut()?, "{blob}").ok()?;
        let mut header = String::new();
        self.output.read_line(&mut header).ok()?;
        let size: u64 = header.trim_end().rsplit(' ').next()?.parse().ok()?;
        let mut bytes = vec![0; if size > limits::LARGEST_FILE { 0 } else { size as usize }];
        self.output.read_exact(&mut bytes).ok()?;
        let rest = size - bytes.len() as u64 + 1;
        std::io::copy(&mut self.output.by_ref().take(rest), &mut std::io::sink()).ok()?;
        Some(bytes)
    }
}

impl Drop for Blobs {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
