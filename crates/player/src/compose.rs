//! Sets one shot up on one frame, and has the scene's graph draw it.

use crate::blend::mix_at;
use crate::graph::{Layer, flatten};
use crate::scene::Playing;
use glam::Vec2;
use reelwright_character::{ActorState, Pose};
use reelwright_draw::{Camera, ItemId, Lights, Material, Pass, TargetName, View};
use reelwright_light::Workshop;
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::Shot;
use reelwright_stage::{Illumination, Showing, Stage};
use reelwright_style::Look;
use reelwright_util::{PremulRgba, Seed, Srgba};
use std::cell::OnceCell;
use std::sync::Arc;

/// Passes, and what `inspect` reports of how they were made.
pub struct Composed {
    pub passes: Vec<Pass>,
    pub actors: Vec<(ActorState, Pose)>,
    pub bounds_px: Vec<Option<(Vec2, Vec2)>>,
}

/// The places of two of a set's lighting presets, and the share of the second. Outside a blend they are the same one.
pub type Presets = ([usize; 2], f32);

/// What every node of a graph may know.
pub struct Take<'a> {
    pub playing: &'a Playing<'a>,
    pub workshop: &'a Workshop<'a>,
    pub frame: u32,
    pub target: TargetName,
    pub camera: Camera,
    pub look: Look,
    pub ink_scale: f32,
    pub presets: Presets,
    pub actors: Vec<(ActorState, Pose)>,
    /// Whether props that nobody holds are drawn.
    pub shows_loose_props: bool,
    light: OnceCell<Illumination>,
}

/// The frame may be past the shot's end, when a transition is leaving it.
pub fn compose(
    playing: &Playing,
    shot: &Shot,
    frame: u32,
    target: TargetName,
    workshop: &Workshop,
) -> Result<Composed, Box<Diagnostic>> {
    let take = Take::new(playing, shot, frame, target, workshop);
    let Layer {
        passes,
        mut bounds_px,
        ..
    } = Arc::into_inner(playing.plan.graph.run(&take)?).unwrap_or_default();
    bounds_px.resize(take.actors.len(), None);
    Ok(Composed {
        passes,
        actors: take.actors,
        bounds_px,
    })
}

impl<'t> Take<'t> {
    pub fn new(
        playing: &'t Playing,
        shot: &Shot,
        frame: u32,
        target: TargetName,
        workshop: &'t Workshop,
    ) -> Take<'t> {
        let (player, scene, timeline) = (
            playing.player,
            playing.scene,
            &playing.player.documents().timeline,
        );
        let output = &player.job.job().output;
        let shift_px = player.finish.weave_px(
            Seed(timeline.seed).named("weave"),
            timeline.fps.0.seconds_in(frame),
        );
        let camera = Camera {
            shift_px,
            ..playing
                .state_of_rig(shot, &shot.camera, frame, output.size())
                .camera(output.size())
        };
        let ink_scale = shot
            .px_per_px1080
            .map_or(1.0, |px| px / output.size().px_from_px1080(1.0));
        let mut look = player.look;
        (look.character_line_px, look.boil_px) =
            (look.character_line_px * ink_scale, look.boil_px * ink_scale);
        let states = (0..scene.actors.len()).map(|index| (index, playing.state(index, frame)));
        let actors = states
            .map(|(index, state)| (Pose::solve(playing.figure(index), &state), state))
            .map(|(pose, state)| (state, pose))
            .collect();
        let presets = presets_at(playing, frame);
        Take {
            playing,
            workshop,
            frame,
            target,
            camera,
            look,
            ink_scale,
            presets,
            actors,
            shows_loose_props: true,
            light: OnceCell::new(),
        }
    }

    /// The set's light, with the flashes of effects.
    pub fn light(&self, stage: &Stage) -> &Illumination {
        self.light.get_or_init(|| {
            let mut light = blended(self.presets, |preset| stage.preset(preset).clone());
            light.lights.practicals.extend(
                self.playing
                    .with_events(self.frame, |event| event.flashes())
                    .concat(),
            );
            light.lights.practicals.truncate(Lights::MOST_PRACTICALS);
            light
        })
    }

    /// `id` names what the screens are on, in this view.
    pub fn showing(&self, id: ItemId) -> Showing<'_> {
        let (rate, start_frame) = (
            self.playing.player.documents().timeline.fps.0,
            self.playing.scene.start_frame,
        );
        Showing {
            id,
            time_sec: rate.seconds_in(self.frame.saturating_sub(start_frame)),
            camera: &self.camera,
            look: &self.look,
        }
    }

    /// The layers' own passes, and then the view that shows them all.
    pub fn viewed<'a>(
        &self,
        layers: impl Iterator<Item = &'a Layer> + Clone,
        stage: &Stage,
    ) -> Layer {
        let mut items = flatten(layers.clone(), self.camera.position_m);
        for item in &mut items {
            if let Material::Ink { width_px, .. } = &mut item.material {
                *width_px *= self.ink_scale;
            }
        }
        let background = background(
            layers.clone().find_map(|layer| layer.background),
            self.playing.player.job.job().output.transparent,
        );
        let mut view = View {
            camera: self.camera,
            background,
            lights: self.light(stage).lights.clone(),
            look: self.look.cel,
            items,
        };
        self.playing.player.weave_scans(&mut view, layers.clone());
        let bounds_px = layers
            .clone()
            .flat_map(|layer| &layer.bounds_px)
            .copied()
            .collect();
        let own = layers.flat_map(|layer| &layer.passes).cloned();
        let passes = own
            .chain([Pass::View {
                target: self.target,
                view,
            }])
            .collect();
        Layer {
            passes,
            bounds_px,
            ..Layer::default()
        }
    }
}

pub fn background(backdrop: Option<Srgba>, transparent: bool) -> PremulRgba {
    match (backdrop, transparent) {
        (Some(color), true) => color.premultiplied(),
        (None, true) => PremulRgba::CLEAR,
        (color, false) => color
            .map_or(Srgba::BLACK, |color| {
                Srgba::BLACK.mix(color.opaque(), color.alpha())
            })
            .premultiplied(),
    }
}

pub fn blended(
    ([from, to], share): Presets,
    light: impl Fn(usize) -> Illumination,
) -> Illumination {
    if from == to {
        light(to)
    } else {
        light(from).blended(&light(to), share)
    }
}

fn presets_at(playing: &Playing, frame: u32) -> Presets {
    let keys = playing.scene.lighting.keys();
    let place = |key: usize| {
        playing
            .set
            .lighting
            .iter()
            .position(|preset| preset.id == keys[key].to.preset)
            .unwrap_or(0)
    };
    match mix_at(keys, frame).map(|(mixed, share)| (mixed.map(place), share)) {
        None => ([0; 2], 1.0),
        Some(([from, _], ..=0.0)) => ([from; 2], 1.0),
        Some(([_, to], 1.0..)) => ([to; 2], 1.0),
        Some(blend) => blend,
    }
}
