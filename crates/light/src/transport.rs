//! The slow part of a bake: all that is found by tracing. It is kept in the store, under a digest of what went into it.

use crate::atlas::Atlas;
use crate::direct::{Found, Lookout};
use crate::options::BakeOptions;
use crate::photons;
use crate::tracer::Tracer;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use reelwright_draw::Practical;
use reelwright_draw::indirect::Chart;
use reelwright_spec::doc::{LightingPreset, Lightmap, Set};
use reelwright_stage::{Illumination, Placing, Selection, Surface};
use reelwright_util::{Digest, Digester};

pub(crate) const LIGHT_M_PER_NS: f32 = 0.299_792_47;
/// There are texels this far beyond the focus, where little of its bounce is left.
const MARGIN_M: f32 = 3.0;

/// All that decides what is traced.
pub struct Recipe {
    pub surfaces: Vec<Surface>,
    pub light: Illumination,
    /// The corners of the part of the set that is worth detail.
    pub focus_m: (Vec3, Vec3),
    /// Those of the part that has texels. The ones on its border carry on beyond it.
    pub reach_m: (Vec3, Vec3),
    pub photons: u32,
    pub bounces: u32,
    pub texel_m: f32,
    /// Whether each photon's time is kept.
    pub is_timed: bool,
}

impl Recipe {
    /// For the solids of a set that a placing has no move for. Every preset of one set gets the same charts.
    pub fn new(
        set: &Set,
        at_rest: &Placing,
        selection: &Selection,
        preset: &LightingPreset,
        settings: &Lightmap,
        is_timed: bool,
    ) -> Recipe {
        let focus_m = reelwright_stage::focus_m(set, at_rest);
        let lamps = set
            .lighting
            .iter()
            .flat_map(|preset| Illumination::of(preset, at_rest).lights.practicals);
        let lit_m = lamps.map(|lamp| {
            (
                lamp.position_m - lamp.radius_m,
                lamp.position_m + lamp.radius_m,
            )
        });
        Recipe {
            surfaces: reelwright_stage::still_surfaces(set, at_rest, selection),
            light: Illumination::of(preset, at_rest),
            focus_m,
            reach_m: lit_m.fold((focus_m.0 - MARGIN_M, focus_m.1 + MARGIN_M), |a, b| {
                (a.0.min(b.0), a.1.max(b.1))
            }),
            photons: settings.photons,
            bounces: settings.bounces,
            texel_m: settings.texel_m,
            is_timed,
        }
    }

    pub(crate) fn lamps(&self) -> impl Iterator<Item = &Practical> {
        self.light
            .lights
            .practicals
            .iter()
            .filter(|lamp| lamp.unbaked_share == 0.0)
    }

    pub fn digest(&self) -> Digest {
        let Recipe {
            surfaces,
            light,
            focus_m,
            reach_m,
            photons,
            bounces,
            texel_m,
            is_timed,
        } = self;
        let mut sum = Digester::default();
        sum.value([*photons, *bounces, (*is_timed).into()])
            .value(*texel_m)
            .value([focus_m.0, focus_m.1, reach_m.0, reach_m.1]);
        sum.value(light.lights.key)
            .value(light.shadow_strength)
            .list(&self.lamps().copied().collect::<Vec<_>>());
        for Surface {
            id: _,
            mesh,
            world_from_mesh,
            convex,
            closed,
            color,
            emissive,
            blocks_key,
            blocks_lamps,
        } in surfaces
        {
            sum.value(mesh.digest().0)
                .value(world_from_mesh.to_cols_array())
                .value(color.0)
                .value(*emissive);
            sum.value([*convex, *closed, *blocks_key, *blocks_lamps]);
        }
        sum.finish()
    }
}

/// The piece of a surface that a texel stands for.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Site {
    pub point_m: Vec3,
    pub normal: Vec3,
    /// As much of it as is on a face, and is not inside another solid.
    pub area_m2: f32,
    /// 1 in the open, and less in a hollow.
    pub openness: f32,
    pub surface: u32,
    /// The texel whose light it shows: itself, if it has any area.
    pub stand_in: u32,
}

/// Light that comes to a texel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Arrival {
    pub texel: u32,
    pub time_ns: f32,
    /// The light times the area that it falls on.
    pub power: Vec3,
}

pub(crate) struct Transport {
    pub charts: Vec<Chart>,
    pub sites: Vec<Site>,
    pub from_key: Vec<Arrival>,
    pub from_lamps: Vec<Arrival>,
    /// In the order of their times.
    pub bounced: Vec<Arrival>,
}

impl Transport {
    pub fn of(recipe: &Recipe, options: &BakeOptions) -> Transport {
        let key = recipe.digest();
        options
            .store
            .and_then(|store| Transport::from_bytes(&store.load(key)?))
            .unwrap_or_else(|| {
                let traced = Transport::trace(recipe, options);
                options
                    .store
                    .inspect(|store| store.save(key, &traced.to_bytes()));
                traced
            })
    }

    fn trace(recipe: &Recipe, options: &BakeOptions) -> Transport {
        let tracer = Tracer::new(recipe.surfaces.clone());
        let atlas = Atlas::new(&tracer, recipe.reach_m, recipe.texel_m);
        let (lookout, mut all) = (Lookout::new(recipe, &tracer, &atlas), Found::default());
        for found in options.share(atlas.charts.len(), |chart| lookout.chart(chart)) {
            all.sites.extend(found.sites);
            all.from_key.extend(found.from_key);
            all.from_lamps.extend(found.from_lamps);
        }
        let Found {
            sites,
            from_key,
            from_lamps,
        } = all;
        let bounced = photons::fly(
            recipe,
            (&tracer, &atlas, &sites),
            from_key.iter().chain(&from_lamps),
            options,
        );
        Transport {
            charts: atlas.charts,
            sites,
            from_key,
            from_lamps,
            bounced,
        }
    }

    /// Each list, after its length in bytes.
    fn to_bytes(&self) -> Vec<u8> {
        use bytemuck::cast_slice;
        let Transport {
            charts,
            sites,
            from_key,
            from_lamps,
            bounced,
        } = self;
        let (lists, mut bytes): ([&[u8]; 5], _) = (
            [
                cast_slice(charts),
                cast_slice(sites),
                cast_slice(from_key),
                cast_slice(from_lamps),
                cast_slice(bounced),
            ],
            Vec::new(),
        );
        for list in lists {
            bytes.extend((list.len() as u64).to_le_bytes());
            bytes.extend_from_slice(list);
        }
        bytes
    }

    fn from_bytes(mut bytes: &[u8]) -> Option<Transport> {
        fn list<T: Pod>(bytes: &mut &[u8]) -> Option<Vec<T>> {
            let length = u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?);
            bytes
                .split_off(..usize::try_from(length).ok()?)
                .map(bytemuck::pod_collect_to_vec)
        }
        let bytes = &mut bytes;
        Some(Transport {
            charts: list(bytes)?,
            sites: list(bytes)?,
            from_key: list(bytes)?,
            from_lamps: list(bytes)?,
            bounced: list(bytes)?,
        })
    }
}
