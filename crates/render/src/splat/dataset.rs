//! Reads a dataset in Nerfstudio's layout, and splits its photographs into those to train on and
//! those that are *held out* to judge the fit by.

use super::input::{read, unusable};
use super::photo::{declared_pixels, read_photo};
use crate::error::{Outcome, refusal};
use crate::workers::Workers;
use reelwright_formats::nerfstudio::{self, Frame, Transforms};
use reelwright_formats::splat::{Point, read_points};
use reelwright_spec::{Code, Diagnostic, limits};
use reelwright_splat::fit::{Photo, Settings};
use reelwright_util::{Digest, Digester};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

/// A dataset has no unit of length, so the cameras' near plane is this fraction of their spread.
const NEAR_PLANE_FRACTION: f32 = 0.05;

const UTF8_BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The photographs and the starting points of a fit, in memory.
#[derive(Default)]
pub struct Dataset {
    pub training: Vec<Photo>,
    pub held_out: Vec<Photo>,
    /// Points on the scene's surfaces, for the splats to start from. There may be none.
    pub points: Vec<Point>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Training,
    HeldOut,
}

impl Dataset {
    /// Reads the cameras, the photographs and the points. `path` is the dataset's folder, or its
    /// file of cameras under any name.
    pub fn read(path: &Path, settings: &Settings, workers: &Workers) -> Outcome<Dataset> {
        let mut file = path.to_path_buf();
        if path.is_dir() {
            file.push(nerfstudio::FILE_NAME);
        }
        let transforms = read_transforms(&file)?;
        if let Some(name) = first_unknown_name(&transforms) {
            let reason = format!("its split lists `{name}`, which is no frame's `file_path`");
            return Err(unusable(&file, reason).into());
        }
        let (frames, roles): (Vec<&Frame>, Vec<Role>) =
            split(&transforms, settings.hold_out).into_iter().unzip();
        if !roles.contains(&Role::Training) {
            return Err(unusable(&file, "it leaves no frames to train on").into());
        }

        // The limit is checked from the files' headers first, so that too many are refused quickly.
        let declared = |frame: &&Frame| declared_pixels(frame, &file, settings.max_width);
        check_pixels(frames.iter().map(declared).fold(0, u64::saturating_add))?;

        let total_pixels = AtomicU64::new(0);
        let photos = workers.map(frames.len(), |index| {
            let photo = read_photo(frames[index], transforms.lens, &file, settings.max_width)?;
            let pixels = photo.camera.size.area() as u64;
            check_pixels(total_pixels.fetch_add(pixels, Ordering::Relaxed) + pixels)?;
            Ok(photo)
        })?;

        let mut dataset = Dataset::default();
        let near_plane = Photo::camera_spread(&photos) * NEAR_PLANE_FRACTION;
        for (mut photo, role) in photos.into_iter().zip(roles) {
            photo.camera.near_depth = near_plane;
            match role {
                Role::Training => dataset.training.push(photo),
                Role::HeldOut => dataset.held_out.push(photo),
            }
        }

        let is_hidden = |photo: &Photo| !photo.mask.is_empty() && !photo.mask.contains(&true);
        if dataset.training.iter().all(is_hidden) {
            let problem = unusable(&file, "its masks hide every pixel");
            return Err(problem
                .with_help("a mask is 0 where a picture is to be ignored")
                .into());
        }

        if let Some(name) = &transforms.ply_file_path {
            let points_file = file.parent().unwrap_or(Path::new("")).join(name);
            let bytes = read(&points_file, limits::SCAN_BYTES)?;
            dataset.points = read_points(&bytes).map_err(|error| unusable(&points_file, error))?;
        }
        dataset.add_warnings(&frames, &file);
        Ok(dataset)
    }

    fn add_warnings(&mut self, frames: &[&Frame], file: &Path) {
        if self.points.is_empty() {
            let message = format!(
                "`{}` gives no points to start from, so the fit starts from scattered ones",
                file.display()
            );
            let help =
                "the points from structure from motion, as `ply_file_path`, make a far better fit";
            let warning = Diagnostic::new(Code::MissingField, "", message);
            self.warnings.push(warning.with_help(help));
        }
        if frames.iter().any(|frame| frame.depth_file_path.is_some()) {
            let warning = Diagnostic::new(Code::Unsupported, "", "depth maps are not used");
            self.warnings.push(warning);
        }
    }

    /// A digest of all that training reads. Checkpoints are matched by it, so a change to what is
    /// hashed would leave every saved checkpoint unusable.
    pub fn digest(&self) -> Digest {
        let mut digester = Digester::sha256();
        for Photo {
            camera,
            picture,
            mask,
        } in &self.training
        {
            digester
                .value(camera.position)
                .value(camera.camera_from_scan);
            digester
                .value(camera.focal_px)
                .value(camera.principal_point_px);
            digester.value(camera.near_depth);
            digester.value(picture.size.width).list(&picture.pixels);
            digester.list(mask);
        }
        for point in &self.points {
            digester.value(point.position).value(point.color.0);
        }
        digester.finish()
    }
}

/// Parses the file of cameras. The frames are sorted by name, so that their order in the file does
/// not change the fit.
fn read_transforms(file: &Path) -> Outcome<Transforms> {
    let bytes = read(file, limits::TEXT_BYTES)?;
    let text = bytes.strip_prefix(UTF8_BYTE_ORDER_MARK).unwrap_or(&bytes);
    let mut transforms: Transforms = serde_json::from_slice(text).map_err(|error| {
        let help = "expected Nerfstudio's cameras, with a pinhole or fisheye lens";
        unusable(file, error).with_help(help)
    })?;

    let frames = &mut transforms.frames;
    frames.sort_by(|first, second| first.file_path.cmp(&second.file_path));
    Ok(transforms)
}

/// A name's folders and file. Nerfstudio compares names as paths, so `./a//b.png` is `a/b.png`.
fn as_path(name: &str) -> Vec<&str> {
    let parts = name.split(['/', '\\']);
    parts.filter(|part| !matches!(*part, "" | ".")).collect()
}

fn as_paths<'a>(names: impl IntoIterator<Item = &'a String>) -> BTreeSet<Vec<&'a str>> {
    names.into_iter().map(|name| as_path(name)).collect()
}

fn held_out_names(transforms: &Transforms) -> impl Iterator<Item = &String> {
    (transforms.val_filenames.iter()).chain(&transforms.test_filenames)
}

/// The first name in the dataset's own split that no frame has. Nerfstudio refuses that too.
fn first_unknown_name(transforms: &Transforms) -> Option<&String> {
    let known = as_paths(transforms.frames.iter().map(|frame| &frame.file_path));
    let mut listed =
        (transforms.train_filenames.iter().flatten()).chain(held_out_names(transforms));
    listed.find(|name| !known.contains(&as_path(name)))
}

/// The frames that are used, each with its role.
///
/// If the dataset lists frames for validation or testing, those are held out, unless it lists them
/// for training too. Otherwise one in every `hold_out` is, from the middle of each group so that it
/// has trained neighbours.
fn split(transforms: &Transforms, hold_out: u32) -> Vec<(&Frame, Role)> {
    let for_training = transforms.train_filenames.as_ref().map(as_paths);
    let held_out = as_paths(held_out_names(transforms));
    let must_choose = hold_out > 0 && held_out.is_empty();

    let mut used = Vec::new();
    for (number, frame) in (0..).zip(&transforms.frames) {
        let path = as_path(&frame.file_path);
        let is_for_training = for_training.as_ref().map(|paths| paths.contains(&path));
        let role = if held_out.contains(&path) && is_for_training != Some(true) {
            Role::HeldOut
        } else if is_for_training == Some(false) {
            continue;
        } else if must_choose && number % hold_out == hold_out / 2 {
            Role::HeldOut
        } else {
            Role::Training
        };
        used.push((frame, role));
    }
    used
}

fn check_pixels(total: u64) -> Outcome<()> {
    if total <= limits::FIT_PIXELS {
        return Ok(());
    }
    let message = format!(
        "the pictures come to more than the limit of {} pixels",
        limits::FIT_PIXELS
    );
    Err(refusal(Code::TooLarge, message, "lower `--max-width`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn held_out(transforms: &Transforms, hold_out: u32) -> Vec<&str> {
        let mut used = split(transforms, hold_out);
        used.retain(|(_, role)| *role == Role::HeldOut);
        used.iter().map(|(frame, _)| &*frame.file_path).collect()
    }

    #[test]
    fn every_nth_frame_is_held_out_unless_the_dataset_lists_its_own() {
        let frame = |number: u32| Frame {
            file_path: number.to_string(),
            ..Frame::default()
        };
        let mut transforms = Transforms {
            frames: (0..8).map(frame).collect(),
            ..Transforms::default()
        };
        assert_eq!(held_out(&transforms, 4), ["2", "6"]);
        assert!(held_out(&transforms, 0).is_empty());

        transforms.test_filenames.push("./7".into());
        assert_eq!(held_out(&transforms, 4), ["7"]);
    }
}
