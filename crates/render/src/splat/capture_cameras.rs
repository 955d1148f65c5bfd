//! Describes a capture's cameras as Nerfstudio's `transforms.json` does.
//!
//! The world is the set's own, in metres with +Y up, so a fit can stand in for the set as it is.

use glam::Mat4;
use reelwright_draw::Camera;
use reelwright_formats::nerfstudio::{CameraModel, Frame, Lens, Transforms};

pub const IMAGES_DIR: &str = "images";
pub const POINTS_FILE: &str = "sparse_pc.ply";

/// The name of a view's picture within the dataset. Nerfstudio numbers them from 1.
pub fn image_path(view: usize) -> String {
    format!("{IMAGES_DIR}/frame_{:05}.png", view + 1)
}

/// The contents of `transforms.json`. The cameras must share one lens. Their pictures are written
/// `shrink` times smaller than drawn.
pub fn transforms(cameras: &[Camera], shrink: u32) -> Transforms {
    let mut frames = Vec::new();
    for (view, camera) in cameras.iter().enumerate() {
        frames.push(Frame {
            file_path: image_path(view),
            // glam stores columns, and the file lists rows.
            transform_matrix: world_from_camera(camera)
                .transpose()
                .to_cols_array_2d()
                .into(),
            ..Frame::default()
        });
    }

    let lens = cameras.first().map(|camera| pinhole_lens(camera, shrink));
    Transforms {
        lens: lens.unwrap_or_default(),
        ply_file_path: Some(POINTS_FILE.into()),
        frames,
        ..Transforms::default()
    }
}

/// Camera space is OpenGL's: +X right, +Y up, and looking along −Z.
fn world_from_camera(camera: &Camera) -> Mat4 {
    Mat4::from_cols(
        camera.right.extend(0.0),
        camera.up.extend(0.0),
        (-camera.forward).extend(0.0),
        camera.position_m.extend(1.0),
    )
}

/// OpenCV's model with no distortion, which is the one that every reader knows.
fn pinhole_lens(camera: &Camera, shrink: u32) -> Lens {
    let centre_px = camera.centre_px() / shrink as f32;
    let focal_px = camera.focal_px / shrink as f32;
    Lens {
        camera_model: Some(CameraModel::Opencv),
        w: Some(2.0 * centre_px.x),
        h: Some(2.0 * centre_px.y),
        fl_x: Some(focal_px),
        fl_y: Some(focal_px),
        cx: Some(centre_px.x),
        cy: Some(centre_px.y),
        k1: Some(0.0),
        k2: Some(0.0),
        p1: Some(0.0),
        p2: Some(0.0),
        ..Lens::default()
    }
}
