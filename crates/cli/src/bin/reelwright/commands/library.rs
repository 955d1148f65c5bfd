//! `init` and `library`, which hand out the documents that are built in.

use crate::console::{print, print_verbatim};
use reelwright::library;
use std::path::Path;

/// Writes the starter show to a folder.
pub fn init(folder: &Path, has_puppet: bool) -> anyhow::Result<()> {
    let job_file = match has_puppet {
        true => library::write_puppet_starter(folder)?,
        false => library::write_starter(folder)?,
    };
    print(&format!(
        "wrote a show to {}; draw it with `reelwright render` on {}",
        folder.display(),
        job_file.display()
    ))
}

/// Prints one document, or else the names of them all.
pub fn show(entry: Option<&str>) -> anyhow::Result<()> {
    match entry {
        Some(entry) => print_verbatim(library::text(entry)?),
        None => print(&library::entries().join("\n")),
    }
}
