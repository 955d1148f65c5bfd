//! Turns a texel of a *lightmap*, a texture of light that was traced beforehand, into the light on
//! a surface. `lightmap.wgsl` has the same formulas for the GPU.
//!
//! A texel's colour, from 0 to 1, is the square root of its light as a fraction of [`BRIGHTEST`].
//! The square root spends more of a byte's values on dark tones, where the eye needs them. A
//! texel's alpha is its *openness*, 1 in the open and less in a hollow, which dims the scene's main
//! (*key*) and *fill* lights.

use crate::cel::quantize;
use crate::lanes::{Lanes, Triple};
use reelwright_draw::indirect::BakedLight;
use reelwright_util::color::LUMINANCE;

/// The linear light of a texel that is 1.
pub const BRIGHTEST: f32 = 2.0;

/// The fraction of each step of brightness that is a soft edge.
const STEP_SOFTNESS: f32 = 0.16;

/// Keeps a black texel from dividing by zero.
const MIN_LUMINANCE: f32 = 1e-6;

/// All the light on a surface, except that of lamps which are not in the lightmap. `distant` is the
/// light that the key and the fill give it.
#[inline(always)]
pub fn light<V: Lanes>(
    lightmap: &BakedLight,
    distant: Triple<V>,
    texel: Triple<V>,
    openness: V,
) -> Triple<V> {
    if lightmap.includes_direct {
        decode(texel, lightmap.steps)
    } else {
        distant.scaled(openness) + decode(texel, lightmap.steps)
    }
}

/// A texel's linear light. Unless `step_count` is 0, its brightness is rounded to one of that many
/// flat steps, to match cel shading. Its hue is kept.
#[inline(always)]
fn decode<V: Lanes>(texel: Triple<V>, step_count: f32) -> Triple<V> {
    let light = texel * texel;
    if step_count == 0.0 {
        return light.scaled(texel.0.filled(BRIGHTEST));
    }

    // The steps are even in the square root of luminance, and so look evenly spaced.
    let weights = Triple::splat(texel.0, LUMINANCE);
    let luminance = light.dot(weights).at_least(MIN_LUMINANCE);
    let in_steps = luminance.root() * step_count + 0.5;
    let step = quantize(in_steps, luminance.filled(STEP_SOFTNESS), step_count);

    let stepped_root = step * (1.0 / step_count);
    light.scaled(stepped_root * stepped_root * BRIGHTEST / luminance)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

    #[test]
    fn a_grey_texel_is_rounded_to_the_nearest_step_and_squared() {
        let light = |grey: f32, step_count| decode(Vec3::splat(grey).into(), step_count).0;
        assert_eq!(light(0.75, 0.0), 0.5625 * BRIGHTEST);
        assert!((light(0.55, 4.0) - 0.25 * BRIGHTEST).abs() < 1e-6);
    }
}
