//! Interpolation, angles and directions.
//!
//! Trigonometry comes from the `libm` crate, here and inside `glam`. The standard library's calls
//! the system's, whose last bit differs from one machine to another. In three dimensions +Y is up.

use glam::{Vec2, Vec3};

/// `a` at 0 and `b` at 1.
pub fn lerp(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

/// Where `x` lies between `from` and `to`, clamped to 0..1.
#[inline]
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    if from == to {
        f32::from(x >= to)
    } else {
        ((x - from) / (to - from)).clamp(0.0, 1.0)
    }
}

/// As [`ramp`], but with a slope of 0 at both ends.
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ramp(from, to, x);
    t * t * (3.0 - 2.0 * t)
}

/// The value at `x` of a curve through `[x, y]` keys, which must be in rising order of x. It eases
/// in and out of each key, and holds its first and last values beyond the ends.
pub fn eased_through(keys: &[[f32; 2]], x: f32) -> f32 {
    let next = keys.partition_point(|[key_x, _]| *key_x <= x);
    let [from_x, from_y] = keys[next.saturating_sub(1)];
    match keys.get(next) {
        Some(&[to_x, to_y]) if next > 0 => lerp(from_y, to_y, smoothstep(from_x, to_x, x)),
        _ => from_y,
    }
}

/// The sine of an angle in degrees.
pub fn sin_deg(angle_deg: f32) -> f32 {
    libm::sinf(angle_deg.to_radians())
}

/// The cosine of an angle in degrees.
pub fn cos_deg(angle_deg: f32) -> f32 {
    libm::cosf(angle_deg.to_radians())
}

/// A sine wave with a period of 1.
pub fn sin_turns(turns: f32) -> f32 {
    sin_deg(turns.rem_euclid(1.0) * 360.0)
}

/// The unit vector at an angle from +X toward +Y.
pub fn direction_deg(angle_deg: f32) -> Vec2 {
    Vec2::from_angle(angle_deg.to_radians())
}

/// The same angle within -180..180.
pub fn wrap_deg(angle_deg: f32) -> f32 {
    (angle_deg + 180.0).rem_euclid(360.0) - 180.0
}

/// Interpolates two angles along the shorter arc between them.
pub fn lerp_deg(a_deg: f32, b_deg: f32, t: f32) -> f32 {
    a_deg + wrap_deg(b_deg - a_deg) * t
}

/// The yaw that faces along `direction`: 0 is +Z and 90 is +X.
pub fn yaw_deg_of(direction: Vec3) -> f32 {
    libm::atan2f(direction.x, direction.z).to_degrees()
}

/// How far `direction` points above the horizontal.
pub fn elevation_deg_of(direction: Vec3) -> f32 {
    libm::atan2f(direction.y, Vec2::new(direction.x, direction.z).length()).to_degrees()
}

/// The unit vector with this yaw and elevation.
pub fn heading(yaw_deg: f32, elevation_deg: f32) -> Vec3 {
    let [cos_yaw, sin_yaw] = direction_deg(yaw_deg).to_array();
    let [level, up] = direction_deg(elevation_deg).to_array();
    Vec3::new(sin_yaw * level, up, cos_yaw * level)
}

/// One of `count` points that cover the unit sphere evenly: a Fibonacci spiral from the top.
pub fn sphere_point(number: usize, count: usize) -> Vec3 {
    /// The golden angle, in turns. No two multiples of it point the same way.
    const GOLDEN_TURNS: f64 = 0.381_966_011_250_105;

    // Equal steps in height cut a sphere into bands of equal area.
    let height = 1.0 - (2 * number + 1) as f32 / count as f32;
    let radius = (1.0 - height * height).sqrt();
    let yaw_deg = (number as f64 * GOLDEN_TURNS).fract() as f32 * 360.0;
    let level = direction_deg(yaw_deg) * radius;
    Vec3::new(level.y, height, level.x)
}

/// The least and greatest corners of the box round some points, ignoring the `outliers` that lie
/// furthest out on each of its six sides. Both are at the origin if there are no more points than
/// that.
pub fn bounds_without(points: &[Vec3], outliers: usize) -> [Vec3; 2] {
    let mut min = Vec3::ZERO;
    let mut max = Vec3::ZERO;
    let Some(last_rank) = points.len().checked_sub(outliers + 1) else {
        return [min, max];
    };

    for axis in 0..3 {
        let mut values: Vec<f32> = points.iter().map(|point| point[axis]).collect();
        min[axis] = *values.select_nth_unstable_by(outliers, f32::total_cmp).1;
        max[axis] = *values.select_nth_unstable_by(last_rank, f32::total_cmp).1;
    }
    [min, max]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_take_the_shorter_arc() {
        assert_eq!(wrap_deg(lerp_deg(350.0, 10.0, 0.5)), 0.0);
        assert_eq!(lerp_deg(-170.0, 170.0, 0.25), -175.0);
    }

    #[test]
    fn yaw_zero_faces_z_and_ninety_faces_x() {
        assert!(heading(0.0, 0.0).abs_diff_eq(Vec3::Z, 1e-6));
        assert!(heading(90.0, 0.0).abs_diff_eq(Vec3::X, 1e-6));
        assert_eq!(yaw_deg_of(Vec3::X), 90.0);
    }
}
