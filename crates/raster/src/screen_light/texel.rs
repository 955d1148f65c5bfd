//! The texels of a screen-light layer. Each has four bytes, as a colour does: the red, green and
//! blue of the light that is bounced onto a surface, and then its ambient occlusion.

use crate::pixel::round_to_byte;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use reelwright_style::lanes::Lanes;

pub(super) const CHANNELS: usize = 4;

/// The index of the channel that holds occlusion, from 0 in the open to 255 in a closed corner.
///
/// Most areas have no bounced light. So the blur and the upsampler take a constant,
/// `FIRST_CHANNEL`, which is this index to compute occlusion alone, or 0 to compute every channel.
pub(super) const OCCLUSION: usize = 3;

/// Rounds and clamps the four channels, which are on a scale of 0..255, and packs them.
#[inline(always)]
pub(super) fn pack<S: Simd>(channels: [f32x16<S>; CHANNELS]) -> u32x16<S> {
    let mut texels = u32x16::splat(channels[0].simd, 0);
    for (index, value) in (0..).zip(channels) {
        let clamped = value.at_least(0.0).at_most(value.filled(255.0));
        texels |= round_to_byte(clamped) << (8 * index);
    }
    texels
}

/// Whether any of sixteen texels has either occlusion or bounced light.
#[inline(always)]
pub(super) fn has_anything<S: Simd>(texels: u32x16<S>) -> bool {
    !texels.simd_eq(0).all_true()
}

/// Whether any of sixteen texels has bounced light.
#[inline(always)]
pub(super) fn has_bounce<S: Simd>(texels: u32x16<S>) -> bool {
    // The shift drops the occlusion, which is the highest byte.
    has_anything(texels << 8)
}
