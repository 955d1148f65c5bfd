//! What happens to light at the surface of glass: how much is reflected, and how the rest is bent.
//!
//! An *index of refraction* (IOR) is how many times slower light is in the glass than in air.

use reelwright_spec::doc::Glass;

/// Cosines are kept above this. At a cosine of 0 and an index of 1, Fresnel's ratios are 0 over 0.
const MIN_COSINE: f32 = 1e-4;

/// The indices of refraction for red, green and blue. Their spread is what makes a prism's colours.
pub(super) fn iors(glass: &Glass) -> [f32; 3] {
    [-0.5, 0.0, 0.5].map(|fraction| (glass.ior + glass.dispersion * fraction).max(1.0))
}

/// A ray that meets glass from the air.
pub(super) struct Fresnel {
    /// The fraction of unpolarised light that is reflected.
    pub reflectance: f32,
    /// The cosine between the normal and the ray that goes on into the glass.
    pub inner_cosine: f32,
}

impl Fresnel {
    /// For a ray with this cosine to the normal.
    pub fn new(cosine: f32, ior: f32) -> Fresnel {
        // By Snell's law, the sine inside is the sine outside over the index.
        let outer = cosine.clamp(MIN_COSINE, 1.0);
        let inner_squared = 1.0 - (1.0 - outer * outer) / (ior * ior);
        let inner = inner_squared.max(MIN_COSINE * MIN_COSINE).sqrt();

        // Fresnel's equations give the reflected amplitude for each of the two polarisations.
        let perpendicular = (outer - ior * inner) / (outer + ior * inner);
        let parallel = (ior * outer - inner) / (ior * outer + inner);
        Fresnel {
            reflectance: (perpendicular * perpendicular + parallel * parallel) / 2.0,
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
