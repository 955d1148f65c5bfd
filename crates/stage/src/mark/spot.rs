//! Chooses where a damage mark (a crack, scorch, dent or stain) goes on its *element*, which is one
//! object of a set. Defaults fill in whatever the document leaves out.
//!
//! By default a mark goes in the middle of the side that can best be seen from the middle of the
//! stage. On a panel or a ring that has an opening, a crack goes in the opening, as if that were a
//! window, and any other mark goes beside it. All points are in the element's space.

use super::site::{Plane, Site};
use crate::element::{BuiltElement, openings};
use crate::geometry::rectangle;
use crate::layout::PlacedElement;
use glam::{Vec2, Vec3, Vec3Swizzles};
use reelwright_draw::mesh::Face;
use reelwright_draw::{Mesh, Region};
use reelwright_spec::doc::{Damage, DamageKind, Spot};
use reelwright_util::polygon::sides;

/// An element no higher than this fraction of its width and of its depth takes its marks on top.
const FLAT_HEIGHT_FRACTION: f32 = 0.34;
/// Such a flat element takes its marks underneath if it is more than this far above the middle of
/// the stage.
const OVERHEAD_M: f32 = 1.0;
/// The left or right side must show this many times as much as the front or back to be chosen.
const FRONT_PREFERENCE: f32 = 2.5;

/// A face that looks away from the middle of the stage counts as this much further from a point.
const UNSEEN_PENALTY_M: f32 = 0.25;
/// The penalty is waived if the point is at least this far in front of the face, and so is clearly
/// meant for that face.
const CLEARLY_IN_FRONT_M: f32 = 1e-3;

/// The site for a mark of some radius. `middle_m` is the middle of the stage, in the world.
pub(super) fn choose(
    damage: &Damage,
    element: &BuiltElement,
    placed: &PlacedElement,
    middle_m: Vec3,
    radius_m: f32,
) -> Site {
    let element_from_world = placed.world_from_element.inverse();
    let centre_m = element.bounds.centre_m().as_vec3();
    let size_m = element.bounds.size_m().as_vec3();
    let to_middle_m = element_from_world.transform_point3(middle_m) - centre_m;
    let openings = openings(&element.description);
    let body = element.form.unkept_body();

    let normal = match (damage.face, damage.spot_m) {
        (Some(face), _) => face.normal(),
        _ if !openings.is_empty() => Vec3::Z * minus_one_if(to_middle_m.z < 0.0),
        (None, Some(Spot::InWorld(point_m))) => {
            let point_m = element_from_world.transform_point3(point_m);
            nearest_normal(&body.mesh, point_m, to_middle_m)
        }
        _ => most_visible_side(size_m, to_middle_m),
    };
    let world_up = element_from_world.transform_vector3(Vec3::Y);
    let mut plane = Plane::new(centre_m + normal * size_m / 2.0, normal, world_up);

    // Openings run from the front to the back, and do not show on any other side.
    let outlines = if normal.z.abs() == 1.0 {
        openings.outlines()
    } else {
        &[]
    };
    let windows: Vec<_> = outlines
        .iter()
        .cloned()
        .map(Region::from_simple_outline)
        .collect();
    plane.centre_m += match damage.spot_m {
        Some(Spot::OnFace(offset_m)) => plane.right * offset_m.x + plane.up * offset_m.y,
        Some(Spot::InWorld(point_m)) => {
            (element_from_world.transform_point3(point_m) - plane.centre_m).reject_from(normal)
        }
        None => default_offset_m(damage.kind, &windows, size_m.x),
    };

    if damage.kind == DamageKind::Crack
        && let Some(window) = windows
            .iter()
            .find(|window| window.contains(plane.centre_m.xy()))
    {
        // A doorway may be cut larger than the panel that it is in.
        return Site::in_window(
            plane,
            &window.intersection(&rectangle(Vec2::ZERO, size_m.xy())),
        );
    }
    let is_glass = element.description.glass.is_some() || element.is_faint();
    Site::on_body(plane, &body, radius_m, is_glass)
}

/// -1 if the condition holds, and 1 if it does not.
fn minus_one_if(is_negative: bool) -> f32 {
    if is_negative { -1.0 } else { 1.0 }
}

/// Where a mark with no spot goes, from the middle of a side that is `width_m` wide.
fn default_offset_m(kind: DamageKind, windows: &[Region], width_m: f32) -> Vec3 {
    let largest = windows
        .iter()
        .max_by(|one, other| one.area().total_cmp(&other.area()));
    let Some((low_m, high_m)) = largest.and_then(Region::bounds) else {
        return Vec3::ZERO;
    };
    if kind == DamageKind::Crack {
        return low_m.midpoint(high_m).extend(0.0);
    }

    // It goes halfway across the wider of the two stretches of wall beside the window.
    let is_left_wider = low_m.x + high_m.x > 0.0;
    let doubled_x_m = if is_left_wider {
        low_m.x - width_m / 2.0
    } else {
        high_m.x + width_m / 2.0
    };
    Vec3::new(doubled_x_m / 2.0, low_m.y.midpoint(high_m.y), 0.0)
}

/// The normal of the top of a flat box, or else of the side that shows most to a viewer.
fn most_visible_side(size_m: Vec3, to_viewer_m: Vec3) -> Vec3 {
    if size_m.y <= FLAT_HEIGHT_FRACTION * size_m.x.min(size_m.z) {
        return Vec3::Y * minus_one_if(to_viewer_m.y < -OVERHEAD_M);
    }

    // A side looks as wide as its width times how far in front of it the viewer is.
    let side_score = to_viewer_m.x.abs() * size_m.z;
    let front_score = FRONT_PREFERENCE * to_viewer_m.z.abs().max(size_m.z) * size_m.x;
    if side_score > front_score {
        Vec3::X * to_viewer_m.x.signum()
    } else {
        Vec3::Z * minus_one_if(to_viewer_m.z < -size_m.z / 2.0)
    }
}

/// The normal of the face nearest a point. Of faces about as near, it is one that a viewer can see.
fn nearest_normal(body: &Mesh, point_m: Vec3, to_viewer_m: Vec3) -> Vec3 {
    let faces = body.faces().iter();
    faces
        .map(|face| {
            (
                weighted_distance_m(body, face, point_m, to_viewer_m),
                face.normal,
            )
        })
        .min_by(|(one_m, _), (other_m, _)| one_m.total_cmp(other_m))
        .map_or(Vec3::Z, |(_, normal)| normal)
}

/// About how far a point is from a face, and more if a viewer cannot see the face.
fn weighted_distance_m(body: &Mesh, face: &Face, point_m: Vec3, to_viewer_m: Vec3) -> f32 {
    let corners = body.corners(face);
    let height_m = face.normal.dot(point_m - corners[0].position_m);
    let past_sides_m = sides(corners).map(|(from, to)| {
        let outward = (to.position_m - from.position_m)
            .cross(face.normal)
            .normalize_or_zero();
        outward.dot(point_m - from.position_m)
    });
    let distance_m = Vec2::new(height_m, past_sides_m.fold(0.0, f32::max)).length();

    let is_unseen = height_m < CLEARLY_IN_FRONT_M && face.normal.dot(to_viewer_m) < 0.0;
    distance_m + UNSEEN_PENALTY_M * f32::from(is_unseen)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Level, Prism};
    use glam::{vec2, vec3};

    #[test]
    fn a_floor_is_marked_on_top_a_ceiling_underneath_and_a_crate_in_front() {
        let slab_m = vec3(4.0, 0.1, 4.0);
        assert_eq!(most_visible_side(slab_m, vec3(0.0, 1.5, 0.0)), Vec3::Y);
        assert_eq!(most_visible_side(slab_m, vec3(0.0, -1.5, 0.0)), Vec3::NEG_Y);
        assert_eq!(most_visible_side(Vec3::ONE, vec3(3.0, 1.0, 2.0)), Vec3::Z);
        assert_eq!(
            most_visible_side(Vec3::ONE, vec3(-6.0, 1.0, 2.0)),
            Vec3::NEG_X
        );
    }

    #[test]
    fn a_crack_goes_in_a_window_and_a_stain_beside_it() {
        let windows = [rectangle(vec2(1.0, 0.5), Vec2::splat(2.0))];
        assert_eq!(
            default_offset_m(DamageKind::Crack, &windows, 6.0),
            vec3(1.0, 0.5, 0.0)
        );
        assert_eq!(
            default_offset_m(DamageKind::Stain, &windows, 6.0),
            vec3(-1.5, 0.5, 0.0)
        );
    }

    #[test]
    fn a_point_inside_a_thin_wall_goes_to_the_side_that_is_seen() {
        let wall = Prism::new(rectangle(Vec2::ZERO, Vec2::splat(4.0)), 0.1)
            .build(Level::FULL)
            .mesh;
        assert_eq!(nearest_normal(&wall, Vec3::Z * -0.04, Vec3::Z), Vec3::Z);
        assert_eq!(nearest_normal(&wall, Vec3::Z * -0.06, Vec3::Z), Vec3::NEG_Z);
    }
}
