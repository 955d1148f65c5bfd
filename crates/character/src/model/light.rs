//! Cel light on a figure. Each facet is cut along the edges of the bands, so that every piece of it is one flat colour.

use super::cover::Corner;
use super::surface::Knot;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::Practical;
use reelwright_style::{Look, Tones};
use reelwright_util::math::{direction_deg, lerp, smoothstep};
use reelwright_util::polygon::clip_into;

/// How far round from the viewer the key is taken to be, when it is behind the figure and when it is beside the camera.
/// A figure must read in any light, so the key keeps its side but never leaves the face dark.
const KEY_ASIDE_DEG: [f32; 2] = [74.0, 52.0];
/// The range of cosines, from the shadow's edge up, that more than two bands share out.
const BAND_SPAN: f32 = 0.7;
/// The rim shows where the normal, pushed this far toward the rim light, turns away from the eye.
const RIM_REACH: f32 = 0.38;
/// The cosine, from the halfway vector, inside which a glossy thing has a highlight.
const HIGHLIGHT_EDGE: f32 = 0.96;
/// A lamp lights what faces it by more than this cosine, out to this share of its radius.
const LAMP_EDGE: f32 = 0.45;
const LAMP_REACH: f32 = 0.85;

/// The light on one figure, in character space.
pub struct Light {
    tones: Tones,
    bands: u8,
    highlight: f32,
    pub toward_eye: Vec3,
    pub toward_key: Vec3,
    beside_rim: Vec3,
    lamp: Option<Practical>,
}

/// What falls on a figure, in the world or in any other space.
pub struct Lighting {
    pub tones: Tones,
    pub toward_key: Vec3,
    pub toward_rim: Vec3,
    /// The lamp that lights the side of it that faces that way, with its colour as it arrives.
    pub lamp: Option<Practical>,
}

/// Which bands a piece of a facet is in.
#[derive(Clone, Copy, Default)]
pub struct Band {
    pub key: u8,
    lamp: bool,
    /// The rim in shadow, and the highlight in light.
    sheen: bool,
}

impl Light {
    pub fn new(
        lighting: &Lighting,
        look: &Look,
        character_from_lit: &Affine3A,
        toward_eye: Vec3,
    ) -> Light {
        let [key, rim, up] = [lighting.toward_key, lighting.toward_rim, Vec3::Y].map(|way| {
            character_from_lit
                .transform_vector3(way)
                .normalize_or_zero()
        });
        let right = up.cross(toward_eye).normalize_or(Vec3::X);
        let (up, across) = (toward_eye.cross(right), key.dot(right));
        // An upright form needs light from one side to have a shadow at all, so a slight lean is made a clear one.
        let side = right * across / (across * across + 0.01).sqrt() + up * key.dot(up) * 0.7;
        let aside = direction_deg(lerp(
            KEY_ASIDE_DEG[0],
            KEY_ASIDE_DEG[1],
            smoothstep(-0.4, 0.8, key.dot(toward_eye)),
        ));
        let in_character = |lamp: Practical| Practical {
            position_m: character_from_lit.transform_point3(lamp.position_m),
            ..lamp
        };
        Light {
            tones: lighting.tones,
            bands: if lighting.tones == Tones::FLAT {
                1
            } else {
                look.cel.bands as u8
            },
            highlight: look.cel.highlight,
            toward_eye,
            toward_key: (toward_eye * aside.x + side.clamp_length_max(1.0) * aside.y).normalize(),
            beside_rim: rim.reject_from_normalized(toward_eye).normalize_or_zero(),
            lamp: lighting.lamp.map(in_character),
        }
    }

    /// The way to the light for shadows that one part casts on another. They always fall downward.
    pub fn toward_caster(&self) -> Vec3 {
        (self.toward_eye + self.toward_key.with_y(0.0) * 0.45 + Vec3::Y * 0.5).normalize_or(Vec3::Y)
    }

    /// How far into the key's light a knot is, and into the lamp's. `wrap` takes the key further round.
    pub fn lit(&self, knot: &Knot, wrap: f32) -> Vec2 {
        let from_lamp = |lamp: Practical| {
            let way_m = lamp.position_m - knot.point_m;
            let within = 4.0 * (LAMP_REACH - way_m.length() / lamp.radius_m);
            (knot.lean.dot(way_m.normalize_or_zero()) - LAMP_EDGE).min(within)
        };
        Vec2::new(
            (knot.lean.dot(self.toward_key) + wrap).min(knot.clearance),
            self.lamp.map_or(-1.0, from_lamp),
        )
    }

    pub fn brightest(&self) -> Band {
        Band {
            key: self.bands - 1,
            ..Band::default()
        }
    }

    pub fn tone(&self, band: Band) -> Vec3 {
        let Tones { lit, shade, rim } = self.tones;
        let sheen = if band.key == 0 {
            rim
        } else {
            lit * self.highlight * 2.0
        };
        let key = if band.key + 1 == self.bands {
            lit
        } else {
            shade.lerp(lit, f32::from(band.key) / f32::from(self.bands - 1))
        };
        key + sheen * f32::from(band.sheen)
            + self
                .lamp
                .filter(|_| band.lamp)
                .map_or(Vec3::ZERO, |lamp| lamp.color)
    }

    /// Hands `take` each piece of a facet, with its band.
    pub fn cut(&self, corners: &[Corner], glossy: bool, take: &mut impl FnMut(Band, &[Corner])) {
        if self.bands == 1 {
            return take(Band::default(), corners);
        }
        part(corners, |corner| corner.lit.y, &mut |lamp, corners| {
            self.cut_from(
                Band {
                    lamp,
                    ..Band::default()
                },
                corners,
                glossy,
                take,
            )
        });
    }

    /// The same for a piece that is in `band` of the key or a brighter one.
    fn cut_from(
        &self,
        band: Band,
        corners: &[Corner],
        glossy: bool,
        take: &mut dyn FnMut(Band, &[Corner]),
    ) {
        let is_brightest = band.key + 1 == self.bands;
        let edge = BAND_SPAN * f32::from(band.key) / f32::from(self.bands - 1);
        part(
            corners,
            |corner| {
                if is_brightest {
                    -1.0
                } else {
                    corner.lit.x - edge
                }
            },
            &mut |brighter, corners| {
                let (axis, least) = match band.key {
                    _ if brighter => {
                        return self.cut_from(
                            Band {
                                key: band.key + 1,
                                ..band
                            },
                            corners,
                            glossy,
                            take,
                        );
                    }
                    0 if self.tones.rim != Vec3::ZERO => {
                        (self.beside_rim * RIM_REACH - self.toward_eye, 0.01)
                    }
                    1.. if glossy && self.highlight > 0.0 => (
                        (self.toward_key + self.toward_eye).normalize(),
                        HIGHLIGHT_EDGE,
                    ),
                    _ => return take(band, corners),
                };
                part(
                    corners,
                    |corner| corner.normal.dot(axis) - least,
                    &mut |sheen, corners| take(Band { sheen, ..band }, corners),
                );
            },
        );
    }
}

/// Hands `take` the part of a polygon where `value` is positive, with `true`, and the rest with `false`.
fn part(corners: &[Corner], value: impl Fn(&Corner) -> f32, take: &mut dyn FnMut(bool, &[Corner])) {
    let above = corners.iter().filter(|corner| value(corner) > 0.0).count();
    if above == 0 || above == corners.len() {
        return take(above > 0, corners);
    }
    let mut kept = Vec::new();
    for sign in [1.0, -1.0] {
        clip_into(
            corners,
            &mut kept,
            |corner| f64::from(value(corner) * sign),
            Corner::mix,
        );
        take(sign > 0.0, &kept);
    }
}
