//! The paths of light through a ball of glass, in closed form.
//!
//! The ball has a radius of 1 and is at the origin, so a point on it is also its normal there. Rays
//! are followed backward, from the eye.
//!
//! A chord makes the same angle with the radius at both its ends. So a ray inside a ball always
//! meets the surface at the angle to which it was bent on the way in. All its chords are equally
//! long, each meeting reflects the same fraction, and there is never total internal reflection.

use super::fresnel::{Fresnel, iors};
use glam::Vec3;
use reelwright_spec::doc::Glass;
use reelwright_util::libm;

/// Paths that carry less than this fraction of the light are skipped.
const MIN_PATH_FRACTION: f32 = 2e-4;

/// One path by which light comes from a ball to the eye.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// Where it leaves the ball, as it is followed back from the eye.
    pub point: Vec3,
    /// The unit direction in which it then goes.
    pub direction: Vec3,
    /// The fraction of the light from that direction that reaches the eye.
    pub share: f32,
}

/// The paths for a ray that goes in `direction` and meets the ball at `normal`: its reflection, its
/// path straight through, and one more for each of `bounces` reflections inside. `tint` is the
/// fraction of light that gets through a whole diameter.
pub fn paths(
    direction: Vec3,
    normal: Vec3,
    ior: f32,
    tint: f32,
    bounces: u32,
) -> impl Iterator<Item = Path> {
    let outer_cosine = -direction.dot(normal);
    let Fresnel {
        reflectance,
        inner_cosine,
    } = Fresnel::new(outer_cosine, ior);
    let reflection = Path {
        point: normal,
        direction: direction + normal * (2.0 * outer_cosine),
        share: reflectance,
    };

    // A chord is the inner cosine times the diameter, and absorption is exponential in length (the
    // Beer-Lambert law).
    let chord_length = 2.0 * inner_cosine;
    let transmittance = if tint == 1.0 {
        1.0
    } else {
        libm::powf(tint, inner_cosine)
    };

    // Refraction divides the part of a direction that lies along the surface by the index.
    let mut point = normal;
    let mut inside = (direction + normal * outer_cosine) / ior - normal * inner_cosine;
    let mut share = 1.0 - reflectance;
    let refractions = (0..=bounces).map(move |_| {
        point += inside * chord_length;
        let exit = Path {
            point,
            direction: inside * ior + point * (outer_cosine - ior * inner_cosine),
            share: share * transmittance * (1.0 - reflectance),
        };

        // The rest is reflected, and crosses the ball again.
        inside -= point * (2.0 * inner_cosine);
        share = share * transmittance * reflectance;
        exit
    });
    std::iter::once(reflection).chain(refractions)
}

/// The light that comes back along such a ray, given the light that comes to the ball along each
/// path. Red, green and blue are bent differently, so each has paths of its own.
pub fn radiance(
    direction: Vec3,
    normal: Vec3,
    glass: &Glass,
    tint: Vec3,
    light_along: impl Fn(&Path) -> Vec3,
) -> Vec3 {
    let iors = iors(glass);
    Vec3::from(std::array::from_fn(|channel| {
        paths(
            direction,
            normal,
            iors[channel],
            tint[channel],
            glass.bounces,
        )
        .filter(|path| path.share > MIN_PATH_FRACTION)
        .map(|path| light_along(&path)[channel] * path.share)
        .sum()
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_glass_loses_no_light_and_every_path_leaves_from_the_surface() {
        let all: Vec<_> = paths(Vec3::NEG_Z, Vec3::new(0.6, 0.0, 0.8), 1.5, 1.0, 6).collect();
        assert!((all.iter().map(|path| path.share).sum::<f32>() - 1.0).abs() < 1e-5);
        assert!(
            all.iter()
                .all(|path| path.point.is_normalized() && path.direction.is_normalized())
        );
    }
}
