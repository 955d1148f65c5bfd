//! Makes a texture repeat by cutting triangles, since back ends read a texture only from 0 to 1.
//!
//! Along one axis of the texture, *tile* `n` is the copy that covers coordinates `n` to `n + 1`. A
//! triangle is cut into one piece for each tile that it crosses, and each piece's coordinates are
//! then moved into tile 0.

use super::error::ModelError;
use glam::Vec3;
use reelwright_draw::mesh::Vertex;
use reelwright_spec::limits;
use reelwright_util::polygon::clip_into;

/// A triangle that reaches less than this far into another tile is not cut there.
const OVERHANG_TOLERANCE: f32 = 1e-3;

/// A distance that [`clip_into`] takes to be inside, so that nothing is clipped.
const INSIDE: f64 = 1.0;

/// Cuts triangles along one axis of the texture: 0 for u, or 1 for v. If `is_mirrored`, every other
/// tile is flipped.
pub(super) fn cut_at_repeats(
    triangles: &[[Vertex; 3]],
    axis: usize,
    is_mirrored: bool,
) -> Result<Vec<[Vertex; 3]>, ModelError> {
    let mut cutter = Cutter {
        axis,
        is_mirrored,
        ..Cutter::default()
    };
    let mut total_tiles = 0.0;
    for triangle in triangles {
        let coordinates = Vec3::from(triangle.map(|vertex| vertex.uv[axis]));
        let first = (coordinates.min_element() + OVERHANG_TOLERANCE).floor();
        let end = (coordinates.max_element() - OVERHANG_TOLERANCE).ceil();
        let tile_count = (end - first).max(1.0);

        total_tiles += tile_count;
        let cost = total_tiles.max(cutter.triangles.len() as f32);
        if !coordinates.is_finite() || cost > limits::MODEL_TRIANGLES as f32 {
            return Err(ModelError::TooManyTiles);
        }

        for step in 0..tile_count as u32 {
            let tile = Tile {
                start: first + step as f32,
                is_first: step == 0,
                is_last: step + 1 == tile_count as u32,
            };
            cutter.add_piece(triangle, tile);
        }
    }
    Ok(cutter.triangles)
}

/// One of the tiles that a triangle crosses. The first and last also take any overhang.
#[derive(Clone, Copy)]
struct Tile {
    start: f32,
    is_first: bool,
    is_last: bool,
}

impl Tile {
    fn distance_from_start(self, coordinate: f32) -> f64 {
        if self.is_first {
            INSIDE
        } else {
            f64::from(coordinate - self.start)
        }
    }

    fn distance_to_end(self, coordinate: f32) -> f64 {
        if self.is_last {
            INSIDE
        } else {
            f64::from(self.start + 1.0 - coordinate)
        }
    }
}

#[derive(Default)]
struct Cutter {
    axis: usize,
    is_mirrored: bool,
    /// The pieces so far.
    triangles: Vec<[Vertex; 3]>,
    /// The latest polygon after one clip and after both. The buffers are reused to avoid
    /// allocating.
    half_clipped: Vec<Vertex>,
    piece: Vec<Vertex>,
}

impl Cutter {
    fn add_piece(&mut self, triangle: &[Vertex; 3], tile: Tile) {
        let axis = self.axis;
        let from_start = |vertex: &Vertex| tile.distance_from_start(vertex.uv[axis]);
        clip_into(triangle, &mut self.half_clipped, from_start, interpolate);
        let to_end = |vertex: &Vertex| tile.distance_to_end(vertex.uv[axis]);
        clip_into(&self.half_clipped, &mut self.piece, to_end, interpolate);

        let is_flipped = self.is_mirrored && tile.start.rem_euclid(2.0) == 1.0;
        for vertex in &mut self.piece {
            let in_tile = vertex.uv[axis] - tile.start;
            vertex.uv[axis] = if is_flipped { 1.0 - in_tile } else { in_tile };
        }

        // The piece is convex, so a fan covers it.
        let piece = &self.piece;
        for corner in 2..piece.len() {
            self.triangles
                .push([piece[0], piece[corner - 1], piece[corner]]);
        }
    }
}

fn interpolate(from: Vertex, to: Vertex, fraction: f64) -> Vertex {
    let fraction = fraction as f32;
    Vertex {
        position_m: from.position_m.lerp(to.position_m, fraction),
        normal: from.normal.lerp(to.normal, fraction),
        uv: from.uv.lerp(to.uv, fraction),
        color: from.color,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec2;
    use reelwright_util::PremulRgba;

    /// A right triangle, `width` by 1, whose texture coordinates equal its positions.
    fn triangle(width: f32) -> [Vertex; 3] {
        [Vec2::ZERO, Vec2::X * width, Vec2::Y].map(|uv| Vertex {
            position_m: uv.extend(0.0),
            normal: Vec3::Z,
            uv,
            color: PremulRgba::WHITE,
        })
    }

    #[test]
    fn the_pieces_cover_the_triangle_and_every_other_one_is_mirrored() {
        let pieces = cut_at_repeats(&[triangle(2.0)], 0, true).unwrap();
        let mut area = 0.0;
        for piece in &pieces {
            let [a, b, c] = piece.map(|vertex| vertex.position_m);
            area += (b - a).cross(c - a).z / 2.0;
        }
        assert_eq!(area, 1.0);

        for vertex in pieces.as_flattened() {
            assert_eq!(vertex.uv.x, 1.0 - (vertex.position_m.x - 1.0).abs());
        }
    }

    #[test]
    fn a_slight_overhang_is_not_cut() {
        let pieces = cut_at_repeats(&[triangle(1.0005)], 0, false).unwrap();
        assert_eq!(pieces.len(), 1);
    }

    #[test]
    fn endless_repeats_are_refused() {
        let result = cut_at_repeats(&[triangle(1e9)], 0, false);
        assert!(matches!(result, Err(ModelError::TooManyTiles)));
    }
}
