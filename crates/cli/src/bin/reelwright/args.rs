//! The command line's arguments.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use reelwright::{Backend, FrameList, JobKind, MovieName, Overrides, SchemaName};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// A headless renderer for cel-shaded cartoon episodes.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 done; 2 bad usage or a bad job; 3 the machine failed.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Render a job to PNG files or a movie, and a result.json
    Render {
        #[command(flatten)]
        run: Run,
        #[command(flatten)]
        part: Part,
        /// Letter each frame with its number and its shot
        #[arg(long)]
        burn_in: bool,
        /// A movie to write in the output folder: .mp4, .mov, .webm, .mkv, .apng or .gif
        #[arg(long, value_name = "NAME")]
        movie: Option<MovieName>,
        /// Write only the movie
        #[arg(long)]
        no_png: bool,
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
        #[command(flatten)]
        run: Run,
        #[command(flatten)]
        part: Part,
    },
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
#[derive(Args, Default, PartialEq)]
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

#[derive(Clone, Copy, ValueEnum)]
enum BackendName {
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
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u32, u32)>,
}

impl Cut {
    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        (overrides.variant, overrides.size) = (self.variant.clone(), self.size);
        overrides
    }
}

#[derive(Args)]
pub struct Run {
    /// The job file
    pub job: PathBuf,
    /// The output folder, in place of the job's
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    cut: Cut,
    /// What draws the frames, in place of the job's choice
    #[arg(long)]
    backend: Option<BackendName>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    pub threads: Option<NonZeroUsize>,
    /// Draw every frame, whatever the folder holds (this version always does)
    #[arg(long)]
    force: bool,
    /// Treat warnings as errors
    #[arg(long)]
    pub strict: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl Run {
    pub fn overrides(&self, Part { frames, scene, shot }: Part) -> Overrides {
        let mut overrides = self.cut.overrides();
        (overrides.frames, overrides.scene, overrides.shot) = (frames, scene, shot);
        overrides.out_dir = self.out.clone();
        overrides.backend = self.backend.map(|name| match name {
            BackendName::Auto => Backend::Auto,
            BackendName::Cpu => Backend::Cpu,
            BackendName::Wgpu => Backend::Wgpu,
        });
        overrides
    }
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some((width.parse().ok()?, height.parse().ok()?)));
    sides.ok_or("expected a width and a height in pixels, such as 1920x1080".into())
}

fn thread_count() -> impl TypedValueParser<Value = NonZeroUsize> {
    clap::value_parser!(u16).range(1..=1024).try_map(|count| NonZeroUsize::try_from(usize::from(count)))
}

fn schema_name() -> impl TypedValueParser<Value = SchemaName> {
    let named = |name: String| {
        SchemaName::ALL.iter().copied().find(|schema| schema.name() == name).ok_or("there is no such schema")
    };
    PossibleValuesParser::new(SchemaName::ALL.iter().map(|schema| schema.name())).try_map(named)
}
