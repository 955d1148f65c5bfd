//! Draws a picture that is stretched over triangles, as flat art.

use crate::design::mark::PictureTriangle;
use glam::Vec2;
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path, Texture};
use reelwright_util::Srgba;
use std::sync::Arc;

/// Each triangle is drawn this much larger on every side, so that no seam shows between two.
const OVERLAP_PX: f32 = 0.6;

pub fn picture_nodes(
    id: ItemId,
    texture: &Arc<Texture>,
    triangles: &[PictureTriangle],
    tint: Srgba,
    px_per_m: f32,
) -> impl Iterator<Item = Node> {
    triangles.iter().filter_map(move |triangle| {
        let placed = Group {
            parent_from_group: triangle.plane_from_picture()?,
            ..Group::new(
                id,
                vec![Node::Image {
                    texture: texture.clone(),
                    tint,
                }],
            )
        };
        let [a, b, c] = triangle.points_m;
        let outward_m = -OVERLAP_PX / px_per_m * (b - a).perp_dot(c - a).signum();
        let moved_side = |(from, to): (Vec2, Vec2)| {
            let shift_m = (to - from).normalize_or_zero().perp() * outward_m;
            [from + shift_m, to + shift_m]
        };
        let outline = [(a, b), (b, c), (c, a)].into_iter().flat_map(moved_side);
        Some(Node::Group(Group {
            clip: Some(Path::polygon(outline)),
            ..Group::new(id, vec![Node::Group(placed)])
        }))
    })
}
