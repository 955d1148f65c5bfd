//! The list of `splat` commands, with their lines and examples in `--help`.

use super::capture::CaptureArgs;
use super::info::InfoArgs;
use super::train::TrainArgs;
use clap::Subcommand;

const CAPTURE_EXAMPLE: &str = "\
Example:
  reelwright splat capture job.json --set bridge --out capture";

#[derive(Subcommand)]
pub enum SplatCommand {
    /// Photograph a set from all round, in Nerfstudio's layout
    #[command(after_help = CAPTURE_EXAMPLE)]
    Capture(CaptureArgs),
    /// Fit splats to a folder in Nerfstudio's layout; run it again to resume
    #[command(after_help = "Example:\n  reelwright splat train capture --out bridge.ply")]
    Train(TrainArgs),
    /// Count a file's splats, and say what they are like
    Info(InfoArgs),
}

impl SplatCommand {
    pub fn run(&self) -> anyhow::Result<()> {
        match self {
            SplatCommand::Capture(args) => args.run(),
            SplatCommand::Train(args) => args.run(),
            SplatCommand::Info(args) => args.run(),
        }
    }

    pub fn wants_json(&self) -> bool {
        match self {
            SplatCommand::Capture(args) => args.json,
            SplatCommand::Train(args) => args.json,
            SplatCommand::Info(args) => args.json,
        }
    }
}
