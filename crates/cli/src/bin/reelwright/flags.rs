//! The groups of flags that several commands share, and the [`Overrides`] that they stand for.
//!
//! The doc comment of each field is its line in `--help`.

use crate::exit::Reporting;
use crate::progress::ProgressStyle;
use clap::builder::{NonEmptyStringValueParser, TypedValueParser};
use clap::{Args, ValueEnum};
use reelwright::{Backend, Budget, FrameList, MovieName, Overrides, Size};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// The limit on `--threads`. A larger number is surely a typing error.
const MAX_THREADS: i64 = 1024;

#[derive(Clone, Copy, ValueEnum)]
enum BackendName {
    /// wgpu on a hardware adapter that the job fits, otherwise cpu
    Auto,
    /// The built-in rasteriser, whose bytes are the same on every machine
    Cpu,
    /// A graphics adapter, hardware or software
    Wgpu,
}

impl From<BackendName> for Backend {
    fn from(name: BackendName) -> Backend {
        match name {
            BackendName::Auto => Backend::Auto,
            BackendName::Cpu => Backend::Cpu,
            BackendName::Wgpu => Backend::Wgpu,
        }
    }
}

/// For every command that can draw on a GPU.
#[derive(Args)]
pub struct BackendFlags {
    /// What draws the pictures [default: cpu, unless the job of a render names another]
    #[arg(long)]
    backend: Option<BackendName>,
    /// The graphics adapter, by its number in `doctor` or part of its name; without --backend, it
    /// implies wgpu
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    pub adapter: Option<String>,
}

impl BackendFlags {
    /// The back end that these flags ask for, if any.
    pub fn chosen(&self) -> Option<Backend> {
        let implied = self.adapter.is_some().then_some(Backend::Wgpu);
        self.backend.map(Backend::from).or(implied)
    }
}

/// For every command that works in parallel.
#[derive(Args)]
pub struct ThreadFlags {
    /// How many threads to use [default: one for each CPU granted]
    #[arg(long = "threads", value_name = "N", value_parser = thread_count())]
    pub count: Option<NonZeroUsize>,
}

fn thread_count() -> impl TypedValueParser<Value = NonZeroUsize> {
    clap::value_parser!(u16)
        .range(1..=MAX_THREADS)
        .try_map(|count| NonZeroUsize::try_from(usize::from(count)))
}

/// For every command that draws.
#[derive(Args)]
pub struct BudgetFlags {
    #[command(flatten)]
    pub threads: ThreadFlags,
    /// The most memory to keep between frames, in MiB; 0 keeps none, and changes no byte of output
    /// [default: 2048]
    #[arg(long, value_name = "MB")]
    pub cache_mb: Option<u32>,
}

impl BudgetFlags {
    pub fn budget(&self) -> Budget {
        let mut budget = Budget::default();
        budget.threads = self.threads.count;
        budget.cache_mb = self.cache_mb;
        budget
    }
}

/// For every command that loads a job or a suite.
#[derive(Args)]
pub struct RootFlags {
    /// Refuse a document that names a file or a folder outside this one, through links too
    #[arg(long = "root", value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

/// Which version of the episode, at what size, and where its files may be.
#[derive(Args)]
pub struct VariantFlags {
    /// One of the job's variants
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// The picture's size, in place of the job's
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    #[command(flatten)]
    root: RootFlags,
}

impl VariantFlags {
    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        overrides.root = self.root.folder.clone();
        overrides.variant = self.variant.clone();
        overrides.size = self.size.map(|Size(width, height)| (width, height));
        overrides
    }
}

/// Which of the episode's frames.
#[derive(Args)]
pub struct FrameFlags {
    /// Only these frames: 12, 0-47, 0-47x2, or several joined by commas
    #[arg(long, value_name = "LIST")]
    frames: Option<FrameList>,
    /// Only this scene
    #[arg(long, value_name = "ID")]
    scene: Option<String>,
    /// Only this shot
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
}

impl FrameFlags {
    pub fn is_any_given(&self) -> bool {
        self.frames.is_some() || self.scene.is_some() || self.shot.is_some()
    }

    pub fn apply_to(&self, overrides: &mut Overrides) {
        overrides.frames = self.frames.clone();
        overrides.scene = self.scene.clone();
        overrides.shot = self.shot.clone();
    }
}

/// For the commands that write a job's pictures to its output folder.
#[derive(Args)]
pub struct RunFlags {
    /// The output folder, in place of the job's
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    variant: VariantFlags,
    #[command(flatten)]
    backend: BackendFlags,
    #[command(flatten)]
    budget: BudgetFlags,
    /// Draw every frame, and replace whatever is in the way, such as another job's frames
    #[arg(long)]
    pub force: bool,
    /// Check every scene, and treat warnings as errors
    #[arg(long)]
    pub strict: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// How progress is shown
    #[arg(long, value_name = "STYLE", default_value = "auto")]
    pub progress: ProgressStyle,
    #[command(flatten)]
    pub frames: FrameFlags,
}

impl RunFlags {
    pub fn overrides(&self) -> Overrides {
        let mut overrides = self.variant.overrides();
        overrides.out_dir = self.out.clone();
        overrides.backend = self.backend.chosen();
        overrides.adapter = self.backend.adapter.clone();
        self.budget.budget().apply_to(&mut overrides);
        self.frames.apply_to(&mut overrides);
        overrides
    }

    pub fn reporting(&self) -> Reporting {
        Reporting {
            json: self.json,
            openjd: self.progress == ProgressStyle::Openjd,
        }
    }
}

/// All the arguments of `render` and `merge`, which `farm` takes too and passes on.
#[derive(Args)]
pub struct RenderArgs {
    /// The job files; with several, --out gets a folder for each
    #[arg(required = true, value_name = "JOB")]
    pub jobs: Vec<PathBuf>,
    #[command(flatten)]
    pub run: RunFlags,
    /// Letter each frame with its number and its shot
    #[arg(long)]
    burn_in: bool,
    /// A movie to write in the output folder: .mp4, .mov, .webm, .mkv, .apng or .gif
    #[arg(long, value_name = "NAME")]
    movie: Option<MovieName>,
    /// Write only the movie
    #[arg(long)]
    pub no_png: bool,
    /// Write only the PNGs
    #[arg(long, conflicts_with_all = ["movie", "no_png"])]
    no_movie: bool,
}

impl RenderArgs {
    pub fn overrides(&self) -> Overrides {
        let mut overrides = self.run.overrides();
        overrides.burn_in = self.burn_in;
        overrides.movie = self.movie.clone();
        overrides.no_movie = self.no_movie;
        overrides.png = self.no_png.then_some(false);
        overrides
    }
}
