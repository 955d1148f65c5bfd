//! Shows a posed actor to a camera, with whichever drawer its rig asks for.
//!
//! A *drawer* is one way of showing a pose: a flat drawing on a card that faces the camera, or a 3D
//! figure. This is where a scene chooses between them, so nothing that uses a [`Performer`] can
//! tell which it has. A new kind of drawer is one more variant of `Drawer`.

use crate::card::Card;
use crate::ground;
use crate::model::Model;
use glam::Vec3;
use reelwright_draw::{Item, ItemId, Lights};

use reelwright_style::Look;
use reelwright_util::{Digester, HeapBytes};

pub use crate::posed::{Posed, Shown};
pub use crate::shade::{Panel, Shade};
pub use crate::viewing::{Cameras, PoseCache};

/// Flat, convex outlines in the world, which roughly cast an actor's shadow on another actor. They
/// are the same for any camera and either drawer.
pub fn rough_casters_m(posed: Posed, toward_key: Vec3) -> Vec<Vec<Vec3>> {
    ground::casters_m(posed, posed.state.world_from_character(), toward_key)
}

/// One actor at one frame, as one camera sees it.
pub struct Performer<'a> {
    posed: Posed<'a>,
    drawer: Drawer<'a>,
}

enum Drawer<'a> {
    Card(Card<'a>),
    Figure(Model<'a>),
}

impl<'a> Performer<'a> {
    /// Chooses the drawer that the rig names. The ids of the draw items are derived from `id`.
    pub fn new(id: ItemId, posed: Posed<'a>, cameras: Cameras<'a>) -> Performer<'a> {
        let world_from_character = posed.state.world_from_character();
        let ends_m = [posed.pose.eye_m(), Vec3::ZERO];
        let drawn_from =
            cameras.for_drawing(ends_m.map(|end_m| world_from_character.transform_point3(end_m)));
        let drawer = if posed.figure.is_solid() {
            Drawer::Figure(Model::new(id, posed, cameras.now).drawn_from(drawn_from))
        } else {
            Drawer::Card(Card::new(id, posed, cameras.now).drawn_from(drawn_from))
        };
        Performer { posed, drawer }
    }

    /// Draws the actor in the show's style and the scene's lights, with the shadows that fall on
    /// it.
    pub fn show(&self, look: &Look, lights: &Lights, shade: &Shade, cache: PoseCache) -> Shown {
        match &self.drawer {
            Drawer::Card(card) => card.show(look, lights, shade, cache),
            Drawer::Figure(model) => model.show(look, lights, shade, cache),
        }
    }

    /// The point of the world at which a point of the pose, in character space, is drawn. A card
    /// flattens the body, so this is where a prop must go to be seen in the hand.
    pub fn drawn_at_m(&self, point_m: Vec3) -> Vec3 {
        match &self.drawer {
            Drawer::Card(card) => card.drawn_at_m(point_m),
            Drawer::Figure(model) => model.world_from_character().transform_point3(point_m),
        }
    }

    /// The patch of shade on the floor under the actor, on the depth layer `layer`.
    pub fn blob(&self, id: ItemId, layer: u8) -> Item {
        let world_from_drawn = match &self.drawer {
            Drawer::Card(card) => card.world_from_drawn(),
            Drawer::Figure(_) => self.posed.state.world_from_character(),
        };
        ground::blob(id, self.posed, world_from_drawn, layer)
    }

    /// Flat, convex outlines in the world, which together cast the actor's shadow in a light that
    /// comes from the direction `toward_key`.
    pub fn casters_m(&self, look: &Look, toward_key: Vec3, cache: PoseCache) -> Vec<Vec<Vec3>> {
        match &self.drawer {
            Drawer::Card(card) => {
                ground::casters_m(self.posed, card.world_from_drawn(), toward_key)
            }
            Drawer::Figure(model) => {
                let mut key = Digester::default();
                key.value(toward_key);
                let casters = cache.get_or_make(key, || Casters(model.casters_m(look, toward_key)));
                casters.0.clone()
            }
        }
    }
}

struct Casters(Vec<Vec<Vec3>>);

impl HeapBytes for Casters {
    fn heap_bytes(&self) -> usize {
        let outlines = self.0.iter();
        outlines
            .map(|outline| size_of_val(outline.as_slice()))
            .sum()
    }
}
