//! Places and times a scene's effects. The `fx` crate turns each into particles and light.

use super::sampler::Sampler;
use crate::scene::{Attachment, EffectEvent};
use glam::{Quat, Vec3};
use reelwright_fx::Event;
use reelwright_stage::PlacedElement;

impl Sampler<'_> {
    /// Calls `convert` on each effect that has started by `frame` and is not hidden.
    ///
    /// An [`Event`] borrows the function that gives its position, so it cannot be returned.
    pub fn map_effects<T>(&self, frame: u32, mut convert: impl FnMut(&Event) -> T) -> Vec<T> {
        let scene = self.scene;
        let rate = scene.settings.rate;
        let frame = scene.effects_frame(frame);

        let mut converted = Vec::new();
        for event in &scene.effects {
            if frame < event.start_frame {
                continue;
            }
            let parent = self.parent_of(event, frame).unwrap_or_default();
            if parent.hidden {
                continue;
            }

            let anchor_m = match event.attachment {
                Attachment::StartsAt(target) => {
                    self.target_m(target, event.start_frame.max(scene.frames.start))
                }
                Attachment::World | Attachment::Parent(_) => Vec3::ZERO,
            };
            let parent_rotation = Quat::from_mat3a(&parent.world_from_element.matrix3);
            let emitting_sec = event.emitting_frames.map(|frames| rate.seconds_in(frames));
            converted.push(convert(&Event {
                effect: &event.effect,
                id: event.id,
                seed: event.seed,
                time_sec: rate.seconds_in(frame - event.start_frame),
                end_sec: emitting_sec.unwrap_or(f64::INFINITY),
                intensity: event.intensity,
                scale: event.scale,
                turn: parent_rotation * Quat::from_rotation_y(event.yaw_deg.to_radians()),
                origin_m: &|time_sec| self.origin_m(event, anchor_m, time_sec),
            }));
        }
        converted
    }

    fn parent_of(&self, event: &EffectEvent, frame: u32) -> Option<PlacedElement> {
        match event.attachment {
            Attachment::Parent(index) => Some(self.drawn_element(index, frame)),
            Attachment::World | Attachment::StartsAt(_) => None,
        }
    }

    /// The effect's position at a time from its start. Particles are born between frames, so this
    /// interpolates linearly from each frame's position to the next.
    fn origin_m(&self, event: &EffectEvent, anchor_m: Vec3, time_sec: f64) -> Vec3 {
        let elapsed_frames = time_sec / self.scene.settings.rate.seconds_in(1);
        let frame = event.start_frame + elapsed_frames as u32;
        let before_m = self.offset_from_anchor_m(event, frame);
        let after_m = self.offset_from_anchor_m(event, frame + 1);
        anchor_m + before_m + (after_m - before_m) * elapsed_frames.fract() as f32
    }

    fn offset_from_anchor_m(&self, event: &EffectEvent, frame: u32) -> Vec3 {
        let position_m = event.position_m.at(frame);
        match self.parent_of(event, frame) {
            Some(parent) => parent.world_from_element.transform_point3(position_m),
            None => position_m,
        }
    }
}
