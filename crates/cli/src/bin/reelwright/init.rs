//! Writes the starter show.

use anyhow::Context;
use reelwright::{Code, Diagnostic, Error};
use std::io::Write;
use std::path::{Path, PathBuf};

const SHELF: &str = "starter";

/// Returns the path of the job file. If any of the files is already there, it writes none.
pub fn write(folder: &Path) -> anyhow::Result<PathBuf> {
    let path_of = |name: &str| folder.join(format!("{name}.json"));
    let names = reelwright_library::names(SHELF);
    if let Some(taken) = names
        .iter()
        .map(|name| path_of(name))
        .find(|path| path.symlink_metadata().is_ok())
    {
        let problem = Diagnostic::new(
            Code::Duplicate,
            "",
            format!("`{}` is already there", taken.display()),
        );
        return Err(Error::BadJob(
            problem
                .with_help("choose another folder, or move that file")
                .into(),
        )
        .into());
    }
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make `{}`", folder.display()))?;
    for (path, text) in names
        .into_iter()
        .filter_map(|name| Some((path_of(name), reelwright_library::text(SHELF, name)?)))
    {
        let written =
            std::fs::File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.with_context(|| format!("cannot write `{}`", path.display()))?;
    }
    Ok(path_of("job"))
}
