//! What a view's pass graph gives: layers that are complete, but for the actors and their props.
//!
//! Drawing the actors is most of the work of evaluating a frame. It is left until last, so that a
//! frame that has been rendered before can be recognised without it.

use crate::flatten::ViewSetup;
use crate::graph::{self, Actors, Layer, LooseProps};
use crate::shot_view::ShotView;
use glam::Vec2;
use reelwright_draw::Pass;
use reelwright_light::BakeOptions;
use reelwright_util::Digester;
use std::rc::Rc;

pub(crate) struct ViewLayers<'a> {
    pub view: ShotView<'a>,
    layers: Vec<Rc<Layer>>,
}

pub(crate) struct DrawnView {
    pub passes: Vec<Pass>,
    /// The corners of each actor's box in the picture. It is empty if the graph draws no actors.
    pub actor_bounds_px: Vec<Option<(Vec2, Vec2)>>,
}

impl<'a> ViewLayers<'a> {
    /// Runs the pass graph of a view's scene.
    pub fn new(view: ShotView<'a>, options: &BakeOptions) -> ViewLayers<'a> {
        let layers = graph::run(&view, options);
        ViewLayers { view, layers }
    }

    pub fn has_actors(&self) -> bool {
        !self.view.posed.actors.is_empty() && self.layers.iter().any(|layer| layer.is_cast)
    }

    pub fn has_scans(&self) -> bool {
        self.layers.iter().any(|layer| !layer.scans.is_empty())
    }

    /// Adds the cast, and flattens the layers into one view.
    pub fn draw(&self, actors: Actors) -> DrawnView {
        let cast = (self.layers.iter().any(|layer| layer.is_cast))
            .then(|| graph::draw_cast(&self.view, actors, LooseProps::Shown));
        let mut layers: Vec<&Layer> = Vec::new();
        for layer in &self.layers {
            layers.push(layer);
            layers.extend(cast.as_ref().filter(|_| layer.is_cast));
        }

        let actor_bounds_px = layers.iter().flat_map(|layer| &layer.actor_bounds_px);
        DrawnView {
            actor_bounds_px: actor_bounds_px.copied().collect(),
            passes: self.view.player.flatten(&layers, view_setup(&self.view)),
        }
    }

    /// Adds to a digest all that decides what drawing the actors would add to the view's passes:
    /// what they are drawn from, and where they come among the other items.
    pub fn write_actors_digest(&self, digester: &mut Digester) {
        graph::write_cast_digest(&self.view, digester);
        digester.value(self.layers.len() as u64);
        for layer in &self.layers {
            let counts = [
                layer.opaque.len(),
                layer.ordered.len(),
                layer.translucent.len(),
            ];
            digester
                .value(counts.map(|count| count as u64))
                .value(layer.is_cast);
        }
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
