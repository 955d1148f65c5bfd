//! Puts together one frame of the episode: the shot's view (and the previous shot's, during a
//! transition), the transition, the *finish* (post-processing), any fade, and the overlays.

use crate::graph::Actors;
use crate::pass_chain::PassChain;
use crate::player::Player;
use crate::shot_view::{Role, ShotView};
use crate::transition::{Mix, Source};
use crate::view_layers::{DrawnView, ViewLayers};
use glam::Vec2;
use reelwright_compile::SolvedScene;
use reelwright_draw::art::Node;
use reelwright_draw::{Frame, ItemId, TargetName};
use reelwright_light::BakeOptions;
use reelwright_motion::scene::Shot;
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::TransitionKind;
use reelwright_util::{Digest, Digester};

/// A frame in which everything is in its place, but whose actors are not drawn yet.
pub struct PosedFrame<'a> {
    shot: &'a Shot,
    current: ViewLayers<'a>,
    /// The view of the shot before, which plays on under a transition.
    leaving: Option<ViewLayers<'a>>,
    overlays: Vec<Node>,
}

/// A frame's draw list, and what only `inspect` wants to know of it.
pub(crate) struct Composed {
    pub frame: Frame,
    /// As [`DrawnView::actor_bounds_px`].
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
        self.with_posed_frame(frame, options, |posed| posed.draw_list())
    }

    /// The first half of [`Player::evaluate_in`]. `then` may do the second.
    pub fn with_posed_frame<T>(
        &self,
        frame: u32,
        options: &BakeOptions,
        then: impl FnOnce(&PosedFrame) -> T,
    ) -> Result<T, Box<Diagnostic>> {
        self.start_picture();
        let solved = self.scene_at(frame)?;
        let shot = solved.scene.shot_at(frame);
        let view = ShotView::new(self, &solved, shot, Role::Current, frame)?;
        let current = ViewLayers::new(view, options);

        let leaving_scene = self.leaving_scene(shot, frame)?;
        let mut leaving = None;
        if let Some(solved) = &leaving_scene {
            let leaving_shot = solved.scene.shot_at(shot.frames.start - 1);
            let view = ShotView::new(self, solved, leaving_shot, Role::Leaving, frame)?;
            leaving = Some(ViewLayers::new(view, options));
        }

        Ok(then(&PosedFrame {
            shot,
            current,
            leaving,
            overlays: self.show().overlays.nodes(frame),
        }))
    }

    /// The scene of the shot before `shot`, if that is seen under a transition on this frame.
    ///
    /// It is not at the start of the episode, in a dip to black, or after a fade to black.
    fn leaving_scene(
        &self,
        shot: &Shot,
        frame: u32,
    ) -> Result<Option<SolvedScene<'_>>, Box<Diagnostic>> {
        let mixes_shots =
            Mix::entering(shot, frame).is_some_and(|mix| mix.kind != TransitionKind::DipToBlack);
        if shot.frames.start == 0 || !mixes_shots {
            return Ok(None);
        }
        let last_frame = shot.frames.start - 1;
        let solved = self.scene_at(last_frame)?;
        let has_faded = solved.scene.shot_at(last_frame).fade_out_frames.is_some();
        Ok((!has_faded).then_some(solved))
    }
}

impl PosedFrame<'_> {
    pub fn draw_list(&self) -> Frame {
        self.compose(Actors::Drawn).frame
    }

    /// A digest of all that decides the draw list, even across versions of a job. Frames whose
    /// digests differ may still have the same list, as when an actor moves out of view.
    ///
    /// It is `None` if it would not be quicker than the list itself: with no actors, or with a scan
    /// of splats, which would be blended for each.
    pub fn digest(&self) -> Option<Digest> {
        let views = || std::iter::once(&self.current).chain(&self.leaving);
        if !views().any(ViewLayers::has_actors) || views().any(ViewLayers::has_scans) {
            return None;
        }
        let mut digester = Digester::default();
        digester.value(self.compose(Actors::LeftOut).frame.digest().0);
        views().for_each(|view| view.write_actors_digest(&mut digester));
        Some(digester.finish())
    }

    pub(crate) fn compose(&self, actors: Actors) -> Composed {
        let view = &self.current.view;
        let (show, shot, frame) = (view.player.show(), self.shot, view.frame());
        let size = show.output.size();
        let DrawnView {
            mut passes,
            actor_bounds_px,
        } = self.current.draw(actors);

        // A transition that has no picture to come from comes from black.
        let mut fade_in = Mix::entering(shot, frame);
        let mut transition = None;
        if let Some(leaving) = &self.leaving {
            passes.extend(leaving.draw(actors).passes);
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

        if !self.overlays.is_empty() {
            let overlays = self.overlays.iter().cloned();
            chain.add_on_top(TargetName::Overlays, ItemId::named("overlays"), overlays);
        }
        if show.output.burn_in {
            chain.add_label(&format!(
                "{frame}  ·  {} / {}",
                view.solved.scene.id, shot.id
            ));
        }
        Composed {
            frame: chain.into_frame(),
            actor_bounds_px,
        }
    }
}
