//! A solid: a mesh of one colour, in its element's own space. An *element*, which is one object of
//! a set or a prop, is made of one or more solids.

use crate::geometry::{Aabb, BoxIndex, face_bounds};
use glam::DAffine3;
use reelwright_draw::{Camera, CelSurface, Item, Material, Mesh};
use reelwright_formats::model::ModelTexture;
use reelwright_util::Srgba;
use std::sync::{Arc, OnceLock};

/// A mesh with no more faces than this is searched face by face, and gets no index.
const MAX_UNINDEXED_FACES: usize = 128;
/// A face's box in the index is larger by this much, so that rounding rules no face out.
const INDEX_MARGIN_M: f64 = 0.001;

/// Clones share the mesh and its index.
#[derive(Clone)]
pub(crate) struct Solid {
    pub mesh: Arc<Mesh>,
    /// Whether the mesh is known to be closed and convex.
    pub convex: bool,
    /// If there is a texture, this colour tints it.
    pub color: Srgba,
    /// The width of its outline, as a fraction of the style's width for sets. At 0 there is none.
    pub ink_width_scale: f32,
    /// How far it shows its own colour whatever the light, from 0 to 1.
    pub emissive: f32,
    pub texture: Option<Arc<SolidTexture>>,
    /// The boxes of the mesh's faces, which are indexed on the first search.
    pub face_index: Arc<OnceLock<BoxIndex>>,
}

impl Solid {
    /// A solid with no ink line, glow or texture.
    pub fn plain(mesh: Arc<Mesh>, color: Srgba) -> Solid {
        Solid {
            mesh,
            convex: false,
            color,
            ink_width_scale: 0.0,
            emissive: 0.0,
            texture: None,
            face_index: Arc::default(),
        }
    }

    /// The indices of the faces whose boxes pass a test, and perhaps of others, in rising order.
    /// If a box passes, so must every box that holds it.
    pub fn candidate_faces(&self, passes: impl Fn(Aabb) -> bool) -> Vec<usize> {
        let faces = self.mesh.faces();
        if faces.len() <= MAX_UNINDEXED_FACES {
            return (0..faces.len()).collect();
        }
        let index = self.face_index.get_or_init(|| {
            BoxIndex::new(faces.iter().enumerate().filter_map(|(index, face)| {
                let bounds = face_bounds(&self.mesh, face, &DAffine3::IDENTITY)?;
                Some((index, bounds.grown(INDEX_MARGIN_M)))
            }))
        });
        index.matching(passes)
    }

    /// Whether its colour and its texture both hide all that is behind them.
    pub fn is_opaque(&self) -> bool {
        let texture = self.texture.as_ref();
        self.color.alpha() == 1.0 && texture.is_none_or(|texture| texture.image.is_opaque)
    }

    /// Its colour from so far off that the texture shows no detail.
    pub fn mean_color(&self) -> Srgba {
        match &self.texture {
            Some(texture) => self.color.times(texture.image.mean),
            None => self.color,
        }
    }
}

/// The texture on one part of a model.
pub(crate) struct SolidTexture {
    pub image: ModelTexture,
    /// How wide the image would be if it were laid out flat, at the scale that it has on the model.
    pub width_m: f32,
}

impl SolidTexture {
    /// Puts the texture on an item of one colour, with as much detail as a camera sees from a
    /// distance. Any other item, such as ink, is left as it is.
    pub fn applied_to(&self, item: Item, distance_m: f32, camera: &Camera) -> Item {
        let surface = match item.material {
            Material::Cel(surface) => surface,
            Material::Unlit(color) => CelSurface::unlit(color.straight()),
            _ => return item,
        };
        let width_px = self.width_m * camera.focal_px / distance_m;
        let texture = self.image.artwork.at_width(width_px);
        Item {
            material: Material::Textured { surface, texture },
            ..item
        }
    }
}
