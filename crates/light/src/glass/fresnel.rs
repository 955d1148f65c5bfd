//! What happens to light at the surface of glass: how much is reflected, and how the rest is bent.
//!
//! An *index of refraction* (IOR) is how many times slower light is in the glass than in air.

use reelwright_spec::doc::Glass;
use reelwright_style::lanes::Lanes;

/// Cosines are kept above this. At a cosine of 0 and an index of 1, Fresnel's ratios are 0 over 0.
const MIN_COSINE: f32 = 1e-4;

/// The indices of refraction for red, green and blue. Their spread is what makes a prism's colours.
pub(super) fn iors(glass: &Glass) -> [f32; 3] {
    [-0.5, 0.0, 0.5].map(|fraction| (glass.ior + glass.dispersion * fraction).max(1.0))
}

/// A ray that meets glass from the air.
pub(super) struct Fresnel<V> {
    /// The fraction of unpolarised light that is reflected.
    pub reflectance: V,
    /// The cosine between the normal and the ray that goes on into the glass.
    pub inner_cosine: V,
}

impl<V: Lanes> Fresnel<V> {
    /// For a ray with this cosine to the normal.
    #[inline(always)]
    pub fn new(cosine: V, ior: f32) -> Fresnel<V> {
        // By Snell's law, the sine inside is the sine outside over the index.
        let one = cosine.filled(1.0);
        let outer = cosine.at_least(MIN_COSINE).at_most(one);
        let inner_squared = one - (one - outer * outer) / one.filled(ior * ior);
        let inner = inner_squared.at_least(MIN_COSINE * MIN_COSINE).root();

        // Fresnel's equations give the reflected amplitude for each of the two polarisations.
        let perpendicular = (outer - inner * ior) / (outer + inner * ior);
        let parallel = (outer * ior - inner) / (outer * ior + inner);
        Fresnel {
            reflectance: (perpendicular * perpendicular + parallel * parallel) * 0.5,
            inner_cosine: inner,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn glass_reflects_four_percent_square_on_and_nearly_all_edge_on() {
        assert!((Fresnel::new(1.0, 1.5).reflectance - 0.04).abs() < 1e-6);
        assert!(Fresnel::new(0.0, 1.5).reflectance > 0.999);
    }

    #[test]
    fn at_brewsters_angle_the_two_rays_are_at_right_angles() {
        // The angle's tangent is the index, so with 4/3 its cosine is 3/5 and its sine is 4/5.
        assert!((Fresnel::new(0.6, 4.0 / 3.0).inner_cosine - 0.8).abs() < 1e-6);
    }
}
