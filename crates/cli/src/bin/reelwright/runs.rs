//! Renders or merges one job or several, and says what came of it.

use crate::Finding;
use crate::args::{ProgressStyle, Run};
use crate::progress::{Meter, tell_openjd};
use crate::say::{bad_usage, colored, counted, print, print_json, tell, warn};
use crate::signals::Signals;
use reelwright::{Diagnostics, Error, Job, Overrides, RenderResult, RunOptions, Severity};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub fn load(file: &Path, overrides: &Overrides, strict: bool) -> Result<Job, Error> {
    let job = Job::load(file, overrides)?;
    if strict && !job.warnings().is_empty() {
        Err(Error::BadJob(job.warnings().iter().cloned().collect()))
    } else {
        Ok(job)
    }
}

/// The overrides for one of several jobs. In `--out` each has a folder, named for its file; or for its own folder, if
/// every file has the same name.
pub fn overrides_for(file: &Path, files: &[PathBuf], overrides: &Overrides) -> Overrides {
    let mut own = overrides.clone();
    if let Some(folder) = own.out_dir.as_mut().filter(|_| files.len() > 1) {
        let whole = std::path::absolute(file).unwrap_or(file.into());
        let are_alike = files
            .iter()
            .all(|other| other.file_name() == file.file_name());
        folder.push(
            whole
                .parent()
                .and_then(Path::file_name)
                .filter(|_| are_alike)
                .or(file.file_stem())
                .unwrap_or_default(),
        );
    }
    own
}

/// Loads each job in turn and takes something from it. The error has the problems of them all.
pub fn survey<T>(
    files: &[PathBuf],
    overrides: &Overrides,
    strict: bool,
    take: impl Fn(&Path, &Job) -> T,
) -> anyhow::Result<Vec<T>> {
    let (mut taken, mut problems, mut writers) =
        (Vec::new(), Diagnostics::default(), BTreeMap::new());
    for file in files {
        match load(file, &overrides_for(file, files, overrides), strict) {
            Ok(job) => {
                if let Some(other) =
                    writers.insert(std::path::absolute(job.out_dir().join("."))?, file)
                {
                    let message = format!(
                        "`{}` and `{}` would both write to `{}`",
                        other.display(),
                        file.display(),
                        job.out_dir().display()
                    );
                    return Err(bad_usage(
                        message,
                        "give each a file name and an `output.dir` of its own",
                    ));
                }
                taken.push(take(file, &job));
            }
            Err(Error::BadJob(found)) => problems.errors.extend(found.errors),
            Err(other) => return Err(other.into()),
        }
    }
    if problems.errors.is_empty() {
        Ok(taken)
    } else {
        Err(Error::BadJob(problems).into())
    }
}

type Action = fn(&Job, &RunOptions) -> Result<RenderResult, Error>;

pub fn each(
    files: &[PathBuf],
    overrides: &Overrides,
    run: &Run,
    action: Action,
) -> anyhow::Result<Finding> {
    let signals = Signals::heed()?;
    // A batch must not find its last job bad after a night spent on the others.
    if files.len() > 1 {
        survey(files, overrides, run.strict, |_, _| ())?;
    }
    let mut results = Vec::new();
    let print_all = |results: &[RenderResult]| match results {
        _ if !run.json => Ok(()),
        [only] if files.len() == 1 => print_json(only),
        all => print_json(&all),
    };
    for file in files {
        let job = load(file, &overrides_for(file, files, overrides), run.strict)?;
        warn(job.warnings());
        let meter = Meter::new(run.progress);
        let show = |progress| meter.show(progress);
        let stopped = |result: &RenderResult| {
            meter.finish();
            tell(&format!(
                "interrupted, with {} written; run it again to go on",
                counted(result.outputs.len(), "file")
            ));
            _ = print_all(&[&results[..], std::slice::from_ref(result)].concat());
            signals.exit()
        };
        let mut options = RunOptions::default();
        (options.threads, options.force) = (run.threads, run.force);
        options.progress = Some(&show);
        options.stop = Some(&signals.stop);
        options.stopped = Some(&stopped);
        let result = action(&job, &options);
        meter.finish();
        let result = result?;
        warn(&result.warnings[job.warnings().len()..]);
        for problem in &result.errors {
            tell(&problem.render(Severity::Error, colored()));
            if run.progress == ProgressStyle::Openjd {
                tell_openjd("fail", &problem.message);
            }
        }
        match &result.missing_frames {
            _ if run.json => {}
            Some(frames) if files.len() > 1 => print(&format!("{}: {frames}", file.display()))?,
            Some(frames) => print(frames)?,
            None => print(&summary(&job, &result))?,
        }
        results.push(result);
    }
    print_all(&results)?;
    Ok(
        if results.iter().any(|result| result.missing_frames.is_some()) {
            Finding::Difference
        } else {
            Finding::AllWell
        },
    )
}

fn summary(job: &Job, result: &RenderResult) -> String {
    let (pictures, others): (Vec<_>, Vec<_>) = result
        .outputs
        .iter()
        .partition(|output| output.path.to_lowercase().ends_with(".png"));
    let reused = match pictures.iter().filter(|picture| picture.reused).count() {
        0 => String::new(),
        count => format!(" ({count} reused)"),
    };
    let pictures =
        (!pictures.is_empty()).then(|| counted(pictures.len(), "picture") + reused.as_str());
    let files: Vec<_> = pictures
        .into_iter()
        .chain(others.iter().map(|other| other.path.clone()))
        .collect();
    let (folder, seconds) = (job.out_dir().display(), result.timing.total_sec);
    format!(
        "{} and result.json are in {folder}, after {seconds:.2} s ({})",
        files.join(", "),
        result.engine.adapter
    )
}
