//! The cel shading formula: how much of each light a pixel takes, and the colour that results.
//! `lighting.wgsl` has the same formulas for the GPU.
//!
//! The lights are those of a film set. The *key* is the main light, the *fill* lifts its shadows,
//! and the *rim* light brightens silhouettes from behind. Those three and the ambient light are
//! *distant*. A *practical* is a lamp on the set, and casts a round *pool* of light. Each light's
//! *level*, from 0 to 1, is cut into flat bands.
//!
//! Positions and directions are in world space, and light is linear.

use super::normal::{Normal, Ramp};
use super::quantize::quantize;
use crate::lanes::{Lanes, Triple};
use crate::srgb;
use glam::Vec3;
use reelwright_draw::{CelLook, CelSurface, Lights, Practical};
use reelwright_util::PremulRgba;
use reelwright_util::color::luminance;

/// The cosine, between the normal and the key, at which shadow ends and the first lit band starts.
/// It is above 0 so that a key that only grazes a surface leaves it in shadow.
pub const TERMINATOR: f32 = 0.08;

/// The range of cosines, from the terminator up, that the lit bands divide evenly.
const KEY_COSINE_SPAN: f32 = 0.8;

/// Even on a bright shadow tone, the key adds at least this fraction of its colour.
const MIN_KEY_HEADROOM: f32 = 0.1;

/// The fill has two lit bands. With this offset they start at cosines of 0.15 and 0.65.
pub const FILL_STEPS: f32 = 2.0;
pub const FILL_OFFSET: f32 = 0.7;

/// The highlight shows where the cosine between the normal and the halfway vector exceeds this.
const HIGHLIGHT_COSINE: f32 = 0.965;

/// How far in from the silhouette the rim reaches, on the side that faces the rim light.
const RIM_WIDTH: f32 = 0.55;

/// Just under 1, so that no rim shows on a silhouette that the rim light does not face.
const RIM_OFFSET: f32 = 0.99;

/// The number of lit bands in a practical's pool.
pub const POOL_STEPS: f32 = 3.0;

/// With this offset, a pool's outermost band starts about a tenth of the way in from its radius.
const POOL_OFFSET: f32 = 0.65;

/// The fraction of each of a pool's bands that is a soft edge.
const POOL_SOFTNESS: f32 = 0.1;

/// The cosine between a normal and a practical is multiplied by this, then clamped to 1. So light
/// wraps round a form, and a pool on a floor is as round as its radius allows.
pub const POOL_WRAP: f32 = 2.5;

/// Keeps a point at the very centre of a practical from dividing by zero.
const MIN_LAMP_DISTANCE_M2: f32 = 1e-8;

/// The fraction of the key light that a surface takes, from 0 to 1.
#[inline(always)]
pub fn key_level<V: Lanes>(
    lights: &Lights,
    look: &CelLook,
    surface: &CelSurface,
    normal: Normal<V>,
) -> V {
    let lit_bands = look.bands - 1.0;
    let ramp = key_ramp(lights, look, normal.unit.0);
    normal.band(ramp, lit_bands) * (surface.key_share / lit_bands)
}

/// The ramp that reaches 1 at the terminator. `like` only selects the SIMD type; its value is
/// ignored.
#[inline(always)]
pub fn key_ramp<V: Lanes>(lights: &Lights, look: &CelLook, like: V) -> Ramp<V> {
    let bands_per_cosine = (look.bands - 1.0) / KEY_COSINE_SPAN;
    Ramp {
        axis: Triple::splat(like, lights.key.toward * bands_per_cosine),
        offset: 1.0 - TERMINATOR * bands_per_cosine,
    }
}

/// The fraction of the fill light that a surface takes, from 0 to 1.
#[inline(always)]
pub fn fill_level<V: Lanes>(lights: &Lights, normal: Normal<V>) -> V {
    let ramp = Ramp {
        axis: Triple::splat(normal.unit.0, lights.fill.toward * FILL_STEPS),
        offset: FILL_OFFSET,
    };
    normal.band(ramp, FILL_STEPS) * (1.0 / FILL_STEPS)
}

/// The light from the key, the fill and the ambient together.
///
/// The shadow tone is the ambient, the fill and the style's tint. The key does not add to that
/// tone, but closes the gap from it to white. So in a white key of energy 1, a surface shows
/// exactly the colour that it was given.
#[inline(always)]
pub fn distant_light<V: Lanes>(
    lights: &Lights,
    look: &CelLook,
    key_level: V,
    fill_level: V,
) -> Triple<V> {
    // The tint dims with the key, or a dark room's shadows would be brighter than its light.
    let tint = look.shadow_tint * luminance(lights.key.color).min(1.0);
    let shadow_tone = Triple::splat(key_level, lights.ambient + tint)
        + Triple::weighted(fill_level, lights.fill.color);

    let Triple(red, green, blue) = Triple::splat(key_level, Vec3::ONE) - shadow_tone;
    let headroom = Triple(
        red.at_least(MIN_KEY_HEADROOM),
        green.at_least(MIN_KEY_HEADROOM),
        blue.at_least(MIN_KEY_HEADROOM),
    );
    shadow_tone + headroom * Triple::weighted(key_level, lights.key.color)
}

/// How much of a practical's light a point takes. It is exactly 0 beyond the lamp's radius.
#[inline(always)]
pub fn pool_level<V: Lanes>(lamp: &Practical, position_m: Triple<V>, normal: Triple<V>) -> V {
    let height = pool_height(lamp, position_m, normal);
    quantize(height, height.filled(POOL_SOFTNESS), POOL_STEPS) * (1.0 / POOL_STEPS)
}

/// A practical's light at a point before it is cut into bands. Its floor is the band's number.
#[inline(always)]
pub fn pool_height<V: Lanes>(lamp: &Practical, position_m: Triple<V>, normal: Triple<V>) -> V {
    let to_lamp_m = Triple::splat(normal.0, lamp.position_m) - position_m;
    let distance_m2 = to_lamp_m.dot(to_lamp_m);
    let distance_m = distance_m2.at_least(MIN_LAMP_DISTANCE_M2).root();

    let falloff = (distance_m * (-1.0 / lamp.radius_m) + 1.0).saturate();
    let facing = (normal.dot(to_lamp_m) * POOL_WRAP / distance_m).saturate();
    falloff * facing * (POOL_STEPS + POOL_OFFSET) + POOL_OFFSET
}

/// The light that depends on where the eye is: the key's specular highlight, and the rim.
///
/// It is only for curved surfaces. On a flat face, each would flash on across the whole face as the
/// camera moved.
#[inline(always)]
pub fn sheen<V: Lanes>(
    lights: &Lights,
    look: &CelLook,
    normal: Normal<V>,
    to_eye: Triple<V>,
    key_level: V,
) -> Triple<V> {
    let highlight = normal.band(highlight_ramp(lights, to_eye), 1.0) * key_level * look.highlight;
    let rim = normal.band(rim_ramp(lights, to_eye), 1.0) * look.rim;
    Triple::weighted(highlight, lights.key.color) + Triple::weighted(rim, lights.rim.color)
}

/// The ramp that passes 1 at the edge of a Blinn-Phong highlight.
#[inline(always)]
pub fn highlight_ramp<V: Lanes>(lights: &Lights, to_eye: Triple<V>) -> Ramp<V> {
    let halfway = (to_eye + Triple::splat(to_eye.0, lights.key.toward)).normalized();
    Ramp {
        axis: halfway,
        offset: 1.0 - HIGHLIGHT_COSINE,
    }
}

/// The ramp that passes 1 at the inner edge of the rim.
///
/// `-dot(normal, to_eye)` rises to 0 at the silhouette. Tilting that axis sideways, toward the rim
/// light, moves the crossing inward on the side that faces the light.
#[inline(always)]
pub fn rim_ramp<V: Lanes>(lights: &Lights, to_eye: Triple<V>) -> Ramp<V> {
    let to_light = Triple::splat(to_eye.0, lights.rim.toward);
    let sideways = to_light - to_eye.scaled(to_light.dot(to_eye));
    Ramp {
        axis: sideways.scaled(to_eye.0.filled(RIM_WIDTH)) - to_eye,
        offset: RIM_OFFSET,
    }
}

/// The colour of a surface in some light, as encoded sRGB premultiplied by its opacity.
#[inline(always)]
pub fn color<V: Lanes>(surface: &CelSurface, light: Triple<V>, sheen: Triple<V>) -> Triple<V> {
    let like = light.0;

    // Sheen takes half of the surface's own colour, so that it reads as paint and not as plastic.
    let sheen_albedo = surface.albedo * 0.5 + 0.5;
    let reflected =
        light * Triple::splat(like, surface.albedo) + sheen * Triple::splat(like, sheen_albedo);
    let emitted = Triple::splat(like, surface.albedo * surface.emissive);
    let Triple(red, green, blue) = reflected.scaled(like.filled(1.0 - surface.emissive)) + emitted;

    let encoded = Triple(srgb::encode(red), srgb::encode(green), srgb::encode(blue));
    encoded.scaled(like.filled(surface.opacity))
}

/// Shades a flat face once for all of its pixels. Returns its distant light, and the pixel that it
/// shows wherever no practical reaches it.
pub fn flat_face(
    lights: &Lights,
    look: &CelLook,
    surface: &CelSurface,
    normal: Vec3,
) -> (Vec3, PremulRgba) {
    let normal = Normal::flat(normal);
    let key = key_level(lights, look, surface, normal);
    let light = distant_light(lights, look, key, fill_level(lights, normal));

    let no_sheen = Triple::from(Vec3::ZERO);
    let rgb = Vec3::from(color(surface, light, no_sheen)).min(Vec3::splat(surface.opacity));
    let rgba = rgb.extend(surface.opacity).to_array();
    let pixel = PremulRgba(rgba.map(|channel| (channel * 255.0 + 0.5) as u8));
    (light.into(), pixel)
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::Srgba;
    use reelwright_util::math::heading;

    fn white_key() -> Lights {
        let mut lights = Lights::default();
        lights.key.toward = Vec3::Z;
        lights.key.color = Vec3::ONE;
        lights.ambient = Vec3::splat(0.3);
        lights
    }

    #[test]
    fn there_are_as_many_tones_as_bands() {
        let surface = CelSurface::unlit(Srgba::WHITE);
        for bands in 2..=8 {
            let look = CelLook {
                bands: bands as f32,
                ..CelLook::default()
            };
            let mut levels: Vec<f32> = (0..180)
                .map(|yaw_deg| Normal::flat(heading(yaw_deg as f32, 0.0)))
                .map(|normal| key_level(&white_key(), &look, &surface, normal))
                .collect();

            levels.dedup();
            assert_eq!(levels.len(), bands);
        }
    }

    #[test]
    fn a_full_white_key_gives_white_light_whatever_the_shadow_tone() {
        let look = CelLook {
            bands: 2.0,
            shadow_tint: Vec3::new(0.1, 0.1, 0.3),
            ..CelLook::default()
        };
        let lit = Vec3::from(distant_light(&white_key(), &look, 1.0, 0.0));
        let shadow = Vec3::from(distant_light(&white_key(), &look, 0.0, 0.0));

        assert!(lit.abs_diff_eq(Vec3::ONE, 1e-6));
        assert!(shadow.abs_diff_eq(Vec3::new(0.4, 0.4, 0.6), 1e-6));
    }

    #[test]
    fn a_lamp_gives_nothing_beyond_its_radius_or_from_behind() {
        let lamp = Practical {
            position_m: Vec3::ZERO,
            radius_m: 2.0,
            color: Vec3::ONE,
            unbaked_share: 1.0,
        };
        let on_floor_at = |y_m: f32| pool_level(&lamp, (Vec3::Y * y_m).into(), Vec3::Y.into());

        assert_eq!(on_floor_at(-0.2), 1.0);
        assert_eq!(on_floor_at(-2.0), 0.0);
        assert_eq!(on_floor_at(0.2), 0.0);
    }
}
