//! Times the drawing of half a million Gaussian splats, which are soft, coloured ellipsoids.
//!
//! The splats are a fog that fills the view. All are faint, so none hides another and none can be
//! skipped. Their size is chosen to give a set *overdraw*: the mean number of splats on a pixel.

use crate::setup::Setup;
use anyhow::Result;
use glam::{Vec2, Vec3};
use reelwright_draw::Camera;
use reelwright_formats::splat::{self, Cloud, Form};
use reelwright_splat::{PinholeCamera, ProjectedSplat};
use reelwright_util::{Seed, SizePx, libm};
use serde_json::{Value, json};
use std::f32::consts::TAU;
use std::io::Write;
use std::path::Path;

const SPLAT_COUNT: u32 = 500_000;
const WANTED_OVERDRAW: f32 = 30.0;
const OPACITY: f32 = 0.3;
const LENS_MM: f32 = 35.0;

/// The fog reaches this far in front of its middle, and as far behind.
const FOG_HALF_DEPTH_M: f32 = 4.0;
const FOG_DISTANCE_M: f32 = 8.0;

/// The degree of the spherical harmonics by which a splat's colour changes with the direction of
/// view. Most scans have 3.
const SH_DEGREE: usize = 3;
const SH_COEFFICIENTS: u32 = (SH_DEGREE as u32 + 1).pow(2);

/// Splats are made this many at a time. A child process's peak memory starts from its parent's, so
/// holding them all here would spoil the measurement.
const BATCH_SPLATS: u32 = 10_000;

pub fn run(setup: &Setup) -> Result<()> {
    let fog = Fog::with_overdraw(WANTED_OVERDRAW);
    let ply_path = setup.scratch.path().join("fog.ply");
    fog.write_ply(&ply_path)?;
    let job = setup.save(&job_showing(&ply_path))?;

    let still = setup.programs.render(&job, &["--frames", "0"])?;
    println!(
        "{SPLAT_COUNT} splats, {:.1} deep: a still in {:.2} s, \
         of which {:.2} s is after loading, and {:.0} MB",
        fog.overdraw(),
        still.cost.sec,
        still.result.timing.total_sec,
        still.cost.peak_mb
    );

    let moving = setup.programs.render(&job, &[])?;
    println!(
        "{} frames under a moving camera: {:.0} ms a frame, {:.0} MB",
        moving.frames(),
        moving.ms_per_frame(),
        moving.cost.peak_mb
    );
    Ok(())
}

/// A job whose camera starts where the fog's does, and slides sideways.
fn job_showing(ply_path: &Path) -> Value {
    let element = json!({"id": "fog", "piece": "splat.file", "params": {"file": ply_path}});
    let camera = json!({
        "positionM": [{"frame": 0, "value": [0, 0, 1]}, {"frame": 11, "value": [0.1, 0, 1]}],
        "lookAtM": [0, 0, -8],
        "lensMm": LENS_MM
    });
    let scene = json!({"id": "one", "set": "fog", "shots": [{"id": "dolly", "camera": camera}]});
    json!({"documents": {
        "sets": [{"id": "fog", "elements": [element]}],
        "timeline": {"durationFrames": 12, "scenes": [scene]}
    }})
}

/// Random splats, spread evenly over a camera's picture.
struct Fog {
    camera: PinholeCamera,
    /// The standard deviation of a typical splat, in the picture.
    splat_size_px: f32,
}

impl Fog {
    fn with_overdraw(wanted: f32) -> Fog {
        let size = SizePx::new(1920, 1080);
        let camera = Camera::looking_at(Vec3::Z, Vec3::ZERO, 0.0, LENS_MM, size);
        let mut fog = Fog {
            camera: PinholeCamera::of(&camera),
            splat_size_px: 2.0,
        };

        // Overdraw is nearly proportional to the square of the size, so a few steps settle it.
        for _ in 0..8 {
            fog.splat_size_px *= (wanted / fog.overdraw()).sqrt();
        }
        fog
    }

    /// The mean number of splats that are drawn on a pixel, estimated from the first batch.
    fn overdraw(&self) -> f32 {
        let cloud = self.batch(0);
        let mut covered_px = 0.0;
        for index in 0..cloud.count() {
            if let Some(projected) = ProjectedSplat::of(cloud.row(index), &self.camera) {
                covered_px += self.area_px(&projected);
            }
        }
        covered_px * (SPLAT_COUNT / BATCH_SPLATS) as f32 / self.camera.size.area() as f32
    }

    /// The number of pixels on which a splat is strong enough to be drawn.
    fn area_px(&self, splat: &ProjectedSplat) -> f32 {
        // At an offset d, alpha is opacity × exp(-dᵀCd / 2), where C is the conic. That is above
        // the cut-off inside the ellipse dᵀCd = 2 ln(opacity / cut-off), and the area of an ellipse
        // dᵀCd = k is πk / √det C.
        let determinant = splat.conic.x * splat.conic.z - splat.conic.y * splat.conic.y;
        TAU * libm::logf(splat.opacity / self.camera.min_alpha) / determinant.sqrt()
    }

    /// The splats that are numbered from `first`.
    fn batch(&self, first: u32) -> Cloud {
        let mut cloud = Cloud::new(SH_DEGREE);
        for number in first..first + BATCH_SPLATS {
            let seed = Seed(0).at(number);
            cloud.push(self.random_form(seed), &random_color(seed));
        }
        cloud
    }

    /// A splat's place, shape and turn. It uses the seed's first four streams.
    fn random_form(&self, seed: Seed) -> Form {
        let camera = &self.camera;
        let place = random_vector(seed.at(0));
        let pixel = (place.truncate() + Vec2::ONE) * camera.size_px() / 2.0;
        let depth_m = FOG_DISTANCE_M + FOG_HALF_DEPTH_M * place.z;

        let position_m = camera.position + camera.ray(pixel) * depth_m;
        let size_m = self.splat_size_px * depth_m / camera.focal_px.x;
        let mut form = Form::round(position_m, size_m, OPACITY);

        form.log_scale += random_vector(seed.at(1));
        let quaternion = random_vector(seed.at(2)).extend(random_vector(seed.at(3)).x);
        form.rotation = quaternion.into();
        form
    }

    /// Writes one PLY file: a header that counts all the splats, and then each batch's rows.
    fn write_ply(&self, path: &Path) -> Result<()> {
        let empty_header = String::from_utf8(splat::write(&Cloud::new(SH_DEGREE), &[]))?;
        let header_for = |count: u32| empty_header.replace("vertex 0", &format!("vertex {count}"));

        let mut file = std::fs::File::create(path)?;
        file.write_all(header_for(SPLAT_COUNT).as_bytes())?;

        let batch_header_bytes = header_for(BATCH_SPLATS).len();
        for first in (0..SPLAT_COUNT).step_by(BATCH_SPLATS as usize) {
            let batch_file = splat::write(&self.batch(first), &[]);
            file.write_all(&batch_file[batch_header_bytes..])?;
        }
        Ok(())
    }
}

/// The coefficients of a strong base colour that changes a little with the direction of view. They
/// use the seed's streams after those of the form.
fn random_color(seed: Seed) -> Vec<Vec3> {
    let mut coefficients = Vec::new();
    for index in 0..SH_COEFFICIENTS {
        let strength = if index == 0 { 1.5 } else { 0.1 };
        coefficients.push(random_vector(seed.at(4 + index)) * strength);
    }
    coefficients
}

/// A vector whose parts are each from -1 to 1.
fn random_vector(seed: Seed) -> Vec3 {
    Vec3::from([0, 1, 2].map(|axis| seed.at(axis).range(-1.0, 1.0)))
}
