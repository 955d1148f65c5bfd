//! The shape of the left ear. The right ear is its mirror image.
//!
//! It is given in heads from the middle of the skull, with +X to the left, +Y up and +Z ahead.
//!
//! An ear is an ellipsoid that is swept back from the skull, with two folds drawn inside it.
//!
//! A *pen width* is the width of an ordinary ink line inside the silhouette.

use super::face::FaceLayout;
use glam::{Vec2, Vec3};

/// The ellipsoid's radius toward its top.
pub const RADIUS_UP: Vec3 = Vec3::new(0.012, 0.092, -0.012);
/// Its radius toward its outer edge, which points out and back from the skull.
pub const RADIUS_OUT: Vec3 = Vec3::new(0.042, 0.0, -0.05);
/// Its radius through its thickness.
pub const RADIUS_FRONT: Vec3 = Vec3::new(0.036, 0.0, 0.03);
/// All three radii.
pub const RADII: [Vec3; 3] = [RADIUS_UP, RADIUS_OUT, RADIUS_FRONT];

/// Where the ear joins the side of the skull.
const ROOT_HEIGHT: f32 = -0.075;
const ROOT_FORWARD: f32 = -0.04;
/// How far its middle is from the skull, as a share of [`RADIUS_OUT`].
const STANDS_OUT: f32 = 0.55;

/// A line inside the ear.
pub struct Fold {
    /// A quadratic Bézier curve, with x in units of [`RADIUS_OUT`] and y of [`RADIUS_UP`].
    pub curve: [Vec2; 3],
    /// In pen widths.
    pub width: f32,
}

/// The fold that follows the rim, and then the smaller one round the ear hole.
pub const FOLDS: [Fold; 2] = [
    Fold {
        curve: [
            Vec2::new(-0.35, 0.45),
            Vec2::new(0.85, 0.85),
            Vec2::new(0.25, -0.4),
        ],
        width: 1.0,
    },
    Fold {
        curve: [
            Vec2::new(-0.3, 0.15),
            Vec2::new(0.3, 0.1),
            Vec2::new(-0.15, -0.35),
        ],
        width: 0.8,
    },
];

/// The middle of the ear.
pub fn centre(face: &FaceLayout) -> Vec3 {
    let half_width = face.skull.ring_at(ROOT_HEIGHT).side_m.length() / face.figure.head_m;
    Vec3::new(half_width, ROOT_HEIGHT, ROOT_FORWARD) + RADIUS_OUT * STANDS_OUT
}
