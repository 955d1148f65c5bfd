//! Turns traced light into a texture: the whole of it, or one slice of time.

use crate::atlas::{grid_of, texels_in};
use crate::options::BakeOptions;
use crate::spread::Spread;
use crate::transport::{Arrival, Recipe, Site, Transport};
use glam::{Vec3, Vec4};
use reelwright_draw::indirect::{Baked, Chart};
use reelwright_draw::{ItemId, Picture, Texture};
use reelwright_spec::doc::{self, Pulse};
use reelwright_style::baked::{self, BRIGHTEST};
use reelwright_style::lanes::Triple;
use reelwright_util::color::luminance;
use reelwright_util::math::lerp;
use reelwright_util::{PremulRgba, SizePx};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The ambient stands in for bounce, so a lightmap keeps only this much of it beside the real thing.
const AMBIENT_KEPT: f32 = 0.55;
/// And a slice this much, so that the set can be made out where no light has come.
const AMBIENT_IN_FLIGHT: f32 = 0.08;
/// Light above this share of its ceiling is eased toward that.
const SHOULDER_SHARE: f32 = 0.5;
/// The ceiling with no key, and with a full one, whose light is added afterwards and would otherwise burn out.
const CEILINGS: [f32; 2] = [1.5, 0.7];
/// How much of the cavity darkens that light too. It is kept in a texel's alpha.
const CAVITY_IN_KEY: f32 = 0.75;
/// The order in which a 4×4 square's texels round up (Bayer's).
const DITHER_RANKS: [u8; 16] = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];

/// The light on every texel of a set, in linear values.
pub struct Radiance {
    transport: Transport,
    spread: Spread,
}

impl Radiance {
    pub fn new(recipe: &Recipe, radius_m: f32, options: &BakeOptions) -> Radiance {
        let transport = Transport::of(recipe, options);
        Radiance {
            spread: Spread::new(&transport.sites, radius_m),
            transport,
        }
    }

    pub fn sites(&self) -> &[Site] {
        &self.transport.sites
    }

    /// Each chart, with its texels' sites.
    pub fn charts(&self) -> impl Iterator<Item = (&Chart, &[Site])> {
        let mut sites = self.sites();
        self.transport
            .charts
            .iter()
            .filter_map(move |chart| Some((chart, sites.split_off(..texels_in(chart))?)))
    }

    pub fn bounce(&self) -> Vec<Vec3> {
        self.spread.light(self.transport.bounced.iter().copied())
    }

    /// The bounce, and what comes straight from the lamps and the key.
    pub fn whole(&self) -> Vec<Vec3> {
        self.with_direct(
            self.bounce(),
            self.transport
                .from_lamps
                .iter()
                .chain(&self.transport.from_key)
                .copied(),
        )
    }

    /// The part of that which arrives about a time. Its weight is a tent, and tents `pulse_ns` apart add up to 1.
    pub fn slice(&self, time_ns: f32, pulse_ns: f32) -> Vec<Vec3> {
        let Transport {
            from_key,
            from_lamps,
            bounced,
            ..
        } = &self.transport;
        let part = |arrival: &Arrival| Arrival {
            power: arrival.power * (1.0 - (arrival.time_ns - time_ns).abs() / pulse_ns).max(0.0),
            ..*arrival
        };
        let [first, end] = [-pulse_ns, pulse_ns]
            .map(|lead_ns| bounced.partition_point(|landing| landing.time_ns < time_ns + lead_ns));
        self.with_direct(
            self.spread.light(bounced[first..end].iter().map(part)),
            from_lamps.iter().chain(from_key).map(part),
        )
    }

    fn with_direct(
        &self,
        mut lights: Vec<Vec3>,
        arrivals: impl Iterator<Item = Arrival>,
    ) -> Vec<Vec3> {
        arrivals.for_each(|Arrival { texel, power, .. }| {
            lights[texel as usize] += power / self.sites()[texel as usize].area_m2
        });
        lights
    }

    /// Cavity, then exposure, then tone, and last the dither, whose job is to hide the rounding.
    fn developed(
        &self,
        lights: &[Vec3],
        ambient: Vec3,
        ceiling: f32,
        settings: &doc::Lightmap,
    ) -> Texture {
        let corner = self
            .transport
            .charts
            .iter()
            .map(|chart| chart.origin + chart.last)
            .fold(glam::Vec2::ZERO, glam::Vec2::max);
        let (mut picture, mut first) = (
            Picture::clear(SizePx::new(corner.x as u32 + 1, corner.y as u32 + 1)),
            0,
        );
        for (chart, sites) in self.charts() {
            let (grid, lights) = (grid_of(chart), &lights[first..]);
            let softened: Vec<_> = (0..sites.len())
                .map(|texel| softened(texel, grid, sites, lights))
                .collect();
            for (texel, site) in sites.iter().enumerate() {
                let (found, x, y) = (
                    softened[site.stand_in as usize - first],
                    chart.origin.x as usize + texel % grid[0],
                    chart.origin.y as usize + texel / grid[0],
                );
                let hollow = settings.cavity * (1.0 - found.w * found.w);
                let light = toned(
                    (found.truncate() + ambient) * (1.0 - hollow) * settings.exposure,
                    ceiling,
                );
                // Steps hide the rounding by themselves, and a dither would fray their edges.
                let offset = if settings.smooth { dither(x, y) } else { 0.0 };
                let values = (light / BRIGHTEST)
                    .map(f32::sqrt)
                    .extend(1.0 - hollow * CAVITY_IN_KEY);
                picture.pixels[y * picture.size.width as usize + x] = PremulRgba(
                    (values * 255.0 + 0.5 + offset)
                        .to_array()
                        .map(|value| value as u8),
                );
            }
            first += sites.len();
        }
        Texture::new(picture)
    }
}

/// The light and the openness round a texel. Averaging takes the stairs out of a shadow's edge.
fn softened(texel: usize, [columns, rows]: [usize; 2], sites: &[Site], lights: &[Vec3]) -> Vec4 {
    // On the border there is nothing to balance the inner neighbours, which would flatten a small chart.
    let around = |place: usize, count: usize| {
        if place == 0 || place + 1 == count {
            place..=place
        } else {
            place - 1..=place + 1
        }
    };
    let (mut sum, mut area_m2) = (Vec4::ZERO, 0.0);
    for other in around(texel / columns, rows)
        .flat_map(|row| around(texel % columns, columns).map(move |column| row * columns + column))
    {
        sum += lights[other].extend(sites[other].openness) * sites[other].area_m2;
        area_m2 += sites[other].area_m2;
    }
    if area_m2 > 0.0 {
        sum / area_m2
    } else {
        Vec4::W
    }
}

/// Eases light toward a ceiling, all channels alike so that it keeps its hue.
fn toned(light: Vec3, ceiling: f32) -> Vec3 {
    let (peak, shoulder) = (light.max_element(), ceiling * SHOULDER_SHARE);
    let (over, room) = (peak - shoulder, ceiling - shoulder);
    if over > 0.0 {
        light * ((shoulder + room * over / (room + over)) / peak)
    } else {
        light
    }
}

/// Less than half a step either way, and nothing at all over any square of sixteen.
fn dither(x: usize, y: usize) -> f32 {
    (f32::from(DITHER_RANKS[y % 4 * 4 + x % 4]) - 7.5) / 16.0
}

/// A set's baked light under one preset.
pub struct Lightmap {
    /// By the solid.
    pub charts: BTreeMap<ItemId, Arc<[Chart]>>,
    /// All but the key's own light, whose bands and shadows the cel shader draws more sharply.
    pub texture: Arc<Texture>,
    /// With the ambient and the settings, if the recipe was timed.
    timed: Option<(Radiance, Vec3, doc::Lightmap)>,
}

impl Lightmap {
    pub fn new(recipe: &Recipe, settings: &doc::Lightmap, options: &BakeOptions) -> Lightmap {
        let (radiance, ambient) = (
            Radiance::new(recipe, settings.radius_m, options),
            recipe.light.lights.ambient,
        );
        let mut charts: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (chart, sites) in radiance.charts() {
            charts
                .entry(recipe.surfaces[sites[0].surface as usize].id)
                .or_default()
                .push(*chart);
        }
        let lights = radiance.with_direct(
            radiance.bounce(),
            radiance.transport.from_lamps.iter().copied(),
        );
        let ceiling = lerp(
            CEILINGS[0],
            CEILINGS[1],
            luminance(recipe.light.lights.key.color).min(1.0),
        );
        Lightmap {
            charts: charts
                .into_iter()
                .map(|(id, own)| (id, own.into()))
                .collect(),
            texture: Arc::new(radiance.developed(
                &lights,
                ambient * AMBIENT_KEPT,
                ceiling,
                settings,
            )),
            timed: recipe.is_timed.then_some((radiance, ambient, *settings)),
        }
    }

    /// What a solid's face takes at a point, given the light of the key and the fill, as the cel shader would find it.
    pub fn light_on(
        &self,
        baked: &Baked,
        solid: ItemId,
        point_m: Vec3,
        normal: Vec3,
        distant: Vec3,
    ) -> Option<Vec3> {
        let chart = Chart::choose(self.charts.get(&solid)?, point_m, normal)?;
        let place = chart.origin + chart.texel_of(point_m).clamp(glam::Vec2::ZERO, chart.last);
        let (at, share) = (place.floor().as_ivec2(), place - place.floor());
        let texel = |across: i32, down: i32| {
            Vec4::from(
                baked
                    .atlas
                    .picture()
                    .clamped(at.x + across, at.y + down)
                    .unit(),
            )
        };
        let found = texel(0, 0)
            .lerp(texel(1, 0), share.x)
            .lerp(texel(0, 1).lerp(texel(1, 1), share.x), share.y);
        Some(
            baked::light(
                baked,
                Triple::splat(0.0, distant),
                Triple::splat(0.0, found.truncate()),
                found.w,
            )
            .into(),
        )
    }

    /// All the light that arrives about a time. None unless the recipe was timed.
    pub fn slice(&self, time_ns: f32, pulse: Pulse) -> Option<Texture> {
        let (radiance, ambient, settings) = self.timed.as_ref()?;
        let lights: Vec<_> = radiance
            .slice(time_ns, pulse.pulse_ns)
            .into_iter()
            .map(|light| light * pulse.gain)
            .collect();
        Some(radiance.developed(&lights, *ambient * AMBIENT_IN_FLIGHT, CEILINGS[0], settings))
    }
}

/// The light that is `share` of the way from one texture's to that of another with the same charts.
pub fn mixed(from: &Texture, to: &Texture, share: f32) -> Texture {
    let channel = |a: u8, b: u8| {
        (lerp(
            f32::from(a) * f32::from(a),
            f32::from(b) * f32::from(b),
            share,
        )
        .sqrt()
            + 0.5) as u8
    };
    let pairs = from.picture().pixels.iter().zip(&to.picture().pixels);
    let pixels = pairs
        .map(|(a, b)| PremulRgba(std::array::from_fn(|index| channel(a.0[index], b.0[index]))))
        .collect();
    Texture::new(Picture {
        size: from.picture().size,
        pixels,
    })
}

impl reelwright_util::HeapBytes for Lightmap {
    fn heap_bytes(&self) -> usize {
        let timed = self.timed.as_ref().map_or(0, |(radiance, ..)| {
            3 * size_of_val(radiance.sites()) + size_of_val(radiance.transport.bounced.as_slice())
        });
        self.texture.heap_bytes() + timed
    }
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dither_adds_nothing_and_the_tone_only_rises() {
        assert_eq!(
            (0..16)
                .map(|place| dither(5 + place % 4, 2 + place / 4))
                .sum::<f32>(),
            0.0
        );
        let toned = |light: f32| toned(Vec3::splat(light), CEILINGS[0]).x;
        assert!(
            (0..999).all(|step| toned(step as f32 / 50.0) < toned((step + 1) as f32 / 50.0))
                && toned(1e9) <= BRIGHTEST
        );
    }
}
