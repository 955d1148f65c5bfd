//! `splat capture`, `splat train` and `splat info`.

use crate::args::{BackendName, ProgressStyle, thread_count};
use crate::export::failure;
use crate::progress::Meter;
use crate::say::{bad_usage, counted, print, print_json, tell, warn};
use crate::signals::Signals;
use clap::{Args, Subcommand, ValueEnum, value_parser};
use reelwright::{Error, JobKind, Overrides, RunOptions, Status};
use reelwright_player::Player;
use reelwright_player::capture::Rig;
use reelwright_render::splat::capture::{OVERSAMPLING, capture};
use reelwright_render::splat::train::{Record, Step, Training};
use reelwright_render::splat::{self, Settings, Shape};
use reelwright_spec::value::Size;
use reelwright_spec::{Draft, limits};
use reelwright_util::{SizePx, libm};
use serde::Serialize;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(Subcommand)]
pub enum Splat {
    /// Photograph a set from all round, in Nerfstudio's layout
    #[command(
        after_help = "Example:\n  reelwright splat capture job.json --set bridge --out capture"
    )]
    Capture(Capture),
    /// Fit splats to a folder in Nerfstudio's layout; run it again to resume
    #[command(after_help = "Example:\n  reelwright splat train capture --out bridge.ply")]
    Train(Train),
    /// Count a file's splats, and say what they are like
    Info {
        /// A .ply, compressed .ply or .splat file
        file: PathBuf,
        /// Print it as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum RigName {
    /// Looks in every direction
    Sphere,
    /// One circle at one height, which leaves a ceiling unseen
    Ring,
}

#[derive(Args)]
pub struct Capture {
    /// The job file
    job: PathBuf,
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The set [default: the first scene's]
    #[arg(long, value_name = "ID")]
    set: Option<String>,
    /// One of its lighting presets [default: the first]
    #[arg(long, value_name = "ID")]
    lighting: Option<String>,
    /// Where the cameras stand
    #[arg(long, default_value = "sphere")]
    rig: RigName,
    /// How many pictures to take
    #[arg(long, value_name = "N", default_value = "240", value_parser = value_parser!(u16).range(1..=10_000))]
    views: u16,
    /// Their size
    #[arg(long, value_name = "WxH", default_value = "320x180")]
    size: Size,
    /// What draws them
    #[arg(long, default_value = "cpu")]
    backend: BackendName,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub struct Train {
    /// The folder, or its transforms.json
    dir: PathBuf,
    /// The .ply file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many steps to take, each with one picture
    #[arg(long, value_name = "N", default_value = "6000", value_parser = value_parser!(u32).range(1..))]
    steps: u32,
    /// How many splats the fit may grow to
    #[arg(long, value_name = "N", default_value = "80000", value_parser = value_parser!(u32).range(1..=limits::SPLATS as i64 / 4))]
    max_splats: u32,
    /// How much colour may change with the view, from 0 to 3
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u32).range(0..=3))]
    sh_degree: u32,
    /// Decides the order of the pictures
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u32,
    /// Shrink wider pictures to this
    #[arg(long, value_name = "PX", default_value = "960", value_parser = value_parser!(u32).range(1..))]
    max_width: u32,
    /// Keep every Nth picture back to judge the fit by, unless the folder lists its own; 0 keeps none
    #[arg(long, value_name = "N", default_value = "8")]
    hold_out: u32,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
struct Common {
    /// Replace what is already there
    #[arg(long)]
    force: bool,
    /// How many threads to use [default: one for each CPU granted]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<NonZeroUsize>,
    /// Print the result, and the warnings, as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a, T> {
    status: Status,
    path: &'a Path,
    #[serde(flatten)]
    rest: T,
}

impl Splat {
    pub fn wants_json(&self) -> bool {
        match self {
            Splat::Capture(Capture { common, .. }) | Splat::Train(Train { common, .. }) => {
                common.json
            }
            Splat::Info { json, .. } => *json,
        }
    }

    pub fn run(&self) -> anyhow::Result<()> {
        match self {
            Splat::Capture(capture) => capture.run(),
            Splat::Train(train) => train.run(),
            Splat::Info { file, json } => info(file, *json),
        }
    }
}

impl Capture {
    fn run(&self) -> anyhow::Result<()> {
        let (Size(width, height), most) = (self.size, SizePx::MAX_SIDE / OVERSAMPLING);
        if width.max(height) > most {
            return Err(bad_usage(
                format!("a capture's pictures are at most {most} pixels a side"),
                "lower `--size`",
            ));
        }
        let mut overrides = Overrides::default();
        (overrides.kind, overrides.size) = (
            Some(JobKind::SetViews),
            Some((width * OVERSAMPLING, height * OVERSAMPLING)),
        );
        let player = Draft::from_file(&self.job, &overrides)
            .and_then(Player::new)
            .map_err(Error::BadJob)?;
        let rig = if let RigName::Ring = self.rig {
            Rig::Ring
        } else {
            Rig::Sphere
        };
        let shoot = player
            .shoot(
                self.set.as_deref(),
                self.lighting.as_deref(),
                rig,
                self.views.into(),
            )
            .map_err(failure)?;
        let (meter, mut options) = (Meter::new(ProgressStyle::Auto), RunOptions::default());
        let show = |progress| meter.show(progress);
        (options.threads, options.force) = (self.common.threads, self.common.force);
        options.progress = Some(&show);
        let captured = capture(&shoot, self.backend.into(), &self.out, &options);
        meter.finish();
        let mut captured = captured.map_err(failure)?;
        captured
            .warnings
            .splice(..0, player.job().warnings().iter().cloned());
        warn(&captured.warnings);
        if self.common.json {
            return print_json(&Report {
                status: Status::Ok,
                path: &self.out,
                rest: captured,
            });
        }
        let (views, points) = (
            counted(captured.views, "view"),
            counted(captured.points, "point"),
        );
        print(&format!("{} has {views} and {points}", self.out.display()))
    }
}

impl Train {
    fn run(&self) -> anyhow::Result<()> {
        let Train {
            steps,
            max_splats,
            sh_degree,
            seed,
            max_width,
            hold_out,
            ref out,
            ..
        } = *self;
        let (signals, meter, first) = (
            Signals::heed()?,
            Meter::new(ProgressStyle::Auto),
            std::sync::OnceLock::new(),
        );
        let progress = |step: Step| {
            let note = format!(
                "{} splats  {:.1} dB",
                step.splats,
                -10.0 * libm::log10f(step.squared_error.max(1e-10))
            );
            meter.count(
                *first.get_or_init(|| step.done as usize - 1),
                step.done as usize,
                steps as usize,
                "steps",
                &note,
            );
        };
        let training = Training {
            dataset: &self.dir,
            out,
            settings: Settings {
                steps,
                max_splats,
                sh_degree,
                seed,
                max_width,
                hold_out,
            },
            force: self.common.force,
            threads: self.common.threads,
            progress: &progress,
            warn: &warn,
            stop: &signals.stop,
        };
        let trained = training.run();
        meter.finish();
        let Some(trained) = trained.map_err(failure)? else {
            tell(&format!(
                "stopped; the same command resumes from {}",
                training.checkpoint().display()
            ));
            if self.common.json {
                print_json(&Report {
                    status: Status::Interrupted,
                    path: &training.checkpoint(),
                    rest: (),
                })?;
            }
            signals.exit()
        };
        if self.common.json {
            return print_json(&Report {
                status: Status::Ok,
                path: out,
                rest: trained,
            });
        }
        print(&format!(
            "{} has {}\n{}",
            out.display(),
            counted(trained.splats, "splat"),
            judged(&trained.record)
        ))
    }
}

fn judged(record: &Record) -> String {
    let Some(scores) = record.psnr_db else {
        return "no view was held out to judge it by".into();
    };
    let nearest = scores
        .nearest_image
        .map(|db| format!(", and the nearest training image {db:.2}"))
        .unwrap_or_default();
    let views = counted(record.held_out_views, "held-out view");
    format!(
        "PSNR {:.2} dB on {views}; untrained it had {:.2}{nearest}",
        scores.fit, scores.untrained
    )
}

fn info(file: &Path, json: bool) -> anyhow::Result<()> {
    let info = splat::info(file).map_err(failure)?;
    warn(&info.warnings);
    if json {
        return print_json(&Report {
            status: Status::Ok,
            path: file,
            rest: info,
        });
    }
    let census = &info.census;
    let shape = match census.shape {
        Shape::Round => "round, as they are before much training",
        Shape::Plates => "plates, as they should be on a surface",
        Shape::Needles => "needles, which show as hairs from new angles",
        Shape::Blades => "blades: flat, and long as well",
    };
    let mut lines = vec![
        format!(
            "splats        {}, of SH degree {}",
            census.count, census.sh_degree
        ),
        format!(
            "bounds        {:.3} to {:.3}",
            census.bounds.min, census.bounds.max
        ),
        format!(
            "core          {:.3} to {:.3}",
            census.core.min, census.core.max
        ),
        format!("floaters      {}", census.floaters),
        format!("opacity       {:.2}", census.median_opacity),
        format!("needle ratio  {:.2}", census.needle_ratio),
        format!("plate ratio   {:.2}", census.plate_ratio),
        format!("shape         {shape}"),
    ];
    if let Some(record) = &info.fit {
        let Settings {
            steps,
            max_splats,
            sh_degree,
            seed,
            max_width,
            hold_out,
        } = record.settings;
        lines.push(format!(
            "fitted with   --steps {steps} --max-splats {max_splats} --sh-degree {sh_degree} --seed {seed}"
        ));
        lines.push(format!(
            "              --max-width {max_width} --hold-out {hold_out}"
        ));
        lines.push(format!("score         {}", judged(record)));
    }
    print(&lines.join("\n"))
}
