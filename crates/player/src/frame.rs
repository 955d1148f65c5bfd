//! Puts together one frame of the episode: the shot's view (and the previous shot's, during a
//! transition), the transition, the *finish* (post-processing), any fade, and the overlays.

use crate::flatten::ViewSetup;
use crate::graph::{self, Layer};
use crate::pass_chain::PassChain;
use crate::player::Player;
use crate::shot_view::{Role, ShotView};
use crate::transition::{Mix, Source};
use glam::Vec2;
use reelwright_draw::{Frame, ItemId, Pass, TargetName};
use reelwright_light::BakeOptions;
use reelwright_motion::scene::Shot;
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::TransitionKind;

/// A frame's draw list, and what only `inspect` wants to know of it.
pub(crate) struct Composed {
    pub frame: Frame,
    /// The corners of each actor's box in the picture. It is empty if the graph draws no actors.
    pub actor_bounds_px: Vec<Option<(Vec2, Vec2)>>,
}

impl Player {
    /// The draw list for a frame of the episode. The show must have a timeline.
    ///
    /// Only a script can make it fail.
    pub fn evaluate(&self, frame: u32) -> Result<Frame, Box<Diagnostic>> {
        let options = BakeOptions {
            store: None,
            threads: self.show().threads,
        };
        self.evaluate_in(frame, &options)
    }

    /// Like [`Player::evaluate`], with the threads and the store to use if a lightmap must be
    /// baked.
    pub fn evaluate_in(&self, frame: u32, options: &BakeOptions) -> Result<Frame, Box<Diagnostic>> {
        Ok(self.compose(frame, options)?.frame)
    }

    pub(crate) fn compose(
        &self,
        frame: u32,
        options: &BakeOptions,
    ) -> Result<Composed, Box<Diagnostic>> {
        self.start_picture();
        let show = self.show();
        let size = show.output.size();
        let solved = self.scene_at(frame)?;
        let shot = solved.scene.shot_at(frame);

        let view = ShotView::new(self, &solved, shot, Role::Current, frame)?;
        let DrawnView {
            mut passes,
            actor_bounds_px,
        } = draw_view(&view, options);

        // A transition that has no picture to come from comes from black.
        let mut fade_in = Mix::entering(shot, frame);
        let mut transition = None;
        if let Some(mix) = fade_in
            && let Some(leaving_passes) = self.leaving_passes(shot, mix, frame, options)?
        {
            passes.extend(leaving_passes);
            transition = fade_in.take();
        }

        let mut chain = PassChain::new(passes, size);
        if let Some(mix) = transition {
            let art = mix.art(
                Source::Target(Role::Leaving.target()),
                Role::Current.target(),
                size,
            );
            chain.add_art(TargetName::Transition, art);
        }
        chain.add_finish(show, frame);

        // Black comes after the finish, so that no grain or grade can lift it.
        if let Some(mix) = fade_in {
            chain.add_art(
                TargetName::FadeIn,
                mix.art(Source::Black, chain.picture, size),
            );
        }
        if let Some(mix) = Mix::fading_out(shot, frame) {
            chain.add_art(
                TargetName::FadeOut,
                mix.art(Source::Black, chain.picture, size),
            );
        }

        let overlays = show.overlays.nodes(frame);
        if !overlays.is_empty() {
            chain.add_on_top(TargetName::Overlays, ItemId::named("overlays"), overlays);
        }
        if show.output.burn_in {
            chain.add_label(&format!("{frame}  ·  {} / {}", solved.scene.id, shot.id));
        }
        Ok(Composed {
            frame: chain.into_frame(),
            actor_bounds_px,
        })
    }

    /// The view of the shot before `shot`, which plays on under a transition.
    ///
    /// There is none at the start of the episode, in a dip to black, or after a fade to black.
    fn leaving_passes(
        &self,
        shot: &Shot,
        mix: Mix,
        frame: u32,
        options: &BakeOptions,
    ) -> Result<Option<Vec<Pass>>, Box<Diagnostic>> {
        if shot.frames.start == 0 || mix.kind == TransitionKind::DipToBlack {
            return Ok(None);
        }
        let last_frame = shot.frames.start - 1;
        let solved = self.scene_at(last_frame)?;
        let leaving_shot = solved.scene.shot_at(last_frame);
        if leaving_shot.fade_out_frames.is_some() {
            return Ok(None);
        }

        let view = ShotView::new(self, &solved, leaving_shot, Role::Leaving, frame)?;
        Ok(Some(draw_view(&view, options).passes))
    }
}

struct DrawnView {
    passes: Vec<Pass>,
    actor_bounds_px: Vec<Option<(Vec2, Vec2)>>,
}

/// Runs the pass graph of a view's scene, and flattens the layers that it gives.
fn draw_view(view: &ShotView, options: &BakeOptions) -> DrawnView {
    let outputs = graph::run(view, options);
    let layers: Vec<&Layer> = outputs.iter().map(|layer| &**layer).collect();
    let actor_bounds_px = layers.iter().flat_map(|layer| &layer.actor_bounds_px);
    DrawnView {
        actor_bounds_px: actor_bounds_px.copied().collect(),
        passes: view.player.flatten(&layers, view_setup(view)),
    }
}

pub(crate) fn view_setup(view: &ShotView) -> ViewSetup {
    ViewSetup {
        target: view.role.target(),
        camera: *view.camera(),
        lights: view.light.lights.clone(),
        ink_scale: view.ink_scale,
        is_transparent: view.player.show().output.transparent,
    }
}
