//! The description of one frame.

use super::cast::InspectedProp;
use super::cast::{InspectedActor, InspectedElement};
use super::passes::{DrawCounts, InspectedNode, InspectedPass};
use super::timing::Timing;
use crate::graph::Actors;
use crate::player::Player;
use reelwright_light::BakeOptions;
use reelwright_motion::sample::CameraState;
use reelwright_spec::Diagnostic;
use serde::Serialize;

/// What one frame is made of, as `reelwright inspect` prints it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    frame: u32,
    scene: String,
    shot: String,
    /// The frames that the scene, its shots and its lines came to.
    timing: Timing,
    camera: CameraState,
    actors: Vec<InspectedActor>,
    props: Vec<InspectedProp>,
    /// Those that a track, a script or a lifetime changes, in the order of their ids.
    elements: Vec<InspectedElement>,
    /// The overlay layers that are showing, from the bottom up.
    layers: Vec<reelwright_overlay::LayerReport>,
    /// The nodes of the scene's pass graph, in the order in which they are run.
    graph: Vec<InspectedNode>,
    /// The passes that those nodes, the transition, the finish and the overlays come to.
    plan: Vec<InspectedPass>,
    draw: DrawCounts,
    /// Frames with the same digest have the same pixels.
    digest: String,
}

impl Player {
    /// Builds a frame's draw list and describes it, without rasterising it.
    pub fn inspect(&self, frame: u32) -> Result<Inspection, Box<Diagnostic>> {
        let show = self.show();
        let options = BakeOptions {
            store: None,
            threads: show.threads,
        };
        let composed =
            self.with_posed_frame(frame, &options, |posed| posed.compose(Actors::Drawn))?;
        let solved = self.scene_at(frame)?;
        let scene = solved.scene;
        let sampler = solved.sampler();
        let posed = sampler.pose(frame)?;
        let props = InspectedProp::all(&sampler, &posed);

        let mut actors = Vec::new();
        for (index, posed_actor) in posed.actors.into_iter().enumerate() {
            let bounds_px = composed.actor_bounds_px.get(index).copied().flatten();
            actors.push(InspectedActor::new(
                &scene.actors[index].id,
                posed_actor,
                bounds_px,
            ));
        }
        Ok(Inspection {
            frame,
            scene: scene.id.clone(),
            shot: scene.shot_at(frame).id.clone(),
            timing: Timing::of(scene, show.duration_frames),
            camera: sampler.camera_state(frame),
            actors,
            props,
            elements: InspectedElement::all_moved(&sampler, &posed.element_moves),
            layers: show.overlays.layers(frame),
            graph: InspectedNode::all(&solved),
            plan: composed
                .frame
                .passes
                .iter()
                .map(InspectedPass::of)
                .collect(),
            draw: DrawCounts::of(&composed.frame),
            digest: composed.frame.digest().to_string(),
        })
    }
}
