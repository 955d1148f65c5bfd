//! One parsed file of a job: the job's own, an included document, or one from the library.

use crate::Diagnostic;
use crate::files::{FileKind, JobFiles};
use crate::json::{self, Node};
use std::path::{Path, PathBuf};

pub(crate) struct Source {
    /// What messages call it.
    pub name: String,
    /// What relative paths in it resolve against.
    pub folder: PathBuf,
    pub text: String,
    pub root: Node,
}

impl Source {
    /// Reads and parses a file. `path` is the JSON Pointer at which it stands in the job.
    pub fn open(file: &Path, path: &str, files: &mut JobFiles) -> Result<Source, Box<Diagnostic>> {
        let text = files.text(file, FileKind::Document, path)?;
        let folder = file.parent().unwrap_or(Path::new(""));
        Source::parse(&file.display().to_string(), folder, text, path)
    }

    /// Parses text. `path` is the JSON Pointer at which it stands in the job.
    pub fn parse(
        name: &str,
        folder: &Path,
        text: String,
        path: &str,
    ) -> Result<Source, Box<Diagnostic>> {
        match json::parse(name, &text) {
            Ok(root) => Ok(Source {
                name: name.into(),
                folder: folder.into(),
                text,
                root,
            }),
            Err(mut problem) => {
                problem.path = path.into();
                Err(problem)
            }
        }
    }
}
