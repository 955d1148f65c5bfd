//! Changes the number of splats during a fit, which is called *densification*.
//!
//! Every so many steps, the splats that have faded are pruned. Then those that fit their pixels
//! worst are each split in two, until the cloud is as large as it should be by that step. A splat's
//! *axes* are the three standard deviations of its Gaussian.

use super::adam::MOMENTS_PER_PARAMETER;
use super::history::SplatHistory;
use super::settings::Settings;
use glam::Vec3;
use reelwright_formats::splat::{Cloud, Form, logit, split_row_mut};
use reelwright_util::libm;
use std::ops::Range;

/// A fit is densified this many times, unless that would be more often than [`MIN_INTERVAL_STEPS`].
const ROUNDS: u32 = 60;
const MIN_INTERVAL_STEPS: u32 = 50;

/// The cloud grows steadily, and reaches its full size at this fraction of the way through the fit.
const FULL_SIZE_PROGRESS: f32 = 0.5;

/// After this fraction of the way nothing is split, so that the splats can settle.
const LAST_SPLIT_PROGRESS: f32 = 0.75;

/// No more than this fraction of the splats is split in one round.
const MAX_SPLIT_FRACTION: f32 = 0.2;

/// A splat whose opacity has fallen to this is dropped.
const FADED_OPACITY: f32 = 0.02;

/// The two children of a split lie this fraction of the parent's longest axis to either side of it.
const CHILD_OFFSET: f32 = 0.8;

/// The factors from a parent to its child: for the longest axis, the other two axes, and the
/// opacity.
const CHILD_LENGTH: f32 = 0.6;
const CHILD_WIDTH: f32 = 0.9;
const CHILD_OPACITY: f32 = 0.8;

/// Whether a round is due once `step` steps have been taken. The last step always ends with a
/// round.
pub(super) fn is_due(step: u32, settings: &Settings) -> bool {
    let interval = (settings.steps / ROUNDS).max(MIN_INTERVAL_STEPS);
    step.is_multiple_of(interval) || step >= settings.steps
}

/// The lists that have an entry for each splat, and so must grow and shrink together.
pub(super) struct SplatTables<'a> {
    pub cloud: &'a mut Cloud,
    pub moments: &'a mut Vec<f32>,
    pub histories: &'a mut Vec<SplatHistory>,
}

impl SplatTables<'_> {
    /// Carries out one round. `initial_count` is the number of splats that the fit started with.
    pub fn densify(&mut self, step: u32, initial_count: usize, settings: &Settings) {
        self.drop_faded();

        let progress = settings.progress_at(step);
        if progress <= LAST_SPLIT_PROGRESS {
            let total_growth = (settings.max_splats as usize).saturating_sub(initial_count);
            let growth_so_far = total_growth as f32 * (progress / FULL_SIZE_PROGRESS).min(1.0);
            let target_count = initial_count + growth_so_far as usize;
            let max_splits = (self.cloud.count() as f32 * MAX_SPLIT_FRACTION) as usize + 1;
            let shortfall = target_count.saturating_sub(self.cloud.count());
            self.split_worst(shortfall.min(max_splits));
        }

        for history in self.histories.iter_mut() {
            history.split_priority = 0.0;
        }
    }

    fn drop_faded(&mut self) {
        let faded_logit = logit(FADED_OPACITY);
        let forms = self.cloud.forms().enumerate();
        let survivors: Vec<_> = forms
            .filter(|(_, form)| form.opacity_logit > faded_logit)
            .map(|(index, _)| index)
            .collect();
        // An empty cloud could never grow again.
        if survivors.is_empty() {
            return;
        }

        let row_len = self.cloud.row_floats();
        keep_rows(&mut self.cloud.values, row_len, &survivors);
        keep_rows(self.moments, MOMENTS_PER_PARAMETER * row_len, &survivors);
        keep_rows(self.histories, 1, &survivors);
    }

    /// Splits up to `count` splats, those with the highest priority first.
    fn split_worst(&mut self, count: usize) {
        let priority = |index: usize| self.histories[index].split_priority;
        let mut candidates: Vec<_> = (0..self.cloud.count())
            .filter(|&index| priority(index) > 0.0)
            .collect();
        candidates.sort_by(|&first, &second| priority(second).total_cmp(&priority(first)));

        for index in candidates.into_iter().take(count) {
            self.split(index);
        }
    }

    /// One child takes the parent's place, and the other goes at the end. Both inherit its colour
    /// and its moments.
    fn split(&mut self, index: usize) {
        let row_len = self.cloud.row_floats();
        let new_index = self.cloud.count();
        let [appended_child, replacing_child] = children(self.form_mut(index));

        let parent_moments = row_range(index, MOMENTS_PER_PARAMETER * row_len);
        self.moments.extend_from_within(parent_moments);
        self.cloud
            .values
            .extend_from_within(row_range(index, row_len));
        *self.form_mut(new_index) = appended_child;
        *self.form_mut(index) = replacing_child;

        self.histories[index].updates = 0;
        self.histories.push(self.histories[index]);
    }

    fn form_mut(&mut self, index: usize) -> &mut Form {
        let row = row_range(index, self.cloud.row_floats());
        let (form, _) = split_row_mut(&mut self.cloud.values[row]);
        form
    }
}

fn row_range(index: usize, row_len: usize) -> Range<usize> {
    index * row_len..(index + 1) * row_len
}

/// Drops all rows of a table but those with the given indices, which must be in rising order.
fn keep_rows<T: Copy>(table: &mut Vec<T>, row_len: usize, indices: &[usize]) {
    for (new_index, &old_index) in indices.iter().enumerate() {
        table.copy_within(row_range(old_index, row_len), new_index * row_len);
    }
    table.truncate(indices.len() * row_len);
}

/// Two smaller splats, end to end along the parent's longest axis, that together look much like it.
fn children(parent: &Form) -> [Form; 2] {
    let longest = parent.log_scale.max_position();
    let offset =
        parent.orientation() * Vec3::AXES[longest] * (parent.scale()[longest] * CHILD_OFFSET);

    let mut axis_factors = Vec3::splat(CHILD_WIDTH);
    axis_factors[longest] = CHILD_LENGTH;
    let log_scale = parent.log_scale + axis_factors.map(libm::logf);
    let opacity_logit = logit(parent.opacity() * CHILD_OPACITY);

    [offset, -offset].map(|offset| Form {
        position: parent.position + offset,
        log_scale,
        opacity_logit,
        ..*parent
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kept_rows_close_up_in_order() {
        let mut table = vec![0, 1, 10, 11, 20, 21, 30, 31];
        keep_rows(&mut table, 2, &[1, 3]);
        assert_eq!(table, [10, 11, 30, 31]);
    }

    #[test]
    fn a_splat_is_split_along_its_longest_axis() {
        let mut parent = Form::round(Vec3::ZERO, 0.1, 0.5);
        parent.log_scale.y = 0.0;

        let [first, second] = children(&parent);

        assert_eq!(first.position, Vec3::Y * CHILD_OFFSET);
        assert_eq!(second.position, -first.position);
        assert!(first.scale().abs_diff_eq(Vec3::new(0.09, 0.6, 0.09), 1e-6));
    }
}
