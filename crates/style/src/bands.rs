//! Cel shading as a map of flat tones, for whatever must cut a surface along the edges of its bands.
//!
//! A point has a list of heights. The whole part of each is a level, and the levels together decide the colour.

use crate::cel::{self, FILL_OFFSET, FILL_STEPS, POOL_STEPS};
use crate::coat;
use crate::lanes::Triple;
use glam::Vec3;
use reelwright_draw::{CelLook, CelSurface, Lights, Practical};
use reelwright_util::Srgba;

/// Haze has no bands of its own, so it is given this many.
const HAZE_STEPS: f32 = 48.0;

/// One surface in one light.
pub struct Bands<'a> {
    pub lights: &'a Lights,
    pub look: &'a CelLook,
    pub surface: CelSurface,
    pub has_sheen: bool,
    /// Those that reach it.
    pub lamps: Vec<&'a Practical>,
}

/// What one set of levels comes to.
#[derive(Clone, Copy)]
pub struct Tone {
    /// From the key, the fill and the ambient.
    pub distant: Vec3,
    pub lamps: Vec3,
    pub sheen: Vec3,
    pub haze: f32,
}

impl Bands<'_> {
    /// The key's, the fill's, the highlight's, the rim's, the haze's, and then each lamp's.
    pub fn heights(&self, position_m: Vec3, normal: Vec3, eye_m: Vec3) -> Vec<f32> {
        let (key, one) = (cel::key_ramp(self.lights, self.look), |vector| {
            Triple::splat(0.0, vector)
        });
        let sheen = cel::sheen_ramps(self.lights, one((eye_m - position_m).normalize_or_zero()));
        let sheen = sheen.map(|(axis, offset)| {
            if self.has_sheen {
                axis.dot(one(normal)) + offset
            } else {
                0.0
            }
        });
        let haze = coat::haze(position_m.distance(eye_m) * self.look.haze_per_m) * HAZE_STEPS + 0.5;
        let fill = normal.dot(self.lights.fill.toward) * FILL_STEPS + FILL_OFFSET;
        let pools = self
            .lamps
            .iter()
            .map(|lamp| cel::pool_height(lamp, one(position_m), one(normal)));
        [normal.dot(key.0) + key.1, fill, sheen[0], sheen[1], haze]
            .into_iter()
            .chain(pools)
            .collect()
    }

    /// The highest level of the height with this place in the list. The lowest is 0.
    pub fn top_level(&self, place: usize) -> u8 {
        *[self.look.bands - 1.0, FILL_STEPS, 1.0, 1.0, HAZE_STEPS]
            .get(place)
            .unwrap_or(&POOL_STEPS) as u8
    }

    pub fn tone(&self, levels: &[u8]) -> Tone {
        let share = |place: usize| f32::from(levels[place]) / f32::from(self.top_level(place));
        let (Bands { lights, look, .. }, key) = (self, share(0) * self.surface.key_share);
        Tone {
            distant: cel::distant_light(lights, look, key, share(1)).into(),
            sheen: lights.key.color * (share(2) * key * look.highlight)
                + lights.rim.color * (share(3) * look.rim),
            haze: share(4),
            lamps: self
                .lamps
                .iter()
                .zip(5..)
                .map(|(lamp, place)| lamp.color * share(place))
                .sum(),
        }
    }
}

impl Tone {
    pub fn color(&self, surface: &CelSurface, haze_color: Vec3) -> Srgba {
        let (light, sheen) = (
            Triple::splat(0.0, self.distant + self.lamps),
            Triple::splat(0.0, self.sheen),
        );
        let color = Vec3::from(cel::color(
            &CelSurface {
                opacity: 1.0,
                ..*surface
            },
            light,
            sheen,
        ))
        .lerp(haze_color, self.haze);
        Srgba(
            color
                .extend(surface.opacity)
                .to_array()
                .map(|channel| (channel * 255.0 + 0.5) as u8),
        )
    }
}
