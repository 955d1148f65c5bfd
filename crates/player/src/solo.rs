//! One actor's performance with nothing round it.

use crate::Player;
use crate::compose::Take;
use crate::graph::cast;
use crate::scene::Playing;
use glam::{Vec2, Vec3};
use reelwright_character::Pose;
use reelwright_character::model::sculpt;
use reelwright_character::performer::Posed;
use reelwright_draw::{Camera, Frame, Mesh, Pass, TargetName};
use reelwright_light::Workshop;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::GroundShadow;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::PremulRgba;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const LENS_MM: f32 = 70.0;
/// The room that is left round the joints of a pose, in heads.
const MARGIN_HEADS: f32 = 0.85;
/// The top of a hat may be this far into that.
const CROWN_IN_MARGIN_HEADS: f32 = 0.55;

/// An actor, and how it is seen.
pub struct Solo {
    actor: String,
    /// By the scene's place. With none, the shots' own cameras are used.
    cameras: BTreeMap<usize, Camera>,
}

impl Player {
    /// Unless it `keeps_shots`, each scene has one still camera, which holds the whole figure for all of the frames.
    pub fn solo(
        &self,
        actor: &str,
        frames: Range<u32>,
        keeps_shots: bool,
    ) -> Result<Solo, Box<Diagnostic>> {
        let places = self.scene_place_at(frames.start)..=self.scene_place_at(frames.end - 1);
        let scenes = &self.documents().timeline.scenes[places.clone()];
        let cast: BTreeSet<_> = scenes
            .iter()
            .flat_map(|scene| &scene.actors)
            .map(|actor| actor.id.as_str())
            .collect();
        if !cast.contains(actor) {
            let problem = Diagnostic::new(
                Code::UnknownReference,
                "",
                format!("these frames have no actor `{actor}`"),
            );
            return Err(problem.with_help(suggest(actor, cast)).into());
        }
        let camera = |place: usize| {
            let playing = self.scene(place);
            let index = playing
                .scene
                .actors
                .iter()
                .position(|other| other.id == actor)?;
            let frames =
                frames.start.max(playing.scene.start_frame)..frames.end.min(playing.plan.end_frame);
            Some((place, holding(&playing, index, frames)))
        };
        Ok(Solo {
            actor: actor.into(),
            cameras: places.filter(|_| !keeps_shots).filter_map(camera).collect(),
        })
    }

    /// The actor and what it holds, in the scene's light, on nothing.
    pub fn evaluate_solo(&self, solo: &Solo, frame: u32) -> Result<Frame, Box<Diagnostic>> {
        self.let_go_before(frame);
        let (playing, workshop) = (self.scene_at(frame), Workshop::default());
        let mut take = Take::new(
            &playing,
            playing.shot_at(frame),
            frame,
            TargetName::Stage,
            &workshop,
        );
        take.camera = solo
            .cameras
            .get(&self.scene_place_at(frame))
            .copied()
            .unwrap_or(take.camera);
        (take.look.ground_shadow, take.shows_loose_props) = (GroundShadow::None, false);
        for (actor, (state, _)) in playing.scene.actors.iter().zip(&mut take.actors) {
            state.visible &= actor.id == solo.actor;
        }
        let stage = playing.stage(frame)?;
        let mut passes = take
            .viewed([cast::draw(&take, &stage)].iter(), &stage)
            .passes;
        if let Some(Pass::View { view, .. }) = passes.last_mut() {
            view.background = PremulRgba::CLEAR;
        }
        Ok(Frame { passes })
    }
}

/// How far above the middle of the head the hair or the hat reaches.
fn crown_heads(playing: &Playing, actor: usize, frame: u32) -> f32 {
    let (figure, state) = (playing.figure(actor), &playing.state(actor, frame));
    let pose = &Pose::solve(figure, state);
    let top = |(_, mesh): (_, Mesh)| {
        let (corners, head_from_character) = (
            mesh.faces().iter().flat_map(|face| mesh.corners(face)),
            pose.head.inverse(),
        );
        corners
            .map(|corner| head_from_character.transform_point3(corner.position_m).y)
            .fold(0.0, f32::max)
    };
    sculpt(
        Posed {
            figure,
            state,
            pose,
        },
        &playing.player.look,
    )
    .into_iter()
    .map(top)
    .fold(0.0, f32::max)
}

/// A level camera, on the side that the first of the frames is shot from.
fn holding(playing: &Playing, actor: usize, frames: Range<u32>) -> Camera {
    let (figure, first) = (playing.figure(actor), playing.camera(frames.start));
    let crown = Vec3::Y * (crown_heads(playing, actor, frames.start) - CROWN_IN_MARGIN_HEADS);
    let joints_m = frames.flat_map(|frame| {
        let state = playing.state(actor, frame);
        let pose = Pose::solve(figure, &state);
        let limbs = pose
            .arms
            .iter()
            .flat_map(|arm| [arm.joints_m[1], arm.palm_m])
            .chain(pose.legs.iter().map(|leg| leg.ball_m));
        let joints_m = limbs.chain([
            pose.head.translation.into(),
            pose.head.transform_point3(crown),
        ]);
        joints_m
            .map(|joint_m| state.world_from_character().transform_point3(joint_m))
            .collect::<Vec<_>>()
    });
    let joints_m: Vec<_> = joints_m.collect();
    let bound =
        |pick: fn(Vec3, Vec3) -> Vec3| joints_m.iter().copied().reduce(pick).unwrap_or_default();
    let middle_m = bound(Vec3::min).midpoint(bound(Vec3::max));
    let way = (first.position_m - middle_m)
        .with_y(0.0)
        .normalize_or(Vec3::Z);
    let trial = Camera::aimed(way, Vec3::ZERO, 0.0, LENS_MM, first.size);
    let distance_m = |joint_m: &Vec3| {
        let offset_m = joint_m - middle_m;
        let reach_m =
            Vec2::new(offset_m.dot(trial.right), offset_m.y).abs() + figure.head_m * MARGIN_HEADS;
        offset_m.dot(way) + (reach_m * trial.focal_px / trial.centre_px()).max_element()
    };
    Camera {
        position_m: middle_m + way * joints_m.iter().map(distance_m).fold(1.0, f32::max),
        ..trial
    }
}
