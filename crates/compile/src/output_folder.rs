//! Checks the folders that a job names for its output: their names, and that they keep to `--root`.

use crate::paths;
use reelwright_spec::doc::{Job, Output};
use reelwright_spec::files::{JobFiles, resolve};
use reelwright_spec::{Diagnostic, Overrides, Report, check};

const DIR: &str = "/output/dir";

/// Reports each folder that cannot be used. `output` has the one that this run would write to.
///
/// A job that is itself outside the root has its default folder outside too. The job has not named
/// that folder, and only some commands write to it, so its error is returned and not reported.
pub(crate) fn check(
    job: &Job,
    overrides: &Overrides,
    output: &Output,
    files: &JobFiles,
    report: &mut Report,
) -> Option<Diagnostic> {
    let confinement = files.confinement();
    let job_folder = report.folder_of("");

    let mut named = Vec::new();
    if job.output.dir != Output::default().dir {
        named.push((&job.output.dir, DIR.to_owned()));
    }
    for (name, variant) in &job.variants {
        if let Some(dir) = &variant.output.dir {
            named.push((dir, paths::variant(name) + DIR));
        }
    }
    let mut are_named_inside = true;
    for (dir, path) in named {
        let written = dir.to_string_lossy();
        check::output_name(&written, &path, report);
        if overrides.out_dir.is_none() {
            let checked = confinement.check(&resolve(&job_folder, &written), &path);
            are_named_inside &= report.ok(checked).is_some();
        }
    }

    // The caller's own folder may be anywhere. Inside the root, though, it may hold a job's links.
    let is_callers = overrides.out_dir.is_some() && confinement.check(&output.dir, DIR).is_err();
    if is_callers || !are_named_inside {
        return None;
    }
    let refusal = *confinement.check_output(&output.dir, DIR).err()?;
    if confinement.check(&job_folder, "").is_err() {
        return Some(refusal.with_help("give `--out`, or move the job into the root"));
    }
    report.error(refusal);
    None
}
