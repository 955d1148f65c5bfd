//! Shades a set by tracing rays, for glass to reflect and refract.
//!
//! A reflection must look like the set that is drawn beside it. So a hit is coloured by the cel
//! shader's own formulas, though without sheen or brushwork, and edges are darkened as if inked.
//! Only what never moves is there to be seen.

use crate::bake::Lightmap;
use crate::trace::{Hit, LIFT_M, Tracer, low_discrepancy};
use glam::Vec3;
use reelwright_draw::CelSurface;
use reelwright_draw::indirect::BakedLight;
use reelwright_spec::doc::ShadingModel;
use reelwright_stage::{Illumination, Sky};
use reelwright_style::lanes::Triple;
use reelwright_style::{Look, cel};

/// The light at an edge is the mean over this many rays.
const EDGE_RAYS: u32 = 14;
/// The fraction of that mean which is replaced by ink (the outline's colour), where the edge runs
/// through the very middle of the rays.
const INK_FRACTION: f32 = 0.85;
/// Two faces of one solid have no edge between them if the cosine of their normals is above this.
const SAME_FACE_COSINE: f32 = 0.7;

/// A set and its light, as its glass sees them.
pub struct Environment<'a> {
    pub tracer: &'a Tracer,
    pub light: &'a Illumination,
    pub look: &'a Look,
    /// With no sky, a ray that hits nothing is black.
    pub sky: Option<Sky>,
    /// If the set has a lightmap: the texture that is in use, and the bake that has its charts.
    pub baked: Option<(&'a BakedLight, &'a Lightmap)>,
}

impl Environment<'_> {
    /// The first thing that a ray hits, however far off.
    pub(super) fn cast(&self, from_m: Vec3, direction: Vec3) -> Option<Hit> {
        self.tracer.first_hit(from_m, direction, f32::MAX)
    }

    /// The light that comes back along a ray, from what it hit or else from the sky.
    pub(super) fn light_along(&self, direction: Vec3, hit: Option<&Hit>) -> Vec3 {
        match (hit, self.sky) {
            (Some(hit), _) => self.shade(hit),
            (None, Some(sky)) => sky.color_toward(direction).linear(),
            (None, None) => Vec3::ZERO,
        }
    }

    /// The light from a small square of directions that has an edge in it: their mean, with ink.
    pub(super) fn light_across_edge(&self, from_m: Vec3, middle: Vec3, width_rad: f32) -> Vec3 {
        let (x_axis, y_axis) = middle.any_orthonormal_pair();
        let mut sum = Vec3::ZERO;
        let mut hits = Vec::new();
        for [x, y] in (0..EDGE_RAYS).map(low_discrepancy) {
            let offset = (x_axis * (x - 0.5) + y_axis * (y - 0.5)) * width_rad;
            let direction = (middle + offset).normalize();
            let hit = self.cast(from_m, direction);
            sum += self.light_along(direction, hit.as_ref());
            hits.extend(hit);
        }
        let mean = sum / EDGE_RAYS as f32;

        // The line belongs to the nearest face.
        let nearest = hits
            .iter()
            .min_by(|one, other| one.distance_m.total_cmp(&other.distance_m));
        let Some(nearest) = nearest.filter(|_| self.look.set_line_px > 0.0) else {
            return mean;
        };
        let ink = self
            .look
            .ink(self.tracer.surfaces[nearest.surface].color)
            .linear();

        // The parabola is 1 where that face has half of the rays, and 0 where it has none or all.
        let on_face = hits
            .iter()
            .filter(|hit| is_same_face(Some(hit), Some(nearest)));
        let fraction = on_face.count() as f32 / EDGE_RAYS as f32;
        mean.lerp(ink, 4.0 * fraction * (1.0 - fraction) * INK_FRACTION)
    }

    /// Whether the key light is a bright spot of its own. It is not in a flat style, nor when a
    /// lightmap holds its light too, as for light in flight.
    pub(super) fn shows_key(&self) -> bool {
        let is_key_baked = self.baked.is_some_and(|(shown, _)| shown.includes_direct);
        self.look.model == ShadingModel::Cel && !is_key_baked
    }

    fn shade(&self, hit: &Hit) -> Vec3 {
        let surface = &self.tracer.surfaces[hit.surface];
        let lifted_m = hit.point_m + hit.normal * LIFT_M;
        let is_shaded = self
            .tracer
            .is_shaded_from_key(lifted_m, self.light.lights.key.toward);
        let material = CelSurface {
            key_share: 1.0 - self.light.shadow_strength * f32::from(is_shaded),
            ..CelSurface::unlit(surface.color)
        };

        let emissive = if self.look.model == ShadingModel::Flat {
            1.0
        } else {
            surface.emissive
        };
        let color = material.albedo * self.light_on(hit, &material).lerp(Vec3::ONE, emissive);
        color.lerp(self.look.haze.linear(), self.look.haze_at(hit.distance_m))
    }

    /// All the light that falls on a hit.
    fn light_on(&self, hit: &Hit, material: &CelSurface) -> Vec3 {
        let lights = &self.light.lights;
        let facets = &self.tracer.facets;
        let normal = facets.smooth_normal(&facets.all[hit.facet], hit.point_m);
        let (distant, _) = cel::flat_face(lights, &self.look.cel, material, normal);

        // A lightmap takes the place of the ambient, and of the lamps that do not move.
        let solid_id = self.tracer.surfaces[hit.surface].id;
        let with_lightmap = self.baked.and_then(|(shown, lightmap)| {
            lightmap.light_at(shown, solid_id, hit, distant - lights.ambient)
        });

        // The shader's formula works on several pixels at once. Here it is given just one.
        let position_m = Triple::splat(0.0, hit.point_m);
        let normal = Triple::splat(0.0, normal);
        let from_lamps: Vec3 = (lights.practicals.iter())
            .filter(|lamp| with_lightmap.is_none() || lamp.unbaked_share > 0.0)
            .map(|lamp| lamp.color * cel::pool_level(lamp, position_m, normal))
            .sum();
        with_lightmap.unwrap_or(distant) + from_lamps
    }
}

/// Whether two rays end with no edge between them: both in the sky, or both on one smooth surface.
pub(super) fn is_same_face(one: Option<&Hit>, other: Option<&Hit>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => {
            one.surface == other.surface && one.normal.dot(other.normal) > SAME_FACE_COSINE
        }
        (None, None) => true,
        _ => false,
    }
}
