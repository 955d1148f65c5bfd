//! A style's effects over the whole picture, at one output size.

use glam::Vec2;
use reelwright_draw::art::Filter;
use reelwright_draw::frame::Grain;
use reelwright_draw::{Post, Texture};
use reelwright_formats::lut::Lut;
use reelwright_spec::doc;
use reelwright_util::{Seed, SizePx};
use std::sync::Arc;

/// Weave is a slow drift with a quick tremble on it: each one's rate, and its share of the whole.
const WEAVE: [(f64, f32); 2] = [(1.7, 0.7), (11.0, 0.3)];

#[derive(Clone, Debug)]
pub struct Finish {
    grade: Option<Arc<Texture>>,
    vignette: f32,
    grain: f32,
    grain_cell_shift: u32,
    weave_px: f32,
    fringe_spread: f32,
}

impl Finish {
    pub fn new(post: &doc::Post, lut: Option<&Lut>, size: SizePx) -> Finish {
        let corner_px = Vec2::new(size.width as f32, size.height as f32).length() / 2.0;
        Finish {
            grade: post
                .grade
                .as_ref()
                .map(|grade| Arc::new(crate::grade::bake(grade, lut))),
            vignette: post.vignette,
            grain: post.grain,
            grain_cell_shift: (size.px_from_px1080(1.0).round() as u32).max(1).ilog2(),
            weave_px: size.px_from_px1080(post.weave_px1080),
            fringe_spread: size.px_from_px1080(post.chromatic_aberration_px1080) / corner_px,
        }
    }

    /// How far the picture has drifted. The camera draws it there, so nothing is blurred and no border shows.
    pub fn weave_px(&self, seed: Seed, time_sec: f64) -> Vec2 {
        let along = |axis: u32| -> f32 {
            WEAVE
                .into_iter()
                .zip(0..)
                .map(|((hz, share), index)| seed.at(axis).at(index).noise(time_sec * hz) * share)
                .sum()
        };
        if self.weave_px > 0.0 {
            Vec2::new(along(0), along(1)).clamp_length_max(1.0) * self.weave_px
        } else {
            Vec2::ZERO
        }
    }

    pub fn fringes(&self) -> Option<Filter> {
        (self.fringe_spread > 0.0).then_some(Filter::Fringe {
            spread: self.fringe_spread,
        })
    }

    /// The effects that treat each pixel by itself, if any are on. `seed` differs from frame to frame.
    pub fn post(&self, seed: Seed) -> Option<Post> {
        let grain = (self.grain > 0.0).then_some(Grain {
            amount: self.grain,
            cell_shift: self.grain_cell_shift,
            seed,
        });
        let post = Post {
            grade: self.grade.clone(),
            vignette: self.vignette,
            grain,
        };
        (post.vignette > 0.0 || post.grain.is_some() || post.grade.is_some()).then_some(post)
    }
}
