//! A rig's hair styles, in head space.

use super::schema::{ListOf, Offset, Spline, inherits_keys};
use super::shapes::{Ellipsoid, SplinePoint};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A hair style. Lengths are in heads, from the middle of the head.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(transform = inherits_keys)]
pub struct Hairstyle {
    /// The bulk of the hair. Without it the head is bald.
    #[schemars(length(max = 16))]
    pub mass: Vec<Ellipsoid>,
    /// The lower edge of the mass, as `[degrees round from the front, height]` from -180 to 180.
    #[schemars(with = "Spline<0>")]
    pub hairline: Vec<SplinePoint>,
    /// Whether it hangs behind the neck and over the ears.
    pub hangs: bool,
    /// Tufts that break the outline of the mass.
    #[schemars(length(max = 64))]
    pub tufts: Vec<Tuft>,
    /// Buns and ponytails, which have an outline of their own.
    #[schemars(length(max = 16))]
    pub tails: Vec<Tuft>,
    /// The radius of the curls that cover the first ellipsoid of the mass. 0 has no curls.
    #[schemars(range(min = 0, max = 0.4))]
    pub curl_radius: f32,
    /// Lines drawn on the hair, each given as the hairline is.
    #[schemars(with = "ListOf<Spline<2>, 0, 64>")]
    pub strands: Vec<Vec<SplinePoint>>,
}

/// A tapering lock of hair along a quadratic Bézier curve.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Tuft {
    /// The root, the curve's control point, and the tip.
    #[schemars(with = "[Offset; 3]")]
    pub path: [Vec3; 3],
    /// Its radius at the root, the middle and the tip.
    #[schemars(inner(range(min = 0.002, max = 0.5)))]
    pub radii: [f32; 3],
    /// How much its tip trails behind a moving body.
    #[serde(default)]
    #[schemars(range(min = 0, max = 2))]
    pub sway: f32,
}
