//! Reads the files that a `splat` command names, and words the errors about them.

use crate::error::Outcome;
use reelwright_spec::diagnostic::Adviser;
use reelwright_spec::files::{Disk, FileSource, unreadable};
use reelwright_spec::{Code, Diagnostic};
use std::fmt::Display;
use std::io;
use std::path::Path;

/// The whole of a plain file, unless it is longer than `max_bytes`.
pub fn read(file: &Path, max_bytes: u64) -> Outcome<Vec<u8>> {
    explain(file, Disk.read_plain(file, max_bytes))
}

/// As [`read`], for a file on the command line, which may be a pipe.
pub fn read_given(file: &Path, max_bytes: u64) -> Outcome<Vec<u8>> {
    explain(file, Disk.read(file, max_bytes))
}

fn explain(file: &Path, contents: io::Result<Vec<u8>>) -> Outcome<Vec<u8>> {
    contents.map_err(|error| unreadable(&Disk, file, &error, "", &mut Adviser::default()).into())
}

/// The error for a file that was read, but does not hold what it should.
pub fn unusable(file: &Path, reason: impl Display) -> Diagnostic {
    let message = format!("cannot use `{}`: {reason}", file.display());
    Diagnostic::new(Code::Syntax, "", message)
}
