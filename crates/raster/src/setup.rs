//! Polygon setup and binning: the work that is done for a layer before its tiles are drawn.
//!
//! *Setup* finds each polygon's left and right edges, and the plane equations of its depth and of
//! the values that it is shaded with. *Binning* lists the polygon under each tile that it may
//! touch.
//!
//! A polygon is drawn whole where it can be, since that is faster. If it is folded, or no planes
//! fit all its corners, it is cut into the same triangles that the GPU back end draws.

use crate::bands::PolygonRun;
use crate::extent::Extent;
use crate::grid::{TILE_LINES, TILE_PX, first_line_from, tile_counts};
use crate::scan::Edge;
use crate::shader::Shader;
use crate::varyings::{Interpolated, Varyings};
use crate::winding::{Side, Winding};
use reelwright_draw::lower::{Corner, Layer, Plane, PlaneFit, triangles};

/// A layer that is ready to be drawn tile by tile. Tiles are numbered row by row.
pub(crate) struct LayerSetup<'a> {
    pub layer: &'a Layer,
    /// The shader of each of the layer's batches, which are runs of polygons that are drawn alike.
    pub shaders: &'a [Shader<'a>],
    pub polygons: Vec<Polygon>,
    /// The planes of the values that polygons are shaded with. The first entry is a placeholder,
    /// for polygons whose shaders read no varyings.
    pub varyings: Vec<Varyings<'a>>,
    /// For each tile, the indices of the polygons that may touch it, in drawing order.
    pub bins: Vec<Vec<u32>>,
    pub tiles_across: usize,
    /// The edges of every polygon in turn.
    edges: Vec<Edge>,
    /// For each tile, whether it is to be drawn.
    is_dirty: &'a [bool],
}

/// A polygon that is ready to be scan-converted.
pub(crate) struct Polygon {
    /// Indices into the layer's edges: of its first left edge, of its first right edge, and past
    /// its last right edge.
    edge_indices: [u32; 3],
    pub extent: Extent,
    /// The plane of its depth, of which 0 is infinitely far and greater is nearer.
    pub depth: Plane,
    pub min_depth: f32,
    pub max_depth: f32,
    /// Its index in the layer's batches, and so in [`LayerSetup::shaders`].
    pub batch: u32,
    /// Its index in [`LayerSetup::varyings`].
    pub varyings: u32,
}

/// The error for a polygon that cannot be drawn whole, and must be triangulated first.
struct NeedsTriangles;

impl<'a> LayerSetup<'a> {
    /// Sets up those polygons of some runs that touch a dirty tile.
    pub fn new(
        layer: &'a Layer,
        shaders: &'a [Shader<'a>],
        runs: &[PolygonRun],
        is_dirty: &'a [bool],
    ) -> LayerSetup<'a> {
        let [tiles_across, tiles_down] = tile_counts(layer.size);
        let corner_count = runs.iter().map(|run| run.corners.len()).sum();
        let polygon_count = runs.iter().map(|run| run.polygons.len()).sum();
        let mut setup = LayerSetup {
            layer,
            shaders,
            polygons: Vec::with_capacity(polygon_count),
            varyings: vec![Varyings::default()],
            bins: vec![Vec::new(); tiles_across * tiles_down],
            tiles_across,
            edges: Vec::with_capacity(corner_count),
            is_dirty,
        };

        for run in runs {
            let batch_index = run.batch_index;
            for corners in run.polygons_in(layer) {
                if let Err(NeedsTriangles) = setup.add(corners, corners, batch_index) {
                    for triangle in triangles(corners) {
                        // Every triangle with an area has a winding and fits its planes.
                        let _ = setup.add(&triangle, corners, batch_index);
                    }
                }
            }
        }
        setup
    }

    /// A polygon's left edges and its right edges, each in order from the top.
    #[inline(always)]
    pub fn edges_of(&self, polygon: &Polygon) -> [&[Edge]; 2] {
        let [left, right, end] = polygon.edge_indices.map(|index| index as usize);
        [&self.edges[left..right], &self.edges[right..end]]
    }

    /// Adds the polygon with these `corners`. They are either all of `whole`, or a triangle of it.
    fn add(
        &mut self,
        corners: &[Corner],
        whole: &'a [Corner],
        batch_index: usize,
    ) -> Result<(), NeedsTriangles> {
        let Some(extent) = Extent::of(corners).filter(|extent| self.touches_dirty_tile(extent))
        else {
            return Ok(());
        };
        // With the index in its low bits, the least height is found with no branches.
        let keyed = |(index, corner): (i64, &Corner)| i64::from(corner.position.y) << 32 | index;
        let top = (0..).zip(corners).map(keyed).fold(i64::MAX, i64::min) as u32 as usize;
        let winding = Winding::of(corners, top).ok_or(NeedsTriangles)?;

        let mut polygon = Polygon {
            edge_indices: [self.edges.len() as u32; 3],
            extent,
            depth: Plane::default(),
            min_depth: 0.0,
            max_depth: 0.0,
            batch: batch_index as u32,
            varyings: 0,
        };
        self.fit_planes(corners, whole, &mut polygon)?;

        let end_line = polygon.extent.lines.end;
        for (side, end_index) in [Side::Left, Side::Right]
            .into_iter()
            .zip(&mut polygon.edge_indices[1..])
        {
            let mut index = top;
            while first_line_from(corners[index].position.y) < end_line {
                let next = winding.next_down(side, index, corners.len());
                let edge = Edge::new(corners[index].position, corners[next].position);
                self.edges.extend(edge);
                index = next;
            }
            *end_index = self.edges.len() as u32;
        }

        self.bin(&polygon);
        self.polygons.push(polygon);
        Ok(())
    }

    fn touches_dirty_tile(&self, extent: &Extent) -> bool {
        let mut rows = extent.tiles(self.tiles_across);
        rows.any(|tiles| self.is_dirty[tiles].contains(&true))
    }

    /// Gives a polygon the planes that its batch needs, if its corners lie in them.
    fn fit_planes(
        &mut self,
        corners: &[Corner],
        whole: &'a [Corner],
        polygon: &mut Polygon,
    ) -> Result<(), NeedsTriangles> {
        let state = self.layer.batches[polygon.batch as usize].state;
        let shader = &self.shaders[polygon.batch as usize];
        let needed = shader.interpolates();
        if !state.depth_test && !state.depth_write && needed == Interpolated::Nothing {
            return Ok(());
        }

        let fit = PlaneFit::new(corners);
        // Numbers that are not negative are in the same order as their bits, which compare faster.
        let depths = || corners.iter().map(|corner| corner.depth.to_bits());
        polygon.depth = fit.depth().ok_or(NeedsTriangles)?;
        polygon.min_depth = f32::from_bits(depths().fold(u32::MAX, u32::min));
        polygon.max_depth = f32::from_bits(depths().fold(0, u32::max));

        if needed > Interpolated::Nothing {
            let varyings = Varyings::new(&fit, whole, needed);
            let fits = match shader {
                _ if corners.len() <= 3 || needed < Interpolated::All => true,
                Shader::VertexColor => varyings.fit_colors_at(corners),
                _ => varyings.fit_values_at(corners),
            };
            if !fits {
                return Err(NeedsTriangles);
            }
            polygon.varyings = self.varyings.len() as u32;
            self.varyings.push(varyings);
        }
        Ok(())
    }

    /// Lists the polygon that is about to be added under each tile that it may touch.
    fn bin(&mut self, polygon: &Polygon) {
        let polygon_index = self.polygons.len() as u32;
        let Extent { lines, columns } = &polygon.extent;
        // A long diagonal polygon misses most of the tiles in its bounding box.
        let is_large =
            lines.len() > TILE_LINES as usize && columns[1] - columns[0] > TILE_PX as i32;

        for tile_row in polygon.extent.tile_rows() {
            let [first_px, last_px] = if is_large {
                self.columns_in_tile_row(polygon, tile_row)
            } else {
                *columns
            };
            let row_start = tile_row as usize * self.tiles_across;
            for tile_column in first_px as usize / TILE_PX..last_px as usize / TILE_PX + 1 {
                self.bins[row_start + tile_column].push(polygon_index);
            }
        }
    }

    /// The first and the last column of pixels that a polygon may touch in one row of tiles.
    fn columns_in_tile_row(&self, polygon: &Polygon, tile_row: i32) -> [i32; 2] {
        let lines = tile_row * TILE_LINES..(tile_row + 1) * TILE_LINES;
        let ends_px = |edge: &Edge| edge.ends_within_px(&lines);

        let [left, right] = self.edges_of(polygon);
        let left_ends_px = left.iter().filter_map(ends_px).flatten();
        let right_ends_px = right.iter().filter_map(ends_px).flatten();

        let [first_px, last_px] = polygon.extent.columns;
        [
            first_px.max(left_ends_px.fold(f32::MAX, f32::min) as i32),
            last_px.min(right_ends_px.fold(0.0, f32::max) as i32),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::{self, RED, art_frame, lowered};
    use glam::Vec2;
    use reelwright_draw::Path;
    use reelwright_draw::art::Node;
    use reelwright_util::{PremulRgba, SizePx};

    /// Which of 3×3 tiles have a polygon in their bin, for a triangle in the top left corner.
    fn binned_tiles(side_px: f32, is_dirty: &[bool]) -> Vec<usize> {
        let triangle = Path::polygon([Vec2::ZERO, Vec2::X * side_px, Vec2::Y * side_px]);
        let frame = art_frame(SizePx::new(192, 192), vec![Node::fill(triangle, RED)]);
        let layers = lowered(&frame);
        let bins = LayerSetup::new(
            &layers[0],
            &Shader::of_batches(&layers[0], &[]),
            &PolygonRun::of_batches(&layers[0]),
            is_dirty,
        )
        .bins;
        (0..9).filter(|&tile| !bins[tile].is_empty()).collect()
    }

    #[test]
    fn a_large_triangle_is_binned_only_where_it_lies() {
        assert_eq!(binned_tiles(190.0, &[true; 9]), [0, 1, 2, 3, 4, 6]);
    }

    #[test]
    fn a_polygon_in_clean_tiles_is_left_out() {
        let mut is_dirty = [true; 9];
        is_dirty[0] = false;
        assert!(binned_tiles(50.0, &is_dirty).is_empty());
    }

    #[test]
    fn a_quad_is_cut_in_two_only_if_its_colours_are_not_in_one_plane() {
        let polygon_count = |colors| {
            let frame = test_scenes::view_frame(vec![test_scenes::colored_wall(colors)]);
            let layers = lowered(&frame);
            let shaders = Shader::of_batches(&layers[0], &[]);
            LayerSetup::new(
                &layers[0],
                &shaders,
                &PolygonRun::of_batches(&layers[0]),
                &[true],
            )
            .polygons
            .len()
        };
        let white = PremulRgba::WHITE;
        let red = RED.premultiplied();
        assert_eq!(polygon_count([white, white, red, red]), 1);
        assert_eq!(polygon_count([white, red, white, red]), 2);
    }
}
