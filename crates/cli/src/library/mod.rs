//! The documents that are built in: sets, furniture, characters, props, gestures and more.
//!
//! Each is known by its *shelf*, which is its kind, and its name, such as `characters/otto`.

mod pictures;

pub use pictures::{PICTURED_SHELVES, picture_job};
use reelwright_render::Error;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::{Code, Diagnostic};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const STARTER_SHELF: &str = "starter";
/// The starter show's document that names all the others.
const STARTER_JOB: &str = "job.json";
const PUPPET_STARTER_SHELF: &str = "puppet_starter";
/// The library's drawing that a user paints over, and the name that the copy has.
const PUPPET_TEMPLATE: &str = "tess.svg";
const PUPPET_FILE: &str = "puppet.svg";

/// Every built-in document, as `SHELF/NAME`.
pub fn entries() -> Vec<String> {
    reelwright_library::entries()
}

/// The text of one of the [`entries`].
pub fn text(entry: &str) -> Result<&'static str, Error> {
    let (shelf, name) = entry.rsplit_once('/').unwrap_or_default();
    reelwright_library::text(shelf, name).ok_or_else(|| {
        let message = format!("the library has no `{entry}`");
        let problem = Diagnostic::new(Code::UnknownReference, "", message);
        problem.with_help(suggest(entry, entries())).into()
    })
}

/// Writes a small show to start from, and gives the path of its job file.
///
/// It replaces nothing: if any of its files is already in the folder, it writes none.
pub fn write_starter(folder: &Path) -> Result<PathBuf, Error> {
    write_all(folder, documents_of(STARTER_SHELF)?)
}

/// The same for a layered drawing to paint over, and a show in which it walks and speaks.
pub fn write_puppet_starter(folder: &Path) -> Result<PathBuf, Error> {
    let mut files = documents_of(PUPPET_STARTER_SHELF)?;
    let drawing = reelwright_library::artwork(PUPPET_TEMPLATE).unwrap_or_default();
    files.push((PUPPET_FILE.to_owned(), drawing));
    write_all(folder, files)
}

/// The name of a file, and what is in it.
type NamedFile = (String, &'static [u8]);

fn documents_of(shelf: &str) -> Result<Vec<NamedFile>, Error> {
    let file = |name| {
        Ok((
            format!("{name}.json"),
            text(&format!("{shelf}/{name}"))?.as_bytes(),
        ))
    };
    reelwright_library::names(shelf)
        .into_iter()
        .map(file)
        .collect()
}

fn write_all(folder: &Path, files: Vec<NamedFile>) -> Result<PathBuf, Error> {
    for (name, _) in &files {
        ensure_vacant(&folder.join(name))?;
    }

    std::fs::create_dir_all(folder).map_err(|error| failure("make", folder, &error))?;
    for (name, contents) in files {
        let path = folder.join(name);
        File::create_new(&path)
            .and_then(|mut file| file.write_all(contents))
            .map_err(|error| failure("write", &path, &error))?;
    }
    Ok(folder.join(STARTER_JOB))
}

fn ensure_vacant(path: &Path) -> Result<(), Error> {
    // Unlike `exists`, this also finds a link that leads nowhere.
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    let message = format!("`{}` is already there", path.display());
    let help = "choose another folder, or move that file";
    let problem = Diagnostic::new(Code::Duplicate, "", message);
    Err(problem.with_help(help).into())
}

fn failure(verb: &str, path: &Path, error: &io::Error) -> Diagnostic {
    let message = format!("cannot {verb} `{}`: {error}", path.display());
    Diagnostic::new(Code::Unwritable, "", message)
}
