//! The `glass` node.
//!
//! Glass shows the set as it stands still. What a piece sees round it is ray-traced once, and only
//! the look-up into that picture follows the camera.

use crate::lighting::{PresetBlend, preset_of};
use crate::player::Player;
use crate::sorting::Translucent;
use crate::stages::write_moves;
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

/// The texels across a quarter turn of a piece's surroundings. A pane blurs more than a ball does.
const BALL_SIDE_TEXELS: f32 = 256.0;
const PANE_SIDE_TEXELS: f32 = 64.0;
const LEAST_SIDE_TEXELS: f32 = 12.0;
/// In a set with more pieces than this, they share the memory that this many would take.
const FULL_SIZE_PIECES: f32 = 3.0;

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
    /// Covers the set and its movers.
    geometry_key: Digest,
    /// Held here so that the pieces share it, even if the cache is turned off.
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
        let mut key = Digester::default();
        key.value(set.digest().0);
        write_moves(&movers, &mut key);
        StillSet {
            player,
            set,
            movers,
            light,
            geometry_key: key.finish(),
            traceable: OnceCell::new(),
        }
    }

    /// Draws the pieces that the camera may see.
    pub fn draw_glass(&self, pieces: &[GlassSolid], camera: &Camera) -> Vec<Translucent> {
        let mut drawn = Vec::new();
        for piece in pieces {
            if camera.may_show(&piece.mesh, piece.world_from_mesh, 0.0) {
                let items = self.items_of(piece, camera).to_vec();
                drawn.push(Translucent::shaped_like(
                    &piece.mesh,
                    piece.world_from_mesh,
                    items,
                ));
            }
        }
        drawn
    }

    fn items_of(&self, piece: &GlassSolid, camera: &Camera) -> Arc<Vec<Item>> {
        let show = self.player.show();
        let mut key = self.player.styled_key();
        key.value(self.geometry_key.0).value(piece.id.0);
        let piece_key = key.finish();

        let probe_m = glass::probe_m(piece, camera.position_m);
        let mut key = Digester::default();
        key.value(piece_key.0).value(probe_m);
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
        let keep = if piece.may_move || is_light_changing {
            Keep::UntilReplaced(piece_key)
        } else {
            Keep::AcrossScenes
        };
        let surroundings = show
            .cache
            .get_or_make(surroundings_key, keep, || self.trace(piece, probe_m));

        let mut key = Digester::default();
        key.value(surroundings_key.0)
            .value(piece.world_from_mesh.to_cols_array())
            .value(piece.tint.0);
        key.value(camera.position_m).value(camera.focal_px);
        show.cache
            .get_or_make(key.finish(), Keep::UntilReplaced(piece_key), || {
                glass::draw(piece, &surroundings, camera, &show.look)
            })
    }

    fn trace(&self, piece: &GlassSolid, probe_m: Vec3) -> ReflectionProbe {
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
                .backdrop
                .as_ref()
                .map(|backdrop| Sky::of(backdrop, look)),
        };

        let piece_count = set
            .elements
            .iter()
            .filter(|element| element.glass.is_some())
            .count();
        let full_side_texels = if piece.is_ball {
            BALL_SIDE_TEXELS
        } else {
            PANE_SIDE_TEXELS
        };
        let side_texels =
            full_side_texels * (FULL_SIZE_PIECES / piece_count as f32).min(1.0).sqrt();
        ReflectionProbe::new(
            &environment,
            probe_m,
            side_texels.max(LEAST_SIDE_TEXELS) as usize,
            piece.glass.roughness,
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
