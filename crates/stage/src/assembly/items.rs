//! Turns an assembly's parts into items of a draw list: their faces, their ink and their decals.
//!
//! An *assembly* is a set or a prop whose objects, its *elements*, have been placed, and a *part*
//! is one solid or decal of an element. *Ink* is the line that a cartoon draws along a solid's
//! edges, and where two solids meet.

use super::depth_layers::face_depth;
use super::part::Part;
use super::parts::Assembly;
use glam::Affine3A;
use reelwright_draw::{Blend, Camera, Item, Material};
use reelwright_style::Look;

/// An item in the assembly's space, with what is needed to decide whether a camera sees it.
pub(crate) struct PartItem {
    /// The item has no texture yet, since a texture's detail depends on the camera.
    pub item: Item,
    /// The index of the solid that it draws.
    pub solid: usize,
    /// If it is the line where two solids meet, the index of the other solid's element.
    pub other_element: Option<usize>,
}

impl Assembly {
    /// The faces and the ink of a prop, placed in the world.
    pub fn items(
        &self,
        look: &Look,
        world_from_assembly: Affine3A,
        camera: &Camera,
    ) -> impl Iterator<Item = Item> {
        self.part_items(look).into_iter().map(
            move |PartItem {
                      mut item, solid, ..
                  }| {
                item.world_from_mesh = world_from_assembly * item.world_from_mesh;
                self.solids[solid].with_texture(item, world_from_assembly, camera)
            },
        )
    }

    /// The decals of a prop that are not screens, placed in the world.
    pub fn decal_items(
        &self,
        look: &Look,
        world_from_assembly: Affine3A,
        camera: &Camera,
        time_sec: f64,
    ) -> Vec<Item> {
        self.decals
            .iter()
            .filter(|decal| self.element_of(decal).is_seen_from(camera.position_m))
            .filter_map(|decal| decal.decal_item(look, world_from_assembly, camera, time_sec))
            .collect()
    }

    /// The faces of every solid, then the ink of every solid, then the lines where solids meet.
    pub(crate) fn part_items(&self, look: &Look) -> Vec<PartItem> {
        // Large solids go first. They then fill whole blocks of pixels, which is the rasteriser's
        // fastest case, and small ones are drawn over them.
        let mut solids: Vec<_> = self.solids.iter().enumerate().collect();
        solids.retain(|(_, part)| part.is_visible());
        solids.sort_by(|(_, one), (_, other)| {
            other
                .bounds
                .diagonal_m()
                .total_cmp(&one.bounds.diagonal_m())
        });

        let mut items = Vec::with_capacity(2 * solids.len() + self.contact_lines.len());
        let mut add = |solid, item| {
            items.push(PartItem {
                item,
                solid,
                other_element: None,
            })
        };
        for &(index, part) in &solids {
            if part.glass.is_none() {
                add(index, face_item(part, look));
            }
        }
        if look.set_line_px > 0.0 {
            for &(index, part) in &solids {
                add(index, ink_item(part, look));
            }
            self.add_contact_items(look, &mut items);
        }
        items
    }

    fn add_contact_items(&self, look: &Look, items: &mut Vec<PartItem>) {
        for lines in &self.contact_lines {
            let smaller = &self.solids[lines.smaller];
            let larger = &self.solids[lines.larger];
            if smaller.is_visible() && larger.is_visible() {
                let id = smaller.id.child(&larger.id.0.to_string());
                items.push(PartItem {
                    item: Item::new(id, lines.mesh.clone(), ink(smaller, look)),
                    solid: lines.smaller,
                    other_element: Some(larger.element),
                });
            }
        }
    }
}

fn face_item(part: &Part, look: &Look) -> Item {
    let item = Item {
        world_from_mesh: part.assembly_from_mesh,
        depth: face_depth(part.rank),
        ..Item::new(part.id, part.solid.mesh.clone(), part.material(look, 1.0))
    };
    if part.is_opaque() {
        item
    } else {
        item.blended(Blend::Alpha)
    }
}

fn ink_item(part: &Part, look: &Look) -> Item {
    Item {
        world_from_mesh: part.assembly_from_mesh,
        ..Item::new(
            part.id.child("ink"),
            part.solid.mesh.clone(),
            ink(part, look),
        )
    }
}

fn ink(part: &Part, look: &Look) -> Material {
    Material::Ink {
        color: look.ink(part.solid.mean_color()).premultiplied(),
        width_px: look.set_line_px * part.solid.ink_width_scale,
        thins_from_m: look.set_line_thins_from_m,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{assembly, at_rest, block, look, set};

    #[test]
    fn large_solids_come_first_and_a_joint_belongs_to_the_smaller() {
        let cup = block("cup", [0.0, 1.0, 0.0], [0.1; 3]);
        let placing = at_rest(&set(&[cup, block("table", [0.0; 3], [2.0; 3])]));
        let items = assembly(&placing).part_items(&look());

        let owners: Vec<_> = items
            .iter()
            .map(|item| (item.solid, item.other_element))
            .collect();
        assert_eq!(
            owners,
            [(1, None), (0, None), (1, None), (0, None), (0, Some(1))]
        );
    }
}
