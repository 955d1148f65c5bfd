//! Jobs with large scans of Gaussian splats, and a large folder of pictures to fit splats to.

use super::artwork::write_png;
use super::base::{job_of_elements, list, pad_file, parts_of};
use super::case::Case;
use anyhow::Result;
use glam::Vec3;
use reelwright_formats::splat::{self, Cloud, Form};
use reelwright_spec::limits;
use reelwright_util::Seed;
use serde_json::{Value, json};
use std::fs::File;
use std::io::Write;
use std::path::Path;

/// So many different splats are made, and then repeated.
const BATCH_SPLATS: u64 = 20_000;
/// The degree of spherical harmonics that most scans have.
const USUAL_DEGREE: usize = 3;

const SMALL_SPLAT_M: f32 = 0.005;
/// A splat of this size covers all 240 tiles of the picture, so a million of them touch over 2²⁷.
const HUGE_SPLAT_M: f32 = 20.0;

const PHOTO_SIDE_PX: u64 = 500;

pub fn cases() -> Vec<Case> {
    let row_bytes = (Cloud::new(USUAL_DEGREE).row_floats() * size_of::<f32>()) as u64;
    let most_unpacked = limits::UNPACKED_SCAN_BYTES / row_bytes;
    let plain = |count, folder: &Path| two_scans(count, 0, SMALL_SPLAT_M, folder);
    let usual = |count, folder: &Path| two_scans(count, USUAL_DEGREE, SMALL_SPLAT_M, folder);
    let huge = |count, folder: &Path| two_scans(count, 0, HUGE_SPLAT_M, folder);
    vec![
        Case::with_files("splats", limits::SPLATS as u64, "splats", plain).limit(),
        Case::with_files("unpacked-scans", most_unpacked, "splats of degree 3", usual).limit(),
        Case::with_files("huge-splats", 1_000_000, "splats", huge),
        Case::with_files("scan-bytes", limits::SCAN_BYTES, "bytes", long_files).limit(),
        Case::with_files(
            "fit",
            limits::FIT_PIXELS / PHOTO_SIDE_PX.pow(2),
            "pictures",
            photos,
        )
        .limit()
        .run_as(&[
            "splat",
            "train",
            "--steps",
            "1",
            "--max-splats",
            "1000",
            "--out",
            "fit.ply",
        ]),
    ]
}

const FILES: [&str; 2] = ["first.ply", "second.ply"];

/// Limits on scans are on their total, so each job has two.
fn job_of_scans() -> Value {
    let element = |file| json!({"id": file, "piece": "splat.file", "params": {"file": file}});
    job_of_elements(FILES.into_iter().map(element).collect())
}

fn halves(count: u64) -> [u64; 2] {
    [count / 2, count - count / 2]
}

fn two_scans(count: u64, degree: usize, size_m: f32, folder: &Path) -> Result<Value> {
    for (file, count) in FILES.into_iter().zip(halves(count)) {
        let batch = random_cloud(Seed(0).named(file), degree, size_m);
        write_repeated(&folder.join(file), &batch, count)?;
    }
    Ok(job_of_scans())
}

/// Faint splats, all of which are in the picture.
fn random_cloud(seed: Seed, degree: usize, size_m: f32) -> Cloud {
    let mut cloud = Cloud::new(degree);
    for index in 0..BATCH_SPLATS as u32 {
        let position = Vec3::from([0, 1, 2].map(|axis| seed.at(index).at(axis).range(-0.5, 0.5)));
        cloud.push(Form::round(position, size_m, 0.2), &[position]);
    }
    cloud
}

/// Writes a PLY file of `count` splats, which go through those of `batch` again and again.
fn write_repeated(path: &Path, batch: &Cloud, count: u64) -> Result<()> {
    let empty_header = String::from_utf8(splat::write(&Cloud::new(batch.degree), &[]))?;
    let header_for = |count: u64| empty_header.replace("vertex 0", &format!("vertex {count}"));
    let batch_file = splat::write(batch, &[]);
    let rows = &batch_file[header_for(BATCH_SPLATS).len()..];
    let row_bytes = rows.len() / BATCH_SPLATS as usize;

    let mut file = File::create(path)?;
    file.write_all(header_for(count).as_bytes())?;
    for count in parts_of(count, BATCH_SPLATS) {
        file.write_all(&rows[..count as usize * row_bytes])?;
    }
    Ok(())
}

/// Files of one splat each, whose bulk is a mesh's faces.
fn long_files(bytes: u64, folder: &Path) -> Result<Value> {
    let mut cloud = Cloud::new(0);
    cloud.push(Form::round(Vec3::ZERO, 0.5, 0.5), &[]);
    let mut start = splat::write(&cloud, &[]);
    let header_end = splat::write(&Cloud::new(0), &[]).len() - "end_header\n".len();
    let faces = "element face 1\nproperty list uchar int corners\n";
    start.splice(header_end..header_end, faces.bytes());

    for (file, bytes) in FILES.into_iter().zip(halves(bytes)) {
        std::fs::write(folder.join(file), &start)?;
        pad_file(&folder.join(file), bytes)?;
    }
    Ok(job_of_scans())
}

/// Returns the cameras, in Nerfstudio's layout, in place of a job.
fn photos(count: u64, folder: &Path) -> Result<Value> {
    write_png(&folder.join("photo.png"), PHOTO_SIDE_PX, PHOTO_SIDE_PX, 128)?;
    let frames = list(count, |index| {
        let matrix = json!([
            [1, 0, 0, index as f64 / count as f64],
            [0, 1, 0, 0],
            [0, 0, 1, 3]
        ]);
        json!({"file_path": "photo.png", "transform_matrix": matrix})
    });
    Ok(json!({"fl_x": PHOTO_SIDE_PX, "frames": frames}))
}
