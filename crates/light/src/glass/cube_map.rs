//! A cube map: an environment map that holds the light from every direction, on the six square
//! faces of a cube.
//!
//! The faces are in the order +X, -X, +Y, -Y, +Z, -Z. On the face for some axis, columns run along
//! the next axis and rows along the one after that. The texels on a face's border lie on the very
//! edges of the cube, so two faces agree where they meet and no seam shows.

use crate::trace::{cosine_weighted, low_discrepancy};
use glam::Vec3;
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_util::HeapBytes;

/// A blurred texel is the mean over this many directions.
const BLUR_SAMPLES: u32 = 96;
/// A blurred map needs few texels. Its side is this over the roughness, up to `MAX_BLURRED_SIDE`.
const BLURRED_SIDE_AT_FULL_ROUGHNESS: f32 = 8.0;
const MAX_BLURRED_SIDE: usize = 64;

pub(super) struct CubeMap {
    /// The number of texels along each edge of a face. It is at least 2.
    pub side: usize,
    /// Face by face, and within a face along its rows.
    pub texels: Vec<Vec3>,
}

/// The square of four texels that a direction points into.
struct Cell<V> {
    /// The index of the one with the least row and column.
    first_texel: V,
    /// How far the direction is toward the next column and the next row, from 0 to 1.
    across: V,
    down: V,
}

impl CubeMap {
    pub const FACES: usize = 6;

    /// The unit direction of each texel of a map with this side, in order.
    pub fn directions(side: usize) -> impl Iterator<Item = Vec3> {
        (0..Self::FACES * side * side).map(move |index| CubeMap::direction(side, index))
    }

    /// One of [`CubeMap::directions`].
    pub fn direction(side: usize, index: usize) -> Vec3 {
        let coordinate = |index: usize| index as f32 / (side - 1) as f32 * 2.0 - 1.0;
        let face = index / (side * side);
        let axis = face / 2;

        let mut on_cube = Vec3::ZERO;
        on_cube[axis] = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
        on_cube[(axis + 1) % 3] = coordinate(index % side);
        on_cube[(axis + 2) % 3] = coordinate(index / side % side);
        on_cube.normalize()
    }

    /// The indices of the texels that share a side with one texel, within its face.
    pub fn neighbours(side: usize, index: usize) -> impl Iterator<Item = usize> {
        let column = index % side;
        let row = index / side % side;
        let neighbours = [
            (column > 0).then(|| index - 1),
            (column + 1 < side).then_some(index + 1),
            (row > 0).then(|| index - side),
            (row + 1 < side).then_some(index + side),
        ];
        neighbours.into_iter().flatten()
    }

    /// The light from a direction of any length, with bilinear filtering.
    pub fn sample(&self, direction: Vec3) -> Vec3 {
        let cell = self.cell_of(Triple::from(direction));
        let first = cell.first_texel as usize;
        let along_row = |left: usize| self.texels[left].lerp(self.texels[left + 1], cell.across);
        along_row(first).lerp(along_row(first + self.side), cell.down)
    }

    /// One channel of [`CubeMap::sample`], in each lane.
    #[inline(always)]
    pub fn sample_channel<V: Lanes>(&self, direction: Triple<V>, channel: usize) -> V {
        let cell = self.cell_of(direction);
        let levels = &bytemuck::cast_slice::<Vec3, f32>(&self.texels)[channel..];
        let offsets = [0, 1, self.side, self.side + 1].map(|texels| 3 * texels);
        let [top_left, top_right, bottom_left, bottom_right] = cell.first_texel.lane_by_lane(
            #[inline(always)]
            |first| {
                let levels = &levels[3 * first as u32 as usize..];
                offsets.map(|offset| levels[offset])
            },
        );
        let top = top_left + (top_right - top_left) * cell.across;
        let bottom = bottom_left + (bottom_right - bottom_left) * cell.across;
        top + (bottom - top) * cell.down
    }

    #[inline(always)]
    fn cell_of<V: Lanes>(&self, Triple(x, y, z): Triple<V>) -> Cell<V> {
        // Each candidate is its axis's number, the direction along that axis, and the two across.
        let mut chosen = [x.filled(0.0), x, y, z];
        for other in [[x.filled(1.0), y, z, x], [x.filled(2.0), z, x, y]] {
            let (length, other_length) = (chosen[1].magnitude(), other[1].magnitude());
            for (value, other_value) in chosen.iter_mut().zip(other) {
                *value = length.if_below(other_length, other_value, *value);
            }
        }
        let [axis, along, sideways_x, sideways_y] = chosen;
        let face = axis * 2.0 + along.if_below(x.filled(0.0), x.filled(1.0), x.filled(0.0));

        let side = self.side as f32;
        let half_texels = (side - 1.0) / 2.0;
        let scale = x.filled(half_texels) / along.magnitude().at_least(f32::MIN_POSITIVE * side);
        let x_texels = (sideways_x * scale + half_texels).at_least(0.0);
        let y_texels = (sideways_y * scale + half_texels).at_least(0.0);
        let column = x_texels.whole_part().at_most(x.filled(side - 2.0));
        let row = y_texels.whole_part().at_most(x.filled(side - 2.0));
        Cell {
            first_texel: (face * side + row) * side + column,
            across: x_texels - column,
            down: y_texels - row,
        }
    }

    /// The map as a rough surface reflects it. Each direction becomes the mean over a cone, and
    /// `roughness` is the sine of the angle from the cone's axis to its side.
    pub fn blurred(&self, roughness: f32) -> CubeMap {
        let wanted_side = (BLURRED_SIDE_AT_FULL_ROUGHNESS / roughness) as usize;
        let side = wanted_side.clamp(2, self.side.min(MAX_BLURRED_SIDE));

        let mean_round = |axis: Vec3| {
            let lights = (0..BLUR_SAMPLES)
                .map(low_discrepancy)
                .map(|[radius_squared, turns]| {
                    self.sample(cosine_weighted(
                        axis,
                        [radius_squared * roughness * roughness, turns],
                    ))
                });
            lights.sum::<Vec3>() / BLUR_SAMPLES as f32
        };
        CubeMap {
            side,
            texels: CubeMap::directions(side).map(mean_round).collect(),
        }
    }
}

impl HeapBytes for CubeMap {
    fn heap_bytes(&self) -> usize {
        size_of_val(self.texels.as_slice())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A map whose light from each direction is that direction.
    fn map_of_directions() -> CubeMap {
        CubeMap {
            side: 17,
            texels: CubeMap::directions(17).collect(),
        }
    }

    #[test]
    fn sampling_finds_every_direction_even_on_edges_and_corners() {
        let map = map_of_directions();
        for direction in CubeMap::directions(4) {
            assert!(map.sample(direction * 3.0).abs_diff_eq(direction, 0.01));
        }
    }

    #[test]
    fn full_roughness_takes_the_cosine_weighted_mean_of_a_hemisphere() {
        let mean = map_of_directions().blurred(1.0).sample(Vec3::Y);
        assert!(mean.abs_diff_eq(Vec3::Y * 2.0 / 3.0, 0.04));
    }
}
