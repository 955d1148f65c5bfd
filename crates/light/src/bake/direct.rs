//! Traces rays from each texel of a lightmap: to find whether it is buried in another solid, how
//! open it is (ambient occlusion), and what light reaches it straight from the *key* (the distant
//! main light) and the lamps.
//!
//! Each of these is the mean over the texel's samples, which are points in its four quarters.

use super::atlas::{Atlas, columns_in};
use super::input::BakeInput;
use super::samples::{SAMPLES_PER_TEXEL, Sample, sample_chart};
use super::texel::{Arrival, LIGHT_M_PER_NS, Texel};
use crate::trace::{Tracer, cosine_weighted, low_discrepancy};
use glam::Vec3;
use reelwright_draw::Practical;
use reelwright_style::cel::POOL_WRAP;
use std::collections::VecDeque;

/// Anything within this distance of a sample makes it less open.
const OCCLUSION_REACH_M: f32 = 0.55;
const OCCLUSION_RAYS: u32 = 4;
/// The texels in a square this many across send their rays in different directions. Encoding the
/// lightmap averages just such a square, which hides the noise.
const RAY_PATTERN_SIDE: usize = 3;

/// A sample with something this close over it, such as a sign on a wall, counts as buried.
const COVERED_M: f32 = 0.04;
/// The ray of a point-in-solid test is tilted by this, so that it runs along no likely edge.
const LEAN: Vec3 = Vec3::new(0.031, 0.089, 0.043);

/// Some texels, and the light that comes straight to them.
#[derive(Default)]
pub(super) struct DirectLight {
    pub texels: Vec<Texel>,
    pub from_key: Vec<Arrival>,
    pub from_lamps: Vec<Arrival>,
}

impl DirectLight {
    pub fn append(&mut self, other: DirectLight) {
        self.texels.extend(other.texels);
        self.from_key.extend(other.from_key);
        self.from_lamps.extend(other.from_lamps);
    }
}

/// Finds the direct light on a set, chart by chart.
pub(super) struct DirectTracer<'a> {
    input: &'a BakeInput,
    tracer: &'a Tracer,
    atlas: &'a Atlas,
    lamps: Vec<Lamp<'a>>,
    /// The key is infinitely far off, so its light is timed from a plane that just touches the set.
    /// This is how far that plane is from the origin, toward the key.
    key_start_m: f32,
}

struct Lamp<'a> {
    light: &'a Practical,
    /// The solids that the lamp is inside, such as its own shade. They cast no shadow in its light.
    housings: Vec<usize>,
}

impl<'a> DirectTracer<'a> {
    pub fn new(input: &'a BakeInput, tracer: &'a Tracer, atlas: &'a Atlas) -> DirectTracer<'a> {
        let upward = (Vec3::Y + LEAN).normalize();
        let lamps = (input.lamps())
            .map(|light| Lamp {
                light,
                housings: tracer.solids_around(light.position_m, upward),
            })
            .collect();

        // The corner of a box that is furthest along a direction can be chosen axis by axis.
        let toward_key = input.light.lights.key.toward;
        let (min_m, max_m) = input.focus_m;
        let key_start_m = (min_m * toward_key).max(max_m * toward_key).element_sum();
        DirectTracer {
            input,
            tracer,
            atlas,
            lamps,
            key_start_m,
        }
    }

    /// The texels of the chart with this index, and their light.
    pub fn trace_chart(&self, chart_index: usize) -> DirectLight {
        let chart = &self.atlas.charts[chart_index];
        let facets = &self.atlas.facets[chart_index];
        let surface = self.tracer.facets.all[facets[0]].surface as u32;
        let columns = columns_in(chart);

        let mut direct = DirectLight::default();
        for (index, quarters) in sample_chart(self.tracer, chart, facets).iter().enumerate() {
            let samples = quarters
                .iter()
                .flatten()
                .filter(|sample| !self.is_buried(sample));
            let exposed = Exposed::new(samples.collect());
            let texel = Texel {
                point_m: exposed.mean(|_, sample| sample.point_m),
                normal: exposed
                    .mean(|_, sample| sample.normal)
                    .normalize_or(chart.axes[2]),
                area_m2: exposed.area_m2,
                openness: self.mean_openness(&exposed, index % columns, index / columns),
                surface,
                stand_in: (self.atlas.first_texels[chart_index] + index) as u32,
            };
            self.add_arrivals(&texel, &exposed, &mut direct);
            direct.texels.push(texel);
        }
        choose_stand_ins(&mut direct.texels, columns);
        direct
    }

    /// Adds the light of the key and of each lamp on a texel. `texel.stand_in` must still be the
    /// texel's own index.
    fn add_arrivals(&self, texel: &Texel, exposed: &Exposed, direct: &mut DirectLight) {
        let arrival = |light: Vec3, path_m: f32| {
            (light != Vec3::ZERO).then(|| Arrival {
                texel: texel.stand_in,
                time_ns: path_m.max(0.0) / LIGHT_M_PER_NS,
                power: light * texel.area_m2,
            })
        };

        let key_light = exposed.mean(|_, sample| self.key_light_on(sample));
        let key_path_m = self.key_start_m - texel.point_m.dot(self.input.light.lights.key.toward);
        direct.from_key.extend(arrival(key_light, key_path_m));

        for lamp in &self.lamps {
            let light = exposed.mean(|_, sample| self.lamp_light_on(sample, lamp));
            direct.from_lamps.extend(arrival(
                light,
                lamp.light.position_m.distance(texel.point_m),
            ));
        }
    }

    fn is_buried(&self, sample: &Sample) -> bool {
        let outward = (sample.normal + LEAN).normalize();
        self.tracer
            .is_blocked(sample.point_m, sample.normal, COVERED_M, |_| true)
            || !self
                .tracer
                .solids_around(sample.point_m, outward)
                .is_empty()
    }

    /// The openness of the texel in some column and row of its chart.
    fn mean_openness(&self, exposed: &Exposed, column: usize, row: usize) -> f32 {
        let pattern = column % RAY_PATTERN_SIDE + row % RAY_PATTERN_SIDE * RAY_PATTERN_SIDE;
        let openness = exposed.mean(|index, sample| {
            let first_ray = (pattern * SAMPLES_PER_TEXEL + index) as u32 * OCCLUSION_RAYS;
            Vec3::splat(self.openness(sample, first_ray))
        });
        openness.x
    }

    /// The fraction of their reach that a few rays from a sample travel before they hit anything.
    fn openness(&self, sample: &Sample, first_ray: u32) -> f32 {
        let free_m = |ray: u32| {
            let direction = cosine_weighted(sample.normal, low_discrepancy(ray));
            let hit = self
                .tracer
                .first_hit(sample.point_m, direction, OCCLUSION_REACH_M);
            hit.map_or(OCCLUSION_REACH_M, |hit| hit.distance_m)
        };
        let total_m: f32 = (first_ray..first_ray + OCCLUSION_RAYS).map(free_m).sum();
        total_m / (OCCLUSION_REACH_M * OCCLUSION_RAYS as f32)
    }

    fn key_light_on(&self, sample: &Sample) -> Vec3 {
        let key = self.input.light.lights.key;
        let light = key.color * key.toward.dot(sample.normal).max(0.0);
        let casts_shadows = self.input.light.shadow_strength > 0.0;
        let is_dark = light == Vec3::ZERO
            || (casts_shadows && self.tracer.is_shaded_from_key(sample.point_m, key.toward));
        if is_dark { Vec3::ZERO } else { light }
    }

    /// A lamp's light falls off as the cel shader has it, but smoothly and not in steps.
    fn lamp_light_on(&self, sample: &Sample, lamp: &Lamp) -> Vec3 {
        let (direction, distance_m) =
            (lamp.light.position_m - sample.point_m).normalize_and_length();
        let nearness = (1.0 - distance_m / lamp.light.radius_m).max(0.0);
        let facing = (direction.dot(sample.normal) * POOL_WRAP).clamp(0.0, 1.0);
        let level = nearness * facing;

        let blocks = |surface: usize| {
            self.tracer.surfaces[surface].blocks_lamps && !lamp.housings.contains(&surface)
        };
        let is_dark = level == 0.0
            || self
                .tracer
                .is_blocked(sample.point_m, direction, distance_m, blocks);
        if is_dark {
            Vec3::ZERO
        } else {
            lamp.light.color * level
        }
    }
}

/// The samples of one texel that are not buried.
struct Exposed<'a> {
    samples: Vec<&'a Sample>,
    area_m2: f32,
}

impl Exposed<'_> {
    fn new(samples: Vec<&Sample>) -> Exposed<'_> {
        Exposed {
            area_m2: samples.iter().map(|sample| sample.area_m2).sum(),
            samples,
        }
    }

    /// The mean of some value over the samples, weighted by area. `value` is given each one's index
    /// too. With no samples the mean is 0.
    fn mean(&self, value: impl Fn(usize, &Sample) -> Vec3) -> Vec3 {
        let samples = self.samples.iter().enumerate();
        samples
            .map(|(index, sample)| value(index, sample) * (sample.area_m2 / self.area_m2))
            .sum()
    }
}

/// Dilates a chart by a breadth-first flood fill: each texel with no area takes the nearest texel
/// that has area as its stand-in. Otherwise filtering would let a buried texel's darkness creep out
/// into view.
fn choose_stand_ins(texels: &mut [Texel], columns: usize) {
    let mut is_settled: Vec<_> = texels.iter().map(|texel| texel.area_m2 > 0.0).collect();
    let mut frontier: VecDeque<_> = (0..texels.len())
        .filter(|&index| is_settled[index])
        .collect();
    while let Some(index) = frontier.pop_front() {
        let column = index % columns;
        let neighbours = [
            (column > 0).then(|| index - 1),
            (column + 1 < columns).then_some(index + 1),
            index.checked_sub(columns),
            (index + columns < texels.len()).then_some(index + columns),
        ];
        for neighbour in neighbours.into_iter().flatten() {
            if !is_settled[neighbour] {
                is_settled[neighbour] = true;
                texels[neighbour].stand_in = texels[index].stand_in;
                frontier.push_back(neighbour);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bytemuck::Zeroable;

    #[test]
    fn a_buried_texel_shows_the_nearest_exposed_one_without_wrapping_round() {
        let areas_m2 = [
            [0.0, 0.0, 0.0, 1.0],
            [0.0, 0.0, 0.0, 0.0],
            [1.0, 0.0, 0.0, 0.0],
        ];
        let mut texels: Vec<_> = (areas_m2.into_iter().flatten().zip(0..))
            .map(|(area_m2, stand_in)| Texel {
                area_m2,
                stand_in,
                ..Texel::zeroed()
            })
            .collect();

        choose_stand_ins(&mut texels, 4);
        let stand_ins: Vec<_> = texels.iter().map(|texel| texel.stand_in).collect();
        assert_eq!(stand_ins, [8, 3, 3, 3, 8, 8, 3, 3, 8, 8, 8, 3]);
    }
}
