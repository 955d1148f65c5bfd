//! A rig's wardrobe: the design of each kind of garment, with its seams, pockets and buttons.

use super::schema::{LegShare, Share, Spline, inherits_keys, keyed_by};
use super::shapes::{Disc, Ellipsoid, SplinePoint};
use crate::doc::{Emblem, GarmentKind, Legs, Sleeves};
use crate::value::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The garments that a costume can name.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Wardrobe {
    /// The design of each kind of garment.
    #[schemars(schema_with = "keyed_by::<GarmentKind, GarmentDesign>")]
    pub garments: BTreeMap<GarmentKind, GarmentDesign>,
    /// How far down the arm each length of sleeve reaches. The elbow is at 0.5.
    #[schemars(schema_with = "keyed_by::<Sleeves, Share>")]
    pub sleeves: BTreeMap<Sleeves, f32>,
    /// How far down the leg each length of trousers reaches. The knee is at 0.5.
    #[schemars(schema_with = "keyed_by::<Legs, LegShare>")]
    pub trouser_legs: BTreeMap<Legs, f32>,
    /// How far down the leg each length of skirt or coat reaches.
    #[schemars(schema_with = "keyed_by::<Legs, LegShare>")]
    pub skirts: BTreeMap<Legs, f32>,
    /// The outline of each emblem, about 1 in radius.
    #[schemars(schema_with = "keyed_by::<Emblem, Spline<3>>")]
    pub emblems: BTreeMap<Emblem, Vec<SplinePoint>>,
}

/// A kind of garment. On the trunk its points are `[girths from the middle, place along the
/// trunk]`. On a hat they are `[heads from the middle, height]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct GarmentDesign {
    /// Its colour, unless the costume gives one.
    pub color: Option<Color>,
    /// Its sleeves, unless the costume gives them.
    pub sleeves: Option<Sleeves>,
    /// The length of its legs or its skirt, unless the costume gives one.
    pub legs: Option<Legs>,
    /// Whether it has pockets, unless the costume says.
    pub pockets: bool,
    /// The lowest and the highest place along the trunk that it covers.
    #[schemars(inner(range(min = -0.5, max = 1.5)))]
    pub span: [f32; 2],
    /// How far it stands off what is under it, in girths.
    #[schemars(range(min = 0, max = 0.2))]
    pub thickness: f32,
    /// The left half of what is cut out of its front when it is closed.
    #[schemars(with = "Spline<0>")]
    pub neckline: Vec<SplinePoint>,
    /// The left half of what is cut out of its front when it is open.
    #[schemars(with = "Spline<0>")]
    pub opening: Vec<SplinePoint>,
    /// For a garment that covers only some of its `span`, such as a tie, the outlines of what it
    /// covers.
    #[schemars(length(max = 16))]
    pub panels: Vec<GarmentPanel>,
    /// The parts that stand off the body, such as a hood or a pack, innermost first.
    #[schemars(length(max = 8))]
    pub solids: Vec<GarmentSolid>,
    /// Its seams, pockets, buttons and bands, drawn in this order.
    #[schemars(length(max = 64))]
    pub details: Vec<GarmentDetail>,
    /// The crown of a hat.
    #[schemars(length(max = 16))]
    pub crown: Vec<Ellipsoid>,
    /// The brim or the peak of a hat.
    #[schemars(length(max = 16))]
    pub brim: Vec<Ellipsoid>,
    /// The bobble or the button on top of a hat.
    pub bobble: Option<Ellipsoid>,
    /// The lower edge of a hat, as `[degrees round from the front, height]` from -180 to 180.
    #[schemars(with = "Spline<0>")]
    pub edge: Vec<SplinePoint>,
    /// Where its emblem goes, and how large it is.
    pub emblem: Disc,
}

/// A piece of a garment that lies flat on the trunk.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GarmentPanel {
    /// Its outline.
    #[schemars(with = "Spline<3>")]
    pub points: Vec<SplinePoint>,
    /// Whether it is mirrored on the other side too.
    #[serde(default)]
    pub paired: bool,
    /// Whether it is on the back.
    #[serde(default)]
    pub on_back: bool,
}

/// A part of a garment that stands off the body: the convex hull of some ellipsoids.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GarmentSolid {
    /// What its ellipsoids are measured from, and in what units.
    pub on: SolidPlace,
    /// Its shape.
    #[schemars(length(min = 1, max = 16))]
    pub ellipsoids: Vec<Ellipsoid>,
    /// Its colour.
    #[serde(default)]
    pub tone: Tone,
    /// Whether it hangs from the shoulders and trails behind the body, as a cape does.
    #[serde(default)]
    pub hangs: bool,
}

/// Where a solid part of a garment is. Its axes are `[left, up, forward]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SolidPlace {
    /// From the base of the neck, in radii of the neck.
    Neck,
    /// From the skin of the back, level with the base of the neck. It is measured across in half
    /// widths of the chest, upward in lengths of the trunk, and forward in girths.
    Back,
}

/// A seam, a pocket, a row of buttons or a band on a garment.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GarmentDetail {
    /// What it is, which decides whether it needs `points`, `buttons` or `span`.
    pub kind: DetailKind,
    /// The outline of a `patch`, or the line of a `seam` or a `fold`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Spline<0>")]
    pub points: Vec<SplinePoint>,
    /// The place and the radius of each of the `buttons`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 32))]
    pub buttons: Vec<Disc>,
    /// The lower and the upper edge of a `band` or of `ribbing`.
    #[serde(default)]
    #[schemars(inner(range(min = -0.5, max = 1.5)))]
    pub span: [f32; 2],
    /// Its colour.
    #[serde(default)]
    pub tone: Tone,
    /// Whether it is mirrored on the other side too.
    #[serde(default)]
    pub paired: bool,
    /// Whether it is on the back.
    #[serde(default)]
    pub on_back: bool,
    /// It is drawn only when all of these are true of the garment.
    #[serde(default)]
    #[schemars(length(max = 3))]
    pub when: Vec<Condition>,
}

/// The kinds of detail on a garment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DetailKind {
    /// A filled outline, such as a pocket or a lapel.
    Patch,
    /// A line of even width.
    Seam,
    /// A line with tapered ends.
    Fold,
    /// Filled circles.
    Buttons,
    /// A stripe all the way round.
    Band,
    /// A band of knitted ribs.
    Ribbing,
}

/// A detail's kind, together with the geometry that this kind uses.
#[derive(Clone, Copy, Debug)]
pub enum DetailShape<'a> {
    Patch(&'a [SplinePoint]),
    Seam(&'a [SplinePoint]),
    Fold(&'a [SplinePoint]),
    Buttons(&'a [Disc]),
    Band([f32; 2]),
    Ribbing([f32; 2]),
}

impl GarmentDetail {
    pub fn shape(&self) -> DetailShape<'_> {
        match self.kind {
            DetailKind::Patch => DetailShape::Patch(&self.points),
            DetailKind::Seam => DetailShape::Seam(&self.points),
            DetailKind::Fold => DetailShape::Fold(&self.points),
            DetailKind::Buttons => DetailShape::Buttons(&self.buttons),
            DetailKind::Band => DetailShape::Band(self.span),
            DetailKind::Ribbing => DetailShape::Ribbing(self.span),
        }
    }
}

/// Which colour a detail takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    /// The garment's `color`.
    #[default]
    Cloth,
    /// The garment's `trim`.
    Trim,
    /// Brass.
    Metal,
}

/// Something that may be true of a garment as it is worn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    Open,
    Closed,
    Pockets,
}
