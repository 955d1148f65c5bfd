//! Loads several jobs with one set of overrides, as `render`, `merge` and `farm` do.

use crate::job::Job;
use reelwright_compile::Scenes;
use reelwright_render::Error;
use reelwright_spec::files::real_path;
use reelwright_spec::{Code, Diagnostic, Diagnostics, Overrides};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A list of job files. Only one job is in memory at a time, so the list may be long.
///
/// If there are several and the overrides name an output folder, each job gets a folder inside it.
/// That folder is named after the job's file, or after the file's own folder if all the files have
/// one name, as `ep1/job.json` and `ep2/job.json` do.
#[non_exhaustive]
pub struct Batch<'a> {
    /// The jobs, in order.
    pub files: &'a [PathBuf],
    /// What each job is loaded with.
    pub overrides: Overrides,
    /// The scenes to solve (see [`Job`]) as each job is loaded. By default, the scenes of its
    /// frames.
    pub scenes: Scenes,
    /// Solves every scene whatever `scenes` says, and treats warnings as errors.
    pub strict: bool,
}

impl<'a> Batch<'a> {
    /// A batch that is not strict.
    pub fn new(files: &'a [PathBuf], overrides: Overrides) -> Batch<'a> {
        Batch {
            files,
            overrides,
            scenes: Scenes::Asked,
            strict: false,
        }
    }

    /// Loads and checks one of the batch's files. Returns the job and its warnings.
    pub fn load(&self, file: &Path) -> Result<(Job, Vec<Diagnostic>), Error> {
        let job = Job::load(file, &self.overrides_for(file))?;
        if self.strict {
            Error::deny_warnings(&job.check(Scenes::All)?)?;
            return Ok((job, Vec::new()));
        }
        let warnings = job.check(self.scenes)?;
        Ok((job, warnings))
    }

    /// Checks every job, and that no two write to one folder. The error has the problems of every
    /// job.
    pub fn check(&self) -> Result<(), Error> {
        self.map(|_, _, _| ()).map(drop)
    }

    /// As [`Batch::check`], and returns the result of calling `take` with each file, its job and
    /// its warnings.
    pub fn map<T>(&self, take: impl Fn(&Path, &Job, &[Diagnostic]) -> T) -> Result<Vec<T>, Error> {
        let mut values = Vec::new();
        let mut problems = Diagnostics::default();
        let mut file_by_folder = BTreeMap::new();
        for file in self.files {
            let (job, warnings) = match self.load(file) {
                Ok(loaded) => loaded,
                Err(Error::BadJob(found)) => {
                    problems.errors.extend(found.errors);
                    continue;
                }
                Err(other) => return Err(other),
            };
            if let Some(earlier) = file_by_folder.insert(real_path(job.out_dir()), file) {
                return Err(shared_folder(earlier, file, job.out_dir()).into());
            }
            values.push(take(file, &job, &warnings));
        }

        if problems.errors.is_empty() {
            Ok(values)
        } else {
            Err(problems.into())
        }
    }

    fn overrides_for(&self, file: &Path) -> Overrides {
        let mut overrides = self.overrides.clone();
        if let Some(out_dir) = &mut overrides.out_dir
            && self.files.len() > 1
        {
            out_dir.push(self.folder_name(file));
        }
        overrides
    }

    fn folder_name(&self, file: &Path) -> OsString {
        let is_namesake = |other: &PathBuf| other.file_name() == file.file_name();
        if self.files.iter().all(is_namesake)
            && let Some(name) = absolute(file).parent().and_then(Path::file_name)
        {
            return name.into();
        }
        file.file_stem().unwrap_or_default().into()
    }
}

/// The path from the root, or as it is if there is no working directory. It need not exist.
fn absolute(path: &Path) -> PathBuf {
    // An empty path means the working directory, but `absolute` refuses one.
    std::path::absolute(Path::new(".").join(path)).unwrap_or(path.into())
}

fn shared_folder(first: &Path, second: &Path, folder: &Path) -> Diagnostic {
    let message = format!(
        "`{}` and `{}` would both write to `{}`",
        first.display(),
        second.display(),
        folder.display()
    );
    Diagnostic::new(Code::InvalidValue, "", message)
        .with_help("give each a file name and an `output.dir` of its own")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_of_first(files: &[&str]) -> PathBuf {
        let files: Vec<PathBuf> = files.iter().map(PathBuf::from).collect();
        let mut overrides = Overrides::default();
        overrides.out_dir = Some("out".into());
        let batch = Batch::new(&files, overrides);
        batch.overrides_for(&files[0]).out_dir.unwrap()
    }

    #[test]
    fn each_job_of_several_gets_a_folder_that_tells_it_apart() {
        assert_eq!(folder_of_first(&["a/one.json"]), Path::new("out"));
        let named = folder_of_first(&["a/one.json", "a/two.json"]);
        assert_eq!(named, Path::new("out/one"));
        let namesakes = folder_of_first(&["a/job.json", "b/job.json"]);
        assert_eq!(namesakes, Path::new("out/a"));
    }
}
