//! The one place that chooses between a card and a figure. Nothing that uses a [`Performer`] can tell which it has.

use crate::card::Card;
use crate::model::Model;
use crate::{ActorState, Figure, Pose, ground};
use glam::{Vec2, Vec3};
use reelwright_draw::{Camera, Item, ItemId, Lights, Pass};
use reelwright_spec::doc::rig::DrawnAs;
use reelwright_style::Look;
use reelwright_util::HeapBytes;

/// A character in a state, and the pose that they make.
#[derive(Clone, Copy)]
pub struct Posed<'a> {
    pub figure: &'a Figure,
    pub state: &'a ActorState,
    pub pose: &'a Pose,
}

/// What an actor adds to a frame.
#[derive(Default)]
pub struct Shown {
    pub passes: Vec<Pass>,
    /// They are drawn in this order, with the set's solid things.
    pub items: Vec<Item>,
    /// These hide nothing, and are sorted among the things that are seen through.
    pub veils: Vec<Item>,
    /// The corners of the drawing, in pixels. They may lie outside the frame.
    pub bounds_px: Option<(Vec2, Vec2)>,
    /// For each hand, the depth pull that puts a prop in front of the body and behind the fingers.
    pub prop_pulls: [Option<f32>; 2],
}

impl HeapBytes for Shown {
    fn heap_bytes(&self) -> usize {
        self.passes.heap_bytes() + self.items.heap_bytes() + self.veils.heap_bytes()
    }
}

/// One actor, as one camera sees it.
pub struct Performer<'a> {
    posed: Posed<'a>,
    rig: Rig<'a>,
}

enum Rig<'a> {
    Card(Card<'a>),
    Model(Model<'a>),
}

impl<'a> Performer<'a> {
    pub fn new(id: ItemId, posed: Posed<'a>, camera: &'a Camera) -> Performer<'a> {
        let rig = match posed.figure.rig.drawn_as {
            DrawnAs::Card => Rig::Card(Card::new(id, posed, camera)),
            DrawnAs::Figure => Rig::Model(Model::new(id, posed, camera)),
        };
        Performer { posed, rig }
    }

    pub fn show(&self, look: &Look, lights: &Lights) -> Shown {
        match &self.rig {
            Rig::Card(card) => card.show(look, lights),
            Rig::Model(model) => model.show(look, lights),
        }
    }

    /// The point of the world at which a point of the pose is drawn.
    pub fn drawn_at_m(&self, point_m: Vec3) -> Vec3 {
        match &self.rig {
            Rig::Card(card) => card.drawn_at_m(point_m),
            Rig::Model(model) => model.world_from_character().transform_point3(point_m),
        }
    }

    /// The pool of shade under it, on this depth layer.
    pub fn blob(&self, id: ItemId, layer: u8) -> Item {
        let world_from_drawn = match &self.rig {
            Rig::Card(card) => card.world_from_drawn(),
            Rig::Model(_) => self.posed.state.world_from_character(),
        };
        ground::blob(id, self.posed, world_from_drawn, layer)
    }

    /// Flat, convex shapes in the world that cast its shadow in a light that comes from `toward_key`.
    pub fn casters_m(&self, look: &Look, toward_key: Vec3) -> Vec<Vec<Vec3>> {
        match &self.rig {
            Rig::Card(card) => ground::casters_m(self.posed, card.world_from_drawn(), toward_key),
            Rig::Model(model) => model.casters_m(look, toward_key),
        }
    }
}
