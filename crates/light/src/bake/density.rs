//! Density estimation: turns the photons that have landed on a set into smooth light on its texels.
//!
//! This is the last step of photon mapping a lightmap. Neighbouring texels first pool their photons
//! in a *cluster*, which bounds the work however finely a thing is modelled. Each cluster's power
//! is then shared among the texels round it, by weights that fall with distance. The weights are
//! not normalised by a formula. The power is divided by the sum of the weights that it really falls
//! on, so no light is made or lost at an edge, in a corner or at any radius.

use super::texel::{Arrival, Texel};
use glam::{DVec3, IVec3, Vec3};
use reelwright_util::HeapBytes;
use std::collections::BTreeMap;
use std::ops::Range;

/// The size of a cluster along its surface and through it, as fractions of the radius.
const CLUSTER_WIDTH_FRACTION: f32 = 0.45;
const CLUSTER_THICKNESS_FRACTION: f32 = 0.12;
/// Texels are in one cluster only if their normals are the same when multiplied by this and
/// rounded. It is just under 1.5, so that each coordinate becomes -1, 0 or 1.
const NORMAL_STEPS: f32 = 1.45;

/// Light spreads no further off a texel's plane than this fraction of the radius.
const PLANE_FRACTION: f32 = 0.25;
/// Light does not spread between normals whose cosine is below this.
const MIN_COSINE: f32 = 0.55;
/// A texel's weight for its own cluster is at least this, so that all power lands somewhere.
const MIN_OWN_WEIGHT: f32 = 0.05;

/// A texel at an edge has fewer clusters round it, and would come out dark. The weights are
/// corrected this many times, toward even light coming out even.
const BALANCING_PASSES: usize = 4;

/// Some texels that are close together and have similar normals.
#[derive(Clone, Copy, Default)]
struct Cluster {
    /// The means over its texels, by area.
    point_m: Vec3,
    normal: Vec3,
    area_m2: f32,
}

/// Says that a texel takes light from a cluster.
#[derive(Clone, Copy)]
struct Link {
    cluster: u32,
    weight: f32,
}

/// The weights by which the texels of one set share out photons.
pub(super) struct DensityEstimator {
    /// Each texel's cluster. The entry is unused for a texel with no area, since no photon lands
    /// there.
    cluster_of_texel: Vec<u32>,
    /// The links of all the texels, in turn, and where each texel's links end in that list.
    links: Vec<Link>,
    link_ends: Vec<u32>,
    /// For each cluster, the sum of weight times area over the texels that take from it.
    weighted_areas_m2: Vec<f64>,
}

impl DensityEstimator {
    /// Builds the weights for a set's texels. Light is spread no further than `radius_m`.
    pub fn new(texels: &[Texel], radius_m: f32) -> DensityEstimator {
        let (clusters, cluster_of_texel) = cluster(texels, radius_m);
        let mut estimator = DensityEstimator {
            cluster_of_texel,
            links: Vec::new(),
            link_ends: Vec::new(),
            weighted_areas_m2: vec![0.0; clusters.len()],
        };
        estimator.link(texels, &clusters, radius_m);

        for _ in 0..BALANCING_PASSES {
            estimator.sum_weighted_areas(texels);
            estimator.balance(&clusters);
        }
        estimator.sum_weighted_areas(texels);
        estimator
    }

    /// The light on each texel from some landings of photons.
    pub fn estimate(&self, landings: impl Iterator<Item = Arrival>) -> Vec<Vec3> {
        let mut powers = vec![DVec3::ZERO; self.weighted_areas_m2.len()];
        for landing in landings {
            let cluster = self.cluster_of_texel[landing.texel as usize];
            powers[cluster as usize] += landing.power.as_dvec3();
        }
        self.share_out(powers)
    }

    /// Links each texel that has any area to the other clusters near it, and then to its own.
    fn link(&mut self, texels: &[Texel], clusters: &[Cluster], radius_m: f32) {
        let mut grid = ClusterGrid::new(clusters, radius_m);
        for (texel, &own) in texels.iter().zip(&self.cluster_of_texel) {
            if texel.area_m2 > 0.0 {
                let weight_of = |index: u32| weight(texel, &clusters[index as usize], radius_m);
                for &cluster in grid
                    .near(texel.point_m)
                    .iter()
                    .filter(|&&index| index != own)
                {
                    let weight = weight_of(cluster);
                    if weight > 0.0 {
                        self.links.push(Link { cluster, weight });
                    }
                }
                self.links.push(Link {
                    cluster: own,
                    weight: weight_of(own).max(MIN_OWN_WEIGHT),
                });
            }
            self.link_ends.push(self.links.len() as u32);
        }
    }

    fn links_of(&self, texel: usize) -> Range<usize> {
        let start = if texel == 0 {
            0
        } else {
            self.link_ends[texel - 1]
        };
        start as usize..self.link_ends[texel] as usize
    }

    fn sum_weighted_areas(&mut self, texels: &[Texel]) {
        self.weighted_areas_m2.fill(0.0);
        for (index, texel) in texels.iter().enumerate() {
            for link in &self.links[self.links_of(index)] {
                let weighted_m2 = f64::from(link.weight) * f64::from(texel.area_m2);
                self.weighted_areas_m2[link.cluster as usize] += weighted_m2;
            }
        }
    }

    /// Lights every cluster with a light of 1, and divides each texel's weights by what it gets.
    fn balance(&mut self, clusters: &[Cluster]) {
        let even_powers = clusters
            .iter()
            .map(|cluster| DVec3::splat(cluster.area_m2.into()));
        let lights = self.share_out(even_powers.collect());
        for (texel, light) in lights.into_iter().enumerate() {
            let own = self.links_of(texel);
            for link in &mut self.links[own] {
                link.weight /= light.x;
            }
        }
    }

    /// The light on each texel, given the power on each cluster.
    fn share_out(&self, mut powers: Vec<DVec3>) -> Vec<Vec3> {
        for (power, weighted_area_m2) in powers.iter_mut().zip(&self.weighted_areas_m2) {
            *power /= *weighted_area_m2;
        }
        let light_on = |texel: usize| {
            let links = self.links[self.links_of(texel)].iter();
            let shares = links.map(|link| powers[link.cluster as usize] * f64::from(link.weight));
            shares.sum::<DVec3>().as_vec3()
        };
        (0..self.link_ends.len()).map(light_on).collect()
    }
}

impl HeapBytes for DensityEstimator {
    fn heap_bytes(&self) -> usize {
        size_of_val(self.cluster_of_texel.as_slice())
            + size_of_val(self.links.as_slice())
            + size_of_val(self.link_ends.as_slice())
            + size_of_val(self.weighted_areas_m2.as_slice())
    }
}

/// The clusters, and the index of the one that each texel is in.
fn cluster(texels: &[Texel], radius_m: f32) -> (Vec<Cluster>, Vec<u32>) {
    let mut clusters = Vec::new();
    let mut index_by_key = BTreeMap::new();
    let mut cluster_of_texel = vec![0; texels.len()];
    for (texel, own_cluster) in texels.iter().zip(&mut cluster_of_texel) {
        if texel.area_m2 == 0.0 {
            continue;
        }
        // The cell is thin along the normal, so that a shelf and the floor under it stay apart.
        let mut cell_size_m = Vec3::splat(radius_m * CLUSTER_WIDTH_FRACTION);
        cell_size_m[texel.normal.abs().max_position()] = radius_m * CLUSTER_THICKNESS_FRACTION;
        let cell = (texel.point_m / cell_size_m).floor().as_ivec3();
        let facing = (texel.normal * NORMAL_STEPS).round().as_ivec3();

        let index = *index_by_key
            .entry([cell.to_array(), facing.to_array()])
            .or_insert_with(|| {
                clusters.push(Cluster::default());
                clusters.len() - 1
            });
        clusters[index].add(texel);
        *own_cluster = index as u32;
    }
    (clusters, cluster_of_texel)
}

impl Cluster {
    fn add(&mut self, texel: &Texel) {
        self.area_m2 += texel.area_m2;
        let fraction = texel.area_m2 / self.area_m2;
        self.point_m = self.point_m.lerp(texel.point_m, fraction);
        self.normal = self.normal.lerp(texel.normal, fraction);
    }
}

/// Finds the clusters that may be within the radius of a point, by a grid of cells of that size.
struct ClusterGrid {
    cell_size_m: f32,
    by_cell: BTreeMap<[i32; 3], Vec<u32>>,
    /// The last cell asked about, and the answer. The next texel is nearly always in that cell too.
    last_cell: Option<IVec3>,
    last_near: Vec<u32>,
}

impl ClusterGrid {
    fn new(clusters: &[Cluster], cell_size_m: f32) -> ClusterGrid {
        let mut grid = ClusterGrid {
            cell_size_m,
            by_cell: BTreeMap::new(),
            last_cell: None,
            last_near: Vec::new(),
        };
        for (index, cluster) in (0..).zip(clusters) {
            let cell = grid.cell_of(cluster.point_m);
            grid.by_cell.entry(cell.to_array()).or_default().push(index);
        }
        grid
    }

    fn cell_of(&self, point_m: Vec3) -> IVec3 {
        (point_m / self.cell_size_m).floor().as_ivec3()
    }

    /// The indices of the clusters in a point's cell, and in the 26 cells round that.
    fn near(&mut self, point_m: Vec3) -> &[u32] {
        let cell = self.cell_of(point_m);
        if self.last_cell != Some(cell) {
            self.last_cell = Some(cell);
            self.last_near.clear();
            for step in 0..27 {
                let neighbour = cell + IVec3::new(step % 3, step / 3 % 3, step / 9) - 1;
                self.last_near.extend(
                    self.by_cell
                        .get(&neighbour.to_array())
                        .into_iter()
                        .flatten(),
                );
            }
        }
        &self.last_near
    }
}

/// The kernel: how much a texel takes from a cluster, before balancing. It falls to 0 at the
/// radius, off the texel's plane and round a corner, so that light does not leak through a wall.
fn weight(texel: &Texel, cluster: &Cluster, radius_m: f32) -> f32 {
    let offset = (cluster.point_m - texel.point_m) / radius_m;
    let nearness = (1.0 - offset.length_squared()).max(0.0);
    let in_plane = (1.0 - offset.dot(texel.normal).abs() / PLANE_FRACTION).max(0.0);
    let alignment = (texel.normal.dot(cluster.normal) - MIN_COSINE) / (1.0 - MIN_COSINE);
    nearness * nearness * in_plane * alignment.max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use bytemuck::Zeroable;

    const AREA_M2: f32 = 0.01;

    /// The light on a floor of 10 by 10 texels, when a light of 1 falls on some of them.
    fn spread_over_floor(lit: Range<u32>) -> Vec<Vec3> {
        let texel = |index: u32| Texel {
            point_m: Vec3::new((index % 10) as f32, 0.0, (index / 10) as f32) * 0.1,
            normal: Vec3::Y,
            area_m2: AREA_M2,
            ..Texel::zeroed()
        };
        let texels: Vec<_> = (0..100).map(texel).collect();
        let landings = lit.map(|texel| Arrival {
            texel,
            time_ns: 0.0,
            power: Vec3::splat(AREA_M2),
        });
        DensityEstimator::new(&texels, 0.4).estimate(landings)
    }

    #[test]
    fn a_photon_in_a_corner_is_spread_and_none_of_it_is_lost() {
        let lights = spread_over_floor(0..1);
        assert!(lights[0].x < 0.5 && lights[99].x == 0.0);
        assert!(lights.iter().sum::<Vec3>().abs_diff_eq(Vec3::ONE, 1e-5));
    }

    #[test]
    fn even_light_stays_even_right_to_the_edge() {
        let lights = spread_over_floor(0..100);
        assert!(
            lights
                .iter()
                .all(|light| light.abs_diff_eq(Vec3::ONE, 0.05))
        );
    }
}
