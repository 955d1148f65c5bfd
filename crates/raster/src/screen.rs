//! Searches a survey for occlusion and bounce, and smooths what was found.

use crate::block::{Patch, Word};
use crate::fetch::{clamped, gathered};
use crate::mask::BLOCK_PX;
use crate::pixel::{byte, centres, channel, colors_of};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use glam::{IVec2, Mat3, Vec3};
use reelwright_draw::indirect::Reach;
use reelwright_draw::{Camera, Picture};
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_style::screen::{self, PATTERN_SIDE, TAPS};
use std::sync::LazyLock;

/// The channel after the three of bounce.
pub(crate) const OCCLUSION: usize = 3;

/// The weights along each side of the square that is averaged, and how far that reaches.
const SPAN: [f32; 5] = [0.5, 1.0, 1.0, 1.0, 0.5];
const REACH: i32 = 2;

/// The x and the y of each tap's offset, for a row of a block.
type RowOfTaps = [[[f32; BLOCK_PX]; 2]; TAPS as usize];

static PATTERN: LazyLock<[RowOfTaps; PATTERN_SIDE as usize]> = LazyLock::new(|| {
    use std::array::from_fn;
    from_fn(|row| {
        from_fn(|tap| {
            from_fn(|axis| {
                from_fn(|column| screen::tap_offset(column as u32, row as u32, tap as u32)[axis])
            })
        })
    })
});

pub(crate) struct Survey<'a> {
    picture: &'a Picture,
    ray_from_pixel: Mat3,
    focal_px: f32,
}

/// What a row of texels shows.
struct Seen<S: Simd> {
    words: u32x8<S>,
    inverse_w: f32x8<S>,
    /// From the camera.
    offset_m: Triple<f32x8<S>>,
}

impl<'a> Survey<'a> {
    pub fn new(picture: &'a Picture, camera: &Camera) -> Survey<'a> {
        Survey {
            picture,
            ray_from_pixel: camera.ray_from_pixel(),
            focal_px: camera.focal_px,
        }
    }

    #[inline(always)]
    fn seen<S: Simd>(&self, words: u32x8<S>, x: f32x8<S>, y: f32x8<S>) -> Seen<S> {
        let (rays, inverse_w) = (self.ray_from_pixel, screen::inverse_w_in(words));
        let ray = Triple::weighted(x, rays.x_axis)
            + Triple::splat(x, rays.z_axis)
            + Triple::weighted(y, rays.y_axis);
        Seen {
            words,
            inverse_w,
            offset_m: ray.scaled(x.filled(1.0) / inverse_w),
        }
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, left: i32, row: i32) -> Seen<S> {
        let x = centres(simd, left);
        self.seen(
            u32x8::simd_from(simd, clamped(self.picture, left, row)),
            x,
            x.filled(row as f32 + 0.5),
        )
    }

    /// What one tap of each texel in a row sees, and its place. A tap that leaves the picture sees its border.
    #[inline(always)]
    fn tap<S: Simd>(
        &self,
        own: &Seen<S>,
        at: IVec2,
        tap: usize,
        reach: &Reach,
    ) -> (Seen<S>, i32x8<S>) {
        let (simd, size) = (own.words.simd, self.picture.size);
        let widest = own
            .inverse_w
            .filled(size.width.min(size.height) as f32 * screen::WIDEST_SEARCH);
        let radius = (own.inverse_w * (self.focal_px * reach.radius_m)).at_most(widest);
        let [across, down] = PATTERN[at.y as usize % PATTERN_SIDE as usize][tap];
        let x = f32x8::simd_from(simd, across) * radius + centres(simd, at.x);
        let y = f32x8::simd_from(simd, down) * radius + (at.y as f32 + 0.5);
        let x = x
            .at_least(0.0)
            .at_most(x.filled(size.width as f32 - 1.0))
            .floor();
        let y = y
            .at_least(0.0)
            .at_most(x.filled(size.height as f32 - 1.0))
            .floor();
        let places = y.to_int::<i32x8<S>>() * size.width as i32 + x.to_int::<i32x8<S>>();
        (
            self.seen(gathered(self.picture, places), x + 0.5, y + 0.5),
            places,
        )
    }

    #[inline(always)]
    pub fn searched<S: Simd>(
        &self,
        simd: S,
        at: IVec2,
        occlusion: &Reach,
        bounce: &Option<(Reach, &Picture)>,
    ) -> u32x8<S> {
        let own = self.row(simd, at.x, at.y);
        if own.words.simd_eq(0).all_true() {
            return own.words;
        }
        let (normal, zero) = (screen::normal_in(own.words), own.inverse_w.filled(0.0));
        let (mut shut, mut light) = (zero, Triple::splat(zero, Vec3::ZERO));
        for tap in 0..if occlusion.strength > 0.0 {
            TAPS as usize
        } else {
            0
        } {
            shut += screen::looming(
                self.tap(&own, at, tap, occlusion).0.offset_m - own.offset_m,
                normal,
                occlusion,
            )
            .0;
        }
        if let Some((reach, lit)) = bounce {
            for tap in 0..TAPS as usize {
                let (other, places) = self.tap(&own, at, tap, reach);
                let (looms, way) = screen::looming(other.offset_m - own.offset_m, normal, reach);
                let color = colors_of(gathered(lit, places));
                light = light
                    + (color * color)
                        .scaled(looms * screen::throwing(way, screen::normal_in(other.words)));
            }
            light = light
                .scaled(zero.filled(reach.strength * screen::BOUNCE_GAIN / (TAPS as f32 * 255.0)));
        }
        let shut = shut * (occlusion.strength * screen::OCCLUSION_GAIN * 255.0 / TAPS as f32);
        own.words
            .simd_eq(0)
            .select(own.words, word_of([light.0, light.1, light.2, shut]))
    }

    /// The mean over five by five texels, with half weights on the border so that each of the pattern's counts once.
    #[inline(always)]
    pub fn smooth<S: Simd>(&self, simd: S, corner: IVec2, searched: &Picture, patch: &mut Patch) {
        let mut anything = u32x8::splat(simd, 0);
        for row in -REACH..BLOCK_PX as i32 + REACH {
            for across in [-REACH, REACH] {
                anything |=
                    u32x8::simd_from(simd, clamped(searched, corner.x + across, corner.y + row));
            }
        }
        if anything.simd_eq(0).all_true() {
            *patch = Patch::default();
        } else if (anything << 8).simd_eq(0).all_true() {
            self.smooth_from::<S, OCCLUSION>(simd, corner, searched, patch);
        } else {
            self.smooth_from::<S, 0>(simd, corner, searched, patch);
        }
    }

    /// The same, where the channels before `FIRST` are known to be 0.
    #[inline(always)]
    fn smooth_from<S: Simd, const FIRST: usize>(
        &self,
        simd: S,
        corner: IVec2,
        searched: &Picture,
        patch: &mut Patch,
    ) {
        let zero = f32x8::splat(simd, 0.0);
        let (mut own, mut sums) = (
            [(Triple(zero, zero, zero), zero, Triple(zero, zero, zero)); BLOCK_PX],
            [[zero; 5]; BLOCK_PX],
        );
        for (row, own) in (corner.y..).zip(&mut own) {
            let seen = self.row(simd, corner.x, row);
            *own = (seen.offset_m, seen.inverse_w, screen::normal_in(seen.words));
        }
        // Each neighbour is decoded once, and given to all five rows that it is near.
        for row in -REACH..BLOCK_PX as i32 + REACH {
            for (x, share) in (corner.x - REACH..).zip(SPAN) {
                let other = self.row(simd, x, corner.y + row);
                let (normal, found) = (
                    screen::normal_in(other.words),
                    u32x8::simd_from(simd, clamped(searched, x, corner.y + row)),
                );
                let found = [
                    channel(found, 0),
                    channel(found, 1),
                    channel(found, 2),
                    channel(found, 3),
                ];
                for near in (row - REACH).max(0)..(row + REACH + 1).min(BLOCK_PX as i32) {
                    let ((offset_m, inverse_w, own_normal), sums) =
                        (own[near as usize], &mut sums[near as usize]);
                    let weight =
                        screen::kinship(other.offset_m - offset_m, inverse_w, [own_normal, normal])
                            * (share * SPAN[(row - near + REACH) as usize]);
                    for index in FIRST..4 {
                        sums[index] += found[index] * weight;
                    }
                    sums[4] += weight;
                }
            }
        }
        for (words, [red, green, blue, shut, total]) in patch.iter_mut().zip(sums) {
            word_of([red / total, green / total, blue / total, shut / total]).store_array(words);
        }
    }
}

/// Packs four unrelated values in 0..255.
#[inline(always)]
fn word_of<S: Simd>(values: [f32x8<S>; 4]) -> u32x8<S> {
    let mut word = u32x8::splat(values[0].simd, 0);
    for (index, value) in (0..).zip(values) {
        word |= byte(value.at_least(0.0).at_most(value.filled(255.0))) << (8 * index);
    }
    word
}

/// Keeps, of each pixel, the piece that has its first sample.
pub(crate) fn keep_first_samples(
    pixels: &mut Patch,
    piece: &Patch,
    first_lines: impl Iterator<Item = u8>,
) {
    for ((row, words), line) in pixels.iter_mut().zip(piece).zip(first_lines) {
        let own = |column: &(usize, (&mut Word, &Word))| line >> column.0 & 1 == 1;
        row.iter_mut()
            .zip(words)
            .enumerate()
            .filter(own)
            .for_each(|(_, (pixel, word))| *pixel = *word);
    }
}
