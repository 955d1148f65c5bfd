//! An element's `params`: what its shape, or *piece*, needs to know beyond its size.
//!
//! One struct holds the parameters of every piece, because they share one JSON object. A *model* is
//! a glTF file, and a *scan* is a file of Gaussian splats.

use crate::svg::Profile;
use crate::value::Xyz;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The settings of an element's shape, beyond its size. Most are for one kind of `piece`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PieceParams {
    /// For any piece, how far its top is tipped toward its own front, in degrees. The front is
    /// where `yawDeg` has turned it.
    pub tilt_deg: f32,
    /// For `prim.cylinder`, the axis along which it is `sizeM[1]` long. By default it is `y`, which
    /// stands it upright.
    pub axis: Option<Axis>,
    /// For `prim.ring`, the diameter of its hole, in metres. By default it is 0.8 of the outer
    /// diameter.
    #[schemars(range(min = 0, max = 10_000))]
    pub inner_diameter: Option<f32>,
    /// For `prim.ring`, the number of rivets on its face.
    #[schemars(range(min = 0, max = 256))]
    pub rivets: Option<u32>,
    /// For `prim.extrude`, its side view as SVG path data in metres, with x toward the front and y
    /// up. An outline inside another is a hole.
    pub profile: Option<Profile>,
    /// For `prim.extrude`, whether `profile` is taken as it is in an SVG file, with y down and in
    /// any units, and is scaled to `sizeM`.
    pub fit_profile: bool,
    /// For `prim.panel`, one hole.
    #[serde(flatten)]
    pub opening: Opening,
    /// For `prim.panel`, a list of holes, for a wall that has more than one.
    #[schemars(length(max = 256))]
    pub openings: Vec<Opening>,
    /// For `mesh.gltf`, the model's `.gltf` or `.glb` file. For `splat.file`, the scan's `.ply`,
    /// compressed `.ply` or `.splat` file.
    pub file: Option<String>,
    /// For `mesh.gltf`, how the model is fitted into `sizeM`. By default it is `contain`.
    pub fit: Option<ModelFit>,
    /// For `splat.file`, the file's axis that points up. By default it is `y`, but most scans from
    /// photographs need `-y`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up: Option<UpAxis>,
    /// For `splat.file`, the number of metres in one of the file's units. By default it is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0.0001, max = 10_000))]
    pub scale: Option<f32>,
    /// For `splat.file`, a box to crop the scan to. Only splats whose centres are inside it are
    /// drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crop: Option<Crop>,
}

/// The axis that points up in a file of splats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum UpAxis {
    X,
    #[default]
    Y,
    Z,
    #[serde(rename = "-x")]
    MinusX,
    #[serde(rename = "-y")]
    MinusY,
    #[serde(rename = "-z")]
    MinusZ,
}

/// A box that crops a scan. It is measured from the element's origin, after `up` and `scale` are
/// applied and before the element is turned.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Crop {
    /// The box's corner with the least x, y and z, in metres.
    pub min_m: Xyz,
    /// The box's corner with the greatest x, y and z, in metres.
    pub max_m: Xyz,
}

/// How a glTF model is fitted into the box that its element's `sizeM` gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ModelFit {
    /// It keeps its proportions, is as large as fits, and stands in the middle of the box's floor.
    #[default]
    Contain,
    /// It is stretched to the box's shape.
    Stretch,
}

/// One of an element's own axes: `x` is across, `y` is up, and `z` is toward its front.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
    Z,
}

/// A hole through a `prim.panel`, such as a window. It may run off the panel's edge, as a doorway
/// does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Opening {
    /// The shape of a panel's hole. By default it is a circle if `openingDiameter` is given, and
    /// otherwise a rectangle.
    pub opening: Option<OpeningShape>,
    /// The diameter of a panel's round hole, in metres.
    #[schemars(range(min = 0.001, max = 10_000))]
    pub opening_diameter: Option<f32>,
    /// The width of a panel's rectangular hole, in metres.
    #[schemars(range(min = 0.001, max = 10_000))]
    pub opening_width: Option<f32>,
    /// The height of a panel's rectangular hole, in metres.
    #[schemars(range(min = 0.001, max = 10_000))]
    pub opening_height: Option<f32>,
    /// How far the hole's centre is from the panel's, toward the panel's own +X, in metres.
    pub opening_offset_x: f32,
    /// How far the hole's centre is above the panel's, in metres.
    pub opening_offset_y: f32,
}

/// The shape of a hole in a panel: a circle or a rectangle.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum OpeningShape {
    Circle,
    Rect,
}

impl Opening {
    /// The hole's shape, and its width and height. It is `None` if the size is not given.
    pub fn outline_m(&self) -> Option<(OpeningShape, glam::Vec2)> {
        let circle = self
            .opening_diameter
            .map(|diameter| (OpeningShape::Circle, glam::Vec2::splat(diameter)));
        let rect = self
            .opening_width
            .zip(self.opening_height)
            .map(|size| (OpeningShape::Rect, size.into()));
        match self.opening {
            Some(OpeningShape::Circle) => circle,
            Some(OpeningShape::Rect) => rect,
            None => circle.or(rect),
        }
    }
}
