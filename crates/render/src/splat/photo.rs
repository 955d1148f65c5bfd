//! Reads one frame of a Nerfstudio dataset as a photograph to fit to: its picture, its mask and its
//! camera, shrunk if it is too wide and with its lens distortion taken out.
//!
//! A *lens*, which is the camera's intrinsics, is stated in the pixels of a picture `w` by `h`. The
//! file may have been resized since, and is resized again here, so the lens is scaled to the pixels
//! that are finally used.

use super::input::{read, unusable};
use crate::error::Outcome;
use glam::{Mat3, Vec2, Vec3};
use reelwright_draw::Picture;
use reelwright_formats::nerfstudio::{CameraModel, Frame, Lens};
use reelwright_formats::{PictureError, declared_dimensions, decode_mask, decode_stored_picture};
use reelwright_media::resize::{Filter, resize};
use reelwright_spec::files::resolve;
use reelwright_spec::{Diagnostic, limits};
use reelwright_splat::PinholeCamera;
use reelwright_splat::fit::{Distortion, Photo};
use reelwright_util::{SizePx, libm};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A picture's aspect ratio may differ from its lens's by this fraction, as it does when the
/// picture was shrunk to whole pixels.
const ASPECT_TOLERANCE: f32 = 0.03;
/// Three unit axes span a volume of 1 only if they are at right angles and not mirrored.
const MIN_AXES_VOLUME: f32 = 0.999;
/// A camera further from the origin than this has a damaged matrix.
const MAX_CAMERA_DISTANCE: f32 = 1e9;
/// A picture's size is within this much of its file's start, past any Exif data and profile.
const MAX_HEADER_BYTES: u64 = 128 << 10;
/// A mask is black and white until it is resized. A pixel is fitted to if it is then above this.
const MASK_THRESHOLD: u8 = 127;

/// What is wrong with a frame. Each message follows the frame's name.
#[derive(Debug, thiserror::Error)]
enum FrameFault {
    #[error("is {}×{}, which is not the shape of {}×{}", found.x, found.y, stated.x, stated.y)]
    WrongShape { found: Vec2, stated: Vec2 },
    #[error("has no focal length above 0")]
    NoFocalLength,
    #[error("has a `transform_matrix` that is not a rotation and a position, in 3 or 4 rows")]
    BadTransform,
}

impl FrameFault {
    fn to_diagnostic(&self, frame: &Frame, transforms_file: &Path) -> Diagnostic {
        let reason = format!("the frame `{}` {self}", frame.file_path);
        let problem = unusable(transforms_file, reason);
        match self {
            Self::WrongShape { .. } => {
                problem.with_help("correct `w` and `h`, or turn the picture")
            }
            Self::NoFocalLength => problem.with_help("give `fl_x` or `camera_angle_x`"),
            Self::BadTransform => problem,
        }
    }
}

/// Reads a frame of `transforms_file`. `shared_lens` has the default for each intrinsic that the
/// frame leaves out.
pub fn read_photo(
    frame: &Frame,
    shared_lens: Lens,
    transforms_file: &Path,
    max_width: u32,
) -> Outcome<Photo> {
    let folder = transforms_file.parent().unwrap_or(Path::new(""));
    let lens = frame.lens.or(shared_lens);
    let picture = read_picture(folder, &frame.file_path, decode_stored_picture)?;
    let camera = camera_of(frame, &lens, picture.size, max_width)
        .map_err(|fault| fault.to_diagnostic(frame, transforms_file))?;

    let mut mask = Vec::new();
    if let Some(mask_path) = &frame.mask_path {
        let pixels = at_size(read_picture(folder, mask_path, decode_mask)?, camera.size).pixels;
        mask.extend(pixels.iter().map(|pixel| pixel.0[0] > MASK_THRESHOLD));
    }

    let picture = at_size(picture, camera.size);
    let photo = Photo {
        camera,
        picture,
        mask,
    };
    Ok(match distortion(&lens) {
        Some(distortion) => photo.undistorted(distortion),
        None => photo,
    })
}

/// How many pixels a frame's picture will have once it is shrunk, by its header. It is 0 if that
/// cannot be read.
pub fn declared_pixels(frame: &Frame, transforms_file: &Path, max_width: u32) -> u64 {
    let file = locate(
        transforms_file.parent().unwrap_or(Path::new("")),
        &frame.file_path,
    );
    let mut start = Vec::new();
    // Opening a pipe would wait for ever.
    let opened = file.is_file().then(|| File::open(&file).ok()).flatten();
    opened.and_then(|opened| opened.take(MAX_HEADER_BYTES).read_to_end(&mut start).ok());
    declared_dimensions(&start).map_or(0, |size| shrunk(size, max_width).area() as u64)
}

fn locate(folder: &Path, written: &str) -> PathBuf {
    let mut file = resolve(folder, written);
    // The original NeRF datasets leave the extension off.
    if !file.exists() && file.extension().is_none() {
        file.set_extension("png");
    }
    file
}

fn shrunk(size: SizePx, max_width: u32) -> SizePx {
    let found = Vec2::new(size.width as f32, size.height as f32);
    let shrink = (max_width as f32 / found.x).min(1.0);
    let used = (found * shrink).round().max(Vec2::ONE);
    SizePx::new(used.x as u32, used.y as u32)
}

fn read_picture(
    folder: &Path,
    written: &str,
    decode: fn(&[u8]) -> Result<Picture, PictureError>,
) -> Outcome<Picture> {
    let file = locate(folder, written);
    let bytes = read(&file, limits::ARTWORK_BYTES)?;
    decode(&bytes).map_err(|reason| unusable(&file, reason).into())
}

fn at_size(picture: Picture, size: SizePx) -> Picture {
    if picture.size == size {
        return picture;
    }
    resize(&picture, size, Filter::Triangle)
}

/// The frame's camera, for its picture once that is shrunk from `file_size` to fit `max_width`.
fn camera_of(
    frame: &Frame,
    lens: &Lens,
    file_size: SizePx,
    max_width: u32,
) -> Result<PinholeCamera, FrameFault> {
    let found = Vec2::new(file_size.width as f32, file_size.height as f32);
    let stated = Vec2::new(lens.w.unwrap_or(found.x), lens.h.unwrap_or(found.y));
    let scale = found / stated;
    let is_same_shape = scale.x > 0.0 && (scale.y / scale.x - 1.0).abs() <= ASPECT_TOLERANCE;
    if !is_same_shape {
        return Err(FrameFault::WrongShape { found, stated });
    }

    let focal_px = focal_length_px(lens, stated.x).ok_or(FrameFault::NoFocalLength)?;
    let principal_point_px = Vec2::new(
        lens.cx.unwrap_or(stated.x / 2.0),
        lens.cy.unwrap_or(stated.y / 2.0),
    );
    let (position, axes) = pose(&frame.transform_matrix).ok_or(FrameFault::BadTransform)?;

    let used = shrunk(file_size, max_width);
    let used_from_stated = Vec2::new(used.width as f32, used.height as f32) / stated;
    Ok(PinholeCamera::new(
        position,
        axes,
        focal_px * used_from_stated,
        principal_point_px * used_from_stated,
        used,
    ))
}

/// The focal length across and down, if the lens has one that can be used.
fn focal_length_px(lens: &Lens, width_px: f32) -> Option<Vec2> {
    // Half the picture's width subtends half the field of view at the focal length.
    let from_angle = |angle_rad: f32| width_px / 2.0 / libm::tanf(angle_rad / 2.0);
    let across_px = lens.fl_x.or(lens.camera_angle_x.map(from_angle))?;
    let focal_px = Vec2::new(across_px, lens.fl_y.unwrap_or(across_px));
    (focal_px.is_finite() && focal_px.min_element() > 0.0).then_some(focal_px)
}

/// A camera's position, and its right, down and forward axes as columns.
///
/// The columns of Nerfstudio's matrix are the camera's right, up, back and position in the world.
fn pose(rows: &[[f32; 4]]) -> Option<(Vec3, Mat3)> {
    let ([x, y, z] | [x, y, z, _]) = rows else {
        return None;
    };
    let column = |index: usize| Vec3::new(x[index], y[index], z[index]);
    let axes = Mat3::from_cols(
        column(0).try_normalize()?,
        -column(1).try_normalize()?,
        -column(2).try_normalize()?,
    );
    let position = column(3);
    let is_valid = axes.determinant() > MIN_AXES_VOLUME && position.length() < MAX_CAMERA_DISTANCE;
    is_valid.then_some((position, axes))
}

/// `None` for a pinhole. A fisheye bends straight lines even when all its coefficients are 0.
fn distortion(lens: &Lens) -> Option<Distortion> {
    let coefficients = lens.distortion();
    let [radial @ .., p1, p2] = coefficients;
    if matches!(lens.camera_model, Some(CameraModel::OpencvFisheye)) {
        return Some(Distortion::Fisheye { radial });
    }
    let tangential = Vec2::new(p1, p2);
    (coefficients != [0.0; 6]).then_some(Distortion::Plain { radial, tangential })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_right_angle_of_view_has_a_focal_length_of_half_the_width() {
        let lens = Lens {
            camera_angle_x: Some(std::f32::consts::FRAC_PI_2),
            ..Lens::default()
        };
        let focal_px = focal_length_px(&lens, 200.0).unwrap();
        assert!(focal_px.abs_diff_eq(Vec2::splat(100.0), 1e-3));
    }

    #[test]
    fn an_unturned_camera_looks_along_minus_z_and_a_mirrored_one_is_refused() {
        let rows = |x| {
            [
                [x, 0.0, 0.0, 1.0],
                [0.0, 1.0, 0.0, 2.0],
                [0.0, 0.0, 1.0, 3.0],
            ]
        };
        let (position, axes) = pose(&rows(1.0)).unwrap();
        assert_eq!(position, Vec3::new(1.0, 2.0, 3.0));
        assert_eq!(axes.z_axis, Vec3::NEG_Z);
        assert_eq!(pose(&rows(-1.0)), None);
    }
}
