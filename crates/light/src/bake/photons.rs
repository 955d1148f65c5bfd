//! Photon tracing: follows light through its bounces, as photons, and notes the texels where they
//! land.
//!
//! Photons start from the texels that direct light falls on, and from those that glow. Starting
//! there, and not at the lights, wastes none on the sky, and treats a lamp, the key and a lit
//! screen alike. Every surface is matt (Lambertian). A photon is never absorbed; each bounce dims
//! it instead.

use super::atlas::Atlas;
use super::direct::DirectLight;
use super::input::BakeInput;
use super::options::BakeOptions;
use super::texel::{Arrival, LIGHT_M_PER_NS, Texel};
use crate::parallel::map_in_parallel;
use crate::trace::{Hit, LIFT_M, Tracer, cosine_weighted, low_discrepancy};
use glam::{DVec3, Vec3};
use reelwright_util::Seed;

/// A thread follows this many photons at a time.
const PHOTONS_PER_PACKET: u32 = 4096;
/// The landings of this many packets are held at once, and are then summed in order. That bounds
/// the memory, and makes the sums the same on any number of threads.
const PACKETS_PER_BATCH: u32 = 32;

/// Light that leaves a texel.
struct Source {
    light: Arrival,
    /// The sum of the three channels of power, over this source and all before it.
    cumulative_power: f64,
}

/// Traces the bounces of a set's direct light.
pub(super) struct PhotonTracer<'a> {
    input: &'a BakeInput,
    tracer: &'a Tracer,
    atlas: &'a Atlas,
    texels: &'a [Texel],
    /// The fraction of each channel that each surface reflects.
    reflectances: Vec<Vec3>,
    sources: Vec<Source>,
}

impl<'a> PhotonTracer<'a> {
    pub fn new(
        input: &'a BakeInput,
        tracer: &'a Tracer,
        atlas: &'a Atlas,
        direct: &'a DirectLight,
    ) -> PhotonTracer<'a> {
        // As far as a surface is emissive, it gives out its own colour and reflects nothing.
        let mut reflectances = Vec::new();
        let mut emissions = Vec::new();
        for surface in &tracer.surfaces {
            reflectances.push(surface.color.linear() * (1.0 - surface.emissive).abs());
            emissions.push(surface.color.linear() * surface.emissive.abs());
        }
        let sources = sources(direct, &reflectances, &emissions);
        PhotonTracer {
            input,
            tracer,
            atlas,
            texels: &direct.texels,
            reflectances,
            sources,
        }
    }

    /// Where the photons land, in order of time. Unless the bake is timed, all that land on one
    /// texel are summed into one arrival.
    pub fn trace(&self, options: &BakeOptions) -> Vec<Arrival> {
        if self.sources.is_empty() || self.input.bounces == 0 {
            return Vec::new();
        }

        if self.input.is_timed {
            let mut landings = Vec::new();
            self.trace_packets(options, |packet| landings.extend(packet));
            landings.sort_by(|one, other| one.time_ns.total_cmp(&other.time_ns));
            return landings;
        }

        let mut sums = vec![DVec3::ZERO; self.texels.len()];
        self.trace_packets(options, |packet| {
            for landing in packet {
                sums[landing.texel as usize] += landing.power.as_dvec3();
            }
        });
        let lit = (0..).zip(sums).filter(|(_, sum)| *sum != DVec3::ZERO);
        lit.map(|(texel, sum)| Arrival {
            texel,
            time_ns: 0.0,
            power: sum.as_vec3(),
        })
        .collect()
    }

    /// Follows every photon, and hands over the landings of each packet in turn.
    fn trace_packets(&self, options: &BakeOptions, mut receive: impl FnMut(Vec<Arrival>)) {
        let photons_per_batch = (PHOTONS_PER_PACKET * PACKETS_PER_BATCH) as usize;
        for batch_start in (0..self.input.photons).step_by(photons_per_batch) {
            let packets = map_in_parallel(options.threads, PACKETS_PER_BATCH as usize, |index| {
                self.trace_packet(batch_start + index as u32 * PHOTONS_PER_PACKET)
            });
            for packet in packets {
                receive(packet);
            }
        }
    }

    fn trace_packet(&self, first_photon: u32) -> Vec<Arrival> {
        let mut landings = Vec::new();
        for photon in first_photon..self.input.photons.min(first_photon + PHOTONS_PER_PACKET) {
            self.follow(photon, &mut landings);
        }
        landings
    }

    /// Where, when and with what power a photon starts.
    ///
    /// This is stratified sampling of the sources' cumulative power, which is cut into equal
    /// shares, one for each photon. A photon has the texel, the time and the hue of the source that
    /// the middle of its share falls in.
    fn emit(&self, photon: u32) -> Arrival {
        let total_power = self
            .sources
            .last()
            .map_or(0.0, |source| source.cumulative_power);
        let share = total_power / f64::from(self.input.photons);
        let middle = (f64::from(photon) + 0.5) * share;

        let index = self
            .sources
            .partition_point(|source| source.cumulative_power < middle);
        let light = self.sources[index].light;
        Arrival {
            power: light.power / light.power.element_sum() * share as f32,
            ..light
        }
    }

    fn follow(&self, photon: u32, landings: &mut Vec<Arrival>) {
        let Arrival {
            texel,
            mut time_ns,
            mut power,
        } = self.emit(photon);
        let Texel {
            mut point_m,
            mut normal,
            ..
        } = self.texels[texel as usize];
        for bounce in 0..self.input.bounces {
            let direction = cosine_weighted(normal, scattering_point(photon, bounce));
            let Some(hit) = self.tracer.first_hit(point_m, direction, f32::MAX) else {
                return;
            };
            time_ns += hit.distance_m / LIGHT_M_PER_NS;
            if let Some(texel) = self.texel_under(&hit) {
                landings.push(Arrival {
                    texel,
                    time_ns,
                    power,
                });
            }

            point_m = hit.point_m + hit.normal * LIFT_M;
            normal = hit.normal;
            power *= self.reflectances[hit.surface];
        }
    }

    /// The texel that takes the light of a hit, or `None` if no texel near the hit has any area.
    fn texel_under(&self, hit: &Hit) -> Option<u32> {
        let nearest = self.atlas.texel_at(hit.facet, hit.point_m)?;
        let stand_in = self.texels[nearest].stand_in;
        (self.texels[stand_in as usize].area_m2 > 0.0).then_some(stand_in)
    }
}

/// The direct light that each texel reflects, and then the light that each gives out by itself.
fn sources(direct: &DirectLight, reflectances: &[Vec3], emissions: &[Vec3]) -> Vec<Source> {
    let reflected = direct
        .from_key
        .iter()
        .chain(&direct.from_lamps)
        .map(|arrival| {
            let surface = direct.texels[arrival.texel as usize].surface;
            Arrival {
                power: arrival.power * reflectances[surface as usize],
                ..*arrival
            }
        });
    let emitted = (0..).zip(&direct.texels).map(|(index, texel)| {
        let power = emissions[texel.surface as usize] * texel.area_m2;
        Arrival {
            texel: index,
            time_ns: 0.0,
            power,
        }
    });

    let mut sources = Vec::new();
    let mut cumulative_power = 0.0;
    for light in reflected
        .chain(emitted)
        .filter(|light| light.power.element_sum() > 0.0)
    {
        cumulative_power += f64::from(light.power.element_sum());
        sources.push(Source {
            light,
            cumulative_power,
        });
    }
    sources
}

/// The point of the unit square that decides which way a photon goes on one of its bounces.
///
/// Photons with neighbouring indices leave the same texel, so a low-discrepancy sequence spreads
/// their first flights well. After that they are far apart, and plain random numbers do as well.
fn scattering_point(photon: u32, bounce: u32) -> [f32; 2] {
    if bounce == 0 {
        return low_discrepancy(photon);
    }
    let seed = Seed(photon).at(bounce);
    [seed.at(0).unit(), seed.at(1).unit()]
}
