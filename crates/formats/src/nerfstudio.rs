//! Nerfstudio's `transforms.json`, which gives the camera of each photograph in a folder.
//!
//! These types read and write it through serde, so their fields have the file's own names. Keys
//! that only Nerfstudio's trainers use are ignored, and fields marked `skip_serializing` are read
//! from other people's files but never written.

use serde::{Deserialize, Serialize, Serializer};

pub const FILE_NAME: &str = "transforms.json";

/// The whole file. Its paths are relative to its folder.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Transforms {
    /// The lens of every frame, except in the fields that a frame gives for itself.
    #[serde(flatten)]
    pub lens: Lens,
    /// A PLY file of coloured points on the scene's surfaces, in the same space as the cameras.
    pub ply_file_path: Option<String>,
    pub frames: Vec<Frame>,
    /// The `file_path`s to train on, if the folder has its own split into training and test sets.
    #[serde(skip_serializing)]
    pub train_filenames: Option<Vec<String>>,
    /// The `file_path`s held out for validation.
    #[serde(default, skip_serializing)]
    pub val_filenames: Vec<String>,
    /// The `file_path`s held out for testing.
    #[serde(default, skip_serializing)]
    pub test_filenames: Vec<String>,
}

/// One photograph and its camera.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    pub file_path: String,
    /// The rows of the camera-to-world matrix. The camera's axes are right, up and backward.
    pub transform_matrix: Vec<[f32; 4]>,
    #[serde(flatten, skip_serializing)]
    pub lens: Lens,
    /// An image that is black where the photograph is to be ignored.
    #[serde(skip_serializing)]
    pub mask_path: Option<String>,
    /// An image of the depth at each pixel.
    #[serde(skip_serializing)]
    pub depth_file_path: Option<String>,
}

/// Which of OpenCV's formulas the distortion coefficients belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum CameraModel {
    /// Radial and tangential distortion. COLMAP's simpler models are this with some terms at zero.
    #[serde(
        alias = "PINHOLE",
        alias = "SIMPLE_PINHOLE",
        alias = "SIMPLE_RADIAL",
        alias = "RADIAL"
    )]
    Opencv,
    OpencvFisheye,
}

/// A camera's intrinsics. Lengths are in the pixels of an image that is `w` by `h`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Lens {
    pub camera_model: Option<CameraModel>,
    /// The image's width. Some programs write it as `800.0`.
    #[serde(serialize_with = "serialize_as_integer")]
    pub w: Option<f32>,
    /// The image's height.
    #[serde(serialize_with = "serialize_as_integer")]
    pub h: Option<f32>,
    /// The focal length, across and down.
    pub fl_x: Option<f32>,
    pub fl_y: Option<f32>,
    /// The principal point, where the optical axis meets the image.
    pub cx: Option<f32>,
    pub cy: Option<f32>,
    /// The horizontal field of view in radians, which older files give in place of a focal length.
    #[serde(skip_serializing)]
    pub camera_angle_x: Option<f32>,
    /// `k1` to `k4` are the coefficients of radial distortion.
    pub k1: Option<f32>,
    pub k2: Option<f32>,
    #[serde(skip_serializing)]
    pub k3: Option<f32>,
    #[serde(skip_serializing)]
    pub k4: Option<f32>,
    /// `p1` and `p2` are the coefficients of tangential distortion.
    pub p1: Option<f32>,
    pub p2: Option<f32>,
    /// All six coefficients as one list, which takes the place of the separate fields.
    #[serde(skip_serializing)]
    pub distortion_params: Option<[f32; 6]>,
}

fn serialize_as_integer<S: Serializer>(
    length_px: &Option<f32>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    length_px.map(|px| px as u32).serialize(serializer)
}

impl Lens {
    /// This lens, with each field that it lacks taken from `other`.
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

    /// The coefficients `[k1, k2, k3, k4, p1, p2]`, with 0 for any that is missing.
    pub fn distortion(&self) -> [f32; 6] {
        let separate = [self.k1, self.k2, self.k3, self.k4, self.p1, self.p2];
        self.distortion_params
            .unwrap_or(separate.map(Option::unwrap_or_default))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_frame_overrides_only_the_fields_that_it_gives() {
        let file = json!({
            "camera_model": "SIMPLE_RADIAL", "fl_x": 100, "k1": 0.5, "aabb_scale": 16,
            "frames": [{"file_path": "a.png", "transform_matrix": [], "fl_x": 200, "p2": 0.25}],
        });
        let transforms: Transforms = serde_json::from_value(file).unwrap();
        let lens = transforms.frames[0].lens.or(transforms.lens);
        assert_eq!(lens.camera_model, Some(CameraModel::Opencv));
        assert_eq!(lens.fl_x, Some(200.0));
        assert_eq!(lens.distortion(), [0.5, 0.0, 0.0, 0.0, 0.0, 0.25]);
    }

    #[test]
    fn sizes_are_written_as_integers() {
        let lens = Lens {
            w: Some(800.0),
            ..Lens::default()
        };
        assert_eq!(serde_json::to_value(lens).unwrap()["w"].to_string(), "800");
    }
}
