//! Backpropagates the loss from a splat's ellipse in a picture to the splat's own parameters.
//!
//! This is the chain rule, applied backwards through [`ProjectedSplat::of`]. At an offset d from
//! the ellipse's centre, `ln alpha = ln opacity - dᵀKd / 2`, where the *conic* K is the inverse of
//! the ellipse's covariance. A name such as `by_color` means the derivative of the loss with
//! respect to the colour. In camera space x is right, y is down and z is depth, and a point's
//! *slope* is its x/z and y/z.

use crate::camera::PinholeCamera;
use crate::dual::Dual;
use crate::harmonics;
use crate::projection::{LinearProjection, ProjectedSplat, symmetric_matrix};
use glam::{Mat3, Quat, Vec2, Vec3, Vec4};
use reelwright_formats::splat::{Form, split_row, split_row_mut};

/// How the loss changes with one projected splat.
///
/// Let g be the loss's derivative with respect to `ln alpha` at one pixel. Since `ln alpha` is
/// quadratic in the offset d, all that is needed of the pixels is g's sum and its two moments.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct EllipseGradient {
    /// The derivative with respect to the splat's colour.
    pub color: Vec3,
    /// Σ g.
    pub sum: f32,
    /// Σ g·d.
    pub first_moment: Vec2,
    /// The xx, xy and yy entries of Σ g·ddᵀ.
    pub second_moment: Vec3,
    /// Σ |g|. It stays large where pixels pull the splat in different directions.
    pub absolute_sum: f32,
}

impl EllipseGradient {
    /// Adds the sums of some more pixels.
    pub fn add(&mut self, other: &EllipseGradient) {
        self.color += other.color;
        self.sum += other.sum;
        self.first_moment += other.first_moment;
        self.second_moment += other.second_moment;
        self.absolute_sum += other.absolute_sum;
    }
}

/// Writes the loss's derivative with respect to each number of `row` to the same place in
/// `row_gradient`. `splat` is that row as `camera` projects it.
pub(super) fn backpropagate(
    splat: &ProjectedSplat,
    gradient: &EllipseGradient,
    row: &[f32],
    camera: &PinholeCamera,
    row_gradient: &mut [f32],
) {
    let (form, coefficients) = split_row(row);
    let (by_form, by_coefficients) = split_row_mut(row_gradient);
    let offset = form.position - camera.position;
    let scan_from_camera = camera.camera_from_scan.transpose();

    let linear = LinearProjection::new(form, camera.camera_from_scan * offset, camera);
    let shape = ShapeGradient::new(splat, gradient, &linear, camera);
    by_form.position = scan_from_camera * shape.by_centre_times_depth / linear.centre.z;

    // An axis is proportional to e to its log scale, so its derivative by that is the axis itself.
    let by_log_scale = |i: usize| shape.by_axes.col(i).dot(linear.axes.col(i));
    by_form.log_scale = [0, 1, 2].map(by_log_scale).into();

    // Treat the gradient of each axis as a force on its tip. Their torque is the derivative with
    // respect to a small rotation.
    let torque_on = |i: usize| linear.axes.col(i).cross(shape.by_axes.col(i));
    let torque = scan_from_camera * (0..3).map(torque_on).sum::<Vec3>();
    by_form.rotation = by_quaternion(torque, form);

    // Opacity is the sigmoid of its logit, so the derivative of its logarithm is 1 - opacity.
    by_form.opacity_logit = gradient.sum * (1.0 - splat.opacity);

    // A channel that was clamped to 0 or 1 has no gradient.
    let is_unclamped = splat.color.cmpgt(Vec3::ZERO) & splat.color.cmplt(Vec3::ONE);
    let by_color = Vec3::select(is_unclamped, gradient.color, Vec3::ZERO);
    by_form.position += backpropagate_color(by_color, offset, coefficients, by_coefficients);
}

/// How the loss changes with a splat's centre and axes, in camera space.
struct ShapeGradient {
    /// The derivative with respect to the centre, multiplied by the centre's depth.
    by_centre_times_depth: Vec3,
    /// Each column is the derivative with respect to one axis.
    by_axes: Mat3,
}

impl ShapeGradient {
    fn new(
        splat: &ProjectedSplat,
        gradient: &EllipseGradient,
        linear: &LinearProjection,
        camera: &PinholeCamera,
    ) -> ShapeGradient {
        // The derivative of -dᵀKd/2 is Kd by the centre, and KddᵀK/2 by the covariance.
        let conic = symmetric_matrix(splat.conic);
        let by_centre_px = conic * gradient.first_moment;
        let twice_by_covariance = conic * symmetric_matrix(gradient.second_moment) * conic;

        // The covariance holds the dot products of `axes_x_px` and `axes_y_px` with each other.
        let combine = |weights: Vec2| linear.axes_x_px * weights.x + linear.axes_y_px * weights.y;
        let by_axes_x_px = combine(twice_by_covariance.x_axis);
        let by_axes_y_px = combine(twice_by_covariance.y_axis);

        // axes_x_px = (axes_x - axes_z · slope.x) · focal.x / depth, and likewise for y.
        let px_per_unit = camera.focal_px / linear.centre.z;
        let slope = linear.clamped_slope;
        let by_axes_x = by_axes_x_px * px_per_unit.x;
        let by_axes_y = by_axes_y_px * px_per_unit.y;
        let by_axes_z = -by_axes_x * slope.x - by_axes_y * slope.y;

        // The slope moves the ellipse. Unless it was clamped, it also stretches the ellipse.
        let true_slope = linear.centre.truncate() / linear.centre.z;
        let axes_z = linear.axes.row(2);
        let through_stretch = -Vec2::new(by_axes_x.dot(axes_z), by_axes_y.dot(axes_z));
        let through_stretch = Vec2::select(slope.cmpeq(true_slope), through_stretch, Vec2::ZERO);
        let by_slope = by_centre_px * camera.focal_px + through_stretch;

        // The slope and the projected axes all go as 1 / depth.
        let by_log_depth = -(by_slope.dot(true_slope)
            + by_axes_x_px.dot(linear.axes_x_px)
            + by_axes_y_px.dot(linear.axes_y_px));

        ShapeGradient {
            by_centre_times_depth: by_slope.extend(by_log_depth),
            by_axes: Mat3::from_cols(by_axes_x, by_axes_y, by_axes_z).transpose(),
        }
    }
}

/// The derivative with respect to a splat's quaternion, in its stored order of w, x, y, z.
fn by_quaternion(torque: Vec3, form: &Form) -> [f32; 4] {
    // A small rotation ω changes a unit quaternion q by ωq/2, so the gradient is 2·torque·q. The
    // stored quaternion is normalised before use, which divides the gradient by its length.
    let length = Vec4::from(form.rotation).length();
    let gradient = Quat::from_vec4(torque.extend(0.0)) * form.orientation() * (2.0 / length);
    [gradient.w, gradient.x, gradient.y, gradient.z]
}

/// Writes the derivatives with respect to the coefficients of the spherical harmonics. Returns the
/// derivative with respect to `offset`, the splat's position from the camera, which changes the
/// colour by changing the direction of view.
fn backpropagate_color(
    by_color: Vec3,
    offset: Vec3,
    coefficients: &[Vec3],
    by_coefficients: &mut [Vec3],
) -> Vec3 {
    let direction = offset.normalize_or_zero();
    let variables = Dual::variables(direction);
    let mut by_direction = Vec3::ZERO;
    harmonics::evaluate(variables, coefficients.len(), |index, harmonic| {
        by_coefficients[index] = by_color * harmonic.value;
        by_direction += harmonic.gradient * by_color.dot(coefficients[index]);
    });

    // Only movement across the line of sight turns the direction, and less so from further away.
    by_direction.reject_from_normalized(direction) / offset.length()
}
