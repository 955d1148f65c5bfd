//! Draws one tile of 64×64 pixels from start to finish, while it is in the CPU's cache.
//!
//! A tile is 8×8 blocks of 8×8 pixels, and its blocks are numbered row by row. Each polygon is
//! scan-converted to a mask of samples in each block that it touches. That mask is clipped and
//! depth-tested, and what is left either replaces what the block showed there or is blended over
//! it. Depth is reversed: 0 is infinitely far, and greater is nearer.

use crate::block::{Block, Fill, Fragment};
use crate::block_plane::BlockPlane;
use crate::compositor::Compositor;
use crate::grid::{BLOCK_LINES, BLOCK_PX, LINES_PER_PX, TILE_LINES, TILE_PX};
use crate::mask::{self, Mask, StoredMask};
use crate::pixel::{BlockPixels, PackedRgba, packed};
use crate::resolve::resolve;
use crate::scan::TileSpans;
use crate::setup::{LayerSetup, Polygon};
use crate::shader::Shader;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::IVec2;
use reelwright_draw::Blend;
use reelwright_draw::lower::{ClipStep, DrawState};

const BLOCKS_ACROSS: usize = TILE_PX / BLOCK_PX;
const BLOCK_COUNT: usize = BLOCKS_ACROSS * BLOCKS_ACROSS;

/// The working memory for drawing tiles, which a thread reuses from one tile to the next.
pub(crate) struct Tile {
    /// The tile's top left corner in its layer.
    corner_px: IVec2,
    blocks: [Block; BLOCK_COUNT],
    /// By row and column, a depth that nothing in that block is behind. A polygon that is wholly
    /// behind it is hidden, and is skipped with no scan conversion ("hierarchical Z").
    min_depths: [[f32; BLOCKS_ACROSS]; BLOCKS_ACROSS],
    /// The samples that the current batch has covered and not yet coloured. A shape of one colour
    /// is often many small triangles, and this lets each block be coloured once for all of them.
    pending: [StoredMask; BLOCK_COUNT],
    /// A bit for each block that has pending samples.
    pending_blocks: u64,
    spans: TileSpans,
    compositor: Compositor,
}

/// How the current *batch*, a run of polygons with one shader and draw state, is drawn in this
/// tile.
#[derive(Clone, Copy)]
struct BatchMode {
    state: DrawState,
    /// The batch's colour, if that is constant over the tile.
    color: Option<PackedRgba>,
    /// Whether the shader's alpha sets how many samples are covered, and is not blended.
    alpha_to_coverage: bool,
}

impl Tile {
    pub fn new() -> Tile {
        Tile {
            corner_px: IVec2::ZERO,
            blocks: std::array::from_fn(|_| Block::default()),
            min_depths: Default::default(),
            pending: [StoredMask::default(); BLOCK_COUNT],
            pending_blocks: 0,
            spans: TileSpans::default(),
            compositor: Compositor::default(),
        }
    }

    /// Draws one tile. `strip` is the part of the layer's picture that its row of tiles covers.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        setup: &LayerSetup,
        [tile_column, tile_row]: [usize; 2],
        strip: &mut [PackedRgba],
    ) {
        self.corner_px = IVec2::new((tile_column * TILE_PX) as i32, (tile_row * TILE_PX) as i32);
        self.compositor.begin_tile(setup.layer, self.corner_px);
        self.min_depths = Default::default();
        for block in &mut self.blocks {
            block.clear(packed(setup.layer.background));
        }

        let batch_of = |polygon_index: u32| setup.polygons[polygon_index as usize].batch as usize;
        let bin = &setup.bins[tile_row * setup.tiles_across + tile_column];
        for polygon_indices in bin.chunk_by(|&a, &b| batch_of(a) == batch_of(b)) {
            self.draw_batch(simd, setup, batch_of(polygon_indices[0]), polygon_indices);
        }

        self.write_pixels(simd, setup, strip);
        self.compositor.end_tile();
    }

    /// Draws those of a batch's polygons that are in this tile's bin.
    #[inline(always)]
    fn draw_batch<S: Simd>(
        &mut self,
        simd: S,
        setup: &LayerSetup,
        batch_index: usize,
        polygon_indices: &[u32],
    ) {
        let state = setup.layer.batches[batch_index].state;
        if state.clip == ClipStep::Leave {
            for block in &mut self.blocks {
                block.leave_clip(state.clip_level);
            }
            return;
        }

        let shader = &setup.shaders[batch_index];
        let mode = BatchMode {
            state,
            color: self.compositor.uniform_color(shader),
            alpha_to_coverage: matches!(shader, Shader::Card { .. }),
        };
        for &polygon_index in polygon_indices {
            self.draw_polygon(simd, setup, polygon_index, mode);
        }
        while self.pending_blocks != 0 {
            let block_index = self.pending_blocks.trailing_zeros() as usize;
            self.color_pending(simd, setup, block_index, mode);
        }
    }

    /// Finds the blocks in which a polygon may show, and draws its samples in each.
    #[inline(always)]
    fn draw_polygon<S: Simd>(
        &mut self,
        simd: S,
        setup: &LayerSetup,
        polygon_index: u32,
        mode: BatchMode,
    ) {
        let polygon = &setup.polygons[polygon_index as usize];
        let extent = &polygon.extent;

        let top_line = self.corner_px.y * LINES_PER_PX as i32;
        let first_line = (extent.lines.start - top_line).max(0);
        let end_line = (extent.lines.end - top_line).min(TILE_LINES);
        let rows = first_line as usize / BLOCK_LINES..(end_line as usize).div_ceil(BLOCK_LINES);
        let [first_column, last_column] = extent.columns.map(|x| self.block_column_at(x));

        let mut is_scanned = false;
        for row in rows {
            // A bit for each block of this row that is still to be drawn.
            let mut columns = (2 << last_column) - (1 << first_column);
            if mode.state.depth_test {
                let min_depths = f32x8::simd_from(simd, self.min_depths[row]);
                columns &= min_depths.simd_le(polygon.max_depth).to_bitmask() as u32;
            }
            if columns == 0 {
                continue;
            }

            if !is_scanned {
                let edges = setup.edges_of(polygon);
                self.spans
                    .scan(simd, edges, first_line..end_line, self.corner_px);
                is_scanned = true;
            }
            let spans = self.spans.block_row(simd, row);
            // For one or two blocks, trying them costs less than ruling them out.
            if last_column > first_column + 1 {
                columns &= spans.touched_blocks();
            }

            while columns != 0 {
                let column = columns.trailing_zeros() as usize;
                columns &= columns - 1;
                // The `%` changes no index, but lets the compiler drop later bounds checks.
                let block_index = (row * BLOCKS_ACROSS + column) % BLOCK_COUNT;
                let mask = spans.mask(column);
                self.draw_samples(setup, polygon_index, polygon, mode, block_index, mask);
            }
        }
    }

    /// Draws the samples that a polygon covers in one block.
    #[inline(always)]
    fn draw_samples<S: Simd>(
        &mut self,
        setup: &LayerSetup,
        polygon_index: u32,
        polygon: &Polygon,
        mode: BatchMode,
        block_index: usize,
        mask: Mask<S>,
    ) {
        let state = mode.state;
        let corner_px = self.block_corner_px(block_index);
        let block = &mut self.blocks[block_index];
        let compositor = &mut self.compositor;

        let mut mask = block.clipped(mask, state.clip_level);
        if mask::is_empty(mask) {
            return;
        }
        if state.clip == ClipStep::Enter {
            block.enter_clip(mask, state.clip_level);
            return;
        }

        if state.depth_test {
            mask = block.depth_test(mask, BlockPlane::new(&polygon.depth, corner_px));
            if mask::is_empty(mask) {
                return;
            }
        }

        let mut fill = match mode.color {
            Some(color) => Fill::Color(color),
            None => Fill::Deferred(polygon_index),
        };
        if mode.alpha_to_coverage {
            (mask, fill) = compositor.alpha_to_coverage(setup, polygon_index, corner_px, mask);
            if mask::is_empty(mask) {
                return;
            }
        }

        if state.depth_write {
            let fragment = fragment_of(polygon, corner_px, mask.to_array(), fill);
            let min_depth = if state.blend == Blend::Opaque {
                block.cover(mask.simd, fragment)
            } else {
                compositor.blend(setup, block, corner_px, mask, fill, state.blend);
                block.write_depth(mask.simd, fragment)
            };
            self.min_depths[block_index / BLOCKS_ACROSS][block_index % BLOCKS_ACROSS] = min_depth;
        } else if mode.color.is_some() {
            self.add_pending(setup, block_index, mode, mask);
        } else {
            compositor.blend(setup, block, corner_px, mask, fill, state.blend);
        }
    }

    /// Notes samples that are to take the batch's one colour.
    #[inline(always)]
    fn add_pending<S: Simd>(
        &mut self,
        setup: &LayerSetup,
        block_index: usize,
        mode: BatchMode,
        mask: Mask<S>,
    ) {
        let simd = mask.simd;
        // A sample that two translucent polygons cover must be blended twice.
        if mode.state.blend != Blend::Opaque
            && !mask::is_empty(mask & mask::load(simd, self.pending[block_index]))
        {
            self.color_pending(simd, setup, block_index, mode);
        }

        let pending = &mut self.pending[block_index];
        (mask | mask::load(simd, *pending)).store_array(pending);
        self.pending_blocks |= 1 << block_index;
    }

    /// Gives one block's pending samples the batch's colour.
    #[inline(always)]
    fn color_pending<S: Simd>(
        &mut self,
        simd: S,
        setup: &LayerSetup,
        block_index: usize,
        mode: BatchMode,
    ) {
        let mask = mask::load(simd, std::mem::take(&mut self.pending[block_index]));
        self.pending_blocks &= !(1 << block_index);

        let corner_px = self.block_corner_px(block_index);
        let block = &mut self.blocks[block_index];
        let fill = Fill::Color(mode.color.unwrap_or(0));
        let blend = mode.state.blend;

        // In a 3D view the samples must keep their depths, which blending does.
        if blend == Blend::Opaque && setup.layer.lighting.is_none() {
            block.cover_without_depth(mask, fill);
        } else {
            self.compositor
                .blend(setup, block, corner_px, mask, fill, blend);
        }
    }

    /// Resolves each block that lies within the layer, and copies its pixels to `strip`.
    #[inline(always)]
    fn write_pixels<S: Simd>(&self, simd: S, setup: &LayerSetup, strip: &mut [PackedRgba]) {
        let width = setup.layer.size.width as usize;
        let mut pixels = BlockPixels::default();

        for (block_index, block) in self.blocks.iter().enumerate() {
            let corner_px = self.block_corner_px(block_index);
            let x = corner_px.x as usize;
            if x >= width || corner_px.y >= setup.layer.size.height as i32 {
                continue;
            }
            resolve(simd, setup, &self.compositor, block, corner_px, &mut pixels);

            let start = block_index / BLOCKS_ACROSS * BLOCK_PX * width + x;
            let whole_block = start..start + (BLOCK_PX - 1) * width + BLOCK_PX;
            match strip.get_mut(whole_block) {
                Some(rows) if x + BLOCK_PX <= width => {
                    for (y, row) in pixels.rows().iter().enumerate() {
                        rows[y * width..][..BLOCK_PX].copy_from_slice(row);
                    }
                }
                _ => write_cut_block(&pixels, BLOCK_PX.min(width - x), width, &mut strip[start..]),
            }
        }
    }

    /// A block's top left corner in the layer.
    #[inline(always)]
    fn block_corner_px(&self, block_index: usize) -> IVec2 {
        let x = block_index % BLOCKS_ACROSS * BLOCK_PX;
        let y = block_index / BLOCKS_ACROSS * BLOCK_PX;
        self.corner_px + IVec2::new(x as i32, y as i32)
    }

    /// The tile's column of blocks that is nearest to a column of the layer's pixels.
    #[inline(always)]
    fn block_column_at(&self, x: i32) -> usize {
        (x - self.corner_px.x).clamp(0, TILE_PX as i32 - 1) as usize / BLOCK_PX
    }
}

/// Copies those pixels of a block that are within its layer, whose rows are `width` apart.
fn write_cut_block(pixels: &BlockPixels, columns: usize, width: usize, rest: &mut [PackedRgba]) {
    for (to, row) in rest.chunks_mut(width).zip(pixels.rows()) {
        to[..columns].copy_from_slice(&row[..columns]);
    }
}

/// The fragment for some of a polygon's samples, in the block at `corner_px`.
#[inline(always)]
fn fragment_of(polygon: &Polygon, corner_px: IVec2, mask: StoredMask, fill: Fill) -> Fragment {
    // No sample is behind the plane's furthest point in the block, nor the polygon's furthest
    // corner. The nearer of those two bounds hides more.
    let depth = BlockPlane::new(&polygon.depth, corner_px);
    let (min_in_block, _) = depth.range();
    let min_depth = if min_in_block > polygon.min_depth {
        min_in_block
    } else {
        polygon.min_depth
    };
    Fragment {
        mask,
        depth,
        min_depth,
        fill,
    }
}

#[cfg(test)]
mod tests {
    use crate::test_scenes::*;
    use glam::Vec2;
    use reelwright_draw::art::{Group, Node};
    use reelwright_draw::{Blend, ItemId, Path};
    use reelwright_util::{SizePx, Srgba};
    use std::f32::consts::PI;

    /// The area that a shape covers, in pixels, on a picture of several tiles.
    fn covered_area(shape: Path, color: Srgba) -> f32 {
        let picture = draw(&art_frame(
            SizePx::new(141, 133),
            vec![Node::fill(shape, color)],
        ));
        let alpha_sum: u32 = picture
            .pixels
            .iter()
            .map(|pixel| u32::from(pixel.0[3]))
            .sum();
        alpha_sum as f32 / f32::from(color.0[3])
    }

    #[test]
    fn shapes_cover_their_areas_across_tiles() {
        let triangle = Path::polygon([[3.2, 4.7], [133.2, 4.7], [50.0, 124.7]].map(Vec2::from));
        let area = covered_area(triangle, RED);
        assert!((area / 7800.0 - 1.0).abs() < 0.005, "{area}");

        let area = covered_area(Path::circle(Vec2::splat(66.0), 60.0), RED);
        assert!((area / (PI * 3600.0) - 1.0).abs() < 0.005, "{area}");
    }

    #[test]
    fn the_triangles_of_a_translucent_shape_cover_each_sample_once() {
        let whole_picture = Path::circle(Vec2::splat(70.0), 100.0);
        let area = covered_area(whole_picture, Srgba([0, 0, 0, 100]));
        assert_eq!(area, 141.0 * 133.0);
    }

    #[test]
    fn the_nearer_face_shows_in_either_order() {
        let near = wall(1.0, unlit(RED));
        let far = wall(2.0, unlit(BLUE));
        for items in [vec![near.clone(), far.clone()], vec![far, near]] {
            assert_eq!(pixel(&draw(&view_frame(items)), 9, 9), [255, 0, 0, 255]);
        }
    }

    #[test]
    fn faces_that_pass_through_each_other_meet_within_a_pixel() {
        // This face slopes away to the right. It passes 2 m at x = 1/16 m, which is half a pixel
        // right of the centre.
        let sloping_m =
            [[-1.0, -9.0], [1.0, 0.0], [-1.0, 9.0]].map(|[x, y]| [x + 0.0625, y, -2.0 - x]);
        let items = vec![wall(2.0, unlit(BLUE)), face(&sloping_m, unlit(RED))];

        let picture = draw(&view_frame(items));
        assert_eq!(pixel(&picture, 15, 16), [255, 0, 0, 255]);
        assert_eq!(pixel(&picture, 16, 16), [128, 0, 128, 255]);
        assert_eq!(pixel(&picture, 17, 16), [0, 0, 255, 255]);
    }

    #[test]
    fn a_translucent_face_is_hidden_by_nearer_ones_but_hides_nothing() {
        let glass =
            |distance_m| wall(distance_m, unlit(Srgba([0, 0, 0, 51]))).blended(Blend::Alpha);
        let items = vec![wall(3.0, unlit(RED)), glass(4.0), glass(1.0), glass(2.0)];
        // Two of the three panes each leave 4/5 of the red.
        assert_eq!(pixel(&draw(&view_frame(items)), 9, 9), [163, 0, 0, 255]);
    }

    #[test]
    fn nested_clips_intersect_and_end_with_their_groups() {
        let clipped = |left_px, right_px, node| {
            let corners = [Vec2::new(left_px, 0.0), Vec2::new(right_px, 32.0)];
            Node::Group(Group {
                clip: Some(Path::rectangle(corners[0], corners[1])),
                ..Group::new(ItemId::named("clip"), vec![node])
            })
        };
        let picture = draw_art(vec![
            clipped(2.0, 12.0, clipped(10.0, 20.0, stripe(0.0, 32.0, RED))),
            clipped(14.0, 15.0, stripe(0.0, 32.0, RED)),
            stripe(30.0, 31.0, RED),
        ]);
        let is_red = |&x: &u32| pixel(&picture, x, 5)[0] > 0;
        assert!((0..32).filter(is_red).eq([10, 11, 14, 30]));
    }
}
