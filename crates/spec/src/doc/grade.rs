//! Colour grading: a style's changes to the colours of the finished picture.

use crate::value::Xyz;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Colour grading of the whole picture. The steps are taken in this order: `exposure`; `lift`,
/// `gain` and `gamma`; `contrast`; `saturation`; and `lut`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Grade {
    /// The change of brightness, in stops. 1 doubles the light, and -1 halves it.
    #[schemars(range(min = -10, max = 10))]
    pub exposure: f32,
    /// The level that black becomes, on a scale from 0 to 1: one number, or `[red, green, blue]`.
    pub lift: Channels,
    /// The level that white becomes, on a scale from 0 to 1: one number, or `[red, green, blue]`.
    pub gain: Channels,
    /// Lightens the mid-tones above 1, and darkens them below 1: one number, or
    /// `[red, green, blue]`.
    pub gamma: Channels,
    /// A factor on the contrast about middle grey. 1 changes nothing.
    #[schemars(range(min = 0, max = 4))]
    pub contrast: f32,
    /// A factor on the strength of colours. 0 gives black and white, and 1 changes nothing.
    #[schemars(range(min = 0, max = 4))]
    pub saturation: f32,
    /// A look-up table (LUT) to apply, as a `.cube` file in the Iridas or the DaVinci Resolve
    /// dialect. It is given sRGB values, and must return them.
    pub lut: Option<String>,
}

impl Default for Grade {
    fn default() -> Grade {
        Grade {
            exposure: 0.0,
            lift: Channels::All(0.0),
            gain: Channels::All(1.0),
            gamma: Channels::All(1.0),
            contrast: 1.0,
            saturation: 1.0,
            lut: None,
        }
    }
}

/// One number for all three colour channels, or `[red, green, blue]`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Channels {
    All(f32),
    Each(Xyz),
}

impl Channels {
    /// The value for each of red, green and blue.
    pub fn rgb(self) -> Vec3 {
        match self {
            Channels::All(value) => Vec3::splat(value),
            Channels::Each(values) => values.0,
        }
    }
}
