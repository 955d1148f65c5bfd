//! Moves one splat down the gradient of the loss, by Adam (Kingma and Ba, 2015).
//!
//! For each parameter Adam keeps two *moments*: the running mean of its gradient, and that of the
//! gradient's square. A step is the first divided by the root of the second, times a learning rate.
//! Steps are counted for each splat, because a photograph moves only the splats that show in it. A
//! splat's *axes* are the three standard deviations of its Gaussian. Its `Form` is all its
//! parameters but colour: position, scale, rotation and opacity.

use super::history::SplatHistory;
use glam::{Vec3, Vec4};
use reelwright_formats::splat::{Form, LOG_SCALE_RANGE, SH_C0, split_row, split_row_mut};
use reelwright_util::libm;

pub(super) const MOMENTS_PER_PARAMETER: usize = 2;

/// How much of each moment is kept at a step. The paper calls these β₁ and β₂.
const FIRST_MOMENT_DECAY: f32 = 0.9;
const SECOND_MOMENT_DECAY: f32 = 0.995;

/// The loss is summed over pixels, so a gradient as small as this is only noise.
const EPSILON: f32 = 1e-7;
const EPSILON_SQUARED: f32 = EPSILON * EPSILON;

/// A splat's two longer axes cover at least this much in its closest photograph. Thinner ones would
/// hide in the blur that projection adds, and show as gaps and hairs when the fit is drawn larger.
const MIN_AXIS_PX: f32 = 0.3;

/// No axis is longer than this fraction of the distance to the closest camera. A wider splat can
/// cover a photograph from beside its camera, where perspective is far from linear, and then grows
/// without end.
pub(super) const MAX_AXIS_PER_DISTANCE: f32 = 0.1;

/// Keeps a splat's base colour just inside 0..1. A clamped colour has no gradient, and so could
/// never recover.
const MAX_BASE_COEFFICIENT: f32 = 0.499 / SH_C0;

/// An opacity of 0.999.
const MAX_OPACITY_LOGIT: f32 = 7.0;

/// A learning rate, which is about how far a parameter moves in one step. It falls exponentially
/// from the fit's first step to its last.
struct Schedule {
    first: f32,
    last: f32,
}

impl Schedule {
    const fn falling(first: f32, last: f32) -> Schedule {
        Schedule { first, last }
    }

    fn at(&self, progress: f32) -> f32 {
        self.first * libm::powf(self.last / self.first, progress)
    }
}

/// The position's rate is in pixels of the splat's closest photograph, so that a fit does not
/// depend on its units.
const POSITION_RATE_PX: Schedule = Schedule::falling(0.25, 0.01);
const LOG_SCALE_RATE: Schedule = Schedule::falling(0.06, 0.005);
const ROTATION_RATE: Schedule = Schedule::falling(0.03, 0.002);
const OPACITY_LOGIT_RATE: Schedule = Schedule::falling(0.08, 0.02);
const BASE_COLOR_RATE: Schedule = Schedule::falling(0.03, 0.005);
/// For the harmonics above degree 0, which change the colour with the direction of view.
const DIRECTIONAL_COLOR_RATE: Schedule = Schedule::falling(0.001, 0.0005);

/// The optimiser for one step of a fit.
pub(super) struct Adam {
    /// The focal length of the step's photograph.
    focal_px: f32,
    position_rate_px: f32,
    log_scale_rate: f32,
    rotation_rate: f32,
    opacity_logit_rate: f32,
    base_color_rate: f32,
    directional_color_rate: f32,
}

impl Adam {
    /// The learning rates for one step. `progress` is how far through the fit the step is, from 0
    /// to 1.
    pub fn new(progress: f32, focal_px: f32) -> Adam {
        Adam {
            focal_px,
            position_rate_px: POSITION_RATE_PX.at(progress),
            log_scale_rate: LOG_SCALE_RATE.at(progress),
            rotation_rate: ROTATION_RATE.at(progress),
            opacity_logit_rate: OPACITY_LOGIT_RATE.at(progress),
            base_color_rate: BASE_COLOR_RATE.at(progress),
            directional_color_rate: DIRECTIONAL_COLOR_RATE.at(progress),
        }
    }

    /// Updates one splat's row of parameters, and its moments. `gradient` is laid out like the row,
    /// and is overwritten. `history` must already count this step.
    pub fn update(
        &self,
        row: &mut [f32],
        gradient: &mut [f32],
        moments: &mut [f32],
        history: &SplatHistory,
    ) {
        normalise_gradient(gradient, moments, history.updates);
        let (form_step, color_steps) = split_row(gradient);
        let (form, coefficients) = split_row_mut(row);

        let px_per_unit = self.focal_px * history.max_inverse_distance;
        self.update_form(form, form_step, px_per_unit);
        let min_axis = MIN_AXIS_PX / px_per_unit;
        let max_axis = MAX_AXIS_PER_DISTANCE / history.max_inverse_distance;
        clamp_axes(form, min_axis, max_axis);

        self.update_color(coefficients, color_steps);
    }

    fn update_form(&self, form: &mut Form, step: &Form, px_per_unit: f32) {
        form.position -= step.position * (self.position_rate_px / px_per_unit);
        form.log_scale -= step.log_scale * self.log_scale_rate;

        // The quaternion is stored with w first, so `Vec4::X` is no rotation.
        let rotation = Vec4::from(form.rotation) - Vec4::from(step.rotation) * self.rotation_rate;
        form.rotation = rotation.normalize_or(Vec4::X).into();

        let logit = form.opacity_logit - step.opacity_logit * self.opacity_logit_rate;
        form.opacity_logit = logit.min(MAX_OPACITY_LOGIT);
    }

    fn update_color(&self, coefficients: &mut [Vec3], steps: &[Vec3]) {
        let limit = Vec3::splat(MAX_BASE_COEFFICIENT);
        coefficients[0] = (coefficients[0] - steps[0] * self.base_color_rate).clamp(-limit, limit);

        for (coefficient, step) in coefficients.iter_mut().zip(steps).skip(1) {
            *coefficient -= *step * self.directional_color_rate;
        }
    }
}

/// Adds a gradient to the moments, and replaces it with Adam's step for a learning rate of 1.
fn normalise_gradient(gradient: &mut [f32], moments: &mut [f32], updates: u32) {
    // Until there have been enough steps, each moment is a plain mean. This takes the place of the
    // paper's bias correction.
    let first_weight = (1.0 - FIRST_MOMENT_DECAY).max(1.0 / updates as f32);
    let second_weight = (1.0 - SECOND_MOMENT_DECAY).max(1.0 / updates as f32);

    let (first_moments, second_moments) = moments.split_at_mut(gradient.len());
    for ((partial, first), second) in gradient.iter_mut().zip(first_moments).zip(second_moments) {
        let sample = if partial.is_finite() {
            flush_to_zero(*partial)
        } else {
            0.0
        };
        *first = flush_to_zero(*first) * (1.0 - first_weight) + sample * first_weight;
        *second = *second * (1.0 - second_weight) + sample * sample * second_weight;
        *second = second.max(EPSILON_SQUARED);
        *partial = *first / second.sqrt();
    }
}

/// Turns tiny values into 0. Without this, a hidden splat's moments would sink to subnormal
/// numbers, which are very slow.
fn flush_to_zero(value: f32) -> f32 {
    if value.abs() > EPSILON_SQUARED {
        value
    } else {
        0.0
    }
}

/// Clamps the lengths of a splat's axes. The shortest axis is exempt from `min_axis`, so that a
/// splat can lie flat on a surface.
fn clamp_axes(form: &mut Form, min_axis: f32, max_axis: f32) {
    let mut min_log_scale = Vec3::splat(libm::logf(min_axis));
    min_log_scale[form.log_scale.min_position()] = LOG_SCALE_RANGE[0];
    let max_log_scale = libm::logf(max_axis);

    for axis in 0..3 {
        let raised = form.log_scale[axis].max(min_log_scale[axis]);
        form.log_scale[axis] = raised.min(max_log_scale);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_step_is_the_sign_of_the_gradient() {
        let mut gradient = [0.5, -64.0, 0.0, f32::NAN];
        let mut moments = [0.0; 8];
        normalise_gradient(&mut gradient, &mut moments, 1);
        assert_eq!(gradient, [1.0, -1.0, 0.0, 0.0]);
    }

    #[test]
    fn only_the_shortest_axis_may_be_thin() {
        let mut form = Form::round(Vec3::ZERO, 1.0, 0.5);
        form.log_scale = Vec3::new(-5.0, -9.0, 4.0);
        clamp_axes(&mut form, 1.0, 1.0);
        assert_eq!(form.log_scale, Vec3::new(0.0, -9.0, 0.0));
    }
}
