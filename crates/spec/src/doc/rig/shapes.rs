//! The simple shapes that a rig's artwork is made of.

use super::schema::Offset;
use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An ellipsoid whose axes are X, Y and Z. A list of them is drawn as their convex hull.
/// Both keys are needed, even to change one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Ellipsoid {
    /// Its middle.
    #[schemars(with = "Offset")]
    pub centre: Vec3,
    /// Half its width, height and depth.
    #[schemars(with = "[f32; 3]", inner(range(min = 0.002, max = 2)))]
    pub radii: Vec3,
}

impl Ellipsoid {
    pub const fn new(centre: Vec3, radii: Vec3) -> Ellipsoid {
        Ellipsoid { centre, radii }
    }
}

/// A circle on a garment, in the same units as the garment's other points. Both keys are needed,
/// even to change one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Disc {
    /// Its middle.
    #[schemars(with = "[f32; 2]", inner(range(min = -2, max = 2)))]
    pub centre: Vec2,
    /// Its radius.
    #[schemars(range(min = 0, max = 1))]
    pub radius: f32,
}

/// A point that a Catmull-Rom spline passes through.
///
/// Documents write it as `[x, y]`, or as `[x, y, smoothness]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "WrittenPoint", into = "WrittenPoint")]
pub struct SplinePoint {
    pub position: Vec2,
    /// Scales the spline's tangent here: 0 makes a sharp corner, and 1 a smooth curve.
    pub smoothness: f32,
}

impl SplinePoint {
    pub const fn new(x: f32, y: f32, smoothness: f32) -> SplinePoint {
        SplinePoint {
            position: Vec2::new(x, y),
            smoothness,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct WrittenPoint(f32, f32, #[serde(default = "smooth")] f32);

fn smooth() -> f32 {
    1.0
}

impl From<WrittenPoint> for SplinePoint {
    fn from(WrittenPoint(x, y, smoothness): WrittenPoint) -> SplinePoint {
        SplinePoint::new(x, y, smoothness)
    }
}

impl From<SplinePoint> for WrittenPoint {
    fn from(point: SplinePoint) -> WrittenPoint {
        WrittenPoint(point.position.x, point.position.y, point.smoothness)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spline_point_is_smooth_unless_it_says_otherwise() {
        let points: Vec<SplinePoint> = serde_json::from_str("[[1, 2], [3, 4, 0]]").unwrap();

        assert_eq!(points[0], SplinePoint::new(1.0, 2.0, 1.0));
        assert_eq!(points[1], SplinePoint::new(3.0, 4.0, 0.0));
    }
}
