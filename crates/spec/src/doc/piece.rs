//! The parameters of each kind of piece.

use crate::svg::Profile;
use crate::value::Xyz;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What each piece needs beyond its size.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct PieceParams {
    /// Any piece: tips its top toward its front, after `yawDeg`.
    pub tilt_deg: f32,
    /// Cylinder: the axis along which it is `sizeM[1]` long; by default `y`.
    pub axis: Option<Axis>,
    /// Ring: the diameter of its hole, in metres; by default 0.8 of the outer one.
    #[schemars(range(min = 0, max = 10_000))]
    pub inner_diameter: Option<f32>,
    /// Ring: the number of rivets on its face.
    #[schemars(range(min = 0, max = 256))]
    pub rivets: Option<u32>,
    /// Extrude: its side view in metres, x toward the front and y up. An outline inside another is a hole.
    pub profile: Option<Profile>,
    /// Extrude: reads `profile` as an SVG file has it, y down and in any units, and fits it to `sizeM`.
    pub fit_profile: bool,
    /// Panel: one opening.
    #[serde(flatten)]
    pub opening: Opening,
    /// Panel: further openings.
    #[schemars(length(max = 256))]
    pub openings: Vec<Opening>,
    /// Model: a `.gltf` or `.glb` file. Scan: a `.ply`, compressed `.ply` or `.splat` file.
    pub file: Option<String>,
    /// Model: how it goes into `sizeM`; by default `contain`.
    pub fit: Option<ModelFit>,
    /// Scan: the file's axis that points up; by default `y`. Most photographed scans have `-y`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub up: Option<UpAxis>,
    /// Scan: the metres in one of the file's units; by default 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0.0001, max = 10_000))]
    pub scale: Option<f32>,
    /// Scan: only splats whose centres are in this box are drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crop: Option<Crop>,
}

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

/// A box about an element's origin, measured after `up` and `scale` and before the element is turned.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Crop {
    /// Its least x, y and z.
    pub min_m: Xyz,
    /// Its greatest.
    pub max_m: Xyz,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ModelFit {
    /// As large as fits with its proportions kept, standing in the middle of the box's floor.
    #[default]
    Contain,
    /// It is pulled to the box's shape.
    Stretch,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
    Z,
}

/// A hole through a panel. It may run off the panel's edge, as a doorway does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Opening {
    /// Its shape; by default the one whose size is given.
    pub opening: Option<OpeningShape>,
    /// Of a round opening, in metres.
    #[schemars(range(min = 0.001, max = 10_000))]
    pub opening_diameter: Option<f32>,
    /// Of a rectangular opening, in metres.
    #[schemars(range(min = 0.001, max = 10_000))]
    pub opening_width: Option<f32>,
    /// Of a rectangular opening, in metres.
    #[schemars(range(min = 0.001, max = 10_000))]
    pub opening_height: Option<f32>,
    /// From the centre of the face toward the panel's own +X, in metres.
    pub opening_offset_x: f32,
    /// Up from the centre of the face, in metres.
    pub opening_offset_y: f32,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum OpeningShape {
    Circle,
    Rect,
}

impl Opening {
    /// Its shape, width and height, if enough of them is given.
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
