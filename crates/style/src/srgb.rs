//! Encodes linear light as sRGB without calling a power function, whose last bits differ from one
//! machine to another. `srgb.wgsl` is the same formula for the GPU.

use crate::lanes::Lanes;

/// Below this light, the sRGB standard's curve is a straight line of the slope that follows.
const LINEAR_SEGMENT_END: f32 = 0.003_130_8;
const LINEAR_SEGMENT_SLOPE: f32 = 12.92;

/// The sRGB transfer function, to within a fortieth of an 8-bit step. Light is clamped to 0..1.
#[inline(always)]
pub fn encode<V: Lanes>(linear: V) -> V {
    let linear = linear.saturate();

    // The standard's curve is `1.055 * linear^(1 / 2.4) - 0.055`. As a function of the fourth root
    // of `linear` it bends gently, so a least-squares quartic fits it. Square roots are exact.
    let root = linear.root().root();
    let cubic = ((root * 0.073_523_67 - 0.315_545_92) * root + 1.104_473_6) * root + 0.203_084_11;
    let curved = cubic * root - 0.065_535_44;

    let straight = linear * LINEAR_SEGMENT_SLOPE;
    linear.if_below(linear.filled(LINEAR_SEGMENT_END), straight, curved)
}

#[cfg(test)]
mod tests {
    use reelwright_util::color::encode_srgb;

    #[test]
    fn it_keeps_to_the_standard_curve() {
        for step in 0..=10_000 {
            let linear = step as f32 / 10_000.0;
            let error = super::encode(linear) - encode_srgb(linear);
            assert!(error.abs() * 255.0 < 1.0 / 40.0, "{linear}");
        }
    }
}
