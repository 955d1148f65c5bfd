//! One actor's performance, with nothing round it.
//!
//! Lengths in `_HEADS` are multiples of the height of the actor's head.

use crate::flatten::ViewSetup;
use crate::graph::{Actors, LooseProps, draw_cast};
use crate::player::Player;
use crate::shot_view::{Role, ShotView};
use crate::view_layers::view_setup;
use glam::{Vec2, Vec3};

use reelwright_draw::{Camera, Frame};
use reelwright_motion::Sampler;
use reelwright_motion::sample::PosedActor;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::{Code, Diagnostic};
use reelwright_style::Look;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const LENS_MM: f32 = 70.0;
const MIN_DISTANCE_M: f32 = 1.0;
/// The room that is left round the joints of a pose.
const MARGIN_HEADS: f32 = 0.85;
/// The top of the hair or the hat may reach this far into that room.
const CROWN_IN_MARGIN_HEADS: f32 = 0.55;

/// An actor, and the cameras that it is seen through.
pub struct Solo {
    actor_id: String,
    /// By scene index. A scene with no entry is seen through its own shots.
    cameras: BTreeMap<usize, Camera>,
}

impl Player {
    /// Chooses how an actor is seen over some frames, of which there must be at least one.
    ///
    /// Unless it `keeps_shots`, each scene gets one still camera that holds the whole figure
    /// throughout.
    pub fn solo(
        &self,
        actor_id: &str,
        frames: Range<u32>,
        keeps_shots: bool,
    ) -> Result<Solo, Box<Diagnostic>> {
        let show = self.show();
        let scene_indices = show.scene_index_at(frames.start)..=show.scene_index_at(frames.end - 1);
        let actors = scene_indices
            .clone()
            .flat_map(|index| &show.unsolved_scene(index).actors);
        let cast: BTreeSet<_> = actors.map(|actor| actor.id.as_str()).collect();
        if !cast.contains(actor_id) {
            let message = format!("these frames have no actor `{actor_id}`");
            let problem = Diagnostic::new(Code::UnknownReference, "", message);
            return Err(problem.with_help(suggest(actor_id, cast)).into());
        }

        let mut cameras = BTreeMap::new();
        for index in scene_indices.filter(|_| !keeps_shots) {
            let solved = show.solved_scene(index)?;
            let scene = solved.scene;
            if let Some(actor) = scene.actors.iter().position(|actor| actor.id == actor_id) {
                let in_scene =
                    frames.start.max(scene.frames.start)..frames.end.min(scene.frames.end);
                cameras.insert(
                    index,
                    still_camera(&solved.sampler(), actor, in_scene, &show.look),
                );
            }
        }
        Ok(Solo {
            actor_id: actor_id.into(),
            cameras,
        })
    }

    /// The actor and what it holds, in the scene's light, on a clear ground.
    pub fn evaluate_solo(&self, solo: &Solo, frame: u32) -> Result<Frame, Box<Diagnostic>> {
        self.start_picture();
        let solved = self.scene_at(frame)?;
        let mut view = ShotView::new(
            self,
            &solved,
            solved.scene.shot_at(frame),
            Role::Current,
            frame,
        )?;
        if let Some(camera) = solo.cameras.get(&self.show().scene_index_at(frame)) {
            view.posed.camera = *camera;
            view.posed.step_camera = *camera;
            // A pose that was turned toward each shot's camera would jump at the cuts.
            view.posed.actors = view.sampler.posed_actors(frame);
        }
        // The set and the other actors are left out, and so are their shadows.
        view.shades.fill(Default::default());
        for (actor, posed) in solved.scene.actors.iter().zip(&mut view.posed.actors) {
            posed.state.visible &= actor.id == solo.actor_id;
        }

        let cast = draw_cast(&view, Actors::Drawn, LooseProps::Hidden);
        let setup = ViewSetup {
            is_transparent: true,
            ..view_setup(&view)
        };
        Ok(Frame {
            passes: self.flatten(&[&cast], setup),
        })
    }
}

/// A fixed, level camera that keeps an actor in frame on all of `frames`. It looks from the same
/// side as the shot's camera on the first of them.
fn still_camera(sampler: &Sampler, actor: usize, frames: Range<u32>, look: &Look) -> Camera {
    let shot_camera = sampler.camera(frames.start);
    let crown_in_head =
        Vec3::Y * (crown_height_heads(sampler, actor, frames.start, look) - CROWN_IN_MARGIN_HEADS);
    let mut points_m = Vec::new();
    for frame in frames {
        let PosedActor { state, pose, .. } = sampler.posed_actor(actor, frame);
        let head = pose.character_from_head();
        let own_points_m = pose.extremities_m().chain([
            head.translation.into(),
            head.transform_point3(crown_in_head),
        ]);
        points_m.extend(
            own_points_m.map(|point_m| state.world_from_character().transform_point3(point_m)),
        );
    }

    let min_m = points_m
        .iter()
        .copied()
        .reduce(Vec3::min)
        .unwrap_or_default();
    let max_m = points_m
        .iter()
        .copied()
        .reduce(Vec3::max)
        .unwrap_or_default();
    let middle_m = min_m.midpoint(max_m);
    let toward_camera = (shot_camera.position_m - middle_m)
        .with_y(0.0)
        .normalize_or(Vec3::Z);
    let mut camera = Camera::looking_at(toward_camera, Vec3::ZERO, 0.0, LENS_MM, shot_camera.size);

    // The camera backs away until each point, with its margin, is within the picture.
    let margin_m = sampler.scene.actors[actor].figure.head_m * MARGIN_HEADS;
    let mut distance_m = MIN_DISTANCE_M;
    for point_m in points_m {
        let offset_m = point_m - middle_m;
        let half_frame_m = Vec2::new(offset_m.dot(camera.right), offset_m.y).abs() + margin_m;
        let depth_m = (half_frame_m * camera.focal_px / camera.centre_px()).max_element();
        distance_m = distance_m.max(offset_m.dot(toward_camera) + depth_m);
    }
    camera.position_m = middle_m + toward_camera * distance_m;
    camera
}

/// How far above the middle of the head an actor's hair or hat reaches.
fn crown_height_heads(sampler: &Sampler, actor: usize, frame: u32, look: &Look) -> f32 {
    sampler
        .posed_actor(actor, frame)
        .posed()
        .crown_height_heads(look)
}
