//! Sorts spots into the tiles of a picture, and walks the pixels of each, eight at a time.

use crate::Spot;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{UVec2, Vec2};
use rayon::prelude::*;
use reelwright_style::lanes::Lanes;
use reelwright_util::SizePx;
use std::ops::Range;

pub(crate) const TILE_PX: usize = 16;
pub(crate) const LANES: usize = 8;
/// A tile's pixels, in rows from the top, are this many runs of [`LANES`].
pub(crate) const STRIPS: usize = TILE_PX * TILE_PX / LANES;
/// No splat hides all that is behind it, so that what is there can still be fitted.
pub(crate) const MOST_ALPHA: f32 = 0.99;
/// A tile is finished when no pixel lets more than this through, which is looked at after every so many spots.
const HIDDEN: f32 = 1.0 / 1024.0;
pub(crate) const SPOTS_BETWEEN_LOOKS: usize = 16;
/// Once spots have touched tiles this often, those behind are dropped. Only a damaged file has so many so large.
const MOST_TOUCHES: f64 = (1 << 27) as f64;
/// A thread projects this many splats at a time.
const BATCH: usize = 2048;
/// The series for a power of e is close only near 0, so it is taken for this much less.
const POWER_DIVISOR: f32 = 16.0;
const ROWS_PX: [f32; TILE_PX] = [
    0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.,
];
const LANE_CENTRES_PX: [f32; LANES] = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5];

/// The tiles of a picture, numbered in rows from the top.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub size: SizePx,
    pub across: usize,
    pub down: usize,
}

impl Grid {
    pub fn new(size: SizePx) -> Grid {
        let [across, down] =
            [size.width, size.height].map(|side| (side as usize).div_ceil(TILE_PX));
        Grid { size, across, down }
    }

    pub fn count(&self) -> usize {
        self.across * self.down
    }

    pub fn origin_px(&self, tile: usize) -> Vec2 {
        UVec2::new((tile % self.across) as u32, (tile / self.across) as u32).as_vec2()
            * TILE_PX as f32
    }

    /// Each of a tile's pixels that is in the picture: its place in the tile, and in the picture.
    pub fn pixels(&self, tile: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (left, top) = (tile % self.across * TILE_PX, tile / self.across * TILE_PX);
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        let row = move |y| {
            (0..TILE_PX.min(width - left))
                .map(move |x| (y * TILE_PX + x, (top + y) * width + left + x))
        };
        (0..TILE_PX.min(height - top)).flat_map(row)
    }
}

/// Of `count` pixels from `first_px`, those whose centres are between two places.
#[inline(always)]
fn covered(from_px: f32, to_px: f32, first_px: f32, count: usize) -> Range<usize> {
    let place = |at_px: f32| ((at_px - first_px + 0.5) as i32).clamp(0, count as i32) as usize;
    place(from_px)..place(to_px)
}

impl Spot {
    /// The least and the most y at which it may be drawn between two values of x.
    #[inline(always)]
    fn rows_px(&self, left_px: f32, right_px: f32) -> (f32, f32) {
        let ridge_px = |x_px: f32| (self.centre_px.x - x_px) * (self.conic.y / self.conic.z);
        let (a, b) = (ridge_px(left_px), ridge_px(right_px));
        let above_px = (a.at_most(b) - self.column_reach_px).at_least(-self.reach_px.y);
        let below_px = (a.at_least(b) + self.column_reach_px).at_most(self.reach_px.y);
        (self.centre_px.y + above_px, self.centre_px.y + below_px)
    }

    #[inline(always)]
    fn columns(&self, first_px: f32, count: usize) -> Range<usize> {
        covered(
            self.centre_px.x - self.reach_px.x,
            self.centre_px.x + self.reach_px.x,
            first_px,
            count,
        )
    }

    /// Tells `visit` of each strip of a tile that it may touch: the strip's number, its pixels' offsets across and
    /// down from the centre, and their alphas.
    #[inline(always)]
    pub(crate) fn each_strip<S: Simd>(
        &self,
        simd: S,
        origin_px: Vec2,
        faintest: f32,
        mut visit: impl FnMut(usize, f32x8<S>, f32, f32x8<S>),
    ) {
        let (columns, mut alphas) = (
            self.columns(origin_px.x, TILE_PX),
            [f32x8::splat(simd, 0.0); TILE_PX],
        );
        for half in columns.start / LANES..columns.end.div_ceil(LANES) {
            let left_px = origin_px.x + (half * LANES) as f32;
            let (top_px, bottom_px) = self.rows_px(left_px + 0.5, left_px + LANES as f32 - 0.5);
            let across_px = f32x8::simd_from(simd, LANE_CENTRES_PX) + (left_px - self.centre_px.x);
            let conic = self.conic * (-0.5 / POWER_DIVISOR);
            let (constant, linear) = (across_px * across_px * conic.x, across_px * (2.0 * conic.y));
            let (rows, first_px) = (
                covered(top_px, bottom_px, origin_px.y, TILE_PX),
                origin_px.y + 0.5 - self.centre_px.y,
            );
            // Each row is one long chain of sums. In a loop of their own, several are in the processor at once.
            for row in rows.clone() {
                let down_px = first_px + ROWS_PX[row % TILE_PX];
                let alpha = (decay(constant + (linear + down_px * conic.z) * down_px)
                    * self.opacity)
                    .min(MOST_ALPHA);
                alphas[row % TILE_PX] =
                    alpha.if_below(alpha.filled(faintest), alpha.filled(0.0), alpha);
            }
            for row in rows.map(|row| row % TILE_PX) {
                visit(
                    (row * (TILE_PX / LANES) + half) % STRIPS,
                    across_px,
                    first_px + ROWS_PX[row],
                    alphas[row],
                );
            }
        }
    }
}

/// e to [`POWER_DIVISOR`] times a power that is not above 0: Taylor's series, squared four times.
#[inline(always)]
fn decay<S: Simd>(power: f32x8<S>) -> f32x8<S> {
    let x = power.max(-1.25);
    let square = x * x;
    let sixteenth = (x + 1.0) + square * ((x * (1.0 / 6.0) + 0.5) + square * (1.0 / 24.0));
    let eighth = sixteenth * sixteenth;
    let quarter = eighth * eighth;
    (quarter * quarter) * (quarter * quarter)
}

/// What a pixel lets through once a spot has taken `weight` of it. A trace becomes nothing: it would sink to subnormal
/// numbers, which are very slow, and its slope would be all rounding.
#[inline(always)]
pub(crate) fn lessened<V: Lanes>(through: V, weight: V) -> V {
    let left = through - weight;
    left.if_below(left.filled(1e-4), left.filled(0.0), left)
}

/// Whether nothing more could show through a tile.
#[inline(always)]
pub(crate) fn is_hidden<S: Simd>(through: &[f32x8<S>; STRIPS]) -> bool {
    let mut most = through[0];
    for strip in through {
        most = most.if_below(*strip, *strip, most);
    }
    most.simd_lt(HIDDEN).all_true()
}

/// Spots from near to far, and those that touch each tile.
pub(crate) struct Sorted {
    pub grid: Grid,
    pub spots: Vec<Spot>,
    /// For each spot, its number when it was asked for.
    pub origins: Vec<u32>,
    /// Places among the spots.
    pub tiles: Vec<Vec<u32>>,
}

impl Sorted {
    /// Copies some spots over `spots`. They lie far apart, and fetching them together is several times as fast.
    #[inline(always)]
    pub fn fetch(&self, places: &[u32], spots: &mut Vec<Spot>) {
        spots.clear();
        spots.extend(places.iter().map(|&place| self.spots[place as usize]));
    }

    /// Asks for `count` spots by number. Ties in distance go by that.
    pub fn new(size: SizePx, count: usize, spot: impl Fn(usize) -> Option<Spot> + Sync) -> Sorted {
        let batch = |batch: usize| {
            let numbers = batch * BATCH..count.min((batch + 1) * BATCH);
            numbers
                .filter_map(|number| Some((spot(number)?, number as u32)))
                .collect()
        };
        let seen: Vec<Vec<_>> = (0..count.div_ceil(BATCH))
            .into_par_iter()
            .map(batch)
            .collect();
        let mut order = Vec::with_capacity(seen.iter().map(Vec::len).sum());
        for (first, batch) in (0..).step_by(BATCH).zip(&seen) {
            // The bits of a positive number are in its own order.
            order.extend(
                (first..)
                    .zip(batch)
                    .map(|(place, (spot, _))| u64::from(!spot.nearness.to_bits()) << 32 | place),
            );
        }
        order.par_sort_unstable();
        let (mut spots, origins): (Vec<_>, _) = order
            .par_iter()
            .map(|&key| key as u32 as usize)
            .map(|place| seen[place / BATCH][place % BATCH])
            .unzip();
        drop(seen);
        let (grid, mut touches) = (Grid::new(size), 0.0);
        let most_px = Vec2::new(size.width as f32, size.height as f32);
        let is_past_limit = |spot: &Spot| {
            touches += f64::from(
                ((spot.reach_px * 2.0).min(most_px) / TILE_PX as f32 + 1.0).element_product(),
            );
            touches > MOST_TOUCHES
        };
        spots.truncate(spots.iter().position(is_past_limit).unwrap_or(spots.len()));
        let (mut tiles, band_rows) = (
            vec![Vec::new(); grid.count()],
            grid.down.div_ceil(rayon::current_num_threads()),
        );
        let bands = tiles.par_chunks_mut(band_rows * grid.across).enumerate();
        bands.for_each(|(band, tiles)| bin(&spots, grid, band * band_rows * TILE_PX, tiles));
        Sorted {
            grid,
            spots,
            origins,
            tiles,
        }
    }
}

/// Fills some whole rows of tiles, which start at `top_px`.
fn bin(spots: &[Spot], grid: Grid, top_px: usize, tiles: &mut [Vec<u32>]) {
    let height_px = (tiles.len() / grid.across * TILE_PX).min(grid.size.height as usize - top_px);
    let rows = |(from_px, to_px): (f32, f32)| {
        let rows = covered(from_px, to_px, 0.0, top_px + height_px);
        rows.start.saturating_sub(top_px)..rows.end.saturating_sub(top_px)
    };
    for (place, spot) in (0..).zip(spots) {
        if rows((
            spot.centre_px.y - spot.reach_px.y,
            spot.centre_px.y + spot.reach_px.y,
        ))
        .is_empty()
        {
            continue;
        }
        let columns = spot.columns(0.0, grid.size.width as usize);
        for column in columns.start / TILE_PX..columns.end.div_ceil(TILE_PX) {
            let left_px = (column * TILE_PX) as f32;
            let rows = rows(spot.rows_px(left_px + 0.5, left_px + TILE_PX as f32 - 0.5));
            for row in
                (rows.start / TILE_PX..rows.end.div_ceil(TILE_PX)).filter(|_| !rows.is_empty())
            {
                tiles[row * grid.across + column].push(place);
            }
        }
    }
}
