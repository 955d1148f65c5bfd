//! A set as a ray tracer needs it: the opaque solids that never move, and the solids of glass.
//!
//! Lightmaps and reflections are traced once for many frames, so they leave out whatever moves. An
//! *element* is one object of the set, and is made of one or more solids.

use crate::assembly::{Assembly, CEILING_NORMAL, Mobility, Part};
use crate::layout::{Detail, PlacedElement, Placing, Selection};
use glam::Affine3A;
use reelwright_draw::{ItemId, Mesh};
use reelwright_spec::doc::{Glass, Set};
use reelwright_util::Srgba;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One opaque solid of one colour.
#[derive(Clone)]
pub struct Surface {
    /// The id of the item that draws it.
    pub id: ItemId,
    pub mesh: Arc<Mesh>,
    pub world_from_mesh: Affine3A,
    pub convex: bool,
    /// False for an interior's ceiling and fourth wall, which are single faces with no inside.
    pub closed: bool,
    /// For a textured solid, its mean colour.
    pub color: Srgba,
    /// How far it shows its own colour whatever the light, from 0 to 1.
    pub emissive: f32,
    /// Whether it casts a shadow in the key light.
    pub blocks_key: bool,
    /// Whether it casts a shadow in the light of lamps.
    pub blocks_lamps: bool,
}

/// The body of an element that is made of glass.
#[derive(Clone)]
pub struct GlassSolid {
    pub id: ItemId,
    pub mesh: Arc<Mesh>,
    pub world_from_mesh: Affine3A,
    pub glass: Glass,
    /// Its alpha is the element's opacity.
    pub tint: Srgba,
    /// A ball refracts. Any other glass is a thin pane, which does not.
    pub is_ball: bool,
    /// Whether a track or a script moves its element, or one that the element is attached to.
    pub may_move: bool,
}

impl GlassSolid {
    /// `None` unless the part is glass.
    pub(crate) fn of(part: &Part, may_move: bool) -> Option<GlassSolid> {
        let glass = part.glass?;
        Some(GlassSolid {
            id: part.id,
            mesh: part.solid.mesh.clone(),
            world_from_mesh: part.assembly_from_mesh,
            glass: glass.material,
            tint: part.glass_tint(),
            is_ball: glass.is_ball,
            may_move,
        })
    }
}

/// The opaque solids of the selected elements that never move. An element counts as moving if
/// `placing` was given a move for it or for one of its ancestors.
pub fn static_surfaces(set: &Set, placing: &Placing, selection: &Selection) -> Vec<Surface> {
    let assembly = Assembly::of_set(set, placing, &Detail::for_tracing(placing), Mobility::Any);
    let mut surfaces = Vec::new();
    for part in &assembly.solids {
        let placed = assembly.element_of(part);
        if !part.is_opaque() || placed.is_dynamic || !selection.has(placed) {
            continue;
        }

        // Wild walls and the ceiling let the key in from outside, but keep the lamps' light in.
        let may_cast_shadow = placed
            .index
            .is_none_or(|index| set.elements[index].casts_shadow);
        surfaces.push(Surface {
            id: part.id,
            mesh: part.solid.mesh.clone(),
            world_from_mesh: part.assembly_from_mesh,
            convex: part.solid.convex,
            closed: placed.index.is_some(),
            color: part.solid.mean_color(),
            emissive: part.solid.emissive,
            blocks_key: part.casts_shadow,
            blocks_lamps: part.takes_light() && may_cast_shadow,
        });
    }
    surfaces
}

/// What a message to the user would call each solid, by the solid's id.
pub fn surface_names(set: &Set, placing: &Placing) -> BTreeMap<ItemId, String> {
    let assembly = Assembly::of_set(set, placing, &Detail::for_tracing(placing), Mobility::Any);
    let parts = assembly.solids.iter();
    parts
        .map(|part| (part.id, name_of(assembly.element_of(part), set)))
        .collect()
}

fn name_of(placed: &PlacedElement, set: &Set) -> String {
    let is_ceiling = placed
        .view_planes
        .iter()
        .any(|plane| plane.normal == CEILING_NORMAL);
    match placed.index {
        Some(index) => format!("`{}`", set.elements[index].id),
        None if is_ceiling => "the ceiling".into(),
        None => "the fourth wall".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::{Move, Moves};
    use crate::testing::{block, layout, set};

    #[test]
    fn what_moves_is_left_out_and_the_ceiling_blocks_only_lamps() {
        let cube = |id| block(id, [0.0; 3], [1.0; 3]);
        let mut set = set(&[cube("crate"), cube("door")]);
        set.ceiling_m = Some(3.0);
        let placing = layout(&set).place(&Moves::from([(1, Move::default())]));

        let names = surface_names(&set, &placing);
        let found: Vec<_> = (static_surfaces(&set, &placing, &Selection::default()).iter())
            .map(|surface| {
                (
                    &*names[&surface.id],
                    surface.blocks_key,
                    surface.blocks_lamps,
                )
            })
            .collect();
        let expected = [
            ("`crate`", true, true),
            ("the ceiling", false, true),
            ("the fourth wall", false, true),
        ];
        assert_eq!(found, expected);
    }
}
