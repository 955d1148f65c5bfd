//! Nerfstudio's `transforms.json`: the cameras of a folder of pictures. Keys that only its own trainers use are passed over.

use serde::{Deserialize, Serialize};

pub const FILE_NAME: &str = "transforms.json";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Transforms {
    /// What each frame has unless it gives its own.
    #[serde(flatten)]
    pub lens: Lens,
    /// Coloured points, in the cameras' space.
    pub ply_file_path: Option<String>,
    pub frames: Vec<Frame>,
    /// Lists of `file_path`s, where the folder has its own split.
    #[serde(skip_serializing)]
    pub train_filenames: Option<Vec<String>>,
    #[serde(default, skip_serializing)]
    pub val_filenames: Vec<String>,
    #[serde(default, skip_serializing)]
    pub test_filenames: Vec<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    pub file_path: String,
    /// The rows of the camera's place in the world. Its own axes are right, up and backward.
    pub transform_matrix: Vec<[f32; 4]>,
    #[serde(flatten, skip_serializing)]
    pub lens: Lens,
    /// A picture that is black where this one is not to be fitted.
    #[serde(skip_serializing)]
    pub mask_path: Option<String>,
    #[serde(skip_serializing)]
    pub depth_file_path: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum CameraModel {
    #[serde(
        alias = "PINHOLE",
        alias = "SIMPLE_PINHOLE",
        alias = "SIMPLE_RADIAL",
        alias = "RADIAL"
    )]
    Opencv,
    OpencvFisheye,
}

/// Lengths are in the pixels of a picture that is `w` by `h`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Lens {
    pub camera_model: Option<CameraModel>,
    #[serde(serialize_with = "whole")]
    pub w: Option<f32>,
    #[serde(serialize_with = "whole")]
    pub h: Option<f32>,
    pub fl_x: Option<f32>,
    pub fl_y: Option<f32>,
    pub cx: Option<f32>,
    pub cy: Option<f32>,
    /// The whole field of view in radians, which older folders give in place of a focal length.
    #[serde(skip_serializing)]
    pub camera_angle_x: Option<f32>,
    pub k1: Option<f32>,
    pub k2: Option<f32>,
    #[serde(skip_serializing)]
    pub k3: Option<f32>,
    #[serde(skip_serializing)]
    pub k4: Option<f32>,
    pub p1: Option<f32>,
    pub p2: Option<f32>,
    /// The last six as one list, in that order.
    #[serde(skip_serializing)]
    pub distortion_params: Option<[f32; 6]>,
}

fn whole<S: serde::Serializer>(side_px: &Option<f32>, serializer: S) -> Result<S::Ok, S::Error> {
    side_px.map(|side_px| side_px as u32).serialize(serializer)
}

impl Lens {
    /// With what it lacks taken from another.
    pub fn or(self, other: Lens) -> Lens {
        Lens {
            camera_model: self.camera_model.or(other.camera_model),
            w: self.w.or(other.w),
            h: self.h.or(other.h),
            fl_x: self.fl_x.or(other.fl_x),
            fl_y: self.fl_y.or(other.fl_y),
            cx: self.cx.or(other.cx),
            cy: self.cy.or(other.cy),
            camera_angle_x: self.camera_angle_x.or(other.camera_angle_x),
            k1: self.k1.or(other.k1),
            k2: self.k2.or(other.k2),
            k3: self.k3.or(other.k3),
            k4: self.k4.or(other.k4),
            p1: self.p1.or(other.p1),
            p2: self.p2.or(other.p2),
            distortion_params: self.distortion_params.or(other.distortion_params),
        }
    }

    /// k1 to k4, and then p1 and p2.
    pub fn distortion(&self) -> [f32; 6] {
        let apart = [self.k1, self.k2, self.k3, self.k4, self.p1, self.p2];
        self.distortion_params
            .unwrap_or(apart.map(Option::unwrap_or_default))
    }
}
