//! Random directions and positions for particles to be born with. Each is uniformly distributed,
//! and is a pure function of its seed.

use glam::Vec3;
use reelwright_spec::doc::EmitterShape;
use reelwright_util::math::{cos_deg, direction_deg, lerp};
use reelwright_util::{Seed, libm};

/// A unit vector that is no more than `spread_deg` from the unit vector `axis`.
pub fn direction_in_cone(axis: Vec3, spread_deg: f32, seed: Seed) -> Vec3 {
    // Slices of a sphere that are equally thick have equal areas (Archimedes' hat-box theorem). So
    // a uniform component along the axis gives a uniform direction.
    let along = lerp(1.0, cos_deg(spread_deg), seed.at(0).unit());
    let slice_radius = (1.0 - along * along).max(0.0).sqrt();
    let across = direction_deg(seed.at(1).range(0.0, 360.0)) * slice_radius;

    let (x_axis, y_axis) = axis.any_orthonormal_pair();
    axis * along + x_axis * across.x + y_axis * across.y
}

/// A point in a shape that is centred on the origin, and is one unit across.
pub fn point_in_shape(shape: EmitterShape, seed: Seed) -> Vec3 {
    let coordinate = |index: u32| seed.at(index).range(-0.5, 0.5);
    match shape {
        EmitterShape::Point => Vec3::ZERO,
        // The diagonal of the unit cube. The emitter's size then stretches it to any direction.
        EmitterShape::Line => Vec3::splat(coordinate(0)),
        EmitterShape::Box => Vec3::new(coordinate(0), coordinate(1), coordinate(2)),
        EmitterShape::Sphere => {
            // Volume grows as the cube of the radius, so the cube root keeps the density even.
            let direction = direction_in_cone(Vec3::Y, 180.0, seed);
            direction * libm::cbrtf(seed.at(2).unit()) / 2.0
        }
        EmitterShape::Disc => {
            // Likewise, area grows as the square. The disc is horizontal.
            let direction = direction_deg(seed.at(0).range(0.0, 360.0));
            let point = direction * seed.at(1).unit().sqrt() / 2.0;
            Vec3::new(point.x, 0.0, point.y)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLES: u32 = 4000;

    fn fraction_where(test: impl Fn(Seed) -> bool) -> f32 {
        let passed = (0..SAMPLES).filter(|&index| test(Seed(7).at(index)));
        passed.count() as f32 / SAMPLES as f32
    }

    #[test]
    fn half_of_a_hemisphere_is_within_sixty_degrees_of_its_axis() {
        let along = |seed| direction_in_cone(Vec3::X, 90.0, seed).x;
        assert_eq!(fraction_where(|seed| along(seed) < -1e-6), 0.0);
        assert!((fraction_where(|seed| along(seed) > 0.5) - 0.5).abs() < 0.03);
    }

    #[test]
    fn half_the_radius_holds_a_quarter_of_a_disc_and_an_eighth_of_a_sphere() {
        for (shape, expected) in [(EmitterShape::Disc, 0.25), (EmitterShape::Sphere, 0.125)] {
            let inner = fraction_where(|seed| point_in_shape(shape, seed).length() < 0.25);
            assert!((inner - expected).abs() < 0.03, "{shape:?}");
        }
    }
}
