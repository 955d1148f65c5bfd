//! `init` and `library`, which hand out the documents that are built in.

use crate::console::one_line;
use crate::console::{print, print_verbatim};
use clap::Args;
use reelwright::library;
use reelwright::{Job, Overrides, RunOptions};
use std::path::Path;
use std::path::PathBuf;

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

#[derive(Args)]
pub struct LibraryArgs {
    /// One to print, such as characters/otto; or with --pictures, one to draw, or a shelf such as
    /// props
    #[arg(value_name = "SHELF/NAME")]
    entry: Option<String>,
    /// Draw pictures into this folder, in place of printing
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
}

impl LibraryArgs {
    pub fn run(&self) -> anyhow::Result<()> {
        match (&self.pictures, self.entry.as_deref()) {
            (Some(folder), Some(entry)) => draw(entry, folder),
            (Some(folder), None) => library::PICTURED_SHELVES
                .iter()
                .try_for_each(|shelf| draw(shelf, folder)),
            (None, Some(entry)) => print_verbatim(library::text(entry)?),
            (None, None) => print(&library::entries().join("\n")),
        }
    }
}

/// Each entry is a job of its own, and so has an output folder of its own.
fn draw(entry: &str, folder: &Path) -> anyhow::Result<()> {
    let mut overrides = Overrides::default();
    let text = library::picture_job(entry)?;
    let out_dir = folder.join(entry.replace('/', "."));
    overrides.out_dir = Some(out_dir.clone());
    let result = Job::from_json(&text, ".", &overrides)?.run(&RunOptions::default())?;
    result
        .outputs
        .iter()
        .try_for_each(|output| print(&one_line(&out_dir.join(&output.path).to_string_lossy())))
}
