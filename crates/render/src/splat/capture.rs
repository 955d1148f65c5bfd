//! Photographs a set, and writes the pictures, their cameras and some points in Nerfstudio's layout.

use crate::crew::Crew;
use crate::folder::Folder;
use crate::png::PngWriter;
use crate::{Outcome, Progress, Renderer, RunOptions};
use glam::Mat4;
use reelwright_draw::{Camera, Picture};
use reelwright_formats::splat::write_points;
use reelwright_player::capture::{Shoot, Unseen};
use reelwright_spec::doc::Backend;
use reelwright_spec::nerfstudio::{self, CameraModel, Lens, Transforms};
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::{PremulRgba, SizePx};
use serde::Serialize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Views are drawn this many times as large as they are written, so that thin ink is the same from one to the next.
pub const OVERSAMPLING: u32 = 2;
const IMAGES: &str = "images";
const POINTS_FILE: &str = "sparse_pc.ply";
const POINTS: usize = 40_000;
/// Views are too flat when fewer than this share of their pixels differ from a neighbour.
const LEAST_SHADED_SHARE: f32 = 0.03;
/// There is a warning when more than this share is unseen, and it names this many things.
const MOST_UNSEEN_SHARE: f32 = 0.02;
const THINGS_NAMED: usize = 4;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Captured {
    pub views: usize,
    pub points: usize,
    /// Of the pixels, those that differ from a neighbour.
    pub shaded_share: f32,
    /// Of what could be seen at the site, what no view has.
    pub unseen_share: f32,
    pub warnings: Vec<Diagnostic>,
}

/// Another folder's pictures may be the only copy, so one that has cameras in it is written to only by force.
pub fn capture(
    shoot: &Shoot,
    backend: Backend,
    dir: &Path,
    options: &RunOptions,
) -> Outcome<Captured> {
    let own_names = [nerfstudio::FILE_NAME, POINTS_FILE, &image_path(0)].map(|name| dir.join(name));
    if let Some(file) = own_names
        .iter()
        .find(|file| file.exists() && !options.force)
    {
        let problem = Diagnostic::new(
            Code::OutputExists,
            "",
            format!("`{}` is already there", file.display()),
        );
        return Err(problem
            .with_help("choose another `--out`, or replace the capture with `--force`")
            .into());
    }
    let (renderer, crew, views) = (
        Renderer::open(backend)?,
        Crew::new(options.threads)?,
        shoot.cameras.len(),
    );
    let (_, folder, done) = (
        Folder::create(&dir.join(IMAGES))?,
        Folder::create(dir)?,
        AtomicUsize::new(0),
    );
    let taken = crew.map(views, |view| {
        let (mut large, mut file) = (Picture::clear(SizePx::new(0, 0)), Vec::new());
        renderer.draw(&shoot.frame(view), &mut large)?;
        let picture = shrunk(&large);
        PngWriter::default().write(
            &picture,
            picture.pixels.iter().any(|pixel| !pixel.is_opaque()),
            &mut file,
        );
        folder.write(&image_path(view), &file)?;
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        options
            .progress
            .inspect(|tell| tell(Progress { done, total: views }));
        Ok((
            shoot.points(view, &picture, POINTS.div_ceil(views)),
            shaded_share(&picture),
        ))
    })?;
    let points: Vec<_> = taken.iter().flat_map(|taken| &taken.0).copied().collect();
    folder.write(POINTS_FILE, &write_points(&points))?;
    let text = serde_json::to_string_pretty(&transforms(&shoot.cameras))
        .expect("it has only text for keys")
        + "\n";
    folder.write(nerfstudio::FILE_NAME, text.as_bytes())?;
    let (shaded_share, unseen) = (
        taken.iter().map(|taken| taken.1).sum::<f32>() / views as f32,
        shoot.unseen(),
    );
    let warnings = [flatness(shaded_share), holes(&unseen)]
        .into_iter()
        .flatten()
        .collect();
    Ok(Captured {
        views,
        points: points.len(),
        shaded_share,
        unseen_share: unseen.share,
        warnings,
    })
}

fn image_path(view: usize) -> String {
    format!("{IMAGES}/frame_{:05}.png", view + 1)
}

fn shrunk(large: &Picture) -> Picture {
    let size = SizePx::new(
        large.size.width / OVERSAMPLING,
        large.size.height / OVERSAMPLING,
    );
    let pixel = |place: u32| {
        let (left, top, count) = (
            place % size.width * OVERSAMPLING,
            place / size.width * OVERSAMPLING,
            OVERSAMPLING.pow(2),
        );
        let under = (0..count).map(|at| {
            large.clamped(
                (left + at % OVERSAMPLING) as i32,
                (top + at / OVERSAMPLING) as i32,
            )
        });
        let sum = |channel: usize| {
            under
                .clone()
                .map(|pixel| u32::from(pixel.0[channel]))
                .sum::<u32>()
        };
        PremulRgba([0, 1, 2, 3].map(|channel| ((sum(channel) + count / 2) / count) as u8))
    };
    Picture {
        size,
        pixels: (0..size.area() as u32).map(pixel).collect(),
    }
}

fn shaded_share(picture: &Picture) -> f32 {
    let differs = |&place: &usize| {
        let (x, y) = (
            place as i32 % picture.size.width as i32,
            place as i32 / picture.size.width as i32,
        );
        [picture.clamped(x + 1, y), picture.clamped(x, y + 1)] != [picture.pixels[place]; 2]
    };
    (0..picture.pixels.len()).filter(differs).count() as f32 / picture.pixels.len() as f32
}

fn flatness(shaded_share: f32) -> Option<Diagnostic> {
    let message = format!(
        "the views are too flat to fit: {:.1}% of their pixels differ from a neighbour",
        shaded_share * 100.0
    );
    let help = "a fit finds distances from edges and shading; use the `cel` model, with ink, brushwork or lamps";
    (shaded_share < LEAST_SHADED_SHARE)
        .then(|| Diagnostic::new(Code::FlatViews, "", message).with_help(help))
}

fn holes(Unseen { share, things }: &Unseen) -> Option<Diagnostic> {
    let things = things
        .iter()
        .take(THINGS_NAMED)
        .map(|(name, share)| format!("{:.0}% of {name}", share * 100.0));
    let message = format!(
        "no view has {:.0}% of the set, such as {}",
        share * 100.0,
        Vec::from_iter(things).join(", ")
    );
    let help = "a fit will have holes there; use `--rig sphere`, and more `--views`";
    (*share > MOST_UNSEEN_SHARE)
        .then(|| Diagnostic::new(Code::UnseenSurfaces, "", message).with_help(help))
}

/// The world is the set's own, so a fit can stand in for it with no adjustment.
fn transforms(cameras: &[Camera]) -> Transforms {
    let frame = |(view, camera): (usize, &Camera)| {
        let [right, up, back] =
            [camera.right, camera.up, -camera.forward].map(|axis| axis.extend(0.0));
        let rows = Mat4::from_cols(right, up, back, camera.position_m.extend(1.0))
            .transpose()
            .to_cols_array_2d();
        nerfstudio::Frame {
            file_path: image_path(view),
            transform_matrix: rows.into(),
            ..Default::default()
        }
    };
    let lens = |camera: &Camera| {
        let (centre_px, focal_px) = (
            camera.centre_px() / OVERSAMPLING as f32,
            camera.focal_px / OVERSAMPLING as f32,
        );
        let [w, h, cx, cy] = [
            2.0 * centre_px.x,
            2.0 * centre_px.y,
            centre_px.x,
            centre_px.y,
        ]
        .map(Some);
        let ([fl_x, fl_y], [k1, k2, p1, p2]) = ([Some(focal_px); 2], [Some(0.0); 4]);
        Lens {
            camera_model: Some(CameraModel::Opencv),
            w,
            h,
            fl_x,
            fl_y,
            cx,
            cy,
            k1,
            k2,
            p1,
            p2,
            ..Lens::default()
        }
    };
    Transforms {
        lens: cameras.first().map(lens).unwrap_or_default(),
        ply_file_path: Some(POINTS_FILE.into()),
        frames: cameras.iter().enumerate().map(frame).collect(),
        ..Transforms::default()
    }
}
