//! Sorts translucent items from far to near, for the painter's algorithm.

use glam::{Affine3A, Vec3};
use reelwright_draw::{Item, Mesh};

/// A mesh that is no thicker than this fraction of its radius is sorted as a flat pane.
const PANE_THICKNESS_FRACTION: f32 = 0.3;
/// A group that has been split this many times is sorted by distance alone. Each split passes over
/// the whole group, so a stack of panes would otherwise take quadratic time.
const MAX_SPLITS: usize = 128;

/// See-through items that are sorted as one thing, and keep their order among themselves.
#[derive(Clone)]
pub(crate) struct Translucent {
    /// In world space.
    centre_m: Vec3,
    pane: Option<Pane>,
    items: Vec<Item>,
}

#[derive(Clone, Copy)]
struct Pane {
    normal: Vec3,
    radius_m: f32,
}

impl From<reelwright_fx::Drawn> for Translucent {
    fn from(effect: reelwright_fx::Drawn) -> Translucent {
        Translucent {
            centre_m: effect.centre_m,
            pane: None,
            items: effect.items,
        }
    }
}

impl From<Item> for Translucent {
    fn from(item: Item) -> Translucent {
        Translucent::shaped_like(&item.mesh.clone(), item.world_from_mesh, vec![item])
    }
}

impl Translucent {
    /// Items that are sorted as this mesh would be.
    pub fn shaped_like(mesh: &Mesh, world_from_mesh: Affine3A, items: Vec<Item>) -> Translucent {
        let (centre_m, radius_m) = mesh.bounding_ball_m();
        let is_thin_along = |axis: &Vec3| {
            let mut corners = mesh.faces().iter().flat_map(|face| mesh.corners(face));
            corners.all(|corner| {
                (corner.position_m - centre_m).dot(*axis).abs() * 2.0
                    <= radius_m * PANE_THICKNESS_FRACTION
            })
        };

        // A mesh that is thin along two axes is a rod.
        let thin_axes: Vec<_> = Vec3::AXES.into_iter().filter(is_thin_along).collect();
        let pane = match thin_axes[..] {
            [axis] => Some(Pane {
                normal: world_from_mesh.transform_vector3(axis),
                radius_m,
            }),
            _ => None,
        };
        Translucent {
            centre_m: world_from_mesh.transform_point3(centre_m),
            pane,
            items,
        }
    }
}

/// The items of some things, from the farthest thing to the nearest.
///
/// The centre of a wide pane says little about what is behind it. So the largest pane splits the
/// rest by the side of it that they are on, as in a BSP tree, and each side is sorted in the same
/// way. Things at one distance keep their order, so that an effect's later emitters lie over its
/// earlier.
pub(crate) fn far_to_near(things: Vec<Translucent>, eye_m: Vec3) -> Vec<Item> {
    let mut sorted = Vec::new();
    // The group at the end is the farthest that is still to be sorted. Each has its count of splits.
    let mut groups = vec![(things, 0)];
    while let Some((mut group, splits)) = groups.pop() {
        let may_split = group.len() > 1 && splits < MAX_SPLITS;
        let Some((index, pane)) = largest_pane(&group).filter(|_| may_split) else {
            group.sort_by(|a, b| {
                b.centre_m
                    .distance(eye_m)
                    .total_cmp(&a.centre_m.distance(eye_m))
            });
            sorted.extend(group.into_iter().flat_map(|thing| thing.items));
            continue;
        };
        let divider = group.remove(index);
        let height_m = |point_m: Vec3| pane.normal.dot(point_m - divider.centre_m);
        let is_on_eyes_side =
            |thing: &Translucent| height_m(thing.centre_m) * height_m(eye_m) > 0.0;
        let (near, far) = group.into_iter().partition(is_on_eyes_side);
        groups.extend([near, vec![divider], far].map(|group| (group, splits + 1)));
    }
    sorted
}

fn largest_pane(things: &[Translucent]) -> Option<(usize, Pane)> {
    let panes = things
        .iter()
        .enumerate()
        .filter_map(|(index, thing)| Some((index, thing.pane?)));
    panes.max_by(|(_, first), (_, second)| first.radius_m.total_cmp(&second.radius_m))
}
