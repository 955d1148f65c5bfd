//! Spreads the photons that have landed over the texels round them.
//!
//! No kernel is normalised by a formula. Each deposit is divided by the sum of the weights that it really fell on, so no
//! light is made or lost at an edge, in a corner or at any radius. Neighbouring texels first pool their photons in a
//! patch, which bounds the work however finely a thing is modelled.

use crate::transport::{Arrival, Site};
use glam::{DVec3, IVec3, Vec3};
use std::collections::BTreeMap;

/// A patch is this share of the radius across, and this share thick.
const PATCH_SHARES: [f32; 2] = [0.45, 0.12];
/// Light spreads no further off a surface's plane than this share of the radius, nor round more than this cosine.
const PLANE_SHARE: f32 = 0.25;
const LEAST_COSINE: f32 = 0.55;
/// A texel takes at least this much of its own patch, so that every deposit lands.
const LEAST_OWN_WEIGHT: f32 = 0.05;
/// A texel at an edge has fewer patches round it. Its weights are raised this often, toward even light coming out even.
const BALANCINGS: usize = 4;

#[derive(Clone, Copy, Default)]
struct Patch {
    point_m: Vec3,
    normal: Vec3,
    area_m2: f32,
}

pub(crate) struct Spread {
    patch_of_texel: Vec<u32>,
    /// The patches that each texel takes from, with their weights, and where each texel's end in that list.
    links: Vec<(u32, f32)>,
    ends: Vec<u32>,
    /// For each patch, the sum over its texels of weight times area.
    landed_m2: Vec<f64>,
}

impl Spread {
    pub fn new(sites: &[Site], radius_m: f32) -> Spread {
        let (patches, patch_of_texel) = pooled(sites, radius_m);
        let cell_of = |point_m: Vec3| (point_m / radius_m).floor().as_ivec3();
        let mut by_cell: BTreeMap<[i32; 3], Vec<u32>> = BTreeMap::new();
        (0..).zip(&patches).for_each(|(number, patch)| {
            by_cell
                .entry(cell_of(patch.point_m).into())
                .or_default()
                .push(number)
        });
        let mut spread = Spread {
            patch_of_texel,
            links: Vec::new(),
            ends: Vec::new(),
            landed_m2: vec![0.0; patches.len()],
        };
        let mut near = (None, Vec::<u32>::new());
        for (site, &own) in sites.iter().zip(&spread.patch_of_texel) {
            if site.area_m2 > 0.0 {
                let cell = cell_of(site.point_m);
                if near.0 != Some(cell) {
                    let cells =
                        (0..27).map(|step| cell + IVec3::new(step % 3, step / 3 % 3, step / 9) - 1);
                    near = (
                        Some(cell),
                        cells
                            .filter_map(|cell| by_cell.get(&cell.to_array()))
                            .flatten()
                            .copied()
                            .collect(),
                    );
                }
                let others = near
                    .1
                    .iter()
                    .filter(|&&patch| patch != own)
                    .map(|&patch| (patch, weight(site, &patches[patch as usize], radius_m)));
                spread.links.extend(others.filter(|link| link.1 > 0.0));
                spread.links.push((
                    own,
                    weight(site, &patches[own as usize], radius_m).max(LEAST_OWN_WEIGHT),
                ));
            }
            spread.ends.push(spread.links.len() as u32);
        }
        let even: Vec<_> = patches
            .iter()
            .map(|patch| DVec3::splat(patch.area_m2.into()))
            .collect();
        for _ in 0..BALANCINGS {
            spread.count_landed(sites);
            for (texel, light) in spread.taken(even.clone()).into_iter().enumerate() {
                let own = spread.links_of(texel);
                spread.links[own]
                    .iter_mut()
                    .for_each(|link| link.1 /= light.x);
            }
        }
        spread.count_landed(sites);
        spread
    }

    fn links_of(&self, texel: usize) -> std::ops::Range<usize> {
        texel
            .checked_sub(1)
            .map_or(0, |before| self.ends[before] as usize)..self.ends[texel] as usize
    }

    fn count_landed(&mut self, sites: &[Site]) {
        self.landed_m2.fill(0.0);
        for (texel, site) in sites.iter().enumerate() {
            for &(patch, weight) in &self.links[self.links_of(texel)] {
                self.landed_m2[patch as usize] += f64::from(weight) * f64::from(site.area_m2);
            }
        }
    }

    /// The light on each texel, given the power on each patch.
    fn taken(&self, mut powers: Vec<DVec3>) -> Vec<Vec3> {
        powers
            .iter_mut()
            .zip(&self.landed_m2)
            .for_each(|(power, landed_m2)| *power /= *landed_m2);
        let light = |texel: usize| {
            self.links[self.links_of(texel)]
                .iter()
                .map(|link| powers[link.0 as usize] * f64::from(link.1))
                .sum::<DVec3>()
        };
        (0..self.ends.len())
            .map(|texel| light(texel).as_vec3())
            .collect()
    }

    /// The light on each texel from some landings.
    pub fn light(&self, landings: impl Iterator<Item = Arrival>) -> Vec<Vec3> {
        let mut powers = vec![DVec3::ZERO; self.landed_m2.len()];
        landings.for_each(|landing| {
            powers[self.patch_of_texel[landing.texel as usize] as usize] += landing.power.as_dvec3()
        });
        self.taken(powers)
    }
}

/// The patches, and the one that each texel with any area is in.
fn pooled(sites: &[Site], radius_m: f32) -> (Vec<Patch>, Vec<u32>) {
    let (mut numbers, mut patches) = (BTreeMap::new(), Vec::<Patch>::new());
    let join = |site: &Site| {
        if site.area_m2 == 0.0 {
            return 0;
        }
        let mut size_m = Vec3::splat(radius_m * PATCH_SHARES[0]);
        size_m[site.normal.abs().max_position()] = radius_m * PATCH_SHARES[1];
        let key = [
            (site.point_m / size_m).floor(),
            (site.normal * 1.45).round(),
        ]
        .map(|part| part.as_ivec3().to_array());
        let number = *numbers.entry(key).or_insert(patches.len());
        patches.resize(patches.len().max(number + 1), Patch::default());
        let patch = &mut patches[number];
        patch.area_m2 += site.area_m2;
        patch.point_m = patch
            .point_m
            .lerp(site.point_m, site.area_m2 / patch.area_m2);
        patch.normal = patch.normal.lerp(site.normal, site.area_m2 / patch.area_m2);
        number as u32
    };
    let patch_of_texel = sites.iter().map(join).collect();
    (patches, patch_of_texel)
}

fn weight(site: &Site, patch: &Patch, radius_m: f32) -> f32 {
    let offset = (patch.point_m - site.point_m) / radius_m;
    let nearness = (1.0 - offset.length_squared()).max(0.0);
    let in_plane = (1.0 - offset.dot(site.normal).abs() / PLANE_SHARE).max(0.0);
    nearness
        * nearness
        * in_plane
        * ((site.normal.dot(patch.normal) - LEAST_COSINE) / (1.0 - LEAST_COSINE)).max(0.0)
}
