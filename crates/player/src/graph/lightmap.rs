//! The work of the `lightmap` and `lightInFlight` nodes.
//!
//! Each lighting preset is baked when it is first seen. During a change of lighting, two bakes are
//! mixed.
//!
//! Light in flight is transient rendering: the lights flash once, and a *slice* of the bake shows
//! only the light that arrives at one time.

use crate::lighting::preset_of;
use crate::shot_view::ShotView;
use crate::stages::{movers, write_moves};
use reelwright_draw::Texture;
use reelwright_draw::indirect::BakedLight;
use reelwright_light::{BakeInput, BakeOptions, Lightmap};
use reelwright_spec::doc::{self, Filter, Pulse};
use reelwright_stage::Selection;
use reelwright_util::{Digest, Digester, Keep};
use std::sync::Arc;

/// A lightmap is shown in this many steps, from dark to twice white, for each of the style's bands.
const STEPS_PER_BAND: f32 = 5.0;

/// What the graph asks to have baked.
#[derive(Clone, Copy)]
pub(super) struct BakeRequest {
    pub settings: doc::Lightmap,
    /// Whether the bake keeps each photon's time of arrival, because some node slices it.
    pub keeps_times: bool,
    pub slice: Option<Slice>,
}

/// One moment of a flash of the lights.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub pulse: Pulse,
    pub time_ns: f32,
}

/// Baked light on one frame.
pub(super) struct BakedLighting {
    pub light: BakedLight,
    /// Its charts say where each surface lies in the light's atlas.
    pub lightmap: Arc<Lightmap>,
}

impl BakeRequest {
    /// The baked light for the view's frame, from the cache or baked now.
    pub fn lighting(
        &self,
        view: &ShotView,
        filter: &Filter,
        selection: &Selection,
        options: &BakeOptions,
    ) -> BakedLighting {
        let under = |preset: usize| {
            let key = self.key(view, filter, preset);
            let lightmap = self.bake(view, key, selection, preset, options);
            (self.atlas(view, key, &lightmap), lightmap)
        };
        let presets = view.presets;
        let (mut atlas, lightmap) = under(presets.to);
        if presets.is_changing() {
            let (earlier_atlas, _) = under(presets.from);
            atlas = Arc::new(reelwright_light::blend_atlases(
                &earlier_atlas,
                &atlas,
                presets.weight,
            ));
        }

        let steps = if self.settings.smooth {
            0.0
        } else {
            view.look.cel.bands * STEPS_PER_BAND
        };
        let light = BakedLight {
            atlas,
            steps,
            includes_direct: self.slice.is_some(),
        };
        BakedLighting { light, lightmap }
    }

    /// The cache key of a bake. It leaves out the scene's id, so scenes on one set can share a
    /// bake.
    fn key(&self, view: &ShotView, filter: &Filter, preset: usize) -> Digest {
        let scene = view.solved.scene;
        let asked =
            serde_json::to_vec(&(filter, &self.settings)).expect("a document can be written");
        let mut key = Digester::default();
        key.value(scene.set.digest().0).value(preset as u64);
        key.list(&asked).value(self.keeps_times);
        write_moves(&movers(scene), &mut key);
        key.finish()
    }

    fn bake(
        &self,
        view: &ShotView,
        key: Digest,
        selection: &Selection,
        preset: usize,
        options: &BakeOptions,
    ) -> Arc<Lightmap> {
        view.player
            .show()
            .cache
            .get_or_make(key, Keep::AcrossScenes, || {
                view.player.count_work(|counts| counts.bakes += 1);
                let scene = view.solved.scene;
                let set = &scene.set.description;
                let at_rest = view.sampler.layout().place(&movers(scene));
                let preset = preset_of(set, preset);
                let input = BakeInput::new(
                    set,
                    &at_rest,
                    selection,
                    &preset,
                    &self.settings,
                    self.keeps_times,
                );
                Lightmap::new(&input, &self.settings, options)
            })
    }

    /// The whole of a lightmap's light, or the slice of it that is asked for.
    fn atlas(&self, view: &ShotView, lightmap_key: Digest, lightmap: &Lightmap) -> Arc<Texture> {
        let Some(Slice { pulse, time_ns }) = self.slice else {
            return lightmap.texture.clone();
        };
        let mut key = Digester::default();
        key.value(lightmap_key.0)
            .value([pulse.pulse_ns, pulse.gain, time_ns]);

        // A clock may stand still, and then every frame asks for the same slice.
        let cache = &view.player.show().cache;
        let slice = cache.get_or_make(key.finish(), Keep::UntilReplaced(lightmap_key), || {
            view.player.count_work(|counts| counts.slices += 1);
            lightmap.slice(time_ns, pulse).map(Arc::new)
        });
        Option::as_ref(&slice).unwrap_or(&lightmap.texture).clone()
    }
}
