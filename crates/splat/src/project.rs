//! A splat's ellipse in a picture, and how a change in that goes back to the splat.
//!
//! The lens is taken to be linear about the splat's centre, so a Gaussian stays one.

use crate::Eye;
use crate::harmonics::{self, Sloped};
use glam::{Mat2, Mat3, Quat, Vec2, Vec3};
use reelwright_formats::splat::{Form, parts, parts_mut};
use reelwright_util::libm;

/// Added to every ellipse's variance, so that none falls between pixels. All trainers' fits count on it.
pub(crate) const BLUR_PX2: f32 = 0.3;
/// Beyond this share of the picture outside it, the lens's stretch stops growing.
const STRETCH_MARGIN: f32 = 0.15;
/// No splat reaches further, in standard deviations.
const MOST_REACH: f32 = 3.4;
const FARTHEST_PX: f32 = 1e9;

/// A splat as an eye sees it.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub centre_px: Vec2,
    /// The inverse of its covariance: xx, xy and yy.
    pub conic: Vec3,
    /// Half the size of the box outside which it is too faint to draw.
    pub reach_px: Vec2,
    pub opacity: f32,
    /// Encoded, in 0..1.
    pub color: Vec3,
    /// One over the distance of its centre along the line of sight.
    pub nearness: f32,
    /// How that changes for each pixel, along the plane in which it is densest.
    pub nearness_per_px: Vec2,
    /// Half the height of the part of a column that it is drawn on, at its centre.
    pub(crate) column_reach_px: f32,
}

/// How a loss changes with a spot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pull {
    pub color: Vec3,
    /// Sums over its pixels of the loss's slope in the logarithm of alpha: alone, times the offset from its centre,
    /// and times that offset's xx, xy and yy.
    pub sum: f32,
    pub first: Vec2,
    pub second: Vec3,
    /// The sum of that slope's size. It is large where the pixels want different things of the spot.
    pub strain: f32,
}

impl Pull {
    pub fn add(&mut self, other: &Pull) {
        (self.color, self.sum) = (self.color + other.color, self.sum + other.sum);
        (self.first, self.second) = (self.first + other.first, self.second + other.second);
        self.strain += other.strain;
    }
}

/// What projecting and its derivative share.
struct Linearised {
    /// The centre, in the eye's axes.
    seen: Vec3,
    /// Its x and y over its z, where the lens's stretch is taken.
    slope: Vec2,
    /// Its own axes in the eye's, each a standard deviation long.
    axes: Mat3,
    /// How far each of those goes across and down the picture.
    across_px: Vec3,
    down_px: Vec3,
}

impl Linearised {
    fn new(form: &Form, seen: Vec3, eye: &Eye) -> Linearised {
        let margin_px = eye.size_px() * STRETCH_MARGIN;
        let [least, most] =
            [-margin_px, eye.size_px() + margin_px].map(|edge| (edge - eye.axis_px) / eye.focal_px);
        let slope = (seen.truncate() / seen.z).max(least).min(most);
        let axes =
            eye.eye_from_scan * Mat3::from_quat(form.turn()) * Mat3::from_diagonal(form.scale());
        let [across_px, down_px] = [0, 1].map(|axis| {
            (axes.row(axis) - axes.row(2) * slope[axis]) * (eye.focal_px[axis] / seen.z)
        });
        Linearised {
            seen,
            slope,
            axes,
            across_px,
            down_px,
        }
    }
}

fn matrix(symmetric: Vec3) -> Mat2 {
    Mat2::from_cols_array(&[symmetric.x, symmetric.y, symmetric.y, symmetric.z])
}

impl Spot {
    /// The spot of one of a cloud's rows, if any of it is in the picture.
    pub fn of(row: &[f32], eye: &Eye) -> Option<Spot> {
        let (form, coefficients) = parts(row);
        let offset = form.position - eye.position;
        let seen = eye.eye_from_scan * offset;
        if seen.z <= eye.nearest {
            return None;
        }
        let (centre_px, half_px) = (
            seen.truncate() / seen.z * eye.focal_px + eye.axis_px,
            eye.size_px() / 2.0,
        );
        let outside_px = (centre_px - half_px).abs() - half_px;
        if outside_px.max_element() > 0.0 {
            let stretch_px = eye.focal_px
                + eye.size_px() * STRETCH_MARGIN
                + (eye.axis_px - half_px).abs()
                + half_px;
            let widest_px =
                stretch_px * libm::expf(form.log_scale.max_element()) / seen.z + BLUR_PX2.sqrt();
            if outside_px.cmpgt(widest_px * MOST_REACH).any() {
                return None;
            }
        }
        let (
            Linearised {
                axes,
                across_px,
                down_px,
                ..
            },
            opacity,
        ) = (Linearised::new(form, seen, eye), form.opacity());
        let variance = Vec2::new(across_px.length_squared(), down_px.length_squared());
        // By Lagrange's identity. The usual difference of two products loses every digit for a long needle.
        let determinant = across_px.cross(down_px).length_squared()
            + BLUR_PX2 * (variance.element_sum() + BLUR_PX2);
        let conic = Vec3::new(
            variance.y + BLUR_PX2,
            -across_px.dot(down_px),
            variance.x + BLUR_PX2,
        ) / determinant;
        let reach = (2.0 * libm::logf(opacity / eye.faintest)).sqrt();
        let (reach_px, nearness) = ((variance + BLUR_PX2).map(f32::sqrt) * reach, 1.0 / seen.z);
        let depth_per_px =
            matrix(conic) * Vec2::new(axes.row(2).dot(across_px), axes.row(2).dot(down_px));
        let is_drawn = reach > 0.0
            && outside_px.cmplt(reach_px).all()
            && conic.z > 0.0
            && depth_per_px.is_finite();
        // Past this, the sums for its pixels would overflow.
        let is_drawn = is_drawn && outside_px.max_element() < FARTHEST_PX;
        is_drawn.then(|| Spot {
            centre_px,
            conic,
            reach_px,
            opacity,
            color: harmonics::color(coefficients, offset.normalize_or_zero())
                .clamp(Vec3::ZERO, Vec3::ONE),
            nearness,
            nearness_per_px: depth_per_px * (-nearness * nearness),
            column_reach_px: reach / conic.z.sqrt(),
        })
    }

    /// Writes the loss's slope in each number of the row that this is the spot of.
    pub(crate) fn pull_back(&self, pull: &Pull, row: &[f32], eye: &Eye, slopes: &mut [f32]) {
        let ((form, coefficients), (to_form, to_coefficients)) = (parts(row), parts_mut(slopes));
        let offset = form.position - eye.position;
        let Linearised {
            seen,
            slope,
            axes,
            across_px,
            down_px,
        } = Linearised::new(form, eye.eye_from_scan * offset, eye);
        // The logarithm of alpha is -dᵀKd/2, where K is the conic and d is the offset from the centre.
        let conic = matrix(self.conic);
        let (to_centre, twice_to_covariance) =
            (conic * pull.first, conic * matrix(pull.second) * conic);
        let [to_across, to_down] = [0, 1].map(|axis| {
            let weights = twice_to_covariance.col(axis);
            across_px * weights.x + down_px * weights.y
        });
        let (zoom, true_slope) = (eye.focal_px / seen.z, seen.truncate() / seen.z);
        let (to_x_row, to_y_row) = (to_across * zoom.x, to_down * zoom.y);
        let to_axes = Mat3::from_cols(to_x_row, to_y_row, -to_x_row * slope.x - to_y_row * slope.y)
            .transpose();
        let by_stretch = -Vec2::new(to_x_row.dot(axes.row(2)), to_y_row.dot(axes.row(2)));
        let to_slope = to_centre * eye.focal_px
            + Vec2::select(slope.cmpeq(true_slope), by_stretch, Vec2::ZERO);
        let to_depth =
            -(to_slope.dot(true_slope) + to_across.dot(across_px) + to_down.dot(down_px));
        let scan_from_eye = eye.eye_from_scan.transpose();
        to_form.position = scan_from_eye * to_slope.extend(to_depth) / seen.z;
        to_form.log_scale = [0, 1, 2]
            .map(|axis| to_axes.col(axis).dot(axes.col(axis)))
            .into();
        let torque = scan_from_eye
            * (0..3)
                .map(|axis| axes.col(axis).cross(to_axes.col(axis)))
                .sum::<Vec3>();
        let length = glam::Vec4::from(form.rotation).length();
        let [x, y, z, w] =
            (Quat::from_vec4(torque.extend(0.0)) * form.turn() * (2.0 / length)).to_array();
        to_form.rotation = [w, x, y, z];
        to_form.opacity_logit = pull.sum * (1.0 - self.opacity);

        let is_free = self.color.cmpgt(Vec3::ZERO) & self.color.cmplt(Vec3::ONE);
        let (to_color, way) = (
            Vec3::select(is_free, pull.color, Vec3::ZERO),
            offset.normalize_or_zero(),
        );
        let (sloped_way, mut to_way) = (
            [0, 1, 2].map(|at| Sloped {
                value: way[at],
                slope: Vec3::AXES[at],
            }),
            Vec3::ZERO,
        );
        harmonics::each(sloped_way, coefficients.len(), |number, harmonic| {
            to_coefficients[number] = to_color * harmonic.value;
            to_way += harmonic.slope * to_color.dot(coefficients[number]);
        });
        to_form.position += to_way.reject_from_normalized(way) / offset.length();
    }
}
