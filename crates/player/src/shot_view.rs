//! One shot on one frame: all that the nodes of a pass graph may know.

use crate::actor_shade;
use crate::lighting::PresetBlend;
use crate::player::Player;
use crate::stages::visible_moves;
use reelwright_character::performer::Shade;
use reelwright_compile::{Show, SolvedScene};
use reelwright_draw::{Camera, ItemId, Lights, TargetName};
use reelwright_motion::Sampler;
use reelwright_motion::sample::PosedScene;
use reelwright_motion::scene::Shot;
use reelwright_spec::Diagnostic;
use reelwright_stage::{Illumination, ScreenView, Stage, Viewpoint};
use reelwright_style::Look;
use reelwright_util::Seed;
use std::sync::Arc;

/// A large set is built once for each run of this many frames, in enough detail for them all. So a
/// moving camera does not have it built again on every frame.
const FRAMES_PER_DETAIL: u32 = 24;

/// Which of a frame's pictures a view is. A transition mixes two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The shot that the frame belongs to.
    Current,
    /// The shot before, which is still seen under a transition.
    Leaving,
}

impl Role {
    pub fn target(self) -> TargetName {
        match self {
            Role::Current => TargetName::Stage,
            Role::Leaving => TargetName::LeavingStage,
        }
    }

    /// The two views of one frame keep their offscreen targets apart by these ids.
    pub fn view_id(self) -> ItemId {
        match self {
            Role::Current => ItemId::named("view"),
            Role::Leaving => ItemId::named("leaving view"),
        }
    }

    pub fn actor_id(self, actor: &str) -> ItemId {
        match self {
            Role::Current => ItemId::named("actor").child(actor),
            Role::Leaving => ItemId::named("leaving actor").child(actor),
        }
    }
}

pub(crate) struct ShotView<'a> {
    pub player: &'a Player,
    pub solved: &'a SolvedScene<'a>,
    pub sampler: Sampler<'a>,
    pub role: Role,
    /// The scene on this frame. Its camera is the shot's, shifted by gate weave (the jitter of film
    /// in a projector).
    pub posed: PosedScene<'a>,
    /// The shadows that fall on each actor.
    pub shades: Vec<Shade>,
    /// The set, built for drawing.
    pub stage: Arc<Stage>,
    pub presets: PresetBlend,
    /// The set's light, with the flashes of effects.
    pub light: Illumination,
    /// The show's look, with its outlines widened by `ink_scale`.
    pub look: Look,
    /// Multiplies the width of outlines. It is 1, except in a variant (an alternative output).
    pub ink_scale: f32,
}

impl<'a> ShotView<'a> {
    /// The frame may be past the shot's end, if the shot is leaving.
    pub fn new(
        player: &'a Player,
        solved: &'a SolvedScene<'a>,
        shot: &Shot,
        role: Role,
        frame: u32,
    ) -> Result<ShotView<'a>, Box<Diagnostic>> {
        let show = player.show();
        let scene = solved.scene;
        let size = show.output.size();
        let sampler = solved.sampler();

        let mut posed = sampler.pose_with(shot, frame, player.drawn_moves(solved, frame)?);
        posed.camera.shift_px =
            (show.finish).weave_px(Seed(show.seed).named("weave"), show.rate.seconds_in(frame));

        let moves = visible_moves(scene, &posed.element_moves);
        let stage = player.stage(&scene.set, &moves, || viewpoints(show, solved, shot, frame));
        let presets = PresetBlend::at(scene, frame);
        let mut light = presets.illumination(|preset| stage.preset(preset).clone());
        let flashes = sampler.map_effects(frame, |event| event.flashes());
        light
            .lights
            .practicals
            .extend(flashes.into_iter().flatten());
        light.lights.practicals.truncate(Lights::MAX_PRACTICALS);

        let ink_scale = shot
            .px_per_px1080
            .map_or(1.0, |px| px / size.px_from_px1080(1.0));
        let mut look = show.look;
        look.character_line_px *= ink_scale;
        look.boil_px *= ink_scale;

        Ok(ShotView {
            player,
            solved,
            sampler,
            role,
            shades: actor_shade::on_each(&posed.actors, &stage, &light, &look),
            posed,
            stage,
            presets,
            light,
            look,
            ink_scale,
        })
    }

    pub fn frame(&self) -> u32 {
        self.posed.frame
    }

    pub fn camera(&self) -> &Camera {
        &self.posed.camera
    }

    /// What is needed to draw the animated decals of the thing that `id` names.
    pub fn screen_view(&self, id: ItemId) -> ScreenView<'_> {
        ScreenView {
            id,
            time_sec: self.solved.scene.time_sec(self.frame()),
            camera: self.camera(),
            look: &self.look,
        }
    }
}

/// The different viewpoints that a shot has in the run of frames that holds `frame`. They depend on
/// the shot alone, and not on which frames are being rendered.
fn viewpoints(show: &Show, solved: &SolvedScene, shot: &Shot, frame: u32) -> Vec<Viewpoint> {
    let size = show.output.size();
    let sampler = solved.sampler();
    let viewpoint_at = |frame: u32| Viewpoint {
        camera: (sampler.camera_state_from(shot, &shot.camera, frame, size)).camera(size),
        toward_key: PresetBlend::at(solved.scene, frame)
            .toward_shadowing_key(&solved.scene.set.description, &show.look),
    };

    let start = frame - frame.saturating_sub(shot.frames.start) % FRAMES_PER_DETAIL;
    // A shot that is leaving under a transition is seen past its end.
    let end = if shot.frames.contains(&frame) {
        shot.frames.end.min(start + FRAMES_PER_DETAIL)
    } else {
        start + FRAMES_PER_DETAIL
    };
    let mut viewpoints: Vec<_> = (start..end).map(viewpoint_at).collect();
    viewpoints.dedup();
    viewpoints
}
