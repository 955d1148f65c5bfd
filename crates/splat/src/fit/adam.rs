//! Adam (Kingma and Ba), with a count of steps for each splat, since a picture moves only those that are in it.

use super::{Tally, WIDEST};
use glam::Vec3;
use reelwright_formats::splat::{FLAT_HARMONIC, Form, LOG_SCALES, parts_mut};
use reelwright_util::libm;

/// How much of the running means is kept at each step.
const KEPT: f32 = 0.9;
const KEPT_SQUARES: f32 = 0.995;
/// Slopes are of a loss that is summed over pixels, so one this small is no signal.
const SLIGHTEST: f32 = 1e-7;
/// A splat's two longer axes cover at least this much in its closest picture. Thinner ones would hide in the blur
/// that every ellipse has, and show as gaps and hairs when the fit is drawn larger.
const THINNEST_PX: f32 = 0.3;
/// A colour that is held at black or white has no slope to come back by.
const MOST_FLAT_COEFFICIENT: f32 = 0.499 / FLAT_HARMONIC;
const MOST_LOGIT: f32 = 7.0;

/// About how far each number moves in one step.
#[derive(Clone, Copy)]
pub(super) struct Rates {
    /// In the splat's closest picture, so that a fit does not depend on its units.
    position_px: f32,
    log_scale: f32,
    rotation: f32,
    opacity_logit: f32,
    flat_color: f32,
    higher_color: f32,
}

impl Rates {
    /// At some share of the way through a fit.
    pub fn at(progress: f32) -> Rates {
        let falling = |first: f32, last: f32| first * libm::powf(last / first, progress);
        Rates {
            position_px: falling(0.25, 0.01),
            log_scale: falling(0.06, 0.005),
            rotation: falling(0.03, 0.002),
            opacity_logit: falling(0.08, 0.02),
            flat_color: falling(0.03, 0.005),
            higher_color: falling(0.001, 0.0005),
        }
    }
}

pub(super) struct Adam {
    pub rates: Rates,
    pub tally: Tally,
    pub focal_px: f32,
}

impl Adam {
    /// `slopes` is spent.
    pub fn update(&self, row: &mut [f32], slopes: &mut [f32], moments: &mut [f32]) {
        let Adam {
            rates,
            tally,
            focal_px,
        } = self;
        let px_per_unit = focal_px * tally.nearness;
        let (means, squares) = moments.split_at_mut(row.len());
        // Until there have been enough steps each mean is a plain one, which takes the place of correcting its bias.
        let [fresh, fresh_squares] =
            [KEPT, KEPT_SQUARES].map(|kept| (1.0 - kept).max(1.0 / tally.updates as f32));
        for ((slope, mean), square) in slopes.iter_mut().zip(means).zip(squares) {
            // Otherwise the means of a hidden splat sink to subnormal numbers, which are very slow.
            let felt = if slope.is_finite() && slope.abs() > SLIGHTEST * SLIGHTEST {
                *slope
            } else {
                0.0
            };
            *mean = if mean.abs() > SLIGHTEST * SLIGHTEST {
                *mean
            } else {
                0.0
            };
            *mean = *mean * (1.0 - fresh) + felt * fresh;
            *square = (*square * (1.0 - fresh_squares) + felt * felt * fresh_squares)
                .max(SLIGHTEST * SLIGHTEST);
            *slope = *mean / square.sqrt();
        }
        let ((form, colors), (to_form, to_colors)) = (parts_mut(row), parts_mut(slopes));
        form.position -= to_form.position * (rates.position_px / px_per_unit);
        form.log_scale -= to_form.log_scale * rates.log_scale;
        let rotation =
            glam::Vec4::from(form.rotation) - glam::Vec4::from(to_form.rotation) * rates.rotation;
        form.rotation = rotation.normalize_or(glam::Vec4::X).into();
        form.opacity_logit =
            (form.opacity_logit - to_form.opacity_logit * rates.opacity_logit).min(MOST_LOGIT);
        let most = Vec3::splat(MOST_FLAT_COEFFICIENT);
        colors[0] = (colors[0] - to_colors[0] * rates.flat_color).clamp(-most, most);
        colors
            .iter_mut()
            .zip(to_colors)
            .skip(1)
            .for_each(|(color, slope)| *color -= *slope * rates.higher_color);
        hold_size(form, THINNEST_PX / px_per_unit, WIDEST / tally.nearness);
    }
}

fn hold_size(form: &mut Form, thinnest: f32, widest: f32) {
    let (flat_axis, least, most) = (
        form.log_scale.min_position(),
        libm::logf(thinnest),
        libm::logf(widest),
    );
    for axis in 0..3 {
        let least = if axis == flat_axis {
            LOG_SCALES[0]
        } else {
            least
        };
        form.log_scale[axis] = form.log_scale[axis].max(least).min(most);
    }
}
