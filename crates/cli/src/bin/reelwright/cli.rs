//! The list of commands, with their lines and examples in `--help`.

use crate::commands::compare::{DiffArgs, GoldenArgs, VerifyArgs};
use crate::commands::doctor::DoctorArgs;
use crate::commands::export::ExportCommand;
use crate::commands::farm::FarmArgs;
use crate::commands::inspect::{InspectArgs, ShotsArgs, ValidateArgs};
use crate::commands::library::{self, LibraryArgs};
use crate::commands::render::{self, PreviewArgs};
use crate::commands::splat::SplatCommand;
use crate::console::print_verbatim;
use crate::exit::{ExitStatus, Reporting};
use crate::flags::RenderArgs;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use reelwright::SchemaName;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  reelwright init show && reelwright render show/job.json
  reelwright preview contact_sheet show/job.json
  reelwright render show/job.json --movie show.mp4 --no-png
  reelwright farm slurm ep1.json ep2.json --out /shared/out --chunk 48 | sbatch
  reelwright golden check tests/suite.json --report report

Exit status: 0 done; 1 a check found a difference; 2 bad usage or a bad job; 3 the machine failed; \
130 or 143 after a signal.";

const RENDER_EXAMPLES: &str = "\
Examples:
  reelwright render job.json --frames 0-47 --size 640x360
  reelwright render ep1.json ep2.json --out frames";

const MERGE_EXAMPLE: &str = "\
Example:
  missing=$(reelwright merge job.json --out frames) || \
  reelwright render job.json --out frames --frames \"$missing\"";

const FARM_EXAMPLES: &str = "\
Examples:
  reelwright farm slurm job.json --out /shared/out --chunk 48 | sbatch
  reelwright farm openjd job.json --out /shared/out > template.json && openjd run template.json";

/// A headless renderer for cel-shaded cartoon episodes.
#[derive(Parser)]
#[command(name = "reelwright", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Render jobs to PNG files or a movie, and a result.json; frames that are already there are
    /// kept
    #[command(after_help = RENDER_EXAMPLES)]
    Render(RenderArgs),
    /// Make one result.json, and the movie, from runs that shared a folder; print any frames that
    /// are missing
    #[command(after_help = MERGE_EXAMPLE)]
    Merge(RenderArgs),
    /// Check a folder's files against its result.json
    #[command(after_help = "Example:\n  reelwright verify frames")]
    Verify(VerifyArgs),
    /// Compare two images, or the PNGs in two folders
    #[command(after_help = "Example:\n  reelwright diff before after --report report")]
    Diff(DiffArgs),
    /// Check a suite's pictures against their goldens, or write those anew
    #[command(after_help = "Example:\n  reelwright golden check suite.json --backend wgpu")]
    Golden(GoldenArgs),
    /// Print a job for a farm engine: chunks of frames, and then a merge
    #[command(after_help = FARM_EXAMPLES)]
    Farm(FarmArgs),
    /// Report every problem in a job, and draw nothing
    Validate(ValidateArgs),
    /// Print the camera, the actors and the passes of one frame, as JSON
    Inspect(InspectArgs),
    /// Print the shots that `"shots": "auto"` chose, as JSON to edit
    Shots(ShotsArgs),
    /// Draw pictures for review
    Preview(PreviewArgs),
    /// Write frames as a Rive animation, or a scene as glTF
    #[command(subcommand)]
    Export(ExportCommand),
    /// Capture a set as pictures, fit Gaussian splats to pictures, or describe a file of splats
    #[command(subcommand)]
    Splat(SplatCommand),
    /// Write a small show to start from
    Init {
        /// The folder; no file in it is replaced
        dir: PathBuf,
        /// Write a layered drawing to paint over, and a show in which it walks and speaks
        #[arg(long)]
        puppet: bool,
    },
    /// Print the JSON Schema of a kind of document
    Schema {
        #[arg(value_parser = schema_name())]
        name: SchemaName,
    },
    /// List the built-in documents, print one to copy and change, or draw them
    Library(LibraryArgs),
    /// Say what this machine can draw with
    Doctor(DoctorArgs),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(reelwright completions bash)")]
    Completions { shell: Shell },
}

impl Command {
    /// Runs the command, and returns the status to exit with.
    pub fn run(&self) -> anyhow::Result<ExitStatus> {
        match self {
            // These commands choose their own exit status: they may finish and still find a fault.
            Command::Render(args) => return render::render(args),
            Command::Merge(args) => return render::merge(args),
            Command::Preview(args) => return args.run(),
            Command::Verify(args) => return args.run(),
            Command::Diff(args) => return args.run(),
            Command::Golden(args) => return args.run(),

            Command::Farm(args) => args.run()?,
            Command::Validate(args) => args.run()?,
            Command::Inspect(args) => args.run()?,
            Command::Shots(args) => args.run()?,
            Command::Export(command) => command.run()?,
            Command::Splat(command) => command.run()?,
            Command::Init { dir, puppet } => library::init(dir, *puppet)?,
            Command::Schema { name } => print_verbatim(&name.to_json())?,
            Command::Library(args) => args.run()?,
            Command::Completions { shell } => print_verbatim(&completions(*shell))?,
            Command::Doctor(args) => args.run()?,
        }
        Ok(ExitStatus::Done)
    }

    /// How to report this command's failure.
    pub fn reporting(&self) -> Reporting {
        match self {
            Command::Render(args) | Command::Merge(args) => args.run.reporting(),
            Command::Preview(args) => args.run.reporting(),
            Command::Validate(args) => Reporting::json_if(args.json),
            Command::Export(command) => Reporting::json_if(command.wants_json()),
            Command::Splat(command) => Reporting::json_if(command.wants_json()),
            _ => Reporting::default(),
        }
    }
}

fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "reelwright", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// A clap parser for the names of the schemas.
fn schema_name() -> impl TypedValueParser<Value = SchemaName> {
    let names = SchemaName::ALL.iter().map(|schema| schema.name());
    PossibleValuesParser::new(names).try_map(|name| {
        let mut schemas = SchemaName::ALL.iter().copied();
        let found = schemas.find(|schema| schema.name() == name);
        found.ok_or("there is no such schema")
    })
}
