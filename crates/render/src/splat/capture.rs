//! Photographs one of a job's *sets*, the scenery in which scenes play, from all round, for
//! `reelwright splat capture`.
//!
//! The result is a dataset in Nerfstudio's layout: the pictures, their cameras, and some points on
//! the set's surfaces for a fit of Gaussian splats to start from.

use super::capture_cameras::{IMAGES_DIR, POINTS_FILE, image_path, transforms};
use super::capture_quality::{self, shaded_share};
use crate::atomic_file::Destination;
use crate::backend::Renderer;
use crate::budget::Budget;
use crate::error::{Error, Outcome, refusal};
use crate::options::RunOptions;
use crate::workers::Workers;
use reelwright_compile::Scenes;
use reelwright_draw::Picture;
use reelwright_formats::nerfstudio;
use reelwright_formats::splat::{Point, write_points};
use reelwright_media::png::PngWriter;
use reelwright_media::resize::{Filter, resize};
use reelwright_player::Player;
use reelwright_player::capture::{Capture, Rig};
use reelwright_script::Registry;
use reelwright_spec::doc::{Backend, JobKind};
use reelwright_spec::files::Disk;
use reelwright_spec::load::JobInput;
use reelwright_spec::{Code, Diagnostic, Overrides};
use reelwright_util::SizePx;
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Views are drawn this many times as large as they are written, so that thin ink lines look the
/// same from one view to the next.
const SUPERSAMPLING: u32 = 2;
/// About how many starting points are taken from all the views together.
const POINT_COUNT: usize = 40_000;

/// What to capture, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CaptureOptions {
    /// The set's id; by default that of the first scene's set.
    pub set: Option<String>,
    /// The id of one of its lighting presets; by default the first.
    pub lighting: Option<String>,
    /// Where the cameras stand.
    pub rig: Rig,
    /// How many pictures to take. It must be at least 1.
    pub views: usize,
    /// Their width and height in pixels.
    pub size: (u32, u32),
    /// What draws them.
    pub backend: Backend,
    /// The graphics adapter, as in [`Overrides::adapter`].
    pub adapter: Option<String>,
    /// The threads and the memory that it may use.
    pub budget: Budget,
    /// The folder that the job's files must be in, as for [`Overrides::root`].
    pub root: Option<PathBuf>,
}

impl Default for CaptureOptions {
    fn default() -> CaptureOptions {
        CaptureOptions {
            set: None,
            lighting: None,
            rig: Rig::Sphere,
            views: 240,
            size: (320, 180),
            backend: Backend::default(),
            adapter: None,
            budget: Budget::default(),
            root: None,
        }
    }
}

/// A capture that has been written.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Captured {
    /// How many pictures it has.
    pub views: usize,
    /// How many starting points it has.
    pub points: usize,
    /// The fraction of the pixels that differ from a neighbour. A fit needs such detail.
    pub shaded_share: f32,
    /// Of all that someone standing in the set could see, the fraction that is in no view.
    pub unseen_share: f32,
    /// The job's warnings, and then any about the capture.
    pub warnings: Vec<Diagnostic>,
}

/// What is kept of one view once its picture is written.
struct ViewSummary {
    points: Vec<Point>,
    shaded_share: f32,
}

/// Loads a job, and writes a dataset of one of its sets to `folder`.
///
/// A folder that already has a dataset is refused unless `run.force` is set, since its photographs
/// may be the only copy.
pub fn capture(
    job_file: &Path,
    folder: &Path,
    options: &CaptureOptions,
    run: &RunOptions,
) -> Result<Captured, Error> {
    let player = load(job_file, options)?;
    let mut warnings = player.show().check(Scenes::None)?;
    let set = options.set.as_deref();
    let capture = player.capture(set, options.lighting.as_deref(), options.rig, options.views)?;
    if !run.force {
        ensure_no_dataset(folder, capture.cameras.len())?;
    }

    let renderer = Renderer::open_for(player.show())?;
    let workers = Workers::new(run.thread_count(player.show()))?;
    Destination::create(&folder.join(IMAGES_DIR))?;
    let files = Destination::create(folder)?;

    let views = capture.cameras.len();
    let done = AtomicUsize::new(0);
    let summaries = workers.map(views, |view| {
        let drawn = renderer.picture_of(&capture.frame(view), &player.show().cache)?;
        let summary = write_view(&capture, view, &drawn, &files)?;
        run.report_progress(done.fetch_add(1, Ordering::Relaxed) + 1, views);
        Ok(summary)
    })?;

    let all_points = summaries.iter().flat_map(|summary| &summary.points);
    let points: Vec<Point> = all_points.copied().collect();
    files.write(POINTS_FILE, &write_points(&points))?;
    let cameras = transforms(&capture.cameras, SUPERSAMPLING);
    files.write_json(nerfstudio::FILE_NAME, &cameras)?;

    let shaded_shares = summaries.iter().map(|summary| summary.shaded_share);
    let shaded_share = shaded_shares.sum::<f32>() / views as f32;
    let unseen = workers.install(|| capture.unseen());
    warnings.extend(capture_quality::warnings(shaded_share, &unseen));
    Ok(Captured {
        views,
        points: points.len(),
        shaded_share,
        unseen_share: unseen.share,
        warnings,
    })
}

/// Loads the job at the size that views are drawn at, and as a `SetViews` job, which needs no
/// timeline.
fn load(job_file: &Path, options: &CaptureOptions) -> Result<Player, Error> {
    let (width, height) = options.size;
    let max_side = SizePx::MAX_SIDE / SUPERSAMPLING;
    if width.max(height) > max_side {
        let message = format!("a capture's pictures are at most {max_side} pixels a side");
        return Err(refusal(Code::InvalidValue, message, "lower `--size`").into());
    }
    if options.views == 0 {
        let message = "a capture needs at least one view";
        return Err(refusal(Code::InvalidValue, message, "raise `--views`").into());
    }

    let mut overrides = Overrides::default();
    overrides.kind = Some(JobKind::SetViews);
    overrides.size = Some((width * SUPERSAMPLING, height * SUPERSAMPLING));
    overrides.root = options.root.clone();
    overrides.backend = Some(options.backend);
    overrides.adapter = options.adapter.clone();
    options.budget.apply_to(&mut overrides);

    let input = JobInput::File(job_file);
    let show = reelwright_compile::load(input, &overrides, &Registry::default(), &Disk)?;
    Ok(Player::new(show))
}

fn ensure_no_dataset(folder: &Path, views: usize) -> Outcome<()> {
    let names = [nerfstudio::FILE_NAME, POINTS_FILE].map(String::from);
    for name in names.into_iter().chain((0..views).map(image_path)) {
        let file = folder.join(name);
        if file.exists() {
            let message = format!("`{}` is already there", file.display());
            let help = "choose another `--out`, or replace the capture with `--force`";
            return Err(refusal(Code::OutputExists, message, help));
        }
    }
    Ok(())
}

fn write_view(
    capture: &Capture,
    view: usize,
    drawn: &Picture,
    files: &Destination,
) -> Outcome<ViewSummary> {
    let picture = downsampled(drawn);
    let has_alpha = !picture.is_opaque();
    let mut png = Vec::new();
    PngWriter::default().write(&picture, has_alpha, &mut png);
    files.write(&image_path(view), &png)?;

    let point_count = POINT_COUNT.div_ceil(capture.cameras.len());
    Ok(ViewSummary {
        points: capture.points(view, &picture, point_count),
        shaded_share: shaded_share(&picture),
    })
}

fn downsampled(drawn: &Picture) -> Picture {
    let SizePx { width, height } = drawn.size;
    let size = SizePx::new(width / SUPERSAMPLING, height / SUPERSAMPLING);
    resize(drawn, size, Filter::Box)
}
