//! `farm`, which prints a job for a render farm's scheduler.
//!
//! It takes the arguments of `render`, and passes them on to the commands that the farm will run:
//! a `render` for each chunk of frames, and a `merge` for each episode.

use crate::console::{print_verbatim, tell, warn};
use crate::exit::bad_usage;
use crate::flags::RenderArgs;
use clap::{Args, ValueEnum};
use reelwright::farm::{self, Episode, Plan};
use reelwright::{Backend, Batch, Job, Overrides};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct FarmArgs {
    engine: Scheduler,
    #[command(flatten)]
    render: RenderArgs,
    /// The frames in each task
    #[arg(long, value_name = "N", default_value = "240")]
    chunk: NonZeroUsize,
}

#[derive(Clone, Copy, ValueEnum)]
enum Scheduler {
    /// An sbatch script
    Slurm,
    /// An Open Job Description template
    Openjd,
}

impl FarmArgs {
    /// Loads and checks every job, and prints the scheduler's script or template.
    pub fn run(&self) -> anyhow::Result<()> {
        if self.render.no_png {
            tell("warning: `--no-png` is ignored, since a farm's movie is made from its PNGs");
        }
        let mut batch = Batch::new(&self.render.jobs, self.render.overrides());
        batch.strict = self.render.run.strict;
        let episodes = batch.map(|file, job, warnings| {
            warn(warnings);
            self.episode(file, job, &batch.overrides)
        })?;

        let plan = Plan {
            program: absolute(&std::env::current_exe()?)?,
            episodes: episodes.into_iter().collect::<Result<_, _>>()?,
            chunk_frames: self.chunk,
            cpus: batch.overrides.threads,
        };
        print_verbatim(&match self.engine {
            Scheduler::Slurm => farm::slurm(&plan),
            Scheduler::Openjd => {
                farm::openjd(&plan).map_err(|error| bad_usage(error.to_string(), error.help()))?
            }
        })
    }

    /// One job's frames, with the arguments that render its chunks and that merge them.
    fn episode(&self, file: &Path, job: &Job, overrides: &Overrides) -> anyhow::Result<Episode> {
        let frames = job.frames();
        if frames.is_empty() {
            let message = format!("`{}` has no frames to share out", file.display());
            return Err(bad_usage(message, "render sheets and views on one machine"));
        }

        // The tasks are given the folder as `--out`, which `--root` does not confine.
        job.check_out_dir()?;

        let mut render = self.command("render", file, job, overrides)?;
        // With `auto`, nodes would choose differently, and their frames could not be merged.
        let needs_gpu = job.backend() == Backend::Wgpu;
        render.value("backend", Some(if needs_gpu { "wgpu" } else { "cpu" }));
        render.value("adapter", overrides.adapter.as_ref().filter(|_| needs_gpu));
        render.switch("no-movie", true);

        // The merge is told what was asked for, and not which frames that came to. So if the job
        // grows before the merge runs, the frames that no chunk drew are found to be missing.
        let mut merge = self.command("merge", file, job, overrides)?;
        merge.value("frames", overrides.frames.as_ref());
        merge.value("scene", overrides.scene.as_ref());
        merge.value("shot", overrides.shot.as_ref());
        merge.value("movie", overrides.movie.as_ref());
        merge.switch("no-movie", overrides.no_movie);

        Ok(Episode {
            frames,
            render_arguments: render.0,
            merge_arguments: merge.0,
            needs_gpu,
        })
    }

    /// A command with the arguments that a job's chunks and its merge must agree on.
    fn command(
        &self,
        name: &str,
        file: &Path,
        job: &Job,
        overrides: &Overrides,
    ) -> anyhow::Result<Arguments> {
        let size = overrides.size;
        let size = size.map(|(width, height)| format!("{width}x{height}"));

        let mut arguments = Arguments(vec![name.into(), absolute(file)?]);
        arguments.value("out", Some(absolute(job.out_dir())?));
        arguments.value("root", overrides.root.as_deref().map(absolute).transpose()?);
        arguments.value("variant", overrides.variant.as_ref());
        arguments.value("size", size);
        arguments.value("threads", overrides.threads);
        arguments.value("cache-mb", overrides.cache_mb);
        arguments.switch("burn-in", overrides.burn_in);
        arguments.switch("force", self.render.run.force);
        arguments.switch("strict", self.render.run.strict);
        arguments.switch("json", self.render.run.json);
        Ok(arguments)
    }
}

/// A command line that is being put together.
struct Arguments(Vec<String>);

impl Arguments {
    /// Adds `--flag=value` if there is a value. The value goes in the same word as its flag, so
    /// that it cannot be taken for another flag.
    fn value(&mut self, flag: &str, value: Option<impl std::fmt::Display>) {
        if let Some(value) = value {
            self.0.push(format!("--{flag}={value}"));
        }
    }

    fn switch(&mut self, flag: &str, is_on: bool) {
        if is_on {
            self.0.push(format!("--{flag}"));
        }
    }
}

/// A path from the root, since a farm's node may start in any folder.
fn absolute(path: &Path) -> anyhow::Result<String> {
    // The `.` makes an empty path acceptable, and going through the components drops it again.
    let path: PathBuf = std::path::absolute(path.join("."))?.components().collect();
    match path.to_str() {
        Some(text) => Ok(text.into()),
        None => {
            let path = path.display();
            let message = format!("`{path}` is not UTF-8, which a farm's job must be");
            Err(bad_usage(message, "rename it"))
        }
    }
}
