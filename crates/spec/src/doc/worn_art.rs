//! Pictures that a character wears.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A picture of your own on a character. It follows the surface that it is on.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WornArt {
    /// The picture, as an SVG, PNG, JPEG, WebP or GIF file.
    pub file: String,
    /// The part of the body that it is on.
    #[serde(default)]
    pub on: ArtPlace,
    /// Its longer side in metres, or the `[width, height]` that it fits within. By default it suits
    /// the part.
    pub size_m: Option<ArtSize>,
    /// How far it is moved to the right and up from the middle of the part, as you look at it.
    #[serde(default)]
    #[schemars(inner(range(min = -2, max = 2)))]
    pub offset_m: [f32; 2],
    /// The outfits that it is worn with, where `default` is the `costume`. By default it is worn
    /// with all.
    pub outfits: Option<Vec<String>>,
}

/// The part of the body that a picture is on. `head` is the front of a hat, or else the forehead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ArtPlace {
    Head,
    Face,
    #[default]
    Chest,
    Back,
    Hips,
    LeftHand,
    RightHand,
}

/// The size of a picture that is worn, in metres.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum ArtSize {
    LongerSide(#[schemars(range(min = 0.005, max = 4))] f32),
    Within(#[schemars(inner(range(min = 0.005, max = 4)))] [f32; 2]),
}
