//! A colour lookup table, and interpolation between its entries.
//!
//! A 1D table is three independent curves, one for each channel. A 3D table is a cube of colours,
//! indexed by red, green and blue.

use glam::{UVec3, Vec3};

/// A 1D table, a 3D table, or both. With both, a colour goes through the curves first.
#[derive(Debug, Default)]
pub struct Lut {
    pub curves: Option<Table>,
    pub cube: Option<Table>,
}

/// Output colours for inputs that are evenly spaced across a domain.
#[derive(Debug)]
pub struct Table {
    /// The number of entries along each axis, which is at least 2.
    pub(super) size: usize,
    pub(super) domain: Domain,
    /// In a 3D table red changes fastest, then green, then blue.
    pub(super) entries: Vec<Vec3>,
}

/// The input colours that map to a table's first and last entries.
#[derive(Clone, Copy, Debug)]
pub(super) struct Domain {
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Domain {
    fn default() -> Domain {
        Domain {
            min: Vec3::ZERO,
            max: Vec3::ONE,
        }
    }
}

/// Where a colour falls among a table's entries, along each axis.
struct Cell {
    /// The entry at or before the colour. It is never the last, so the next entry exists.
    first: UVec3,
    /// How far the colour is toward the next entry, from 0 to 1.
    fraction: Vec3,
}

impl Table {
    /// Looks a colour up in a 1D table, interpolating each channel linearly.
    pub fn sample_1d(&self, color: Vec3) -> Vec3 {
        let cell = self.cell_of(color);
        let before = self.curves_at(cell.first);
        let after = self.curves_at(cell.first + 1);
        before + (after - before) * cell.fraction
    }

    /// Looks a colour up in a 3D table, by tetrahedral interpolation.
    ///
    /// A cell splits into six tetrahedra that share its grey diagonal. So a grey is mixed only from
    /// greys, and stays grey, which trilinear interpolation does not promise.
    pub fn sample_3d(&self, color: Vec3) -> Vec3 {
        let Cell { first, fraction } = self.cell_of(color);
        let strides = [1, self.size, self.size * self.size];
        let mut index: usize = (0..3)
            .map(|axis| first[axis] as usize * strides[axis])
            .sum();

        // The corners of the colour's tetrahedron are those met by walking across the cell, along
        // the axis with the largest fraction first.
        let mut axes = [0, 1, 2];
        axes.sort_by(|&a, &b| fraction[b].total_cmp(&fraction[a]));

        let mut mixed = self.entries[index];
        for axis in axes {
            let next = index + strides[axis];
            mixed += (self.entries[next] - self.entries[index]) * fraction[axis];
            index = next;
        }
        mixed
    }

    /// A colour outside the domain is clamped to it.
    fn cell_of(&self, color: Vec3) -> Cell {
        let Domain { min, max } = self.domain;
        let last = (self.size - 1) as f32;
        let position = ((color - min) / (max - min)).clamp(Vec3::ZERO, Vec3::ONE) * last;
        let first = position.floor().min(Vec3::splat(last - 1.0));
        Cell {
            first: first.as_uvec3(),
            fraction: position - first,
        }
    }

    /// Each channel of a 1D table, at that channel's own index.
    fn curves_at(&self, index: UVec3) -> Vec3 {
        Vec3::new(
            self.entries[index.x as usize].x,
            self.entries[index.y as usize].y,
            self.entries[index.z as usize].z,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table_of_two(entries: Vec<Vec3>) -> Table {
        Table {
            size: 2,
            domain: Domain::default(),
            entries,
        }
    }

    #[test]
    fn curves_are_linear_inside_the_domain_and_clamped_outside() {
        let table = table_of_two(vec![Vec3::ONE, Vec3::new(3.0, 5.0, 9.0)]);
        let color = table.sample_1d(Vec3::new(-1.0, 0.25, 2.0));
        assert_eq!(color, Vec3::new(1.0, 2.0, 9.0));
    }

    #[test]
    fn a_grey_is_mixed_only_from_the_black_and_white_corners() {
        let mut entries = vec![Vec3::X; 8];
        entries[0] = Vec3::ZERO;
        entries[7] = Vec3::ONE;
        let grey = Vec3::splat(0.25);
        assert_eq!(table_of_two(entries).sample_3d(grey), grey);
    }
}
