//! The set: its pieces, backdrop and lighting.

use super::defaults::{one, white, yes};
use super::{Arg, Decal, PieceParams};
use crate::value::{Color, Piece, Xyz};
use reelwright_util::Srgba;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A place, built from primitives.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Set {
    /// Scenes name it by this.
    pub id: String,
    /// An interior gets a ceiling and a fourth wall, seen only from inside. By default a set is an interior if it has
    /// `ceilingM`.
    pub exterior: Option<bool>,
    /// The height of an interior's ceiling; by default the top of the set.
    #[schemars(range(min = 0.1, max = 1000))]
    pub ceiling_m: Option<f32>,
    /// The floor plan that the ceiling covers, with the fourth wall on `maxZ`; by default that of the elements.
    pub bounds: Option<Bounds>,
    /// With none, the background is black, or clear in transparent output.
    pub backdrop: Option<Backdrop>,
    /// Presets that scenes choose from. The first is used unless a scene says otherwise; with none there is a default.
    #[serde(default)]
    #[schemars(extend("x-unique" = "id"))]
    pub lighting: Vec<LightingPreset>,
    /// The pieces that it is built from.
    #[serde(default)]
    #[schemars(extend("x-unique" = "id"))]
    pub elements: Vec<Element>,
    /// They run when the job loads, and may add elements.
    #[serde(default)]
    pub scripts: Vec<ScriptUse>,
}

impl Set {
    pub fn is_interior(&self) -> bool {
        self.exterior
            .map_or(self.ceiling_m.is_some(), |exterior| !exterior)
    }
}

/// A floor plan, in metres.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Bounds {
    /// The left side.
    pub min_x: f32,
    /// The right side.
    pub max_x: f32,
    /// The back.
    pub min_z: f32,
    /// The front.
    pub max_z: f32,
}

/// What is seen beyond the set.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Backdrop {
    /// Stars, a sky with clouds, or one colour.
    pub kind: BackdropKind,
    /// Places the stars or the clouds.
    #[serde(default)]
    pub seed: u32,
    /// The colour of space, of the sky overhead, or of the whole background.
    pub color: Option<Color>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum BackdropKind {
    #[serde(rename = "starfield.v1")]
    Starfield,
    #[serde(rename = "sky.v1")]
    Sky,
    Color,
}

/// One way to light a set. A light that is left out is off, but for the key and the ambient, which have defaults.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LightingPreset {
    /// A scene's `lighting` names it by this.
    pub id: String,
    #[serde(default)]
    pub key: KeyLight,
    /// A weaker light that lifts the shadows from one side.
    pub fill: Option<DistantLight>,
    #[serde(default)]
    pub ambient: AmbientLight,
    /// The colour and side of the bright edge that the style's `rim` draws; by default white, from behind.
    #[serde(default)]
    pub rim: DistantLight,
    /// Lamps that throw pools of light.
    #[serde(default)]
    #[schemars(length(max = 32))]
    pub practicals: Vec<PracticalLight>,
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
        }
    }
}

/// The main light. White at an energy of 1 shows each surface in its own colour.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KeyLight {
    /// The way the light travels.
    pub direction: Xyz,
    /// The colour of the light.
    pub color: Color,
    /// Its strength.
    #[schemars(range(min = 0, max = 100))]
    pub energy: f32,
    /// Whether the set casts shadows from it.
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

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DistantLight {
    /// The way the light travels; by default from the side opposite the key.
    pub direction: Option<Xyz>,
    /// The colour of the light.
    pub color: Color,
    /// Its strength.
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

/// Light that reaches everything.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct AmbientLight {
    /// The colour of the light.
    pub color: Color,
    /// Its strength.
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

/// A lamp. It casts shadows only in a lightmap.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PracticalLight {
    pub position_m: Xyz,
    /// The colour of the light.
    #[serde(default = "white")]
    pub color: Color,
    /// Its strength.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 100))]
    pub energy: f32,
    /// It lights nothing further off than this.
    #[serde(default = "default_radius_m")]
    #[schemars(range(min = 0.01, max = 1000))]
    pub radius_m: f32,
    /// The element that it hangs on. `positionM` is then in that one's frame, and it goes out and flickers with it.
    pub parent: Option<String>,
}

fn default_radius_m() -> f32 {
    3.0
}

/// One piece of a set or a prop.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Element {
    /// Parents, targets, tracks and marks name it by this.
    pub id: String,
    /// Its shape.
    pub piece: Piece,
    /// Its centre; for `prim.extrude`, the middle of its base; for `splat.file`, the file's origin.
    #[serde(default)]
    pub position_m: Xyz,
    /// Width, height and depth.
    #[serde(default = "unit_size")]
    #[schemars(with = "[f32; 3]", inner(range(min = 0, max = 10_000)))]
    pub size_m: Xyz,
    /// 0 faces +Z and 90 faces +X.
    #[serde(default)]
    pub yaw_deg: f32,
    /// The point that it turns and tilts about, from `positionM`.
    #[serde(default)]
    pub pivot_m: Xyz,
    /// Its colour in full white light. It tints a model or a scan.
    #[serde(default = "default_element_color")]
    pub color: Color,
    /// The colour of an extrusion's end bands, a ring's rivets, or a lining round a panel's openings.
    pub trim: Option<Color>,
    /// Below 1 it is seen through.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 1))]
    pub opacity: f32,
    #[serde(default)]
    pub emissive: Emissive,
    pub glass: Option<Glass>,
    /// A wild element never casts one, nor does one that is seen through, other than a glass ball.
    #[serde(default = "yes")]
    pub casts_shadow: bool,
    /// The element in whose frame this one is posed. It inherits visibility, not size or opacity.
    pub parent: Option<String>,
    /// A wall that is drawn only while the camera is in front of its inner (+Z) face.
    #[serde(default)]
    pub wild: bool,
    #[serde(default)]
    pub params: PieceParams,
    /// Pictures and lettering on its faces.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub decals: Vec<Decal>,
    /// What it does by itself. Each takes the element as the one before left it.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub scripts: Vec<ScriptUse>,
    /// When it appears, from the start of each scene. Its scripts count time from then.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1_000_000))]
    pub born_sec: f32,
    /// How long it then lasts; by default for good.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub life_sec: Option<f32>,
    /// Its scripts run this far ahead.
    #[serde(default)]
    pub lead_sec: f32,
}

impl Element {
    /// Whether it is a round sphere of glass. Any other glass is a pane.
    pub fn is_glass_ball(&self) -> bool {
        self.glass.is_some()
            && self.piece == Piece::Sphere
            && self.size_m.0.min_element() == self.size_m.0.max_element()
    }

    /// The tint of glass or a model of some colour. One that was left in the colour of unpainted elements has none.
    pub fn tint_of(color: Srgba) -> Srgba {
        if color.opaque() == default_element_color().0 {
            Srgba::WHITE
        } else {
            color.opaque()
        }
    }

    /// Whether it changes with time by itself.
    pub fn is_living(&self) -> bool {
        !self.scripts.is_empty() || self.born_sec > 0.0 || self.life_sec.is_some()
    }
}

/// Makes an element's body glass, tinted by its `color` if it has one. A round `prim.sphere` is a ball, which is a lens;
/// any other piece is a thin pane.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Glass {
    /// The index of refraction, for green.
    #[schemars(range(min = 1, max = 4))]
    pub ior: f32,
    /// How much higher the index is for blue than for red.
    #[schemars(range(min = 0, max = 1))]
    pub dispersion: f32,
    /// Blurs what it reflects, and what is seen through a ball.
    #[schemars(range(min = 0, max = 1))]
    pub roughness: f32,
    /// Ball: how many reflections inside it are followed.
    #[schemars(range(min = 0, max = 8))]
    pub bounces: u32,
}

impl Default for Glass {
    fn default() -> Glass {
        Glass {
            ior: 1.5,
            dispersion: 0.02,
            roughness: 0.0,
            bounces: 2,
        }
    }
}

fn unit_size() -> Xyz {
    Xyz::new(1.0, 1.0, 1.0)
}

fn default_element_color() -> Color {
    Color::rgb(0xb0b4c0)
}

/// How far a surface shows its own colour whatever the light: `true`, or a share from 0 to 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Emissive {
    Switch(bool),
    Share(#[schemars(range(min = 0, max = 1))] f32),
}

impl Default for Emissive {
    fn default() -> Emissive {
        Emissive::Switch(false)
    }
}

impl Emissive {
    pub fn share(self) -> f32 {
        match self {
            Emissive::Switch(on) => on.into(),
            Emissive::Share(share) => share,
        }
    }
}

/// A script, attached to a set or an element.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ScriptUse {
    /// A built-in script, or the id of one in `documents.scripts`.
    pub name: String,
    /// What they mean is up to the script.
    #[serde(default)]
    pub args: Vec<Arg>,
    /// `grid`, `scatter` and `ring`: what to make copies of, which may have scripts of its own; by default a small box.
    pub element: Option<Box<Element>>,
    /// `grid`, `scatter` and `ring`: the most that one copy's scripts run ahead of another's, which makes a wave of them.
    #[serde(default)]
    pub stagger_sec: f32,
}
