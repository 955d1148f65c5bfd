//! The benchmarks. Each runs the `reelwright` program as a whole process, and prints the time and
//! the memory that it took. None fails on a figure. `docs/performance.md` has the latest results.
//!
//! [`jobs`] builds what is rendered, [`parts`] has one file for each group of figures,
//! [`limits`] makes a job at each limit, and [`programs`] and [`measure`] run and time the
//! processes.

mod jobs;
mod limits;
mod measure;
mod parts;
mod programs;
mod setup;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use setup::{Options, Setup};

/// Builds Reelwright for release and times it.
///
/// The `peer` part needs Node.js 20.15, Chromium and Mesa's EGL. On Debian, install
/// `chromium libegl1 libgles2 libgl1-mesa-dri`.
#[derive(Parser)]
struct Arguments {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    limits: parts::limits::Options,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The room, episodes, a movie, moving objects, glass and the wgpu back end, against three.js
    Peer,
    /// Puppets and rigged models beside cards
    Cast,
    /// Solving five minutes of actions and automatic shots, and ten times that
    Directing,
    /// One moving element against none, and a render after an edit against the first
    Changes,
    /// Two threads against one, one still, and a second run with nothing changed
    Runs,
    /// Ten times the elements, the actors, the frames and the scenes; and `last-scene`
    Growth,
    /// One frame from the last of 50 scenes, against a job of that scene alone
    LastScene,
    /// The scripted examples, and late frames against early ones
    Scripts,
    /// Each lighting pass against none, and a lightmap's bake
    Light,
    /// Peak memory at 4K
    Memory,
    /// Drawing half a million Gaussian splats
    Splats,
    /// Photographing a set, and fitting splats to the pictures
    Fit,
    /// A job at each limit, at a tenth of it and just past it, in 3 GB of address space
    Limits,
}

impl Part {
    fn run(self, setup: &Setup, limits: &parts::limits::Options) -> Result<()> {
        match self {
            Part::Peer => parts::peer::run(setup),
            Part::Cast => parts::cast::run(setup),
            Part::Directing => parts::directing::run(setup),
            Part::Changes => parts::changes::run(setup),
            Part::Runs => parts::runs::run(setup),
            Part::Growth => parts::growth::run(setup),
            Part::LastScene => parts::growth::last_scene(setup),
            Part::Scripts => parts::scripts::run(setup),
            Part::Light => parts::light::run(setup),
            Part::Memory => parts::memory::run(setup),
            Part::Splats => parts::splats::run(setup),
            Part::Fit => parts::fit::run(setup),
            Part::Limits => parts::limits::run(setup, limits),
        }
    }
}

fn main() -> Result<()> {
    let Arguments {
        mut parts,
        options,
        limits,
    } = Arguments::parse();
    if let Some(folder) = &limits.write {
        return parts::limits::write_job(&limits, folder);
    }
    if parts.is_empty() {
        parts = Part::value_variants().to_vec();
    }
    // `growth` includes `last-scene`, which need not run twice.
    if parts.contains(&Part::Growth) {
        parts.retain(|part| *part != Part::LastScene);
    }

    let setup = Setup::new(options)?;
    for part in parts {
        part.run(&setup, &limits)?;
    }
    Ok(())
}
