//! Cel shading: light in bands, with antialiased edges. `cel.wgsl` is its twin.
//!
//! The shadow tone is the ambient, the fill and the style's tint. The key then closes the gap from that tone to white,
//! instead of adding to it, so a surface in a white key of energy 1 shows exactly the colour it was given.

use crate::lanes::{Lanes, Triple};
use glam::Vec3;
use reelwright_draw::{Camera, CelLook, CelSurface, Lights, Practical};
use reelwright_util::PremulRgba;
use reelwright_util::color::luminance;

/// The cosine of the key's angle at which shadow ends. It is above 0 so that a grazing key lights nothing.
pub const TERMINATOR: f32 = 0.08;
/// The range of cosines, from the terminator up, that the bands share out.
const BAND_SPAN: f32 = 0.8;
pub(crate) const FILL_STEPS: f32 = 2.0;
pub(crate) const FILL_OFFSET: f32 = 0.7;
/// The least of the key that counts, however bright the shadow tone is.
const LEAST_KEY_GAP: f32 = 0.1;
/// The cosine, from the halfway vector, inside which the highlight shows.
const HIGHLIGHT_EDGE: f32 = 0.965;
/// The rim shows where the normal, pushed this far toward the rim light, turns away from the eye.
const RIM_REACH: f32 = 0.55;
pub(crate) const POOL_STEPS: f32 = 3.0;
/// A pool's first step starts a tenth of the way in from its radius.
const POOL_START: f32 = 0.65;
/// How much of a pool's step is a soft edge.
const POOL_SOFTNESS: f32 = 0.1;
/// A lamp gives its full light to any surface whose cosine to it is over one over this.
pub const POOL_WRAP: f32 = 2.5;

/// The normal at a pixel, and how it changes to the next pixel across and down.
#[derive(Clone, Copy)]
pub struct Normal<V> {
    pub unit: Triple<V>,
    pub per_x: Triple<V>,
    pub per_y: Triple<V>,
}

impl<V: Lanes> Normal<V> {
    /// From a vector of any length, and its own changes.
    #[inline(always)]
    pub fn curved(raw: Triple<V>, raw_per_x: Triple<V>, raw_per_y: Triple<V>) -> Self {
        let shrink = raw.inverse_length();
        let unit = raw.scaled(shrink);
        let per_x = (raw_per_x - unit.scaled(unit.dot(raw_per_x))).scaled(shrink);
        let per_y = (raw_per_y - unit.scaled(unit.dot(raw_per_y))).scaled(shrink);
        Normal { unit, per_x, per_y }
    }

    /// How many whole numbers `dot(normal, axis) + offset` has passed, up to `most`, blended across one pixel.
    #[inline(always)]
    fn steps_along(self, axis: Triple<V>, offset: f32, most: f32) -> V {
        let width = self.per_x.dot(axis).magnitude() + self.per_y.dot(axis).magnitude();
        steps(self.unit.dot(axis) + offset, width, most)
    }
}

impl Normal<f32> {
    pub fn flat(unit: Vec3) -> Self {
        Normal {
            unit: Triple::splat(0.0, unit),
            per_x: Triple(0.0, 0.0, 0.0),
            per_y: Triple(0.0, 0.0, 0.0),
        }
    }
}

/// The direction of a normal that [`Camera::packed_normal`] has packed.
#[inline(always)]
pub fn unpacked_normal<V: Lanes>(camera: &Camera, across: V, up: V) -> Triple<V> {
    let ahead = (across * across + up * up - 1.0) * 0.5;
    Triple::weighted(across, camera.right)
        + Triple::weighted(up, camera.up)
        + Triple::weighted(ahead, camera.forward)
}

/// `floor(x)` held to `0..most`, with each rise spread over `width`.
#[inline(always)]
pub(crate) fn steps<V: Lanes>(x: V, width: V, most: f32) -> V {
    let nearest = (x + 0.5).whole_part();
    let rise = ((x - nearest) / width.at_least(1e-5).at_most(x.filled(1.0)) + 0.5).saturate();
    (nearest - 1.0 + rise).at_least(0.0).at_most(x.filled(most))
}

/// How much of the key a surface takes, in 0..1.
#[inline(always)]
pub fn key_level<V: Lanes>(
    lights: &Lights,
    look: &CelLook,
    surface: &CelSurface,
    normal: Normal<V>,
) -> V {
    let (rises, (axis, offset)) = (look.bands - 1.0, key_ramp(lights, look));
    normal.steps_along(Triple::splat(normal.unit.0, axis), offset, rises)
        * (surface.key_share / rises)
}

/// The key's band is the whole part of a normal's dot product with this axis, plus this offset.
#[inline(always)]
pub(crate) fn key_ramp(lights: &Lights, look: &CelLook) -> (Vec3, f32) {
    let scale = (look.bands - 1.0) / BAND_SPAN;
    (lights.key.toward * scale, 1.0 - TERMINATOR * scale)
}

/// How much of the fill a surface takes, in 0..1.
#[inline(always)]
pub fn fill_level<V: Lanes>(lights: &Lights, normal: Normal<V>) -> V {
    let axis = Triple::splat(normal.unit.0, lights.fill.toward * FILL_STEPS);
    normal.steps_along(axis, FILL_OFFSET, FILL_STEPS) * (1.0 / FILL_STEPS)
}

/// The light from the key, the fill and the ambient.
#[inline(always)]
pub fn distant_light<V: Lanes>(
    lights: &Lights,
    look: &CelLook,
    key_level: V,
    fill_level: V,
) -> Triple<V> {
    // The tint dims with the key, or a dark room's shadows would be brighter than its light.
    let base = lights.ambient + look.shadow_tint * luminance(lights.key.color).min(1.0);
    let shade = Triple::splat(key_level, base) + Triple::weighted(fill_level, lights.fill.color);
    let gap = Triple::splat(key_level, Vec3::ONE) - shade;
    let gap = Triple(
        gap.0.at_least(LEAST_KEY_GAP),
        gap.1.at_least(LEAST_KEY_GAP),
        gap.2.at_least(LEAST_KEY_GAP),
    );
    shade + gap * Triple::weighted(key_level, lights.key.color)
}

/// How much of a lamp's light a point takes, in 0..1. It is exactly 0 beyond the lamp's radius.
#[inline(always)]
pub fn pool_level<V: Lanes>(lamp: &Practical, position_m: Triple<V>, normal: Triple<V>) -> V {
    let height = pool_height(lamp, position_m, normal);
    steps(height, height.filled(POOL_SOFTNESS), POOL_STEPS) * (1.0 / POOL_STEPS)
}

#[inline(always)]
pub(crate) fn pool_height<V: Lanes>(
    lamp: &Practical,
    position_m: Triple<V>,
    normal: Triple<V>,
) -> V {
    let to_lamp = Triple::splat(normal.0, lamp.position_m) - position_m;
    let distance_m = to_lamp.dot(to_lamp).at_least(1e-8).root();
    let nearness = (distance_m * (-1.0 / lamp.radius_m) + 1.0).saturate();
    let facing = (normal.dot(to_lamp) * POOL_WRAP / distance_m).saturate();
    nearness * facing * (POOL_STEPS + POOL_START) + POOL_START
}

/// The highlight and the rim. Flat faces have neither: each would sweep across the whole face as the camera moved.
#[inline(always)]
pub fn sheen<V: Lanes>(
    lights: &Lights,
    look: &CelLook,
    normal: Normal<V>,
    to_eye: Triple<V>,
    key_level: V,
) -> Triple<V> {
    let [glint, rim] = sheen_ramps(lights, to_eye);
    let glint = normal.steps_along(glint.0, glint.1, 1.0) * key_level * look.highlight;
    let rim = normal.steps_along(rim.0, rim.1, 1.0) * look.rim;
    Triple::weighted(glint, lights.key.color) + Triple::weighted(rim, lights.rim.color)
}

/// The highlight and the rim each show where a normal's dot product with an axis, plus an offset, passes 1.
#[inline(always)]
pub(crate) fn sheen_ramps<V: Lanes>(lights: &Lights, to_eye: Triple<V>) -> [(Triple<V>, f32); 2] {
    let halfway = (to_eye + Triple::splat(to_eye.0, lights.key.toward)).normalized();
    let toward_rim = Triple::splat(to_eye.0, lights.rim.toward);
    let beside = toward_rim - to_eye.scaled(toward_rim.dot(to_eye));
    [
        (halfway, 1.0 - HIGHLIGHT_EDGE),
        (beside.scaled(to_eye.0.filled(RIM_REACH)) - to_eye, 0.99),
    ]
}

/// The encoded, premultiplied colour of a surface under `light`.
#[inline(always)]
pub fn color<V: Lanes>(surface: &CelSurface, light: Triple<V>, sheen: Triple<V>) -> Triple<V> {
    let like = light.0;
    // Sheen leans to the surface's own colour, so that it reads as paint and not as plastic.
    let lit = light * Triple::splat(like, surface.albedo)
        + sheen * Triple::splat(like, surface.albedo * 0.5 + 0.5);
    let shown = lit.scaled(like.filled(1.0 - surface.emissive))
        + Triple::splat(like, surface.albedo * surface.emissive);
    let encoded = Triple(
        crate::srgb::encode(shown.0),
        crate::srgb::encode(shown.1),
        crate::srgb::encode(shown.2),
    );
    encoded.scaled(like.filled(surface.opacity))
}

/// The distant light on a flat face, and its colour wherever no lamp reaches it.
pub fn flat_face(
    lights: &Lights,
    look: &CelLook,
    surface: &CelSurface,
    normal: Vec3,
) -> (Vec3, PremulRgba) {
    let flat = Normal::flat(normal);
    let light = distant_light(
        lights,
        look,
        key_level(lights, look, surface, flat),
        fill_level(lights, flat),
    );
    let color =
        Vec3::from(color(surface, light, Triple(0.0, 0.0, 0.0))).min(Vec3::splat(surface.opacity));
    (
        light.into(),
        PremulRgba(
            color
                .extend(surface.opacity)
                .to_array()
                .map(|channel| (channel * 255.0 + 0.5) as u8),
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_draw::light::Distant;
    use reelwright_util::math::heading;

    fn white_key() -> Lights {
        Lights {
            key: Distant {
                toward: Vec3::Z,
                color: Vec3::ONE,
            },
            ambient: Vec3::splat(0.3),
            ..Lights::default()
        }
    }

    #[test]
    fn there_are_as_many_tones_as_bands() {
        for bands in 2..=8 {
            let look = CelLook {
                bands: bands as f32,
                ..CelLook::default()
            };
            let surface = CelSurface::unlit(reelwright_util::Srgba::WHITE);
            let level = |yaw: i32| {
                key_level(
                    &white_key(),
                    &look,
                    &surface,
                    Normal::flat(heading(yaw as f32, 0.0)),
                )
            };
            let mut levels: Vec<_> = (0..180).map(level).collect();
            levels.dedup();
            assert_eq!(levels.len(), bands);
        }
    }

    #[test]
    fn full_white_key_shows_the_surface_as_given() {
        let look = CelLook {
            bands: 2.0,
            shadow_tint: Vec3::new(0.1, 0.1, 0.3),
            ..CelLook::default()
        };
        assert!(
            Vec3::from(distant_light(&white_key(), &look, 1.0, 0.0)).abs_diff_eq(Vec3::ONE, 1e-6)
        );
        assert!(
            Vec3::from(distant_light(&white_key(), &look, 0.0, 0.0))
                .abs_diff_eq(Vec3::new(0.4, 0.4, 0.6), 1e-6)
        );
    }

    #[test]
    fn a_lamp_gives_nothing_beyond_its_radius_or_from_behind() {
        let lamp = Practical {
            position_m: Vec3::ZERO,
            radius_m: 2.0,
            color: Vec3::ONE,
            unbaked_share: 1.0,
        };
        let level = |y: f32| pool_level(&lamp, Triple(0.0, y, 0.0), Triple(0.0, 1.0, 0.0));
        assert_eq!([level(-0.2), level(-2.0), level(0.2)], [1.0, 0.0, 0.0]);
    }
}
