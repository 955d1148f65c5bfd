//! How two pictures differ.

use image::{Rgba, RgbaImage};

/// Channels this close are the same to the eye; rounding on a graphics adapter stays within it.
pub const TOLERANCE: u8 = 2;
/// The share of pixels that two back ends must have within [`TOLERANCE`].
pub const LEAST_SHARE_ALIKE: f64 = 0.998;
/// The most difference that a window may hold, in pixels gone from black to white. The share alone would pass a
/// wrong mouth, which is a few pixels of a wide shot.
pub const HEAVIEST_CLUSTER: f64 = 0.6;
const WINDOW_PX: usize = 6;

/// The difference between two pictures of one size, in any channel, alpha among them.
pub struct Difference {
    width: usize,
    /// For each pixel, its largest difference in one channel.
    gaps: Vec<u8>,
}

impl Difference {
    /// None if their sizes differ.
    pub fn between(a: &RgbaImage, b: &RgbaImage) -> Option<Difference> {
        // The colour of an almost clear pixel hardly shows, and is not to be trusted.
        let shown = |pixel: &Rgba<u8>| {
            [0, 1, 2, 3]
                .map(|c| if c == 3 { pixel[3] } else { (u32::from(pixel[c]) * u32::from(pixel[3]) / 255) as u8 })
        };
        let gap = |(a, b): (&Rgba<u8>, &Rgba<u8>)| {
            shown(a).into_iter().zip(shown(b)).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
        };
        (a.dimensions() == b.dimensions())
            .then(|| Difference { width: a.width() as usize, gaps: a.pixels().zip(b.pixels()).map(gap).collect() })
    }

    pub fn share_alike(&self) -> f64 {
        self.gaps.iter().filter(|&&gap| gap <= TOLERANCE).count() as f64 / self.gaps.len() as f64
    }

    /// The most difference beyond [`TOLERANCE`] in any small window.
    pub fn heaviest_cluster(&self) -> f64 {
        let mut columns = vec![0u32; self.width];
        let rows: Vec<_> = self.gaps.chunks(self.width).collect();
        let mut heaviest = 0;
        for (y, row) in rows.iter().enumerate() {
            for (x, column) in columns.iter_mut().enumerate() {
                *column += u32::from(row[x].saturating_sub(TOLERANCE));
                *column -=
                    y.checked_sub(WINDOW_PX).map_or(0, |above| u32::from(rows[above][x].saturating_sub(TOLERANCE)));
            }
            heaviest =
                columns.windows(WINDOW_PX.min(self.width)).map(|window| window.iter().sum()).fold(heaviest, u32::max);
        }
        f64::from(heaviest) / 255.0
    }

    /// Whether the pictures are as alike as two back ends must be.
    pub fn is_within_bound(&self) -> bool {
        self.share_alike() >= LEAST_SHARE_ALIKE && self.heaviest_cluster() <= HEAVIEST_CLUSTER
    }

    /// `under`, dimmed, with every pixel that differs in magenta.
    pub fn over(&self, under: &RgbaImage) -> RgbaImage {
        RgbaImage::from_fn(under.width(), under.height(), |x, y| {
            match self.gaps[y as usize * self.width + x as usize] {
                0 => Rgba([under[(x, y)][1] / 3, under[(x, y)][1] / 3, under[(x, y)][1] / 3, 255]),
                gap => Rgba([gap.saturating_mul(8).max(140), 0, 255, 255]),
            }
        })
    }
}
