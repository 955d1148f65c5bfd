//! Drops the splats that have faded, and splits those that are under the most strain.

use super::{Fit, Tally};
use glam::Vec3;
use reelwright_formats::splat::{Form, logit, parts, parts_mut};
use reelwright_util::libm;

/// A fit is tended this many times, but no more often than every so many steps.
const TENDINGS: u32 = 60;
const LEAST_STEPS_BETWEEN: u32 = 50;
/// The cloud has its full size at this share of the way. It is kept there until the second, and then left to settle.
const GROWN_AT: f32 = 0.5;
const SETTLED_AT: f32 = 0.75;
/// No more than this share of the splats is split at once.
const MOST_SPLIT: f32 = 0.2;
const FADED: f32 = 0.02;
/// Each half lies this many standard deviations along the longest axis. These are its shares of that axis, of the
/// others, and of the opacity.
const HALF_OFFSET: f32 = 0.8;
const HALF_LENGTH: f32 = 0.6;
const HALF_WIDTH: f32 = 0.9;
const HALF_OPACITY: f32 = 0.8;

impl Fit {
    pub(super) fn tend(&mut self) {
        let between = (self.settings.steps / TENDINGS).max(LEAST_STEPS_BETWEEN);
        let progress = self.step as f32 / self.settings.steps as f32;
        if !self.step.is_multiple_of(between) && !self.is_finished() {
            return;
        }
        self.prune();
        if progress <= SETTLED_AT {
            let room = (self.settings.max_splats as usize).saturating_sub(self.first_count);
            let wanted = self.first_count + (room as f32 * (progress / GROWN_AT).min(1.0)) as usize;
            let most = (self.cloud.count() as f32 * MOST_SPLIT) as usize + 1;
            self.split(wanted.saturating_sub(self.cloud.count()).min(most));
        }
        self.tallies.iter_mut().for_each(|tally| tally.strain = 0.0);
    }

    fn prune(&mut self) {
        let (floats, faded, mut kept) = (self.cloud.row_floats(), logit(FADED), 0);
        let lasts: Vec<_> = self
            .cloud
            .forms()
            .map(|form| form.opacity_logit > faded)
            .collect();
        // An empty cloud could never grow again.
        if !lasts.contains(&true) {
            return;
        }
        for splat in (0..lasts.len()).filter(|&splat| lasts[splat]) {
            self.cloud
                .values
                .copy_within(splat * floats..(splat + 1) * floats, kept * floats);
            self.moments.copy_within(
                2 * splat * floats..2 * (splat + 1) * floats,
                2 * kept * floats,
            );
            self.tallies[kept] = self.tallies[splat];
            kept += 1;
        }
        self.cloud.values.truncate(kept * floats);
        self.moments.truncate(2 * kept * floats);
        self.tallies.truncate(kept);
    }

    fn split(&mut self, count: usize) {
        let mut order: Vec<_> = (0..self.cloud.count())
            .filter(|&splat| self.tallies[splat].strain > 0.0)
            .collect();
        order.sort_by(|&a, &b| self.tallies[b].strain.total_cmp(&self.tallies[a].strain));
        let floats = self.cloud.row_floats();
        for splat in order.into_iter().take(count) {
            let (row, halves) = (
                splat * floats..(splat + 1) * floats,
                halves(parts(self.cloud.row(splat)).0),
            );
            *parts_mut(&mut self.cloud.values[row.clone()]).0 = halves[0];
            self.cloud.values.extend_from_within(row.clone());
            *parts_mut(&mut self.cloud.values[row.clone()]).0 = halves[1];
            self.moments.extend_from_within(2 * row.start..2 * row.end);
            self.tallies[splat] = Tally {
                updates: 0,
                ..self.tallies[splat]
            };
            self.tallies.push(self.tallies[splat]);
        }
    }
}

fn halves(form: &Form) -> [Form; 2] {
    let longest = form.log_scale.max_position();
    let offset = form.turn() * Vec3::AXES[longest] * (form.scale()[longest] * HALF_OFFSET);
    let mut shares = Vec3::splat(HALF_WIDTH);
    shares[longest] = HALF_LENGTH;
    let (log_scale, opacity_logit) = (
        form.log_scale + shares.map(libm::logf),
        logit(form.opacity() * HALF_OPACITY),
    );
    [offset, -offset].map(|offset| Form {
        position: form.position + offset,
        log_scale,
        opacity_logit,
        ..*form
    })
}
