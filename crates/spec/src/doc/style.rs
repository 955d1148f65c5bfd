//! The style: the look of a whole show, from its shading and outlines to its film effects.
//!
//! A size in `px1080` is in pixels of a picture that is 1080 high, and is scaled for other heights.
//! A *drawing* is one pose of the characters, which may be held for several frames.

use super::Grade;
use crate::value::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The look of a whole show: its shading, its outlines, how often its drawings change, and any film
/// effects.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("x-palette" = "job"))]
pub struct Style {
    /// The style's name.
    pub id: String,
    /// Named colours. Any document can use one as `@name`.
    pub palette: BTreeMap<String, Color>,
    /// How surfaces are lit: the tones of cel shading, the colour of shadow, and highlights.
    pub shading: Shading,
    /// The width and the colour of outlines.
    pub line: Line,
    /// How much thinner arms and legs are at the wrist and ankle than at the shoulder and hip, as a
    /// fraction. At 0 they are even tubes.
    #[schemars(range(min = 0, max = 0.7))]
    pub limb_taper: f32,
    /// The amount of squash and stretch: how much a body squashes as it lands, and how far a fast
    /// limb smears along its path. At 0 fast limbs leave no smear.
    #[schemars(range(min = 0, max = 1))]
    pub squash: f32,
    /// Haze or fog that thickens with distance. By default there is none.
    pub atmosphere: Atmosphere,
    /// Brush strokes that make the set and its backdrop look painted. By default there are none.
    pub paint: Paint,
    /// The shadows that characters cast.
    pub shadow: Shadow,
    /// Post-processing of the finished picture, such as film grain, a vignette and colour grading.
    pub post: Post,
    /// For how many frames the characters, the camera and the effects each hold still.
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

/// How surfaces are lit.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Shading {
    /// Whether surfaces are cel shaded, or flat and unlit.
    pub model: ShadingModel,
    /// The number of flat tones on the set, from shadow to full light. A character has two.
    #[schemars(range(min = 2, max = 8))]
    pub bands: u32,
    /// The colour of shadow: the light that takes the key light's place where that does not reach.
    pub shadow_tint: Color,
    /// The strength of the glint on curved surfaces. At 0 there is none.
    #[schemars(range(min = 0, max = 1))]
    pub highlight: f32,
    /// The strength of the rim light: the bright edge on characters and curved surfaces. At 0 there
    /// is none.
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

/// A way of lighting surfaces.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum ShadingModel {
    /// Cel shading: a few flat tones of light, and tinted shadow.
    Cel,
    /// No lighting. Each surface shows its colour exactly as it is written.
    Flat,
}

/// The outlines of the characters and the set.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Line {
    /// The width of the characters' outer outline, in pixels of a picture that is 1080 high. 0
    /// draws none.
    #[schemars(range(min = 0, max = 40))]
    pub weight_px1080: f32,
    /// The width of the lines on the set's silhouettes, its creases and where its elements meet, in
    /// pixels of a picture that is 1080 high. 0 draws none.
    #[schemars(range(min = 0, max = 40))]
    pub set_weight_px1080: f32,
    /// The distance from the camera beyond which the set's lines get thinner, in metres. They keep
    /// at least 0.4 of their width. At 0 they never thin.
    #[schemars(range(min = 0, max = 10_000))]
    pub set_thins_from_m: f32,
    /// The colour of outlines, or `fill` for each shape's own colour, darkened.
    pub color: LineColor,
    /// Line boil: how far the characters' lines wobble from one drawing to the next, as hand-drawn
    /// lines do, in pixels of a picture that is 1080 high.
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

/// The colour of outlines: a colour, or `fill` for each shape's own colour, darkened.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LineColor {
    Fill,
    #[serde(untagged)]
    Ink(Color),
}

/// Haze or fog. It fades the set, the characters and smoke with distance, and leaves the backdrop
/// clear.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Atmosphere {
    /// The colour that distant things fade to.
    pub color: Color,
    /// How thick the haze is. A thing that is `1 / densityPerM` metres away is nearly two thirds
    /// hidden, and at 0 there is no haze.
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

/// The mottling and dry-brush strokes of a painted background. Characters and props stay flat in
/// colour.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Paint {
    /// How strongly the brushwork shows on the set. At 0 there is none.
    #[schemars(range(min = 0, max = 1))]
    pub surfaces: f32,
    /// How strongly the brushwork shows on the backdrop. At 0 there is none.
    #[schemars(range(min = 0, max = 1))]
    pub backdrop: f32,
    /// The length of a brush stroke on the set, in metres.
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

/// The shadows that characters cast.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Shadow {
    /// The kind of shadow that each character casts.
    pub ground: GroundShadow,
}

/// A kind of shadow for characters.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum GroundShadow {
    /// `projected`, with a blob as well that ties the feet to the floor in any light.
    #[default]
    Both,
    /// An ellipse under the feet.
    Blob,
    /// The body's own shape, cast by the key light onto whatever is there. It is a blob if the key
    /// light casts no shadows.
    Projected,
    None,
}

impl GroundShadow {
    /// Whether the key light casts the body's shape.
    pub fn is_projected(self) -> bool {
        matches!(self, GroundShadow::Both | GroundShadow::Projected)
    }
}

/// Post-processing: effects on the finished picture, under any overlays. All are off by default.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Post {
    /// The strength of film grain: the range from its darkest to its lightest, as a fraction of
    /// white.
    #[schemars(range(min = 0, max = 1))]
    pub grain: f32,
    /// How much the corners of the picture are darkened, as a fraction.
    #[schemars(range(min = 0, max = 1))]
    pub vignette: f32,
    /// Gate weave: the furthest that the picture drifts, as film does in a projector, in pixels of
    /// a picture that is 1080 high.
    #[schemars(range(min = 0, max = 50))]
    pub weave_px1080: f32,
    /// Colour fringes, as from a cheap lens: how far red moves outward and blue inward at the
    /// corners, in pixels of a picture that is 1080 high.
    #[schemars(range(min = 0, max = 20))]
    pub chromatic_aberration_px1080: f32,
    /// Colour grading: exposure, contrast, saturation and a look-up table.
    pub grade: Option<Grade>,
}

/// For how many frames each drawing is held. 1 changes on every frame, and 2 is animating "on
/// twos".
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Stepping {
    /// For how many frames the actors' poses and positions are held, and those of the set's moving
    /// elements.
    #[schemars(range(min = 1, max = 24))]
    pub character_step: u32,
    /// For how many frames a moving camera holds still. A cut always falls on its own frame.
    #[schemars(range(min = 1, max = 24))]
    pub camera_step: u32,
    /// For how many frames each drawing of an effect is held.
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
