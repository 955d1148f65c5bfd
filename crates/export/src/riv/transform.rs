//! The 2D transforms that an object in a Rive file can have.
//!
//! Rive stores and keys a scale, a rotation and a translation, which are applied in that order. It
//! cannot shear an object, or show it in perspective.

use glam::{Affine2, Vec2};
use reelwright_util::libm;

/// Two axes count as perpendicular if the cosine of the angle between them is below this.
const MAX_SHEAR: f32 = 1e-5;

/// Takes a shape's own space to pixels, with y down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Transform {
    pub scale: Vec2,
    /// From x toward y, which is clockwise on the screen.
    pub rotation_rad: f32,
    pub translation_px: Vec2,
}

impl Transform {
    pub const IDENTITY: Transform = Transform {
        scale: Vec2::ONE,
        rotation_rad: 0.0,
        translation_px: Vec2::ZERO,
    };

    /// Decomposes a matrix. Returns `None` for a matrix that shears, collapses an axis, or is not
    /// finite. A reflection becomes a negative scale in y.
    pub fn from_affine(affine: Affine2) -> Option<Transform> {
        let x_axis = affine.matrix2.x_axis;
        let y_axis = affine.matrix2.y_axis;
        let x_direction = x_axis.try_normalize()?;

        let is_perpendicular = x_direction.dot(y_axis).abs() < y_axis.length() * MAX_SHEAR;
        (is_perpendicular && affine.is_finite()).then(|| Transform {
            scale: Vec2::new(x_axis.length(), x_direction.perp_dot(y_axis)),
            rotation_rad: libm::atan2f(x_direction.y, x_direction.x),
            translation_px: affine.translation,
        })
    }

    pub fn to_affine(self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale, self.rotation_rad, self.translation_px)
    }

    /// Whether it neither rotates nor scales.
    pub fn is_translation(self) -> bool {
        self.rotation_rad == 0.0 && self.scale == Vec2::ONE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reflection_is_kept_and_a_shear_is_refused() {
        let reflected = Affine2::from_scale_angle_translation(Vec2::new(2.0, -3.0), 0.5, Vec2::X);
        let transform = Transform::from_affine(reflected).unwrap();
        assert!(transform.to_affine().abs_diff_eq(reflected, 1e-6));

        let sheared = Affine2::from_cols(Vec2::X, Vec2::ONE, Vec2::ZERO);
        assert_eq!(Transform::from_affine(sheared), None);
    }
}
