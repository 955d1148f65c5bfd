//! Chooses directions for rays, so that a few of them stand for all.
//!
//! Nothing here is random: the same number always gives the same direction.

use glam::Vec3;
use reelwright_util::math::direction_deg;

/// The steps of Roberts's R2 sequence, in units of 2⁻³². They are 1/p and 1/p², where p is the
/// plastic number, the real root of p³ = p + 1.
const R2_STEPS: [u32; 2] = [0xc13f_a9a9, 0x91e1_0da5];

/// The point with this index in a sequence that fills the unit square evenly, however many of its
/// points are taken.
pub(crate) fn low_discrepancy(index: u32) -> [f32; 2] {
    R2_STEPS.map(|step| {
        // Wrapping takes the fractional part. The sequence starts at one half.
        let fraction = step.wrapping_mul(index).wrapping_add(1 << 31);
        // An `f32` holds 24 bits exactly.
        (fraction >> 8) as f32 / (1 << 24) as f32
    })
}

/// Cosine-weighted hemisphere sampling: takes a point of the unit square to a direction about a
/// normal. Evenly spread points give the directions in which a matt surface scatters light, whose
/// density is their cosine to the normal.
///
/// It picks a point evenly in the unit disc, and lifts that on to the hemisphere (Malley's method).
pub(crate) fn cosine_weighted(normal: Vec3, [radius_squared, turns]: [f32; 2]) -> Vec3 {
    let (x_axis, y_axis) = normal.any_orthonormal_pair();
    let in_disc = direction_deg(turns * 360.0) * radius_squared.sqrt();
    x_axis * in_disc.x + y_axis * in_disc.y + normal * (1.0 - radius_squared).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_of_cosine_weighted_directions_is_two_thirds_of_the_normal() {
        let normal = Vec3::new(1.0, 2.0, 2.0) / 3.0;
        let directions = (0..1000).map(|index| cosine_weighted(normal, low_discrepancy(index)));
        let mean = directions.sum::<Vec3>() / 1000.0;
        assert!(mean.abs_diff_eq(normal * 2.0 / 3.0, 0.005));
    }
}
