//! One file of a job: the job's own, an included document, or one from the library.

use crate::Diagnostic;
use crate::files::{FileKind, JobFiles};
use crate::json::{self, Node};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A parsed file.
pub(crate) struct Source {
    pub file: Arc<SourceFile>,
    pub root: Node,
}

/// What is kept of a file after loading, so that a later problem can be given its line.
///
/// A parsed tree is many times the size of its text, and most files have no problem. So the tree is
/// not kept, and the text is parsed again if one is needed.
pub(crate) struct SourceFile {
    /// What messages call the file.
    pub name: String,
    /// What relative paths in the file resolve against.
    pub folder: PathBuf,
    pub text: String,
    root: OnceLock<Node>,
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
        let root = json::parse(name, &text).map_err(|mut problem| {
            problem.path = path.into();
            problem
        })?;
        let file = Arc::new(SourceFile {
            name: name.into(),
            folder: folder.into(),
            text,
            root: OnceLock::new(),
        });
        Ok(Source { file, root })
    }
}

impl SourceFile {
    /// The parsed text.
    pub fn root(&self) -> &Node {
        self.root.get_or_init(|| {
            json::parse(&self.name, &self.text).expect("the same text was parsed when it was read")
        })
    }
}
