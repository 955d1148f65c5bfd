//! Measures how two pictures of one size differ.
//!
//! The two back ends round differently, so a tolerance has to allow small differences in many
//! pixels, and large ones in a few pixels along edges. It must still catch a small feature that is
//! wrong, such as a missing eyebrow. So there are two measures: the fraction, or *share*, of the
//! pixels that are alike, and the heaviest *cluster*, which is the sum of the differences in one
//! small window.

use image::{Rgba, RgbaImage};
use reelwright_spec::suite::Tolerance;

/// The side of the square window in which a cluster is measured.
const WINDOW_PX: usize = 6;

/// In a heat map, the picture is divided by this, so that the differences stand out.
const HEAT_MAP_DIMMING: u8 = 3;
/// A pixel that differs is violet to magenta: its red is its difference times `HEAT_GAIN`, and at
/// least `MIN_HEAT_RED`.
const HEAT_GAIN: u8 = 8;
const MIN_HEAT_RED: u8 = 140;

/// The difference between two pictures of one size.
pub struct Difference {
    width: usize,
    /// For each pixel, row by row, its largest difference in any one channel, alpha included.
    gaps: Vec<u8>,
}

impl Difference {
    /// Compares two pictures pixel by pixel. Returns `None` if their sizes differ.
    pub fn between(first: &RgbaImage, second: &RgbaImage) -> Option<Difference> {
        if first.dimensions() != second.dimensions() {
            return None;
        }
        let pairs = first.pixels().zip(second.pixels());
        Some(Difference {
            width: first.width() as usize,
            gaps: pairs.map(|(&first, &second)| gap(first, second)).collect(),
        })
    }

    /// The share of the pixels, from 0 to 1, in which no channel differs by more than `levels`.
    pub fn share_alike(&self, levels: u8) -> f64 {
        let alike = self.gaps.iter().filter(|&&gap| gap <= levels).count();
        alike as f64 / self.gaps.len() as f64
    }

    /// The largest sum, over any one window, of what the gaps exceed `levels` by. Its unit is one
    /// pixel that is wholly wrong.
    pub fn heaviest_cluster(&self, levels: u8) -> f64 {
        let excess = |gap: u8| u32::from(gap.saturating_sub(levels));
        let rows: Vec<&[u8]> = self.gaps.chunks(self.width).collect();

        // Each column's sum over the window's rows is kept up as the window slides down.
        let mut column_sums = vec![0u32; self.width];
        let mut heaviest = 0;
        for (y, row) in rows.iter().enumerate() {
            for (x, sum) in column_sums.iter_mut().enumerate() {
                *sum += excess(row[x]);
                if y >= WINDOW_PX {
                    *sum -= excess(rows[y - WINDOW_PX][x]);
                }
            }
            for window in column_sums.windows(WINDOW_PX.min(self.width)) {
                heaviest = heaviest.max(window.iter().sum());
            }
        }
        f64::from(heaviest) / 255.0
    }

    /// A sentence on how the pictures differ, if that is by more than the tolerance. With no
    /// tolerance, any difference is a fault.
    pub fn fault(&self, tolerance: Option<Tolerance>) -> Option<String> {
        let largest = self.gaps.iter().copied().max().filter(|&gap| gap > 0)?;
        let Some(tolerance) = tolerance else {
            let total = self.gaps.len();
            let count = self.gaps.iter().filter(|&&gap| gap > 0).count();
            return Some(format!(
                "{count} of {total} pixels differ, by up to {largest}"
            ));
        };

        let share = self.share_alike(tolerance.levels);
        let cluster = self.heaviest_cluster(tolerance.levels);
        if share >= tolerance.share && cluster <= tolerance.cluster {
            return None;
        }
        Some(format!(
            "{:.3}% of pixels are within {} (least {:.3}%), and the heaviest cluster is \
             {cluster:.2} (most {})",
            share * 100.0,
            tolerance.levels,
            tolerance.share * 100.0,
            tolerance.cluster,
        ))
    }

    /// One of the two pictures in dim grey, with every pixel that differs in violet or magenta.
    pub fn heat_map(&self, picture: &RgbaImage) -> RgbaImage {
        let mut map = picture.clone();
        for (pixel, &gap) in map.pixels_mut().zip(&self.gaps) {
            // Green is most of a colour's brightness.
            let grey = pixel[1] / HEAT_MAP_DIMMING;
            let red = gap.saturating_mul(HEAT_GAIN).max(MIN_HEAT_RED);
            *pixel = match gap {
                0 => Rgba([grey, grey, grey, 255]),
                _ => Rgba([red, 0, 255, 255]),
            };
        }
        map
    }
}

/// The largest difference in any one channel of two pixels.
///
/// Colours are weighted by alpha, since a change in an almost clear pixel hardly shows. But pixels
/// that differ at all have a gap of at least 1, unless both are wholly clear.
fn gap(first: Rgba<u8>, second: Rgba<u8>) -> u8 {
    let are_both_clear = first[3] == 0 && second[3] == 0;
    let min_gap = u8::from(first != second && !are_both_clear);

    let channels = premultiplied(first).into_iter().zip(premultiplied(second));
    let gaps = channels.map(|(first, second)| first.abs_diff(second));
    gaps.fold(min_gap, u8::max)
}

fn premultiplied(Rgba([red, green, blue, alpha]): Rgba<u8>) -> [u8; 4] {
    let weighted = |level: u8| (u32::from(level) * u32::from(alpha) / 255) as u8;
    [weighted(red), weighted(green), weighted(blue), alpha]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The difference that turning some pixels of a black picture white makes.
    fn whitening(pixels: &[(u32, u32)]) -> Difference {
        let black = RgbaImage::from_pixel(20, 20, Rgba([0, 0, 0, 255]));
        let mut changed = black.clone();
        for &place in pixels {
            changed[place] = Rgba([255; 4]);
        }
        Difference::between(&black, &changed).unwrap()
    }

    #[test]
    fn wrong_pixels_add_up_only_within_one_window() {
        assert_eq!(whitening(&[(3, 3), (8, 8)]).heaviest_cluster(0), 2.0);
        assert_eq!(whitening(&[(3, 3), (9, 8)]).heaviest_cluster(0), 1.0);
        assert_eq!(whitening(&[(3, 3), (8, 9)]).heaviest_cluster(0), 1.0);
        assert_eq!(whitening(&[(3, 3), (8, 8)]).share_alike(0), 398.0 / 400.0);
    }

    #[test]
    fn colour_counts_for_as_much_as_it_shows() {
        let gap_at = |alpha| gap(Rgba([255, 0, 0, alpha]), Rgba([0, 0, 0, alpha]));
        assert_eq!([255, 51, 0].map(gap_at), [255, 51, 0]);
    }
}
