//! A layer: the part of a view that one node of a pass graph draws.

use crate::sorting::{Translucent, far_to_near};
use glam::{Vec2, Vec3};
use reelwright_draw::{Blend, Item, Pass};
use reelwright_splat::scene::Shadow;
use reelwright_stage::{PlacedScan, Scenery};
use reelwright_util::Srgba;

#[derive(Default)]
pub(crate) struct Layer {
    /// Whether it is the `cast` node's. It then has only the actors' shadows, and the actors and
    /// the props are to be drawn right after it.
    pub is_cast: bool,
    /// The passes that draw the offscreen targets that this layer's items read.
    pub passes: Vec<Pass>,
    pub background: Option<Srgba>,
    /// These are drawn first.
    pub opaque: Vec<Item>,
    /// Drawn after the opaque items, in the order given: decals, actors' billboards and the like.
    pub ordered: Vec<Item>,
    /// These are drawn last, from far to near.
    pub translucent: Vec<Translucent>,
    /// Flat polygons in world space, whose shadows fall on any scenery that the layer is wired to.
    pub shadow_casters_m: Vec<Vec<Vec3>>,
    /// Gaussian splat clouds.
    pub scans: Vec<PlacedScan>,
    /// The shadows that it throws on any scan in the same view.
    pub scan_shadows: Vec<Shadow>,
    /// The corners of each actor's bounding box in the picture. Empty unless the layer draws
    /// actors.
    pub actor_bounds_px: Vec<Option<(Vec2, Vec2)>>,
}

impl Layer {
    /// Adds animated decals. They go under the other decals, so that a crack can lie on a screen.
    pub fn add_screens(&mut self, (passes, items): (Vec<Pass>, Vec<Item>)) {
        self.passes.extend(passes);
        self.opaque.extend(items);
    }

    /// The items of some layers, in the order in which they are drawn.
    pub fn flatten(layers: &[&Layer], eye_m: Vec3) -> Vec<Item> {
        let count_of =
            |layer: &&Layer| layer.opaque.len() + layer.ordered.len() + layer.translucent.len();
        let mut items = Vec::with_capacity(layers.iter().map(count_of).sum());
        items.extend(layers.iter().flat_map(|layer| &layer.opaque).cloned());
        items.extend(layers.iter().flat_map(|layer| &layer.ordered).cloned());
        let translucent = layers.iter().flat_map(|layer| &layer.translucent).cloned();
        items.extend(far_to_near(translucent.collect(), eye_m));
        items
    }
}

impl From<Scenery> for Layer {
    fn from(scenery: Scenery) -> Layer {
        let mut opaque = scenery.items;
        let translucent = opaque.extract_if(.., |item| item.blend != Blend::Opaque);
        let translucent = translucent.map(Translucent::from).collect();
        Layer {
            opaque,
            ordered: scenery.decals,
            translucent,
            ..Layer::default()
        }
    }
}
