//! Where a foot is, and the colour of its sole.
//!
//! The rig gives a shoe's shape in *foot space*: foot lengths from the floor under the ankle, with
//! +Y up and +Z toward the toes.

use crate::figure::Figure;
use crate::outfit::WornGarment;
use crate::pose::Leg;
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Srgba;

/// The radius of a shoe round the ankle, as a multiple of the leg's there.
pub const ANKLE_FIT: f32 = 1.12;
/// A shoe's sole is its own colour mixed with a share of this one.
const RUBBER: Srgba = Srgba::rgb(0xe9dfca);
const RUBBER_SHARE: f32 = 0.75;

/// Takes foot space to character space.
pub fn character_from_foot(figure: &Figure, leg: &Leg) -> Affine3A {
    let floor_m = leg.joints_m[2] - leg.foot * Vec3::Y * figure.ankle_m;
    Affine3A::from_scale_rotation_translation(Vec3::splat(figure.foot_m), leg.foot, floor_m)
}

/// Shoes have pale soles, and boots have soles in their trim's colour.
pub fn sole_color(footwear: &WornGarment) -> Srgba {
    if footwear.kind == GarmentKind::Shoes {
        footwear.color.mix(RUBBER, RUBBER_SHARE)
    } else {
        footwear.trim
    }
}
