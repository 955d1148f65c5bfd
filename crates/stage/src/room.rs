//! Measures a whole set: the space that an interior encloses, and where the action is likely to be.
//!
//! A box is given as its minimum and maximum corners, in the world.

use crate::geometry::Aabb;
use crate::layout::Placing;
use glam::Vec3;
use reelwright_spec::doc::Set;

const HEAD_HEIGHT_M: f32 = 1.5;
/// In an exterior, the action is taken to be this far in front of the scenery.
const IN_FRONT_M: f32 = 3.0;

/// The box that an interior encloses. Whatever the set does not state is taken from its elements,
/// which are the objects in it. `None` for an exterior, and for an interior that has neither
/// elements nor a floor plan.
pub fn room_m(set: &Set, placing: &Placing) -> Option<(Vec3, Vec3)> {
    if !set.is_interior() {
        return None;
    }
    let elements_m = placing.bounds().map(Aabb::min_max_m);
    let Some(plan) = &set.bounds else {
        let (low_m, high_m) = elements_m?;
        return Some((low_m, high_m.with_y(set.ceiling_m.unwrap_or(high_m.y))));
    };

    let (low_m, high_m) = elements_m.unwrap_or_default();
    let floor_m = low_m.y.min(0.0);
    let ceiling_m = set.ceiling_m.unwrap_or(high_m.y);
    Some((
        Vec3::new(plan.min_x, floor_m, plan.min_z),
        Vec3::new(plan.max_x, ceiling_m, plan.max_z),
    ))
}

/// Where the action is taken to be: at head height, in the middle of an interior or in front of an
/// exterior.
pub fn middle_m(set: &Set, placing: &Placing) -> Vec3 {
    let on_plan_m = if let Some((low_m, high_m)) = room_m(set, placing) {
        low_m.midpoint(high_m)
    } else if let Some((low_m, high_m)) = placing.bounds_without_ground_m() {
        low_m.midpoint(high_m).with_z(high_m.z + IN_FRONT_M)
    } else {
        Vec3::ZERO
    };
    on_plan_m.with_y(HEAD_HEIGHT_M)
}

/// The box round the part of a set that is worth lighting in detail: its room, and all that stands
/// on its ground. The ground itself may run on for miles.
pub fn focus_m(set: &Set, placing: &Placing) -> (Vec3, Vec3) {
    let boxes = [room_m(set, placing), placing.bounds_without_ground_m()];
    let both = boxes
        .into_iter()
        .flatten()
        .map(Aabb::from_min_max)
        .reduce(Aabb::union);
    both.unwrap_or_default().min_max_m()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at_rest, block, set};
    use glam::vec3;

    #[test]
    fn a_ceiling_makes_a_room_and_brings_the_action_into_it() {
        let mut set = set(&[block("crate", [1.0; 3], [2.0; 3])]);
        let placing = at_rest(&set);
        assert_eq!(room_m(&set, &placing), None);
        assert_eq!(middle_m(&set, &placing), vec3(1.0, 1.5, 5.0));

        set.ceiling_m = Some(3.0);
        assert_eq!(
            room_m(&set, &placing),
            Some((Vec3::ZERO, vec3(2.0, 3.0, 2.0)))
        );
        assert_eq!(middle_m(&set, &placing), vec3(1.0, 1.5, 1.0));
        assert_eq!(focus_m(&set, &placing), (Vec3::ZERO, vec3(2.0, 3.0, 2.0)));
    }
}
