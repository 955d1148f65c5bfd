//! Irradiance: the light that falls on each texel of a set, in linear RGB.
//!
//! The irradiance is available whole, in parts, or as one slice of time. A slice (transient
//! rendering) shows light in flight, as it spreads through a set in the nanoseconds after the
//! lights are switched on. Each method gives one value for each texel, in the order of
//! [`Irradiance::texels`].

use super::atlas::texels_in;
use super::density::DensityEstimator;
use super::input::BakeInput;
use super::options::BakeOptions;
use super::texel::{Arrival, Texel};
use super::transport::Transport;
use glam::Vec3;
use reelwright_draw::indirect::Chart;
use reelwright_util::HeapBytes;

/// The traced light of a set, before it is made into a texture.
pub struct Irradiance {
    transport: Transport,
    density: DensityEstimator,
}

impl Irradiance {
    /// Bakes a set. Each photon is spread over the texels within `radius_m` of where it lands.
    pub fn new(input: &BakeInput, radius_m: f32, options: &BakeOptions) -> Irradiance {
        let transport = Transport::load_or_trace(input, options);
        let density = DensityEstimator::new(&transport.texels, radius_m);
        Irradiance { transport, density }
    }

    /// Every texel: chart by chart, and within a chart along its rows.
    pub fn texels(&self) -> &[Texel] {
        &self.transport.texels
    }

    /// Each chart, with its texels.
    pub fn charts(&self) -> impl Iterator<Item = (&Chart, &[Texel])> {
        let mut remaining = self.texels();
        let charts = self.transport.charts.iter();
        charts.filter_map(move |chart| Some((chart, remaining.split_off(..texels_in(chart))?)))
    }

    /// The light that has bounced at least once.
    pub fn bounce(&self) -> Vec<Vec3> {
        self.density
            .estimate(self.transport.bounced.iter().copied())
    }

    /// The bounce, and the light that comes straight from the lamps.
    pub(super) fn without_direct_key(&self) -> Vec<Vec3> {
        let mut lights = self.bounce();
        self.add_direct(self.transport.from_lamps.iter().copied(), &mut lights);
        lights
    }

    /// The bounce, and the light that comes straight from the lamps and the key.
    pub fn whole(&self) -> Vec<Vec3> {
        let mut lights = self.without_direct_key();
        self.add_direct(self.transport.from_key.iter().copied(), &mut lights);
        lights
    }

    /// The part of the whole that arrives at about `time_ns`.
    ///
    /// An arrival's weight is a tent, which is 1 at that time and 0 from `pulse_ns` either side of
    /// it. So slices that are `pulse_ns` apart add up to the whole.
    pub fn slice(&self, time_ns: f32, pulse_ns: f32) -> Vec<Vec3> {
        let Transport {
            from_key,
            from_lamps,
            bounced,
            ..
        } = &self.transport;
        let weighted = |arrival: &Arrival| {
            let weight = (1.0 - (arrival.time_ns - time_ns).abs() / pulse_ns).max(0.0);
            Arrival {
                power: arrival.power * weight,
                ..*arrival
            }
        };

        let first = bounced.partition_point(|landing| landing.time_ns < time_ns - pulse_ns);
        let end = bounced.partition_point(|landing| landing.time_ns < time_ns + pulse_ns);
        let mut lights = self
            .density
            .estimate(bounced[first..end].iter().map(weighted));
        self.add_direct(from_lamps.iter().chain(from_key).map(weighted), &mut lights);
        lights
    }

    /// Direct light is not spread, so its shadows stay as sharp as the texels allow.
    fn add_direct(&self, arrivals: impl Iterator<Item = Arrival>, lights: &mut [Vec3]) {
        for arrival in arrivals {
            let index = arrival.texel as usize;
            lights[index] += arrival.power / self.texels()[index].area_m2;
        }
    }
}

impl HeapBytes for Irradiance {
    fn heap_bytes(&self) -> usize {
        self.transport.heap_bytes() + self.density.heap_bytes()
    }
}
