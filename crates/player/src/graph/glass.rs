//! The `glass` node of a pass graph, which draws glass with environment maps.
//!
//! The surroundings of each glass solid are ray-traced once into a reflection probe, with the set's
//! moving elements left out. Only the look-up into that map follows the camera.

use crate::lighting::{PresetBlend, preset_of};
use crate::player::Player;
use crate::sorting::Translucent;
use crate::stages::pose_key;
use glam::Vec3;
use reelwright_draw::indirect::BakedLight;
use reelwright_draw::{Camera, Item};
use reelwright_light::glass::{self, Environment, ReflectionProbe};
use reelwright_light::{Lightmap, Tracer};
use reelwright_motion::scene::Set;
use reelwright_stage::{GlassSolid, Illumination, Moves, Placing, Selection, Sky, static_surfaces};
use reelwright_util::{Digest, Digester, HeapBytes, Keep};
use std::cell::OnceCell;
use std::sync::Arc;

/// The environment map's texels across 90°. A pane blurs more than a ball does, and needs fewer.
const BALL_SIDE_TEXELS: f32 = 256.0;
const PANE_SIDE_TEXELS: f32 = 64.0;
const MIN_SIDE_TEXELS: f32 = 12.0;
/// In a set with more glass solids than this, the maps shrink to share the memory of this many.
const FULL_SIZE_SOLIDS: f32 = 3.0;
/// Replacing a value searches the whole cache, which is too slow to do for more solids than this.
const MAX_REPLACED_SOLIDS: usize = 256;

/// The light that the set is in.
#[derive(Clone, Copy)]
pub(crate) struct GlassLight<'a> {
    pub presets: PresetBlend,
    pub baked: Option<(&'a BakedLight, &'a Lightmap)>,
}

/// A set without the elements that move, as glass sees it on one frame.
pub(crate) struct StillSet<'a> {
    player: &'a Player,
    set: &'a Set,
    movers: Moves,
    light: GlassLight<'a>,
    /// How many of the set's elements are glass.
    glass_count: usize,
    /// A digest of the set and of which elements move.
    geometry_key: Digest,
    /// Held here so that the solids share one tracer, even if the cache is turned off.
    traceable: OnceCell<Arc<Traceable>>,
}

struct Traceable {
    at_rest: Placing,
    tracer: Tracer,
}

impl HeapBytes for Traceable {
    fn heap_bytes(&self) -> usize {
        self.at_rest.heap_bytes() + self.tracer.heap_bytes()
    }
}

impl<'a> StillSet<'a> {
    pub fn new(
        player: &'a Player,
        set: &'a Set,
        movers: Moves,
        light: GlassLight<'a>,
    ) -> StillSet<'a> {
        let elements = set.description.elements.iter();
        StillSet {
            glass_count: elements.filter(|element| element.glass.is_some()).count(),
            geometry_key: pose_key(set, &movers),
            player,
            set,
            movers,
            light,
            traceable: OnceCell::new(),
        }
    }

    /// Draws the glass solids that the camera may see.
    pub fn draw_glass(&self, solids: &[GlassSolid], camera: &Camera) -> Vec<Translucent> {
        let mut drawn = Vec::new();
        for solid in solids {
            if camera.may_show(&solid.mesh, solid.world_from_mesh, 0.0) {
                let items = self.items_of(solid, camera).to_vec();
                drawn.push(Translucent::shaped_like(
                    &solid.mesh,
                    solid.world_from_mesh,
                    items,
                ));
            }
        }
        drawn
    }

    /// The draw items of one solid. Its environment map and its items are cached separately.
    fn items_of(&self, solid: &GlassSolid, camera: &Camera) -> Arc<Vec<Item>> {
        let show = self.player.show();
        let mut key = self.player.styled_key();
        key.value(self.geometry_key.0).value(solid.id.0);
        let solid_key = key.finish();

        let probe_m = glass::probe_m(solid, camera.position_m);
        let mut key = Digester::default();
        key.value(solid_key.0).value(probe_m);
        self.light.presets.write_digest(&mut key);
        key.list(
            self.light
                .baked
                .map(|(baked, _)| baked.atlas.digest().0)
                .as_slice(),
        );
        let surroundings_key = key.finish();

        // Surroundings that the next frame cannot use again must not pile up.
        let is_light_changing = self.light.presets.is_changing()
            || self
                .light
                .baked
                .is_some_and(|(baked, _)| baked.includes_direct);
        // Those that last are traced on every thread, since the other frames are waiting for them.
        let (keep, threads) = if solid.may_move || is_light_changing {
            (self.keep_while_current(solid_key), 1)
        } else {
            (Keep::AcrossScenes, show.threads)
        };
        let surroundings = show.cache.get_or_make(surroundings_key, keep, || {
            self.trace(solid, probe_m, threads)
        });

        let mut key = Digester::default();
        key.value(surroundings_key.0)
            .value(solid.world_from_mesh.to_cols_array())
            .value(solid.mesh.digest().0)
            .value(solid.tint.0);
        key.value(camera.position_m).value(camera.focal_px);
        show.cache
            .get_or_make(key.finish(), self.keep_while_current(solid_key), || {
                glass::draw(solid, &surroundings, camera, &show.look)
            })
    }

    /// How to keep what may differ for a solid on the next frame.
    fn keep_while_current(&self, solid_key: Digest) -> Keep {
        if self.glass_count <= MAX_REPLACED_SOLIDS {
            Keep::UntilReplaced(solid_key)
        } else {
            Keep::NextFrame
        }
    }

    /// Ray-traces the environment map of a solid, as seen from `probe_m`.
    fn trace(&self, solid: &GlassSolid, probe_m: Vec3, threads: usize) -> ReflectionProbe {
        self.player.count_work(|counts| counts.surroundings += 1);
        let look = &self.player.show().look;
        let set = &self.set.description;
        let Traceable { at_rest, tracer } = &**self.traceable.get_or_init(|| self.make_traceable());
        let environment = Environment {
            tracer,
            light: &self
                .light
                .presets
                .illumination(|preset| Illumination::of(&preset_of(set, preset), at_rest)),
            baked: self.light.baked,
            look,
            sky: set
                .backdrop_under(self.light.presets.stronger())
                .map(|backdrop| Sky::of(backdrop, look)),
        };

        let full_side_texels = if solid.is_ball {
            BALL_SIDE_TEXELS
        } else {
            PANE_SIDE_TEXELS
        };
        let side_texels =
            full_side_texels * (FULL_SIZE_SOLIDS / self.glass_count as f32).min(1.0).sqrt();
        ReflectionProbe::new(
            &environment,
            probe_m,
            side_texels.max(MIN_SIDE_TEXELS) as usize,
            solid.glass.roughness,
            threads,
        )
    }

    fn make_traceable(&self) -> Arc<Traceable> {
        let cache = &self.player.show().cache;
        cache.get_or_make(self.geometry_key, Keep::Cutaway, || {
            let at_rest = self.set.layout(cache).place(&self.movers);
            let surfaces = static_surfaces(&self.set.description, &at_rest, &Selection::default());
            Traceable {
                at_rest,
                tracer: Tracer::new(surfaces),
            }
        })
    }
}
