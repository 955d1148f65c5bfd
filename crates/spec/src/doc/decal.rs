//! Decals: pictures, lettering and animations on the faces of an element.

use super::Playback;
use crate::value::Color;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A picture, some text or a Rive animation on one face of an element. Give one of `image`, `text`
/// and `rive`. It is lit, shadowed, moved and hidden with the element, except that a Rive animation
/// is a screen, which takes no light or shadow.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Decal {
    /// The picture to show, as a PNG, JPEG, WebP, GIF or SVG file. An animated one plays from the
    /// start of the scene.
    pub image: Option<String>,
    /// The text to show. It may have several lines, and each is centred.
    pub text: Option<String>,
    /// The Rive animation to show.
    #[serde(flatten)]
    pub playback: Playback,
    /// The side of the element that the decal is on.
    #[serde(default)]
    pub face: Face,
    /// The decal's place on the face: `[x, y, width, height]` as fractions of the face, from its
    /// top left. The decal keeps its own proportions inside that. By default it is the whole face.
    #[schemars(with = "Option<[f32; 4]>", inner(range(min = -10, max = 10)))]
    pub rect: Option<[f32; 4]>,
    /// The colour of `text`, which is nearly black by default. It also tints an `image`, or is the
    /// background of a `rive` animation.
    pub color: Option<Color>,
    /// The font for `text`, as a TrueType or OpenType file. By default it is the built-in font.
    pub font: Option<String>,
}

/// A side of an element. The sides turn with the element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Face {
    /// The element's own +Z side.
    #[default]
    Front,
    Back,
    /// The element's own -X side, which is on the left as you look at its front.
    Left,
    Right,
    /// The element's own +Y side. Text there is the right way up as seen from the front.
    Top,
    Bottom,
}

impl Face {
    /// The direction out of this side, along the element's own axes.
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
