//! Splits a layer that has very many polygons into *bands*: runs of rows of tiles, which are set up
//! and drawn apart.
//!
//! A band's setup is small enough to stay in the CPU's cache until its tiles are drawn, and only
//! those of the bands in hand take memory. A polygon that crosses bands is set up for each.

use crate::extent::Extent;
use crate::grid::tile_counts;
use reelwright_draw::lower::{Corner, Layer};
use std::ops::Range;

/// A layer has one band for about this many of its corners.
const CORNERS_PER_BAND: usize = 50_000;

/// The bands of one layer, from the top.
pub(crate) struct Bands {
    /// The rows of tiles in each band. The last may have fewer.
    pub rows_each: usize,
    /// For each band, the polygons that may touch it, in drawing order.
    pub runs: Vec<Vec<PolygonRun>>,
}

/// Consecutive polygons of one batch.
#[derive(Clone)]
pub(crate) struct PolygonRun {
    pub batch_index: usize,
    /// Its ranges in the batch's [geometry](Layer::geometry).
    pub corners: Range<usize>,
    pub polygons: Range<usize>,
}

impl PolygonRun {
    /// A run for the whole of each of a layer's batches.
    pub fn of_batches(layer: &Layer) -> Vec<PolygonRun> {
        let whole = |(batch_index, batch)| {
            let (corners, corner_counts) = layer.geometry(batch);
            PolygonRun {
                batch_index,
                corners: 0..corners.len(),
                polygons: 0..corner_counts.len(),
            }
        };
        layer.batches.iter().enumerate().map(whole).collect()
    }

    /// The corners of each of its polygons.
    pub fn polygons_in<'a>(
        &self,
        layer: &'a Layer,
    ) -> impl Iterator<Item = &'a [Corner]> + use<'a> {
        let (corners, corner_counts) = layer.geometry(&layer.batches[self.batch_index]);
        let mut corners = &corners[self.corners.clone()];
        let counts = corner_counts[self.polygons.clone()].iter();
        counts.filter_map(move |&count| corners.split_off(..count as usize))
    }

    /// Adds it to the end of a list, as part of the last run if it carries straight on from that.
    fn append_to(&self, runs: &mut Vec<PolygonRun>) {
        match runs.last_mut() {
            Some(last)
                if last.batch_index == self.batch_index
                    && last.polygons.end == self.polygons.start =>
            {
                last.corners.end = self.corners.end;
                last.polygons.end = self.polygons.end;
            }
            _ => runs.push(self.clone()),
        }
    }
}

impl Bands {
    pub fn of(layer: &Layer) -> Bands {
        let [_, tiles_down] = tile_counts(layer.size);
        let wanted_count = (layer.corners.len() / CORNERS_PER_BAND).max(1);
        let rows_each = tiles_down.div_ceil(wanted_count).max(1);
        if rows_each >= tiles_down {
            let runs = vec![PolygonRun::of_batches(layer)];
            return Bands { rows_each, runs };
        }

        let mut runs = vec![Vec::new(); tiles_down.div_ceil(rows_each)];
        for (batch_index, batch) in layer.batches.iter().enumerate() {
            let mut first_corner = 0;
            for (index, corners) in layer.polygons(batch).enumerate() {
                let polygon = PolygonRun {
                    batch_index,
                    corners: first_corner..first_corner + corners.len(),
                    polygons: index..index + 1,
                };
                first_corner = polygon.corners.end;
                if let Some(rows) = Extent::of(corners).map(|extent| extent.tile_rows()) {
                    let [first, last] =
                        [rows.start, rows.end - 1].map(|row| row as usize / rows_each);
                    runs[first..=last]
                        .iter_mut()
                        .for_each(|band| polygon.append_to(band));
                }
            }
        }
        Bands { rows_each, runs }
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

        assert_eq!(Bands::of(&lowered(&plain)[0]).runs.len(), 1);
        assert_eq!(Bands::of(&lowered(&crowded)[0]).runs.len(), 3);
        assert!(draw(&crowded) == draw(&plain));
    }
}
