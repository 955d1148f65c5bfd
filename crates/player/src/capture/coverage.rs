//! Estimates how much of a set the cameras of a capture miss.
//!
//! Rays go out in all directions from places all over the site. The points that they hit are a
//! sample of what someone there could see, and each is tested against the capture's cameras.
//!
//! A *capture* is a group of renders from which a Gaussian splat scan can be fitted. Its *site* is
//! the part of the set that the cameras surround.

use super::site::{Rig, Site};
use glam::Vec3;
use reelwright_draw::Camera;
use reelwright_spec::doc::Set;
use reelwright_splat::PinholeCamera;
use reelwright_stage::surface_names;
use reelwright_util::SizePx;
use reelwright_util::math::sphere_point;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const SAMPLE_PLACES: usize = 61;
const RAYS_PER_PLACE: usize = 400;
/// Only what is within this many times the site's radius counts as a part of it.
const SITE_REACH_RADII: f32 = 1.2;
/// Two rays that end this close together have met the same surface.
const SAME_SURFACE_M: f32 = 0.005;

/// What no camera sees, of all that someone at the site could.
pub struct Unseen {
    /// The fraction of the sampled points that no camera sees, in 0..1.
    pub share: f32,
    /// The name of each thing and the fraction of it that is unseen, from the one that is missed
    /// most.
    pub things: Vec<(String, f32)>,
}

#[derive(Clone, Copy, Default)]
struct Samples {
    unseen: u32,
    all: u32,
}

impl Samples {
    fn add(&mut self, is_seen: bool) {
        self.unseen += u32::from(!is_seen);
        self.all += 1;
    }

    fn unseen_fraction(self) -> f32 {
        self.unseen as f32 / self.all.max(1) as f32
    }
}

/// Samples the site's surfaces, and counts the points that none of `cameras` sees.
pub(super) fn unseen(set: &Set, site: &Site, cameras: &[Camera]) -> Unseen {
    let eyes: Vec<_> = cameras.iter().map(PinholeCamera::of).collect();
    let names = surface_names(set, &site.placing);
    let mut total = Samples::default();
    let mut by_name = BTreeMap::<&String, Samples>::new();
    for place in site.cameras(Rig::Sphere, SAMPLE_PLACES, SizePx::new(1, 1)) {
        for ray in 0..RAYS_PER_PLACE {
            let hit = site.tracer.first_hit(
                place.position_m,
                sphere_point(ray, RAYS_PER_PLACE),
                f32::MAX,
            );
            let Some(hit) = hit.filter(|hit| {
                hit.point_m.distance(site.middle_m) < site.radius_m() * SITE_REACH_RADII
            }) else {
                continue;
            };
            let is_seen = eyes.iter().any(|eye| sees(eye, hit.point_m, site));
            total.add(is_seen);
            by_name
                .entry(&names[&site.tracer.surfaces[hit.surface].id])
                .or_default()
                .add(is_seen);
        }
    }

    let mut missed: Vec<_> = by_name
        .into_iter()
        .filter(|(_, samples)| samples.unseen > 0)
        .collect();
    missed.sort_by_key(|(_, samples)| Reverse(samples.unseen));
    Unseen {
        share: total.unseen_fraction(),
        things: missed
            .into_iter()
            .map(|(name, samples)| (name.clone(), samples.unseen_fraction()))
            .collect(),
    }
}

/// Whether a point on a surface is in a camera's picture, with nothing in front of it.
fn sees(eye: &PinholeCamera, point_m: Vec3, site: &Site) -> bool {
    if eye.project(point_m).is_none() {
        return false;
    }
    let (direction, distance_m) = (point_m - eye.position).normalize_and_length();
    let hit = site
        .tracer
        .first_hit(eye.position, direction, distance_m + SAME_SURFACE_M);
    hit.is_some_and(|hit| hit.distance_m > distance_m - SAME_SURFACE_M)
}
