//! Loads a suite and its jobs, and lists their pictures.

use super::folder::Drawn;
use super::selection::{name_of, select};
use crate::budget::Budget;
use crate::error::Error;
use reelwright_compile::Scenes;
use reelwright_player::{Player, Subject};
use reelwright_script::Registry;
use reelwright_spec::files::Disk;
use reelwright_spec::load::JobInput;
use reelwright_spec::suite::{Suite, SuiteJob, Tolerance};
use reelwright_spec::{Code, Diagnostic, Diagnostics};
use reelwright_util::{Cache, cpus};
use std::path::{Path, PathBuf};

/// A suite whose jobs have all loaded.
pub struct Goldens {
    /// The graphics adapter for a check: its number in `reelwright doctor`, or part of its name.
    pub adapter: Option<String>,
    /// Lets an update replace files that are not the suite's goldens.
    pub force: bool,
    /// The suite's own file.
    pub(super) file: PathBuf,
    pub(super) folder: PathBuf,
    /// How far the wgpu back end may stray from a golden.
    pub(super) wgpu_tolerance: Tolerance,
    pub(super) threads: usize,
    /// All the jobs share this cache, so that the suite as a whole keeps to one budget.
    pub(super) cache: Cache,
    pub(super) entries: Vec<Drawn>,
    /// One for each entry.
    pub(super) players: Vec<Player>,
    /// Entry by entry.
    pub(super) pictures: Vec<GoldenPicture>,
    warnings: Vec<Diagnostic>,
}

pub(super) struct GoldenPicture {
    /// The name of its file, without `.png`.
    pub name: String,
    pub entry_index: usize,
    pub subject: Subject,
}

impl Goldens {
    /// Loads a suite and every job that it lists. The error lists the problems of every job.
    pub fn load(file: &Path, budget: Budget) -> Result<Goldens, Error> {
        Goldens::load_within(file, budget, None)
    }

    /// As [`Goldens::load`]. If there is a `root`, it refuses a suite or a job that names a file
    /// outside that folder.
    pub fn load_within(file: &Path, budget: Budget, root: Option<&Path>) -> Result<Goldens, Error> {
        let (suite, warnings) = reelwright_spec::load::suite(file, root)?;
        deny_unknown_keys(&warnings)?;
        let mut goldens = Goldens {
            adapter: None,
            force: false,
            file: file.into(),
            folder: suite.goldens.clone(),
            wgpu_tolerance: suite.tolerance.wgpu,
            threads: cpus::thread_count(budget.threads),
            cache: Cache::new(budget.cache_bytes()),
            entries: Vec::new(),
            players: Vec::new(),
            pictures: Vec::new(),
            warnings,
        };

        let mut errors = Vec::new();
        for (index, entry) in suite.jobs.iter().enumerate() {
            let player = match goldens.load_job(entry, &suite, budget, root) {
                Ok(player) => player,
                Err(problems) => {
                    errors.extend(problems.errors);
                    continue;
                }
            };
            for mut error in goldens.add_pictures(entry, player) {
                error.path = format!("/jobs/{index}");
                error.message = format!("job {index} of `{}`: {}", file.display(), error.message);
                errors.push(error);
            }
        }

        if errors.is_empty() {
            return Ok(goldens);
        }
        let mut problems = Diagnostics::from_iter(errors);
        problems.warnings = goldens.warnings;
        Err(problems.into())
    }

    fn load_job(
        &mut self,
        entry: &SuiteJob,
        suite: &Suite,
        budget: Budget,
        root: Option<&Path>,
    ) -> Result<Player, Diagnostics> {
        let mut overrides = entry.overrides(suite);
        overrides.root = root.map(Path::to_owned);
        budget.apply_to(&mut overrides);

        let input = JobInput::File(&entry.job);
        let mut show = reelwright_compile::load(input, &overrides, &Registry::default(), &Disk)?;
        show.cache = self.cache.clone();
        self.warnings.extend(show.check(Scenes::Asked)?);
        Ok(Player::new(show))
    }

    /// Adds the pictures that an entry selects. Returns the entry's errors, whose paths the caller
    /// must fill in.
    fn add_pictures(&mut self, entry: &SuiteJob, player: Player) -> Vec<Diagnostic> {
        let selected = match select(entry, player.show().kind, player.subjects()) {
            Ok(selected) => selected,
            Err(error) => return vec![Diagnostic::new(Code::InvalidValue, "", error.to_string())],
        };
        let show = player.show();
        let entry_index = self.entries.len();
        self.entries.push(Drawn {
            job: entry.job.clone(),
            entry: name_of(entry),
            names: selected.iter().map(|(name, _)| name.clone()).collect(),
            is_whole_episode: show.kind.has_frames()
                && !show.has_listed_frames()
                && entry.only.is_empty(),
        });
        self.players.push(player);

        let mut errors = Vec::new();
        for (name, subject) in selected {
            // Some file systems ignore case.
            let lowercase = name.to_lowercase();
            if self.names().any(|taken| taken.to_lowercase() == lowercase) {
                let message = format!("another golden is already called `{name}`");
                let problem = Diagnostic::new(Code::Duplicate, "", message);
                errors.push(problem.with_help("give this job a `name`"));
            }
            self.pictures.push(GoldenPicture {
                name,
                entry_index,
                subject,
            });
        }
        errors
    }

    /// The warnings of the suite and of its jobs.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The name of each golden, without `.png`.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.pictures.iter().map(|picture| picture.name.as_str())
    }
}

/// In a job, such a key may be another tool's, and is only a warning.
fn deny_unknown_keys(warnings: &[Diagnostic]) -> Result<(), Error> {
    let mut unknown_keys = warnings.to_vec();
    unknown_keys.retain(|warning| warning.code == Code::UnknownField);
    for problem in &mut unknown_keys {
        problem.message += ", which could leave a picture unchecked";
    }
    Error::deny_warnings(&unknown_keys)
}
