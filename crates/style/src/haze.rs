//! Haze, or distance fog: the air between a surface and the camera hides part of the surface's
//! colour. `haze.wgsl` is the same formula for the GPU.

use crate::lanes::Lanes;

/// The fraction of a surface that haze hides. `optical_depth` is the haze's density times the
/// distance.
///
/// It is the Beer-Lambert law, `1 - exp(-optical_depth)`, to within 0.02. A fitted cubic stands in
/// for the exponential, whose last bits differ from one machine to another.
#[inline(always)]
pub fn haze<V: Lanes>(optical_depth: V) -> V {
    let x = optical_depth;
    let exp_x = ((x * 0.3 + 0.42) * x + 1.0) * x + 1.0;

    let one = x.filled(1.0);
    one - one / exp_x
}

#[cfg(test)]
mod tests {
    use reelwright_util::libm;

    #[test]
    fn it_keeps_to_the_exponential() {
        for step in 0..200 {
            let optical_depth = step as f32 / 10.0;
            let exact = 1.0 - libm::expf(-optical_depth);
            let error = super::haze(optical_depth) - exact;
            assert!(error.abs() < 0.02, "{optical_depth}");
        }
    }
}
