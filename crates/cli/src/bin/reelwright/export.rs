//! `export riv` and `export gltf`.

use crate::args::{Cut, Part, ProgressStyle, thread_count};
use crate::progress::Meter;
use crate::say::{counted, print, print_json, warn};
use clap::{Args, Subcommand};
use reelwright::{Code, Diagnostic, Error, RunOptions};
use reelwright_player::Player;
use reelwright_render::export::{self, Format};
use reelwright_spec::Draft;
use serde::Serialize;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(Subcommand)]
pub enum Export {
    /// A range of frames as a Rive animation
    #[command(
        after_help = "Examples:\n  reelwright export riv job.json --out ep.riv --size 640x360\n  reelwright export riv job.json --out otto.riv --actor otto"
    )]
    Riv {
        #[command(flatten)]
        common: Common,
        /// Only this actor and what it holds, on a clear artboard, through one still camera
        #[arg(long, value_name = "ID")]
        actor: Option<String>,
        /// See the actor through the shots' own cameras
        #[arg(long, requires = "actor")]
        keep_shots: bool,
        /// How far an outline may stray on any frame, in pixels
        #[arg(long, value_name = "PX", default_value = "0.58", value_parser = tolerance)]
        tolerance: f32,
    },
    /// One scene's set, props, figures, lights and cameras, with their animation
    #[command(
        after_help = "Example:\n  reelwright export gltf job.json --scene bridge --out bridge.glb"
    )]
    Gltf(Common),
}

#[derive(Args)]
pub struct Common {
    /// The job file
    job: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    cut: Cut,
    #[command(flatten)]
    part: Part,
    /// How many threads to use [default: one for each CPU granted]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<NonZeroUsize>,
    /// Treat warnings as errors, and write nothing if there are any
    #[arg(long)]
    strict: bool,
    /// Print what was written, and the warnings, as JSON
    #[arg(long)]
    pub json: bool,
}

impl Export {
    pub fn common(&self) -> &Common {
        let (Export::Riv { common, .. } | Export::Gltf(common)) = self;
        common
    }
}

fn tolerance(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|px| (0.05..=8.0).contains(px))
        .ok_or("expected a number from 0.05 to 8")
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    status: reelwright::Status,
    path: &'a Path,
    bytes: usize,
    start_frame: u32,
    frames: usize,
    warnings: &'a [Diagnostic],
}

/// The machine's failures keep their own exit status.
pub fn failure(problem: Box<Diagnostic>) -> Error {
    if matches!(problem.code, Code::Backend | Code::Unwritable) {
        Error::Backend(problem)
    } else {
        Error::BadJob((*problem).into())
    }
}

pub fn run(command: &Export) -> anyhow::Result<()> {
    let Common {
        job,
        out,
        cut,
        part,
        threads,
        strict,
        json,
    } = command.common();
    let format = match command {
        Export::Riv {
            actor,
            keep_shots,
            tolerance,
            ..
        } => Format::Riv {
            tolerance_px: *tolerance,
            actor: actor.clone(),
            keeps_shots: *keep_shots,
        },
        Export::Gltf(_) => Format::Gltf,
    };
    let player = Draft::from_file(job, &part.clone().applied_to(cut.overrides()))
        .and_then(Player::new)
        .map_err(Error::BadJob)?;
    let (meter, mut options) = (Meter::new(ProgressStyle::Auto), RunOptions::default());
    let show = |progress| meter.show(progress);
    options.threads = *threads;
    options.progress = Some(&show);
    let exported = export::make(&player, &format, out, &options);
    meter.finish();
    let exported = exported.map_err(failure)?;
    let warnings = [player.job().warnings(), &exported.warnings].concat();
    if *strict && !warnings.is_empty() {
        return Err(Error::BadJob(warnings.into_iter().collect()).into());
    }
    export::write_file(out, &exported.bytes).map_err(failure)?;
    warn(&warnings);
    let (bytes, start_frame, frames) = (
        exported.bytes.len(),
        exported.frames.start,
        exported.frames.len(),
    );
    if *json {
        return print_json(&Report {
            status: reelwright::Status::Ok,
            path: out,
            bytes,
            start_frame,
            frames,
            warnings: &warnings,
        });
    }
    print(&format!(
        "{} has {}, in {bytes} bytes",
        out.display(),
        counted(frames, "frame")
    ))
}
