//! A rig's head: the skull, its features, and the mess that can land on it. All is in head space.

use super::schema::{HalfWidths, ListOf, Offset, SectionRow, Spline, inherits_keys, keyed_by};
use super::shapes::{Ellipsoid, SplinePoint};
use crate::doc::{Brows, Chin, Eyes, HeadShape, MessKind, Nose};
use crate::value::Color;
use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The skull and its features. Lengths are in heads, the height from chin to crown. Points are
/// `[left, up, forward]` from the middle of the head. An outline is a list of `[x, y]` that a
/// smooth curve passes through, in which `[x, y, 0]` makes a sharp corner.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct RigHead {
    /// The skull's cross-sections from chin to crown, each as `[height, half depth, forward]`.
    #[schemars(with = "ListOf<SectionRow, 3, 64>")]
    pub sections: Vec<HeadSection>,
    /// For each of a character's `head.shape`, half the width of each of the `sections`.
    #[schemars(schema_with = "keyed_by::<HeadShape, HalfWidths>")]
    pub shapes: BTreeMap<HeadShape, Vec<f32>>,
    /// Each nose, measured from the skin at `noseLine`. The second ellipsoid is the tip.
    #[schemars(schema_with = "keyed_by::<Nose, ListOf<Ellipsoid, 2, 16>>")]
    pub noses: BTreeMap<Nose, Vec<Ellipsoid>>,
    /// The eyes that a character's `head.eyes` names.
    #[schemars(schema_with = "keyed_by::<Eyes, EyeShape>")]
    pub eyes: BTreeMap<Eyes, EyeShape>,
    /// The eyebrows that a character's `head.brows` names.
    #[schemars(schema_with = "keyed_by::<Brows, BrowShape>")]
    pub brows: BTreeMap<Brows, BrowShape>,
    /// The chins that a character's `head.chin` names.
    #[schemars(schema_with = "keyed_by::<Chin, ChinShape>")]
    pub chins: BTreeMap<Chin, ChinShape>,
    /// How far the brow, the lips and the chin stand out of the skull in profile.
    pub profile: Profile,
    /// The height of the eyes.
    #[schemars(range(min = -0.3, max = 0.3))]
    pub eye_line: f32,
    /// The height of the nose.
    #[schemars(range(min = -0.4, max = 0.2))]
    pub nose_line: f32,
    /// The height of the mouth.
    #[schemars(range(min = -0.45, max = 0.1))]
    pub mouth_line: f32,
    /// The point about which the head turns on the neck.
    #[schemars(with = "[f32; 3]", inner(range(min = -0.5, max = 0.5)))]
    pub pivot: Vec3,
    /// The points of the head that gestures place a hand from.
    pub anchors: HeadAnchors,
    /// The outline of the walrus moustache, from just under the nose.
    #[schemars(with = "Spline<3>")]
    pub walrus: Vec<SplinePoint>,
    /// The bulk of the beard.
    #[schemars(length(min = 1, max = 16))]
    pub beard: Vec<Ellipsoid>,
    /// The upper edge of a beard or stubble, as `[degrees round from the front, height]` from -180
    /// to 180.
    #[schemars(with = "Spline<2>")]
    pub beard_line: Vec<SplinePoint>,
    /// The kinds of mess that can land on the face.
    #[schemars(schema_with = "keyed_by::<MessKind, MessLook>")]
    pub messes: BTreeMap<MessKind, MessLook>,
    /// Where mess gathers.
    #[schemars(length(max = 32))]
    pub mess_spots: Vec<MessSpot>,
}

/// An elliptical cross-section of the skull. Documents write it as a row of numbers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(into = "[f32; 3]")]
pub struct HeadSection {
    pub height: f32,
    pub half_depth: f32,
    /// How far its middle is ahead of the middle of the head.
    pub forward: f32,
}

impl From<HeadSection> for [f32; 3] {
    fn from(section: HeadSection) -> [f32; 3] {
        [section.height, section.half_depth, section.forward]
    }
}

/// The points of the head that gestures place a hand from, as `[out, up, forward]`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = inherits_keys)]
pub struct HeadAnchors {
    /// The `eye` anchor, with its height measured from `eyeLine`. `face` is between the two.
    #[schemars(with = "Offset")]
    pub eye: Vec3,
    /// The `chin` anchor.
    #[schemars(with = "Offset")]
    pub chin: Vec3,
    /// The `crown` anchor.
    #[schemars(with = "Offset")]
    pub crown: Vec3,
}

/// The shape of an eye.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = inherits_keys)]
pub struct EyeShape {
    /// Half its width and half its height.
    #[schemars(with = "[f32; 2]", inner(range(min = 0.01, max = 0.25)))]
    pub radii: Vec2,
    /// How far its middle is from the middle of the face.
    #[schemars(range(min = 0.02, max = 0.35))]
    pub apart: f32,
    /// The radius of the iris, as a share of half the eye's width.
    #[schemars(range(min = 0.05, max = 1))]
    pub iris: f32,
    /// How far the upper lid is down at rest, as a share of the eye's height.
    #[schemars(range(min = 0, max = 0.9))]
    pub lid: f32,
    /// How far the outer corner is raised, as a slope.
    #[schemars(range(min = -1, max = 1))]
    pub slant: f32,
    /// 0 is an ellipse, and 1 has pointed corners.
    #[schemars(range(min = 0, max = 1))]
    pub pointed: f32,
    /// The length of the lash at the outer corner.
    #[schemars(range(min = 0, max = 0.2))]
    pub lash: f32,
    /// Whether it is a plain dark dot, with no white and no iris.
    #[serde(default)]
    pub dot: bool,
}

/// The shape of an eyebrow.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = inherits_keys)]
pub struct BrowShape {
    /// Its greatest thickness.
    #[schemars(range(min = 0.01, max = 0.12))]
    pub width: f32,
    /// The share of that thickness that is left at its outer end.
    #[schemars(range(min = 0, max = 1))]
    pub tail: f32,
    /// How ragged its edges are.
    #[schemars(range(min = 0, max = 1))]
    pub ragged: f32,
}

/// How a chin changes the bottom of the skull.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = inherits_keys)]
pub struct ChinShape {
    /// How far it moves forward.
    #[schemars(range(min = -0.15, max = 0.15))]
    pub forward: f32,
    /// What its width is multiplied by.
    #[schemars(range(min = 0.3, max = 2))]
    pub width: f32,
}

/// How far parts of the middle line of the face stand ahead of the skull's `sections`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Profile {
    /// The ridge above the eyes.
    #[schemars(range(min = 0, max = 0.15))]
    pub brow: f32,
    /// The upper lip.
    #[schemars(range(min = 0, max = 0.15))]
    pub upper_lip: f32,
    /// The lower lip.
    #[schemars(range(min = 0, max = 0.15))]
    pub lower_lip: f32,
    /// The point of the chin.
    #[schemars(range(min = 0, max = 0.15))]
    pub chin: f32,
}

/// How one kind of mess looks.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = inherits_keys)]
pub struct MessLook {
    /// Its colour, unless the actor's `mess` gives one.
    pub color: Color,
    /// How it is drawn.
    pub texture: MessTexture,
}

/// How mess is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MessTexture {
    Smudged,
    Specked,
    Lumpy,
}

/// A place on the face where mess gathers.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MessSpot {
    /// Its middle, as `[left, up]`.
    #[schemars(with = "[f32; 2]", inner(range(min = -0.5, max = 0.5)))]
    pub place: Vec2,
    /// Its radius when it is fully grown.
    #[schemars(range(min = 0.01, max = 0.3))]
    pub size: f32,
    /// The mess's `cover` at which it starts to appear.
    #[schemars(range(min = 0, max = 1))]
    pub from_cover: f32,
}
