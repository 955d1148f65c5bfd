//! Fits splats to pictures by gradient descent. Each step draws one picture, and moves the splats that are in it.

mod adam;
mod checkpoint;
mod gradient;
mod growth;
mod photo;
mod start;

pub use gradient::{Gradient, picture};
pub use photo::{Distortion, Photo};
pub use start::{scattered, seeded};

use adam::{Adam, Rates};
use glam::Vec3;
use rayon::prelude::*;
use reelwright_formats::splat::{Cloud, parts};
use reelwright_util::Seed;
use serde::{Deserialize, Serialize};

/// No splat is wider than this share of its distance from a camera. One that is can cover a picture from beside the
/// camera, where the lens is far from linear, and then grows without end.
const WIDEST: f32 = 0.1;

/// With the pictures, these decide every byte of a fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub steps: u32,
    pub max_splats: u32,
    pub sh_degree: u32,
    pub seed: u32,
    /// Wider pictures are shrunk to this.
    pub max_width: u32,
    /// Every so-manyth picture is kept back to judge the fit by. 0 keeps none.
    pub hold_out: u32,
}

/// What is kept for each splat beside its numbers.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Tally {
    /// How often it has been moved.
    updates: u32,
    /// Summed since the cloud last grew.
    strain: f32,
    /// One over its distance from the nearest camera that has moved it.
    nearness: f32,
}

/// A fit in progress.
pub struct Fit {
    pub cloud: Cloud,
    pub step: u32,
    settings: Settings,
    /// For each splat, a row of the running means of its slopes, and a row of those of their squares.
    moments: Vec<f32>,
    tallies: Vec<Tally>,
    first_count: usize,
}

impl Fit {
    pub fn new(cloud: Cloud, settings: Settings) -> Fit {
        let (moments, tallies) = (
            vec![0.0; 2 * cloud.values.len()],
            vec![Tally::default(); cloud.count()],
        );
        Fit {
            first_count: cloud.count(),
            cloud,
            step: 0,
            settings,
            moments,
            tallies,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.step >= self.settings.steps
    }

    /// Takes one step, and gives the mean squared error that its picture had.
    pub fn advance(&mut self, photos: &[Photo]) -> f32 {
        let seed = Seed(self.settings.seed);
        let photo = &photos[in_turn(seed.named("order"), self.step as usize, photos.len())];
        // Against a background that never stays the same, a dark wall cannot be fitted as a hole.
        let background = Vec3::from(
            [0, 1, 2].map(|channel| seed.named("back").at(self.step).at(channel).unit()),
        );
        let gradient = Gradient::of(&self.cloud, photo, background);
        let rates = Rates::at(self.step as f32 / self.settings.steps as f32);
        let (places, floats) = (gradient.places(self.cloud.count()), self.cloud.row_floats());
        let rows = self
            .cloud
            .values
            .par_chunks_exact_mut(floats)
            .zip(self.moments.par_chunks_exact_mut(2 * floats));
        rows.zip(&mut self.tallies).zip(places).for_each_init(
            || vec![0.0; floats],
            |slopes, (((row, moments), tally), place)| {
                let Some(place) = place else { return };
                let strain = gradient.pull_back(place, row, slopes);
                tally.updates += 1;
                tally.strain += strain;
                tally.nearness = tally
                    .nearness
                    .max(1.0 / parts(row).0.position.distance(photo.eye.position));
                Adam {
                    rates,
                    tally: *tally,
                    focal_px: photo.eye.focal_px.x,
                }
                .update(row, slopes, moments);
            },
        );
        self.step += 1;
        self.tend();
        gradient.squared_error
    }
}

/// Every picture is used once before any is used again, in an order that changes each time round.
fn in_turn(seed: Seed, step: usize, count: usize) -> usize {
    let (round, mut order) = (seed.at((step / count) as u32), Vec::from_iter(0..count));
    *order
        .select_nth_unstable_by_key(step % count, |&photo| (round.at(photo as u32).0, photo))
        .1
}
