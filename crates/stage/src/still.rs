//! A set as light meets it: the opaque solids that never move, and the glass.

use crate::layout::{PlacedElement, Placing, Selection};
use crate::stage::{assembled, room_m};
use glam::{Affine3A, Vec3};
use reelwright_draw::{ItemId, Mesh};
use reelwright_spec::doc::{Glass, Set};
use reelwright_util::Srgba;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One solid of one colour.
#[derive(Clone)]
pub struct Surface {
    /// That of the item which draws it.
    pub id: ItemId,
    pub mesh: Arc<Mesh>,
    pub world_from_mesh: Affine3A,
    pub convex: bool,
    /// False for an interior's ceiling and fourth wall, which have no inside.
    pub closed: bool,
    pub color: Srgba,
    pub emissive: f32,
    pub blocks_key: bool,
    pub blocks_lamps: bool,
}

/// The body of an element that is glass.
#[derive(Clone)]
pub struct Glazing {
    pub id: ItemId,
    pub mesh: Arc<Mesh>,
    pub world_from_mesh: Affine3A,
    pub glass: Glass,
    /// Its alpha is the element's opacity.
    pub tint: Srgba,
    pub is_ball: bool,
}

/// The chosen solids, other than those that the placing has a move for.
pub fn still_surfaces(set: &Set, placing: &Placing, selection: &Selection) -> Vec<Surface> {
    let assembly = assembled(set, placing);
    let surfaces = assembly
        .parts
        .iter()
        .filter(|part| part.is_opaque())
        .filter_map(|part| {
            let placed = &assembly.elements[part.element];
            (!placed.is_live && selection.has(placed)).then(|| Surface {
                id: part.id,
                mesh: part.mesh.clone(),
                world_from_mesh: placed.world_from_element,
                convex: part.convex,
                closed: placed.index.is_some(),
                color: part.mean_color(),
                emissive: part.emissive,
                blocks_key: part.casts_shadow,
                blocks_lamps: part.emissive < 1.0
                    && placed
                        .index
                        .is_none_or(|index| set.elements[index].casts_shadow),
            })
        });
    surfaces.collect()
}

/// What a message would call each solid, by its id.
pub fn surface_names(set: &Set, placing: &Placing) -> BTreeMap<ItemId, String> {
    let assembly = assembled(set, placing);
    let name = |placed: &PlacedElement| match placed.index {
        Some(index) => format!("`{}`", set.elements[index].id),
        None if placed.gates.iter().any(|gate| gate.normal == Vec3::NEG_Y) => "the ceiling".into(),
        None => "the fourth wall".into(),
    };
    assembly
        .parts
        .iter()
        .map(|part| (part.id, name(&assembly.elements[part.element])))
        .collect()
}

/// The corners of the part of a set that is worth detail: a room, or what stands on a ground that may run on for miles.
pub fn focus_m(set: &Set, placing: &Placing) -> (Vec3, Vec3) {
    let both = [room_m(set, placing), placing.bounds_of_note_m()]
        .into_iter()
        .flatten();
    both.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or_default()
}
