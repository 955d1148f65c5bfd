//! The `lightmap` and `lightInFlight` nodes' work: one bake for each preset, made when it is first seen.

use crate::cache::Cache;
use crate::compose::Take;
use reelwright_draw::Texture;
use reelwright_draw::indirect::Baked;
use reelwright_light::{Lightmap, Recipe};
use reelwright_spec::doc::{self, LightingPreset, Pulse, Set};
use reelwright_stage::Selection;
use reelwright_util::Digester;
use std::sync::{Arc, OnceLock};

/// A lightmap has this many steps, from dark to twice white, for each of the style's bands.
const STEPS_PER_BAND: f32 = 5.0;

pub(super) struct Bakes {
    settings: doc::Lightmap,
    selection: Selection,
    is_timed: bool,
    by_preset: Vec<OnceLock<Arc<Lightmap>>>,
}

/// The last few slices, by preset and time, for a clock that stands still.
pub(super) struct Slices(Pulse, Cache<(usize, f32), Option<Arc<Texture>>>);

impl Slices {
    pub fn new(pulse: Pulse) -> Slices {
        Slices(pulse, Cache::new(2))
    }
}

impl Bakes {
    pub fn new(set: &Set, settings: doc::Lightmap, selection: Selection, is_timed: bool) -> Bakes {
        Bakes {
            settings,
            selection,
            is_timed,
            by_preset: vec![OnceLock::new(); set.lighting.len().max(1)],
        }
    }

    fn under(&self, preset: usize, take: &Take) -> &Arc<Lightmap> {
        self.by_preset[preset].get_or_init(|| {
            let (player, set, default) = (
                take.playing.player,
                take.playing.set,
                LightingPreset::default(),
            );
            let at_rest = player
                .layout(&set.id)
                .place(&player.movers(take.playing.scene));
            let recipe = Recipe::new(
                set,
                &at_rest,
                &self.selection,
                set.lighting.get(preset).unwrap_or(&default),
                &self.settings,
                self.is_timed,
            );
            // Scenes that return to a set share its bake.
            let (
                doc::Lightmap {
                    radius_m,
                    cavity,
                    exposure,
                    smooth,
                    ..
                },
                mut key,
            ) = (self.settings, Digester::default());
            key.value(recipe.digest().0)
                .value(recipe.light.lights.ambient)
                .value([radius_m, cavity, exposure])
                .value(smooth);
            key.list(
                &recipe
                    .surfaces
                    .iter()
                    .map(|surface| surface.id.0)
                    .collect::<Vec<_>>(),
            );
            player.lightmaps.get(key.finish(), || {
                player.count_static_work("bake");
                Lightmap::new(&recipe, &self.settings, take.workshop)
            })
        })
    }

    pub fn at(&self, take: &Take, flight: Option<&(Arc<Slices>, f32)>) -> (Baked, Arc<Lightmap>) {
        let texture = |preset: usize| {
            let whole = self.under(preset, take);
            let slice = flight.map(|(slices, time_ns)| {
                slices.1.get((preset, *time_ns), || {
                    take.playing.player.count_static_work("slice");
                    whole.slice(*time_ns, slices.0).map(Arc::new)
                })
            });
            slice
                .and_then(|slice| (*slice).clone())
                .unwrap_or_else(|| whole.texture.clone())
        };
        let ([from, to], share) = take.presets;
        let atlas = if from == to {
            texture(to)
        } else {
            Arc::new(reelwright_light::mixed(&texture(from), &texture(to), share))
        };
        let steps = if self.settings.smooth {
            0.0
        } else {
            take.look.cel.bands * STEPS_PER_BAND
        };
        (
            Baked {
                atlas,
                steps,
                is_whole: flight.is_some(),
            },
            self.under(to, take).clone(),
        )
    }
}
