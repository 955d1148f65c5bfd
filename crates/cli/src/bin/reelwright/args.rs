//! The command line's arguments.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use reelwright::{Backend, FrameList, JobKind, MovieName, Overrides, SchemaName};
use reelwright_spec::value::Size;
use std::num::NonZeroUsize;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  reelwright init show && reelwright render show/job.json
  reelwright preview contact_sheet show/job.json
  reelwright render show/job.json --movie show.mp4 --no-png
  reelwright farm slurm ep1.json ep2.json --out /shared/out --chunk 48 | sbatch
  reelwright golden check tests/suite.json --report report

Exit status: 0 done; 1 a check found a difference; 2 bad usage or a bad job; 3 the machine failed; 130 or 143 after a signal.";

/// A headless renderer for cel-shaded cartoon episodes.
#[derive(Parser)]
#[command(name = "reelwright", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Render jobs to PNG files or a movie, and a result.json; frames that are already there are kept
    #[command(
        after_help = "Examples:\n  reelwright render job.json --frames 0-47 --size 640x360\n  reelwright render ep1.json ep2.json --out frames"
    )]
    Render(Episodes),
    /// Make one result.json, and the movie, from runs that shared a folder; print any frames that are missing
    #[command(
        after_help = "Example:\n  missing=$(reelwright merge job.json --out frames) || reelwright render job.json --out frames --frames \"$missing\""
    )]
    Merge(Episodes),
    /// Check a folder's files against its result.json
    #[command(after_help = "Example:\n  reelwright verify frames")]
    Verify {
        /// The output folder
        dir: PathBuf,
        /// Print what was found as JSON
        #[arg(long)]
        json: bool,
    },
    /// Compare two images, or the PNGs in two folders
    #[command(after_help = "Example:\n  reelwright diff before after --report report")]
    Diff {
        /// What is expected
        a: PathBuf,
        /// What is to be checked
        b: PathBuf,
        /// Allow what the two back ends may differ by
        #[arg(long)]
        near: bool,
        #[command(flatten)]
        findings: Findings,
    },
    /// Check a suite's pictures against their goldens, or write those anew
    #[command(after_help = "Example:\n  reelwright golden check suite.json --backend wgpu")]
    Golden {
        action: GoldenAction,
        /// The suite's file
        suite: PathBuf,
        /// What draws the pictures; only cpu writes goldens
        #[arg(long, default_value = "cpu")]
        backend: BackendName,
        /// How many threads to use [default: one for each CPU granted]
        #[arg(long, value_name = "N", value_parser = thread_count())]
        threads: Option<NonZeroUsize>,
        #[command(flatten)]
        findings: Findings,
    },
    /// Print a job for a farm engine: chunks of frames, and then a merge
    #[command(
        after_help = "Examples:\n  reelwright farm slurm job.json --out /shared/out --chunk 48 | sbatch\n  reelwright farm openjd job.json --out /shared/out > template.json && openjd run template.json"
    )]
    Farm {
        engine: FarmEngine,
        #[command(flatten)]
        episodes: Episodes,
        /// The frames in each task
        #[arg(long, value_name = "N", default_value = "240")]
        chunk: NonZeroUsize,
    },
    /// Report every problem in a job, and draw nothing
    Validate {
        /// The job file
        job: PathBuf,
        #[command(flatten)]
        cut: Cut,
        /// Treat warnings as errors
        #[arg(long)]
        strict: bool,
        /// Print the errors and warnings as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print the camera, the actors and the passes of one frame, as JSON
    Inspect {
        /// The job file
        job: PathBuf,
        /// The frame, counted from 0
        #[arg(long, value_name = "N")]
        frame: u32,
        #[command(flatten)]
        cut: Cut,
    },
    /// Draw pictures for review
    Preview {
        /// What to draw
        what: Preview,
        /// The job file
        job: PathBuf,
        #[command(flatten)]
        run: Run,
        #[command(flatten)]
        part: Part,
    },
    /// Write frames as a Rive animation, or a scene as glTF
    #[command(subcommand)]
    Export(crate::export::Export),
    /// Capture a set as pictures, fit Gaussian splats to pictures, or describe a file of splats
    #[command(subcommand)]
    Splat(crate::splat::Splat),
    /// Write a small show to start from
    Init {
        /// The folder; no file in it is replaced
        dir: PathBuf,
    },
    /// Print the JSON Schema of a kind of document
    Schema {
        #[arg(value_parser = schema_name())]
        name: SchemaName,
    },
    /// List the built-in documents, or print one to copy and change
    Library {
        /// One to print, such as characters/otto
        #[arg(value_name = "SHELF/NAME")]
        entry: Option<String>,
    },
    /// Say what this machine can draw with
    Doctor,
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(reelwright completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum GoldenAction {
    /// Fail if a golden is missing or differs
    Check,
    /// Write each golden that is missing or differs
    Update,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FarmEngine {
    /// An sbatch script
    Slurm,
    /// An Open Job Description template
    Openjd,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ProgressStyle {
    /// On standard error: a bar on a terminal, and plain lines elsewhere
    Auto,
    /// Open Job Description's lines, on standard output
    Openjd,
}

/// How a comparison is reported.
#[derive(Args)]
pub struct Findings {
    /// A folder for report.html, junit.xml and the pictures that differ
    #[arg(long, value_name = "DIR")]
    pub report: Option<PathBuf>,
    /// Print each picture's outcome as JSON
    #[arg(long)]
    pub json: bool,
}

/// What `render`, `merge` and `farm` take.
#[derive(Args)]
pub struct Episodes {
    /// The job files; with several, --out gets a folder for each
    #[arg(required = true, value_name = "JOB")]
    pub jobs: Vec<PathBuf>,
    #[command(flatten)]
    pub run: Run,
    #[command(flatten)]
    pub part: Part,
    /// Letter each frame with its number and its shot
    #[arg(long)]
    pub burn_in: bool,
    /// A movie to write in the output folder: .mp4, .mov, .webm, .mkv, .apng or .gif
    #[arg(long, value_name = "NAME")]
    pub movie: Option<MovieName>,
    /// Write only the movie
    #[arg(long)]
    pub no_png: bool,
    /// Write only the PNGs
    #[arg(long, conflicts_with_all = ["movie", "no_png"])]
    pub no_movie: bool,
}

impl Episodes {
    pub fn overrides(&self) -> Overrides {
        let mut overrides = self.run.overrides(self.part.clone());
        (overrides.burn_in, overrides.png) = (self.burn_in, self.no_png.then_some(false));
        (overrides.movie, overrides.no_movie) = (self.movie.clone(), self.no_movie);
        overrides
    }
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Preview {
    /// A sheet for each character, and a line-up of the cast
    ModelSheet,
    /// Each set from every side and from above, and in each lighting preset
    SetViews,
    /// Small pictures of every shot, with frame numbers and shot names
    ContactSheet,
}

impl From<Preview> for JobKind {
    fn from(preview: Preview) -> JobKind {
        match preview {
            Preview::ModelSheet => JobKind::ModelSheet,
            Preview::SetViews => JobKind::SetViews,
            Preview::ContactSheet => JobKind::ContactSheet,
        }
    }
}

/// Which of the episode's frames.
#[derive(Args, Clone, Default, PartialEq)]
pub struct Part {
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

impl Part {
    pub fn applied_to(self, mut overrides: Overrides) -> Overrides {
        (overrides.frames, overrides.scene, overrides.shot) = (self.frames, self.scene, self.shot);
        overrides
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum BackendName {
    /// wgpu on a hardware adapter, otherwise cpu
    Auto,
    /// The built-in rasteriser, whose bytes are the same on every machine
    Cpu,
    /// A graphics adapter, hardware or software
    Wgpu,
}

/// Which cut of the episode, and at what size.
#[derive(Args)]
pub struct Cut {
    /// One of the job's variants
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// The picture's size, in place of the job's
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
}

impl Cut {
    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        (overrides.variant, overrides.size) = (
            self.variant.clone(),
            self.size.map(|Size(width, height)| (width, height)),
        );
        overrides
    }
}

#[derive(Args)]
pub struct Run {
    /// The output folder, in place of the job's
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    cut: Cut,
    /// What draws the frames, in place of the job's choice
    #[arg(long)]
    backend: Option<BackendName>,
    /// How many threads to use [default: one for each CPU granted]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    pub threads: Option<NonZeroUsize>,
    /// Draw every frame, whatever the folder holds
    #[arg(long)]
    pub force: bool,
    /// Treat warnings as errors
    #[arg(long)]
    pub strict: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// How progress is shown
    #[arg(long, value_name = "STYLE", default_value = "auto")]
    pub progress: ProgressStyle,
}

impl Run {
    pub fn overrides(&self, part: Part) -> Overrides {
        let mut overrides = part.applied_to(self.cut.overrides());
        overrides.out_dir = self.out.clone();
        overrides.backend = self.backend.map(Backend::from);
        overrides
    }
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

pub fn thread_count() -> impl TypedValueParser<Value = NonZeroUsize> {
    clap::value_parser!(u16)
        .range(1..=1024)
        .try_map(|count| NonZeroUsize::try_from(usize::from(count)))
}

fn schema_name() -> impl TypedValueParser<Value = SchemaName> {
    let named = |name: String| {
        SchemaName::ALL
            .iter()
            .copied()
            .find(|schema| schema.name() == name)
            .ok_or("there is no such schema")
    };
    PossibleValuesParser::new(SchemaName::ALL.iter().map(|schema| schema.name())).try_map(named)
}
