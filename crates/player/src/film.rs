//! Puts one frame's passes together: one shot's view or two, the transition, post, any fade, and the overlays.

use crate::Player;
use crate::burn_in;
use crate::compose::{Composed, compose};
use crate::transition::{self, Source};
use reelwright_draw::art::{Art, Node};
use reelwright_draw::{Blend, ItemId, Pass, TargetName};
use reelwright_light::Workshop;
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::TransitionKind;
use reelwright_util::{Seed, SizePx};

/// Passes, each of which reads the picture that the one before it left.
pub struct Reel {
    pub passes: Vec<Pass>,
    pub last: TargetName,
    pub size: SizePx,
}

impl Reel {
    fn add(&mut self, target: TargetName, art: Art) {
        self.passes.push(Pass::Art { target, art });
        self.last = target;
    }

    pub fn label(&mut self, text: &str) {
        let nodes = [Node::target(self.last)]
            .into_iter()
            .chain(burn_in::label(text, self.size))
            .collect();
        self.add(
            TargetName::Page,
            Art::in_pixels(ItemId::named("burn-in"), self.size, nodes),
        );
    }
}

impl Player {
    /// Adds the lens's fringes, and then the grade, the vignette and the grain.
    pub(crate) fn develop(&self, reel: &mut Reel, frame: u32) {
        if let Some(filter) = self.finish.fringes() {
            let node = Node::Target {
                name: reel.last,
                opacity: 1.0,
                blend: Blend::Alpha,
                filter,
            };
            reel.add(
                TargetName::Fringes,
                Art::in_pixels(ItemId::named("fringes"), reel.size, vec![node]),
            );
        }
        let grain = Seed(self.documents().timeline.seed)
            .named("grain")
            .at(frame);
        reel.passes
            .extend(self.finish.post(grain).map(|post| Pass::Post {
                target: reel.last,
                post,
            }));
    }

    pub(crate) fn film(
        &self,
        frame: u32,
        workshop: &Workshop,
    ) -> Result<Composed, Box<Diagnostic>> {
        let (playing, output) = (self.scene_at(frame), &self.job.job().output);
        let (shot, size) = (playing.shot_at(frame), output.size());
        let frames = playing.frames_of_shot(shot);
        let mut composed = compose(&playing, shot, frame, TargetName::Stage, workshop)?;
        let mut reel = Reel {
            passes: std::mem::take(&mut composed.passes),
            last: TargetName::Stage,
            size,
        };
        let way_in = transition::way_in(shot, &frames, frame);
        let before = way_in
            .filter(|mix| mix.kind != TransitionKind::DipToBlack)
            .and(frames.start.checked_sub(1));
        let leaving = before
            .map(|before| (self.scene_at(before), before))
            .filter(|(playing, before)| playing.shot_at(*before).out.is_none());
        if let Some((mix, (playing, before))) = way_in.zip(leaving.as_ref()) {
            reel.passes.extend(
                compose(
                    playing,
                    playing.shot_at(*before),
                    frame,
                    TargetName::LeavingStage,
                    workshop,
                )?
                .passes,
            );
            let art = mix.art(
                Source::Target(TargetName::LeavingStage),
                Source::Target(TargetName::Stage),
                size,
            );
            reel.add(TargetName::Transition, art);
        }
        self.develop(&mut reel, frame);
        // Black comes after every effect, so that no grain or grade can lift it.
        let fades = [
            (TargetName::FadeIn, way_in.filter(|_| leaving.is_none())),
            (
                TargetName::FadeOut,
                transition::way_out(shot, &frames, frame),
            ),
        ];
        for (target, mix) in fades
            .into_iter()
            .filter_map(|(target, mix)| Some((target, mix?)))
        {
            reel.add(
                target,
                mix.art(Source::Black, Source::Target(reel.last), size),
            );
        }
        let overlays = self.overlays.nodes(frame);
        if !overlays.is_empty() {
            let nodes = [Node::target(reel.last)]
                .into_iter()
                .chain(overlays)
                .collect();
            reel.add(
                TargetName::Overlays,
                Art::in_pixels(ItemId::named("overlays"), size, nodes),
            );
        }
        if output.burn_in {
            reel.label(&format!("{frame}  ·  {} / {}", playing.scene.id, shot.id));
        }
        Ok(Composed {
            passes: reel.passes,
            ..composed
        })
    }
}
