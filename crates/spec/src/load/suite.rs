//! Reads a suite of golden frames.

use super::job::{JobInput, open};
use super::shape::Shapes;
use super::walk::{Walker, typed};
use crate::files::{Disk, FileKind, FileSource, JobFiles, resolve};
use crate::suite::Suite;
use crate::{Diagnostic, Diagnostics, Report, check, pointer};
use std::path::Path;

/// Reads a suite, and gives it with its warnings. Its paths are resolved against its own folder,
/// and must be inside `root`, if there is one.
pub fn suite(file: &Path, root: Option<&Path>) -> Result<(Suite, Vec<Diagnostic>), Diagnostics> {
    suite_from(&Disk, file, root)
}

/// As [`suite`], but from any source of files.
pub fn suite_from(
    source: &dyn FileSource,
    file: &Path,
    root: Option<&Path>,
) -> Result<(Suite, Vec<Diagnostic>), Diagnostics> {
    let mut report = Report::default();
    match read(source, file, root, &mut report) {
        Some(suite) if !report.has_errors() => Ok((suite, report.problems().warnings)),
        _ => Err(report.problems()),
    }
}

fn read(
    source: &dyn FileSource,
    file: &Path,
    root: Option<&Path>,
    report: &mut Report,
) -> Option<Suite> {
    let mut files = report.ok(JobFiles::within(source, root))?;
    let source = report.ok(open(JobInput::File(file), &mut files))?;
    let folder = source.file.folder.clone();
    report.add_source("", source.file.clone());

    let clean = Walker::new(&mut files, report).versioned_file(source, &Shapes::of::<Suite>())?;
    let mut suite: Suite = typed(clean, report)?;

    let goldens = suite.goldens.to_string_lossy();
    check::output_name(&goldens, "/goldens", report);
    suite.goldens = resolve(&folder, &goldens);
    report.ok(files.confinement().check_output(&suite.goldens, "/goldens"));

    for (index, entry) in suite.jobs.iter_mut().enumerate() {
        let path = format!("/jobs/{index}");
        if let Some(name) = &entry.name {
            check::output_name(name, &format!("{path}/name"), report);
        }
        for label in entry.stills.keys() {
            let label_path = pointer::child(&format!("{path}/stills"), label);
            check::output_name(label, &label_path, report);
        }

        entry.job = resolve(&folder, &entry.job.to_string_lossy());
        report.ok(files.admit(&entry.job, FileKind::Document, &format!("{path}/job")));
    }
    Some(suite)
}
