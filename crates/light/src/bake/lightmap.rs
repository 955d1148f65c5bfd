//! A finished lightmap: a texture of the light on a set, and the charts that say where each solid
//! is in that texture.
//!
//! A lightmap holds the bounced light, the lamps and some of the ambient. The direct light of the
//! *key*, the distant main light, is left to the cel shader, which draws its bands and its shadows
//! far more sharply.

use super::encode::Encoder;
use super::input::BakeInput;
use super::irradiance::Irradiance;
use super::options::BakeOptions;
use crate::trace::Hit;
use glam::{Vec2, Vec3, Vec4};
use reelwright_draw::indirect::{BakedLight, Chart};
use reelwright_draw::{ItemId, Picture, Texture};
use reelwright_spec::doc::{self, Pulse};
use reelwright_style::lanes::Triple;
use reelwright_style::lightmap;
use reelwright_util::HeapBytes;
use reelwright_util::color::luminance;
use reelwright_util::math::lerp;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Ambient light is a stand-in for bounce, so a lightmap keeps only this fraction of it.
const AMBIENT_FRACTION: f32 = 0.55;
/// A slice of time keeps this fraction, so that the set can be made out where no light has come
/// yet.
const AMBIENT_FRACTION_IN_FLIGHT: f32 = 0.08;

/// The most light that a texel holds. It is less under a bright key, whose light is added to the
/// texel's afterwards and would otherwise burn out.
const CEILING_WITHOUT_KEY: f32 = 1.5;
const CEILING_WITH_FULL_KEY: f32 = 0.7;

/// A set's baked light under one lighting preset.
pub struct Lightmap {
    /// The charts of each solid, by the solid's id.
    pub charts: BTreeMap<ItemId, Arc<[Chart]>>,
    pub texture: Arc<Texture>,
    timed: Option<TimedLight>,
}

/// What a timed bake keeps, to make slices of time from.
struct TimedLight {
    irradiance: Irradiance,
    ambient: Vec3,
    settings: doc::Lightmap,
}

impl Lightmap {
    /// Bakes a set.
    pub fn new(input: &BakeInput, settings: &doc::Lightmap, options: &BakeOptions) -> Lightmap {
        let irradiance = Irradiance::new(input, settings.radius_m, options);
        let ambient = input.light.lights.ambient;
        let key_level = luminance(input.light.lights.key.color).min(1.0);
        let encoder = Encoder {
            ambient: ambient * AMBIENT_FRACTION,
            ceiling: lerp(CEILING_WITHOUT_KEY, CEILING_WITH_FULL_KEY, key_level),
            settings,
        };

        Lightmap {
            charts: charts_by_solid(input, &irradiance),
            texture: Arc::new(encoder.encode(&irradiance, &irradiance.without_direct_key())),
            timed: input.is_timed.then_some(TimedLight {
                irradiance,
                ambient,
                settings: *settings,
            }),
        }
    }

    /// A texture of all the light, the key's included, that arrives at about some time after the
    /// lights are switched on. `None` unless the bake was timed.
    pub fn slice(&self, time_ns: f32, pulse: Pulse) -> Option<Texture> {
        let TimedLight {
            irradiance,
            ambient,
            settings,
        } = self.timed.as_ref()?;
        let mut lights = irradiance.slice(time_ns, pulse.pulse_ns);
        for light in &mut lights {
            *light *= pulse.gain;
        }

        let ambient = *ambient * AMBIENT_FRACTION_IN_FLIGHT;
        let encoder = Encoder {
            ambient,
            ceiling: CEILING_WITHOUT_KEY,
            settings,
        };
        Some(encoder.encode(irradiance, &lights))
    }

    /// The light where a ray hits a solid, as the cel shader would find it, or `None` if the solid
    /// is not in the lightmap. `shown` has the texture that is in use, which may be a blend or a
    /// slice, and `key_and_fill` is the direct light of the key and fill lights.
    pub(crate) fn light_at(
        &self,
        shown: &BakedLight,
        solid: ItemId,
        hit: &Hit,
        key_and_fill: Vec3,
    ) -> Option<Vec3> {
        let chart = Chart::choose(self.charts.get(&solid)?, hit.point_m, hit.normal)?;
        let in_chart = chart.texel_of(hit.point_m).clamp(Vec2::ZERO, chart.last);
        let texel = bilinear(shown.atlas.picture(), chart.origin + in_chart);

        // The shader's formula works on several pixels at once. Here it is given just one.
        let one_pixel = |color: Vec3| Triple::splat(0.0, color);
        Some(
            lightmap::light(
                shown,
                one_pixel(key_and_fill),
                one_pixel(texel.truncate()),
                texel.w,
            )
            .into(),
        )
    }
}

impl HeapBytes for Lightmap {
    fn heap_bytes(&self) -> usize {
        let chart_bytes: usize = self
            .charts
            .values()
            .map(|charts| size_of_val(&**charts))
            .sum();
        let timed_bytes = self
            .timed
            .as_ref()
            .map_or(0, |timed| timed.irradiance.heap_bytes());
        chart_bytes + self.texture.heap_bytes() + timed_bytes
    }
}

fn charts_by_solid(input: &BakeInput, irradiance: &Irradiance) -> BTreeMap<ItemId, Arc<[Chart]>> {
    let mut by_solid: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (chart, texels) in irradiance.charts() {
        let solid = &input.surfaces[texels[0].surface as usize];
        by_solid.entry(solid.id).or_default().push(*chart);
    }
    by_solid
        .into_iter()
        .map(|(id, charts)| (id, charts.into()))
        .collect()
}

/// A picture's channels, from 0 to 1, at a position where whole numbers are the texels' centres.
fn bilinear(picture: &Picture, position: Vec2) -> Vec4 {
    let top_left = position.floor().as_ivec2();
    let fraction = position - position.floor();
    let row = |y: i32| {
        let texel = |x: i32| Vec4::from(picture.pixel_clamped(x, y).unit());
        texel(top_left.x).lerp(texel(top_left.x + 1), fraction.x)
    };
    row(top_left.y).lerp(row(top_left.y + 1), fraction.y)
}
