//! The inputs of a *bake*, which traces a set's light into a lightmap, and their digest, under
//! which the result is cached.
//!
//! A box is given as its minimum and maximum corners, in the world.

use glam::Vec3;
use reelwright_draw::Practical;
use reelwright_spec::doc::{self, LightingPreset, Set};
use reelwright_stage::{Aabb, Illumination, Placing, Selection, Surface, focus_m, static_surfaces};
use reelwright_util::{Digest, Digester};

/// There are texels for this far beyond the focus, where little of the light it bounces is left.
const MARGIN_M: f32 = 3.0;

/// A set's solids, the light on them, and how finely it is traced.
pub struct BakeInput {
    pub surfaces: Vec<Surface>,
    pub light: Illumination,
    /// The box round the part of the set that is worth detail. The ground may run far beyond it.
    pub focus_m: (Vec3, Vec3),
    /// The box round the part of the set that has texels. Points beyond it use the border's texels.
    pub reach_m: (Vec3, Vec3),
    /// How many photons are followed, and how many times each is reflected.
    pub photons: u32,
    pub bounces: u32,
    /// The size of a texel, unless there would then be too many.
    pub texel_m: f32,
    /// Whether each photon's time of arrival is kept, so that the light can be shown in flight.
    pub is_timed: bool,
}

impl BakeInput {
    /// The input for the selected elements (objects) of a set. Elements that `at_rest` was given a
    /// move for are left out, since they may move.
    pub fn new(
        set: &Set,
        at_rest: &Placing,
        selection: &Selection,
        preset: &LightingPreset,
        settings: &doc::Lightmap,
        is_timed: bool,
    ) -> BakeInput {
        let focus_m = focus_m(set, at_rest);
        BakeInput {
            surfaces: static_surfaces(set, at_rest, selection),
            light: Illumination::of(preset, at_rest),
            focus_m,
            reach_m: reach_m(set, at_rest, focus_m),
            photons: settings.photons,
            bounces: settings.bounces,
            texel_m: settings.texel_m,
            is_timed,
        }
    }

    /// The lamps whose light is baked. Those that move are left to the shader.
    pub(super) fn lamps(&self) -> impl Iterator<Item = &Practical> {
        self.light
            .lights
            .practicals
            .iter()
            .filter(|lamp| lamp.unbaked_share == 0.0)
    }

    /// A digest of all that tracing reads. That leaves out the surfaces' ids, and the ambient, fill
    /// and rim lights.
    pub fn digest(&self) -> Digest {
        // Every field is named, so that a new one cannot be forgotten.
        let BakeInput {
            surfaces,
            light,
            focus_m,
            reach_m,
            photons,
            bounces,
            texel_m,
            is_timed,
        } = self;
        let lamps: Vec<_> = self.lamps().copied().collect();

        let mut digester = Digester::default();
        digester
            .value([*photons, *bounces, u32::from(*is_timed)])
            .value(*texel_m)
            .value([focus_m.0, focus_m.1, reach_m.0, reach_m.1])
            .value(light.lights.key)
            .value(light.shadow_strength)
            .list(&lamps);
        for surface in surfaces {
            write_digest(surface, &mut digester);
        }
        digester.finish()
    }
}

/// The box round the focus and its margin, and round the light of every lamp of every preset. So
/// all the presets of a set get the same texels, and their lightmaps can be blended.
fn reach_m(set: &Set, at_rest: &Placing, (min_m, max_m): (Vec3, Vec3)) -> (Vec3, Vec3) {
    let mut reach = Aabb::from_min_max((min_m - MARGIN_M, max_m + MARGIN_M));
    for preset in &set.lighting {
        for lamp in Illumination::of(preset, at_rest).lights.practicals {
            let lit_m = (
                lamp.position_m - lamp.radius_m,
                lamp.position_m + lamp.radius_m,
            );
            reach = reach.union(Aabb::from_min_max(lit_m));
        }
    }
    reach.min_max_m()
}

fn write_digest(surface: &Surface, digester: &mut Digester) {
    let Surface {
        id: _,
        mesh,
        world_from_mesh,
        convex,
        closed,
        color,
        emissive,
        blocks_key,
        blocks_lamps,
    } = surface;
    digester
        .value(mesh.digest().0)
        .value(world_from_mesh.to_cols_array())
        .value(color.0)
        .value(*emissive)
        .value([*convex, *closed, *blocks_key, *blocks_lamps]);
}
