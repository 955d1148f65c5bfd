//! Portable scalar maths.

use glam::{Vec2, Vec3};

/// `a` at 0 and `b` at 1.
pub fn lerp(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

/// Where `x` lies between `from` and `to`, held to 0..1.
pub fn ramp(from: f32, to: f32, x: f32) -> f32 {
    if from == to {
        f32::from(x >= to)
    } else {
        ((x - from) / (to - from)).clamp(0.0, 1.0)
    }
}

/// [`ramp`], starting and ending at rest.
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ramp(from, to, x);
    t * t * (3.0 - 2.0 * t)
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
    let (yaw, rise) = (direction_deg(yaw_deg), direction_deg(elevation_deg));
    Vec3::new(yaw.y * rise.x, rise.y, yaw.x * rise.x)
}

/// One of `count` points that cover the unit sphere evenly, in a spiral from the top.
pub fn sphere_point(number: usize, count: usize) -> Vec3 {
    const GOLDEN_TURNS: f64 = 0.381_966_011_250_105;
    let height = 1.0 - (2 * number + 1) as f32 / count as f32;
    let level = direction_deg((number as f64 * GOLDEN_TURNS).fract() as f32 * 360.0)
        * (1.0 - height * height).sqrt();
    Vec3::new(level.y, height, level.x)
}

/// The corners of the box round some points, without the `outermost` on each side. It is at 0 if that leaves none.
pub fn bounds_without(points: &[Vec3], outermost: usize) -> [Vec3; 2] {
    let ends = [0, 1, 2].map(|axis| {
        let mut values: Vec<_> = points.iter().map(|point| point[axis]).collect();
        let places = values
            .len()
            .checked_sub(outermost + 1)
            .map(|last| [outermost, last]);
        places.map_or([0.0; 2], |places| {
            places.map(|place| *values.select_nth_unstable_by(place, f32::total_cmp).1)
        })
    });
    [0, 1].map(|end| ends.map(|ends| ends[end]).into())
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
