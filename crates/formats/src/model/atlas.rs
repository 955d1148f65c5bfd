//! Bakes the colours of a model's vertices into a texture, so that they are drawn, shadowed and
//! exported as any texture is.
//!
//! The texture is an *atlas*: a grid of square *cells*, one for each different triangle. A
//! triangle takes the top left half of its cell, inside a margin that continues its colours. The
//! margin is for pixels that a triangle covers only in part, whose centres may lie outside it.

use crate::picture::canvas::MAX_SIDE_PX;
use glam::{Vec2, Vec3};
use reelwright_draw::Picture;
use reelwright_draw::mesh::Vertex;
use reelwright_draw::picture::ATLAS_MARGIN;
use reelwright_util::{PremulRgba, SizePx};
use std::ops::{Add, Mul};

/// A cell has at least this many texels a side, or else only one.
const MIN_CELL_SIDE: u32 = 4;

/// The largest cells at which `count` of them fit in one texture.
pub(super) fn largest_cell_side(count: usize) -> u32 {
    match MAX_SIDE_PX / columns_for(count) {
        side @ MIN_CELL_SIDE.. => side,
        _ => 1,
    }
}

/// The smallest cells in which a triangle's sides are at least this many texels long.
pub(super) fn cell_side_for(texels: f32) -> u32 {
    ((texels * (1.0 + 2.0 * ATLAS_MARGIN)) as u32).saturating_add(MIN_CELL_SIDE)
}

fn columns_for(count: usize) -> u32 {
    count.saturating_sub(1).isqrt() as u32 + 1
}

/// The value at some barycentric weights among those of a triangle's corners.
pub(super) fn blend<T: Mul<f32, Output = T> + Add<Output = T>>(
    [first, second, third]: [T; 3],
    weights: Vec3,
) -> T {
    first * weights.x + second * weights.y + third * weights.z
}

pub(super) struct Atlas {
    cell_count: usize,
    columns: u32,
    cell_side: u32,
}

impl Atlas {
    pub fn new(cell_count: usize, cell_side: u32) -> Atlas {
        Atlas {
            cell_count,
            columns: columns_for(cell_count),
            cell_side,
        }
    }

    pub fn size(&self) -> SizePx {
        let rows = (self.cell_count as u32).div_ceil(self.columns);
        SizePx::new(self.columns * self.cell_side, rows * self.cell_side)
    }

    /// The length of a triangle's two short sides, in texels. The centres of the cell's outermost
    /// texels bound its margin.
    fn triangle_side(&self) -> f32 {
        (self.cell_side - 1) as f32 / (1.0 + 2.0 * ATLAS_MARGIN)
    }

    /// Points a triangle's texture coordinates at a cell.
    pub fn place(&self, triangle: &mut [Vertex; 3], cell: usize) {
        let size = self.size();
        let cell = cell as u32;
        let cell_origin = Vec2::new((cell % self.columns) as f32, (cell / self.columns) as f32);
        for (vertex, corner) in triangle.iter_mut().zip([Vec2::ZERO, Vec2::X, Vec2::Y]) {
            let in_cell = 0.5 + (corner + ATLAS_MARGIN) * self.triangle_side();
            let texel = cell_origin * self.cell_side as f32 + in_cell;
            vertex.uv = texel / Vec2::new(size.width as f32, size.height as f32);
        }
    }

    /// `color_at` is given a cell, and barycentric weights that may lie outside its triangle.
    pub fn paint(&self, color_at: impl Fn(usize, Vec3) -> PremulRgba) -> Picture {
        let size = self.size();
        let side = self.cell_side;
        let weight_at = |texel: u32| match side {
            1 => 1.0 / 3.0,
            _ => (texel % side) as f32 / self.triangle_side() - ATLAS_MARGIN,
        };

        let mut pixels = Vec::with_capacity(size.area());
        for y in 0..size.height {
            for x in 0..size.width {
                // Spare cells repeat others, so that the texture is opaque if they all are.
                let cell = (y / side * self.columns + x / side) as usize % self.cell_count;
                let second = weight_at(x);
                let third = weight_at(y);
                pixels.push(color_at(
                    cell,
                    Vec3::new(1.0 - second - third, second, third),
                ));
            }
        }
        Picture { size, pixels }
    }
}
