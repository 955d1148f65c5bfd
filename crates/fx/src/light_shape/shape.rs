//! What a glow, a beam and a shockwave have in common: a place, a size and a colour, all of which
//! follow their emitter's curves over the time that the emitter is active, its *span*.

use crate::color::emitter_color;
use crate::event::{ActiveRun, Event};
use glam::Vec3;
use reelwright_draw::ItemId;
use reelwright_util::Srgba;

/// One shape of light at one moment, in world space.
pub struct LightShape {
    pub id: ItemId,
    /// The centre of a glow or a shockwave, or the start of a beam.
    pub origin_m: Vec3,
    /// The unit vector along which a beam points, or round which a shockwave spreads.
    pub axis: Vec3,
    pub radius_m: f32,
    pub color: Srgba,
    /// The fraction of the emitter's span that has passed.
    pub progress: f32,
}

impl LightShape {
    /// The shape that one run of an emitter shows at the event's present time.
    pub fn new(event: &Event, emitter_index: usize, active: &ActiveRun) -> LightShape {
        let emitter = &event.effect.emitters[emitter_index];
        let seed = event.run_seed(emitter_index, active.run);
        let progress = active.progress;
        let size_m = emitter.size_m.number_at(progress) * event.size_factor(emitter, seed);

        LightShape {
            id: event.run_id(emitter_index, active.run),
            origin_m: event.world_position_m(emitter.offset_m.0, event.time_sec),
            axis: event.turn * emitter.direction_m.0.normalize_or(Vec3::Y),
            radius_m: size_m / 2.0,
            color: emitter_color(emitter, seed, progress).faded(event.strength()),
            progress,
        }
    }
}
