//! Looks out from each texel: whether it is buried, how open it is, and what reaches it straight from the lights.

use crate::atlas::{Atlas, grid_of, texels_in};
use crate::tracer::{LIFT_M, Tracer, scattered, spaced};
use crate::transport::{Arrival, LIGHT_M_PER_NS, Recipe, Site};
use glam::{Vec2, Vec3};
use reelwright_draw::Practical;
use std::collections::VecDeque;

/// How far off a thing can be and still make a hollow.
const CAVITY_M: f32 = 0.55;
/// A point with something this close over it, such as a sign on a wall, counts as buried.
const COVERED_M: f32 = 0.04;
const CAVITY_RAYS: u32 = 4;
/// A ray that asks what a point is inside leans by this, so as to lie along no likely edge.
const ASKEW: Vec3 = Vec3::new(0.031, 0.089, 0.043);

/// One of the four points of a texel that are looked out from.
#[derive(Clone, Copy)]
struct Sample {
    point_m: Vec3,
    normal: Vec3,
    area_m2: f32,
}

/// What some texels were found to be.
#[derive(Default)]
pub(crate) struct Found {
    pub sites: Vec<Site>,
    pub from_key: Vec<Arrival>,
    pub from_lamps: Vec<Arrival>,
}

pub(crate) struct Lookout<'a> {
    recipe: &'a Recipe,
    tracer: &'a Tracer,
    atlas: &'a Atlas,
    /// Each with the solids that it is inside, which do not shade it.
    lamps: Vec<(&'a Practical, Vec<usize>)>,
    /// How far along the way to the key its flash starts.
    key_front_m: f32,
}

impl<'a> Lookout<'a> {
    pub fn new(recipe: &'a Recipe, tracer: &'a Tracer, atlas: &'a Atlas) -> Lookout<'a> {
        let lamps = recipe
            .lamps()
            .map(|lamp| {
                (
                    lamp,
                    tracer.solids_around(lamp.position_m, (Vec3::Y + ASKEW).normalize()),
                )
            })
            .collect();
        let (toward, (low_m, high_m)) = (recipe.light.lights.key.toward, recipe.focus_m);
        Lookout {
            recipe,
            tracer,
            atlas,
            lamps,
            key_front_m: (low_m * toward).max(high_m * toward).element_sum(),
        }
    }

    pub fn chart(&self, index: usize) -> Found {
        let (chart, first) = (&self.atlas.charts[index], self.atlas.firsts[index]);
        let (columns, mut found) = (grid_of(chart)[0], Found::default());
        for (texel, samples) in self.samples(index).iter().enumerate() {
            let open: Vec<_> = samples
                .iter()
                .flatten()
                .filter(|sample| !self.is_buried(sample))
                .collect();
            let area_m2: f32 = open.iter().map(|sample| sample.area_m2).sum();
            let mean = |value: &dyn Fn(usize, &Sample) -> Vec3| {
                open.iter()
                    .enumerate()
                    .map(|(number, sample)| value(number, sample) * (sample.area_m2 / area_m2))
                    .sum::<Vec3>()
            };
            // The nine texels of a square try different directions, and are averaged when the texture is made.
            let variant = (texel % columns % 3 + texel / columns % 3 * 3) as u32;
            let site = Site {
                point_m: mean(&|_, sample| sample.point_m),
                normal: mean(&|_, sample| sample.normal).normalize_or(chart.axes[2]),
                area_m2,
                openness: mean(&|number, sample| {
                    Vec3::splat(self.openness(sample, variant * 4 + number as u32))
                })
                .x,
                surface: self.tracer.facets[self.atlas.facets[index][0]].surface as u32,
                stand_in: (first + texel) as u32,
            };
            let arrival = |light: Vec3, path_m: f32| {
                (light != Vec3::ZERO).then(|| Arrival {
                    texel: site.stand_in,
                    time_ns: path_m.max(0.0) / LIGHT_M_PER_NS,
                    power: light * area_m2,
                })
            };
            let key_path_m =
                self.key_front_m - site.point_m.dot(self.recipe.light.lights.key.toward);
            found
                .from_key
                .extend(arrival(mean(&|_, sample| self.key_on(sample)), key_path_m));
            for (lamp, housings) in &self.lamps {
                let light = mean(&|_, sample| self.lamp_on(sample, lamp, housings));
                found
                    .from_lamps
                    .extend(arrival(light, lamp.position_m.distance(site.point_m)));
            }
            found.sites.push(site);
        }
        find_stand_ins(&mut found.sites, columns);
        found
    }

    /// The points, a quarter of a step each way from each texel's centre, that are on a face.
    fn samples(&self, index: usize) -> Vec<[Option<Sample>; 4]> {
        let chart = &self.atlas.charts[index];
        let (columns, mut samples) = (grid_of(chart)[0], vec![[None; 4]; texels_in(chart)]);
        for facet in self.atlas.facets[index]
            .iter()
            .map(|&facet| &self.tracer.facets[facet])
        {
            let (corners_m, squareness) = (
                self.tracer.corners_m(facet),
                facet.normal.dot(chart.axes[2]),
            );
            let Some(on_plane_m) = corners_m.clone().next().filter(|_| squareness > 0.0) else {
                continue;
            };
            // These count half steps from the first texel's centre.
            let halves = corners_m.map(|corner_m| chart.texel_of(corner_m) * 2.0);
            let [low, high] = [
                halves.clone().fold(Vec2::MAX, Vec2::min).floor(),
                halves.fold(Vec2::MIN, Vec2::max).ceil(),
            ]
            .map(|end| end.clamp(Vec2::ZERO, chart.last * 2.0).as_usizevec2());
            for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
                let point_m = chart.point_m(
                    Vec2::new(x as f32, y as f32) / 2.0 + 0.25,
                    on_plane_m,
                    facet.normal,
                );
                if self.tracer.holds(facet, point_m) {
                    let (normal, area_m2) = (
                        self.tracer.smooth_normal(facet, point_m),
                        chart.step_m.element_product() / 4.0 / squareness,
                    );
                    samples[y.div_ceil(2) * columns + x.div_ceil(2)][y % 2 * 2 + x % 2] =
                        Some(Sample {
                            point_m: point_m + facet.normal * LIFT_M,
                            normal,
                            area_m2,
                        });
                }
            }
        }
        samples
    }

    fn is_buried(&self, sample: &Sample) -> bool {
        self.tracer
            .is_blocked(sample.point_m, sample.normal, COVERED_M, |_| true)
            || !self
                .tracer
                .solids_around(sample.point_m, (sample.normal + ASKEW).normalize())
                .is_empty()
    }

    fn openness(&self, sample: &Sample, variant: u32) -> f32 {
        let ways = (0..CAVITY_RAYS)
            .map(|ray| scattered(sample.normal, spaced(variant * CAVITY_RAYS + ray)));
        let free_m = ways.map(|way| {
            self.tracer
                .first(sample.point_m, way, CAVITY_M)
                .map_or(CAVITY_M, |hit| hit.distance_m)
        });
        free_m.sum::<f32>() / (CAVITY_M * CAVITY_RAYS as f32)
    }

    fn key_on(&self, sample: &Sample) -> Vec3 {
        let (key, blocks) = (self.recipe.light.lights.key, |surface: usize| {
            self.tracer.surfaces[surface].blocks_key
        });
        let light = key.color * key.toward.dot(sample.normal).max(0.0);
        let is_shaded = || {
            self.recipe.light.shadow_strength > 0.0
                && self
                    .tracer
                    .is_blocked(sample.point_m, key.toward, f32::MAX, blocks)
        };
        if light == Vec3::ZERO || is_shaded() {
            Vec3::ZERO
        } else {
            light
        }
    }

    fn lamp_on(&self, sample: &Sample, lamp: &Practical, housings: &[usize]) -> Vec3 {
        let (way, distance_m) = (lamp.position_m - sample.point_m).normalize_and_length();
        let level = (1.0 - distance_m / lamp.radius_m).max(0.0)
            * (way.dot(sample.normal) * reelwright_style::cel::POOL_WRAP).clamp(0.0, 1.0);
        let blocks = |surface: usize| {
            self.tracer.surfaces[surface].blocks_lamps && !housings.contains(&surface)
        };
        if level == 0.0
            || self
                .tracer
                .is_blocked(sample.point_m, way, distance_m, blocks)
        {
            Vec3::ZERO
        } else {
            lamp.color * level
        }
    }
}

/// Gives each texel that is buried, or off its faces, the nearest that is not. Its own darkness would creep out.
fn find_stand_ins(sites: &mut [Site], columns: usize) {
    let mut is_settled: Vec<_> = sites.iter().map(|site| site.area_m2 > 0.0).collect();
    let mut waiting: VecDeque<_> = (0..sites.len())
        .filter(|&texel| is_settled[texel])
        .collect();
    while let Some(texel) = waiting.pop_front() {
        let beside = [
            (texel % columns > 0).then(|| texel - 1),
            (texel % columns + 1 < columns).then_some(texel + 1),
        ];
        for next in beside
            .into_iter()
            .chain([texel.checked_sub(columns), Some(texel + columns)])
            .flatten()
        {
            if is_settled.get(next) == Some(&false) {
                (is_settled[next], sites[next].stand_in) = (true, sites[texel].stand_in);
                waiting.push_back(next);
            }
        }
    }
}
