//! Draws half a million splats, and captures and fits the bridge.

use crate::measure::cost_of;
use crate::{Bench, saved};
use anyhow::Result;
use glam::{Vec2, Vec3};
use reelwright_draw::Camera;
use reelwright_formats::splat::{Cloud, Form, write};
use reelwright_splat::{Eye, Spot};
use reelwright_util::{Seed, SizePx, libm};
use serde_json::{Value, json};
use std::io::Write;
use std::process::Command;

const SPLATS: u32 = 500_000;
const DEPTH: f32 = 30.0;
const BATCH: u32 = 10_000;

/// Faint splats of every shape, spread through an eye's view, so that none is hidden and none can be skipped.
fn batch(first: u32, size_px: f32, eye: &Eye) -> Cloud {
    let mut cloud = Cloud::new(3);
    for seed in (first..first + BATCH).map(|splat| Seed(0).at(splat)) {
        let vector =
            |at: u32| Vec3::from([0, 1, 2].map(|axis| seed.at(at).at(axis).range(-1.0, 1.0)));
        let (place_px, ahead) = (
            (vector(0).truncate() + Vec2::ONE) * eye.axis_px,
            8.0 + 4.0 * vector(0).z,
        );
        let round = Form::round(
            eye.position + eye.ray(place_px) * ahead,
            size_px * ahead / eye.focal_px.x,
            0.3,
        );
        let form = Form {
            log_scale: round.log_scale + vector(1),
            rotation: vector(2).extend(vector(3).x).into(),
            ..round
        };
        cloud.push(
            form,
            &Vec::from_iter((0..16).map(|at| vector(4 + at) * if at == 0 { 1.5 } else { 0.1 })),
        );
    }
    cloud
}

/// How many splats like these would be drawn on each pixel.
fn depth(cloud: &Cloud, eye: &Eye) -> f32 {
    let area_px = |Spot { conic, opacity, .. }| {
        std::f32::consts::TAU * libm::logf(opacity / eye.faintest)
            / (conic.x * conic.z - conic.y * conic.y).sqrt()
    };
    let total_px: f32 = (0..cloud.count())
        .filter_map(|splat| Spot::of(cloud.row(splat), eye))
        .map(area_px)
        .sum();
    total_px * (SPLATS / BATCH) as f32 / eye.size.area() as f32
}

impl Bench {
    pub fn splats(&self) -> Result<()> {
        let eye = Eye::of(&Camera::aimed(
            Vec3::Z,
            Vec3::ZERO,
            0.0,
            35.0,
            SizePx::new(1920, 1080),
        ));
        let size_px = (0..8).fold(2.0, |size_px, _| {
            size_px * (DEPTH / depth(&batch(0, size_px, &eye), &eye)).sqrt()
        });
        // It is written a batch at a time, since a child's peak memory starts from its parent's.
        let (path, header) = (
            self.scratch.path().join("fog.ply"),
            String::from_utf8(write(&Cloud::new(3), &[]))?,
        );
        let mut file = std::fs::File::create(&path)?;
        file.write_all(
            header
                .replace("vertex 0", &format!("vertex {SPLATS}"))
                .as_bytes(),
        )?;
        for first in (0..SPLATS).step_by(BATCH as usize) {
            let bytes = write(&batch(first, size_px, &eye), &[]);
            file.write_all(&bytes[header.len() + BATCH.ilog10() as usize..])?;
        }
        let positions =
            json!([{"frame": 0, "value": [0, 0, 1]}, {"frame": 11, "value": [0.1, 0, 1]}]);
        let shot = json!({"id": "dolly", "camera": {"positionM": positions, "lookAtM": [0, 0, -8], "lensMm": 35}});
        let job = json!({"documents": {
            "sets": [{"id": "fog", "elements": [{"id": "fog", "piece": "splat.file", "params": {"file": path}}]}],
            "timeline": {"durationFrames": 12, "scenes": [{"id": "one", "set": "fog", "shots": [shot]}]}
        }});
        let job = saved(&self.scratch, &job)?;
        let (still, moving) = (
            self.programs.render(&job, &["--frames", "0"])?,
            self.programs.render(&job, &[])?,
        );
        println!(
            "{SPLATS} splats, {:.1} deep: a still in {:.2} s, of which {:.2} s is after loading, and {:.0} MB",
            depth(&batch(0, size_px, &eye), &eye),
            still.cost.sec,
            still.result.timing.total_sec,
            still.cost.peak_mb
        );
        println!(
            "12 frames under a moving camera: {:.0} ms a frame, {:.0} MB",
            moving.ms_a_frame(),
            moving.cost.peak_mb
        );
        Ok(())
    }

    pub fn fit(&self) -> Result<()> {
        let splat = || {
            let mut command = Command::new(&self.programs.reelwright);
            command.current_dir(&self.scratch).arg("splat");
            command
        };
        let show = self.shows.join("lighthouse.json");
        let capture = cost_of(
            splat()
                .arg("capture")
                .arg(show)
                .args("--set bridge --out bridge --threads 2".split(' ')),
        )?;
        let train = cost_of(splat().args("train bridge --out bridge.ply --threads 2".split(' ')))?;
        let info: Value = serde_json::from_slice(
            &splat()
                .args(["info", "bridge.ply", "--json"])
                .output()?
                .stdout,
        )?;
        println!(
            "the bridge: captured in {:.0} s, and fitted in {:.0} s and {:.0} MB",
            capture.sec, train.sec, train.peak_mb
        );
        println!(
            "    {} splats; PSNR {}",
            info["count"], info["fit"]["psnrDb"]
        );
        Ok(())
    }
}
