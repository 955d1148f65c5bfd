//! A cube map: an environment map that holds the light from every direction, on the six square
//! faces of a cube.
//!
//! The faces are in the order +X, -X, +Y, -Y, +Z, -Z. On the face for some axis, columns run along
//! the next axis and rows along the one after that. The texels on a face's border lie on the very
//! edges of the cube, so two faces agree where they meet and no seam shows.

use crate::trace::{cosine_weighted, low_discrepancy};
use glam::{Vec2, Vec3};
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

impl CubeMap {
    /// The unit direction of each texel of a map with this side, in order.
    pub fn directions(side: usize) -> impl Iterator<Item = Vec3> {
        let coordinate = move |index: usize| index as f32 / (side - 1) as f32 * 2.0 - 1.0;
        (0..6 * side * side).map(move |index| {
            let face = index / (side * side);
            let axis = face / 2;

            let mut on_cube = Vec3::ZERO;
            on_cube[axis] = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
            on_cube[(axis + 1) % 3] = coordinate(index % side);
            on_cube[(axis + 2) % 3] = coordinate(index / side % side);
            on_cube.normalize()
        })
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
        let axis = direction.abs().max_position();
        let face = 2 * axis + usize::from(direction[axis] < 0.0);
        let sideways = Vec2::new(direction[(axis + 1) % 3], direction[(axis + 2) % 3]);
        let on_face = sideways / direction[axis].abs().max(f32::MIN_POSITIVE);
        let position = (on_face + 1.0) * ((self.side - 1) as f32 / 2.0);

        let column = (position.x as usize).min(self.side - 2);
        let row = (position.y as usize).min(self.side - 2);
        let fraction = position - Vec2::new(column as f32, row as f32);
        let along_row = |left: usize| self.texels[left].lerp(self.texels[left + 1], fraction.x);
        let first = (face * self.side + row) * self.side + column;
        along_row(first).lerp(along_row(first + self.side), fraction.y)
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
