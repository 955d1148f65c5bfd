//! A fit in progress, and one step of it.
//!
//! A step draws the cloud of splats as one photograph's camera sees it, and moves each splat that
//! shows so as to lessen the difference. A splat's parameters are one *row* of floats in the cloud.

use super::adam::{Adam, MOMENTS_PER_PARAMETER};
use super::densify::{self, SplatTables};
use super::gradient::Gradient;
use super::history::SplatHistory;
use super::photo::Photo;
use super::settings::Settings;
use glam::Vec3;
use rayon::prelude::*;
use reelwright_formats::splat::{Cloud, split_row};
use reelwright_util::Seed;

/// A fit in progress.
pub struct Fit {
    /// The splats as they are now.
    pub cloud: Cloud,
    /// The number of steps taken so far.
    pub step: u32,
    pub(super) settings: Settings,
    /// For each splat, a row of Adam's first moments and then a row of its second moments.
    pub(super) moments: Vec<f32>,
    pub(super) histories: Vec<SplatHistory>,
    /// The number of splats that the fit started with.
    pub(super) initial_count: usize,
}

impl Fit {
    /// Starts a fit from some cloud.
    pub fn new(cloud: Cloud, settings: Settings) -> Fit {
        Fit {
            step: 0,
            settings,
            moments: vec![0.0; MOMENTS_PER_PARAMETER * cloud.values.len()],
            histories: vec![SplatHistory::default(); cloud.count()],
            initial_count: cloud.count(),
            cloud,
        }
    }

    /// Whether it has taken all the steps in its settings.
    pub fn is_finished(&self) -> bool {
        self.step >= self.settings.steps
    }

    /// Takes one step on the current rayon pool, and returns the mean squared error that the step's
    /// photograph had before it. `photos` must be the same at every step, and must not be empty.
    pub fn advance(&mut self, photos: &[Photo]) -> f32 {
        let seed = Seed(self.settings.seed);
        let photo = &photos[shuffled_index(seed.named("order"), self.step as usize, photos.len())];

        // If the background were always black, a dark wall could be fitted as a hole.
        let background_seed = seed.named("back").at(self.step);
        let background = Vec3::from([0, 1, 2].map(|channel| background_seed.at(channel).unit()));

        let gradient = Gradient::of(&self.cloud, photo, background);
        self.descend(&gradient, photo);
        self.step += 1;

        if densify::is_due(self.step, &self.settings) {
            let mut tables = SplatTables {
                cloud: &mut self.cloud,
                moments: &mut self.moments,
                histories: &mut self.histories,
            };
            tables.densify(self.step, self.initial_count, &self.settings);
        }
        gradient.squared_error
    }

    /// Moves each splat that the photograph has any effect on.
    fn descend(&mut self, gradient: &Gradient, photo: &Photo) {
        let adam = Adam::new(
            self.settings.progress_at(self.step),
            photo.camera.focal_px.x,
        );
        let ranks = gradient.ranks(self.cloud.count());
        let row_len = self.cloud.row_floats();

        let moment_row_len = MOMENTS_PER_PARAMETER * row_len;
        let rows = self.cloud.values.par_chunks_exact_mut(row_len);
        let moment_rows = self.moments.par_chunks_exact_mut(moment_row_len);
        let splats = (rows, moment_rows, &mut self.histories, ranks).into_par_iter();
        splats.for_each_init(
            || vec![0.0; row_len],
            |row_gradient, (row, moments, history, rank)| {
                let Some(rank) = rank else { return };
                let absolute_gradient = gradient.write_row_gradient(rank, row, row_gradient);
                let (form, _) = split_row(row);
                let distance = form.position.distance(photo.camera.position);
                history.record_step(absolute_gradient, distance);
                adam.update(row, row_gradient, moments, history);
            },
        );
    }
}

/// Which of `count` photographs a step uses. Each is used once before any is used again, in an
/// order that is shuffled afresh for each such epoch.
fn shuffled_index(seed: Seed, step: usize, count: usize) -> usize {
    let epoch_seed = seed.at((step / count) as u32);
    let sort_key = |&index: &usize| (epoch_seed.at(index as u32).0, index);
    let mut indices: Vec<_> = (0..count).collect();
    let (_, chosen, _) = indices.select_nth_unstable_by_key(step % count, sort_key);
    *chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_epoch_uses_every_photograph_once() {
        for epoch in 0..3 {
            let steps = epoch * 7..(epoch + 1) * 7;
            let mut used: Vec<_> = steps.map(|step| shuffled_index(Seed(1), step, 7)).collect();
            used.sort_unstable();
            assert_eq!(used, [0, 1, 2, 3, 4, 5, 6]);
        }
    }
}
