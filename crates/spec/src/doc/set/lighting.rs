//! A set's lights. They come in *presets*, each of which is one way to light the whole set.
//!
//! The names are a film crew's. The *key* is the main light, the *fill* lifts its shadows, the
//! *rim* brightens edges from behind, and a *practical* is a lamp that is in the scene.

use super::backdrop::Backdrop;
use crate::doc::defaults::{one, white};
use crate::value::{Color, Xyz};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One way to light a set, such as by day or by night. `fill` and `practicals` are off unless they
/// are given, and the other lights have defaults.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LightingPreset {
    /// The preset's name in a scene's `lighting`.
    pub id: String,
    /// The key light: the main light, like the sun, which casts the shadows.
    #[serde(default)]
    pub key: KeyLight,
    /// The fill light: a weaker light that lifts the shadows from one side. By default there is
    /// none.
    pub fill: Option<DistantLight>,
    /// The ambient light, which reaches every surface equally.
    #[serde(default)]
    pub ambient: AmbientLight,
    /// The rim light: the colour and the side of the bright edge that the style's `shading.rim`
    /// draws. By default it is white, and comes from behind.
    #[serde(default)]
    pub rim: DistantLight,
    /// Lamps in the scene, each of which throws a pool of light.
    #[serde(default)]
    #[schemars(length(max = 32))]
    pub practicals: Vec<PracticalLight>,
    /// A background in place of the set's own, such as a night sky. It changes halfway through a
    /// blend.
    pub backdrop: Option<Backdrop>,
}

impl Default for LightingPreset {
    fn default() -> LightingPreset {
        LightingPreset {
            id: "default".into(),
            key: KeyLight::default(),
            fill: Some(DistantLight {
                direction: None,
                color: Color::rgb(0xa8bcff),
                energy: 0.2,
            }),
            ambient: AmbientLight::default(),
            rim: DistantLight::default(),
            practicals: Vec::new(),
            backdrop: None,
        }
    }
}

/// The main light, like the sun. White at an `energy` of 1 shows each surface in exactly its own
/// colour.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KeyLight {
    /// The direction in which the light travels, as `[x, y, z]`. A negative y shines downward.
    pub direction: Xyz,
    /// The colour of the light.
    pub color: Color,
    /// The light's brightness, as a factor on its `color`.
    #[schemars(range(min = 0, max = 100))]
    pub energy: f32,
    /// Whether the set casts shadows from this light.
    pub shadows: bool,
}

impl Default for KeyLight {
    fn default() -> KeyLight {
        KeyLight {
            direction: Xyz::new(0.4, -0.7, -0.6),
            color: Color::rgb(0xfff6e6),
            energy: 1.0,
            shadows: true,
        }
    }
}

/// A fill light or a rim light. It shines from one direction, and casts no shadows.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DistantLight {
    /// The direction in which the light travels, as `[x, y, z]`. By default a fill light comes from
    /// the side opposite the key light, and a rim light from behind.
    pub direction: Option<Xyz>,
    /// The colour of the light.
    pub color: Color,
    /// The light's brightness, as a factor on its `color`.
    #[schemars(range(min = 0, max = 100))]
    pub energy: f32,
}

impl Default for DistantLight {
    fn default() -> DistantLight {
        DistantLight {
            direction: None,
            color: white(),
            energy: 1.0,
        }
    }
}

/// Light that reaches every surface equally, even in shadow.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AmbientLight {
    /// The colour of the light.
    pub color: Color,
    /// The light's brightness, as a factor on its `color`.
    #[schemars(range(min = 0, max = 100))]
    pub energy: f32,
}

impl Default for AmbientLight {
    fn default() -> AmbientLight {
        AmbientLight {
            color: Color::rgb(0xd0cce8),
            energy: 0.4,
        }
    }
}

/// A lamp in the scene: a point light that throws a pool of light. It casts shadows only with the
/// `lightmap` pass.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PracticalLight {
    /// Where the lamp is, as `[x, y, z]` in metres. It is measured from `parent`, if there is one.
    pub position_m: Xyz,
    /// The colour of the light.
    #[serde(default = "white")]
    pub color: Color,
    /// The light's brightness, as a factor on its `color`.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 100))]
    pub energy: f32,
    /// How far the light reaches, in metres.
    #[serde(default = "default_radius_m")]
    #[schemars(range(min = 0.01, max = 1000))]
    pub radius_m: f32,
    /// The id of an element to attach the lamp to. The lamp moves and flickers with it, and goes
    /// out when it is hidden.
    pub parent: Option<String>,
}

fn default_radius_m() -> f32 {
    3.0
}
