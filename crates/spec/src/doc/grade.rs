//! Colour grading.

use crate::value::Xyz;
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A change of colour over the whole picture. The steps are taken in the order of this list.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Grade {
    /// In stops: 1 doubles the light.
    #[schemars(range(min = -10, max = 10))]
    pub exposure: f32,
    /// What black becomes: a number, or `[red, green, blue]`.
    pub lift: Channels,
    /// What white becomes.
    pub gain: Channels,
    /// Above 1 lightens the tones between.
    pub gamma: Channels,
    /// About middle grey.
    #[schemars(range(min = 0, max = 4))]
    pub contrast: f32,
    /// 0 is grey.
    #[schemars(range(min = 0, max = 4))]
    pub saturation: f32,
    /// A `.cube` file in the Iridas or the Resolve dialect. It is given sRGB values, and must return them.
    pub lut: Option<String>,
}

impl Default for Grade {
    fn default() -> Grade {
        let [lift, gain, gamma] = [0.0, 1.0, 1.0].map(Channels::All);
        Grade {
            exposure: 0.0,
            lift,
            gain,
            gamma,
            contrast: 1.0,
            saturation: 1.0,
            lut: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Channels {
    All(f32),
    Each(Xyz),
}

impl Channels {
    pub fn rgb(self) -> Vec3 {
        match self {
            Channels::All(value) => Vec3::splat(value),
            Channels::Each(values) => values.0,
        }
    }
}
