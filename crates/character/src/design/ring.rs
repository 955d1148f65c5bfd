//! Rings: the elliptical cross-sections that a trunk, a head or a limb is lofted through.
//!
//! A *stack* is a slice of at least two rings, in rising order of [`Ring::at`].

use super::curve::steps_before_end;
use glam::{Vec2, Vec3};
use reelwright_util::math::lerp;

/// A cross-section. Its vectors are in character space.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    /// Its position along the stack. Each kind of stack says what the unit is.
    pub at: f32,
    pub centre_m: Vec3,
    /// The radius toward the side, at 90 degrees round.
    pub side_m: Vec3,
    /// The radius toward the front, at 0 degrees round.
    pub front_m: Vec3,
    /// The radius along the stack, which makes the ring an ellipsoid. It is zero for a flat disc.
    pub axial_m: Vec3,
}

impl Ring {
    /// Interpolates toward `other`. Outside 0..1 the centre carries on, but the radii do not.
    pub fn lerp(&self, other: &Ring, share: f32) -> Ring {
        let clamped = share.clamp(0.0, 1.0);
        Ring {
            at: lerp(self.at, other.at, share),
            centre_m: self.centre_m.lerp(other.centre_m, share),
            side_m: self.side_m.lerp(other.side_m, clamped),
            front_m: self.front_m.lerp(other.front_m, clamped),
            axial_m: self.axial_m.lerp(other.axial_m, clamped),
        }
    }

    /// The ring with `pad_m` added to its side and front radii.
    pub fn padded(&self, pad_m: f32) -> Ring {
        let grown = |radius_m: Vec3| radius_m + radius_m.normalize_or_zero() * pad_m;
        Ring {
            side_m: grown(self.side_m),
            front_m: grown(self.front_m),
            ..*self
        }
    }

    /// The point of its rim at an angle from the front, given as a cosine and a sine.
    pub fn point_m(&self, direction: Vec2) -> Vec3 {
        self.centre_m + self.front_m * direction.x + self.side_m * direction.y
    }
}

/// Every ring of a stack, [padded](Ring::padded).
pub fn padded(rings: &[Ring], pad_m: f32) -> Vec<Ring> {
    rings.iter().map(|ring| ring.padded(pad_m)).collect()
}

/// The greatest side radius in a stack.
pub fn max_half_width_m(rings: &[Ring]) -> f32 {
    let half_widths_m = rings.iter().map(|ring| ring.side_m.length());
    half_widths_m.fold(0.0, f32::max)
}

/// A stack with more rings between its own, along a Catmull-Rom spline.
pub fn subdivided(rings: &[Ring]) -> Vec<Ring> {
    /// How many segments the gap between two rings is cut into.
    const SEGMENTS: usize = 3;
    let last = rings.len() - 1;
    let mut dense = Vec::with_capacity(last * SEGMENTS + 1);
    for index in 0..last {
        let neighbours = [
            &rings[index.saturating_sub(1)],
            &rings[index],
            &rings[index + 1],
            &rings[(index + 2).min(last)],
        ];
        dense.extend(steps_before_end(SEGMENTS).map(|t| spline_ring(neighbours, t)));
    }
    dense.push(rings[last]);
    dense
}

/// The ring at `t` of the way from the second of four rings to the third.
fn spline_ring([before, from, to, after]: [&Ring; 4], t: f32) -> Ring {
    // A cubic Hermite curve, written as the chord plus a correction that is zero at both ends.
    // Each end's tangent is the slope between its two neighbours, scaled to this gap.
    let hermite = |value: fn(&Ring) -> Vec3| {
        let slope = |a: &Ring, b: &Ring| (value(b) - value(a)) / (b.at - a.at) * (to.at - from.at);
        let chord = value(to) - value(from);
        let rest = 1.0 - t;
        let correction = (slope(before, to) - chord) * rest - (slope(from, after) - chord) * t;
        value(from) + chord * t + correction * t * rest
    };
    Ring {
        centre_m: hermite(|ring| ring.centre_m),
        side_m: hermite(|ring| ring.side_m),
        front_m: hermite(|ring| ring.front_m),
        ..from.lerp(to, t)
    }
}

/// The index of the first ring past `at`, and the share of the way to it from the ring before.
/// Beyond either end of the stack, the share is outside 0..1.
pub fn locate(rings: &[Ring], at: f32) -> (usize, f32) {
    /// Keeps two rings at one position from dividing by zero.
    const MIN_GAP: f32 = 1e-6;
    let next = rings
        .partition_point(|ring| ring.at <= at)
        .clamp(1, rings.len() - 1);
    let previous_at = rings[next - 1].at;
    let gap = (rings[next].at - previous_at).max(MIN_GAP);
    (next, (at - previous_at) / gap)
}

/// The cross-section at any position. Past either end, the end ring carries straight on.
pub fn ring_at(rings: &[Ring], at: f32) -> Ring {
    let (next, share) = locate(rings, at);
    rings[next - 1].lerp(&rings[next], share)
}

/// A level circle round the Y axis, whose position along its stack is its height.
#[cfg(test)]
pub fn circle(height_m: f32, radius_m: f32) -> Ring {
    Ring {
        at: height_m,
        centre_m: Vec3::Y * height_m,
        side_m: Vec3::X * radius_m,
        front_m: Vec3::Z * radius_m,
        axial_m: Vec3::ZERO,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_its_end_a_cone_carries_on_as_a_cylinder() {
        let cone = [circle(0.0, 1.0), circle(1.0, 2.0)];
        assert_eq!(ring_at(&cone, 0.5).side_m, Vec3::X * 1.5);
        assert_eq!(ring_at(&cone, 3.0).side_m, Vec3::X * 2.0);
        assert_eq!(ring_at(&cone, 3.0).centre_m, Vec3::Y * 3.0);
    }

    #[test]
    fn subdividing_an_unevenly_cut_cone_leaves_it_straight() {
        let cone = [0.0, 1.0, 4.0].map(|height_m| circle(height_m, 1.0 + height_m));
        let dense = subdivided(&cone);
        assert_eq!(dense.len(), 7);
        for ring in dense {
            assert!((ring.side_m.x - (1.0 + ring.centre_m.y)).abs() < 1e-5);
        }
    }
}
