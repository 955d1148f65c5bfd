//! A part: one solid or one decal of an element, placed in an assembly.
//!
//! An *element* is one object of a set or a prop, and an *assembly* is all of them, placed. For a
//! set, the assembly's space is the world. A prop has a space of its own, which
//! `world_from_assembly` takes to the world.

use super::depth_layers::DECAL_DEPTH;
use crate::assets::DecalArt;
use crate::element::ProjectedDecal;
use crate::geometry::{Aabb, WorldFace, face_bounds};
use crate::solid::Solid;
use glam::{Affine3A, DVec3, Vec2, Vec3};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Blend, Brushwork, Camera, Item, ItemId, Material};
use reelwright_spec::doc::{Element, Glass};
use reelwright_style::Look;
use reelwright_util::Srgba;
use std::sync::Arc;

/// A texture's detail is chosen for the nearest point of its part, but never for a distance below
/// that of the part's centre over this. The camera may be inside the part's box.
const CENTRE_DISTANCE_DIVISOR: f64 = 4.0;

#[derive(Clone)]
pub(crate) struct Part {
    pub id: ItemId,
    /// The key for baked light: the part's own id or, for a decal, that of the solid under it.
    pub solid_id: ItemId,
    /// The index of its element among the assembly's elements.
    pub element: usize,
    /// Its colour is as it is drawn at this moment, with the element's opacity in its alpha.
    pub solid: Solid,
    pub assembly_from_mesh: Affine3A,
    pub bounds: Aabb,
    pub casts_shadow: bool,
    /// The marks of a paintbrush that the style puts on it.
    pub brushwork: Brushwork,
    /// Settles z-fighting: the part is drawn over coplanar parts of lower rank. The lowest is 0.
    pub rank: u8,
    /// What it shows, if it is a decal.
    pub decal: Option<Arc<ProjectedDecal>>,
    /// For glass, this crate draws only the outlines. The `light` crate draws the faces.
    pub glass: Option<PartGlass>,
    /// If it is not in view, it is there only for the shadow that it casts.
    pub is_in_view: bool,
    /// Whether its element is a glTF model.
    pub is_of_model: bool,
}

/// What a part of glass is made of.
#[derive(Clone, Copy)]
pub(crate) struct PartGlass {
    pub material: Glass,
    /// A ball refracts. Any other glass is a thin pane.
    pub is_ball: bool,
}

impl Part {
    /// A part that casts no shadow, or `None` if the solid has no faces.
    pub fn new(
        id: ItemId,
        element: usize,
        solid: Solid,
        assembly_from_mesh: Affine3A,
    ) -> Option<Part> {
        let precise = assembly_from_mesh.as_daffine3();
        let bounds = (solid.mesh.faces().iter())
            .filter_map(|face| face_bounds(&solid.mesh, face, &precise))
            .reduce(Aabb::union)?;
        Some(Part {
            id,
            solid_id: id,
            element,
            solid,
            assembly_from_mesh,
            bounds,
            casts_shadow: false,
            brushwork: Brushwork::default(),
            rank: 0,
            decal: None,
            glass: None,
            is_in_view: true,
            is_of_model: false,
        })
    }

    pub fn face_count(&self) -> usize {
        self.solid.mesh.faces().len()
    }

    /// Its face with this index, in the assembly's space, unless that is degenerate.
    pub fn face(&self, index: usize) -> Option<WorldFace> {
        WorldFace::new(
            &self.solid.mesh,
            index,
            &self.assembly_from_mesh.as_daffine3(),
        )
    }

    /// Those of its faces that are turned toward a direction, in the assembly's space.
    pub fn faces_toward(&self, direction: DVec3) -> impl Iterator<Item = WorldFace> {
        let assembly_from_mesh = self.assembly_from_mesh.as_daffine3();
        (self.solid.mesh.faces().iter().enumerate())
            .filter(move |(_, face)| {
                let normal = assembly_from_mesh.transform_vector3(face.normal.as_dvec3());
                normal.dot(direction) > 0.0
            })
            .filter_map(|(index, _)| self.face(index))
    }

    /// Those of its faces whose boxes touch a box, in the assembly's space.
    pub fn faces_touching(&self, bounds: Aabb) -> Vec<WorldFace> {
        let mesh = &self.solid.mesh;
        let assembly_from_mesh = self.assembly_from_mesh.as_daffine3();
        let mut near = (self.solid)
            .candidate_faces(|own| own.transformed(&assembly_from_mesh).touches(bounds));
        near.retain(|&index| {
            face_bounds(mesh, &mesh.faces()[index], &assembly_from_mesh)
                .is_some_and(|face| face.touches(bounds))
        });
        near.into_iter()
            .filter_map(|index| self.face(index))
            .collect()
    }

    /// Whether it hides all that is behind it.
    pub fn is_opaque(&self) -> bool {
        self.solid.is_opaque() && self.glass.is_none()
    }

    /// Whether it is drawn at all.
    pub fn is_visible(&self) -> bool {
        self.is_in_view && self.solid.color.alpha() > 0.0
    }

    /// Whether light and shadow change it. They do not change a lamp's bulb or a lit screen.
    pub fn takes_light(&self) -> bool {
        self.solid.emissive < 1.0
    }

    /// Its tint as glass, with its opacity in the alpha.
    pub fn glass_tint(&self) -> Srgba {
        Element::tint_of(self.solid.color).faded(self.solid.color.alpha())
    }

    /// Its material where it gets this fraction of the key light, which is 0 in a full shadow.
    pub fn material(&self, look: &Look, key_share: f32) -> Material {
        look.surface(
            self.solid.color,
            self.solid.emissive,
            key_share,
            self.brushwork,
        )
    }

    /// The texture coordinates at a point of one of its faces. The point is in its mesh's space.
    pub fn uv_at(&self, face: &WorldFace, point_m: Vec3) -> Vec2 {
        let mesh = &self.solid.mesh;
        if let Some(decal) = &self.decal {
            decal.uv_of(point_m)
        } else if self.solid.texture.is_some() {
            interpolated_uv(mesh.corners(&mesh.faces()[face.index as usize]), point_m)
        } else {
            Vec2::ZERO
        }
    }

    /// Puts its texture, if it has one, on an item that draws it or the shadows on it.
    pub fn with_texture(&self, item: Item, world_from_assembly: Affine3A, camera: &Camera) -> Item {
        let Some(texture) = &self.solid.texture else {
            return item;
        };
        let eye_m = world_from_assembly
            .inverse()
            .transform_point3(camera.position_m)
            .as_dvec3();
        let to_nearest_m = eye_m.distance(eye_m.clamp(self.bounds.min_m, self.bounds.max_m));
        let to_centre_m = eye_m.distance(self.bounds.centre_m());
        let distance_m = to_nearest_m.max(to_centre_m / CENTRE_DISTANCE_DIVISOR);
        texture.applied_to(item, distance_m as f32, camera)
    }

    /// Puts a decal's picture on a plain white item that draws the decal or the shadows on it.
    /// `None` unless the part is a decal, and not a screen.
    pub fn with_picture(
        &self,
        item: Item,
        world_from_assembly: Affine3A,
        camera: &Camera,
        time_sec: f64,
    ) -> Option<Item> {
        let decal = self.decal.as_ref()?;
        let DecalArt::Picture(frames) = &decal.art else {
            return None;
        };
        let world_from_mesh = world_from_assembly * self.assembly_from_mesh;
        let texture = frames
            .at(time_sec)
            .at_width(decal.width_px(&world_from_mesh, camera));
        let material = match item.material {
            Material::Cel(surface) => Material::Decal { surface, texture },
            _ => Material::UnlitTextured(texture),
        };
        Some(
            Item {
                material,
                depth: DECAL_DEPTH,
                ..item
            }
            .blended(Blend::Alpha),
        )
    }

    /// The item that draws it in full light, if it is a decal, and not a screen.
    pub fn decal_item(
        &self,
        look: &Look,
        world_from_assembly: Affine3A,
        camera: &Camera,
        time_sec: f64,
    ) -> Option<Item> {
        let blank = Item {
            world_from_mesh: world_from_assembly * self.assembly_from_mesh,
            ..Item::new(self.id, self.solid.mesh.clone(), self.material(look, 1.0))
        };
        self.with_picture(blank, world_from_assembly, camera, time_sec)
    }
}

/// The texture coordinates at a point of a triangle, by its barycentric weights. A corner's weight
/// is the signed area of the triangle with the point in that corner's place, over the whole area.
fn interpolated_uv(corners: &[Vertex], point_m: Vec3) -> Vec2 {
    let [first, second, third, ..] = corners else {
        return Vec2::ZERO;
    };
    let from_first_m = |end_m: Vec3| (end_m - first.position_m).as_dvec3();
    let to_second_m = from_first_m(second.position_m);
    let to_third_m = from_first_m(third.position_m);
    let to_point_m = from_first_m(point_m);

    let doubled_area_m2 = to_second_m.cross(to_third_m);
    let per_area = doubled_area_m2 / doubled_area_m2.length_squared();
    let second_weight = to_point_m.cross(to_third_m).dot(per_area) as f32;
    let third_weight = to_second_m.cross(to_point_m).dot(per_area) as f32;
    first.uv + (second.uv - first.uv) * second_weight + (third.uv - first.uv) * third_weight
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texture_coordinates_vary_linearly_over_a_triangle() {
        let corner = |position_m, uv| Vertex {
            uv,
            ..Vertex::at(position_m)
        };
        let corners = [
            corner(Vec3::ZERO, Vec2::ZERO),
            corner(Vec3::X * 2.0, Vec2::X),
            corner(Vec3::Z * 4.0, Vec2::Y),
        ];
        assert_eq!(
            interpolated_uv(&corners, Vec3::new(1.0, 0.0, 1.0)),
            Vec2::new(0.5, 0.25)
        );
    }
}
