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
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_util::libm;

/// Paths that carry less than this fraction of the light are skipped.
const MIN_PATH_FRACTION: f32 = 2e-4;

/// One path by which light comes from a ball to the eye, in each lane.
#[derive(Clone, Copy, Debug)]
pub struct Path<V> {
    /// Where it leaves the ball, as it is followed back from the eye.
    pub point: Triple<V>,
    /// The unit direction in which it then goes.
    pub direction: Triple<V>,
    /// The fraction of the light from that direction that reaches the eye.
    pub share: V,
}

/// A ray that meets the ball, followed through it.
pub struct Paths<V> {
    reflection: Option<Path<V>>,
    refractions_left: u32,
    ior: f32,
    outer_cosine: V,
    fresnel: Fresnel<V>,
    /// The fraction of the light that gets along one chord.
    transmittance: V,
    /// The start and the direction of the next chord, and the fraction of the light that is on it.
    chord: Path<V>,
}

/// The paths for a ray that goes in `direction` and meets the ball at `normal`: its reflection, its
/// path straight through, and one more for each of `bounces` reflections inside. `tint` is the
/// fraction of light that gets through a whole diameter.
#[inline(always)]
pub fn paths<V: Lanes>(
    direction: Triple<V>,
    normal: Triple<V>,
    ior: f32,
    tint: f32,
    bounces: u32,
) -> Paths<V> {
    let outer_cosine = direction.dot(normal) * -1.0;
    let one = outer_cosine.filled(1.0);
    let fresnel = Fresnel::new(outer_cosine, ior);

    // A chord is the inner cosine times the diameter, and absorption is exponential in length (the
    // Beer-Lambert law).
    let [transmittance] = if tint == 1.0 {
        [one]
    } else {
        let log_tint = libm::log2f(tint);
        (fresnel.inner_cosine).lane_by_lane(|diameters| [libm::exp2f(log_tint * diameters)])
    };

    // Refraction divides the part of a direction that lies along the surface by the index.
    let along_surface = direction + normal.scaled(outer_cosine);
    Paths {
        reflection: Some(Path {
            point: normal,
            direction: direction + normal.scaled(outer_cosine * 2.0),
            share: fresnel.reflectance,
        }),
        chord: Path {
            point: normal,
            direction: along_surface.scaled(one.filled(1.0 / ior))
                - normal.scaled(fresnel.inner_cosine),
            share: one - fresnel.reflectance,
        },
        refractions_left: bounces + 1,
        ior,
        outer_cosine,
        fresnel,
        transmittance,
    }
}

impl<V: Lanes> Iterator for Paths<V> {
    type Item = Path<V>;

    #[inline(always)]
    fn next(&mut self) -> Option<Path<V>> {
        if self.reflection.is_some() {
            return self.reflection.take();
        }
        self.refractions_left = self.refractions_left.checked_sub(1)?;
        let Fresnel {
            reflectance,
            inner_cosine,
        } = self.fresnel;
        let inside = self.chord.direction;
        let point = self.chord.point + inside.scaled(inner_cosine * 2.0);
        let arriving = self.chord.share * self.transmittance;

        // What does not leave is reflected, and crosses the ball again.
        self.chord = Path {
            point,
            direction: inside - point.scaled(inner_cosine * 2.0),
            share: arriving * reflectance,
        };
        Some(Path {
            point,
            direction: inside.scaled(arriving.filled(self.ior))
                + point.scaled(self.outer_cosine - inner_cosine * self.ior),
            share: arriving - self.chord.share,
        })
    }
}

/// The light that comes back along such a ray. `light_along` gives one channel of the light that
/// comes to the ball along a path: red, green and blue are bent differently, so each has its own.
#[inline(always)]
pub fn radiance<V: Lanes>(
    direction: Triple<V>,
    normal: Triple<V>,
    glass: &Glass,
    tint: Vec3,
    light_along: impl Fn(&Path<V>, usize) -> V,
) -> Triple<V> {
    let none = normal.0.filled(0.0);
    let mut sums = [none; 3];
    for (channel, ior) in iors(glass).into_iter().enumerate() {
        for path in paths(direction, normal, ior, tint[channel], glass.bounces) {
            if path.share.is_any_above(MIN_PATH_FRACTION) {
                let light = light_along(&path, channel) * path.share;
                let counted = (none.filled(MIN_PATH_FRACTION)).if_below(path.share, light, none);
                sums[channel] = sums[channel] + counted;
            }
        }
    }
    Triple(sums[0], sums[1], sums[2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_glass_loses_no_light_and_every_path_leaves_from_the_surface() {
        let normal = Vec3::new(0.6, 0.0, 0.8);
        let all: Vec<_> = paths(Vec3::NEG_Z.into(), normal.into(), 1.5, 1.0, 6).collect();
        assert!((all.iter().map(|path| path.share).sum::<f32>() - 1.0).abs() < 1e-5);
        for path in all {
            assert!(Vec3::from(path.point).is_normalized());
            assert!(Vec3::from(path.direction).is_normalized());
        }
    }
}
