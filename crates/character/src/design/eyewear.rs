//! The measurements of glasses and goggles.
//!
//! Lengths are in heads, on the flat face (the front view, from the middle of the head).

use super::face::FaceLayout;
use super::span::Span;
use crate::pose::Side;
use glam::Vec2;
use reelwright_util::Srgba;

pub const GLASS_COLOR: Srgba = Srgba::rgb(0xa9dcec);

/// How far glasses stand off the face.
pub const GLASSES_LIFT: f32 = 0.03;
/// How much wider than the eye a lens is, and the share of that margin which it has above.
const LENS_MARGIN: f32 = 0.036;
const LENS_TOP_MARGIN_SHARE: f32 = 0.7;
/// A lens is sized for an eye at least this tall for its width.
const MIN_EYE_ASPECT: f32 = 0.9;
/// The least room between a lens and the middle of the face.
const MIN_HALF_BRIDGE: f32 = 0.018;
/// How far above the middle of a lens its hinge is.
const HINGE_RISE: f32 = 0.015;

/// Goggles are worn pushed up, which leaves the eyes free to act. These are the strap's heights.
pub const GOGGLE_STRAP: Span = Span::new(0.285, 0.365);
/// The left eyecup.
pub const GOGGLE_CUP_CENTRE: Vec2 = Vec2::new(0.125, 0.335);
pub const GOGGLE_CUP_RADII: Vec2 = Vec2::new(0.112, 0.088);

/// A pair of glasses, sized to a face's eyes.
pub struct Glasses {
    pub lens_radii: Vec2,
    left_lens_centre: Vec2,
}

impl Glasses {
    pub fn fitted_to(face: &FaceLayout) -> Glasses {
        let eye = face.eye_shape();
        let eye_half_height = eye.radii.y.max(eye.radii.x * MIN_EYE_ASPECT);
        Glasses {
            lens_radii: Vec2::new(
                (eye.radii.x + LENS_MARGIN).min(eye.apart - MIN_HALF_BRIDGE),
                eye_half_height + LENS_MARGIN * LENS_TOP_MARGIN_SHARE,
            ),
            left_lens_centre: Vec2::new(eye.apart, face.rig().eye_line),
        }
    }

    pub fn lens_centre(&self, side: Side) -> Vec2 {
        self.left_lens_centre * Vec2::new(side.sign(), 1.0)
    }

    /// Half the gap between the lenses.
    pub fn half_bridge(&self) -> f32 {
        self.left_lens_centre.x - self.lens_radii.x
    }

    /// Where the arm that runs back to the ear joins a lens.
    pub fn hinge(&self, side: Side) -> Vec2 {
        self.lens_centre(side) + Vec2::new(self.lens_radii.x * side.sign(), HINGE_RISE)
    }
}
