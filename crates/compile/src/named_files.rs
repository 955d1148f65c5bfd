//! Reads the files that documents name. A file that cannot be read is reported, and gives `None`.
//!
//! In each function, `written` is the file's name as the document has it, and `path` is the JSON
//! Pointer of that field.

use reelwright_spec::files::{self, FileKind, JobFiles};
use reelwright_spec::{Code, Diagnostic, Report};
use reelwright_util::Blob;
use std::fmt::Display;
use std::path::PathBuf;

/// How the definition of a script's hook, such as `on_update`, starts.
const HOOK_START: &str = "fn on_";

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

/// Reads a text file. If it is outside the job's folder, its errors do not quote it.
pub(crate) fn text(
    written: &str,
    kind: FileKind,
    path: &str,
    files: &mut JobFiles,
    report: &mut Report,
) -> Option<TextFile> {
    let file = locate(written, path, report);
    let text = report.ok(files.text(&file, kind, path))?;
    let name = file.display().to_string();

    // A script's errors need their words, and no other kind of file defines a hook.
    let is_script = kind == FileKind::Script && text.contains(HOOK_START);
    if !is_script && !files.is_in_job_folder(&file) {
        report.withhold(&name, path, kind.description());
    }
    Some(TextFile { name, text })
}

/// The error for a file that was read and could not be decoded.
pub(crate) fn unusable(written: &str, reason: impl Display, path: &str) -> Diagnostic {
    Diagnostic::new(
        Code::Syntax,
        path,
        format!("cannot use `{written}`: {reason}"),
    )
}
