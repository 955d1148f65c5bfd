//! Puts see-through things in the order in which they must be drawn.

use glam::{Affine3A, Vec3};
use reelwright_draw::{Item, Mesh};

/// A mesh no thicker than this share of its radius is a pane.
const PANE_THICKNESS: f32 = 0.3;

/// Items that keep their own order.
#[derive(Clone)]
pub struct Veil {
    centre_m: Vec3,
    /// The normal and the radius, if it is a pane.
    pane: Option<(Vec3, f32)>,
    items: Vec<Item>,
}

impl From<reelwright_fx::Drawn> for Veil {
    fn from(drawn: reelwright_fx::Drawn) -> Veil {
        Veil {
            centre_m: drawn.centre_m,
            pane: None,
            items: drawn.items,
        }
    }
}

impl From<Item> for Veil {
    fn from(item: Item) -> Veil {
        Veil::in_place_of(&item.mesh.clone(), item.world_from_mesh, vec![item])
    }
}

impl Veil {
    /// Items that are sorted as a mesh would be.
    pub fn in_place_of(mesh: &Mesh, world_from_mesh: Affine3A, items: Vec<Item>) -> Veil {
        let (centre_m, radius_m) = mesh.bounding_ball_m();
        let is_thin_along = |axis: &Vec3| {
            let mut corners = mesh.faces().iter().flat_map(|face| mesh.corners(face));
            corners.all(|corner| {
                (corner.position_m - centre_m).dot(*axis).abs() * 2.0 <= radius_m * PANE_THICKNESS
            })
        };
        let thin_axes: Vec<_> = Vec3::AXES.into_iter().filter(is_thin_along).collect();
        let pane = if let [axis] = thin_axes[..] {
            Some((world_from_mesh.transform_vector3(axis), radius_m))
        } else {
            None
        };
        Veil {
            centre_m: world_from_mesh.transform_point3(centre_m),
            pane,
            items,
        }
    }
}

/// Far to near. Things at one distance keep their order in the list, so an effect's later emitters lie over its earlier.
/// The middle of a wide pane says little about what is behind it, so each pane, from the
/// largest, parts the rest by the side of it that they are on.
pub fn far_to_near(veils: Vec<Veil>, eye_m: Vec3) -> Vec<Item> {
    let (mut sorted, mut waiting) = (Vec::new(), vec![veils]);
    while let Some(mut veils) = waiting.pop() {
        let panes = veils
            .iter()
            .enumerate()
            .filter_map(|(index, veil)| Some((index, veil.pane?)));
        match panes
            .max_by(|a, b| a.1.1.total_cmp(&b.1.1))
            .filter(|_| veils.len() > 1)
        {
            Some((index, (normal, _))) => {
                let pane = veils.remove(index);
                let is_near = |veil: &Veil| {
                    normal.dot(veil.centre_m - pane.centre_m) * normal.dot(eye_m - pane.centre_m)
                        > 0.0
                };
                let (near, far) = veils.into_iter().partition(is_near);
                waiting.extend([near, vec![pane], far]);
            }
            None => {
                veils.sort_by(|a, b| {
                    b.centre_m
                        .distance(eye_m)
                        .total_cmp(&a.centre_m.distance(eye_m))
                });
                sorted.extend(veils.into_iter().flat_map(|veil| veil.items));
            }
        }
    }
    sorted
}
