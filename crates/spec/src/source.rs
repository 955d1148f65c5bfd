//! One file of a job: the job's own, an included document, or one from the library.

use crate::files::{FileKind, JobFiles};
use crate::json::{self, Json, Node};
use crate::{Code, Diagnostic};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A parsed file.
pub(crate) struct Source {
    pub file: Arc<SourceFile>,
    pub root: Node,
    /// False for the library's text, and for a job that the caller gave as text.
    pub is_file: bool,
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
    ///
    /// A file that cannot be parsed may be no document at all. Its error quotes it only if it is in
    /// the job's folder and starts as a document does.
    pub fn open(file: &Path, path: &str, files: &mut JobFiles) -> Result<Source, Box<Diagnostic>> {
        let text = files.text(file, FileKind::Document, path)?;
        let folder = file.parent().unwrap_or(Path::new(""));
        let name = file.display().to_string();
        let starts_as_object = json::starts_as_object(&text);

        match Source::parse(&name, folder, text, path) {
            Ok(source) if matches!(source.root.json, Json::Object(_)) => Ok(Source {
                is_file: true,
                ..source
            }),
            Ok(source) => {
                let message = format!("expected an object, and `{name}` has another kind of value");
                let problem = Diagnostic::new(Code::InvalidValue, path, message);
                let placed = problem.placed(&name, &source.file.text, source.root.span);
                Err(placed.unquoted().into())
            }
            Err(problem) if starts_as_object && files.is_in_job_folder(file) => Err(problem),
            Err(problem) => Err(problem.unquoted().into()),
        }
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
        Ok(Source {
            file,
            root,
            is_file: false,
        })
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
