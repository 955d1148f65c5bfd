//! The style: how a show is shaded, inked and timed.

use super::Grade;
use crate::value::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How a show is shaded, inked and timed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("x-palette" = "job"))]
pub struct Style {
    /// Its name.
    pub id: String,
    /// Colours that any document can name as `@slot`.
    pub palette: BTreeMap<String, Color>,
    pub shading: Shading,
    pub line: Line,
    /// How much thinner limbs are at the wrist and ankle than at the shoulder and hip.
    #[schemars(range(min = 0, max = 0.7))]
    pub limb_taper: f32,
    /// How far fast things stretch. At 0 fast limbs leave no smear.
    #[schemars(range(min = 0, max = 1))]
    pub squash: f32,
    /// Haze that thickens with distance.
    pub atmosphere: Atmosphere,
    /// Brushwork on the set and its backdrop.
    pub paint: Paint,
    /// Characters' shadows.
    pub shadow: Shadow,
    pub post: Post,
    pub timing: Stepping,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            id: "default".into(),
            palette: BTreeMap::new(),
            shading: Shading::default(),
            line: Line::default(),
            limb_taper: 0.32,
            squash: 0.4,
            atmosphere: Atmosphere::default(),
            paint: Paint::default(),
            shadow: Shadow::default(),
            post: Post::default(),
            timing: Stepping::default(),
        }
    }
}

/// How light becomes colour.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Shading {
    /// Whether surfaces are lit.
    pub model: ShadingModel,
    /// The number of tones on a set surface, from shadow to full light.
    #[schemars(range(min = 2, max = 8))]
    pub bands: u32,
    /// The light that stands in for the key where the key does not reach.
    pub shadow_tint: Color,
    /// The strength of the glint on curved surfaces.
    #[schemars(range(min = 0, max = 1))]
    pub highlight: f32,
    /// The strength of the bright edge on curved surfaces and characters.
    #[schemars(range(min = 0, max = 1))]
    pub rim: f32,
}

impl Default for Shading {
    fn default() -> Shading {
        Shading {
            model: ShadingModel::Cel,
            bands: 2,
            shadow_tint: Color::rgb(0x62588e),
            highlight: 0.25,
            rim: 0.2,
        }
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum ShadingModel {
    /// Bands of light and tinted shadow.
    Cel,
    /// Each surface's own colour, unlit and exact to the byte.
    Flat,
}

/// Ink. Weights are in pixels of a 1080-line picture, and a weight of 0 draws no line.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Line {
    /// The outer contour of characters.
    #[schemars(range(min = 0, max = 40))]
    pub weight_px1080: f32,
    /// The silhouettes, creases and contacts of the set.
    #[schemars(range(min = 0, max = 40))]
    pub set_weight_px1080: f32,
    /// Further off than this the set's ink thins with distance, to no less than 0.4 of its weight. At 0 it never does.
    #[schemars(range(min = 0, max = 10_000))]
    pub set_thins_from_m: f32,
    pub color: LineColor,
    /// How far characters' lines wander from one drawing to the next.
    #[schemars(range(min = 0, max = 10))]
    pub boil_px1080: f32,
}

impl Default for Line {
    fn default() -> Line {
        Line {
            weight_px1080: 4.0,
            set_weight_px1080: 2.5,
            set_thins_from_m: 7.0,
            color: LineColor::Ink(Color::rgb(0x241a26)),
            boil_px1080: 0.0,
        }
    }
}

/// A colour, or `"fill"` for each shape's own colour, darkened.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LineColor {
    Fill,
    #[serde(untagged)]
    Ink(Color),
}

/// Haze over the set, the cast and smoke. It does not hide the backdrop.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Atmosphere {
    /// What far things fade to.
    pub color: Color,
    /// At `1 / densityPerM` metres, a thing is nearly two thirds hidden.
    #[schemars(range(min = 0, max = 10))]
    pub density_per_m: f32,
}

impl Default for Atmosphere {
    fn default() -> Atmosphere {
        Atmosphere {
            color: Color::rgb(0xc9d6e6),
            density_per_m: 0.0,
        }
    }
}

/// The mottle and dry-brush strokes of a painted background. Characters and props stay flat, as cels are.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Paint {
    /// How much it shows on the set's surfaces.
    #[schemars(range(min = 0, max = 1))]
    pub surfaces: f32,
    /// How much it shows on the backdrop.
    #[schemars(range(min = 0, max = 1))]
    pub backdrop: f32,
    /// The length of a stroke on the set.
    #[schemars(range(min = 0.01, max = 100))]
    pub stroke_m: f32,
}

impl Default for Paint {
    fn default() -> Paint {
        Paint {
            surfaces: 0.0,
            backdrop: 0.0,
            stroke_m: 0.6,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Shadow {
    /// What ties characters to the floor.
    pub ground: GroundShadow,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum GroundShadow {
    /// An ellipse under the feet.
    #[default]
    Blob,
    /// The body's shadow from the key light, on whatever it falls.
    Projected,
    None,
}

/// Effects over the whole picture. All are off by default.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Post {
    /// Film grain, from its darkest to its lightest, as a share of white.
    #[schemars(range(min = 0, max = 1))]
    pub grain: f32,
    /// How much darker the corners are.
    #[schemars(range(min = 0, max = 1))]
    pub vignette: f32,
    /// The furthest that the picture drifts, as film does in a projector's gate.
    #[schemars(range(min = 0, max = 50))]
    pub weave_px1080: f32,
    /// How far red is moved outward, and blue inward, at the corners.
    #[schemars(range(min = 0, max = 20))]
    pub chromatic_aberration_px1080: f32,
    pub grade: Option<Grade>,
}

/// How many frames each drawing is held: 2 is "on twos".
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Stepping {
    /// For poses, and for where actors stand.
    #[schemars(range(min = 1, max = 24))]
    pub character_step: u32,
    /// For camera moves. A cut always falls on its own frame.
    #[schemars(range(min = 1, max = 24))]
    pub camera_step: u32,
    /// For effects.
    #[schemars(range(min = 1, max = 24))]
    pub fx_step: u32,
}

impl Default for Stepping {
    fn default() -> Stepping {
        Stepping {
            character_step: 1,
            camera_step: 1,
            fx_step: 1,
        }
    }
}
