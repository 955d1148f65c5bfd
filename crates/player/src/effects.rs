//! A scene's effects and damage marks at a frame.

use crate::Player;
use crate::blend::stepped;
use crate::scene::Playing;
use glam::{Quat, Vec3};
use reelwright_draw::ItemId;
use reelwright_fx::Event;
use reelwright_spec::doc::Scene;
use reelwright_spec::{Code, Diagnostic};
use reelwright_stage::{GrownMark, Mark, Moves};
use reelwright_util::Seed;

impl Player {
    /// A mark for each of the scene's `damage`.
    pub(crate) fn build_marks(&self, scene: &Scene) -> Vec<Mark> {
        let (set, at_rest) = (self.set_of(scene), self.placed(&scene.set, Moves::new()));
        let middle_m = reelwright_stage::middle_m(set, &at_rest);
        scene
            .damage
            .iter()
            .filter_map(|damage| Mark::new(damage, &at_rest, middle_m, &self.look))
            .collect()
    }
}

impl Playing<'_> {
    fn fx_frame(&self, frame: u32) -> u32 {
        stepped(
            frame,
            self.scene.start_frame,
            self.player.documents().style.timing.fx_step,
        )
    }

    /// What `each` makes of every event that has started by a frame.
    pub fn with_events<T>(&self, frame: u32, mut each: impl FnMut(&Event) -> T) -> Vec<T> {
        let (documents, frame) = (self.player.documents(), self.fx_frame(frame));
        let (rate, mut made) = (documents.timeline.fps.0, Vec::new());
        for (index, cue) in self.scene.fx.iter().enumerate() {
            let start = cue.start_frame.unwrap_or(self.scene.start_frame);
            let Some(effect) = cue.find_in(&documents.fx).filter(|_| start <= frame) else {
                continue;
            };
            let parent_at =
                |frame: u32| cue.parent.as_ref().map(|id| self.living(frame).element(id));
            let (parent, anchor) = (
                parent_at(frame).unwrap_or_default(),
                cue.at.as_ref().filter(|_| cue.parent.is_none()),
            );
            if parent.hidden {
                continue;
            }
            let base_m = anchor.map_or(Vec3::ZERO, |target| {
                self.target_m(target, start.max(self.scene.start_frame))
            });
            let origin_m = |time_sec: f64| {
                let frames = time_sec / rate.seconds_in(1);
                let at = |frame: u32| {
                    let own_m = cue
                        .position_m
                        .as_ref()
                        .map_or(Vec3::ZERO, |track| track.point_at(frame));
                    parent_at(frame).map_or(own_m, |parent| {
                        parent.world_from_element.transform_point3(own_m)
                    })
                };
                let [before_m, after_m] = [0, 1].map(|step| at(start + frames as u32 + step));
                base_m + before_m + (after_m - before_m) * frames.fract() as f32
            };
            made.push(each(&Event {
                effect,
                id: ItemId::named("fx").child(&self.scene.id).nth(index),
                seed: cue.seed.map_or(
                    Seed(documents.timeline.seed)
                        .named(&self.scene.id)
                        .at(index as u32),
                    Seed,
                ),
                time_sec: rate.seconds_in(frame - start),
                end_sec: cue
                    .frames
                    .map_or(f64::INFINITY, |frames| rate.seconds_in(frames)),
                intensity: cue.intensity,
                scale: cue.scale,
                turn: Quat::from_mat3a(&parent.world_from_element.matrix3)
                    * Quat::from_rotation_y(cue.yaw_deg.to_radians()),
                origin_m: &origin_m,
            }));
        }
        made
    }

    pub fn marks(&self, frame: u32) -> Vec<GrownMark<'_>> {
        let sizes_m = self
            .scene
            .damage
            .iter()
            .map(|damage| damage.size_m.0.number_at(self.fx_frame(frame)));
        self.plan
            .marks
            .iter()
            .zip(sizes_m)
            .map(|(mark, size_m)| mark.grown_to(size_m))
            .collect()
    }

    pub fn stray_marks(&self) -> impl Iterator<Item = Diagnostic> {
        let stray = self
            .plan
            .marks
            .iter()
            .zip(&self.scene.damage)
            .filter(|(mark, _)| mark.misses());
        stray.map(|(_, damage)| {
            let message = format!("no part of this mark falls on `{}`", damage.element);
            Diagnostic::new(Code::MarkOffElement, format!("{}/spotM", damage.path), message)
                .with_help("give `[x, y, z]` in the world, or `[right, up]` from the middle of the face; only a crack crosses an opening")
        })
    }
}
