//! The `glass` node. What each piece sees round it is traced once; only its texture follows the camera.

use crate::Player;
use crate::cache::Cache;
use crate::compose::{Presets, blended};
use crate::sorting::Veil;
use glam::{Affine3A, Vec3};
use reelwright_draw::indirect::Baked;
use reelwright_draw::{Camera, Item, ItemId};
use reelwright_light::glass::{self, Room, Surroundings};
use reelwright_light::{Lightmap, Tracer};
use reelwright_spec::doc::{LightingPreset, Set};
use reelwright_stage::{Glazing, Illumination, Moves, Placing, Selection, Sky, still_surfaces};
use reelwright_util::{Digest, Srgba};
use std::sync::OnceLock;

/// The texels across a quarter turn of a ball's surroundings, and of a pane's. They fall to the last when a set has more
/// than a few pieces, which bounds the memory.
const SIDES: [f32; 3] = [256.0, 64.0, 12.0];
const FEW: f32 = 3.0;

/// All that decides a piece's items: which it is, where and in what tint, the eye and its lens, and the light.
type Sight = (ItemId, Affine3A, Srgba, Vec3, f32, LightKey);
/// The presets, and the digest of any lightmap.
type LightKey = (Presets, Option<Digest>);

/// The light that the set is in.
#[derive(Clone, Copy)]
pub struct Lit<'a> {
    pub presets: Presets,
    pub baked: Option<(&'a Baked, &'a Lightmap)>,
}

pub struct Glazier {
    movers: Moves,
    pieces: usize,
    still: OnceLock<(Placing, Tracer)>,
    surroundings: Cache<(ItemId, Vec3, LightKey), Surroundings>,
    drawn: Cache<Sight, Vec<Item>>,
}

impl Glazier {
    /// Glass does not show the `movers`.
    pub fn new(set: &Set, movers: Moves) -> Glazier {
        let pieces = set
            .elements
            .iter()
            .filter(|element| element.glass.is_some())
            .count();
        // A pane has two sides.
        Glazier {
            movers,
            pieces,
            still: OnceLock::new(),
            surroundings: Cache::new(2 * pieces),
            drawn: Cache::new(pieces),
        }
    }

    pub fn draw(
        &self,
        player: &Player,
        set: &Set,
        glazings: &[Glazing],
        camera: &Camera,
        lit: Lit,
    ) -> Vec<Veil> {
        let light = (
            lit.presets,
            lit.baked.map(|(baked, _)| baked.atlas.digest()),
        );
        let may_show =
            |glazing: &&Glazing| camera.may_show(&glazing.mesh, glazing.world_from_mesh, 0.0);
        let veil = |glazing: &Glazing| {
            let sight = (
                glazing.id,
                glazing.world_from_mesh,
                glazing.tint,
                camera.position_m,
                camera.focal_px,
                light,
            );
            let items = self.drawn.get(sight, || {
                let probe_m = glass::probe_m(glazing, camera.position_m);
                let around = self.surroundings.get((glazing.id, probe_m, light), || {
                    self.trace(player, set, glazing, probe_m, lit)
                });
                glass::draw(glazing, &around, camera, &player.look)
            });
            Veil::in_place_of(&glazing.mesh, glazing.world_from_mesh, items.to_vec())
        };
        glazings.iter().filter(may_show).map(veil).collect()
    }

    fn trace(
        &self,
        player: &Player,
        set: &Set,
        glazing: &Glazing,
        probe_m: Vec3,
        Lit { presets, baked }: Lit,
    ) -> Surroundings {
        player.count_static_work("surroundings");
        let (at_rest, tracer) = self.still.get_or_init(|| {
            let at_rest = player.layout(&set.id).place(&self.movers);
            let tracer = Tracer::new(still_surfaces(set, &at_rest, &Selection::default()));
            (at_rest, tracer)
        });
        let light = &blended(presets, |preset| {
            Illumination::of(
                set.lighting
                    .get(preset)
                    .unwrap_or(&LightingPreset::default()),
                at_rest,
            )
        });
        let room = Room {
            tracer,
            light,
            baked,
            look: &player.look,
            sky: set
                .backdrop
                .as_ref()
                .map(|backdrop| Sky::of(backdrop, &player.look)),
        };
        let side =
            SIDES[usize::from(!glazing.is_ball)] * (FEW / self.pieces as f32).min(1.0).sqrt();
        Surroundings::new(
            &room,
            probe_m,
            side.max(SIDES[2]) as usize,
            glazing.glass.roughness,
        )
    }
}
