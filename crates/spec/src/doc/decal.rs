//! Artwork on an element.

use super::Playback;
use crate::value::Color;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An image, some text or a Rive file on an element's face. It is lit, shadowed, moved and hidden with the element, and
/// keeps its own proportions within `rect`. A Rive file is a screen, which takes no light or shadow.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Decal {
    /// A PNG, JPEG, WebP or SVG file.
    pub image: Option<String>,
    /// One or more centred lines.
    pub text: Option<String>,
    #[serde(flatten)]
    pub playback: Playback,
    #[serde(default)]
    pub face: Face,
    /// `[x, y, width, height]` as shares of the face, from its top left; by default all of it.
    #[schemars(with = "Option<[f32; 4]>", inner(range(min = -10, max = 10)))]
    pub rect: Option<[f32; 4]>,
    /// The colour of text, by default near black. It tints an image, and lies behind a Rive file.
    pub color: Option<Color>,
    /// A TrueType or OpenType file for the text; by default the bundled font.
    pub font: Option<String>,
}

/// A side of an element, in its own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Face {
    /// +Z.
    #[default]
    Front,
    Back,
    /// -X: on the left as one looks at the front.
    Left,
    Right,
    /// Read from the front.
    Top,
    Bottom,
}

impl Face {
    pub fn normal(self) -> Vec3 {
        match self {
            Face::Front => Vec3::Z,
            Face::Back => Vec3::NEG_Z,
            Face::Left => Vec3::NEG_X,
            Face::Right => Vec3::X,
            Face::Top => Vec3::Y,
            Face::Bottom => Vec3::NEG_Y,
        }
    }
}
