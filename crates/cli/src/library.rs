//! The documents that are built in: characters, styles, gestures, effects and a starter show.
//!
//! Each is known by its *shelf*, which is its kind, and its name, such as `characters/otto`.

use reelwright_render::Error;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::{Code, Diagnostic};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const STARTER_SHELF: &str = "starter";
/// The starter show's document that names all the others.
const STARTER_JOB: &str = "job";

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
    let path_of = |name: &str| folder.join(format!("{name}.json"));
    let names = reelwright_library::names(STARTER_SHELF);
    for name in &names {
        ensure_vacant(&path_of(name))?;
    }

    std::fs::create_dir_all(folder).map_err(|error| failure("make", folder, &error))?;
    for name in names {
        let path = path_of(name);
        let contents = text(&format!("{STARTER_SHELF}/{name}"))?;
        File::create_new(&path)
            .and_then(|mut file| file.write_all(contents.as_bytes()))
            .map_err(|error| failure("write", &path, &error))?;
    }
    Ok(path_of(STARTER_JOB))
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
