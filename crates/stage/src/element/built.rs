//! One element with its meshes, in its own space.
//!
//! An *element* is one object of a set or a prop. Its *piece* says what kind it is: a primitive
//! such as a box, a glTF model, or a scan of Gaussian splats.

use super::decal::ProjectedDecal;
use super::{model, primitive};
use crate::assets::Assets;
use crate::geometry::{Aabb, corner_positions_m};
use crate::scan::{PlacedScan, Scan};
use crate::solid::Solid;
use reelwright_draw::Mesh;
use reelwright_spec::doc::Element;
use reelwright_spec::value::Piece;
use reelwright_util::HeapBytes;
use std::sync::Arc;

/// An element that is less opaque than this can be seen through.
const SEE_THROUGH_BELOW: f32 = 0.8;

pub(crate) struct BuiltElement {
    pub description: Element,
    /// What is drawn. A primitive has its body and then any details, such as trim and rivets. A
    /// model has a solid for each of its parts. There is always at least one.
    pub solids: Vec<Solid>,
    /// All of the element but its details, as one mesh. Decals and damage marks lie on this, and
    /// lines of sight are tested against it. A scan's body has no faces.
    pub body: Arc<Mesh>,
    /// The box round its body, or round its scan.
    pub bounds: Aabb,
    pub decals: Vec<Arc<ProjectedDecal>>,
    pub scan: Option<PlacedScan>,
}

impl BuiltElement {
    /// Builds an element, whose files are in `assets` under `index`.
    pub fn new(element: &Element, index: usize, assets: &Assets) -> BuiltElement {
        let (solids, body) = match assets.model(index) {
            Some(file) => {
                let solids = model::build(element, file);
                let body = model::merged(&solids);
                (solids, body)
            }
            None => {
                let solids = primitive::build(element);
                let body = solids[0].mesh.clone();
                (solids, body)
            }
        };

        let scan = assets
            .cloud(index)
            .map(|(cloud, digest)| PlacedScan::at_origin(Scan::new(element, cloud), digest));
        let bounds = match &scan {
            Some(placed) => placed.scan.bounds(),
            None => Aabb::around(corner_positions_m(&body)).unwrap_or_default(),
        };

        let decals = std::iter::zip(&element.decals, assets.decals(index))
            .map(|(decal, art)| Arc::new(ProjectedDecal::new(decal, art, &body, bounds)))
            .collect();
        BuiltElement {
            description: element.clone(),
            solids,
            body,
            bounds,
            decals,
            scan,
        }
    }

    /// Whether the solid with this index is part of the body, and not a detail.
    pub fn is_body(&self, solid_index: usize) -> bool {
        solid_index == 0 || self.description.piece == Piece::Model
    }

    /// Whether its colour and its `opacity` leave it faint enough to see through.
    pub fn is_faint(&self) -> bool {
        self.solids[0].color.alpha() * self.description.opacity < SEE_THROUGH_BELOW
    }
}

/// Textures, artwork and clouds of splats are not counted, since the job's assets hold them.
impl HeapBytes for BuiltElement {
    fn heap_bytes(&self) -> usize {
        let solids = self.solids.iter().map(|solid| &solid.mesh);
        let others = solids.filter(|mesh| !Arc::ptr_eq(mesh, &self.body));
        let decals = self.decals.iter().map(|decal| &decal.mesh);
        let meshes = others.chain(decals).chain([&self.body]);
        meshes.map(|mesh| mesh.heap_bytes()).sum()
    }
}
