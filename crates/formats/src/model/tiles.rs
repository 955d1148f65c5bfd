//! Cuts triangles where their texture repeats, since back ends read a texture only from 0 to 1.

use reelwright_draw::mesh::Vertex;
use reelwright_spec::limits;
use reelwright_util::polygon::clip_into;

/// A triangle that overruns a tile by less than this is left whole.
const SLACK: f32 = 1e-3;

/// Along one axis of the texture. None if that makes too many.
pub(super) fn cut(
    triangles: &[[Vertex; 3]],
    axis: usize,
    mirrored: bool,
) -> Option<Vec<[Vertex; 3]>> {
    let mix = |a: Vertex, b: Vertex, share: f64| {
        let share = share as f32;
        let (position_m, normal) = (
            a.position_m.lerp(b.position_m, share),
            a.normal.lerp(b.normal, share),
        );
        Vertex {
            position_m,
            normal,
            uv: a.uv.lerp(b.uv, share),
            color: a.color,
        }
    };
    let (mut pieces, mut above, mut within, mut tiles) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
    for triangle in triangles {
        let along = glam::Vec3::from(triangle.map(|vertex| vertex.uv[axis]));
        let first = (along.min_element() + SLACK).floor();
        let count = ((along.max_element() - SLACK).ceil() - first).max(1.0);
        tiles += count;
        if !along.is_finite() || tiles.max(pieces.len() as f32) > limits::MODEL_TRIANGLES as f32 {
            return None;
        }
        for step in 0..count as u32 {
            let (tile, is_last) = (first + step as f32, step + 1 == count as u32);
            clip_into(
                triangle,
                &mut above,
                |vertex| {
                    if step == 0 {
                        1.0
                    } else {
                        (vertex.uv[axis] - tile).into()
                    }
                },
                mix,
            );
            clip_into(
                &above,
                &mut within,
                |vertex| {
                    if is_last {
                        1.0
                    } else {
                        (tile + 1.0 - vertex.uv[axis]).into()
                    }
                },
                mix,
            );
            for vertex in &mut within {
                let share = vertex.uv[axis] - tile;
                vertex.uv[axis] = if mirrored && tile.rem_euclid(2.0) == 1.0 {
                    1.0 - share
                } else {
                    share
                };
            }
            pieces
                .extend((2..within.len()).map(|next| [within[0], within[next - 1], within[next]]));
        }
    }
    Some(pieces)
}
