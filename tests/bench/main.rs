//! The benchmarks. They print figures and fail on none: `docs/performance.md` says what each is for.

mod jobs;
mod measure;
mod splats;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use jobs::ROOM_FRAMES;
use measure::{Programs, Render, cost_of, median};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Builds Reelwright for release and times it. The three.js runner needs Node.js 20.15, Chromium and Mesa's EGL: on
/// Debian, `chromium libegl1 libgles2 libgl1-mesa-dri`.
#[derive(Parser)]
struct Arguments {
    /// Which to run [default: all]
    parts: Vec<Part>,
    /// A job of 48 frames to use as the room
    #[arg(long, value_name = "JOB")]
    room: Option<PathBuf>,
    /// Another episode to time beside the cold open
    #[arg(long, value_name = "JOB")]
    episode: Vec<PathBuf>,
    /// How many runs each median is taken over
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// A program to time instead of building one
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    /// The room, the episodes and wgpu, against three.js
    Peer,
    /// One thread, one still, and a second run
    Runs,
    /// Ten times the elements, the actors and the frames
    Growth,
    /// The scripted examples, and late frames against early ones
    Scripts,
    /// Each pass against none, and a bake
    Light,
    /// Peak memory at 4K
    Memory,
    /// Half a million splats
    Splats,
    /// Capturing the bridge, and fitting splats to that
    Fit,
}

struct Bench {
    programs: Programs,
    room: PathBuf,
    episodes: Vec<PathBuf>,
    shows: PathBuf,
    rounds: u32,
    scratch: tempfile::TempDir,
}

fn main() -> Result<()> {
    let (arguments, here) = (Arguments::parse(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let (repository, scratch) = (here.join("../.."), tempfile::tempdir()?);
    let target =
        std::env::var_os("CARGO_TARGET_DIR").map_or(repository.join("target"), PathBuf::from);
    if arguments.program.is_none() {
        eprintln!("building for release");
        cost_of(
            Command::new(env!("CARGO"))
                .args(["build", "--release", "--locked", "-p", "reelwright"])
                .current_dir(here),
        )?;
    }
    let shows = repository.join("library/data/shows");
    let bench = Bench {
        programs: Programs {
            reelwright: arguments
                .program
                .unwrap_or(target.join("release/reelwright")),
            peer: here.join("threejs"),
        },
        room: arguments
            .room
            .map_or_else(|| saved(&scratch, &jobs::room(8, 1, ROOM_FRAMES)), Ok)?,
        episodes: arguments
            .episode
            .into_iter()
            .chain([shows.join("lighthouse.json")])
            .collect(),
        shows,
        rounds: arguments.rounds,
        scratch,
    };
    for part in Part::value_variants()
        .iter()
        .filter(|part| arguments.parts.is_empty() || arguments.parts.contains(part))
    {
        match part {
            Part::Peer => bench.against_three_js()?,
            Part::Runs => bench.runs()?,
            Part::Growth => bench.growth()?,
            Part::Scripts => bench.scripts()?,
            Part::Light => bench.light()?,
            Part::Memory => bench.memory()?,
            Part::Splats => bench.splats()?,
            Part::Fit => bench.fit()?,
        }
    }
    Ok(())
}

fn saved(scratch: &tempfile::TempDir, job: &Value) -> Result<PathBuf> {
    let (mut file, path) = tempfile::Builder::new()
        .suffix(".json")
        .tempfile_in(scratch)?
        .keep()?;
    serde_json::to_writer(&mut file, job)?;
    Ok(path)
}

fn name_of(job: &Path) -> String {
    job.file_name().unwrap_or_default().to_string_lossy().into()
}

fn print_run(name: &str, render: &Render, ratio: f64) {
    let (frames, Render { cost, .. }) = (render.result.outputs.len(), render);
    println!(
        "{name}: {frames} frames in {:.2} s, {:.1} ms a frame, {ratio:.1}× three.js, {:.0} MB",
        cost.sec,
        render.ms_a_frame(),
        cost.peak_mb
    );
    println!(
        "    {}",
        render
            .shares()
            .map(|(stage, share)| format!("{stage} {:.0}%", share * 100.0))
            .join(", ")
    );
}

impl Bench {
    /// The things that a round compares are run one after another, since a machine's speed drifts.
    fn in_rounds<T>(&self, round: impl Fn() -> Result<T>) -> Result<Vec<T>> {
        (0..self.rounds).map(|_| round()).collect()
    }

    fn against_three_js(&self) -> Result<()> {
        let Bench { programs, room, .. } = self;
        if !programs.peer.join("node_modules").is_dir() {
            cost_of(Command::new("npm").arg("ci").current_dir(&programs.peer))?;
        }
        // This fills its shader cache.
        programs.three_js(room, 2)?;
        let mut pairs = self.in_rounds(|| {
            Ok((
                programs.render(room, &[])?,
                programs.three_js(room, ROOM_FRAMES)?.sec,
            ))
        })?;
        let (ratio, peer_sec) = (
            median(pairs.iter().map(|(ours, theirs)| theirs / ours.cost.sec)),
            median(pairs.iter().map(|pair| pair.1)),
        );
        let peer_ms = peer_sec * 1000.0 / f64::from(ROOM_FRAMES);
        println!("three.js: the room in {peer_sec:.2} s, {peer_ms:.0} ms a frame");
        pairs.sort_by(|a, b| a.0.cost.sec.total_cmp(&b.0.cost.sec));
        let middle = &pairs[pairs.len() / 2].0;
        print_run("the room", middle, ratio);
        let stages = middle.result.timing.stage_sec;
        let floor_ms =
            (stages.encode + stages.hash + stages.write) * 1000.0 / f64::from(2 * ROOM_FRAMES);
        println!(
            "its output alone: {floor_ms:.1} ms a frame, {:.1}× three.js",
            peer_ms / floor_ms
        );
        for episode in &self.episodes {
            let render = programs.render(episode, &["--size", "1920x1080"])?;
            print_run(&name_of(episode), &render, peer_ms / render.ms_a_frame());
        }
        let render = programs.render(room, &["--backend", "wgpu"])?;
        print_run(
            &format!("the room on {}", render.result.engine.adapter),
            &render,
            peer_sec / render.cost.sec,
        );
        Ok(())
    }

    fn runs(&self) -> Result<()> {
        let Bench { programs, room, .. } = self;
        let alone = || Ok(programs.render(room, &["--threads", "1"])?.cost.sec);
        let rounds = self.in_rounds(|| {
            let out = tempfile::tempdir()?;
            let (one, first) = (
                alone()?,
                programs
                    .render_into(room, out.path(), &["--force"])?
                    .cost
                    .sec,
            );
            let (again, still) = (
                programs.render_into(room, out.path(), &[])?,
                programs.render(room, &["--frames", "24"])?,
            );
            let [a, b]: [Result<f64>; 2] = std::thread::scope(|scope| {
                let other = scope.spawn(alone);
                [alone(), other.join().expect("it has nothing to panic at")]
            });
            Ok([
                one / first,
                4.0 * one / (a? + b?),
                first / still.cost.sec,
                first / again.cost.sec,
            ])
        })?;
        let [threads, processes, still, again] =
            [0, 1, 2, 3].map(|figure| median(rounds.iter().map(|round| round[figure])));
        println!(
            "two threads against one: {threads:.2}×, where two processes side by side get {processes:.2}×"
        );
        println!("one still against the room: 1/{still:.1} of its time");
        println!("the room again, unchanged: {again:.1}× faster");
        Ok(())
    }

    fn growth(&self) -> Result<()> {
        let pairs = [
            (
                "146 to 1,442 elements",
                [
                    jobs::room(8, 1, ROOM_FRAMES),
                    jobs::room(20, 4, ROOM_FRAMES),
                ],
            ),
            ("2 to 20 actors", [2, 20].map(jobs::crowd)),
            (
                "48 to 480 frames",
                [1, 10].map(|times| jobs::room(8, 1, times * ROOM_FRAMES)),
            ),
            (
                "5 to 50 scenes, and 1,440 to 14,400 frames",
                [5, 50].map(jobs::serial),
            ),
        ];
        for (name, pair) in pairs {
            let [few, many] =
                pair.map(|job| self.programs.render(&saved(&self.scratch, &job)?, &[]));
            let (few, many) = (few?.cost, many?.cost);
            println!(
                "{name}: {:.1}× the time, and {:.0} MB to {:.0} MB",
                many.sec / few.sec,
                few.peak_mb,
                many.peak_mb
            );
        }
        Ok(())
    }

    fn scripts(&self) -> Result<()> {
        for name in ["carousel.json", "fireworks.json", "wave.json"] {
            let render = self.programs.render(&self.shows.join(name), &[])?;
            println!(
                "{name}: {:.0} ms a frame, {:.0} MB",
                render.ms_a_frame(),
                render.cost.peak_mb
            );
        }
        let wave: Value = serde_json::from_slice(&std::fs::read(self.shows.join("wave.json"))?)?;
        let [few, many] = [1, 10].map(|times| {
            self.programs
                .render(&saved(&self.scratch, &jobs::wider(&wave, times))?, &[])
        });
        let (few, many) = (few?, many?);
        println!(
            "1,000 to 10,000 moving objects: {:.1}× the time, {:.0} ms a frame, {:.0} MB",
            many.cost.sec / few.cost.sec,
            many.ms_a_frame(),
            many.cost.peak_mb
        );
        let long = saved(&self.scratch, &jobs::with_titles_for_hours(&wave))?;
        let run_sec = |frames| {
            Ok::<_, anyhow::Error>(
                self.programs
                    .render(&long, &["--frames", frames])?
                    .result
                    .timing
                    .total_sec,
            )
        };
        let ratio = median(self.in_rounds(|| Ok(run_sec("960000-960047")? / run_sec("0-47")?))?);
        println!(
            "the eleventh hour against the first, after 20,000 overlay ops: {ratio:.2}× the time"
        );
        Ok(())
    }

    fn light(&self) -> Result<()> {
        let jobs = [
            (
                "the room",
                serde_json::from_slice(&std::fs::read(&self.room)?)?,
            ),
            ("the engine room", jobs::engine_room()),
        ];
        for (name, job) in &jobs {
            let sec = |passes: Value| {
                Ok::<_, anyhow::Error>(
                    self.programs
                        .render(&saved(&self.scratch, &jobs::with_passes(job, passes))?, &[])?
                        .cost
                        .sec,
                )
            };
            let rounds = self.in_rounds(|| {
                let plain_sec = sec(json!({}))?;
                Ok([
                    sec(json!({"ssao": {}}))? / plain_sec,
                    sec(json!({"ssgi": {}}))? / plain_sec,
                ])
            })?;
            let [ssao, ssgi] = [0, 1].map(|pass| median(rounds.iter().map(|round| round[pass])));
            println!("{name}: {ssao:.2}× the time with SSAO, and {ssgi:.2}× with SSGI");
        }
        let (baked, out) = (
            saved(
                &self.scratch,
                &jobs::with_passes(&jobs[1].1, json!({"lightmap": {}})),
            )?,
            tempfile::tempdir()?,
        );
        let [first, next] = ["0", "1"].map(|frame| {
            self.programs
                .render_into(&baked, out.path(), &["--frames", frame])
        });
        let (first, next) = (first?.cost, next?.cost);
        println!(
            "a lightmapped still of it: {:.2} s and {:.0} MB, or {:.2} s with the bake on disk",
            first.sec, first.peak_mb, next.sec
        );
        let (all, plain) = (
            self.programs.render_into(&baked, out.path(), &[])?,
            self.programs
                .render(&saved(&self.scratch, &jobs[1].1)?, &[])?,
        );
        println!(
            "its frames: {:.2}× the time with a lightmap",
            all.cost.sec / plain.cost.sec
        );
        let ball = self.programs.render(
            &self.shows.join("light.json"),
            &["--scene", "glass", "--size", "1920x1080"],
        )?;
        println!(
            "round a glass ball in close-up, with its bake: {:.0} ms a frame",
            ball.ms_a_frame()
        );
        Ok(())
    }

    fn memory(&self) -> Result<()> {
        let room = self.programs.render(&self.room, &["--size", "3840x2160"])?;
        println!(
            "the room at 4K: {:.0} MB, {:.0} ms a frame",
            room.cost.peak_mb,
            room.ms_a_frame()
        );
        for episode in &self.episodes {
            let render = self.programs.render(episode, &["--size", "3840x2160"])?;
            println!(
                "{} at 4K: {:.0} MB, {:.0} ms a frame",
                name_of(episode),
                render.cost.peak_mb,
                render.ms_a_frame()
            );
        }
        Ok(())
    }
}
