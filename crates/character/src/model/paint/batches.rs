//! Gathers the flat polygons of a 3D figure into *batches* of one colour, each of which becomes an
//! item of the draw list.
//!
//! Marks (decals) lie in the same plane as the surface under them, so the order of drawing decides
//! which shows. Polygons are added in *steps*. Within a step they do not overlap, and may be
//! regrouped.

use crate::model::geometry::{Corner, Facet};
use glam::Vec2;
use glam::{Affine3A, Mat3, Vec3, Vec4};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Blend, Depth, Item, ItemId, Material, MeshBuilder};
use reelwright_draw::{CelSurface, Texture};
use reelwright_util::polygon::clip_into;
use reelwright_util::{PremulRgba, Srgba};
use std::sync::Arc;

/// Where a painted figure is put in the world.
pub struct Placement {
    /// It may stretch and shear.
    pub world_from_character: Affine3A,
    /// Only what is on the positive side of all these planes in the world is kept.
    pub clip_planes: Vec<Vec4>,
}

/// How a polygon uses the depth buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    /// A surface, or the line round a silhouette.
    Solid,
    /// A decal. It lies on a solid polygon, which has already written the depth.
    Mark,
    /// The line along a trimmed edge. Half of it has nothing under it, so it writes its own depth.
    Edge,
}

impl Layer {
    fn depth(self) -> Depth {
        Depth {
            write: self != Layer::Mark,
            // Prevents z-fighting: of two coplanar polygons, the higher layer is in front.
            layer: match self {
                Layer::Solid => 0,
                Layer::Mark => 2,
                Layer::Edge => 4,
            },
            ..Depth::SOLID
        }
    }
}

/// What polygons are filled with.
#[derive(Clone, Copy)]
pub enum Fill<'a> {
    Color(PremulRgba),
    /// A picture, times a colour of light.
    Texture {
        texture: &'a Arc<Texture>,
        tint: Vec3,
        opacity: f32,
    },
}

impl Fill<'_> {
    fn material(self) -> Material {
        match self {
            Fill::Color(color) => Material::Unlit(color),
            Fill::Texture {
                texture,
                tint,
                opacity,
            } => Material::Textured {
                surface: CelSurface {
                    albedo: tint,
                    opacity,
                    ..CelSurface::unlit(Srgba::WHITE)
                },
                texture: texture.clone(),
            },
        }
    }

    fn is(self, material: &Material) -> bool {
        match (self, material) {
            (Fill::Color(color), Material::Unlit(other)) => color == *other,
            (
                Fill::Texture {
                    texture,
                    tint,
                    opacity,
                },
                Material::Textured {
                    surface,
                    texture: other,
                },
            ) => {
                texture.digest() == other.digest()
                    && (tint, opacity) == (surface.albedo, surface.opacity)
            }
            _ => false,
        }
    }
}

struct Batch {
    material: Material,
    layer: Layer,
    mesh: MeshBuilder,
}

/// The batches of one figure, as they are filled.
pub struct Batches<'a> {
    placement: &'a Placement,
    /// Takes normals from character space to the world.
    normal_matrix: Mat3,
    /// In the order of drawing.
    batches: Vec<Batch>,
    /// The first batch that the current step may add to.
    first_open: usize,
    /// The polygon that is being added, and room to clip it into. They save allocating.
    polygon: Vec<Vertex>,
    scratch: Vec<Vertex>,
}

impl<'a> Batches<'a> {
    pub fn new(placement: &'a Placement) -> Batches<'a> {
        let linear = Mat3::from(placement.world_from_character.matrix3);
        Batches {
            placement,
            normal_matrix: linear.inverse().transpose(),
            batches: Vec::new(),
            first_open: 0,
            polygon: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// What is added after this is drawn over all that was added before.
    pub fn start_step(&mut self) {
        // The last batch can stay open, since nothing is drawn after it.
        self.first_open = self.batches.len().saturating_sub(1);
    }

    pub fn add_facet(
        &mut self,
        color: PremulRgba,
        layer: Layer,
        facet: &Facet,
        corners: &[Corner],
    ) {
        let points_m = corners.iter().map(|corner| corner.position_m);
        self.add(color, layer, facet.normal, points_m);
    }

    /// Adds a convex polygon that is given in character space.
    pub fn add(
        &mut self,
        color: PremulRgba,
        layer: Layer,
        normal: Vec3,
        points_m: impl IntoIterator<Item = Vec3>,
    ) {
        let batch = self.open(Fill::Color(color), layer);
        self.add_to(
            batch,
            normal,
            points_m.into_iter().map(|point_m| (point_m, Vec2::ZERO)),
        );
    }

    /// Adds a polygon to an open batch. Each corner has its texture coordinates.
    pub fn add_to(
        &mut self,
        batch: usize,
        normal: Vec3,
        corners: impl Iterator<Item = (Vec3, Vec2)>,
    ) {
        // The translation is left to the item's transform, since small offsets are more precise.
        let world_from_character = &self.placement.world_from_character;
        self.polygon.clear();
        self.polygon.extend(corners.map(|(point_m, uv)| Vertex {
            uv,
            ..Vertex::at(world_from_character.transform_vector3(point_m))
        }));
        self.clip_polygon();
        if self.polygon.len() >= 3 {
            let normal = (self.normal_matrix * normal).normalize_or(Vec3::Z);
            self.batches[batch]
                .mesh
                .face(self.polygon.iter().copied(), normal, false);
        }
    }

    fn clip_polygon(&mut self) {
        let origin_m = Vec3::from(self.placement.world_from_character.translation);
        for plane in &self.placement.clip_planes {
            let distance =
                |corner: &Vertex| f64::from(plane.dot((corner.position_m + origin_m).extend(1.0)));
            let lerp = |from: Vertex, to: Vertex, share: f64| Vertex {
                uv: from.uv.lerp(to.uv, share as f32),
                ..Vertex::at(from.position_m.lerp(to.position_m, share as f32))
            };
            clip_into(&self.polygon, &mut self.scratch, distance, lerp);
            std::mem::swap(&mut self.polygon, &mut self.scratch);
        }
    }

    /// The index of an open batch of this fill and layer. One is started if there is none.
    pub fn open(&mut self, fill: Fill, layer: Layer) -> usize {
        let matches = |batch: &Batch| fill.is(&batch.material) && batch.layer == layer;
        if let Some(offset) = self.batches[self.first_open..].iter().rposition(matches) {
            return self.first_open + offset;
        }
        self.batches.push(Batch {
            material: fill.material(),
            layer,
            mesh: MeshBuilder::default(),
        });
        self.batches.len() - 1
    }

    /// An item for each batch. `final_color` may change a plain colour, as haze does. A texture is
    /// hazed as it is drawn.
    pub fn into_items(self, id: ItemId, final_color: impl Fn(Srgba) -> Srgba) -> Vec<Item> {
        let origin_m = self.placement.world_from_character.translation;
        let mut items = Vec::with_capacity(self.batches.len());
        for Batch {
            mut material,
            layer,
            mesh,
        } in self
            .batches
            .into_iter()
            .filter(|batch| !batch.mesh.is_empty())
        {
            let is_opaque = match &mut material {
                Material::Unlit(color) => {
                    *color = final_color(color.straight()).premultiplied();
                    color.is_opaque()
                }
                _ => layer == Layer::Solid,
            };
            items.push(Item {
                world_from_mesh: Affine3A::from_translation(origin_m.into()),
                two_sided: true,
                blend: if is_opaque {
                    Blend::Opaque
                } else {
                    Blend::Alpha
                },
                depth: layer.depth(),
                ..Item::new(id.nth(items.len()), mesh.build().into(), material)
            });
        }
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many items come of white, black and white triangles in the plane z = 0.
    fn item_count(clip_planes: Vec<Vec4>, in_steps: bool) -> usize {
        let placement = Placement {
            world_from_character: Affine3A::IDENTITY,
            clip_planes,
        };
        let mut batches = Batches::new(&placement);
        for color in [Srgba::WHITE, Srgba::BLACK, Srgba::WHITE] {
            if in_steps {
                batches.start_step();
            }
            let triangle = [Vec3::ZERO, Vec3::X, Vec3::Y];
            batches.add(color.premultiplied(), Layer::Mark, Vec3::Z, triangle);
        }
        batches.into_items(ItemId(0), |color| color).len()
    }

    #[test]
    fn polygons_of_one_colour_are_merged_only_within_a_step() {
        assert_eq!(item_count(Vec::new(), false), 2);
        assert_eq!(item_count(Vec::new(), true), 3);
    }

    #[test]
    fn what_is_behind_a_clip_plane_is_dropped() {
        assert_eq!(item_count(vec![Vec4::new(0.0, 0.0, 1.0, -1.0)], false), 0);
    }
}
