//! What all the benchmarks share: the programs to time, the standard jobs, and a scratch folder.
//!
//! *The room* is the standard job: 48 frames of boxes and cylinders, under a moving camera.

use crate::jobs;
use crate::measure::cost_of;
use crate::programs::{Programs, Render};
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// The folder of this package.
const PACKAGE_DIR: &str = env!("CARGO_MANIFEST_DIR");

#[derive(clap::Args)]
pub struct Options {
    /// A job of 48 frames to use as the room
    #[arg(long, value_name = "JOB")]
    room: Option<PathBuf>,
    /// Another episode to time, beside the library's `lighthouse.json`
    #[arg(long, value_name = "JOB")]
    episode: Vec<PathBuf>,
    /// How many runs each median is taken over. `last-scene` is quick, and takes three times this
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// A `reelwright` program to time, instead of building one
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

pub struct Setup {
    pub programs: Programs,
    /// The job file of the room.
    pub room: PathBuf,
    /// The job files of whole episodes, with characters and dialogue.
    pub episodes: Vec<PathBuf>,
    /// How many runs each median is taken over. In each round, the things that are compared run one
    /// after another, because a machine's speed drifts.
    pub rounds: u32,
    /// It is deleted when the benchmarks end.
    pub scratch: TempDir,
}

impl Setup {
    /// Builds Reelwright for release, unless the options name a program.
    pub fn new(options: Options) -> Result<Setup> {
        let reelwright = match options.program {
            Some(program) => program,
            None => build_for_release()?,
        };
        let programs = Programs {
            reelwright,
            three_js_dir: Path::new(PACKAGE_DIR).join("threejs"),
        };

        let scratch = tempfile::tempdir()?;
        let room = match options.room {
            Some(room) => room,
            None => save_in(&scratch, &jobs::Room::STANDARD.job())?,
        };
        let mut episodes = options.episode;
        episodes.push(example_show("lighthouse.json"));

        Ok(Setup {
            programs,
            room,
            episodes,
            rounds: options.rounds,
            scratch,
        })
    }

    /// Writes a job to a new file in the scratch folder, and returns its path.
    pub fn save(&self, job: &Value) -> Result<PathBuf> {
        save_in(&self.scratch, job)
    }

    /// Saves a job, and renders all of it into an empty folder.
    pub fn render_json(&self, job: &Value) -> Result<Render> {
        self.programs.render(&self.save(job)?, &[])
    }
}

/// The path of one of the library's example jobs.
pub fn example_show(file_name: &str) -> PathBuf {
    repository().join("library/data/shows").join(file_name)
}

pub fn read_json(path: &Path) -> Result<Value> {
    Ok(serde_json::from_slice(&std::fs::read(path)?)?)
}

/// The name by which a job file is printed.
pub fn name_of(job: &Path) -> String {
    job.file_name().unwrap_or_default().to_string_lossy().into()
}

fn repository() -> PathBuf {
    Path::new(PACKAGE_DIR).join("../..")
}

/// Returns the path of the program.
fn build_for_release() -> Result<PathBuf> {
    eprintln!("building for release");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--locked", "-p", "reelwright"]);
    cost_of(cargo.current_dir(PACKAGE_DIR))?;

    let target_dir = match std::env::var_os("CARGO_TARGET_DIR") {
        Some(dir) => PathBuf::from(dir),
        None => repository().join("target"),
    };
    Ok(target_dir.join("release/reelwright"))
}

fn save_in(folder: &TempDir, job: &Value) -> Result<PathBuf> {
    let file = tempfile::NamedTempFile::with_suffix_in(".json", folder)?;
    let path = file.into_temp_path().keep()?;
    std::fs::write(&path, job.to_string())?;
    Ok(path)
}
