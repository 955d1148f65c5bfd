//! A list of elements, built and posed: the body of a set or a prop.

use crate::contact::{self, TOUCH_M};
use crate::piece::{self, PieceSolid};
use crate::world::{Aabb, BoxIndex, WorldFace, world_faces};
use glam::{Affine3A, Vec3};
use reelwright_draw::{Blend, Depth, Item, ItemId, Material, Mesh};
use reelwright_spec::doc::Element;
use reelwright_style::Look;
use reelwright_util::Srgba;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many things can be stacked in one plane and keep their order. Each takes two depth layers, its own and its
/// shadows'.
pub(crate) const COPLANAR_RANKS: u8 = 7;

/// An element, where it stands.
#[derive(Clone, Debug)]
pub struct PlacedElement {
    pub world_from_element: Affine3A,
    /// Of its body, without trim or rivets.
    pub bounds: Aabb,
    /// The same in its own frame.
    own_bounds: Aabb,
    /// The inner faces of the wild walls that it is, or hangs on.
    gates: Vec<Gate>,
}

/// A plane that the camera must be in front of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gate {
    pub point_m: Vec3,
    pub normal: Vec3,
}

impl PlacedElement {
    /// The middle of its top, where looks and gestures aim and where a sitter rests.
    pub fn top_centre_m(&self) -> Vec3 {
        self.bounds.centre_m().with_y(self.bounds.max_m.y).as_vec3()
    }

    /// The point of its top that is nearest `point_m`, and at least `inset_m` from its edges if it is wide enough.
    pub fn nearest_on_top_m(&self, point_m: Vec3, inset_m: f32) -> Vec3 {
        let (centre_m, reach_m) = (self.own_bounds.centre_m().as_vec3(), self.own_bounds.size_m().as_vec3() / 2.0);
        let room_m = (reach_m - inset_m).max(Vec3::ZERO);
        let own_m =
            self.world_from_element.inverse().transform_point3(point_m).clamp(centre_m - room_m, centre_m + room_m);
        self.world_from_element.transform_point3(own_m).with_y(self.bounds.max_m.y as f32)
    }

    pub fn is_seen_from(&self, eye_m: Vec3) -> bool {
        self.gates.iter().all(|gate| gate.normal.dot(eye_m - gate.point_m) > 0.0)
    }
}

/// One solid of an element.
pub(crate) struct Part {
    pub id: ItemId,
    pub element: usize,
    pub mesh: Arc<Mesh>,
    pub faces: Vec<WorldFace>,
    pub bounds: Aabb,
    pub convex: bool,
    /// Its alpha holds the element's opacity.
    pub color: Srgba,
    pub emissive: f32,
    pub casts_shadow: bool,
    pub ink_share: f32,
    /// It wins over parts of lower rank in the same plane.
    pub rank: u8,
}

impl Part {
    pub fn is_opaque(&self) -> bool {
        self.color.alpha() == 1.0
    }
}

/// The lines where two parts meet.
struct Contact {
    /// The smaller part, whose ink it takes, and the larger.
    parts: [usize; 2],
    mesh: Arc<Mesh>,
}

/// Elements as solids in one space.
pub struct Assembly {
    index_of: BTreeMap<String, usize>,
    pub(crate) elements: Vec<PlacedElement>,
    pub(crate) parts: Vec<Part>,
    contacts: Vec<Contact>,
}

/// An item, and the elements that must both be seen for it to be drawn.
pub(crate) struct Gated {
    pub item: Item,
    pub elements: [usize; 2],
}

impl Assembly {
    /// Builds elements whose parents exist and form no cycle. Their items' ids are children of `id`.
    pub fn new(id: ItemId, elements: &[Element]) -> Assembly {
        let mut assembly = Assembly::unjoined(id, elements);
        assembly.join();
        assembly
    }

    /// The same, with no contacts yet, so that more parts can be added.
    pub(crate) fn unjoined(id: ItemId, elements: &[Element]) -> Assembly {
        let index_of = elements.iter().enumerate().map(|(index, element)| (element.id.clone(), index)).collect();
        let mut assembly = Assembly { index_of, elements: Vec::new(), parts: Vec::new(), contacts: Vec::new() };
        let solids: Vec<_> = elements.iter().map(piece::build).collect();
        let poses = assembly.poses(elements, &solids);
        for ((element, solids), (world_from_element, gates)) in elements.iter().zip(solids).zip(poses) {
            let solids =
                solids.into_iter().map(|solid| PieceSolid { color: solid.color.faded(element.opacity), ..solid });
            let casts_shadow = element.casts_shadow && gates.is_empty();
            assembly.add(
                id.child(&element.id),
                world_from_element,
                gates,
                solids,
                element.emissive.share(),
                casts_shadow,
            );
        }
        assembly
    }

    /// Each element's frame and gates, with parents worked out before their children.
    fn poses(&self, elements: &[Element], solids: &[Vec<PieceSolid>]) -> Vec<(Affine3A, Vec<Gate>)> {
        let parent_of = |index: usize| elements[index].parent.as_ref().and_then(|id| self.index_of.get(id)).copied();
        let mut poses: Vec<Option<(Affine3A, Vec<Gate>)>> = vec![None; elements.len()];
        for start in 0..elements.len() {
            let lineage = std::iter::successors(Some(start), |&index| parent_of(index));
            let unposed: Vec<_> = lineage.take_while(|&index| poses[index].is_none()).collect();
            for index in unposed.into_iter().rev() {
                let (world_from_parent, mut gates) =
                    parent_of(index).and_then(|parent| poses[parent].clone()).unwrap_or_default();
                let placed = world_from_parent * parent_from_element(&elements[index]);
                if elements[index].wild {
                    let body = &solids[index][0].solid.mesh;
                    let front_m = body
                        .faces()
                        .iter()
                        .flat_map(|face| body.corners(face))
                        .map(|v| v.position_m.z)
                        .fold(0.0, f32::max);
                    gates.push(Gate {
                        point_m: placed.transform_point3(Vec3::Z * front_m),
                        normal: placed.transform_vector3(Vec3::Z),
                    });
                }
                poses[index] = Some((placed, gates));
            }
        }
        poses.into_iter().flatten().collect()
    }

    pub(crate) fn add(
        &mut self,
        id: ItemId,
        world_from_element: Affine3A,
        gates: Vec<Gate>,
        solids: impl IntoIterator<Item = PieceSolid>,
        emissive: f32,
        casts_shadow: bool,
    ) {
        let (element, first_part) = (self.elements.len(), self.parts.len());
        for (index, PieceSolid { solid, color, ink_share }) in solids.into_iter().enumerate() {
            let faces = world_faces(&solid.mesh, world_from_element);
            let Some(bounds) = faces.iter().map(|face| face.bounds).reduce(Aabb::union) else { continue };
            let (id, mesh, convex) = (id.nth(index), Arc::new(solid.mesh), solid.convex);
            let casts_shadow = casts_shadow && color.alpha() == 1.0;
            self.parts.push(Part {
                id,
                element,
                mesh,
                faces,
                bounds,
                convex,
                color,
                emissive,
                casts_shadow,
                ink_share,
                rank: 0,
            });
        }
        let origin_m = world_from_element.translation.as_dvec3();
        let bounds = self.parts.get(first_part).map_or(Aabb { min_m: origin_m, max_m: origin_m }, |body| body.bounds);
        let body = self.parts.get(first_part).map(|body| &body.mesh);
        let corners = body.into_iter().flat_map(|mesh| mesh.faces().iter().flat_map(|face| mesh.corners(face)));
        let own_bounds = Aabb::around(corners.map(|corner| corner.position_m.as_dvec3())).unwrap_or_default();
        self.elements.push(PlacedElement { world_from_element, bounds, own_bounds, gates });
    }

    /// Finds the contacts between parts, and ranks those that share a plane in the order in which they were given.
    pub(crate) fn join(&mut self) {
        let index = BoxIndex::new(self.parts.iter().map(|part| part.bounds).enumerate());
        for later in 0..self.parts.len() {
            for earlier in
                index.touching(self.parts[later].bounds.grown(2.0 * TOUCH_M)).into_iter().take_while(|&i| i < later)
            {
                let (a, b) = (&self.parts[earlier], &self.parts[later]);
                let meeting = contact::between(&a.faces, a.bounds, &b.faces, b.bounds);
                if !meeting.lines.is_empty() {
                    let smaller_first = a.bounds.size_m().length() < b.bounds.size_m().length();
                    let parts = if smaller_first { [earlier, later] } else { [later, earlier] };
                    self.contacts.push(Contact { parts, mesh: Arc::new(meeting.lines.build()) });
                }
                if meeting.coplanar {
                    self.parts[later].rank = b.rank.max(a.rank + 1).min(COPLANAR_RANKS - 1);
                }
            }
        }
    }

    /// The number of elements that were asked for.
    pub fn element_count(&self) -> usize {
        self.index_of.len()
    }

    pub fn element(&self, id: &str) -> Option<&PlacedElement> {
        self.elements.get(*self.index_of.get(id)?)
    }

    /// The box round every element.
    pub fn bounds(&self) -> Option<Aabb> {
        self.elements[..self.element_count()].iter().map(|element| element.bounds).reduce(Aabb::union)
    }

    /// Every face and line, large faces first: they then fill whole blocks, and small things are drawn over them.
    pub(crate) fn gated_items(&self, look: &Look) -> Vec<Gated> {
        let mut parts: Vec<_> = self.parts.iter().filter(|part| part.color.alpha() > 0.0).collect();
        parts.sort_by(|a, b| b.bounds.size_m().length().total_cmp(&a.bounds.size_m().length()));
        let placed = |part: &Part, item: Item| {
            let world_from_mesh = self.elements[part.element].world_from_element;
            Gated { item: Item { world_from_mesh, ..item }, elements: [part.element; 2] }
        };
        let mut items = Vec::new();
        for &part in &parts {
            let item = Item::new(part.id, part.mesh.clone(), look.surface(part.color, part.emissive, 1.0));
            let item = Item { depth: Depth { layer: 2 * part.rank, ..Depth::SOLID }, ..item };
            items.push(placed(part, if part.is_opaque() { item } else { item.blended(Blend::Alpha) }));
        }
        if look.set_line_px > 0.0 {
            let ink = |part: &Part| Material::Ink {
                color: look.ink(part.color).premultiplied(),
                width_px: look.set_line_px * part.ink_share,
            };
            items.extend(
                parts.iter().map(|part| placed(part, Item::new(part.id.child("ink"), part.mesh.clone(), ink(part)))),
            );
            for Contact { parts, mesh } in &self.contacts {
                let [small, large] = parts.map(|index| &self.parts[index]);
                if small.color.alpha() > 0.0 && large.color.alpha() > 0.0 {
                    let item = Item::new(small.id.child(&large.id.0.to_string()), mesh.clone(), ink(small));
                    items.push(Gated { item, elements: [small.element, large.element] });
                }
            }
        }
        items
    }

    /// Every face and line, moved as one.
    pub fn items(&self, look: &Look, world_from_assembly: Affine3A) -> impl Iterator<Item = Item> {
        let moved =
            move |Gated { item, .. }| Item { world_from_mesh: world_from_assembly * item.world_from_mesh, ..item };
        self.gated_items(look).into_iter().map(moved)
    }
}

/// Yaw, then tilt, both about the pivot.
fn parent_from_element(element: &Element) -> Affine3A {
    let turn = Affine3A::from_rotation_y(element.yaw_deg.to_radians())
        * Affine3A::from_rotation_x(element.params.tilt_deg.to_radians());
    Affine3A::from_translation(element.position_m.0 + element.pivot_m.0)
        * turn
        * Affine3A::from_translation(-element.pivot_m.0)
}
