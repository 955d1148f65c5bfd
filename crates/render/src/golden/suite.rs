//! Loads a suite's jobs, draws their pictures, and checks or updates the goldens.

use super::selection::select;
use crate::atomic_file::Destination;
use crate::backend::Renderer;
use crate::budget::Budget;
use crate::compare::{Case, Report, judge, open};
use crate::error::{Error, Outcome};
use crate::subject::draw_list;
use crate::workers::Workers;
use image::RgbaImage;
use reelwright_compile::Scenes;
use reelwright_light::BakeOptions;
use reelwright_media::png::encode_compact;
use reelwright_media::samples::to_rgba_image;
use reelwright_player::{Player, Subject};
use reelwright_script::Registry;
use reelwright_spec::doc::Backend;
use reelwright_spec::files::Disk;
use reelwright_spec::load::JobInput;
use reelwright_spec::suite::{Suite, SuiteJob, Tolerance};
use reelwright_spec::{Code, Diagnostic, Diagnostics};
use reelwright_util::{Cache, cpus};
use std::path::{Path, PathBuf};

/// A suite whose jobs have all loaded.
pub struct Goldens {
    folder: PathBuf,
    /// How far the wgpu back end may stray from a golden.
    wgpu_tolerance: Tolerance,
    threads: usize,
    /// All the jobs share this cache, so that the suite as a whole keeps to one budget.
    cache: Cache,
    players: Vec<Player>,
    pictures: Vec<GoldenPicture>,
    warnings: Vec<Diagnostic>,
}

struct GoldenPicture {
    /// The name of its file, without `.png`.
    name: String,
    player_index: usize,
    subject: Subject,
}

impl GoldenPicture {
    fn file_name(&self) -> String {
        format!("{}.png", self.name)
    }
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
        let mut goldens = Goldens {
            folder: suite.goldens.clone(),
            wgpu_tolerance: suite.tolerance.wgpu,
            threads: cpus::thread_count(budget.threads),
            cache: Cache::new(budget.cache_bytes()),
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
        let player_index = self.players.len();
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
                player_index,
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

    /// Compares each picture with its golden. On the CPU they must be the same; on wgpu they must
    /// be within the suite's tolerance. The pictures of each fault are saved to `report`.
    pub fn check(&self, backend: Backend, report: &Report) -> Result<Vec<Case>, Error> {
        let renderer = Renderer::open(backend)?;
        let tolerance = (!matches!(renderer, Renderer::Cpu(_))).then_some(self.wgpu_tolerance);

        let cases = Workers::new(self.threads)?.map(self.pictures.len(), |index| {
            let drawn = self.draw(index, &renderer)?;
            self.compare(index, &drawn, tolerance, Some(report))
        })?;
        Ok(cases)
    }

    /// Writes each golden that is missing or differs: those are the cases that have a fault. They
    /// are drawn on the CPU, since only its pictures are the same on every machine.
    pub fn update(&self, report: Option<&Report>) -> Result<Vec<Case>, Error> {
        let folder = Destination::create(&self.folder)?;
        let renderer = Renderer::open(Backend::Cpu)?;

        let cases = Workers::new(self.threads)?.map(self.pictures.len(), |index| {
            let drawn = self.draw(index, &renderer)?;
            let case = self.compare(index, &drawn, None, report)?;
            if case.fault.is_some() {
                folder.write(&self.pictures[index].file_name(), &encode_compact(&drawn))?;
            }
            Ok(case)
        })?;
        Ok(cases)
    }

    /// Draws the picture at `index` among [`Goldens::names`].
    #[doc(hidden)]
    pub fn draw(&self, index: usize, renderer: &Renderer) -> Outcome<RgbaImage> {
        let picture = &self.pictures[index];
        let player = &self.players[picture.player_index];
        let bake_options = BakeOptions {
            store: None,
            threads: self.threads,
        };
        let list = draw_list(player, &picture.subject, renderer, &bake_options)?;
        Ok(to_rgba_image(&renderer.picture_of(&list, &self.cache)?))
    }

    fn compare(
        &self,
        index: usize,
        drawn: &RgbaImage,
        tolerance: Option<Tolerance>,
        report: Option<&Report>,
    ) -> Outcome<Case> {
        let picture = &self.pictures[index];
        let golden = open(&self.folder.join(picture.file_name()));
        judge(&picture.name, golden.as_ref(), Ok(drawn), tolerance, report)
    }
}
