//! A kit: a piece of furniture that sets can use at any size and in any colours.

use super::element::Element;
use crate::value::{Color, Xyz};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A piece of furniture, which an element uses with `"piece": "kit.ID"`. The element's `sizeM`,
/// `color`, `trim` and `accent` change it. Build it round the middle of its base, facing +Z.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Kit {
    /// The kit's name in `kit.ID`. With the id of a library kit, it replaces that kit.
    pub id: String,
    /// The width, height and depth at which its parts are written, in metres.
    #[schemars(with = "[f32; 3]", inner(range(min = 0.001, max = 10_000)))]
    pub size_m: Xyz,
    /// How far in from each side it does not stretch, as `[x, y, z]` in metres. Legs and rails that
    /// lie within that keep their thickness at any size.
    #[serde(default)]
    #[schemars(with = "[f32; 3]", inner(range(min = 0, max = 10_000)))]
    pub margin_m: Xyz,
    /// Whether a wider one is several side by side, as a fence is.
    #[serde(default)]
    pub repeats: bool,
    /// The hole that it cuts in each `prim.panel` that it stands in, as a door or a window does. It
    /// is `[left, bottom, right, top]` in metres.
    pub hole_m: Option<[f32; 4]>,
    /// Its main colour, if the element gives none.
    pub color: Option<Color>,
    /// Its second colour, if the element gives none.
    pub trim: Option<Color>,
    /// Its third colour, if the element gives none.
    pub accent: Option<Color>,
    /// The shapes that it is built from. In a set, each has the element's id, a dot and its own.
    #[schemars(length(min = 1, max = 1000), extend("x-unique" = "id"))]
    pub parts: Vec<KitPart>,
}

/// One shape of a kit, written as an element is. Its `positionM` and `yawDeg` are measured from the
/// kit's base, even if it has a `parent`, which must be an earlier part that is not tilted.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct KitPart {
    #[serde(flatten)]
    pub element: Element,
    /// Which of the kit's colours it takes, in place of its own `color`.
    pub paint: Option<KitColor>,
    /// Makes that colour lighter, or darker if it is negative.
    #[serde(default)]
    #[schemars(range(min = -1, max = 1))]
    pub lighten: f32,
    /// Whether it shows the element's `decals`, in place of its own, if the element has any.
    #[serde(default)]
    pub shows_decals: bool,
}

/// One of a kit's three colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum KitColor {
    Color,
    Trim,
    Accent,
}
