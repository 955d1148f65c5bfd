//! Projects a splat to an ellipse in a picture, by EWA splatting (Zwicker and others, 2001).
//!
//! Perspective is taken to be linear near the splat's centre, so that a 3D Gaussian projects to a
//! 2D Gaussian. At an offset d from the projected centre, the splat's alpha is
//! `opacity · exp(-dᵀKd / 2)`. The matrix K, called the *conic*, is the inverse of the 2D
//! covariance. A *sigma* is one standard deviation. In camera space x is right, y is down and z is
//! depth.

use crate::camera::PinholeCamera;
use crate::harmonics;
use glam::{Mat2, Mat3, Vec2, Vec3};
use reelwright_formats::splat::{Form, split_row};
use reelwright_util::libm;

/// A low-pass filter: it is added to the variance of every ellipse, so that none falls between the
/// centres of pixels. The clouds that other tools fit count on this same value.
const BLUR_VARIANCE_PX2: f32 = 0.3;

/// Perspective stretches a splat more the further it is from the line of sight. The stretch stops
/// growing at this fraction of the picture's size beyond its edges.
const STRETCH_MARGIN: f32 = 0.15;

/// Even an opaque splat is too faint to draw beyond this many sigmas.
const MAX_REACH_SIGMAS: f32 = 3.4;

/// For a centre further outside the picture than this, the sums for its pixels would overflow.
const MAX_OUTSIDE_PX: f32 = 1e9;

/// A splat as one camera sees it.
#[derive(Clone, Copy, Debug)]
pub struct ProjectedSplat {
    pub centre_px: Vec2,
    /// The xx, xy and yy entries of the inverse of its covariance.
    pub conic: Vec3,
    /// Half the size of the box outside which it is too faint to draw.
    pub reach_px: Vec2,
    /// Its alpha at its centre.
    pub opacity: f32,
    /// Its sRGB-encoded colour from this direction, in 0..1.
    pub color: Vec3,
    /// One over the depth of its centre.
    pub inverse_depth: f32,
    /// How the inverse depth changes across the picture, on the plane where the splat is densest.
    pub inverse_depth_per_px: Vec2,
    /// Half the height of the ellipse along the vertical line through its centre.
    pub(crate) column_reach_px: f32,
}

impl ProjectedSplat {
    /// Projects one row of a cloud. It is `None` if none of the splat shows in the picture.
    pub fn of(row: &[f32], camera: &PinholeCamera) -> Option<ProjectedSplat> {
        let (form, coefficients) = split_row(row);
        let offset = form.position - camera.position;
        let centre = camera.camera_from_scan * offset;
        if centre.z <= camera.near_depth {
            return None;
        }

        let centre_px = camera.place_of_slope(centre.truncate() / centre.z);
        let half_size_px = camera.size_px() / 2.0;
        let outside_px = (centre_px - half_size_px).abs() - half_size_px;
        if outside_px.max_element() > 0.0 {
            // Most of a scan is far outside the picture, and this test is cheaper than projecting.
            let max_reach_px = max_sigma_px(form, centre.z, camera) * MAX_REACH_SIGMAS;
            if outside_px.cmpgt(max_reach_px).any() {
                return None;
            }
        }

        let linear = LinearProjection::new(form, centre, camera);
        let conic = linear.conic();
        let depth_per_px = linear.depth_per_px(conic);

        // Solving opacity · exp(-r²/2) = min_alpha for r. r is NaN if the opacity is below
        // min_alpha.
        let opacity = form.opacity();
        let reach_sigmas = (2.0 * libm::logf(opacity / camera.min_alpha)).sqrt();
        let sigma_px = (linear.variance_px2() + BLUR_VARIANCE_PX2).map(f32::sqrt);
        let reach_px = sigma_px * reach_sigmas;

        let is_drawn = reach_sigmas > 0.0
            && outside_px.cmplt(reach_px).all()
            && conic.z > 0.0
            && depth_per_px.is_finite()
            && outside_px.max_element() < MAX_OUTSIDE_PX;
        if !is_drawn {
            return None;
        }

        let color = harmonics::color(coefficients, offset.normalize_or_zero());
        let inverse_depth = 1.0 / centre.z;
        Some(ProjectedSplat {
            centre_px,
            conic,
            reach_px,
            opacity,
            color: color.clamp(Vec3::ZERO, Vec3::ONE),
            inverse_depth,
            // The derivative of 1/z is -1/z².
            inverse_depth_per_px: depth_per_px * (-inverse_depth * inverse_depth),
            column_reach_px: reach_sigmas / conic.z.sqrt(),
        })
    }
}

/// An upper bound on a projected splat's sigma, however it is turned and wherever it is.
fn max_sigma_px(form: &Form, depth: f32, camera: &PinholeCamera) -> Vec2 {
    let half_size_px = camera.size_px() / 2.0;
    // A unit length at depth 1 covers at most focal · (1 + |slope|) pixels. The last three terms
    // are focal · |slope| at the far side of the margin.
    let max_px_per_unit = camera.focal_px
        + camera.size_px() * STRETCH_MARGIN
        + (camera.principal_point_px - half_size_px).abs()
        + half_size_px;
    let longest_axis = libm::expf(form.log_scale.max_element());
    max_px_per_unit * longest_axis / depth + BLUR_VARIANCE_PX2.sqrt()
}

/// A splat's three axes, under the linear approximation to perspective at its centre.
pub(crate) struct LinearProjection {
    /// The splat's centre, in camera space.
    pub centre: Vec3,
    /// The centre's x/z and y/z, clamped to [`STRETCH_MARGIN`].
    pub clamped_slope: Vec2,
    /// The columns are the splat's axes in camera space, each one sigma long.
    pub axes: Mat3,
    /// How far each of the three axes goes to the right in the picture.
    pub axes_x_px: Vec3,
    /// How far each of the three axes goes down the picture.
    pub axes_y_px: Vec3,
}

impl LinearProjection {
    /// `centre` is the splat's position in camera space.
    pub fn new(form: &Form, centre: Vec3, camera: &PinholeCamera) -> LinearProjection {
        let margin_px = camera.size_px() * STRETCH_MARGIN;
        let min_slope = camera.slope_at(-margin_px);
        let max_slope = camera.slope_at(camera.size_px() + margin_px);
        let clamped_slope = (centre.truncate() / centre.z).max(min_slope).min(max_slope);

        let rotation = camera.camera_from_scan * Mat3::from_quat(form.orientation());
        let axes = rotation * Mat3::from_diagonal(form.scale());

        // The differential of focal · x/z is (dx - dz · x/z) · focal/z, and likewise for y.
        let in_picture = |i: usize| {
            (axes.row(i) - axes.row(2) * clamped_slope[i]) * (camera.focal_px[i] / centre.z)
        };
        LinearProjection {
            centre,
            clamped_slope,
            axes,
            axes_x_px: in_picture(0),
            axes_y_px: in_picture(1),
        }
    }

    /// The variances in x and in y, before the blur is added.
    fn variance_px2(&self) -> Vec2 {
        Vec2::new(
            self.axes_x_px.length_squared(),
            self.axes_y_px.length_squared(),
        )
    }

    /// The xx, xy and yy entries of the inverse of the blurred covariance.
    fn conic(&self) -> Vec3 {
        let variance = self.variance_px2();
        let covariance_xy = self.axes_x_px.dot(self.axes_y_px);

        // By Lagrange's identity, |a|²|b|² - (a·b)² = |a×b|². The subtraction on the left would
        // lose every digit for a long, thin splat.
        let unblurred = self.axes_x_px.cross(self.axes_y_px).length_squared();
        let determinant =
            unblurred + BLUR_VARIANCE_PX2 * (variance.element_sum() + BLUR_VARIANCE_PX2);

        let blurred = variance + BLUR_VARIANCE_PX2;
        Vec3::new(blurred.y, -covariance_xy, blurred.x) / determinant
    }

    /// How the splat's mean depth along a ray changes as the ray moves by one pixel. This is the
    /// linear regression of depth on place in the picture.
    fn depth_per_px(&self, conic: Vec3) -> Vec2 {
        let axes_z = self.axes.row(2);
        let covariance_with_depth =
            Vec2::new(axes_z.dot(self.axes_x_px), axes_z.dot(self.axes_y_px));
        symmetric_matrix(conic) * covariance_with_depth
    }
}

/// The symmetric matrix with these xx, xy and yy entries.
pub(crate) fn symmetric_matrix(entries: Vec3) -> Mat2 {
    Mat2::from_cols_array(&[entries.x, entries.y, entries.y, entries.z])
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_formats::splat::Cloud;

    fn project_ball(position: Vec3, opacity: f32) -> Option<ProjectedSplat> {
        let mut cloud = Cloud::new(0);
        cloud.push(Form::round(position, 0.1, opacity), &[]);
        ProjectedSplat::of(cloud.row(0), &PinholeCamera::for_tests())
    }

    #[test]
    fn a_ball_on_the_line_of_sight_projects_to_a_circle() {
        let splat = project_ball(Vec3::Z * 5.0, 0.5).unwrap();
        // Its sigma is 0.1 · 100 / 5 = 2 pixels.
        let variance_px2 = 4.0 + BLUR_VARIANCE_PX2;
        let expected_conic = Vec3::new(1.0, 0.0, 1.0) / variance_px2;
        assert!(splat.conic.abs_diff_eq(expected_conic, 1e-5));
        assert_eq!(splat.centre_px, Vec2::splat(16.0));
        assert_eq!(splat.inverse_depth, 0.2);
    }

    #[test]
    fn a_splat_that_is_behind_aside_or_too_faint_is_not_drawn() {
        assert!(project_ball(Vec3::NEG_Z, 0.5).is_none());
        assert!(project_ball(Vec3::new(5.0, 0.0, 5.0), 0.5).is_none());
        assert!(project_ball(Vec3::Z * 5.0, 0.001).is_none());
    }
}
