//! An assembly's data, and how each placed element becomes parts of it.
//!
//! An *assembly* is a set or a prop whose objects, its *elements*, have been placed. A *part* is
//! one solid or one decal, with the colour and the place that it has at this moment.

use super::part::{Part, PartGlass};
use crate::element::{BuiltElement, Meshes};
use crate::geometry::Level;
use crate::layout::{Detail, Layout, Need, PlacedElement, Placing};
use crate::solid::Solid;
use reelwright_draw::{ItemId, Mesh};
use reelwright_spec::value::Piece;
use reelwright_style::Look;
use reelwright_util::{HeapBytes, Seed, Srgba};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The elements of a set or a prop, as solids in one space.
#[derive(Clone)]
pub struct Assembly {
    pub(crate) layout: Arc<Layout>,
    /// The layout's elements, and then an interior's ceiling and fourth wall.
    pub(crate) elements: Vec<PlacedElement>,
    pub(crate) solids: Vec<Part>,
    pub(crate) decals: Vec<Part>,
    pub(super) contact_lines: Vec<ContactLines>,
    /// The indices of each two solids that have faces in one plane.
    pub(super) coplanar_pairs: Vec<[usize; 2]>,
    /// The memory of the meshes that were built for it alone, and are not the layout's.
    own_mesh_bytes: usize,
}

/// Which of a placing's elements are meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mobility {
    Any,
    /// Those that were given no move, and have no ancestor that was.
    Still,
    Moving,
}

impl Mobility {
    fn includes(self, element: &PlacedElement) -> bool {
        self == Mobility::Any || element.is_dynamic == (self == Mobility::Moving)
    }
}

/// The lines along which two solids meet.
#[derive(Clone)]
pub(super) struct ContactLines {
    /// Indices among the assembly's solids. The lines take the ink of the smaller.
    pub smaller: usize,
    pub larger: usize,
    /// Edges but no faces, in the assembly's space.
    pub mesh: Arc<Mesh>,
}

impl Assembly {
    /// The parts of some placed elements, with no contact lines yet. Their ids are children of
    /// `id`.
    pub(super) fn unjoined(
        id: ItemId,
        placing: &Placing,
        detail: &Detail,
        mobility: Mobility,
    ) -> Assembly {
        let mut assembly = Assembly {
            layout: placing.layout.clone(),
            elements: placing.elements.clone(),
            solids: Vec::new(),
            decals: Vec::new(),
            contact_lines: Vec::new(),
            coplanar_pairs: Vec::new(),
            own_mesh_bytes: 0,
        };
        assembly.add_parts(id, placing, detail, mobility);
        assembly
    }

    /// A copy of an assembly of still elements, with the parts of a placing's moving elements after
    /// its own. Those are not yet joined.
    pub(super) fn with_moving_parts(
        &self,
        id: ItemId,
        placing: &Placing,
        detail: &Detail,
    ) -> Assembly {
        let mut assembly = self.clone();
        assembly.elements[..placing.elements.len()].clone_from_slice(&placing.elements);
        assembly.add_parts(id, placing, detail, Mobility::Moving);
        assembly
    }

    fn add_parts(&mut self, id: ItemId, placing: &Placing, detail: &Detail, mobility: Mobility) {
        let mut own_meshes = BTreeMap::<(usize, Level), Meshes>::new();
        for (index, (built, placed)) in placing.iter().enumerate() {
            if placed.hidden || !mobility.includes(placed) {
                continue;
            }
            let Some(need) = detail.of_element(index) else {
                continue;
            };
            let form = &built.form;
            let meshes = if detail.is_full() || !form.can_be_simplified() {
                form.full_meshes()
            } else {
                let entry = own_meshes.entry((built.form_index, need.level));
                entry.or_insert_with(|| form.build(need.level))
            };
            let source = PartSource {
                built,
                placed,
                need,
                id: id.child(&built.description.id),
                index,
            };
            for (number, solid) in &meshes.solids {
                self.solids.extend(source.solid(*number, solid.clone()));
            }
            for (index, mesh) in meshes.decals.iter().filter(|_| need.is_in_view) {
                self.decals.extend(source.decal(*index, mesh));
            }
        }
        self.own_mesh_bytes = own_meshes.values().map(Meshes::heap_bytes).sum();
    }

    /// How many faces its solids have, counting a shared mesh once for each solid.
    pub(crate) fn face_count(&self) -> usize {
        self.solids.iter().map(Part::face_count).sum()
    }

    /// Gives each solid from the index `first` the style's brushwork, unless it has a texture or is
    /// a source of light.
    pub(crate) fn add_brushwork(&mut self, first: usize, look: &Look) {
        for part in &mut self.solids[first..] {
            if part.takes_light() && part.solid.texture.is_none() {
                part.brushwork = look.brushwork(&part.assembly_from_mesh, Seed(part.id.0 as u32));
            }
        }
    }

    /// The element that a part belongs to.
    pub(crate) fn element_of(&self, part: &Part) -> &PlacedElement {
        &self.elements[part.element]
    }
}

impl HeapBytes for Assembly {
    fn heap_bytes(&self) -> usize {
        let lines = self
            .contact_lines
            .iter()
            .map(|lines| lines.mesh.heap_bytes());
        self.elements.heap_bytes()
            + (self.solids.len() + self.decals.len()) * size_of::<Part>()
            + self.own_mesh_bytes
            + lines.sum::<usize>()
    }
}

/// One element, while its parts are being made.
struct PartSource<'a> {
    built: &'a BuiltElement,
    placed: &'a PlacedElement,
    need: Need,
    id: ItemId,
    /// Its index among the assembly's elements.
    index: usize,
}

impl PartSource<'_> {
    fn solid(&self, number: usize, mut solid: Solid) -> Option<Part> {
        let description = &self.built.description;
        let is_body = self.built.is_body(number);
        solid.color = self.color_now(self.built.color_of(number, solid.color), is_body);

        let mut part = self.part(self.id.nth(number), solid)?;
        if is_body {
            let is_ball = description.is_glass_ball();
            part.glass = description
                .glass
                .map(|material| PartGlass { material, is_ball });
        }
        part.casts_shadow = description.casts_shadow
            && !self.placed.is_wild()
            && part.solid.is_opaque()
            && part.glass.is_none_or(|glass| glass.is_ball);
        Some(part)
    }

    /// A decal is a white surface, which its picture multiplies.
    fn decal(&self, decal_index: usize, mesh: &Arc<Mesh>) -> Option<Part> {
        let blank = Solid::plain(mesh.clone(), Srgba::WHITE);

        let mut part = self.part(self.id.child("decal").nth(decal_index), blank)?;
        part.decal = Some(Arc::new(self.built.decal(decal_index, mesh.clone())));
        part.solid_id = self.id.nth(0);
        Some(part)
    }

    fn part(&self, id: ItemId, mut solid: Solid) -> Option<Part> {
        solid.emissive = self.built.description.emissive.share().max(solid.emissive);
        Some(Part {
            is_in_view: self.need.is_in_view,
            is_of_model: self.built.description.piece == Piece::Model,
            ..Part::new(id, self.index, solid, self.placed.world_from_element)?
        })
    }

    /// A solid's colour after what scripts have done to the element, and with its opacity.
    fn color_now(&self, built_color: Srgba, is_body: bool) -> Srgba {
        let mut color = self.placed.color.filter(|_| is_body).unwrap_or(built_color);
        if let Some(brightness) = self.placed.brightness {
            color = Srgba::from_linear(color.linear() * brightness).faded(color.alpha());
        }
        color.faded(self.built.description.opacity)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::{Move, Moves};
    use crate::testing::{at_rest, block, layout, set, with};
    use serde_json::json;

    #[test]
    fn a_script_recolours_a_body_but_not_its_trim() {
        let ring = json!({"id": "a", "piece": "prim.ring", "trim": "#00ff00"});
        let ring = with(ring, "params", json!({"rivets": 1}));
        let red = Move {
            color: Some(Srgba::rgb(0xff0000)),
            ..Move::default()
        };
        let placing = layout(&set(&[ring])).place(&Moves::from([(0, red)]));

        let assembly = Assembly::unjoined(
            ItemId::named("test"),
            &placing,
            &Detail::FULL,
            Mobility::Any,
        );
        let colors: Vec<_> = assembly
            .solids
            .iter()
            .map(|part| part.solid.color)
            .collect();
        assert_eq!(colors, [0xff0000, 0x00ff00].map(Srgba::rgb));
    }

    #[test]
    fn wild_faint_and_glass_elements_cast_no_shadow() {
        let cube = |id| block(id, [0.0; 3], [1.0; 3]);
        let placing = at_rest(&set(&[
            cube("plain"),
            with(cube("wild"), "wild", true),
            with(cube("faint"), "opacity", 0.9),
            with(cube("pane"), "glass", json!({})),
        ]));

        let assembly = Assembly::unjoined(
            ItemId::named("test"),
            &placing,
            &Detail::FULL,
            Mobility::Any,
        );
        let casts: Vec<_> = assembly
            .solids
            .iter()
            .map(|part| part.casts_shadow)
            .collect();
        assert_eq!(casts, [true, false, false, false]);
    }
}
