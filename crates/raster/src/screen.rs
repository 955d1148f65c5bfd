//! Searches a survey for occlusion and bounce, smooths what was found, and reads it back at the size of the view.

use crate::block::{Patch, Word};
use crate::fetch::{clamped, gathered};
use crate::mask::{BLOCK_PX, LocalPlane};
use crate::pixel::{byte, centres, channel, colors_of, columns};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use glam::{IVec2, Mat3, Vec3};
use reelwright_draw::indirect::Reach;
use reelwright_draw::{Camera, Picture};
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_style::screen::{self, PATTERN_SIDE, TAPS};
use std::ops::Range;
use std::sync::LazyLock;

/// The x and the y of each tap's offset, for a row of a block.
type RowOfTaps = [[[f32; BLOCK_PX]; 2]; TAPS as usize];

static PATTERN: LazyLock<[RowOfTaps; PATTERN_SIDE as usize]> = LazyLock::new(|| {
    use std::array::from_fn;
    from_fn(|row| {
        from_fn(|tap| from_fn(|axis| from_fn(|column| screen::tap_offset(column as u32, row as u32, tap as u32)[axis])))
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
        Survey { picture, ray_from_pixel: camera.ray_from_pixel(), focal_px: camera.focal_px }
    }

    #[inline(always)]
    fn seen<S: Simd>(&self, words: u32x8<S>, x: f32x8<S>, y: f32x8<S>) -> Seen<S> {
        let (rays, inverse_w) = (self.ray_from_pixel, screen::inverse_w_in(words));
        let ray = Triple::weighted(x, rays.x_axis) + Triple::splat(x, rays.z_axis) + Triple::weighted(y, rays.y_axis);
        Seen { words, inverse_w, offset_m: ray.scaled(x.filled(1.0) / inverse_w) }
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, left: i32, row: i32) -> Seen<S> {
        let x = centres(simd, left);
        self.seen(u32x8::simd_from(simd, clamped(self.picture, left, row)), x, x.filled(row as f32 + 0.5))
    }

    /// What one tap of each texel in a row sees, and its place. A tap that leaves the picture sees its border.
    #[inline(always)]
    fn tap<S: Simd>(&self, own: &Seen<S>, at: IVec2, tap: usize, reach: &Reach) -> (Seen<S>, i32x8<S>) {
        let (simd, size) = (own.words.simd, self.picture.size);
        let widest = own.inverse_w.filled(size.width.min(size.height) as f32 * screen::WIDEST_SEARCH);
        let radius = (own.inverse_w * (self.focal_px * reach.radius_m)).at_most(widest);
        let [across, down] = PATTERN[at.y as usize % PATTERN_SIDE as usize][tap];
        let x = f32x8::simd_from(simd, across) * radius + centres(simd, at.x);
        let y = f32x8::simd_from(simd, down) * radius + (at.y as f32 + 0.5);
        let x = x.at_least(0.0).at_most(x.filled(size.width as f32 - 1.0)).floor();
        let y = y.at_least(0.0).at_most(x.filled(size.height as f32 - 1.0)).floor();
        let places = y.to_int::<i32x8<S>>() * size.width as i32 + x.to_int::<i32x8<S>>();
        (self.seen(gathered(self.picture, places), x + 0.5, y + 0.5), places)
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
        for tap in (0..TAPS as usize).filter(|_| occlusion.strength > 0.0) {
            shut += screen::looming(self.tap(&own, at, tap, occlusion).0.offset_m - own.offset_m, normal, occlusion).0;
        }
        if let Some((reach, lit)) = bounce {
            for tap in 0..TAPS as usize {
                let (other, places) = self.tap(&own, at, tap, reach);
                let (looms, way) = screen::looming(other.offset_m - own.offset_m, normal, reach);
                let color = colors_of(gathered(lit, places));
                light = light + (color * color).scaled(looms * screen::throwing(way, screen::normal_in(other.words)));
            }
            light = light.scaled(zero.filled(reach.strength * screen::BOUNCE_GAIN / (TAPS as f32 * 255.0)));
        }
        let shut = shut * (occlusion.strength * screen::OCCLUSION_GAIN * 255.0 / TAPS as f32);
        own.words.simd_eq(0).select(own.words, word_of([light.0, light.1, light.2, shut]))
    }

    /// The mean over five by five texels, with half weights on the border so that each of the pattern's counts once.
    #[inline(always)]
    pub fn smoothed<S: Simd>(&self, simd: S, at: IVec2, searched: &Picture) -> u32x8<S> {
        const SPAN: [(i32, f32); 5] = [(-2, 0.5), (-1, 1.0), (0, 1.0), (1, 1.0), (2, 0.5)];
        let own = self.row(simd, at.x, at.y);
        let (normal, zero) = (screen::normal_in(own.words), own.inverse_w.filled(0.0));
        let (mut sums, mut total) = ([zero; 4], zero);
        for (down, row_weight) in SPAN {
            for (across, weight) in SPAN {
                let other = self.row(simd, at.x + across, at.y + down);
                let normals = [normal, screen::normal_in(other.words)];
                let weight =
                    screen::kinship(other.offset_m - own.offset_m, own.inverse_w, normals) * (weight * row_weight);
                let found = u32x8::simd_from(simd, clamped(searched, at.x + across, at.y + down));
                (0..).zip(&mut sums).for_each(|(index, sum)| *sum += channel(found, index) * weight);
                total += weight;
            }
        }
        word_of([sums[0] / total, sums[1] / total, sums[2] / total, sums[3] / total])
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

/// What was gathered for a view.
pub(crate) struct Gathered<'a> {
    pub survey: &'a Picture,
    pub found: &'a Picture,
    /// A texel spans `1 << shift` pixels.
    pub shift: u32,
    pub tint: Vec3,
}

/// The bounce and the occlusion, in 0..1, on each row of a block.
pub(crate) type Found<S> = [[f32x8<S>; 4]; BLOCK_PX];

impl Gathered<'_> {
    /// Reads between the texels that lie in a polygon's plane. False if nothing was found there.
    #[inline(always)]
    pub fn read<S: Simd>(
        &self,
        simd: S,
        corner_px: IVec2,
        inverse_w: LocalPlane,
        rows: Range<usize>,
        found: &mut Found<S>,
    ) -> bool {
        let scale = (1 << self.shift) as f32;
        let place = |px: i32| (px as f32 + 0.5) / scale - 0.5;
        let texel_row = |row: usize| place(corner_px.y + row as i32).floor() as i32;
        let (first_column, first_row) = (place(corner_px.x).floor() as i32, texel_row(rows.start));
        let last_row = texel_row(rows.end.max(1) - 1) + 1;
        let spanned = place(corner_px.x + BLOCK_PX as i32 - 1).floor() as i32 + 2 - first_column;
        let is_clear = |row: i32| {
            let words = u32x8::simd_from(simd, clamped(self.found, first_column, row));
            (words.simd_eq(0) | columns(simd).simd_ge(spanned)).all_true()
                && (spanned <= BLOCK_PX as i32 || self.found.clamped(first_column + BLOCK_PX as i32, row).0 == [0; 4])
        };
        if (first_row..=last_row).all(is_clear) {
            return false;
        }
        let across = centres(simd, corner_px.x) * (1.0 / scale) - 0.5;
        let line = |row: i32| self.line(across, row, corner_px, inverse_w);
        let (mut upper_row, mut upper, mut lower) = (first_row, line(first_row), line(first_row + 1));
        for row in rows {
            if texel_row(row) > upper_row {
                (upper_row, upper, lower) = (upper_row + 1, lower, line(upper_row + 2));
            }
            let down = place(corner_px.y + row as i32) - upper_row as f32;
            let to_unit = across.filled(1.0 / 255.0) / (upper[4] + (lower[4] - upper[4]) * down);
            for (index, value) in found[row].iter_mut().enumerate() {
                *value = (upper[index] + (lower[index] - upper[index]) * down) * to_unit;
            }
        }
        true
    }

    /// The weighted sums of the four values along one row of texels, and then the sum of the weights.
    #[inline(always)]
    fn line<S: Simd>(&self, across: f32x8<S>, row: i32, corner_px: IVec2, inverse_w: LocalPlane) -> [f32x8<S>; 5] {
        let (scale, size, left) = ((1 << self.shift) as f32, self.survey.size, across.floor());
        let (row, mut sums) = (row.clamp(0, size.height as i32 - 1), [across.filled(0.0); 5]);
        for (column, share) in [(left, left + 1.0 - across), (left + 1.0, across - left)] {
            let column = column.at_least(0.0).at_most(left.filled(size.width as f32 - 1.0));
            let places = column.to_int::<i32x8<S>>() + row * size.width as i32;
            let y = left.filled((row as f32 + 0.5) * scale - corner_px.y as f32);
            let expected = inverse_w.at((column + 0.5) * scale - corner_px.x as f32, y);
            let weight = screen::texel_weight(screen::inverse_w_in(gathered(self.survey, places)), expected) * share;
            let found = gathered(self.found, places);
            (0..4).for_each(|index| sums[index as usize] += channel(found, index) * weight);
            sums[4] += weight;
        }
        sums
    }
}

/// Keeps, of each pixel, the piece that has its first sample.
pub(crate) fn keep_first_samples(pixels: &mut Patch, piece: &Patch, first_lines: impl Iterator<Item = u8>) {
    for ((row, words), line) in pixels.iter_mut().zip(piece).zip(first_lines) {
        let own = |column: &(usize, (&mut Word, &Word))| line >> column.0 & 1 == 1;
        row.iter_mut().zip(words).enumerate().filter(own).for_each(|(_, (pixel, word))| *pixel = *word);
    }
}
