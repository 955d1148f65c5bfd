//! The effects that a style applies to the whole picture, to make it look like projected film:
//! colour grade, vignette, grain, chromatic aberration and gate weave.
//!
//! *Gate weave* is the slight wandering of the picture as film moves through a projector.

use crate::grade;
use glam::Vec2;
use reelwright_draw::art::Filter;
use reelwright_draw::frame::Grain;
use reelwright_draw::{Post, Texture};
use reelwright_formats::lut::Lut;
use reelwright_spec::doc;
use reelwright_util::{Seed, SizePx};
use std::sync::Arc;

/// Gate weave is a slow drift with a quick tremble on top of it.
const WEAVE_OCTAVES: [Octave; 2] = [
    Octave {
        frequency_hz: 1.7,
        amplitude: 0.7,
    },
    Octave {
        frequency_hz: 11.0,
        amplitude: 0.3,
    },
];

/// One term in a sum of smooth noise.
struct Octave {
    frequency_hz: f64,
    amplitude: f32,
}

/// A style's `post` settings, scaled to one size of output.
#[derive(Clone, Debug)]
pub struct Finish {
    /// The whole colour grade, baked into one look-up table.
    grade: Option<Arc<Texture>>,
    /// How much darker the corners are than the centre, from 0 (no vignette) to 1.
    vignette: f32,
    /// The difference between the darkest grain and the lightest, where white is 1. 0 is no grain.
    grain: f32,
    /// Each grain is `1 << grain_cell_shift` pixels across.
    grain_cell_shift: u32,
    /// The furthest that gate weave moves the picture. At 0 the picture is steady.
    max_weave_px: f32,
    /// How far red moves outward, and blue inward, as a fraction of the distance from the centre.
    aberration_spread: f32,
}

impl Finish {
    /// `lut` is the decoded `.cube` file that the grade names, if it names one.
    pub fn new(post: &doc::Post, lut: Option<&Lut>, size: SizePx) -> Finish {
        let grade_table = post.grade.as_ref().map(|grade| grade::bake(grade, lut));
        let centre_to_corner_px = Vec2::new(size.width as f32, size.height as f32).length() / 2.0;
        let aberration_px = size.px_from_px1080(post.chromatic_aberration_px1080);

        // A grain is about one pixel of a 1080-line frame, so that it still shows at 4K.
        let grain_px = (size.px_from_px1080(1.0).round() as u32).max(1);

        Finish {
            grade: grade_table.map(Arc::new),
            vignette: post.vignette,
            grain: post.grain,
            grain_cell_shift: grain_px.ilog2(),
            max_weave_px: size.px_from_px1080(post.weave_px1080),
            aberration_spread: aberration_px / centre_to_corner_px,
        }
    }

    /// How far gate weave has moved the picture at a time.
    ///
    /// The caller shifts the camera's image by this. Shifting the finished picture would blur it,
    /// and uncover its border.
    pub fn weave_px(&self, seed: Seed, time_sec: f64) -> Vec2 {
        if self.max_weave_px > 0.0 {
            let x = weave_along_axis(seed.at(0), time_sec);
            let y = weave_along_axis(seed.at(1), time_sec);
            Vec2::new(x, y).clamp_length_max(1.0) * self.max_weave_px
        } else {
            Vec2::ZERO
        }
    }

    /// The filter that splits red from blue toward the picture's edges, if the style has one.
    pub fn chromatic_aberration(&self) -> Option<Filter> {
        let spread = self.aberration_spread;
        (spread > 0.0).then_some(Filter::ChromaticAberration { spread })
    }

    /// The effects that treat each pixel by itself, or `None` if all are off. `seed` should differ
    /// from frame to frame, so that the grain moves.
    pub fn post(&self, seed: Seed) -> Option<Post> {
        let grain = (self.grain > 0.0).then_some(Grain {
            amount: self.grain,
            cell_shift: self.grain_cell_shift,
            seed,
        });

        let has_effect = self.vignette > 0.0 || grain.is_some() || self.grade.is_some();
        has_effect.then(|| Post {
            grade: self.grade.clone(),
            vignette: self.vignette,
            grain,
        })
    }
}

/// Smooth noise from -1 to 1.
fn weave_along_axis(seed: Seed, time_sec: f64) -> f32 {
    let sample = |(index, octave): (u32, &Octave)| {
        seed.at(index).noise(time_sec * octave.frequency_hz) * octave.amplitude
    };
    (0..).zip(&WEAVE_OCTAVES).map(sample).sum()
}
