//! Which of a set's lighting presets light a frame.

use glam::Vec3;
use reelwright_motion::Scene;
use reelwright_spec::doc::{self, LightingPreset};
use reelwright_stage::Illumination;
use reelwright_style::Look;
use reelwright_util::Digester;
use std::borrow::Cow;

/// Two presets, by their indices in the set. Outside a change of lighting they are the same one.
#[derive(Clone, Copy)]
pub(crate) struct PresetBlend {
    pub from: usize,
    pub to: usize,
    /// The blend weight: 0 is all `from`, and 1 is all `to`.
    pub weight: f32,
}

impl PresetBlend {
    pub fn only(preset: usize) -> PresetBlend {
        PresetBlend {
            from: preset,
            to: preset,
            weight: 1.0,
        }
    }

    /// A scene with no lighting keys uses its set's first preset.
    pub fn at(scene: &Scene, frame: u32) -> PresetBlend {
        match scene.lighting.at(frame) {
            None => PresetBlend::only(0),
            Some(blend) if blend.weight <= 0.0 => PresetBlend::only(*blend.from),
            Some(blend) if blend.weight >= 1.0 => PresetBlend::only(*blend.to),
            Some(blend) => PresetBlend {
                from: *blend.from,
                to: *blend.to,
                weight: blend.weight,
            },
        }
    }

    /// The preset that has the greater share.
    pub fn stronger(self) -> usize {
        if self.weight < 0.5 {
            self.from
        } else {
            self.to
        }
    }

    pub fn is_changing(self) -> bool {
        self.from != self.to
    }

    /// Mixes the light that `light_of` gives for each preset.
    pub fn illumination(self, light_of: impl Fn(usize) -> Illumination) -> Illumination {
        if self.is_changing() {
            light_of(self.from).blended(&light_of(self.to), self.weight)
        } else {
            light_of(self.to)
        }
    }

    /// The unit vector to a set's key light, if that casts shadows in a style.
    pub fn toward_shadowing_key(self, set: &doc::Set, look: &Look) -> Option<Vec3> {
        self.illumination(|preset| Illumination::without_lamps(&preset_of(set, preset)))
            .toward_shadowing_key(look)
    }

    pub fn write_digest(self, key: &mut Digester) {
        key.value([self.from as u64, self.to as u64])
            .value(self.weight);
    }
}

/// A set that has no presets is lit by the default one.
pub(crate) fn preset_of(set: &doc::Set, index: usize) -> Cow<'_, LightingPreset> {
    set.lighting
        .get(index)
        .map_or_else(|| Cow::Owned(LightingPreset::default()), Cow::Borrowed)
}
