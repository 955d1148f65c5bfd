//! Cuts the holes for doors and windows in the walls that they stand in.

use super::stretch::Stretch;
use crate::layout::Move;
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::{Element, Kit, Opening};
use reelwright_spec::value::Piece;
use std::collections::BTreeMap;

/// A kit stands in a wall if their fronts agree to this cosine, and no more than this lies between
/// the two.
const PARALLEL_COSINE: f32 = 0.99;
const MAX_GAP_M: f32 = 0.06;
/// A hole that ends this near a wall's edge runs off it, so that no sliver is left.
const EDGE_M: f32 = 0.02;

/// `uses` has the index of each group that was made from a kit. One that stands in a wild wall
/// becomes wild too, so that it goes when the wall does.
pub fn cut_holes(elements: &mut [Element], uses: &[(usize, &Kit)]) {
    if uses.iter().all(|(_, kit)| kit.hole_m.is_none()) {
        return;
    }
    let placed = placed_at_rest(elements);
    let panels: Vec<_> = (0..elements.len())
        .filter(|&index| elements[index].piece == Piece::Panel)
        .collect();
    for &(group, kit) in uses {
        let Some([left_m, bottom_m, right_m, top_m]) = kit.hole_m else {
            continue;
        };
        let size_m = elements[group].size_m();
        let stretch = Stretch::new(kit, size_m);
        let corners_m = [
            Vec3::new(left_m, bottom_m, 0.0),
            Vec3::new(right_m, top_m, 0.0),
        ]
        .map(|corner_m| stretch.point_m(corner_m));
        let own_prefix = format!("{}.", elements[group].id);

        for &panel in &panels {
            let panel_from_kit =
                placed[panel].world_from_element.inverse() * placed[group].world_from_element;
            if let Some(opening) = opening_in(&elements[panel], panel_from_kit, corners_m, size_m.z)
                && !elements[panel].id.starts_with(&own_prefix)
            {
                elements[panel].params.openings.push(opening);
                elements[group].wild |= placed[panel].is_wild && panel_from_kit.z_axis.z > 0.0;
            }
        }
    }
}

fn opening_in(
    panel: &Element,
    panel_from_kit: Affine3A,
    corners_m: [Vec3; 2],
    kit_depth_m: f32,
) -> Option<Opening> {
    let half_m = panel.size_m() / 2.0;
    let [one_m, other_m] = corners_m.map(|corner_m| panel_from_kit.transform_point3(corner_m));
    let mut low_m = one_m.min(other_m).truncate();
    let high_m = one_m.max(other_m).truncate();
    let is_in_plane = panel_from_kit.z_axis.z.abs() > PARALLEL_COSINE
        && one_m.z.abs() < half_m.z + kit_depth_m / 2.0 + MAX_GAP_M;
    let overlaps = low_m.cmplt(half_m.truncate()).all() && high_m.cmpgt(-half_m.truncate()).all();
    if low_m.y < EDGE_M - half_m.y {
        low_m.y = -half_m.y - EDGE_M;
    }
    (is_in_plane && overlaps).then(|| Opening {
        opening_width: Some(high_m.x - low_m.x),
        opening_height: Some(high_m.y - low_m.y),
        opening_offset_x: low_m.x.midpoint(high_m.x),
        opening_offset_y: low_m.y.midpoint(high_m.y),
        ..Opening::default()
    })
}

#[derive(Clone, Copy, Default)]
struct Placed {
    world_from_element: Affine3A,
    is_wild: bool,
}

/// Parents have not been checked yet, so one that is missing or in a cycle counts as the world.
fn placed_at_rest(elements: &[Element]) -> Vec<Placed> {
    let index_by_id: BTreeMap<_, _> = elements
        .iter()
        .map(|element| &element.id)
        .zip(0..)
        .collect();
    let mut placed = vec![Placed::default(); elements.len()];
    let mut is_visited = vec![false; elements.len()];
    for start in 0..elements.len() {
        let mut chain = Vec::new();
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index: &usize| !is_visited[index]) {
            is_visited[index] = true;
            chain.push(index);
            next = (elements[index].parent.as_ref()).and_then(|id| index_by_id.get(id).copied());
        }
        let mut parent = next.map_or(Placed::default(), |index| placed[index]);
        for index in chain.into_iter().rev() {
            parent.world_from_element *= Move::default().parent_from_element(&elements[index]);
            parent.is_wild |= elements[index].wild;
            placed[index] = parent;
        }
    }
    placed
}
