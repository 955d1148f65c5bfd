//! Turns `farm`'s arguments into those of its chunks and its merges.

use crate::args::{Episodes, FarmEngine};
use crate::runs::survey;
use crate::say::{bad_usage, print, tell, warn};
use reelwright::{Backend, FrameList, Job};
use reelwright_render::farm::{self, Episode, Plan};
use std::num::NonZeroUsize;
use std::path::Path;

/// A node may start in any folder.
fn absolute(path: &Path) -> anyhow::Result<String> {
    let path = std::path::absolute(path.join("."))?
        .components()
        .collect::<std::path::PathBuf>();
    let refuse = || {
        bad_usage(
            format!(
                "`{}` is not UTF-8, which a farm's job must be",
                path.display()
            ),
            "rename it",
        )
    };
    path.to_str().map(String::from).ok_or_else(refuse)
}

pub fn print_job(
    engine: FarmEngine,
    episodes: &Episodes,
    chunk_frames: NonZeroUsize,
) -> anyhow::Result<()> {
    if episodes.no_png {
        tell("warning: `--no-png` is ignored, since a farm's movie is made from its PNGs");
    }
    let planned = survey(
        &episodes.jobs,
        &episodes.overrides(),
        episodes.run.strict,
        |file, job| episode(file, job, episodes),
    )?;
    let plan = Plan {
        program: absolute(&std::env::current_exe()?)?,
        episodes: planned.into_iter().collect::<Result<_, _>>()?,
        chunk_frames,
        cpus: episodes.run.threads,
    };
    match engine {
        FarmEngine::Slurm => print(&farm::slurm(&plan)),
        FarmEngine::Openjd => print(
            &farm::openjd(&plan)
                .map_err(|message| bad_usage(message, "ask for fewer, longer runs of frames"))?,
        ),
    }
}

fn episode(file: &Path, job: &Job, episodes: &Episodes) -> anyhow::Result<Episode> {
    warn(job.warnings());
    let (overrides, run, frames) = (episodes.overrides(), &episodes.run, job.frames());
    let Some(list) = FrameList::of(frames.iter().copied()) else {
        return Err(bad_usage(
            format!("`{}` has no frames to share out", file.display()),
            "render sheets and views on one machine",
        ));
    };
    let switch = |flag: &str, is_on: bool| is_on.then(|| flag.to_string());
    // With its flag in the same word, no value can be taken for a flag.
    let shared = [
        Some(absolute(file)?),
        Some(format!("--out={}", absolute(job.out_dir())?)),
        overrides.variant.map(|name| format!("--variant={name}")),
        overrides
            .size
            .map(|(width, height)| format!("--size={width}x{height}")),
        run.threads.map(|threads| format!("--threads={threads}")),
        switch("--burn-in", episodes.burn_in),
        switch("--strict", run.strict),
        switch("--json", run.json),
    ];
    // With `auto`, nodes would choose differently, and their frames could not be merged.
    let backend = format!(
        "--backend={}",
        if job.backend() == Backend::Wgpu {
            "wgpu"
        } else {
            "cpu"
        }
    );
    let arguments = |command: &str, own: [Option<String>; 3]| {
        [Some(command.into())]
            .into_iter()
            .chain(shared.clone())
            .chain(own)
            .flatten()
            .collect()
    };
    let movie = episodes
        .movie
        .as_ref()
        .map(|name| format!("--movie={name}"));
    Ok(Episode {
        render: arguments(
            "render",
            [
                Some(backend),
                switch("--no-movie", true),
                switch("--force", run.force),
            ],
        ),
        merge: arguments(
            "merge",
            [
                Some(format!("--frames={list}")),
                movie,
                switch("--no-movie", episodes.no_movie),
            ],
        ),
        frames,
    })
}
