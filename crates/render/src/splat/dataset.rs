//! Reads a folder in Nerfstudio's layout.

use super::unusable;
use crate::crew::Crew;
use crate::{Outcome, encode};
use glam::{Mat3, Vec2, Vec3};
use reelwright_draw::Picture;
use reelwright_formats::splat::{Point, read_points};
use reelwright_spec::load::read_file;
use reelwright_spec::nerfstudio::{self, CameraModel, Frame, Lens, Transforms};
use reelwright_spec::{Code, Diagnostic, limits};
use reelwright_splat::Eye;
use reelwright_splat::fit::{Distortion, Photo, Settings};
use reelwright_util::{Digest, Digester, SizePx, libm};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

/// Splats are not drawn nearer to a camera than this share of the cameras' spread.
const NEAREST_SHARE: f32 = 0.05;
/// A picture may differ in shape from its lens by this share, as one that was shrunk to whole pixels does.
const SHAPE_SLACK: f32 = 0.03;

pub(super) struct Dataset {
    pub training: Vec<Photo>,
    pub held_out: Vec<Photo>,
    pub points: Vec<Point>,
    pub warnings: Vec<Diagnostic>,
}

impl Dataset {
    /// `place` is the folder, or its file of cameras under any name.
    pub fn read(place: &Path, settings: &Settings, crew: &Crew) -> Outcome<Dataset> {
        let file = if place.is_dir() {
            place.join(nerfstudio::FILE_NAME)
        } else {
            place.into()
        };
        let (dir, text) = (
            file.parent().unwrap_or(Path::new("")),
            read_file(&file, limits::TEXT_BYTES)?,
        );
        let mut transforms: Transforms = serde_json::from_slice(
            text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&text),
        )
        .map_err(|error| {
            unusable(&file, error)
                .with_help("expected Nerfstudio's cameras, with a pinhole or fisheye lens")
        })?;
        transforms
            .frames
            .sort_by(|a, b| a.file_path.cmp(&b.file_path));
        let is_listed = |frame: &Frame| {
            [&transforms.val_filenames, &transforms.test_filenames]
                .iter()
                .any(|list| list.contains(&frame.file_path))
        };
        let has_split = transforms.frames.iter().any(is_listed);
        // Whether each frame is held out; None if it is not used at all.
        let role = |(number, frame): (u32, &Frame)| match &transforms.train_filenames {
            _ if is_listed(frame) => Some(true),
            Some(names) if !names.contains(&frame.file_path) => None,
            _ => Some(
                !has_split
                    && settings.hold_out > 0
                    && number % settings.hold_out == settings.hold_out / 2,
            ),
        };
        let used: Vec<_> = (0..)
            .zip(&transforms.frames)
            .filter_map(|each| Some((each.1, role(each)?)))
            .collect();
        if used.iter().all(|(_, is_held_out)| *is_held_out) {
            return Err(unusable(&file, "it leaves no frames to train on").into());
        }
        let pixels = AtomicU64::new(0);
        let mut photos = crew.map(used.len(), |index| {
            let photo = photo(used[index].0, transforms.lens, &file, settings.max_width)?;
            if pixels.fetch_add(photo.eye.size.area() as u64, Ordering::Relaxed)
                > limits::FIT_PIXELS
            {
                let message = format!(
                    "the pictures come to more than the limit of {} pixels",
                    limits::FIT_PIXELS
                );
                return Err(Diagnostic::new(Code::TooLarge, "", message)
                    .with_help("lower `--max-width`")
                    .into());
            }
            Ok(photo)
        })?;
        let nearest = Photo::spread(&photos) * NEAREST_SHARE;
        photos
            .iter_mut()
            .for_each(|photo| photo.eye.nearest = nearest);
        let mut dataset = Dataset {
            training: Vec::new(),
            held_out: Vec::new(),
            points: Vec::new(),
            warnings: Vec::new(),
        };
        for (photo, (_, is_held_out)) in photos.into_iter().zip(&used) {
            if *is_held_out {
                dataset.held_out.push(photo)
            } else {
                dataset.training.push(photo)
            }
        }
        if let Some(points) = transforms.ply_file_path.as_ref().map(|name| dir.join(name)) {
            dataset.points = read_points(&read_file(&points, limits::SCAN_BYTES)?)
                .map_err(|reason| unusable(&points, reason))?;
        }
        if dataset.points.is_empty() {
            let message = format!(
                "`{}` gives no points to start from, so the fit starts from scattered ones",
                file.display()
            );
            let help =
                "the points from structure from motion, as `ply_file_path`, make a far better fit";
            dataset
                .warnings
                .push(Diagnostic::new(Code::MissingField, "", message).with_help(help));
        }
        if used
            .iter()
            .any(|(frame, _)| frame.depth_file_path.is_some())
        {
            dataset.warnings.push(Diagnostic::new(
                Code::Unsupported,
                "",
                "depth maps are not used",
            ));
        }
        Ok(dataset)
    }

    /// Covers all that a fit reads of it.
    pub fn digest(&self) -> Digest {
        let mut digester = Digester::default();
        for Photo { eye, picture, mask } in &self.training {
            digester
                .value(eye.position)
                .value(eye.eye_from_scan)
                .value(eye.focal_px)
                .value(eye.axis_px);
            digester
                .value(eye.nearest)
                .value(picture.size.width)
                .list(&picture.pixels)
                .list(mask);
        }
        self.points
            .iter()
            .for_each(|point| _ = digester.value(point.position).value(point.color.0));
        digester.finish()
    }
}

fn picture(dir: &Path, written: &str) -> Outcome<Picture> {
    let file = dir.join(written.replace('\\', "/"));
    // The first NeRF folders leave the ending off.
    let file = if file.exists() || file.extension().is_some() {
        file
    } else {
        file.with_extension("png")
    };
    let bytes = read_file(&file, limits::ARTWORK_BYTES)?;
    reelwright_formats::embedded_picture(&bytes, &mut 0)
        .map_err(|reason| unusable(&file, reason).into())
}

fn photo(frame: &Frame, shared: Lens, file: &Path, max_width: u32) -> Outcome<Photo> {
    let wrong = |reason: &str| unusable(file, format!("the frame `{}` {reason}", frame.file_path));
    let (dir, lens) = (
        file.parent().unwrap_or(Path::new("")),
        frame.lens.or(shared),
    );
    let whole = picture(dir, &frame.file_path)?;
    let whole_px = Vec2::new(whole.size.width as f32, whole.size.height as f32);
    let stated_px = Vec2::new(lens.w.unwrap_or(whole_px.x), lens.h.unwrap_or(whole_px.y));
    let share = whole_px / stated_px;
    if !(share.x > 0.0 && (share.y / share.x - 1.0).abs() <= SHAPE_SLACK) {
        let sizes = format!(
            "is {}×{}, which is not the shape of {}×{}",
            whole_px.x, whole_px.y, stated_px.x, stated_px.y
        );
        return Err(wrong(&sizes)
            .with_help("correct `w` and `h`, or turn the picture")
            .into());
    }
    let fl_x = lens.fl_x.or(lens
        .camera_angle_x
        .map(|angle| stated_px.x / 2.0 / libm::tanf(angle / 2.0)));
    let focal_px = fl_x.map(|fl_x| Vec2::new(fl_x, lens.fl_y.unwrap_or(fl_x)));
    let focal_px = focal_px.filter(|focal_px| focal_px.is_finite() && focal_px.min_element() > 0.0);
    let focal_px = focal_px.ok_or_else(|| {
        wrong("has no focal length above 0").with_help("give `fl_x` or `camera_angle_x`")
    })?;
    let axis_px = Vec2::new(
        lens.cx.unwrap_or(stated_px.x / 2.0),
        lens.cy.unwrap_or(stated_px.y / 2.0),
    );
    let (position, axes) = pose(&frame.transform_matrix).ok_or_else(|| {
        wrong("has a `transform_matrix` that is not a rotation and a position, in 3 or 4 rows")
    })?;
    let size_px = (whole_px * (max_width as f32 / whole_px.x).min(1.0))
        .round()
        .max(Vec2::ONE);
    let (size, zoom) = (
        SizePx::new(size_px.x as u32, size_px.y as u32),
        size_px / stated_px,
    );
    let sized = |picture: Picture| {
        if picture.size == size {
            picture
        } else {
            encode::resized(&picture, size)
        }
    };
    let mask = frame
        .mask_path
        .as_ref()
        .map(|mask| picture(dir, mask))
        .transpose()?
        .map(sized);
    let mask = mask
        .iter()
        .flat_map(|mask| &mask.pixels)
        .map(|pixel| pixel.0[0] > 127)
        .collect();
    let photo = Photo {
        eye: Eye::new(position, axes, focal_px * zoom, axis_px * zoom, size),
        picture: sized(whole),
        mask,
    };
    Ok(match (lens.camera_model, lens.distortion()) {
        (Some(CameraModel::OpencvFisheye), [radial @ .., _, _]) => {
            photo.straightened(Distortion::Fisheye { radial })
        }
        (_, [0.0, 0.0, 0.0, 0.0, 0.0, 0.0]) => photo,
        (_, [radial @ .., p1, p2]) => photo.straightened(Distortion::Plain {
            radial,
            tangential: Vec2::new(p1, p2),
        }),
    })
}

/// A camera's position, and its right, down and forward.
fn pose(rows: &[[f32; 4]]) -> Option<(Vec3, Mat3)> {
    const FARTHEST: f32 = 1e9;
    let ([x, y, z] | [x, y, z, _]) = rows else {
        return None;
    };
    let column = |at: usize| Vec3::new(x[at], y[at], z[at]);
    let axes = Mat3::from_cols(
        column(0).try_normalize()?,
        -column(1).try_normalize()?,
        -column(2).try_normalize()?,
    );
    (axes.determinant() > 0.999 && column(3).length() < FARTHEST).then_some((column(3), axes))
}
