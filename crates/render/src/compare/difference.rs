//! How two pictures differ.

use image::{Rgba, RgbaImage};
use reelwright_spec::suite::Tolerance;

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
        // The colour of an almost clear pixel hardly shows, so a change in it counts for little.
        let shown = |pixel: &Rgba<u8>| {
            [0, 1, 2, 3].map(|c| {
                if c == 3 {
                    pixel[3]
                } else {
                    (u32::from(pixel[c]) * u32::from(pixel[3]) / 255) as u8
                }
            })
        };
        let gap = |(a, b): (&Rgba<u8>, &Rgba<u8>)| {
            let least = u8::from(a != b && (a[3], b[3]) != (0, 0));
            shown(a)
                .into_iter()
                .zip(shown(b))
                .map(|(a, b)| a.abs_diff(b))
                .fold(least, u8::max)
        };
        (a.dimensions() == b.dimensions()).then(|| Difference {
            width: a.width() as usize,
            gaps: a.pixels().zip(b.pixels()).map(gap).collect(),
        })
    }

    pub fn share_alike(&self, levels: u8) -> f64 {
        self.gaps.iter().filter(|&&gap| gap <= levels).count() as f64 / self.gaps.len() as f64
    }

    /// The most difference beyond `levels` in any small window.
    pub fn heaviest_cluster(&self, levels: u8) -> f64 {
        let mut columns = vec![0u32; self.width];
        let rows: Vec<_> = self.gaps.chunks(self.width).collect();
        let mut heaviest = 0;
        for (y, row) in rows.iter().enumerate() {
            for (x, column) in columns.iter_mut().enumerate() {
                *column += u32::from(row[x].saturating_sub(levels));
                *column -= y
                    .checked_sub(WINDOW_PX)
                    .map_or(0, |above| u32::from(rows[above][x].saturating_sub(levels)));
            }
            heaviest = columns
                .windows(WINDOW_PX.min(self.width))
                .map(|window| window.iter().sum())
                .fold(heaviest, u32::max);
        }
        f64::from(heaviest) / 255.0
    }

    /// How the pictures differ, if that is by more than a tolerance; or at all, if there is none.
    pub fn fault(&self, tolerance: Option<Tolerance>) -> Option<String> {
        let (count, most) = (
            self.gaps.iter().filter(|&&gap| gap > 0).count(),
            self.gaps.iter().max()?,
        );
        let Some(Tolerance {
            levels,
            share,
            cluster,
        }) = tolerance.filter(|_| count > 0)
        else {
            return (count > 0).then(|| {
                format!(
                    "{count} of {} pixels differ, by up to {most}",
                    self.gaps.len()
                )
            });
        };
        let (alike, heaviest) = (self.share_alike(levels), self.heaviest_cluster(levels));
        (alike < share || heaviest > cluster).then(|| {
            let (alike, least) = (alike * 100.0, share * 100.0);
            format!("{alike:.3}% of pixels are within {levels} (least {least:.3}%), and the heaviest cluster is {heaviest:.2} (most {cluster})")
        })
    }

    /// `under`, dimmed, with every pixel that differs in magenta.
    pub fn over(&self, under: &RgbaImage) -> RgbaImage {
        RgbaImage::from_fn(under.width(), under.height(), |x, y| {
            match self.gaps[y as usize * self.width + x as usize] {
                0 => Rgba([
                    under[(x, y)][1] / 3,
                    under[(x, y)][1] / 3,
                    under[(x, y)][1] / 3,
                    255,
                ]),
                gap => Rgba([gap.saturating_mul(8).max(140), 0, 255, 255]),
            }
        })
    }
}
