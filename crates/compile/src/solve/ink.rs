//! Scales the width of outlines (*ink*) in a variant, which is an alternative output with its own
//! size or cameras. Outlines then keep the same proportion to the actors as in the main output.

use glam::Vec3;
use reelwright_draw::Camera;
use reelwright_motion::Sampler;
use reelwright_motion::scene::{CameraKeys, Shot};
use reelwright_util::SizePx;

/// The scale stays within this factor of what the picture's size alone would give.
const MAX_CHANGE: f32 = 3.0;
/// An actor who is nearer than this to either camera is not the shot's subject.
const MIN_DEPTH_M: f32 = 0.1;

/// How many pixels a line of 1 px at 1080p should cover in a shot. It is measured on the shot's
/// middle frame, at the actor nearest to the picture's centre. `keys` is the variant's camera, and
/// `main_keys` is the main output's.
pub(super) fn px_per_px1080(
    sampler: &Sampler,
    shot: &Shot,
    keys: &CameraKeys,
    main_keys: &CameraKeys,
    main_size: SizePx,
) -> f32 {
    let frame = shot.frames.start + shot.frames.len() as u32 / 2;
    let size = sampler.scene.settings.size;
    let camera = sampler
        .camera_state_from(shot, keys, frame, size)
        .camera(size);
    let main_camera = sampler
        .camera_state_from(shot, main_keys, frame, main_size)
        .camera(main_size);

    let off_centre_px = |eye_m: Vec3| match camera.pixel_of(eye_m) {
        Some(pixel) => pixel.distance(camera.centre_px()),
        None => f32::MAX,
    };
    let subject_m = (sampler.bodies(frame).iter())
        .filter(|body| body.visible)
        .map(|body| body.eye_m)
        .filter(|&eye_m| depth_m(&camera, eye_m).min(depth_m(&main_camera, eye_m)) > MIN_DEPTH_M)
        .min_by(|&a, &b| off_centre_px(a).total_cmp(&off_centre_px(b)));

    let nearness = subject_m.map_or(1.0, |eye_m| {
        depth_m(&main_camera, eye_m) / depth_m(&camera, eye_m)
    });
    let magnification = camera.focal_px / main_camera.focal_px * nearness;
    let picture_scale = (size.area() as f32 / main_size.area() as f32).sqrt();
    main_size
        .px_from_px1080(magnification.clamp(picture_scale / MAX_CHANGE, picture_scale * MAX_CHANGE))
}

fn depth_m(camera: &Camera, point_m: Vec3) -> f32 {
    (point_m - camera.position_m).dot(camera.forward)
}
