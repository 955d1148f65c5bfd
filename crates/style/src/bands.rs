//! Cel shading as a contour map, for an exporter that must cut a surface into regions of flat
//! colour instead of shading it pixel by pixel.
//!
//! Each source of banding (the key light, the fill light, the highlight, the rim, haze and each
//! lamp) gives every point of a surface a smoothly varying *height*. The floor of a height is its
//! *level*, so band edges are the contours at whole heights. A point's levels together decide its
//! [`Tone`].

use crate::cel::{self, FILL_OFFSET, FILL_STEPS, POOL_STEPS};
use crate::haze::haze;
use crate::lanes::Triple;
use glam::Vec3;
use reelwright_draw::{CelLook, CelSurface, Lights, Practical};
use reelwright_util::Srgba;

/// Haze is smooth when it is rendered. Here it is cut into this many bands, to look nearly so.
const HAZE_STEPS: f32 = 48.0;

/// The index of each source in a list of heights or of levels. The lamps come last.
const KEY: usize = 0;
const FILL: usize = 1;
const HIGHLIGHT: usize = 2;
const RIM: usize = 3;
const HAZE: usize = 4;
const FIRST_LAMP: usize = 5;

/// One surface under one set of lights.
pub struct Bands<'a> {
    pub lights: &'a Lights,
    pub look: &'a CelLook,
    pub surface: CelSurface,
    /// Whether it shows a highlight and a rim, as only curved surfaces do.
    pub has_sheen: bool,
    /// The lamps that reach it.
    pub lamps: Vec<&'a Practical>,
}

/// The linear light, and the haze, on a region where every level is constant.
#[derive(Clone, Copy)]
pub struct Tone {
    /// From the key, the fill and the ambient.
    pub distant: Vec3,
    pub lamps: Vec3,
    /// The highlight and the rim.
    pub sheen: Vec3,
    /// The fraction of the surface that haze hides.
    pub haze: f32,
}

impl Bands<'_> {
    /// The heights at a point in world space, seen from `eye_m`: the key's, the fill's, the
    /// highlight's, the rim's, the haze's, and then each lamp's.
    pub fn heights(&self, position_m: Vec3, normal: Vec3, eye_m: Vec3) -> Vec<f32> {
        let mut heights = vec![0.0; FIRST_LAMP + self.lamps.len()];
        heights[KEY] = cel::key_ramp(self.lights, self.look, 0.0).at(normal);
        heights[FILL] = normal.dot(self.lights.fill.toward) * FILL_STEPS + FILL_OFFSET;

        if self.has_sheen {
            let to_eye = Triple::from((eye_m - position_m).normalize_or_zero());
            heights[HIGHLIGHT] = cel::highlight_ramp(self.lights, to_eye).at(normal);
            heights[RIM] = cel::rim_ramp(self.lights, to_eye).at(normal);
        }

        // Adding a half makes the floor round to the nearest step.
        let optical_depth = position_m.distance(eye_m) * self.look.haze_per_m;
        heights[HAZE] = haze(optical_depth) * HAZE_STEPS + 0.5;

        for (height, lamp) in heights[FIRST_LAMP..].iter_mut().zip(&self.lamps) {
            *height = cel::pool_height(lamp, position_m.into(), normal.into());
        }
        heights
    }

    /// The highest level of the source with this index in the list of heights. The lowest is 0.
    pub fn top_level(&self, source: usize) -> u8 {
        let steps = match source {
            KEY => self.look.bands - 1.0,
            FILL => FILL_STEPS,
            HIGHLIGHT | RIM => 1.0,
            HAZE => HAZE_STEPS,
            _ => POOL_STEPS,
        };
        steps as u8
    }

    /// The tone of a region that has these levels, in the order of [`Bands::heights`].
    pub fn tone(&self, levels: &[u8]) -> Tone {
        let Bands { lights, look, .. } = self;
        let fraction = |source| f32::from(levels[source]) / f32::from(self.top_level(source));

        let key = fraction(KEY) * self.surface.key_share;
        let highlight = lights.key.color * (fraction(HIGHLIGHT) * key * look.highlight);
        let rim = lights.rim.color * (fraction(RIM) * look.rim);
        let lamps = (FIRST_LAMP..)
            .zip(&self.lamps)
            .map(|(source, lamp)| lamp.color * fraction(source))
            .sum();

        Tone {
            distant: cel::distant_light(lights, look, key, fraction(FILL)).into(),
            lamps,
            sheen: highlight + rim,
            haze: fraction(HAZE),
        }
    }
}

impl Tone {
    /// The colour of a surface in this tone. `haze_color` is encoded sRGB, from 0 to 1.
    pub fn color(&self, surface: &CelSurface, haze_color: Vec3) -> Srgba {
        // The result has straight alpha, so the surface is shaded as if it were opaque.
        let opaque = CelSurface {
            opacity: 1.0,
            ..*surface
        };
        let light = Triple::from(self.distant + self.lamps);
        let lit = Vec3::from(cel::color(&opaque, light, self.sheen.into()));

        let rgba = lit.lerp(haze_color, self.haze).extend(surface.opacity);
        Srgba(rgba.to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
    }
}
