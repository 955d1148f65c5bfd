//! Assembles a set, and closes an interior with its *shell*: a ceiling and a fourth wall.
//!
//! The fourth wall is the one at the front, where the camera usually is. Each of the two is a
//! single face that is seen only from inside the room and casts no shadow. So the camera can look
//! up or turn round without seeing the void, and can still look in from outside.

use super::part::Part;
use super::parts::{Assembly, Mobility};
use crate::layout::{Detail, Moves, PlacedElement, Placing, ViewPlane};
use crate::room::room_m;
use crate::solid::Solid;
use glam::{Affine3A, Vec3};
use reelwright_draw::{ItemId, MeshBuilder};
use reelwright_spec::doc::Element;
use reelwright_spec::doc::Set;
use reelwright_spec::value::Piece;
use reelwright_util::Srgba;

/// The shell has the colour of the set's first panel, or this one if there is no panel.
const PLAIN_WALL: Srgba = Srgba::rgb(0xd8d2c8);
/// A panel is a wall if it has this share of the room's height.
const WALL_HEIGHT_SHARE: f32 = 0.75;

/// The normals of the ceiling and the fourth wall, which both point into the room.
pub(crate) const CEILING_NORMAL: Vec3 = Vec3::NEG_Y;
const FOURTH_WALL_NORMAL: Vec3 = Vec3::NEG_Z;

/// The id from which those of all a set's items are derived.
pub(crate) fn set_id(set: &Set) -> ItemId {
    ItemId::named("set").child(&set.id)
}

impl Assembly {
    /// A set's parts and its shell, in the world. They are not yet joined.
    pub(crate) fn of_set(
        set: &Set,
        placing: &Placing,
        detail: &Detail,
        mobility: Mobility,
    ) -> Assembly {
        let mut assembly =
            Assembly::unjoined(set_id(set).child("elements"), placing, detail, mobility);

        // A scanned room has a ceiling and walls of its own, unless its set asks for a ceiling.
        let has_shell =
            set.is_interior() && (set.ceiling_m.is_some() || !placing.layout.has_scans());
        // The room is measured at rest, so that its ceiling stays put when something flies above.
        if has_shell && let Some(room_m) = room_m(set, &placing.layout.place(&Moves::new())) {
            assembly.add_shell(set, room_m);
        }
        assembly
    }

    /// The assembly of a set's still elements, with the moving ones added but not yet joined.
    pub(crate) fn with_moving_elements(
        &self,
        set: &Set,
        placing: &Placing,
        detail: &Detail,
    ) -> Assembly {
        self.with_moving_parts(set_id(set).child("elements"), placing, detail)
    }

    fn add_shell(&mut self, set: &Set, (low_m, high_m): (Vec3, Vec3)) {
        let mut panels = set
            .elements
            .iter()
            .filter(|element| element.piece == Piece::Panel);
        // A shelf or a picture frame may be a panel too, and be listed before the walls.
        let is_wall =
            |panel: &&Element| panel.size_m().y >= (high_m.y - low_m.y) * WALL_HEIGHT_SHARE;
        let panel = panels.clone().find(is_wall).or(panels.next());
        let color = panel.map_or(PLAIN_WALL, |panel| panel.color.0.opaque());

        let top_left_m = high_m.with_x(low_m.x);
        let ceiling_m = [
            low_m.with_y(high_m.y),
            high_m.with_z(low_m.z),
            high_m,
            top_left_m,
        ];
        let wall_m = [
            low_m.with_z(high_m.z),
            top_left_m,
            high_m,
            high_m.with_y(low_m.y),
        ];
        let faces = [
            ("ceiling", ceiling_m, CEILING_NORMAL),
            ("fourth wall", wall_m, FOURTH_WALL_NORMAL),
        ];

        for (name, corners_m, normal) in faces {
            let mut mesh = MeshBuilder::default();
            mesh.flat_face(corners_m, normal);
            let solid = Solid {
                convex: true,
                ink_width_scale: 1.0,
                ..Solid::plain(mesh.build().into(), color)
            };

            let id = set_id(set).child(name);
            self.solids.extend(Part::new(
                id,
                self.elements.len(),
                solid,
                Affine3A::IDENTITY,
            ));
            self.elements.push(PlacedElement {
                view_planes: vec![ViewPlane {
                    point_m: high_m,
                    normal,
                }],
                ..PlacedElement::default()
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{area_m2, at_rest, block, set};

    #[test]
    fn an_interior_gets_a_ceiling_and_a_wall_that_are_seen_only_from_inside() {
        let mut set = set(&[block("floor", [0.0, 0.5, 0.0], [4.0, 1.0, 5.0])]);
        assert_eq!(
            Assembly::of_set(&set, &at_rest(&set), &Detail::FULL, Mobility::Any)
                .solids
                .len(),
            1
        );

        set.ceiling_m = Some(3.0);
        let assembly = Assembly::of_set(&set, &at_rest(&set), &Detail::FULL, Mobility::Any);
        let shell = &assembly.solids[1..];
        let areas_m2: Vec<_> = shell.iter().map(|part| area_m2(&part.solid.mesh)).collect();
        assert_eq!(areas_m2, [20.0, 12.0]);
        for part in shell {
            assert!(assembly.element_of(part).is_seen_from(Vec3::Y * 2.0));
            assert!(!assembly.element_of(part).is_seen_from(Vec3::splat(10.0)));
        }
    }
}
