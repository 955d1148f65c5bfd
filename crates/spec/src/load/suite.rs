//! Reads a suite of golden frames.

use super::shape::Shapes;
use super::walk::{Walker, typed};
use crate::files::{Disk, JobFiles, resolve};
use crate::source::Source;
use crate::suite::Suite;
use crate::{Diagnostic, Diagnostics, Report, version};
use std::path::Path;

/// Reads a suite, and gives it with its warnings. Its paths are resolved against its own folder.
pub fn suite(file: &Path) -> Result<(Suite, Vec<Diagnostic>), Diagnostics> {
    let mut report = Report::default();
    match read(file, &mut report) {
        Some(suite) if !report.has_errors() => Ok((suite, report.problems().warnings)),
        _ => Err(report.problems()),
    }
}

fn read(file: &Path, report: &mut Report) -> Option<Suite> {
    let mut files = JobFiles::new(&Disk);
    let source = report.ok(Source::open(file, "", &mut files))?;
    report.add_source("", source.file.clone());
    if !version::is_readable(&source.root, report) {
        return None;
    }

    let clean = Walker::new(&mut files, report).document(source.root, &Shapes::of::<Suite>())?;
    let mut suite: Suite = typed(clean, report)?;

    suite.goldens = resolve(&source.file.folder, &suite.goldens.to_string_lossy());
    for entry in &mut suite.jobs {
        entry.job = resolve(&source.file.folder, &entry.job.to_string_lossy());
    }
    Some(suite)
}
