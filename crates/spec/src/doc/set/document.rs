//! The set: a place where scenes happen, with its backdrop and, indoors, its ceiling.
//!
//! Y is up, and the camera is usually on the +Z side. A set is built with that side open, as a
//! stage is, and an interior is closed there by a *fourth wall* that is seen only from inside.

use super::backdrop::Backdrop;
use super::element::{Element, ScriptUse};
use super::lighting::LightingPreset;
use crate::value::Xyz;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A place where scenes happen, built from simple shapes, models and scans.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Set {
    /// The set's name in a scene's `set`.
    pub id: String,
    /// Whether the set is outdoors. An interior gets a ceiling, and a fourth wall on the camera's
    /// side, which are seen only from inside. By default a set is an interior if it has `ceilingM`.
    pub exterior: Option<bool>,
    /// The height of an interior's ceiling, in metres. By default it is at the top of the set.
    #[schemars(range(min = 0.1, max = 1000))]
    pub ceiling_m: Option<f32>,
    /// The floor plan of an interior. The ceiling covers it, and the fourth wall stands at its
    /// `maxZ`. By default it just holds the elements.
    pub bounds: Option<Bounds>,
    /// The background that shows beyond the set. By default it is black, or transparent if the
    /// output is.
    pub backdrop: Option<Backdrop>,
    /// The presets: the ways in which the set can be lit. A scene uses the first, unless its own
    /// `lighting` names another. With none, the set gets default lighting.
    #[serde(default)]
    #[schemars(extend("x-unique" = "id"))]
    pub lighting: Vec<LightingPreset>,
    /// The shapes that the set is built from.
    #[serde(default)]
    #[schemars(extend("x-unique" = "id"))]
    pub elements: Vec<Element>,
    /// Named places on the floor. Targets refer to one as `mark:ID`. Actors who are not told where
    /// to stand gather at the mark `centre`.
    #[serde(default)]
    #[schemars(length(max = 1000), extend("x-unique" = "id"))]
    pub marks: Vec<FloorMark>,
    /// Scripts that add elements to the set, such as `grid`. They run once, when the job loads.
    #[serde(default)]
    pub scripts: Vec<ScriptUse>,
}

impl Set {
    /// Whether it gets a ceiling and a fourth wall.
    pub fn is_interior(&self) -> bool {
        self.exterior
            .map_or(self.ceiling_m.is_some(), |exterior| !exterior)
    }

    /// The backdrop under the lighting preset with this index.
    pub fn backdrop_under(&self, preset: usize) -> Option<&Backdrop> {
        let own = self
            .lighting
            .get(preset)
            .and_then(|preset| preset.backdrop.as_ref());
        own.or(self.backdrop.as_ref())
    }

    /// The middle of the acting area, if a mark gives it.
    pub fn centre_m(&self) -> Option<glam::Vec3> {
        Some(self.mark("centre")?.position_m.0)
    }

    pub fn mark(&self, id: &str) -> Option<&FloorMark> {
        self.marks.iter().find(|mark| mark.id == id)
    }
}

/// A named place on the floor of a set.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FloorMark {
    /// The mark's name in `mark:ID`.
    pub id: String,
    /// Where it is, as `[x, y, z]` in metres.
    #[serde(default)]
    pub position_m: Xyz,
    /// The way that an actor faces on it, in degrees: 0 faces +Z and 90 faces +X. By default the
    /// actor turns toward the others.
    pub facing_deg: Option<f32>,
    /// Whether it is a way in and out, at the edge of the set, for `enter` and `exit` to choose.
    #[serde(default)]
    pub entrance: bool,
}

/// The floor plan of an interior, as a rectangle in metres.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Bounds {
    /// The x of the left side, in metres.
    pub min_x: f32,
    /// The x of the right side, in metres.
    pub max_x: f32,
    /// The z of the back, in metres.
    pub min_z: f32,
    /// The z of the front, where the fourth wall stands, in metres.
    pub max_z: f32,
}
