//! Encodes light as sRGB without a power function, whose last bits no two machines agree on.

use crate::lanes::Lanes;

/// The sRGB transfer function, clipped to 0..1, to within a fortieth of a byte's step.
///
/// The curved part is a least-squares quartic in the fourth root.
#[inline(always)]
pub fn encode<V: Lanes>(linear: V) -> V {
    let linear = linear.saturate();
    let root = linear.root().root();
    let curved =
        (((root * 0.073_523_67 - 0.315_545_92) * root + 1.104_473_6) * root + 0.203_084_11) * root
            - 0.065_535_44;
    linear.if_below(linear.filled(0.003_130_8), linear * 12.92, curved)
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_to_the_standard_curve() {
        for linear in (0..=10_000).map(|step| step as f32 / 10_000.0) {
            let error = super::encode(linear) - reelwright_util::color::encode_srgb(linear);
            assert!(error.abs() * 255.0 < 1.0 / 40.0, "{linear}");
        }
    }
}
