//! Reads the files that documents name. A file that cannot be read is reported, and gives `None`.
//!
//! In each function, `written` is the file's name as the document has it, and `path` is the JSON
//! Pointer of that field.

use reelwright_spec::files::{self, FileKind, JobFiles};
use reelwright_spec::{Code, Diagnostic, Report};
use reelwright_util::Blob;
use std::fmt::Display;
use std::path::PathBuf;

pub(crate) struct TextFile {
    /// The file's name in diagnostics.
    pub name: String,
    pub text: String,
}

impl TextFile {
    /// Calls `parse` with the name and the text. An error keeps its line in this file, and is
    /// reported at the JSON Pointer `path`.
    pub fn parse<T>(
        &self,
        path: &str,
        report: &mut Report,
        parse: impl FnOnce(&str, &str) -> Result<T, Box<Diagnostic>>,
    ) -> Option<T> {
        let parsed = parse(&self.name, &self.text).map_err(|mut problem| {
            problem.path = path.into();
            problem
        });
        report.ok(parsed)
    }
}

/// A name resolves against the folder of the document that it is written in.
pub(crate) fn locate(written: &str, path: &str, report: &Report) -> PathBuf {
    files::resolve(&report.folder_of(path), written)
}

pub(crate) fn bytes(
    written: &str,
    kind: FileKind,
    path: &str,
    files: &mut JobFiles,
    report: &mut Report,
) -> Option<Blob> {
    let file = locate(written, path, report);
    report.ok(files.bytes(&file, kind, path))
}

pub(crate) fn text(
    written: &str,
    kind: FileKind,
    path: &str,
    files: &mut JobFiles,
    report: &mut Report,
) -> Option<TextFile> {
    let file = locate(written, path, report);
    Some(TextFile {
        text: report.ok(files.text(&file, kind, path))?,
        name: file.display().to_string(),
    })
}

/// The error for a file that was read and could not be decoded.
pub(crate) fn unusable(written: &str, reason: impl Display, path: &str) -> Diagnostic {
    Diagnostic::new(
        Code::Syntax,
        path,
        format!("cannot use `{written}`: {reason}"),
    )
}
