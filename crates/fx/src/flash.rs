//! The light that an effect, such as an explosion, casts on the set and the characters.
//!
//! The light is a *flash*: a point light ([`Practical`]) whose energy follows a curve over a span
//! of time.

use crate::event::Event;
use reelwright_draw::Practical;
use reelwright_spec::doc::Flash;

/// A flash with no curve of its own starts with this energy, and dies away.
const DEFAULT_PEAK_ENERGY: f32 = 2.0;

/// A flash's curve is clamped to this.
const MAX_ENERGY: f32 = 100.0;

impl Event<'_> {
    /// The point lights that the event adds to the scene at this moment: one, or none.
    pub fn flashes(&self) -> Vec<Practical> {
        Vec::from_iter(self.flash_light())
    }

    fn flash_light(&self) -> Option<Practical> {
        let flash = self.effect.flash.as_ref()?;
        let until_effect_ends_sec = self.effect.duration_sec - flash.start_sec;
        let span_sec = flash.duration_sec.unwrap_or(until_effect_ends_sec).max(0.0);

        // In a looping effect, a long flash overlaps the next cycle's, and the two add up.
        let full_energy: f32 = self
            .active_runs(flash.start_sec, span_sec)
            .map(|active| energy_at(flash, active.progress))
            .sum();
        let energy = full_energy * self.strength();

        (energy > 0.0).then(|| Practical {
            position_m: self.world_position_m(flash.offset_m.0, self.time_sec),
            radius_m: flash.radius_m * self.scale,
            color: flash.color.0.linear() * energy,
            // A flash is never in a lightmap.
            unbaked_share: 1.0,
        })
    }
}

/// A flash's energy when this fraction of its span has passed.
fn energy_at(flash: &Flash, progress: f32) -> f32 {
    match &flash.energy {
        Some(curve) => curve.number_at(progress).clamp(0.0, MAX_ENERGY),
        None => DEFAULT_PEAK_ENERGY * (1.0 - progress) * (1.0 - progress),
    }
}
