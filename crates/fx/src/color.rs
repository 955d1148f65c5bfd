//! The colours of particles and of shapes of light, before any lighting or haze.

use reelwright_spec::doc::Emitter;
use reelwright_spec::value::EmitterKind;
use reelwright_util::{Seed, Srgba};

/// The colour and opacity of the particle or shape with this seed, when the fraction `progress` of
/// its life has passed.
pub fn emitter_color(emitter: &Emitter, seed: Seed, progress: f32) -> Srgba {
    let color = if !emitter.colors.is_empty() {
        let choice = seed.named("color").0 as usize % emitter.colors.len();
        emitter.colors[choice].0
    } else if let Some(ramp) = &emitter.color {
        ramp.color_at(progress)
    } else {
        default_color(&emitter.kind)
    };
    color.faded(emitter.opacity.number_at(progress).clamp(0.0, 1.0))
}

fn default_color(kind: &EmitterKind) -> Srgba {
    Srgba::rgb(match kind {
        EmitterKind::Smoke => 0x77717f,
        EmitterKind::Steam | EmitterKind::Snow => 0xf8fbff,
        EmitterKind::Dust => 0xd2b48c,
        EmitterKind::Debris => 0x8d8796,
        EmitterKind::Rain | EmitterKind::Bubbles => 0xbfe4ff,
        EmitterKind::Confetti => 0xf2557a,
        // Sparks, and all shapes of light, are the yellow of a flame.
        _ => 0xffc94a,
    })
}

/// Mixes a colour toward white, from 0 for none to 1 for pure white. Its alpha is kept.
pub fn whitened(color: Srgba, whiteness: f32) -> Srgba {
    color.mix(Srgba::WHITE.faded(color.alpha()), whiteness)
}
