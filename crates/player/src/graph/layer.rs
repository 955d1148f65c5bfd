//! What geometry and layers hold, and how layers flatten to one list of items.

use super::baking::{Bakes, Slices};
use crate::compose::Take;
use crate::sorting::{Veil, far_to_near};
use glam::{Vec2, Vec3};
use reelwright_draw::indirect::{Baked, Reach};
use reelwright_draw::{Blend, Item, Pass};
use reelwright_light::Lightmap;
use reelwright_spec::doc::ShadingModel;
use reelwright_splat::scene::Shadow;
use reelwright_stage::{PlacedScan, Scenery, Selection, Stage};
use reelwright_util::Srgba;
use std::sync::Arc;

/// Some of a set's surfaces, and the light that the nodes so far have given them.
#[derive(Clone)]
pub(super) struct Geometry {
    pub stage: Arc<Stage>,
    pub selection: Selection,
    pub bakes: Option<Arc<Bakes>>,
    /// With the time in nanoseconds.
    pub flight: Option<(Arc<Slices>, f32)>,
    pub occlusion: Option<Reach>,
    pub bounce: Option<Reach>,
}

impl Geometry {
    pub fn new(stage: Arc<Stage>, selection: Selection) -> Geometry {
        Geometry {
            stage,
            selection,
            bakes: None,
            flight: None,
            occlusion: None,
            bounce: None,
        }
    }

    /// Its baked light at a take's frame, and a lightmap that has the charts for that.
    pub fn lightmap(&self, take: &Take) -> Option<(Baked, Arc<Lightmap>)> {
        let bakes = self
            .bakes
            .as_ref()
            .filter(|_| take.look.model == ShadingModel::Cel)?;
        Some(bakes.at(take, self.flight.as_ref()))
    }
}

/// A part of a view.
#[derive(Default)]
pub struct Layer {
    /// They draw the targets that its items read.
    pub passes: Vec<Pass>,
    pub background: Option<Srgba>,
    /// What is opaque; then what goes on that in order, such as decals and cards; then what must be sorted.
    pub solids: Vec<Item>,
    pub coats: Vec<Item>,
    pub veils: Vec<Veil>,
    /// Flat polygons whose shadows it throws on any scenery that it is wired to.
    pub casters_m: Vec<Vec<Vec3>>,
    pub scans: Vec<PlacedScan>,
    /// What it throws on any scan that is in the same view.
    pub scan_shadows: Vec<Shadow>,
    /// Where each actor is drawn, if it has the cast.
    pub bounds_px: Vec<Option<(Vec2, Vec2)>>,
}

impl Layer {
    /// They go under its other coats, so that a crack or a sticker can lie on a screen.
    pub fn add_screens(&mut self, (passes, items): (Vec<Pass>, Vec<Item>)) {
        self.passes.extend(passes);
        self.solids.extend(items);
    }
}

impl From<Scenery> for Layer {
    fn from(scenery: Scenery) -> Layer {
        let (solids, blended): (_, Vec<_>) = scenery
            .items
            .into_iter()
            .partition(|item| item.blend == Blend::Opaque);
        Layer {
            solids,
            coats: scenery.decals,
            veils: blended.into_iter().map(Veil::from).collect(),
            ..Layer::default()
        }
    }
}

/// Every layer's solids, then their coats, and then all their veils from far to near.
pub fn flatten<'a>(layers: impl Iterator<Item = &'a Layer> + Clone, eye_m: Vec3) -> Vec<Item> {
    let (solids, coats) = (
        layers.clone().flat_map(|layer| &layer.solids),
        layers.clone().flat_map(|layer| &layer.coats),
    );
    let veils = layers.flat_map(|layer| &layer.veils).cloned().collect();
    solids
        .chain(coats)
        .cloned()
        .chain(far_to_near(veils, eye_m))
        .collect()
}
