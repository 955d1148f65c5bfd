//! Follows light from the texels that it first falls on, or that glow, through its bounces.
//!
//! Starting there and not at the lights spends no photon on the sky, and treats a lamp, the key and a screen alike.

use crate::atlas::Atlas;
use crate::options::BakeOptions;
use crate::tracer::{LIFT_M, Tracer, scattered, spaced};
use crate::transport::{Arrival, LIGHT_M_PER_NS, Recipe, Site};
use glam::{DVec3, Vec3};
use reelwright_util::Seed;

/// Photons are followed in packets, and this many packets are summed at a time, in order.
const PACKET: u32 = 4096;
const WAVE: u32 = 32;

struct Flight<'a> {
    recipe: &'a Recipe,
    tracer: &'a Tracer,
    atlas: &'a Atlas,
    sites: &'a [Site],
    /// For each surface.
    reflectances: Vec<Vec3>,
    /// The light that leaves each lit texel, and the sum of its channels over that one and all before it.
    sources: Vec<(Arrival, f64)>,
}

/// Where the photons land. Unless the recipe is timed, all that land on one texel are summed.
pub(crate) fn fly<'a>(
    recipe: &Recipe,
    (tracer, atlas, sites): (&Tracer, &Atlas, &[Site]),
    direct: impl Iterator<Item = &'a Arrival>,
    options: &BakeOptions,
) -> Vec<Arrival> {
    let [reflectances, glows] = [1.0, 0.0].map(|lit: f32| {
        tracer
            .surfaces
            .iter()
            .map(|surface| surface.color.linear() * (lit - surface.emissive).abs())
            .collect::<Vec<_>>()
    });
    let reflected = direct.map(|arrival| Arrival {
        power: arrival.power * reflectances[sites[arrival.texel as usize].surface as usize],
        ..*arrival
    });
    let glowing = (0..).zip(sites).map(|(texel, site)| Arrival {
        texel,
        time_ns: 0.0,
        power: glows[site.surface as usize] * site.area_m2,
    });
    let sources = reflected
        .chain(glowing)
        .filter(|source| source.power.element_sum() > 0.0)
        .scan(0.0, |sum, source| {
            *sum += f64::from(source.power.element_sum());
            Some((source, *sum))
        });
    let flight = Flight {
        sources: sources.collect(),
        recipe,
        tracer,
        atlas,
        sites,
        reflectances,
    };
    let (mut landings, mut sums) = (Vec::new(), vec![DVec3::ZERO; sites.len()]);
    let photons = if flight.sources.is_empty() || recipe.bounces == 0 {
        0
    } else {
        recipe.photons
    };
    for wave in (0..photons).step_by((PACKET * WAVE) as usize) {
        let packet = |number: usize| {
            let (first, mut landed) = (wave + number as u32 * PACKET, Vec::new());
            (first..photons.min(first + PACKET))
                .for_each(|photon| flight.follow(photon, &mut landed));
            landed
        };
        for landed in options.share(WAVE as usize, packet) {
            match recipe.is_timed {
                true => landings.extend(landed),
                false => landed
                    .iter()
                    .for_each(|landing| sums[landing.texel as usize] += landing.power.as_dvec3()),
            }
        }
    }
    let summed = (0..).zip(sums).filter(|(_, sum)| *sum != DVec3::ZERO);
    landings.extend(summed.map(|(texel, sum)| Arrival {
        texel,
        time_ns: 0.0,
        power: sum.as_vec3(),
    }));
    landings.sort_by(|a, b| a.time_ns.total_cmp(&b.time_ns));
    landings
}

impl Flight<'_> {
    /// Every photon takes an equal slice of all the light, in the colour of the source that its slice falls in.
    fn follow(&self, photon: u32, landed: &mut Vec<Arrival>) {
        let slice = self.sources.last().map_or(0.0, |last| last.1) / f64::from(self.recipe.photons);
        let source = self.sources[self
            .sources
            .partition_point(|source| source.1 < (f64::from(photon) + 0.5) * slice)]
        .0;
        let Site {
            mut point_m,
            mut normal,
            ..
        } = self.sites[source.texel as usize];
        let (mut power, mut time_ns) = (
            source.power / source.power.element_sum() * slice as f32,
            source.time_ns,
        );
        for bounce in 0..self.recipe.bounces {
            let chance = Seed(photon).at(bounce);
            let way = scattered(
                normal,
                if bounce == 0 {
                    spaced(photon)
                } else {
                    [0, 1].map(|part| chance.at(part).unit())
                },
            );
            let Some(hit) = self.tracer.first(point_m, way, f32::MAX) else {
                return;
            };
            time_ns += hit.distance_m / LIGHT_M_PER_NS;
            let texel = self
                .atlas
                .texel_at(hit.facet, hit.point_m)
                .map(|texel| self.sites[texel].stand_in);
            let texel = texel.filter(|&texel| self.sites[texel as usize].area_m2 > 0.0);
            landed.extend(texel.map(|texel| Arrival {
                texel,
                time_ns,
                power,
            }));
            (point_m, normal, power) = (
                hit.point_m + hit.normal * LIFT_M,
                hit.normal,
                power * self.reflectances[hit.surface],
            );
        }
    }
}
