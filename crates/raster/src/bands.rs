//! Splits a layer that has very many polygons into *bands*: runs of rows of tiles, which are set up
//! and drawn apart.
//!
//! A band's setup is small enough to stay in the CPU's cache until its tiles are drawn, and only
//! those of the bands in hand take memory. A polygon that crosses bands is set up for each.

use crate::extent::Extent;
use crate::grid::tile_counts;
use reelwright_draw::lower::Layer;

/// A layer has one band for about this many of its corners.
const CORNERS_PER_BAND: usize = 50_000;

/// The bands of one layer, from the top.
pub(crate) struct Bands {
    /// The rows of tiles in each band. The last may have fewer.
    pub rows_each: usize,
    /// For each band, the indices of the batches that may touch it, in drawing order.
    pub batch_indices: Vec<Vec<usize>>,
}

impl Bands {
    pub fn of(layer: &Layer) -> Bands {
        let [_, tiles_down] = tile_counts(layer.size);
        let wanted_count = (layer.corners.len() / CORNERS_PER_BAND).max(1);
        let rows_each = tiles_down.div_ceil(wanted_count).max(1);

        let mut batch_indices = vec![Vec::new(); tiles_down.div_ceil(rows_each)];
        if let [only] = batch_indices.as_mut_slice() {
            only.extend(0..layer.batches.len());
        } else {
            for (index, batch) in layer.batches.iter().enumerate() {
                let (corners, _) = layer.geometry(batch);
                let Some(rows) = Extent::of(corners).map(|extent| extent.tile_rows()) else {
                    continue;
                };
                let [first, last] = [rows.start, rows.end - 1].map(|row| row as usize / rows_each);
                for band in &mut batch_indices[first..=last] {
                    band.push(index);
                }
            }
        }
        Bands {
            rows_each,
            batch_indices,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::{BLUE, RED, art_frame, draw, lowered};
    use glam::Vec2;
    use reelwright_draw::Path;
    use reelwright_draw::art::Node;
    use reelwright_util::SizePx;

    #[test]
    fn bands_change_no_pixel() {
        let size = SizePx::new(100, 300);
        let disc = || Node::fill(Path::circle(Vec2::new(50.0, 150.0), 140.0), RED);
        let speck = || Node::fill(Path::rectangle(Vec2::splat(40.0), Vec2::splat(42.0)), BLUE);
        let plain = art_frame(size, vec![disc(), speck()]);
        let specks = std::iter::repeat_with(speck).take(CORNERS_PER_BAND);
        let crowded = art_frame(size, [disc()].into_iter().chain(specks).collect());

        assert_eq!(Bands::of(&lowered(&plain)[0]).batch_indices.len(), 1);
        assert_eq!(Bands::of(&lowered(&crowded)[0]).batch_indices.len(), 3);
        assert!(draw(&crowded) == draw(&plain));
    }
}
