//! The light on one 3D figure, and the colour of light in each of its cel bands.
//!
//! The *key* is the main light, and divides the figure into a few flat *bands*, from shadow to full
//! light. The *rim* light picks out the edge of the shadow side, and one *lamp* of the set may add
//! a patch of its own. A *tone* is a colour of light, in linear RGB, that multiplies a surface's.

use crate::design::shading::{KEY_BEHIND_TO_FRONTAL, KEY_HEIGHT_KEPT, soft_abs, tones_on};
use crate::design::span::Span;
use crate::model::geometry::{GridPoint, Illumination};
use crate::shade::Shade;
use glam::{Affine3A, Vec3};
use reelwright_draw::Practical;
use reelwright_style::{Look, Tones};
use reelwright_util::Srgba;
use reelwright_util::math::direction_deg;

/// A face must be clear in any light. So the key keeps its side, but is moved to this angle from
/// the viewer: the first if it is really behind the figure, and the second if it is by the camera.
const KEY_FROM_VIEWER_DEG: Span = Span::new(74.0, 52.0);

/// Shadows that one part casts on another are those of a light that is offset from the viewer: by
/// this share of the key's level direction, and by this much upward.
const SHADOW_LIGHT_ASIDE: f32 = 0.45;
const SHADOW_LIGHT_ABOVE: f32 = 0.5;

/// A lamp lights what faces it by more than this cosine, out to this share of its radius.
const LAMP_MIN_COSINE: f32 = 0.45;
const LAMP_REACH: f32 = 0.85;
/// Scales distance, in the lamp's radii, so that it varies about as fast as a cosine does.
const LAMP_FALLOFF: f32 = 4.0;

/// A highlight adds the lit tone, times the style's `highlight`, times this.
const HIGHLIGHT_GAIN: f32 = 2.0;

/// The light that falls on a figure, in the space of the scene round it.
pub struct Lighting<'a> {
    pub tones: Tones,
    pub toward_key: Vec3,
    pub toward_rim: Vec3,
    /// The one lamp that lights it, with the colour that its light has on arriving.
    pub lamp: Option<Practical>,
    /// The shadows that other things cast on it.
    pub shade: &'a Shade,
}

/// The light on one figure, in character space, adjusted for one viewer.
pub struct Light {
    pub tones: Tones,
    pub band_count: u8,
    /// The strength of highlights, which is 0 in a style that has none.
    pub highlight: f32,
    pub toward_eye: Vec3,
    pub toward_key: Vec3,
    /// The direction to the rim light, flattened into the plane of the picture.
    pub rim_side: Vec3,
    skin: Srgba,
    lamp: Option<Practical>,
}

/// Which lights a patch of a surface is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    /// The band of the key, counting from 0 for shadow.
    pub key: u8,
    pub in_lamp: bool,
    /// In shadow, whether it is in the rim light. Elsewhere, whether it is in a highlight.
    pub shines: bool,
}

impl Band {
    pub const SHADOW: Band = Band {
        key: 0,
        in_lamp: false,
        shines: false,
    };
}

impl Light {
    /// Takes `lighting` to character space, and adjusts the key for a viewer at `toward_eye`.
    pub fn new(
        lighting: &Lighting,
        look: &Look,
        skin: Srgba,
        character_from_scene: &Affine3A,
        toward_eye: Vec3,
    ) -> Light {
        let direction = |in_scene| {
            character_from_scene
                .transform_vector3(in_scene)
                .normalize_or_zero()
        };
        let toward_rim = direction(lighting.toward_rim);
        let is_flat = lighting.tones == Tones::FLAT;
        Light {
            tones: lighting.tones,
            skin,
            band_count: if is_flat { 1 } else { look.cel.bands as u8 },
            highlight: look.cel.highlight,
            toward_eye,
            toward_key: adjusted_key(
                direction(lighting.toward_key),
                direction(Vec3::Y),
                toward_eye,
            ),
            rim_side: toward_rim
                .reject_from_normalized(toward_eye)
                .normalize_or_zero(),
            lamp: lighting.lamp.map(|lamp| Practical {
                position_m: character_from_scene.transform_point3(lamp.position_m),
                ..lamp
            }),
        }
    }

    /// The direction to the light by which one part shades another. Such shadows always fall down.
    pub fn toward_shadow_light(&self) -> Vec3 {
        let aside = self.toward_key.with_y(0.0) * SHADOW_LIGHT_ASIDE;
        (self.toward_eye + aside + Vec3::Y * SHADOW_LIGHT_ABOVE).normalize_or(Vec3::Y)
    }

    /// How far a point is into each light. `light_wrap` carries the key further round its surface.
    pub fn illuminate(&self, point: &GridPoint, light_wrap: f32) -> Illumination {
        let key_cosine = point.shading_normal.dot(self.toward_key);
        Illumination {
            key: (key_cosine + light_wrap).min(point.light_limit),
            lamp: self
                .lamp
                .map_or(-1.0, |lamp| lamp_illumination(&lamp, point)),
        }
    }

    /// Whether there is any shadow. With flat shading there is none.
    pub fn has_shadows(&self) -> bool {
        self.band_count > 1
    }

    /// The band that is in the full light of the key, and in no other light.
    pub fn brightest(&self) -> Band {
        Band {
            key: self.band_count - 1,
            ..Band::SHADOW
        }
    }

    /// The colour of the light in `band`: the sum of the key, the rim light or highlight, and the
    /// lamp.
    pub fn tone(&self, band: Band) -> Vec3 {
        self.tone_from(self.tones, band)
    }

    /// The same on a surface of one colour, which may be skin.
    pub fn tone_on(&self, color: Srgba, band: Band) -> Vec3 {
        self.tone_from(tones_on(color, self.skin, self.tones), band)
    }

    fn tone_from(&self, tones: Tones, band: Band) -> Vec3 {
        let Tones { lit, shade, rim } = tones;
        let from_key = if band.key + 1 == self.band_count {
            lit
        } else {
            shade.lerp(lit, f32::from(band.key) / f32::from(self.band_count - 1))
        };
        let shine = if band.key == 0 {
            rim
        } else {
            lit * self.highlight * HIGHLIGHT_GAIN
        };
        let from_lamp = match self.lamp {
            Some(lamp) if band.in_lamp => lamp.color,
            _ => Vec3::ZERO,
        };
        from_key + shine * f32::from(band.shines) + from_lamp
    }
}

/// The direction that the key is taken to come from. See [`KEY_FROM_VIEWER_DEG`].
fn adjusted_key(toward_key: Vec3, scene_up: Vec3, toward_eye: Vec3) -> Vec3 {
    let right = scene_up.cross(toward_eye).normalize_or(Vec3::X);
    let up = toward_eye.cross(right);

    // The key's side in the plane of the picture, with a slight lean made into a clear one.
    let rightward = toward_key.dot(right);
    let side = right * rightward / soft_abs(rightward) + up * toward_key.dot(up) * KEY_HEIGHT_KEPT;

    let frontal_weight = KEY_BEHIND_TO_FRONTAL.smoothstep(toward_key.dot(toward_eye));
    let [cosine, sine] = direction_deg(KEY_FROM_VIEWER_DEG.lerp(frontal_weight)).to_array();
    (toward_eye * cosine + side.clamp_length_max(1.0) * sine).normalize()
}

/// Positive only where a point both faces the lamp and is near enough to it.
fn lamp_illumination(lamp: &Practical, point: &GridPoint) -> f32 {
    let to_lamp_m = lamp.position_m - point.position_m;
    let facing = point.shading_normal.dot(to_lamp_m.normalize_or_zero()) - LAMP_MIN_COSINE;
    let nearness = LAMP_FALLOFF * (LAMP_REACH - to_lamp_m.length() / lamp.radius_m);
    facing.min(nearness)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_from_behind_is_brought_to_the_front_on_the_same_side() {
        for x in [-0.6, 0.6] {
            let key = adjusted_key(Vec3::new(x, 0.0, -0.8), Vec3::Y, Vec3::Z);
            let expected = direction_deg(KEY_FROM_VIEWER_DEG.from * x.signum());
            assert!(key.abs_diff_eq(Vec3::new(expected.y, 0.0, expected.x), 0.01));
        }
    }
}
