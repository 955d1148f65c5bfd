//! Blends one tile's splats into slices.
//!
//! Splats are weighted in the order of their centres, as their trainer had them. Each pixel of a splat then goes to
//! the slice that its own depth falls in, so a wide splat on a floor does not pass in front of a foot. Laid over one
//! another the slices come to the same colour however they are cut, so no seam shows between tiles.

use super::cuts::Cuts;
use super::shadow::Shadows;
use crate::Eye;
use crate::tiles::{LANES, SPOTS_BETWEEN_LOOKS, STRIPS, Sorted, TILE_PX, is_hidden, lessened};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Vec2, Vec4};
use reelwright_style::lanes::Lanes;
use reelwright_util::PremulRgba;
use std::sync::Arc;

/// A scanned surface is a little thick, so splats count as this much less near, and what stands on one is not cut.
const GIVE: f32 = 0.985;
/// The plane of a splat holds only so far from its centre: within this factor of its distance.
const PLANE_HOLDS: f32 = 2.0;
const PIXELS: usize = TILE_PX * TILE_PX;

#[derive(Clone)]
pub(super) struct Slice {
    pub nearness: f32,
    pub veils_behind: usize,
    pub pixels: Arc<[PremulRgba; PIXELS]>,
}

/// Red, green, blue and weight.
type Sums<S> = [[f32x8<S>; 4]; STRIPS];

/// From near to far. Those with nothing on them are left out.
pub(super) fn blend(
    sorted: &Sorted,
    tile: usize,
    eye: &Eye,
    cuts: &Cuts,
    shadows: &Shadows,
) -> Vec<Slice> {
    if sorted.tiles[tile].is_empty() {
        return Vec::new();
    }
    dispatch!(Level::new(), simd => blend_with(simd, sorted, tile, eye, cuts, shadows))
}

#[inline(always)]
fn blend_with<S: Simd>(
    simd: S,
    sorted: &Sorted,
    tile: usize,
    eye: &Eye,
    cuts: &Cuts,
    shadows: &Shadows,
) -> Vec<Slice> {
    let (zero, origin_px, planes) = (
        f32x8::splat(simd, 0.0),
        sorted.grid.origin_px(tile),
        &cuts.nearnesses[..],
    );
    let mut sums: Vec<Sums<S>> = vec![[[zero; 4]; STRIPS]; planes.len() + 1];
    let (mut through, mut weighted_nearness) = ([zero + 1.0; STRIPS], [zero; STRIPS]);
    let (half_px, mut spots) = (
        TILE_PX as f32 / 2.0,
        Vec::with_capacity(SPOTS_BETWEEN_LOOKS),
    );
    for batch in sorted.tiles[tile].chunks(SPOTS_BETWEEN_LOOKS) {
        sorted.fetch(batch, &mut spots);
        for spot in &spots {
            let (least, most) = (spot.nearness / PLANE_HOLDS, spot.nearness * PLANE_HOLDS);
            let middle = spot.nearness
                + spot
                    .nearness_per_px
                    .dot(origin_px + half_px - spot.centre_px);
            let spread = spot.nearness_per_px.abs().element_sum() * half_px;
            let slice_at = |nearness: f32| {
                planes.partition_point(|&cut| cut > nearness.max(least).min(most) * GIVE)
            };
            let (first, last) = (slice_at(middle + spread), slice_at(middle - spread));
            spot.each_strip(
                simd,
                origin_px,
                eye.faintest,
                #[inline(always)]
                |strip, across_px, down_px, alpha| {
                    let mut weight = alpha * through[strip];
                    through[strip] = lessened(through[strip], weight);
                    let nearness = across_px * spot.nearness_per_px.x
                        + (spot.nearness + down_px * spot.nearness_per_px.y);
                    let nearness = nearness.max(least).min(most);
                    weighted_nearness[strip] += weight * nearness;
                    for slice in first..last {
                        let share =
                            (nearness * GIVE).if_below(zero.filled(planes[slice]), zero, weight);
                        add(&mut sums[slice][strip], share, spot.color);
                        weight -= share;
                    }
                    add(&mut sums[last][strip], weight, spot.color);
                },
            );
        }
        if is_hidden(&through) {
            break;
        }
    }
    if !shadows.is_empty() {
        let mut nearnesses = [[0.0; LANES]; STRIPS];
        for strip in 0..STRIPS {
            nearnesses[strip] =
                (weighted_nearness[strip] / (-through[strip] + 1.0).at_least(1e-6)).to_array();
        }
        let place_px = |pixel: usize| {
            origin_px + Vec2::new((pixel % TILE_PX) as f32, (pixel / TILE_PX) as f32) + 0.5
        };
        for (pixel, tint) in shadows.on(nearnesses.as_flattened(), place_px) {
            for strip in sums.iter_mut().map(|sums| &mut sums[pixel / LANES]) {
                (0..3).for_each(|channel| strip[channel][pixel % LANES] *= tint[channel]);
            }
        }
    }
    layered(simd, &sums, cuts)
}

#[inline(always)]
fn add<S: Simd>(sums: &mut [f32x8<S>; 4], weight: f32x8<S>, color: glam::Vec3) {
    *sums = [
        sums[0] + weight * color.x,
        sums[1] + weight * color.y,
        sums[2] + weight * color.z,
        sums[3] + weight,
    ];
}

/// Turns each slice's sums into the colours that give those sums when they are seen through the slices in front.
#[inline(always)]
fn layered<S: Simd>(simd: S, sums: &[Sums<S>], cuts: &Cuts) -> Vec<Slice> {
    let (mut through, mut slices) = ([f32x8::splat(simd, 1.0); STRIPS], Vec::new());
    for (number, sums) in sums.iter().enumerate() {
        let mut pixels = [PremulRgba::CLEAR; PIXELS];
        for ((sums, through), pixels) in sums
            .iter()
            .zip(&mut through)
            .zip(pixels.chunks_exact_mut(LANES))
        {
            if sums[3].simd_eq(0.0).all_true() {
                continue;
            }
            let gain = through.filled(255.0) / through.at_least(1e-6);
            *through -= sums[3];
            let levels = [
                sums[0] * gain,
                sums[1] * gain,
                sums[2] * gain,
                sums[3] * gain,
            ];
            for (lane, pixel) in pixels.iter_mut().enumerate() {
                let levels = Vec4::new(
                    levels[0][lane],
                    levels[1][lane],
                    levels[2][lane],
                    levels[3][lane],
                );
                *pixel = PremulRgba(levels.to_array().map(|level| (level + 0.5) as u8));
            }
        }
        if pixels != [PremulRgba::CLEAR; PIXELS] {
            let nearness = cuts.middle_of(number);
            slices.push(Slice {
                nearness,
                veils_behind: cuts.veils_behind(nearness),
                pixels: pixels.into(),
            });
        }
    }
    slices
}
