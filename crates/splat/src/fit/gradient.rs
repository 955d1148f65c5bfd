//! Draws a cloud as a picture's camera sees it, and finds how the difference changes with each spot.

use super::Photo;
use crate::project::Pull;
use crate::tiles::{LANES, MOST_ALPHA, SPOTS_BETWEEN_LOOKS, STRIPS, Sorted, is_hidden, lessened};
use crate::{Eye, Spot};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use reelwright_draw::Picture;
use reelwright_formats::splat::Cloud;
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_util::PremulRgba;

/// The loss is the square of a smaller error and grows evenly with a larger one, so that a few pixels which no fit
/// could match do not bend the rest.
const KNEE: f32 = 0.1;

/// One tile, blended.
struct Blended<S: Simd> {
    colors: [Triple<f32x8<S>>; STRIPS],
    through: [f32x8<S>; STRIPS],
    /// How many of its spots it took.
    used: usize,
}

#[inline(always)]
fn blend<S: Simd>(simd: S, sorted: &Sorted, tile: usize, eye: &Eye) -> Blended<S> {
    let (zero, origin_px) = (f32x8::splat(simd, 0.0), sorted.grid.origin_px(tile));
    let (mut colors, mut through, mut used) =
        ([Triple(zero, zero, zero); STRIPS], [zero + 1.0; STRIPS], 0);
    let mut spots = Vec::with_capacity(SPOTS_BETWEEN_LOOKS);
    for batch in sorted.tiles[tile].chunks(SPOTS_BETWEEN_LOOKS) {
        sorted.fetch(batch, &mut spots);
        for spot in &spots {
            spot.each_strip(
                simd,
                origin_px,
                eye.faintest,
                #[inline(always)]
                |strip, _, _, alpha| {
                    let weight = alpha * through[strip];
                    through[strip] = lessened(through[strip], weight);
                    colors[strip] = colors[strip] + Triple::weighted(weight, spot.color);
                },
            );
        }
        used += batch.len();
        if is_hidden(&through) {
            break;
        }
    }
    Blended {
        colors,
        through,
        used,
    }
}

fn sorted(cloud: &Cloud, eye: &Eye) -> Sorted {
    Sorted::new(eye.size, cloud.count(), |splat| {
        Spot::of(cloud.row(splat), eye)
    })
}

/// A cloud by itself, on a clear background.
pub fn picture(cloud: &Cloud, eye: &Eye) -> Picture {
    let (sorted, mut picture) = (sorted(cloud, eye), Picture::clear(eye.size));
    let pixels = |tile: usize| {
        dispatch!(Level::new(), simd => {
            let Blended { colors, through, .. } = blend(simd, &sorted, tile, eye);
            let pixel = |(own, place): (usize, usize)| {
                let (Triple(red, green, blue), lane) = (colors[own / LANES], own % LANES);
                let shares = [red[lane], green[lane], blue[lane], 1.0 - through[own / LANES][lane]];
                (place, PremulRgba(shares.map(|share| (share * 255.0 + 0.5) as u8)))
            };
            sorted.grid.pixels(tile).map(pixel).collect::<Vec<_>>()
        })
    };
    let tiles: Vec<_> = (0..sorted.grid.count())
        .into_par_iter()
        .map(pixels)
        .collect();
    tiles
        .into_iter()
        .flatten()
        .for_each(|(place, pixel)| picture.pixels[place] = pixel);
    picture
}

/// The loss of one picture, and its slopes.
pub struct Gradient {
    /// Summed over pixels and channels.
    pub loss: f64,
    /// The mean over those.
    pub squared_error: f32,
    eye: Eye,
    sorted: Sorted,
    pulls: Vec<Pull>,
}

/// One tile's part of that. It has a pull for each spot that it took.
struct Share {
    loss: f32,
    squared_error: f32,
    pulls: Vec<Pull>,
}

impl Gradient {
    /// The cloud and the picture are both laid over `background`.
    pub fn of(cloud: &Cloud, photo: &Photo, background: Vec3) -> Gradient {
        let sorted = sorted(cloud, &photo.eye);
        let share = |tile: usize| dispatch!(Level::new(), simd => share(simd, &sorted, tile, photo, background));
        let shares: Vec<_> = (0..sorted.grid.count())
            .into_par_iter()
            .with_max_len(4)
            .map(share)
            .collect();
        let mut pulls = vec![Pull::default(); sorted.spots.len()];
        for (places, share) in sorted.tiles.iter().zip(&shares) {
            places
                .iter()
                .zip(&share.pulls)
                .for_each(|(&place, pull)| pulls[place as usize].add(pull));
        }
        let squares: f32 = shares.iter().map(|share| share.squared_error).sum();
        let loss = shares.iter().map(|share| f64::from(share.loss)).sum();
        Gradient {
            loss,
            squared_error: squares / (3 * photo.eye.size.area()) as f32,
            eye: photo.eye,
            sorted,
            pulls,
        }
    }

    /// For each of the cloud's splats, its place among the spots if the picture has any hold on it.
    pub fn places(&self, count: usize) -> Vec<Option<u32>> {
        let mut places = vec![None; count];
        for (place, (&splat, pull)) in (0..).zip(self.sorted.origins.iter().zip(&self.pulls)) {
            places[splat as usize] = (pull.strain > 0.0).then_some(place);
        }
        places
    }

    /// Writes the slope in each number of a splat's row. Gives the strain on it.
    pub fn pull_back(&self, place: u32, row: &[f32], slopes: &mut [f32]) -> f32 {
        let (spot, pull) = (
            &self.sorted.spots[place as usize],
            &self.pulls[place as usize],
        );
        spot.pull_back(pull, row, &self.eye, slopes);
        pull.strain
    }
}

/// In the same order at any width of vector.
#[inline(always)]
fn total<S: Simd>(lanes: f32x8<S>) -> f32 {
    let [a, b, c, d, e, f, g, h] = lanes.to_array();
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[inline(always)]
fn share<S: Simd>(simd: S, sorted: &Sorted, tile: usize, photo: &Photo, background: Vec3) -> Share {
    let (zero, origin_px) = (f32x8::splat(simd, 0.0), sorted.grid.origin_px(tile));
    let Blended {
        colors,
        through,
        used,
    } = blend(simd, sorted, tile, &photo.eye);
    // Red, green, blue, and whether the pixel counts.
    let mut wanted = [[[0.0; LANES]; 4]; STRIPS];
    for (own, place) in sorted
        .grid
        .pixels(tile)
        .filter(|&(_, place)| photo.counts(place))
    {
        let [red, green, blue, alpha] = photo.picture.pixels[place].unit();
        let color = (Vec3::new(red, green, blue) + background * (1.0 - alpha)).extend(1.0);
        (0..4).for_each(|channel| wanted[own / LANES][channel][own % LANES] = color[channel]);
    }
    // `behind` is the loss's slope dotted with all of a pixel's colour that the spots so far do not account for.
    let (mut slopes, mut behind) = ([Triple(zero, zero, zero); STRIPS], [zero; STRIPS]);
    let (mut loss, mut squares) = (zero, zero);
    for strip in 0..STRIPS {
        let drawn = colors[strip] + Triple::weighted(through[strip], background);
        let (mut errors, counts) = (
            [drawn.0, drawn.1, drawn.2],
            f32x8::simd_from(simd, wanted[strip][3]),
        );
        for (error, wanted) in errors.iter_mut().zip(wanted[strip]) {
            let own = (*error - f32x8::simd_from(simd, wanted)) * counts;
            let size = (own * own + KNEE * KNEE).root();
            (loss, squares, *error) = (loss + (size - KNEE), squares + own * own, own / size);
        }
        slopes[strip] = Triple(errors[0], errors[1], errors[2]);
        behind[strip] = slopes[strip].dot(drawn);
    }
    let (mut through, mut pulls) = ([zero + 1.0; STRIPS], Vec::with_capacity(used));
    for spot in sorted.tiles[tile][..used]
        .iter()
        .map(|&place| &sorted.spots[place as usize])
    {
        let (mut color, own_color) = (Triple(zero, zero, zero), Triple::splat(zero, spot.color));
        let [mut sum, mut x, mut y, mut xx, mut xy, mut yy, mut strain] = [zero; 7];
        spot.each_strip(
            simd,
            origin_px,
            photo.eye.faintest,
            #[inline(always)]
            |strip, across_px, down_px, alpha| {
                let weight = alpha * through[strip];
                let own = slopes[strip].dot(own_color) * weight;
                behind[strip] -= own;
                // More alpha adds its own colour, and hides a like share of all that is behind it.
                let slope = own - behind[strip] * alpha / (-alpha + 1.0);
                let slope = alpha.if_below(
                    zero.filled(MOST_ALPHA),
                    zero.if_below(weight, slope, zero),
                    zero,
                );
                through[strip] = lessened(through[strip], weight);
                color = color + slopes[strip].scaled(weight);
                let (across, down) = (slope * across_px, slope * down_px);
                (sum, strain, x, y) = (
                    sum + slope,
                    strain + slope.magnitude(),
                    x + across,
                    y + down,
                );
                (xx, xy, yy) = (
                    xx + across * across_px,
                    xy + across * down_px,
                    yy + down * down_px,
                );
            },
        );
        pulls.push(Pull {
            color: Vec3::new(total(color.0), total(color.1), total(color.2)),
            sum: total(sum),
            first: Vec2::new(total(x), total(y)),
            second: Vec3::new(total(xx), total(xy), total(yy)),
            strain: total(strain),
        });
    }
    Share {
        loss: total(loss),
        squared_error: total(squares),
        pulls,
    }
}
