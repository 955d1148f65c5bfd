//! Draws everything that one playing of an effect shows, by handing each of its emitters to the
//! code for that kind.
//!
//! An *effect* is a list of *emitters*, each a source of particles or one shape of light (a glow, a
//! beam or a shockwave). An [`Event`] is one playing of an effect.

use crate::billboard::{Drawn, Viewer};
use crate::event::Event;
use crate::light_shape::{LightShape, draw_beam, draw_glow, draw_shockwave};
use crate::sprite::{draw_particle, spare_points_of};
use reelwright_draw::Camera;
use reelwright_spec::value::EmitterKind;

impl Event<'_> {
    /// What its particles in view want of the budget in [`Detail`](crate::Detail).
    pub fn spare_points(&self, camera: &Camera) -> usize {
        let mut points = 0;
        for (index, emitter) in self.effect.emitters.iter().enumerate() {
            if emitter.kind.has_particles() {
                for particle in self.particles(index) {
                    points += spare_points_of(&particle, emitter, camera);
                }
            }
        }
        points
    }

    /// All that the event shows at this moment. The caller must sort it by depth.
    pub fn draw(&self, viewer: &Viewer) -> Vec<Drawn> {
        let mut drawn = Vec::new();
        for (index, emitter) in self.effect.emitters.iter().enumerate() {
            if emitter.kind.has_particles() {
                for particle in self.particles(index) {
                    drawn.extend(draw_particle(&particle, emitter, viewer));
                }
            } else {
                self.draw_light_shapes(index, viewer, &mut drawn);
            }
        }
        drawn
    }

    /// Draws an emitter that makes one shape in each cycle of the effect, and no particles.
    fn draw_light_shapes(&self, emitter_index: usize, viewer: &Viewer, drawn: &mut Vec<Drawn>) {
        let emitter = &self.effect.emitters[emitter_index];
        for active in self.active_runs(emitter.start_sec, emitter.span_sec(self.effect)) {
            let shape = LightShape::new(self, emitter_index, &active);
            match emitter.kind {
                EmitterKind::Glow => drawn.extend(draw_glow(&shape, viewer)),
                EmitterKind::Beam => drawn.extend(draw_beam(&shape, self, emitter_index, viewer)),
                EmitterKind::Shockwave => drawn.extend(draw_shockwave(&shape, viewer)),
                // A kind that this version does not know was warned of when the job loaded.
                _ => {}
            }
        }
    }
}
