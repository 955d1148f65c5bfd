//! Compares one tile with a photograph, and backpropagates the loss to the tile's splats.
//!
//! A pixel's colour is C = Σ wᵢcᵢ + T · background. Splat i has the colour cᵢ and the *weight*
//! wᵢ = αᵢTᵢ, where the *transmittance* Tᵢ is the product of (1 - α) over the splats in front of
//! it. Let Bᵢ be the part of C that comes from behind splat i. It has the factor (1 - αᵢ), so
//!
//! ```text
//! ∂C/∂cᵢ = wᵢ          ∂C/∂ln αᵢ = wᵢcᵢ - Bᵢ · αᵢ / (1 - αᵢ)
//! ```
//!
//! The tile is blended twice from near to far. The first pass finds C. The second subtracts each
//! splat's part from it in turn, which leaves Bᵢ. Pixels are worked on in *strips* of eight, one in
//! each lane of a SIMD vector.

use super::photo::Photo;
use super::projection_gradient::EllipseGradient;
use crate::projection::ProjectedSplat;
use crate::render::BlendedTile;
use crate::tiles::bins::BinnedSplats;
use crate::tiles::footprint::{MAX_ALPHA, StripSample, visit_strips};
use crate::tiles::grid::{LANES, STRIPS_PER_TILE, TileGrid};
use crate::tiles::transmittance::Transmittance;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Vec2, Vec3};
use reelwright_style::lanes::{Lanes, Triple};

/// The loss of an error e is Charbonnier's, √(e² + k²) - k, and this is k. It is quadratic for
/// smaller errors and linear for larger, so a few pixels that no fit could match do not dominate
/// the gradient.
const LOSS_KNEE: f32 = 0.1;

/// One tile's part of the loss, and of its gradient.
pub(super) struct TileGradient {
    pub loss: f32,
    /// The sum of the squared errors.
    pub sum_of_squares: f32,
    /// One for each of the tile's splats from near to far, up to where the tile became opaque.
    pub gradients: Vec<EllipseGradient>,
}

impl TileGradient {
    /// Compares the splats with the photograph, after laying both over the colour `background`.
    pub fn new(binned: &BinnedSplats, tile: usize, photo: &Photo, background: Vec3) -> Self {
        dispatch!(Level::new(), simd => Self::with_simd(simd, binned, tile, photo, background))
    }

    #[inline(always)]
    fn with_simd<S: Simd>(
        simd: S,
        binned: &BinnedSplats,
        tile: usize,
        photo: &Photo,
        background: Vec3,
    ) -> Self {
        let blended = BlendedTile::new(simd, binned, tile, &photo.camera);
        let targets = target_strips(binned.grid, tile, photo, background);

        let mut loss = LossSums::new(simd);
        let mut pass = BackwardPass::new(simd);
        for (strip, target) in targets.iter().enumerate() {
            let background = Triple::weighted(blended.transmittance.0[strip], background);
            let drawn = blended.colors[strip] + background;
            pass.color_gradients[strip] = loss.add_strip(simd, drawn, target);
            pass.behind[strip] = pass.color_gradients[strip].dot(drawn);
        }

        let origin_px = binned.grid.origin_px(tile);
        let mut gradients = Vec::with_capacity(blended.splats_used);
        for rank in binned.bin(tile).take(blended.splats_used) {
            let splat = &binned.splats[rank as usize];
            gradients.push(pass.next_splat(simd, splat, origin_px, photo.camera.min_alpha));
        }

        TileGradient {
            loss: sum_lanes(loss.loss),
            sum_of_squares: sum_lanes(loss.squares),
            gradients,
        }
    }
}

/// One strip of the photograph.
#[derive(Clone, Copy, Default)]
struct TargetStrip {
    /// Red, green and blue, laid over the background.
    channels: [[f32; LANES]; 3],
    /// 1 for a pixel that is fitted, and 0 for one that is masked out or outside the picture.
    mask: [f32; LANES],
}

#[inline(always)]
fn target_strips(
    grid: TileGrid,
    tile: usize,
    photo: &Photo,
    background: Vec3,
) -> [TargetStrip; STRIPS_PER_TILE] {
    let mut strips = [TargetStrip::default(); STRIPS_PER_TILE];
    for pixel in grid.pixels(tile) {
        if !photo.is_fitted(pixel.index_in_picture) {
            continue;
        }
        let [red, green, blue, alpha] = photo.picture.pixels[pixel.index_in_picture].unit();
        let color = Vec3::new(red, green, blue) + background * (1.0 - alpha);

        let strip = &mut strips[pixel.strip];
        strip.mask[pixel.lane] = 1.0;
        for channel in 0..3 {
            strip.channels[channel][pixel.lane] = color[channel];
        }
    }
    strips
}

/// The loss and the squared error so far, summed in each lane.
struct LossSums<S: Simd> {
    loss: f32x8<S>,
    squares: f32x8<S>,
}

impl<S: Simd> LossSums<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        LossSums {
            loss: zero,
            squares: zero,
        }
    }

    /// Adds one strip's errors, and returns the loss's gradient with respect to the drawn colours.
    #[inline(always)]
    fn add_strip(
        &mut self,
        simd: S,
        drawn: Triple<f32x8<S>>,
        target: &TargetStrip,
    ) -> Triple<f32x8<S>> {
        let mask = f32x8::simd_from(simd, target.mask);
        let [red, green, blue] = target.channels;
        Triple(
            self.add_error((drawn.0 - f32x8::simd_from(simd, red)) * mask),
            self.add_error((drawn.1 - f32x8::simd_from(simd, green)) * mask),
            self.add_error((drawn.2 - f32x8::simd_from(simd, blue)) * mask),
        )
    }

    /// Adds one channel's errors, and returns the loss's derivative with respect to them.
    #[inline(always)]
    fn add_error(&mut self, error: f32x8<S>) -> f32x8<S> {
        let root = (error * error + LOSS_KNEE * LOSS_KNEE).root();
        self.loss += root - LOSS_KNEE;
        self.squares += error * error;
        error / root
    }
}

/// The state of each pixel during the second pass.
struct BackwardPass<S: Simd> {
    /// The loss's gradient with respect to the pixel's colour.
    color_gradients: [Triple<f32x8<S>>; STRIPS_PER_TILE],
    /// That gradient dotted with B, the part of the colour that comes from behind the splats so
    /// far.
    behind: [f32x8<S>; STRIPS_PER_TILE],
    transmittance: Transmittance<S>,
}

impl<S: Simd> BackwardPass<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        BackwardPass {
            color_gradients: [Triple(zero, zero, zero); STRIPS_PER_TILE],
            behind: [zero; STRIPS_PER_TILE],
            transmittance: Transmittance::clear(simd),
        }
    }

    /// The gradient for the next splat from near to far, in the tile that starts at `origin_px`.
    #[inline(always)]
    fn next_splat(
        &mut self,
        simd: S,
        splat: &ProjectedSplat,
        origin_px: Vec2,
        min_alpha: f32,
    ) -> EllipseGradient {
        let zero = f32x8::splat(simd, 0.0);
        let splat_color = Triple::splat(zero, splat.color);
        let mut sums = GradientSums::new(zero);
        visit_strips(
            simd,
            splat,
            origin_px,
            min_alpha,
            #[inline(always)]
            |sample: StripSample<S>| {
                let StripSample { strip, alpha, .. } = sample;
                let weight = self.transmittance.absorb(strip, alpha);
                let own = self.color_gradients[strip].dot(splat_color) * weight;
                self.behind[strip] -= own;
                let by_log_alpha = own - self.behind[strip] * alpha / (-alpha + 1.0);

                // There is no gradient where the splat is hidden, or where its alpha is clamped.
                let by_log_alpha = zero.if_below(weight, by_log_alpha, zero);
                let by_log_alpha = alpha.if_below(zero.filled(MAX_ALPHA), by_log_alpha, zero);

                let by_color = self.color_gradients[strip].scaled(weight);
                sums.add(by_color, by_log_alpha, sample);
            },
        );
        sums.total()
    }
}

/// The fields of an [`EllipseGradient`], summed in each lane.
struct GradientSums<S: Simd> {
    color: Triple<f32x8<S>>,
    sum: f32x8<S>,
    absolute_sum: f32x8<S>,
    x: f32x8<S>,
    y: f32x8<S>,
    xx: f32x8<S>,
    xy: f32x8<S>,
    yy: f32x8<S>,
}

impl<S: Simd> GradientSums<S> {
    #[inline(always)]
    fn new(zero: f32x8<S>) -> Self {
        GradientSums {
            color: Triple(zero, zero, zero),
            sum: zero,
            absolute_sum: zero,
            x: zero,
            y: zero,
            xx: zero,
            xy: zero,
            yy: zero,
        }
    }

    #[inline(always)]
    fn add(&mut self, by_color: Triple<f32x8<S>>, by_log_alpha: f32x8<S>, at: StripSample<S>) {
        self.color = self.color + by_color;
        self.sum += by_log_alpha;
        self.absolute_sum += by_log_alpha.magnitude();

        let times_x = by_log_alpha * at.x_px;
        let times_y = by_log_alpha * at.y_px;
        self.x += times_x;
        self.y += times_y;
        self.xx += times_x * at.x_px;
        self.xy += times_x * at.y_px;
        self.yy += times_y * at.y_px;
    }

    #[inline(always)]
    fn total(&self) -> EllipseGradient {
        let Triple(red, green, blue) = self.color;
        EllipseGradient {
            color: Vec3::new(sum_lanes(red), sum_lanes(green), sum_lanes(blue)),
            sum: sum_lanes(self.sum),
            first_moment: Vec2::new(sum_lanes(self.x), sum_lanes(self.y)),
            second_moment: Vec3::new(sum_lanes(self.xx), sum_lanes(self.xy), sum_lanes(self.yy)),
            absolute_sum: sum_lanes(self.absolute_sum),
        }
    }
}

/// Adds up the lanes in a fixed order, so that every instruction set gives the same bits.
#[inline(always)]
fn sum_lanes<S: Simd>(vector: f32x8<S>) -> f32 {
    let lanes = vector.to_array();
    let even = (lanes[0] + lanes[4]) + (lanes[2] + lanes[6]);
    let odd = (lanes[1] + lanes[5]) + (lanes[3] + lanes[7]);
    even + odd
}
