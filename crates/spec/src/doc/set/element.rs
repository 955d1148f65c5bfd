//! An element: one shape in a set or a prop, with its material and the scripts that move it.
//!
//! Y is up, and an element's front faces +Z until it is turned. *Yaw* is the turn about the
//! vertical. The kind of shape, such as a box or a cylinder, is called its *piece*.

use crate::doc::defaults::{one, yes};
use crate::doc::{Arg, Decal, PieceParams};
use crate::value::{Color, Piece, Xyz};
use glam::Vec3;
use reelwright_util::Srgba;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One shape in a set or a prop.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Element {
    /// The element's name. A `parent`, a scene's `elements` and its `damage` use it, and targets
    /// refer to it as `element:ID`.
    pub id: String,
    /// The element's shape, such as `prim.box`.
    pub piece: Piece,
    /// Where its centre is, as `[x, y, z]` in metres, measured from its `parent` if it has one. For
    /// a kit, `prim.group` and `prim.extrude` this is the middle of its base, and for `splat.file`
    /// the scan's origin.
    #[serde(default)]
    pub position_m: Xyz,
    /// Its width, height and depth, in metres. By default they are a kit's own, 0 for a
    /// `prim.group`, and otherwise 1.
    #[schemars(with = "Option<[f32; 3]>", inner(range(min = 0, max = 10_000)))]
    pub size_m: Option<Xyz>,
    /// Its turn about the vertical, in degrees: 0 faces +Z and 90 faces +X.
    #[serde(default)]
    pub yaw_deg: f32,
    /// The point that it turns and tilts about, such as a door's hinge, as `[x, y, z]` in metres
    /// from `positionM`.
    #[serde(default)]
    pub pivot_m: Xyz,
    /// Its colour in full white light. It tints glass, a model or a scan, unless it is left at the
    /// default.
    #[serde(default = "default_element_color")]
    pub color: Color,
    /// A second colour: that of the bands at a `prim.extrude`'s ends, a `prim.ring`'s rivets, or
    /// the lining of a `prim.panel`'s holes, or a kit's second colour.
    pub trim: Option<Color>,
    /// A kit's third colour, such as that of a sofa's cushions.
    pub accent: Option<Color>,
    /// How solid it is. Below 1 it can be seen through, and casts no shadow.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 1))]
    pub opacity: f32,
    /// Whether it shows its own colour whatever the light, as a lamp or a screen does. A number
    /// from 0 to 1 does so partly.
    #[serde(default)]
    pub emissive: Emissive,
    /// Makes the element glass, which reflects and bends light. `{}` gives the default settings.
    pub glass: Option<Glass>,
    /// Whether it casts a shadow. A `wild` element never does, nor does a see-through one, other
    /// than a glass ball.
    #[serde(default = "yes")]
    pub casts_shadow: bool,
    /// The id of an element to attach this one to. Its position and yaw are then measured from that
    /// one, and it moves and is hidden with it. It keeps its own size and opacity.
    pub parent: Option<String>,
    /// Whether it is a wall that is taken away when the camera is behind it. It is then drawn only
    /// while the camera is in front of its +Z face.
    #[serde(default)]
    pub wild: bool,
    /// What it is to an actor's `actions`, such as a seat or a door.
    pub role: Option<Role>,
    /// How it moves when an actor opens it. By default one whose `pivotM` is at its side swings
    /// away from its front, and any other door slides aside.
    pub opens: Option<Opens>,
    /// The settings of its `piece`, such as a panel's holes or a model's file.
    #[serde(default)]
    pub params: PieceParams,
    /// The pictures and the lettering on its faces.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub decals: Vec<Decal>,
    /// Scripts that make it move by itself, such as `rotate`. They run in order, each starting from
    /// the result of the one before.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub scripts: Vec<ScriptUse>,
    /// When it appears, in seconds from the start of each scene. Its scripts count time from then.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1_000_000))]
    pub born_sec: f32,
    /// How long it lasts after `bornSec`, in seconds. By default it never disappears.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub life_sec: Option<f32>,
    /// How far ahead its scripts run, in seconds. Use it to put like elements out of step.
    #[serde(default)]
    pub lead_sec: f32,
}

impl Element {
    /// Puts its colour back to the default.
    pub fn clear_color(&mut self) {
        self.color = default_element_color();
    }

    /// Its width, height and depth.
    pub fn size_m(&self) -> Vec3 {
        self.size_m.map_or(Vec3::ONE, |size_m| size_m.0)
    }

    /// Its colour, unless that was left at the default.
    pub fn own_color(&self) -> Option<Color> {
        Some(self.color).filter(|color| color.0 != default_element_color().0)
    }

    /// Whether it is a round sphere of glass, which acts as a lens. Any other glass is a pane.
    pub fn is_glass_ball(&self) -> bool {
        self.glass.is_some()
            && self.piece == Piece::Sphere
            && self.size_m().min_element() == self.size_m().max_element()
    }

    /// The tint that an element's colour gives to glass or a model. The default grey gives white,
    /// which tints nothing.
    pub fn tint_of(color: Srgba) -> Srgba {
        if color.opaque() == default_element_color().0 {
            Srgba::WHITE
        } else {
            color.opaque()
        }
    }

    /// Whether it has scripts or a lifetime, and so changes over time without any keys.
    pub fn is_living(&self) -> bool {
        !self.scripts.is_empty() || self.born_sec > 0.0 || self.life_sec.is_some()
    }
}

/// What an element is to an actor's `actions`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Its top is sat on, facing its front. A wide one has several places.
    Seat,
    /// Its top is lain on, with the head at its back.
    Bed,
    /// Props are put on its top.
    Top,
    /// The leaf of a door, by which actors enter and exit. Its front faces the acting area.
    Door,
    /// What a hand takes hold of to open its parent.
    Handle,
    /// A part of a kit that can be walked on, such as a stair. Outside a kit, anything low can be.
    Floor,
    /// Something that actors walk through, such as grass.
    Soft,
}

/// How an element moves from shut to open.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Opens {
    /// How far it turns about its `pivotM`, in degrees.
    #[schemars(range(min = -180, max = 180))]
    pub yaw_deg: f32,
    /// How far it slides, as `[x, y, z]` in metres along its parent's axes.
    pub slide_m: Xyz,
}

fn default_element_color() -> Color {
    Color::rgb(0xb0b4c0)
}

/// Makes an element glass, tinted by its `color` if it has one. A round `prim.sphere` becomes a
/// solid ball, which acts as a lens. Any other piece becomes a thin pane.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Glass {
    /// The index of refraction for green light: how strongly the glass bends and reflects light.
    #[schemars(range(min = 1, max = 4))]
    pub ior: f32,
    /// How much higher the index of refraction is for blue than for red. It makes coloured fringes.
    #[schemars(range(min = 0, max = 1))]
    pub dispersion: f32,
    /// How blurred the reflections are, and what is seen through a ball. At 0 they are sharp.
    #[schemars(range(min = 0, max = 1))]
    pub roughness: f32,
    /// For a glass ball, how many reflections inside it are followed.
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

/// How much a surface shows its own colour whatever the light: `true`, `false`, or a fraction from
/// 0 to 1.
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
    /// The fraction from 0 to 1, where `true` is 1.
    pub fn share(self) -> f32 {
        match self {
            Emissive::Switch(on) => on.into(),
            Emissive::Share(share) => share,
        }
    }
}

/// One use of a script by a set or an element.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ScriptUse {
    /// The script to run: a built-in one such as `rotate`, or the id of one in `documents.scripts`.
    pub name: String,
    /// The script's arguments, in order. Each script says what its own mean, and a built-in one has
    /// defaults for those that are left off the end.
    #[serde(default)]
    pub args: Vec<Arg>,
    /// For `grid`, `scatter` and `ring`, the element to make copies of. It may have scripts of its
    /// own. By default it is a small box.
    pub element: Option<Box<Element>>,
    /// For `grid`, `scatter` and `ring`, the most that one copy's scripts run ahead of another's,
    /// in seconds. It makes the copies move in a wave.
    #[serde(default)]
    pub stagger_sec: f32,
}
