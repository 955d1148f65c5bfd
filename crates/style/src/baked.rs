//! The light that a lightmap's texel stands for. `baked.wgsl` is its twin.

use crate::cel::steps;
use crate::lanes::{Lanes, Triple};
use reelwright_draw::indirect::Baked;
use reelwright_util::color::LUMINANCE;

/// The light of a full texel. Texels hold its square root, which spends their values as the eye does.
pub const BRIGHTEST: f32 = 2.0;
/// How much of a step is a soft edge.
const SOFTNESS: f32 = 0.16;

/// All the light on a surface but that of unbaked lamps, given the key's and the fill's. `openness` is the texel's alpha.
#[inline(always)]
pub fn light<V: Lanes>(
    baked: &Baked,
    distant: Triple<V>,
    texel: Triple<V>,
    openness: V,
) -> Triple<V> {
    if baked.is_whole {
        decoded(texel, baked.steps)
    } else {
        distant.scaled(openness) + decoded(texel, baked.steps)
    }
}

/// The texel is in 0..1. With any steps, its brightness goes to the nearest of them, and its hue stays as it is.
#[inline(always)]
fn decoded<V: Lanes>(texel: Triple<V>, step_count: f32) -> Triple<V> {
    let light = texel * texel;
    if step_count == 0.0 {
        return light.scaled(texel.0.filled(BRIGHTEST));
    }
    let luminance = light.dot(Triple::splat(texel.0, LUMINANCE)).at_least(1e-6);
    let level = steps(
        luminance.root() * step_count + 0.5,
        luminance.filled(SOFTNESS),
        step_count,
    ) * (1.0 / step_count);
    light.scaled(level * level * BRIGHTEST / luminance)
}
