//! Lens distortion, in the two models that OpenCV defines and that datasets of photographs use.
//!
//! A ray's *slope* is its x/z and y/z in camera space, which OpenCV calls normalised image
//! coordinates. A pinhole camera shows the ray at its slope times the focal length. A real lens
//! shows it at a slightly different slope.

use glam::Vec2;
use reelwright_util::libm;

/// How a lens bends rays. `radial` holds OpenCV's k₁ to k₄, and `tangential` its p₁ and p₂.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distortion {
    /// The Brown–Conrady model of an ordinary lens.
    Plain { radial: [f32; 4], tangential: Vec2 },
    /// The Kannala–Brandt model, in which distance from the centre goes with the ray's angle.
    Fisheye { radial: [f32; 4] },
}

impl Distortion {
    /// The slope at which the lens shows a ray whose true slope is given.
    pub(super) fn apply(self, slope: Vec2) -> Vec2 {
        let radius_squared = slope.length_squared();
        match self {
            Distortion::Plain { radial, tangential } => {
                // With q = (p₂, p₁), OpenCV's two tangential terms are 2(q·s)s + r²q together.
                let swapped = Vec2::new(tangential.y, tangential.x);
                let factor = radial_factor(radial, radius_squared) + 2.0 * swapped.dot(slope);
                slope * factor + swapped * radius_squared
            }
            Distortion::Fisheye { radial } => {
                let angle_rad = libm::atanf(radius_squared.sqrt());
                slope.normalize_or_zero() * angle_rad * radial_factor(radial, angle_rad * angle_rad)
            }
        }
    }
}

/// 1 + k₁r² + k₂r⁴ + k₃r⁶ + k₄r⁸, by Horner's rule.
fn radial_factor(coefficients: [f32; 4], radius_squared: f32) -> f32 {
    let add_term = |sum: f32, coefficient: &f32| (sum + coefficient) * radius_squared;
    1.0 + coefficients.iter().rfold(0.0, add_term)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ordinary_lens_follows_opencvs_formula() {
        let lens = Distortion::Plain {
            radial: [0.5, 0.25, 0.0, 0.0],
            tangential: Vec2::new(0.125, 0.0625),
        };
        // At x = 1 and y = 0, x' = 1 + k₁ + k₂ + 3p₂ and y' = p₁.
        assert_eq!(lens.apply(Vec2::X), Vec2::new(1.9375, 0.125));
    }

    #[test]
    fn an_ideal_fisheye_shows_a_ray_at_its_angle() {
        let lens = Distortion::Fisheye { radial: [0.0; 4] };
        assert_eq!(lens.apply(Vec2::Y), Vec2::Y * std::f32::consts::FRAC_PI_4);
    }
}
